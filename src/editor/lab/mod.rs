//! Opening and closing the lab, which also moves the camera and the selection.

mod lessons;

use crate::editor::Editor;
use crate::eval::Instruction;
use crate::lab::{LabScene, Topic};
use crate::math::Camera;
use crate::scene::{LineOwner, PosedRig, ProgramLine, Reading};

/// A bone that is longer than this share of the figure's size is large enough to watch.
const WATCHABLE_BONE: f64 = 0.08;
/// In degrees of theta. The camera is first seen from its side, where its frustum is at its longest.
const OBSERVER_FROM_CAMERA: f64 = 70.0;
/// The ghost's way is framed by about this many of its places.
const PLACES_FRAMED: usize = 50;

impl Editor {
    /// Opens the lab on a topic, with a node to talk about. Among several figures, it comes close to the selected one.
    pub fn open_lab(&mut self, topic: Topic) {
        if !self.can_pose() {
            let Some(&first) = self.scene().drawn().first() else { return };
            self.select_figure(Some(first));
        }
        if !self.lab.is_open {
            if self.document().shows_several() {
                // A grid's narrow lens would make a frustum too long to look at.
                self.viewport.camera.fov = self.viewport.camera.fov.max(Camera::default().fov);
                self.viewport.frame_points(&self.outline_with_room());
            }
            self.viewport.note_size_before_lab();
            self.lab.planes_before = [self.viewport.camera.near, self.viewport.camera.far];
        }
        if topic == Topic::Camera && self.lab.showing() != Some(Topic::Camera) {
            self.lab.camera_observer.theta = self.viewport.camera.theta + OBSERVER_FROM_CAMERA;
        }
        self.lab.is_open = true;
        self.lab.topic = topic;
        let node = self.lab_node();
        self.selection.node = Some(node);

        if topic != Topic::Readings {
            self.leave_readings();
        }
        if topic == Topic::Stack {
            self.lab.lines_run = lines_until_drawn(&self.lab.program(self.posed(), &self.viewport.camera), node);
        }
    }

    /// The viewer has no controls for near and far, so those of the lab end with it.
    pub fn close_lab(&mut self) {
        if self.lab.is_open {
            self.lab.is_open = false;
            [self.viewport.camera.near, self.viewport.camera.far] = self.lab.planes_before;
            self.leave_readings();
        }
    }

    /// On coming to the readings. It waits until the camera has been placed, since that is the camera to give back.
    pub(super) fn frame_readings_once(&mut self) {
        if self.lab.showing() == Some(Topic::Readings) && self.lab.before_readings.is_none() {
            self.lab.before_readings = Some((self.viewport.camera, self.scene().travel(self.playback.time)));
            self.frame_readings();
        }
    }

    fn leave_readings(&mut self) {
        let Some((before, travelled)) = self.lab.before_readings.take() else { return };
        self.viewport.camera.target = before.target;
        self.viewport.camera.distance = before.distance;
        if self.viewport.follow {
            self.viewport.camera.target += self.derived.scene.travel(self.playback.time) - travelled;
        }
    }

    /// Frames the figure together with the ghost's way in both readings.
    pub fn frame_readings(&mut self) {
        let (posed, node) = (self.posed(), self.lab_node());
        let transforms = self.lab.transforms(posed, node);
        let mut points = posed.outline();
        for reading in [Reading::RightToLeft, Reading::LeftToRight] {
            for done in (0..=transforms.len()).step_by(1 + transforms.len() / PLACES_FRAMED) {
                let world = posed.world_from_file() * reading.product(&transforms, done as f64);
                points.extend(posed.corners_of(node, world));
            }
        }
        self.viewport.frame_points(&points);
    }

    /// The selection or, with none, a node that makes a good example.
    pub fn lab_node(&self) -> usize {
        self.selection.node.unwrap_or_else(|| richest_node(self.posed()))
    }

    pub fn lab_scene(&self) -> LabScene<'_> {
        LabScene { lab: &self.lab, scene: self.scene(), figure: self.derived.active, node: self.lab_node() }
    }
}

/// The number of lines up to the last that draws a part of the node.
fn lines_until_drawn(program: &[ProgramLine], node: usize) -> usize {
    let draws_node = |line: &ProgramLine| {
        let is_own = matches!(line.owner, LineOwner::Node(owner) | LineOwner::Shape(owner, _) if owner == node);
        is_own && line.instruction == Instruction::Draw
    };
    program.iter().rposition(draws_node).map_or(0, |last| last + 1)
}

/// The node with the most steps above it, among those that are large enough to watch.
fn richest_node(posed: &PosedRig) -> usize {
    let (rig, worlds) = (posed.rig(), posed.worlds());
    let mut steps_above: Vec<usize> = Vec::new();
    for node in rig.nodes() {
        // A bare tip, such as an End Site, would have nothing to show.
        let is_tip = node.shapes.is_empty() && node.joints().next().is_none();
        let own = if is_tip { 0 } else { node.steps.len() };
        steps_above.push(own + node.parent.map_or(0, |parent| steps_above[parent]));
    }
    let is_large = |node: usize| {
        let bone_length = |child: usize| worlds[child].translation.distance(worlds[node].translation);
        let has_body = rig.nodes()[node].shapes.iter().any(|shape| !shape.is_skinned());
        has_body || rig.children(node).any(|child| bone_length(child) > WATCHABLE_BONE * posed.size())
    };
    // Backward, so that the first of equals wins.
    (0..worlds.len()).rev().max_by_key(|&node| (is_large(node), steps_above[node])).unwrap_or(0)
}
