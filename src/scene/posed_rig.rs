//! One figure at one moment: its joint values, its world matrices and its bounds.

use std::ops::Range;
use std::sync::Arc;

use glam::{DAffine3, DVec3};

use super::crowd_layout::CrowdLayout;
use super::{Animation, ClipStats, Layer, Layers, new_version};
use crate::eval::{Crowd, Extents, Fault, WorldMatrices, inertia_faults, pose_faults, sample_into};
use crate::math::{Bounds, largest_scale};
use crate::rig::{Edits, Rig, Shape};

/// A node that is framed by itself gets this much room around it, as a share of the figure's size.
const LEAST_FRAMED_RADIUS: f64 = 0.05;

/// A figure in one pose and one place. It may stand for a crowd, of which it is then the first.
pub struct PosedRig {
    animation: Arc<Animation>,
    crowd: Option<CrowdLayout>,
    place: DAffine3,
    time: f64,
    edits: Edits,

    // These follow from the fields above.
    pose: Vec<f64>,
    worlds: Vec<DAffine3>,
    missing: Vec<usize>,
    scale: f64,
    bounds: Bounds,
    margin: f64,
    id: u64,
    version: u64,
}

impl PosedRig {
    /// At the start of the clip, where the file puts it.
    pub(super) fn new(animation: Arc<Animation>) -> Self {
        Self::crowd(animation, 1)
    }

    /// The same for a number of copies that [`Figure::set_crowd`](super::Figure::set_crowd) has checked.
    pub(super) fn crowd(animation: Arc<Animation>, copies: usize) -> Self {
        let mut posed = Self {
            crowd: if copies > 1 { Some(CrowdLayout::new(&animation, copies)) } else { None },
            place: DAffine3::IDENTITY,
            time: 0.0,
            edits: Edits::new(),
            pose: vec![0.0; animation.rig.joints().len()],
            worlds: vec![DAffine3::IDENTITY; animation.rig.nodes().len()],
            missing: Vec::new(),
            scale: 1.0,
            bounds: Bounds::EMPTY,
            margin: 0.0,
            id: new_version(),
            version: 0,
            animation,
        };
        posed.evaluate();
        posed
    }

    /// Goes to a time in the clip, with `edits` over it. Costs nothing if it is in that pose already.
    pub(super) fn set_pose(&mut self, time: f64, edits: &Edits) {
        self.set_pose_at(self.place, time, edits);
    }

    /// The same, in another place.
    pub(super) fn set_pose_at(&mut self, place: DAffine3, time: f64, edits: &Edits) {
        if self.edits != *edits {
            self.edits = edits.clone();
        } else if self.place == place && self.time == time {
            return;
        }
        self.place = place;
        self.time = time;

        self.evaluate();
    }

    fn evaluate(&mut self) {
        let world_from_file = self.world_from_file();
        let animation = &*self.animation;
        let (rig, stats) = (&*animation.rig, animation.stats());
        sample_into(rig, animation.moment(self.time), &self.edits, &mut self.pose);
        animation.compiled().flatten(&self.pose, world_from_file, &mut self.worlds);

        self.missing.clear();
        self.missing.extend(animation.clip.iter().flat_map(|clip| clip.missing_at(self.time)));

        self.scale = largest_scale(self.place.matrix3);
        self.bounds = stats.bounds(rig, &self.worlds, self.scale);
        self.margin = self.scale * stats.margin;
        // The clip's own margin does not hold for a size that the user has changed.
        if self.edits.keys().any(|&joint| !rig.joints()[joint].kind.is_angle()) {
            self.margin = self.margin.max(ClipStats::margin_of_pose(rig, &self.worlds));
        }

        if let Some(crowd) = &mut self.crowd {
            crowd.arrange(animation, self.place, self.time, &self.edits);
            self.bounds = crowd.bounds(self.bounds.union(stats.sweep_at(self.time).transformed(self.place)));
        }
        self.version = new_version();
    }

    /// The rig, clip and placement that are posed.
    pub fn animation(&self) -> &Arc<Animation> {
        &self.animation
    }

    /// The animation's rig.
    pub fn rig(&self) -> &Rig {
        &self.animation.rig
    }

    /// These are of the figure where its file puts it, before [`place`](Self::place).
    pub fn stats(&self) -> &ClipStats {
        self.animation.stats()
    }

    /// The time in the clip, in seconds.
    pub fn time(&self) -> f64 {
        self.time
    }

    pub(crate) fn edits(&self) -> &Edits {
        &self.edits
    }

    /// A value for each joint.
    pub fn pose(&self) -> &[f64] {
        &self.pose
    }

    /// Each node's matrix in the world, with the placement and the place.
    pub fn worlds(&self) -> &[DAffine3] {
        &self.worlds
    }

    /// What is wrong with a robot's pose, worst first. A model at rest, or in motion, is not asked to balance.
    pub(crate) fn faults(&self, with_inertias: bool) -> Vec<Fault> {
        let (rig, clip) = (self.rig(), self.animation.clip());
        let mut faults = Vec::new();
        if rig.is_robot() && (clip.is_some() || !self.edits.is_empty()) {
            let is_still =
                !self.edits.is_empty() && clip.is_none_or(|clip| clip.frames == 1 || clip.keyframes.is_some());
            faults = pose_faults(rig, self.animation.solids(), &self.pose, &self.worlds, is_still, &mut Vec::new());
        }
        if with_inertias {
            faults.extend(inertia_faults(rig));
        }
        faults.sort_by(|a, b| b.severity.total_cmp(&a.severity));
        faults
    }

    /// The nodes that the file has no data for on this frame, in order. They are not drawn.
    pub fn missing(&self) -> &[usize] {
        &self.missing
    }

    pub(crate) fn is_missing(&self, node: usize) -> bool {
        self.missing.binary_search(&node).is_ok()
    }

    /// The shapes that some layers draw, each with its node.
    pub(crate) fn shapes_in(&self, layers: Layers) -> impl Iterator<Item = (usize, &Shape)> {
        let nodes = self.rig().nodes().iter().enumerate();
        let own = nodes.flat_map(|(index, node)| node.shapes.iter().map(move |shape| (index, shape)));
        let mannequin = if layers.has(Layer::Body) { self.animation.mannequin() } else { None };
        own.filter(move |(_, shape)| layers.has(Layer::of_shapes(shape.role))).chain(mannequin.map(|shape| (0, shape)))
    }

    /// What the layout does to the figure, after its placement.
    pub fn place(&self) -> DAffine3 {
        self.place
    }

    /// All that comes before the rig's roots.
    pub fn world_from_file(&self) -> DAffine3 {
        self.place * self.animation.placement.world_from_file()
    }

    /// How many times its own size it is drawn.
    pub(crate) fn scale(&self) -> f64 {
        self.scale
    }

    /// Its usual longest side as it is drawn, in metres.
    pub fn size(&self) -> f64 {
        self.scale * self.stats().size
    }

    /// Metres in one unit of the file, as it is drawn.
    pub(crate) fn unit(&self) -> f64 {
        self.scale * self.animation.placement.unit
    }

    /// The point of its own floor that it is over.
    pub(crate) fn foot(&self) -> DVec3 {
        self.place.transform_point3(self.stats().foot(self.time))
    }

    /// Around all that is drawn of it, and of its crowd.
    pub fn bounds(&self) -> Bounds {
        self.bounds
    }

    /// 1, unless it stands for a crowd.
    pub fn copies(&self) -> usize {
        self.crowd.as_ref().map_or(1, |crowd| crowd.members.len())
    }

    /// How many copies share a block of the matrices.
    pub(crate) fn lanes(&self) -> usize {
        if self.crowd.is_some() { Crowd::LANES } else { 1 }
    }

    /// Writes the matrices of some copies as [`WorldMatrices`] lays them out, and for a crowd their extents.
    /// A crowd is sampled and flattened only now, so that its matrices go straight to where they are needed.
    pub(crate) fn write_matrices(&self, copies: Range<usize>, rows: &mut [[f32; 4]], extents: &mut [Extents]) {
        if let Some(layout) = &self.crowd {
            layout.crowd.pose_into(self.world_from_file(), &layout.members[copies], rows, extents);
            return;
        }
        for (rows, &world) in rows.as_chunks_mut().0.iter_mut().zip(&self.worlds) {
            *rows = WorldMatrices::rows_of(world);
        }
    }

    /// Every copy's world matrices, in 32 bits, as the GPU is given them.
    pub fn matrices(&self) -> WorldMatrices {
        let mut matrices = WorldMatrices::default();
        let (rows, extents) = matrices.reshape(self.copies(), self.worlds.len(), self.lanes());
        self.write_matrices(0..self.copies(), rows, extents);
        matrices
    }

    /// The box around the first copy's nodes.
    pub(crate) fn node_bounds(&self) -> Bounds {
        let nodes = self.rig().nodes().iter().zip(&self.worlds);
        Bounds::of(nodes.filter(|(node, _)| node.is_in_figure()).map(|(_, world)| world.translation))
    }

    /// Nothing of it is drawn farther than this from its nodes.
    pub(crate) fn margin(&self) -> f64 {
        self.margin
    }

    /// The same in every pose.
    pub(crate) fn id(&self) -> u64 {
        self.id
    }

    /// Changes with the pose.
    pub(crate) fn version(&self) -> u64 {
        self.version
    }

    /// Points that a picture of it must hold, as it is now.
    pub fn outline(&self) -> Vec<DVec3> {
        if self.crowd.is_some() {
            return self.bounds.corners().to_vec();
        }
        (0..self.worlds.len()).flat_map(|node| self.corners_of(node, self.worlds[node])).collect()
    }

    /// The same for one node's subtree.
    pub(crate) fn outline_of(&self, node: usize) -> Vec<DVec3> {
        let least = Bounds::around(self.worlds[node].translation, DVec3::splat(LEAST_FRAMED_RADIUS * self.size()));
        let subtree = self.rig().subtree(node).flat_map(|member| self.corners_of(member, self.worlds[member]));
        subtree.chain(least.corners()).collect()
    }

    /// The corners of the boxes around one node and its shapes, if the node's matrix were `world`.
    pub(crate) fn corners_of(&self, node: usize, world: DAffine3) -> impl Iterator<Item = DVec3> + '_ {
        self.stats().boxes_of(self.rig(), node, world, &self.worlds, self.scale).flat_map(|part| part.corners())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::scene::Figure;

    #[test]
    fn a_new_pose_allocates_nothing() {
        let figure = Figure::new(crate::formats::example("humanoid").unwrap());
        let edits = Edits::from([(figure.rig().free_joint_named("larm/elbow").unwrap(), 5.0)]);
        for copies in [1, 20] {
            let mut posed = PosedRig::crowd(figure.animation().clone(), copies);
            posed.set_pose(0.1, &edits);
            let mut matrices = posed.matrices();
            let (rows, extents) = matrices.reshape(copies, posed.worlds().len(), posed.lanes());
            let counts = allocation_counter::measure(|| {
                posed.set_pose(0.3, &edits);
                posed.write_matrices(0..copies, rows, extents);
            });
            assert_eq!(counts.count_total, 0, "{copies} copies");
        }
    }
}
