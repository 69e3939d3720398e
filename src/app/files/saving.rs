//! Saving the rig, the keys and the pose.

use std::path::{Path, PathBuf};

use super::Files;
use crate::Result;
use crate::editor::Editor;
use crate::error::bail;
use crate::formats::{self, Contents};
use crate::rig::TextFile;
use crate::ui::{Dialog, Interface, Notice, Purpose, Request};

impl Files {
    /// Saves the rig if it has changed, or else the keys if they have, or else the pose. `next` follows if that succeeds.
    pub(super) fn save(&mut self, next: Option<Request>, editor: &mut Editor, interface: &mut Interface) {
        self.after_saving = next;
        let (purpose, known) = if editor.has_unsaved_rig() || (editor.is_editing_rig() && !editor.has_unsaved_work()) {
            (Purpose::SaveRig, None)
        } else if editor.has_unsaved_clips() || (!editor.has_unsaved_work() && saves_clips(editor)) {
            (Purpose::SaveClips, editor.clips_file())
        } else {
            (Purpose::SavePose, editor.pose_file())
        };
        let rig_path = editor.rig_path().filter(|_| purpose == Purpose::SaveRig);
        let Some(path) = known.as_ref().map(|file| &file.path).or(rig_path).cloned() else {
            return self.choose(purpose, editor);
        };
        let has_changed = |text: String| known.map_or_else(|| editor.would_overwrite(&text), |file| *file.text != text);
        if formats::file_text(&path).is_ok_and(has_changed) {
            let name = formats::file_name(&path);
            interface.dialog = Some(Dialog::Question {
                text: format!("{name} has changed on disk since it was read. Saving would replace those changes."),
                choices: vec![("Replace", Request::Chosen(purpose, path)), ("Save as…", Request::Choose(purpose))],
                way_out: "Cancel",
            });
            return;
        }
        self.save_to(purpose, path, editor, interface);
    }

    pub(super) fn save_to(&mut self, purpose: Purpose, path: PathBuf, editor: &mut Editor, interface: &mut Interface) {
        let next = self.after_saving.take();
        let saved = match purpose {
            Purpose::SaveRig => save_rig(&path, editor),
            Purpose::SaveClips => save_clips(&path, editor),
            _ => save_pose(&path, editor),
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

fn saves_clips(editor: &Editor) -> bool {
    editor.clips_file().is_some() && !editor.clips_text().is_empty()
}

fn save_rig(path: &Path, editor: &mut Editor) -> Result<()> {
    let Some(source) = &editor.asset().source else { bail!("only a rig file can be saved as one") };
    formats::write_toml(path, &source.text, Contents::Rig)?;
    editor.mark_rig_saved(path.to_owned());
    Ok(())
}

fn save_clips(path: &Path, editor: &mut Editor) -> Result<()> {
    let motion_files = editor.asset().motion_files.iter().map(|file| file.path.clone());
    let old = own_file(path, editor.clips_file().map(|file| file.path).into_iter().chain(motion_files));
    let text = match &old {
        Some(old) => formats::revised_clips_text(&old.text, editor.rig(), editor.clips_text()),
        None => editor.clips_text().to_owned(),
    };
    formats::write_toml(path, &text, Contents::Motion)?;
    editor.mark_clips_saved(Some(TextFile { path: old.map_or(path.to_owned(), |old| old.path), text: text.into() }));
    Ok(())
}

fn save_pose(path: &Path, editor: &mut Editor) -> Result<()> {
    let (rig, pose) = (editor.rig(), editor.pose_to_save());
    let text = match own_file(path, editor.pose_file().map(|file| file.path)) {
        Some(old) => formats::revised_pose_text(&old.text, rig, &pose),
        None => formats::pose_text(rig, &pose),
    };
    formats::write_toml(path, &text, Contents::Pose)?;
    editor.mark_pose_saved(Some(TextFile { path: path.to_owned(), text: text.into() }));
    Ok(())
}

/// The file at `path` as it is now, if the work came from it. Another file's comments are about other work.
fn own_file(path: &Path, known: impl IntoIterator<Item = PathBuf>) -> Option<TextFile> {
    let path = known.into_iter().find(|own| formats::real_path(own) == formats::real_path(path))?;
    Some(TextFile { text: formats::file_text(&path).ok()?.into(), path })
}
