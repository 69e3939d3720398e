//! A rig placed in the world and posed: its matrices, its bounds, and what to draw for it.

mod chain;
mod clip_stats;
mod crowd_layout;
mod draw_list;
mod floor;
mod framed_nodes;
mod framing;
mod frustum;
mod gallery;
mod ghost;
mod handles;
mod look;
mod neighbours;
mod picking;
mod program;
mod render_scene;
mod skeleton;
mod strip;
mod trails;

use std::ops::{Range, RangeInclusive};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use glam::{DAffine3, DVec2, DVec3};

pub use chain::{Explanation, ModelFactor, PointTrace, Reading};
pub use clip_stats::ClipStats;
pub use draw_list::{Batch, BoneItem, DrawItem, DrawList, Model, Style};
pub use floor::{DEEPEST_SINKING, height_in_words};
pub use framing::Framing;
pub use frustum::{DetailLevel, Frustum};
pub use gallery::{CELL, Entry, Gallery, Member, Overrides, Slot};
pub use look::{AXIS_COLORS, Background, Layer, Layers, SELECTION_COLOR, side_color};
pub use neighbours::Neighbours;
pub use picking::Hit;
pub use program::{LineOwner, ProgramLine, StackMachine};
pub use render_scene::{Environment, Fingerprint, Placing, Quality, RenderObject, RenderScene};
pub use strip::Strip;

use self::crowd_layout::CrowdLayout;
use crate::eval::{CompiledRig, Crowd, Extents, Moment, WorldMatrices, sample_into};
use crate::math::{Bounds, Camera, View};
use crate::rig::{Asset, Clip, Edits, Note, Placement, Primitive, Rig};

/// A number that is never given twice. The renderer uploads data again only when its stamp has changed.
fn new_version() -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(1);
    NEXT.fetch_add(1, Ordering::Relaxed)
}

/// What a scene is made of.
#[derive(Debug, Clone)]
pub struct Animation {
    pub rig: Arc<Rig>,
    /// With no clip, the figures are at rest.
    pub clip: Option<Arc<Clip>>,
    pub placement: Placement,
    pub figures: usize,
}

impl PartialEq for Animation {
    fn eq(&self, other: &Self) -> bool {
        let key = |animation: &Self| {
            (
                Arc::as_ptr(&animation.rig),
                animation.clip.as_ref().map(Arc::as_ptr),
                animation.placement,
                animation.figures,
            )
        };
        key(self) == key(other)
    }
}

pub struct PosedRig {
    animation: Animation,
    stats: Arc<ClipStats>,
    compiled: Arc<CompiledRig>,
    crowd: Option<CrowdLayout>,
    time: f64,
    edits: Edits,
    pose: Vec<f64>,
    worlds: Vec<DAffine3>,
    bounds: Bounds,
    margin: f64,
    id: u64,
    version: u64,
}

impl PosedRig {
    /// The scene at the start of its clip.
    pub fn new(animation: Animation) -> Self {
        let compiled = CompiledRig::new(&animation.rig);
        let stats = ClipStats::survey(&animation, &compiled);
        Self::surveyed(animation, stats.into(), compiled.into())
    }

    /// One more figure of the same rig and clip, to be posed on its own.
    pub fn twin(&self) -> Self {
        Self::surveyed(Animation { figures: 1, ..self.animation.clone() }, self.stats.clone(), self.compiled.clone())
    }

    fn surveyed(animation: Animation, stats: Arc<ClipStats>, compiled: Arc<CompiledRig>) -> Self {
        let mut scene = Self {
            crowd: (animation.figures > 1).then(|| CrowdLayout::new(&animation, &stats)),
            time: 0.0,
            edits: Edits::new(),
            pose: vec![0.0; animation.rig.joints().len()],
            worlds: vec![DAffine3::IDENTITY; animation.rig.nodes().len()],
            margin: 0.0,
            id: new_version(),
            bounds: Bounds::EMPTY,
            version: 0,
            animation,
            stats,
            compiled,
        };
        scene.evaluate();
        scene
    }

    /// Poses the figures, unless they are in this pose already.
    pub fn set_pose(&mut self, time: f64, edits: &Edits) {
        if self.edits != *edits {
            self.edits.clone_from(edits);
        } else if self.time == time {
            return;
        }
        self.time = time;
        self.evaluate();
    }

    fn evaluate(&mut self) {
        let root = self.animation.placement.world_from_file();
        let moment = self.animation.clip.as_deref().map(|clip| Moment { clip, time: self.time });
        sample_into(&self.animation.rig, moment, &self.edits, &mut self.pose);
        self.compiled.flatten(&self.pose, root, &mut self.worlds);
        self.bounds = self.stats.bounds(&self.animation.rig, &self.worlds);
        let is_scaled = self.edits.keys().any(|&joint| !self.rig().joints()[joint].kind.is_angle());
        self.margin =
            self.stats.margin.max(if is_scaled { self.stats.margin_at(self.rig(), &self.worlds) } else { 0.0 });
        if let Some(crowd) = &mut self.crowd {
            crowd.place(&self.animation, &self.stats, self.time, &self.edits);
            self.bounds = crowd.spread(self.bounds.union(self.stats.sweep_at(self.time)));
        }
        self.version = new_version();
    }

    pub fn animation(&self) -> &Animation {
        &self.animation
    }

    pub fn rig(&self) -> &Rig {
        &self.animation.rig
    }

    pub fn stats(&self) -> &ClipStats {
        &self.stats
    }

    /// The load report of the asset that this shows, with a note if the floor has moved. The most serious comes first.
    pub fn report(&self, asset: &Asset) -> Vec<Note> {
        let mut notes: Vec<Note> = asset.report().into_iter().cloned().collect();
        notes.extend(floor::note(self.animation.placement.floor, self.stats.floor));
        notes.sort_by_key(|note| note.kind);
        notes
    }

    pub fn time(&self) -> f64 {
        self.time
    }

    /// The first figure's joint values.
    pub fn pose(&self) -> &[f64] {
        &self.pose
    }

    /// The first figure's world matrices, placement included.
    pub fn worlds(&self) -> &[DAffine3] {
        &self.worlds
    }

    /// Figures in a block of the matrices.
    pub fn lanes(&self) -> usize {
        if self.crowd.is_some() { Crowd::LANES } else { 1 }
    }

    /// Writes the matrices of some figures as [`WorldMatrices`] lays them out, and for a crowd their extents.
    /// A crowd is sampled and flattened only now, so that its matrices go straight to where they are needed.
    pub fn write_matrices(&self, figures: Range<usize>, rows: &mut [[f32; 4]], extents: &mut [Extents]) {
        let root = self.animation.placement.world_from_file();
        if let Some(layout) = &self.crowd {
            return layout.crowd.pose_into(root, &layout.figures[figures], rows, extents);
        }
        rows.as_chunks_mut()
            .0
            .iter_mut()
            .zip(&self.worlds)
            .for_each(|(rows, &world)| *rows = WorldMatrices::rows_of(world));
    }

    /// Every figure's world matrices, as the GPU is given them.
    pub fn matrices(&self) -> WorldMatrices {
        let mut matrices = WorldMatrices::default();
        let (rows, extents) = matrices.reshape(self.animation.figures, self.worlds.len(), self.lanes());
        self.write_matrices(0..self.animation.figures, rows, extents);
        matrices
    }

    /// The box around the first figure's nodes.
    pub fn extent(&self) -> Bounds {
        Bounds::of(
            self.rig()
                .nodes()
                .iter()
                .zip(&self.worlds)
                .filter(|(node, _)| node.is_in_figure())
                .map(|(_, world)| world.translation),
        )
    }

    /// Nothing of a figure is drawn farther than this from its nodes.
    pub fn margin(&self) -> f64 {
        self.margin
    }

    /// The same in every pose.
    pub fn id(&self) -> u64 {
        self.id
    }

    pub fn edits(&self) -> &Edits {
        &self.edits
    }

    pub fn version(&self) -> u64 {
        self.version
    }

    pub fn bounds(&self) -> Bounds {
        self.bounds
    }

    pub fn view(&self, camera: &Camera, size: DVec2) -> View {
        Environment::of(self).view(camera, size)
    }

    /// Points that a picture of the whole scene must hold, as it is now.
    pub fn outline(&self) -> Vec<DVec3> {
        match self.crowd {
            Some(_) => self.bounds.corners().to_vec(),
            None => self.stats.boxes(self.rig(), &self.worlds).flat_map(|part| part.corners()).collect(),
        }
    }

    /// The same for one node's subtree.
    pub fn outline_of(&self, node: usize) -> Vec<DVec3> {
        let boxes = self
            .rig()
            .subtree(node)
            .flat_map(|node| self.stats.boxes_of(self.rig(), node, self.worlds[node], &self.worlds));
        let least = Bounds::around(self.worlds[node].translation, DVec3::splat(0.05 * self.stats.size));
        boxes.chain([least]).flat_map(|part| part.corners()).collect()
    }

    /// The same for some `times` of the clip, seen by a camera that stands still or that `follows` the figure.
    pub fn outline_of_clip(&self, follows: bool, times: RangeInclusive<f64>) -> Vec<DVec3> {
        let mut points = self.outline();
        if self.crowd.is_none() {
            let gap = self.stats.samples.get(1).map_or(0.0, |second| second.0);
            let is_near = |sample: &&(f64, Bounds)| (times.start() - gap..=times.end() + gap).contains(&sample.0);
            for &(time, bounds) in self.stats.samples.iter().filter(is_near) {
                let shift = if follows { self.stats.travel(self.time) - self.stats.travel(time) } else { DVec3::ZERO };
                let bounds = bounds.shifted(shift);
                // A figure seldom reaches the corners of its box, so the middles of the edges stand for it.
                let corners = bounds.corners();
                points.extend(
                    [(0, 1), (0, 2), (1, 3), (2, 3)]
                        .into_iter()
                        .flat_map(|(a, b)| [corners[a].midpoint(corners[b]), corners[a + 4].midpoint(corners[b + 4])]),
                );
            }
        }
        points
    }
}
