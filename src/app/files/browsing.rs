//! Loads many files at once, and hands each over as it arrives.

use std::path::PathBuf;
use std::sync::atomic::Ordering;

use rayon::prelude::*;

use super::loading::Loaded;
use super::{Files, Finished, Message};
use crate::editor::Editor;
use crate::formats::{self, Loader, Progress};
use crate::scene::{Gallery, Member, Overrides, Slot};
use crate::ui::Interface;
use crate::{Error, ErrorKind};

impl Overrides {
    pub fn load(&self, path: &std::path::Path, loader: &Loader) -> crate::Result<Member> {
        let mut asset = loader.open_with(path, &self.options, &Progress::default())?;
        asset.decode_textures();
        asset.placement = asset.placement.overridden(self.placement);
        Ok(Member::new(asset))
    }
}

impl Files {
    pub(super) fn open_all(&mut self, paths: Vec<PathBuf>, editor: &Editor, interface: &mut Interface) {
        match &paths[..] {
            [file] if !file.is_dir() => self.load(file.clone(), editor, interface),
            _ => self.start_load(PathBuf::new(), move |_| {
                formats::find_files(&paths).map(|files| Loaded::Many(paths, files))
            }),
        }
    }

    /// Shows the gallery at once, with every file still to come.
    pub fn open_gallery(
        &mut self,
        sources: Vec<PathBuf>,
        paths: Vec<PathBuf>,
        overrides: Overrides,
        editor: &mut Editor,
    ) {
        let mut gallery = Gallery::new(formats::short_names(&paths));
        (gallery.sources, gallery.overrides) = (sources, overrides.clone());
        editor.open_gallery(gallery);
        let (wanted, messenger) = (self.galleries.clone(), self.messenger.clone());
        let gallery = wanted.fetch_add(1, Ordering::Relaxed) + 1;
        let load_all = move || {
            let loader = Loader::default();
            let files = paths.iter().enumerate().take_while(|_| wanted.load(Ordering::Relaxed) == gallery);
            files.par_bridge().for_each(|(index, path)| {
                messenger(Finished(Message::Arrived { gallery, index, slot: Slot::of(overrides.load(path, &loader)) }))
            });
        };
        // A pool of their own keeps the loads from holding up the work of each frame.
        match rayon::ThreadPoolBuilder::new().build() {
            Ok(pool) => pool.spawn(load_all),
            Err(_) => rayon::spawn(load_all),
        }
    }

    pub(super) fn take_arrival(&self, gallery: u64, index: usize, slot: Slot, editor: &mut Editor) {
        if let Slot::Ready(member) = &slot {
            self.watcher.remember(member.asset.input_files());
        }
        match editor.gallery_mut() {
            Some(own) if gallery == self.galleries.load(Ordering::Relaxed) => own.entries[index].slot = slot,
            Some(_) => {}
            None => _ = self.galleries.fetch_add(1, Ordering::Relaxed),
        }
    }

    pub(super) fn show_alone(&mut self, index: usize, editor: &mut Editor, interface: &mut Interface) {
        let Some(gallery) = editor.gallery() else { return };
        let member = match gallery.entries.get(index).map(|entry| &entry.slot) {
            Some(Slot::Ready(member)) => member,
            Some(Slot::Failed(Error { kind: ErrorKind::Arguments(_), input_files, .. })) => {
                // It fails again by itself, and that brings up the form for its arguments.
                if let Some(path) = input_files.first() {
                    self.load_with(path.clone(), gallery.overrides.options.clone(), editor, interface);
                }
                return;
            }
            _ => return,
        };
        if editor.place_in_gallery(editor.asset()) == Some(index) && editor.has_unsaved_work() {
            return editor.show_gallery(false);
        }
        self.waiting = Some(member.asset.clone());
        self.open_waiting(editor, interface);
    }
}
