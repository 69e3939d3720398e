//! What the window says of the graphics adapter.

use egui::Ui;

use super::{Interface, Notice};

#[derive(Debug, Clone, Default)]
pub struct GraphicsInUse {
    /// The adapter's name and backend.
    pub adapter: String,
    /// A line for each better adapter, with why it failed.
    pub passed_over: Vec<String>,
    pub has_fallen_to_software: bool,
}

impl GraphicsInUse {
    /// Nothing while the best adapter is in use.
    fn notice(&self) -> Option<Notice> {
        let best = self.passed_over.first()?;
        let text = format!("Drawing with {}, in place of {best}.", self.adapter);
        // Another card does the job too, and is not worth a click at every start.
        Some(if self.has_fallen_to_software { Notice::Report(text) } else { Notice::Done(text) })
    }

    pub(super) fn show(&self, ui: &mut Ui) {
        if !self.adapter.is_empty() {
            ui.weak(format!("Drawing with {}", self.adapter));
        }
        for failure in &self.passed_over {
            ui.weak(format!("Passed over {failure}"));
        }
    }
}

impl Interface {
    /// Gives notice if a better adapter was passed over, unless that would hide a message about something else.
    pub fn set_graphics(&mut self, graphics: GraphicsInUse) {
        let is_free = matches!(self.notice, None | Some(Notice::Welcome)) || self.notice == self.graphics.notice();
        if is_free && let Some(notice) = graphics.notice() {
            self.notice = Some(notice);
        }
        self.graphics = graphics;
    }
}
