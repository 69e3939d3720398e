//! Makes a pose: rest values, then the clip, then the user's edits, then the followers.

use glam::{DQuat, DVec3};

use crate::math::{EulerOrder, nearest_turn, slerp};
use crate::rig::{Clip, Edits, Rig, Track};

/// A time in a clip.
#[derive(Debug, Clone, Copy)]
pub struct Moment<'a> {
    pub clip: &'a Clip,
    pub time: f64,
}

/// The pose at `moment`, or at rest, with `edits` on top.
pub fn pose_at(rig: &Rig, moment: Option<Moment>, edits: &Edits) -> Vec<f64> {
    let mut pose = vec![0.0; rig.joints().len()];
    sample_into(rig, moment, edits, &mut pose);
    pose
}

/// [`pose_at`] into the caller's buffer.
pub fn sample_into(rig: &Rig, moment: Option<Moment>, edits: &Edits, pose: &mut [f64]) {
    pose.iter_mut().zip(rig.joints()).for_each(|(value, joint)| *value = joint.rest);
    if let Some(moment) = moment {
        moment.clip.tracks.iter().for_each(|track| moment.sample(track, pose));
    }
    finish_pose(rig, edits, pose);
}

/// Applies the edits and then the followers.
pub(super) fn finish_pose(rig: &Rig, edits: &Edits, pose: &mut [f64]) {
    for (&joint, &value) in edits {
        pose[joint] = value;
    }
    for &(joint, follows) in rig.followers() {
        pose[joint] = follows.times * pose[follows.leader] + follows.plus;
    }
}

impl Moment<'_> {
    /// Writes the values of the track's joints.
    pub(super) fn sample(&self, track: &Track, pose: &mut [f64]) {
        match *track {
            Track::Curve { joint, ref curve } => pose[joint] = curve.at(self.time),
            Track::Column { joint, column, wraps } => {
                let (rows, fraction) = self.rows();
                let [from, to] = rows.map(|row| self.clip.table.get(row, column));
                let to = if wraps { nearest_turn(to, from) } else { to };
                pose[joint] = from + (to - from) * fraction;
            }
            Track::Rotation { first, order, rest, ref turns } => {
                order.angles_near(rest.inverse() * turns.at(self.time), DVec3::ZERO).write_to_slice(&mut pose[first..]);
            }
            Track::Euler { first, order, columns } => {
                let ([from, to], fraction) = self.angles(columns);
                let angles = if fraction == 0.0 || from == to {
                    from
                } else {
                    order.angles_near(blend(order, [from, to], fraction), if fraction < 0.5 { from } else { to })
                };
                angles.write_to_slice(&mut pose[first..]);
            }
        }
    }

    /// The rotation of a track that turns a whole ball, with no detour through Euler angles.
    pub(super) fn rotation(&self, track: &Track) -> Option<DQuat> {
        match *track {
            Track::Euler { order, columns, .. } => {
                let (ends, fraction) = self.angles(columns);
                Some(blend(order, ends, fraction))
            }
            Track::Rotation { rest, ref turns, .. } => Some(rest.inverse() * turns.at(self.time)),
            Track::Curve { .. } | Track::Column { .. } => None,
        }
    }

    fn angles(&self, columns: [usize; 3]) -> ([DVec3; 2], f64) {
        let (rows, fraction) = self.rows();
        (rows.map(|row| columns.map(|column| self.clip.table.get(row, column)).into()), fraction)
    }

    /// The rows of the table on either side, and how far the moment is from the first to the second.
    pub(super) fn rows(&self) -> ([usize; 2], f64) {
        let last = self.clip.last_frame();
        let frame = (self.time * self.clip.fps).clamp(0.0, last as f64);
        // A frame's time is rounded, and must still give that frame's own numbers.
        let frame = if (frame - frame.round()).abs() < 1e-7 { frame.round() } else { frame };
        ([frame as usize, (frame as usize + 1).min(last)], frame.fract())
    }
}

fn blend(order: EulerOrder, [from, to]: [DVec3; 2], fraction: f64) -> DQuat {
    slerp(order.rotation(from), order.rotation(to), fraction)
}
