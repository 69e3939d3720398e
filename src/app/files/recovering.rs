//! Keeps a copy of unsaved work, and offers back what a crash or a reload has left.

use std::path::PathBuf;
use std::sync::Arc;

use super::Files;
use super::loaded::Loaded;
use super::loading::read_rig;
use crate::app::system::{FoundWork, WorkStore};
use crate::editor::{Editor, UnsavedWork, WorkVersion};
use crate::formats::{self, Progress};
use crate::rig::Asset;
use crate::ui::{Dialog, Interface, Notice, Request};
use crate::{Result, words};

#[derive(Default)]
pub(super) struct Recovery {
    store: Option<WorkStore>,
    /// Of the work as it was last written.
    kept: Option<WorkVersion>,
    has_failed: bool,
    found: Option<(FoundWork, Vec<UnsavedWork>)>,
    /// What the window started with and no file holds, such as the figures of a page.
    given_assets: Vec<Arc<Asset>>,
}

impl Files {
    /// From now on, unsaved work is kept in `store`. Any that an earlier window left there is offered back.
    pub fn recover_in(&mut self, store: impl Into<WorkStore>, interface: &mut Interface) {
        self.recovery.store = Some(store.into());
        self.offer_recovered(interface);
    }

    /// Work on these can be restored, though they have no files.
    pub(in crate::app) fn remember_given(&mut self, assets: Vec<Arc<Asset>>) {
        self.recovery.given_assets = assets;
    }

    fn offer_recovered(&mut self, interface: &mut Interface) {
        self.recovery.found = self.recovery.store.as_ref().and_then(WorkStore::find);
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
        let (works, given) = (works.clone(), self.recovery.given_assets.clone());
        self.start_load(PathBuf::new(), move |_| {
            Ok(Loaded::Recovered(works.into_iter().map(|work| reopen(work, &given)).collect()))
        });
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
            let (faults, copy) = (faults.join("; "), claim.place());
            let text = format!("Some work could not be restored: {faults}. All of it is still in {copy}.");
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
        let Some(store) = &mut recovery.store else { return };
        let version = Some(editor.workspace().work_version());
        if recovery.kept == version {
            return;
        }
        recovery.kept = version;
        let outcome = store.write(&editor.workspace().unsaved_work());
        let had_failed = recovery.has_failed;
        recovery.has_failed = outcome.is_err();
        if let Err(error) = outcome
            && !had_failed
        {
            let text = format!("Your work is still here, but no copy of it can be kept in case of a crash: {error}");
            interface.notice = Some(Notice::Failed(text));
        }
    }

    #[cfg(not(target_family = "wasm"))]
    pub fn has_kept_work(&self) -> bool {
        self.recovery.store.as_ref().is_some_and(WorkStore::has_own_work)
    }
}

fn reopen(work: UnsavedWork, given: &[Arc<Asset>]) -> Result<(Asset, Asset, UnsavedWork)> {
    let on_disk = if let Some(asset) = given.iter().find(|asset| work.is_example && asset.path == work.path) {
        Ok(Asset::clone(asset))
    } else if work.is_example && work.path.as_os_str() == formats::UNTITLED {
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
