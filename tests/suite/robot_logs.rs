//! A robot's logs, in each layout, and `--qpos`.

use serde_json::Value;
use skelview::glam::{DQuat, DVec3, dvec3};

use crate::support::assert_mentions;
use crate::support::command::Folder;
use crate::support::numpy::{npy, npz};

/// Its joints are in the file as a, b, c. Depth first they are b, a, c, and breadth first b, c, a.
const ROBOT: &str = r#"<robot name="r"><link name="base"/><link name="upper"/><link name="lower"/><link name="other"/>
    <joint name="a" type="continuous"><parent link="upper"/><child link="lower"/><origin xyz="1 0 0"/><axis xyz="0 0 1"/></joint>
    <joint name="b" type="continuous"><parent link="base"/><child link="upper"/><origin xyz="0 1 0"/><axis xyz="0 0 1"/></joint>
    <joint name="c" type="continuous"><parent link="base"/><child link="other"/><origin xyz="0 0 -1"/><axis xyz="0 0 1"/></joint>
    </robot>"#;
const BASE: [f64; 3] = [2.0, 3.0, 1.0];
const YAW: f64 = 0.4;
const ANGLES: [f64; 3] = [0.1, 0.9, -0.6];

fn quaternion() -> [f64; 4] {
    DQuat::from_rotation_z(YAW).to_array()
}

/// Of the base, the upper link, the other and the lower.
fn places() -> [DVec3; 4] {
    let (base, turn) = (DVec3::from(BASE), DQuat::from_rotation_z(YAW));
    let upper = base + turn * DVec3::Y;
    [base, upper, base - DVec3::Z, upper + dvec3((YAW + ANGLES[1]).cos(), (YAW + ANGLES[1]).sin(), 0.0)]
}

fn line(numbers: &[f64]) -> String {
    numbers.iter().map(f64::to_string).collect::<Vec<_>>().join(",") + "\n"
}

#[track_caller]
fn assert_plays(name: &str, contents: impl AsRef<[u8]>) -> Folder {
    let folder = Folder::with(&[("r.urdf", ROBOT)]);
    folder.write(name, contents);
    let pose = folder.json(&format!("pose r.urdf --motion {name} --frame 0"));
    let lower = pose["nodes"].as_array().unwrap().iter().find(|node| node["name"] == "lower").unwrap();
    let place = DVec3::from([0, 1, 2].map(|row| lower["world"][row][3].as_f64().unwrap()));
    assert!(place.abs_diff_eq(places()[3], 1e-5), "{name}: {place}");
    for (joint, angle) in ["a", "b", "c"].into_iter().zip(ANGLES) {
        assert!((pose["joints"][joint].as_f64().unwrap() - angle).abs() < 1e-5, "{name}: {}", pose["joints"]);
    }
    folder
}

#[test]
fn bare_rows_move_the_base_in_either_order_of_quaternions() {
    let [x, y, z, w] = quaternion();
    let folder = assert_plays("a.csv", line(&[&BASE[..], &[x, y, z, w], &ANGLES].concat()).repeat(3));
    assert_mentions(&folder.succeeds("info r.urdf --motion a.csv").out, &["read as xyzw", "30 a second"]);
    let forced = folder.json("pose r.urdf --motion a.csv --frame 0 --quaternion wxyz");
    assert!(forced["nodes"][0]["world"][0][0].as_f64().unwrap() < -0.99);

    let row = [&BASE[..], &[w, x, y, z], &ANGLES].concat();
    assert_plays("a.csv", line(&row).replace(',', ";").replace('.', ",").repeat(2));
    assert_plays("a.npy", npy(&[2, 10], row.repeat(2)));
    assert_plays("a.csv", format!("sep=,\nRun 4\n\n{}", line(&row)));
    assert_plays("a.npy", npy(&[1, 2, 10], row.repeat(2)));
    assert_plays("a.csv", format!(",0,1,2,3,4,5,6,7,8,9\n0,{0}1,{0}", line(&row)));
    let timed = assert_plays("a.csv", format!("0.5,{0}0.75,{0}", line(&row)));
    assert_eq!(timed.json("info r.urdf --motion a.csv --json")["clips"][0]["fps"], 4.0);
    let timed =
        assert_plays("a.npz", npz(&[("qpos", npy(&[2, 10], row.repeat(2))), ("time", npy(&[2], [0.0, 0.125]))]));
    assert_eq!(timed.json("info r.urdf --motion a.npz --json")["clips"][0]["fps"], 8.0);
    folder.succeeds("export r.urdf --motion a.csv --qpos -o out.csv");
    let written: Vec<f64> =
        folder.text("out.csv").lines().next().unwrap().split(',').map(|cell| cell.parse().unwrap()).collect();
    assert!(written.len() == 10 && written.iter().zip(&row).all(|(a, b)| (a - b).abs() < 1e-6), "{written:?}");
}

#[test]
fn a_header_names_the_base_and_the_joints() {
    let [a, b, c] = ANGLES;
    let row = line(&[&[0.0, c][..], &BASE, &quaternion(), &[a, b]].concat());
    assert_plays("a.csv", format!("time,c,root_x,root_y,root_z,root_qx,root_qy,root_qz,root_qw,a,b\n{row}"));
    assert_plays(
        "a.csv",
        format!("# x,y,z,roll,pitch,yaw,a,b,c\n{}", line(&[&BASE[..], &[0.0, 0.0, YAW], &ANGLES].concat())),
    );
    let header = "Frame,root_translateX,root_translateY,root_translateZ,root_rotateX,root_rotateY,root_rotateZ,a_dof,b_dof,c_dof";
    let row = line(
        &[&[0.0][..], &BASE.map(|metres| 100.0 * metres), &[0.0, 0.0, YAW, a, b, c].map(f64::to_degrees)].concat(),
    );
    assert_plays("a.csv", format!("{header}\n{row}"));
}

#[test]
fn the_places_of_links_show_the_order_of_unnamed_joints() {
    let ([x, y, z, w], [a, b, c]) = (quaternion(), ANGLES);
    let log = npz(&[
        ("fps", npy(&[1], [50.0])),
        ("joint_pos", npy(&[1, 3], [b, c, a])),
        ("body_pos_w", npy(&[1, 4, 3], places().into_iter().flat_map(|place| place.to_array()))),
        ("body_quat_w", npy(&[1, 4, 4], [w, x, y, z].repeat(4))),
    ]);
    let folder = Folder::with(&[("r.urdf", ROBOT)]);
    folder.write("a.npz", log);
    folder.fails("info a.npz", 1, &["a robot's log", "--motion"]);
    let pose = folder.json("pose r.urdf --motion a.npz --frame 0");
    assert!((pose["joints"]["b"].as_f64().unwrap() - b).abs() < 1e-6);
    assert_eq!(folder.json("info r.urdf --motion a.npz --json")["clips"][0]["fps"], 50.0);
    assert_plays(
        "a.npz",
        npz(&[
            ("root_pos", npy(&[1, 3], BASE)),
            ("root_rot", npy(&[1, 4], [x, y, z, w])),
            ("dof_pos", npy(&[1, 3], ANGLES)),
        ]),
    );
}

#[test]
fn a_width_that_does_not_fit_is_an_error_with_both_counts() {
    let folder = Folder::with(&[("r.urdf", ROBOT), ("a.csv", &line(&[0.5; 36])), ("b.csv", &line(&[2.0; 10]))]);
    folder.write("a.npy", npy(&[4, 36], (0..144).map(f64::from)));
    for name in ["a.csv", "a.npy"] {
        folder.fails(&format!("info r.urdf --motion {name}"), 1, &["36 columns", "takes 3", "10 with its base"]);
    }
    folder.fails("info r.urdf --motion b.csv", 1, &["quaternion"]);
}

#[test]
fn joint_states_are_read_from_a_bag_and_commands_are_not() {
    let folder = Folder::with(&[("r.xml", include_str!("../fixtures/biped.xml"))]);
    let bags = [
        &include_bytes!("../fixtures/bags/joint_states_zstd.mcap")[..],
        include_bytes!("../fixtures/bags/joint_states_lz4.mcap"),
    ];
    for bag in bags {
        folder.write("a.mcap", bag);
        let joints: Value = folder.json("pose r.xml --motion a.mcap --time 1.5")["joints"].clone();
        assert_eq!([&joints["left_knee"], &joints["waist"]], [0.75, 0.25]);
    }
    // The first record claims to be longer than any memory.
    folder.write("a.mcap", [&bags[0][..9], &[0x77; 8], &bags[0][17..]].concat());
    folder.fails("info r.xml --motion a.mcap", 1, &["damaged"]);
    folder.write("a.mcap", "not a bag");
    folder.fails("info r.xml --motion a.mcap", 1, &["MCAP"]);
}

#[test]
fn a_pose_and_keys_that_were_made_with_the_base_freed_open_on_the_bare_robot() {
    let folder = Folder::with(&[
        ("r.urdf", ROBOT),
        ("pose.toml", "[joints]\n'base.tz' = 2.0"),
        ("keys.toml", "[[clip]]\nname = 'hop'\n[[clip.key]]\ntime = 0\njoints = { 'base.tz' = 2.0 }"),
        ("wrong.toml", "[joints]\nd = 1"),
    ]);
    for arguments in ["--pose pose.toml", "--motion keys.toml --time 0"] {
        assert_eq!(folder.json(&format!("pose r.urdf {arguments}"))["nodes"][0]["world"][2][3], 2.0, "{arguments}");
    }
    folder.fails("pose r.urdf --pose wrong.toml", 1, &["`d`"]);
}

#[test]
fn a_robots_own_npz_plays_back_on_it_exactly() {
    let rows = line(&[&BASE[..], &[(YAW / 2.0).cos(), 0.0, 0.0, (YAW / 2.0).sin()], &ANGLES].concat()).repeat(2);
    let folder = Folder::with(&[("r.urdf", ROBOT), ("log.csv", &rows)]);
    folder.succeeds("export r.urdf --motion log.csv --quaternion wxyz -o own.npz");
    assert_plays("own.npz", std::fs::read(folder.path("own.npz")).unwrap());
}

#[test]
fn a_fixed_robot_follows_the_base_of_one_that_is_free() {
    let free = r#"<mujoco><compiler angle="radian"/><worldbody><body name="base"><freejoint/><geom size="0.1"/>
        <body name="upper" pos="0 1 0"><joint name="b"/><geom size="0.1"/>
        <body name="lower" pos="1 0 0"><joint name="a"/><geom size="0.1"/></body></body>
        <body name="other" pos="0 0 -1"><joint name="c"/><geom size="0.1"/></body></body></worldbody></mujoco>"#;
    let [a, b, c] = ANGLES;
    let moved = [&BASE[..], &[(YAW / 2.0).cos(), 0.0, 0.0, (YAW / 2.0).sin()], &[b, a, c]].concat();
    let rows = line(&[0.0, 0.0, 1.0, 1.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0]) + &line(&moved);
    let folder = Folder::with(&[("r.urdf", ROBOT), ("free.xml", free), ("log.csv", &rows)]);
    let progress = skelview::formats::Progress::default();
    let source =
        skelview::formats::add_motions(crate::support::open(&folder, "free.xml"), &[folder.path("log.csv")], &progress);
    let fixed = crate::support::open(&folder, "r.urdf");
    let motion = skelview::formats::motion_from(&source.unwrap(), &fixed).unwrap();
    let following = fixed.with_motion(motion);
    let lower = crate::support::place(&following, "lower", Some(following.clips[0].seconds), &[]);
    assert!(lower.distance(places()[3]) < 1e-4, "{lower}");
}
