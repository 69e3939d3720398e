//! The folders that belong to a model. What it takes from anywhere else may be private.

use std::path::{Path, PathBuf};

use super::listings::CachedSource;
use crate::formats::paths::folder_of;

/// What models call the folders that they keep beside their own.
const ASSET_FOLDERS: [&str; 20] = [
    "assets",
    "collision",
    "dae",
    "fbx",
    "glb",
    "gltf",
    "maps",
    "material",
    "materials",
    "mesh",
    "meshes",
    "obj",
    "ply",
    "sourceimages",
    "stl",
    "texture",
    "textures",
    "urdf",
    "visual",
    "xacro",
];

/// A folder that holds one of these is a robot's package, with or without a manifest.
const DESCRIPTION_FOLDERS: [&str; 2] = ["urdf", "xacro"];

/// Every path here has had its links followed, so a link cannot bring a file inside.
#[derive(Default)]
pub struct OwnFolders {
    source: CachedSource,
    /// Folders whose whole contents are the model's.
    whole: Vec<PathBuf>,
    /// Folders of which only the [`ASSET_FOLDERS`] are.
    shared: Vec<PathBuf>,
}

impl OwnFolders {
    pub fn new(source: CachedSource) -> Self {
        Self { source, whole: Vec::new(), shared: Vec::new() }
    }

    fn is_description(&self, folder: &Path) -> bool {
        DESCRIPTION_FOLDERS.iter().any(|name| self.source.is_folder(&folder.join(name)))
    }

    /// The model's folder, those beside it, and the package that it stands in.
    pub fn add_model(&mut self, file: &Path) {
        for folder in [self.source.real_path(folder_of(file)), folder_of(&self.source.real_path(file)).to_owned()] {
            if let Some(package) = folder.ancestors().find(|above| self.source.is_file(&above.join("package.xml"))) {
                self.add_package(package);
            }
            let descriptions =
                folder.ancestors().find(|above| DESCRIPTION_FOLDERS.iter().any(|name| above.ends_with(name)));
            if let Some(descriptions) = descriptions {
                self.add_package(folder_of(descriptions));
            }
            if self.is_description(folder_of(&folder)) {
                self.add_package(folder_of(&folder));
            }
            self.shared.push(folder_of(&folder).to_owned());
            self.whole.push(folder);
        }
    }

    /// A folder that the user gave.
    pub fn add_chosen(&mut self, folder: &Path) {
        self.whole.push(self.source.real_path(folder));
        self.add_package(folder);
    }

    /// A model can call any folder a package. So only one with a manifest is trusted whole, and of the others only the
    /// subfolders that packages usually have.
    pub fn add_package(&mut self, folder: &Path) {
        let manifest = folder.join("package.xml");
        if self.source.is_file(&manifest) {
            self.whole.push(self.source.real_path(folder));
            // An installed package may be a folder of links into its source.
            let real_manifest = self.source.real_path(&manifest);
            if real_manifest.ends_with("package.xml") {
                self.whole.push(folder_of(&real_manifest).to_owned());
            }
        } else if self.is_description(folder) {
            self.shared.push(self.source.real_path(folder));
            // Anywhere else, folders of these names may hold secrets or the user's own work.
            self.whole.extend(["config", "robots"].map(|name| self.source.real_path(folder).join(name)));
        } else {
            self.whole.push(self.source.real_path(folder).join("meshes"));
        }
    }

    /// A hidden file or folder is never the model's, since a model may have been saved in a home folder.
    pub fn contains(&self, file: &Path) -> bool {
        let file = self.source.real_path(file);
        self.whole.iter().any(|folder| visible_path_in(folder, &file).is_some())
            || self.shared.iter().any(|folder| visible_path_in(folder, &file).is_some_and(starts_in_asset_folder))
    }
}

/// The path from `folder` to `file`, if the file is below it and no part of that path is hidden.
fn visible_path_in<'a>(folder: &Path, file: &'a Path) -> Option<&'a Path> {
    let rest = file.strip_prefix(folder).ok()?;
    let is_hidden = rest.iter().any(|part| part.as_encoded_bytes().starts_with(b"."));
    if is_hidden { None } else { Some(rest) }
}

fn starts_in_asset_folder(path: &Path) -> bool {
    path.iter().next().is_some_and(|first| ASSET_FOLDERS.iter().any(|name| first.eq_ignore_ascii_case(name)))
}
