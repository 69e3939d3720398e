//! What is painted on a robot: its masses, its support, and the words for its faults.

use egui::{Align2, Color32, FontId, vec2};
use glam::DVec3;

use super::Pen;
use super::palette::{ACCENT, ERROR, WARNING, legible_on};
use crate::eval::{Balance, Fault};
use crate::math::Bounds;
use crate::scene::PosedRig;
use crate::words::number;

const MOST_LINKS: usize = 400;
const MOST_LABELS: usize = 4;
/// In points.
const LABEL_OFFSET: f32 = 26.0;
const LABEL_HEIGHT: f32 = 18.0;
const BOX_STRENGTH: f32 = 0.55;

/// Each link's centre, in the box that would have its inertia. Then the whole robot's centre, over its support.
pub fn paint_masses(pen: &Pen, posed: &PosedRig) {
    let (rig, worlds) = (posed.rig(), posed.worlds());
    let links = rig.nodes().iter().zip(worlds).filter_map(|(node, world)| Some((node.inertia.as_ref()?, world)));
    for (inertia, &world) in links.filter(|(inertia, _)| inertia.mass > 0.0).take(MOST_LINKS) {
        let color = if inertia.excess().is_some() { ERROR } else { WARNING };
        let matrix = world * inertia.equivalent_box();
        for corner in Bounds::around(DVec3::ZERO, DVec3::ONE).corners() {
            for axis in DVec3::AXES.into_iter().filter(|axis| axis.dot(corner) < 0.0) {
                let [from, to] = [corner, corner + 2.0 * axis].map(|point| matrix.transform_point3(point));
                pen.line(from, to, color.gamma_multiply(BOX_STRENGTH), 1.0);
            }
        }
        pen.bead(matrix.translation, color);
    }
    let Some(Balance { centre, mut support, overhang }) = Balance::of(rig, posed.animation().solids(), worlds) else {
        return;
    };
    let color = if overhang > 0.0 { ERROR } else { ACCENT };
    if let Some(&first) = support.first() {
        support.push(first);
        pen.bold_path(&support, color, 2.0);
        pen.bold_path(&[centre, centre.with_z(first.z)], color, 1.5);
        pen.dot(centre.with_z(first.z), color, "");
    }
    pen.dot(centre, color, &format!("{} kg", number(rig.mass().unwrap_or(0.0), 1)));
}

/// The worst few, each beside its link.
pub fn paint_faults(pen: &Pen, posed: &PosedRig, faults: &[Fault]) {
    let color: Color32 = legible_on(pen.background.is_dark(), ERROR);
    let placed = faults.iter().filter_map(|fault| Some((pen.place(posed.worlds()[fault.node].translation)?, fault)));
    let mut placed: Vec<_> = placed.take(MOST_LABELS).collect();
    placed.sort_by(|a, b| a.0.y.total_cmp(&b.0.y));
    let mut last_height = f32::MIN;
    for (place, fault) in placed {
        let mut start = place + vec2(LABEL_OFFSET, 0.0);
        start.y = start.y.max(last_height + LABEL_HEIGHT);
        last_height = start.y;
        pen.painter.line_segment([place, start], egui::Stroke::new(1.0, color));
        pen.label(start, Align2::LEFT_CENTER, fault.label(posed.rig()), FontId::proportional(12.0), color);
    }
}
