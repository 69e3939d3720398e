//! Finds ROS packages with no ROS.

use std::collections::{BTreeMap, BTreeSet, HashMap, VecDeque};
use std::path::{Path, PathBuf};

use super::context::folder_of;
use super::{files, xml};

/// How far up from the robot's file its workspace may be.
const MOST_ANCESTORS: usize = 6;
/// A folder with more entries is a home or a downloads folder, not a workspace, so manifests are not read there.
const MOST_SIBLINGS: usize = 500;

pub struct Packages {
    /// The robot file's folder, and those above it.
    ancestors: Vec<PathBuf>,
    known: HashMap<String, Option<PathBuf>>,
    given: BTreeMap<String, PathBuf>,
    /// The package that each file stands in.
    owners: HashMap<PathBuf, String>,
}

impl Packages {
    pub fn new(file: &Path, given: &BTreeMap<String, PathBuf>) -> Self {
        let folder = folder_of(file).join(".").canonicalize().unwrap_or_else(|_| folder_of(file).to_owned());
        Self {
            ancestors: folder.ancestors().map(Path::to_owned).collect(),
            known: HashMap::new(),
            given: given.clone(),
            owners: HashMap::new(),
        }
    }

    /// What the user gave; then an ancestor that is the package; then their siblings; then the rest of the
    /// workspace. A folder whose package.xml gives it another name comes last.
    pub fn find(&mut self, name: &str) -> Option<PathBuf> {
        let (ancestors, given) = (&self.ancestors, &self.given);
        let is_declared = |folder: &PathBuf| manifest_name(folder).as_deref() == Some(name);
        let is_called_so = |folder: &PathBuf| folder.file_name().is_some_and(|own| own == name) && folder.is_dir();
        let as_package = |folder: &PathBuf| match manifest_name(folder) {
            Some(declared) => (declared == name).then(|| folder.clone()),
            // A repository often has the name of one of the packages in it.
            None => is_called_so(folder).then(|| find_below(folder, is_declared).unwrap_or_else(|| folder.clone())),
        };
        let among_children = |folder: &PathBuf| {
            as_package(&folder.join(name)).or_else(|| subfolders(folder).into_iter().find(is_declared))
        };
        let near = || ancestors.iter().take(MOST_ANCESTORS);
        let search = || {
            (given.get(name).cloned())
                .or_else(|| ancestors.iter().find_map(as_package))
                .or_else(|| near().find_map(among_children))
                .or_else(|| find_below(near().find(|folder| folder.ends_with("src"))?, is_declared))
                .or_else(|| ancestors.iter().cloned().chain(near().map(|folder| folder.join(name))).find(is_called_so))
        };
        self.known.entry(name.to_owned()).or_insert_with(search).clone()
    }

    /// The file that a robot's `filename` names, if it is there.
    pub fn resolve(&mut self, uri: &str) -> Option<PathBuf> {
        let uri = uri.trim().replace('\\', "/");
        let (scheme, rest) = uri.split_once("://").unwrap_or(("file", &uri));
        match (scheme, rest.split_once('/')) {
            ("package" | "model", Some((name, inside))) => {
                files::existing(&self.find(name)?.join(inside.trim_start_matches('/')))
            }
            ("file", _) if !rest.starts_with("//") => files::existing(&self.ancestors[0].join(rest)),
            _ => None,
        }
    }

    /// Learns which files the robot names rightly, so that no other name is guessed to mean one of them.
    pub fn reserve<'a>(&mut self, uris: impl Iterator<Item = &'a str>) {
        for uri in uris.collect::<BTreeSet<_>>() {
            let path = self.resolve(uri);
            self.owners.extend(path.map(|path| (path, package_of(uri).to_owned())));
        }
    }

    /// A package that was renamed, or a path from its author's machine, still ends the same way near this file.
    pub fn guess(&mut self, uri: &str) -> Option<PathBuf> {
        let (uri, package) = (uri.trim().replace('\\', "/"), package_of(uri));
        let (scheme, rest) = uri.split_once("://").unwrap_or(("file", &uri));
        if !["package", "model", "file"].contains(&scheme) || rest.starts_with("//") {
            return None;
        }
        let tails = std::iter::once(rest).chain(rest.match_indices('/').map(|(slash, _)| &rest[slash + 1..]));
        let tails = tails.filter(|tail| !tail.starts_with('/') && tail.contains('/'));
        let mut near = tails.flat_map(|tail| self.ancestors.iter().take(3).map(move |folder| folder.join(tail)));
        let path = near.find_map(|path| files::existing(&path))?;
        // Many packages have a base_link.stl.
        let is_in_another = |(name, folder): (&String, &Option<PathBuf>)| {
            name != package
                && folder.as_ref().is_some_and(|folder| path.starts_with(folder) && manifest_name(folder).is_some())
        };
        let is_taken = self.owners.get(&path).is_some_and(|owner| owner != package);
        if !package.is_empty() && (is_taken || self.known.iter().any(is_in_another)) {
            return None;
        }
        self.owners.entry(path.clone()).or_insert(package.to_owned());
        Some(path)
    }
}

/// Empty for a plain path.
pub fn package_of(uri: &str) -> &str {
    let rest = ["package://", "model://"].into_iter().find_map(|scheme| uri.trim().strip_prefix(scheme));
    rest.and_then(|rest| rest.split(['/', '\\']).next()).unwrap_or_default()
}

/// A workspace keeps each repository's packages in a folder of its own, or deeper.
fn find_below(workspace: &Path, has_name: impl Fn(&PathBuf) -> bool) -> Option<PathBuf> {
    let mut pending = VecDeque::from([workspace.to_owned()]);
    for _ in 0..MOST_SIBLINGS {
        for child in subfolders(&pending.pop_front()?) {
            if !child.join("package.xml").is_file() {
                pending.push_back(child);
            } else if has_name(&child) {
                return Some(child);
            }
        }
    }
    None
}

fn subfolders(folder: &Path) -> Vec<PathBuf> {
    let entries = std::fs::read_dir(folder).into_iter().flatten().flatten().take(MOST_SIBLINGS + 1);
    let mut children: Vec<PathBuf> = entries.map(|entry| entry.path()).collect();
    let is_shown = |child: &PathBuf| child.file_name().is_some_and(|name| !name.as_encoded_bytes().starts_with(b"."));
    let is_small = children.len() <= MOST_SIBLINGS;
    children.retain(|child| is_small && is_shown(child) && child.is_dir());
    children.sort();
    children
}

fn manifest_name(folder: &Path) -> Option<String> {
    let path = folder.join("package.xml");
    Some(xml::parse(&path, files::read_text(&path).ok()?).ok()?.child("name")?.text.trim().to_owned())
}
