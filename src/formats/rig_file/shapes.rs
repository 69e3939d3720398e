//! The shapes of a node.

use std::path::Path;
use std::sync::Arc;

use glam::DAffine3;

use super::steps::Steps;
use crate::Result;
use crate::formats::context::Context;
use crate::formats::meshes::mesh_shapes;
use crate::formats::toml_files::fields::Field;
use crate::rig::{Geometry, Shape, Step, parse_color};

const KINDS: [&str; 7] = ["box", "sphere", "cylinder", "capsule", "cone", "torus", "mesh"];

/// A mesh file gives a shape for each of its materials.
pub fn read_shape(table: Field, folder: &Path, context: &mut Context) -> Result<Vec<Shape>> {
    let kind = table.kind("shape", &KINDS, &["color", "steps"])?;
    let color = table.optional("color", |color| {
        parse_color(color.text()?).ok_or_else(|| color.expected("a colour such as \"#c8553d\""))
    })?;

    let Steps { steps, joints } = Steps::read(table)?;
    if let Some(joint) = joints.first() {
        return Err(joint.place.key_error("a shape's steps cannot have a joint; give the shape a node of its own"));
    }
    let node_from_shape = steps.iter().filter_map(Step::fixed).fold(DAffine3::IDENTITY, |m, step| m * step.affine());
    let mut shapes = match kind.key {
        "mesh" => {
            mesh_shapes(Some(&folder.join(kind.text()?.replace('\\', "/"))), kind.text()?, node_from_shape, context)
        }
        _ => vec![Shape {
            steps: steps.iter().filter_map(Step::fixed).copied().collect(),
            ..Shape::new(primitive(kind)?, node_from_shape)
        }],
    };
    if color.is_some() {
        for shape in &mut shapes {
            Arc::make_mut(&mut shape.material).color = color;
        }
    }
    Ok(shapes)
}

fn primitive(kind: Field) -> Result<Geometry> {
    Ok(match kind.key {
        "box" => Geometry::Box(sizes(kind, "three sizes: [x, y, z]")?.into()),
        "sphere" => Geometry::Sphere { radius: non_negative(kind, [kind.number()?])?[0] },
        "torus" => {
            let [ring, tube] = sizes(kind, "two sizes: [ring radius, tube radius]")?;
            Geometry::Torus { ring, tube }
        }
        other => {
            let [radius, length] = sizes(kind, "two sizes: [radius, length]")?;
            match other {
                "cylinder" => Geometry::Cylinder { radius, length },
                "capsule" => Geometry::Capsule { radius, length },
                _ => Geometry::Cone { radius, length },
            }
        }
    })
}

fn sizes<const N: usize>(field: Field, form: &str) -> Result<[f64; N]> {
    non_negative(field, field.numbers(form)?)
}

fn non_negative<const N: usize>(field: Field, sizes: [f64; N]) -> Result<[f64; N]> {
    if sizes.iter().any(|&size| size < 0.0) {
        return Err(field.error(format!("a `{}` cannot have a negative size", field.key)));
    }
    Ok(sizes)
}
