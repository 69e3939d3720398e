//! Warnings for options that were given and cannot act on the result.

use std::path::PathBuf;

use super::cli::{ExportArgs, LayoutOptions, PoseOptions, RenderArgs, ViewOptions};
use super::console::warn;
use super::values::ViewSettings;
use crate::Result;
use crate::formats::{self, Export};
use crate::rig::{Asset, BodyChoice, Floor, OpenOptions};
use crate::scene::{Layer, Layers, Layout};

/// Each option comes with whether it was given.
fn warn_if_given(options: &[(&str, bool)], reason: &str) {
    let given: Vec<&str> = options.iter().filter(|(_, is_given)| *is_given).map(|(name, _)| *name).collect();
    if !given.is_empty() {
        warn(&format!("{} {} no effect: {reason}", given.join(" and "), if given.len() == 1 { "has" } else { "have" }));
    }
}

/// For many files, any one of which may be a robot.
pub fn for_files(options: &OpenOptions, files: &[PathBuf]) {
    if !files.iter().any(|file| formats::is_robot_file(file)) {
        let given = [
            ("name:=value", !options.arguments.is_empty()),
            ("--package", !options.packages.is_empty()),
            ("--mesh-up", options.mesh_up.is_some()),
        ];
        warn_if_given(&given, "none of the files is a URDF or xacro robot");
    }
}

/// What is said of arrays goes to the motion files too, if there are any.
pub fn for_file(options: &OpenOptions, asset: &Asset, has_motions: bool) {
    if !has_motions {
        warn_if_given(&[("a bone map", !options.bone_map.is_empty())], "there is no --motion");
        warn_if_given(&[("--quaternion", options.quaternion.is_some())], "there is no --motion");
        let given = options.skeleton.is_some() && asset.takes.skeleton.is_none();
        warn_if_given(&[("--skeleton", given)], "the file is not an array of bare positions");
        warn_if_given(&[("--rate", options.rate.is_some() && !asset.takes.rate)], "the file has a rate of its own");
    }
    let is_unused_model = options.body_model().is_some() && !asset.takes.body_model;
    warn_if_given(&[("--body", is_unused_model)], "a body model needs SMPL's parameters, and the file has none");
    let is_unfit = options.body == Some(BodyChoice::Mannequin) && !asset.rig.can_wear_mannequin();
    warn_if_given(&[("--body", is_unfit)], "the names of the nodes show no person with two arms and two legs");
    if !formats::is_robot_file(&asset.path) {
        let given = [("name:=value", !options.arguments.is_empty()), ("--package", !options.packages.is_empty())];
        warn_if_given(&given, "the file is not a URDF or xacro robot");
    }
    if !asset.has_y_up_meshes {
        warn_if_given(&[("--mesh-up", options.mesh_up.is_some())], "the file is not a robot with meshes that say Y up");
    }
}

/// For a figure that a script has opened.
pub fn for_open_figure(options: &OpenOptions, has_motions: bool) {
    let given = [
        ("name:=value", !options.arguments.is_empty()),
        ("--package", !options.packages.is_empty()),
        ("--mesh-up", options.mesh_up.is_some()),
        ("a body model", options.body_model().is_some()),
        ("--skeleton", options.skeleton.is_some() && !has_motions),
        ("--rate", options.rate.is_some() && !has_motions),
        ("--quaternion", options.quaternion.is_some() && !has_motions),
        ("a bone map", !options.bone_map.is_empty() && !has_motions),
    ];
    warn_if_given(&given, "the figure has been read already; give that when you open it");
}

/// For the commands that use the rest pose unless they are given a moment.
pub fn for_rest_pose(options: &PoseOptions) {
    if options.frame.is_none() && options.time.is_none() {
        let given = [("--motion", !options.motion.is_empty()), ("--clip", !options.clip.is_empty())];
        warn_if_given(&given, "with no --frame or --time, this is the rest pose");
    }
}

pub fn for_explain(view: &ViewOptions) {
    let floor = view.placement.floor.is_some();
    let given = [("--background", view.background.is_some()), ("--show", view.show.is_some()), ("--floor", floor)];
    warn_if_given(&given, "explain draws nothing");
}

/// For any export in the format of this `extension`.
pub fn for_export_format(args: &ExportArgs, extension: &str) {
    let (view, layout, opening) = (&args.view, &args.layout, &args.opening);
    let camera = [&view.theta, &view.phi, &view.distance, &view.target, &view.fov, &view.near, &view.far];
    let for_page = [
        ("the camera", camera.iter().any(|option| option.is_some()) || view.ortho || opening.follow),
        ("--size", view.size.is_some()),
        ("--background", view.background.is_some()),
        ("--crowd", view.crowd.is_some()),
        ("--show", view.show.is_some()),
        ("--floor", view.placement.floor.is_some() && !args.clean),
        ("--layout", layout.layout.is_some() || layout.keep_travel),
        ("--label", !layout.label.is_empty()),
        ("--lab", opening.lab.is_some()),
        ("--node", opening.node.is_some()),
    ];
    warn_if_given(&for_page, "of the exports, only an .html page has a view");
    let converts = [("--out-up", args.out_up.is_some()), ("--out-unit", args.out_unit.is_some())];
    if extension == "glb" {
        warn_if_given(&converts, "a .glb is always in metres, with Y up");
    } else if extension != "npz" && !args.clean {
        let up = ("--up", !view.placement.up.is_empty() && args.out_up.is_none() && !args.recenter);
        let given = [up, ("--unit", !view.placement.unit.is_empty() && args.out_unit.is_none())];
        warn_if_given(&given, "this keeps the file's own axes and units, unless --out-up or --out-unit converts it");
    }
}

pub fn for_page(view: &ViewOptions) {
    warn_if_given(&[("--size", view.size.is_some())], "a page fills the browser's window");
}

pub fn for_export(args: &ExportArgs, asset: &Asset) {
    let has_body = Export::holds_shapes(&args.output) && (asset.rig.has_own_body() || asset.rig.wears_mannequin());
    warn_if_given(&[("--color", !args.layout.color.is_empty() && !has_body)], "it is for the body in a .glb");
    for_export_format(args, &formats::extension(&args.output));
    if !Export::holds_shapes(&args.output) {
        let given = [("--mesh-up", asset.has_y_up_meshes && asset.options.mesh_up.is_some())];
        warn_if_given(&given, "only a .glb holds meshes");
    }
}

pub fn for_render(
    args: &RenderArgs,
    view: &ViewSettings,
    layout: Layout,
    files: &[PathBuf],
    is_film: bool,
) -> Result<()> {
    for_layers(view.layers, view.placement.floor);
    if !is_film {
        for_picture(args);
    }
    if files.len() > 1 {
        for_files(&args.input.options()?, files);
    }

    let has_layout = files.len() > 1 && !args.sheet && args.poses.is_none();
    if files.len() > 1 && !has_layout {
        let given = [("--layout", args.layout.layout.is_some()), ("--keep-travel", args.layout.keep_travel)];
        warn_if_given(&given, "with --sheet or --poses, each file has a picture of its own");
    } else {
        for_layout(&args.layout, &args.view, layout, files.len());
    }
    if !has_layout || layout != Layout::Grid {
        warn_if_given(&[("--grid-aspect", args.grid_aspect.is_some())], "there is no grid");
    }
    if has_layout && is_film && matches!(layout, Layout::Grid | Layout::Overlay) {
        let given = [("--follow", args.follow), ("--no-follow", args.no_follow)];
        warn_if_given(&given, "each figure of a grid or an overlay stays on its spot");
    }
    if has_layout && view.layers.is_some_and(|layers| !layers.has(Layer::Labels)) {
        warn_if_given(&[("--label", !args.layout.label.is_empty())], "--show leaves out the labels");
    }
    Ok(())
}

fn for_picture(args: &RenderArgs) {
    warn_if_given(&[("--follow", args.follow), ("--no-follow", args.no_follow)], "a picture's camera does not move");
    if args.poses.is_none() {
        let reason = "a picture shows only the first of them; add --poses, or write a .gif or an .mp4";
        warn_if_given(
            &[("the end of --frames", args.frames.as_ref().is_some_and(|text| !text.trim().ends_with("..")))],
            reason,
        );
    }
}

/// For any picture or film.
fn for_layers(layers: Option<Layers>, floor: Floor) {
    let Some(layers) = layers else { return };
    warn_if_given(&[("--show weights", layers.has(Layer::Weights))], "it needs the window's selection");
    if !layers.has(Layer::Ground) {
        warn_if_given(&[("--floor", floor != Floor::Automatic)], "--show leaves out the ground");
    }
}

pub fn for_lone_clip() {
    warn_if_given(&[("--layout", true)], "there is only one file, and it has no more than one clip");
}

/// For the window, and for a picture or a film that is no sheet.
pub fn for_layout(options: &LayoutOptions, view: &ViewOptions, layout: Layout, files: usize) {
    if files < 2 {
        // With a layout, one file shows all its clips.
        warn_if_given(&[("--keep-travel", options.keep_travel && options.layout.is_none())], "there is only one file");
        return;
    }
    warn_if_given(&[("--crowd", view.crowd.is_some())], "among several files, each is shown once");
    if !layout.is_overlay() {
        warn_if_given(&[("--keep-travel", options.keep_travel)], "it is for --layout overlay");
    }
}
