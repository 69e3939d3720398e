//! Messages at the foot of the viewport, which do not stop the window.

use egui::{Align2, Area, Button, Id, Label, RichText, Ui, vec2};

use super::theme::{ERROR, floating_frame, legible};
use super::{Interface, Request};
use crate::editor::Editor;

const SECONDS_SHOWN: f64 = 5.0;
const SECONDS_OFFERED: f64 = 12.0;
const WELCOME: &str = "Drag a slider, or the figure itself. Drop a file to open it.";
const MOST_EXCERPT_LINES: usize = 2;
/// In points.
const ABOVE_THE_FOOT: f32 = 44.0;
const WELCOME_ABOVE_THE_FOOT: f32 = 6.0;
const SIDE_MARGINS: f32 = 48.0;
const LEAST_WIDTH: f32 = 200.0;

#[derive(Debug, Clone, PartialEq)]
pub enum Notice {
    /// Goes away by itself.
    Done(String),
    /// The same, with buttons that make requests.
    Offer(String, Vec<(&'static str, Request)>),
    /// What a newcomer can do. It stays until they have done something.
    Welcome,
    /// Stays until it is dismissed.
    Report(String),
    Failed(String),
}

fn id() -> Id {
    Id::unique("notice")
}

pub fn show(ui: &Ui, editor: &Editor, interface: &mut Interface) {
    if interface.notice == Some(Notice::Welcome) {
        interface.preferences.has_seen_hint = true;
        let has_begun = editor.selection.node.is_some() || editor.file().is_unsaved() || editor.playback.playing;
        if has_begun || editor.file().rig_path().is_some() || editor.lab.is_open || editor.is_building() {
            interface.notice = None;
        }
    }
    let (Some(notice), Some(viewport)) = (&interface.notice, interface.viewport_rect) else {
        ui.data_mut(|data| data.remove::<(String, f64)>(id()));
        return;
    };
    // With nothing selected there is no tool bar to stay above.
    let height = if *notice == Notice::Welcome { WELCOME_ABOVE_THE_FOOT } else { ABOVE_THE_FOOT };
    let area = Area::new(id()).pivot(Align2::CENTER_BOTTOM).fixed_pos(viewport.center_bottom() - vec2(0.0, height));
    let shown = area.show(ui.ctx(), |ui| {
        ui.set_max_width((viewport.width() - SIDE_MARGINS).max(LEAST_WIDTH));
        floating_frame(ui).inner_margin(10).show(ui, |ui| contents(ui, notice, &mut interface.requests)).inner
    });
    if shown.inner {
        interface.notice = None;
        ui.ctx().request_repaint();
    }
}

/// True once the notice is over.
fn contents(ui: &mut Ui, notice: &Notice, requests: &mut Vec<Request>) -> bool {
    match notice {
        Notice::Done(text) => {
            ui.label(text);
            has_been_shown_for(ui, text, SECONDS_SHOWN)
        }
        Notice::Offer(text, choices) => {
            ui.label(text);
            let asked_before = requests.len();
            ui.horizontal_wrapped(|ui| {
                for (name, request) in choices {
                    if ui.button(*name).clicked() {
                        requests.push(request.clone());
                    }
                }
            });
            // It waits for a user who is still in the window that they dropped from, or is pointing at it.
            let is_waiting = !ui.input(|input| input.focused) || ui.ui_contains_pointer();
            requests.len() > asked_before || (has_been_shown_for(ui, text, SECONDS_OFFERED) && !is_waiting)
        }
        Notice::Welcome => {
            let row = ui.horizontal(|ui| {
                ui.label(WELCOME);
                ui.add(Button::new("×").frame_when_inactive(false)).accessible_name("Hide the hint").clicked()
            });
            row.inner
        }
        Notice::Report(text) => {
            ui.label(text.replace('`', ""));
            ui.button("Dismiss").clicked()
        }
        Notice::Failed(text) => {
            let (cause, excerpt) = text.split_once('\n').unwrap_or((text, ""));
            ui.label(RichText::new(cause.replace('`', "\"")).color(legible(ui.ctx(), ERROR)));
            let excerpt = excerpt.lines().take(MOST_EXCERPT_LINES).collect::<Vec<_>>().join("\n");
            if !excerpt.is_empty() {
                ui.add(Label::new(RichText::new(excerpt).monospace().size(10.5)).extend());
            }
            ui.button("Dismiss").clicked()
        }
    }
}

/// Also asks for a frame at the time when that will be so.
fn has_been_shown_for(ui: &Ui, text: &str, seconds: f64) -> bool {
    let now = ui.input(|input| input.time);
    let since = match ui.data(|data| data.get_temp::<(String, f64)>(id())) {
        Some((shown, since)) if shown == text => since,
        _ => now,
    };
    ui.data_mut(|data| data.insert_temp(id(), (text.to_owned(), since)));
    if now < since + seconds {
        ui.ctx().request_repaint_after_secs((since + seconds - now) as f32);
    }
    now >= since + seconds
}
