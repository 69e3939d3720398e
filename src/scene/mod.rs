//! A rig placed in the world and posed: its matrices, its bounds, and what to draw for it.

mod chain;
mod crowd_layout;
mod draw_list;
mod framing;
mod ghost;
mod handles;
mod look;
mod primitives;
mod program;
mod shot;
mod skeleton;
mod stage;
mod trails;

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use glam::{DAffine3, DVec2, DVec3};

pub use chain::{Explanation, Journey, Link, Reading};
pub use draw_list::{Batch, BoneItem, DrawList, Item, Model, Style};
pub use framing::Framing;
pub use handles::Handle;
pub use look::{AXIS_COLORS, Background, Layer, Layers, SELECTION_COLOR, side_color};
pub use primitives::{Primitive, Vertex};
pub use program::{Line, Machine, Owner};
pub use shot::{Quality, Shot};
pub use stage::Stage;

use self::crowd_layout::CrowdLayout;
use crate::eval::{CompiledRig, Moment, WorldMatrices, sample_into};
use crate::math::{Bounds, Camera, View};
use crate::rig::{Clip, Edits, Placement, Rig};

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
    stage: Stage,
    compiled: CompiledRig,
    crowd: Option<CrowdLayout>,
    time: f64,
    edits: Edits,
    pose: Vec<f64>,
    worlds: Vec<DAffine3>,
    matrices: WorldMatrices,
    bounds: Bounds,
    stamp: u64,
}

impl Scene {
    /// The scene at the start of its clip.
    pub fn new(cast: Cast) -> Self {
        let compiled = CompiledRig::new(&cast.rig);
        let stage = Stage::survey(&cast, &compiled);
        let mut scene = Self {
            crowd: (cast.figures > 1).then(|| CrowdLayout::new(&cast, &stage)),
            time: 0.0,
            edits: Edits::new(),
            pose: vec![0.0; cast.rig.joints().len()],
            worlds: vec![DAffine3::IDENTITY; cast.rig.nodes().len()],
            matrices: WorldMatrices::default(),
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
        match &mut self.crowd {
            Some(crowd) => {
                crowd.pose(&self.cast, &self.stage, self.time, &self.edits, &mut self.matrices);
                self.bounds = crowd.spread(self.bounds.union(self.stage.sweep_at(self.time)));
            }
            None => self.matrices.set_single(&self.worlds),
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

    /// Every figure's world matrices, as the GPU is given them.
    pub fn matrices(&self) -> &WorldMatrices {
        &self.matrices
    }

    pub fn stamp(&self) -> u64 {
        self.stamp
    }

    pub fn bounds(&self) -> Bounds {
        self.bounds
    }

    pub fn view(&self, camera: &Camera, size: DVec2) -> View {
        camera.view(size, self.bounds.padded(0.1 * self.stage.size))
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

    /// The same for the whole clip, seen by a camera that stands still or that `follows` the figure.
    pub fn outline_of_clip(&self, follows: bool) -> Vec<DVec3> {
        let mut points = self.outline();
        if self.crowd.is_none() {
            for &(time, bounds) in &self.stage.samples {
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
