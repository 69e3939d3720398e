//! Works through any number of files in parallel, a few at a time, so that memory does not grow with their number.

use std::collections::HashMap;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use crate::formats::{Loader, Progress};
use crate::{Error, ErrorKind, Result};

/// For each thread. More keep the threads busy, where files differ in size.
const FILES_AT_ONCE: usize = 32;

pub struct Member {
    pub path: PathBuf,
    /// From the folder that was given or, for a file that was, its name.
    pub relative: PathBuf,
    /// Whether another file beside it differs only in its extension.
    pub shares_stem: bool,
    is_in_folder: bool,
}

/// Files and folders.
pub struct DataSet {
    pub paths: Vec<PathBuf>,
    /// The real path of a folder that is not looked in.
    pub left_out: Option<PathBuf>,
}

impl DataSet {
    fn each_batch(&self, mut take: impl FnMut(&[Member]) -> Result<()>) -> Result<()> {
        let (loader, size) = (Loader::default(), FILES_AT_ONCE * rayon::current_num_threads());
        let mut batch = Vec::new();
        let mut add = |files: Vec<PathBuf>, top: Option<&Path>| {
            let mut stems: HashMap<String, usize> = HashMap::new();
            let stem = |path: &Path| path.file_stem().map(OsStr::to_string_lossy).unwrap_or_default().to_lowercase();
            for file in &files {
                *stems.entry(stem(file)).or_default() += 1;
            }
            for path in files {
                let name = Path::new(path.file_name().unwrap_or_default());
                let relative = top.and_then(|top| path.strip_prefix(top).ok()).unwrap_or(name).to_owned();
                batch.push(Member {
                    relative,
                    shares_stem: stems[&stem(&path)] > 1,
                    is_in_folder: top.is_some(),
                    path,
                });
                if batch.len() == size {
                    take(&std::mem::take(&mut batch))?;
                }
            }
            Ok::<_, Error>(())
        };
        for paths in self.paths.chunk_by(|a, b| !a.is_dir() && !b.is_dir()) {
            if !paths[0].is_dir() {
                add(paths.to_vec(), None)?;
                continue;
            }
            let mut count = 0;
            for files in loader.rigs_by_folder(&paths[0], self.left_out.clone()) {
                let files = files?;
                count += files.len();
                add(files, Some(&paths[0]))?;
            }
            if count == 0 {
                return Err(Loader::no_rigs_in(&paths[0]));
            }
        }
        take(&batch)
    }

    /// Does `work` for each file, and gives the outcomes to `take` in order. A folder's other data is passed over.
    pub fn run<T: Send>(
        &self,
        progress: &Progress,
        work: impl Fn(&Member) -> Result<T> + Sync,
        mut take: impl FnMut(Result<T>) -> Result<()>,
    ) -> Result<()> {
        let mut total = 0;
        self.each_batch(|batch| {
            total += batch.len();
            progress.check()
        })?;
        let started = std::sync::atomic::AtomicUsize::new(0);
        let (mut has_any, mut first_refusal) = (false, None);
        self.each_batch(|batch| {
            let counted = |member: &Member| {
                progress.step("file", started.fetch_add(1, std::sync::atomic::Ordering::Relaxed), total)?;
                work(member)
            };
            let outcomes: Vec<Result<T>> = batch.par_iter().with_max_len(1).map(counted).collect();
            progress.check()?;
            for (member, outcome) in batch.iter().zip(outcomes) {
                match outcome {
                    Err(error) if error.kind == ErrorKind::NotMotion && member.is_in_folder => {
                        _ = first_refusal.get_or_insert(error)
                    }
                    outcome => {
                        has_any = true;
                        take(outcome)?;
                    }
                }
            }
            Ok(())
        })?;
        first_refusal.filter(|_| !has_any).map_or(Ok(()), Err)
    }
}
