//! Makes a pose: rest values, then the clip, then the user's edits, then the followers.

use glam::{DQuat, DVec3};

use super::checks::{check_clip, check_edits, check_pose, or_panic};
use crate::Result;
use crate::math::{EulerOrder, nearest_turn, slerp};
use crate::rig::{Clip, Edits, Rig, Track};

/// In frames. A frame's time is rounded, and must still give exactly that frame's numbers.
const ON_FRAME_TOLERANCE: f64 = 1e-7;

/// A time in a clip.
#[derive(Debug, Clone, Copy)]
pub struct Moment<'a> {
    /// It must have been made for the rig that is being posed.
    pub clip: &'a Clip,
    /// In seconds from the first frame. Before the start and after the end, the clip holds still.
    pub time: f64,
}

/// The pose at `moment`, or at rest, with `edits` on top. Edits are not held to the joints' limits, and an edit of a
/// joint that follows another has no effect.
///
/// # Panics
///
/// Where [`try_pose_at`] gives an error.
#[track_caller]
pub fn pose_at(rig: &Rig, moment: Option<Moment>, edits: &Edits) -> Vec<f64> {
    or_panic(try_pose_at(rig, moment, edits))
}

/// The checked form of [`pose_at`].
///
/// # Errors
///
/// If the clip is for another rig, or an edit is of a joint that does not exist.
pub fn try_pose_at(rig: &Rig, moment: Option<Moment>, edits: &Edits) -> Result<Vec<f64>> {
    let mut pose = vec![0.0; rig.joints().len()];
    try_sample_into(rig, moment, edits, &mut pose)?;
    Ok(pose)
}

/// [`pose_at`] into the caller's buffer, which has one number for each joint. Allocates nothing.
///
/// # Panics
///
/// Where [`try_sample_into`] gives an error.
#[track_caller]
pub fn sample_into(rig: &Rig, moment: Option<Moment>, edits: &Edits, pose: &mut [f64]) {
    or_panic(try_sample_into(rig, moment, edits, pose));
}

/// The checked form of [`sample_into`].
///
/// # Errors
///
/// If `pose` has the wrong length, the clip is for another rig, or an edit is of a joint that does not exist.
/// `pose` is then unchanged.
pub fn try_sample_into(rig: &Rig, moment: Option<Moment>, edits: &Edits, pose: &mut [f64]) -> Result<()> {
    check_pose(pose, rig.joints().len())?;
    check_clip(rig, moment.map(|moment| moment.clip))?;
    check_edits(rig, edits)?;
    sample_unchecked(rig, moment, edits, pose);
    Ok(())
}

/// For a caller that has checked the clip and the edits once, and samples them often.
pub fn sample_unchecked(rig: &Rig, moment: Option<Moment>, edits: &Edits, pose: &mut [f64]) {
    for (value, joint) in pose.iter_mut().zip(rig.joints()) {
        *value = joint.rest;
    }
    if let Some(moment) = moment {
        let rows = moment.rows();
        for track in &moment.clip.tracks {
            moment.sample_between(rows, track, pose);
        }
    }
    finish_pose(rig, edits, pose);
}

/// The pose with no clip and no edits.
pub(super) fn rest_pose(rig: &Rig) -> Vec<f64> {
    pose_at(rig, None, &Edits::new())
}

/// Applies the edits and then the followers.
pub(super) fn finish_pose(rig: &Rig, edits: &Edits, pose: &mut [f64]) {
    for (&joint, &value) in edits {
        pose[joint] = value;
    }
    for &(joint, follows) in rig.followers() {
        pose[joint] = follows.value(pose[follows.leader]);
    }
}

impl Moment<'_> {
    /// Writes the values of the track's joints.
    pub(super) fn sample(&self, track: &Track, pose: &mut [f64]) {
        self.sample_between(self.rows(), track, pose);
    }

    /// The same, for a caller that has the [`rows`](Self::rows).
    fn sample_between(&self, (rows, fraction): ([usize; 2], f64), track: &Track, pose: &mut [f64]) {
        match *track {
            Track::Curve { joint, ref curve } => pose[joint] = curve.at(self.time),
            Track::Column { joint, column, wraps } => {
                let (from, to) = (self.clip.table.get(rows[0], column), self.clip.table.get(rows[1], column));
                let to = if wraps && fraction > 0.0 { nearest_turn(to, from) } else { to };
                pose[joint] = from + (to - from) * fraction;
            }
            Track::Rotation { first, order, rest, ref turns } => {
                let angles = order.angles_near(rest.inverse() * turns.at(self.time), DVec3::ZERO);
                angles.write_to_slice(&mut pose[first..]);
            }
            Track::Euler { first, order, columns } => {
                let from = self.angles(rows[0], columns);
                let to = if fraction == 0.0 { from } else { self.angles(rows[1], columns) };
                let angles = if from == to {
                    from
                } else {
                    let nearer_frame = if fraction < 0.5 { from } else { to };
                    order.angles_near(blend(order, [from, to], fraction), nearer_frame)
                };
                angles.write_to_slice(&mut pose[first..]);
            }
        }
    }

    /// The rotation of a track that turns a whole ball, with no detour through Euler angles.
    pub(super) fn rotation(&self, track: &Track) -> Option<DQuat> {
        match *track {
            Track::Euler { order, columns, .. } => {
                let (rows, fraction) = self.rows();
                Some(blend(order, rows.map(|row| self.angles(row, columns)), fraction))
            }
            Track::Rotation { rest, ref turns, .. } => Some(rest.inverse() * turns.at(self.time)),
            Track::Curve { .. } | Track::Column { .. } => None,
        }
    }

    fn angles(&self, row: usize, [x, y, z]: [usize; 3]) -> DVec3 {
        let table = &self.clip.table;
        DVec3::new(table.get(row, x), table.get(row, y), table.get(row, z))
    }

    /// The rows of the table on either side, and how far the moment is from the first to the second.
    pub(super) fn rows(&self) -> ([usize; 2], f64) {
        let last = self.clip.last_frame();
        let mut frame = (self.time * self.clip.fps).clamp(0.0, last as f64);
        if (frame - frame.round()).abs() < ON_FRAME_TOLERANCE {
            frame = frame.round();
        }
        let before = frame as usize;
        ([before, (before + 1).min(last)], frame.fract())
    }
}

fn blend(order: EulerOrder, [from, to]: [DVec3; 2], fraction: f64) -> DQuat {
    slerp(order.rotation(from), order.rotation(to), fraction)
}
