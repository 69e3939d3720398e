//! The slider that joints, the camera and the lab share.

use std::ops::RangeInclusive;

use egui::accesskit::{Action, ActionData};
use egui::emath::smart_aim::best_in_range_f64;
use egui::{EventFilter, Id, Key, Modifiers, Rangef, Rect, Response, Sense, Stroke, Ui, WidgetInfo, pos2, vec2};

use super::theme::{ACCENT, ROW_HEIGHT, legible};

/// In points.
const SHORTEST: f32 = 24.0;
const TRACK_HEIGHT: f32 = 4.0;
const TICK_HEIGHT: f32 = 10.0;
const HANDLE_RADIUS: f32 = 5.5;
const FOCUS_RADIUS: f32 = 7.0;
/// A drag that comes this near to the rest value takes it exactly.
const REST_SNAP: f64 = 1.5;
/// With Shift, a drag or a key moves this share as far.
const FINE: f64 = 0.1;
/// Unless a step is given, about this many presses of an arrow key cross the range.
const STEPS_ACROSS: f64 = 200.0;
const STEPS_IN_A_PAGE: f64 = 10.0;

/// A slider with no number, as wide as its row allows. It never changes a value by itself, so one that is outside its
/// range stays until the user moves it.
pub struct Rail<'a> {
    value: &'a mut f64,
    low: f64,
    high: f64,
    name: &'a str,
    rest: Option<f64>,
    step: Option<f64>,
    is_logarithmic: bool,
    room_after: f32,
    height: f32,
    id: Option<Id>,
}

impl<'a> Rail<'a> {
    /// `name` is what a screen reader says.
    pub fn new(name: &'a str, value: &'a mut f64, range: RangeInclusive<f64>) -> Self {
        let (low, high) = range.into_inner();
        Self {
            value,
            low,
            high,
            name,
            rest: None,
            step: None,
            is_logarithmic: false,
            room_after: 0.0,
            height: ROW_HEIGHT,
            id: None,
        }
    }

    /// The value that has a tick, and that the fill starts from.
    pub fn rest(self, rest: f64) -> Self {
        Self { rest: Some(rest), ..self }
    }

    /// What an arrow key adds.
    pub fn step(self, step: f64) -> Self {
        Self { step: Some(step), ..self }
    }

    /// For a range above 0.
    pub fn logarithmic(self, is_logarithmic: bool) -> Self {
        Self { is_logarithmic, ..self }
    }

    /// The points that it leaves free at the end of its row.
    pub fn room_after(self, room_after: f32) -> Self {
        Self { room_after, ..self }
    }

    pub fn height(self, height: f32) -> Self {
        Self { height, ..self }
    }

    pub fn id(self, id: Id) -> Self {
        Self { id: Some(id), ..self }
    }

    pub fn show(mut self, ui: &mut Ui) -> Response {
        let gap = if self.room_after > 0.0 { ui.spacing().item_spacing.x } else { 0.0 };
        let width = (ui.available_width() - self.room_after - gap).max(SHORTEST);
        let (own_id, rect) = ui.allocate_space(vec2(width, self.height));
        let mut response = ui.interact(rect, self.id.unwrap_or(own_id), Sense::drag());
        let span = rect.x_range().shrink(HANDLE_RADIUS);

        let before = *self.value;
        self.take_pointer(ui, &response, span);
        self.take_keys(ui, &response);
        if *self.value != before {
            response.mark_changed();
        }
        self.describe(ui, &response);
        self.paint(ui, &response, span);
        response
    }

    /// From 0 at the left end to 1 at the right.
    fn share_of(&self, value: f64) -> f64 {
        let share = if self.is_logarithmic {
            (value / self.low).ln() / (self.high / self.low).ln()
        } else {
            (value - self.low) / (self.high - self.low)
        };
        if share.is_nan() { 0.0 } else { share.clamp(0.0, 1.0) }
    }

    fn value_at(&self, share: f64) -> f64 {
        match share {
            ..=0.0 => self.low,
            1.0.. => self.high,
            _ if self.is_logarithmic => self.low * (self.high / self.low).powf(share),
            _ => self.low + share * (self.high - self.low),
        }
    }

    /// A press beside the handle brings it there. From then on it moves by as much as the pointer does.
    fn take_pointer(&mut self, ui: &Ui, response: &Response, span: Rangef) {
        let Some(pointer) = response.interact_pointer_pos() else {
            ui.data_mut(|data| data.remove::<(f64, f32)>(response.id));
            return;
        };
        let is_fine = ui.input(|input| input.modifiers.shift);
        let share_of_point = 1.0 / f64::from(span.span());
        let speed = if is_fine { FINE * share_of_point } else { share_of_point };
        let (share, has_moved) = match ui.data(|data| data.get_temp::<(f64, f32)>(response.id)) {
            Some((share, last_x)) => (share + speed * f64::from(pointer.x - last_x), pointer.x != last_x),
            None => {
                response.request_focus();
                let (own, pressed) = (self.share_of(*self.value), share_of_point * f64::from(pointer.x - span.min));
                let is_on_handle = (pressed - own).abs() <= share_of_point * f64::from(HANDLE_RADIUS);
                if is_fine || is_on_handle { (own, false) } else { (pressed, true) }
            }
        };
        ui.data_mut(|data| data.insert_temp(response.id, (share, pointer.x)));
        if !has_moved {
            return;
        }
        *self.value = match self.rest {
            _ if !(0.0..1.0).contains(&share) => self.value_at(share),
            Some(rest) if self.has(rest) && (share - self.share_of(rest)).abs() <= REST_SNAP * speed => rest,
            // The roundest number under the pointer.
            _ => best_in_range_f64(self.value_at(share - speed / 2.0), self.value_at(share + speed / 2.0)),
        };
    }

    fn has(&self, value: f64) -> bool {
        (self.low..=self.high).contains(&value)
    }

    fn key_step(&self) -> f64 {
        let across = if self.is_logarithmic { *self.value * (self.high / self.low).ln() } else { self.high - self.low };
        self.step.unwrap_or(10_f64.powf((across / STEPS_ACROSS).log10().round()))
    }

    fn take_keys(&mut self, ui: &Ui, response: &Response) {
        let requests = |action| ui.input(|input| input.num_accesskit_action_requests(response.id, action)) as f64;
        let mut steps = requests(Action::Increment) - requests(Action::Decrement);
        if response.has_focus() {
            let arrows =
                EventFilter { horizontal_arrows: true, vertical_arrows: self.id.is_some(), ..Default::default() };
            ui.memory_mut(|memory| memory.set_focus_lock_filter(response.id, arrows));
            // Shift comes first, because a plain key matches it too.
            for (modifiers, size) in [(Modifiers::SHIFT, FINE), (Modifiers::NONE, 1.0)] {
                let presses = |key| ui.input_mut(|input| input.count_and_consume_key(modifiers, key)) as f64;
                steps += size * (presses(Key::ArrowRight) - presses(Key::ArrowLeft));
                steps += size * STEPS_IN_A_PAGE * (presses(Key::PageUp) - presses(Key::PageDown));
            }
        }
        if steps != 0.0 {
            let (low, high) = (self.low.min(*self.value), self.high.max(*self.value));
            *self.value = (*self.value + steps * self.key_step()).clamp(low, high);
        }
        ui.input(|input| {
            for request in input.accesskit_action_requests(response.id, Action::SetValue) {
                if let Some(ActionData::NumericValue(value)) = request.data {
                    *self.value = value.max(self.low).min(self.high);
                }
            }
        });
    }

    fn describe(&self, ui: &Ui, response: &Response) {
        response.widget_info(|| WidgetInfo::slider(ui.is_enabled(), *self.value, self.name));
        ui.ctx().accesskit_node_builder(response.id, |node| {
            node.set_min_numeric_value(self.low);
            node.set_max_numeric_value(self.high);
            node.set_numeric_value_step(self.key_step());
            for action in [Action::SetValue, Action::Increment, Action::Decrement] {
                node.add_action(action);
            }
        });
    }

    fn paint(&self, ui: &Ui, response: &Response, span: Rangef) {
        let (painter, visuals, y) = (ui.painter(), ui.visuals(), response.rect.center().y);
        let x_of = |value: f64| span.min + span.span() * self.share_of(value) as f32;
        let track = |from: f32, to: f32| {
            Rect::from_x_y_ranges(from.min(to)..=from.max(to), Rangef::point(y).expand(TRACK_HEIGHT / 2.0))
        };
        let (x, accent) = (x_of(*self.value), legible(ui.ctx(), ACCENT));
        painter.rect_filled(track(span.min, span.max), 2, visuals.widgets.inactive.bg_fill);
        if let Some(rest) = self.rest {
            painter.rect_filled(track(x_of(rest), x), 0, accent);
            let tick = Rangef::point(y).expand(TICK_HEIGHT / 2.0);
            painter.vline(x_of(rest), tick, Stroke::new(1.5, visuals.weak_text_color()));
        }
        if response.has_focus() {
            painter.circle_stroke(pos2(x, y), FOCUS_RADIUS, Stroke::new(1.5, visuals.strong_text_color()));
        }
        let is_lit = response.hovered() || response.dragged() || response.has_focus();
        let fill = if is_lit { accent } else { visuals.weak_text_color() };
        painter.circle(pos2(x, y), HANDLE_RADIUS, fill, Stroke::new(1.5, visuals.panel_fill));
    }
}
