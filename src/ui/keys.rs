//! The keyboard, and files dropped on the window.

use egui::{Key, KeyboardShortcut, Modifiers, Ui};

use super::{Dialog, ExportChoice, Interface, Notice, Preferences, Purpose, Request};
use crate::editor::{Editor, Workspace};

pub const NEW: KeyboardShortcut = KeyboardShortcut::new(Modifiers::COMMAND, Key::N);
pub const OPEN: KeyboardShortcut = KeyboardShortcut::new(Modifiers::COMMAND, Key::O);
pub const SAVE: KeyboardShortcut = KeyboardShortcut::new(Modifiers::COMMAND, Key::S);
pub const QUIT: KeyboardShortcut = KeyboardShortcut::new(Modifiers::COMMAND, Key::Q);
pub const UNDO: KeyboardShortcut = KeyboardShortcut::new(Modifiers::COMMAND, Key::Z);
pub const REDO: KeyboardShortcut = KeyboardShortcut::new(Modifiers::COMMAND.plus(Modifiers::SHIFT), Key::Z);

pub const EXPORT: KeyboardShortcut = KeyboardShortcut::new(Modifiers::COMMAND, Key::E);
const LARGER: KeyboardShortcut = KeyboardShortcut::new(Modifiers::COMMAND, Key::Plus);
const LARGER_WITHOUT_SHIFT: KeyboardShortcut = KeyboardShortcut::new(Modifiers::COMMAND, Key::Equals);
const SMALLER: KeyboardShortcut = KeyboardShortcut::new(Modifiers::COMMAND, Key::Minus);
const USUAL_SIZE: KeyboardShortcut = KeyboardShortcut::new(Modifiers::COMMAND, Key::Num0);
pub const LOOP_FROM: KeyboardShortcut = KeyboardShortcut::new(Modifiers::NONE, Key::I);
pub const LOOP_TO: KeyboardShortcut = KeyboardShortcut::new(Modifiers::NONE, Key::O);
pub const MIRROR: KeyboardShortcut = KeyboardShortcut::new(Modifiers::NONE, Key::M);
pub const RESET: KeyboardShortcut = KeyboardShortcut::new(Modifiers::NONE, Key::R);

/// Each with its theta from the figure's front, and its phi.
pub const VIEWS: [(&str, Key, f64, f64); 3] =
    [("Front", Key::Num1, 0.0, 90.0), ("Side", Key::Num3, 90.0, 90.0), ("Top", Key::Num7, 0.0, 0.0)];

pub fn handle(ui: &Ui, editor: &mut Editor, interface: &mut Interface) {
    take_dropped_files(ui, interface);
    if interface.dialog.is_some() {
        return;
    }
    file_keys(ui, editor, interface);
    if interface.keyboard_was_taken || editor.build.dragged().is_some() {
        return;
    }
    if editor.pose_tool.grip().is_some() && ui.input(|input| input.pointer.primary_down()) {
        if ui.input(|input| input.key_pressed(Key::Escape)) {
            editor.cancel_drag();
        }
        return;
    }
    super::figures::keys(ui, editor, &mut interface.requests);
    interface.mark_keys(ui, editor);
    history_keys(ui, editor, interface);
    super::build::keys(ui, editor, interface);
    view_keys(ui, editor, interface);
    transport_keys(ui, editor);
    if editor.can_pose() {
        posing_keys(ui, editor, interface);
    }
    if pressed(ui, Key::Escape) {
        escape(editor, interface);
    }
    if pressed(ui, Key::Questionmark) {
        interface.dialog = Some(Dialog::Keys);
    }
}

/// How many times in this frame. No other widget then sees the key.
fn presses(ui: &Ui, modifiers: Modifiers, key: Key) -> usize {
    ui.input_mut(|input| input.count_and_consume_key(modifiers, key))
}

fn pressed(ui: &Ui, key: Key) -> bool {
    presses(ui, Modifiers::NONE, key) > 0
}

fn take_dropped_files(ui: &Ui, interface: &mut Interface) {
    let modifiers = ui.input(|input| input.modifiers);

    let paths: Vec<_> = ui.input(|input| input.raw.dropped_files.iter().map(|file| file.path().to_owned()).collect());
    if !paths.is_empty() {
        interface.requests.push(if modifiers.command { Request::Add(paths) } else { Request::Drop(paths) });
    }
}

/// These work even while the user types in a box.
fn file_keys(ui: &Ui, editor: &Editor, interface: &mut Interface) {
    if let Some(request) = interface.after_typing.take() {
        // What is half typed is committed in this frame, and requests are served after it.
        if let Some(id) = ui.memory(|memory| memory.focused()) {
            ui.memory_mut(|memory| memory.surrender_focus(id));
        }
        interface.requests.push(request);
    }
    let is_pressed = |shortcut| ui.input_mut(|input| input.consume_shortcut(&shortcut));
    for (shortcut, request) in
        [(NEW, Request::New), (OPEN, Request::Choose(Purpose::Open)), (SAVE, Request::Save), (QUIT, Request::Quit)]
    {
        if !is_pressed(shortcut) {
            continue;
        }
        if ui.ctx().text_edit_focused() {
            // The box has yet to take the letters that came in the same frame.
            interface.after_typing = Some(request);
            ui.ctx().request_repaint();
        } else {
            interface.requests.push(request);
        }
    }
    for (shortcut, steps) in [(LARGER, 1), (LARGER_WITHOUT_SHIFT, 1), (SMALLER, -1)] {
        if is_pressed(shortcut) {
            interface.preferences.step_scale(steps);
        }
    }
    if is_pressed(USUAL_SIZE) {
        interface.preferences.scale = Preferences::default().scale;
    }
    if is_pressed(EXPORT) && editor.can_pose() {
        interface.dialog = Some(Dialog::Export(ExportChoice::new(editor, "glb")));
    }
}

fn history_keys(ui: &Ui, editor: &mut Editor, interface: &mut Interface) {
    // Redo comes first, because its keys match undo too.
    for _ in 0..presses(ui, REDO.modifiers, REDO.logical_key) {
        editor.edit_workspace(Workspace::redo);
    }
    for _ in 0..presses(ui, UNDO.modifiers, UNDO.logical_key) {
        interface.notice.take_if(|notice| matches!(notice, Notice::Done(_) | Notice::Offer(..)));
        editor.edit_workspace(Workspace::undo);
    }
}

fn view_keys(ui: &Ui, editor: &mut Editor, interface: &mut Interface) {
    for (_, key, theta, phi) in VIEWS {
        if pressed(ui, key) {
            editor.viewport.look_from(theta, phi);
        }
    }
    if pressed(ui, Key::Num5) {
        editor.viewport.camera.orthographic = !editor.viewport.camera.orthographic;
    }
    if pressed(ui, Key::F) {
        editor.frame_selection();
    }
    if pressed(ui, Key::F3) {
        interface.shows_times = !interface.shows_times;
    }
    if pressed(ui, Key::L) {
        if editor.lab.is_open {
            editor.close_lab();
        } else {
            editor.open_lab(editor.lab.topic);
        }
    }
}

fn transport_keys(ui: &Ui, editor: &mut Editor) {
    if pressed(ui, Key::Space) {
        editor.toggle_play();
    }
    for (key, frames) in [(Key::Comma, -1), (Key::Period, 1)] {
        for _ in 0..presses(ui, Modifiers::NONE, key) {
            editor.step(frames);
        }
    }
    let ends = editor.timeline().map_or([0, usize::MAX], |timeline| editor.playback.frames(timeline));
    for (key, frame) in [Key::Home, Key::End].into_iter().zip(ends) {
        if pressed(ui, key) {
            editor.go_to_frame(frame);
        }
    }
    let Some(timeline) = editor.timeline() else { return };
    if pressed(ui, LOOP_FROM.logical_key) {
        editor.playback.loop_from(editor.frame(), timeline);
    }
    if pressed(ui, LOOP_TO.logical_key) {
        editor.playback.loop_to(editor.frame(), timeline);
    }
}

fn posing_keys(ui: &Ui, editor: &mut Editor, interface: &mut Interface) {
    if pressed(ui, MIRROR.logical_key) && !editor.mirror(None) {
        interface.notice = Some(Notice::Done("This rig's names show no left and right to mirror.".into()));
    }
    if pressed(ui, Key::J) {
        interface.preferences.panels_shown[1] = true;
        interface.joints.wants_keyboard = true;
    }
    if pressed(ui, Key::K) {
        editor.set_key();
    }
    if pressed(ui, Key::Delete) | pressed(ui, Key::Backspace) {
        editor.delete_key();
    }

    let Some(node) = editor.selection.node else { return };
    if !editor.poses_by_hand() {
        return;
    }
    if pressed(ui, Key::P) {
        editor.pose_tool.toggle_pin(node);
    }
    if pressed(ui, RESET.logical_key) {
        editor.edit(|file| file.reset_nodes(node..node + 1));
    }
    if pressed(ui, Key::T) {
        editor.pose_tool.moves_tip = !editor.pose_tool.moves_tip;
    }
    for (key, change) in [(Key::OpenBracket, -1), (Key::CloseBracket, 1)] {
        if pressed(ui, key) {
            let (_, length) = editor.chain(node);
            editor.pose_tool.chain = Some((node, length.saturating_add_signed(change).max(1)));
        }
    }
}

/// Each press lets go of one thing: the notice, the node, and then the figure.
fn escape(editor: &mut Editor, interface: &mut Interface) {
    if interface.notice.take().is_some() || editor.selection.node.take().is_some() {
        return;
    }
    if editor.document().shows_several() {
        editor.select_figure(None);
    } else {
        editor.edit_workspace(|workspace| workspace.open.show_all());
    }
}
