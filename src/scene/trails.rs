//! The paths that nodes trace around the current time.

use glam::DVec3;

use super::PosedRig;
use crate::eval::path_of;

const SECONDS_EACH_WAY: f64 = 1.0;
const STEPS_EACH_WAY: i32 = 60;

impl PosedRig {
    /// The node's places in the world over the last second, and over the next. Both start at the present.
    pub(crate) fn trail(&self, node: usize) -> [Vec<DVec3>; 2] {
        [self.path_toward(node, -SECONDS_EACH_WAY), self.path_toward(node, SECONDS_EACH_WAY)]
    }

    fn path_toward(&self, node: usize, seconds: f64) -> Vec<DVec3> {
        let Some(clip) = self.animation().clip() else { return Vec::new() };
        let time_of = |step: i32| self.time() + seconds * f64::from(step) / f64::from(STEPS_EACH_WAY);
        let times = (0..=STEPS_EACH_WAY).map(|step| time_of(step).clamp(0.0, clip.seconds));
        let world_from_file = self.world_from_file();
        let path = path_of(self.rig(), clip, self.edits(), node, times);
        path.into_iter().map(|point| world_from_file.transform_point3(point)).collect()
    }
}
