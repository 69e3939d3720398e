//! Arrays of positions and of features: what is guessed of them, and what is refused.

use skelview::glam::{DMat3, DQuat, DVec3, dvec3};
use skelview::rig::{Asset, BodyPart, Side};

use crate::support::command::Folder;
use crate::support::numpy::{npy, npy_of_points, npz};
use crate::support::panels::Panels;
use crate::support::person::{self, Pose, places, smpl_names, walk};
use crate::support::random::between;
use crate::support::{assert_mentions, assert_refused, place, read, report};

const FRAMES: usize = 40;

/// Each with a word of its title, and its joints in the order of its own documentation. `L` and `R` are the sides.
const LAYOUTS: [(&str, &str); 8] = [
    (
        "24 joints",
        "pelvis Lhip Rhip spine1 Lknee Rknee spine2 Lankle Rankle spine3 Lfoot Rfoot neck Lcollar Rcollar head
        Lshoulder Rshoulder Lelbow Relbow Lwrist Rwrist Lhand Rhand",
    ),
    (
        "KIT",
        "pelvis spine1 spine2 neck head Lshoulder Lelbow Lwrist Rshoulder Relbow Rwrist Lhip Lknee Lankle Lfoot Ltoe
        Rhip Rknee Rankle Rfoot Rtoe",
    ),
    (
        "Human3.6M",
        "mid_hip Rhip Rknee Rankle Lhip Lknee Lankle spine2 neck chin crown Lshoulder Lelbow Lwrist Rshoulder
        Relbow Rwrist",
    ),
    (
        "COCO",
        "nose Leye Reye Lear Rear Lshoulder Rshoulder Lelbow Relbow Lwrist Rwrist Lhip Rhip Lknee Rknee Lankle Rankle",
    ),
    (
        "OpenPose's 25",
        "nose mid_shoulder Rshoulder Relbow Rwrist Lshoulder Lelbow Lwrist mid_hip Rhip Rknee Rankle Lhip
        Lknee Lankle Reye Leye Rear Lear Ltoe Lsmall_toe Lheel Rtoe Rsmall_toe Rheel",
    ),
    (
        "OpenPose's 18",
        "nose mid_shoulder Rshoulder Relbow Rwrist Lshoulder Lelbow Lwrist Rhip Rknee Rankle Lhip Lknee Lankle
        Reye Leye Rear Lear",
    ),
    (
        "MediaPipe",
        "nose Leye_inner Leye Leye_outer Reye_inner Reye Reye_outer Lear Rear Lmouth Rmouth Lshoulder Rshoulder
        Lelbow Relbow Lwrist Rwrist Lpinky Rpinky Lindex Rindex Lthumb Rthumb Lhip Rhip Lknee Rknee Lankle Rankle Lheel
        Rheel Ltoe Rtoe",
    ),
    (
        "NTU",
        "mid_hip spine2 neck skull Lshoulder Lelbow Lwrist Lhand Rshoulder Relbow Rwrist Rhand Lhip Lknee Lankle Lfoot
        Rhip Rknee Rankle Rfoot mid_shoulder Lhand_tip Lthumb Rhand_tip Rthumb",
    ),
];

/// The number of joints, and their places in the walk.
pub fn walk_in_layout(title: &str) -> (usize, Vec<DVec3>) {
    let names = LAYOUTS.iter().find(|layout| layout.0 == title).unwrap().1.replace('L', "left_").replace('R', "right_");
    let names: Vec<&str> = names.split_whitespace().collect();
    (names.len(), places(&walk(FRAMES), &names))
}

pub fn walk_npy(frames: usize) -> Vec<u8> {
    npy_of_points(22, &places(&walk(frames), &smpl_names()))
}

pub fn place_on(asset: &Asset, node: &str, frame: usize) -> DVec3 {
    place(asset, node, Some(frame as f64 / asset.clips[0].fps), &[])
}

fn name_of(asset: &Asset, side: Side, part: BodyPart) -> &str {
    &asset.rig.nodes()[asset.rig.body().bone(side, part).unwrap()].name
}

#[test]
fn every_layout_is_known_with_any_up_axis_and_unit_and_keeps_its_positions() {
    let quarter = std::f64::consts::FRAC_PI_2;
    for (title, _) in LAYOUTS {
        let (joints, points) = walk_in_layout(title);
        for (up, tilt, unit) in [("y", 0.0, 1.0), ("z", quarter, 0.001), ("-y", 2.0 * quarter, 0.01)] {
            let in_file = |point: DVec3| DMat3::from_rotation_x(tilt) * point / unit;
            let asset = read("a.npy", npy_of_points(joints, &Vec::from_iter(points.iter().copied().map(in_file))));
            assert_mentions(&report(&asset), &[title]);
            assert_eq!((asset.placement.up.name(), asset.placement.unit), (up, unit), "{title}");
            for (side, part, name) in
                [(Side::Left, BodyPart::Shin, "left_knee"), (Side::Right, BodyPart::Forearm, "right_elbow")]
            {
                let error = place_on(&asset, name_of(&asset, side, part), 17) - in_file(Pose::walking(17).place(name));
                assert!(error.length() * unit < 1e-5, "{title}, {up} up: {name} is off by {error}");
            }
        }
    }
}

#[test]
fn keypoints_in_a_picture_stand_upright_and_one_with_no_confidence_is_missing() {
    const LEFT_WRIST: usize = 9;
    let (joints, points) = walk_in_layout("COCO");
    let keypoints = points.iter().enumerate().flat_map(|(index, point)| {
        let seen = DMat3::from_rotation_y(0.5) * *point;
        if index == 3 * joints + LEFT_WRIST { [0.0; 3] } else { [500.0 + 300.0 * seen.x, 700.0 - 300.0 * seen.y, 0.9] }
    });
    let folder = Folder::new();
    folder.write("a.npy", npy(&[FRAMES, joints, 3], keypoints));
    assert_eq!(folder.json("info a.npy --json")["up"], "-y");
    let missing = |frame: usize| -> Vec<String> {
        let pose = folder.json(&format!("pose a.npy --frame {frame}"));
        let nodes = pose["nodes"].as_array().unwrap().iter().filter(|node| node["missing"] == true);
        nodes.map(|node| node["name"].as_str().unwrap().into()).collect()
    };
    assert_eq!((missing(3), missing(4)), (vec!["left_wrist".to_owned()], Vec::new()));
}

/// A walk that curves, and its 263 features as HumanML3D's paper defines those that hold positions.
fn curving_walk_with_features() -> (Vec<Vec<DVec3>>, Vec<f64>) {
    const TURN: f64 = 0.03;
    let step = dvec3(0.002, 0.0, 0.03);
    let (mut frames, mut features, mut ground) = (Vec::new(), Vec::new(), DVec3::ZERO);
    for (frame, pose) in walk(FRAMES).into_iter().enumerate() {
        let on_spot = places(&[Pose { pelvis: pose.pelvis.with_z(0.0), ..pose }], &smpl_names());
        let heading = |frame: usize| DQuat::from_rotation_y(TURN * frame as f64);
        frames.push(on_spot.iter().map(|&point| ground + heading(frame) * point).collect());
        ground += heading(frame + 1) * step;
        features.extend([-TURN / 2.0, step.x, step.z, on_spot[0].y]);
        features.extend(on_spot[1..].iter().flat_map(DVec3::to_array));
        features.resize(263 * (frame + 1), 0.5);
    }
    (frames, features)
}

#[test]
fn features_give_back_the_positions_and_normalised_ones_are_named_as_that() {
    let (frames, features) = curving_walk_with_features();
    let asset = read("a.npy", npy(&[FRAMES, 263], features.clone()));
    assert_eq!(asset.clips[0].fps, 20.0);
    for (joint, name) in smpl_names().into_iter().enumerate() {
        assert!(place_on(&asset, name, 39).distance(frames[39][joint]) < 1e-5, "{name}");
    }

    let column = |index: usize| features.iter().skip(index % 263).step_by(263);
    let normalised = features.iter().enumerate().map(|(index, value)| {
        let mean = column(index).sum::<f64>() / FRAMES as f64;
        (value - mean) / (column(index).map(|own| (own - mean).powi(2)).sum::<f64>() / FRAMES as f64 + 1e-6).sqrt()
    });
    assert_refused("a.npy", npy(&[FRAMES, 263], normalised), &["(40, 263)", "normalised"]);
}

#[test]
fn an_array_that_is_no_motion_is_refused_with_its_shape() {
    let mut random = fastrand::Rng::with_seed(1);
    for (shape, text) in
        [(&[263][..], "(263,)"), (&[50, 7], "(50, 7)"), (&[50, 22, 3], "(50, 22, 3)"), (&[0, 22, 3], "empty")]
    {
        let noise: Vec<f64> = (0..shape.iter().product()).map(|_| between(&mut random, -1.0, 1.0)).collect();
        assert_refused("a.npy", npy(shape, noise), &[text, "not motion"]);
    }
    assert_refused("a.npy", &walk_npy(FRAMES)[..2000], &["cut short"]);
}

#[test]
fn a_batch_with_its_frames_last_is_several_clips_cut_to_their_lengths_and_can_be_seen_as_a_grid() {
    let mut numbers = Vec::new();
    for start in [0, 9] {
        for name in smpl_names() {
            for axis in 0..3 {
                numbers.extend((0..FRAMES).map(|frame| Pose::walking(start + frame).place(name)[axis]));
            }
        }
    }
    let folder = Folder::new();
    folder.write("a.npz", npz(&[("motion", npy(&[2, 22, 3, FRAMES], numbers)), ("lengths", npy(&[2], [40.0, 25.0]))]));
    let clips = &folder.json("info a.npz --json")["clips"];
    assert_eq!((&clips[0]["frames"], &clips[1]["frames"]), (&40.into(), &25.into()));
    let pelvis = &folder.json("pose a.npz --clip 1 --frame 2")["nodes"][0]["world"];
    assert!((pelvis[2][3].as_f64().unwrap() - 11.0 * person::SPEED / person::FPS).abs() < 1e-6);

    folder.succeeds("render a.npz --layout grid --show bones --background transparent --size 300x150 -o a.png");
    let image = folder.image("a.png");
    let has_figure = |columns: std::ops::Range<u32>| {
        image.enumerate_pixels().any(|(x, _, pixel)| columns.contains(&x) && pixel[3] > 0)
    };
    assert!(has_figure(0..135) && has_figure(165..300) && !has_figure(149..151));
}

#[test]
fn an_unknown_layout_is_sketched_and_said_to_be_until_a_rig_names_its_joints() {
    let folder = Folder::with(&[("rig.bvh", &person::bvh(&walk(2), true))]);
    let mut names = smpl_names();
    names.truncate(13);
    folder.write("legs.npy", npy_of_points(13, &places(&walk(FRAMES), &names)));
    assert_mentions(&folder.json("info legs.npy --json")["warnings"].to_string(), &["13 points", "sketched"]);
    let nodes = folder.json("pose legs.npy")["nodes"].as_array().unwrap().clone();
    let named = |name: &str| nodes.iter().position(|node| node["name"] == name).unwrap();
    let (knee, ankle) = (named("joint_4"), named("joint_7"));
    assert!(nodes[ankle]["parent"] == knee || nodes[knee]["parent"] == ankle);

    folder.fails("info legs.npy --skeleton rig.bvh", 1, &["22 joints", "13"]);
    folder.fails("info legs.npy --skeleton cocoa", 1, &["`coco`"]);
    folder.write("walk.bvh", person::bvh(&walk(FRAMES), true));
    folder.succeeds("export walk.bvh -o walk.npy");
    let own = folder.json("pose walk.npy --skeleton rig.bvh --frame 5");
    let knee = own["nodes"].as_array().unwrap().iter().find(|node| node["name"] == "right_knee").unwrap();
    assert!((knee["world"][2][3].as_f64().unwrap() - 100.0 * Pose::walking(5).place("right_knee").z).abs() < 1e-3);
}

#[test]
fn the_rate_is_the_files_own_and_else_the_users() {
    let folder = Folder::new();
    folder.write("bare.npy", walk_npy(FRAMES));
    folder.write("timed.npz", npz(&[("joints", walk_npy(FRAMES)), ("fps", npy(&[], [50.0]))]));
    let fps = |arguments: &str| folder.json(&format!("info {arguments} --json"))["clips"][0]["fps"].as_f64().unwrap();
    assert_eq!(
        [fps("bare.npy"), fps("bare.npy --rate 24"), fps("timed.npz"), fps("timed.npz --rate 24")],
        [20.0, 24.0, 50.0, 50.0]
    );
    assert_mentions(&folder.succeeds("pose timed.npz --rate 24").err, &["--rate"]);
    folder.fails("info bare.npy --rate 0", 1, &["--rate"]);
}

#[test]
fn a_data_sets_other_arrays_are_passed_over_in_its_folder() {
    let folder = Folder::new();
    folder.write("set/walk.npy", walk_npy(FRAMES));
    folder.write("set/Mean.npy", npy(&[263], [0.5; 263]));
    folder.write("set/vocabulary.pkl", b"\x80\x02]q\x00X\x04\x00\x00\x00walkq\x01a.");
    assert_eq!(skelview::formats::find_files(&[folder.path("set")]).unwrap(), [folder.path("set/walk.npy")]);
}

#[test]
fn the_window_changes_an_arrays_rate() {
    let (folder, mut panels) = (Folder::new(), Panels::example("humanoid"));
    panels.request(skelview::ui::Request::OpenAll(vec![folder.write("a.npy", walk_npy(FRAMES))]));
    panels.serve_until(|panels| panels.has("Node left_knee"));
    panels.type_into("Rate", "50");
    panels.serve_until(|panels| panels.editor().figure().clip().is_some_and(|clip| clip.fps == 50.0));
}

#[test]
fn other_orders_of_the_axes_a_stray_point_and_padding_do_not_hide_the_layout() {
    let points = places(&walk(FRAMES), &smpl_names());
    let at = |frame: usize, joint: usize, axis: usize| points[22 * frame + joint][axis];
    let all = 0..FRAMES * 22 * 3;
    let mut with_stray = points.clone();
    with_stray[22 * 5 + 20] = DVec3::splat(10.0);
    let (frames, mut features) = curving_walk_with_features();
    features.resize(263 * (FRAMES + 30), 0.0);
    let truth = Pose::walking(9).place("left_knee");
    for (file, knee) in [
        (npy(&[22, FRAMES, 3], all.clone().map(|index| at(index / 3 % FRAMES, index / 3 / FRAMES, index % 3))), truth),
        (npy(&[FRAMES, 3, 22], all.map(|index| at(index / 66, index % 22, index / 22 % 3))), truth),
        (npy_of_points(22, &with_stray), truth),
        (npy(&[FRAMES + 30, 263], features), frames[9][4]),
    ] {
        assert!(place_on(&read("a.npy", file), "left_knee", 9).distance(knee) < 1e-5);
    }
}

#[test]
fn a_mirror_image_has_its_sides_swapped_and_says_so() {
    let mirror = dvec3(-1.0, 1.0, 1.0);
    let points: Vec<DVec3> = places(&walk(FRAMES), &smpl_names()).into_iter().map(|point| point * mirror).collect();
    let asset = read("a.npy", npy_of_points(22, &points));
    assert_mentions(&report(&asset), &["mirror image"]);
    assert!(place_on(&asset, "right_wrist", 9).distance(Pose::walking(9).place("left_wrist") * mirror) < 1e-5);
}

#[test]
fn the_ground_truth_beside_a_result_is_another_clip_and_a_damaged_archive_is_refused() {
    let asset = read("a.npz", npz(&[("gt_motion", walk_npy(30)), ("motion", walk_npy(FRAMES))]));
    let clips: Vec<_> = asset.clips.iter().map(|clip| (clip.name.as_str(), clip.frames)).collect();
    assert_eq!(clips, [("motion", FRAMES), ("gt_motion", 30)]);

    let folder = Folder::new();
    folder.write("a.npy", walk_npy(FRAMES));
    folder.succeeds("export a.npy -o a.npz");
    let mut bytes = std::fs::read(folder.path("a.npz")).unwrap();
    bytes[1000] ^= 1;
    assert_refused("a.npz", bytes, &["positions", "checksum"]);
}

#[test]
fn a_bvh_of_an_array_that_has_minus_y_up_stands_upright_again() {
    let (folder, (joints, points)) = (Folder::new(), walk_in_layout("COCO"));
    let turned: Vec<DVec3> = points.into_iter().map(|point| point * dvec3(1.0, -1.0, -1.0)).collect();
    folder.write("a.npy", npy_of_points(joints, &turned));
    folder.succeeds("export a.npy -o a.bvh");
    assert_eq!(folder.json("info a.bvh --json")["up"], "-y");
}
