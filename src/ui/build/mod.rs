//! The workspace in which a rig file is built.

mod fields;
mod form;

use egui::{RichText, Ui};

use super::{Interface, Notice};
use crate::editor::Editor;

const REFUSAL: &str = "That change was not made";

#[derive(Default)]
pub struct BuildPanel {
    form: form::EditPanel,
    /// An edit that succeeds takes this notice away, and no other.
    last_refusal: Option<Notice>,
}

pub fn show(ui: &mut Ui, editor: &mut Editor, interface: &mut Interface) {
    match interface.build.form.show(ui, editor, &mut interface.requests, interface.keyboard_was_taken) {
        Some(Err(error)) => {
            let refusal = Notice::Failed(format!("{REFUSAL}: {error}"));
            interface.build.last_refusal = Some(refusal.clone());
            interface.notice = Some(refusal);
        }
        Some(Ok(())) if interface.notice == interface.build.last_refusal => interface.notice = None,
        _ => {}
    }
}

fn note(ui: &mut Ui, text: impl Into<String>) {
    ui.label(RichText::new(text).weak());
}
