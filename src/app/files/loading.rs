//! Opening files, and reading the open one again when it changes.

use std::path::PathBuf;
use std::sync::Arc;

use super::{Files, News};
use crate::Result;
use crate::editor::Editor;
use crate::formats::{self, Contents, Motion};
use crate::rig::{Asset, Edits, Rig};
use crate::ui::{Dialog, Interface, Notice, Request};

pub(super) enum Loaded {
    Rig(Asset),
    Revision(Asset),
    /// Each with the rig that it was read for.
    Pose(Edits, Arc<Rig>),
    Motion(Motion, Arc<Rig>),
}

impl Files {
    pub(super) fn load(&mut self, path: PathBuf, editor: &Editor, interface: &mut Interface) {
        let rig = editor.asset().rig.clone();
        interface.loading = Some(path.file_name().unwrap_or_default().to_string_lossy().into_owned());
        self.start_load(path, move |path| match formats::contents(path) {
            Contents::Rig => formats::open(path).map(Loaded::Rig),
            Contents::Pose => formats::read_pose(path, &rig).map(|edits| Loaded::Pose(edits, rig)),
            Contents::Motion => formats::read_motion(path, &rig).map(|motion| Loaded::Motion(motion, rig)),
        });
    }

    pub(super) fn reload(&mut self, editor: &Editor, interface: &Interface) {
        if let Some(path) = editor.rig_path().filter(|_| interface.loading.is_none()) {
            self.start_load(path.clone(), |path| formats::open(path).map(Loaded::Revision));
        }
    }

    fn start_load(&mut self, path: PathBuf, read: impl FnOnce(&std::path::Path) -> Result<Loaded> + Send + 'static) {
        self.loads += 1;
        let number = self.loads;
        self.spawn(move || News::Loaded { number, outcome: read(&path).map(Box::new), path });
    }

    pub(super) fn take(
        &mut self,
        outcome: Result<Loaded>,
        path: PathBuf,
        editor: &mut Editor,
        interface: &mut Interface,
    ) {
        interface.loading = None;
        interface.notice.take_if(|notice| matches!(notice, Notice::Failed(_)));
        match outcome {
            Ok(Loaded::Rig(asset)) => {
                self.waiting = Some(asset);
                self.open_waiting(editor, interface);
            }
            Ok(Loaded::Revision(asset)) => self.take_revision(asset, editor, interface),
            Ok(Loaded::Pose(_, rig) | Loaded::Motion(_, rig)) if !Arc::ptr_eq(&rig, &editor.asset().rig) => {
                self.load(path, editor, interface);
            }
            Ok(Loaded::Pose(edits, _)) => editor.load_pose(edits, Some(path)),
            Ok(Loaded::Motion(motion, _)) => editor.add_clips(motion.clips, motion.notes),
            Err(error) => interface.notice = Some(Notice::Failed(error.to_string())),
        }
    }

    pub(super) fn open_waiting(&mut self, editor: &mut Editor, interface: &mut Interface) {
        if editor.has_unsaved_rig() {
            interface.dialog = Some(Dialog::unsaved(editor, Request::OpenWaiting));
        } else if let Some(asset) = self.waiting.take() {
            if editor.has_unsaved_work() {
                interface.notice =
                    Some(Notice::Done(format!("Ctrl+Z brings back {} with your unsaved pose.", editor.title())));
            }
            editor.open(asset);
        }
    }

    fn take_revision(&mut self, asset: Asset, editor: &mut Editor, interface: &mut Interface) {
        // The window's own saves come round here too.
        let is_known =
            asset.files.len() == 1 && asset.source.as_ref().is_some_and(|new| Some(&*new.text) == editor.saved_text());
        if is_known || asset.files.first() != editor.rig_path() {
            return;
        }
        if !editor.has_unsaved_rig() {
            return editor.reload(asset);
        }
        self.waiting = Some(asset);
        interface.dialog = Some(Dialog::Question {
            text: format!("{} has changed on disk, and you have unsaved changes to it here.", editor.title()),
            choices: vec![("Reload", Request::ReloadWaiting)],
            way_out: "Keep mine",
        });
    }
}
