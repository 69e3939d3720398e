//! `skelview info`

use std::io::{self, Write};

use glam::DAffine3;
use serde_json::{Value, json};

use crate::Result;
use crate::app::cli::InfoArgs;
use crate::app::console::{print, print_json, tidy};
use crate::app::load_options::{LoadOptions, Start};
use crate::app::values;
use crate::eval::{CompiledRig, pose_at};
use crate::formats::Progress;
use crate::math::Bounds;
use crate::rig::{Asset, Edits, Note, Placement, Rig};
use crate::scene::Figure;
use crate::words::{count, number, printable};

struct Description<'a> {
    asset: &'a Asset,
    placement: Placement,
    pose: Vec<f64>,
    /// At rest, in the file's own axes and units.
    bounds: Bounds,
    /// Where a picture would have it.
    floor: f64,
    notes: Vec<Note>,
}

pub fn run(args: &InfoArgs) -> Result<()> {
    let mut load = LoadOptions::from_command_line(&args.input, &args.pose, Start::AtRest)?;
    load.placement = values::placement(&args.placement)?;
    let loaded = load.load_input(&args.input, &Progress::default())?;
    let pose = loaded.pose();

    // The floor is where a picture would have it, and that starts in the clip.
    let mut figure = loaded.figure;
    if figure.asset().opening_clip().is_some() || args.pose.names_a_clip() {
        figure.set_clip(loaded.chosen_clip)?;
    }
    let description = Description::of(&figure, pose)?;
    if args.json { print_json(&as_json(&description)) } else { print(|out| as_text(out, &description)) }
}

/// What `--json` would print of a figure that is in this `pose`.
pub fn figure_as_json(figure: &Figure, pose: Vec<f64>) -> Result<Value> {
    Ok(as_json(&Description::of(figure, pose)?))
}

impl<'a> Description<'a> {
    fn of(figure: &'a Figure, pose: Vec<f64>) -> Result<Self> {
        Ok(Self {
            asset: figure.asset(),
            placement: figure.placement(),
            pose,
            bounds: bounds_at_rest(figure)?,
            floor: figure.animation().stats().floor,
            notes: figure.report(),
        })
    }
}

fn bounds_at_rest(figure: &Figure) -> Result<Bounds> {
    let rig = figure.rig();
    let rest = pose_at(rig, None, &Edits::new());
    let worlds = CompiledRig::new(rig).worlds(&rest, DAffine3::IDENTITY);
    figure.check_finite(worlds.iter().map(DAffine3::is_finite))?;
    let mut bounds = Bounds::EMPTY;
    for (node, &world) in rig.nodes().iter().zip(&worlds) {
        if !node.is_helper {
            bounds = bounds.union(Bounds::of([world.translation]));
        }
        for shape in node.shapes.iter().filter(|shape| shape.role.is_visible()) {
            bounds = bounds.union(shape.exact_bounds(world, &worlds, &rest));
        }
    }
    Ok(if bounds.is_empty() { Bounds::of([worlds[0].translation]) } else { bounds })
}

fn as_json(Description { asset, placement, pose, bounds, floor, notes }: &Description) -> Value {
    let joints = asset.rig.joints().iter().zip(pose).map(|(joint, &value)| {
        let follows = joint.follows.map(|follows| &asset.rig.joints()[follows.leader].name);
        json!({
            "name": joint.name, "kind": joint.kind.name(), "min": joint.min, "max": joint.max,
            "value": tidy(value), "follows": follows,
        })
    });
    let clips = asset
        .clips
        .iter()
        .map(|clip| json!({ "name": clip.name, "frames": clip.frames, "seconds": clip.seconds, "fps": clip.fps }));
    json!({
        "format": asset.format.name(),
        "up": placement.up.name(),
        "unit": placement.unit,
        "floor": floor,
        "mass": asset.rig.mass(),
        "nodes": asset.rig.nodes().len(),
        "joints": joints.collect::<Value>(),
        "clips": clips.collect::<Value>(),
        "bounds": [bounds.min.to_array(), bounds.max.to_array()],
        "notes": notes.iter().map(ToString::to_string).collect::<Value>(),
        "warnings": notes.iter().filter(|note| note.is_warning()).map(ToString::to_string).collect::<Value>(),
    })
}

fn as_text(
    out: &mut dyn Write,
    Description { asset, placement, pose, bounds, floor, notes }: &Description,
) -> io::Result<()> {
    let rig = &asset.rig;
    writeln!(out, "{}", printable(&asset.path.to_string_lossy()))?;
    writeln!(out, "  format  {}", asset.format.name())?;
    writeln!(out, "  up      {}", placement.up.name())?;
    writeln!(out, "  unit    {} m ({})", number(placement.unit, 9), placement.unit_name())?;
    writeln!(out, "  floor   {} m", number(*floor, 4))?;
    if let Some(mass) = rig.mass() {
        writeln!(out, "  mass    {} kg", number(mass, 3))?;
    }
    writeln!(out, "  size    {} at rest", bounds.size().to_array().map(|side| number(side, 3)).join(" × "))?;

    writeln!(out, "\n{}", count(rig.nodes().len(), "node"))?;
    for (index, node) in rig.nodes().iter().enumerate() {
        // Indenting a very long chain would take space in proportion to its square.
        const DEEPEST: usize = 40;
        let depth = rig.depth(index);
        let marker = if depth > DEEPEST { format!("[{depth}] ") } else { String::new() };
        writeln!(out, "  {}{marker}{}", "  ".repeat(depth.min(DEEPEST)), printable(&node.name))?;
    }
    joint_table(out, rig, pose)?;
    writeln!(out, "\n{}", count(asset.clips.len(), "clip"))?;
    for (index, clip) in asset.clips.iter().enumerate() {
        let (frames, seconds, fps) = (count(clip.frames, "frame"), number(clip.seconds, 3), number(clip.fps, 3));
        writeln!(out, "  {index}  {}: {frames}, {seconds} s at {fps} fps", printable(&clip.name))?;
    }
    writeln!(out, "\nLoad report")?;
    if notes.is_empty() {
        writeln!(out, "  There are no notes.")?;
    }
    for note in notes {
        writeln!(out, "  {}{note}", if note.is_warning() { "Warning: " } else { "" })?;
    }
    Ok(())
}

fn joint_table(out: &mut dyn Write, rig: &Rig, pose: &[f64]) -> io::Result<()> {
    writeln!(out, "\n{}", count(rig.joints().len(), "joint"))?;
    const WIDEST_NAME_COLUMN: usize = 48;
    let width = rig.joints().iter().map(|joint| joint.name.chars().count()).max().unwrap_or(0).min(WIDEST_NAME_COLUMN);
    for (joint, &value) in rig.joints().iter().zip(pose) {
        let range = match joint.follows {
            Some(follows) => format!("follows {}", rig.joints()[follows.leader].name),
            None if joint.min.or(joint.max).is_none() => String::new(),
            None => joint.limits_text(rig.units()),
        };
        let line = format!("  {:width$}  {:5}  {:>9}  {range}", joint.name, joint.kind.name(), number(value, 4));
        writeln!(out, "{}", printable(line.trim_end()))?;
    }
    Ok(())
}
