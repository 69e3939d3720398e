//! Asks for a xacro file's arguments.

use std::path::{Path, PathBuf};

use egui::{Grid, Label, ScrollArea, TextEdit, Ui};

use super::Request;
use super::theme::{ERROR, legible};
use super::widgets::{cell, heading};
use crate::rig::OpenOptions;
use crate::{Argument, Error};

const WIDTH: f32 = 480.0;
const NAME_WIDTH: f32 = 170.0;
const SHARE_OF_HEIGHT: f32 = 0.6;

#[derive(Debug, Clone, PartialEq)]
pub struct ArgumentForm {
    path: PathBuf,
    options: OpenOptions,
    /// Each with the text in its box. Those with no default come first.
    fields: Vec<(Argument, String)>,
    /// Why the file did not open.
    cause: Option<String>,
    has_focused: bool,
}

impl ArgumentForm {
    pub fn new(path: &Path, options: OpenOptions, arguments: &[Argument], error: Option<&Error>) -> Self {
        let text = |argument: &Argument| argument.given.clone().or(argument.default.clone()).unwrap_or_default();
        let mut fields: Vec<_> = arguments.iter().map(|argument| (argument.clone(), text(argument))).collect();
        fields.sort_by_key(|(argument, _)| argument.default.is_some());
        // The empty boxes say that better than the command line's message does.
        let is_missing = |argument: &Argument| argument.default.is_none() && argument.given.is_none();
        let cause = if arguments.iter().any(is_missing) { None } else { error.map(Error::summary) };
        Self { path: path.to_owned(), options, fields, cause, has_focused: false }
    }

    pub fn show(&mut self, ui: &mut Ui) {
        ui.set_max_width(WIDTH);
        ui.label(heading(&format!("Arguments of {}", crate::formats::file_name(&self.path))));
        if let Some(cause) = &self.cause {
            ui.colored_label(legible(ui.ctx(), ERROR), cause.replace('`', ""));
        }
        let height = SHARE_OF_HEIGHT * ui.ctx().content_rect().height();
        ScrollArea::vertical().max_height(height).min_scrolled_height(height).show(ui, |ui| {
            Grid::new("arguments").num_columns(2).spacing([12.0, 4.0]).show(ui, |ui| {
                for (argument, text) in &mut self.fields {
                    cell(ui, NAME_WIDTH, |ui| ui.add(Label::new(&argument.name).truncate()));
                    let hint = if argument.default.is_none() { "empty; the file gives no default" } else { "" };
                    let field = ui.add(TextEdit::singleline(text).hint_text(hint).desired_width(f32::INFINITY));
                    let field = field.accessible_name(format!("Argument {}", argument.name));
                    if !ui.is_sizing_pass() && !self.has_focused {
                        self.has_focused = true;
                        field.request_focus();
                    }
                    ui.end_row();
                }
            });
        });
    }

    /// A box that still holds its default gives nothing, so the file goes on deciding.
    pub fn request(&self) -> Request {
        let mut options = OpenOptions { arguments: Default::default(), ..self.options.clone() };
        for (argument, text) in &self.fields {
            if argument.default.as_ref() != Some(text) {
                options.arguments.insert(argument.name.clone(), text.clone());
            }
        }
        Request::OpenWith(self.path.clone(), options)
    }
}
