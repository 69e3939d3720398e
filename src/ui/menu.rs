//! The menu bar.

use egui::{Align, Button, KeyboardShortcut, Layout, MenuBar, Ui};

use super::export_dialog::copy_command;
use super::keys::{EXPORT, OPEN, QUIT, REDO, SAVE, UNDO, VIEWS};
use super::{Dialog, ExportChoice, Interface, Purpose, Request};
use crate::editor::{Capture, Editor};
use crate::formats::EXAMPLES;

pub fn show(ui: &mut Ui, editor: &mut Editor, interface: &mut Interface) {
    MenuBar::new().ui(ui, |ui| {
        ui.menu_button("File", |ui| file_menu(ui, editor, interface));
        ui.menu_button("Edit", |ui| {
            if item(ui, "Undo", Some(UNDO), editor.can_undo()) {
                editor.undo();
            }
            if item(ui, "Redo", Some(REDO), editor.can_redo()) {
                editor.redo();
            }
        });
        ui.add_enabled_ui(editor.many().is_none(), |ui| {
            ui.menu_button("Pose", |ui| super::pose_tools::menu(ui, editor, interface))
        });
        ui.menu_button("View", |ui| view_menu(ui, editor, interface));
        ui.menu_button("Examples", |ui| {
            let chosen =
                EXAMPLES.iter().filter(|example| ui.button(example.name).on_hover_text(example.hint()).clicked());
            interface.requests.extend(chosen.map(|example| Request::OpenExample(example.name)));
        });
        if ui.button("Help").clicked() {
            interface.dialog = Some(Dialog::Keys);
        }
        ui.separator();
        ui.selectable_label(!editor.lab.is_open, "Viewer").clicked().then(|| editor.close_lab());
        if ui
            .add_enabled(editor.many().is_none(), Button::selectable(editor.lab.is_open, "Lab"))
            .on_hover_text("Every matrix between a joint and its pixel (L)")
            .clicked()
        {
            editor.open_lab(editor.lab.topic);
        }
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            match interface.loading.as_ref().or(interface.exporting.as_ref()) {
                Some((name, progress)) => {
                    let (stage, share) = progress.get();
                    if interface.loading.is_none() && ui.button("Stop").clicked() {
                        progress.cancel();
                    }
                    ui.add(egui::ProgressBar::new(share).desired_width(140.0).desired_height(8.0));
                    ui.weak(format!("{name}: {stage}"));
                    ui.ctx().request_repaint_after_secs(0.1);
                }
                None => {
                    _ = ui.add(
                        egui::Label::new(
                            egui::RichText::new(
                                editor.title()
                                    + &editor.unsaved_part().map_or(String::new(), |part| format!(" (unsaved {part})")),
                            )
                            .weak(),
                        )
                        .truncate(),
                    )
                }
            }
        });
    });
}

pub fn item(ui: &mut Ui, name: &str, shortcut: Option<KeyboardShortcut>, enabled: bool) -> bool {
    let keys = shortcut.map(|shortcut| ui.ctx().format_shortcut(&shortcut)).unwrap_or_default();
    ui.add_enabled(enabled, Button::new(name).shortcut_text(keys)).accessible_name(name).clicked()
}

fn file_menu(ui: &mut Ui, editor: &mut Editor, interface: &mut Interface) {
    ui.add_enabled_ui(!interface.preferences.recent.is_empty(), |ui| {
        ui.menu_button("Recent", |ui| {
            for path in &interface.preferences.recent {
                let options = interface.preferences.recent_options.get(path).cloned().unwrap_or_default();
                let name = path.file_name().unwrap_or(path.as_os_str()).to_string_lossy().into_owned();
                let name = options.arguments.iter().fold(name, |line, (name, value)| format!("{line} {name}:={value}"));
                let is_chosen = ui.button(name).on_hover_text(path.to_string_lossy()).clicked();
                interface.requests.extend(is_chosen.then(|| Request::Reopen(path.clone(), options)));
            }
        })
    });
    for (name, shortcut, request, is_possible) in [
        ("Open…", Some(OPEN), Request::Choose(Purpose::Open), true),
        ("Open folder…", None, Request::Choose(Purpose::OpenFolder), true),
        ("Play motion from…", None, Request::Choose(Purpose::OpenMotion), true),
        ("Save", Some(SAVE), Request::Save, true),
        ("Save pose as…", None, Request::Choose(Purpose::SavePose), true),
        ("Save keys as…", None, Request::Choose(Purpose::SaveClips), !editor.clips_text().is_empty()),
        ("Save rig as…", None, Request::Choose(Purpose::SaveRig), editor.asset().source.is_some()),
    ] {
        let opens = matches!(request, Request::Choose(Purpose::Open | Purpose::OpenFolder));
        interface
            .requests
            .extend(item(ui, name, shortcut, is_possible && (opens || editor.many().is_none())).then_some(request));
    }
    if item(ui, "Export…", Some(EXPORT), editor.many().is_none()) {
        interface.dialog = Some(Dialog::Export(ExportChoice::new(editor, "glb")));
    }
    if item(ui, "Save picture or film…", None, true) {
        // Or the picture would be of some later frame.
        editor.playback.playing = false;
        interface.dialog = Some(Dialog::Export(ExportChoice::like(editor, interface.last_view)));
    }
    if item(ui, "Copy command line", None, true) {
        interface.notice = Some(copy_command(ui, editor, &Capture::of(editor)));
    }
    ui.separator();
    interface.requests.extend(item(ui, "Quit", Some(QUIT), true).then_some(Request::Quit));
}

fn view_menu(ui: &mut Ui, editor: &mut Editor, interface: &mut Interface) {
    for (name, key, theta, phi) in VIEWS {
        if item(ui, name, Some(KeyboardShortcut::new(egui::Modifiers::NONE, key)), true) {
            editor.look_from(theta, phi);
        }
    }
    ui.separator();
    ui.checkbox(&mut interface.shows_times, "Frame times");
    let preferences = &mut interface.preferences;
    for (name, shown) in ["Left panel", "Right panel", "Timeline"].into_iter().zip(&mut preferences.panels_shown) {
        ui.checkbox(shown, name);
    }
    ui.separator();
    ui.radio_value(&mut preferences.is_light, false, "Dark");
    ui.radio_value(&mut preferences.is_light, true, "Light");
}
