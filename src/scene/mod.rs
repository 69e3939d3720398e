//! A rig placed in the world and posed: its matrices, its bounds, and what to draw for it.

mod chain;
mod crowd_layout;
mod draw_list;
mod floor;
mod framed_nodes;
mod framing;
mod gallery;
mod ghost;
mod handles;
mod look;
mod neighbours;
mod picking;
mod program;
mod shot;
mod sight;
mod skeleton;
mod stage;
mod strip;
mod trails;

use std::ops::{Range, RangeInclusive};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use glam::{DAffine3, DVec2, DVec3};

pub use chain::{Explanation, Journey, Link, Reading};
pub use draw_list::{Batch, BoneItem, DrawList, Item, Model, Style};
pub use floor::{DEEPEST_SINKING, height_in_words};
pub use framing::Framing;
pub use gallery::{CELL, Entry, Gallery, Member, Overrides, Slot};
pub use look::{AXIS_COLORS, Background, Layer, Layers, SELECTION_COLOR, side_color};
pub use neighbours::Neighbours;
pub use picking::Hit;
pub use program::{Line, Machine, Owner};
pub use shot::{Fingerprint, Part, Placing, Quality, Setting, Shot};
pub use sight::{Detail, Sight};
pub use stage::Stage;
pub use strip::Strip;

use self::crowd_layout::CrowdLayout;
use crate::eval::{CompiledRig, Crowd, Extents, Moment, WorldMatrices, sample_into};
use crate::math::{Bounds, Camera, View};
use crate::rig::{Asset, Clip, Edits, Note, Placement, Primitive, Rig};

/// A number that is never given twice. The renderer uploads data again only when its stamp has changed.
fn new_stamp() -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(1);
    NEXT.fetch_add(1, Ordering::Relaxed)
}

/// What a scene is made of.
#[derive(Debug, Clone)]
pub struct Cast {
    pub rig: Arc<Rig>,
    /// With no clip, the figures are at rest.
    pub clip: Option<Arc<Clip>>,
    pub placement: Placement,
    pub figures: usize,
}

impl PartialEq for Cast {
    fn eq(&self, other: &Self) -> bool {
        let key =
            |cast: &Self| (Arc::as_ptr(&cast.rig), cast.clip.as_ref().map(Arc::as_ptr), cast.placement, cast.figures);
        key(self) == key(other)
    }
}

pub struct Scene {
    cast: Cast,
    stage: Arc<Stage>,
    compiled: Arc<CompiledRig>,
    crowd: Option<CrowdLayout>,
    time: f64,
    edits: Edits,
    pose: Vec<f64>,
    worlds: Vec<DAffine3>,
    bounds: Bounds,
    margin: f64,
    id: u64,
    stamp: u64,
}

impl Scene {
    /// The scene at the start of its clip.
    pub fn new(cast: Cast) -> Self {
        let compiled = CompiledRig::new(&cast.rig);
        let stage = Stage::survey(&cast, &compiled);
        Self::surveyed(cast, stage.into(), compiled.into())
    }

    /// One more figure of the same rig and clip, to be posed on its own.
    pub fn twin(&self) -> Self {
        Self::surveyed(Cast { figures: 1, ..self.cast.clone() }, self.stage.clone(), self.compiled.clone())
    }

    fn surveyed(cast: Cast, stage: Arc<Stage>, compiled: Arc<CompiledRig>) -> Self {
        let mut scene = Self {
            crowd: (cast.figures > 1).then(|| CrowdLayout::new(&cast, &stage)),
            time: 0.0,
            edits: Edits::new(),
            pose: vec![0.0; cast.rig.joints().len()],
            worlds: vec![DAffine3::IDENTITY; cast.rig.nodes().len()],
            margin: 0.0,
            id: new_stamp(),
            bounds: Bounds::EMPTY,
            stamp: 0,
            cast,
            stage,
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
        let root = self.cast.placement.world_from_file();
        let moment = self.cast.clip.as_deref().map(|clip| Moment { clip, time: self.time });
        sample_into(&self.cast.rig, moment, &self.edits, &mut self.pose);
        self.compiled.flatten(&self.pose, root, &mut self.worlds);
        self.bounds = self.stage.bounds(&self.cast.rig, &self.worlds);
        let is_scaled = self.edits.keys().any(|&joint| !self.rig().joints()[joint].kind.is_angle());
        self.margin =
            self.stage.margin.max(if is_scaled { self.stage.margin_at(self.rig(), &self.worlds) } else { 0.0 });
        if let Some(crowd) = &mut self.crowd {
            crowd.place(&self.cast, &self.stage, self.time, &self.edits);
            self.bounds = crowd.spread(self.bounds.union(self.stage.sweep_at(self.time)));
        }
        self.stamp = new_stamp();
    }

    pub fn cast(&self) -> &Cast {
        &self.cast
    }

    pub fn rig(&self) -> &Rig {
        &self.cast.rig
    }

    pub fn stage(&self) -> &Stage {
        &self.stage
    }

    /// The load report of the asset that this shows, with a note if the floor has moved. The most serious comes first.
    pub fn report(&self, asset: &Asset) -> Vec<Note> {
        let mut notes: Vec<Note> = asset.report().into_iter().cloned().collect();
        notes.extend(floor::note(self.cast.placement.floor, self.stage.floor));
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
        let root = self.cast.placement.world_from_file();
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
        let (rows, extents) = matrices.reshape(self.cast.figures, self.worlds.len(), self.lanes());
        self.write_matrices(0..self.cast.figures, rows, extents);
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

    pub fn stamp(&self) -> u64 {
        self.stamp
    }

    pub fn bounds(&self) -> Bounds {
        self.bounds
    }

    pub fn view(&self, camera: &Camera, size: DVec2) -> View {
        Setting::of(self).view(camera, size)
    }

    /// Points that a picture of the whole scene must hold, as it is now.
    pub fn outline(&self) -> Vec<DVec3> {
        match self.crowd {
            Some(_) => self.bounds.corners().to_vec(),
            None => self.stage.boxes(self.rig(), &self.worlds).flat_map(|part| part.corners()).collect(),
        }
    }

    /// The same for one node's subtree.
    pub fn outline_of(&self, node: usize) -> Vec<DVec3> {
        let boxes = self
            .rig()
            .subtree(node)
            .flat_map(|node| self.stage.boxes_of(self.rig(), node, self.worlds[node], &self.worlds));
        let least = Bounds::around(self.worlds[node].translation, DVec3::splat(0.05 * self.stage.size));
        boxes.chain([least]).flat_map(|part| part.corners()).collect()
    }

    /// The same for some `times` of the clip, seen by a camera that stands still or that `follows` the figure.
    pub fn outline_of_clip(&self, follows: bool, times: RangeInclusive<f64>) -> Vec<DVec3> {
        let mut points = self.outline();
        if self.crowd.is_none() {
            let gap = self.stage.samples.get(1).map_or(0.0, |second| second.0);
            let is_near = |sample: &&(f64, Bounds)| (times.start() - gap..=times.end() + gap).contains(&sample.0);
            for &(time, bounds) in self.stage.samples.iter().filter(is_near) {
                let shift = if follows { self.stage.travel(self.time) - self.stage.travel(time) } else { DVec3::ZERO };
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
