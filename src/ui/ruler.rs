//! The timeline's ruler, with the playhead and the keys.

use egui::{Align2, Color32, FontId, Painter, Pos2, Rect, Sense, Shape, Stroke, Ui, WidgetInfo, pos2, vec2};

use super::theme::{ACCENT, WARNING};
use crate::editor::Editor;
use crate::ui::theme::legible;

/// Where the times of a clip are across the window.
#[derive(Debug, Clone, Copy)]
pub struct TimeScale {
    pub span: egui::Rangef,
    pub last_frame: usize,
    pub fps: f64,
}

impl TimeScale {
    pub fn x(&self, time: f64) -> f32 {
        self.span.min + self.span.span() * (time * self.fps / self.last_frame.max(1) as f64) as f32
    }

    pub fn time(&self, x: f32) -> f64 {
        f64::from(((x - self.span.min) / self.span.span()).clamp(0.0, 1.0)) * self.last_frame as f64 / self.fps
    }

    pub fn frame(&self, x: f32) -> usize {
        (self.time(x) * self.fps).round() as usize
    }
}

#[derive(Default)]
pub struct Ruler {
    /// While a key is dragged, the ruler keeps the length that it had.
    key_drag: Option<usize>,
}

impl Ruler {
    /// At rest it shows the default clip, with no playhead, and returns nothing.
    pub fn show(&mut self, ui: &mut Ui, editor: &mut Editor) -> Option<TimeScale> {
        let (fps, last_frame) = editor.timeline()?;
        let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), 28.0), Sense::click_and_drag());
        response.widget_info(|| WidgetInfo::slider(true, editor.frame() as f64, "Timeline"));
        let scale =
            TimeScale { span: rect.x_range().shrink(8.0), last_frame: self.key_drag.unwrap_or(last_frame), fps };
        let key_place = |time: f64| pos2(scale.x(time), rect.bottom() - 7.0);
        let key_times = |editor: &Editor| -> Vec<f64> {
            editor.keyframes().iter().flat_map(|keyframes| &keyframes.keys).map(|key| key.0).collect()
        };

        let origin = ui.input(|input| input.pointer.press_origin()).or(response.interact_pointer_pos());
        let gap = |time: &f64| origin.map_or(f32::MAX, |origin| origin.distance(key_place(*time)));
        let pressed_key =
            key_times(editor).into_iter().filter(|time| gap(time) < 7.5).min_by(|a, b| gap(a).total_cmp(&gap(b)));
        match (response.interact_pointer_pos(), self.key_drag, pressed_key) {
            (None, ..) => self.key_drag = None,
            (Some(pointer), Some(_), _) if response.dragged() => editor.move_key(scale.frame(pointer.x)),
            (_, Some(_), _) => {}
            (Some(_), _, Some(time)) => {
                (self.key_drag, editor.playback.time, editor.playback.playing) = (Some(last_frame), time, false)
            }
            (Some(pointer), ..) => editor.go_to_frame(scale.frame(pointer.x)),
        }

        let (painter, is_live) = (ui.painter_at(rect), editor.length().is_some());
        painter.rect_filled(rect, 4, ui.visuals().extreme_bg_color);
        ticks(&painter, rect, scale, ui.visuals().weak_text_color(), is_live);
        if is_live {
            let x = scale.x(editor.playback.time);
            painter.rect_filled(Rect::from_x_y_ranges(rect.left()..=x, rect.y_range()), 4, ACCENT.gamma_multiply(0.10));
            painter.vline(x, rect.y_range(), Stroke::new(2.0, legible(ui.ctx(), ACCENT)));
        }
        for (key, time) in key_times(editor).into_iter().enumerate().take(2000) {
            diamond(&painter, key_place(time), if editor.key_here() == Some(key) { Color32::WHITE } else { WARNING });
        }
        is_live.then_some(scale)
    }
}

fn diamond(painter: &Painter, centre: Pos2, color: Color32) {
    let corners = [vec2(0.0, -6.0), vec2(6.0, 0.0), vec2(0.0, 6.0), vec2(-6.0, 0.0)].map(|corner| centre + corner);
    painter.add(Shape::convex_polygon(corners.into(), color, Stroke::new(1.0, Color32::BLACK)));
}

fn ticks(painter: &Painter, rect: Rect, scale: TimeScale, color: Color32, has_numbers: bool) {
    let mut round_steps = (0..12).flat_map(|power| [1, 2, 5].map(|digit| digit * 10_usize.pow(power)));
    let frame_width = scale.span.span().max(1.0) / scale.last_frame.max(1) as f32;
    let labelled = round_steps.find(|&step| step as f32 * frame_width >= 56.0).unwrap_or(usize::MAX);
    let fine = [10, 5, 2].into_iter().find(|parts| labelled % parts == 0).map_or(labelled, |parts| labelled / parts);
    for frame in (0..=scale.last_frame).step_by(fine) {
        let (x, is_labelled) = (scale.x(frame as f64 / scale.fps), frame % labelled == 0);
        let top = rect.bottom() - if is_labelled { 22.0 } else { 5.0 };
        painter.vline(x, top..=rect.bottom(), Stroke::new(1.0, color.gamma_multiply(0.35)));
        if is_labelled && has_numbers && x < rect.right() - 30.0 {
            painter.text(pos2(x + 4.0, rect.top() + 3.0), Align2::LEFT_TOP, frame, FontId::proportional(11.0), color);
        }
    }
}
