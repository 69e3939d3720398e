use egui::{Key, Modifiers, PointerButton, vec2};
use skelview::glam::DVec3;
use skelview::math::Axis;
use skelview::ui::{Dialog, Purpose, Request};

use crate::support::panels::Panels;
use crate::support::{LEG_ROWS, assert_close, assert_near, leg_bvh, read, rig};

fn leg() -> Panels {
    Panels::new(read("leg.bvh", leg_bvh(&LEG_ROWS)))
}

#[test]
fn the_humanoid_opens_at_rest_and_then_asks_for_no_frames() {
    let mut panels = Panels::example("humanoid");
    assert_eq!((panels.editor().figure().clip_index(), panels.editor().playback.playing), (None, false));
    assert_eq!(panels.0.run(), 1);
}

#[test]
fn a_slider_stops_at_its_limits_and_one_drag_is_one_undo() {
    let mut panels = Panels::example("humanoid");
    let camera = panels.editor().viewport.camera;
    panels.type_into("Search joints", "larm/elbow");
    panels.drag(panels.rect("larm/elbow").center(), vec2(-400.0, 0.0), PointerButton::Primary);
    assert_eq!((panels.joint("larm/elbow"), panels.editor().viewport.camera), (-150.0, camera));
    panels.press(Modifiers::COMMAND, Key::Z);
    assert_eq!(panels.joint("larm/elbow"), -10.0);
    panels.press(Modifiers::COMMAND | Modifiers::SHIFT, Key::Z);
    assert_eq!(panels.joint("larm/elbow"), -150.0);
}

#[test]
fn values_can_be_typed_and_reset() {
    let mut panels = Panels::example("humanoid");
    panels.type_into("Value of waist", "0.5rad");
    panels.type_into("Value of bow", "135");
    assert_close(panels.joint("waist"), 28.647_889_756);
    assert_eq!(panels.joint("bow"), 135.0, "past its limit, but used as given");
    assert_eq!(panels.editor().viewport.camera.phi, 76.0, "typed digits are not view keys");
    panels.click("Reset waist");
    assert_eq!((panels.joint("waist"), panels.joint("bow")), (0.0, 135.0));
    panels.click("Reset all");
    assert!(panels.editor().figure().edits().is_empty());
}

#[test]
fn a_slider_overrides_its_joint_alone_during_playback() {
    let mut panels = leg();
    assert!(panels.editor().playback.playing, "a motion file starts playing");
    assert!(panels.editor().figure().edits().is_empty(), "showing a slider must not set it");
    panels.type_into("Value of Thigh.z", "10");
    panels.advance(0.25);
    panels.settle();
    assert_eq!((panels.joint("Thigh.z"), panels.joint("Hips.tx")), (10.0, 50.0));
    panels.click("Reset Thigh.z");
    assert_close(panels.joint("Thigh.z"), 45.0);
}

#[test]
fn the_timeline_steps_scrubs_loops_and_changes_speed() {
    let mut panels = leg();
    panels.key(Key::Period);
    assert_eq!((panels.editor().frame(), panels.editor().playback.playing), (1, false));
    panels.click("Previous frame");
    panels.key(Key::Comma);
    assert_eq!(panels.editor().frame(), 2, "stepping wraps while the clip loops");
    panels.drag(panels.rect("Timeline").left_center() + vec2(9.0, 0.0), vec2(600.0, 0.0), PointerButton::Primary);
    assert_eq!(panels.editor().playback.time, 0.5);

    panels.click("Speed");
    panels.click("2×");
    panels.key(Key::Space);
    panels.advance(0.3);
    assert_close(panels.editor().playback.time, 0.1);
    panels.click("Loop");
    panels.advance(5.0);
    assert_eq!((panels.editor().playback.time, panels.editor().playback.playing), (1.0, false));
}

#[test]
fn the_clip_chooser_plays_a_clip_and_returns_to_rest() {
    let mut panels = Panels::example("humanoid");
    panels.click("Clip");
    panels.click("wave");
    assert_eq!((panels.editor().figure().clip_index(), panels.editor().playback.playing), (Some(1), true));
    panels.click("Clip");
    panels.click("Rest pose");
    assert_eq!(panels.editor().figure().clip_index(), None);
}

#[test]
fn the_camera_follows_a_figure_that_travels() {
    let mut panels = leg();
    let start = panels.editor().viewport.camera.target;
    panels.key(Key::End);
    let metres = panels.editor().figure().placement().unit;
    assert_near(panels.editor().viewport.camera.target - start, [200.0 * metres, 2.5 * metres, 0.0]);
    panels.click("Follow root");
    let target = panels.editor().viewport.camera.target;
    panels.key(Key::Home);
    assert_eq!(panels.editor().viewport.camera.target, target);
}

#[test]
fn the_mouse_and_the_keys_steer_the_camera() {
    let mut panels = Panels::example("humanoid");
    let (middle, start) = (panels.rect("Viewport").center() - vec2(250.0, 0.0), panels.editor().viewport.camera);
    panels.drag(middle, vec2(100.0, 40.0), PointerButton::Primary);
    let orbited = panels.editor().viewport.camera;
    assert!(orbited.theta < start.theta - 20.0 && orbited.phi < start.phi - 5.0 && orbited.target == start.target);

    // A pan keeps the point that was at the target under the pointer.
    panels.drag(middle, vec2(80.0, -40.0), PointerButton::Secondary);
    let view = panels.editor().view();
    let pixel = view.pixel_from_clip(view.clip_from_world() * start.target.extend(1.0)).unwrap();
    assert!((pixel - view.size / 2.0).abs_diff_eq([80.0, -40.0].into(), 0.5), "{pixel}");

    panels.0.event(egui::Event::Zoom(2.0));
    panels.settle();
    assert_close(panels.editor().viewport.camera.distance, start.distance / 2.0);
    for (key, angles) in [(Key::Num1, (-90.0, 90.0)), (Key::Num3, (0.0, 90.0)), (Key::Num7, (-90.0, 0.0))] {
        panels.key(key);
        assert_eq!((panels.editor().viewport.camera.theta, panels.editor().viewport.camera.phi), angles);
    }
    panels.key(Key::Num5);
    assert!(panels.editor().viewport.camera.orthographic);
}

#[test]
fn selecting_in_the_tree_lets_f_frame_that_node() {
    let mut panels = Panels::example("humanoid");
    panels.click("Node head");
    panels.key(Key::F);
    assert!(panels.editor().viewport.camera.target.distance(DVec3::new(0.0, 0.0, 1.6)) < 0.1);
    panels.click("Fold torso");
    assert!(!panels.has("Node head") && panels.has("Node hips"));
}

#[test]
fn searching_narrows_the_sliders_and_a_follower_has_none() {
    let mut panels = Panels::example("humanoid");
    panels.type_into("Search joints", "KNEE");
    assert!(panels.has("lleg/knee") && panels.has("rleg/knee") && !panels.has("larm/elbow"));
    let panels = Panels::new(rig(r#"[[node]]
        name = "n"
        steps = [{ hinge = "lead", axis = "x" }, { hinge = "echo", axis = "y", follows = { joint = "lead" } }]"#));
    assert!(panels.has("lead") && !panels.has("echo"));
}

#[test]
fn the_up_axis_and_the_unit_can_be_changed() {
    let mut panels = leg();
    panels.click("Z up");
    panels.click("Unit");
    panels.click("millimetres");
    assert_eq!(panels.editor().figure().placement().up, Axis::Z);
    assert_near(panels.editor().posed().worlds()[0].translation, [0.0, 0.09, 0.0]);
}

#[test]
fn opening_another_file_keeps_an_unsaved_pose_within_undo() {
    let mut panels = Panels::example("humanoid");
    panels.type_into("Value of waist", "20");
    panels.open(read("leg.bvh", leg_bvh(&LEG_ROWS)));
    panels.settle();
    assert!(panels.has("Thigh.z") && !panels.editor().file().is_unsaved());
    panels.press(Modifiers::COMMAND, Key::Z);
    assert_eq!((panels.joint("waist"), panels.editor().file().is_unsaved()), (20.0, true));
}

#[test]
fn a_drop_and_the_shortcuts_make_requests() {
    #[derive(Debug)]
    struct Dropped;
    impl egui::DroppedFile for Dropped {
        fn path(&self) -> &std::path::Path {
            "walk.bvh".as_ref()
        }
        fn bytes(&self) -> Result<Vec<u8>, String> {
            Err("the app reads the path".into())
        }
    }
    let mut panels = Panels::example("humanoid");
    panels.0.input_mut().dropped_files.push(std::sync::Arc::new(Dropped));
    panels.settle();
    // This one comes while Ctrl is down.
    panels.0.input_mut().dropped_files.push(std::sync::Arc::new(Dropped));
    panels.press(Modifiers::COMMAND, Key::O);
    let paths = vec![std::path::PathBuf::from("walk.bvh")];
    let expected = [Request::Drop(paths.clone()), Request::Add(paths), Request::Choose(Purpose::Open)];
    assert_eq!(panels.interface().requests, expected);
    panels.key(Key::Questionmark);
    assert_eq!(panels.interface().dialog, Some(Dialog::Keys));
}

#[test]
fn a_change_of_scale_factor_changes_the_pictures_pixels() {
    let mut panels = Panels::example("humanoid");
    panels.0.set_pixels_per_point(2.0);
    panels.settle();
    let points = panels.interface().viewport_rect.unwrap().size();
    assert_eq!(panels.editor().viewport.size.to_array(), [points.x, points.y].map(|side| 2.0 * f64::from(side)));
}

#[test]
fn escape_cancels_a_typed_value_and_closes_a_menu() {
    let mut panels = Panels::example("humanoid");
    panels.click("Value of waist");
    panels.0.event(egui::Event::Text("45".into()));
    panels.key(Key::Escape);
    assert!(panels.editor().figure().edits().is_empty());
    panels.click("Clip");
    panels.key(Key::Escape);
    assert!(!panels.has("wave"));
}

#[test]
fn a_panel_is_resized_from_either_side_of_its_edge() {
    for offset in [-2.0, 2.0] {
        let mut panels = Panels::example("humanoid");
        let (camera, before) = (panels.editor().viewport.camera, panels.rect("Viewport"));
        panels.drag(before.left_center() + vec2(offset, 0.0), vec2(80.0 - offset, 0.0), PointerButton::Primary);
        panels.drag(before.right_center() + vec2(offset, 0.0), vec2(-50.0 - offset, 0.0), PointerButton::Primary);
        let after = panels.rect("Viewport");
        assert_eq!((after.left() - before.left(), after.right() - before.right()), (80.0, -50.0));
        assert_eq!(panels.editor().viewport.camera, camera);
    }
}
