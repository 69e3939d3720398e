//! The Build workspace and the tree, driven as a user would.

use egui::{Key, Modifiers, PointerButton, Pos2, vec2};
use skelview::glam::{DVec3, dvec3};
use skelview::ui::{Notice, Purpose, Request};

use crate::support::command::Folder;
use crate::support::panels::Panels;
use crate::support::*;

fn new_rig() -> Panels {
    let mut panels = Panels::example("humanoid");
    panels.click("File");
    panels.click("New");
    panels.serve();
    panels
}

/// `limb` is 0.4 long and stands on the origin, and `limb2`, which is selected, stands on it.
fn two_limbs() -> Panels {
    let mut panels = new_rig();
    panels.click("Add limb");
    panels.key(Key::A);
    panels
}

fn text(panels: &mut Panels) -> String {
    panels.editor().asset().source.as_ref().unwrap().text.clone()
}

fn selected(panels: &mut Panels) -> String {
    let editor = panels.editor();
    editor.rig().nodes()[editor.selection.node.unwrap()].name.clone()
}

/// Of a point in the file's axes, which have y up.
fn on_screen(panels: &mut Panels, point: DVec3) -> Pos2 {
    panels.place_of(dvec3(point.x, -point.z, point.y))
}

/// A point on the handle with this name, and the same in the file's axes.
fn grip(panels: &mut Panels, name: &str) -> (Pos2, DVec3) {
    let control = panels.editor().build.handles().iter().find(|handle| handle.name == name).unwrap().control;
    let point = if control.handle.is_turn { control.point_at(30.0) } else { control.outline()[1] };
    (panels.place_of(point), dvec3(point.x, point.z, -point.y))
}

fn drag_handle(panels: &mut Panels, name: &str, to: impl FnOnce(DVec3) -> DVec3) {
    let (from, point) = grip(panels, name);
    let to = on_screen(panels, to(point));
    panels.drag(from, to - from, PointerButton::Primary);
}

#[test]
fn a_new_rig_is_built_keyed_saved_and_reopened() {
    let (mut panels, folder) = (new_rig(), Folder::new());
    for (name, length) in [("base", "0.1"), ("arm", "0.5"), ("shade", "0.2")] {
        panels.click("Add limb");
        panels.type_into("Node name", name);
        panels.type_into("shape 1 length", length);
    }
    panels.key(Key::K);
    for _ in 0..15 {
        panels.key(Key::Period);
    }
    panels.type_into("Value of arm", "90");
    panels.key(Key::K);
    panels.request(Request::Quit);
    assert!(panels.has("Save your changes to untitled?") && panels.editor().file().rig_path().is_none());
    panels.click("Cancel");

    // As the file dialog answers. From then on, Save needs none.
    panels.request(Request::Chosen(Purpose::SaveRig, folder.path("lamp.toml")));
    panels.click("Node shade");
    panels.type_into("Node name", "bulb");
    panels.press(Modifiers::COMMAND, Key::S);
    panels.serve();
    assert!(!panels.editor().file().is_unsaved());

    let lamp = open(&folder, "lamp.toml");
    assert_near(place(&lamp, "bulb", Some(0.0), &[]), [0.0, 0.6, 0.0]);
    assert_near(place(&lamp, "bulb", Some(0.5), &[]), [-0.5, 0.1, 0.0]);
    let mut again = Panels::example("humanoid");
    again.request(Request::OpenAll(vec![folder.path("lamp.toml")]));
    again.serve_until(|panels| panels.has("Node bulb"));
    again.key(Key::End);
    assert_close(again.joint("arm"), 90.0);
}

#[test]
fn an_untitled_rig_comes_back_after_a_crash_and_still_has_no_file() {
    let folder = Folder::new();
    let mut panels = two_limbs();
    panels.recover_in(folder.path("state"));
    panels.type_into("Value of limb2", "30");
    panels.key(Key::K);
    panels.serve();
    let before = text(&mut panels);
    drop(panels);

    let mut panels = Panels::example("humanoid");
    panels.recover_in(folder.path("state"));
    panels.click("Restore");
    panels.serve_until(|panels| panels.has("Node limb2"));
    assert_eq!((text(&mut panels), panels.joint("limb2")), (before, 30.0));
    let file = panels.editor().file();
    assert!(file.rig_path().is_none() && file.has_unsaved_rig() && panels.has("Add limb"));
}

#[test]
fn handles_move_turn_and_size_and_each_drag_is_one_step_of_undo() {
    let mut panels = two_limbs();
    let before = text(&mut panels);
    drag_handle(&mut panels, "x", |point| point + 0.2 * DVec3::X);
    assert_mentions(&text(&mut panels), &["{ translate = [0.2, 0.4, 0] }"]);

    panels.click("Turn tool");
    let (centre, turn) = (dvec3(0.2, 0.4, 0.0), skelview::glam::DQuat::from_rotation_z(40_f64.to_radians()));
    drag_handle(&mut panels, "z", |point| centre + turn * (point - centre));
    assert_mentions(&text(&mut panels), &["{ rotate = 40, axis = \"z\" }"]);

    panels.click("Node limb");
    panels.key(Key::S);
    drag_handle(&mut panels, "length", |point| point - 0.1 * DVec3::Y);
    assert_mentions(&text(&mut panels), &["capsule = [0.028, 0.3]", "[0, 0.15, 0]"]);

    panels.click("Handles on shape 1");
    panels.key(Key::W);
    drag_handle(&mut panels, "x", |point| point - 0.1 * DVec3::X);
    assert_mentions(&text(&mut panels), &["[-0.1, 0.15, 0]"]);

    for _ in 0..4 {
        panels.press(Modifiers::COMMAND, Key::Z);
    }
    assert_eq!(text(&mut panels), before);
}

#[test]
fn a_step_has_handles_of_its_own_and_escape_takes_a_drag_back() {
    let mut panels = Panels::new(rig("[[node]]\nname = 'a'\nshapes = [{ sphere = 1 }]\n\
        steps = [{ rotate = 90, axis = 'z' }, { scale = 2 }, { translate = [0, 0, 0] }]"));
    panels.key(Key::B);
    panels.click("Handles on step 3");
    // The step's x is the file's y, at twice the size.
    drag_handle(&mut panels, "x", |point| point + DVec3::Y);
    let moved = text(&mut panels);
    assert_mentions(&moved, &["translate = [0.5, 0, 0]"]);

    let (from, _) = grip(&mut panels, "x");
    panels.button(from, PointerButton::Primary, true);
    panels.0.hover_at(from + vec2(0.0, 40.0));
    panels.settle();
    assert_ne!(text(&mut panels), moved);
    panels.key(Key::Escape);
    panels.button(from + vec2(0.0, 60.0), PointerButton::Primary, false);
    assert!(text(&mut panels) == moved && panels.editor().selection.node.is_some());
}

#[test]
fn keys_and_the_pose_follow_joints_that_mirroring_and_parts_rename() {
    let mut panels = two_limbs();
    panels.click("Mirror node");
    panels.click("Along x");
    assert!(matches!(&panels.interface().notice, Some(Notice::Failed(why)) if why.contains("hidden")));
    panels.type_into("node rotation z", "-45");
    panels.type_into("Value of limb2", "30");
    panels.key(Key::K);
    panels.click("Make part");
    panels.click("Mirror node");
    panels.click("Along x");
    assert_eq!([panels.joint("left_limb2/limb2"), panels.joint("right_limb2/limb2")], [30.0, 0.0]);
    panels.key(Key::M);
    assert_eq!([panels.joint("left_limb2/limb2"), panels.joint("right_limb2/limb2")], [0.0, 30.0]);
}

#[test]
fn the_tree_reparents_by_dragging_and_has_a_menu() {
    let mut panels = two_limbs();
    panels.click("Node limb");
    panels.type_into("node rotation z", "90");
    let from = panels.rect("Node limb2").center();
    panels.drag(from, panels.rect("Node root").center() - from, PointerButton::Primary);
    let asset = panels.editor().asset().clone();
    assert_eq!(asset.rig.nodes()[asset.rig.node_named("limb2").unwrap()].parent, Some(0));
    assert_rows(
        world(&asset, "limb2", None, &[]),
        [[0.0, -1.0, 0.0, -0.4], [1.0, 0.0, 0.0, 0.0], [0.0, 0.0, 1.0, 0.0]],
    );

    let row = panels.rect("Node limb").center();
    for is_down in [true, false] {
        panels.button(row, PointerButton::Secondary, is_down);
    }
    panels.settle();
    panels.click("Rename");
    panels.0.event(egui::Event::Text("post".into()));
    panels.key(Key::Enter);
    assert!(panels.has("Node post") && panels.has("Value of post") && !panels.has("Node limb"));
    panels.click("Node limb2");
    panels.key(Key::Delete);
    assert!(panels.has("Node post") && !panels.has("Node limb2"));
}

#[test]
fn arrow_keys_walk_and_fold_the_tree() {
    let mut panels = Panels::example("crane");
    panels.click("Viewer");
    panels.click("Node cab");
    for (key, node, shows_jib) in [
        (Key::ArrowDown, "boom", true),
        (Key::ArrowLeft, "boom", false),
        (Key::ArrowDown, "boom", false),
        (Key::ArrowLeft, "cab", false),
        (Key::ArrowRight, "boom", false),
        (Key::ArrowRight, "boom", true),
        (Key::ArrowRight, "jib", true),
        (Key::ArrowUp, "boom", true),
    ] {
        panels.key(key);
        assert_eq!((selected(&mut panels).as_str(), panels.has("Node jib")), (node, shows_jib), "{key:?}");
    }
}
