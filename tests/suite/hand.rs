//! Picking, the gizmo and drags on the figure.

use egui::{Key, Modifiers, PointerButton, Pos2, vec2};
use skelview::editor::{Editor, Hover};
use skelview::glam::{DVec2, DVec3, dvec2, dvec3};
use skelview::math::Camera;
use skelview::rig::Asset;

use crate::support::gltf::Gltf;
use crate::support::panels::Panels;
use crate::support::*;

/// Looking down on a Z-up rig: x is to the right, y is up, and a metre is 100 pixels.
fn from_above(asset: Asset) -> Editor {
    let mut editor = Editor::new(asset);
    editor.refresh();
    editor.viewport.camera =
        Camera { theta: -90.0, phi: 0.0, distance: 3.0, fov: 90.0, orthographic: true, ..Camera::default() };
    editor
}

fn pixel(x: f64, y: f64) -> DVec2 {
    dvec2(400.0 + 100.0 * x, 300.0 - 100.0 * y)
}

fn node_at(editor: &Editor, pixel: DVec2) -> Option<&str> {
    let Hover::Figure(hit) = editor.under(pixel)? else { panic!("a control is in the way") };
    Some(&editor.rig().nodes()[hit.node].name)
}

#[test]
fn the_nearest_shape_under_the_pointer_is_picked() {
    let node = |name: &str, z: f64, shape: &str| {
        format!("[[node]]\nname = \"{name}\"\nsteps = [{{ translate = [0, 0, {z}] }}]\nshapes = [{{ {shape} }}]\n")
    };
    let ring = "torus = [1, 0.2], steps = [{ rotate = 90, axis = \"x\" }]";
    let editor =
        from_above(rig(&format!("up = \"z\"\n{}{}", node("plate", 0.0, "box = [4, 1, 0.1]"), node("ring", 1.0, ring))));
    let picked =
        [(0.0, 0.0), (1.0, 0.0), (1.5, 0.0), (0.0, 1.0), (0.0, 0.65)].map(|(x, y)| node_at(&editor, pixel(x, y)));
    assert_eq!(picked, [Some("plate"), Some("ring"), Some("plate"), Some("ring"), None]);
    let Some(Hover::Figure(hit)) = editor.under(pixel(0.3, 0.2)) else { panic!() };
    assert_near(hit.point, [0.3, 0.2, 0.05]);
}

#[test]
fn a_bone_belongs_to_the_node_that_turns_it_and_a_skin_to_its_heaviest_bone() {
    let arm = from_above(rig(crate::reach::PLANAR));
    let picked = [(0.5, 0.03), (1.5, 0.0), (2.0, 0.0), (0.5, 0.3)].map(|(x, y)| node_at(&arm, pixel(x, y)));
    assert_eq!(picked, [Some("upper"), Some("lower"), Some("tip"), None]);

    let mut asset = read("strip.glb", Gltf::skinned_strip().glb());
    asset.placement.up = skelview::math::SignedAxis::Z;
    let bones = asset.rig.shapes().next().unwrap().mesh().unwrap().skin.clone();
    let names: Vec<String> = bones.iter().map(|bone| asset.rig.nodes()[bone.node].name.clone()).collect();
    let strip = from_above(asset);
    assert_eq!([0.1, 3.9].map(|y| node_at(&strip, pixel(0.0, y))), [Some(&*names[0]), Some(&*names[1])]);
}

fn jointed(above: &str, joint: &str) -> Editor {
    let shape = "shapes = [{ sphere = 0.05, steps = [{ translate = [2, 0, 0] }] }]";
    let mut editor =
        from_above(rig(&format!("up = \"z\"\n[[node]]\nname = \"n\"\nsteps = [{above}, {joint}]\n{shape}")));
    editor.selection.node = Some(0);
    editor
}

#[test]
fn a_ring_turns_its_joint_so_that_the_limb_stays_under_the_pointer() {
    let hinge = "{ hinge = \"a\", axis = \"z\", min = -100, max = 100 }";
    // From the x axis to the diagonal. A scale of 2 along x makes that atan(2) in the joint's own frame.
    for (above, expected) in
        [("{ scale = 1 }", 45.0), ("{ reflect = \"y\" }", -45.0), ("{ scale = [2, 1, 1] }", 2_f64.atan().to_degrees())]
    {
        let mut editor = jointed(above, hinge);
        assert!(editor.grab(pixel(0.62, 0.0)));
        editor.drag_to(pixel(1.0, 1.0), false);
        assert_close(editor.joint_value(0), expected);
    }
    let mut editor = jointed("{ scale = 1 }", hinge);
    editor.grab(pixel(0.62, 0.0));
    for (x, y, snaps, expected) in [(1.0, 0.5, true, 30.0), (-1.0, 0.1, false, 100.0), (0.0, 1.0, false, 90.0)] {
        editor.drag_to(pixel(x, y), snaps);
        assert_close(editor.joint_value(0), expected);
    }
    assert!(editor.cancel_drag() && editor.figure().edits().is_empty());
}

#[test]
fn the_gizmo_has_just_the_joints_freedoms_at_one_size_on_screen() {
    let kinds = |above: &str, joint: &str| -> Vec<bool> {
        jointed(above, joint).gizmo().iter().map(|control| control.handle.is_turn).collect()
    };
    assert_eq!(kinds("{ scale = 1 }", "{ ball = \"b\" }"), [true; 3]);
    assert_eq!(kinds("{ scale = 0 }", "{ ball = \"b\" }"), [true; 0]);
    assert_eq!(
        kinds("{ slide = \"s\", axis = \"x\" }", "{ hinge = \"h\", axis = \"z\", follows = { joint = \"s\" } }"),
        [false]
    );

    let mut editor = jointed("{ scale = 7 }", "{ hinge = \"a\", axis = \"z\" }");
    for (distance, orthographic) in [(3.0, true), (3.0, false), (80.0, false)] {
        editor.viewport.camera = Camera { distance, orthographic, ..editor.viewport.camera };
        assert_close(editor.view().pixel(editor.gizmo()[0].point_at(33.0)).unwrap().distance(pixel(0.0, 0.0)), 62.0);
    }
}

#[test]
fn an_arrow_slides_in_the_joints_own_unit_and_an_edge_on_ring_still_turns() {
    let mut editor = jointed("{ scale = [-4, 1, 1] }", "{ slide = \"s\", axis = \"x\" }");
    assert!(editor.grab(pixel(-0.5, 0.0)));
    editor.drag_to(pixel(-1.5, 0.7), false);
    assert_close(editor.joint_value(0), 0.25);

    // A turn about y takes the top of the ring toward +x, one radian for each radius.
    let mut editor = jointed("{ scale = 1 }", "{ hinge = \"a\", axis = \"y\" }");
    assert!(editor.grab(pixel(0.0, 0.0)));
    editor.drag_to(pixel(0.62, 0.0), false);
    assert!((editor.joint_value(0) - 57.3).abs() < 1.0);
}

pub fn origin(panels: &mut Panels, node: &str) -> DVec3 {
    let editor = panels.editor();
    editor.posed().worlds()[editor.rig().node_named(node).unwrap()].translation
}

/// Where a point of a node is in the window.
pub fn on_screen(panels: &mut Panels, node: &str, point: DVec3) -> Pos2 {
    let (corner, editor) = (panels.rect("Viewport").min, panels.editor());
    let pixel = editor
        .posed()
        .trace(editor.rig().node_named(node).unwrap(), point.extend(1.0), &editor.view(), Default::default())
        .pixel
        .unwrap();
    corner + vec2(pixel.x as f32, pixel.y as f32)
}

pub const PALM: DVec3 = dvec3(0.0, -0.07, 0.0);

#[test]
fn dragging_a_hand_moves_its_arm_alone_as_one_step_of_undo() {
    let mut panels = Panels::example("humanoid");
    let (start, camera) = (on_screen(&mut panels, "larm/hand", PALM), panels.editor().viewport.camera);
    panels.0.hover_at(start);
    panels.settle();
    let hand = panels.editor().rig().find_node("larm/hand");
    assert_eq!(panels.editor().pose_tool.hovered_node(), hand);

    panels.drag(start, vec2(60.0, -150.0), PointerButton::Primary);
    assert!(on_screen(&mut panels, "larm/hand", PALM).distance(start + vec2(60.0, -150.0)) < 12.0);
    let editor = panels.editor();
    assert_eq!((editor.selection.node, editor.viewport.camera), (hand, camera));
    assert!(editor.figure().edits().keys().all(|&joint| editor.rig().joints()[joint].name.starts_with("larm/")));
    assert!(panels.has("larm/wrist.x"));
    panels.press(Modifiers::COMMAND, Key::Z);
    assert!(panels.editor().figure().edits().is_empty() && !panels.editor().workspace().can_undo());

    panels.key(Key::Escape);
    panels.button(start, PointerButton::Primary, true);
    for step in [20.0, 80.0] {
        panels.0.hover_at(start - vec2(0.0, step));
        panels.settle();
    }
    assert!(!panels.editor().figure().edits().is_empty());
    panels.key(Key::Escape);
    panels.button(start - vec2(90.0, 90.0), PointerButton::Primary, false);
    assert!(panels.editor().figure().edits().is_empty() && panels.editor().viewport.camera == camera);
}

#[test]
fn a_longer_chain_bends_the_body_too() {
    let mut panels = Panels::example("humanoid");
    panels.click("Node larm/hand");
    panels.type_into("Chain length", "4");
    let start = on_screen(&mut panels, "larm/hand", PALM);
    panels.drag(start, vec2(250.0, -100.0), PointerButton::Primary);
    assert!(panels.joint("lean") < -5.0 && panels.joint("sway") == 0.0);
}

#[test]
fn the_tools_stay_inside_a_narrow_viewport() {
    let mut panels = Panels::example("humanoid");
    panels.click("Node larm/hand");
    for width in [1280.0, 900.0, 820.0, 760.0] {
        panels.0.set_size(vec2(width, 720.0));
        panels.settle();
        let viewport = panels.rect("Viewport");
        for tool in ["Pin", "Tip", "Trail", "Chain length"] {
            assert!(viewport.contains_rect(panels.rect(tool)), "{tool} is outside {viewport:?}");
        }
    }
}

#[test]
fn pinned_feet_stay_planted_while_the_hips_move() {
    let mut panels = Panels::example("humanoid");
    let feet = ["lleg/foot", "rleg/foot"].map(|foot| {
        panels.click(&format!("Node {foot}"));
        panels.click("Pin");
        (foot, origin(&mut panels, foot))
    });
    panels.key(Key::Escape);
    let assert_planted = |panels: &mut Panels| {
        for (foot, place) in &feet {
            assert!(origin(panels, foot).distance(*place) < 1e-3);
        }
    };
    for (by, drops) in [(vec2(0.0, 70.0), true), (vec2(20.0, -300.0), false)] {
        let hips = on_screen(&mut panels, "hips", dvec3(0.0, -0.09, 0.05));
        panels.drag(hips, by, PointerButton::Primary);
        assert_eq!(panels.joint("rise") < -0.15 && panels.joint("lleg/knee") > 40.0, drops);
        assert_planted(&mut panels);
        panels.key(Key::Escape);
    }
    panels.editor().edit(|file| file.reset_all_joints());
    panels.settle();
    panels.click("Node body");
    panels.type_into("Value of rise", "-0.3");
    assert_close(panels.joint("rise"), -0.3);
    assert_planted(&mut panels);
}

#[test]
fn as_a_tip_a_node_turns_in_place_and_slides_without_turning() {
    let mut editor = Editor::new(read("arm.urdf", include_str!("../fixtures/seven-joints.urdf")));
    for (joint, value) in [(1, 0.4), (3, 1.3), (5, 1.0)] {
        editor.set_joint(joint, value);
    }
    editor.refresh();
    (editor.selection.node, editor.pose_tool.moves_tip, editor.viewport.camera.phi) = (Some(8), true, 20.0);
    for (control, amount) in [(5, 30.0), (1, 0.05)] {
        editor.refresh();
        let (before, control, view) = (editor.posed().worlds()[8], editor.gizmo()[control], editor.view());
        let (from, to, motion) = if control.handle.is_turn {
            let is_clear =
                |angle: &f64| editor.under(view.pixel(control.point_at(*angle)).unwrap()) == Some(Hover::Control(5));
            let angle = (0..36).map(|step| 10.0 * f64::from(step)).find(is_clear).unwrap();
            (
                control.point_at(angle),
                control.point_at(angle + amount),
                skelview::glam::DAffine3::from_rotation_z(amount.to_radians()),
            )
        } else {
            let tip = control.outline()[1];
            (tip, tip + before.matrix3.y_axis * amount, skelview::glam::DAffine3::from_translation(DVec3::Y * amount))
        };
        assert!(editor.grab(view.pixel(from).unwrap()));
        editor.drag_to(view.pixel(to).unwrap(), control.handle.is_turn);
        editor.pose_tool.release();
        assert_same_matrix(editor.posed().worlds()[8].into(), (before * motion).into(), 2e-3);
    }
}

#[test]
fn a_hand_can_be_pulled_up_beside_the_head_without_wedging_at_its_limits() {
    for (by, steps) in [(vec2(100.0, -260.0), 20_u8), (vec2(108.0, -262.0), 10), (vec2(60.0, -300.0), 40)] {
        let mut panels = Panels::example("humanoid");
        let start = on_screen(&mut panels, "larm/hand", dvec3(0.0, -0.09, 0.0));
        panels.button(start, PointerButton::Primary, true);
        for step in 1..=steps {
            panels.0.hover_at(start + by * f32::from(step) / f32::from(steps));
            panels.0.step();
        }
        panels.settle();
        let miss = on_screen(&mut panels, "larm/hand", PALM).distance(start + by);
        assert!(miss < 25.0, "{by}: {miss} points short, with {:?}", panels.editor().figure().edits());
    }
}
