//! Questions that stop the window, and notices that do not.

use egui::{Align2, Area, Grid, Id, Key, Modal, RichText, ScrollArea, TextEdit, Ui, vec2};

use super::theme::{ERROR, floating_frame};
use super::widgets::heading;
use super::{ArgumentForm, ExportChoice, Interface, Purpose, Request, export_dialog, keys};
use crate::editor::Editor;
use crate::ui::theme::legible;

#[derive(Debug, Clone, PartialEq)]
pub enum Dialog {
    Keys,
    Export(ExportChoice),
    Arguments(ArgumentForm),
    Question {
        /// The first line is the question, and any others are its details.
        text: String,
        choices: Vec<(&'static str, Request)>,
        way_out: &'static str,
    },
    /// Stands in for the system's file dialog where there is none.
    Path(Purpose, String),
}

impl Dialog {
    /// Asks what to do with unsaved work, before going on to `next`.
    pub fn unsaved(editor: &Editor, next: Request) -> Self {
        let text = format!(
            "Save your {} {}?",
            if editor.has_unsaved_rig() {
                "changes to"
            } else if editor.has_unsaved_clips() {
                "keys for"
            } else {
                "pose of"
            },
            editor.title()
        );
        let choices =
            vec![("Save", Request::SaveThen(next.clone().into())), ("Don't save", Request::AbandonThen(next.into()))];
        Self::Question { text, choices, way_out: "Cancel" }
    }

    pub fn offers(&self, request: &Request) -> bool {
        matches!(self, Self::Question { choices, .. } if choices.iter().any(|choice| choice.1 == *request))
    }
}

#[derive(Debug, Clone, PartialEq)]
pub enum Notice {
    /// Goes away by itself.
    Done(String),
    /// Stays until it is dismissed.
    Report(String),
    Failed(String),
}

pub fn show(ui: &Ui, editor: &Editor, interface: &mut Interface) {
    show_notice(ui, interface);
    let Some(dialog) = &mut interface.dialog else { return };
    let frame = egui::Frame::popup(ui.style()).inner_margin(16);
    let modal = Modal::new(Id::unique("dialog")).frame(frame).show(ui.ctx(), |ui| {
        ui.spacing_mut().item_spacing.y = 8.0;
        match dialog {
            Dialog::Keys => key_list(ui),
            Dialog::Export(choice) => {
                export_dialog::show(ui, choice, editor);
                let verb = if choice.is_view() { "Save" } else { "Export" };
                let row = ui.horizontal(|ui| {
                    let request = choices(ui, [(verb, Request::Choose(Purpose::Export(*choice)))], "Cancel");
                    if choice.is_view() && ui.button("Copy as a command").clicked() {
                        interface.notice = Some(export_dialog::copy_command(ui, editor, &choice.capture(editor)));
                    }
                    request
                });
                interface.last_view = Some(*choice).filter(ExportChoice::is_view).or(interface.last_view);
                row.inner
            }
            Dialog::Question { text, choices: answers, way_out } => {
                ui.set_max_width(420.0);
                let (question, details) = text.split_once('\n').unwrap_or((text, ""));
                ui.label(heading(question));
                if !details.is_empty() {
                    let height = 0.5 * ui.ctx().content_rect().height();
                    ScrollArea::vertical()
                        .max_height(height)
                        .min_scrolled_height(height)
                        .show(ui, |ui| ui.label(details));
                }
                choices(ui, answers.clone(), way_out)
            }
            Dialog::Arguments(form) => {
                let is_entered = ui.input(|input| input.key_pressed(Key::Enter)) && ui.ctx().text_edit_focused();
                form.show(ui);
                choices(ui, [("Open", form.request())], "Cancel").or(is_entered.then(|| form.request()))
            }
            Dialog::Path(purpose, path) => typed_path(ui, *purpose, path),
        }
    });
    if modal.should_close() || modal.inner.is_some() {
        interface.dialog = None;
        interface.requests.extend(modal.inner);
    }
}

fn key_list(ui: &mut Ui) -> Option<Request> {
    ui.label(heading("Mouse and keys"));
    Grid::new("keys").spacing([24.0, 2.0]).show(ui, |ui| {
        for (keys, action) in keys::HELP {
            ui.label(*keys);
            ui.weak(*action);
            ui.end_row();
        }
    });
    choices(ui, [], "Close")
}

fn typed_path(ui: &mut Ui, purpose: Purpose, path: &mut String) -> Option<Request> {
    let verb = if purpose.extension().is_none() { "Open" } else { "Save" };
    ui.label(heading(&match purpose {
        Purpose::Open => "Open a file or a folder".into(),
        Purpose::OpenFolder => "Open a folder".into(),
        Purpose::OpenMotion => "Open a file of motion".into(),
        Purpose::SavePose => "Save the pose, as .toml".into(),
        Purpose::SaveClips => "Save the keys, as .toml".into(),
        Purpose::SaveRig => "Save the rig, as .toml".into(),
        Purpose::Export(choice) => format!("Export as .{}", choice.extension),
    }));
    ui.weak("This desktop has no file dialog (install zenity for one), so type the path.");
    let entered = ui.input(|input| input.key_pressed(Key::Enter));
    ui.add(TextEdit::singleline(path).desired_width(460.0)).accessible_name("Path").request_focus();
    let request = Request::Typed(purpose, path.trim().into());
    choices(ui, [(verb, request.clone())], "Cancel").or(entered.then_some(request))
}

fn choices<'a>(ui: &mut Ui, choices: impl IntoIterator<Item = (&'a str, Request)>, way_out: &str) -> Option<Request> {
    let row = ui.horizontal(|ui| {
        let chosen = choices
            .into_iter()
            .fold(None, |chosen, (name, request)| chosen.or(ui.button(name).clicked().then_some(request)));
        if ui.button(way_out).clicked() {
            ui.close();
        }
        chosen
    });
    row.inner
}

fn show_notice(ui: &Ui, interface: &mut Interface) {
    const SECONDS_SHOWN: f64 = 5.0;
    const MOST_EXCERPT_LINES: usize = 2;
    let id = Id::unique("notice");
    let (Some(notice), Some(viewport)) = (&interface.notice, interface.viewport_rect) else {
        return ui.data_mut(|data| data.remove::<(String, f64)>(id));
    };
    let area = Area::new(id).pivot(Align2::CENTER_BOTTOM).fixed_pos(viewport.center_bottom() - vec2(0.0, 44.0));
    let dismissed = area.show(ui.ctx(), |ui| {
        ui.set_max_width((viewport.width() - 48.0).max(200.0));
        let shown = floating_frame(ui).inner_margin(10).show(ui, |ui| match notice {
            Notice::Done(text) => {
                ui.label(text);
                let now = ui.input(|input| input.time);
                let since = ui
                    .data(|data| data.get_temp::<(String, f64)>(id))
                    .filter(|seen| seen.0 == *text)
                    .map_or(now, |seen| seen.1);
                ui.data_mut(|data| data.insert_temp(id, (text.clone(), since)));
                ui.ctx().request_repaint_after_secs((since + SECONDS_SHOWN - now).max(0.0) as f32);
                now >= since + SECONDS_SHOWN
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
                    ui.add(egui::Label::new(RichText::new(excerpt).monospace().size(10.5)).extend());
                }
                ui.button("Dismiss").clicked()
            }
        });
        shown.inner
    });
    if dismissed.inner {
        interface.notice = None;
        ui.ctx().request_repaint();
    }
}
