//! The files that inputs name, found without parsing them. A reader stops at a fault and passes over what it has no use
//! for, so its own list can lack the texture of a damaged file, or of a mesh that a condition leaves out.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::context::Context;
use super::paths::{self, folder_of, unescape_uri};
use super::readers::{self, Naming};
use super::ros::packages::{Packages, as_package_uri};
use super::source::listings::CachedSource;
use super::text;
use crate::rig::OpenOptions;

/// The files that can name others, among those that are read only as parts of a model.
const MESH_FILES: [(&str, Naming); 4] =
    [("obj", Naming::Unquoted), ("mtl", Naming::Unquoted), ("ply", Naming::Unquoted), ("dae", Naming::Quoted)];

/// The extension of every kind of file that can name others, and how it does.
fn namings() -> impl Iterator<Item = (&'static str, Naming)> {
    let mut namings = MESH_FILES.to_vec();
    for reader in readers::all() {
        if let Some(naming) = reader.naming {
            namings.extend(reader.extensions.iter().map(|&extension| (extension, naming)));
        }
    }
    namings.into_iter()
}

fn naming_of(file: &Path) -> Option<Naming> {
    let extension = paths::extension(file);
    namings().find(|(own, _)| *own == extension).map(|(_, naming)| naming)
}

/// Whether one of `inputs` names the existing file `target`, itself or through other files.
pub fn leads_to(inputs: &[&Path], target: &Path, source: &CachedSource) -> bool {
    let mut seen: BTreeSet<PathBuf> = inputs.iter().map(PathBuf::from).collect();
    let mut pending = Vec::from_iter(seen.clone());
    let mut extensions: BTreeSet<String> = namings().map(|(extension, _)| extension.to_owned()).collect();
    extensions.insert(paths::extension(target));
    while let Some(file) = pending.pop() {
        for named in named_by(&file, &extensions, source) {
            if named == target {
                return true;
            }
            if seen.insert(named.clone()) {
                pending.push(named);
            }
        }
    }
    false
}

/// The real paths of the existing files that `file` names and that have one of these extensions.
fn named_by(file: &Path, extensions: &BTreeSet<String>, source: &CachedSource) -> Vec<PathBuf> {
    let Some(naming) = naming_of(file) else { return Vec::new() };
    let mut context = Context::new(file, &OpenOptions::default(), source);
    let Ok(bytes) = context.read(file) else { return Vec::new() };
    let mut packages = Packages::new(file, &Default::default(), context.finder.clone());
    let mut found = Vec::new();
    for name in names_in(&bytes, naming, extensions) {
        let uri = as_package_uri(&unescape_uri(&name));
        let in_package = packages.resolve(&uri).or_else(|| packages.guess(&uri));
        if let Some(path) = in_package.or_else(|| context.find_texture(folder_of(file), &name)) {
            found.push(source.real_path(&path));
        }
    }
    found
}

fn names_in(bytes: &[u8], naming: Naming, extensions: &BTreeSet<String>) -> BTreeSet<String> {
    const MOST_WORDS_BEFORE_NAME: usize = 20;
    let pieces = bytes.split(|byte| b"\"'<>".contains(byte) || byte.is_ascii_control()).map(<[u8]>::trim_ascii);
    let mut names = BTreeSet::new();
    let mut previous = &b""[..];
    for piece in pieces.filter(|piece| !matches!(piece, [] | [b':'])) {
        // In glTF, an image that is inside the file may have a file's name too.
        let key = std::mem::replace(&mut previous, piece);
        if (naming == Naming::JsonUri && key != b"uri") || !ends_in_one_of(piece, extensions) {
            continue;
        }
        let piece = text::decode(piece).0;
        // A comment may well hold the command that draws its file.
        if piece.starts_with('#') {
            continue;
        }
        if naming == Naming::Unquoted {
            // The name may have spaces, and options may come before it.
            for (space, _) in piece.match_indices(' ').take(MOST_WORDS_BEFORE_NAME) {
                names.insert(piece[space + 1..].to_owned());
            }
        }
        names.insert(piece.into_owned());
    }
    names
}

fn ends_in_one_of(piece: &[u8], extensions: &BTreeSet<String>) -> bool {
    const LONGEST_EXTENSION: usize = 5;
    let end = &piece[piece.len().saturating_sub(LONGEST_EXTENSION + 1)..];
    let Some(dot) = end.iter().rposition(|&byte| byte == b'.') else { return false };
    str::from_utf8(&end[dot + 1..]).is_ok_and(|own| extensions.contains(&own.to_ascii_lowercase()))
}
