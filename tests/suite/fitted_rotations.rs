//! Rotations that are found from positions, and what they make possible.

use skelview::glam::{DMat3, DQuat, DVec3};
use skelview::rig::Asset;

use crate::arrays::{place_on, walk_in_layout, walk_npy};
use crate::support::command::Folder;
use crate::support::numpy::{floats, member, npy_of_points, parts};
use crate::support::person::{self, Pose, index_of, places, smpl_names, walk};
use crate::support::random::between;
use crate::support::{assert_mentions, open, read, world};

const FRAMES: usize = 40;

fn rotation_on(asset: &Asset, node: &str, frame: usize) -> DQuat {
    DQuat::from_mat3(&DMat3::from_mat4(world(asset, node, Some(frame as f64 / asset.clips[0].fps), &[])))
}

#[test]
fn limbs_get_their_true_rotations_with_the_twist_that_their_bends_show() {
    let positions_only = read("a.bvh", person::bvh(&walk(FRAMES), false));
    for asset in [read("a.npy", walk_npy(FRAMES)), positions_only] {
        for name in ["pelvis", "left_hip", "right_knee", "left_shoulder", "right_shoulder", "right_elbow"] {
            for frame in [0, 11, 27] {
                let truth = Pose::walking(frame).frames()[index_of(name)].1;
                let error = rotation_on(&asset, name, frame).angle_between(truth).to_degrees();
                assert!(error < 6.0, "{name} is off by {error}° on frame {frame}");
            }
        }
    }
}

#[test]
fn an_arm_that_goes_straight_in_noisy_data_does_not_spin() {
    let mut poses = walk(90);
    for (frame, pose) in poses.iter_mut().enumerate() {
        pose.locals[index_of("left_elbow")] = DQuat::from_rotation_y(-(frame as f64 / 10.0).cos().max(0.0));
    }
    let mut random = fastrand::Rng::with_seed(3);
    let mut noise = || DVec3::from([(); 3].map(|()| between(&mut random, -0.004, 0.004)));
    let noisy: Vec<DVec3> = places(&poses, &smpl_names()).into_iter().map(|point| point + noise()).collect();
    let asset = read("a.npy", npy_of_points(22, &noisy));
    for frame in 1..90 {
        let step =
            rotation_on(&asset, "left_shoulder", frame).angle_between(rotation_on(&asset, "left_shoulder", frame - 1));
        assert!(step.to_degrees() < 12.0, "{}° on frame {frame}", step.to_degrees());
    }
}

#[test]
fn positions_alone_drive_another_skeleton() {
    let folder = Folder::with(&[
        ("rig.bvh", &person::bvh(&[Pose::t_pose()], true)),
        ("bare.bvh", &person::bvh(&walk(FRAMES), false)),
    ]);
    folder.write("smpl.npy", walk_npy(FRAMES));
    let (joints, points) = walk_in_layout("COCO");
    folder.write("coco.npy", npy_of_points(joints, &points));
    for motion in ["smpl.npy", "coco.npy", "bare.bvh"] {
        folder.succeeds(&format!("export rig.bvh --motion {motion} -o out.bvh"));
        let driven = open(&folder, "out.bvh");
        for [from, to] in [["left_hip", "left_knee"], ["right_knee", "right_ankle"], ["left_elbow", "left_wrist"]] {
            for frame in [3, 25] {
                let truth = Pose::walking(frame).place(to) - Pose::walking(frame).place(from);
                let error = (place_on(&driven, to, frame) - place_on(&driven, from, frame)).angle_between(truth);
                assert!(error.to_degrees() < 2.0, "{motion}: {from} is off by {}°", error.to_degrees());
            }
        }
    }
}

#[test]
fn an_export_has_fixed_bones_and_reports_its_true_error() {
    let mut random = fastrand::Rng::with_seed(5);
    let mut noise = || DVec3::from([(); 3].map(|()| between(&mut random, -0.008, 0.008)));
    let noisy: Vec<DVec3> = places(&walk(FRAMES), &smpl_names()).into_iter().map(|point| point + noise()).collect();
    let folder = Folder::new();
    folder.write("a.npy", npy_of_points(22, &noisy));
    for output in ["a.bvh", "a.glb"] {
        let warnings = folder.succeeds(&format!("export a.npy -o {output}")).err;
        let asset = open(&folder, output);
        let errors = noisy
            .iter()
            .enumerate()
            .map(|(index, &point)| place_on(&asset, smpl_names()[index % 22], index / 22).distance(point));
        let millimetres = 1000.0 * errors.sum::<f64>() / noisy.len() as f64;
        let reported: f64 = warnings.split(" mm").next().unwrap().rsplit(' ').next().unwrap().parse().unwrap();
        assert!(millimetres < 10.0 && (millimetres - reported).abs() < 0.1, "{millimetres} mm, and {warnings}");

        let shin = |frame: usize| place_on(&asset, "left_knee", frame).distance(place_on(&asset, "left_ankle", frame));
        assert!((1..FRAMES).all(|frame| (shin(frame) - shin(0)).abs() < 1e-5));
    }
    assert_eq!(folder.text("a.bvh").matches("Xposition").count(), 1);
}

#[test]
fn an_npz_holds_what_is_documented_and_opens_again_with_its_names() {
    let folder = Folder::with(&[("a.bvh", &person::bvh(&walk(FRAMES), true).replace("head", "tête"))]);
    folder.succeeds("export a.bvh -o a.npz");
    let bytes = std::fs::read(folder.path("a.npz")).unwrap();
    for (key, header) in [
        ("positions", "(40, 22, 3)"),
        ("rotations", "(40, 22, 4)"),
        ("joint_values", "(40, 69)"),
        ("joint_names", "(69,)"),
        ("names", "<U14"),
        ("up", "<U1"),
        ("fps", "()"),
        ("unit", "()"),
    ] {
        assert_mentions(&parts(&member(&bytes, key)).0, &[header]);
    }
    let parents: Vec<i32> = parts(&member(&bytes, "parents")).1.into_iter().map(i32::from_le_bytes).collect();
    assert_eq!(parents[..6], [-1, 0, 1, 2, 3, 0]);
    // The left knee is the third node, depth first.
    let knee = DQuat::from_slice(&floats(&member(&bytes, "rotations"))[4 * (22 * 7 + 2)..]);
    assert!(knee.abs_diff_eq(Pose::walking(7).locals[index_of("left_knee")], 1e-5), "{knee}");

    let again = open(&folder, "a.npz");
    assert_eq!((again.placement.unit, again.clips[0].frames), (0.01, FRAMES));
    assert!(place_on(&again, "tête", 31).distance(100.0 * Pose::walking(31).place("head")) < 1e-3);
    let truth = Pose::walking(31).frames()[index_of("left_wrist")].1;
    assert!(rotation_on(&again, "left_wrist", 31).angle_between(truth) < 1e-3);
}
