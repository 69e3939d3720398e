//! The transport controls.

use egui::{Align, ComboBox, DragValue, Layout, Ui, vec2};

use super::curves;
use super::gallery::Distances;
use super::ruler::Ruler;
use super::widgets::Icon;
use crate::editor::Editor;
use crate::rig::Ease;
use crate::words::number;

const SPEEDS: [f64; 7] = [0.1, 0.25, 0.5, 1.0, 1.5, 2.0, 4.0];

#[derive(Default)]
pub struct Timeline {
    shows_curves: bool,
    ruler: Ruler,
    distances: Distances,
}

impl Timeline {
    pub fn show(&mut self, ui: &mut Ui, editor: &mut Editor) {
        let is_one = editor.many().is_none();
        if is_one && editor.asset().clips.is_empty() {
            ui.horizontal(|ui| {
                key_buttons(ui, editor);
                ui.weak("This file has no motion. Key a pose to start a clip, or drop one on the window.");
            });
            return;
        }
        ui.horizontal(|ui| {
            transport(ui, editor);
            if is_one {
                clip_chooser(ui, editor);
                ui.toggle_value(&mut self.shows_curves, "Curves")
                    .on_hover_text("Plot the selected node's joints against time");
                key_buttons(ui, editor);
            }
            position(ui, editor);
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| options(ui, editor));
        });
        match self.ruler.show(ui, editor) {
            Some(scale) if !is_one => self.distances.show(ui, editor, scale),
            Some(scale) if self.shows_curves => curves::of_selection(ui, editor, scale),
            _ => {}
        }
    }
}

fn key_buttons(ui: &mut Ui, editor: &mut Editor) {
    ui.button("Set key")
        .on_hover_text("Keep this pose as a key of a clip of your own (K)")
        .clicked()
        .then(|| editor.set_key());
    if let Some(ease) = editor.keyframes().map(|keyframes| keyframes.ease).filter(|_| ui.available_width() > 620.0) {
        let delete = ui.add_enabled(editor.key_here().is_some(), egui::Button::new("Delete key"));
        delete.clicked().then(|| editor.delete_key());
        let smooth = ui.selectable_label(ease == Ease::Smooth, "Smooth").on_hover_text("Ease between the keys");
        smooth.clicked().then(|| editor.set_ease(if ease == Ease::Smooth { Ease::Linear } else { Ease::Smooth }));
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
    let mut chosen = editor.playback.clip;
    let name = editor.clip().map_or(REST, |clip| &clip.name);
    let chooser = ui.allocate_ui(vec2(170.0, 22.0), |ui| {
        ComboBox::from_id_salt("clip").selected_text(name).width(170.0).truncate().show_ui(ui, |ui| {
            ui.selectable_value(&mut chosen, None, REST);
            for (index, clip) in editor.asset().clips.iter().enumerate() {
                ui.selectable_value(&mut chosen, Some(index), &clip.name);
            }
        })
    });
    chooser.inner.response.accessible_name("Clip");
    if chosen != editor.playback.clip {
        editor.choose_clip(chosen);
    }
}

fn position(ui: &mut Ui, editor: &mut Editor) {
    let Some((fps, seconds)) = editor.length() else { return };
    let mut frame = editor.frame();
    ui.add_space(6.0);
    ui.weak("frame");
    let box_ = DragValue::new(&mut frame).range(0..=editor.last_frame()).speed(0.25).update_while_editing(false);
    if ui.add_sized([52.0, 20.0], box_).accessible_name("Frame number").changed() {
        editor.go_to_frame(frame);
    }
    if editor.clip().is_some_and(|clip| editor.last_frame() > clip.last_frame()) {
        ui.weak(format!("{:.2} s", editor.playback.time));
        return;
    }
    if ui.available_width() > 310.0 {
        ui.weak(format!("of 0 to {}", editor.last_frame()));
    }
    if ui.available_width() > 440.0 {
        ui.add_space(6.0);
        ui.weak(format!("{:.2} of {:.2} s at {} fps", editor.playback.time, seconds, number(fps, 2)));
    }
}

fn options(ui: &mut Ui, editor: &mut Editor) {
    let mut follow = editor.follow;
    if editor.many().is_none()
        && ui.checkbox(&mut follow, "Follow root").on_hover_text("The camera goes along with the figure").changed()
    {
        editor.set_follow(follow);
    }
    ui.checkbox(&mut editor.playback.looping, "Loop");
    let speed = &mut editor.playback.speed;
    let chooser = ComboBox::from_id_salt("speed").selected_text(format!("{speed}×")).width(60.0).show_ui(ui, |ui| {
        SPEEDS.into_iter().for_each(|choice| _ = ui.selectable_value(speed, choice, format!("{choice}×")));
    });
    chooser.response.accessible_name("Speed");
}
