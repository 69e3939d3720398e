//! `skelview pose`

use serde_json::json;

use super::cli::PoseArgs;
use super::console::{matrix_json, print, print_lines, tidy};
use super::setup::Setup;
use crate::Result;
use crate::eval::evaluate;

pub fn run(args: &PoseArgs) -> Result<()> {
    let mut setup = Setup::new(&args.input, &args.pose)?;
    super::unused_options::for_rest_pose(&args.pose);
    setup.reach(&args.pose, false)?;
    let (rig, pose) = (&setup.asset.rig, setup.pose());
    let worlds = evaluate(rig, &pose);
    setup.check_finite(worlds.iter().map(|world| world.is_finite()))?;
    let nodes = rig
        .nodes()
        .iter()
        .zip(worlds)
        .map(|(node, world)| json!({ "name": node.name, "parent": node.parent, "world": matrix_json(world) }));
    let joints =
        rig.joints().iter().zip(pose).map(|(joint, value)| format!("{}: {}", json!(joint.name), json!(tidy(value))));
    print(|out| {
        write!(out, "{{\n  \"nodes\": ")?;
        print_lines(out, "[]", nodes)?;
        write!(out, ",\n  \"joints\": ")?;
        print_lines(out, "{}", joints)?;
        writeln!(out, "\n}}")
    })
}
