//! A robot's checks, and a person's motion on a humanoid. Soles and limbs are measured here from the robot's own numbers.

use serde_json::Value;
use skelview::formats;
use skelview::glam::{DQuat, DVec3, dvec3};
use skelview::rig::Asset;

use crate::check::{FRAMES, walk_with};
use crate::support::command::Folder;
use crate::support::panels::Panels;
use crate::support::person::{self, CYCLE, FPS, Pose, STANCE, index_of, walk};
use crate::support::{pose, read, world};

const BIPED: &str = include_str!("../fixtures/biped.xml");

fn findings(folder: &Folder, arguments: &str) -> Vec<Value> {
    folder.json(&format!("check {arguments} --json"))[0]["findings"].as_array().unwrap().clone()
}

#[track_caller]
fn assert_finds(findings: &[Value], kind: &str, node: &str, amount: f64) {
    let is_it = |own: &Value| {
        own["kind"] == kind && own["node"] == node && (own["amount"].as_f64().unwrap() - amount).abs() < 2e-3
    };
    assert!(findings.iter().any(is_it), "{findings:?}");
}

#[test]
fn a_pose_is_checked_for_limits_collisions_and_balance() {
    let folder = Folder::with(&[("r.xml", BIPED)]);
    assert_eq!(findings(&folder, "r.xml"), [] as [Value; 0]);
    assert_finds(&findings(&folder, "r.xml --set waist=2.25"), "limit", "torso", 0.25);
    let crossed = findings(&folder, "r.xml --set left_hip_roll=-0.2 --set right_hip_roll=0.2");
    assert!(
        crossed.iter().any(|own| own["kind"] == "self_collision" && own["other"].as_str().unwrap().starts_with("left"))
    );
    assert!(findings(&folder, "r.xml --set root.y=0.5").iter().any(|own| own["kind"] == "balance"));

    // Two balls of 0.1 m, whose centres come to 0.15 m apart.
    let balls = r#"<mujoco><worldbody><body name="a"><geom size="0.1"/><body><joint/><body name="c" pos="1 0 0">
        <joint name="rail" type="slide" axis="1 0 0"/><geom size="0.1"/></body></body></body></worldbody></mujoco>"#;
    folder.write("balls.xml", balls);
    assert_finds(&findings(&folder, "balls.xml --set rail=-0.85"), "self_collision", "c", 0.05);
    // All of the mass is 0.3 m past the edge of a plate.
    let plate = r#"<mujoco><worldbody><body name="a"><freejoint/><inertial pos="0.8 0 1" mass="1" diaginertia="1 1 1"/>
        <geom type="box" size="0.5 0.5 0.1"/></body></worldbody></mujoco>"#;
    folder.write("plate.xml", plate);
    assert_finds(&findings(&folder, "plate.xml"), "balance", "a", 0.3);
}

#[test]
fn a_log_is_checked_for_speeds_and_a_model_for_its_inertias() {
    let robot = r#"<robot name="r"><link name="a"/><link name="b"><inertial><mass value="2"/>
        <inertia ixx="1" iyy="1" izz="2.5" ixy="0" ixz="0" iyz="0"/></inertial></link>
        <joint name="j" type="revolute"><parent link="a"/><child link="b"/><limit lower="-3" upper="3" velocity="2"/></joint></robot>"#;
    let folder = Folder::with(&[("r.urdf", robot), ("a.csv", "time,j\n0,0\n0.1,0.1\n0.2,0.6\n0.3,0.7\n")]);
    let found = findings(&folder, "r.urdf --motion a.csv");
    assert_finds(&found, "inertia", "b", 0.5);
    assert_finds(&found, "speed", "b", 5.0);
    assert_eq!((found.len(), &found[0]["frames"], &found[0]["unit"]), (2, &serde_json::json!([2, 3]), &"rad/s".into()));
}

#[test]
fn the_window_offers_a_robot_its_own_layers() {
    let mut panels = Panels::new(read("r.xml", BIPED));
    assert!(panels.has("mass") && panels.has("faults"));
    assert!(panels.editor().viewport.layers.has(skelview::scene::Layer::Faults));
}

fn retargeted(poses: &[Pose], robot: &str) -> Asset {
    let robot = read("r.xml", robot);
    let motion = formats::motion_from(&read("walk.bvh", person::bvh(poses, true)), &robot).unwrap();
    robot.with_motion(motion)
}

fn point(robot: &Asset, node: &str, frame: usize, local: DVec3) -> DVec3 {
    world(robot, node, Some(frame as f64 / FPS), &[]).transform_point3(local)
}

/// In degrees, over thighs, shins, upper arms and forearms. The person's (x, y, z) is the robot's (x, −z, y).
fn mean_limb_angle(robot: &Asset, poses: &[Pose], frames: std::ops::Range<usize>) -> f64 {
    let mut angles = Vec::new();
    for (frame, side) in frames.flat_map(|frame| [(frame, "left"), (frame, "right")]) {
        let own = |node: &str, local: DVec3| point(robot, &format!("{side}_{node}"), frame, local);
        let [hip, knee, ankle, shoulder, elbow] =
            ["hip_roll", "knee", "ankle_pitch", "shoulder_roll", "elbow"].map(|node| own(node, DVec3::ZERO));
        for (bone, from, to) in [
            (knee - hip, "hip", "knee"),
            (ankle - knee, "knee", "ankle"),
            (elbow - shoulder, "shoulder", "elbow"),
            (own("elbow", -DVec3::Z) - elbow, "elbow", "wrist"),
        ] {
            let theirs = poses[frame].place(&format!("{side}_{to}")) - poses[frame].place(&format!("{side}_{from}"));
            angles.push(bone.angle_between(dvec3(theirs.x, -theirs.z, theirs.y)).to_degrees());
        }
    }
    angles.iter().sum::<f64>() / angles.len() as f64
}

#[test]
fn a_walk_keeps_its_limbs_and_plants_its_feet_within_the_limits() {
    let poses = walk(FRAMES);
    // The second has no waist, and is fixed in place.
    let stiff = BIPED
        .replace(r#"<freejoint name="root"/>"#, "")
        .replace(r#"<joint name="waist" axis="0 0 1" range="-2 2"/>"#, "");
    for robot in [BIPED, &stiff].map(|text| retargeted(&poses, text)) {
        assert!(mean_limb_angle(&robot, &poses, 0..FRAMES) < 4.0);
        for frame in 0..FRAMES - 1 {
            for (side, lead) in [("left", 0), ("right", CYCLE / 2)] {
                let sole = |frame: usize| {
                    [-0.06, 0.12].map(|x| point(&robot, &format!("{side}_ankle_roll"), frame, dvec3(x, 0.0, -0.05)))
                };
                let ([heel, toe], [_, next]) = (sole(frame), sole(frame + 1));
                assert!(heel.z.min(toe.z) > -0.005, "{frame}");
                if (frame + lead) % CYCLE < STANCE {
                    assert!(
                        heel.z.min(toe.z) < 0.005 && (next - toe).truncate().length() * FPS < 0.02,
                        "{frame}: {toe} {next}"
                    );
                }
            }
            let values = pose(&robot, Some(frame as f64 / FPS), &[]);
            let is_within = |(joint, value): (&skelview::rig::Joint, f64)| joint.allows(value * (1.0 - 1e-6));
            assert!(robot.rig.joints().iter().zip(values).all(is_within), "{frame}");
        }
    }
}

#[test]
fn a_wild_first_frame_does_not_decide_the_rest_and_no_joint_races() {
    let poses = walk_with(0..1, |pose, _| {
        for (joint, angle) in [("left_shoulder", 2.0), ("right_shoulder", -2.0)] {
            pose.locals[index_of(joint)] = DQuat::from_rotation_y(3.0) * DQuat::from_rotation_z(angle);
        }
    });
    let robot = retargeted(&poses, BIPED);
    assert!(mean_limb_angle(&robot, &poses, 20..60) < 4.0);
    for frame in 0..30 {
        let [now, next] = [frame, frame + 1].map(|frame| pose(&robot, Some(frame as f64 / FPS), &[]));
        assert!(now.iter().zip(next).skip(6).all(|(now, next)| (next - now).abs() * FPS < 20.01), "{frame}");
    }
}

#[test]
fn an_arm_that_would_pass_through_the_trunk_is_kept_out_of_it() {
    let poses = walk_with(0..FRAMES, |pose, frame| {
        pose.locals[index_of("left_shoulder")] = DQuat::from_rotation_z(-1.3 - (frame as f64 / 30.0).min(0.9));
        pose.locals[index_of("left_elbow")] = DQuat::IDENTITY;
    });
    let robot = retargeted(&poses, BIPED);
    for frame in (30..FRAMES).step_by(5) {
        let from_torso = world(&robot, "torso", Some(frame as f64 / FPS), &[]).inverse();
        let middle =
            from_torso.transform_point3(point(&robot, "left_elbow", frame, dvec3(0.0, 0.0, -0.06))) - DVec3::Z * 0.16;
        let outside = (middle.abs() - dvec3(0.07, 0.1, 0.14)).max(DVec3::ZERO).length();
        assert!(outside > 0.025 - 0.01, "{frame}: {middle}");
    }
}
