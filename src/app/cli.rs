//! The commands and their options.

use std::path::{Path, PathBuf};

use clap::error::ErrorKind;
use clap::{ArgGroup, Args, CommandFactory, Parser, Subcommand};

use crate::formats::{Contents, meant_contents};
use crate::rig::OpenOptions;

/// A real-time viewer for hierarchical skeletons. With no command, it opens a window.
#[derive(Debug, Parser)]
#[command(version, args_conflicts_with_subcommands = true, max_term_width = 110)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Option<Command>,
    #[command(flatten)]
    pub window: WindowArgs,
}

impl Cli {
    /// Exits with code 2 on a bad command line.
    pub fn read() -> Self {
        // A misspelt command would otherwise be taken for a file.
        let first =
            std::env::args_os().nth(1).map(PathBuf::from).filter(|path| !path.exists() && path.extension().is_none());
        if let Some(word) =
            first.as_ref().and_then(|path| path.to_str()).filter(|word| word.chars().all(char::is_alphabetic))
        {
            let mut command = Self::command();
            if word != "help" && command.find_subcommand(word).is_none() {
                let message =
                    crate::words::unknown("command", word, command.get_subcommands().map(|known| known.get_name()));
                command.error(ErrorKind::InvalidSubcommand, message).exit();
            }
        }
        let mut cli = Self::parse();
        let (input, pose) = match &mut cli.command {
            None => (&mut cli.window.input, &mut cli.window.pose),
            Some(Command::Pose(args)) => (&mut args.input, &mut args.pose),
            Some(Command::Info(args)) => (&mut args.input, &mut args.pose),
            Some(Command::Render(args)) => (&mut args.input, &mut args.pose),
            Some(Command::Explain(args)) => (&mut args.input, &mut args.pose),
            Some(Command::Export(args)) => (&mut args.input, &mut args.pose),
            Some(Command::Bench(args)) => (&mut args.input, &mut args.pose),
            Some(Command::Completions { .. }) => return cli,
        };
        if let Err(message) = input.hand_over_companions(pose) {
            Self::command().error(ErrorKind::ArgumentConflict, message).exit();
        }
        cli
    }
}

#[derive(Debug, Subcommand)]
pub enum Command {
    /// Print every node's world matrix and every joint's value, as JSON
    Pose(PoseArgs),
    /// Describe a file: its tree, joints, clips and load report
    Info(InfoArgs),
    /// Draw a picture or a film, with no display
    Render(RenderArgs),
    /// Print every matrix between a point of a node and its pixel
    Explain(ExplainArgs),
    /// Write the rig and its motion for another tool
    Export(ExportArgs),
    /// Time each stage of a frame on this machine
    Bench(BenchArgs),
    /// Print the completions for a shell
    Completions { shell: clap_complete::Shell },
}

#[derive(Debug, Clone, Args)]
pub struct WindowArgs {
    #[command(flatten)]
    pub input: Input,
    #[command(flatten)]
    pub pose: PoseOptions,
    #[command(flatten)]
    pub view: ViewOptions,
}

#[derive(Debug, Args)]
#[command(mut_group("source", |group| group.required(true)))]
pub struct PoseArgs {
    #[command(flatten)]
    pub input: Input,
    #[command(flatten)]
    pub pose: PoseOptions,
}

#[derive(Debug, Args)]
#[command(mut_group("source", |group| group.required(true)))]
pub struct InfoArgs {
    #[command(flatten)]
    pub input: Input,
    /// Print JSON
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    pub pose: PoseOptions,
}

#[derive(Debug, Args)]
#[command(mut_group("source", |group| group.required(true)))]
pub struct RenderArgs {
    #[command(flatten)]
    pub input: Input,
    /// The picture or film to write: a .png, .gif or .mp4
    #[arg(short, long, value_name = "OUT")]
    pub output: PathBuf,
    /// Only these frames; B is left out
    #[arg(long, value_name = "A..B", allow_hyphen_values = true, conflicts_with_all = ["frame", "time", "rest"])]
    pub frames: Option<String>,
    /// The film's frames a second, which do not change its speed [default: the clip's, up to 30]
    #[arg(long, value_name = "N", allow_hyphen_values = true)]
    pub fps: Option<String>,
    /// Play the motion N times, which slows a turntable down
    #[arg(long, value_name = "N", allow_hyphen_values = true)]
    pub repeat: Option<String>,
    /// Take the camera once round the figure
    #[arg(long)]
    pub turntable: bool,
    /// Take the camera along with the figure [default: if it travels, and there is no --target]
    #[arg(long, conflicts_with = "no_follow")]
    pub follow: bool,
    /// Keep the camera still
    #[arg(long)]
    pub no_follow: bool,
    /// Draw this node's path, in place of those of the hands, feet and head (repeatable)
    #[arg(long, value_name = "NODE")]
    pub trail: Vec<String>,
    /// N moments of the clip side by side, from light to dark
    #[arg(long, value_name = "N", allow_hyphen_values = true)]
    pub poses: Option<String>,
    /// A contact sheet, with a labelled cell for each file
    #[arg(long)]
    pub sheet: bool,
    #[command(flatten)]
    pub pose: PoseOptions,
    #[command(flatten)]
    pub view: ViewOptions,
}

#[derive(Debug, Args)]
#[command(mut_group("source", |group| group.required(true)))]
pub struct ExplainArgs {
    #[command(flatten)]
    pub input: Input,
    /// The node to explain
    #[arg(long, value_name = "NAME")]
    pub node: String,
    /// A point in the node's frame [default: its origin]
    #[arg(long, value_name = "X,Y,Z", allow_hyphen_values = true)]
    pub point: Option<String>,
    /// Print JSON
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    pub pose: PoseOptions,
    #[command(flatten)]
    pub view: ViewOptions,
}

#[derive(Debug, Args)]
#[command(mut_group("source", |group| group.required(true)))]
pub struct ExportArgs {
    #[command(flatten)]
    pub input: Input,
    /// A .glb or .bvh for the rig and its motion; a .npy or .csv for joint positions
    #[arg(short, long, value_name = "OUT")]
    pub output: PathBuf,
    /// Only these frames; B is left out
    #[arg(long, value_name = "A..B", allow_hyphen_values = true, conflicts_with_all = ["frame", "time", "rest"])]
    pub frames: Option<String>,
    /// The file's up axis, for .glb
    #[arg(long, value_name = "x|y|z")]
    pub up: Option<String>,
    /// The length of one unit of the file, for .glb
    #[arg(long, value_name = "METRES", allow_hyphen_values = true)]
    pub unit: Option<String>,
    #[command(flatten)]
    pub pose: PoseOptions,
}

#[derive(Debug, Args)]
pub struct BenchArgs {
    #[command(flatten)]
    pub input: Input,
    /// Threads that pose a crowd [default: one a core]
    #[arg(long, value_name = "N", allow_hyphen_values = true)]
    pub threads: Option<String>,
    /// Print JSON
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    pub pose: PoseOptions,
    #[command(flatten)]
    pub view: ViewOptions,
}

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
}

impl Input {
    fn as_argument(word: &Path) -> Option<(&str, &str)> {
        word.to_str()?.split_once(":=").filter(|_| !word.exists())
    }

    /// A file that holds only a pose or only motion, given with one rig, is for that rig.
    fn hand_over_companions(&mut self, pose: &mut PoseOptions) -> Result<(), String> {
        let (rigs, companions): (Vec<_>, Vec<_>) = self
            .paths()
            .into_iter()
            .map(|path| (meant_contents(&path), path))
            .partition(|file| file.0 == Contents::Rig);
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
            packages: self.package.iter().map(package).collect::<crate::Result<_>>()?,
        })
    }
}

// Values stay text here, and `values` reads them: a bad value exits 1, and only a bad command line exits 2.

#[derive(Debug, Clone, Args)]
#[command(next_help_heading = "Pose options, applied in this order")]
pub struct PoseOptions {
    /// Take the motion from another file
    #[arg(long, value_name = "FILE")]
    pub motion: Option<PathBuf>,
    /// The clip [default: the first that has motion]
    #[arg(long, value_name = "NAME|INDEX", allow_negative_numbers = true)]
    pub clip: Option<String>,
    /// A frame of the clip, counting from 0
    #[arg(long, value_name = "N", allow_negative_numbers = true, conflicts_with = "time")]
    pub frame: Option<String>,
    /// A time in the clip
    #[arg(long, value_name = "SECONDS", allow_negative_numbers = true)]
    pub time: Option<String>,
    /// Start from the rest pose, with no clip
    #[arg(long, conflicts_with_all = ["motion", "clip", "frame", "time"])]
    pub rest: bool,
    /// Set the joints that a pose file names
    #[arg(long = "pose", value_name = "FILE")]
    pub pose_file: Option<PathBuf>,
    /// Set a joint: 30, 30deg or 0.5rad (repeatable)
    #[arg(long, value_name = "JOINT=VALUE")]
    pub set: Vec<String>,
    /// Bring a node to a point, in the file's own axes and units; ROLL,PITCH,YAW may follow (repeatable)
    #[arg(long, value_name = "NODE=X,Y,Z")]
    pub reach: Vec<String>,
    /// For a sheet, whose clips differ in length: a moment past the end is the last.
    #[arg(skip)]
    pub holds_last: bool,
}

impl PoseOptions {
    pub fn refuse_for_many(&self) -> crate::Result<()> {
        if self.names_a_clip()
            || self.rest
            || self.pose_file.is_some()
            || !self.set.is_empty()
            || !self.reach.is_empty()
        {
            crate::error::bail!(
                "--motion, --clip, --rest, --pose, --set and --reach are for one file, or for a --sheet of many"
            );
        }
        Ok(())
    }

    pub fn names_a_clip(&self) -> bool {
        self.clip.is_some() || self.motion.is_some()
    }
}

#[derive(Debug, Clone, Args)]
#[command(next_help_heading = "View options (what is not given is chosen to fit the figure)")]
pub struct ViewOptions {
    /// The camera's angle in the XY plane, from +X
    #[arg(long, value_name = "DEG", allow_hyphen_values = true)]
    pub theta: Option<String>,
    /// The camera's angle from +Z
    #[arg(long, value_name = "DEG", allow_hyphen_values = true)]
    pub phi: Option<String>,
    /// From the camera to its target, in metres
    #[arg(long, value_name = "U", allow_hyphen_values = true)]
    pub distance: Option<String>,
    /// The point of the world that the camera looks at
    #[arg(long, value_name = "X,Y,Z", allow_hyphen_values = true)]
    pub target: Option<String>,
    /// The vertical field of view [default: 35]
    #[arg(long, value_name = "DEG", allow_hyphen_values = true)]
    pub fov: Option<String>,
    /// The distance of the near plane
    #[arg(long, value_name = "N", allow_hyphen_values = true)]
    pub near: Option<String>,
    /// The distance of the far plane
    #[arg(long, value_name = "F", allow_hyphen_values = true)]
    pub far: Option<String>,
    /// Project orthographically
    #[arg(long)]
    pub ortho: bool,
    /// The size of the picture or window [default: 1280x720]
    #[arg(long, value_name = "WxH")]
    pub size: Option<String>,
    /// The file's up axis
    #[arg(long, value_name = "x|y|z")]
    pub up: Option<String>,
    /// The length of one unit of the file
    #[arg(long, value_name = "METRES", allow_hyphen_values = true)]
    pub unit: Option<String>,
    /// The colour behind the figure
    #[arg(long, value_name = "#rrggbb|white|transparent")]
    pub background: Option<String>,
    /// Show N figures, each at its own time in the clip
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    pub crowd: Option<String>,
    /// Draw only these layers: shapes, bones, ground, axes, labels, trails, ghosts, collision, joints
    #[arg(long, value_name = "LAYER,...")]
    pub show: Option<String>,
}
