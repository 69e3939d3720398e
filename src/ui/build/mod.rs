//! The workspace in which a rig file is built.

mod actions;
mod cards;
mod fields;
mod form;
mod handles;

use egui::{RichText, Ui};

pub use actions::{keys, node_menu};
pub use handles::{bar, paint_handles, take_pointer};

use super::{Interface, Notice};
use crate::editor::Editor;

const REFUSAL: &str = "That change was not made";
const NOT_A_POSE: &str = "This changes the rig, on every frame. To animate it, use Pose (Q) or the sliders.";

#[derive(Default)]
pub struct BuildPanel {
    actions: actions::Actions,
    form: form::Form,
    /// At the end of the last frame.
    was_typing: bool,
    /// From a press on a handle until the button comes up, even if the drag was cancelled.
    is_on_handle: bool,
    /// An edit that succeeds takes this notice away, and no other.
    last_refusal: Option<Notice>,
}

pub fn show(ui: &mut Ui, editor: &mut Editor, interface: &mut Interface) {
    let action = interface.build.actions.show(ui, editor, &mut interface.requests);
    ui.separator();
    interface.build.form.show(ui, editor, interface.build.was_typing);
    // Last, so that what was being typed in a box is committed first.
    if let Some(edit) = action {
        editor.build(editor.selection.node.unwrap_or(0), &edit);
    }
}

/// Tells the user why an edit was refused, wherever it was asked for, and keeps what was built in view.
pub fn end_frame(ui: &Ui, editor: &mut Editor, interface: &mut Interface) {
    interface.build.was_typing = ui.ctx().text_edit_focused();
    if let Some(outcome) = editor.build.outcome.take() {
        if let Err(error) = outcome {
            interface.build.last_refusal = Some(Notice::Failed(format!("{REFUSAL}: {error}")));
            interface.notice = interface.build.last_refusal.clone();
        } else if interface.notice == interface.build.last_refusal {
            interface.notice = None;
        }
        ui.ctx().request_repaint();
    }
    if let Some(name) = editor.build.deleted.take() {
        let text = format!("Deleted \"{name}\", with all that hung from it and their keys. Ctrl+Z brings them back.");
        interface.notice = Some(Notice::Done(text));
    }
    if editor.build.dragged().is_some() && editor.file().keyframes().is_some() && interface.notice.is_none() {
        interface.notice = Some(Notice::Done(NOT_A_POSE.into()));
    }
    // The camera must not move under a drag.
    if !ui.input(|input| input.pointer.any_down()) {
        editor.keep_built_in_view();
    }
}

fn note(ui: &mut Ui, text: impl Into<String>) {
    ui.label(RichText::new(text).weak());
}
