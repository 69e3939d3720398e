//! Opening files, and reading the open one again when it changes.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{Files, News};
use crate::Result;
use crate::editor::{Editor, Work};
use crate::formats::{self, Contents, Progress};
use crate::rig::{Asset, Edits, Format, Motion, OpenOptions, Rig};
use crate::ui::{Dialog, Interface, Notice, Request};

pub(super) enum Loaded {
    Rig(Asset),
    /// What was asked for, and the files that it stands for.
    Many(Vec<PathBuf>, Vec<PathBuf>),
    Revision(Asset),
    Session(Box<Editor>),
    /// Each file as it is on disk, and as the work left it.
    Recovered(Vec<(Asset, Asset, Work)>),
    /// Each with the rig that it was read for.
    Pose(Edits, Arc<Rig>),
    Motion(Motion, Arc<Rig>),
}

pub(super) fn read_rig(path: &Path, options: &OpenOptions, progress: &Progress) -> Result<Asset> {
    let mut asset = formats::open_with(path, options, progress)?;
    progress.set("decoding textures", 0.9);
    asset.decode_textures();
    Ok(asset)
}

impl Files {
    /// The open file's packages serve the next one too, but its arguments do not.
    pub(super) fn load(&mut self, path: PathBuf, editor: &Editor, interface: &mut Interface) {
        let options = OpenOptions { arguments: Default::default(), ..editor.asset().options.clone() };
        self.load_with(path, options, editor, interface);
    }

    pub(super) fn load_with(
        &mut self,
        path: PathBuf,
        options: OpenOptions,
        editor: &Editor,
        interface: &mut Interface,
    ) {
        let (open, progress) = (editor.asset().clone(), Progress::default());
        interface.loading =
            Some((path.file_name().unwrap_or_default().to_string_lossy().into_owned(), progress.clone()));
        // Shift with a drop opens the file by itself, whatever it would fit.
        let may_borrow = !interface.is_shift_held && editor.many().is_none();
        self.start_load(path, move |path| {
            let borrowed = |motion| Loaded::Motion(motion, open.rig.clone());
            match formats::contents(path) {
                Contents::Pose => {
                    formats::read_pose(path, &open.rig).map(|edits| Loaded::Pose(edits, open.rig.clone()))
                }
                Contents::Motion => formats::read_motion(path, &open).map(borrowed),
                Contents::Rig => match read_rig(path, &options, &progress) {
                    Ok(asset) if may_borrow && formats::is_motion_for(&asset, &open) => {
                        formats::motion_from(&asset, &open).map(borrowed)
                    }
                    // An AMC file with no skeleton of its own may still be for this one.
                    Err(error) if open.format == Format::Asf => {
                        formats::read_motion(path, &open).map(borrowed).or(Err(error))
                    }
                    other => other.map(Loaded::Rig),
                },
            }
        });
    }

    pub(super) fn load_motion(&mut self, path: PathBuf, editor: &Editor) {
        let open = editor.asset().clone();
        self.start_load(path, move |path| {
            formats::read_motion(path, &open).map(|motion| Loaded::Motion(motion, open.rig.clone()))
        });
    }

    /// Shows the progress of the command line's own load, which then takes the editor's place.
    pub fn load_first(
        &mut self,
        name: String,
        progress: Progress,
        wait: impl FnOnce() -> Result<Editor> + Send + 'static,
        interface: &mut Interface,
    ) {
        interface.loading = Some((name, progress));
        self.start_load(PathBuf::new(), |_| wait().map(|editor| Loaded::Session(Box::new(editor))));
    }

    pub(super) fn reload(&mut self, editor: &Editor, interface: &Interface) {
        if let Some(path) = editor.rig_path().filter(|_| interface.loading.is_none()) {
            let options = editor.asset().options.clone();
            self.start_load(path.clone(), move |path| {
                read_rig(path, &options, &Progress::default()).map(Loaded::Revision)
            });
        }
    }

    pub(super) fn start_load(&mut self, path: PathBuf, read: impl FnOnce(&Path) -> Result<Loaded> + Send + 'static) {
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
                asset
                    .inputs
                    .read
                    .first()
                    .into_iter()
                    .for_each(|path| interface.preferences.add_recent(path, &asset.options));
                self.waiting = Some(asset);
                self.open_waiting(editor, interface);
            }
            Ok(Loaded::Many(_, paths)) if paths.len() == 1 => self.load(paths[0].clone(), editor, interface),
            Ok(Loaded::Many(sources, paths)) => {
                (sources.len() == 1).then(|| interface.preferences.add_recent(&sources[0], &OpenOptions::default()));
                self.open_gallery(sources, paths, Default::default(), editor);
            }
            Ok(Loaded::Session(loaded)) => *editor = *loaded,
            Ok(Loaded::Recovered(works)) => self.take_recovered(works, editor, interface),
            Ok(Loaded::Revision(asset)) => self.take_revision(asset, editor, interface),
            Ok(Loaded::Pose(_, rig) | Loaded::Motion(_, rig)) if !Arc::ptr_eq(&rig, &editor.asset().rig) => {
                self.load(path, editor, interface);
            }
            Ok(Loaded::Pose(..) | Loaded::Motion(..)) if editor.many().is_some() => {
                interface.notice =
                    Some(Notice::Failed("A pose or a motion is for one figure. Show it alone first.".into()));
            }
            Ok(Loaded::Pose(edits, _)) => editor.load_pose(edits, Some(path)),
            Ok(Loaded::Motion(motion, _)) => {
                let summary = format!(
                    "Playing {} on {}.",
                    path.file_name().unwrap_or_default().to_string_lossy(),
                    editor.title()
                );
                interface.notice = Some(Notice::Done(summary));
                editor.add_motion(motion);
            }
            Err(error) => interface.notice = Some(Notice::Failed(error.to_string())),
        }
    }

    pub(super) fn open_waiting(&mut self, editor: &mut Editor, interface: &mut Interface) {
        if editor.has_unsaved_rig() || editor.has_unsaved_clips() {
            editor.show_gallery(false);
            interface.dialog = Some(Dialog::unsaved(editor, Request::OpenWaiting));
        } else if let Some(asset) = self.waiting.take() {
            if editor.has_unsaved_work() {
                interface.notice = Some(Notice::Done(format!(
                    "Ctrl+Z brings back {} with your unsaved pose.",
                    editor.asset().title()
                )));
            }
            editor.open(asset);
        }
    }

    fn take_revision(&mut self, asset: Asset, editor: &mut Editor, interface: &mut Interface) {
        // The window's own saves come round here too.
        let is_known = asset.inputs.read.len() == 1
            && asset.source.as_ref().is_some_and(|new| Some(&*new.text) == editor.saved_text());
        if asset.inputs.read.first() != editor.rig_path() {
            return;
        }
        if is_known {
            let is_moot = |dialog: &mut Dialog| dialog.offers(&Request::ReloadWaiting) && !editor.has_unsaved_rig();
            interface.dialog.take_if(is_moot);
            return;
        }
        let lost = Vec::from_iter(editor.keyed_joints_missing_from(&asset.rig));
        let stake = if editor.has_unsaved_rig() {
            "your unsaved changes to it".into()
        } else if !lost.is_empty() {
            format!("your keys for {}, which it no longer has", crate::words::list(&lost).replace('`', ""))
        } else {
            // A question about the version before is out of date.
            interface.dialog.take_if(|dialog| dialog.offers(&Request::ReloadWaiting));
            return editor.reload(asset);
        };
        editor.has_unsaved_rig().then(|| editor.note_source_on_disk(&asset));
        self.waiting = Some(asset);
        interface.dialog = Some(Dialog::Question {
            text: format!("{} has changed on disk. Reloading would drop {stake}.", editor.title()),
            choices: vec![("Reload", Request::ReloadWaiting)],
            way_out: "Keep mine",
        });
    }
}
