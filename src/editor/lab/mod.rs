//! The transform lab's state, and what it adds to the picture.

mod commands;
mod notation;
mod outside;

use glam::{DAffine3, DMat4, DVec3, DVec4};

pub use notation::{Dialect, Notation};
pub use outside::{Observer, OutsideView};

use crate::math::{Camera, Lens, Transform, largest_scale};
use crate::rig::AngleUnit;
use crate::scene::{DrawList, PosedRig, Reading, StackMachine};

/// A frame's arrows, as shares of the figure's size: their length in the lab and in the viewer, and their radius.
const FRAME_LENGTH_IN_LAB: f64 = 0.14;
const FRAME_LENGTH_IN_VIEWER: f64 = 0.09;
const FRAME_RADIUS: f64 = 0.0028;
/// The frame that a pose is given relative to is drawn at these shares of that length and radius.
const OTHER_FRAME_LENGTH: f64 = 0.7;
const OTHER_FRAME_RADIUS: f64 = 0.6;
/// A node's scale shows in its arrows, but only within these factors.
const LEAST_SHOWN_SCALE: f64 = 0.4;
const GREATEST_SHOWN_SCALE: f64 = 2.5;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Topic {
    Product,
    Readings,
    Stack,
    Probe,
    Camera,
    Projection,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Lab {
    pub is_open: bool,
    pub topic: Topic,
    pub notation: Notation,
    pub relative_to: Option<usize>,
    pub reading: Reading,
    /// How many factors of the product have acted.
    pub reading_progress: f64,
    /// How many lines of the stack program have run.
    pub lines_run: usize,
    /// In the node's frame, with w = 1 for a point and 0 for a vector.
    pub probe: DVec4,
    /// How many of the view matrix's factors have moved the world.
    pub view_progress: f64,
    pub flips_x: bool,
    /// Which of the perspective matrices is in use, unless the camera is orthographic.
    pub perspective: Lens,
    /// From the frustum at 0, through the box at 1, to the canonical volume at 2.
    pub morph: f64,
    pub camera_observer: Observer,
    pub projection_observer: Observer,
    /// The camera's near and far planes when the lab opened.
    planes_before: [Option<f64>; 2],
    /// The camera, and how far the figure had travelled, before the readings framed the ghost's path.
    before_readings: Option<(Camera, DVec3)>,
}

impl Default for Lab {
    fn default() -> Self {
        Self {
            is_open: false,
            topic: Topic::Product,
            notation: Notation::default(),
            relative_to: None,
            reading: Reading::RightToLeft,
            reading_progress: 0.0,
            lines_run: 0,
            probe: DVec4::W,
            view_progress: 0.0,
            flips_x: true,
            perspective: Lens::Full,
            morph: 0.0,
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

    /// For a figure that has nothing to do with the last one.
    pub(super) fn forget_figure(&mut self) {
        self.relative_to = None;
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

    /// The ghost's world matrix. The placement always applies, so the readings happen in the file's own axes.
    pub fn ghost_matrix(&self, posed: &PosedRig, node: usize) -> DAffine3 {
        posed.world_from_file() * self.reading.product(&transforms_to(posed, node), self.reading_progress)
    }

    pub fn stack_machine(&self, posed: &PosedRig, camera: &Camera) -> StackMachine {
        let program = posed.program(camera);
        StackMachine::after(&program[..self.lines_run.min(program.len())])
    }

    pub fn lens(&self, camera: &Camera) -> Lens {
        let is_chosen = self.showing() == Some(Topic::Projection) && !camera.orthographic;
        if is_chosen { self.perspective } else { Lens::of(camera) }
    }

    /// The view matrix's factors, left to right. The lab can leave out the first, which is the flip.
    pub fn view_transforms(&self, camera: &Camera) -> Vec<Transform> {
        let mut transforms = camera.view_transforms().to_vec();
        if self.showing() == Some(Topic::Camera) && !self.flips_x {
            transforms.remove(0);
        }
        transforms
    }

    pub fn view_from_world(&self, camera: &Camera) -> DMat4 {
        self.view_transforms(camera).iter().map(Transform::matrix).product()
    }

    /// The length of a frame's arrows, in metres for each unit of its columns.
    fn frame_length(&self, posed: &PosedRig) -> f64 {
        let share = if self.is_open { FRAME_LENGTH_IN_LAB } else { FRAME_LENGTH_IN_VIEWER };
        share * posed.size() / posed.unit()
    }

    /// A node's axes, and nothing else.
    pub(super) fn frame_guide(&self, posed: &PosedRig, node: usize) -> DrawList {
        let mut list = DrawList::default();
        let frame = within_shown_scale(posed, posed.worlds()[node]);
        list.add_frame(frame, self.frame_length(posed), FRAME_RADIUS * posed.size());
        list
    }

    /// The frames and the ghost that the open topic adds to the figure.
    pub(super) fn guides(&self, posed: &PosedRig, node: usize, camera: &Camera) -> DrawList {
        let (length, radius) = (self.frame_length(posed), FRAME_RADIUS * posed.size());
        let mut list = DrawList::default();
        match self.topic {
            Topic::Camera | Topic::Projection => {}
            Topic::Readings => {
                let ghost = self.ghost_matrix(posed, node);
                list.add_ghost(posed, node, ghost);
                list.add_frame(within_shown_scale(posed, ghost), length, radius);
            }
            Topic::Stack => {
                list.add_frame(within_shown_scale(posed, self.stack_machine(posed, camera).pen), length, radius)
            }
            Topic::Product | Topic::Probe => list = self.frame_guide(posed, node),
        }
        if let (Topic::Product, Some(other)) = (self.topic, self.relative_to) {
            let frame = within_shown_scale(posed, posed.worlds()[other]);
            list.add_frame(frame, OTHER_FRAME_LENGTH * length, OTHER_FRAME_RADIUS * radius);
        }
        list
    }
}

/// From the root down to the node.
fn transforms_to(posed: &PosedRig, node: usize) -> Vec<Transform> {
    posed.model_factors(node).iter().map(|factor| factor.transform).collect()
}

fn within_shown_scale(posed: &PosedRig, mut frame: DAffine3) -> DAffine3 {
    let scale = largest_scale(frame.matrix3) / posed.unit();
    frame.matrix3 *= scale.clamp(LEAST_SHOWN_SCALE, GREATEST_SHOWN_SCALE) / scale.max(f64::MIN_POSITIVE);
    frame
}
