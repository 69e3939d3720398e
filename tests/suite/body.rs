//! The description of a body, on rigs of many naming conventions and on rigs that are not people.

use skelview::rig::{Asset, BodyPart, LimbKind, Side};

use crate::support::bvh::Skeleton;
use crate::support::*;

/// Hips, two bones of the spine, neck and head; then thigh, shin, foot and toes; then clavicle, upper arm, forearm
/// and hand. `<` stands for the side's initial and `>` for its word.
const CONVENTIONS: [&str; 7] = [
    "m:Hips m:Spine m:Spine1 m:Neck m:Head m:>UpLeg m:>Leg m:>Foot m:>ToeBase m:>Shoulder m:>Arm m:>ForeArm m:>Hand",
    "Hips Chest Chest2 Neck Head >Hip >Knee >Ankle >Toe >Collar >Shoulder >Elbow >Wrist",
    "pelvis spine_01 spine_02 neck_01 head thigh_< calf_< foot_< ball_< clavicle_< upperarm_< lowerarm_< hand_<",
    "spine spine.001 spine.002 spine.004 spine.006 thigh.< shin.< foot.< toe.< shoulder.< upper_arm.< forearm.< hand.<",
    "root lowerback thorax lowerneck head <femur <tibia <foot <toes <clavicle <humerus <radius <hand",
    "hip abdomen chest neck head <thigh <shin <foot <toe <collar <shldr <forearm <hand",
    "pelvis spine1 spine2 neck head >_hip >_knee >_ankle >_foot >_collar >_shoulder >_elbow >_wrist",
];
const PARTS: [BodyPart; 8] = {
    use BodyPart::*;
    [Thigh, Shin, Foot, Toes, Clavicle, UpperArm, Forearm, Hand]
};

fn names_on(side: Side, convention: &str) -> Vec<String> {
    let (initial, word) = if side == Side::Left { ("l", "left") } else { ("r", "right") };
    convention.split(' ').map(|name| name.replace('<', initial).replace('>', word)).collect()
}

fn person(convention: &str) -> Skeleton {
    let mut person = Skeleton::default();
    let mut chain = |parent, names: &[String], offset: [f64; 3]| {
        person.chain(parent, &names.iter().map(|name| (name.as_str(), offset)).collect::<Vec<_>>())
    };
    let trunk = names_on(Side::Left, convention);
    let chest = chain(None, &trunk[..3], [0.0, 0.2, 0.0]);
    chain(Some(chest), &trunk[3..5], [0.0, 0.1, 0.0]);
    for (side, x) in [(Side::Left, 1.0), (Side::Right, -1.0)] {
        chain(Some(chest), &names_on(side, convention)[9..], [0.2 * x, 0.0, 0.0]);
    }
    for (side, x) in [(Side::Left, 1.0), (Side::Right, -1.0)] {
        chain(Some(0), &names_on(side, convention)[5..9], [0.05 * x, -0.25, 0.0]);
    }
    person
}

fn asset_of(skeleton: &Skeleton) -> Asset {
    read("a.bvh", skeleton.bvh(&[[0.0; 3]], 0.0))
}

#[test]
fn a_person_is_described_alike_in_every_convention() {
    for convention in CONVENTIONS {
        let asset = asset_of(&person(convention));
        let body = asset.rig.body();
        let trunk = (body.hips(), body.spine(), body.chest(), body.neck(), body.head());
        assert_eq!(trunk, (Some(0), &[1, 2][..], Some(2), &[3][..], Some(4)), "{convention}");
        for side in Side::BOTH {
            for (part, name) in PARTS.into_iter().zip(&names_on(side, convention)[5..]) {
                let node = asset.rig.node_named(name).unwrap();
                assert_eq!((body.bone(side, part), body.side(node)), (Some(node), Some(side)), "{name}");
            }
        }
        let limbs: Vec<_> = body.limbs().iter().map(|limb| (limb.kind, limb.side, limb.root, limb.end)).collect();
        let expected = [
            (LimbKind::Other, None, 3, None),
            (LimbKind::Arm, Some(Side::Left), 5, Some(8)),
            (LimbKind::Arm, Some(Side::Right), 9, Some(12)),
            (LimbKind::Leg, Some(Side::Left), 13, Some(15)),
            (LimbKind::Leg, Some(Side::Right), 17, Some(19)),
        ];
        assert_eq!(limbs, expected, "{convention}");
        assert_eq!(body.mirror_pairs(), [5, 6, 7, 8, 13, 14, 15, 16].map(|left| [left, left + 4]), "{convention}");
    }
}

#[test]
fn a_sword_is_a_prop_and_a_control_is_no_bone() {
    let mut skeleton = person(CONVENTIONS[2]);
    let control = skeleton.chain(Some(0), &[("ik_foot_l", [0.2, -1.0, 0.0])]);
    let sword = skeleton.chain(Some(0), &[("sword", [0.3, 0.0, 0.0])]);
    let asset = asset_of(&skeleton);
    let body = asset.rig.body();
    assert_eq!(body.bone_pair(BodyPart::Foot), Some([15, 19]));
    assert_eq!((0..=sword).filter(|&node| body.is_prop(node)).collect::<Vec<_>>(), [control, sword]);
    assert_eq!((body.side(99), body.is_fork(99), body.is_prop(99)), (None, false, false), "there is no such node");
}

#[test]
fn a_person_with_no_names_gets_the_same_limbs_and_sides_from_symmetry() {
    let [named, unnamed] = [Skeleton::person(3), Skeleton::person(3).unnamed()].map(|skeleton| asset_of(&skeleton));
    let body = unnamed.rig.body();
    assert!(!body.has_bones());
    assert_eq!((body.hips(), body.spine()), (Some(0), &[1, 2][..]));
    let roots: Vec<&str> = body.limbs().iter().map(|limb| named.rig.nodes()[limb.root].name.as_str()).collect();
    assert_eq!(roots, ["Neck", "LeftArm", "RightArm", "LeftUpLeg", "RightUpLeg"], "fingers are part of their arm");
    for (name, side) in [("Head", None), ("LeftHand", Some(Side::Left)), ("RightToe", Some(Side::Right))] {
        assert_eq!(body.side(named.rig.node_named(name).unwrap()), side);
    }
    assert_eq!(body.mirror_pairs().len(), 3 + 3 * 3 + 4);
    assert!(body.mirror_pairs().contains(&["LeftFoot", "RightFoot"].map(|name| named.rig.node_named(name).unwrap())));
}

/// A base with chains of hinged links. Each chain has its links' names and the offset of its first link.
fn robot(chains: &[(Vec<String>, [f64; 3])]) -> Asset {
    let mut text = String::from("<robot><link name='base'/>");
    for (links, [x, y, z]) in chains {
        let (mut parent, mut origin) = ("base", format!("{x} {y} {z}"));
        for link in links {
            text += &format!(
                "<link name='{link}'/><joint name='{link}_joint' type='continuous'><parent link='{parent}'/>\
                 <child link='{link}'/><origin xyz='{origin}'/><axis xyz='0 1 0'/></joint>"
            );
            (parent, origin) = (link, "0 0 -0.1".into());
        }
    }
    read("a.urdf", text + "</robot>")
}

fn links(prefix: &str, names: &str) -> Vec<String> {
    names.split(' ').map(|name| format!("{prefix}_{name}")).collect()
}

#[test]
fn a_robots_rows_of_hinges_are_limbs_but_not_bones() {
    let leg = "hip_pitch hip_yaw knee ankle_pitch ankle_roll";
    let asset = robot(&[(links("left", leg), [0.0, 0.1, 0.0]), (links("right", leg), [0.0, -0.1, 0.0])]);
    let body = asset.rig.body();
    let limbs: Vec<_> = body.limbs().iter().map(|limb| (limb.kind, limb.side, limb.root, limb.end)).collect();
    assert_eq!(limbs, [(LimbKind::Leg, Some(Side::Left), 1, Some(5)), (LimbKind::Leg, Some(Side::Right), 6, Some(10))]);
    assert_eq!((body.hips(), body.has_bones()), (Some(0), false));
}

#[test]
fn four_legs_pair_from_side_to_side_with_names_or_without() {
    let corners = [[0.3, 0.1, 0.0], [0.3, -0.1, 0.0], [-0.3, 0.1, 0.0], [-0.3, -0.1, 0.0]];
    for (prefixes, names, kind) in
        [(["FL", "FR", "RL", "RR"], "thigh calf", LimbKind::Leg), (["a", "b", "c", "d"], "1st 2nd", LimbKind::Other)]
    {
        let asset = robot(&prefixes.map(|prefix| links(prefix, names)).into_iter().zip(corners).collect::<Vec<_>>());
        let body = asset.rig.body();
        assert_eq!(body.mirror_pairs(), [[1, 3], [2, 4], [5, 7], [6, 8]]);
        assert_eq!(
            body.limbs().iter().map(|limb| (limb.kind, limb.tip)).collect::<Vec<_>>(),
            [2, 4, 6, 8].map(|tip| (kind, tip))
        );
    }
}

#[test]
fn a_hand_has_limbs_but_no_sides_and_a_chain_is_one_limb() {
    let knuckles = [("a", [0.0, 0.05, 0.0]), ("b", [0.0; 3]), ("c", [0.0, -0.05, 0.0]), ("d", [0.05, 0.1, 0.1])];
    let hand = robot(&knuckles.map(|(finger, knuckle)| (links(finger, "1st 2nd"), knuckle)));
    let body = hand.rig.body();
    assert_eq!((body.hips(), body.limbs().len()), (Some(0), 4));
    assert!(body.mirror_pairs().is_empty(), "two fingers mirror each other, but the thumb has no twin");

    let arm = robot(&[(links("a", "1st 2nd 3rd"), [0.0; 3])]);
    let body = arm.rig.body();
    assert_eq!(body.limbs().iter().map(|limb| (limb.root, limb.tip)).collect::<Vec<_>>(), [(0, 3)]);
    assert_eq!(body.hips(), None);
}

#[test]
fn a_toys_limbs_are_single_bones_and_its_eyes_give_its_neck_no_side() {
    let mut toy = Skeleton::default();
    toy.chain(None, &[("root", [0.0; 3])]);
    for (name, x) in [("leg-left", 0.1), ("leg-right", -0.1)] {
        toy.chain(Some(0), &[(name, [x, 0.0, 0.0])]);
    }
    let head = toy.chain(Some(0), &[("neck", [0.0, 0.5, 0.0]), ("head", [0.0, 0.1, 0.0])]);
    for (name, x) in [("eye-left", 0.05), ("eye-right", -0.05)] {
        toy.chain(Some(head), &[(name, [x, 0.1, 0.1])]);
    }
    let asset = asset_of(&toy);
    let body = asset.rig.body();
    let limbs: Vec<_> = body.limbs().iter().map(|limb| (limb.kind, limb.side)).collect();
    assert_eq!(limbs, [(LimbKind::Leg, Some(Side::Left)), (LimbKind::Leg, Some(Side::Right)), (LimbKind::Other, None)]);
    assert_eq!((body.hips(), body.neck(), body.head()), (Some(0), &[3][..], Some(head)));
}
