//! Pose and motion files that are given together with a rig.

use std::path::PathBuf;

use crate::formats::{self, Contents, Loader};

/// Some paths, by what they hold. A folder counts as rigs.
#[derive(Default)]
pub struct SortedFiles {
    pub rigs: Vec<PathBuf>,
    pub poses: Vec<PathBuf>,
    pub motions: Vec<PathBuf>,
}

impl SortedFiles {
    pub fn of(paths: &[PathBuf]) -> Self {
        let loader = Loader::default();
        let mut sorted = Self::default();
        for path in paths {
            let list = match loader.meant_contents(path) {
                _ if formats::is_folder(path) => &mut sorted.rigs,
                Contents::Rig => &mut sorted.rigs,
                Contents::Pose => &mut sorted.poses,
                Contents::Motion => &mut sorted.motions,
            };
            list.push(path.clone());
        }
        sorted
    }

    /// The rig that the others are for, if there is just one rig and there are others.
    pub fn rig_with_companions(&self) -> Option<&PathBuf> {
        let has_companions = !self.poses.is_empty() || !self.motions.is_empty();
        match &self.rigs[..] {
            [rig] if has_companions && !formats::is_folder(rig) => Some(rig),
            _ => None,
        }
    }
}

/// The only one of `poses`. A figure can take just one.
pub fn one_pose_file<'a>(poses: impl IntoIterator<Item = &'a PathBuf>) -> Result<Option<PathBuf>, String> {
    let mut poses = poses.into_iter();
    match (poses.next(), poses.next()) {
        (Some(first), Some(second)) => {
            Err(format!("give one pose file, not both {} and {}", first.display(), second.display()))
        }
        (first, _) => Ok(first.cloned()),
    }
}
