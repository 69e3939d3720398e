//! The geometry of a node's table as the file has it: its steps, its offset and its shapes.

use std::ops::Range;

use glam::{DAffine3, DMat3, DVec3};
use toml::{Table, Value};

use crate::formats::rig_file::steps::Steps;
use crate::formats::toml_files::fields::TomlText;
use crate::math::{Axis, EulerOrder, Transform, nearest_rotation};
use crate::rig::Step;

/// A point counts as at a shape's end from this share of the way there.
const NEARLY_AT_END: f64 = 0.95;
/// A point is on a shape if it is outside it by less than this many of the shape's least half size. That takes in the
/// round ends of a capsule.
const REACH_PAST_SHAPE: f64 = 2.0;

/// The items of the list `steps` or `shapes`.
pub fn items<'a>(owner: &'a Table, key: &str) -> &'a [Value] {
    owner.get(key).and_then(Value::as_array).map_or(&[], Vec::as_slice)
}

/// A whole number or a float.
pub fn number_in(value: &Value) -> Option<f64> {
    value.as_float().or(value.as_integer().map(|whole| whole as f64))
}

/// One number, or all of a list.
pub fn numbers_in(value: &Value) -> Vec<f64> {
    match value.as_array() {
        Some(list) => list.iter().filter_map(number_in).collect(),
        None => number_in(value).into_iter().collect(),
    }
}

/// The rig's steps for one step of the file: three if it has a pivot, and otherwise one.
pub fn expand_step(step: &Value) -> Vec<Step> {
    let text = format!("steps = [{step}]");
    let toml = TomlText::new(&text);
    let Ok(document) = toml.parse() else { return Vec::new() };
    toml.root(&document).and_then(Steps::read).map(|read| read.steps).unwrap_or_default()
}

/// The transform of a step that has no joint and no pivot.
fn plain_transform(step: &Value) -> Option<Transform> {
    match expand_step(step)[..] {
        [Step::Fixed(transform)] => Some(transform),
        _ => None,
    }
}

/// The product of the steps before the first joint.
pub(super) fn fixed_product(steps: &[Value]) -> DAffine3 {
    let transforms = steps.iter().flat_map(expand_step).map_while(|step| step.fixed().copied());
    transforms.fold(DAffine3::IDENTITY, |product, transform| product * transform.affine())
}

/// Where a node sits on its parent, or a shape on its node: the steps T · Ry · Rx · Rz at the start of its list.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Offset {
    /// In the file's units.
    pub position: DVec3,
    /// About x, y and z, in degrees.
    pub angles: DVec3,
}

impl Offset {
    /// The axes of the rotations, from left to right.
    pub const ORDER: [Axis; 3] = [Axis::Y, Axis::X, Axis::Z];

    fn euler_order() -> EulerOrder {
        EulerOrder::new(&Self::ORDER).unwrap_or(EulerOrder::XYZ)
    }

    /// The product of its steps.
    pub fn matrix(&self) -> DAffine3 {
        DAffine3::from_rotation_translation(Self::euler_order().rotation(self.angles), self.position)
    }

    /// Of a matrix that only turns and moves. Of the angles that give it, it has those nearest `near`.
    pub(super) fn of_matrix(matrix: DAffine3, near: DVec3) -> Self {
        let angles = Self::euler_order().angles_near(nearest_rotation(matrix.matrix3), near);
        Self { position: matrix.translation, angles }
    }
}

/// An offset, and the steps that it was read from. Any of them may be missing.
pub struct OffsetSteps {
    /// What the steps say.
    pub offset: Offset,
    /// A mirror that comes before them, or the identity.
    pub mirror: DAffine3,
    pub(super) range: Range<usize>,
    pub(super) translate: Option<usize>,
    /// By axis.
    pub(super) rotates: [Option<usize>; 3],
}

impl OffsetSteps {
    /// Of the table of a node or a shape.
    pub fn of(owner: &Table) -> Self {
        let steps = items(owner, "steps");
        let transform = |index: usize| steps.get(index).and_then(plain_transform);
        let (mirror, first) = match transform(0) {
            Some(reflection @ Transform::Reflect(_)) => (reflection.affine(), 1),
            _ => (DAffine3::IDENTITY, 0),
        };
        let mut found =
            Self { offset: Offset::default(), mirror, range: first..first, translate: None, rotates: [None; 3] };
        if let Some(Transform::Translate(position)) = transform(first) {
            found.offset.position = position;
            found.translate = Some(first);
            found.range.end += 1;
        }
        for own in Offset::ORDER {
            if let Some(Transform::Rotate { axis, degrees }) = transform(found.range.end)
                && axis == own.vector()
            {
                found.offset.angles[own.index()] = degrees;
                found.rotates[own.index()] = Some(found.range.end);
                found.range.end += 1;
            }
        }
        found
    }
}

/// A shape that has sizes, which is any but a mesh.
#[derive(Debug, Clone)]
pub struct Solid {
    /// Its key in the file.
    pub kind: &'static str,
    /// In the order of the file.
    pub sizes: Vec<f64>,
    /// The product of its steps.
    pub node_from_shape: DAffine3,
}

impl Solid {
    /// Nothing for a mesh.
    pub fn of(shape: &Value) -> Option<Self> {
        let table = shape.as_table()?;
        let kind = super::NEW_SHAPES.iter().map(|&(kind, _)| kind).find(|&kind| table.contains_key(kind))?;
        Some(Self { kind, sizes: numbers_in(&table[kind]), node_from_shape: fixed_product(items(table, "steps")) })
    }

    /// The name of each size, and the shape's axis that it is measured along.
    pub fn dimensions(&self) -> &'static [(&'static str, Axis)] {
        match self.kind {
            "box" => &[("width", Axis::X), ("height", Axis::Y), ("depth", Axis::Z)],
            "sphere" => &[("radius", Axis::X)],
            "torus" => &[("radius", Axis::X), ("tube", Axis::Y)],
            _ => &[("radius", Axis::X), ("length", Axis::Y)],
        }
    }

    /// From the centre to each side. A capsule ends at the centres of its caps, which is where a joint belongs.
    pub fn half_size(&self) -> DVec3 {
        match (self.kind, &self.sizes[..]) {
            ("box", &[x, y, z]) => DVec3::new(x, y, z) / 2.0,
            ("torus", &[ring, tube]) => DVec3::new(ring + tube, tube, ring + tube),
            (_, &[radius, length]) => DVec3::new(radius, length / 2.0, radius),
            (_, &[radius]) => DVec3::splat(radius),
            _ => DVec3::ZERO,
        }
    }

    /// A point of the node in the shape's frame, if it is in the shape or just outside it.
    pub(super) fn point_on(&self, point: DVec3) -> Option<DVec3> {
        let (local, half) = (self.node_from_shape.inverse().transform_point3(point), self.half_size());
        let reach = half + REACH_PAST_SHAPE * half.min_element();
        if local.abs().cmple(reach).all() { Some(local) } else { None }
    }

    /// For each axis: 1 or −1 if the shape grows that way, because its other end is at the node, and otherwise 0.
    pub fn growth(&self) -> DVec3 {
        let Some(node) = self.point_on(DVec3::ZERO) else { return DVec3::ZERO };
        DVec3::select(node.abs().cmpgt(NEARLY_AT_END * self.half_size()), -node.signum(), DVec3::ZERO)
    }

    /// The shape's axis that points most nearly away from the node, or y if it is centred there.
    pub(super) fn outward(&self) -> DVec3 {
        let from_node = -self.node_from_shape.inverse().translation;
        if !from_node.is_finite() || from_node.length() <= (1.0 - NEARLY_AT_END) * self.half_size().min_element() {
            return DVec3::Y;
        }
        let axis = from_node.abs().max_position();
        DVec3::AXES[axis] * from_node[axis].signum()
    }

    /// Its far end, in the node's frame.
    pub(super) fn end(&self) -> DVec3 {
        self.node_from_shape.transform_point3(self.outward() * self.half_size())
    }

    /// Its half size in the node's units, whatever scale its steps have.
    pub(super) fn scaled_half_size(&self) -> DVec3 {
        let DMat3 { x_axis, y_axis, z_axis } = self.node_from_shape.matrix3;
        self.half_size() * DVec3::new(x_axis.length(), y_axis.length(), z_axis.length())
    }
}
