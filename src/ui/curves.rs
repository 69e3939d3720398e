//! Plots against time, under the ruler and to its scale.

use egui::{Align2, Color32, FontId, Pos2, Sense, Stroke, Ui, WidgetInfo, pos2, vec2};

use super::ruler::TimeScale;
use super::theme::{self, ACCENT, legible};
use crate::annotate::short_name;
use crate::editor::Editor;
use crate::eval::values_of;
use crate::scene::AXIS_COLORS;
use crate::words::number;

/// In points.
const HEIGHT: f32 = 110.0;
const LEGEND_HEIGHT: f32 = 22.0;
/// A legend's entry takes a multiple of this width, so that the next does not shift as its number changes.
const LEGEND_STEP: f32 = 30.0;
const LEGEND_GAP: f32 = 20.0;
const SAMPLES: usize = 600;
const MOST_JOINTS_SAMPLED: usize = 40;
/// After those of the three axes.
const MORE_COLORS: [[u8; 3]; 3] = [[240, 190, 90], [200, 140, 240], [200, 204, 212]];
/// A position or a scale that changes by less than this share has no curve.
const LEAST_VARIATION: f64 = 1e-5;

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

impl Series {
    fn legend(&self) -> String {
        if self.values.is_empty() { self.name.clone() } else { format!("{} {}", self.name, number(self.now, 3)) }
    }

    /// The lowest and the highest value of all the series in its unit.
    fn range_among(&self, all: &[Self]) -> (f64, f64) {
        let (mut low, mut high) = if self.is_from_zero { (0.0, 0.0) } else { (f64::MAX, f64::MIN) };
        for &value in all.iter().filter(|other| other.unit == self.unit).flat_map(|other| &other.values) {
            low = value.min(low);
            high = value.max(high);
        }
        (low, high)
    }
}

pub fn even_times(scale: TimeScale, count: usize) -> impl Iterator<Item = f64> {
    (0..count).map(move |index| scale.time(scale.span.min + scale.span.span() * index as f32 / (count - 1) as f32))
}

pub fn of_selection(ui: &mut Ui, editor: &mut Editor, scale: TimeScale) {
    let series = joint_series(editor, scale);
    plot(ui, editor, scale, &series, "Select a node with joints to see their curves.");
}

/// Those of the selected node, with its angles first.
fn joint_series(editor: &Editor, scale: TimeScale) -> Vec<Series> {
    let (Some(node), Some(clip)) = (editor.selection.node, editor.figure().clip()) else { return Vec::new() };
    let rig = editor.rig();
    let mut joints: Vec<usize> = rig.nodes()[node].joints().filter(|&joint| rig.owner(joint) == node).collect();
    joints.sort_by_key(|&joint| (!rig.joints()[joint].kind.is_angle(), joint));
    joints.dedup();
    joints.truncate(MOST_JOINTS_SAMPLED);
    let times = even_times(scale, SAMPLES).chain([editor.playback.time]);
    let clip_times = editor.document().clip_times(editor.figure(), times);
    let samples = values_of(rig, clip, &joints, clip_times.into_iter());

    let mut colors = AXIS_COLORS.into_iter().chain(MORE_COLORS).map(theme::rgb);
    let mut series = Vec::new();
    for (column, &index) in joints.iter().enumerate() {
        let joint = &rig.joints()[index];
        let values: Vec<f64> = samples[..SAMPLES].iter().map(|sample| sample[column]).collect();
        let now = samples[SAMPLES][column];
        let varies = values.iter().any(|value| (value - now).abs() > LEAST_VARIATION * now.abs());
        if !joint.kind.is_angle() && !varies {
            continue;
        }
        let Some(color) = colors.next() else { break };
        let unit = if joint.kind.is_angle() { rig.angle_unit().name() } else { joint.kind.name() };
        series.push(Series { name: short_name(&joint.name).into(), color, values, now, unit, is_from_zero: false });
    }
    series
}

/// A drag on it scrubs, as one on the ruler does.
pub fn plot(ui: &mut Ui, editor: &mut Editor, scale: TimeScale, series: &[Series], hint: &str) {
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), HEIGHT), Sense::click_and_drag());
    let legend: Vec<String> = series.iter().map(Series::legend).collect();
    response.widget_info(|| WidgetInfo::labeled(egui::Role::Image, true, format!("Plot of {}", legend.join(", "))));
    if let Some(pointer) = response.interact_pointer_pos() {
        editor.go_to_frame(scale.frame(pointer.x));
    }

    let (painter, weak) = (ui.painter_at(rect), ui.visuals().weak_text_color());
    painter.rect_filled(rect, 4, ui.visuals().extreme_bg_color);
    if series.is_empty() {
        painter.text(rect.center(), Align2::CENTER_CENTER, hint, FontId::proportional(13.0), weak);
    }
    let font = FontId::proportional(11.5);
    let (top, bottom) = (rect.top() + LEGEND_HEIGHT, rect.bottom() - 6.0);
    let playhead = scale.x(editor.playback.time);
    let mut legend_place = rect.left_top() + vec2(10.0, 4.0);
    let mut legend_end = rect.right();
    for (index, (own, text)) in series.iter().zip(legend).enumerate() {
        let (low, high) = own.range_among(series);
        let y = |value: f64| {
            let share = if high > low { (value - low) / (high - low) } else { 0.5 };
            bottom + (top - bottom) * share as f32
        };
        // The zero line and the range are those of the first.
        if index == 0 {
            if low < 0.0 && high > 0.0 {
                painter.hline(scale.span, y(0.0), Stroke::new(1.0, weak.gamma_multiply(0.25)));
            }
            let range = format!("{} to {} {}", number(low, 2), number(high, 2), own.unit);
            let corner = rect.right_top() + vec2(-10.0, 4.0);
            legend_end = painter.text(corner, Align2::RIGHT_TOP, range, font.clone(), weak).left();
        }

        let color = legible(ui.ctx(), own.color);
        let samples = even_times(scale, own.values.len()).zip(&own.values);
        let points: Vec<Pos2> = samples.map(|(time, &value)| pos2(scale.x(time), y(value))).collect();
        painter.line(points, Stroke::new(1.5, color));
        painter.circle_filled(pos2(playhead, y(own.now)), 3.0, color);
        let entry = painter.layout_no_wrap(text, font.clone(), color);
        if legend_place.x + entry.size().x > legend_end {
            legend_place = pos2(rect.left() + 10.0, legend_place.y + entry.size().y);
        }
        let written = entry.rect;
        painter.galley(legend_place, entry, color);
        legend_place.x += (written.width() / LEGEND_STEP).ceil() * LEGEND_STEP + LEGEND_GAP;
    }
    painter.vline(playhead, top..=rect.bottom(), Stroke::new(1.0, ACCENT.gamma_multiply(0.7)));
}
