//! The lab applied to one node of a scene: the frames, the ghost and the matrices that it gives a picture.

use glam::{DAffine3, DVec2};

use super::{Lab, Topic};
use crate::math::{Bounds, Camera, View, largest_scale};
use crate::scene::{DrawList, PosedRig, RenderScene, Scene};

/// A frame's arrows, as shares of the figure's size: their length in the lab and in the viewer, and their radius.
const FRAME_LENGTH_IN_LAB: f64 = 0.14;
const FRAME_LENGTH_IN_VIEWER: f64 = 0.09;
const FRAME_RADIUS: f64 = 0.0028;
/// Arrows one unit long are drawn if that is within these shares of the figure's size.
const UNIT_ARROWS: std::ops::Range<f64> = 0.1..1.0;
/// An arrow's radius over its length.
const LEAST_THICKNESS: f64 = 0.014;
/// The frame that a pose is given relative to is drawn at these shares of that length and radius.
const OTHER_FRAME_LENGTH: f64 = 0.7;
const OTHER_FRAME_RADIUS: f64 = 0.6;
/// A node's scale shows in its arrows, but only within these factors.
const LEAST_SHOWN_SCALE: f64 = 0.4;
const GREATEST_SHOWN_SCALE: f64 = 2.5;
/// In a film: the time for one step of a product and for one line of the program, and the most for all of them.
const STEP_SECONDS: f64 = 1.2;
const LINE_SECONDS: f64 = 0.2;
const LONGEST_STEPS_SECONDS: f64 = 30.0;

/// The lab as a saved picture or film keeps it.
#[derive(Debug, Clone, PartialEq)]
pub struct LabPicture {
    pub(crate) lab: Lab,
    /// The index in the document of the figure that it is about, and one of that figure's nodes.
    pub(crate) figure: usize,
    pub(crate) node: usize,
}

impl LabPicture {
    pub(crate) fn in_scene<'a>(&'a self, scene: &'a Scene) -> LabScene<'a> {
        LabScene { lab: &self.lab, scene, figure: self.figure, node: self.node }
    }

    /// Goes a `share` of the way through the tab's steps, from 0 to 1.
    pub(crate) fn play_steps(&mut self, scene: &Scene, camera: &Camera, share: f64) {
        let done = share * self.in_scene(scene).steps(camera) as f64;
        match self.lab.topic {
            Topic::Readings => self.lab.reading_progress = done,
            Topic::Stack => self.lab.lines_run = done as usize,
            Topic::Camera => self.lab.view_progress = done,
            Topic::Projection => self.lab.morph = done,
            Topic::Product | Topic::Grid | Topic::Probe | Topic::Gpu => {}
        }
    }
}

/// The lab, and the node that it describes.
#[derive(Clone, Copy)]
pub struct LabScene<'a> {
    pub lab: &'a Lab,
    pub scene: &'a Scene,
    /// Its index in the document.
    pub figure: usize,
    pub node: usize,
}

impl<'a> LabScene<'a> {
    pub fn posed(&self) -> &'a PosedRig {
        self.scene.posed(self.figure)
    }

    /// The node's world matrix.
    pub fn world(&self) -> DAffine3 {
        self.posed().worlds()[self.node]
    }

    /// The axes that the tab's numbers are in: the file's own for the readings, and otherwise the world's.
    pub fn world_from_axes(&self) -> DAffine3 {
        if self.lab.topic == Topic::Readings { self.posed().world_from_file() } else { DAffine3::IDENTITY }
    }

    /// How many steps the tab goes through, if any.
    pub fn steps(&self, camera: &Camera) -> usize {
        match self.lab.topic {
            Topic::Readings => self.lab.factors(self.posed(), self.node).len(),
            Topic::Stack => self.lab.program(self.posed(), camera).len(),
            Topic::Camera => self.lab.view_transforms(camera).len(),
            Topic::Projection => 2,
            Topic::Product | Topic::Grid | Topic::Probe | Topic::Gpu => 0,
        }
    }

    /// How long a film takes over those.
    pub fn seconds_of_steps(&self, camera: &Camera) -> f64 {
        let each = if self.lab.topic == Topic::Stack { LINE_SECONDS } else { STEP_SECONDS };
        (each * self.steps(camera) as f64).min(LONGEST_STEPS_SECONDS)
    }

    /// The camera in front of a picture. The ghost wanders outside the figure's bounds, so the planes make room for it.
    pub fn view(&self, camera: &Camera, size: DVec2) -> View {
        let environment = self.scene.environment();
        if self.lab.showing() != Some(Topic::Readings) {
            return environment.view(camera, size);
        }
        let posed = self.posed();
        let ghost = self.lab.ghost_matrix(posed, self.node);
        let wandering = Bounds::of([posed.world_from_file().translation, ghost.translation]);
        camera.view(size, environment.bounds.union(wandering).padded(posed.size()))
    }

    /// The scene, drawn with the matrices that the lab is trying.
    pub fn render_scene(&self, view: &View) -> RenderScene<'a> {
        RenderScene {
            view_from_world: self.lab.view_from_world(&view.camera),
            clip_from_view: self.lab.clip_from_view(view),
            ..self.scene.render_scene(view)
        }
    }

    /// The figure as far as the stack program has drawn it, while that tab is showing.
    pub(crate) fn partial_figure(&self, camera: &Camera) -> Option<DrawList> {
        if self.lab.showing() != Some(Topic::Stack) {
            return None;
        }
        let machine = self.lab.stack_machine(self.posed(), camera);
        let layers = self.scene.layers_of(self.figure);
        Some(DrawList::of_first_nodes(self.posed(), layers, machine.drawn, machine.shapes_drawn))
    }

    /// The frames and the ghost that the open tab adds to the figure. With the lab closed, the node's axes alone.
    pub(crate) fn guides(&self, camera: &Camera) -> DrawList {
        let (lab, posed) = (self.lab, self.posed());
        let (share, size) = if lab.is_open {
            // Arrows that suit the whole figure would fill a close-up.
            let distance = if camera.orthographic {
                camera.distance
            } else {
                camera.position().distance(self.world().translation)
            };
            (FRAME_LENGTH_IN_LAB, posed.size().min(2.0 * distance * camera.tan_half_fov()))
        } else {
            (FRAME_LENGTH_IN_VIEWER, posed.size())
        };
        // In metres for each unit of a frame's columns.
        let mut length = share * size / posed.unit();
        // Beside numbered axes the arrows are the columns themselves, to be read off, unless a unit is out of scale.
        let has_numbers = lab.is_open && lab.numbers_axes && lab.topic.is_about_model();
        if has_numbers && UNIT_ARROWS.contains(&(posed.unit() / size)) {
            length = 1.0;
        }
        let radius = (FRAME_RADIUS * size).max(LEAST_THICKNESS * length * posed.unit());

        let mut list = DrawList::default();
        let frame = match lab.showing() {
            Some(Topic::Camera | Topic::Projection) => return list,
            Some(Topic::Readings) => {
                let ghost = lab.ghost_matrix(posed, self.node);
                list.add_ghost(posed, self.node, ghost);
                ghost
            }
            Some(Topic::Stack) => lab.stack_machine(posed, camera).pen,
            Some(Topic::Product | Topic::Grid | Topic::Probe | Topic::Gpu) | None => self.world(),
        };
        list.add_frame(within_shown_scale(posed, frame), length, radius);
        if let (Some(Topic::Product), Some(other)) = (lab.showing(), lab.relative_to) {
            let frame = within_shown_scale(posed, posed.worlds()[other]);
            list.add_frame(frame, OTHER_FRAME_LENGTH * length, OTHER_FRAME_RADIUS * radius);
        }
        list
    }
}

fn within_shown_scale(posed: &PosedRig, mut frame: DAffine3) -> DAffine3 {
    let scale = largest_scale(frame.matrix3) / posed.unit();
    frame.matrix3 *= scale.clamp(LEAST_SHOWN_SCALE, GREATEST_SHOWN_SCALE) / scale.max(f64::MIN_POSITIVE);
    frame
}
