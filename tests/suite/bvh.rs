use skelview::glam::DMat4;
use skelview::math::Axis;

use crate::support::random::ORDERS;
use crate::support::{LEG_ROWS, assert_close, assert_mentions, assert_near, assert_refused, assert_same_matrix};
use crate::support::{joint, leg_bvh, place, read, report, world};

fn one_joint(channels: &str, rows: &str) -> skelview::rig::Asset {
    let count = channels.split(' ').count();
    read(
        "a.bvh",
        format!("HIERARCHY\nROOT a {{ OFFSET 1 2 3 CHANNELS {count} {channels} }}\nMOTION\nFrame Time: 1\n{rows}"),
    )
}

#[test]
fn positions_replace_the_offset_and_the_rest_pose_uses_it() {
    let asset = read("leg.bvh", leg_bvh(&LEG_ROWS));
    assert_near(place(&asset, "Shin_end", None, &[]), [10.0, 0.0, 0.0]);
    assert_near(place(&asset, "Shin_end", Some(0.5), &[]), [200.0, 90.0, 0.0]);
    assert_near(place(&asset, "Shin_end", Some(1.0), &[]), [210.0, 45.0, -47.5]);
    assert_near(place(&asset, "Shin_end", Some(1.0), &[("Shin.x", 0.0)]), [210.0, 0.0, -2.5]);
}

#[test]
fn rotations_multiply_in_the_order_written_after_the_translation() {
    for order in ORDERS {
        let channels: Vec<String> = order.to_uppercase().chars().map(|axis| format!("{axis}rotation")).collect();
        let asset = one_joint(&format!("{} Yposition {} {}", channels[0], channels[1], channels[2]), "10 7 20 30");
        let turn = |(axis, degrees): (char, f64)| match axis {
            'x' => DMat4::from_rotation_x(degrees.to_radians()),
            'y' => DMat4::from_rotation_y(degrees.to_radians()),
            _ => DMat4::from_rotation_z(degrees.to_radians()),
        };
        let turns: DMat4 = order.chars().zip([10.0, 20.0, 30.0]).map(turn).product();
        assert_same_matrix(
            world(&asset, "a", Some(0.0), &[]),
            DMat4::from_translation([1.0, 7.0, 3.0].into()) * turns,
            1e-12,
        );
    }
}

#[test]
fn rotations_take_the_short_way_between_frames_and_show_the_files_angles_on_them() {
    for asset in [one_joint("Zrotation Xrotation Yrotation", "179 0 0\n-179 0 0"), one_joint("Zrotation", "179\n-179")]
    {
        assert_close(joint(&asset, "a.z", 0.25), 179.5);
        assert_eq!(joint(&asset, "a.z", 1.0), -179.0);
    }
    // Halfway along a third of a turn about (1, 1, 1), which blending the angles would miss.
    let halfway = DMat4::from_axis_angle([3_f64.sqrt().recip(); 3].into(), 60_f64.to_radians());
    let asset = one_joint("Xrotation Yrotation Zrotation", "0 0 0\n90 90 0");
    assert_same_matrix(
        world(&asset, "a", Some(0.5), &[]),
        DMat4::from_translation([1.0, 2.0, 3.0].into()) * halfway,
        1e-9,
    );
}

#[test]
fn files_as_exporters_write_them_give_the_same_pose() {
    let clean = leg_bvh(&LEG_ROWS);
    let variants = [
        clean.replace('\n', "\r\n"),
        clean.replace('\n', "\r"),
        format!("\u{feff}{clean}"),
        format!("# ROOT of the hierarchy\nexported today\n{clean}"),
        clean.replace("ROOT", "JOINT"),
        clean
            .replace("HIERARCHY", "hierarchy")
            .replace("OFFSET", "Offset")
            .replace("MOTION", "motion")
            .replace("rotation", "ROTATION"),
        clean.replace("End Site", "End Site-7 of the leg"),
        clean.replace("OFFSET 10 0 0", "OFFSET 10 0 0 1 2 3"),
        clean.replace("Thigh\n  {", "Thigh{"),
        clean.replace(' ', "\t"),
        clean.replace(" -", "-"),
        clean.replace("200 90 -2.5", "2e2 +9.0E+01 -.25e1"),
        clean.replace('.', ","),
        clean.replace("Frames: 3", "Frames: 99999999999999"),
        clean.replace("Frames: 3\n", "\nFrames :3\n\n").replace("0 0\n", "0 0 \n\n"),
        clean.trim_end().to_owned(),
        format!("{clean}\x1a"),
        format!("{clean}300 90 -"),
    ];
    for text in variants {
        let asset = read("LEG.BVH", &text);
        assert_eq!((asset.clips[0].frames, asset.clips[0].seconds), (3, 1.0), "{text}");
        assert_near(place(&asset, "Shin_end", Some(1.0), &[]), [210.0, 45.0, -47.5]);
    }
}

#[test]
fn odd_names_several_roots_and_bare_joints_are_kept() {
    let joint = |name: &str| format!("JOINT {name}\n{{\nOFFSET 0 1 0\nCHANNELS 0\n}}\n");
    let children = ["Left Arm", "rig:End", "TORSO#", "Site", "Site", "Site_2", "a_end"].map(joint).concat();
    let text = format!(
        "HIERARCHY\nROOT a\n{{\nOFFSET 0 0 0\nEnd Site\n{{\nOFFSET 1 0 0\n}}\n{children}}}\nROOT b\n{{\nOFFSET 5 0 0\n}}"
    );
    let asset = read("a.bvh", text);
    let names: Vec<&str> = asset.rig.nodes().iter().map(|node| &*node.name).collect();
    assert_eq!(names, ["a", "a_end_2", "Left Arm", "rig:End", "TORSO#", "Site", "Site_3", "Site_2", "a_end", "b"]);
    assert!(asset.clips.is_empty() && asset.rig.nodes()[9].parent.is_none());
    assert_mentions(&report(&asset), &["`Site_3`", "no frames"]);
}

#[test]
fn relative_positions_are_added_to_the_offset() {
    let bone = "OFFSET 0 10 0\nCHANNELS 3 Xposition Yposition Zposition";
    let text =
        |row| format!("HIERARCHY\nROOT a\n{{\n{bone}\nJOINT b\n{{\n{bone}\n}}\n}}\nMOTION\nFrame Time: 1\n{row}");
    assert_near(place(&read("a.bvh", text("1 0 0 0 1 0")), "b", Some(0.0), &[]), [1.0, 21.0, 0.0]);
    assert_near(place(&read("a.bvh", text("1 0 0 0 9 0")), "b", Some(0.0), &[]), [1.0, 9.0, 0.0]);
}

#[test]
fn repairs_are_reported_and_damage_is_located() {
    let cut = read("a.bvh", leg_bvh(&[LEG_ROWS[0], "1 2 3"]));
    assert_mentions(&report(&cut), &["cut short", "Frames: 2"]);
    assert_refused("a.bvh", leg_bvh(&["1 2 3", LEG_ROWS[0]]), &["a.bvh:24:", "3 numbers", "12 channels"]);
    assert_refused("a.bvh", leg_bvh(&[LEG_ROWS[0], &format!("{} 1", LEG_ROWS[0])]), &[":25:", "13 numbers"]);
    assert_refused("a.bvh", leg_bvh(&["0 inf 0 0 0 0 0 0 0 0 0 0"]), &[":24:3", "`inf`"]);
    assert_refused("a.bvh", leg_bvh(&LEG_ROWS).replace("Xposition", "Wposition"), &[":5:", "`Wposition`"]);
    assert_refused("a.bvh", leg_bvh(&LEG_ROWS).replace("}\nMOTION", "MOTION"), &["close `Hips`"]);
    assert_refused("a.bvh", "<html>", &["not a BVH"]);
}

#[test]
fn every_cut_of_a_file_gives_a_rig_or_an_error_with_the_files_name() {
    let text = leg_bvh(&LEG_ROWS).replace("Thigh", "Cuisse é");
    for length in 0..text.len() {
        match skelview::formats::read("a.bvh".as_ref(), &text.as_bytes()[..length]) {
            Ok(asset) => assert_eq!(asset.rig.nodes().len(), 4),
            Err(error) => assert!(error.to_string().starts_with("a.bvh")),
        }
    }
}

/// A person 1.7 m tall whose rest pose lies along `rest`, with the root turned and placed by `row`.
fn person(unit: f64, rest: [f64; 3], row: [f64; 6]) -> skelview::rig::Placement {
    let offset = |metres: f64| rest.map(|axis| (axis * metres / unit).to_string()).join(" ");
    let leaf = |name, metres| format!("JOINT {name}\n{{\nOFFSET {}\n}}\n", offset(metres));
    let row =
        [row[0] / unit, row[1] / unit, row[2] / unit, row[3], row[4], row[5]].map(|value| value.to_string()).join(" ");
    let channels = "CHANNELS 6 Xposition Yposition Zposition Xrotation Yrotation Zrotation";
    let limbs = leaf("Head", 0.75) + &leaf("LeftFoot", -0.95) + "JOINT Hand\n{\nOFFSET 0.01 0.01 0.01\n}\n";
    read(
        "a.bvh",
        format!("HIERARCHY\nROOT Hips\n{{\nOFFSET 0 0 0\n{channels}\n{limbs}}}\nMOTION\nFrame Time: 1\n{row}"),
    )
    .placement
}

#[test]
fn the_up_axis_and_the_unit_are_guessed_from_the_posed_figure() {
    for unit in [1.0, 0.1, 0.0564, 0.0254, 0.01, 0.001] {
        let guess = person(unit, [0.0, 1.0, 0.0], [1.0, 0.95, 2.0, 0.0, 0.0, 0.0]);
        assert_eq!((guess.up, guess.unit), (Axis::Y.into(), unit));
    }
    assert_eq!(person(0.01, [0.0, 1.0, 0.0], [1.0, 2.0, 0.95, 90.0, 0.0, 0.0]).up, Axis::Z, "stood up by its root");
    assert_eq!(person(0.01, [1.0, 0.0, 0.0], [1.0, 0.95, 2.0, 0.0, 0.0, 90.0]).up, Axis::Y, "at rest along x");
    assert_eq!(person(0.01, [0.0, 1.0, 0.0], [1.0, 0.1, 2.0, 90.0, 0.0, 0.0]).up, Axis::Y, "lying on the floor");
}
