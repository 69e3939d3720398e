//! The timeline's ruler, with the playhead and the keys.

use egui::{Align2, Color32, FontId, Painter, Pos2, Rect, Response, Sense, Shape, Stroke, Ui, WidgetInfo, pos2, vec2};

use super::theme::{ACCENT, WARNING, legible};
use crate::editor::{Editor, Timeline};

/// In points.
const HEIGHT: f32 = 28.0;
const END_MARGIN: f32 = 8.0;
const KEY_RADIUS: f32 = 6.0;
const KEY_SLACK: f32 = 7.5;
const LEAST_GAP_BETWEEN_NUMBERS: f32 = 56.0;
const ROOM_FOR_NUMBER: f32 = 30.0;
const LONG_TICK: f32 = 22.0;
const SHORT_TICK: f32 = 5.0;
const MOST_KEYS_DRAWN: usize = 2000;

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
    last_frame_in_key_drag: Option<usize>,
}

impl Ruler {
    /// At rest it shows the default clip, with no playhead, and returns nothing.
    pub fn show(&mut self, ui: &mut Ui, editor: &mut Editor) -> Option<TimeScale> {
        let asset = editor.asset();
        let default_clip = asset.clips.get(asset.default_clip().unwrap_or(0));
        let timeline = editor.timeline().or(default_clip.map(|clip| Timeline::of_clip(clip)))?;
        let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), HEIGHT), Sense::click_and_drag());
        response.widget_info(|| WidgetInfo::slider(true, editor.frame() as f64, "Timeline"));
        let last_frame = self.last_frame_in_key_drag.unwrap_or(timeline.last_frame);
        let scale = TimeScale { span: rect.x_range().shrink(END_MARGIN), last_frame, fps: timeline.fps };
        self.take_pointer(ui, &response, editor, scale);

        let painter = ui.painter_at(rect);
        let is_live = editor.timeline().is_some();
        painter.rect_filled(rect, 4, ui.visuals().extreme_bg_color);
        ticks(&painter, rect, scale, ui.visuals().weak_text_color(), is_live);
        if !is_live {
            return None;
        }
        let x = scale.x(editor.playback.time);
        painter.rect_filled(Rect::from_x_y_ranges(rect.left()..=x, rect.y_range()), 4, ACCENT.gamma_multiply(0.10));
        painter.vline(x, rect.y_range(), Stroke::new(2.0, legible(ui.ctx(), ACCENT)));
        let present_key = editor.file().key_at(editor.playback.time);
        for (key, time) in key_times(editor).into_iter().enumerate().take(MOST_KEYS_DRAWN) {
            let color = if present_key == Some(key) { Color32::WHITE } else { WARNING };
            diamond(&painter, key_place(rect, scale, time), color);
        }
        Some(scale)
    }

    /// A press on a key goes to it, and a drag from there moves it. Anywhere else, they scrub.
    fn take_pointer(&mut self, ui: &Ui, response: &Response, editor: &mut Editor, scale: TimeScale) {
        let Some(pointer) = response.interact_pointer_pos() else {
            self.last_frame_in_key_drag = None;
            return;
        };
        if self.last_frame_in_key_drag.is_some() {
            let from = editor.playback.time;
            if response.dragged()
                && let Some(time) = editor.edit(|file| file.move_key(from, scale.time(pointer.x)))
            {
                editor.playback.pause_at(time);
            }
            return;
        }
        let pressed_at = ui.input(|input| input.pointer.press_origin()).unwrap_or(pointer);
        let gap = |time: f64| pressed_at.distance(key_place(response.rect, scale, time));
        match key_times(editor).into_iter().min_by(|&a, &b| gap(a).total_cmp(&gap(b))) {
            Some(time) if gap(time) < KEY_SLACK => {
                self.last_frame_in_key_drag = Some(scale.last_frame);
                editor.playback.pause_at(time);
            }
            _ => editor.go_to_frame(scale.frame(pointer.x)),
        }
    }
}

/// Of the selected figure.
fn key_times(editor: &Editor) -> Vec<f64> {
    match editor.file().keyframes() {
        Some(keyframes) if editor.can_pose() => keyframes.keys.iter().map(|key| key.0).collect(),
        _ => Vec::new(),
    }
}

fn key_place(ruler: Rect, scale: TimeScale, time: f64) -> Pos2 {
    pos2(scale.x(time), ruler.bottom() - KEY_RADIUS - 1.0)
}

fn diamond(painter: &Painter, centre: Pos2, color: Color32) {
    let directions = [vec2(0.0, -1.0), vec2(1.0, 0.0), vec2(0.0, 1.0), vec2(-1.0, 0.0)];
    let corners = directions.map(|direction| centre + KEY_RADIUS * direction);
    painter.add(Shape::convex_polygon(corners.into(), color, Stroke::new(1.0, Color32::BLACK)));
}

/// The frames from one number to the next: the smallest of 1, 2, 5, 10, 20 and so on that leaves them room.
fn numbered_step(scale: TimeScale) -> usize {
    let frame_width = scale.span.span().max(1.0) / scale.last_frame.max(1) as f32;
    let mut round_steps =
        (0..=usize::MAX.ilog10() - 1).flat_map(|power| [1, 2, 5].map(|digit| digit * 10_usize.pow(power)));
    round_steps.find(|&step| step as f32 * frame_width >= LEAST_GAP_BETWEEN_NUMBERS).unwrap_or(usize::MAX)
}

fn ticks(painter: &Painter, rect: Rect, scale: TimeScale, color: Color32, has_numbers: bool) {
    let numbered = numbered_step(scale);
    let parts = [10, 5, 2].into_iter().find(|&parts| numbered.is_multiple_of(parts)).unwrap_or(1);
    for frame in (0..=scale.last_frame).step_by(numbered / parts) {
        let x = scale.x(frame as f64 / scale.fps);
        let is_numbered = frame.is_multiple_of(numbered);
        let top = rect.bottom() - if is_numbered { LONG_TICK } else { SHORT_TICK };
        painter.vline(x, top..=rect.bottom(), Stroke::new(1.0, color.gamma_multiply(0.35)));
        if is_numbered && has_numbers && x < rect.right() - ROOM_FOR_NUMBER {
            painter.text(pos2(x + 4.0, rect.top() + 3.0), Align2::LEFT_TOP, frame, FontId::proportional(11.0), color);
        }
    }
}
