//! The files on a command line, and what they are opened with.

use std::path::{Path, PathBuf};

use clap::{ArgGroup, Args};

use super::PoseOptions;
use crate::app::values;
use crate::formats::{Contents, meant_contents};
use crate::rig::{MeshUp, OpenOptions};

#[derive(Debug, Clone, Args)]
#[command(group(ArgGroup::new("source")))]
pub struct Input {
    /// A rig or motion file (the window and render take several, or folders), and for xacro any name:=value arguments
    #[arg(value_name = "FILE", group = "source")]
    files: Vec<PathBuf>,
    /// A built-in rig, such as humanoid, in place of FILE
    #[arg(long, value_name = "NAME", group = "source")]
    pub example: Option<String>,
    /// The folder of a ROS package that is not beside the robot's own (repeatable)
    #[arg(long, value_name = "NAME=DIR")]
    package: Vec<String>,
    /// Whether a robot's Y-up meshes are turned (y) or are in their links' axes (z) [default: whichever fits]
    #[arg(long, value_name = "y|z")]
    mesh_up: Option<String>,
}

impl Input {
    fn as_argument(word: &Path) -> Option<(&str, &str)> {
        word.to_str()?.split_once(":=").filter(|_| !word.exists())
    }

    /// A file that holds only a pose or only motion, given with one rig, is for that rig.
    pub(super) fn hand_over_companions(&mut self, pose: &mut PoseOptions) -> Result<(), String> {
        let paths = self.paths();
        if paths.len() < 2 {
            return Ok(());
        }
        let (rigs, companions): (Vec<_>, Vec<_>) =
            paths.into_iter().map(|path| (meant_contents(&path), path)).partition(|file| file.0 == Contents::Rig);
        if rigs.len() != 1 || rigs[0].1.is_dir() {
            return Ok(());
        }
        for (kind, path) in companions {
            let (slot, noun) =
                if kind == Contents::Pose { (&mut pose.pose_file, "pose") } else { (&mut pose.motion, "motion") };
            self.files.retain(|file| *file != path);
            if let Some(other) = slot.replace(path.clone()) {
                return Err(format!("give one {noun} file, not both {} and {}", other.display(), path.display()));
            }
        }
        Ok(())
    }

    pub fn paths(&self) -> Vec<PathBuf> {
        self.files.iter().filter(|word| Self::as_argument(word).is_none()).cloned().collect()
    }

    pub fn options(&self) -> crate::Result<OpenOptions> {
        let arguments = self
            .files
            .iter()
            .filter_map(|word| Self::as_argument(word))
            .map(|(name, value)| (name.into(), value.into()));
        let package = |text: &String| match text.split_once('=') {
            Some((name, folder)) if Path::new(folder).is_dir() => Ok((name.to_owned(), PathBuf::from(folder))),
            _ => Err(crate::Error::new(format!("--package takes NAME=DIR with a folder that exists, not `{text}`"))),
        };
        Ok(OpenOptions {
            arguments: arguments.collect(),
            mesh_up: values::option("mesh-up", &self.mesh_up, "y or z", |text| {
                [MeshUp::Y, MeshUp::Z].into_iter().find(|up| up.name().eq_ignore_ascii_case(text))
            })?,
            packages: self.package.iter().map(package).collect::<crate::Result<_>>()?,
        })
    }
}
