//! The transport controls.

use egui::{Align, Button, ComboBox, DragValue, Layout, Ui, vec2};

use super::curves;
use super::figures::DistancePlot;
use super::ruler::Ruler;
use super::widgets::Icon;
use crate::editor::Editor;
use crate::rig::Ease;
use crate::words::number;

const SPEEDS: [f64; 7] = [0.1, 0.25, 0.5, 1.0, 1.5, 2.0, 4.0];
/// In points.
const ROW_HEIGHT: f32 = 22.0;
const CLIP_CHOOSER_WIDTH: f32 = 170.0;
/// Each of these is left out of a row that has less than this width to spare.
const ROOM_FOR_KEY_TOOLS: f32 = 620.0;
const ROOM_FOR_LAST_FRAME: f32 = 310.0;
const ROOM_FOR_SECONDS: f32 = 440.0;

#[derive(Default)]
pub struct TimelinePanel {
    shows_curves: bool,
    ruler: Ruler,
    distances: DistancePlot,
}

impl TimelinePanel {
    pub fn show(&mut self, ui: &mut Ui, editor: &mut Editor) {
        if editor.timeline().is_none() && editor.asset().clips.is_empty() {
            ui.horizontal(|ui| no_motion(ui, editor));
            return;
        }
        ui.horizontal(|ui| {
            transport(ui, editor);
            if editor.can_pose() {
                clip_chooser(ui, editor);
                let curves = ui.toggle_value(&mut self.shows_curves, "Curves");
                curves.on_hover_text("Plot the selected node's joints against time");
                key_buttons(ui, editor);
            }
            position(ui, editor);
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| options(ui, editor));
        });
        let Some(scale) = self.ruler.show(ui, editor) else { return };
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
        ui.weak("This file has no motion. Key a pose to start a clip, or drop one on the window.");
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
    if ui.selectable_label(ease == Ease::Smooth, "Smooth").on_hover_text("Ease between the keys").clicked() {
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

fn clip_chooser(ui: &mut Ui, editor: &mut Editor) {
    const REST: &str = "Rest pose";
    let mut chosen = editor.figure().clip_index();
    let name = editor.figure().clip().map_or(REST, |clip| &clip.name);
    let chooser = ui.allocate_ui(vec2(CLIP_CHOOSER_WIDTH, ROW_HEIGHT), |ui| {
        ComboBox::from_id_salt("clip").selected_text(name).width(CLIP_CHOOSER_WIDTH).truncate().show_ui(ui, |ui| {
            ui.selectable_value(&mut chosen, None, REST);
            for (index, clip) in editor.asset().clips.iter().enumerate() {
                let entry = ui.selectable_value(&mut chosen, Some(index), &clip.name);
                if let Some(path) = clip.origin.motion_file() {
                    entry.on_hover_text(format!("From {}", path.display()));
                }
            }
        })
    });
    chooser.inner.response.accessible_name("Clip");
    if chosen != editor.figure().clip_index() {
        editor.choose_clip(chosen);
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

fn options(ui: &mut Ui, editor: &mut Editor) {
    if editor.scene().keeps_travel() {
        let mut follow = editor.viewport.follow;
        if ui.checkbox(&mut follow, "Follow root").on_hover_text("The camera goes along with the figure").changed() {
            editor.viewport.set_follow(follow);
        }
    }
    ui.checkbox(&mut editor.playback.looping, "Loop");
    let speed = &mut editor.playback.speed;
    let chooser = ComboBox::from_id_salt("speed").selected_text(format!("{speed}×")).width(60.0).show_ui(ui, |ui| {
        for choice in SPEEDS {
            ui.selectable_value(speed, choice, format!("{choice}×"));
        }
    });
    chooser.response.accessible_name("Speed");
}
