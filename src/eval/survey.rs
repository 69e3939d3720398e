//! Cheap looks at a whole clip: a few of its poses, or a few of its joints at many times.

use glam::{DAffine3, DVec3};

use super::sample::{Moment, finish_pose, pose_at, rest_pose};
use super::steps::DriveValue;
use crate::rig::{Clip, Drive, Edits, Rig, Step, Track};

const MOST_POSES: usize = 48;
/// Poses times nodes. A very large rig gets fewer poses, but always its first and its last.
const MOST_POSED_NODES: usize = 500_000;

/// Poses spread evenly over the clip, from its first to its last, or else the rest pose alone.
pub fn sample_poses(rig: &Rig, clip: Option<&Clip>) -> Vec<Vec<f64>> {
    let Some(clip) = clip else { return vec![rest_pose(rig)] };
    let affordable = (MOST_POSED_NODES / rig.nodes().len()).clamp(2, MOST_POSES);
    let count = affordable.min(clip.frames).max(1);
    let time = |index: usize| {
        let time = clip.seconds * index as f64 / (count - 1).max(1) as f64;
        // A captured frame needs no blending.
        if clip.table.rows() > 0 { (time * clip.fps).round() / clip.fps } else { time }
    };
    (0..count).map(|index| pose_at(rig, Some(Moment { clip, time: time(index) }), &Edits::new())).collect()
}

/// Where `node` is at each of `times`, in the file's own axes. Only the tracks that move it are sampled.
pub fn path_of(rig: &Rig, clip: &Clip, edits: &Edits, node: usize, times: impl Iterator<Item = f64>) -> Vec<DVec3> {
    // From the node's last step back to its root's first, which is the order in which they act on a point.
    let steps: Vec<&Step> = rig.lineage(node).flat_map(|node| rig.nodes()[node].steps.iter().rev()).collect();
    let joints = steps.iter().filter_map(|step| step.drive()).flat_map(Drive::joints);
    let mut sampler = PartialSampler::new(rig, clip, edits, joints);
    let mut path = Vec::new();
    for time in times {
        let pose = sampler.pose_at(time);
        let mut point = DVec3::ZERO;
        for step in &steps {
            let matrix = match step {
                Step::Fixed(transform) => transform.affine(),
                Step::Driven(drive) => DriveValue::of(drive, pose, rig.angle_unit()).after(DAffine3::IDENTITY),
            };
            point = matrix.transform_point3(point);
        }
        path.push(point);
    }
    path
}

/// The values of `joints` at each of `times`.
#[cfg(feature = "viewer")]
pub fn values_of(rig: &Rig, clip: &Clip, joints: &[usize], times: impl Iterator<Item = f64>) -> Vec<Vec<f64>> {
    let no_edits = Edits::new();
    let mut sampler = PartialSampler::new(rig, clip, &no_edits, joints.iter().copied());
    let mut values = Vec::new();
    for time in times {
        let pose = sampler.pose_at(time);
        values.push(joints.iter().map(|&joint| pose[joint]).collect());
    }
    values
}

/// Samples only the tracks that decide some joints.
struct PartialSampler<'a> {
    rig: &'a Rig,
    clip: &'a Clip,
    edits: &'a Edits,
    tracks: Vec<&'a Track>,
    pose: Vec<f64>,
}

impl<'a> PartialSampler<'a> {
    fn new(rig: &'a Rig, clip: &'a Clip, edits: &'a Edits, joints: impl Iterator<Item = usize>) -> Self {
        let mut is_needed = vec![false; rig.joints().len()];
        for joint in joints {
            is_needed[joint] = true;
        }
        for &(joint, follows) in rig.followers().iter().rev() {
            is_needed[follows.leader] |= is_needed[joint];
        }
        let tracks = clip.tracks.iter().filter(|track| is_needed[track.joints()].contains(&true)).collect();
        Self { rig, clip, edits, tracks, pose: pose_at(rig, None, edits) }
    }

    /// A pose in which only the joints that were asked for are sure to be right.
    fn pose_at(&mut self, time: f64) -> &[f64] {
        let moment = Moment { clip: self.clip, time };
        for track in &self.tracks {
            moment.sample(track, &mut self.pose);
        }
        finish_pose(self.rig, self.edits, &mut self.pose);
        &self.pose
    }
}
