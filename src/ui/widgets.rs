//! Small widgets that several panels share.

use egui::{
    Align, Button, Color32, KeyboardShortcut, Layout, Popup, PopupCloseBehavior, Rect, Response, RichText, Sense,
    Shape, TextEdit, Ui, vec2,
};

pub use super::choices::{segment, segment_track, segments, tab, toggle};
use super::theme::{ROW_HEIGHT, rgb};
use crate::annotate::cut_to_fit;
use crate::rig::parse_color;

/// In points.
pub const VALUE_WIDTH: f32 = 58.0;
pub const FOLD_ARROW_WIDTH: f32 = 12.0;

/// Light, middle and dark shades of seven hues, and grey.
const PALETTE: [[u32; 8]; 3] = [
    [0xf2a7a3, 0xfac999, 0xf0e6a0, 0xa3e3ca, 0xa9d1f7, 0xcac0fc, 0xe6b6de, 0xf0f0f0],
    [0xe65550, 0xf59e42, 0xe1cd46, 0x46c896, 0x54a4f0, 0x9682fa, 0xcd6ebe, 0xa0a0a0],
    [0x8f2b28, 0x96591c, 0x857720, 0x227352, 0x285c8f, 0x51429e, 0x7a386f, 0x383838],
];

/// Icons are painted, so they need no font.
#[derive(Debug, Clone, Copy)]
pub enum Icon {
    Play,
    Pause,
    StepBack,
    StepForward,
    Open,
    Closed,
}

impl Icon {
    pub fn paint(self, ui: &Ui, rect: Rect, color: Color32) {
        let at = |[x, y]: [f32; 2]| rect.center() + vec2(x, y);
        let triangle =
            |corners: [[f32; 2]; 3]| Shape::convex_polygon(corners.map(at).to_vec(), color, egui::Stroke::NONE);
        let bar = |x: f32, width: f32, height: f32| {
            Shape::rect_filled(Rect::from_center_size(at([x, 0.0]), vec2(width, height)), 0, color)
        };
        ui.painter().extend(match self {
            Self::Play => vec![triangle([[-4.0, -6.0], [6.0, 0.0], [-4.0, 6.0]])],
            Self::Pause => vec![bar(-3.0, 3.0, 12.0), bar(3.0, 3.0, 12.0)],
            Self::StepBack => vec![bar(-4.0, 2.0, 9.0), triangle([[4.0, -4.5], [4.0, 4.5], [-3.0, 0.0]])],
            Self::StepForward => vec![bar(4.0, 2.0, 9.0), triangle([[-4.0, -4.5], [3.0, 0.0], [-4.0, 4.5]])],
            Self::Open => vec![triangle([[-3.5, -2.0], [3.5, -2.0], [0.0, 3.0]])],
            Self::Closed => vec![triangle([[-2.0, -3.5], [3.0, 0.0], [-2.0, 3.5]])],
        });
    }

    pub fn button(self, ui: &mut Ui, name: &str, hint: &str) -> Response {
        let response = ui.add(Button::new("").min_size(vec2(30.0, 22.0)));
        self.paint(ui, response.rect, ui.style().interact(&response).text_color());
        response.accessible_name(name).on_hover_text(hint)
    }
}

/// The triangle that folds a row's children away. True if it was clicked.
pub fn fold_arrow(ui: &mut Ui, is_open: bool, name: &str) -> bool {
    let (rect, response) = ui.allocate_exact_size(vec2(FOLD_ARROW_WIDTH, ROW_HEIGHT), Sense::click());
    let color = if response.hovered() { ui.visuals().strong_text_color() } else { ui.visuals().weak_text_color() };
    let icon = if is_open { Icon::Open } else { Icon::Closed };
    icon.paint(ui, rect, color);
    response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Button, true, format!("Fold {name}")));
    response.clicked()
}

pub fn heading(text: &str) -> RichText {
    RichText::new(text).strong()
}

/// A cell of fixed width, filled from the left.
pub fn cell<R>(ui: &mut Ui, width: f32, contents: impl FnOnce(&mut Ui) -> R) -> R {
    let (rect, _) = ui.allocate_exact_size(vec2(width, ROW_HEIGHT), Sense::hover());
    contents(&mut ui.new_child(egui::UiBuilder::new().max_rect(rect).layout(Layout::left_to_right(Align::Center))))
}

pub fn search_box(ui: &mut Ui, text: &mut String, hint: &str) -> bool {
    ui.add(TextEdit::singleline(text).hint_text(hint).desired_width(f32::INFINITY)).accessible_name(hint).changed()
}

/// Whether `value` differs from what it was at the last call with this name.
pub fn has_changed<T: Clone + PartialEq + Send + Sync + 'static>(ui: &Ui, name: &str, value: T) -> bool {
    let id = egui::Id::unique(name);
    let before: Option<T> = ui.data(|data| data.get_temp(id));
    ui.data_mut(|data| data.insert_temp(id, value.clone()));
    before != Some(value)
}

/// True if it was clicked.
pub fn menu_item(ui: &mut Ui, name: &str, shortcut: Option<KeyboardShortcut>, is_enabled: bool) -> bool {
    let keys = shortcut.map(|shortcut| ui.ctx().format_shortcut(&shortcut)).unwrap_or_default();
    ui.add_enabled(is_enabled, Button::new(name).shortcut_text(keys)).accessible_name(name).clicked()
}

/// The new text, once the user has finished typing it.
pub fn text_field(ui: &mut Ui, name: &str, current: &str, width: f32) -> Option<String> {
    let id = ui.scope_id().with(name);
    let mut text: String = ui.data(|data| data.get_temp(id)).unwrap_or_else(|| current.to_owned());
    let response = ui.add_sized([width, ROW_HEIGHT], TextEdit::singleline(&mut text).id(id)).accessible_name(name);
    if response.has_focus() {
        ui.data_mut(|data| data.insert_temp(id, text.clone()));
    } else {
        ui.data_mut(|data| data.remove::<String>(id));
    }
    let is_done = response.lost_focus() && !ui.input(|input| input.key_pressed(egui::Key::Escape));
    if is_done && text.trim() != current { Some(text.trim().to_owned()) } else { None }
}

/// A swatch, which opens a palette and a box for `#rrggbb`. Returns the colour that the user has just chosen.
pub fn color_button(ui: &mut Ui, name: &str, color: [u8; 3]) -> Option<[u8; 3]> {
    let swatch = |color: [u8; 3], width: f32| Button::new("").fill(rgb(color)).min_size(vec2(width, ROW_HEIGHT));
    let hex = |[r, g, b]: [u8; 3]| format!("#{r:02x}{g:02x}{b:02x}");
    let button = ui.add(swatch(color, 2.0 * ROW_HEIGHT)).accessible_name(name).on_hover_text(hex(color));
    let mut chosen = None;
    Popup::menu(&button).close_behavior(PopupCloseBehavior::CloseOnClickOutside).show(|ui| {
        for row in PALETTE {
            ui.horizontal(|ui| {
                for own in row.map(|rgb: u32| [16, 8, 0].map(|shift| (rgb >> shift) as u8)) {
                    if ui.add(swatch(own, ROW_HEIGHT)).accessible_name(hex(own)).clicked() {
                        chosen = Some(own);
                    }
                }
            });
        }
        if let Some(text) = text_field(ui, "Hex colour", &hex(color), 5.0 * ROW_HEIGHT) {
            chosen = parse_color(&format!("#{}", text.trim_start_matches('#')));
        }
    });
    chosen
}

/// A name cut in the middle to fit `width`.
pub fn fitted(ui: &Ui, name: &str, width: f32) -> String {
    cut_to_fit(ui.painter(), &egui::TextStyle::Body.resolve(ui.style()), name, width)
}

/// A number with just so many places, and no negative zero.
pub fn fixed(value: f64, decimals: usize) -> String {
    let text = format!("{value:.decimals$}");
    match text.strip_prefix('-') {
        Some(size) if size.parse() == Ok(0.0) => size.to_owned(),
        _ => text,
    }
}
