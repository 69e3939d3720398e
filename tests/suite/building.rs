//! The edits that build a rig, against matrices that are worked out here.

use skelview::eval::Mirror;
use skelview::formats::{EXAMPLES, LimbJoint, LimbShape, Offset, RigEdit, edit_rig, empty_rig};
use skelview::glam::{DMat4, DVec3, dvec3};
use skelview::math::Axis;
use skelview::rig::Asset;

use crate::support::*;

/// Lengths are written with six decimal places, and angles with four.
const WRITTEN: f64 = 1e-5;
const LIMB: RigEdit = RigEdit::AddLimb(LimbJoint::Hinge, LimbShape::Capsule);
const POSE: [(&str, f64); 3] = [("spin", 25.0), ("hip", 40.0), ("knee", -70.0)];

const BUG: &str = r#"# My bug.

[[node]]
name = "body"
steps = [{ translate = [0, 2, 0] }, { hinge = "spin", axis = "y" }]
shapes = [{ sphere = 0.5 }]

# The first leg.
[[node]]
name = "leg"
parent = "body"
steps = [{ translate = [0.5, 0, 0.25] }, { rotate = -60, axis = "z" }, { hinge = "hip", axis = "x" }]
shapes = [{ capsule = [0.1, 1], steps = [{ translate = [0, 0.5, 0] }] }]

# Its lower half.
[[node]]
name = "shin"
parent = "leg"
steps = [{ translate = [0, 1, 0] }, { hinge = "knee", axis = "z" }]

[[node]]
name = "toe"
parent = "shin"
steps = [{ translate = [0, 0.75, 0] }, { hinge = "curl", axis = "z", follows = { joint = "knee", times = 0.5 } }]

[[node]]
name = "head"
parent = "body"
steps = [{ translate = [0, 0, 1] }, { rotate = 30, axis = [1, 2, 2] }, { hinge = "nod", axis = "x", value = 20 }]

[[clip]]
name = "kick"
key = [{ time = 0, joints = { knee = 10 } }, { time = 1, joints = { knee = 50 } }]
"#;

fn translate(x: f64, y: f64, z: f64) -> DMat4 {
    DMat4::from_translation(dvec3(x, y, z))
}

fn rotate(axis: DVec3, degrees: f64) -> DMat4 {
    DMat4::from_axis_angle(axis, degrees.to_radians())
}

fn body(spin: f64) -> DMat4 {
    translate(0.0, 2.0, 0.0) * rotate(DVec3::Y, spin)
}

fn body_from_toe(hip: f64, knee: f64) -> DMat4 {
    let leg = translate(0.5, 0.0, 0.25) * rotate(DVec3::Z, -60.0) * rotate(DVec3::X, hip);
    leg * translate(0.0, 1.0, 0.0) * rotate(DVec3::Z, knee) * translate(0.0, 0.75, 0.0) * rotate(DVec3::Z, knee / 2.0)
}

#[track_caller]
fn edited(asset: &Asset, node: &str, edit: RigEdit) -> Asset {
    edit_rig(asset, asset.rig.node_named(node).unwrap(), &edit).unwrap().asset
}

#[track_caller]
fn refusal(asset: &Asset, node: &str, edit: RigEdit) -> String {
    edit_rig(asset, asset.rig.node_named(node).unwrap(), &edit).unwrap_err().message
}

fn text(asset: &Asset) -> &str {
    &asset.source.as_ref().unwrap().text
}

#[test]
fn limbs_go_end_to_end_and_stay_there_when_one_is_made_longer() {
    let arm = edited(&edited(&empty_rig().unwrap(), "root", LIMB), "limb", LIMB);
    let arm = edited(&arm, "limb2", RigEdit::Rename("forearm".into()));
    let arm = edited(&arm, "limb", RigEdit::Resize { shape: 0, sizes: vec![0.03, 0.8] });
    let expected = r##"version = 1

[[node]]
name = "root"

[[node]]
name = "limb"
parent = "root"
steps = [{ hinge = "limb", axis = "y", min = -180, max = 180 }]
shapes = [{ capsule = [0.03, 0.8], color = "#5b8fb9", steps = [{ translate = [0, 0.4, 0] }] }]

[[node]]
name = "forearm"
parent = "limb"
steps = [{ translate = [0, 0.8, 0] }, { hinge = "forearm", axis = "z", min = -135, max = 135 }]
shapes = [{ capsule = [0.024, 0.34], color = "#f2b134", steps = [{ translate = [0, 0.17, 0] }] }]
"##;
    assert_eq!(text(&arm), expected);

    // A second limb on the same end is turned aside, by 30°.
    let fork = edited(&edited(&arm, "limb", LIMB), "limb2", LIMB);
    let length = 0.85 * 0.8;
    assert_near(place(&fork, "limb3", None, &[]), [length * 0.5, 0.8 + length * 0.75_f64.sqrt(), 0.0]);
}

#[test]
fn a_limb_continues_a_shape_that_lies_along_x() {
    let beam = rig("[[node]]\nname = 'beam'\nshapes = [{ box = [2, 0.2, 0.2], steps = [{ translate = [-1, 0, 0] }] }]");
    let longer = edited(&edited(&beam, "beam", LIMB), "limb", LIMB);
    assert_near(place(&longer, "limb2", None, &[]), [-2.0 - 1.7, 0.0, 0.0]);
    let longer = edited(&longer, "beam", RigEdit::Resize { shape: 0, sizes: vec![3.0, 0.2, 0.2] });
    assert_near(place(&longer, "limb", None, &[]), [-3.0, 0.0, 0.0]);
}

#[test]
fn a_shape_becomes_another_kind_with_its_child_still_at_its_end() {
    let boxy = edited(&rig(BUG), "leg", RigEdit::Reshape(0, LimbShape::Box));
    assert_eq!(text(&boxy), BUG.replace("capsule = [0.1, 1]", "box = [0.2, 1, 0.2]"));
    let ring = edited(&boxy, "leg", RigEdit::Reshape(0, LimbShape::Torus));
    assert_mentions(
        text(&ring),
        &["{ torus = [0.4, 0.1], steps = [{ translate = [0, 0.1, 0] }] }", "[0, 0.2, 0] }, { hinge"],
    );
}

#[test]
fn an_offset_adds_and_removes_its_own_steps() {
    let set = |asset: &Asset, position, angles| {
        edited(asset, "shin", RigEdit::SetOffset { shape: None, offset: Offset { position, angles } })
    };
    let turned = set(&rig(BUG), dvec3(1.0, 2.0, 3.0), dvec3(10.0, 20.0, 30.0));
    let local = world(&turned, "leg", None, &[]).inverse() * world(&turned, "shin", None, &[]);
    let turn = rotate(DVec3::Y, 20.0) * rotate(DVec3::X, 10.0) * rotate(DVec3::Z, 30.0);
    assert_same_matrix(local, translate(1.0, 2.0, 3.0) * turn, 1e-12);
    let back = set(&turned, DVec3::Y, DVec3::ZERO);
    assert_eq!(back.rig.nodes()[2].steps, rig(BUG).rig.nodes()[2].steps);
}

#[test]
fn a_duplicate_stands_clear_of_the_original_with_joints_of_its_own() {
    let twice = edited(&edited(&rig(BUG), "leg", RigEdit::Duplicate), "leg", RigEdit::Duplicate);
    let values = [("spin", 25.0), ("hip2", 40.0), ("knee2", -70.0)];
    // The leg is 0.2 thick along z, and the copies are one and a half of that apart.
    let copy = body(25.0) * translate(0.0, 0.0, 0.3) * body_from_toe(40.0, -70.0);
    assert_same_matrix(world(&twice, "toe2", None, &values), copy, WRITTEN);
    assert_same_matrix(world(&twice, "toe", None, &values), body(25.0) * body_from_toe(0.0, 0.0), WRITTEN);
    assert_near(place(&twice, "leg3", None, &[]), [0.5, 2.0, 0.85]);
    assert_eq!(text(&twice).matches("# The first leg.").count(), 1);
}

#[test]
fn repeats_go_round_an_axis_of_the_parent() {
    for axis in Axis::ALL {
        let ring = edited(&rig(BUG), "leg", RigEdit::Repeat { count: 8, axis, degrees: 45.0 });
        assert_eq!(ring.rig.nodes().len(), 2 + 8 * 3);
        for copy in 2..=8 {
            let (hip, knee) = (format!("hip{copy}"), format!("knee{copy}"));
            let got = world(&ring, &format!("toe{copy}"), None, &[("spin", 25.0), (&hip, 40.0), (&knee, -70.0)]);
            let turn = rotate(axis.vector(), 45.0 * f64::from(copy - 1));
            assert_same_matrix(got, body(25.0) * turn * body_from_toe(40.0, -70.0), WRITTEN);
        }
    }
}

#[test]
fn a_mirrored_limb_is_a_reflection_that_the_pose_mirror_knows() {
    let pair = edited(&rig(BUG), "leg", RigEdit::Mirror(Axis::X));
    let values = [("spin", 25.0), ("right_hip", 40.0), ("right_knee", -70.0)];
    let image = body(25.0) * DMat4::from_scale(dvec3(-1.0, 1.0, 1.0)) * body_from_toe(40.0, -70.0);
    assert_same_matrix(world(&pair, "right_toe", None, &values), image, 1e-12);
    assert_same_matrix(world(&pair, "left_toe", None, &[]), body(0.0) * body_from_toe(0.0, 0.0), 1e-12);
    assert_eq!(joint(&pair, "left_knee", 1.0), 50.0);

    let bent = pose(&pair, None, &[("left_hip", 40.0), ("left_knee", -70.0)]);
    let mirrored = Mirror::new(&pair.rig).unwrap().apply(&bent, None).unwrap();
    for (name, value) in [("right_hip", 40.0), ("right_knee", -70.0), ("left_knee", 0.0)] {
        assert_close(mirrored[pair.rig.find_joint(name).unwrap()], value);
    }
    assert_mentions(&refusal(&pair, "right_leg", RigEdit::Mirror(Axis::X)), &["`left_leg` already"]);

    // A name that has a side keeps its own spelling, and a mirror of a mirror is none.
    let humanoid = skelview::formats::example("humanoid").unwrap();
    let again = edited(&edited(&humanoid, "larm", RigEdit::Delete), "rarm", RigEdit::Mirror(Axis::X));
    let elbow = [("larm/elbow", -50.0)];
    assert_same_matrix(world(&again, "larm/hand", None, &elbow), world(&humanoid, "larm/hand", None, &elbow), 1e-12);
}

#[test]
fn a_part_moves_as_its_subtree_did_and_its_copies_stay_alike() {
    let with_part = edited(&rig(BUG), "leg", RigEdit::MakePart);
    let values = [("spin", 25.0), ("leg/hip", 40.0), ("leg/knee", -70.0)];
    assert_same_matrix(world(&with_part, "leg/toe", None, &values), body(25.0) * body_from_toe(40.0, -70.0), 1e-12);
    assert_eq!(joint(&with_part, "leg/knee", 1.0), 50.0);
    let at = |part: &str| text(&with_part).find(part).unwrap();
    assert!(at("# The first leg.") < at("\"head\"") && at("\"head\"") < at("# Its lower half.\n[[parts.leg]]"));
    assert!(at("\"toe\"") < at("[[clip]]"));

    let ring = edited(&with_part, "leg/leg", RigEdit::Repeat { count: 4, axis: Axis::Y, degrees: 90.0 });
    let ring = edited(&ring, "leg/leg", RigEdit::Resize { shape: 0, sizes: vec![0.1, 2.0] });
    let shin = body(0.0) * rotate(DVec3::Y, 180.0) * translate(0.5, 0.0, 0.25) * rotate(DVec3::Z, -60.0);
    assert_same_matrix(world(&ring, "leg3/shin", None, &[]), shin * translate(0.0, 2.0, 0.0), WRITTEN);
}

#[test]
fn a_node_stays_in_place_under_a_new_parent() {
    let head = "{ rotate = 30, axis = [1, 2, 2] }";
    for other in [head, "{ reflect = 'z' }", "{ scale = [2, 3, 4] }, { shear = { xy = 0.5 } }"] {
        let bug = rig(&BUG.replace(head, other));
        for parent in [bug.rig.find_node("head"), None] {
            let moved = edited(&bug, "leg", RigEdit::MoveUnder(parent));
            assert_same_matrix(world(&moved, "toe", None, &POSE[1..]), body(0.0) * body_from_toe(40.0, -70.0), WRITTEN);
            let back = edited(&moved, "leg", RigEdit::MoveUnder(moved.rig.find_node("body")));
            assert_same_matrix(
                world(&back, "toe", None, &POSE),
                body(25.0) * body_from_toe(40.0, -70.0),
                4.0 * WRITTEN,
            );
        }
    }
    let flat = rig(&BUG.replace(head, "{ scale = 0 }"));
    assert_mentions(&refusal(&flat, "leg", RigEdit::MoveUnder(flat.rig.find_node("head"))), &["scale of 0"]);
}

#[test]
fn copies_that_would_be_hidden_and_bad_numbers_are_refused() {
    let post = edited(&empty_rig().unwrap(), "root", LIMB);
    for (edit, cause) in [
        (RigEdit::Mirror(Axis::X), "hidden"),
        (RigEdit::Repeat { count: 8, axis: Axis::Y, degrees: 45.0 }, "hidden"),
        (RigEdit::Repeat { count: usize::MAX, axis: Axis::Z, degrees: 45.0 }, "2 to 360"),
        (RigEdit::Resize { shape: 0, sizes: vec![1.0] }, "2 finite sizes"),
        (RigEdit::Resize { shape: 0, sizes: vec![1.0, -1.0] }, "negative"),
        (RigEdit::Resize { shape: 3, sizes: vec![1.0] }, "no sizes"),
        (RigEdit::MoveUnder(Some(1)), "itself"),
    ] {
        assert_mentions(&refusal(&post, "limb", edit), &[cause]);
    }
    let fan = edited(&post, "limb", RigEdit::Repeat { count: 360, axis: Axis::Z, degrees: 1.0 });
    assert_mentions(
        &refusal(&fan, "root", RigEdit::Repeat { count: 360, axis: Axis::Y, degrees: 1.0 }),
        &["part first"],
    );
}

/// Rigs with steps under headers, with everything inline, and with names that need quoting.
const ODD_LAYOUTS: [&str; 2] = [
    "[[node]]\nname = 'a \"b\"'\n[[node.steps]]\ntranslate = [1, 0, 0]\n[[node.steps]]\nhinge = 'h'\naxis = 'z'\n\
     [[node.shapes]]\nsphere = 1\n[[node]]\nname = '7'\nparent = 'a \"b\"'\n[[node.steps]]\ntranslate = [1, 1, 0]\n",
    "parts = { p = [{ name = 'q', shapes = [{ sphere = 1 }] }] }\n\
     node = [{ name = 'a', part = 'p', steps = [{ translate = [1, 0, 0] }] }, { name = 'b', parent = 'a/q' }]\n",
];

#[test]
fn on_any_node_of_any_layout_nothing_that_was_there_moves() {
    let places = |asset: &Asset| skelview::eval::evaluate(&asset.rig, &pose(asset, None, &[]));
    for source in EXAMPLES.iter().map(|example| example.text).chain(ODD_LAYOUTS) {
        let asset = rig(source);
        let repeat = RigEdit::Repeat { count: 3, axis: Axis::Z, degrees: 50.0 };
        for node in (0..asset.rig.nodes().len()).take(12) {
            for edit in [LIMB, RigEdit::Duplicate, repeat.clone(), RigEdit::Mirror(Axis::X), RigEdit::MakePart] {
                let after = match edit_rig(&asset, node, &edit) {
                    Ok(edited) => edited.asset,
                    Err(error) if error.message.contains("hidden") || error.message.contains("already") => continue,
                    Err(error) => panic!("{edit:?} on {}: {error}", asset.rig.nodes()[node].name),
                };
                let new_places = places(&after);
                assert!(new_places.len() > asset.rig.nodes().len() && after.clips.len() == asset.clips.len());
                assert!(places(&asset).iter().all(|old| new_places.iter().any(|new| new.abs_diff_eq(*old, 1e-12))));
                assert!(source.lines().filter(|line| line.starts_with('#')).all(|line| text(&after).contains(line)));
            }
        }
    }
}
