//! Inverse kinematics.

use fastrand::Rng;
use skelview::eval::{Goal, Solver, evaluate, pose_at};
use skelview::glam::{DVec3, dvec3};
use skelview::rig::Edits;

use crate::support::command::Folder;
use crate::support::random::{between, rig_text};
use crate::support::*;

/// Two links of length 1 along x, in the xy plane. The elbow bends one way only.
pub const PLANAR: &str = r#"up = "z"
[[node]]
name = "upper"
steps = [{ hinge = "shoulder", axis = "z" }]
[[node]]
name = "lower"
parent = "upper"
steps = [{ translate = [1, 0, 0] }, { hinge = "elbow", axis = "z", min = 0, max = 120 }]
[[node]]
name = "tip"
parent = "lower"
steps = [{ translate = [1, 0, 0] }]
"#;

fn origin(pose: &serde_json::Value, name: &str) -> DVec3 {
    let node = pose["nodes"].as_array().unwrap().iter().find(|node| node["name"] == name).unwrap();
    DVec3::from([0, 1, 2].map(|row| node["world"][row][3].as_f64().unwrap()))
}

#[test]
fn a_straight_arm_bends_to_the_angles_that_the_law_of_cosines_gives() {
    let folder = Folder::with(&[("arm.toml", PLANAR)]);
    for (target, angles) in [("1,1,0", [0.0, 90.0]), ("1.7320508075688772,0,0", [-30.0, 60.0])] {
        let outcome = folder.succeeds(&format!("pose arm.toml --reach tip={target}"));
        let joints = &serde_json::from_str::<serde_json::Value>(&outcome.out).unwrap()["joints"];
        for (name, angle) in ["shoulder", "elbow"].into_iter().zip(angles) {
            assert!((joints[name].as_f64().unwrap() - angle).abs() < 1e-3, "{joints}");
        }
        assert_eq!(outcome.err, "");
    }
}

#[test]
fn a_target_out_of_reach_gives_the_nearest_pose_and_the_distance_left() {
    let folder = Folder::with(&[("arm.toml", PLANAR)]);
    // At its limit of 120°, the elbow keeps the tip 1 from the shoulder.
    for (target, nearest, left) in
        [("-3,4,0", [-1.2, 1.6, 0.0], "leaves 3 metres"), ("0,0.25,0", [0.0, 1.0, 0.0], "leaves 0.75 metres")]
    {
        let command = format!("pose arm.toml --reach tip={target}");
        assert!(origin(&folder.json(&command), "tip").abs_diff_eq(nearest.into(), 5e-3));
        assert_mentions(&folder.succeeds(&command).err, &["`tip` cannot reach", left]);
    }
    folder.fails("pose arm.toml --reach tipp=1,1,0", 1, &["did you mean `tip`"]);
    folder.fails("pose arm.toml --reach tip=1,1", 1, &["NODE=X,Y,Z"]);
}

#[test]
fn a_figure_reaches_with_its_limb_and_with_more_only_when_it_must() {
    let folder = Folder::new();
    let near = folder.json("pose --example humanoid --reach larm/hand=0.3,1.4,0.3 --reach rarm/hand=-0.2,1.7,0.2");
    assert_near(origin(&near, "larm/hand"), [0.3, 1.4, 0.3]);
    assert_near(origin(&near, "rarm/hand"), [-0.2, 1.7, 0.2]);
    assert_eq!([&near["joints"]["bow"], &near["joints"]["waist"], &near["joints"]["rise"]], [0.0; 3]);
    let far = "pose --example humanoid --reach larm/hand=0.1,1.2,0.75";
    assert_near(origin(&folder.json(far), "larm/hand"), [0.1, 1.2, 0.75]);
    assert_eq!(folder.json(far)["joints"]["advance"], 0.0);
    assert_eq!(folder.succeeds(far).out, folder.succeeds(far).out);
}

#[test]
fn a_captured_figure_is_not_carried_off_to_reach() {
    let folder = Folder::with(&[("leg.bvh", &leg_bvh(&LEG_ROWS))]);
    let pose = folder.json("pose leg.bvh --frame 1 --reach Shin_end=1000,90,0");
    assert_near(origin(&pose, "Hips"), [100.0, 90.0, 0.0]);
    assert!(origin(&pose, "Shin_end").abs_diff_eq(dvec3(200.0, 90.0, 0.0), 0.5));
}

#[test]
fn a_robots_tip_takes_an_orientation() {
    let folder = Folder::with(&[("arm.urdf", include_str!("../fixtures/seven-joints.urdf"))]);
    let pose = folder.json("pose arm.urdf --reach tip=0.4,0.1,0.3,0,180deg,90deg");
    let world: [[f64; 4]; 4] = serde_json::from_value(pose["nodes"][8]["world"].clone()).unwrap();
    // Rz(90°) · Ry(180°)
    let expected = [0.0, -1.0, 0.0, 0.4, -1.0, 0.0, 0.0, 0.1, 0.0, 0.0, -1.0, 0.3];
    assert!(world.as_flattened().iter().zip(expected).all(|(got, want)| (got - want).abs() < 1e-4), "{world:?}");
}

#[test]
fn reachable_points_are_reached_through_followers_scales_shears_and_mirrors() {
    for seed in 0..60 {
        let rng = &mut Rng::with_seed(seed);
        let asset = rig(&rig_text(rng));
        let (rig, node) = (&asset.rig, asset.rig.nodes().len() - 1);
        let wanted: Edits = rig
            .free_joints()
            .map(|joint| {
                (
                    joint,
                    rig.joints()[joint].rest
                        + between(rng, -60.0, 60.0) * if rig.joints()[joint].kind.is_angle() { 1.0 } else { 0.02 },
                )
            })
            .collect();
        let target = evaluate(rig, &pose_at(rig, None, &wanted))[node].w_axis.truncate();
        let mut pose = pose_at(rig, None, &Edits::new());
        Solver::new(rig.clone(), None).reach(&mut pose, Goal::new(node, target), &[]);
        let edits = rig.free_joints().map(|joint| (joint, pose[joint])).collect();
        let got = evaluate(rig, &pose_at(rig, None, &edits))[node].w_axis.truncate();
        assert!(got.distance(target) < 1e-3, "seed {seed}: {got} for {target}");
    }
}

#[test]
fn following_a_target_out_of_reach_and_back_is_smooth_and_keeps_the_limits() {
    let asset = skelview::formats::example("humanoid").unwrap();
    let (rig, hand) = (&asset.rig, asset.rig.node_named("larm/hand").unwrap());
    let (solver, mut pose) = (Solver::new(rig.clone(), None), pose(&asset, None, &[]));
    let start = place(&asset, "larm/hand", None, &[]);
    for step in 0..=600 {
        let angle = f64::from(step) / 600.0 * std::f64::consts::TAU;
        let target = start
            + dvec3(
                0.35 * angle.sin().powi(2),
                0.3 * (1.0 - angle.cos()) + 0.1 * angle.sin(),
                0.45 * (1.0 - angle.cos()),
            );
        let before = evaluate(rig, &pose);
        solver.follow(&mut pose, Goal::new(hand, target), 3, &[]).unwrap();
        let after = evaluate(rig, &pose);
        for (before, after) in before.iter().zip(&after) {
            assert!(
                before.w_axis.distance(after.w_axis) < 0.04 && before.abs_diff_eq(*after, 0.25),
                "a jump at step {step}"
            );
        }
        assert!(rig.joints().iter().zip(&pose).all(|(joint, &value)| joint.allows(value)));
    }
    assert!(evaluate(rig, &pose)[hand].w_axis.truncate().distance(start) < 1e-3);
}
