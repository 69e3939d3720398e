//! Mirroring and resetting poses.

use serde_json::json;
use skelview::editor::Editor;
use skelview::eval::{Mirror, evaluate};
use skelview::glam::{DQuat, dvec3};
use skelview::rig::Side;

use crate::support::bvh::Skeleton;
use crate::support::gltf::Gltf;
use crate::support::panels::Panels;
use crate::support::*;

#[test]
fn the_pose_menu_mirrors_copies_and_resets() {
    let mut panels = Panels::example("humanoid");
    for (name, value) in
        [("larm/elbow", -90.0), ("rarm/shoulder.z", 70.0), ("waist", 20.0), ("bow", 15.0), ("sway", 0.1)]
    {
        let joint = panels.editor().rig().find_joint(name).unwrap();
        panels.editor().set_joint(joint, value);
    }
    let choose = |panels: &mut Panels, item: &str| ["Pose", item].map(|label| panels.click(label));
    choose(&mut panels, "Mirror");
    let values = ["rarm/elbow", "larm/elbow", "larm/shoulder.z", "waist", "bow", "sway"].map(|name| panels.joint(name));
    assert_eq!(values, [-90.0, -10.0, 70.0, -20.0, 15.0, -0.1]);
    choose(&mut panels, "Copy right to left");
    assert_eq!(["rarm/elbow", "larm/elbow", "waist"].map(|name| panels.joint(name)), [-90.0, -90.0, -20.0]);

    panels.click("Node larm");
    choose(&mut panels, "Reset the node and all below it");
    assert_eq!(["rarm/elbow", "larm/elbow"].map(|name| panels.joint(name)), [-90.0, -10.0]);
    panels.click("Pose");
    assert_mentions(&panels.copied_by("Copy values with their names"), &["\"rarm/elbow\" = -90.0", "lean = 0.0"]);
}

#[test]
fn sides_with_unrelated_bone_frames_mirror_in_space() {
    let arm = |name: &str, x: f64, first: usize, frame: DQuat| {
        let along = frame.inverse() * dvec3(x, -0.5, 0.0);
        [
            json!({ "name": format!("arm_{name}"), "translation": [x, 1, 0], "rotation": frame.to_array(), "children": [first + 1] }),
            json!({ "name": format!("hand_{name}"), "translation": along.to_array() }),
        ]
    };
    let mut nodes = vec![json!({ "name": "chest", "children": [1, 3] })];
    nodes.extend(arm("l", 1.0, 1, DQuat::from_rotation_x(0.7)).into_iter().chain(arm(
        "r",
        -1.0,
        3,
        DQuat::from_rotation_z(2.0),
    )));
    let mut editor = Editor::new(read("a.glb", Gltf::new(nodes.into()).glb()));
    for (name, value) in [("arm_l.x", 30.0), ("arm_l.y", -50.0), ("arm_l.z", 20.0)] {
        editor.set_joint(editor.rig().find_joint(name).unwrap(), value);
    }
    editor.mirror(Some(Side::Left));
    let [left, right] = [2, 4].map(|node| editor.posed().worlds()[node].translation);
    assert!(left.distance(dvec3(2.0, 0.0, 0.5)) > 0.3);
    assert_near(right, [-left.x, left.y, left.z]);
    assert!(!Editor::new(rig(crate::reach::PLANAR)).mirror(None));
}

#[test]
fn a_rig_that_rests_in_mid_stride_with_numbered_names_mirrors_too() {
    let leg = |name: &str, x: f64, first: usize, swing: f64| {
        let rotation = DQuat::from_rotation_x(swing).to_array();
        [
            json!({ "name": format!("{name}Leg_0{first}"), "translation": [x, 0, 0], "rotation": rotation, "children": [first + 1] }),
            json!({ "name": format!("{name}Foot_0{}", first + 1), "translation": [0, -1, 0] }),
        ]
    };
    let mut nodes = vec![json!({ "name": "hips", "children": [1, 3] })];
    nodes.extend(leg("Left", 0.2, 1, 0.5).into_iter().chain(leg("Right", -0.2, 3, -0.2)));
    let mut editor = Editor::new(read("a.glb", Gltf::new(nodes.into()).glb()));
    editor.set_joint(editor.rig().find_joint("LeftLeg_01.z").unwrap(), 30.0);
    editor.pose();
    let before = editor.posed().worlds().to_vec();
    editor.mirror(None);
    for (from, to) in [(2, 4), (4, 2)] {
        assert_near(editor.posed().worlds()[to].translation, (before[from].translation * dvec3(-1.0, 1.0, 1.0)).into());
    }
}

#[test]
fn a_rig_with_no_telling_names_mirrors_by_its_symmetry() {
    let asset = read("a.bvh", Skeleton::person(0).unnamed().bvh(&[[0.0; 3]], 0.0));
    // The left arm, j5, is raised straight up. Its hand is j7, and the right one is j10.
    let raised = pose(&asset, None, &[("j5.z", 90.0)]);
    let worlds = evaluate(&asset.rig, &Mirror::new(&asset.rig).unwrap().apply(&raised, None).unwrap());
    assert_near(worlds[7].w_axis.truncate(), [0.7, 0.5, 0.0]);
    assert_near(worlds[10].w_axis.truncate(), [-0.2, 1.0, 0.0]);
}
