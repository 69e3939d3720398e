//! The files that inputs name, found without parsing them. A reader stops at a fault and passes over what it has no use
//! for, so its own list can lack the texture of a damaged file, or of a mesh that a condition leaves out.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::context::Context;
use super::packages::{Packages, as_package_uri};
use super::paths::{folder_of, real_path, unescape_uri};
use super::{Listings, files, text};
use crate::rig::OpenOptions;

/// The extensions of files that can name others.
const NAMING: [&str; 13] =
    ["urdf", "xacro", "xml", "toml", "obj", "mtl", "ply", "dae", "gltf", "glb", "vrm", "vrma", "fbx"];
const GLTF: [&str; 4] = ["gltf", "glb", "vrm", "vrma"];
/// These write a name as the last word of a line.
const UNQUOTED: [&str; 3] = ["obj", "mtl", "ply"];

/// Whether one of `inputs` names the existing file `target`, itself or through other files.
pub fn leads_to(inputs: &[&Path], target: &Path) -> bool {
    let can_name = |file: &Path| NAMING.contains(&&*files::extension(file));
    let mut seen: BTreeSet<PathBuf> = inputs.iter().filter(|file| can_name(file)).map(|file| file.into()).collect();
    let (mut pending, listings) = (Vec::from_iter(seen.clone()), Listings::default());
    let mut extensions = BTreeSet::from(NAMING.map(String::from));
    extensions.insert(files::extension(target));
    while let Some(file) = pending.pop() {
        for named in named_by(&file, &extensions, &listings) {
            if named == target {
                return true;
            }
            if can_name(&named) && seen.insert(named.clone()) {
                pending.push(named);
            }
        }
    }
    false
}

/// The real paths of the existing files that `file` names and that have one of these extensions.
fn named_by(file: &Path, extensions: &BTreeSet<String>, listings: &Listings) -> Vec<PathBuf> {
    let mut context = Context::new(file, &OpenOptions::default(), listings);
    let Ok(bytes) = context.read(file) else { return Vec::new() };
    let mut packages = Packages::new(file, &Default::default(), context.finder.clone());
    let mut found = Vec::new();
    for name in names_in(&bytes, &files::extension(file), extensions) {
        let uri = as_package_uri(&unescape_uri(&name));
        let path = packages.resolve(&uri).or_else(|| packages.guess(&uri));
        found.extend(path.or_else(|| context.find_texture(folder_of(file), &name)).map(|path| real_path(&path)));
    }
    found
}

fn names_in(bytes: &[u8], format: &str, extensions: &BTreeSet<String>) -> BTreeSet<String> {
    const LONGEST_EXTENSION: usize = 5;
    const MOST_WORDS_BEFORE_NAME: usize = 20;
    let pieces = bytes.split(|byte| b"\"'<>".contains(byte) || byte.is_ascii_control()).map(<[u8]>::trim_ascii);
    let (mut names, mut previous) = (BTreeSet::new(), &b""[..]);
    for piece in pieces.filter(|piece| !matches!(piece, [] | [b':'])) {
        // In glTF, an image that is inside the file may have a file's name too.
        let key = std::mem::replace(&mut previous, piece);
        if GLTF.contains(&format) && key != b"uri" {
            continue;
        }
        let end = &piece[piece.len().saturating_sub(LONGEST_EXTENSION + 1)..];
        let Some(dot) = end.iter().rposition(|&byte| byte == b'.') else { continue };
        if !str::from_utf8(&end[dot + 1..]).is_ok_and(|own| extensions.contains(&own.to_ascii_lowercase())) {
            continue;
        }
        let piece = text::decode(piece).0;
        // A comment may well hold the command that draws its file.
        if piece.starts_with('#') {
            continue;
        }
        if UNQUOTED.contains(&format) {
            // The name may have spaces, and options may come before it.
            for (space, _) in piece.match_indices(' ').take(MOST_WORDS_BEFORE_NAME) {
                names.insert(piece[space + 1..].to_owned());
            }
        }
        names.insert(piece.into_owned());
    }
    names
}
