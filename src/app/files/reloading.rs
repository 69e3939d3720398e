//! Reading the open files again, when they change on disk or the user changes their options.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::Files;
use super::loaded::Loaded;
use super::loading::read_rig;
use crate::editor::{Editor, OpenFile};
use crate::formats::{self, Progress};
use crate::rig::{Asset, Motion, OpenOptions, Rig};
use crate::ui::{Dialog, Interface, Request};

/// With more figures than this in the picture, only the selected one is watched. The others are once they are selected.
const MOST_WATCHED_FIGURES: usize = 16;

/// What has changed on disk and has yet to be read again. Open files go by their ids.
#[derive(Default)]
pub(super) struct Reloads {
    stale_rigs: BTreeSet<u64>,
    stale_motions: BTreeSet<(u64, PathBuf)>,
    /// These have been read, and wait for the user's word on unsaved work.
    waiting_rig: Option<(u64, Asset)>,
    waiting_motion: Option<(u64, Motion, Arc<Rig>)>,
}

impl Reloads {
    pub fn note_stale_motion(&mut self, file: u64, path: PathBuf) {
        self.stale_motions.insert((file, path));
    }

    pub fn note_changes(&mut self, paths: &[PathBuf], editor: &Editor) {
        let has_changed = |path: &Path| paths.iter().any(|changed| changed == path);
        for file in editor.document().figures() {
            if rig_files(file).any(has_changed) {
                self.stale_rigs.insert(file.id());
            }
            for motion in &file.figure.asset().motion_files {
                if motion.inputs.read.iter().any(|path| has_changed(path)) {
                    self.stale_motions.insert((file.id(), motion.path.clone()));
                }
            }
        }
    }
}

/// Those that the rig is made of, or would be if they were there.
fn rig_files(file: &OpenFile) -> impl Iterator<Item = &Path> {
    let inputs = &file.figure.asset().inputs;
    file.rig_path().into_iter().chain(inputs.read.iter().skip(1)).chain(&inputs.named).map(PathBuf::as_path)
}

fn watched_figures(editor: &Editor) -> Vec<&OpenFile> {
    let mut files = vec![editor.file()];
    if editor.scene().drawn().len() <= MOST_WATCHED_FIGURES {
        let drawn = editor.scene().drawn().iter().map(|&index| &editor.document().figures()[index]);
        files.extend(drawn.filter(|file| file.id() != editor.file().id()));
    }
    files
}

/// The work that this version of the rig has no place for, in words.
fn lost_by_reloading(file: &OpenFile, newer: &Asset) -> Option<String> {
    let rig = &*newer.rig;
    if file.would_lose_rig_to(newer) {
        return Some("your unsaved changes to it".into());
    }
    let losses =
        [("keys", file.keyed_joints_missing_from(rig)), ("unsaved values", file.unsaved_joints_missing_from(rig))];
    let (work, joints) = losses.into_iter().find(|(_, joints)| !joints.is_empty())?;
    let names = crate::words::list(&joints).replace('`', "");
    Some(format!("your {work} for {names}, which it no longer has"))
}

impl Files {
    /// Watches the open files, and starts to read one that has changed. A load that the user began comes first.
    pub(super) fn follow_disk(&mut self, editor: &Editor, interface: &Interface) {
        let files = watched_figures(editor);
        let mut paths: Vec<&Path> = Vec::new();
        for file in &files {
            paths.extend(rig_files(file));
            let motions = &file.figure.asset().motion_files;
            paths.extend(motions.iter().flat_map(|motion| &motion.inputs.read).map(PathBuf::as_path));
        }
        self.watcher.watch(&paths);
        if self.is_loading {
            return;
        }

        // A question that is open is about the selected figure, and only a newer version of that may answer it.
        let may_ask = interface.dialog.is_none();
        for file in &files {
            if (may_ask || file.id() == editor.file().id()) && self.reloads.stale_rigs.remove(&file.id()) {
                self.reload(file, file.figure.asset().options.clone());
                return;
            }
        }
        if !may_ask || self.reloads.stale_motions.is_empty() {
            return;
        }
        for file in files {
            for motion in &file.figure.asset().motion_files {
                if self.reloads.stale_motions.remove(&(file.id(), motion.path.clone())) {
                    self.reload_motion(file, motion.path.clone());
                    return;
                }
            }
        }
    }

    pub(super) fn reload(&mut self, file: &OpenFile, options: OpenOptions) {
        let Some(path) = file.rig_path() else { return };
        let (id, is_asked_for) = (file.id(), options != file.figure.asset().options);
        self.start_load(path.clone(), move |path| match read_rig(path, &options, &Progress::default()) {
            Ok(asset) => Ok(Loaded::RigRevision { file: id, asset }),
            Err(error) if is_asked_for => Loaded::of_failure(error, path, options),
            Err(error) => Err(error),
        });
    }

    fn reload_motion(&mut self, file: &OpenFile, path: PathBuf) {
        let (id, open) = (file.id(), file.figure.asset().clone());
        self.start_load(path, move |path| {
            Ok(Loaded::MotionRevision { file: id, motion: formats::read_motion(path, &open)?, rig: open.rig.clone() })
        });
    }

    pub(super) fn take_rig_revision(&mut self, id: u64, asset: Asset, editor: &mut Editor, interface: &mut Interface) {
        let Some(index) = editor.workspace().open.index_of(id) else { return };
        let file = &editor.document().figures()[index];
        let old = file.figure.asset();
        if asset.inputs.read.first() != file.rig_path() {
            return;
        }
        let has_other_options = asset.options != old.options;
        if has_other_options {
            interface.preferences.add_recent(&asset.path, &asset.options);
        }

        // The window's own saves come round here too.
        let names_no_other_file = asset.inputs.read.len() == 1 && old.inputs.read.len() <= 1;
        if names_no_other_file && asset.source.as_ref().is_some_and(|new| Some(&*new.text) == file.saved_text()) {
            if !file.has_unsaved_rig() {
                interface.dialog.take_if(|dialog| dialog.offers(&Request::ReloadWaiting));
            }
            return;
        }
        let Some(loss) = lost_by_reloading(file, &asset) else {
            // A question about the version before is out of date.
            interface.dialog.take_if(|dialog| dialog.offers(&Request::ReloadWaiting));
            self.reload_rig(index, asset, editor);
            return;
        };

        editor.reveal_figure(index);
        if editor.file().has_unsaved_rig() {
            editor.edit(|file| file.note_source_on_disk(&asset));
        }
        let change = if has_other_options { "has other options" } else { "has changed on disk" };
        interface.dialog = Some(Dialog::Question {
            text: format!("{} {change}. Reloading would drop {loss}.", editor.file().title()),
            choices: vec![("Reload", Request::ReloadWaiting)],
            way_out: "Keep mine",
        });
        self.reloads.waiting_rig = Some((id, asset));
    }

    pub(super) fn reload_waiting_rig(&mut self, editor: &mut Editor) {
        if let Some((id, asset)) = self.reloads.waiting_rig.take()
            && let Some(index) = editor.workspace().open.index_of(id)
        {
            self.reload_rig(index, asset, editor);
        }
    }

    fn reload_rig(&mut self, index: usize, asset: Asset, editor: &mut Editor) {
        editor.edit_workspace(|workspace| workspace.open.reload_rig(index, asset));
        // What a motion file means depends on the rig. Keys are the user's own, and have been carried over.
        let file = &editor.document().figures()[index];
        for motion in file.figure.asset().motion_files.iter().filter(|motion| motion.text.is_none()) {
            self.reloads.stale_motions.insert((file.id(), motion.path.clone()));
        }
    }

    pub(super) fn take_motion_revision(
        &mut self,
        id: u64,
        motion: Motion,
        rig: &Arc<Rig>,
        editor: &mut Editor,
        interface: &mut Interface,
    ) {
        let Some(index) = self.index_if_current(id, &motion, rig, editor) else { return };
        let file = &editor.document().figures()[index];
        if file.has_saved(&motion) {
            return;
        }
        if !file.would_lose_keys_to(&motion) {
            editor.edit_workspace(|workspace| workspace.open.reload_motion(index, motion));
            return;
        }
        editor.reveal_figure(index);
        let name = formats::file_name(&motion.file.path);
        interface.dialog = Some(Dialog::Question {
            text: format!("{name} has changed on disk. Reloading would drop your changes to its keys."),
            choices: vec![("Reload", Request::ReloadWaitingMotion)],
            way_out: "Keep mine",
        });
        self.reloads.waiting_motion = Some((id, motion, rig.clone()));
    }

    pub(super) fn reload_waiting_motion(&mut self, editor: &mut Editor) {
        if let Some((id, motion, rig)) = self.reloads.waiting_motion.take()
            && let Some(index) = self.index_if_current(id, &motion, &rig, editor)
        {
            editor.edit_workspace(|workspace| workspace.open.reload_motion(index, motion));
        }
    }

    /// The figure's index if it still has the rig that the motion was read for. Otherwise that is to be read again.
    fn index_if_current(&mut self, id: u64, motion: &Motion, rig: &Arc<Rig>, editor: &Editor) -> Option<usize> {
        let index = editor.workspace().open.index_of(id)?;
        if Arc::ptr_eq(rig, &editor.document().figure(index).asset().rig) {
            return Some(index);
        }
        self.reloads.stale_motions.insert((id, motion.file.path.clone()));
        None
    }
}
