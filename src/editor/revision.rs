//! One state of a file and of the user's work on it: what undo restores.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::formats::clips_text;
use crate::rig::{Asset, Clip, Edits, Rig};

#[derive(Debug, Clone)]
pub(super) struct Revision {
    pub asset: Arc<Asset>,
    pub edits: Edits,
    /// Edits of joints that a later version of the rig lacked, in case they come back.
    pub stranded: Vec<(String, f64)>,
    /// The user's own clips, as a clip file.
    pub clips_text: Arc<str>,
    /// The version on disk that this rig was made from.
    pub disk_version: u64,
}

/// How the joints of one version of a rig are found in the next.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Matching<'a> {
    ByName,
    /// By name too, but some have a new one.
    Renamed(&'a BTreeMap<String, String>),
}

pub(super) fn own_clips_text(asset: &Asset) -> Arc<str> {
    clips_text(&asset.rig, asset.added_clips()).into()
}

impl Revision {
    /// The same rig and pose, with other clips.
    pub fn with_clips_of(&self, asset: Asset) -> Self {
        Self { clips_text: own_clips_text(&asset), asset: Arc::new(asset), ..self.clone() }
    }

    /// The same work on a new version of the rig.
    pub fn on_new_rig(&self, mut asset: Asset, matching: Matching) -> Self {
        // A motion may have set the robot's base free.
        if asset.rig.is_robot() && self.asset.rig.floating_base().is_some() && !self.asset.motion_files.is_empty() {
            asset.rig = asset.rig.with_floating_base();
        }
        let new_rig = asset.rig.clone();
        let renumbered = |clip: &Arc<Clip>| clip.renumbered(|joint| self.new_index(joint, &new_rig, matching));
        let mut asset = asset.with_clips_first(self.asset.added_clips().map(renumbered).collect());
        asset.motion_files = self.asset.motion_files.clone();
        Self { clips_text: own_clips_text(&asset), ..self.posed_on(Arc::new(asset), matching) }
    }

    fn new_index(&self, joint: usize, new: &Rig, matching: Matching) -> Option<usize> {
        let old_name = &self.asset.rig.joints()[joint].name;
        let found = new.find_joint(match matching {
            Matching::ByName => old_name,
            Matching::Renamed(new_names) => new_names.get(old_name).unwrap_or(old_name),
        })?;
        if new.joints()[found].follows.is_none() { Some(found) } else { None }
    }

    /// This pose on another asset, whose clips are taken as they are.
    pub fn posed_on(&self, asset: Arc<Asset>, matching: Matching) -> Self {
        let mut edits = Edits::new();
        let mut stranded = Vec::new();
        let mut carry = |joint: Option<usize>, name: &str, value: f64| {
            if let Some(joint) = joint {
                edits.insert(joint, value);
            } else {
                stranded.push((name.to_owned(), value));
            }
        };
        for (name, value) in &self.stranded {
            carry(asset.rig.find_free_joint(name), name, *value);
        }
        for (&joint, &value) in &self.edits {
            carry(self.new_index(joint, &asset.rig, matching), &self.asset.rig.joints()[joint].name, value);
        }
        Self { asset, edits, stranded, ..self.clone() }
    }
}
