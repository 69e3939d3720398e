//! What a reader has besides its own bytes: the files that those name, and the load report.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{Progress, files};
use crate::error::bail;
use crate::rig::{OpenOptions, Shape, Texture};
use crate::{Result, words};

#[derive(Default)]
pub struct Context {
    pub options: OpenOptions,
    pub progress: Progress,
    /// The other files that were read.
    pub files: Vec<PathBuf>,
    pub meshes: BTreeMap<PathBuf, Vec<Shape>>,
    textures: HashMap<PathBuf, Option<Arc<Texture>>>,
    /// Each note once, with the things that it is about.
    notes: Vec<(String, Vec<String>)>,
}

impl Context {
    pub fn note(&mut self, note: impl Into<String>) {
        self.subjects(note.into());
    }

    /// Adds a name to a note that lists names, so that forty missing meshes make one line.
    pub fn note_about(&mut self, note: impl Into<String>, name: &str) {
        let subjects = self.subjects(note.into());
        if !subjects.iter().rev().take(1000).any(|known| known == name) {
            subjects.push(name.to_owned());
        }
    }

    fn subjects(&mut self, note: String) -> &mut Vec<String> {
        const MOST_NOTES: usize = 200;
        let note = if self.notes.len() < MOST_NOTES { note } else { "There were more faults like those".into() };
        let index = self.notes.iter().position(|known| known.0 == note).unwrap_or(self.notes.len());
        if index == self.notes.len() {
            self.notes.push((note, Vec::new()));
        }
        &mut self.notes[index].1
    }

    pub fn take_notes(&mut self) -> Vec<String> {
        let sentence = |(note, names): (String, Vec<String>)| {
            if names.is_empty() { note } else { format!("{note}: {}.", words::list_up_to(100, &names)) }
        };
        // What is missing from the picture matters most.
        self.notes.sort_by_key(|note| !note.0.contains("laceholder"));
        self.notes.drain(..).map(sentence).collect()
    }

    pub fn unique_names(&mut self, names: &mut [String]) {
        words::make_unique(names).iter().for_each(|name| self.note_about("Repeated names were given a suffix", name));
    }

    /// Reads a file that another one names.
    pub fn read(&mut self, path: &Path) -> Result<Vec<u8>> {
        if cfg!(windows)
            && path.to_string_lossy().replace('/', "\\").starts_with("\\\\")
            && !path.to_string_lossy().starts_with("\\\\?\\")
        {
            bail!("network paths are never read");
        }
        let bytes = files::read(path).map_err(|error| error.in_file(path))?;
        if !self.files.iter().any(|known| known == path) {
            self.files.push(path.to_owned());
        }
        files::refuse_lfs_pointer(&bytes).map_err(|error| error.in_file(path))?;
        Ok(bytes)
    }

    pub fn read_text(&mut self, path: &Path) -> Result<String> {
        Ok(encoding_rs::UTF_8.decode(&self.read(path)?).0.into_owned())
    }

    /// An image that a file in `folder` names. If it is not where the name says, it is sought near that file.
    pub fn texture_file(&mut self, folder: &Path, name: &str) -> Option<Arc<Texture>> {
        let name = name.trim().trim_start_matches("file://").replace('\\', "/");
        let base = name.rsplit('/').next().unwrap_or_default();
        let nearby = ["", "textures", "Textures", "../textures", "../materials/textures"]
            .map(|near| folder.join(near).join(base));
        let named = Some(folder.join(&name)).filter(|_| !name.starts_with("//"));
        let Some(path) = named.into_iter().chain(nearby).find_map(|path| files::existing(&path)) else {
            self.note_about("These textures were not found, so plain colours are shown", base);
            return None;
        };
        if !self.textures.contains_key(&path) {
            let bytes = self.read(&path);
            let texture = self.texture(base, bytes).map(Arc::new);
            self.textures.insert(path.clone(), texture);
        }
        self.textures[&path].clone()
    }

    pub fn texture(&mut self, name: &str, bytes: Result<Vec<u8>>) -> Option<Texture> {
        let texture = bytes.and_then(|bytes| Texture::new(name.to_owned(), bytes));
        texture.map_err(|error| self.note_about(format!("These textures are left out ({})", error.message), name)).ok()
    }
}

pub fn folder_of(file: &Path) -> &Path {
    file.parent().unwrap_or(Path::new(""))
}

pub fn unescape_uri(uri: &str) -> String {
    percent_encoding::percent_decode_str(uri).decode_utf8_lossy().into_owned()
}
