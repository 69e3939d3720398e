//! Posing by hand: what the pointer is on, and drags on the figure or its gizmo.

use std::collections::BTreeSet;

use glam::{DAffine3, DQuat, DVec2, DVec3};

use super::{Control, Editor};
use crate::eval::{Goal, Solver};
use crate::rig::Edits;
use crate::scene::Hit;

/// How near the pointer must be to a line, in points.
const SLACK: f64 = 7.0;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Hover {
    /// By its place in the gizmo.
    Control(usize),
    Figure(Hit),
}

#[derive(Debug, Clone, Copy)]
pub enum Grip {
    /// A point of the figure, which goes where the pointer does. Both places are in the world.
    Point { from: DVec3, to: DVec3 },
    /// As it was when the drag began, with the change so far, and the value that this gives.
    Control { control: Control, change: f64, value: f64 },
}

pub(super) struct Drag {
    grip: Grip,
    /// The node as it was when the drag began.
    goal: Goal,
    edits_before: Edits,
    start: DVec2,
    last: DVec2,
}

#[derive(Default)]
pub struct PoseTool {
    pub hover: Option<Hover>,
    /// Nodes that stay where they are while others are posed.
    pub pins: BTreeSet<usize>,
    /// Whether the gizmo moves and turns the node as a tip, in place of its own joints.
    pub moves_tip: bool,
    /// A node, and the length of chain that the user chose for it.
    pub chain: Option<(usize, usize)>,
    pub(super) drag: Option<Drag>,
    /// Where the pins were when this gesture began.
    pub(super) pinned_at: Option<Vec<Goal>>,
}

impl Editor {
    pub(super) fn solver(&self) -> &Solver {
        self.solver
            .get_or_init(|| Solver::new(self.scene.animation().rig.clone(), self.scene.animation().clip.as_deref()))
    }

    pub fn under(&self, pixel: DVec2) -> Option<Hover> {
        let (view, slack) = (self.view(), SLACK * self.pixels_per_point);
        let gaps = self.gizmo().into_iter().map(|control| control.gap(&view, pixel)).enumerate();
        let control = gaps.filter(|gap| gap.1 < 0.8 * slack).min_by(|a, b| a.1.total_cmp(&b.1));
        control
            .map(|gap| Hover::Control(gap.0))
            .or_else(|| self.scene.pick(&view, pixel, self.layers, slack).map(Hover::Figure))
    }

    pub fn hovered_node(&self) -> Option<usize> {
        if let Some(Hover::Figure(hit)) = self.pose_tool.hover { Some(hit.node) } else { None }
    }

    pub fn toggle_pin(&mut self, node: usize) {
        if !self.pose_tool.pins.remove(&node) {
            self.pose_tool.pins.insert(node);
        }
    }

    /// The nodes that a drag on `node` could move, from it upward, and how many of them it does.
    pub fn chain(&self, node: usize) -> (Vec<usize>, usize) {
        let goal = self
            .pose_tool
            .drag
            .as_ref()
            .map_or(Goal { point: DVec3::ONE, ..Goal::new(node, DVec3::ZERO) }, |drag| drag.goal);
        let (solver, chosen) = (self.solver(), self.pose_tool.chain.filter(|chain| chain.0 == node));
        let chain = solver.chain(node);
        let length = chosen.map_or_else(|| solver.limb_length(&goal), |chain| chain.1).min(chain.len());
        (chain, length)
    }

    pub fn grip(&self) -> Option<Grip> {
        self.pose_tool.drag.as_ref().map(|drag| drag.grip)
    }

    fn file_from_world(&self) -> DAffine3 {
        self.placement.world_from_file().inverse()
    }

    fn goal_at(&self, node: usize) -> Goal {
        Goal::at(node, self.file_from_world() * self.scene.worlds()[node])
    }

    /// Takes hold of what is at `pixel`. False if nothing is.
    pub fn grab(&mut self, pixel: DVec2) -> bool {
        let (goal, grip) = match (self.under(pixel).filter(|_| self.poses_by_hand()), self.selection) {
            (Some(Hover::Control(index)), Some(node)) => {
                let control = self.gizmo()[index];
                (self.goal_at(node), Grip::Control { control, change: 0.0, value: control.value })
            }
            (Some(Hover::Figure(Hit { node, point })), _) => {
                let (goal, world) = (self.goal_at(node), self.scene.worlds()[node]);
                let local = Some(world.inverse().transform_point3(point))
                    .filter(|local| local.is_finite() && point != world.translation);
                let rotation = goal.rotation.filter(|_| self.pose_tool.moves_tip);
                (Goal { point: local.unwrap_or_default(), rotation, ..goal }, Grip::Point { from: point, to: point })
            }
            _ => return false,
        };
        // A part that nothing can move, such as a robot's base, is as good as empty space.
        if self.solver().chain(goal.node).is_empty() {
            return false;
        }
        (self.selection, self.playback.playing, self.pose_tool.hover) = (Some(goal.node), false, None);
        self.pose_tool.drag = Some(Drag { grip, goal, edits_before: self.edits().clone(), start: pixel, last: pixel });
        true
    }

    pub fn drag_to(&mut self, pixel: DVec2, snaps: bool) {
        let (view, size, file_from_world) = (self.view(), self.scene.stats().size, self.file_from_world());
        let Some(drag) = &mut self.pose_tool.drag else { return };
        let (last, mut goal) = (std::mem::replace(&mut drag.last, pixel), drag.goal);
        match &mut drag.grip {
            // A pointer that keeps still changes nothing, so the figure cannot tremble.
            Grip::Point { .. } if last == pixel => return,
            Grip::Point { from, to } => {
                let [start, now] =
                    [drag.start, pixel].map(|pixel| view.ray(pixel).meets_plane(*from, view.camera.basis()[2]));
                *to = *from + now.zip(start).map_or(DVec3::ZERO, |(now, start)| now - start);
                goal.target = file_from_world.transform_point3(*to);
            }
            Grip::Control { control, change, value } => {
                *change +=
                    control.change(&view, drag.start, [last, pixel]).filter(|change| change.is_finite()).unwrap_or(0.0);
                let new = control.settled(control.value + *change, snaps, size);
                if std::mem::replace(value, new) == new {
                    return;
                }
                let (handle, axis) = (control.handle, file_from_world.transform_vector3(control.handle.direction()));
                match (control.is_joint, handle.is_turn) {
                    (true, _) => return self.set_joint(handle.joint, new),
                    (_, true) => {
                        goal.rotation =
                            goal.rotation.map(|own| DQuat::from_axis_angle(axis.normalize(), new.to_radians()) * own)
                    }
                    _ => goal.target += axis * new,
                }
            }
        }
        let (pins, mut pose) = (self.pin_goals(goal.node), self.scene.pose().to_vec());
        if self.solver().follow(&mut pose, goal, self.chain(goal.node).1, &pins).is_ok() {
            self.adopt_pose(&pose);
        }
    }

    pub fn release(&mut self) {
        self.pose_tool.drag = None;
    }

    /// Puts back all that the drag has changed. False if there is no drag.
    pub fn cancel_drag(&mut self) -> bool {
        self.pose_tool.drag.take().map(|drag| self.document.edits = drag.edits_before).is_some()
    }

    /// The pins, other than the node that is being posed.
    pub(super) fn pin_goals(&mut self, except: usize) -> Vec<Goal> {
        let goals = self
            .pose_tool
            .pinned_at
            .take()
            .unwrap_or_else(|| self.pose_tool.pins.iter().map(|&node| self.goal_at(node)).collect());
        self.pose_tool.pinned_at.insert(goals).iter().copied().filter(|goal| goal.node != except).collect()
    }
}
