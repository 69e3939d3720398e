//! The keyboard, and files dropped on the window.

use egui::{Key, KeyboardShortcut, Modifiers, Ui};

use super::{Dialog, ExportChoice, Interface, Notice, Purpose, Request};
use crate::editor::Editor;

pub const OPEN: KeyboardShortcut = KeyboardShortcut::new(Modifiers::COMMAND, Key::O);
pub const SAVE: KeyboardShortcut = KeyboardShortcut::new(Modifiers::COMMAND, Key::S);
pub const QUIT: KeyboardShortcut = KeyboardShortcut::new(Modifiers::COMMAND, Key::Q);
pub const UNDO: KeyboardShortcut = KeyboardShortcut::new(Modifiers::COMMAND, Key::Z);
pub const REDO: KeyboardShortcut = KeyboardShortcut::new(Modifiers::COMMAND.plus(Modifiers::SHIFT), Key::Z);

pub const EXPORT: KeyboardShortcut = KeyboardShortcut::new(Modifiers::COMMAND, Key::E);
pub const MIRROR: KeyboardShortcut = KeyboardShortcut::new(Modifiers::NONE, Key::M);
pub const RESET: KeyboardShortcut = KeyboardShortcut::new(Modifiers::NONE, Key::R);

/// Each with its theta from the figure's front, and its phi.
pub const VIEWS: [(&str, Key, f64, f64); 3] =
    [("Front", Key::Num1, 0.0, 90.0), ("Side", Key::Num3, 90.0, 90.0), ("Top", Key::Num7, 0.0, 0.0)];

pub const HELP: &[(&str, &str)] = &[
    ("Click", "Select"),
    ("Drag the figure, a ring or an arrow", "Pose; Ctrl snaps a ring or an arrow"),
    ("Drag empty space, or Alt+drag", "Orbit"),
    ("Right, middle or Shift+left drag", "Pan"),
    ("Wheel, two fingers or pinch", "Zoom"),
    ("F", "Frame the selection, or the figure"),
    ("1, 3, 7", "Front, side and top"),
    ("5", "Perspective or orthographic"),
    ("Space", "Play or pause"),
    (", and .", "Previous and next frame"),
    ("Home, End", "First and last frame"),
    ("P, T, R", "Pin the selection, move it as a tip, reset it"),
    ("[ and ]", "Shorter and longer chain"),
    ("M", "Mirror the pose"),
    ("K, Delete", "Set and delete a key"),
    ("Escape", "Cancel a drag, or clear the selection"),
    ("Enter, Left, Right", "Among many files: one alone, the previous, the next"),
    ("F3", "Frame times"),
    ("L", "Switch between the viewer and the lab"),
    ("Ctrl+O, Ctrl+S, Ctrl+E", "Open, save and export"),
    ("Ctrl+Z, Ctrl+Shift+Z", "Undo and redo"),
    ("Ctrl+Q", "Quit"),
    ("?", "This list"),
];

pub fn handle(ui: &Ui, editor: &mut Editor, interface: &mut Interface) {
    interface.is_shift_held = ui.input(|input| input.modifiers.shift);
    let dropped =
        ui.input(|input| input.raw.dropped_files.iter().map(|file| file.path().to_owned()).collect::<Vec<_>>());
    interface.requests.extend((!dropped.is_empty()).then_some(Request::OpenAll(dropped)));
    if interface.dialog.is_some() {
        return;
    }
    let shortcut = |shortcut| ui.input_mut(|input| input.consume_shortcut(&shortcut));
    if let Some(request) = interface.after_typing.take() {
        // What is half typed is committed in this frame, and requests are served after it.
        ui.memory_mut(|memory| memory.focused().into_iter().for_each(|id| memory.surrender_focus(id)));
        interface.requests.push(request);
    }
    for (keys, request) in [(OPEN, Request::Choose(Purpose::Open)), (SAVE, Request::Save), (QUIT, Request::Quit)] {
        if !shortcut(keys) {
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
    if shortcut(EXPORT) && editor.many().is_none() {
        interface.dialog = Some(Dialog::Export(ExportChoice::new(editor, "glb")));
    }
    if interface.keyboard_was_taken {
        return;
    }
    if editor.grip().is_some() && ui.input(|input| input.pointer.primary_down()) {
        ui.input(|input| input.key_pressed(Key::Escape)).then(|| editor.cancel_drag());
        return;
    }
    let presses = |modifiers, key| ui.input_mut(|input| input.count_and_consume_key(modifiers, key));
    super::gallery::keys(ui, editor, &mut interface.requests);
    // Redo comes first, because its keys match undo too.
    (0..presses(REDO.modifiers, REDO.logical_key)).for_each(|_| editor.redo());
    for _ in 0..presses(UNDO.modifiers, UNDO.logical_key) {
        interface.notice.take_if(|notice| matches!(notice, Notice::Done(_)));
        editor.undo();
    }

    let pressed = |key| presses(Modifiers::NONE, key) > 0;
    for (_, _, theta, phi) in VIEWS.into_iter().filter(|view| pressed(view.1)) {
        editor.look_from(theta, phi);
    }
    editor.camera.orthographic ^= pressed(Key::Num5);
    if pressed(Key::F) {
        editor.update_scene();
        editor.frame_selection();
    }
    interface.shows_times ^= pressed(Key::F3);
    if pressed(Key::L) && editor.many().is_none() {
        if editor.lab.is_open { editor.close_lab() } else { editor.open_lab(editor.lab.topic) }
    }
    if pressed(Key::Space) {
        editor.toggle_play();
    }
    for (key, direction) in [(Key::Comma, -1), (Key::Period, 1)] {
        (0..presses(Modifiers::NONE, key)).for_each(|_| editor.step(direction));
    }
    let end = editor.clip().map_or(usize::MAX, |clip| clip.last_frame());
    for (_, frame) in [(Key::Home, 0), (Key::End, end)].into_iter().filter(|end| pressed(end.0)) {
        editor.go_to_frame(frame);
    }
    if editor.many().is_none() && pressed(MIRROR.logical_key) {
        editor.mirror(None);
        interface.notice =
            (!editor.can_mirror()).then(|| Notice::Done("This rig's names show no left and right to mirror.".into()));
    }
    editor.many().is_none().then(|| pose(editor, pressed));
    if pressed(Key::Escape) && interface.notice.take().is_none() {
        let had_none = editor.selection.take().is_none();
        had_none.then(|| editor.show_gallery(true));
    }
    if pressed(Key::Questionmark) {
        interface.dialog = Some(Dialog::Keys);
    }
}

fn pose(editor: &mut Editor, pressed: impl Fn(Key) -> bool) {
    pressed(Key::K).then(|| editor.set_key());
    (pressed(Key::Delete) | pressed(Key::Backspace)).then(|| editor.delete_key());
    let Some(node) = editor.selection.filter(|_| editor.poses_by_hand()) else { return };
    pressed(Key::P).then(|| editor.toggle_pin(node));
    pressed(RESET.logical_key).then(|| editor.reset_nodes(node..node + 1));
    editor.pose_tool.moves_tip ^= pressed(Key::T);
    for (_, change) in [(Key::OpenBracket, -1), (Key::CloseBracket, 1)].into_iter().filter(|key| pressed(key.0)) {
        editor.pose_tool.chain = Some((node, editor.chain(node).1.saturating_add_signed(change).max(1)));
    }
}
