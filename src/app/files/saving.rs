//! Saving the rig, the keys and the pose of the selected figure.

use std::path::{Path, PathBuf};

use super::Files;
use crate::Result;
use crate::editor::{Editor, OpenFile};
use crate::error::bail;
use crate::formats::{self, Contents, Loader};
use crate::rig::{OpenOptions, TextFile};
use crate::ui::{Dialog, Interface, Notice, Purpose, Request};

/// The rig if it has changed, or else the keys if they have, or else the pose. With no change, what is being worked on.
fn what_to_save(editor: &Editor) -> Purpose {
    let file = editor.file();
    let is_keying_rig = file.can_change_clip() && !editor.figure().plays_own_keys() && file.pose_file().is_none();
    let is_editing_rig = editor.is_building() || is_keying_rig;
    let has_file_of_keys = file.clips_file().is_some() && !file.clips_text().is_empty();
    if file.has_unsaved_rig() || (is_editing_rig && !file.is_unsaved()) {
        Purpose::SaveRig
    } else if file.has_unsaved_clips() || (has_file_of_keys && !file.is_unsaved()) {
        Purpose::SaveClips
    } else {
        Purpose::SavePose
    }
}

impl Files {
    /// Saves to the file that the work came from, or asks for one. `next` follows if that succeeds.
    pub(super) fn save(&mut self, next: Option<Request>, editor: &mut Editor, interface: &mut Interface) {
        // Among several, Save goes to work that needs it before it writes a figure that has not changed.
        if editor.document().shows_several() && !(editor.can_pose() && editor.file().is_unsaved()) {
            match editor.document().figures().iter().position(|file| file.is_unsaved()) {
                Some(index) => editor.reveal_figure(index),
                None if editor.can_pose() => {}
                None => return,
            }
        }
        self.after_saving = next;
        let (purpose, file) = (what_to_save(editor), editor.file());
        let known = if purpose == Purpose::SaveClips { file.clips_file() } else { file.pose_file() };
        let path = if purpose == Purpose::SaveRig { file.rig_path() } else { known.as_ref().map(|known| &known.path) };
        let Some(path) = path.cloned() else {
            self.choose(purpose, editor);
            return;
        };

        let has_changed = match (formats::file_text(&path), known) {
            (Err(_), _) => false,
            (Ok(text), Some(known)) if purpose != Purpose::SaveRig => *known.text != text,
            (Ok(text), _) => file.would_overwrite(&text),
        };
        if has_changed {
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
        if let Err(error) = saved {
            interface.notice = Some(Notice::Failed(error.to_string()));
            return;
        }
        let options = OpenOptions { packages: editor.asset().options.packages.clone(), ..OpenOptions::default() };
        if purpose == Purpose::SaveRig || Loader::default().rig_link(&path).is_ok_and(|link| link.is_some()) {
            interface.preferences.add_recent(&path, &options);
        }
        interface.notice = Some(Notice::Done(format!("Saved {}", path.display())));
        interface.requests.extend(next);
    }
}

fn save_rig(path: &Path, editor: &mut Editor) -> Result<()> {
    editor.edit(OpenFile::move_keys_into_rig);
    let Some(source) = &editor.asset().source else { bail!("only a rig file can be saved as one") };
    formats::write_toml(path, &source.text, Contents::Rig)?;
    editor.edit_workspace(|workspace| workspace.open.mark_rig_saved(path.to_owned()));
    Ok(())
}

fn save_clips(path: &Path, editor: &mut Editor) -> Result<()> {
    let file = editor.file();
    let motion_files = editor.asset().motion_files.iter().map(|motion| motion.path.clone());
    let old = own_file(path, file.clips_file().map(|own| own.path).into_iter().chain(motion_files));
    let text = match &old {
        Some(old) => formats::revised_clips_text(&old.text, editor.rig(), &file.clips_for_a_clip_file()),
        None => naming_its_rig(file.clips_for_a_clip_file(), path, file),
    };
    formats::write_toml(path, &text, Contents::Motion)?;
    let saved = TextFile { path: old.map_or(path.to_owned(), |old| old.path), text: text.into() };
    // Otherwise this is only a copy of keys that live in the rig's file.
    if !file.clips_text().is_empty() {
        editor.edit(|file| file.mark_clips_saved(Some(saved)));
    }
    Ok(())
}

fn save_pose(path: &Path, editor: &mut Editor) -> Result<()> {
    // The values that give what is on screen again: during a clip that takes every joint.
    let pose = if editor.figure().clip().is_some() { editor.all_values() } else { editor.figure().edits().clone() };
    let text = match own_file(path, editor.file().pose_file().map(|own| own.path)) {
        Some(old) => formats::revised_pose_text(&old.text, editor.rig(), &pose),
        None => naming_its_rig(formats::pose_text(editor.rig(), &pose), path, editor.file()),
    };
    formats::write_toml(path, &text, Contents::Pose)?;
    editor.edit(|file| file.mark_pose_saved(Some(TextFile { path: path.to_owned(), text: text.into() })));
    Ok(())
}

fn naming_its_rig(text: String, path: &Path, file: &OpenFile) -> String {
    match file.rig_link() {
        Some(link) => link.written_into(&text, path),
        None => text,
    }
}

/// The file at `path` as it is now, if the work came from it. Another file's comments are about other work.
fn own_file(path: &Path, known: impl IntoIterator<Item = PathBuf>) -> Option<TextFile> {
    let path = known.into_iter().find(|own| formats::real_path(own) == formats::real_path(path))?;
    Some(TextFile { text: formats::file_text(&path).ok()?.into(), path })
}
