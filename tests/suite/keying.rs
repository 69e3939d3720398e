//! Keys on the timeline, curves, trails and ghosts.

use egui::{Key, Modifiers, PointerButton, vec2};
use skelview::ui::{Dialog, Purpose, Request};

use crate::reach::PLANAR;
use crate::support::command::Folder;
use crate::support::panels::Panels;
use crate::support::*;

/// At rest on frame 0, with the elbow at 90° on frame 30.
fn with_two_keys() -> Panels {
    let mut panels = Panels::new(rig(PLANAR));
    panels.click("Set key");
    panels.type_into("Frame number", "30");
    panels.type_into("Value of elbow", "90");
    panels.key(Key::K);
    panels
}

fn elbow_on(panels: &mut Panels, frame: usize) -> f64 {
    panels.editor().go_to_frame(frame);
    panels.settle();
    panels.joint("elbow")
}

#[test]
fn keys_are_set_played_moved_deleted_and_undone() {
    let mut panels = with_two_keys();
    assert!(panels.editor().figure().edits().is_empty(), "a key takes the edits, so that it can play");
    assert_eq!([0, 15, 30, 45].map(|frame| elbow_on(&mut panels, frame)), [0.0, 45.0, 90.0, 90.0]);
    panels.click("Smooth");
    assert_close(elbow_on(&mut panels, 10), 30.0);

    // The ruler has 120 frames.
    let track = panels.rect("Timeline").shrink2(vec2(8.0, 7.0));
    panels.drag(
        track.left_bottom() + vec2(track.width() / 4.0, 0.0),
        vec2(track.width() / 2.0, 0.0),
        PointerButton::Primary,
    );
    assert_eq!(panels.editor().frame(), 90);
    assert_close(elbow_on(&mut panels, 10), 10.0);
    panels.press(Modifiers::COMMAND, Key::Z);
    assert_close(elbow_on(&mut panels, 10), 30.0);

    elbow_on(&mut panels, 0);
    panels.click("Delete key");
    assert_eq!(elbow_on(&mut panels, 0), 90.0);
    elbow_on(&mut panels, 30);
    panels.key(Key::Delete);
    assert!(panels.editor().asset().clips.is_empty());
}

#[test]
fn keys_are_asked_about_and_can_be_saved_as_a_clip_file_that_plays_the_same() {
    let (mut panels, folder) = (with_two_keys(), Folder::with(&[("arm.toml", PLANAR)]));
    panels.interface().requests.push(Request::Quit);
    assert!(!panels.serve());
    assert!(
        matches!(panels.interface().dialog.take(), Some(Dialog::Question { text, .. }) if text.contains("Save your"))
    );

    panels.interface().requests.push(Request::Chosen(Purpose::SaveClips, folder.path("arm.toml")));
    panels.interface().requests.push(Request::Typed(Purpose::SaveClips, folder.path("bend")));
    panels.serve();
    assert_eq!(folder.text("arm.toml"), PLANAR);
    // Smooth between two keys is 3t² − 2t³.
    assert_close(
        folder.json("pose arm.toml --motion bend.toml --time 0.25")["joints"]["elbow"].as_f64().unwrap(),
        14.0625,
    );

    let mut again = Panels::new(rig(PLANAR));
    again.interface().requests.push(Request::Chosen(Purpose::Open, folder.path("bend.toml")));
    again.serve_until(|panels| panels.editor().file().keyframes().is_some());
    assert!(
        !again.editor().file().is_unsaved() && again.editor().file().keyframes() == panels.editor().file().keyframes()
    );
}

#[test]
fn keying_never_changes_a_clip_of_the_file() {
    let mut panels = Panels::new(read("leg.bvh", leg_bvh(&LEG_ROWS)));
    let captured = panels.editor().asset().clips[0].clone();
    for frame in [1, 2] {
        let clip = panels.editor().asset().clip_named("leg").ok();
        panels.editor().choose_clip(clip);
        panels.editor().go_to_frame(frame);
        panels.key(Key::K);
    }
    let asset = panels.editor().asset().clone();
    assert_eq!((asset.clips.len(), &asset.clips[1]), (2, &captured));
    assert_near(place(&asset, "Shin_end", Some(0.0), &[]), [200.0, 90.0, 0.0]);
    assert_near(place(&asset, "Shin_end", Some(0.5), &[]), [210.0, 45.0, -47.5]);
}

#[test]
fn an_imported_clip_has_curves_trails_and_ghosts() {
    let mut panels = Panels::new(read("leg.bvh", leg_bvh(&LEG_ROWS)));
    panels.editor().go_to_frame(1);
    for label in ["Node Shin_end", "Trail", "Node Thigh", "Curves", "ghosts"] {
        panels.click(label);
    }
    assert!(panels.has("Plot of Thigh.x 0, Thigh.y 0, Thigh.z 90"));
    assert_eq!(panels.editor().trail_names(), ["Thigh", "Shin_end"]);
    let shot = panels.editor().render_scene();
    let ghosts: Vec<f64> =
        shot.objects.iter().filter(|part| part.opacity < 1.0).map(|part| part.posed().pose()[0]).collect();
    assert_eq!(ghosts, [0.0, 200.0]);
}

#[test]
fn poses_from_a_captured_clip_are_joined_the_short_way_round() {
    let mut panels =
        Panels::new(read("leg.bvh", leg_bvh(&["0 90 0 0 0 10 0 0 0 0 0 0", "0 90 0 0 0 700 0 0 0 0 0 0"])));
    for frame in [0, 1] {
        let clip = panels.editor().asset().clip_named("leg").ok();
        panels.editor().choose_clip(clip);
        panels.editor().go_to_frame(frame);
        panels.key(Key::K);
    }
    assert_close(panels.joint("Hips.y"), -20.0);
}
