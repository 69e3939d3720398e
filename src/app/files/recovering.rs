//! Keeps a copy of unsaved work on disk, and offers back what a crash has left.
//!
//! Each window has a folder, with a file that it holds locked. The system drops the lock however the window ends.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use super::Files;
use super::loaded::Loaded;
use super::loading::read_rig;
use crate::editor::{Editor, UnsavedWork, WorkVersion};
use crate::formats::{self, Progress};
use crate::rig::Asset;
use crate::ui::{Dialog, Interface, Notice, Request};
use crate::{Result, words};

const WORK_FILE: &str = "work.json";

struct Claim {
    folder: PathBuf,
    lock: File,
}

impl Claim {
    fn take(folder: PathBuf) -> std::io::Result<Self> {
        let lock = File::options().create(true).append(true).read(true).open(folder.join("lock"))?;
        lock.try_lock()?;
        Ok(Self { folder, lock })
    }

    fn remove(self) {
        drop(self.lock);
        // What cannot be removed is only offered again.
        _ = fs::remove_dir_all(self.folder);
    }
}

#[derive(Default)]
pub(super) struct Recovery {
    home: Option<PathBuf>,
    own: Option<Claim>,
    /// Of the work as it was last written.
    kept: Option<WorkVersion>,
    has_failed: bool,
    found: Option<(Claim, Vec<UnsavedWork>)>,
}

impl Recovery {
    fn write(&mut self, home: &Path, works: &[UnsavedWork]) -> Result<()> {
        if works.is_empty() {
            if let Some(own) = self.own.take() {
                own.remove();
            }
            return Ok(());
        }
        let own = match self.own.take() {
            Some(own) => own,
            None => {
                fs::create_dir_all(home)?;
                Claim::take(tempfile::tempdir_in(home)?.keep())?
            }
        };
        let path = self.own.insert(own).folder.join(WORK_FILE);
        formats::write_atomically(&path, |out| {
            Ok(serde_json::to_writer_pretty(out, works).map_err(std::io::Error::from)?)
        })
    }
}

impl Files {
    /// From now on, unsaved work is kept in `home`. Any that an earlier window left there is offered back.
    pub fn recover_in(&mut self, home: PathBuf, interface: &mut Interface) {
        self.recovery.home = Some(home);
        self.offer_recovered(interface);
    }

    fn offer_recovered(&mut self, interface: &mut Interface) {
        let folders = self.recovery.home.iter().flat_map(fs::read_dir).flatten().flatten().map(|entry| entry.path());
        self.recovery.found = folders.filter(|folder| folder.join(WORK_FILE).exists()).find_map(|folder| {
            let claim = Claim::take(folder).ok()?;
            let works: Vec<UnsavedWork> =
                serde_json::from_str(&formats::file_text(&claim.folder.join(WORK_FILE)).ok()?).ok()?;
            Some((claim, works))
        });
        let Some((_, works)) = &self.recovery.found else { return };
        let names: Vec<_> = works.iter().map(|work| formats::file_name(&work.path)).collect();
        interface.dialog = Some(Dialog::Question {
            text: format!("skelview ended with unsaved work on {}.", names.join(" and ")),
            choices: vec![("Restore", Request::Restore), ("Discard", Request::DiscardRecovered)],
            way_out: "Ask next time",
        });
    }

    pub(super) fn discard_recovered(&mut self, interface: &mut Interface) {
        if let Some((claim, _)) = self.recovery.found.take() {
            claim.remove();
        }
        self.offer_recovered(interface);
    }

    pub(super) fn restore(&mut self) {
        let Some((_, works)) = &self.recovery.found else { return };
        let works = works.clone();
        self.start_load(PathBuf::new(), move |_| Ok(Loaded::Recovered(works.into_iter().map(reopen).collect())));
    }

    /// Restores all that can be. The copy stays unless that was everything.
    pub(super) fn take_recovered(
        &mut self,
        works: Vec<Result<(Asset, Asset, UnsavedWork)>>,
        editor: &mut Editor,
        interface: &mut Interface,
    ) {
        let Some((claim, _)) = self.recovery.found.take() else { return };
        let (mut restored, mut faults) = (Vec::new(), Vec::new());
        for work in works {
            let restore =
                |(on_disk, edited, work)| editor.edit_workspace(|workspace| workspace.restore(on_disk, edited, &work));
            match work.and_then(restore) {
                Ok(lost) => {
                    let title = editor.file().title();
                    if !lost.is_empty() {
                        faults.push(format!("{title} no longer has {}", words::list(&Vec::from_iter(lost))));
                    }
                    restored.push(title);
                }
                Err(error) => faults.push(error.summary()),
            }
        }
        if !faults.is_empty() {
            let (faults, copy) = (faults.join("; "), claim.folder.join(WORK_FILE));
            let text = format!("Some work could not be restored: {faults}. All of it is still in {}.", copy.display());
            interface.notice = Some(Notice::Failed(text));
            return;
        }
        if let [hidden @ .., _] = &restored[..]
            && !hidden.is_empty()
        {
            let names = hidden.join(" and ");
            let text =
                format!("Your work on {names} is restored too. Undo goes back to it, and closing asks about it.");
            interface.notice = Some(Notice::Report(text));
        }
        self.keep_work(editor, interface);
        if !self.recovery.has_failed {
            claim.remove();
            self.offer_recovered(interface);
        }
    }

    pub(super) fn keep_work(&mut self, editor: &Editor, interface: &mut Interface) {
        let recovery = &mut self.recovery;
        let Some(home) = recovery.home.clone() else { return };
        let version = Some(editor.workspace().work_version());
        if recovery.kept == version {
            return;
        }
        recovery.kept = version;
        let outcome = recovery.write(&home, &editor.workspace().unsaved_work());
        let had_failed = recovery.has_failed;
        recovery.has_failed = outcome.is_err();
        if let Err(error) = outcome
            && !had_failed
        {
            let text = format!("Your work is still here, but no copy of it can be kept in case of a crash: {error}");
            interface.notice = Some(Notice::Failed(text));
        }
    }

    /// Where the copy of unsaved work is, if there is any.
    pub fn kept_work(&self) -> Option<&Path> {
        self.recovery.own.as_ref().map(|own| own.folder.as_path())
    }
}

fn reopen(work: UnsavedWork) -> Result<(Asset, Asset, UnsavedWork)> {
    let on_disk = if work.is_example && work.path.as_os_str() == formats::UNTITLED {
        formats::empty_rig()
    } else if work.is_example {
        formats::example(&work.path.to_string_lossy())
    } else {
        read_rig(&work.path, &work.options, &Progress::default())
    };
    let (on_disk, mut edited) = match &work.rig {
        Some(text) => {
            let mut edited = formats::read(&work.path.with_extension("toml"), text.as_bytes())?;
            // An edited rig needs no file. If that has gone or is broken, all of the text is unsaved.
            let on_disk = on_disk.unwrap_or_else(|_| Asset { source: None, ..edited.clone() });
            edited.path = on_disk.path.clone();
            edited.inputs.read.splice(..1, on_disk.inputs.read.first().cloned());
            (on_disk, edited)
        }
        None => {
            let on_disk = on_disk?;
            (on_disk.clone(), on_disk)
        }
    };
    // Clips of keys are in the work itself. The others can be played again if their files are still there.
    for path in &work.motion_files {
        if let Ok(mut motion) = formats::read_motion(path, &edited) {
            motion.clips.retain(|clip| clip.keyframes.is_none());
            edited = edited.with_motion(motion);
        }
    }
    Ok((on_disk, edited, work))
}
