//! Motion from another file.

use serde_json::json;
use skelview::formats::read_motion;
use skelview::rig::Asset;
use skelview::ui::{Purpose, Request};

use crate::support::command::Folder;
use crate::support::gltf::Gltf;
use crate::support::panels::Panels;
use crate::support::*;

fn with_motion(asset: Asset, name: &str, text: &str) -> Result<Asset, String> {
    let motion = read_motion(&Folder::with(&[(name, text)]).path(name), &asset).map_err(|error| error.to_string())?;
    Ok(asset.with_motion(motion))
}

#[test]
fn a_clip_on_the_same_skeleton_gives_the_same_places() {
    let source = read("leg.bvh", leg_bvh(&LEG_ROWS));
    let renamed = leg_bvh(&LEG_ROWS[..1])
        .replace("ROOT ", "ROOT rig:")
        .replace("JOINT ", "JOINT rig:")
        .replace("Zrotation Xrotation Yrotation", "Yrotation Zrotation Xrotation");
    let mut target = read("still.bvh", renamed);
    target.placement = source.placement;
    let target = with_motion(target, "leg.bvh", &leg_bvh(&LEG_ROWS)).unwrap();
    assert_near(place(&target, "rig:Shin_end", Some(1.0), &[]), [210.0, 45.0, -47.5]);
    assert!(place(&target, "rig:Shin_end", Some(0.5), &[]).abs_diff_eq([200.0, 90.0, 0.0].into(), 1e-4));
}

/// Half the size of the BVH leg, with bones along their own y and the leg held out at 45°.
fn character() -> Asset {
    let (sin, cos) = (std::f64::consts::PI * 5.0 / 8.0).sin_cos();
    let mut gltf = Gltf::skinned_strip();
    for node in [
        json!({ "name": "mixamorig:Hips", "translation": [0, 0.45, 0], "children": [4] }),
        json!({ "name": "mixamorig:thigh", "translation": [0.05, 0, 0], "rotation": [0, 0, sin, cos], "children": [5] }),
        json!({ "name": "mixamorig:Shin", "translation": [0, 0.225, 0], "children": [6] }),
        json!({ "name": "mixamorig:Shin_End", "translation": [0, 0.225, 0] }),
    ] {
        gltf.push("nodes", node);
    }
    read("character.glb", gltf.glb())
}

#[test]
fn a_clip_drives_a_character_with_other_bone_frames_another_rest_pose_and_another_size() {
    let asset = with_motion(character(), "leg.bvh", &leg_bvh(&LEG_ROWS)).unwrap();
    for (time, expected) in [(0.0, [0.05, 0.0, 0.0]), (0.5, [1.0, 0.45, 0.0]), (1.0, [1.05, 0.225, -0.2375])] {
        assert_near(place(&asset, "mixamorig:Shin_End", Some(time), &[]), expected);
    }
    let partly = with_motion(character(), "leg.bvh", &leg_bvh(&LEG_ROWS).replace("Shin", "Strut")).unwrap();
    assert_mentions(&report(&partly), &["nodes of the motion: `Strut`", "`mixamorig:Shin`"]);
    assert_mentions(
        &with_motion(read("a.urdf", crate::urdf::ARM), "leg.bvh", &leg_bvh(&LEG_ROWS)).unwrap_err(),
        &["none of the nodes", "`Hips`"],
    );
}

#[test]
fn a_dropped_clip_plays_on_the_character_that_it_fits_and_otherwise_opens() {
    let folder = Folder::with(&[("leg.bvh", &leg_bvh(&LEG_ROWS))]);
    for (mut panels, title) in [(Panels::new(character()), "character.glb"), (Panels::example("humanoid"), "leg.bvh")] {
        panels.interface().requests.push(Request::Chosen(Purpose::Open, folder.path("leg.bvh")));
        panels.serve_until(|panels| panels.editor().playback.playing);
        assert_eq!(panels.editor().workspace().open.title(), title);
    }
}

fn csv(text: &str) -> Result<Asset, String> {
    with_motion(read("arm.urdf", crate::urdf::ARM), "m.csv", text)
}

#[test]
fn tables_as_spreadsheets_save_them_give_the_same_motion() {
    for text in [
        "time,swing,lift\n0,0,0.5\n0.5,1.5,1\n",
        "\u{feff}Run 4\r\n\r\nTime;swing;lift;\r\n10;0;0,5;\r\n;;;\r\n10,5;1,5;1;\r\n",
        "sep=,\n\"lift\", \"time [ms]\",swing (deg),note\n\"0,5\",0,0,start\n1,500,85.94366926962348,\n"
            .replace(", \"", ",\"")
            .as_str(),
        "%time,swing,lift\n# a remark\n1700000000000000000,0,0.5\n1700000000500000000,1.5,1",
        "__time,/joint_states/swing/position,lift.pos,/joint_states/swing/effort\n0,0,0.5,nan\n0.5,1.5,1,7",
        "%time,field.name0,field.name1,field.position0,field.position1,field.effort0\n\
         12000000000,lift,swing,0.5,0,9\n12500000000,swing,1.5,9\n12500000000,lift,1,9",
        "time,swing,lift\n0,0,0.5\n0.5,1.5,1\n0.7,1",
        "# t\tswing\tlift\n0\t0\t5e-1\n0.5\t1.5\t1",
    ] {
        let asset = csv(text).unwrap();
        assert_eq!(asset.clips[0].frames, 2, "{text}");
        assert_close(asset.clips[0].seconds, 0.5);
        assert_close(joint(&asset, "swing", 0.25), 0.75);
        assert_close(joint(&asset, "copy", 0.25), -2.0);
    }
    assert_mentions(
        &report(&csv("swing,elbow\n1,2\n90,3").unwrap()),
        &["no joint: `elbow`", "no column", "`lift`", "30 a second", "outside"],
    );
}

#[test]
fn a_clock_is_read_in_its_own_unit_and_notation() {
    for text in [
        "time (msec),swing\n0,0\n1500,0.5",
        "Time [Milliseconds],swing\n0,0\n1500,0.5",
        "time_ms,swing\n0,0\n1500,0.5",
        "t / µs,swing\n0,0\n1500000,0.5",
        "time in ms,swing\n0,0\n1500,0.5",
        "millis,swing\n0,0\n1500,0.5",
        "time (min),swing\n0,0\n0.025,0.5",
        "sec,nanosec,swing\n7,750000000,0\n9,250000000,0.5",
        "time (ms)\tswing\n0\t0\n1,500\t0.5",
        "time (ms),swing\n0,0\n\"1,500.0\",0.5",
        "time (ms);swing\n0;0\n1.500;0,5",
        "time (us);swing\n0;0\n1\u{a0}500\u{a0}000;0,5",
        "time;swing\n0;0\n1,500;0,500",
        "time,swing,note\n0,0,\"two\nlines\"\n1.5,0.5,",
        "t,time,swing\n0,0,0\n1,1.5,0.5",
    ] {
        let asset = csv(text).unwrap();
        assert!((asset.clips[0].seconds - 1.5).abs() < 1e-9, "{text} lasts {}", asset.clips[0].seconds);
        assert_close(joint(&asset, "swing", 0.75), 0.25);
    }
    assert_mentions(&report(&csv("t,time,swing\n0,0,0").unwrap()), &["The clock is `time`, and not: `t`"]);
}

#[test]
fn a_log_with_a_pause_and_a_gap_keeps_its_rate() {
    let asset = csv("time,swing\n0,0\n0.01,nan\n0.02,1\n0.03,1\n60,1\n60.01,0").unwrap();
    assert_eq!(asset.clips[0].frames, 6002);
    assert_close(joint(&asset, "swing", 0.01), 0.5);
}

#[test]
fn rows_that_share_a_time_are_warned_of_but_a_logs_other_columns_are_not() {
    let warnings = |text: &str| -> Vec<String> {
        let asset = csv(text).unwrap();
        asset.report().iter().filter(|note| note.is_warning()).map(|note| note.brief()).collect()
    };
    assert_mentions(&warnings("time,swing\n0,0\n0,0.5\n1,1").concat(), &["several values at one time", "`swing`"]);
    assert_eq!(warnings("frame,time,swing,swing/velocity\n0,0,0,3\n1,0,0,3\n2,1,1,3"), [""; 0]);
}

#[test]
fn faults_in_a_table_are_located() {
    for (text, parts) in [
        ("time,swing\n0,0\n\n1,abc", &["m.csv:4:", "`swing`", "`abc`"][..]),
        ("time,swing\n0,0\n#N/A,1", &[":3:", "`#N/A`"]),
        ("time,swing\n1,0\n0,0", &[":3:", "backward"]),
        ("time,swing\n0,0\n0,5,1,5", &[":3:", "4 cells"]),
        ("time,swing\n0,\"1,234\"", &["decimals or thousands"]),
        ("time\tswing\n0\t0\n1,000\t1", &[":3:", "`1,000`", "decimals or thousands"]),
        ("time (ms);swing\n0;0\n1.000;1", &[":3:", "`1.000`", "decimals or thousands"]),
        ("time (ms);swing\n0;0\n1,000;1", &[":3:", "`1,000`", "decimals or thousands"]),
        ("time (frames),swing\n0,0", &[":1:", "unit of `time (frames)`"]),
        ("time,swing,note\n0,0,\n1,1,\"start\n2,2,\n3,2,", &[":3:", "quote"]),
        ("time,swing,note\n0,0,\"start\n1,1,\n2,2,end\"\n3,2,", &[":2:", "quote"]),
        ("a,b\n0,0", &["header", "`swing`"]),
    ] {
        assert_mentions(&csv(text).unwrap_err(), parts);
    }
}

/// One chain of bones that hang 10 below each other, with the root's position as its only motion.
fn chain_bvh(names: &[&str], frames: &[&str]) -> String {
    let bone = |name: &&str| format!("JOINT {name}\n{{\nOFFSET 0 -10 0\nCHANNELS 3 Xposition Yposition Zposition\n");
    let rows: Vec<String> = frames.iter().map(|root| format!("{root}{}", " 0 -10 0".repeat(names.len() - 1))).collect();
    let bones: String = names.iter().map(bone).collect();
    format!("HIERARCHY\n{bones}{}MOTION\nFrame Time: 1\n{}", "}\n".repeat(names.len()), rows.join("\n"))
}

#[test]
fn the_same_word_for_different_bones_is_told_apart_by_its_neighbours() {
    let rig = |names: &[&str]| read("a.bvh", chain_bvh(names, &["0 0 0"]));
    let source = rig(&["mixamorig:Hips", "mixamorig:LeftUpLeg", "mixamorig:LeftLeg", "mixamorig:LeftFoot"]);
    for names in [["Hips", "Left leg", "Left knee", "Left ankle"], ["root", "lfemur", "ltibia", "foot.L"]] {
        assert_eq!(skelview::eval::Retarget::new(&source, &rig(&names)).unwrap().matches(), [0, 1, 2, 3].map(Some));
    }
}

#[test]
fn a_clip_that_hardly_matches_never_pulls_the_figure_apart() {
    let target = || read("a.bvh", chain_bvh(&["a", "b", "c", "d", "e", "f", "g", "Head"], &["0 0 0"]));
    let few = with_motion(target(), "b.bvh", &chain_bvh(&["Hips", "Head"], &["0 0 0", "50 0 0"])).unwrap();
    assert_near(place(&few, "Head", Some(1.0), &[]) - place(&few, "g", Some(1.0), &[]), [0.0, -10.0, 0.0]);
    let hardly = with_motion(target(), "b.bvh", &chain_bvh(&["p", "q", "r", "s", "Head"], &["0 0 0", "50 0 0"]));
    assert_mentions(&hardly.unwrap_err(), &["only `Head`"]);
}

#[test]
fn an_amc_file_for_another_skeleton_is_read_with_its_own_and_retargeted() {
    let asf = |thigh: &str, shin: &str| {
        let bone = |name| format!("begin\nname {name}\ndirection 0 -1 0\nlength 1\ndof rx ry rz\nend\n");
        let tree = format!(":hierarchy\nbegin\nroot {thigh}\n{thigh} {shin}\nend\n");
        format!(":root\norder TX TY TZ RX RY RZ\n:bonedata\n{}{}{tree}", bone(thigh), bone(shin))
    };
    let frame = |number, knee| format!("{number}\nroot 0 2 0 0 0 0\nlfemur 0 0 0\nltibia {knee} 0 0\n");
    let folder = Folder::with(&[
        ("mine.asf", &asf("LeftThigh", "LeftShin")),
        ("other.asf", &asf("lfemur", "ltibia")),
        ("other_1.amc", &(frame(1, 0) + &frame(2, 40))),
    ]);
    let pose = folder.json("pose mine.asf --motion other_1.amc --frame 1");
    assert!((pose["joints"]["LeftShin.x"].as_f64().unwrap() - 40.0).abs() < 1e-3, "{}", pose["joints"]);
}
