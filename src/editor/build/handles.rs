//! The arrows, rings and knobs that move, turn and size a node, a step or a shape. Each changes one number of the file.

use glam::{DAffine3, DVec3};
use toml::{Table, Value};

use super::{HandleMode, Target};
use crate::editor::{Control, Editor};
use crate::eval::JointAxis;
use crate::formats::declared::{OffsetSteps, Solid, expand_step, items, numbers_in};
use crate::formats::{Key, Offset, RigEdit};
use crate::math::{Axis, Transform};
use crate::rig::{AngleUnit, Step};
use crate::words::number;

/// In points.
const RADIUS: f64 = 58.0;
/// The stalk of a knob, as a share of an arrow.
const KNOB_SHARE: f64 = 0.4;
/// Each ring is smaller than the one before by this share, so that they stay apart in gimbal lock.
const RING_SHRINKING: f64 = 0.1;
/// A drag gives multiples of the power of ten below this many points' worth, so that the file gets round numbers.
const COARSEST_POINTS: f64 = 3.0;
const DECIMALS: usize = 9;

#[derive(Debug, Clone)]
pub struct Handle {
    pub control: Control,
    /// What it changes, such as `length`.
    pub name: String,
    /// A knob for a size, in place of an arrow or a ring.
    pub is_knob: bool,
    effect: Effect,
}

/// Each has the values that stay as they are.
#[derive(Debug, Clone)]
enum Effect {
    Position { shape: Option<usize>, offset: Offset, axis: Axis },
    Angle { shape: Option<usize>, offset: Offset, axis: Axis },
    Size { shape: usize, sizes: Vec<f64>, index: usize },
    Number(Vec<Key>),
}

impl Handle {
    pub(super) fn edit(&self, value: f64) -> RigEdit {
        match self.effect.clone() {
            Effect::Position { shape, mut offset, axis } => {
                offset.position[axis.index()] = value;
                RigEdit::SetOffset { shape, offset }
            }
            Effect::Angle { shape, mut offset, axis } => {
                offset.angles[axis.index()] = value;
                RigEdit::SetOffset { shape, offset }
            }
            Effect::Size { shape, mut sizes, index } => {
                sizes[index] = value;
                RigEdit::Resize { shape, sizes }
            }
            Effect::Number(path) => RigEdit::Set(path, number(value, DECIMALS)),
        }
    }

    /// A round number near `value`, and a rounder one if it `snaps`. A size stays above 0.
    pub(super) fn settled(&self, value: f64, snaps: bool, figure_size: f64) -> f64 {
        let Control { handle, radius, .. } = self.control;
        let metres_a_point = radius / (RADIUS * if self.is_knob { KNOB_SHARE } else { 1.0 });
        let units_a_point = metres_a_point / handle.frame.transform_vector3(handle.axis).length();
        let step = if handle.is_turn { 1.0 } else { 10_f64.powf((COARSEST_POINTS * units_a_point).log10().floor()) };
        let value = (self.control.settled(value, snaps, figure_size) / step).round() * step;
        if self.is_knob { value.max(step) } else { value }
    }
}

pub(super) fn of(editor: &Editor, node: usize, table: &Table) -> Vec<Handle> {
    let posed = editor.posed();
    let parent = editor.rig().nodes()[node].parent;
    let world_from_parent = parent.map_or(posed.world_from_file(), |parent| posed.worlds()[parent]);
    let world_from_node = posed.worlds()[node];
    let shapes = items(table, "shapes");

    let mut maker = Maker { editor, handles: Vec::new() };
    match (editor.build.target, editor.build.mode) {
        (Target::Step(index), _) => maker.step(node, items(table, "steps"), index, world_from_parent),
        (Target::Shape(index), HandleMode::Size) => maker.sizes(shapes, index, world_from_node),
        (Target::Shape(index), _) => {
            if let Some(shape) = shapes.get(index).and_then(Value::as_table) {
                maker.offset(shape, Some(index), world_from_node);
            }
        }
        (Target::Node, HandleMode::Size) => {
            let size = |index: usize| Solid::of(&shapes[index]).map_or(0.0, |solid| solid.half_size().length());
            if let Some(largest) = (0..shapes.len()).max_by(|&a, &b| size(a).total_cmp(&size(b))) {
                maker.sizes(shapes, largest, world_from_node);
            }
        }
        (Target::Node, _) => maker.offset(table, None, world_from_parent),
    }
    maker.handles
}

struct Maker<'a> {
    editor: &'a Editor,
    handles: Vec<Handle>,
}

impl Maker<'_> {
    fn offset(&mut self, owner: &Table, shape: Option<usize>, world_from_owner: DAffine3) {
        let OffsetSteps { offset, mirror, .. } = OffsetSteps::of(owner);
        let mut frame = world_from_owner * mirror * DAffine3::from_translation(offset.position);
        if self.editor.build.mode == HandleMode::Move {
            for axis in Axis::ALL {
                let (value, effect) = (offset.position[axis.index()], Effect::Position { shape, offset, axis });
                self.add(axis.name(), slide(frame, axis.vector(), value), value, 1.0, effect);
            }
            return;
        }
        for (count, axis) in Offset::ORDER.into_iter().enumerate() {
            let (value, effect) = (offset.angles[axis.index()], Effect::Angle { shape, offset, axis });
            self.add(axis.name(), turn(frame, axis.vector()), value, 1.0 - RING_SHRINKING * count as f64, effect);
            frame *= Transform::rotate(axis, value).affine();
        }
    }

    fn sizes(&mut self, shapes: &[Value], shape: usize, world_from_node: DAffine3) {
        let Some(solid) = shapes.get(shape).and_then(Solid::of) else { return };
        for (index, &(name, axis)) in solid.dimensions().iter().enumerate() {
            let mut larger = solid.clone();
            larger.sizes[index] += 1.0;
            // A shape with one end at its node grows only at the other, and so twice as fast there.
            let growth = solid.growth()[axis.index()];
            let rate = (larger.half_size() - solid.half_size())[axis.index()] * (1.0 + growth.abs());
            let outward = if growth < 0.0 { -axis.vector() } else { axis.vector() };
            let at_end = DAffine3::from_translation(outward * solid.half_size());
            let frame = world_from_node * solid.node_from_shape * at_end * DAffine3::from_scale(DVec3::splat(rate));
            let (value, effect) = (solid.sizes[index], Effect::Size { shape, sizes: solid.sizes.clone(), index });
            self.add_knob(name, slide(frame, outward, value), value, effect);
        }
    }

    fn step(&mut self, node: usize, steps: &[Value], index: usize, world_from_parent: DAffine3) {
        let Some(step) = steps.get(index) else { return };
        let own = expand_step(step);
        // With a pivot, the step itself is the second of three.
        let before = steps[..index].iter().map(|step| expand_step(step).len()).sum::<usize>() + own.len() / 2;
        let mut frame = world_from_parent;
        for earlier in self.editor.rig().nodes()[node].steps.iter().take(before) {
            earlier.resolve(self.editor.posed().pose(), AngleUnit::Degrees, |transform, _| frame *= transform.affine());
        }
        let entry = |key: &str, item: Option<usize>| {
            let path = [Key::Name("steps".into()), Key::Index(index), Key::Name(key.into())];
            Effect::Number(path.into_iter().chain(item.map(Key::Index)).collect())
        };

        match own.get(own.len() / 2).and_then(Step::fixed) {
            Some(&Transform::Translate(position)) => {
                for axis in Axis::ALL {
                    let value = position[axis.index()];
                    let handle = slide(frame * DAffine3::from_translation(position), axis.vector(), value);
                    self.add(axis.name(), handle, value, 1.0, entry("translate", Some(axis.index())));
                }
            }
            Some(&Transform::Rotate { axis, degrees }) => {
                self.add("rotate", turn(frame, axis), degrees, 1.0, entry("rotate", None));
            }
            Some(&Transform::Scale(factors)) => {
                let is_uniform = step.get("scale").is_some_and(|scale| numbers_in(scale).len() == 1);
                for axis in Axis::ALL {
                    // A knob's distance from the origin is in proportion to its factor.
                    let value = factors[axis.index()];
                    let reach = self.radius_at(frame.translation) / frame.transform_vector3(axis.vector()).length();
                    let frame = frame * DAffine3::from_scale(DVec3::splat(reach / value.abs().max(1.0)));
                    let handle = slide(frame * DAffine3::from_translation(value * axis.vector()), axis.vector(), value);
                    let item = if is_uniform { None } else { Some(axis.index()) };
                    self.add_knob("scale", handle, value, entry("scale", item));
                }
            }
            _ => {}
        }
    }

    fn radius_at(&self, point: DVec3) -> f64 {
        RADIUS * self.editor.viewport.pixels_per_point * self.editor.view().pixel_size(point)
    }

    fn add_knob(&mut self, name: &str, handle: JointAxis, value: f64, effect: Effect) {
        if let Some(added) = self.add(name, handle, value, KNOB_SHARE, effect) {
            added.is_knob = true;
        }
    }

    /// There is nothing to take hold of behind the camera, or under a scale of 0.
    fn add(&mut self, name: &str, handle: JointAxis, value: f64, share: f64, effect: Effect) -> Option<&mut Handle> {
        let radius = share * self.radius_at(handle.point_at(value, 0.0));
        if radius <= 0.0 || !handle.frame.inverse().is_finite() {
            return None;
        }
        let control = Control { handle, is_joint: false, value, limits: [None; 2], radius };
        self.handles.push(Handle { control, name: name.to_owned(), is_knob: false, effect });
        self.handles.last_mut()
    }
}

/// A move along `axis` that has `value` at the origin of `frame`.
fn slide(frame: DAffine3, axis: DVec3, value: f64) -> JointAxis {
    JointAxis { is_turn: false, ..turn(frame * DAffine3::from_translation(-value * axis), axis) }
}

/// Its mark is on the y axis if it can be, since a limb lies along that.
fn turn(frame: DAffine3, axis: DVec3) -> JointAxis {
    let zero = DVec3::Y.reject_from_normalized(axis).normalize_or(DVec3::X);
    JointAxis { joint: 0, is_turn: true, frame, axis, zero, angle_unit: AngleUnit::Degrees }
}
