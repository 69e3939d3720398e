//! The transform lab's state, and what it adds to the picture.

mod notation;
mod outside;

use glam::{DAffine3, DMat4, DVec3, DVec4};

pub use notation::{Dialect, Notation};
pub use outside::{Observer, OutsideView};

use super::Editor;
use crate::eval::Instruction;
use crate::formats::{EXAMPLES, Example};
use crate::math::{Camera, Lens, Transform};
use crate::rig::AngleUnit;
use crate::scene::{DrawList, Framing, LineOwner, ProgramLine, Reading, StackMachine};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Topic {
    Product,
    Readings,
    Stack,
    Probe,
    Camera,
    Projection,
    Edit,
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
    pub(super) planes_before: [Option<f64>; 2],
    /// The camera, and how far the figure had travelled, before the readings framed the ghost's path.
    pub(super) before_readings: Option<(Camera, DVec3)>,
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
        self.is_open.then_some(self.topic)
    }
}

impl Editor {
    /// Opens the lab on a topic, with a node to talk about.
    pub fn open_lab(&mut self, topic: Topic) {
        self.show_gallery(false);
        let before = self.lab.showing();
        (self.lab.is_open, self.lab.topic) = (true, topic);
        let node = self.lab_node();
        self.selection = Some(node);
        if before.is_none() {
            self.viewport_before_lab = Some(self.viewport);
            self.lab.planes_before = [self.camera.near, self.camera.far];
        }
        if topic == Topic::Readings {
            self.lab.before_readings.get_or_insert((self.camera, self.travelled));
            self.frame_readings();
        } else {
            self.leave_readings();
        }
        if topic == Topic::Stack {
            let is_own = |line: &ProgramLine| matches!(line.owner, LineOwner::Node(owner) | LineOwner::Shape(owner, _) if owner == node);
            let last_draw = self
                .scene
                .program(&self.camera)
                .iter()
                .rposition(|line| is_own(line) && line.instruction == Instruction::Draw);
            self.lab.lines_run = last_draw.map_or(0, |line| line + 1);
        }
    }

    /// The viewer has no controls for near and far, so those of the lab end with it.
    pub fn close_lab(&mut self) {
        if std::mem::take(&mut self.lab.is_open) {
            [self.camera.near, self.camera.far] = self.lab.planes_before;
            self.leave_readings();
        }
    }

    fn leave_readings(&mut self) {
        if let Some((before, travelled)) = self.lab.before_readings.take() {
            let followed = if self.follow { self.travelled - travelled } else { DVec3::ZERO };
            (self.camera.target, self.camera.distance) = (before.target + followed, before.distance);
        }
    }

    /// The example that is open, unless it is the humanoid, which is the plain viewer's first sight.
    pub fn lesson(&self) -> Option<&'static Example> {
        EXAMPLES[1..].iter().find(|example| self.rig_path().is_none() && self.asset().path.as_os_str() == example.name)
    }

    pub(super) fn open_lab_for_lesson(&mut self) {
        if self.lesson().is_some() {
            self.open_lab(Topic::Product);
        }
    }

    pub fn is_editing_rig(&self) -> bool {
        self.lab.showing() == Some(Topic::Edit) && self.asset().source.is_some()
    }

    /// The selection or, with none, the node with the most steps above it among those that are large enough to watch.
    pub fn lab_node(&self) -> usize {
        self.selection.unwrap_or_else(|| {
            let (rig, worlds, mut steps) = (self.rig(), self.scene.worlds(), Vec::<usize>::new());
            for node in rig.nodes() {
                // A bare tip, such as an End Site, would have nothing to show.
                let is_tip = node.shapes.is_empty() && node.joints().next().is_none();
                steps.push(if is_tip { 0 } else { node.steps.len() } + node.parent.map_or(0, |parent| steps[parent]));
            }
            let is_large = |node: usize| {
                let reach = |child: usize| worlds[child].translation.distance(worlds[node].translation);
                let has_body = rig.nodes()[node].shapes.iter().any(|shape| !shape.is_skinned());
                has_body || rig.children(node).any(|child| reach(child) > 0.08 * self.scene.stats().size)
            };
            let is_posed = worlds.len() == steps.len();
            (0..steps.len()).rev().max_by_key(|&node| (is_posed && is_large(node), steps[node])).unwrap_or(0)
        })
    }

    /// The unit in which the lab, if it is open, shows every angle.
    pub fn lab_angle_unit(&self) -> Option<AngleUnit> {
        self.lab.is_open.then_some(if self.lab.notation.radians { AngleUnit::Radians } else { AngleUnit::Degrees })
    }

    fn lab_transforms(&self) -> Vec<Transform> {
        self.scene.links(self.lab_node()).iter().map(|link| link.transform).collect()
    }

    /// The ghost's world matrix. The placement always applies, so the readings happen in the file's own axes.
    pub fn ghost_matrix(&self) -> DAffine3 {
        self.placement.world_from_file() * self.lab.reading.product(&self.lab_transforms(), self.lab.reading_progress)
    }

    /// Frames the figure together with the ghost's way in both readings.
    pub fn frame_readings(&mut self) {
        let (transforms, node) = (self.lab_transforms(), self.lab_node());
        let mut points = self.scene.outline();
        for reading in [Reading::RightToLeft, Reading::LeftToRight] {
            for done in (0..=transforms.len()).step_by(1 + transforms.len() / 50) {
                let world = self.placement.world_from_file() * reading.product(&transforms, done as f64);
                points.extend(
                    self.scene
                        .stats()
                        .boxes_of(self.rig(), node, world, self.scene.worlds())
                        .flat_map(|part| part.corners()),
                );
            }
        }
        self.camera = Framing::keeping(&self.camera).camera(&self.setting(), &points, self.viewport);
    }

    pub fn machine(&self) -> StackMachine {
        let program = self.scene.program(&self.camera);
        StackMachine::after(&program[..self.lab.lines_run.min(program.len())])
    }

    pub fn lens(&self) -> Lens {
        let is_chosen = self.lab.showing() == Some(Topic::Projection) && !self.camera.orthographic;
        if is_chosen { self.lab.perspective } else { Lens::of(&self.camera) }
    }

    /// The view matrix's factors, left to right. The lab can leave the flip out.
    pub fn view_transforms(&self) -> Vec<Transform> {
        let unflipped = self.lab.showing() == Some(Topic::Camera) && !self.lab.flips_x;
        self.camera.view_transforms()[usize::from(unflipped)..].to_vec()
    }

    pub fn view_from_world(&self) -> DMat4 {
        self.view_transforms().iter().map(Transform::matrix).product()
    }

    /// The length of a frame's arrows, in metres for each unit of its columns.
    pub fn frame_length(&self) -> f64 {
        (if self.lab.is_open { 0.14 } else { 0.09 }) * self.scene.stats().size / self.placement.unit
    }

    /// The frames and the ghost that the selection and the lab add to the figure.
    pub(super) fn guides(&self) -> DrawList {
        let (mut list, length) = (DrawList::default(), self.frame_length());
        let radius = 0.0028 * self.scene.stats().size;
        let worlds = self.scene.worlds();
        // A scale shows in the arrows, within reason.
        let tamed = |mut frame: DAffine3| {
            let longest = crate::math::largest_scale(frame.matrix3) / self.placement.unit;
            frame.matrix3 *= longest.clamp(0.4, 2.5) / longest.max(1e-300);
            frame
        };
        match self.lab.showing() {
            Some(Topic::Readings) => {
                list.add_ghost(&self.scene, self.lab_node(), self.ghost_matrix());
                list.add_frame(tamed(self.ghost_matrix()), length, radius);
            }
            Some(Topic::Stack) => list.add_frame(tamed(self.machine().pen), length, radius),
            Some(Topic::Camera | Topic::Projection) => {}
            Some(topic) => {
                list.add_frame(tamed(worlds[self.lab_node()]), length, radius);
                let other = self.lab.relative_to.filter(|_| topic == Topic::Product);
                other.into_iter().for_each(|other| list.add_frame(tamed(worlds[other]), 0.7 * length, 0.6 * radius));
            }
            // Its gizmo shows the axes of a node that has one.
            None if !self.gizmo().is_empty() => {}
            None => self.selection.into_iter().for_each(|node| list.add_frame(tamed(worlds[node]), length, radius)),
        }
        list
    }
}
