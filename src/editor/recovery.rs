//! Unsaved work as plain data, which can outlast a crash.

use std::collections::BTreeSet;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::revision::Revision;
use super::{OpenDocument, OpenFile, Workspace};
use crate::formats::absolute;
use crate::rig::{Asset, OpenOptions, TextFile};
use crate::{Result, formats};

/// The changes to one file, each as the text of a file of its own.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct UnsavedWork {
    /// Or the name of an example.
    pub path: PathBuf,
    pub is_example: bool,
    #[serde(flatten)]
    pub options: OpenOptions,
    pub motion_files: Vec<PathBuf>,
    pub rig: Option<String>,
    /// The text on disk that `rig` was made from. With none, saving asks before it replaces the file.
    #[serde(default)]
    pub rig_on_disk: Option<String>,
    /// Where the pose and the keys were last read or saved.
    #[serde(default)]
    pub pose_file: Option<TextFile>,
    #[serde(default)]
    pub clips_file: Option<TextFile>,
    pub pose: String,
    pub clips: String,
    /// The clip that was showing, and the time in it.
    pub moment: Option<(String, f64)>,
}

/// The next start may be in another folder.
fn located(file: TextFile) -> TextFile {
    TextFile { path: absolute(&file.path), ..file }
}

impl UnsavedWork {
    fn of(file: &OpenFile) -> Self {
        let asset = file.asset();
        let mut work = Self {
            path: file.rig_path().map_or(asset.path.clone(), |path| absolute(path)),
            is_example: file.rig_path().is_none(),
            options: asset.options.clone().with_absolute_paths(),
            motion_files: asset.motion_files.iter().map(|motion| absolute(&motion.path)).collect(),
            rig: None,
            rig_on_disk: None,
            pose_file: file.pose_file().map(located),
            clips_file: file.clips_file().map(located),
            pose: formats::pose_text(&asset.rig, file.figure.edits()),
            clips: file.clips_text().to_owned(),
            moment: file.figure.clip().map(|clip| (clip.name.clone(), file.last_time)),
        };
        if file.has_unsaved_rig() {
            work.rig = asset.source.as_ref().map(|source| source.text.clone());
            if file.disk_version == file.saved.disk_version {
                work.rig_on_disk = file.saved_text().map(String::from);
            }
        }
        work
    }
}

/// Changes whenever the unsaved work may have, but not in the middle of a gesture.
#[derive(Clone, Copy, PartialEq)]
pub struct WorkVersion {
    document: u64,
    steps: u64,
    /// Of the active file: anything, its rig and its keys.
    is_unsaved: [bool; 3],
    has_abandoned: bool,
}

impl Workspace {
    pub fn work_version(&self) -> WorkVersion {
        let file = self.open.file();
        let is_unsaved = [file.is_unsaved(), file.has_unsaved_rig(), file.has_unsaved_clips()];
        WorkVersion {
            document: self.open.id(),
            steps: self.open.history.moves,
            is_unsaved,
            has_abandoned: self.has_abandoned(),
        }
    }

    /// Of each file that undo can bring back, and last of the open ones.
    pub fn unsaved_work(&self) -> Vec<UnsavedWork> {
        self.files().filter(|file| file.is_unsaved()).map(UnsavedWork::of).collect()
    }

    /// Opens `on_disk` and puts the work back on it, unsaved. `edited` is the work's own rig, with its other motion.
    /// Returns the joints of the work that the rig no longer has.
    pub fn restore(&mut self, on_disk: Asset, edited: Asset, work: &UnsavedWork) -> Result<BTreeSet<String>> {
        let mut lost = BTreeSet::new();
        let pose_text = formats::without_unknown_joints(&work.pose, &edited.rig, &mut lost);
        let clips_text = formats::without_unknown_joints(&work.clips, &edited.rig, &mut lost);
        let edits = formats::read_pose_text(&pose_text, &edited.rig)?;
        let clips =
            if clips_text.is_empty() { Vec::new() } else { formats::read_clips_text(&clips_text, &edited.rig)? };

        let mut file = OpenFile::of_asset(on_disk);
        file.saved.pose_file = work.pose_file.clone();
        file.saved.clips_file = work.clips_file.clone();
        if work.rig.is_some() && work.rig_on_disk.as_deref() != file.saved_text() {
            file.saved.disk_version += 1;
        }
        file.set_revision(Revision { edits, ..file.revision().with_clips_of(edited.with_clips_first(clips)) });

        let mut playing = None;
        if let Some((name, time)) = &work.moment
            && let Ok(clip) = file.asset().clip_named(name)
        {
            playing = Some(clip);
            file.last_time = *time;
        }
        file.figure.set_clip(playing)?;
        self.replace(OpenDocument::of(file));
        self.end_gesture();
        Ok(lost)
    }
}
