//! From points that were tracked through time to a rig and its clips. Arrays, marker files and a BVH that has only
//! positions all come this way.

mod fixed_bones;
mod points;
mod rotations;
mod skeleton;
mod sketch;
mod twist;

use glam::Quat;

pub use self::fixed_bones::with_fixed_bones;
pub use self::points::{Points, Samples};
pub use self::skeleton::{PosedPoints, Skeleton, SkeletonJoint};
pub use self::sketch::{Spacing, sketch};
use super::context::Context;
use crate::Result;
use crate::math::SignedAxis;
use crate::rig::{Clip, NoteKind, Rig};

/// A rig that passes exactly through the points of each take, with rotations that are worked out from them. The
/// skeleton's rest pose is a guide, in the file's axes and in any size: it says which way each bone points at rest.
pub fn fit(skeleton: &Skeleton, takes: Vec<Points>, up: SignedAxis, fps: f64) -> Result<(Rig, Vec<Clip>)> {
    let (skeleton, order) = skeleton.depth_first()?;
    let guide = skeleton.rig(up)?;
    let rules = rotations::Rules::new(&guide, skeleton.joints.iter().map(|joint| joint.rest).collect());
    let mut posed = Vec::new();
    for points in takes {
        let mut points = points.reordered(&order);
        let gaps = points.bridge_gaps();
        let rotations: Vec<Vec<Quat>> = rules.solve(&points, fps);
        posed.push(PosedPoints { points, rotations, gaps });
    }
    skeleton.with_measured_rest(&posed, up).rig_and_clips(posed, up, fps)
}

/// Reports the nodes that have gaps. They are usual in such files, and are marked wherever they matter.
pub fn note_gaps(rig: &Rig, clips: &[Clip], context: &mut Context) {
    let mut has_gap = vec![false; rig.nodes().len()];
    for gap in clips.iter().flat_map(|clip| &clip.gaps) {
        has_gap[gap.node] = true;
    }
    for (node, _) in rig.nodes().iter().zip(has_gap).filter(|(_, has_gap)| *has_gap) {
        context.note_about(NoteKind::Detail, "These are missing on some frames, and are not drawn there", &node.name);
    }
}
