//! What can be done to a whole node: as buttons, as a context menu and as keys.

use egui::containers::menu::{MenuButton, MenuConfig};
use egui::{Align, Button, ComboBox, DragValue, Key, KeyboardShortcut, Layout, Modifiers, PopupCloseBehavior, Ui};

use super::handles::MODES;
use super::note;
use crate::editor::Editor;
use crate::formats::{LimbJoint, LimbShape, MOST_REPEATS, RigEdit};
use crate::math::Axis;
use crate::ui::widgets::{heading, menu_item, segments};
use crate::ui::{Interface, Request, tree};

const ADD_LIMB: KeyboardShortcut = KeyboardShortcut::new(Modifiers::NONE, Key::A);
const DUPLICATE: KeyboardShortcut = KeyboardShortcut::new(Modifiers::COMMAND, Key::D);
const RENAME: KeyboardShortcut = KeyboardShortcut::new(Modifiers::NONE, Key::F2);
const DELETE: KeyboardShortcut = KeyboardShortcut::new(Modifiers::NONE, Key::X);

/// In points.
const CHOOSER_WIDTH: f32 = 76.0;
const FULL_TURN: f64 = 360.0;
/// The counts that the context menu offers, evenly round the up axis.
const USUAL_COUNTS: [usize; 6] = [2, 3, 4, 5, 6, 8];
const MIRRORS: [(Axis, &str); 3] = [(Axis::X, "Along x"), (Axis::Y, "Along y"), (Axis::Z, "Along z")];

/// What the next limb and the next repeat will be.
pub struct Actions {
    joint: LimbJoint,
    shape: LimbShape,
    count: usize,
    /// With none, it is the rig's up axis.
    axis: Option<Axis>,
    degrees: f64,
}

impl Default for Actions {
    fn default() -> Self {
        Self {
            joint: LimbJoint::default(),
            shape: LimbShape::default(),
            count: 4,
            axis: None,
            degrees: FULL_TURN / 4.0,
        }
    }
}

impl Actions {
    /// Returns the edit of the selected node that the user has asked for.
    pub fn show(&mut self, ui: &mut Ui, editor: &Editor, requests: &mut Vec<Request>) -> Option<RigEdit> {
        let mut edit = None;
        ui.horizontal(|ui| {
            let add = Button::new(heading("Add limb")).fill(ui.visuals().selection.bg_fill);
            if ui
                .add(add)
                .on_hover_text("A node with a joint and a shape, at the end of the selected one (A)")
                .clicked()
            {
                edit = Some(RigEdit::AddLimb(self.joint, self.shape));
            }
            chooser(ui, "Shape of a new limb", &mut self.shape, &LimbShape::ALL);
            chooser(ui, "Joint of a new limb", &mut self.joint, &LimbJoint::ALL);
        });
        ui.add_enabled_ui(editor.selection.node.is_some(), |ui| {
            ui.horizontal_wrapped(|ui| {
                ui.spacing_mut().item_spacing.x = 3.0;
                button(
                    ui,
                    "Duplicate",
                    "A copy beside it, with all that hangs from it (Ctrl+D)",
                    RigEdit::Duplicate,
                    &mut edit,
                );
                let config = MenuConfig::new().close_behavior(PopupCloseBehavior::CloseOnClickOutside);
                let (repeat, _) =
                    MenuButton::new("Repeat").config(config).ui(ui, |ui| self.repeat_form(ui, editor, &mut edit));
                repeat.on_hover_text("Copies round an axis, such as legs or spokes");
                let mirror = ui.menu_button("Mirror", |ui| mirror_items(ui, &mut edit));
                mirror.response.accessible_name("Mirror node").on_hover_text("A copy on the other side");
                let hint = "Copies of a part stay alike: a change to one reaches them all";
                button(ui, "Make part", hint, RigEdit::MakePart, &mut edit);
            });
        });
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 3.0;
            ui.add_enabled_ui(editor.selection.node.is_some(), |ui| {
                button(ui, "Add child", "A node with no joint and no shape", RigEdit::AddChild, &mut edit);
                button(ui, "Delete node", "With all that hangs from it (X)", RigEdit::Delete, &mut edit);
            });
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                if ui.add_enabled(editor.file().has_unsaved_rig(), Button::new("Save rig")).clicked() {
                    requests.push(Request::Save);
                }
            });
        });
        edit
    }

    fn repeat_form(&mut self, ui: &mut Ui, editor: &Editor, edit: &mut Option<RigEdit>) {
        let mut axis = self.axis.unwrap_or(editor.asset().placement.up.axis);
        // A menu hides the frames that show a number to be a box.
        ui.visuals_mut().widgets = ui.ctx().global_style().visuals.widgets.clone();
        egui::Grid::new("repeat").show(ui, |ui| {
            ui.label("How many in all");
            let count = DragValue::new(&mut self.count).range(2..=MOST_REPEATS).speed(0.05);
            if ui.add(count).accessible_name("How many in all").changed() {
                self.degrees = FULL_TURN / self.count as f64;
            }
            ui.end_row();
            ui.label("Round the parent's");
            if segments(ui, &mut axis, &Axis::ALL.map(|axis| (axis, axis.name()))) {
                self.axis = Some(axis);
            }
            ui.end_row();
            ui.label("Angle between");
            let angle = DragValue::new(&mut self.degrees).range(-FULL_TURN..=FULL_TURN).suffix("°");
            ui.add(angle).accessible_name("Angle between");
        });
        let add = Button::new("Make the copies").fill(ui.visuals().selection.bg_fill).frame_when_inactive(true);
        if ui.add(add).clicked() {
            *edit = Some(RigEdit::Repeat { count: self.count, axis, degrees: self.degrees });
            ui.close();
        }
    }
}

fn button(ui: &mut Ui, name: &str, hint: &str, action: RigEdit, edit: &mut Option<RigEdit>) {
    if ui.button(name).on_hover_text(hint).clicked() {
        *edit = Some(action);
    }
}

fn chooser<T: PartialEq + Copy>(ui: &mut Ui, name: &str, value: &mut T, choices: &[(T, &str)]) {
    let current = choices.iter().find(|(own, _)| own == value).map_or("", |&(_, text)| text);
    let shown = ComboBox::from_id_salt(name).selected_text(current).width(CHOOSER_WIDTH).show_ui(ui, |ui| {
        for &(own, text) in choices {
            ui.selectable_value(value, own, text);
        }
    });
    shown.response.accessible_name(name).on_hover_text(name);
}

fn mirror_items(ui: &mut Ui, edit: &mut Option<RigEdit>) {
    for (axis, name) in MIRRORS {
        if ui.button(name).clicked() {
            *edit = Some(RigEdit::Mirror(axis));
        }
    }
}

/// The context menu of the selected node. Returns the edit that the user has chosen.
pub fn node_menu(ui: &mut Ui, editor: &mut Editor) -> Option<RigEdit> {
    let mut edit = None;
    ui.menu_button("Add a limb", |ui| {
        for (shape, name) in LimbShape::ALL {
            if ui.button(name).clicked() {
                edit = Some(RigEdit::AddLimb(LimbJoint::Hinge, shape));
            }
        }
    });
    if menu_item(ui, "Rename", Some(RENAME), true) {
        editor.open_build();
        editor.build.wants_name = true;
    }
    ui.separator();
    if menu_item(ui, "Duplicate", Some(DUPLICATE), true) {
        edit = Some(RigEdit::Duplicate);
    }
    ui.menu_button("Repeat", |ui| {
        let axis = editor.asset().placement.up.axis;
        note(ui, format!("Round the parent's {}", axis.name()));
        for count in USUAL_COUNTS {
            if ui.button(format!("{count} in all")).clicked() {
                edit = Some(RigEdit::Repeat { count, axis, degrees: FULL_TURN / count as f64 });
            }
        }
    });
    ui.menu_button("Mirror", |ui| mirror_items(ui, &mut edit));
    if menu_item(ui, "Make part", None, true) {
        edit = Some(RigEdit::MakePart);
    }
    ui.separator();
    if menu_item(ui, "Delete node", Some(DELETE), true) {
        edit = Some(RigEdit::Delete);
    }
    edit
}

pub fn keys(ui: &Ui, editor: &mut Editor, interface: &mut Interface) {
    let is_pressed = |shortcut: KeyboardShortcut| ui.input_mut(|input| input.consume_shortcut(&shortcut));
    if editor.can_build() && is_pressed(KeyboardShortcut::new(Modifiers::NONE, Key::B)) {
        if editor.is_building() {
            editor.open_viewer();
        } else {
            editor.open_build();
        }
    }
    if !editor.is_building() {
        return;
    }
    for (mode, _, key, _) in MODES {
        if is_pressed(KeyboardShortcut::new(Modifiers::NONE, key)) {
            editor.build.set_mode(mode);
        }
    }
    if is_pressed(ADD_LIMB) {
        let Actions { joint, shape, .. } = interface.build.actions;
        editor.build(editor.selection.node.unwrap_or(0), &RigEdit::AddLimb(joint, shape));
    }
    for (shortcut, edit) in [(DUPLICATE, RigEdit::Duplicate), (DELETE, RigEdit::Delete)] {
        if let Some(node) = editor.selection.node
            && is_pressed(shortcut)
        {
            editor.build(node, &edit);
        }
    }
    // Anywhere else, and on a key's frame, Delete is for that key.
    if let Some(node) = editor.selection.node
        && editor.file().key_at(editor.posed().time()).is_none()
        && tree::has_keyboard(ui)
        && is_pressed(KeyboardShortcut::new(Modifiers::NONE, Key::Delete))
    {
        editor.build(node, &RigEdit::Delete);
    }
    if editor.selection.node.is_some() && is_pressed(RENAME) {
        interface.preferences.panels_shown[0] = true;
        editor.build.wants_name = true;
    }
}
