//! The transform lab without its panels: its settings, and what it adds to a picture, in the window or in a file.

mod grid;
mod marks;
mod notation;
mod outside;
mod outside_marks;
mod scene;
mod shader;
mod vertex;

use glam::{DAffine3, DMat4, DVec3, DVec4};
use serde::{Deserialize, Serialize};

pub use grid::{Grid, GridMap};
pub(crate) use marks::{FRUSTUM_COLOR, GRID_COLORS, ORIGIN_COLOR, PROBE_COLOR};
pub use notation::{Dialect, Notation};
pub use outside::{Observer, OutsideView, inset_size};
pub use scene::{LabPicture, LabScene};
pub use shader::{ShaderLine, ShaderValue};
pub use vertex::{InstanceRows, VertexChoice, VertexTrace};

use crate::math::{Camera, Convention, Lens, Transform, View};
use crate::rig::AngleUnit;
use crate::scene::{ModelFactor, PosedRig, ProgramLine, Reading, StackMachine};

/// The share of the way from near to far at which the image plane starts, which is just in front of the figure.
const USUAL_IMAGE_PLANE: f64 = 0.125;
/// The image plane stays this share of the frustum's depth inside it, since what lands on a clipping plane flickers.
const IMAGE_PLANE_MARGIN: f64 = 0.01;

/// One of the lab's tabs.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Topic {
    Product,
    Readings,
    Grid,
    Stack,
    Probe,
    Camera,
    Projection,
    Gpu,
}

impl Topic {
    /// From the model to the screen.
    pub const ALL: [Self; 8] = [
        Self::Product,
        Self::Readings,
        Self::Grid,
        Self::Stack,
        Self::Probe,
        Self::Camera,
        Self::Projection,
        Self::Gpu,
    ];

    pub fn name(self) -> &'static str {
        ["Product", "Readings", "Grid", "Stack", "Probe", "Camera", "Projection", "GPU"][self as usize]
    }

    /// Whether it is about the model matrix alone, so that the camera's convention does not matter.
    pub fn is_about_model(self) -> bool {
        matches!(self, Self::Product | Self::Readings | Self::Grid)
    }
}

#[derive(Debug, Clone, PartialEq)]
pub struct Lab {
    pub is_open: bool,
    pub topic: Topic,
    pub notation: Notation,
    /// How the view and the projection are written. The picture is the same in each.
    pub convention: Convention,
    /// Whether a product lists the factors that change nothing.
    pub shows_identities: bool,
    /// Whether the x and y axes are drawn with a scale, as on graph paper.
    pub numbers_axes: bool,
    pub relative_to: Option<usize>,
    pub reading: Reading,
    /// How many factors of the product have acted.
    pub reading_progress: f64,
    /// How far the twist turns the middle of the grid's edge, in degrees.
    pub twist: f64,
    /// Which map the grid in the viewport is under.
    pub grid_map: GridMap,
    /// How many lines of the stack program have run.
    pub lines_run: usize,
    /// In the node's frame, with w = 1 for a point and 0 for a vector.
    pub probe: DVec4,
    /// How many of the view matrix's factors have moved the world.
    pub view_progress: f64,
    pub flips_x: bool,
    /// Which of the perspective matrices is in use, unless the camera is orthographic.
    pub perspective: Lens,
    /// The d of w = z/d, in metres. With none, the plane follows the frustum.
    pub image_distance: Option<f64>,
    /// From the frustum at 0, through the box at 1, to the canonical volume at 2.
    pub morph: f64,
    /// The vertex that is followed through the shader.
    pub vertex: VertexChoice,
    pub camera_observer: Observer,
    pub projection_observer: Observer,
    /// The camera's near and far planes when the lab opened.
    pub(crate) planes_before: [Option<f64>; 2],
    /// The camera, and how far the figure had travelled, before the readings framed the ghost's path.
    pub(crate) before_readings: Option<(Camera, DVec3)>,
}

impl Default for Lab {
    fn default() -> Self {
        Self {
            is_open: false,
            topic: Topic::Product,
            notation: Notation::default(),
            convention: Convention::default(),
            shows_identities: false,
            numbers_axes: false,
            relative_to: None,
            reading: Reading::RightToLeft,
            reading_progress: 0.0,
            twist: 40.0,
            grid_map: GridMap::Affine,
            lines_run: 0,
            probe: DVec4::W,
            view_progress: 0.0,
            flips_x: true,
            perspective: Lens::Full,
            image_distance: None,
            morph: 0.0,
            vertex: VertexChoice::default(),
            camera_observer: Observer { theta: 15.0, phi: 62.0, zoom: 1.0 },
            projection_observer: Observer { theta: -112.0, phi: 76.0, zoom: 1.0 },
            planes_before: [None; 2],
            before_readings: None,
        }
    }
}

impl Lab {
    pub fn showing(&self) -> Option<Topic> {
        if self.is_open { Some(self.topic) } else { None }
    }

    /// Whether the viewport looks at the camera from outside, with the camera's own picture in its corner.
    pub fn has_outside_view(&self) -> bool {
        matches!(self.showing(), Some(Topic::Camera | Topic::Projection))
    }

    /// For a figure that has nothing to do with the last one.
    pub(crate) fn forget_figure(&mut self) {
        self.relative_to = None;
        self.image_distance = None;
        self.planes_before = [None; 2];
        self.before_readings = None;
    }

    /// The unit in which the lab, if it is open, shows every angle.
    pub fn angle_unit(&self) -> Option<AngleUnit> {
        match (self.is_open, self.notation.radians) {
            (false, _) => None,
            (true, true) => Some(AngleUnit::Radians),
            (true, false) => Some(AngleUnit::Degrees),
        }
    }

    /// True for a factor that would be written as doing nothing. Files in 32-bit floats are full of turns of 0.0001°.
    pub fn is_idle(transform: &Transform) -> bool {
        /// Labels have two decimals.
        const LEAST_DEGREES: f64 = 0.005;
        transform.is_identity()
            || matches!(transform, Transform::Rotate { degrees, .. } if degrees.abs() < LEAST_DEGREES)
    }

    /// False for a factor that is folded away.
    pub fn shows(&self, transform: &Transform) -> bool {
        self.shows_identities || !Self::is_idle(transform)
    }

    /// Those from the root down to the node that are not folded away.
    pub fn factors(&self, posed: &PosedRig, node: usize) -> Vec<ModelFactor> {
        posed.model_factors(node).into_iter().filter(|factor| self.shows(&factor.transform)).collect()
    }

    /// The same, with no word of where they come from.
    pub fn transforms(&self, posed: &PosedRig, node: usize) -> Vec<Transform> {
        self.factors(posed, node).iter().map(|factor| factor.transform).collect()
    }

    /// The ghost's matrix in the file's own axes, which is where the readings happen.
    pub fn ghost_in_file(&self, posed: &PosedRig, node: usize) -> DAffine3 {
        self.reading.product(&self.transforms(posed, node), self.reading_progress)
    }

    /// The ghost's world matrix.
    pub fn ghost_matrix(&self, posed: &PosedRig, node: usize) -> DAffine3 {
        posed.world_from_file() * self.ghost_in_file(posed, node)
    }

    pub fn program(&self, posed: &PosedRig, camera: &Camera) -> Vec<ProgramLine> {
        posed.program(&self.convention.view_transforms(camera))
    }

    pub fn stack_machine(&self, posed: &PosedRig, camera: &Camera) -> StackMachine {
        let program = self.program(posed, camera);
        StackMachine::after(&program[..self.lines_run.min(program.len())])
    }

    pub fn lens(&self, camera: &Camera) -> Lens {
        let is_chosen = self.showing() == Some(Topic::Projection) && !camera.orthographic;
        if is_chosen { self.perspective } else { Lens::of(camera) }
    }

    /// The values that d can have.
    pub fn image_distances(view: &View) -> std::ops::RangeInclusive<f64> {
        let margin = IMAGE_PLANE_MARGIN * (view.far - view.near);
        view.near + margin..=view.far - margin
    }

    /// The view to hand to the [`lens`](Self::lens). The simple one reads its d from the camera's distance.
    pub fn for_lens(&self, view: &View) -> View {
        let mut view = *view;
        if self.lens(&view.camera) == Lens::Simple {
            let (least, most) = Self::image_distances(&view).into_inner();
            let usual = view.near + USUAL_IMAGE_PLANE * (view.far - view.near);
            view.camera.distance = self.image_distance.unwrap_or(usual).max(least).min(most);
        }
        view
    }

    /// The projection matrix that draws the picture.
    pub fn clip_from_view(&self, view: &View) -> DMat4 {
        self.lens(&view.camera).clip_from_view(&self.for_lens(view))
    }

    fn leaves_out_flip(&self) -> bool {
        self.showing() == Some(Topic::Camera) && self.convention == Convention::Skelview && !self.flips_x
    }

    /// The view matrix's factors in the lab's convention, left to right.
    pub fn view_transforms(&self, camera: &Camera) -> Vec<Transform> {
        let mut transforms = self.convention.view_transforms(camera);
        if self.leaves_out_flip() {
            transforms.remove(0);
        }
        transforms
    }

    /// The view matrix that draws the picture.
    pub fn view_from_world(&self, camera: &Camera) -> DMat4 {
        let first = usize::from(self.leaves_out_flip());
        camera.view_transforms()[first..].iter().map(Transform::matrix).product()
    }

    /// The two matrices that draw the picture, multiplied.
    pub fn clip_from_world(&self, view: &View) -> DMat4 {
        self.clip_from_view(view) * self.view_from_world(&view.camera)
    }
}
