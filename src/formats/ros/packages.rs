//! Finds ROS packages with no ROS, and the files that a robot names in them.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use super::workspace::Workspace;
use crate::formats::context::Context;
use crate::formats::paths::{self, folder_of, written_path};
use crate::formats::source::finder::Finder;
use crate::formats::text::xml;

pub const MISSING_PACKAGES: &str = "These packages were not found; give each with --package NAME=DIR";

/// How far up from the robot's file its workspace may be.
const MOST_ANCESTORS: usize = 6;
/// How far up from it a misnamed file is sought.
const NEAR_ANCESTORS: usize = 3;

pub struct Packages {
    finder: Finder,
    /// The robot file's folder, and those above it.
    ancestors: Vec<PathBuf>,
    /// The robot file's name without its extensions.
    model_name: String,
    known: HashMap<String, Option<PathBuf>>,
    /// The name of each package that was found, by its folder.
    names_of_folders: HashMap<PathBuf, String>,
    given: BTreeMap<String, PathBuf>,
    /// The package that each file stands in.
    owners: HashMap<PathBuf, String>,
    workspace: Workspace,
}

impl Packages {
    pub fn new(file: &Path, given: &BTreeMap<String, PathBuf>, finder: Finder) -> Self {
        Self {
            ancestors: finder.source.real_path(folder_of(file)).ancestors().map(Path::to_owned).collect(),
            model_name: paths::file_name(file).split('.').next().unwrap_or_default().to_owned(),
            known: HashMap::new(),
            names_of_folders: HashMap::new(),
            given: given.clone(),
            owners: HashMap::new(),
            workspace: Workspace::new(finder.source.clone()),
            finder,
        }
    }

    /// The folders of the packages that have been asked for.
    pub fn found(&self) -> impl Iterator<Item = &PathBuf> {
        self.known.values().flatten()
    }

    pub fn find(&mut self, name: &str) -> Option<PathBuf> {
        if !self.known.contains_key(name) {
            let found = self.given.get(name).cloned().or_else(|| self.search(name));
            if let Some(folder) = &found {
                self.names_of_folders.insert(folder.clone(), name.to_owned());
            }
            self.known.insert(name.to_owned(), found);
        }
        self.known[name].clone()
    }

    /// An ancestor that is the package; then their siblings; then the rest of the workspace. A folder whose
    /// package.xml gives it another name comes last.
    fn search(&self, name: &str) -> Option<PathBuf> {
        // Joined to a folder, a path would lead anywhere.
        if name.contains(['/', '\\', ':']) {
            return None;
        }
        let near = &self.ancestors[..self.ancestors.len().min(MOST_ANCESTORS)];
        if let Some(found) = self.ancestors.iter().find_map(|folder| self.as_package(folder, name)) {
            return Some(found);
        }
        if let Some(found) = near.iter().find_map(|folder| self.among_children(folder, name)) {
            return Some(found);
        }
        if let Some(sources) = near.iter().find(|folder| folder.ends_with("src"))
            && let Some(found) = self.workspace.find_below(sources, name)
        {
            return Some(found);
        }
        let mut candidates = self.ancestors.iter().cloned().chain(near.iter().map(|folder| folder.join(name)));
        candidates.find(|folder| self.is_folder_named(folder, name))
    }

    /// The package `name`, if `folder` is that package or is named after it.
    fn as_package(&self, folder: &Path, name: &str) -> Option<PathBuf> {
        match self.workspace.declared_name(folder) {
            Some(declared) if declared == name => Some(folder.to_owned()),
            // A repository often has the name of one of the packages in it.
            None if self.is_folder_named(folder, name) => {
                Some(self.workspace.find_below(folder, name).unwrap_or_else(|| folder.to_owned()))
            }
            _ => None,
        }
    }

    fn among_children(&self, folder: &Path, name: &str) -> Option<PathBuf> {
        if let Some(found) = self.as_package(&folder.join(name), name) {
            return Some(found);
        }
        self.workspace.subfolders(folder).iter().find(|child| self.workspace.declares(child, name)).cloned()
    }

    fn is_folder_named(&self, folder: &Path, name: &str) -> bool {
        folder.file_name().is_some_and(|own| own == name) && self.finder.source.is_folder(folder)
    }

    /// The path that a robot's `filename` stands for, whether or not a file is there.
    pub fn path_of(&mut self, uri: &str) -> Option<PathBuf> {
        let uri = uri.trim().replace('\\', "/");
        match uri.split_once("://") {
            Some(("package" | "model", rest)) => {
                let (name, inside) = rest.split_once('/')?;
                Some(self.find(name)?.join(inside.trim_start_matches('/')))
            }
            Some(("file", _)) | None => Some(self.ancestors[0].join(written_path(&uri))),
            Some(_) => None,
        }
    }

    /// The file that a robot's `filename` stands for, if it is there.
    pub fn resolve(&mut self, uri: &str) -> Option<PathBuf> {
        let path = self.path_of(uri)?;
        self.finder.existing(&path)
    }

    /// Records every file that an element names, whether it is for a link, for Gazebo, or in a macro that is not used.
    pub fn name_files(&mut self, root: &xml::Element, context: &mut Context) {
        let mut names = BTreeSet::new();
        for element in root.descendants() {
            names.extend(element.get("filename"));
            if element.name == "uri" {
                names.insert(&element.text);
            }
        }
        for name in names {
            if let Some(path) = self.path_of(&as_package_uri(name)) {
                context.find(&path);
            }
        }
    }

    /// Learns which files the robot names rightly, so that no other name is guessed to mean one of them.
    pub fn reserve<'a>(&mut self, uris: impl Iterator<Item = &'a str>) {
        for uri in uris.collect::<BTreeSet<_>>() {
            if let Some(path) = self.resolve(uri) {
                self.owners.insert(path, package_of(uri).to_owned());
            }
        }
    }

    /// A file near the robot whose path ends as `uri` does. That finds the meshes of a package that was renamed, or of
    /// a path from the author's machine.
    pub fn guess(&mut self, uri: &str) -> Option<PathBuf> {
        let (uri, package) = (uri.trim().replace('\\', "/"), package_of(uri));
        let (scheme, rest) = uri.split_once("://").unwrap_or(("file", &uri));
        if !["package", "model", "file"].contains(&scheme) {
            return None;
        }
        let tails = std::iter::once(rest).chain(rest.match_indices('/').map(|(slash, _)| &rest[slash + 1..]));
        let tails: Vec<&str> = tails.filter(|tail| !tail.starts_with('/') && tail.contains('/')).collect();
        let path = (tails.iter().find_map(|tail| self.in_ancestors(tail)))
            .or_else(|| tails.iter().find_map(|tail| self.in_mesh_folders(tail)))?;
        // Many packages have a base_link.stl.
        let is_taken = self.owners.get(&path).is_some_and(|owner| owner != package);
        if !package.is_empty() && (is_taken || self.is_in_another_package(&path, package)) {
            return None;
        }
        self.owners.entry(path.clone()).or_insert(package.to_owned());
        Some(path)
    }

    fn in_ancestors(&self, tail: &str) -> Option<PathBuf> {
        self.ancestors.iter().take(NEAR_ANCESTORS).find_map(|folder| self.finder.existing(&folder.join(tail)))
    }

    /// In `meshes`, or in `meshes/MODEL`. Of several models that have such a file, only the robot's own will do.
    fn in_mesh_folders(&self, tail: &str) -> Option<PathBuf> {
        for folder in self.ancestors.iter().take(NEAR_ANCESTORS) {
            let meshes = folder.join("meshes");
            if let Some(file) = self.finder.existing(&meshes.join(tail)) {
                return Some(file);
            }
            let models = self.workspace.subfolders(&meshes);
            let mut found = Vec::new();
            for model in models.iter() {
                if let Some(file) = self.finder.existing(&model.join(tail)) {
                    found.push((model, file));
                }
            }
            if let [(_, only)] = &found[..] {
                return Some(only.clone());
            }
            if let Some(file) = self.own_model(&found) {
                return Some(file);
            }
        }
        None
    }

    /// The file in the folder with the longest name that the robot's own name holds: `ur5e`, not `ur5`, for `ur5e_arm`.
    fn own_model(&self, found: &[(&PathBuf, PathBuf)]) -> Option<PathBuf> {
        let words = |name: &str| format!("_{}_", name.to_lowercase().replace('-', "_"));
        let is_own = |model: &Path| words(&self.model_name).contains(&words(&paths::file_name(model)));
        let own = found.iter().filter(|(model, _)| is_own(model)).max_by_key(|(model, _)| model.as_os_str().len());
        own.map(|(_, file)| file.clone())
    }

    fn is_in_another_package(&self, path: &Path, package: &str) -> bool {
        let mut holders = path.ancestors().filter(|folder| self.names_of_folders.contains_key(*folder));
        holders.any(|folder| self.names_of_folders[folder] != package && self.workspace.declared_name(folder).is_some())
    }
}

/// Turns xacro's `$(find name)/…` into `package://name/…`, for a name that has not been expanded.
pub fn as_package_uri(name: &str) -> String {
    match name.trim().trim_start_matches("file://").strip_prefix("$(find ") {
        Some(rest) => format!("package://{}", rest.replacen(')', "", 1)),
        None => name.to_owned(),
    }
}

/// Empty for a plain path.
pub fn package_of(uri: &str) -> &str {
    let rest = ["package://", "model://"].into_iter().find_map(|scheme| uri.trim().strip_prefix(scheme));
    rest.and_then(|rest| rest.split(['/', '\\']).next()).unwrap_or_default()
}
