//! The files on a command line, and what they are opened with.

use std::path::{Path, PathBuf};

use clap::{ArgGroup, Args};

use super::PoseOptions;
use crate::Error;
use crate::Result;
use crate::app::companions::{SortedFiles, one_pose_file};
use crate::app::values;
use crate::error::bail;
use crate::formats::{self, Contents, Loader, RigLink};
use crate::rig::{BodyChoice, MeshUp, OpenOptions, QuaternionOrder};
use crate::scene::Figure;

#[derive(Debug, Clone, Args)]
#[command(group(ArgGroup::new("source")))]
pub struct Input {
    /// A rig or motion file (the window, render, check and export --format take several, or folders), and for xacro any name:=value arguments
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
    /// An array's joints: a layout such as smpl, h36m or coco, or any rig with as many [default: guessed]
    #[arg(long, value_name = "NAME|FILE")]
    skeleton: Option<PathBuf>,
    /// The frames a second of a file that states none [default: what files like it have]
    #[arg(long, value_name = "FPS", allow_hyphen_values = true)]
    rate: Option<String>,
    /// The order in a robot's log [default: whichever keeps it on the floor]
    #[arg(long, value_name = "wxyz|xyzw")]
    quaternion: Option<String>,
    /// What is drawn on a person's skeleton; FILE is your own SMPL, SMPL-H or SMPL-X model, or a folder of them
    #[arg(long, value_name = "mannequin|none|FILE")]
    body: Option<PathBuf>,
    /// Corrections to which node of a --motion each node follows, as the window saves them
    #[arg(long, value_name = "FILE")]
    bone_map: Option<PathBuf>,
    /// One such correction; with no SOURCE, the node follows none (repeatable)
    #[arg(long, value_name = "NODE=SOURCE")]
    map: Vec<String>,
    /// The pose or clip file that was given by itself, and has brought its rig.
    #[arg(skip)]
    pub linked_from: Option<PathBuf>,
    /// Why it could not.
    #[arg(skip)]
    pub lost_rig: Option<Error>,
    /// In place of files: figures that a script has opened already.
    #[arg(skip)]
    pub figures: Vec<Figure>,
}

impl Input {
    fn as_argument(word: &Path) -> Option<(&str, &str)> {
        let argument = word.to_str()?.split_once(":=")?;
        if formats::exists(word) { None } else { Some(argument) }
    }

    /// A file that holds only a pose or only motion, given with one rig, is for that rig.
    pub fn hand_over_companions(&mut self, pose: &mut PoseOptions) -> std::result::Result<(), String> {
        let paths = self.paths();
        if let [path] = &paths[..] {
            return self.take_remembered_rig(path, pose);
        }
        let sorted = SortedFiles::of(&paths);
        if sorted.rig_with_companions().is_none() {
            return Ok(());
        }
        self.files.retain(|file| !sorted.poses.contains(file) && !sorted.motions.contains(file));
        pose.pose_file = one_pose_file(pose.pose_file.iter().chain(&sorted.poses))?;
        pose.motion.extend(sorted.motions);
        Ok(())
    }

    /// A pose or clip file that is given by itself opens on the rig that it names.
    fn take_remembered_rig(&mut self, path: &PathBuf, pose: &mut PoseOptions) -> std::result::Result<(), String> {
        let link = Loader::default().rig_link(path).unwrap_or_else(|error| {
            self.lost_rig = Some(error);
            None
        });
        let Some(link) = link else { return Ok(()) };
        self.files.retain(|file| file != path);
        match link {
            RigLink::Example(name) => self.example = Some(name),
            RigLink::File { path: rig, arguments } => {
                // Arguments on the command line come later, and so override these.
                let words = arguments.iter().map(|(name, value)| PathBuf::from(format!("{name}:={value}")));
                self.files.splice(..0, [rig].into_iter().chain(words));
            }
        }
        if formats::contents(path) == Contents::Pose {
            pose.pose_file = one_pose_file([path].into_iter().chain(&pose.pose_file))?;
            pose.rest |= !pose.names_a_clip() && pose.frame.is_none() && pose.time.is_none();
        } else {
            pose.motion.insert(0, path.clone());
        }
        self.linked_from = Some(path.clone());
        Ok(())
    }

    pub fn paths(&self) -> Vec<PathBuf> {
        self.files.iter().filter(|word| Self::as_argument(word).is_none()).cloned().collect()
    }

    /// The files that its paths stand for, or the names of its figures.
    pub fn find_files(&self) -> Result<Vec<PathBuf>> {
        if self.figures.is_empty() {
            return formats::find_files(&self.paths());
        }
        Ok(self.figures.iter().map(|figure| figure.asset().path.clone()).collect())
    }

    pub fn options(&self) -> Result<OpenOptions> {
        let mut options = OpenOptions::default();
        if let Some(path) = &self.bone_map {
            options.bone_map = formats::read_bone_map(path)?;
        }
        for text in &self.map {
            let Some((node, source)) = text.split_once('=') else { bail!("--map takes NODE=SOURCE, not `{text}`") };
            options.bone_map.insert(node.into(), source.into());
        }
        for (name, value) in self.files.iter().filter_map(|word| Self::as_argument(word)) {
            options.arguments.insert(name.into(), value.into());
        }
        options.mesh_up = values::option("mesh-up", &self.mesh_up, "y or z", |text| {
            [MeshUp::Y, MeshUp::Z].into_iter().find(|up| up.name().eq_ignore_ascii_case(text))
        })?;
        options.quaternion = values::option("quaternion", &self.quaternion, "wxyz or xyzw", |text| {
            QuaternionOrder::ALL.into_iter().find(|order| order.name().eq_ignore_ascii_case(text))
        })?;
        options.skeleton = self.skeleton.clone();
        options.rate = values::option("rate", &self.rate, "a number from 0.01 to 100000", |text| {
            values::number(text).filter(|rate| formats::RATES.contains(rate))
        })?;
        options.body = self.body.as_deref().map(BodyChoice::from_word);
        if let Some(model) = options.body_model().filter(|model| !formats::exists(model)) {
            bail!(kind: Unavailable, "--body takes mannequin, none, or a model that exists, not `{}`", model.display());
        }
        for text in &self.package {
            match text.split_once('=') {
                Some((name, folder)) if formats::is_folder(folder.as_ref()) => {
                    options.packages.insert(name.into(), folder.into())
                }
                _ => bail!("--package takes NAME=DIR with a folder that exists, not `{text}`"),
            };
        }
        Ok(options)
    }
}
