//! Readers and writers. Nothing outside this module knows one format from another.
//!
//! A [`Loader`] reads files from a [`Source`], which is the [`Disk`] or a set of [`MemoryFiles`]. The functions of this
//! module that take a path, such as [`open`], are shorthands for a new loader on the disk. An [`Export`] writes.

#![cfg_attr(not(feature = "viewer"), allow(dead_code, unused_imports, reason = "some of it serves only the window"))]

// From a path to an asset.
mod contents;
mod context;
mod examples;
mod folders;
mod loader;
mod motion;
mod motion_set;
mod paths;
mod progress;
mod readers;
mod source;

// One for each format.
mod acclaim;
mod arrays;
mod bone_map;
mod bvh;
mod fbx;
mod gltf;
mod joint_csv;
mod markers;
mod meshes;
mod mjcf;
mod rig_file;
mod robot_log;
mod toml_files;
mod urdf;
mod xacro;

// What several readers share.
#[cfg(target_family = "wasm")]
mod c_library;
mod gaps;
mod guess;
mod notes;
mod placeholders;
mod python;
mod qpos;
mod ros;
mod surfaces;
mod text;
mod tracking;

// Writing.
mod export;
mod mentions;
mod writing;

use std::path::{Path, PathBuf};

pub(crate) use self::arrays::RATES;
pub use self::arrays::layout_choices;
pub use self::bone_map::{read_bone_map, write_bone_map};
pub use self::contents::Contents;
pub use self::examples::{EXAMPLES, Example, example};
pub use self::export::{Changes, Export, Take};
pub(crate) use self::export::{ReviewRow, ReviewTable};
pub(crate) use self::export::{refuse_outside_data, with_body};

pub use self::loader::Loader;
pub(crate) use self::motion::is_motion_for;
pub use self::motion::motion_from;
pub(crate) use self::paths::{extension, file_name};
pub use self::progress::Progress;
pub use self::readers::extensions;
#[cfg(target_family = "wasm")]
pub(crate) use self::readers::is_opened_through_another;
pub(crate) use self::readers::{is_native_motion, is_robot_file};
pub use self::rig_file::edit::declared::Offset;
pub use self::rig_file::edit::{EditedRig, Key, LimbJoint, LimbShape, NEW_STEPS, RigEdit};
pub(crate) use self::rig_file::edit::{MOST_REPEATS, NEW_SHAPES, UNTITLED, declaration, declared, optional_keys};
pub use self::rig_file::empty_rig;
pub(crate) use self::rig_file::{merge_clips, with_own_clips};
pub(crate) use self::source::real_path;
pub use self::source::{Disk, FolderEntry, MemoryFiles, PathKind, Source};
pub use self::toml_files::clip_file::{clips_text, read_clips_text};
pub use self::toml_files::pose_file::{pose_text, read_pose_text, try_pose_text};
pub use self::toml_files::revision::{revised_clips_text, revised_pose_text};
pub use self::toml_files::rig_link::RigLink;
pub(crate) use self::toml_files::stored_names::without_unknown_joints;
#[cfg(not(target_family = "wasm"))]
pub(crate) use self::writing::{abandon_writes, replace_atomically};
pub(crate) use self::writing::{check_toml_target, write_atomically};
pub use self::writing::{refuse_overwrite, write_toml};
use crate::Result;
use crate::rig::{Asset, Edits, Motion, OpenOptions, Rig, TextFile};

/// Reads a file of any format that has a rig. See [`Loader::open`].
pub fn open(path: &Path) -> Result<Asset> {
    Loader::default().open(path)
}

/// Reads a file with a robot's options. See [`Loader::open_with`].
pub fn open_with(path: &Path, options: &OpenOptions, progress: &Progress) -> Result<Asset> {
    Loader::default().open_with(path, options, progress)
}

/// Reads `bytes` as the contents of the file `path`. See [`Loader::read`].
pub fn read(path: &Path, bytes: &[u8]) -> Result<Asset> {
    Loader::default().read(path, bytes)
}

/// Makes the clips of one file play on `asset`. See [`Loader::read_motion`].
pub fn read_motion(path: &Path, asset: &Asset) -> Result<Motion> {
    Loader::default().read_motion(path, asset)
}

/// Gives `asset` the clips of some files and folders. See [`Loader::add_motions`].
pub fn add_motions(asset: Asset, paths: &[PathBuf], progress: &Progress) -> Result<Asset> {
    Loader::default().add_motions(asset, paths, progress)
}

/// Reads a pose file. See [`Loader::read_pose`].
pub fn read_pose(path: &Path, rig: &Rig) -> Result<(Edits, TextFile)> {
    Loader::default().read_pose(path, rig)
}

/// Changes a node of a rig file. See [`Loader::edit_rig`].
pub fn edit_rig(asset: &Asset, node: usize, edit: &RigEdit) -> Result<EditedRig> {
    Loader::default().edit_rig(asset, node, edit)
}

/// The rigs that some files and folders stand for. See [`Loader::find_files`].
pub fn find_files(paths: &[PathBuf]) -> Result<Vec<PathBuf>> {
    Loader::default().find_files(paths)
}

/// What a file holds. See [`Loader::contents`].
pub fn contents(path: &Path) -> Contents {
    Loader::default().contents(path)
}

/// A text file on disk, in whatever encoding it has, if it is within the limit on a file's size.
pub(crate) fn file_text(path: &Path) -> Result<String> {
    Loader::default().source.read_text(path)
}

pub(crate) fn exists(path: &Path) -> bool {
    Disk.kind(path).is_ok()
}

pub(crate) fn is_folder(path: &Path) -> bool {
    Disk.kind(path) == Ok(PathKind::Folder)
}

/// From the root, with its links left as they are.
pub(crate) fn absolute(path: &Path) -> PathBuf {
    Disk.absolute(path)
}
