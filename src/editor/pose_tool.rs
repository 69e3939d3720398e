//! Posing by hand: what the pointer is on, the pins, and drags on the figure or its gizmo.

use std::collections::BTreeSet;

use glam::{DQuat, DVec2, DVec3};

use super::Control;
use super::pose_context::{Hover, PoseContext};
use crate::eval::{Goal, Solver};
use crate::rig::Edits;
use crate::scene::{Hit, PosedRig};

/// What a drag has hold of.
#[derive(Debug, Clone, Copy)]
pub enum Grip {
    /// A point of the figure, which goes where the pointer does. Both places are in the world.
    Point { from: DVec3, to: DVec3 },
    /// As it was when the drag began, with the change so far, and the value that this gives.
    Control { control: Control, change: f64, value: f64 },
}

struct Drag {
    grip: Grip,
    /// The node as it was when the drag began.
    goal: Goal,
    edits_before: Edits,
    start_pixel: DVec2,
    last_pixel: DVec2,
}

/// What a move of the pointer does to the figure.
pub(super) enum Change {
    Joint { joint: usize, value: f64 },
    Pose(Vec<f64>),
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
    drag: Option<Drag>,
    /// Where the pins were when this gesture began.
    pinned_at: Option<Vec<Goal>>,
}

/// A node where it is now, in the file's own axes, which the solver works in.
fn goal_at(posed: &PosedRig, node: usize) -> Goal {
    Goal::at(node, posed.world_from_file().inverse() * posed.worlds()[node])
}

impl PoseTool {
    pub fn hovered_node(&self) -> Option<usize> {
        if let Some(Hover::Figure(hit)) = self.hover { Some(hit.node) } else { None }
    }

    pub fn toggle_pin(&mut self, node: usize) {
        if !self.pins.remove(&node) {
            self.pins.insert(node);
        }
    }

    pub fn grip(&self) -> Option<Grip> {
        self.drag.as_ref().map(|drag| drag.grip)
    }

    pub fn release(&mut self) {
        self.drag = None;
    }

    /// Ends the drag, and returns the edits as they were before it.
    pub(super) fn cancel(&mut self) -> Option<Edits> {
        self.drag.take().map(|drag| drag.edits_before)
    }

    pub(super) fn end_gesture(&mut self) {
        self.pinned_at = None;
    }

    /// For another version of the same rig.
    pub(super) fn renumber(&mut self, same_node: impl Fn(usize) -> Option<usize>) {
        let pins = self.pins.iter().copied().filter_map(same_node).collect();
        *self = Self { pins, moves_tip: self.moves_tip, ..Self::default() };
    }

    pub(super) fn chain_of(&self, solver: &Solver, node: usize) -> (Vec<usize>, usize) {
        let chain = solver.chain(node);
        let length = match (self.chain, &self.drag) {
            (Some((chosen_for, length)), _) if chosen_for == node => length,
            (_, Some(drag)) => solver.limb_length(&drag.goal),
            // Most drags take hold of a point off the node's origin.
            (_, None) => solver.limb_length(&Goal { point: DVec3::ONE, ..Goal::new(node, DVec3::ZERO) }),
        };
        let length = length.min(chain.len());
        (chain, length)
    }

    /// The pins, other than the node that is being posed.
    pub(super) fn pin_goals(&mut self, posed: &PosedRig, except: usize) -> Vec<Goal> {
        let goals = self.pinned_at.get_or_insert_with(|| self.pins.iter().map(|&node| goal_at(posed, node)).collect());
        goals.iter().copied().filter(|goal| goal.node != except).collect()
    }

    /// Returns the node, if a drag has begun.
    pub(super) fn grab_control(
        &mut self,
        context: &PoseContext,
        pixel: DVec2,
        node: usize,
        control: Control,
    ) -> Option<usize> {
        let grip = Grip::Control { control, change: 0.0, value: control.value };
        self.begin_drag(context, pixel, goal_at(context.posed(), node), grip)
    }

    /// The same for a point of the figure.
    pub(super) fn grab_point(&mut self, context: &PoseContext, pixel: DVec2, hit: Hit) -> Option<usize> {
        let mut goal = goal_at(context.posed(), hit.node);
        let world = context.posed().worlds()[hit.node];
        let local = world.inverse().transform_point3(hit.point);
        if local.is_finite() && hit.point != world.translation {
            goal.point = local;
        }
        if !self.moves_tip {
            goal.rotation = None;
        }
        self.begin_drag(context, pixel, goal, Grip::Point { from: hit.point, to: hit.point })
    }

    fn begin_drag(&mut self, context: &PoseContext, pixel: DVec2, goal: Goal, grip: Grip) -> Option<usize> {
        // A part that nothing can move, such as a robot's base, is as good as empty space.
        if context.solver().chain(goal.node).is_empty() {
            return None;
        }
        let edits_before = context.posed().edits().clone();
        self.hover = None;
        self.drag = Some(Drag { grip, goal, edits_before, start_pixel: pixel, last_pixel: pixel });
        Some(goal.node)
    }

    pub(super) fn drag_to(&mut self, context: &PoseContext, pixel: DVec2, snaps: bool) -> Option<Change> {
        let (posed, view) = (context.posed(), &context.view);
        let file_from_world = posed.world_from_file().inverse();
        let drag = self.drag.as_mut()?;
        let last_pixel = std::mem::replace(&mut drag.last_pixel, pixel);
        let mut goal = drag.goal;
        match &mut drag.grip {
            // A pointer that keeps still changes nothing, so the figure cannot tremble.
            Grip::Point { .. } if last_pixel == pixel => return None,
            Grip::Point { from, to } => {
                let on_plane = |pixel: DVec2| view.ray(pixel).meets_plane(*from, view.camera.basis()[2]);
                *to = match (on_plane(drag.start_pixel), on_plane(pixel)) {
                    (Some(start), Some(now)) => *from + (now - start),
                    _ => *from,
                };
                goal.target = file_from_world.transform_point3(*to);
            }
            Grip::Control { control, change, value } => {
                if let Some(step) = control.change(view, drag.start_pixel, last_pixel, pixel)
                    && step.is_finite()
                {
                    *change += step;
                }
                let new = control.settled(control.value + *change, snaps, posed.size());
                if new == *value {
                    return None;
                }
                *value = new;
                if control.is_joint {
                    return Some(Change::Joint { joint: control.handle.joint, value: new });
                }
                let axis = file_from_world.transform_vector3(control.handle.direction());
                if control.handle.is_turn {
                    let turn = DQuat::from_axis_angle(axis.normalize(), new.to_radians());
                    goal.rotation = goal.rotation.map(|rotation| turn * rotation);
                } else {
                    goal.target += axis * new;
                }
            }
        }
        let pins = self.pin_goals(posed, goal.node);
        let (_, chain_length) = self.chain_of(context.solver(), goal.node);
        let mut pose = posed.pose().to_vec();
        context.solver().follow(&mut pose, goal, chain_length, &pins).ok()?;
        Some(Change::Pose(pose))
    }
}
