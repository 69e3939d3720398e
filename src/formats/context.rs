//! What a reader has besides its own bytes: the files that those name, and the load report.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use encoding_rs::Encoding;

use super::arrays::BodyModels;
use super::loader::Loader;
use super::paths::{self, written_path};
use super::progress::Progress;
use super::source::finder::Finder;
use super::source::listings::CachedSource;
use super::source::own_folders::OwnFolders;
use super::text::{self, xml};
use crate::error::bail;
use crate::rig::{
    Asset, ImageFile, Inputs, MeshFile, Note, NoteKind, OpenOptions, OptionsTaken, OutsideData, Report, Texture,
};
use crate::{Error, Result, words};

/// Where a texture is sought if it is not where its name says.
const TEXTURE_FOLDERS: [&str; 5] = ["", "textures", "Textures", "../textures", "../materials/textures"];

#[derive(Default)]
pub struct Context {
    pub options: OpenOptions,
    /// The reader marks those that it has a use for.
    pub takes: OptionsTaken,
    pub body_models: BodyModels,
    pub progress: Progress,
    pub finder: Finder,
    pub own_folders: OwnFolders,
    pub meshes: BTreeMap<PathBuf, MeshFile>,
    images: HashMap<PathBuf, Option<Arc<ImageFile>>>,
    /// By the addresses of their images.
    textures: HashMap<Vec<usize>, Vec<Arc<Texture>>>,
    report: Report,
    /// The file that was opened.
    opened: PathBuf,
    inputs: Inputs,
    /// For each other file that was read, whether it gave only shapes.
    gave_only_shapes: HashMap<PathBuf, bool>,
    is_reading_shapes: bool,
}

impl Context {
    pub fn new(opened: &Path, options: &OpenOptions, source: &CachedSource) -> Self {
        let chosen = [opened].into_iter().chain(options.packages.values().map(PathBuf::as_path));
        Self {
            options: options.clone(),
            finder: Finder::new(source.clone(), chosen),
            own_folders: OwnFolders::new(source.clone()),
            opened: opened.to_owned(),
            inputs: Inputs { read: vec![opened.to_owned()], ..Inputs::default() },
            ..Self::default()
        }
    }

    /// For looking at files that are not inputs. A file that gives data is read with [`read`](Self::read).
    pub fn source(&self) -> &CachedSource {
        &self.finder.source
    }

    pub fn note(&mut self, kind: NoteKind, text: impl Into<String>) {
        self.report.note(self.effective_kind(kind), text);
    }

    /// Adds a name to a note that lists names.
    pub fn note_about(&mut self, kind: NoteKind, text: impl Into<String>, name: &str) {
        self.report.note_about(self.effective_kind(kind), text, name);
    }

    /// Nothing in a mesh file can move a node of the rig that uses it.
    fn effective_kind(&self, kind: NoteKind) -> NoteKind {
        if self.is_reading_shapes && kind == NoteKind::Numbers { NoteKind::Detail } else { kind }
    }

    pub fn unique_names(&mut self, names: &mut [String]) {
        for name in words::make_unique(names) {
            self.note_renamed(&name);
        }
    }

    pub fn note_renamed(&mut self, name: &str) {
        self.note_about(NoteKind::Detail, "Repeated names were given a suffix", name);
    }

    /// Runs `read`, whose files give only meshes and textures.
    pub fn reading_shapes<T>(&mut self, read: impl FnOnce(&mut Self) -> T) -> T {
        let before = std::mem::replace(&mut self.is_reading_shapes, true);
        let outcome = read(self);
        self.is_reading_shapes = before;
        outcome
    }

    /// Records that the model names this file, and gives its path if it exists.
    pub fn find(&mut self, path: &Path) -> Option<PathBuf> {
        let found = self.finder.existing(path);
        if self.finder.may_look_at(path) {
            self.inputs.named.insert(found.clone().unwrap_or_else(|| path.to_owned()));
        }
        found
    }

    pub fn note_use_of_environment(&mut self, what: String) {
        self.inputs.outside.insert(OutsideData::Environment(what));
    }

    /// Reads a file that another one names.
    pub fn read(&mut self, path: &Path) -> Result<Vec<u8>> {
        if !self.finder.may_look_at(path) {
            bail!(kind: Unavailable, "network paths are read only on the share that the file was opened from");
        }
        self.inputs.named.insert(path.to_owned());
        let bytes = self.source().read_bytes(path).map_err(|error| error.in_file(path))?;
        let earlier = self.gave_only_shapes.get(path).copied();
        if earlier.is_none() {
            self.inputs.read.push(path.to_owned());
        }
        self.gave_only_shapes.insert(path.to_owned(), self.is_reading_shapes && earlier != Some(false));
        refuse_lfs_pointer(&bytes).map_err(|error| error.in_file(path))?;
        Ok(bytes)
    }

    /// Records a file that the user has named in an option. It is their own choice, wherever it lies.
    pub fn note_chosen(&mut self, path: &Path) {
        self.inputs.read.push(path.to_owned());
    }

    /// Opens such a file as a rig, with no options.
    pub fn open_chosen(&mut self, path: &Path) -> Result<Asset> {
        self.note_chosen(path);
        let asset = Loader { source: self.source().clone(), body_models: self.body_models.clone() }.open(path)?;
        self.inputs.named.extend(asset.input_files().map(Path::to_owned));
        // Its names and its tree become this rig's.
        let outside = asset.inputs.outside.iter().filter(|outside| !matches!(outside, OutsideData::Shape(_)));
        self.inputs.outside.extend(outside.cloned());
        Ok(asset)
    }

    pub fn read_text(&mut self, path: &Path) -> Result<String> {
        let bytes = self.read(path)?;
        Ok(self.decode(&bytes).into_owned())
    }

    pub fn decode<'a>(&mut self, bytes: &'a [u8]) -> std::borrow::Cow<'a, str> {
        let (text, encoding) = text::decode(bytes);
        self.note_encoding(encoding);
        text
    }

    pub fn parse_xml(&mut self, path: &Path, bytes: &[u8]) -> Result<xml::Element> {
        let (text, encoding) = text::decode_declared(bytes, xml::declared_encoding(bytes));
        self.note_encoding(encoding);
        xml::parse(path, text.into_owned())
    }

    pub fn note_encoding(&mut self, encoding: &'static Encoding) {
        if !encoding.name().starts_with("UTF") {
            self.note(NoteKind::Guess, format!("The text is not UTF-8, and was read as {}.", encoding.name()));
        }
    }

    /// The image that a file in `folder` names. If it is not where the name says, it is sought near that file.
    pub fn find_texture(&mut self, folder: &Path, name: &str) -> Option<PathBuf> {
        let written = written_path(name);
        if let Some(path) = self.find(&folder.join(&written)) {
            return Some(path);
        }
        for near in TEXTURE_FOLDERS {
            if let Some(path) = self.finder.existing(&folder.join(near).join(paths::file_name(&written)))
                && self.source().is_file(&path)
            {
                return self.find(&path);
            }
        }
        None
    }

    /// Reads the image that a file in `folder` names. One that is missing or damaged gives a note of the kind `loss`.
    pub fn image_file(&mut self, folder: &Path, name: &str, loss: NoteKind) -> Option<Arc<ImageFile>> {
        let base = paths::file_name(&written_path(name));
        let Some(path) = self.find_texture(folder, name) else {
            let outcome = if loss == NoteKind::Appearance { "plain colours are shown" } else { "surfaces lack detail" };
            self.note_about(loss, format!("These textures were not found, so {outcome}"), &base);
            return None;
        };
        if !self.images.contains_key(&path) {
            let bytes = self.reading_shapes(|context| context.read(&path));
            let image = self.image(&base, bytes, loss);
            self.images.insert(path.clone(), image);
        }
        self.images[&path].clone()
    }

    pub fn image(&mut self, name: &str, bytes: Result<Vec<u8>>, loss: NoteKind) -> Option<Arc<ImageFile>> {
        match bytes.and_then(|bytes| ImageFile::new(name.to_owned(), bytes)) {
            Ok(image) => Some(Arc::new(image)),
            Err(error) => {
                self.note_about(loss, format!("These textures are left out ({})", error.message), name);
                None
            }
        }
    }

    /// An earlier texture that is the same, if there is one, so that each is decoded and uploaded once.
    pub fn share_texture(&mut self, texture: Texture) -> Arc<Texture> {
        let addresses = texture.pixels().images().map(|image| Arc::as_ptr(image).addr()).collect();
        let known = self.textures.entry(addresses).or_default();
        let is_same = |other: &&Arc<Texture>| {
            other.pixels() == texture.pixels()
                && other.wrap == texture.wrap
                && other.is_pixelated == texture.is_pixelated
        };
        if let Some(same) = known.iter().find(is_same) {
            return same.clone();
        }
        let texture = Arc::new(texture);
        known.push(texture.clone());
        texture
    }

    /// The load report, and the files that were read or named.
    pub fn finish(mut self) -> (Vec<Note>, Inputs) {
        if !self.gave_only_shapes.is_empty() {
            self.own_folders.add_model(&self.opened);
            for folder in self.options.packages.values() {
                self.own_folders.add_chosen(folder);
            }
        }
        for (path, &is_shape) in &self.gave_only_shapes {
            if !self.own_folders.contains(path) {
                let outside = if is_shape { OutsideData::Shape } else { OutsideData::File };
                self.inputs.outside.insert(outside(self.finder.source.real_path(path)));
            }
        }
        (self.report.into_notes(), self.inputs)
    }

    /// Gives the error of a failed read its file, and all that had been named by then.
    pub fn failure(&self, error: Error) -> Error {
        let input_files = self.inputs.files().map(Path::to_owned).chain(error.input_files.clone()).collect();
        Error { input_files, ..error.in_file(&self.opened) }
    }
}

pub fn refuse_lfs_pointer(bytes: &[u8]) -> Result<()> {
    if bytes.starts_with(b"version https://git-lfs") {
        bail!("this is a Git LFS pointer, not the file itself; run `git lfs pull`");
    }
    Ok(())
}
