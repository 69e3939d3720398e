//! Unsaved work as plain data, which can outlast a crash.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::Editor;
use super::document::Document;
use crate::Result;
use crate::formats;
use crate::rig::{Asset, MeshUp, TextFile};

/// The changes to one file, each as the text of a file of its own.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct UnsavedWork {
    /// Or the name of an example.
    pub path: PathBuf,
    pub is_example: bool,
    pub arguments: BTreeMap<String, String>,
    pub packages: BTreeMap<String, PathBuf>,
    #[serde(default)]
    pub mesh_up: Option<MeshUp>,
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

impl UnsavedWork {
    fn of(document: &Document, moment: Option<(String, f64)>) -> Self {
        let (asset, file) = (&document.asset, document.saved.rig_path.as_ref());
        let absolute = |path: &PathBuf| std::path::absolute(path).unwrap_or(path.clone());
        let located = |file: TextFile| TextFile { path: absolute(&file.path), ..file };
        let is_from_disk = document.has_unsaved_rig() && document.disk_version == document.saved.disk_version;
        Self {
            rig_on_disk: document.saved.source.as_ref().filter(|_| is_from_disk).map(|source| source.text.clone()),
            pose_file: document.saved.pose_file.clone().map(located),
            clips_file: document.clips_file().map(located),
            path: file.map_or(asset.path.clone(), absolute),
            is_example: file.is_none(),
            arguments: asset.options.arguments.clone(),
            packages: asset.options.packages.iter().map(|(name, folder)| (name.clone(), absolute(folder))).collect(),
            mesh_up: asset.options.mesh_up,
            motion_files: asset.motion_files.iter().map(|file| absolute(&file.path)).collect(),
            rig: asset.source.as_ref().filter(|_| document.has_unsaved_rig()).map(|source| source.text.clone()),
            pose: formats::pose_text(&asset.rig, &document.edits),
            clips: document.clips_text.to_string(),
            moment,
        }
    }
}

impl Editor {
    /// Changes whenever [`unsaved_work`](Self::unsaved_work) may have, but not in the middle of a gesture.
    pub fn revision(&self) -> (u64, [bool; 3]) {
        (self.history.moves, [self.has_unsaved_work(), self.has_unsaved_rig(), self.has_unsaved_clips()])
    }

    /// Of each file that undo can bring back, and last of the open one.
    pub fn unsaved_work(&self) -> Vec<UnsavedWork> {
        let moment = |document: &Document| {
            let playback = self.left_at.get(&document.opening).unwrap_or(&self.playback);
            Some((document.asset.clips.get(playback.clip?)?.name.clone(), playback.time))
        };
        self.latest_states()
            .into_iter()
            .filter(|state| state.is_unsaved())
            .map(|state| UnsavedWork::of(state, moment(state)))
            .collect()
    }

    /// Opens `on_disk` and puts the work back on it, unsaved. `edited` is the work's own rig, with its other motion.
    /// Returns the joints of the work that the rig no longer has.
    pub fn restore(&mut self, on_disk: Asset, edited: Asset, work: &UnsavedWork) -> Result<BTreeSet<String>> {
        let (rig, mut lost) = (&edited.rig, BTreeSet::new());
        let [pose, clips] = [&work.pose, &work.clips].map(|text| formats::without_unknown_joints(text, rig, &mut lost));
        let edits = formats::read_pose_text(&pose, rig)?;
        let clips = (!clips.is_empty()).then(|| formats::read_clips_text(&clips, rig)).transpose()?;
        self.open(on_disk);
        let mut document = Document { edits, ..self.document.clone() };
        (document.saved.pose_file, document.saved.clips_file) = (work.pose_file.clone(), work.clips_file.clone());
        if work.rig.is_some() && work.rig_on_disk.as_deref() != self.saved_text() {
            document.saved.disk_version += 1;
        }
        document.set_asset(Arc::new(edited.with_clips_first(clips.unwrap_or_default())));
        self.show(document);
        let clip = work.moment.as_ref().and_then(|(name, time)| Some((self.asset().clip_named(name).ok()?, *time)));
        (self.playback.clip, self.playback.time) = clip.map_or((None, 0.0), |(clip, time)| (Some(clip), time));
        self.playback.playing = false;
        self.end_gesture();
        Ok(lost)
    }
}
