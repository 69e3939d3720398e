//! Many files and folders of motion on one rig.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};

use rayon::prelude::*;

use super::folders::{Wanted, check_file_count};
use super::loader::Loader;
use super::progress::Progress;
use crate::rig::{Asset, Motion, NoteKind, Report};
use crate::{Error, ErrorKind, Result};

/// The files that some paths stand for, each once, in order.
#[derive(Default)]
struct FileList {
    files: Vec<PathBuf>,
    /// The index of each file, by its real path.
    indices: HashMap<PathBuf, usize>,
    /// What each of the paths gave.
    requests: Vec<Request>,
}

enum Request {
    File(usize),
    Folder(PathBuf, Vec<usize>),
}

impl FileList {
    fn add(&mut self, path: PathBuf, real_path: PathBuf) -> usize {
        let index = *self.indices.entry(real_path).or_insert(self.files.len());
        if index == self.files.len() {
            self.files.push(path);
        }
        index
    }
}

impl Loader {
    /// `asset` with the clips of some files and folders in front of its own, in the order given.
    ///
    /// A folder gives every file in and below it that can be motion, in natural order, except the rig's own file. One of
    /// those that cannot be used becomes a note in the load report. It is an error if a file that is named cannot be
    /// used, or if a folder has nothing that can. A file that comes twice is used once.
    ///
    /// Clips whose names collide are named after their files: see [`Asset::with_motions`].
    pub fn add_motions(&self, mut asset: Asset, paths: &[PathBuf], progress: &Progress) -> Result<Asset> {
        let list = self.list_motion_files(&asset, paths)?;
        let outcomes = self.read_all(&list.files, &asset, progress)?;
        for request in &list.requests {
            check_request(request, &outcomes)?;
        }

        // A folder may hold the rig's own meshes, and nobody expects motion from those.
        let rig_parts: HashSet<PathBuf> = asset.inputs.files().map(|file| self.source.real_path(file)).collect();
        let mut motions = Vec::new();
        let mut report = Report::default();
        for (path, outcome) in list.files.into_iter().zip(outcomes) {
            match outcome {
                Ok(motion) => motions.push(motion),
                Err(_) if rig_parts.contains(&self.source.real_path(&path)) => {}
                Err(error) => {
                    report.note(NoteKind::Numbers, format!("Left out {}.", error.summary()));
                    // They are inputs all the same, so an export must not replace them.
                    asset.inputs.named.extend(error.input_files);
                    asset.inputs.named.insert(path);
                }
            }
        }
        asset.notes.extend(report.into_notes());
        Ok(asset.with_motions(motions))
    }

    fn list_motion_files(&self, asset: &Asset, paths: &[PathBuf]) -> Result<FileList> {
        let rig_file = asset.inputs.read.first().map(|file| self.source.real_path(file));
        let mut list = FileList::default();
        for path in paths {
            if !self.source.is_folder(path) {
                let index = list.add(path.clone(), self.source.real_path(path));
                list.requests.push(Request::File(index));
                continue;
            }
            let mut indices = Vec::new();
            let wanted = if asset.rig.is_robot() { Wanted::RobotMotion } else { Wanted::Motion };
            for file in self.scan(path, wanted, list.files.len())? {
                let real_path = self.source.real_path(&file);
                if Some(&real_path) != rig_file.as_ref() {
                    indices.push(list.add(file, real_path));
                }
            }
            list.requests.push(Request::Folder(path.clone(), indices));
        }
        check_file_count(list.files.len())?;
        Ok(list)
    }

    /// Each file's own outcome. The whole fails only if it is cancelled.
    fn read_all(&self, files: &[PathBuf], asset: &Asset, progress: &Progress) -> Result<Vec<Result<Motion>>> {
        let started = AtomicUsize::new(0);
        let read = |path: &PathBuf| {
            progress.step("motion file", started.fetch_add(1, Ordering::Relaxed), files.len())?;
            Ok(self.read_motion(path, asset))
        };
        files.par_iter().map(read).collect()
    }
}

fn check_request(request: &Request, outcomes: &[Result<Motion>]) -> Result<()> {
    match request {
        Request::File(index) => match &outcomes[*index] {
            Ok(_) => Ok(()),
            Err(error) => Err(error.clone()),
        },
        Request::Folder(folder, indices) => {
            let failures: Vec<&Error> = indices.iter().filter_map(|&index| outcomes[index].as_ref().err()).collect();
            if failures.len() == indices.len() { Err(nothing_usable(folder, &failures)) } else { Ok(()) }
        }
    }
}

fn nothing_usable(folder: &Path, failures: &[&Error]) -> Error {
    let Some(first) = failures.first() else {
        let message = format!("{} to take motion from", Wanted::Motion.none_found());
        return Error::new(message).of_kind(ErrorKind::Unavailable).in_file(folder);
    };
    let message = format!("no file in this folder has motion for the rig. The first is {}", first.summary());
    let input_files = failures.iter().flat_map(|failure| failure.input_files.clone()).collect();
    Error { input_files, ..Error::new(message).in_file(folder) }
}
