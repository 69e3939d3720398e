//! The up axis and unit of a file that states neither, from the figure in it.

use glam::{DAffine3, DVec3};

use crate::eval::{CompiledRig, find_anchor, is_carrier, sample_poses};
use crate::math::{Axis, Bounds};
use crate::rig::{Clip, Placement, Rig, name_words};

/// From the lowest joint of a person to the highest, in metres.
const STATURE: f64 = 1.6;

pub fn guess_placement(rig: &Rig, clip: Option<&Clip>) -> Placement {
    let poses = sample_poses(rig, clip);
    let anchor = find_anchor(rig, &poses);
    // With several figures in a file, the space between them says nothing.
    let tree = rig.subtree(rig.lineage(anchor).last().unwrap_or(anchor));
    let body: Vec<usize> = tree.filter(|&node| !is_carrier(rig, anchor, node)).collect();
    let compiled = CompiledRig::new(rig);
    let points = |pose: &Vec<f64>| -> Vec<DVec3> {
        let worlds = compiled.worlds(pose, DAffine3::IDENTITY);
        body.iter().map(|&node| worlds[node].translation).collect()
    };
    let landmarks = Landmarks::new(body.iter().map(|&node| &*rig.nodes()[node].name));
    let look = |pose: &Vec<f64>| {
        let points = points(pose);
        (landmarks.upward(&points), Bounds::of(points))
    };
    let (upwards, bounds): (Vec<DVec3>, Vec<Bounds>) = poses.iter().map(look).unzip();
    let size = quantile(bounds.iter().map(|bounds| bounds.size().max_element()), 0.8);

    // The motion is the best witness. The rest pose and the floor outvote it only together, as for a sleeper.
    let posed = upwards.iter().sum::<DVec3>() / upwards.len() as f64;
    let rest = look(&sample_poses(rig, None)[0]).0;
    let score = |axis: &Axis| {
        let i = axis.index();
        let clearance = quantile(bounds.iter().map(|bounds| bounds.min[i].abs()), 0.6);
        let on_floor = clearance < 0.08 * size && bounds.iter().any(|bounds| bounds.size()[i] > 0.0);
        posed[i] + 0.55 * rest[i].max(0.0) + if on_floor { 0.5 } else { 0.0 } + [-0.3, 0.1, 0.0][i]
    };
    let up = Axis::ALL.into_iter().max_by(|a, b| score(a).total_cmp(&score(b))).unwrap_or(Axis::Y);
    let misfit = |unit: &f64| (size * unit / STATURE).ln().abs();
    let unit = Placement::UNITS.map(|(unit, _)| unit).into_iter().min_by(|a, b| misfit(a).total_cmp(&misfit(b)));
    Placement { up, unit: unit.unwrap_or(1.0) }
}

fn quantile(values: impl Iterator<Item = f64>, share: f64) -> f64 {
    let mut values: Vec<f64> = values.collect();
    values.sort_by(f64::total_cmp);
    values[(values.len() as f64 * share) as usize]
}

/// The nodes that names mark as the top and the bottom of a body.
struct Landmarks {
    head: Vec<usize>,
    feet: Vec<usize>,
}

impl Landmarks {
    fn new<'a>(names: impl Iterator<Item = &'a str>) -> Self {
        let names: Vec<String> = names.take(2000).map(|name| name_words(name).concat()).collect();
        let named =
            |stems: &[&str]| (0..names.len()).filter(|&i| stems.iter().any(|stem| names[i].contains(stem))).collect();
        Self { head: named(&["head", "neck"]), feet: named(&["foot", "ankle", "toe", "heel"]) }
    }

    /// For each axis, how well it fits as up in this pose, from −1 to 1.
    fn upward(&self, points: &[DVec3]) -> DVec3 {
        if self.feet.is_empty() {
            // With no names to go by, a figure is longest from head to foot.
            let size = Bounds::of(points.iter().copied()).size();
            return (size * size).normalize_or_zero();
        }
        let mean = |nodes: &[usize]| nodes.iter().map(|&node| points[node]).sum::<DVec3>() / nodes.len() as f64;
        let centre = points.iter().sum::<DVec3>() / points.len() as f64;
        let top = if self.head.is_empty() { centre } else { centre.midpoint(mean(&self.head)) };
        (top - mean(&self.feet)).normalize_or_zero()
    }
}
