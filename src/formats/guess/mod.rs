//! The up axis and unit of a file that states neither, from the figure in it.

mod creature;
mod person;

use glam::{DAffine3, DVec3};

use crate::eval::{CompiledRig, find_anchor, is_carrier, sample_poses};
use crate::math::{Bounds, quantile};
use crate::rig::{Clip, Limb, Placement, Rig};

/// From the lowest joint of a person to the highest, in metres.
const STATURE: f64 = 1.6;
/// The most that the lowest joint of a figure on the floor is above or below it, as a share of its size.
const FLOOR_CLEARANCE: f64 = 0.08;
/// The shares of a clip's moments in which the figure is smaller than its usual size, and nearer to the floor than usual.
const SIZE_QUANTILE: f64 = 0.8;
const CLEARANCE_QUANTILE: f64 = 0.6;
/// As a share of the figure's size. A shorter limb is a finger or an ear.
const SHORTEST_LIMB: f64 = 0.15;

/// The nodes of one figure, at a few moments of its clip.
struct SampledFigure<'a> {
    rig: &'a Rig,
    anchor: usize,
    /// For each moment, the place of every node of the rig.
    moments: Vec<Vec<DVec3>>,
    at_rest: Vec<DVec3>,
    /// For each moment.
    bounds: Vec<Bounds>,
    /// The figure's usual longest side.
    size: f64,
}

impl<'a> SampledFigure<'a> {
    fn new(rig: &'a Rig, clip: Option<&Clip>) -> Self {
        let (poses, compiled) = (sample_poses(rig, clip), CompiledRig::new(rig));
        let anchor = find_anchor(rig, &poses);
        // With several figures in a file, the space between them says nothing.
        let tree = rig.subtree(rig.lineage(anchor).last().unwrap_or(anchor));
        let nodes: Vec<usize> = tree.filter(|&node| !is_carrier(rig, anchor, node)).collect();
        let places = |pose: &Vec<f64>| -> Vec<DVec3> {
            compiled.worlds(pose, DAffine3::IDENTITY).iter().map(|world| world.translation).collect()
        };
        let moments: Vec<Vec<DVec3>> = poses.iter().map(places).collect();
        let bounds: Vec<Bounds> = moments.iter().map(|at| Bounds::of(nodes.iter().map(|&node| at[node]))).collect();
        let size = quantile(bounds.iter().map(|bounds| bounds.size().max_element()), SIZE_QUANTILE);
        Self { rig, anchor, moments, at_rest: places(&sample_poses(rig, None)[0]), bounds, size }
    }

    /// The limbs under `top` that are long enough to stand on, at the start of the clip.
    fn long_limbs(&self, top: usize) -> impl Iterator<Item = &Limb> {
        let limbs = self.rig.body().limbs().iter().filter(move |limb| self.rig.subtree(top).contains(&limb.tip));
        limbs.filter(|limb| self.length_of(limb) > SHORTEST_LIMB * self.size)
    }

    /// Along the bones, from the trunk to the tip.
    fn length_of(&self, limb: &Limb) -> f64 {
        let places = &self.moments[0];
        let mut length = 0.0;
        for node in self.rig.lineage(limb.tip).take_while(|&node| node >= limb.root && node != self.anchor) {
            if let Some(parent) = self.rig.nodes()[node].parent {
                length += places[node].distance(places[parent]);
            }
        }
        length
    }

    /// Whether the figure's least coordinate on this axis is usually about 0.
    fn is_on_floor(&self, axis: usize) -> bool {
        let clearance = quantile(self.bounds.iter().map(|bounds| bounds.min[axis].abs()), CLEARANCE_QUANTILE);
        clearance < FLOOR_CLEARANCE * self.size && self.bounds.iter().any(|bounds| bounds.size()[axis] > 0.0)
    }
}

pub fn guess_placement(rig: &Rig, clip: Option<&Clip>) -> Placement {
    let figure = SampledFigure::new(rig, clip);
    let up = person::up_axis(&figure).unwrap_or_else(|| creature::up_axis(&figure));
    let misfit = |unit: &f64| (figure.size * unit / STATURE).ln().abs();
    let unit = Placement::UNITS.map(|(unit, _)| unit).into_iter().min_by(|a, b| misfit(a).total_cmp(&misfit(b)));
    Placement::new(up, unit.unwrap_or(1.0))
}
