//! The folders of a ROS workspace, and the names that their manifests give them.

use std::cell::RefCell;
use std::collections::{HashMap, VecDeque};
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use crate::formats::source::listings::CachedSource;
use crate::formats::text::xml;

/// A folder with more entries is a home or a downloads folder, not a workspace, so manifests are not read there.
const MOST_SIBLINGS: usize = 500;

/// Folders and their manifests, each read once.
pub struct Workspace {
    source: CachedSource,
    subfolders: RefCell<HashMap<OsString, Rc<[PathBuf]>>>,
    declared_names: RefCell<HashMap<OsString, Option<String>>>,
}

impl Workspace {
    pub fn new(source: CachedSource) -> Self {
        Self { source, subfolders: RefCell::default(), declared_names: RefCell::default() }
    }

    /// A workspace keeps each repository's packages in a folder of its own, or deeper.
    pub fn find_below(&self, top: &Path, name: &str) -> Option<PathBuf> {
        let mut pending = VecDeque::from([top.to_owned()]);
        for _ in 0..MOST_SIBLINGS {
            for child in self.subfolders(&pending.pop_front()?).iter() {
                match self.declared_name(child) {
                    Some(declared) if declared == name => return Some(child.clone()),
                    Some(_) => {}
                    None => pending.push_back(child.clone()),
                }
            }
        }
        None
    }

    pub fn subfolders(&self, folder: &Path) -> Rc<[PathBuf]> {
        self.subfolders.borrow_mut().entry(folder.into()).or_insert_with(|| self.list_subfolders(folder).into()).clone()
    }

    fn list_subfolders(&self, folder: &Path) -> Vec<PathBuf> {
        let entries: Vec<_> = self.source.list(folder).into_iter().flatten().take(MOST_SIBLINGS + 1).collect();
        if entries.len() > MOST_SIBLINGS {
            return Vec::new();
        }
        let mut children = Vec::new();
        for entry in entries {
            let child = folder.join(&entry.name);
            if !entry.name.as_encoded_bytes().starts_with(b".") && self.source.is_folder(&child) {
                children.push(child);
            }
        }
        children.sort();
        children
    }

    pub fn declares(&self, folder: &Path, name: &str) -> bool {
        self.declared_name(folder).as_deref() == Some(name)
    }

    /// The name in the folder's package.xml.
    pub fn declared_name(&self, folder: &Path) -> Option<String> {
        let read = || {
            let path = folder.join("package.xml");
            Some(xml::parse(&path, self.source.read_text(&path).ok()?).ok()?.child("name")?.text.trim().to_owned())
        };
        self.declared_names.borrow_mut().entry(folder.into()).or_insert_with(read).clone()
    }
}
