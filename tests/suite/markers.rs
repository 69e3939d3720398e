//! C3D and TRC files.

use std::fmt::Write;

use skelview::glam::{DVec3, dvec3};

use crate::arrays::place_on;
use crate::support::command::Folder;
use crate::support::person::{self, Pose, walk};
use crate::support::picture::differing;
use crate::support::{assert_mentions, assert_refused, open, read, report};

const FRAMES: usize = 20;
/// The left wrist's marker is hidden on these frames.
const HIDDEN: std::ops::Range<usize> = 4..7;

/// Plug-in Gait's labels, with the places that they are near.
fn marker_set() -> Vec<(String, String, DVec3)> {
    let mut set = vec![("C7".into(), "neck".into(), dvec3(0.0, 0.0, -0.05))];
    for (letter, side, sign) in [("L", "left", 1.0), ("R", "right", -1.0)] {
        for (label, place, [x, y, z]) in [
            ("FHD", "{}_eye", [0.02, 0.03, 0.0]),
            ("BHD", "{}_ear", [-0.02, 0.03, -0.07]),
            ("SHO", "{}_shoulder", [0.0, 0.04, 0.0]),
            ("ELB", "{}_elbow", [0.0; 3]),
            ("WRA", "{}_wrist", [0.0; 3]),
            ("ASI", "{}_hip", [0.04, 0.08, 0.06]),
            ("PSI", "{}_hip", [-0.03, 0.1, -0.1]),
            ("KNE", "{}_knee", [0.04, 0.0, 0.0]),
            ("ANK", "{}_ankle", [0.04, 0.0, 0.0]),
            ("HEE", "{}_heel", [0.0; 3]),
            ("TOE", "{}_toe", [0.0; 3]),
        ] {
            set.push((format!("{letter}{label}"), place.replace("{}", side), dvec3(sign * x, y, z)));
        }
    }
    set
}

/// In whole millimetres, with Z up.
fn marker(label: &str, frame: usize) -> Option<DVec3> {
    let (_, place, offset) = marker_set().into_iter().find(|own| label.ends_with(&own.0))?;
    let point = 1000.0 * (Pose::walking(frame).place(&place) + offset);
    let aside = if label.starts_with("Bo:") { 1500.0 } else { 0.0 };
    let is_hidden = label == "LWRA" && HIDDEN.contains(&frame);
    if is_hidden { None } else { Some(dvec3(point.x + aside, -point.z, point.y).round()) }
}

fn labels() -> Vec<String> {
    marker_set().into_iter().map(|own| own.0).collect()
}

const INTEL: u8 = 84;
const DEC: u8 = 85;
const MIPS: u8 = 86;

/// With two analog samples a frame. A label that is no marker's is listed as an angle.
fn c3d(labels: &[String], processor: u8, has_floats: bool) -> Vec<u8> {
    const DATA_BLOCK: usize = 5;
    let word = |number: i16| if processor == MIPS { number.to_be_bytes() } else { number.to_le_bytes() };
    let float = |number: f32| match processor {
        MIPS => number.to_be_bytes(),
        // The VAX's exponent is greater by two, and its more significant half comes first.
        DEC if number != 0.0 => (number.to_bits() + (2 << 23)).rotate_left(16).to_le_bytes(),
        _ => number.to_le_bytes(),
    };
    let mut file = vec![2, 0x50];
    file.extend([labels.len() as i16, 2, 1, FRAMES as i16, 0].map(word).concat());
    file.extend(float(if has_floats { -0.5 } else { 0.5 }));
    file.extend([DATA_BLOCK as i16, 1].map(word).concat());
    file.extend(float(100.0));
    file.resize(512, 0);

    file.extend([1, 0x50, 3, processor]);
    file.extend([&[5, 0xff], &b"POINT"[..], &word(3), &[0]].concat());
    let angles: Vec<String> = labels.iter().filter(|label| marker(label, 0).is_none()).cloned().collect();
    for (name, texts) in [("LABELS", labels), ("ANGLES", &angles), ("UNITS", &["mm".to_owned()])] {
        let padded: String = texts.iter().flat_map(|text| format!("{text:10}").chars().collect::<Vec<_>>()).collect();
        let body = [&[0xff, 2, 10, texts.len() as u8], padded.as_bytes(), &[0]].concat();
        file.extend([&[name.len() as u8, 1], name.as_bytes(), &word(body.len() as i16 + 2), &body].concat());
    }
    file.resize(512 * (DATA_BLOCK - 1), 0);

    for frame in 0..FRAMES {
        let mut numbers = Vec::new();
        for label in labels {
            let fallback = if angles.contains(label) { [10.0, 20.0, 30.0, 0.0] } else { [7.0, 7.0, 7.0, -1.0] };
            numbers.extend(marker(label, frame).map_or(fallback, |point| point.extend(1.0).to_array()));
        }
        for number in numbers.into_iter().chain([900.0, -900.0]) {
            if has_floats { file.extend(float(number as f32)) } else { file.extend(word((2.0 * number) as i16)) }
        }
    }
    file
}

fn trc() -> String {
    let labels = labels();
    let mut text = format!(
        "PathFileType\t4\t(X/Y/Z)\ta.trc\nDataRate\tCameraRate\tNumFrames\tNumMarkers\tUnits\n100\t100\t{FRAMES}\t{}\tmm\n",
        labels.len()
    );
    writeln!(text, "Frame#\tTime\t{}\t\t\n\t\t{}\n", labels.join("\t\t\t"), "X1\tY1\tZ1\t".repeat(labels.len()))
        .unwrap();
    for frame in 0..FRAMES {
        write!(text, "{}\t{:.2}", frame + 1, frame as f64 / 100.0).unwrap();
        for label in &labels {
            text +=
                &marker(label, frame).map_or("\t\t\t".into(), |DVec3 { x, y, z }| format!("\t{x:.1}\t{y:.1}\t{z:.1}"));
        }
        text.push('\n');
    }
    text
}

#[track_caller]
fn assert_is_the_walk(name: &str, contents: impl AsRef<[u8]>) {
    let asset = read(name, contents);
    let clip = &asset.clips[0];
    assert_eq!((asset.placement.up.name(), asset.placement.unit, clip.frames), ("z", 0.001, FRAMES));
    assert!((clip.fps - 100.0).abs() < 1e-9);
    assert_eq!(Vec::from_iter(asset.rig.nodes().iter().map(|node| node.name.clone())), labels());
    for label in labels() {
        assert!(place_on(&asset, &label, 13).distance(marker(&label, 13).unwrap()) < 1e-3, "{label}");
    }
    let gaps: Vec<_> =
        clip.gaps.iter().map(|gap| (asset.rig.nodes()[gap.node].name.as_str(), gap.frames.clone())).collect();
    assert_eq!(gaps, [("LWRA", HIDDEN)]);
}

#[test]
fn every_processor_and_kind_of_number_gives_the_same_markers_without_the_angles() {
    let with_angle = [labels(), vec!["LKneeFlex".into()]].concat();
    for processor in [INTEL, DEC, MIPS] {
        for has_floats in [false, true] {
            assert_is_the_walk("a.c3d", c3d(&with_angle, processor, has_floats));
        }
    }
}

#[test]
fn a_c3d_that_is_cut_short_keeps_its_whole_frames_and_says_so() {
    let file = c3d(&labels(), INTEL, true);
    let asset = read("a.c3d", &file[..file.len() - 20]);
    assert_eq!(asset.clips[0].frames, FRAMES - 1);
    assert_mentions(&report(&asset), &["20 frames", "19"]);
    assert_refused("a.c3d", &file[..600], &["no whole frame"]);
    assert_refused("a.c3d", trc(), &["does not start as a C3D"]);
}

#[test]
fn a_trc_reads_the_same_as_labs_and_spreadsheets_save_it() {
    let text = trc();
    for variant in [
        text.clone(),
        text.replace('\n', "\r\r\n"),
        text.replace('\t', ","),
        text.replace('\t', ";").replace('.', ","),
        text.replace("\n100\t100\t20", "\n0\t0\t7"),
        text.replace("\t\t\t\t", "\tNaN\tNaN\tNaN\t"),
        format!("\u{feff}{}", text.trim_end()),
    ] {
        assert_is_the_walk("a.trc", variant);
    }
    assert_refused("a.trc", text.replace("\n3\t0.02\t", "\n3\t0.02\tabc"), &["a.trc:9", "abc"]);
}

#[test]
fn sticks_follow_the_body_and_never_join_two_people() {
    let both: Vec<String> =
        ["Al:", "Bo:"].iter().flat_map(|who| labels().into_iter().map(move |label| format!("{who}{label}"))).collect();
    let asset = read("a.c3d", c3d(&both, INTEL, true));
    let nodes = asset.rig.nodes();
    let sticks: Vec<[&str; 2]> = nodes
        .iter()
        .flat_map(|node| node.sticks.iter().map(|&other| [node.name.as_str(), &nodes[other].name]))
        .collect();
    assert!(sticks.iter().all(|[a, b]| a[..3] == b[..3]));
    let are_joined = |a: &str, b: &str| sticks.contains(&[a, b]) || sticks.contains(&[b, a]);
    assert!(are_joined("Al:LKNE", "Al:LANK") && are_joined("Bo:RELB", "Bo:RWRA") && !are_joined("Al:LKNE", "Al:RKNE"));
}

#[test]
fn a_missing_marker_is_not_drawn_and_a_picture_waits_until_all_are_in_view() {
    let file = |rows: &str| format!("DataRate\tUnits\n10\tm\nFrame#\tTime\tA\t\t\tB\t\t\tC\n{rows}");
    let (seen, unseen) = ("1\t0\t0\t1\t0\t1\t1\t0\t0\t2\t0\n", "1\t0\t0\t1\t0\t1\t1\t0\t\t\t\n");
    let folder = Folder::with(&[("a.trc", &file(&[unseen, seen].concat()))]);
    let picture = |options: &str| {
        let camera = "--up y --ortho --fov 90 --theta -90 --phi 90 --distance 2 --target 0,0,1";
        folder.succeeds(&format!(
            "render a.trc {options} {camera} --show markers --background transparent --size 400x400 -o a.png"
        ));
        folder.image("a.png")
    };
    let (without, with) = (picture("--frame 0"), picture("--frame 1"));
    let is_drawn = |image: &image::RgbaImage, x: u32, y: u32| image.get_pixel(x, y)[3] > 0;
    assert!(!is_drawn(&without, 200, 100) && is_drawn(&with, 200, 100) && is_drawn(&without, 300, 200));
    assert_eq!(differing(&picture(""), &with, 0), 0);
}

#[test]
fn markers_drive_a_skeleton_and_keep_their_gaps_through_an_npz() {
    let folder = Folder::with(&[("rig.bvh", &person::bvh(&walk(1), true)), ("a.trc", &trc())]);
    folder.succeeds("export rig.bvh --motion a.trc -o out.bvh");
    let driven = open(&folder, "out.bvh");
    let truth = Pose::walking(15).place("right_ankle") - Pose::walking(15).place("right_knee");
    let error = (place_on(&driven, "right_ankle", 15) - place_on(&driven, "right_knee", 15)).angle_between(truth);
    assert!(error.to_degrees() < 6.0, "{}°", error.to_degrees());

    folder.succeeds("export a.trc -o a.npz");
    assert_is_the_walk("a.npz", std::fs::read(folder.path("a.npz")).unwrap());
}
