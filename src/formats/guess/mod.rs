//! The up axis and unit of a file that states neither, from the figure in it.

mod creature;
mod person;
pub mod points;

use glam::{DAffine3, DVec3};

use crate::eval::{CompiledRig, find_anchor, is_carrier, pose_at, sample_poses};
use crate::math::{Bounds, quantile};
use crate::rig::{Clip, Edits, Limb, Placement, Rig};

/// From the lowest joint of a person to the highest, in metres.
pub const STATURE: f64 = 1.6;
/// The most that the lowest joint of a figure on the floor is above or below it, as a share of its size.
const FLOOR_CLEARANCE: f64 = 0.08;
/// The figure's usual size is the one that it stays under in this share of the clip, so that crouching does not count.
const SIZE_QUANTILE: f64 = 0.8;
/// Its usual clearance is the one that it stays under in this share of the clip, so that jumping does not count.
const CLEARANCE_QUANTILE: f64 = 0.6;
/// As a share of the figure's size. A shorter limb is a finger or an ear.
const SHORTEST_LIMB: f64 = 0.15;

pub fn guess_placement(rig: &Rig, clip: Option<&Clip>) -> Placement {
    let figure = SampledFigure::new(rig, clip);
    let up = person::up_axis(&figure).unwrap_or_else(|| creature::up_axis(&figure).into());
    Placement::new(up, likeliest_unit(figure.size))
}

/// Of the common units, in metres, the one that makes `size` most like a person's.
fn likeliest_unit(size: f64) -> f64 {
    let misfit = |unit: f64| (size * unit / STATURE).ln().abs();
    let units = Placement::UNITS.into_iter().map(|(unit, _)| unit);
    units.min_by(|&a, &b| misfit(a).total_cmp(&misfit(b))).unwrap_or(1.0)
}

/// One figure at a few moments of its clip, in the file's own axes and units.
struct SampledFigure<'a> {
    rig: &'a Rig,
    anchor: usize,
    /// There is at least one.
    samples: Vec<Sample>,
    /// The position of every node of the rig in the rest pose.
    at_rest: Vec<DVec3>,
    /// The figure's usual longest side.
    size: f64,
}

struct Sample {
    /// Of every node of the rig.
    positions: Vec<DVec3>,
    /// Around the nodes of the figure.
    bounds: Bounds,
}

impl<'a> SampledFigure<'a> {
    fn new(rig: &'a Rig, clip: Option<&Clip>) -> Self {
        let poses = sample_poses(rig, clip);
        let anchor = find_anchor(rig, &poses);
        // With several figures in a file, the space between them says nothing.
        let tree = rig.subtree(rig.lineage(anchor).last().unwrap_or(anchor));
        let nodes: Vec<usize> = tree.filter(|&node| !is_carrier(rig, anchor, node)).collect();

        let compiled = CompiledRig::new(rig);
        let positions_in = |pose: &[f64]| -> Vec<DVec3> {
            compiled.worlds(pose, DAffine3::IDENTITY).iter().map(|world| world.translation).collect()
        };
        let mut samples = Vec::new();
        for pose in &poses {
            let positions = positions_in(pose);
            samples.push(Sample { bounds: Bounds::of(nodes.iter().map(|&node| positions[node])), positions });
        }
        let size = quantile(samples.iter().map(|sample| sample.bounds.size().max_element()), SIZE_QUANTILE);
        Self { rig, anchor, samples, at_rest: positions_in(&pose_at(rig, None, &Edits::new())), size }
    }

    /// The limbs under `top` that are long enough to stand on, at the start of the clip.
    fn long_limbs(&self, top: usize) -> impl Iterator<Item = &Limb> {
        let limbs = self.rig.body().limbs().iter().filter(move |limb| self.rig.subtree(top).contains(&limb.tip));
        limbs.filter(|limb| self.length_of(limb) > SHORTEST_LIMB * self.size)
    }

    /// Along the bones, from the trunk to the tip.
    fn length_of(&self, limb: &Limb) -> f64 {
        let positions = &self.samples[0].positions;
        let mut length = 0.0;
        for node in self.rig.lineage(limb.tip).take_while(|&node| node >= limb.root && node != self.anchor) {
            if let Some(parent) = self.rig.nodes()[node].parent {
                length += positions[node].distance(positions[parent]);
            }
        }
        length
    }

    /// Whether the figure's least coordinate on this axis is usually about 0, and it is not flat on that axis.
    fn is_on_floor(&self, axis: usize) -> bool {
        let clearance = quantile(self.samples.iter().map(|sample| sample.bounds.min[axis].abs()), CLEARANCE_QUANTILE);
        clearance < FLOOR_CLEARANCE * self.size && self.samples.iter().any(|sample| sample.bounds.size()[axis] > 0.0)
    }
}
