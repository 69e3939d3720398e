//! The timeline's ruler, with the playhead and the keys.

use egui::{
    Align2, Color32, FontId, Painter, PointerButton, Pos2, Rect, Response, Sense, Shape, Stroke, Ui, WidgetInfo, pos2,
    vec2,
};

use super::keys::{LOOP_FROM, LOOP_TO};
use super::theme::{ACCENT, WARNING, legible};
use super::widgets::menu_item;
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
const RANGE_GRIP: f32 = 5.0;
const OVERVIEW_HEIGHT: f32 = 3.0;
/// The wheel zooms by e to this power for each point.
const ZOOM_A_POINT: f32 = 0.004;
const FEWEST_FRAMES_IN_VIEW: f64 = 8.0;
const PASSED_OPACITY: f32 = 0.10;
const RANGE_OPACITY: f32 = 0.18;
const MOST_KEYS_DRAWN: usize = 2000;
const HINT: &str = "Drag to scrub, and scroll to zoom. Shift+drag, or I and O, set a range to loop.";
const HINT_AT_REST: &str = "The figure is at rest. Choose a clip to play, or set a key to start your own.";

/// Where the times of a clip are across the window.
#[derive(Debug, Clone, Copy)]
pub struct TimeScale {
    pub span: egui::Rangef,
    /// Those at the two ends of the span.
    pub frames: [f64; 2],
    pub fps: f64,
}

impl TimeScale {
    fn frames_in_view(&self) -> f64 {
        (self.frames[1] - self.frames[0]).max(1.0)
    }

    pub fn x(&self, time: f64) -> f32 {
        self.span.min + self.span.span() * ((time * self.fps - self.frames[0]) / self.frames_in_view()) as f32
    }

    fn x_of_frame(&self, frame: usize) -> f32 {
        self.x(frame as f64 / self.fps)
    }

    /// A place beyond an end gives the time at that end.
    pub fn time(&self, x: f32) -> f64 {
        let share = f64::from(((x - self.span.min) / self.span.span()).clamp(0.0, 1.0));
        (self.frames[0] + share * (self.frames[1] - self.frames[0])) / self.fps
    }

    pub fn frame(&self, x: f32) -> usize {
        (self.time(x) * self.fps).round() as usize
    }
}

/// What a press on the ruler has taken hold of.
#[derive(Clone, Copy)]
enum Drag {
    Playhead,
    /// The ruler keeps these frames at its ends, though the clip grows.
    Key([f64; 2]),
    /// The end that does not move is on this frame.
    Range(usize),
}

#[derive(Default)]
pub struct Ruler {
    drag: Option<Drag>,
    has_been_used: bool,
    /// The frames at the ends, if it is zoomed in.
    zoomed: Option<[f64; 2]>,
    /// The file and the clip that it is zoomed in on.
    zoomed_on: (u64, Option<usize>),
    /// The playhead in the last frame.
    last_time: f64,
}

impl Ruler {
    /// At rest it is empty and takes no clicks, and returns nothing.
    pub fn show(&mut self, ui: &mut Ui, editor: &mut Editor) -> Option<TimeScale> {
        let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), HEIGHT), Sense::CLICK | Sense::DRAG);
        response.widget_info(|| WidgetInfo::slider(editor.timeline().is_some(), editor.frame() as f64, "Timeline"));
        let painter = ui.painter_at(rect);
        painter.rect_filled(rect, 4, ui.visuals().extreme_bg_color);
        let Some(timeline) = editor.timeline() else {
            response.on_hover_text(HINT_AT_REST);
            return None;
        };

        let span = rect.x_range().shrink(END_MARGIN);
        self.zoom_and_pan(ui, &response, editor, timeline, span);
        let frames = match self.drag {
            Some(Drag::Key(frames)) => frames,
            _ => self.zoomed.unwrap_or([0.0, timeline.last_frame as f64]),
        };
        let scale = TimeScale { span, frames, fps: timeline.fps };
        self.take_pointer(ui, &response, editor, scale);
        self.last_time = editor.playback.time;
        response.context_menu(|ui| self.menu(ui, editor, timeline));

        paint_range(ui, &painter, rect, scale, editor);
        ticks(&painter, rect, scale, ui.visuals().weak_text_color());
        painter.vline(scale.x(editor.playback.time), rect.y_range(), Stroke::new(2.0, legible(ui.ctx(), ACCENT)));
        paint_keys(&painter, rect, scale, editor);
        if self.zoomed.is_some() {
            let [left, right] =
                frames.map(|frame| rect.lerp_inside([(frame / timeline.last_frame as f64) as f32, 0.0]).x);
            let in_view =
                Rect::from_x_y_ranges(left..=right.max(left + RANGE_GRIP), rect.top()..=rect.top() + OVERVIEW_HEIGHT);
            painter.rect_filled(in_view, 1, ui.visuals().weak_text_color());
        }
        // Once the ruler has been used, the hint would only cover the buttons.
        self.has_been_used |= self.drag.is_some() || self.zoomed.is_some();
        if !self.has_been_used {
            response.on_hover_text_at_pointer(HINT);
        }
        Some(scale)
    }

    fn zoom_and_pan(&mut self, ui: &Ui, response: &Response, editor: &Editor, timeline: Timeline, span: egui::Rangef) {
        let shown = (editor.file().id(), editor.figure().clip_index());
        if self.zoomed_on != shown && !editor.document().shows_several() {
            self.zoomed = None;
        }
        self.zoomed_on = shown;
        let all = timeline.last_frame as f64;
        let [mut first, last] = self.zoomed.unwrap_or([0.0, all]);
        let mut count = last - first;
        if let Some(pointer) = response.hover_pos() {
            let (scroll, pinch) = ui.input(|input| (input.smooth_scroll_delta(), input.zoom_delta()));
            let zoomed_count = (count / f64::from(pinch * (ZOOM_A_POINT * scroll.y).exp())).max(FEWEST_FRAMES_IN_VIEW);
            // The frame under the pointer stays there.
            first += (count - zoomed_count) * f64::from((pointer.x - span.min) / span.span());
            count = zoomed_count;
            first -= count * f64::from(scroll.x / span.span());
        }
        if response.dragged_by(PointerButton::Middle) || response.dragged_by(PointerButton::Secondary) {
            first -= count * f64::from(response.drag_delta().x / span.span());
        }
        // A playhead that has moved out of view turns the page.
        let playhead = editor.playback.time * timeline.fps;
        if editor.playback.time != self.last_time && self.drag.is_none() && !(first..=first + count).contains(&playhead)
        {
            first = playhead.floor();
        }
        self.zoomed = None;
        if count < all {
            first = first.clamp(0.0, all - count);
            self.zoomed = Some([first, first + count]);
        }
    }

    fn take_pointer(&mut self, ui: &Ui, response: &Response, editor: &mut Editor, scale: TimeScale) {
        let is_primary = ui.input(|input| input.pointer.primary_down() || input.pointer.primary_released());
        let pointer = if is_primary { response.interact_pointer_pos() } else { None };
        let Some(pointer) = pointer else {
            self.drag = None;
            return;
        };
        let frame = scale.frame(pointer.x);
        match *self.drag.get_or_insert_with(|| begin_drag(ui, response.rect, pointer, editor, scale)) {
            Drag::Playhead => editor.go_to_frame(frame),
            Drag::Key(_) => {
                let from = editor.playback.time;
                if response.dragged()
                    && let Some(time) = editor.edit(|file| file.move_key(from, scale.time(pointer.x)))
                {
                    editor.playback.pause_at(time);
                }
            }
            Drag::Range(fixed) if fixed == frame => editor.playback.range = None,
            Drag::Range(fixed) => editor.playback.range = Some([fixed.min(frame), fixed.max(frame)]),
        }
    }

    fn menu(&mut self, ui: &mut Ui, editor: &mut Editor, timeline: Timeline) {
        if menu_item(ui, "Loop from this frame", Some(LOOP_FROM), true) {
            editor.playback.loop_from(editor.frame(), timeline);
        }
        if menu_item(ui, "Loop to this frame", Some(LOOP_TO), true) {
            editor.playback.loop_to(editor.frame(), timeline);
        }
        if menu_item(ui, "Loop the whole clip", None, editor.playback.range.is_some()) {
            editor.playback.range = None;
        }
        ui.separator();
        if menu_item(ui, "Zoom to the loop", None, editor.playback.range.is_some()) {
            self.zoomed = editor.playback.range.map(|range| range.map(|frame| frame as f64));
        }
        if menu_item(ui, "Show every frame", None, self.zoomed.is_some()) {
            self.zoomed = None;
        }
    }
}

/// A press on a key goes to it, and a drag from there moves it. The ends of the range can be dragged too, and Shift
/// draws a new one. Anywhere else, a press scrubs.
fn begin_drag(ui: &Ui, ruler: Rect, pointer: Pos2, editor: &mut Editor, scale: TimeScale) -> Drag {
    let pressed_at = ui.input(|input| input.pointer.press_origin()).unwrap_or(pointer);
    if ui.input(|input| input.modifiers.shift) {
        return Drag::Range(scale.frame(pressed_at.x));
    }
    let gap = |time: f64| pressed_at.distance(key_place(ruler, scale, time));
    if let Some(time) = key_times(editor).into_iter().min_by(|&a, &b| gap(a).total_cmp(&gap(b)))
        && gap(time) < KEY_SLACK
    {
        editor.playback.pause_at(time);
        return Drag::Key(scale.frames);
    }
    let is_near = |frame: usize| (scale.x_of_frame(frame) - pressed_at.x).abs() <= RANGE_GRIP;
    match editor.playback.range {
        Some([first, last]) if is_near(first) => Drag::Range(last),
        Some([first, last]) if is_near(last) => Drag::Range(first),
        _ => Drag::Playhead,
    }
}

/// The loop range or, with none, the time that has passed.
fn paint_range(ui: &Ui, painter: &Painter, rect: Rect, scale: TimeScale, editor: &Editor) {
    let Some(range) = editor.playback.range else {
        let passed = Rect::from_x_y_ranges(rect.left()..=scale.x(editor.playback.time), rect.y_range());
        painter.rect_filled(passed.intersect(rect), 4, ACCENT.gamma_multiply(PASSED_OPACITY));
        return;
    };
    let [left, right] = range.map(|frame| scale.x_of_frame(frame));
    painter.rect_filled(
        Rect::from_x_y_ranges(left..=right, rect.y_range()).intersect(rect),
        0,
        ACCENT.gamma_multiply(RANGE_OPACITY),
    );
    let stroke = Stroke::new(2.0, ui.visuals().text_color());
    let (top, bottom) = (rect.top() + 1.0, rect.bottom() - 1.0);
    for (x, inward) in [(left, RANGE_GRIP), (right, -RANGE_GRIP)] {
        painter.line(vec![pos2(x + inward, top), pos2(x, top), pos2(x, bottom), pos2(x + inward, bottom)], stroke);
    }
}

fn paint_keys(painter: &Painter, rect: Rect, scale: TimeScale, editor: &Editor) {
    let present_key = editor.file().key_at(editor.playback.time);
    let places = key_times(editor).into_iter().map(|time| key_place(rect, scale, time)).enumerate();
    for (key, place) in places.filter(|(_, place)| rect.contains(*place)).take(MOST_KEYS_DRAWN) {
        diamond(painter, place, if present_key == Some(key) { Color32::WHITE } else { WARNING });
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
    let frame_width = scale.span.span().max(1.0) / scale.frames_in_view() as f32;
    let mut round_steps =
        (0..=usize::MAX.ilog10() - 1).flat_map(|power| [1, 2, 5].map(|digit| digit * 10_usize.pow(power)));
    round_steps.find(|&step| step as f32 * frame_width >= LEAST_GAP_BETWEEN_NUMBERS).unwrap_or(usize::MAX)
}

fn ticks(painter: &Painter, rect: Rect, scale: TimeScale, color: Color32) {
    let numbered = numbered_step(scale);
    let parts = [10, 5, 2].into_iter().find(|&parts| numbered.is_multiple_of(parts)).unwrap_or(1);
    let step = numbered / parts;
    let [first, last] = scale.frames.map(|frame| frame as usize);
    for frame in (first.next_multiple_of(step)..=last).step_by(step) {
        let x = scale.x_of_frame(frame);
        let is_numbered = frame.is_multiple_of(numbered);
        let top = rect.bottom() - if is_numbered { LONG_TICK } else { SHORT_TICK };
        painter.vline(x, top..=rect.bottom(), Stroke::new(1.0, color.gamma_multiply(0.35)));
        if is_numbered && x < rect.right() - ROOM_FOR_NUMBER {
            painter.text(pos2(x + 4.0, rect.top() + 3.0), Align2::LEFT_TOP, frame, FontId::proportional(11.0), color);
        }
    }
}
