//! The floor stays at height 0 if it can, and says so when it cannot.

use serde_json::json;

use crate::support::bvh::Skeleton;
use crate::support::command::Folder;
use crate::support::gltf::Gltf;
use crate::support::panels::Panels;
use crate::support::picture::{differing, extent};
use crate::support::*;

/// Its toes are at this height.
fn walk(person: &Skeleton, height: f64) -> String {
    person.bvh(&[[0.0, 0.9 + height, 0.0], [0.0, 0.9 + height, 0.5], [0.0, 0.9 + height, 1.0]], 0.0)
}

fn floor_of(folder: &Folder, input: &str) -> f64 {
    let info = folder.json(&format!("info {input} --json"));
    let floor = info["floor"].as_f64().unwrap();
    assert_eq!(info["notes"].to_string().contains("the floor is moved"), floor != 0.0, "{}", info["notes"]);
    floor
}

#[test]
fn a_clip_keeps_the_floor_at_zero_within_a_quarter_of_its_height() {
    let folder = Folder::new();
    // A quarter of 1.7 m is 0.425 m.
    for (height, floor) in [(-0.15, 0.0), (0.3, 0.0), (-0.42, 0.0), (0.42, 0.0), (0.43, 0.43), (-0.9, -0.9)] {
        folder.write("a.bvh", walk(&Skeleton::person(0), height));
        assert_close(floor_of(&folder, "a.bvh"), floor);
    }
    assert_mentions(&folder.succeeds("info a.bvh").out, &["0.9 m below 0"]);
    assert_close(floor_of(&folder, "a.bvh --floor 0"), 0.0);
    assert_close(floor_of(&folder, "a.bvh --floor -1.5"), -1.5);
    folder.write("a.bvh", walk(&Skeleton::person(0), 0.1));
    assert_close(floor_of(&folder, "a.bvh --floor feet"), 0.1);
    folder.fails("info a.bvh --floor low", 1, &["--floor", "`feet`"]);
}

#[test]
fn a_hanging_prop_does_not_lift_its_owner() {
    let (mut person, folder) = (Skeleton::person(0), Folder::new());
    person.chain(Some(0), &[("Rope", [0.2, 0.0, 0.0]), ("Weight", [0.0, -1.8, 0.0])]);
    for (height, floor) in [(0.0, 0.0), (-0.9, -0.9)] {
        folder.write("a.bvh", walk(&person, height));
        assert_close(floor_of(&folder, "a.bvh --unit 1"), floor);
    }
}

#[test]
fn a_fixed_model_that_hangs_below_its_origin_keeps_the_floor_under_it() {
    let cart = r#"<robot><link name="body"><visual><origin xyz="0 0 0.4"/><geometry><box size="1 1 1"/></geometry></visual></link>
        <link name="head"/><joint name="pan" type="continuous"><parent link="body"/><child link="head"/></joint></robot>"#;
    let folder = Folder::with(&[("r.urdf", cart), ("m.csv", "time,pan\n0,0\n1,1")]);
    assert_close(floor_of(&folder, "r.urdf"), -0.1);
    assert_close(floor_of(&folder, "r.urdf m.csv"), -0.1);
}

#[test]
fn what_is_sunk_is_seen_and_looks_sunk() {
    let folder = Folder::with(&[("a.bvh", &walk(&Skeleton::person(0), -0.3))]);
    let view = "--ortho --theta -90 --phi 90 --target 0,0,0.5 --distance 3 --size 200x200 --background #000000";
    for (name, options) in
        [("bare", "--show bones"), ("sunk", "--show bones,ground"), ("feet", "--show bones,ground --floor feet")]
    {
        folder.succeeds(&format!("render a.bvh {view} {options} -o {name}.png"));
    }
    // The picture is 2 · 3 · tan 17.5° = 1.89 m high, so height 0 is on row 153.
    let brightness = |name: &str, rows: std::ops::Range<u32>| {
        let image = folder.image(name);
        image
            .enumerate_pixels()
            .filter(|(_, y, _)| rows.contains(y))
            .map(|(.., pixel)| f64::from(pixel[1]))
            .sum::<f64>()
    };
    let below = brightness("sunk.png", 160..175) / brightness("bare.png", 160..175);
    assert!((0.4..0.6).contains(&below), "the shins should be dimmed, not hidden: {below}");
    assert!((brightness("sunk.png", 0..145) / brightness("bare.png", 0..145) - 1.0).abs() < 0.02);
    assert!((brightness("feet.png", 160..175) / brightness("bare.png", 160..175) - 1.0).abs() < 0.02);
}

#[test]
fn the_scene_panel_says_where_the_floor_is_and_moves_it() {
    let folder = Folder::with(&[("a.bvh", &walk(&Skeleton::person(0), -0.9))]);
    let mut panels = Panels::new(open(&folder, "a.bvh"));
    assert_eq!(panels.value("Floor"), "0.9 m below 0");
    panels.click("Floor");
    panels.click("at height 0");
    assert_eq!((panels.value("Floor"), panels.editor().posed().stats().floor), ("at 0".into(), 0.0));
    panels.click("File");
    assert_mentions(&panels.copied_by("Copy command line"), &["--floor 0"]);
}

#[test]
fn a_far_node_that_draws_nothing_moves_neither_the_camera_nor_the_floor() {
    let (folder, mut gltf) = (Folder::new(), Gltf::skinned_strip());
    folder.write("plain.glb", gltf.glb());
    gltf.push("nodes", json!({ "name": "camera rig", "translation": [-60, -20, 0], "children": [4] }));
    gltf.push("nodes", json!({ "name": "camera target", "translation": [0, 1, 0] }));
    folder.write("far.glb", gltf.glb());
    let far_link = r#"<link name="camera"/><joint name="j" type="fixed"><parent link="a"/><child link="camera"/>
        <origin xyz="30 0 -9"/></joint><link name="optical"/>
        <joint name="k" type="fixed"><parent link="camera"/><child link="optical"/></joint></robot>"#;
    folder.write("m.stl", TRIANGLE_STL);
    folder.write("plain.urdf", robot_with_mesh("m.stl"));
    folder.write("far.urdf", robot_with_mesh("m.stl").replace("</robot>", far_link));
    for format in ["glb", "urdf"] {
        for name in ["plain", "far"] {
            folder.succeeds(&format!("render {name}.{format} --size 100x100 --background transparent -o {name}.png"));
        }
        let [left, _, right, _] = extent(&folder.image("far.png"));
        assert!(
            right - left > 10 && differing(&folder.image("plain.png"), &folder.image("far.png"), 2) == 0,
            "{format}"
        );
    }
}
