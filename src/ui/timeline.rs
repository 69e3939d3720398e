//! The transport controls.

use egui::{Align, Button, ComboBox, DragValue, Layout, Ui};

use super::figures::DistancePlot;
use super::ruler::Ruler;
use super::widgets::{Icon, toggle};
use super::{Notice, Request, clips, curves};
use crate::editor::Editor;
use crate::rig::Ease;
use crate::words::number;

const SPEEDS: [f64; 7] = [0.1, 0.25, 0.5, 1.0, 1.5, 2.0, 4.0];
/// In points.
const CLIP_CHOOSER_WIDTH: f32 = 170.0;
const NARROW_CHOOSER_WIDTH: f32 = 100.0;
const NARROW_ROW: f32 = 760.0;
/// With less than this to spare, the options are in a menu.
const ROOM_FOR_OPTIONS: f32 = 225.0;
/// Each of these is left out of a row that has less than this width to spare.
const ROOM_FOR_KEY_TOOLS: f32 = 620.0;
const ROOM_FOR_CURVES: f32 = 260.0;
const ROOM_FOR_LAST_FRAME: f32 = 310.0;
const ROOM_FOR_SECONDS: f32 = 440.0;

#[derive(Default)]
pub struct TimelinePanel {
    shows_curves: bool,
    ruler: Ruler,
    distances: DistancePlot,
}

impl TimelinePanel {
    pub fn show(&mut self, ui: &mut Ui, editor: &mut Editor, notice: &mut Option<Notice>, requests: &mut Vec<Request>) {
        if editor.timeline().is_none() && editor.asset().clips.is_empty() {
            ui.horizontal(|ui| no_motion(ui, editor));
            return;
        }
        let chooser_width = if ui.available_width() < NARROW_ROW { NARROW_CHOOSER_WIDTH } else { CLIP_CHOOSER_WIDTH };
        ui.horizontal(|ui| {
            transport(ui, editor);
            if editor.can_pose() {
                clips::chooser(ui, editor, chooser_width, notice, requests);
            }
            if editor.can_pose() && ui.available_width() > ROOM_FOR_CURVES {
                let curves = toggle(ui, self.shows_curves, "Curves");
                if curves.on_hover_text("Plot the selected node's joints against time").clicked() {
                    self.shows_curves = !self.shows_curves;
                }
                key_buttons(ui, editor);
            }
            position(ui, editor);
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                if ui.available_width() < ROOM_FOR_OPTIONS {
                    // A list inside a menu would close it.
                    ui.menu_button("…", |ui| options_menu(ui, editor)).response.accessible_name("Playback options");
                } else {
                    follow_and_loop(ui, editor);
                    speed_chooser(ui, editor);
                }
            });
        });
        let Some(scale) = self.ruler.show(ui, editor) else { return };
        super::review_strip::show(ui, editor, scale);
        if self.shows_curves && editor.can_pose() {
            curves::of_selection(ui, editor, scale);
        } else if editor.document().layout().is_overlay() {
            self.distances.show(ui, editor, scale);
        }
    }
}

fn no_motion(ui: &mut Ui, editor: &mut Editor) {
    if editor.can_pose() {
        key_buttons(ui, editor);
        let hint =
            egui::RichText::new("This file has no motion. Key a pose to start a clip, or drop one on the window.");
        ui.add(egui::Label::new(hint.weak()).truncate());
    } else if editor.workspace().open.is_loading() {
        ui.weak("Loading…");
    } else {
        ui.weak("These files have no motion.");
    }
}

fn key_buttons(ui: &mut Ui, editor: &mut Editor) {
    if ui.button("Set key").on_hover_text("Keep this pose as a key of a clip of your own (K)").clicked() {
        editor.set_key();
    }
    let Some(ease) = editor.file().keyframes().map(|keyframes| keyframes.ease) else { return };
    if ui.available_width() <= ROOM_FOR_KEY_TOOLS {
        return;
    }
    let is_on_key = editor.file().key_at(editor.posed().time()).is_some();
    if ui.add_enabled(is_on_key, Button::new("Delete key")).clicked() {
        editor.delete_key();
    }
    if toggle(ui, ease == Ease::Smooth, "Smooth").on_hover_text("Ease between the keys").clicked() {
        editor.playback.playing = false;
        editor.edit(|file| file.set_ease(if ease == Ease::Smooth { Ease::Linear } else { Ease::Smooth }));
    }
}

fn transport(ui: &mut Ui, editor: &mut Editor) {
    if Icon::StepBack.button(ui, "Previous frame", "Previous frame (,)").clicked() {
        editor.step(-1);
    }
    let (icon, name) = if editor.playback.playing { (Icon::Pause, "Pause") } else { (Icon::Play, "Play") };
    if icon.button(ui, name, "Play or pause (Space)").clicked() {
        editor.toggle_play();
    }
    if Icon::StepForward.button(ui, "Next frame", "Next frame (.)").clicked() {
        editor.step(1);
    }
}

fn position(ui: &mut Ui, editor: &mut Editor) {
    let Some(timeline) = editor.timeline() else { return };
    let mut frame = editor.frame();
    ui.add_space(6.0);
    ui.weak("frame");
    let number_box = DragValue::new(&mut frame).range(0..=timeline.last_frame).speed(0.25).update_while_editing(false);
    if ui.add_sized([52.0, 20.0], number_box).accessible_name("Frame number").changed() {
        editor.go_to_frame(frame);
    }
    if let Some([first, last]) = editor.playback.range {
        let range = ui.button(format!("{first} to {last}  ×")).accessible_name("Clear the loop range");
        if range.on_hover_text("The loop range, which films and exports take. Click to clear it").clicked() {
            editor.playback.range = None;
        }
        return;
    }
    // A clip that is being keyed has no end yet.
    if timeline.last_frame > timeline.last_frame_of_motion() {
        ui.weak(format!("{:.2} s", editor.playback.time));
        return;
    }
    if ui.available_width() > ROOM_FOR_LAST_FRAME {
        ui.weak(format!("of 0 to {}", timeline.last_frame));
    }
    if ui.available_width() > ROOM_FOR_SECONDS {
        ui.add_space(6.0);
        ui.weak(format!("{:.2} of {:.2} s at {} fps", editor.playback.time, timeline.seconds, number(timeline.fps, 2)));
    }
}

fn options_menu(ui: &mut Ui, editor: &mut Editor) {
    follow_and_loop(ui, editor);
    ui.separator();
    for speed in SPEEDS {
        ui.radio_value(&mut editor.playback.speed, speed, format!("{speed}×"));
    }
}

fn follow_and_loop(ui: &mut Ui, editor: &mut Editor) {
    if editor.scene().keeps_travel() {
        let mut follow = editor.viewport.follow;
        if ui.checkbox(&mut follow, "Follow root").on_hover_text("The camera goes along with the figure").changed() {
            editor.viewport.set_follow(follow);
        }
    }
    ui.checkbox(&mut editor.playback.looping, "Loop");
}

fn speed_chooser(ui: &mut Ui, editor: &mut Editor) {
    let speed = &mut editor.playback.speed;
    let chooser = ComboBox::from_id_salt("speed").selected_text(format!("{speed}×")).width(60.0).show_ui(ui, |ui| {
        for choice in SPEEDS {
            ui.selectable_value(speed, choice, format!("{choice}×"));
        }
    });
    chooser.response.accessible_name("Speed");
}
