//! Saving the rig, the keys and the pose.

use std::path::PathBuf;

use super::Files;
use crate::editor::Editor;
use crate::formats;
use crate::ui::{Dialog, Interface, Notice, Purpose, Request};

impl Files {
    /// Saves the rig if it has changed, or else the keys if they have, or else the pose. `next` follows if that succeeds.
    pub(super) fn save(&mut self, next: Option<Request>, editor: &mut Editor, interface: &mut Interface) {
        self.after_saving = next;
        let is_rig = editor.has_unsaved_rig() || (editor.is_editing_rig() && !editor.has_unsaved_work());
        let (purpose, path) = if is_rig {
            (Purpose::SaveRig, editor.rig_path())
        } else if editor.has_unsaved_clips() || (!editor.has_unsaved_work() && editor.clips_path().is_some()) {
            (Purpose::SaveClips, editor.clips_path())
        } else {
            (Purpose::SavePose, editor.pose_path())
        };
        let Some(path) = path.cloned() else { return self.choose(purpose, editor) };
        if is_rig && formats::file_text(&path).is_ok_and(|text| editor.would_overwrite(&text)) {
            interface.dialog = Some(Dialog::Question {
                text: format!(
                    "{} has changed on disk since it was read. Saving would replace those changes.",
                    editor.title()
                ),
                choices: vec![("Replace", Request::Chosen(purpose, path)), ("Save as…", Request::Choose(purpose))],
                way_out: "Cancel",
            });
            return;
        }
        self.save_to(purpose, path, editor, interface);
    }

    pub(super) fn save_to(&mut self, purpose: Purpose, path: PathBuf, editor: &mut Editor, interface: &mut Interface) {
        let next = self.after_saving.take();
        let saved = if purpose == Purpose::SaveRig {
            formats::write_rig(&path, editor.asset()).map(|()| editor.mark_rig_saved(path.clone()))
        } else if purpose == Purpose::SaveClips {
            formats::write_clips(&path, editor.clips_text()).map(|()| editor.mark_clips_saved(Some(path.clone())))
        } else {
            formats::write_pose(&path, editor.rig(), &editor.pose_to_save())
                .map(|()| editor.mark_pose_saved(Some(path.clone())))
        };
        interface.notice = Some(match saved {
            Ok(()) => {
                interface.requests.extend(next);
                Notice::Done(format!("Saved {}", path.display()))
            }
            Err(error) => Notice::Failed(error.to_string()),
        });
    }
}
