//! Readers and writers. Nothing outside this module knows one format from another.

mod acclaim;
mod bvh;
mod clip_file;
mod contents;
mod context;
mod examples;
mod export;
mod fbx;
mod files;
mod finder;
mod folders;
mod gaps;
mod gltf;
mod guess;
mod joint_csv;
mod listings;
mod mentions;
mod meshes;
mod motion;
mod own_folders;
mod packages;
mod paths;
mod pose_file;
mod progress;
mod rig_file;
mod scanner;
mod stored_names;
mod text;
mod toml_fields;
mod toml_lists;
mod toml_revision;
mod urdf;
mod workspace;
mod writing;
mod xacro;
mod xml;

use std::io::Write;
use std::path::Path;

pub use clip_file::{clips_text, read_clips_text};
pub use contents::{Contents, contents, meant_contents};
pub use examples::{EXAMPLES, Example, example};
pub use export::{Export, Take};
pub use files::{extension, name as file_name, read_text as file_text};
pub use folders::{find_files, short_names};
pub use listings::Listings;
pub use motion::{is_motion_for, is_native_motion, motion_from, read_motion};
pub use paths::real_path;
pub use pose_file::{pose_text, read_pose, read_pose_text};
pub use progress::Progress;
pub use rig_file::edit::{Key, NEW_SHAPES, NEW_STEPS, RigEdit, declaration, edit_rig, optional_keys};
pub use stored_names::without_unknown_joints;
pub use toml_revision::{revised_clips_text, revised_pose_text};
pub use writing::{abandon_writes, refuse_overwrite, replace_atomically, write_atomically};

use self::context::Context;
use crate::error::bail;
use crate::rig::{Asset, OpenOptions};
use crate::{Error, Result};

/// The extensions of files that have a rig.
pub const EXTENSIONS: [&str; 11] = ["bvh", "fbx", "glb", "gltf", "vrm", "vrma", "urdf", "xacro", "asf", "amc", "toml"];

const ROBOT_EXTENSIONS: [&str; 3] = ["urdf", "xacro", "xml"];

/// By its name alone.
pub fn is_robot_file(path: &Path) -> bool {
    ROBOT_EXTENSIONS.contains(&&*files::extension(path))
}

/// Reads a file of any format that has a rig.
pub fn open(path: &Path) -> Result<Asset> {
    open_with(path, &OpenOptions::default(), &Progress::default())
}

pub fn open_with(path: &Path, options: &OpenOptions, progress: &Progress) -> Result<Asset> {
    open_among(path, options, progress, &Listings::default())
}

/// The same for one of many files, which share `listings` so that no folder is listed twice.
pub fn open_among(path: &Path, options: &OpenOptions, progress: &Progress, listings: &Listings) -> Result<Asset> {
    let mut context = Context::new(path, options, listings);
    context.progress = progress.clone();
    let bytes = files::read_with_progress(path, |share| progress.set("reading", 0.2 * share))
        .map_err(|error| context.failure(error))?;
    read_in(path, &bytes, context)
}

/// Reads `bytes` as the contents of the file `path`.
pub fn read(path: &Path, bytes: &[u8]) -> Result<Asset> {
    read_in(path, bytes, Context::new(path, &OpenOptions::default(), &Listings::default()))
}

fn read_in(path: &Path, bytes: &[u8], mut context: Context) -> Result<Asset> {
    context.progress.set("parsing", 0.2);
    let asset = read_format(path, bytes, &mut context).map_err(|error| context.failure(error))?;
    let options = context.options.clone();
    let (notes, inputs) = context.finish();
    Ok(Asset { path: path.to_owned(), notes, inputs, options, ..asset })
}

fn read_format(path: &Path, bytes: &[u8], context: &mut Context) -> Result<Asset> {
    files::refuse_lfs_pointer(bytes)?;
    let read_text = match files::extension(path).as_str() {
        "glb" | "gltf" | "vrm" | "vrma" => return gltf::read(path, bytes, context),
        "fbx" => return fbx::read(path, bytes, context),
        _ if is_robot_file(path) => return urdf::read(path, bytes, context),
        "bvh" => bvh::read,
        "toml" => rig_file::read,
        "asf" => acclaim::read_asf,
        "amc" => acclaim::read_amc,
        "csv" | "tsv" => bail!("a table of joint values has no rig; open the rig and give this file with --motion"),
        _ => bail!("this is not a kind of file that skelview reads: it reads .{}", EXTENSIONS.join(", .")),
    };
    let text = context.decode(bytes);
    read_text(path, &text, context)
}

/// Writes a rig, pose or clip file. It replaces a file only if that holds the same kind of thing.
pub fn write_toml(path: &Path, text: &str, kind: Contents) -> Result<()> {
    let noun = ["a rig", "a pose", "a clip"][kind as usize];
    if files::extension(path) != "toml" {
        return Err(Error::new(format!("the name of {noun} file must end in .toml")).in_file(path));
    }
    if path.metadata().is_ok_and(|old| old.len() > 0) && contents::known_contents(path) != Some(kind) {
        return Err(
            Error::new(format!("this file holds something other than {noun}; choose another name")).in_file(path)
        );
    }
    write_atomically(path, |out| Ok(out.write_all(text.as_bytes())?))
}
