//! What the user says of a file that the file does not say itself.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

/// What a robot description or an array may need besides its file.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct OpenOptions {
    /// Xacro's `name:=value` arguments.
    pub arguments: BTreeMap<String, String>,
    /// The folders of ROS packages that cannot be found from the file.
    pub packages: BTreeMap<String, PathBuf>,
    /// With none, the robot's own geometry decides.
    pub mesh_up: Option<MeshUp>,
    /// An array's joints: the name of a known layout, or else the file of a rig with as many.
    pub skeleton: Option<PathBuf>,
    /// Frames a second, for a file that states none.
    pub rate: Option<f64>,
    /// With none, a person who has no shapes wears the mannequin.
    pub body: Option<BodyChoice>,
    /// For motion from other files.
    pub bone_map: super::BoneMap,
    /// For a robot's logs. With none, the motion itself decides.
    pub quaternion: Option<QuaternionOrder>,
}

impl OpenOptions {
    /// The same options for a program that runs in another folder.
    pub(crate) fn with_absolute_paths(mut self) -> Self {
        let mut paths: Vec<&mut PathBuf> = self.packages.values_mut().collect();
        // The name of a layout has no extension, and the name of a rig's file has one.
        paths.extend(self.skeleton.as_mut().filter(|skeleton| skeleton.extension().is_some()));
        if let Some(BodyChoice::Model(path)) = &mut self.body {
            paths.push(path);
        }
        for path in paths {
            if let Ok(absolute) = std::path::absolute(&path) {
                *path = absolute;
            }
        }
        self
    }

    /// The file or the folder of the body model, if one is chosen.
    pub fn body_model(&self) -> Option<&Path> {
        if let Some(BodyChoice::Model(path)) = &self.body { Some(path) } else { None }
    }

    /// Those that a file keeps once it is open. The window offers its body model to every file, and few have a use for it.
    pub(crate) fn kept_by(mut self, taken: OptionsTaken) -> Self {
        self.body.take_if(|body| matches!(body, BodyChoice::Model(_)) && !taken.body_model);
        self
    }

    /// Those that are for the motion files of a rig: what is said of arrays, unless it is said of the rig's own file.
    pub(crate) fn for_motion(&self, taken: OptionsTaken) -> Self {
        Self {
            skeleton: self.skeleton.clone().filter(|_| taken.skeleton.is_none()),
            rate: self.rate,
            quaternion: self.quaternion,
            ..Self::default()
        }
    }
}

/// Which of the [`OpenOptions`] for arrays have a say in a file.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct OptionsTaken {
    /// The file has positions of so many joints, and not their names.
    pub skeleton: Option<usize>,
    /// The file states no rate.
    pub rate: bool,
    /// The file has SMPL's parameters.
    pub body_model: bool,
}

/// What is drawn on a human skeleton.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum BodyChoice {
    /// skelview's own, even in place of the file's shapes.
    Mannequin,
    /// Nothing but the bones.
    None,
    /// The user's own SMPL, SMPL-H or SMPL-X model, or a folder of them.
    Model(PathBuf),
}

impl BodyChoice {
    /// Reads what `--body` takes.
    pub fn from_word(word: &Path) -> Self {
        match word.to_str().map(str::to_lowercase).as_deref() {
            Some("mannequin") => Self::Mannequin,
            Some("none") => Self::None,
            _ => Self::Model(word.to_owned()),
        }
    }

    /// As `--body` takes it.
    pub fn word(&self) -> &Path {
        match self {
            Self::Mannequin => "mannequin".as_ref(),
            Self::None => "none".as_ref(),
            Self::Model(path) => path,
        }
    }
}

/// How a robot's meshes stand, where their files say Y up. Tools disagree on that.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum MeshUp {
    /// As the files say, so they are turned to the robot's Z up.
    Y,
    /// They are in their links' axes already.
    Z,
}

impl MeshUp {
    /// As `--mesh-up` takes it.
    pub fn name(self) -> &'static str {
        if self == Self::Y { "y" } else { "z" }
    }
}

/// Where a log has the scalar part of its quaternions.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum QuaternionOrder {
    /// First, as MuJoCo has it.
    Wxyz,
    /// Last, as ROS and SciPy have it.
    Xyzw,
}

impl QuaternionOrder {
    /// Both.
    pub const ALL: [Self; 2] = [Self::Wxyz, Self::Xyzw];

    /// As `--quaternion` takes it.
    pub fn name(self) -> &'static str {
        if self == Self::Wxyz { "wxyz" } else { "xyzw" }
    }
}
