//! Messages at the foot of the viewport, which do not stop the window.

use egui::{Align2, Area, Id, Label, RichText, Ui, vec2};

use super::theme::{ERROR, floating_frame, legible};
use super::{Interface, Request};

const SECONDS_SHOWN: f64 = 5.0;
const SECONDS_OFFERED: f64 = 12.0;
const MOST_EXCERPT_LINES: usize = 2;
/// In points.
const ABOVE_THE_FOOT: f32 = 44.0;
const SIDE_MARGINS: f32 = 48.0;
const LEAST_WIDTH: f32 = 200.0;

#[derive(Debug, Clone, PartialEq)]
pub enum Notice {
    /// Goes away by itself.
    Done(String),
    /// The same, with a button that makes a request.
    Offer(String, &'static str, Request),
    /// Stays until it is dismissed.
    Report(String),
    Failed(String),
}

fn id() -> Id {
    Id::unique("notice")
}

pub fn show(ui: &Ui, interface: &mut Interface) {
    let (Some(notice), Some(viewport)) = (&interface.notice, interface.viewport_rect) else {
        ui.data_mut(|data| data.remove::<(String, f64)>(id()));
        return;
    };
    let area =
        Area::new(id()).pivot(Align2::CENTER_BOTTOM).fixed_pos(viewport.center_bottom() - vec2(0.0, ABOVE_THE_FOOT));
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
        Notice::Offer(text, button, request) => {
            ui.label(text);
            if ui.button(*button).clicked() {
                requests.push(request.clone());
                return true;
            }
            has_been_shown_for(ui, text, SECONDS_OFFERED)
        }
        Notice::Report(text) => {
            ui.label(text.replace('`', ""));
            ui.button("Dismiss").clicked()
        }
        Notice::Failed(text) => {
            let (cause, excerpt) = text.split_once('\n').unwrap_or((text, ""));
            ui.label(RichText::new(cause).color(legible(ui.ctx(), ERROR)));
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
    ui.ctx().request_repaint_after_secs((since + seconds - now).max(0.0) as f32);
    now >= since + seconds
}
