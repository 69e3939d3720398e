//! The files that some folders and paths stand for.

use std::path::{Path, PathBuf};

use super::{Contents, EXTENSIONS, files, meant_contents};
use crate::error::bail;
use crate::limits::MAX_FILES;
use crate::{Error, Result};

/// Files stay in the order given. A folder gives the rigs in it and below it, in order of name.
pub fn find_files(paths: &[PathBuf]) -> Result<Vec<PathBuf>> {
    let mut found = Vec::new();
    for path in paths {
        if !path.is_dir() {
            found.push(path.clone());
            continue;
        }
        let before = found.len();
        add_folder(path, &mut found).map_err(|error| error.in_file(path))?;
        if found.len() == before {
            return Err(Error::new(format!("this folder has no .{} file", EXTENSIONS.join(", ."))).in_file(path));
        }
    }
    check_count(&found).map(|()| found)
}

fn check_count(found: &[PathBuf]) -> Result<()> {
    if found.len() > MAX_FILES {
        bail!(kind: PastLimit, "there are more files than the limit of 10,000 at once");
    }
    Ok(())
}

fn add_folder(folder: &Path, found: &mut Vec<PathBuf>) -> Result<()> {
    let (mut pending, start) = (vec![folder.to_owned()], found.len());
    while let Some(next) = pending.pop() {
        let entries = match std::fs::read_dir(&next) {
            Ok(entries) => entries.flatten().filter(|entry| !entry.file_name().as_encoded_bytes().starts_with(b".")),
            Err(error) if next == folder => return Err(error.into()),
            // Opening it as a file will list it among those that failed.
            Err(_) => {
                found.push(next);
                continue;
            }
        };
        let mut entries: Vec<_> = entries.collect();
        entries.sort_by_cached_key(|entry| natural_order(&entry.file_name().to_string_lossy()));
        // Links to folders are not followed, since they may loop.
        let (folders, others): (Vec<_>, Vec<_>) =
            entries.iter().partition(|entry| entry.file_type().is_ok_and(|kind| kind.is_dir()));
        let paths: Vec<PathBuf> = others.iter().map(|entry| entry.path()).collect();
        let has_motions = paths.iter().any(|path| files::extension(path) == "amc");
        found.extend(paths.into_iter().filter(|path| match files::extension(path).as_str() {
            "asf" => !has_motions,
            "toml" => meant_contents(path) == Contents::Rig,
            other => EXTENSIONS.contains(&other),
        }));
        check_count(found)?;
        pending.extend(folders.iter().rev().map(|entry| entry.path()));
    }
    let mut own = found.split_off(start);
    if own.iter().any(|path| ["urdf", "xacro"].contains(&&*files::extension(path))) {
        own.retain(|path| !is_robot_part(path.strip_prefix(folder).unwrap_or(path)));
    }
    found.append(&mut own);
    Ok(())
}

/// A robot's meshes are no figures of their own.
fn is_robot_part(path: &Path) -> bool {
    let is_for_meshes = |folder: &std::ffi::OsStr| {
        ["meshes", "visual", "collision"].iter().any(|name| folder.eq_ignore_ascii_case(name))
    };
    ["glb", "gltf"].contains(&&*files::extension(path)) && path.iter().any(is_for_meshes)
}

/// Puts `take2` before `take10`.
fn natural_order(name: &str) -> String {
    let letters: Vec<char> = name.to_lowercase().chars().collect();
    let runs = letters.chunk_by(|a, b| a.is_ascii_digit() && b.is_ascii_digit()).map(String::from_iter);
    runs.map(|run| if run.starts_with(|c: char| c.is_ascii_digit()) { format!("{run:0>20}") } else { run })
        .collect::<String>()
        + name
}

/// Each path without the folders that they all share. Long ones keep only their last folder, if that tells them apart.
pub fn short_names(paths: &[PathBuf]) -> Vec<String> {
    let mut folders = paths.first().into_iter().flat_map(|first| first.ancestors().skip(1));
    let shared = folders.find(|folder| paths.iter().all(|path| path.starts_with(folder))).unwrap_or(Path::new(""));
    let names = |kept: usize| -> Vec<String> {
        let own = paths.iter().map(|path| path.strip_prefix(shared).unwrap_or(path));
        own.map(|path| {
            path.iter().skip(path.iter().count().saturating_sub(kept)).collect::<PathBuf>().to_string_lossy().into()
        })
        .collect()
    };
    Some(names(2))
        .filter(|short| short.iter().collect::<std::collections::HashSet<_>>().len() == short.len())
        .unwrap_or_else(|| names(usize::MAX))
}
