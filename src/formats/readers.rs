//! The table of readers. Opening, `--motion`, the folder scan, the dialogs and the guard on writing all ask it, so a new
//! format is its reader and one row here.

use std::collections::HashSet;
use std::path::Path;

use super::contents::{BareMotion, Contents, Sniffed};
use super::context::Context;
use super::toml_files::{clip_file, sniff};
use super::{acclaim, arrays, bvh, fbx, gltf, joint_csv, markers, mjcf, paths, rig_file, robot_log, urdf};
use crate::Result;
use crate::rig::Asset;

type Sniff = fn(&[u8]) -> Option<Sniffed>;
type ReadRig = fn(&Path, &[u8], &mut Context) -> Result<Asset>;
type ReadMotion = fn(&Path, &[u8], &Asset, &mut Context) -> Result<BareMotion>;

pub struct Reader {
    /// For messages, with its article.
    pub noun: &'static str,
    /// In lower case. Rows may share one, and their `sniff` then tells their files apart.
    pub extensions: &'static [&'static str],
    /// Looks inside a file. It gives nothing for one of another format.
    pub sniff: Option<Sniff>,
    /// Nothing for a format that holds only motion.
    pub read_rig: Option<ReadRig>,
    /// Reads a file straight onto an open rig. Without it, the file's own rig is read, and its clips are retargeted.
    pub read_motion: Option<ReadMotion>,
    /// If `read_motion` serves only some rigs.
    pub motion_is_for: Option<fn(&Asset) -> bool>,
    /// Whether a folder of motion is searched for such files.
    pub can_be_motion: bool,
    /// False for an extension so common that a file is read only when it is named. Scans and dialogs leave it out.
    pub is_listed: bool,
    /// For an extension that holds all manner of data: whether a scan should take this file.
    pub is_for_scans: Option<fn(&[u8]) -> bool>,
    /// A scan skips these files in a folder that has files of this extension, since each of those opens one of them.
    pub opened_through: Option<&'static str>,
    /// It takes packages and arguments, and the meshes in its folders are its parts.
    pub is_robot: bool,
    /// How its files name others, if they can.
    pub naming: Option<Naming>,
}

/// How a file writes the names of other files. The guard on writing scans for them without parsing.
#[derive(Clone, Copy, PartialEq)]
pub enum Naming {
    /// Between quotes, tags or control characters.
    Quoted,
    /// As the value of a JSON key `uri`.
    JsonUri,
    /// At the end of a line.
    Unquoted,
}

impl Reader {
    const fn new(noun: &'static str, extensions: &'static [&'static str]) -> Self {
        Self {
            noun,
            extensions,
            sniff: None,
            read_rig: None,
            read_motion: None,
            motion_is_for: None,
            can_be_motion: true,
            is_listed: true,
            is_for_scans: None,
            opened_through: None,
            is_robot: false,
            naming: None,
        }
    }

    /// What a file holds, where there is no need to look inside.
    pub fn usual_contents(&self) -> Contents {
        if self.read_rig.is_some() { Contents::Rig } else { Contents::Motion }
    }

    /// The reader that puts such a file straight onto this asset's rig, if there is one.
    pub fn motion_reader_for(&self, asset: &Asset) -> Option<ReadMotion> {
        match self.motion_is_for {
            Some(serves) if !serves(asset) => None,
            _ => self.read_motion,
        }
    }
}

const URDF: Reader = Reader {
    read_rig: Some(urdf::read),
    can_be_motion: false,
    is_robot: true,
    naming: Some(Naming::Quoted),
    ..Reader::new("a robot description", &["urdf", "xacro"])
};

static READERS: &[Reader] = &[
    Reader { read_rig: Some(bvh::read), ..Reader::new("a BVH file", &["bvh"]) },
    Reader { read_rig: Some(fbx::read), naming: Some(Naming::Quoted), ..Reader::new("an FBX file", &["fbx"]) },
    Reader {
        read_rig: Some(gltf::read),
        naming: Some(Naming::JsonUri),
        ..Reader::new("a glTF file", &["glb", "gltf", "vrm", "vrma"])
    },
    Reader {
        read_rig: Some(arrays::read),
        is_for_scans: Some(arrays::may_be_motion),
        read_motion: Some(robot_log::arrays::read_motion),
        motion_is_for: Some(|asset| asset.rig.is_robot()),
        ..Reader::new("an array", &["npy", "npz", "pkl", "pickle", "joblib", "pt", "pth", "motion"])
    },
    Reader { read_rig: Some(markers::c3d::read), ..Reader::new("a C3D file", &["c3d"]) },
    Reader { read_rig: Some(markers::trc::read), ..Reader::new("a TRC file", &["trc"]) },
    URDF,
    Reader { extensions: &["xml"], is_listed: false, ..URDF },
    Reader {
        sniff: Some(mjcf::sniff),
        read_rig: Some(mjcf::read),
        can_be_motion: false,
        is_for_scans: Some(mjcf::may_be_whole_model),
        naming: Some(Naming::Quoted),
        ..Reader::new("a MuJoCo model", &["xml", "mjcf"])
    },
    Reader { read_motion: Some(robot_log::bag::read_motion), ..Reader::new("a ROS bag", &["mcap"]) },
    Reader {
        read_rig: Some(acclaim::read_asf),
        can_be_motion: false,
        opened_through: Some("amc"),
        ..Reader::new("an ASF skeleton", &["asf"])
    },
    Reader {
        read_rig: Some(acclaim::read_amc),
        read_motion: Some(acclaim::read_motion),
        motion_is_for: Some(|asset| asset.format == acclaim::FORMAT),
        ..Reader::new("an AMC motion", &["amc"])
    },
    Reader {
        sniff: Some(sniff::sniff),
        read_rig: Some(rig_file::read),
        read_motion: Some(clip_file::read_motion),
        naming: Some(Naming::Quoted),
        ..Reader::new("a rig, pose or clip file", &["toml"])
    },
    Reader { read_motion: Some(joint_csv::read_motion), ..Reader::new("a table of joint values", &["csv", "tsv"]) },
];

pub fn all() -> &'static [Reader] {
    READERS
}

/// The rows that have the extension of this path.
pub fn by_name(path: &Path) -> impl Iterator<Item = &'static Reader> + use<> {
    let extension = paths::extension(path);
    READERS.iter().filter(move |reader| reader.extensions.contains(&extension.as_str()))
}

/// The row for a file with these contents.
pub fn choose(path: &Path, bytes: &[u8]) -> Option<&'static Reader> {
    choose_among(&by_name(path).collect::<Vec<_>>(), bytes)
}

/// If no candidate knows the contents, the first is chosen, and its reader says what is wrong.
fn choose_among<'a>(candidates: &[&'a Reader], bytes: &[u8]) -> Option<&'a Reader> {
    if candidates.len() > 1 {
        for reader in candidates {
            if reader.sniff.is_some_and(|sniff| sniff(bytes).is_some()) {
                return Some(reader);
            }
        }
    }
    candidates.first().copied()
}

/// The extensions of the listed rows that `is_wanted`, each once, in the order of the table.
pub fn extensions_where(is_wanted: impl Fn(&Reader) -> bool) -> Vec<&'static str> {
    let mut extensions = Vec::new();
    for reader in READERS.iter().filter(|reader| reader.is_listed && is_wanted(reader)) {
        for extension in reader.extensions {
            if !extensions.contains(extension) {
                extensions.push(*extension);
            }
        }
    }
    extensions
}

/// The extensions of every kind of file that can be opened or played, in lower case, for a file dialog.
pub fn extensions() -> Vec<&'static str> {
    extensions_where(|_| true)
}

/// True for a file that those beside it bring with them, as an AMC does its ASF.
pub fn is_opened_through_another(path: &Path, extensions_beside: &HashSet<String>) -> bool {
    by_name(path).any(|reader| reader.opened_through.is_some_and(|other| extensions_beside.contains(other)))
}

/// True if its name says that it is a robot description, to which packages and arguments apply.
pub fn is_robot_file(path: &Path) -> bool {
    by_name(path).any(|reader| reader.is_robot)
}

/// True for a kind of file that is made to go with this asset's format, as AMC is with ASF.
pub fn is_native_motion(path: &Path, asset: &Asset) -> bool {
    by_name(path).any(|reader| reader.motion_is_for.is_some_and(|serves| serves(asset)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rows_that_share_an_extension_are_told_apart_by_contents() {
        fn sniff_mujoco(bytes: &[u8]) -> Option<Sniffed> {
            if bytes.starts_with(b"<mujoco") { Some(Sniffed::Sure(Contents::Rig)) } else { None }
        }
        let first = Reader::new("first", &["xml"]);
        let second = Reader { sniff: Some(sniff_mujoco), ..Reader::new("second", &["xml"]) };
        let chosen = |bytes: &[u8]| choose_among(&[&first, &second], bytes).unwrap().noun;
        assert_eq!(chosen(b"<mujoco/>"), "second");
        assert_eq!(chosen(b"<robot/>"), "first");
    }

    #[test]
    fn the_desktop_is_told_only_of_files_that_can_be_opened() {
        let patterns: Vec<&str> = include_str!("../../assets/desktop/skelview.xml").split("pattern=\"*.").collect();
        assert!(patterns.len() > 1);
        for rest in &patterns[1..] {
            let extension = rest.split('"').next().unwrap();
            assert!(extensions().contains(&extension), "{extension}");
        }
    }
}
