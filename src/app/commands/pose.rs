//! `skelview pose`

use glam::{DAffine3, DMat4};
use serde_json::{Value, json};

use crate::Result;
use crate::app::cli::PoseArgs;
use crate::app::console::{matrix_json, print, print_lines, tidy};
use crate::app::load_options::{LoadOptions, Start};
use crate::app::unused_options;
use crate::eval::evaluate;
use crate::formats::Progress;
use crate::math::Bounds;
use crate::rig::Rig;

pub fn run(args: &PoseArgs) -> Result<()> {
    let load = LoadOptions::from_command_line(&args.input, &args.pose, Start::AtRest)?;
    let loaded = load.load_input(&args.input, &Progress::default())?;
    unused_options::for_rest_pose(&args.pose);
    let (rig, pose) = (loaded.figure.rig(), loaded.pose());
    let worlds = evaluate(rig, &pose);
    loaded.figure.check_finite(worlds.iter().map(|world| world.is_finite()))?;

    let mut nodes: Vec<Value> = Vec::new();
    for (node, &world) in rig.nodes().iter().zip(&worlds) {
        nodes.push(json!({ "name": node.name, "parent": node.parent, "world": matrix_json(world) }));
    }
    for node in loaded.figure.clip().iter().flat_map(|clip| clip.missing_at(loaded.time)) {
        nodes[node]["missing"] = true.into();
    }
    let shape_bounds = shape_bounds(rig, &pose, &worlds);
    let joints = rig.joints().iter().zip(pose);
    let joints = joints.map(|(joint, value)| format!("{}: {}", json!(joint.name), json!(tidy(value))));
    print(|out| {
        write!(out, "{{\n  \"nodes\": ")?;
        print_lines(out, "[]", nodes)?;
        write!(out, ",\n  \"joints\": ")?;
        print_lines(out, "{}", joints)?;
        let centre = json!(rig.center_of_mass(&worlds).map(|centre| centre.to_array().map(tidy)));
        writeln!(out, ",\n  \"shape_bounds\": {shape_bounds},\n  \"center_of_mass\": {centre}\n}}")
    })
}

/// Around the posed vertices of the file's shapes or of its body model, or null.
fn shape_bounds(rig: &Rig, pose: &[f64], worlds: &[DMat4]) -> Value {
    let worlds: Vec<DAffine3> = worlds.iter().copied().map(DAffine3::from_mat4).collect();
    let mut bounds = Bounds::EMPTY;
    for (node, &world) in rig.nodes().iter().zip(&worlds) {
        for shape in node.shapes.iter().filter(|shape| shape.role.is_visible()) {
            bounds = bounds.union(shape.exact_bounds(world, &worlds, pose));
        }
    }
    if bounds.is_empty() {
        Value::Null
    } else {
        json!([bounds.min, bounds.max].map(|corner| corner.to_array().map(tidy)))
    }
}
