//! `skelview pose`

use serde_json::json;

use super::cli::PoseArgs;
use super::console::{matrix_json, print, print_lines, tidy};
use super::load_options::{LoadOptions, Start};
use super::unused_options;
use crate::Result;
use crate::eval::evaluate;
use crate::formats::Progress;

pub fn run(args: &PoseArgs) -> Result<()> {
    let load = LoadOptions::from_command_line(&args.input, &args.pose, Start::AtRest)?;
    let loaded = load.load_input(&args.input, &Progress::default())?;
    unused_options::for_rest_pose(&args.pose);
    let (rig, pose) = (loaded.figure.rig(), loaded.pose());
    let worlds = evaluate(rig, &pose);
    loaded.figure.check_finite(worlds.iter().map(|world| world.is_finite()))?;

    let nodes = rig.nodes().iter().zip(worlds);
    let nodes =
        nodes.map(|(node, world)| json!({ "name": node.name, "parent": node.parent, "world": matrix_json(world) }));
    let joints = rig.joints().iter().zip(pose);
    let joints = joints.map(|(joint, value)| format!("{}: {}", json!(joint.name), json!(tidy(value))));
    print(|out| {
        write!(out, "{{\n  \"nodes\": ")?;
        print_lines(out, "[]", nodes)?;
        write!(out, ",\n  \"joints\": ")?;
        print_lines(out, "{}", joints)?;
        writeln!(out, "\n}}")
    })
}
