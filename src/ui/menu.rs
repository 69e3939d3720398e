//! The menu bar.

use egui::{Align, KeyboardShortcut, Label, Layout, MenuBar, ProgressBar, RichText, Ui};

use super::keys::{EXPORT, NEW, OPEN, REDO, SAVE, UNDO, VIEWS};
use super::widgets::{menu_item, segment, segment_track};
use super::{Dialog, ExportChoice, IS_BROWSER, Interface, Purpose, Request, pose_tools};
use crate::editor::{Editor, Workspace};
use crate::formats::EXAMPLES;

/// How often a progress bar moves.
const PROGRESS_SECONDS: f32 = 0.1;
/// In points. In a narrower bar the menus are in one, and with less to spare it has no status.
const ROOM_FOR_MENUS: f32 = 600.0;
const ROOM_FOR_STATUS: f32 = 90.0;

pub fn show(ui: &mut Ui, editor: &mut Editor, interface: &mut Interface) {
    MenuBar::new().ui(ui, |ui| {
        if ui.available_width() < ROOM_FOR_MENUS {
            ui.menu_button("Menu", |ui| {
                menus(ui, editor, interface);
                // A tap on a menu inside a menu does not close them by itself.
                if interface.dialog.is_some() || !interface.requests.is_empty() {
                    ui.close();
                }
            });
        } else {
            menus(ui, editor, interface);
        }
        ui.separator();
        segment_track(ui, |ui| modes(ui, editor));
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            if !interface.sheet.buttons(ui, editor) || ui.available_width() > ROOM_FOR_STATUS {
                status(ui, editor, interface);
            }
        });
    });
}

fn menus(ui: &mut Ui, editor: &mut Editor, interface: &mut Interface) {
    ui.menu_button("File", |ui| file_menu(ui, editor, interface));
    ui.menu_button("Edit", |ui| edit_menu(ui, editor));
    ui.add_enabled_ui(editor.can_pose(), |ui| ui.menu_button("Pose", |ui| pose_tools::menu(ui, editor, interface)));
    ui.menu_button("View", |ui| view_menu(ui, editor, interface));
    ui.menu_button("Examples", |ui| examples_menu(ui, interface));
    if ui.button("Help").clicked() {
        interface.dialog = Some(Dialog::Keys);
    }
}

fn modes(ui: &mut Ui, editor: &mut Editor) {
    if segment(ui, !editor.lab.is_open && !editor.is_building(), "Viewer").clicked() {
        editor.open_viewer();
    }
    if editor.can_build() && segment(ui, editor.is_building(), "Build").clicked() {
        editor.open_build();
    }
    let lab = segment(ui, editor.lab.is_open, "Lab");
    if lab.on_hover_text("Every matrix between a joint and its pixel (L)").clicked() {
        editor.open_lab(editor.lab.topic);
    }
}

/// The progress of a load or an export, or else the name of what is open.
fn status(ui: &mut Ui, editor: &Editor, interface: &Interface) {
    let Some((name, progress)) = interface.loading.as_ref().or(interface.exporting.as_ref()) else {
        let open = &editor.workspace().open;
        let mut title = open.title();
        if open.document().shows_several() {
            if open.is_unsaved() {
                title += " (unsaved work)";
            }
        } else if let Some(part) = editor.file().unsaved_part() {
            title += &format!(" (unsaved {part})");
        }
        ui.add(Label::new(RichText::new(title).weak()).truncate());
        return;
    };
    let (stage, share) = progress.get();
    if interface.loading.is_none() && ui.button("Stop").clicked() {
        progress.cancel();
    }
    ui.add(ProgressBar::new(share).desired_width(140.0).desired_height(8.0));
    ui.weak(format!("{name}: {stage}"));
    ui.ctx().request_repaint_after_secs(PROGRESS_SECONDS);
}

fn file_menu(ui: &mut Ui, editor: &mut Editor, interface: &mut Interface) {
    // A browser keeps that key for itself.
    if menu_item(ui, "New", Some(NEW).filter(|_| !IS_BROWSER), true) {
        interface.requests.push(Request::New);
    }
    ui.add_enabled_ui(!interface.preferences.recent.is_empty(), |ui| {
        ui.menu_button("Recent", |ui| recent_menu(ui, interface))
    });
    let has_figure = editor.can_pose();
    let has_keys = has_figure && !editor.file().clips_for_a_clip_file().is_empty();
    let is_rig_file = has_figure && editor.asset().source.is_some();
    for (name, shortcut, request, is_possible) in [
        ("Open…", Some(OPEN), Request::Choose(Purpose::Open), true),
        ("Open folder…", None, Request::Choose(Purpose::OpenFolder), true),
        ("Add to the scene…", None, Request::Choose(Purpose::Add), true),
        ("Play motion from…", None, Request::Choose(Purpose::OpenMotion), has_figure),
        ("Play a folder of motion…", None, Request::Choose(Purpose::OpenMotionFolder), has_figure),
        ("Save", Some(SAVE), Request::Save, has_figure || editor.workspace().open.is_unsaved()),
        ("Save pose as…", None, Request::Choose(Purpose::SavePose), has_figure),
        ("Save keys as…", None, Request::Choose(Purpose::SaveClips), has_keys),
        ("Save rig as…", None, Request::Choose(Purpose::SaveRig), is_rig_file),
    ] {
        if menu_item(ui, name, shortcut, is_possible) {
            interface.requests.push(request);
        }
    }
    if menu_item(ui, "Export…", Some(EXPORT), has_figure) {
        interface.dialog = Some(Dialog::Export(ExportChoice::new(editor, "glb")));
    }
    if menu_item(ui, "Save picture or film…", None, true) {
        // Or the picture would be of some later frame.
        editor.playback.playing = false;
        interface.dialog = Some(Dialog::Export(ExportChoice::like(editor, interface.last_view)));
    }
    if menu_item(ui, "Share as a page…", None, true) {
        interface.requests.push(Request::Choose(Purpose::Export(ExportChoice::new(editor, "html"))));
    }
    last_file_items(ui, editor, interface);
}

#[cfg(target_family = "wasm")]
fn last_file_items(ui: &mut Ui, _editor: &Editor, interface: &mut Interface) {
    if menu_item(ui, "Copy link", None, true) {
        interface.requests.push(Request::CopyLink);
    }
}

#[cfg(not(target_family = "wasm"))]
fn last_file_items(ui: &mut Ui, editor: &Editor, interface: &mut Interface) {
    if menu_item(ui, "Copy command line", None, true) {
        let size = editor.viewport.size.to_array().map(|side| side as u32);
        let choice = ExportChoice { size, ..ExportChoice::new(editor, "png") };
        interface.notice = Some(super::export_dialog::copy_command(ui, editor, &choice));
    }
    ui.separator();
    if menu_item(ui, "Quit", Some(super::keys::QUIT), true) {
        interface.requests.push(Request::Quit);
    }
}

fn recent_menu(ui: &mut Ui, interface: &mut Interface) {
    for path in &interface.preferences.recent {
        let options = interface.preferences.recent_options.get(path).cloned().unwrap_or_default();
        let mut name = path.file_name().unwrap_or(path.as_os_str()).to_string_lossy().into_owned();
        for (argument, value) in &options.arguments {
            name += &format!(" {argument}:={value}");
        }
        if ui.button(name).on_hover_text(path.to_string_lossy()).clicked() {
            interface.requests.push(Request::Reopen(path.clone(), options));
        }
    }
}

fn edit_menu(ui: &mut Ui, editor: &mut Editor) {
    if menu_item(ui, "Undo", Some(UNDO), editor.workspace().can_undo()) {
        editor.edit_workspace(Workspace::undo);
    }
    if menu_item(ui, "Redo", Some(REDO), editor.workspace().can_redo()) {
        editor.edit_workspace(Workspace::redo);
    }
}

fn examples_menu(ui: &mut Ui, interface: &mut Interface) {
    for example in &EXAMPLES[..] {
        let item = egui::Button::new(example.title).shortcut_text(example.name);
        if ui.add(item).accessible_name(example.title).on_hover_text(example.hint()).clicked() {
            interface.requests.push(Request::OpenExample(example.name));
        }
    }
}

fn view_menu(ui: &mut Ui, editor: &mut Editor, interface: &mut Interface) {
    for (name, key, theta, phi) in VIEWS {
        if menu_item(ui, name, Some(KeyboardShortcut::new(egui::Modifiers::NONE, key)), true) {
            editor.viewport.look_from(theta, phi);
        }
    }
    ui.separator();
    ui.checkbox(&mut interface.shows_times, "Frame times");
    let preferences = &mut interface.preferences;
    for (name, shown) in ["Left panel", "Right panel", "Timeline"].into_iter().zip(&mut preferences.panels_shown) {
        ui.checkbox(shown, name);
    }
    ui.separator();
    ui.menu_button("Interface size", |ui| {
        for scale in super::Preferences::SCALES {
            ui.radio_value(&mut preferences.scale, scale, format!("{scale}%"));
        }
    })
    .response
    .accessible_name("Interface size");
    ui.radio_value(&mut preferences.is_light, false, "Dark");
    ui.radio_value(&mut preferences.is_light, true, "Light");
}
