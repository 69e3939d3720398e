//! The paths that nodes trace around the current time.

use glam::DVec3;

use super::PosedRig;
use crate::eval::{CompiledRig, path_of, pose_at};
use crate::rig::Edits;

const SECONDS_EACH_WAY: f64 = 1.0;
const STEPS_EACH_WAY: i32 = 60;

impl PosedRig {
    /// The node's places in the world over the last second, and over the next.
    pub fn trail(&self, node: usize) -> [Vec<DVec3>; 2] {
        [-1.0, 1.0].map(|direction| {
            let Some(clip) = &self.animation.clip else { return Vec::new() };
            let time = |step| self.time + direction * SECONDS_EACH_WAY * f64::from(step) / f64::from(STEPS_EACH_WAY);
            let times = (0..=STEPS_EACH_WAY).map(|step| time(step).clamp(0.0, clip.seconds));
            let world_from_file = self.animation.placement.world_from_file();
            let path = path_of(self.rig(), clip, &self.edits, node, times);
            path.into_iter().map(|point| world_from_file.transform_point3(point)).collect()
        })
    }

    /// Up to five leaves that lie far apart at rest: on a person, the hands, the feet and the head.
    pub fn extremities(&self) -> Vec<usize> {
        let rig = self.rig();
        let rest = CompiledRig::new(rig)
            .worlds(&pose_at(rig, None, &Edits::new()), self.animation.placement.world_from_file());
        let mut chosen = vec![self.stats.anchor];
        for _ in 0..5 {
            let gap = |leaf: usize| {
                let gaps = chosen.iter().map(|&other| rest[other].translation.distance(rest[leaf].translation));
                (leaf, gaps.fold(f64::INFINITY, f64::min))
            };
            let leaves = (0..rest.len()).filter(|&node| rig.subtree(node).len() == 1);
            let farthest = leaves.map(gap).max_by(|a, b| a.1.total_cmp(&b.1));
            chosen.extend(farthest.filter(|&(_, gap)| gap > 0.08 * self.stats.size).map(|(leaf, _)| leaf));
        }
        chosen.split_off(usize::from(chosen.len() > 1))
    }
}
