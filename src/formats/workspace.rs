//! The folders of a ROS workspace, and the names that their manifests give them.

use std::cell::RefCell;
use std::collections::{HashMap, VecDeque};
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::{files, xml};

/// A folder with more entries is a home or a downloads folder, not a workspace, so manifests are not read there.
const MOST_SIBLINGS: usize = 500;

/// Folders and their manifests, each read once.
#[derive(Default)]
pub struct Workspace {
    subfolders: RefCell<HashMap<OsString, Rc<[PathBuf]>>>,
    declared_names: RefCell<HashMap<OsString, Option<String>>>,
}

impl Workspace {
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
        let list = || {
            let entries = std::fs::read_dir(folder).into_iter().flatten().flatten().take(MOST_SIBLINGS + 1);
            let mut children: Vec<PathBuf> = entries.map(|entry| entry.path()).collect();
            let is_small = children.len() <= MOST_SIBLINGS;
            children.retain(|child| is_small && !files::name(child).starts_with('.') && child.is_dir());
            children.sort();
            children.into()
        };
        self.subfolders.borrow_mut().entry(folder.into()).or_insert_with(list).clone()
    }

    pub fn declares(&self, folder: &Path, name: &str) -> bool {
        self.declared_name(folder).as_deref() == Some(name)
    }

    /// The name in the folder's package.xml.
    pub fn declared_name(&self, folder: &Path) -> Option<String> {
        let read = || {
            let path = folder.join("package.xml");
            Some(xml::parse(&path, files::read_text(&path).ok()?).ok()?.child("name")?.text.trim().to_owned())
        };
        self.declared_names.borrow_mut().entry(folder.into()).or_insert_with(read).clone()
    }
}
