//! One person's motion on another whose names, rest pose, bone axes and size all differ.

use serde_json::json;
use skelview::formats::motion_from;
use skelview::glam::{DQuat, DVec3};
use skelview::rig::Asset;

use crate::support::gltf::Gltf;
use crate::support::*;

/// Each joint's parent and its place in a T pose, in metres: Y up, facing +Z. The left side's are mirrored too.
const TRUNK: [(usize, [f64; 3]); 5] =
    [(0, [0.0, 1.0, 0.0]), (0, [0.0, 1.1, 0.0]), (1, [0.0, 1.3, 0.0]), (2, [0.0, 1.5, 0.0]), (3, [0.0, 1.6, 0.0])];
const LIMBS: [(Option<usize>, [f64; 3]); 7] = [
    (Some(0), [0.1, 0.9, 0.0]),
    (None, [0.1, 0.5, 0.0]),
    (None, [0.1, 0.1, 0.0]),
    (Some(2), [0.05, 1.45, 0.0]),
    (None, [0.2, 1.45, 0.0]),
    (None, [0.5, 1.45, 0.0]),
    (None, [0.8, 1.45, 0.0]),
];
const CHEST: usize = 2;
const THIGH: usize = 5;
const SHIN: usize = 6;
const FOOT: usize = 7;
const UPPER_ARM: usize = 9;
const FOREARM: usize = 10;
const HAND: usize = 11;

/// The names of `TRUNK`, then of `LIMBS` with `<` for the side's initial and `>` for its word.
const SCHEMES: [&str; 7] = [
    "Hips Spine Spine1 Neck Head >UpLeg >Leg >Foot >Shoulder >Arm >ForeArm >Hand",
    "Hips Chest Chest2 Neck Head >Hip >Knee >Ankle >Collar >Shoulder >Elbow >Wrist",
    "pelvis spine_01 spine_02 neck_01 head thigh_< calf_< foot_< clavicle_< upperarm_< lowerarm_< hand_<",
    "spine spine.001 spine.002 spine.004 spine.006 thigh.< shin.< foot.< shoulder.< upper_arm.< forearm.< hand.<",
    "Bip01_Pelvis Bip01_Spine Bip01_Spine1 Bip01_Neck Bip01_Head Bip01_<_Thigh Bip01_<_Calf Bip01_<_Foot \
     Bip01_<_Clavicle Bip01_<_UpperArm Bip01_<_Forearm Bip01_<_Hand",
    "a:hip a:abdomen a:chest a:neck a:head a:<Thigh a:<Shin a:<Foot a:<Collar a:<Shldr a:<ForeArm a:<Hand",
    VRM,
];
const VRM: &str = "hips spine chest neck head >UpperLeg >LowerLeg >Foot >Shoulder >UpperArm >LowerArm >Hand";

struct Joint {
    name: String,
    parent: Option<usize>,
    place: DVec3,
}

fn person(scheme: &str) -> Vec<Joint> {
    let names: Vec<&str> = scheme.split(' ').collect();
    let mut joints = Vec::new();
    for (name, (parent, place)) in names.iter().zip(TRUNK) {
        joints.push(Joint { name: (*name).into(), parent: joints.first().map(|_| parent), place: place.into() });
    }
    for (initial, word, sign) in [("l", "left", 1.0), ("r", "right", -1.0)] {
        for (name, (parent, [x, y, z])) in names[TRUNK.len()..].iter().zip(LIMBS) {
            let (name, parent) = (name.replace('<', initial).replace('>', word), parent.or(Some(joints.len() - 1)));
            joints.push(Joint { name, parent, place: DVec3::new(sign * x, y, z) });
        }
    }
    joints
}

/// With each node's axes turned by `axes`, which leaves the figure as it is.
fn gltf(joints: &[Joint], axes: impl Fn(usize) -> DQuat) -> Gltf {
    let node = |(index, joint): (usize, &Joint)| {
        let (from, undo) =
            joint.parent.map_or((DVec3::ZERO, DQuat::IDENTITY), |up| (joints[up].place, axes(up).inverse()));
        let children: Vec<usize> = (0..joints.len()).filter(|&child| joints[child].parent == Some(index)).collect();
        let (translation, rotation) = ((undo * (joint.place - from)).to_array(), (undo * axes(index)).to_array());
        json!({ "name": joint.name, "children": children, "translation": translation, "rotation": rotation })
    };
    Gltf::new(joints.iter().enumerate().map(node).collect())
}

/// In one second it goes 2 m along x, turns to face that way, lifts its left thigh level, and folds its left elbow.
fn actor(scheme: &str) -> Asset {
    read("actor.glb", acting(scheme).glb())
}

fn acting(scheme: &str) -> Gltf {
    let mut gltf = gltf(&person(scheme), |_| DQuat::IDENTITY);
    let quarter = |axis: DVec3| DQuat::from_axis_angle(axis, std::f64::consts::FRAC_PI_2).as_quat().to_array();
    for (node, axis) in [(0, DVec3::Y), (THIGH, -DVec3::X), (SHIN, DVec3::X), (FOREARM, -DVec3::Y)] {
        let keys = gltf.floats(4, [[0.0, 0.0, 0.0, 1.0], quarter(axis)].as_flattened());
        gltf.animate(node, "rotation", "LINEAR", &[0.0, 1.0], keys);
    }
    let keys = gltf.floats(3, &[0.0, 1.0, 0.0, 2.0, 1.0, 0.0]);
    gltf.animate(0, "translation", "LINEAR", &[0.0, 1.0], keys);
    let (mut channels, mut samplers) = (Vec::new(), Vec::new());
    for clip in gltf.json["animations"].as_array().unwrap() {
        channels.push(json!({ "sampler": samplers.len(), "target": clip["channels"][0]["target"] }));
        samplers.push(clip["samplers"][0].clone());
    }
    gltf.json["animations"] = json!([{ "channels": channels, "samplers": samplers }]);
    gltf
}

/// Half the size, facing −Z, with its arms down at 45° and a spine that curves 3 cm back.
fn other_build(scheme: &str) -> Vec<Joint> {
    let mut joints = person(scheme);
    joints[CHEST].place.z = -0.06;
    for joint in &mut joints {
        let [x, y, z] = joint.place.to_array();
        let arm = (x.abs() - 0.2).max(0.0);
        let dropped = arm * std::f64::consts::FRAC_1_SQRT_2;
        joint.place = 0.5 * DVec3::new(-x.signum() * (x.abs() - arm + dropped), y - dropped, -z);
    }
    joints
}

fn askew(node: usize) -> DQuat {
    DQuat::from_scaled_axis(DVec3::new(1.0, 2.0, -0.7) * (node + 1) as f64)
}

fn playing(source: &Asset, target: Asset) -> Asset {
    let motion = motion_from(source, &target).unwrap();
    target.with_motion(motion)
}

#[track_caller]
fn assert_acts(target: &Asset, joints: &[Joint]) {
    let expected = [
        (CHEST, [0.97, 0.65, 0.0]),
        (4, [1.0, 0.8, 0.0]),
        (SHIN, [1.2, 0.45, -0.05]),
        (FOOT, [1.2, 0.25, -0.05]),
        (FOOT + LIMBS.len(), [1.0, 0.05, 0.05]),
        (UPPER_ARM, [1.0, 0.725, -0.1]),
        (HAND, [1.15, 0.725, -0.25]),
        (HAND + LIMBS.len(), [1.0, 0.725, 0.4]),
    ];
    for (joint, expected) in expected {
        let (name, found) = (&joints[joint].name, place(target, &joints[joint].name, Some(1.0), &[]));
        assert!(found.abs_diff_eq(expected.into(), 1e-4), "{name} is at {found}, not {expected:?}");
    }
}

#[test]
fn every_naming_scheme_drives_every_other() {
    for theirs in SCHEMES {
        for joints in SCHEMES.map(other_build) {
            let target = playing(&actor(theirs), read("a.glb", gltf(&joints, askew).glb()));
            assert_acts(&target, &joints);
            assert_eq!(report(&target), "", "{theirs}");
        }
    }
}

#[test]
fn a_vrm_says_which_bone_is_which_whatever_its_names() {
    let mut joints = other_build(VRM);
    let parts: Vec<String> =
        (0..).zip(&mut joints).map(|(n, joint)| std::mem::replace(&mut joint.name, format!("骨{n}"))).collect();
    let listed: Vec<_> = parts.iter().zip(0..).map(|(part, node)| json!({ "bone": part, "node": node })).collect();
    let table: serde_json::Map<_, _> = parts.into_iter().zip((0..).map(|node| json!({ "node": node }))).collect();
    for (extension, bones) in [("VRM", json!(listed)), ("VRMC_vrm", json!(table))] {
        let mut file = gltf(&joints, askew);
        file.json["extensions"] = json!({ extension: { "humanoid": { "humanBones": bones } } });
        assert_acts(&playing(&actor(SCHEMES[0]), read("a.vrm", file.glb())), &joints);
    }
}

#[test]
fn the_humanoid_acts_with_its_hinges_its_slides_and_its_mirrored_side() {
    let humanoid = playing(&actor(SCHEMES[2]), skelview::formats::example("humanoid").unwrap());
    let at = |name: &str| place(&humanoid, name, Some(1.0), &[]);
    for (from, to, direction) in [
        ("lleg/upperleg", "lleg/lowerleg", DVec3::X),
        ("lleg/lowerleg", "lleg/foot", -DVec3::Y),
        ("rleg/upperleg", "rleg/foot", -DVec3::Y),
        ("larm/upperarm", "larm/lowerarm", -DVec3::Z),
        ("larm/lowerarm", "larm/hand", DVec3::X),
        ("rarm/upperarm", "rarm/hand", DVec3::Z),
    ] {
        assert!((at(to) - at(from)).normalize().abs_diff_eq(direction, 0.02), "{from}: {}", at(to) - at(from));
    }
    // Its legs are 0.835 m long, and the actor's 0.8.
    assert!((at("hips").x - 2.0 * 0.835 / 0.8).abs() < 1e-4, "{}", at("hips"));
}

#[test]
fn a_file_takes_its_own_clip_unchanged_under_an_uneven_scale() {
    let mut file = Gltf::new(json!([
        { "name": "a", "scale": [1, 3, 1], "children": [1] },
        { "name": "b", "children": [2] },
        { "name": "c", "translation": [1, 0, 0] },
    ]));
    let (sin, cos) = 15_f32.to_radians().sin_cos();
    let keys = file.floats(4, &[0.0, 0.0, 0.0, 1.0, 0.0, 0.0, sin, cos]);
    file.animate(1, "rotation", "LINEAR", &[0.0, 1.0], keys);
    let asset = playing(&read("a.glb", file.glb()), read("a.glb", file.glb()));
    assert_near(place(&asset, "c", Some(1.0), &[]), [0.75_f64.sqrt(), 1.5, 0.0]);
}

/// A BVH file whose zero pose is no pose: every bone lies along its own x, and the frames put them in place.
fn heap(joints: &[Joint]) -> Asset {
    use skelview::glam::{DMat3, EulerRot};
    let axes = |node: usize| {
        let next = joints.iter().position(|joint| joint.parent == Some(node));
        let [from, to] = next.map_or([joints[node].parent.unwrap_or(0), node], |next| [node, next]);
        let along = if node == 0 { DVec3::X } else { (joints[to].place - joints[from].place).normalize() };
        DQuat::from_mat3(&DMat3::from_cols(along, DVec3::Z.cross(along), DVec3::Z))
    };
    let (mut text, mut row, mut pending) = (String::from("HIERARCHY\n"), String::from("0 1 0"), vec![Some(0)]);
    while let Some(next) = pending.pop() {
        let Some(node) = next else {
            text += "}\n";
            continue;
        };
        let (from, undo) =
            joints[node].parent.map_or((DVec3::ZERO, DQuat::IDENTITY), |up| (joints[up].place, axes(up).inverse()));
        let [x, y, z] = (undo * (joints[node].place - from)).to_array();
        let channels = if node == 0 { "6 Xposition Yposition Zposition" } else { "3" };
        text += &format!(
            "JOINT {}\n{{\nOFFSET {x} {y} {z}\nCHANNELS {channels} Zrotation Xrotation Yrotation\n",
            joints[node].name
        );
        row += &format!(" {} 0 0", (undo * axes(node)).to_euler(EulerRot::ZXY).0.to_degrees());
        pending.push(None);
        pending.extend((0..joints.len()).rev().filter(|&child| joints[child].parent == Some(node)).map(Some));
    }
    read("heap.bvh", format!("{text}MOTION\nFrames: 2\nFrame Time: 1\n{row}\n{row}\n"))
}

#[test]
fn a_source_whose_rest_pose_is_a_heap_still_stands_its_target_up() {
    let joints = person(SCHEMES[2]);
    let target = playing(&heap(&person(SCHEMES[0])), read("a.glb", gltf(&joints, askew).glb()));
    for joint in &joints {
        let found = place(&target, &joint.name, Some(1.0), &[]);
        assert!(found.abs_diff_eq(joint.place, 1e-4), "{} is at {found}, not {}", joint.name, joint.place);
    }
}

#[test]
fn an_elbow_that_is_a_hinge_follows_one_that_folds_aslant() {
    let mut file = gltf(&person(SCHEMES[0]), |_| DQuat::IDENTITY);
    let fold = DQuat::from_rotation_arc(DVec3::X, DVec3::new(0.0, 0.6, 0.8)).as_quat().to_array();
    let keys = file.floats(4, [[0.0, 0.0, 0.0, 1.0], fold].as_flattened());
    file.animate(FOREARM, "rotation", "LINEAR", &[0.0, 1.0], keys);
    let humanoid = playing(&read("a.glb", file.glb()), skelview::formats::example("humanoid").unwrap());
    let forearm = place(&humanoid, "larm/hand", Some(1.0), &[]) - place(&humanoid, "larm/lowerarm", Some(1.0), &[]);
    assert!(forearm.normalize().abs_diff_eq(DVec3::new(0.0, 0.6, 0.8), 0.01), "{forearm}");
}

/// Gives each node the name `name(index)`, so that only the extension's own list tells what it is.
fn listing_its_bones(mut gltf: Gltf, extension: &str, name: impl Fn(usize) -> String) -> Vec<u8> {
    let (mut table, mut list) = (json!({}), Vec::new());
    for (index, node) in gltf.json["nodes"].as_array_mut().unwrap().iter_mut().enumerate() {
        let part = std::mem::replace(&mut node["name"], name(index).into());
        table[part.as_str().unwrap()] = json!({ "node": index });
        list.push(json!({ "bone": part, "node": index }));
    }
    gltf.json["extensions"][extension]["humanoid"]["humanBones"] = if extension == "VRM" { list.into() } else { table };
    gltf.glb()
}

#[test]
fn vrm_files_are_known_by_their_own_lists_whatever_their_names_say() {
    let count = person(VRM).len();
    let motion =
        read("a.vrma", listing_its_bones(acting(VRM), "VRMC_vrm_animation", |index| format!("n{}", count - 1 - index)));
    let character = listing_its_bones(gltf(&person(VRM), askew), "VRMC_vrm", |index| format!("n{index}"));
    let character = read("a.vrm", character);
    let character = character.clone().with_motion(motion_from(&motion, &character).unwrap());
    // It has turned to face +x, and its left thigh is level.
    let [hip, knee] = [THIGH, SHIN].map(|node| place(&character, &format!("n{node}"), Some(1.0), &[]));
    assert!((knee - hip).normalize().abs_diff_eq(DVec3::X, 1e-3), "{}", knee - hip);

    // The file's −z is the world's +y.
    let turned = read("a.vrm", listing_its_bones(gltf(&other_build(VRM), askew), "VRM", |index| format!("n{index}")));
    assert_eq!(crate::support::picture::scene_at_rest(&turned).environment().front, 90.0);
}

#[test]
fn a_motion_that_sinks_or_floats_does_so_on_any_rig_unless_its_floor_is_elsewhere() {
    let joints = other_build(SCHEMES[0]);
    let raised_by = |metres: f64| {
        let mut source = acting(VRM);
        source.push("nodes", json!({ "name": "lift", "translation": [0, metres, 0], "children": [0] }));
        source.json.as_object_mut().unwrap().remove("scenes");
        playing(&read("a.glb", source.glb()), read("b.glb", gltf(&joints, askew).glb()))
    };
    // The target is half the size, and its ankle stands 5 cm up. The source's ankle height can only be estimated.
    for (metres, ankle) in [(0.0, 0.05), (0.03, 0.05), (-0.15, -0.025), (0.3, 0.2), (3.0, 0.05)] {
        let found = place(&raised_by(metres), &joints[FOOT].name, Some(0.0), &[]).y;
        assert!((found - ankle).abs() < 0.015, "raised by {metres}, the ankle is at {found}");
    }
    assert_mentions(&report(&raised_by(3.0)), &["lowered by 1.5 m"]);
    assert!(!report(&raised_by(0.0)).contains("lowered"));
}
