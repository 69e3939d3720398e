//! Finds ROS packages with no ROS.

use std::collections::{BTreeMap, HashMap};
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
}

impl Packages {
    pub fn new(file: &Path, given: &BTreeMap<String, PathBuf>) -> Self {
        let folder = folder_of(file).join(".").canonicalize().unwrap_or_else(|_| folder_of(file).to_owned());
        Self {
            ancestors: folder.ancestors().map(Path::to_owned).collect(),
            known: HashMap::new(),
            given: given.clone(),
        }
    }

    /// An ancestor with that name, or whose package.xml has it; then their siblings; then what the user gave.
    pub fn find(&mut self, name: &str) -> Option<PathBuf> {
        let (ancestors, given) = (&self.ancestors, &self.given);
        let has_name = |folder: &PathBuf| {
            folder.file_name().is_some_and(|own| own == name) || manifest_name(folder).as_deref() == Some(name)
        };
        let among_children = |folder: &PathBuf| {
            let listed = || {
                let mut children: Vec<PathBuf> = std::fs::read_dir(folder)
                    .ok()?
                    .flatten()
                    .map(|entry| entry.path())
                    .take(MOST_SIBLINGS + 1)
                    .collect();
                children.sort();
                children
                    .iter()
                    .filter(|_| children.len() <= MOST_SIBLINGS)
                    .find(|child| child.is_dir() && has_name(child))
                    .cloned()
            };
            Some(folder.join(name)).filter(|child| child.is_dir() && !name.is_empty()).or_else(listed)
        };
        let search = || {
            let own = ancestors.iter().find(|folder| has_name(folder)).cloned();
            own.or_else(|| ancestors.iter().take(MOST_ANCESTORS).find_map(among_children))
                .or_else(|| given.get(name).cloned())
        };
        self.known.entry(name.to_owned()).or_insert_with(search).clone()
    }

    /// The file that a robot's `filename` means, if it is there.
    pub fn resolve(&mut self, uri: &str) -> Option<PathBuf> {
        let uri = uri.trim().replace('\\', "/");
        let (scheme, rest) = uri.split_once("://").unwrap_or(("file", &uri));
        let direct = match (scheme, rest.split_once('/')) {
            ("package" | "model", Some((name, inside))) => {
                let folders = [self.find(name), self.given.get(name).cloned()];
                folders.into_iter().flatten().map(|folder| folder.join(inside.trim_start_matches('/'))).collect()
            }
            ("file", _) if !rest.starts_with("//") => vec![self.ancestors[0].join(rest)],
            _ => return None,
        };
        // A package that was renamed, or a path from its author's machine, still ends the same way near this file.
        let tails = std::iter::once(rest)
            .chain(rest.match_indices('/').map(|(slash, _)| &rest[slash + 1..]))
            .filter(|tail| !tail.starts_with('/'));
        let near = tails
            .filter(|tail| tail.contains('/'))
            .flat_map(|tail| self.ancestors.iter().take(3).map(move |folder| folder.join(tail)));
        direct.into_iter().chain(near).find_map(|path: PathBuf| files::existing(&path))
    }
}

fn manifest_name(folder: &Path) -> Option<String> {
    let path = folder.join("package.xml");
    Some(xml::parse(&path, files::read_text(&path).ok()?).ok()?.child("name")?.text.trim().to_owned())
}
