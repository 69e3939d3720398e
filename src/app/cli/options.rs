//! The pose and view options, which several commands share.
//!
//! Values stay text here, and `values` reads them: a bad value exits 1, and only a bad command line exits 2.

use std::path::PathBuf;

use clap::Args;

#[derive(Debug, Clone, Args)]
#[command(next_help_heading = "Pose options, applied in this order")]
pub struct PoseOptions {
    /// Take clips from another file, or from every file in a folder (repeatable)
    #[arg(long, value_name = "FILE|FOLDER")]
    pub motion: Vec<PathBuf>,
    /// The clip; once for all files, or once for each [default: the first that has motion]
    #[arg(long, value_name = "NAME|INDEX", allow_negative_numbers = true)]
    pub clip: Vec<String>,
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
    /// Move the joints that are not set so that a robot's loops stay closed
    #[arg(long)]
    pub close_loops: bool,
}

impl PoseOptions {
    pub fn names_a_clip(&self) -> bool {
        !self.clip.is_empty() || !self.motion.is_empty()
    }
}

#[derive(Debug, Clone, Args)]
#[command(next_help_heading = "What the window or a page opens on")]
pub struct OpeningOptions {
    /// A tab of the lab: product, readings, grid, stack, probe, camera, projection or gpu; or none
    #[arg(long, value_name = "TAB")]
    pub lab: Option<String>,
    /// The node that is selected
    #[arg(long, value_name = "NAME")]
    pub node: Option<String>,
    /// Take the camera along with the figure [default: if it travels, and there is no --target]
    #[arg(long)]
    pub follow: bool,
}

#[derive(Debug, Clone, Default, Args)]
#[command(next_help_heading = "Options for several files")]
pub struct LayoutOptions {
    /// In cells; on one spot; or each where its own coordinates put it. One file shows all its clips [default: grid]
    #[arg(long, value_name = "grid|overlay|together")]
    pub layout: Option<String>,
    /// The name of a figure, one for each file in order; '' keeps the file's name (repeatable)
    #[arg(long, value_name = "TEXT")]
    pub label: Vec<String>,
    /// The colour of a figure, one for each file in order (repeatable)
    #[arg(long, value_name = "#rrggbb|auto")]
    pub color: Vec<String>,
    /// In an overlay, let each figure go its own way from the one spot
    #[arg(long)]
    pub keep_travel: bool,
}

#[derive(Debug, Clone, Args)]
pub struct PlacementOptions {
    /// The file's up axis; once for all files, or once for each, where `auto` leaves one alone
    #[arg(long, value_name = "[-]x|y|z", allow_hyphen_values = true)]
    pub up: Vec<String>,
    /// The length of one unit of the file; likewise
    #[arg(long, value_name = "METRES", allow_hyphen_values = true)]
    pub unit: Vec<String>,
    /// The floor's height in the world; `feet` puts it under the figure [default: 0, unless the figure is far from that]
    #[arg(long, value_name = "METRES|feet", allow_hyphen_values = true)]
    pub floor: Option<String>,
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
    #[command(flatten)]
    pub placement: PlacementOptions,
    /// The colour behind the figure
    #[arg(long, value_name = "#rrggbb|white|transparent")]
    pub background: Option<String>,
    /// Show N figures, each at its own time in the clip
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    pub crowd: Option<String>,
    /// Draw only these layers: shapes, body, markers, bones, ground, axes, labels, trails, ghosts, contacts, collision, mass, faults, joints
    #[arg(long, value_name = "LAYER,...")]
    pub show: Option<String>,
}
