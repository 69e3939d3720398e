//! Opening files from a source.

use std::path::Path;
use std::sync::Arc;

use super::arrays::BodyModels;
use super::contents::{Contents, Sniffed};
use super::context::{Context, refuse_lfs_pointer};
use super::progress::Progress;
use super::readers;
use super::rig_file::edit::{self, RigEdit};
use super::source::Source;
use super::source::listings::CachedSource;
use super::toml_files::pose_file::read_pose_text;
use crate::Result;
use crate::error::bail;
use crate::eval::{evaluate, pose_at};
use crate::rig::{Asset, Edits, OpenOptions, Rig, TextFile};

/// Reads rigs, motion and poses from one [`Source`]. The default one reads the disk.
///
/// It remembers what the folders that it has searched hold, so that opening many files lists no folder twice. Make a
/// new one to see files that have been added since. Clones share that memory, and can work on other threads.
#[derive(Clone, Default)]
pub struct Loader {
    pub(super) source: CachedSource,
    pub(super) body_models: BodyModels,
}

impl Loader {
    /// A loader that reaches nothing but `source`.
    pub fn new(source: Arc<dyn Source>) -> Self {
        Self { source: CachedSource::new(source), body_models: BodyModels::default() }
    }

    /// Reads a file of any format that has a rig, with the meshes, textures and motion that go with it.
    pub fn open(&self, path: &Path) -> Result<Asset> {
        self.open_with(path, &OpenOptions::default(), &Progress::default())
    }

    /// Like [`open`](Self::open), with options, and a [`Progress`] that another thread can show.
    pub fn open_with(&self, path: &Path, options: &OpenOptions, progress: &Progress) -> Result<Asset> {
        let mut context = Context::new(path, options, &self.source);
        context.progress = progress.clone();
        context.body_models = self.body_models.clone();
        match self.source.read_with_progress(path, &|share| progress.set_reading(share)) {
            Ok(bytes) => read_in(path, &bytes, context),
            Err(error) => Err(context.failure(error)),
        }
    }

    /// Reads `bytes` as the contents of the file `path`. The files that it names come from the source.
    pub fn read(&self, path: &Path, bytes: &[u8]) -> Result<Asset> {
        self.read_with(path, bytes, &OpenOptions::default())
    }

    /// The same, with options.
    pub fn read_with(&self, path: &Path, bytes: &[u8], options: &OpenOptions) -> Result<Asset> {
        let mut context = Context::new(path, options, &self.source);
        context.body_models = self.body_models.clone();
        read_in(path, bytes, context)
    }

    /// The joint values in a pose file, and the file as it was read.
    pub fn read_pose(&self, path: &Path, rig: &Rig) -> Result<(Edits, TextFile)> {
        let text = self.source.read_text(path).map_err(|error| error.in_file(path))?;
        let edits = read_pose_text(&text, rig).map_err(|error| error.in_file(path))?;
        Ok((edits, TextFile { path: path.to_owned(), text: text.into() }))
    }

    /// A pose that was saved while a motion had freed a robot's base needs that base free again.
    pub(crate) fn free_base_for_pose(&self, path: &Path, asset: &mut Asset) {
        if asset.rig.is_robot() && self.read_pose(path, &asset.rig).is_err() {
            let freed = asset.rig.with_floating_base();
            if self.read_pose(path, &freed).is_ok() {
                asset.rig = freed;
            }
        }
    }

    /// Changes the declaration of `node` in a rig file's text, and reads the text again. No file is written.
    pub fn edit_rig(&self, asset: &Asset, node: usize, edit: &RigEdit) -> Result<edit::EditedRig> {
        edit::apply(asset, node, edit, &self.source)
    }

    /// What a file holds. One that is damaged or unknown counts as a rig, so that opening it gives the reason.
    pub fn contents(&self, path: &Path) -> Contents {
        match self.sniff(path) {
            Some(Sniffed::Sure(contents)) => contents,
            Some(Sniffed::Likely(_)) | None => Contents::Rig,
        }
    }

    /// Like [`contents`](Self::contents), but a file that is damaged or missing counts as what it most resembles.
    pub fn meant_contents(&self, path: &Path) -> Contents {
        match self.sniff(path) {
            Some(Sniffed::Sure(contents) | Sniffed::Likely(contents)) => contents,
            None => Contents::Rig,
        }
    }

    /// Reads the file only if its name does not tell. Nothing for a file that no reader knows.
    pub(super) fn sniff(&self, path: &Path) -> Option<Sniffed> {
        let mut bytes = None;
        let mut by_name_alone = None;
        for reader in readers::by_name(path) {
            let Some(sniff) = reader.sniff else {
                by_name_alone.get_or_insert(Sniffed::Sure(reader.usual_contents()));
                continue;
            };
            let bytes = bytes.get_or_insert_with(|| self.source.read_bytes(path).unwrap_or_default());
            if let Some(sniffed) = sniff(bytes) {
                return Some(sniffed);
            }
        }
        by_name_alone
    }
}

fn read_in(path: &Path, bytes: &[u8], mut context: Context) -> Result<Asset> {
    context.progress.set_parsing();
    let mut asset = read_rig(path, bytes, &mut context).map_err(|error| context.failure(error))?;
    let (options, takes) = (context.options.clone().kept_by(context.takes), context.takes);
    asset.choose_body(options.body.as_ref());
    let (notes, inputs) = context.finish();
    Ok(Asset { path: path.to_owned(), notes, inputs, options, takes, ..asset })
}

fn read_rig(path: &Path, bytes: &[u8], context: &mut Context) -> Result<Asset> {
    refuse_lfs_pointer(bytes)?;
    let Some(reader) = readers::choose(path, bytes) else {
        let extensions = readers::extensions_where(|reader| reader.read_rig.is_some());
        bail!("this is not a kind of file that skelview reads: it reads .{}", extensions.join(", ."));
    };
    let Some(read) = reader.read_rig else {
        bail!("{} has no rig; open the rig and give this file with --motion", reader.noun);
    };
    let asset = read(path, bytes, context)?;
    check_rest_matrices(&asset.rig)?;
    Ok(asset)
}

/// Readers check each number, but a product of finite ones can still overflow.
fn check_rest_matrices(rig: &Rig) -> Result<()> {
    let worlds = evaluate(rig, &pose_at(rig, None, &Edits::new()));
    if let Some(node) = worlds.iter().position(|world| !world.is_finite()) {
        bail!(
            "the matrix of `{}` is not finite: a number in it, or above it, is too large or too small",
            rig.nodes()[node].name
        );
    }
    Ok(())
}
