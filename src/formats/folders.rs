//! The files that some folders and paths stand for.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::contents::{Contents, Sniffed};
use super::loader::Loader;
use super::readers::{self, Reader};
use super::{FolderEntry, paths};
use crate::error::bail;
use crate::limits::MAX_FILES;
use crate::{Error, Result};

/// What a scan of a folder looks for.
#[derive(Clone, Copy)]
pub(super) enum Wanted {
    Rigs,
    Motion,
    /// Those too, and logs, which only the robot can tell from other arrays.
    RobotMotion,
}

impl Wanted {
    fn is_read_by(self, reader: &Reader) -> bool {
        match self {
            Self::Rigs => reader.is_listed && reader.read_rig.is_some(),
            Self::Motion | Self::RobotMotion => reader.is_listed && reader.can_be_motion,
        }
    }

    fn accepts(self, contents: Contents) -> bool {
        match self {
            Self::Rigs => contents == Contents::Rig,
            // A rig's own clips can be retargeted.
            Self::Motion | Self::RobotMotion => contents != Contents::Pose,
        }
    }

    /// "this folder has no .bvh, .fbx file"
    pub fn none_found(self) -> String {
        let extensions = readers::extensions_where(|reader| self.is_read_by(reader));
        format!("this folder has no .{} file", extensions.join(", ."))
    }
}

impl Loader {
    /// The files to open for some paths. Files stay in the order given, and a folder gives the rigs in it and below it,
    /// in natural order: `take2` before `take10`. A folder with none is an error.
    pub fn find_files(&self, paths: &[PathBuf]) -> Result<Vec<PathBuf>> {
        let mut found = Vec::new();
        for path in paths {
            if !self.source.is_folder(path) {
                found.push(path.clone());
                continue;
            }
            let mut inside = self.scan(path, Wanted::Rigs, found.len())?;
            if inside.iter().any(|file| readers::is_robot_file(file)) {
                inside.retain(|file| !is_robot_part(file.strip_prefix(path).unwrap_or(file)));
            }
            if inside.is_empty() {
                return Err(Error::new(Wanted::Rigs.none_found()).in_file(path));
            }
            found.append(&mut inside);
        }
        check_file_count(found.len())?;
        Ok(found)
    }

    /// The wanted files in and below `top`. `found_before` files count toward the limit already.
    pub(super) fn scan(&self, top: &Path, wanted: Wanted, found_before: usize) -> Result<Vec<PathBuf>> {
        let mut found = Vec::new();
        let mut other_data = None;
        for paths in self.walk(top, wanted, None) {
            let paths = paths?;
            // Looking inside takes time, so a folder that is past the limit is refused as soon as that shows.
            for paths in paths.chunks(MAX_FILES + 1) {
                let (motion, other): (Vec<PathBuf>, Vec<PathBuf>) = paths
                    .par_iter()
                    .cloned()
                    .partition(|path| matches!(wanted, Wanted::RobotMotion) || self.is_for_scans(path));
                found.extend(motion);
                other_data = other_data.or(other.into_iter().next());
                check_file_count(found_before + found.len()).map_err(|error| error.in_file(top))?;
            }
        }
        // With nothing else to show, the user should learn what is wrong with the first of those.
        Ok(if found.is_empty() { Vec::from_iter(other_data) } else { found })
    }

    /// The files of one folder after another, going by their names, so that any number can be worked through. The
    /// folder `left_out` is passed over. Some files may turn out to hold no motion.
    pub(crate) fn rigs_by_folder(
        &self,
        top: &Path,
        left_out: Option<PathBuf>,
    ) -> impl Iterator<Item = Result<Vec<PathBuf>>> {
        self.walk(top, Wanted::Rigs, left_out)
    }

    pub(crate) fn no_rigs_in(folder: &Path) -> Error {
        Error::new(Wanted::Rigs.none_found()).in_file(folder)
    }

    fn walk(
        &self,
        top: &Path,
        wanted: Wanted,
        left_out: Option<PathBuf>,
    ) -> impl Iterator<Item = Result<Vec<PathBuf>>> {
        let mut pending = vec![top.to_owned()];
        std::iter::from_fn(move || {
            let folder = pending.pop()?;
            let entries = match self.visible_entries(&folder) {
                Ok(entries) => entries,
                Err(error) if folder == top => return Some(Err(error.in_file(top))),
                // Opening it as a file will list it among those that failed.
                Err(_) => return Some(Ok(vec![folder])),
            };
            let (subfolders, files): (Vec<_>, Vec<_>) = entries.into_iter().partition(|entry| entry.is_folder);
            let subfolders = subfolders.into_iter().rev().map(|entry| folder.join(entry.name));
            pending.extend(
                subfolders
                    .filter(|own| left_out.as_ref().is_none_or(|left_out| self.source.real_path(own) != *left_out)),
            );
            let extensions: HashSet<String> = files.iter().map(|file| paths::extension(file.name.as_ref())).collect();
            let paths = files.into_iter().map(|file| folder.join(file.name));
            Some(Ok(paths.filter(|path| self.is_wanted(path, wanted, &extensions)).collect()))
        })
    }

    /// False for a data set's statistics, a network's weights and the like.
    fn is_for_scans(&self, path: &Path) -> bool {
        let Some(is_for_scans) = readers::by_name(path).find_map(|reader| reader.is_for_scans) else { return true };
        self.source.read_bytes(path).map_or(true, |bytes| is_for_scans(&bytes))
    }

    /// In natural order.
    fn visible_entries(&self, folder: &Path) -> Result<Vec<FolderEntry>> {
        let mut entries: Vec<FolderEntry> = self.source.list(folder)?.collect();
        entries.retain(|entry| !entry.name.as_encoded_bytes().starts_with(b"."));
        entries.sort_by_cached_key(|entry| natural_sort_key(&entry.name.to_string_lossy()));
        Ok(entries)
    }

    fn is_wanted(&self, path: &Path, wanted: Wanted, extensions_beside: &HashSet<String>) -> bool {
        let is_read = readers::by_name(path).any(|reader| wanted.is_read_by(reader));
        if !is_read || readers::is_opened_through_another(path, extensions_beside) {
            return false;
        }
        // Most files of such an extension are something else altogether.
        if readers::by_name(path).any(|reader| !reader.is_listed) {
            return self.is_for_scans(path);
        }
        match self.sniff(path) {
            Some(Sniffed::Sure(contents) | Sniffed::Likely(contents)) => wanted.accepts(contents),
            None => false,
        }
    }
}

pub(super) fn check_file_count(count: usize) -> Result<()> {
    if count > MAX_FILES {
        bail!(kind: PastLimit, "there are more files than the limit of 10,000 at once");
    }
    Ok(())
}

/// A robot's meshes are no figures of their own.
fn is_robot_part(path: &Path) -> bool {
    const MESH_FOLDERS: [&str; 3] = ["meshes", "visual", "collision"];
    let is_for_meshes = |folder: &std::ffi::OsStr| MESH_FOLDERS.iter().any(|name| folder.eq_ignore_ascii_case(name));
    ["glb", "gltf"].contains(&paths::extension(path).as_str()) && path.iter().any(is_for_meshes)
}

/// Pads each run of digits, which puts `take2` before `take10`. The name itself comes last, to break ties.
fn natural_sort_key(name: &str) -> String {
    let letters: Vec<char> = name.to_lowercase().chars().collect();
    let mut key = String::new();
    for run in letters.chunk_by(|a, b| a.is_ascii_digit() && b.is_ascii_digit()) {
        if run[0].is_ascii_digit() {
            key += &format!("{:0>20}", String::from_iter(run));
        } else {
            key.extend(run);
        }
    }
    key + name
}
