//! The transport controls and the ruler.

use egui::{Align, Align2, ComboBox, DragValue, FontId, Layout, Rect, Sense, Stroke, Ui, WidgetInfo, pos2, vec2};

use super::theme::ACCENT;
use super::widgets::Icon;
use crate::editor::Editor;
use crate::words::number;

const SPEEDS: [f64; 7] = [0.1, 0.25, 0.5, 1.0, 1.5, 2.0, 4.0];

pub fn show(ui: &mut Ui, editor: &mut Editor) {
    if editor.asset().clips.is_empty() {
        ui.weak("This file has no motion. Drop a clip on the window to play it.");
        return;
    }
    ui.horizontal(|ui| {
        transport(ui, editor);
        clip_chooser(ui, editor);
        position(ui, editor);
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| options(ui, editor));
    });
    ruler(ui, editor);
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
    let Some(clip) = editor.clip().cloned() else { return };
    let mut frame = editor.frame();
    ui.add_space(6.0);
    ui.weak("frame");
    let box_ = DragValue::new(&mut frame).range(0..=clip.last_frame()).speed(0.25).update_while_editing(false);
    if ui.add_sized([52.0, 20.0], box_).accessible_name("Frame number").changed() {
        editor.go_to_frame(frame);
    }
    if ui.available_width() > 310.0 {
        ui.weak(format!("of 0 to {}", clip.last_frame()));
    }
    if ui.available_width() > 440.0 {
        ui.add_space(6.0);
        ui.weak(format!("{:.2} of {:.2} s at {} fps", editor.playback.time, clip.seconds, number(clip.fps, 2)));
    }
}

fn options(ui: &mut Ui, editor: &mut Editor) {
    let mut follow = editor.follow;
    if ui.checkbox(&mut follow, "Follow root").on_hover_text("The camera goes along with the figure").changed() {
        editor.set_follow(follow);
    }
    ui.checkbox(&mut editor.playback.looping, "Loop");
    let speed = &mut editor.playback.speed;
    let chooser = ComboBox::from_id_salt("speed").selected_text(format!("{speed}×")).width(60.0).show_ui(ui, |ui| {
        SPEEDS.into_iter().for_each(|choice| _ = ui.selectable_value(speed, choice, format!("{choice}×")));
    });
    chooser.response.accessible_name("Speed");
}

fn ruler(ui: &mut Ui, editor: &mut Editor) {
    let Some(clip) = editor.clip().or(editor.asset().clips.get(editor.asset().default_clip().unwrap_or(0))).cloned()
    else {
        return;
    };
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), 28.0), Sense::click_and_drag());
    response.widget_info(|| WidgetInfo::slider(true, editor.frame() as f64, "Timeline"));
    let (track, last) = (rect.shrink2(vec2(8.0, 0.0)), clip.last_frame().max(1) as f32);
    if let Some(pointer) = response.interact_pointer_pos() {
        editor.go_to_frame(((pointer.x - track.left()) / track.width() * last).round().max(0.0) as usize);
    }

    let painter = ui.painter_at(rect);
    let x_of = |frame: f32| track.left() + track.width() * frame / last;
    let weak = ui.visuals().weak_text_color();
    painter.rect_filled(rect, 4, ui.visuals().extreme_bg_color);
    let round_steps = (0..12).flat_map(|power| [1, 2, 5].map(|digit| digit * 10_usize.pow(power)));
    let step_wider_than =
        |points: f32| round_steps.clone().find(|&step| step as f32 * track.width().max(1.0) / last >= points);
    let labelled = step_wider_than(56.0).unwrap_or(usize::MAX);
    let fine = [10, 5, 2].into_iter().find(|parts| labelled % parts == 0).map_or(labelled, |parts| labelled / parts);
    for frame in (0..=clip.last_frame()).step_by(fine) {
        let (x, is_labelled) = (x_of(frame as f32), frame % labelled == 0);
        let top = rect.bottom() - if is_labelled { 22.0 } else { 5.0 };
        painter.vline(x, top..=rect.bottom(), Stroke::new(1.0, weak.gamma_multiply(0.35)));
        if is_labelled && editor.playback.clip.is_some() && x < rect.right() - 30.0 {
            painter.text(pos2(x + 4.0, rect.top() + 5.0), Align2::LEFT_TOP, frame, FontId::proportional(11.0), weak);
        }
    }
    if editor.playback.clip.is_some() {
        let x = x_of((editor.playback.time * clip.fps) as f32);
        painter.rect_filled(Rect::from_x_y_ranges(rect.left()..=x, rect.y_range()), 4, ACCENT.gamma_multiply(0.10));
        painter.vline(x, rect.y_range(), Stroke::new(2.0, ACCENT));
    }
}
