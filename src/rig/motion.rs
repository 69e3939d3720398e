//! Clips that come from another file than their rig.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{Asset, Clip, ClipOrigin, Inputs, Note};

/// Clips that have been made to play on a rig.
#[derive(Debug, Clone)]
pub struct Motion {
    pub clips: Vec<Clip>,
    pub file: MotionFile,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct MotionFile {
    pub path: PathBuf,
    pub inputs: Inputs,
    pub notes: Vec<Note>,
    /// For a clip file, to which changed keys can be saved.
    pub text: Option<Arc<str>>,
}

impl Asset {
    /// Adds clips in front of this one's. Those that are from no motion file become the user's.
    pub fn with_clips_first(mut self, mut clips: Vec<Clip>) -> Self {
        for clip in &mut clips {
            if clip.origin == ClipOrigin::Rig {
                clip.origin = ClipOrigin::User;
            }
        }
        self.clips.splice(..0, clips.into_iter().map(Arc::new));
        self
    }

    /// The same for the clips of a file, which remember it.
    pub fn with_motion(mut self, Motion { mut clips, file }: Motion) -> Self {
        for clip in &mut clips {
            clip.origin = ClipOrigin::MotionFile(file.path.as_path().into());
        }
        self.motion_files.retain(|known| known.path != file.path);
        self.motion_files.push(file);
        self.with_clips_first(clips)
    }

    /// Takes out the clips that came from `path`.
    pub fn without_motion(mut self, path: &Path) -> Self {
        self.clips.retain(|clip| clip.origin.motion_file() != Some(path));
        self.motion_files.retain(|known| known.path != path);
        self
    }
}
