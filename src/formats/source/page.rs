//! In a browser, the disk is the files that the page has been given. `web/files.js` holds them, outside this memory.

use std::path::{Path, PathBuf};

use wasm_bindgen::prelude::*;

use super::memory::from_root;
use super::{FolderEntry, PathKind, Source};
use crate::Result;
use crate::error::bail;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_namespace = PageFiles, js_name = isFolder)]
    fn is_folder(path: &str) -> bool;
    #[wasm_bindgen(js_namespace = PageFiles, js_name = sizeOf)]
    fn size_of_file(path: &str) -> Option<f64>;
    #[wasm_bindgen(js_namespace = PageFiles)]
    fn read(path: &str) -> Option<Vec<u8>>;
    #[wasm_bindgen(js_namespace = PageFiles)]
    fn list(folder: &str) -> Vec<String>;
    #[wasm_bindgen(js_namespace = PageFiles, js_name = whyMissing)]
    fn why_missing(path: &str) -> String;
}

/// The files that the page has been given. Relative paths start from their root.
#[derive(Debug, Clone, Copy, Default)]
pub struct Disk;

/// The name by which the page knows a file.
pub fn page_path(path: &Path) -> String {
    from_root(path).to_string_lossy().trim_start_matches('/').to_owned()
}

impl Source for Disk {
    fn kind(&self, path: &Path) -> Result<PathKind> {
        let path = page_path(path);
        if is_folder(&path) {
            return Ok(PathKind::Folder);
        }
        let Some(length) = size_of_file(&path) else { bail!(kind: Unavailable, "{}", why_missing(&path)) };
        Ok(PathKind::File { length: length as u64 })
    }

    fn read(&self, path: &Path, length: u64, _report_share: &dyn Fn(f32)) -> Result<Vec<u8>> {
        let path = page_path(path);
        let Some(mut bytes) = read(&path) else { bail!(kind: Unavailable, "{}", why_missing(&path)) };
        bytes.truncate(usize::try_from(length).unwrap_or(usize::MAX));
        Ok(bytes)
    }

    fn list(&self, folder: &Path) -> Result<Box<dyn Iterator<Item = FolderEntry> + '_>> {
        let folder = folder.to_owned();
        Ok(Box::new(
            list(&page_path(&folder)).into_iter().map(move |name| FolderEntry {
                is_folder: is_folder(&page_path(&folder.join(&name))),
                name: name.into(),
            }),
        ))
    }

    fn absolute(&self, path: &Path) -> PathBuf {
        from_root(path)
    }

    fn real_path(&self, path: &Path) -> PathBuf {
        from_root(path)
    }

    fn variable(&self, _name: &str) -> Option<String> {
        None
    }
}

pub fn real_path(path: &Path) -> PathBuf {
    from_root(path)
}
