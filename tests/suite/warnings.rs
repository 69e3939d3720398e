//! Whatever makes the numbers differ from what a file means is said by every command, and in the window.

use crate::acclaim::{AMC, ASF};
use crate::support::command::Folder;
use crate::support::panels::Panels;
use crate::support::*;

/// Checks that every command gives a warning with each of `parts`.
#[track_caller]
pub fn assert_warned(folder: &Folder, input: &str, parts: &[&str]) {
    for command in ["pose", "info --json", "export -o out.npy", "export -o out.glb"] {
        let said = folder.succeeds(&format!("{command} {input}")).err;
        assert!(said.lines().all(|line| line.starts_with("warning: ") && line.len() < 240), "{said}");
        assert_mentions(&said, parts);
    }
}

#[test]
fn faults_of_an_asf_and_its_motion_are_named() {
    for (asf, amc, parts) in [
        (ASF.replace("length 14", "lenght 14"), AMC.to_owned(), &["`lenght`", "no size: `thigh`"][..]),
        (ASF.replace("length 14", "length 14\nlength 15"), AMC.to_owned(), &["`length` twice", "`thigh`"]),
        (ASF.to_owned(), AMC.replace("foot 90\n", "foot 90\nfoot 9\n"), &["bones twice", "`foot`"]),
        (ASF.replace(":units", ":unit"), AMC.to_owned(), &["`:unit`"]),
        (ASF.replace("dof rx\n", "dof rx l\n"), AMC.replace("foot ", "foot 0 "), &["change length", "`foot`"]),
        (ASF.to_owned(), AMC.replace("foot", "fot"), &["lacks these bones of the motion: `fot`", "at rest: `foot`"]),
        (ASF.to_owned(), AMC.replace("foot 90\n", ""), &["Some frames leave out", "`foot`"]),
        (ASF.to_owned(), AMC.replace("\n2\n", "\n9\n"), &["frame 9 is out of sequence"]),
        (ASF.to_owned(), AMC.replace(":DEGREES", ":RADIAN"), &["`:RADIAN`"]),
        (ASF.to_owned(), AMC.replace("foot 0\n", "foot nan\n"), &["On frame 1,", "`foot`"]),
    ] {
        let folder = Folder::with(&[("7.asf", &asf), ("7_01.amc", &amc)]);
        for input in ["7.asf", "7_01.amc"] {
            assert_warned(&folder, input, parts);
        }
    }
    let folder = Folder::with(&[("7.asf", ASF), ("7_01.amc", &AMC.replace("thigh 0 0 0", "thigh 0"))]);
    assert_warned(&folder, "7.asf", &["Left out 7_01.amc:6:"]);
}

#[test]
fn another_subjects_skeleton_is_named() {
    for (asf, amc) in [("49.asf", "11_01.amc"), ("subject_49.asf", "subject_11_walk.amc")] {
        let folder = Folder::with(&[(asf, ASF), (amc, AMC)]);
        for input in [asf, amc, &format!("{asf} --motion {amc}")] {
            assert_warned(&folder, input, &[asf, "another subject's", amc]);
        }
    }
    let stated = AMC.replace("ASF x", r"ASF F:\data\body.ASF");
    for (asf, amc, text) in [
        ("7.asf", "7_01.amc", AMC),
        ("ann_rig.asf", "ann_walk.amc", AMC),
        ("body.asf", "walk.amc", &stated),
        ("skeleton.asf", "walk.amc", AMC),
    ] {
        let folder =
            Folder::with(&[(asf, &ASF.replace(' ', "\u{a0}")), (amc, &text.replace(" 28 ", "\u{a0}28\u{a0}"))]);
        assert_eq!(folder.succeeds(&format!("pose {amc} --frame 1")).err, "");
    }
}

#[test]
fn a_nan_holds_the_last_good_value() {
    let rows =
        ["nan 90 0 0 0 0 0 0 0 NaN 0 0", "10 90 0 0 0 0 90 0 0 nan 0 0", "-nan(ind) 90 0 0 0 0 -1.#IND00 0 0 nan 0 0"];
    let folder = Folder::with(&[("a.bvh", &leg_bvh(&rows))]);
    let asset = open(&folder, "a.bvh");
    assert_near(place(&asset, "Shin_end", Some(0.0), &[]), [20.0, 0.0, 0.0]);
    assert_near(place(&asset, "Shin_end", Some(1.0), &[]), [110.0, 90.0, 0.0]);
    assert_warned(&folder, "a.bvh", &["frames 0 to 2", "`Hips`, `Thigh`, `Shin`"]);
}

#[test]
fn a_warning_is_short_and_info_has_the_rest() {
    let columns: Vec<String> = (0..50).map(|finger| format!("finger{finger}")).collect();
    let table = format!("time,swing,{}\n0,0{}\n", columns.join(","), ",0".repeat(50));
    let folder = Folder::with(&[("arm.urdf", crate::urdf::ARM), ("m.csv", &table)]);
    assert_warned(&folder, "arm.urdf m.csv", &["`finger0`", "and 46 more"]);
    assert_mentions(&folder.json("info arm.urdf m.csv --json")["warnings"].to_string(), &["`finger49`"]);
}

#[test]
fn a_missing_mesh_matters_only_where_shapes_do() {
    let folder = Folder::with(&[("r.urdf", &robot_with_mesh("gone.stl"))]);
    assert_eq!(folder.succeeds("pose r.urdf").err + &folder.succeeds("export r.urdf -o out.npy").err, "");
    assert_mentions(&folder.succeeds("export r.urdf -o out.glb").err, &["`gone.stl`"]);
    assert_mentions(&folder.succeeds("info r.urdf").out, &["Warning: These meshes were not found"]);
}

#[test]
fn the_window_shows_a_warning_without_a_click_until_it_is_put_away() {
    let mut panels = Panels::new(read("a.bvh", leg_bvh(&LEG_ROWS).replace("Frames: 3", "Frames: 9")));
    panels.click("Lab");
    assert!(panels.shows("The file says Frames: 9"));
    panels.click("Hide the warnings");
    assert!(!panels.shows("The file says Frames: 9"));
    assert!(!Panels::new(read("a.bvh", leg_bvh(&LEG_ROWS))).has("Hide the warnings"));
}

#[test]
fn control_characters_in_names_never_reach_a_terminal() {
    let name = "a&#10;warning: forged&#155;31m&#27;[2J&#8238;";
    let robot = format!(
        r#"<robot><link name="base"/><link name="{name}"/><joint name="{name}" type="revolute">
        <parent link="base"/><child link="{name}"/><limit upper="1"/></joint></robot>"#
    );
    let folder = Folder::with(&[("r.urdf", &robot), ("twice.urdf", &robot.replace("base", name))]);
    for command in ["info r.urdf", "info r.urdf --json", "pose r.urdf", "pose twice.urdf", "pose r.urdf --set a=1"] {
        let outcome = folder.run(command);
        let said = outcome.out + &outcome.err;
        assert!(!said.contains("\nwarning: forged") && !said.contains(['\u{9b}', '\u{1b}', '\u{202e}']), "{said:?}");
    }
    assert_eq!(folder.json("pose r.urdf")["nodes"][1]["name"], "a\nwarning: forged\u{9b}31m\u{1b}[2J\u{202e}");
}

#[test]
fn an_option_that_cannot_act_is_named() {
    let folder = Folder::with(&[("a.bvh", &leg_bvh(&LEG_ROWS)), ("b.bvh", &leg_bvh(&LEG_ROWS))]);
    for (command, option) in [
        ("export a.bvh --up z -o out.npy", "--up"),
        ("export a.bvh --unit 0.1 -o out.bvh", "--unit"),
        ("pose a.bvh --clip 0", "--clip"),
        ("pose a.bvh --motion b.bvh", "--motion"),
        ("pose a.bvh x:=1", "name:=value"),
        ("pose a.bvh --package p=.", "--package"),
        ("pose a.bvh --mesh-up y", "--mesh-up"),
        ("explain a.bvh --node Hips --show bones", "--show"),
        ("render a.bvh --follow --size 32x32 -o out.png", "--follow"),
        ("render a.bvh --frames 1..3 --size 32x32 -o out.png", "--frames"),
        ("render a.bvh --show bones --floor 1 --size 32x32 -o out.png", "--floor"),
        ("render a.bvh b.bvh x:=1 --size 32x32 -o out.png", "name:=value"),
        ("render a.bvh b.bvh --crowd 3 --size 32x32 -o out.png", "--crowd"),
        ("render a.bvh b.bvh --keep-travel --size 32x32 -o out.png", "--keep-travel"),
        ("render a.bvh b.bvh --sheet --layout overlay --size 64x32 -o out.png", "--layout"),
        ("render a.bvh b.bvh --show bones --label a --size 32x32 -o out.png", "--label"),
    ] {
        assert_mentions(&folder.succeeds(command).err, &[&format!("{option} has no effect")]);
    }
    for command in ["export a.bvh --up z --unit 0.1 -o out.glb", "pose a.bvh --motion b.bvh --frame 1"] {
        assert_eq!(folder.succeeds(command).err, "");
    }
}
