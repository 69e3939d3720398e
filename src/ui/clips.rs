//! Choosing a clip, and making, renaming and deleting one's own.

use egui::{Button, ComboBox, PopupCloseBehavior, Ui, vec2};

use super::widgets::text_field;
use super::{Notice, Request};
use crate::editor::Editor;
use crate::formats::file_name;
use crate::rig::{Asset, Clip};

const REST: &str = "Rest pose";
/// In points.
const HEIGHT: f32 = 22.0;
const NAME_FIELD_WIDTH: f32 = 130.0;
const TALLEST_LIST: f32 = 420.0;

/// With its file, if another clip has the same name.
fn entry_name(clip: &Clip, asset: &Asset) -> String {
    let is_repeated = asset.clips.iter().filter(|other| other.name == clip.name).count() > 1;
    match clip.origin.motion_file() {
        Some(path) if is_repeated => format!("{} ({})", clip.name, file_name(path)),
        _ => clip.name.clone(),
    }
}

pub fn chooser(ui: &mut Ui, editor: &mut Editor, width: f32, notice: &mut Option<Notice>, requests: &mut Vec<Request>) {
    let name = editor.figure().clip().map_or(REST.into(), |clip| entry_name(clip, editor.asset()));
    let list = ComboBox::from_id_salt("clip").selected_text(name).width(width).height(TALLEST_LIST).truncate();
    let list = list.close_behavior(PopupCloseBehavior::CloseOnClickOutside);
    let shown = ui.allocate_ui(vec2(width, HEIGHT), |ui| {
        list.show_ui(ui, |ui| {
            own_clip_tools(ui, editor, notice);
            let has_several = editor.asset().clips.iter().filter(|clip| clip.has_motion()).count() > 1;
            if has_several
                && editor.document().figures().len() == 1
                && ui.add(Button::new("Show all clips in a grid").frame_when_inactive(false)).clicked()
            {
                requests.push(Request::ShowAllClips);
                ui.close();
            }
            ui.separator();
            entries(ui, editor);
        })
    });
    shown.inner.response.accessible_name("Clip");
}

fn entries(ui: &mut Ui, editor: &mut Editor) {
    let (asset, playing) = (editor.figure().asset().clone(), editor.figure().clip_index());
    let clips = asset.clips.iter().enumerate().map(|(index, clip)| (Some(index), Some(clip)));
    for (index, clip) in [(None, None)].into_iter().chain(clips) {
        let mut entry =
            ui.selectable_label(index == playing, clip.map_or(REST.into(), |clip| entry_name(clip, &asset)));
        if let Some(path) = clip.and_then(|clip| clip.origin.motion_file()) {
            entry = entry.on_hover_text(format!("From {}", path.display()));
        }
        if entry.clicked() {
            if index != playing {
                editor.choose_clip(index);
            }
            ui.close();
        }
    }
}

fn own_clip_tools(ui: &mut Ui, editor: &mut Editor, notice: &mut Option<Notice>) {
    if let Some(clip) = editor.figure().clip().cloned()
        && editor.file().can_change_clip()
    {
        ui.horizontal(|ui| {
            ui.label("Name");
            if let Some(name) = text_field(ui, "Clip name", &clip.name, NAME_FIELD_WIDTH) {
                if let Err(error) = editor.edit(|file| file.rename_clip(&name)) {
                    *notice = Some(Notice::Failed(error.message.replace('`', "")));
                }
                ui.close();
            }
        });
        if ui.add(Button::new("Delete this clip").frame_when_inactive(false)).clicked() {
            editor.edit(|file| file.delete_clip());
            *notice = Some(Notice::Done(format!("Deleted the clip \"{}\". Ctrl+Z brings it back.", clip.name)));
            ui.close();
        }
    }
    let new = ui.add(Button::new("New clip").frame_when_inactive(false));
    if new.on_hover_text("Start another clip, with this pose as its first key").clicked() {
        editor.start_clip();
        ui.close();
    }
}
