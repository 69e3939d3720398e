//! Exports that change the motion, and whole folders of them.

use skelview::glam::{DMat3, DQuat, DVec3, dvec3};

use crate::arrays::{place_on, walk_npy};
use crate::check::{FRAMES, walk_with};
use crate::support::command::Folder;
use crate::support::numpy::{floats, npy, npy_of_points};
use crate::support::person::{self, CYCLE, FPS, Pose, STANCE, index_of, places, smpl_names, walk};
use crate::support::{assert_mentions, open};

fn folder_with(poses: &[Pose]) -> Folder {
    Folder::with(&[("a.bvh", &person::bvh(poses, true))])
}

#[track_caller]
fn assert_at(got: DVec3, want: DVec3) {
    assert!(got.distance(want) < 1e-4 * want.length().max(1.0), "got {got}, expected {want}");
}

#[test]
fn the_rate_the_axes_and_the_unit_are_converted_in_every_format() {
    let folder = folder_with(&walk(41));
    let truth = |frame: usize| DMat3::from_rotation_x(90_f64.to_radians()) * Pose::walking(frame).place("left_wrist");
    for name in ["b.bvh", "b.npz"] {
        folder.succeeds(&format!("export a.bvh --fps 60 --out-up z --out-unit 1 -o {name}"));
        let asset = open(&folder, name);
        assert_eq!((asset.clips[0].frames, asset.placement.up.name(), asset.placement.unit), (81, "z", 1.0));
        assert_at(place_on(&asset, "left_wrist", 34), truth(17));
        assert!(place_on(&asset, "left_wrist", 35).distance(truth(17).midpoint(truth(18))) < 0.002);
    }
    folder.succeeds("export a.bvh --fps 10 --out-up z --out-unit 0.001 -o b.npy");
    let numbers = floats(&std::fs::read(folder.path("b.npy")).unwrap());
    assert_eq!(numbers.len(), 14 * 22 * 3);
    assert_at(DVec3::from_slice(&numbers[5 * 66..]), dvec3(0.0, -450.0, 910.0));
    assert_mentions(&folder.succeeds("export a.bvh --out-up z -o b.glb").err, &["--out-up", "no effect"]);
}

#[test]
fn a_mirror_swaps_the_sides_of_rotations_and_of_positions() {
    let poses = walk_with(0..FRAMES, |pose, frame| {
        pose.pelvis.x += 0.3 + 0.01 * frame as f64;
        pose.locals[0] = DQuat::from_rotation_y(0.4);
    });
    let folder = folder_with(&poses);
    // One forearm is longer, as in a model's output.
    let place = |pose: &Pose, name: &str| {
        if name == "left_wrist" { pose.place(name).lerp(pose.place("left_elbow"), -0.1) } else { pose.place(name) }
    };
    let points: Vec<DVec3> =
        poses.iter().flat_map(|pose| smpl_names().into_iter().map(|name| place(pose, name))).collect();
    folder.write("a.npy", npy_of_points(22, &points));
    let flip = dvec3(-1.0, 1.0, 1.0);
    folder.succeeds("export a.bvh --mirror -o b.bvh");
    assert_at(place_on(&open(&folder, "b.bvh"), "right_wrist", 25), 100.0 * flip * poses[25].place("left_wrist"));
    folder.succeeds("export a.npy --mirror -o b.npz");
    assert_at(place_on(&open(&folder, "b.npz"), "right_wrist", 25), flip * place(&poses[25], "left_wrist"));
    folder.fails("export --example crane --mirror -o c.npy", 1, &["left and a right"]);
}

#[test]
fn recentering_starts_over_the_origin_and_faces_ahead() {
    let turn = DQuat::from_rotation_y(2.3);
    let folder = folder_with(&walk_with(0..FRAMES, |pose, _| {
        pose.pelvis = turn * pose.pelvis + dvec3(3.0, 0.0, -2.0);
        pose.locals[0] = turn;
    }));
    folder.succeeds("export a.bvh --recenter -o b.bvh");
    assert_at(place_on(&open(&folder, "b.bvh"), "left_wrist", 50), 100.0 * Pose::walking(50).place("left_wrist"));
}

#[test]
fn cleaning_is_done_only_if_asked_for_and_tells_what_it_changed() {
    let mut poses = walk_with(0..FRAMES, |pose, frame| {
        pose.pelvis += dvec3(0.002 * frame as f64 + if frame >= 90 { 0.7 } else { 0.0 }, 0.1, 0.0);
    });
    poses[45].locals[index_of("left_shoulder")] *= DQuat::from_rotation_y(2.5);
    let folder = folder_with(&poses);
    assert_eq!(folder.succeeds("export a.bvh -o b.bvh").err, "");
    assert_at(place_on(&open(&folder, "b.bvh"), "left_wrist", 45), 100.0 * poses[45].place("left_wrist"));

    let warnings = folder.succeeds("export a.bvh --clean -o b.bvh").err;
    assert_mentions(&warnings, &["45..46", "90..120", "lowered by 0.1", "pinned"]);
    let asset = open(&folder, "b.bvh");
    let at = |node: &str, frame: usize| place_on(&asset, node, frame) / 100.0;
    assert!(
        (at("left_wrist", 45) - at("pelvis", 45))
            .distance(Pose::walking(45).place("left_wrist") - Pose::walking(45).pelvis)
            < 0.005
    );
    assert!(at("pelvis", 90).distance(at("pelvis", 89)) < 0.04);
    for frame in (0..FRAMES - 1).filter(|frame| frame % CYCLE < STANCE) {
        let (toe, next) = (at("left_foot", frame), at("left_foot", frame + 1));
        assert!((next - toe).with_y(0.0).length() * FPS < 0.01 && toe.y.abs() < 0.02, "{frame}: {toe} and {next}");
    }
}

#[test]
fn a_folder_is_exported_under_the_same_names_and_a_failure_stops_no_other_file() {
    let text = person::bvh(&walk(10), true);
    let folder = Folder::with(&[
        ("set/a.bvh", &text),
        ("set/deep/b.v2.bvh", &text),
        ("set/twin.bvh", &text),
        ("set/bad.bvh", "HIERARCHY"),
    ]);
    folder.write("set/twin.npy", walk_npy(5));
    folder.write("set/Mean.npy", npy(&[263], [0.5; 263]));
    folder.fails("export set -o set/out --format npy", 1, &["bad.bvh", "1 of 5 files"]);
    let frames = |name: &str| floats(&std::fs::read(folder.path(&format!("set/out/{name}"))).unwrap()).len() / 66;
    assert_eq!(["a.npy", "deep/b.v2.npy", "twin.bvh.npy", "twin.npy.npy"].map(frames), [10, 10, 10, 5]);
    assert_eq!(std::fs::read_dir(folder.path("set/out")).unwrap().count(), 4);
    folder.fails("export set -o set --format bvh", 1, &["input folder"]);
    folder.fails("export set -o out", 1, &["--format"]);
}

#[test]
fn a_folder_may_have_more_files_than_can_be_shown_at_once() {
    let folder = Folder::new();
    for index in 0..10_001 {
        folder.write(&format!("set/{}/{index}.bvh", index % 7), crate::support::leg_bvh(&["0 0 0 0 0 0 0 0 0 0 0 0"]));
    }
    assert_mentions(&folder.succeeds("check set").out, &["10001 clips"]);
}

#[test]
fn gaps_stay_gaps_through_resampling() {
    let mut points = places(&walk(20), &smpl_names());
    points[22 * 6] = DVec3::NAN;
    let folder = Folder::new();
    folder.write("a.npy", npy_of_points(22, &points));
    folder.succeeds("export a.npy --fps 40 -o b.npy");
    let numbers = floats(&std::fs::read(folder.path("b.npy")).unwrap());
    assert_eq!(Vec::from_iter((0..39).filter(|frame| numbers[66 * frame].is_nan())), [11, 12, 13]);
}

#[test]
fn a_folder_export_never_replaces_a_take_inside_its_input() {
    let [first, second] = [10, 20].map(|frames| person::bvh(&walk(frames), true));
    let folder = Folder::with(&[("set/a.bvh", &first), ("set/more/a.bvh", &second)]);
    folder.fails("export set -o set/more --format bvh", 1, &["among the inputs"]);
    assert_eq!(folder.text("set/more/a.bvh"), second);
}

#[test]
fn an_array_keeps_the_order_of_its_joints() {
    let (folder, points) = (Folder::new(), person::places(&walk(40), &person::smpl_names()));
    folder.write("a.npy", crate::support::numpy::npy_of_points(22, &points));
    folder.succeeds("export a.npy -o b.npy");
    let bytes = std::fs::read(folder.path("b.npy")).unwrap();
    let numbers = bytes[bytes.len() - 12 * points.len()..].as_chunks().0.iter().map(|&bytes| f32::from_le_bytes(bytes));
    for (found, wanted) in numbers.zip(points.iter().flat_map(|point| point.to_array())) {
        assert!((f64::from(found) - wanted).abs() < 1e-4);
    }
}

#[test]
fn a_mirrored_clip_stays_upright_though_its_rest_pose_lies_on_its_side() {
    let leg = |side: &str, y: i32| {
        format!(
            "JOINT {side}Leg {{ OFFSET 0 {y} 0 CHANNELS 3 Zrotation Xrotation Yrotation End Site {{ OFFSET -80 0 0 }} }}"
        )
    };
    let text = format!(
        "HIERARCHY\nROOT Hips {{ OFFSET 0 0 0 CHANNELS 6 Xposition Yposition Zposition Zrotation Xrotation Yrotation {} {} }}\n\
         MOTION\nFrames: 1\nFrame Time: 0.1\n5 80 0 90 0 0 0 0 0 0 0 0\n",
        leg("Left", -10),
        leg("Right", 10)
    );
    let folder = Folder::with(&[("a.bvh", &text)]);
    folder.succeeds("export a.bvh --up y --mirror -o b.bvh");
    let nodes = &folder.json("pose b.bvh --frame 0")["nodes"];
    for (node, height) in [(0, 80.0), (2, 0.0), (4, 0.0)] {
        assert!((nodes[node]["world"][1][3].as_f64().unwrap() - height).abs() < 1e-3, "{}", nodes[node]);
    }
}
