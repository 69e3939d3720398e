//! The commands, each with the options that are its own.

mod input;
pub mod named;
mod options;

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use clap::error::ErrorKind;
use clap::{Args, CommandFactory, Parser, Subcommand};

pub use input::Input;
pub use options::{LayoutOptions, OpeningOptions, PlacementOptions, PoseOptions, ViewOptions};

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
    pub fn read(words: &[OsString]) -> Self {
        if let Some(first) = words.get(1).and_then(|word| word.to_str()) {
            Self::refuse_misspelt_command(first);
        }
        let mut cli = Self::parse_from(words);
        let (input, pose) = match &mut cli.command {
            None => (&mut cli.window.input, &mut cli.window.pose),
            Some(Command::Pose(args)) => (&mut args.input, &mut args.pose),
            Some(Command::Info(args)) => (&mut args.input, &mut args.pose),
            Some(Command::Render(args)) => (&mut args.input, &mut args.pose),
            Some(Command::Explain(args)) => (&mut args.input, &mut args.pose),
            Some(Command::Export(args)) => (&mut args.input, &mut args.pose),
            Some(Command::Check(args)) => (&mut args.input, &mut args.pose),
            Some(Command::Bench(args)) => (&mut args.input, &mut args.pose),
            Some(Command::Completions { .. }) => return cli,
        };
        if let Err(message) = input.hand_over_companions(pose) {
            Self::command().error(ErrorKind::ArgumentConflict, crate::words::printable(&message)).exit();
        }
        cli
    }

    /// It would otherwise be taken for a file.
    fn refuse_misspelt_command(word: &str) {
        let is_like_a_command = word.chars().all(char::is_alphabetic) && !Path::new(word).exists();
        let mut command = Self::command();
        if is_like_a_command && word != "help" && command.find_subcommand(word).is_none() {
            let message =
                crate::words::unknown("command", word, command.get_subcommands().map(|known| known.get_name()));
            command.error(ErrorKind::InvalidSubcommand, message).exit();
        }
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
    /// Write the rig and its motion for another tool, or as a page for a browser
    Export(ExportArgs),
    /// Score clips, and find their slides, jumps and other faults
    Check(CheckArgs),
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
    #[command(flatten)]
    pub layout: LayoutOptions,
    #[command(flatten)]
    pub opening: OpeningOptions,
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
    pub placement: PlacementOptions,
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
    /// Stand those poses where they happened, on a floor, with the root's path
    #[arg(long)]
    pub path: bool,
    /// A contact sheet, with a labelled cell for each file
    #[arg(long)]
    pub sheet: bool,
    /// Lay a grid out for a picture that is this many times as wide as it is high [default: this picture's shape]
    #[arg(long, value_name = "RATIO", allow_hyphen_values = true)]
    pub grid_aspect: Option<String>,
    #[command(flatten)]
    pub pose: PoseOptions,
    #[command(flatten)]
    pub view: ViewOptions,
    #[command(flatten)]
    pub layout: LayoutOptions,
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
    /// How to write the view and the projection: opengl has z toward the viewer, and depth from -1 to 1 [default: skelview]
    #[arg(long, value_name = "skelview|opengl")]
    pub convention: Option<String>,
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
    /// A .glb or .bvh for the rig and its motion; a .npy or .csv for joint positions; an .npz for those with rotations and names; an .html page with the viewer in it. With --format, a folder
    #[arg(short, long, value_name = "OUT")]
    pub output: PathBuf,
    /// Export every file of a folder in this format, under the same relative names
    #[arg(long, value_name = "EXT")]
    pub format: Option<String>,
    /// Resample to N frames a second
    #[arg(long, value_name = "N", allow_hyphen_values = true)]
    pub fps: Option<String>,
    /// Convert a .bvh, .npy, .npz or .csv to this up axis
    #[arg(long, value_name = "x|y|z", allow_hyphen_values = true)]
    pub out_up: Option<String>,
    /// Convert one of those to a unit of this length
    #[arg(long, value_name = "METRES", allow_hyphen_values = true)]
    pub out_unit: Option<String>,
    /// Swap left and right
    #[arg(long)]
    pub mirror: bool,
    /// Start over the origin, facing ahead
    #[arg(long)]
    pub recenter: bool,
    /// Take out jumps, stand the clip on the floor and pin planted feet
    #[arg(long)]
    pub clean: bool,
    /// Give a robot's .npy or .csv one MuJoCo qpos a row: position, wxyz, then the joints in file order
    #[arg(long)]
    pub qpos: bool,
    /// Only these frames; B is left out
    #[arg(long, value_name = "A..B", allow_hyphen_values = true, conflicts_with_all = ["frame", "time", "rest"])]
    pub frames: Option<String>,
    /// Include data that the model takes from outside its own folders, or from the environment
    #[arg(long)]
    pub allow_outside: bool,
    #[command(flatten)]
    pub pose: PoseOptions,
    #[command(flatten)]
    pub view: ViewOptions,
    #[command(flatten)]
    pub layout: LayoutOptions,
    #[command(flatten)]
    pub opening: OpeningOptions,
}

impl ExportArgs {
    /// Those that a page shares with the window.
    pub fn for_window(&self) -> WindowArgs {
        WindowArgs {
            input: self.input.clone(),
            pose: self.pose.clone(),
            view: self.view.clone(),
            layout: self.layout.clone(),
            opening: self.opening.clone(),
        }
    }
}

#[derive(Debug, Args)]
#[command(mut_group("source", |group| group.required(true)))]
pub struct CheckArgs {
    #[command(flatten)]
    pub input: Input,
    /// Print every clip and every finding as JSON
    #[arg(long)]
    pub json: bool,
    /// Print every clip's scores and worst finding as CSV
    #[arg(long, conflicts_with = "json")]
    pub csv: bool,
    /// Exit with 1 if there is any finding
    #[arg(long)]
    pub strict: bool,
    #[command(flatten)]
    pub placement: PlacementOptions,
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
