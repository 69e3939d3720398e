//! Reading the open files again, when they change on disk or the user changes their options.

use std::path::Path;

use super::Files;
use super::loading::{Loaded, read_rig};
use crate::editor::Editor;
use crate::formats::{self, Progress};
use crate::rig::{Asset, Motion, OpenOptions, Rig};
use crate::scene::{Member, Slot};
use crate::ui::{Dialog, Interface, Request};

/// Those that the rig is made of, or would be if they were there.
fn rig_files(editor: &Editor) -> impl Iterator<Item = &Path> {
    let inputs = &editor.asset().inputs;
    editor.rig_path().into_iter().chain(inputs.read.iter().skip(1)).chain(&inputs.named).map(|path| &**path)
}

/// The work that this version of the rig has no place for, in words.
fn lost_by_reloading(editor: &Editor, rig: &Rig) -> Option<String> {
    if editor.has_unsaved_rig() {
        return Some("your unsaved changes to it".into());
    }
    let keyed = Vec::from_iter(editor.keyed_joints_missing_from(rig));
    for (work, joints) in [("keys", keyed), ("unsaved values", editor.unsaved_joints_missing_from(rig))] {
        if !joints.is_empty() {
            let names = crate::words::list(&joints).replace('`', "");
            return Some(format!("your {work} for {names}, which it no longer has"));
        }
    }
    None
}

impl Files {
    /// Watches the open files, and starts to read one that has changed. A load that the user began comes first.
    pub(super) fn follow_disk(&mut self, editor: &Editor, interface: &Interface) {
        let motions = &editor.asset().motion_files;
        let motion_files = motions.iter().flat_map(|file| &file.inputs.read).map(|path| &**path);
        let watched: Vec<&Path> = rig_files(editor).chain(motion_files).collect();
        self.watcher.watch(&watched);
        self.changed.retain(|path| watched.contains(&&**path));
        if self.changed.is_empty() || self.is_loading {
            return;
        }
        if self.take_changes(rig_files(editor)) {
            self.reload(editor.asset().options.clone(), editor);
            return;
        }
        if interface.dialog.is_some() {
            return;
        }
        for file in motions {
            if !self.take_changes(file.inputs.read.iter().map(|path| &**path)) {
                continue;
            }
            let open = editor.asset().clone();
            self.start_load(file.path.clone(), move |path| {
                Ok(Loaded::MotionRevision(formats::read_motion(path, &open)?, open.rig.clone()))
            });
            return;
        }
    }

    /// Whether any of these files has changed. They then count as dealt with.
    fn take_changes<'a>(&mut self, files: impl Iterator<Item = &'a Path>) -> bool {
        let mut has_changed = false;
        for file in files {
            has_changed |= self.changed.remove(file);
        }
        has_changed
    }

    pub(super) fn reload(&mut self, options: OpenOptions, editor: &Editor) {
        let Some(path) = editor.rig_path() else { return };
        let is_asked_for = options != editor.asset().options;
        self.start_load(path.clone(), move |path| match read_rig(path, &options, &Progress::default()) {
            Ok(asset) => Ok(Loaded::Revision(asset)),
            Err(error) if is_asked_for => Loaded::of_failure(error, path, options),
            Err(error) => Err(error),
        });
    }

    pub(super) fn take_motion_revision(&mut self, motion: Motion, editor: &mut Editor, interface: &mut Interface) {
        if editor.has_saved(&motion) {
            return;
        }
        if !editor.would_lose_keys_to(&motion) {
            editor.reload_motion(motion);
            return;
        }
        let name = formats::file_name(&motion.file.path);
        interface.dialog = Some(Dialog::Question {
            text: format!("{name} has changed on disk. Reloading would drop your changes to its keys."),
            choices: vec![("Reload", Request::ReloadWaitingMotion)],
            way_out: "Keep mine",
        });
        self.waiting_motion = Some((motion, editor.asset().rig.clone()));
    }

    pub(super) fn reload_waiting_motion(&mut self, editor: &mut Editor) {
        let Some((motion, rig)) = self.waiting_motion.take() else { return };
        if std::sync::Arc::ptr_eq(&rig, &editor.asset().rig) {
            editor.reload_motion(motion);
        } else {
            self.changed.insert(motion.file.path);
        }
    }

    pub(super) fn reload_rig(&mut self, asset: Asset, editor: &mut Editor) {
        let place = editor.place_in_gallery(&asset);
        if let Some((place, gallery)) = place.zip(editor.gallery_mut()) {
            let placement = asset.placement.overridden(gallery.overrides.placement);
            gallery.entries[place].slot = Slot::of(Ok(Member::new(Asset { placement, ..asset.clone() })));
        }
        editor.reload(asset);
        // What a motion file means depends on the rig. Keys are the user's own, and have been carried over.
        let motion_files = editor.asset().motion_files.iter().filter(|file| file.text.is_none());
        self.changed.extend(motion_files.filter_map(|file| file.inputs.read.first().cloned()));
    }

    pub(super) fn take_revision(&mut self, asset: Asset, editor: &mut Editor, interface: &mut Interface) {
        // The window's own saves come round here too.
        let is_known = asset.inputs.read.len() == 1
            && editor.asset().inputs.read.len() <= 1
            && asset.source.as_ref().is_some_and(|new| Some(&*new.text) == editor.saved_text());
        if asset.inputs.read.first() != editor.rig_path() {
            return;
        }
        if asset.options != editor.asset().options {
            interface.preferences.add_recent(&asset.path, &asset.options);
        }
        if is_known {
            let is_moot = |dialog: &mut Dialog| dialog.offers(&Request::ReloadWaiting) && !editor.has_unsaved_rig();
            interface.dialog.take_if(is_moot);
            return;
        }
        let Some(loss) = lost_by_reloading(editor, &asset.rig) else {
            // A question about the version before is out of date.
            interface.dialog.take_if(|dialog| dialog.offers(&Request::ReloadWaiting));
            self.reload_rig(asset, editor);
            return;
        };
        if editor.has_unsaved_rig() {
            editor.note_source_on_disk(&asset);
        }
        let change = if asset.options == editor.asset().options { "has changed on disk" } else { "has other options" };
        self.waiting = Some(asset);
        interface.dialog = Some(Dialog::Question {
            text: format!("{} {change}. Reloading would drop {loss}.", editor.title()),
            choices: vec![("Reload", Request::ReloadWaiting)],
            way_out: "Keep mine",
        });
    }
}
