//! Clips that come from another file than their rig.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Clip, Inputs, Note};
use crate::words;

/// The clips of one file, made to play on a particular rig.
#[derive(Debug, Clone)]
pub struct Motion {
    /// In the order of the file.
    pub clips: Vec<Clip>,
    /// What an asset keeps of the file once it has the clips.
    pub file: MotionFile,
}

/// A file that has given an asset clips.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct MotionFile {
    /// As it was given, which is also how its clips' [`ClipOrigin`](super::ClipOrigin) has it.
    pub path: PathBuf,
    /// The file itself, and those that it names.
    pub inputs: Inputs,
    /// Its own load report.
    pub notes: Vec<Note>,
    /// For a clip file, to which changed keys can be saved.
    pub text: Option<Arc<str>>,
    /// The names that its clips were given to tell them from others, by the names that they have in the file.
    pub new_names: BTreeMap<String, String>,
    /// For a file with a skeleton of its own.
    pub matches: Option<NodeMatches>,
    /// True for a robot's log, to which [`OpenOptions::quaternion`](super::OpenOptions::quaternion) and the rate may apply.
    pub is_log: bool,
}

/// The user's corrections to a retargeting: for some nodes of a rig, the node of a motion that each follows. With an
/// empty name, it follows none.
pub type BoneMap = BTreeMap<String, String>;

/// How a motion's skeleton was matched with a rig.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct NodeMatches {
    /// The names of the motion's own nodes.
    pub sources: Vec<String>,
    /// For each node of the rig, the index among those of the one that it follows.
    pub of_nodes: Vec<Option<usize>>,
}

/// Renames each clip of `motions` that shares its name with another of them, or with one of `existing`.
pub(super) fn name_apart(motions: &mut [Motion], existing: &[Arc<Clip>]) {
    let existing_names = existing.iter().map(|clip| clip.name.clone());
    let new_names = motions.iter().flat_map(|motion| &motion.clips).map(|clip| clip.name.clone());
    let mut names: Vec<String> = existing_names.chain(new_names).collect();
    let holders = count_each(&names);

    let mut names_to_decide = names[existing.len()..].iter_mut();
    for (motion, label) in motions.iter().zip(file_labels(motions)) {
        let main_clip = main_clip(&motion.clips);
        for (index, name) in names_to_decide.by_ref().take(motion.clips.len()).enumerate() {
            if holders[name.as_str()] > 1 {
                *name = if main_clip == Some(index) { label.clone() } else { format!("{label}/{name}") };
            }
        }
    }
    words::make_unique(&mut names);

    let mut decided = names.into_iter().skip(existing.len());
    for motion in motions {
        for (clip, name) in motion.clips.iter_mut().zip(decided.by_ref()) {
            if clip.name != name {
                let name_in_file = std::mem::replace(&mut clip.name, name.clone());
                motion.file.new_names.insert(name_in_file, name);
            }
        }
    }
}

fn count_each(names: &[String]) -> HashMap<String, usize> {
    let mut counts = HashMap::new();
    for name in names {
        *counts.entry(name.clone()).or_default() += 1;
    }
    counts
}

/// The clip that the file is about: its only one, or the only one that moves. Mixamo adds a still `Take 001`.
fn main_clip(clips: &[Clip]) -> Option<usize> {
    if clips.len() == 1 {
        return Some(0);
    }
    let moving: Vec<usize> = (0..clips.len()).filter(|&index| clips[index].moves_any_joint()).collect();
    if moving.len() == 1 { Some(moving[0]) } else { None }
}

/// Each file's stem. Files that share one get their folder in front or, failing that, keep their extension.
fn file_labels(motions: &[Motion]) -> Vec<String> {
    let labels_by =
        |label: fn(&Path) -> String| -> Vec<String> { motions.iter().map(|motion| label(&motion.file.path)).collect() };
    let mut labels = labels_by(stem);
    let stem_counts = count_each(&labels);
    let with_folders = labels_by(folder_and_stem);
    let folder_counts = count_each(&with_folders);
    for ((label, with_folder), motion) in labels.iter_mut().zip(with_folders).zip(motions) {
        if folder_counts[&with_folder] > 1 {
            *label = last_name(&motion.file.path);
        } else if stem_counts[label.as_str()] > 1 {
            *label = with_folder;
        }
    }
    labels
}

fn stem(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

fn last_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

fn folder_and_stem(path: &Path) -> String {
    match path.parent().and_then(Path::file_name) {
        Some(folder) => format!("{}/{}", folder.to_string_lossy(), stem(path)),
        None => stem(path),
    }
}
