//! The keys of a clip that people write, as opposed to one that was captured or baked.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::{Ease, Edits, Rig};

/// Times that are nearer than this are one, since people round what they type.
const SAME_TIME_SECONDS: f64 = 1e-3;

/// Poses at chosen times, as the window keys them and clip files store them.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Keyframes {
    /// For every joint, between all the keys.
    pub ease: Ease,
    /// In order of time, each at a time of its own. A joint moves between the keys that name it.
    pub keys: Vec<(f64, Edits)>,
}

impl Keyframes {
    /// The index of the key at `time`, give or take the rounding of a time that was typed.
    pub fn find(&self, time: f64) -> Option<usize> {
        self.keys.iter().position(|key| (key.0 - time).abs() < SAME_TIME_SECONDS)
    }

    /// Makes the clip have `pose` at `time`. At the other keys it keeps the poses that it had.
    pub(crate) fn set(&mut self, time: f64, rig: &Rig, pose: &[f64]) {
        let keyed: BTreeSet<usize> = self.keys.iter().flat_map(|key| key.1.keys().copied()).collect();
        let mut values = Edits::new();
        for (index, joint) in rig.joints().iter().enumerate().filter(|(_, joint)| joint.follows.is_none()) {
            let is_new = !keyed.contains(&index) && pose[index] != joint.rest;
            if is_new {
                for (_, other_values) in &mut self.keys {
                    other_values.insert(index, joint.rest);
                }
            }
            if is_new || keyed.contains(&index) {
                values.insert(index, pose[index]);
            }
        }
        match self.find(time) {
            Some(key) => self.keys[key].1 = values,
            None => self.insert(time, values),
        }
    }

    /// False, with nothing changed, if there is a key at `time` already.
    pub(crate) fn shift(&mut self, key: usize, time: f64) -> bool {
        let is_free = self.find(time).is_none();
        if is_free {
            let values = self.keys.remove(key).1;
            self.insert(time, values);
        }
        is_free
    }

    fn insert(&mut self, time: f64, values: Edits) {
        self.keys.insert(self.keys.partition_point(|key| key.0 < time), (time, values));
    }

    pub(super) fn renumbered(&self, new_index: impl Fn(usize) -> Option<usize>) -> Self {
        let moved =
            |values: &Edits| values.iter().filter_map(|(&joint, &value)| Some((new_index(joint)?, value))).collect();
        Self { keys: self.keys.iter().map(|(time, values)| (*time, moved(values))).collect(), ease: self.ease }
    }
}
