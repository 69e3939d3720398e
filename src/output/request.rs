//! What is asked for.

use super::{Frames, OpeningView};
use crate::error::bail;
use crate::lab::LabPicture;
use crate::scene::{Background, Document, Framing, Layers};
use crate::{Result, limits};

const MOST_POSES: usize = 1000;
const FPS_RANGE: std::ops::RangeInclusive<f64> = 0.01..=1000.0;

/// A picture, a film or an export of some figures.
#[derive(Clone)]
pub struct Request {
    /// The figures, and their layout.
    pub document: Document,
    /// The part of their motion.
    pub frames: Frames,
    /// What is made of that.
    pub output: Output,
}

/// What a request makes.
#[derive(Debug, Clone, PartialEq)]
#[expect(
    clippy::large_enum_variant,
    reason = "there is one for each picture, and a box would be in every caller's way"
)]
pub enum Output {
    /// A `.png`, a `.gif` or an `.mp4`.
    Render(RenderOptions),
    /// A `.glb`, a `.bvh`, a `.npy`, an `.npz` or a `.csv` of one figure.
    Export(ExportOptions),
    /// An `.html` page with the viewer in it. A moment opens paused, and a range of frames is all that it holds.
    Page(PageOptions),
}

/// How figures are put in a page.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct PageOptions {
    /// What it holds of each figure.
    pub export: ExportOptions,
    /// What it first shows.
    pub view: OpeningView,
}

/// How a figure is exported.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct ExportOptions {
    /// What is changed in the motion on its way out.
    pub changes: crate::formats::Changes,
    /// Whether a format that can hold the asset's other clips gets them too.
    pub with_other_clips: bool,
    /// Whether it may hold what the model took from outside its own folders, or from the environment.
    pub allows_outside: bool,
}

/// How figures are drawn. Whatever is left at its default is chosen to suit them.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct RenderOptions {
    /// The width and the height in pixels. A row of poses and a sheet choose their own, and all else has 1280×720.
    pub size: Option<[u32; 2]>,
    /// Behind the figures.
    pub background: Background,
    /// What is drawn.
    pub layers: Option<Layers>,
    /// The camera at the first frame.
    pub framing: Framing,
    /// Whether a film's camera goes along with the figures. By default it does if they travel and no target is given.
    pub follows: Option<bool>,
    /// The names of the nodes whose paths are drawn, in place of the hands, the feet and the head.
    pub trails: Vec<String>,
    /// This many moments of the clip side by side. Several figures then make a sheet.
    pub poses: Option<usize>,
    /// Whether those stand where they happened, on a floor, with the path of the root.
    pub has_path: bool,
    /// A contact sheet, in which each figure has a labelled picture of its own.
    pub is_sheet: bool,
    /// The width over the height that a grid is laid out for, if that is not the picture's.
    pub grid_aspect: Option<f64>,
    /// A film's frames a second, which do not change its speed.
    pub fps: Option<f64>,
    /// How many times a film plays the motion.
    pub repeats: Option<usize>,
    /// Whether a film's camera goes once round the figures.
    pub is_turntable: bool,
    /// What the window's lab adds to the picture. Only the window can make one.
    #[doc(hidden)]
    pub lab: Option<LabPicture>,
}

impl RenderOptions {
    /// For a picture whose size is not given.
    pub const USUAL_SIZE: [u32; 2] = [1280, 720];

    /// Fails for values that are out of range, or that do not suit a still or a film.
    pub(crate) fn check(&self, is_film: bool) -> Result<()> {
        if let Some(size) = self.size {
            limits::check_image_size(size)?;
        }
        if self.poses > Some(MOST_POSES) {
            bail!(kind: PastLimit, "--poses is past the limit of 1,000 poses");
        }
        if self.poses == Some(0) || self.repeats == Some(0) {
            bail!("--poses and --repeat take a whole number from 1 up");
        }
        if let Some(fps) = self.fps
            && !FPS_RANGE.contains(&fps)
        {
            bail!("--fps takes a number from 0.01 to 1000, not `{fps}`");
        }
        if self.grid_aspect.is_some_and(|aspect| !(aspect.is_finite() && aspect > 0.0)) {
            bail!("--grid-aspect takes a number above 0");
        }
        if !is_film && (self.is_turntable || self.fps.is_some() || self.repeats.is_some()) {
            bail!("--turntable, --fps and --repeat are for a film, so the name must end in .gif or .mp4");
        }
        if self.has_path && self.poses.is_none() {
            bail!("--path stands poses along the way, so it needs --poses; for a line in a film, use --trail");
        }
        if is_film && self.poses.is_some() {
            bail!("--poses makes one picture, so the name must end in .png");
        }
        Ok(())
    }
}
