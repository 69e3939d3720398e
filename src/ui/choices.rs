//! Three kinds of choice, each with a look of its own: a tab shows a page, a toggle is on or off, and segments are
//! modes of which one holds.

use egui::{Atom, Button, Color32, Frame, IdSalt, Response, RichText, Stroke, Ui, vec2};

use super::theme::{ACCENT, ROW_HEIGHT, legible};

/// In points.
const UNDERLINE: f32 = 2.0;
const LAMP_RADIUS: f32 = 3.0;

/// Plain text, which is underlined while its page shows.
pub fn tab(ui: &mut Ui, is_showing: bool, name: &str) -> Response {
    let color = if is_showing { ui.visuals().strong_text_color() } else { ui.visuals().weak_text_color() };
    let button = Button::selectable(is_showing, RichText::new(name).color(color)).stroke(Stroke::NONE);
    let response = ui.add(button.fill(Color32::TRANSPARENT).min_size(vec2(0.0, ROW_HEIGHT + UNDERLINE)));
    if is_showing || response.hovered() {
        let color = if is_showing { legible(ui.ctx(), ACCENT) } else { ui.visuals().widgets.inactive.bg_fill };
        let y = response.rect.bottom() - UNDERLINE / 2.0;
        ui.painter().hline(response.rect.x_range().shrink(UNDERLINE), y, Stroke::new(UNDERLINE, color));
    }
    response
}

/// A rounded chip with a lamp, which is lit while it is on. The caller switches it when it is clicked.
pub fn toggle(ui: &mut Ui, is_on: bool, name: impl Into<RichText>) -> Response {
    let lamp = IdSalt::new("lamp");
    let atoms = (Atom::custom(lamp, vec2(2.0 * LAMP_RADIUS, 2.0 * LAMP_RADIUS)), name.into());
    let shown = Button::selectable(is_on, atoms).corner_radius(ROW_HEIGHT / 2.0).gap(4.0).atom_ui(ui);
    if let Some(rect) = shown.rect(lamp) {
        if is_on {
            ui.painter().circle_filled(rect.center(), LAMP_RADIUS, ui.visuals().selection.stroke.color);
        } else {
            ui.painter().circle_stroke(
                rect.center(),
                LAMP_RADIUS - 0.5,
                Stroke::new(1.0, ui.visuals().weak_text_color()),
            );
        }
    }
    shown.response
}

/// A sunken track around some [`segment`]s.
pub fn segment_track<R>(ui: &mut Ui, contents: impl FnOnce(&mut Ui) -> R) -> R {
    let visuals = ui.visuals();
    let frame = Frame::new().fill(visuals.text_edit_bg_color()).corner_radius(5).inner_margin(1);
    let shown = frame.show(ui, |ui| {
        ui.spacing_mut().item_spacing.x = 0.0;
        ui.spacing_mut().interact_size.y = ROW_HEIGHT - 2.0;
        ui.spacing_mut().button_padding = vec2(6.0, 1.0);
        ui.horizontal(contents).inner
    });
    shown.inner
}

/// The one that is chosen stands out of its track.
pub fn segment(ui: &mut Ui, is_chosen: bool, name: &str) -> Response {
    let visuals = ui.visuals();
    let color = if is_chosen { visuals.strong_text_color() } else { visuals.weak_text_color() };
    let mut button = Button::selectable(is_chosen, RichText::new(name).color(color)).stroke(Stroke::NONE);
    if is_chosen {
        button = button.fill(visuals.widgets.inactive.bg_fill);
    }
    ui.add(button)
}

/// A segment for each choice, from left to right in any layout. True if the user has changed `value`.
pub fn segments<T: PartialEq + Copy>(ui: &mut Ui, value: &mut T, choices: &[(T, &str)]) -> bool {
    let before = *value;
    segment_track(ui, |ui| {
        let mut in_order = choices.to_vec();
        if ui.layout().prefer_right_to_left() {
            in_order.reverse();
        }
        for (own, name) in in_order {
            if segment(ui, before == own, name).clicked() {
                *value = own;
            }
        }
    });
    *value != before
}
