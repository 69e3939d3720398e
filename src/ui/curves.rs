//! Plots against time, under the ruler and to its scale.

use egui::{Align2, Color32, FontId, Pos2, Sense, Stroke, Ui, WidgetInfo, pos2, vec2};

use super::ruler::TimeScale;
use super::theme::{self, ACCENT};
use super::widgets::short_name;
use crate::editor::Editor;
use crate::eval::values_of;
use crate::scene::AXIS_COLORS;
use crate::ui::theme::legible;
use crate::words::number;

const HEIGHT: f32 = 110.0;
const MOST_CURVES: usize = 6;
const MORE_COLORS: [[u8; 3]; 3] = [[240, 190, 90], [200, 140, 240], [200, 204, 212]];

#[derive(Clone)]
pub struct Series {
    pub name: String,
    pub color: Color32,
    /// At even times across the ruler.
    pub values: Vec<f64>,
    pub now: f64,
    pub is_from_zero: bool,
    /// Series in different units have scales of their own.
    pub unit: &'static str,
}

pub fn even_times(scale: TimeScale, count: usize) -> impl Iterator<Item = f64> {
    (0..count).map(move |index| scale.time(scale.span.min + scale.span.span() * index as f32 / (count - 1) as f32))
}

pub fn of_selection(ui: &mut Ui, editor: &mut Editor, scale: TimeScale) {
    let (rig, mut series) = (editor.rig(), Vec::new());
    if let Some((node, clip)) = editor.selection.zip(editor.clip()) {
        let mut joints: Vec<usize> = rig.nodes()[node].joints().filter(|&joint| rig.owner(joint) == node).collect();
        joints.sort_by_key(|&joint| (!rig.joints()[joint].kind.is_angle(), joint));
        joints.dedup();
        joints.truncate(40);
        let samples = values_of(rig, clip, &joints, even_times(scale, 600).chain([editor.playback.time]));
        let colors = AXIS_COLORS.into_iter().chain(MORE_COLORS).map(theme::rgb);
        let curve = |(index, &joint): (usize, &usize)| {
            let (joint, mut values): (_, Vec<f64>) =
                (&rig.joints()[joint], samples.iter().map(|sample| sample[index]).collect());
            let (now, unit) =
                (values.pop()?, if joint.kind.is_angle() { rig.angle_unit().name() } else { joint.kind.name() });
            let is_of_interest =
                joint.kind.is_angle() || values.iter().any(|value| (value - now).abs() > 1e-5 * now.abs());
            is_of_interest.then(|| Series {
                name: short_name(&joint.name).into(),
                color: ACCENT,
                values,
                now,
                unit,
                is_from_zero: false,
            })
        };
        let curves = joints.iter().enumerate().filter_map(curve).take(MOST_CURVES);
        series.extend(curves.zip(colors).map(|(curve, color)| Series { color, ..curve }));
    }
    plot(ui, editor, scale, &series, "Select a node with joints to see their curves.");
}

/// A drag on it scrubs, as one on the ruler does.
pub fn plot(ui: &mut Ui, editor: &mut Editor, scale: TimeScale, series: &[Series], hint: &str) {
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), HEIGHT), Sense::click_and_drag());
    let legend: Vec<String> = series
        .iter()
        .map(
            |own| if own.values.is_empty() { own.name.clone() } else { format!("{} {}", own.name, number(own.now, 3)) },
        )
        .collect();
    response.widget_info(|| WidgetInfo::labeled(egui::Role::Image, true, format!("Plot of {}", legend.join(", "))));
    response.interact_pointer_pos().into_iter().for_each(|pointer| editor.go_to_frame(scale.frame(pointer.x)));
    let (painter, weak, font) = (ui.painter_at(rect), ui.visuals().weak_text_color(), FontId::proportional(11.5));
    painter.rect_filled(rect, 4, ui.visuals().extreme_bg_color);
    if series.is_empty() {
        painter.text(rect.center(), Align2::CENTER_CENTER, hint, FontId::proportional(13.0), weak);
    }
    let (top, bottom, mut pen) = (rect.top() + 22.0, rect.bottom() - 6.0, rect.left_top() + vec2(10.0, 4.0));
    for (index, (own, text)) in series.iter().zip(legend).enumerate() {
        let alike = series
            .iter()
            .filter(|other| other.unit == own.unit)
            .flat_map(|other| &other.values)
            .copied()
            .chain(own.is_from_zero.then_some(0.0));
        let (low, high) = (alike.clone().fold(f64::MAX, f64::min), alike.fold(f64::MIN, f64::max));
        let y =
            |value: f64| bottom + (top - bottom) * if high > low { ((value - low) / (high - low)) as f32 } else { 0.5 };
        if index == 0 {
            (low < 0.0 && high > 0.0)
                .then(|| painter.hline(scale.span, y(0.0), Stroke::new(1.0, weak.gamma_multiply(0.25))));
            let range = format!("{} to {} {}", number(low, 2), number(high, 2), own.unit);
            painter.text(rect.right_top() + vec2(-10.0, 4.0), Align2::RIGHT_TOP, range, font.clone(), weak);
        }
        let places = even_times(scale, own.values.len()).zip(&own.values);
        let points: Vec<Pos2> = places.map(|(time, &value)| pos2(scale.x(time), y(value))).collect();
        painter.line(points, Stroke::new(1.5, legible(ui.ctx(), own.color)));
        painter.circle_filled(pos2(scale.x(editor.playback.time), y(own.now)), 3.0, legible(ui.ctx(), own.color));
        pen.x += (painter.text(pen, Align2::LEFT_TOP, text, font.clone(), legible(ui.ctx(), own.color)).width() / 30.0)
            .ceil()
            * 30.0
            + 20.0;
    }
    painter.vline(scale.x(editor.playback.time), top..=rect.bottom(), Stroke::new(1.0, ACCENT.gamma_multiply(0.7)));
}
