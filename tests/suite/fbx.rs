use skelview::math::Axis;
use skelview::rig::Asset;

use crate::support::picture::{first, scene_at_rest};
use crate::support::*;

pub const SCENE: &str = include_str!("../fixtures/scene.fbx");

fn scene() -> Asset {
    read("scene.FBX", SCENE)
}

#[test]
fn each_inherit_type_treats_the_parents_scale_in_its_own_way() {
    // The parent scales by (2, 3, 1). Each child is at x = 1, turned 90° about z.
    let asset = scene();
    let rows = |x, y, [tx, ty]: [f64; 2]| [[0.0, x, 0.0, tx], [y, 0.0, 0.0, ty], [0.0, 0.0, 1.0, 0.0]];
    assert_rows(world(&asset, "normal", None, &[]), rows(-2.0, 3.0, [2.0, 0.0]));
    assert_rows(world(&asset, "componentwise", None, &[]), rows(-3.0, 2.0, [2.0, 0.0]));
    assert_rows(world(&asset, "unscaled", None, &[]), rows(-1.0, 1.0, [2.0, 0.0]));
    // The pivot moves the origin to (2, −1) in the parent's frame.
    assert_rows(world(&asset, "pivoted", None, &[]), rows(-1.0, 1.0, [4.0, -3.0]));
    assert_rows(world(&asset, "unscaled", None, &[("parent.sx", 5.0)]), rows(-1.0, 1.0, [5.0, 0.0]));

    let links = first(&scene_at_rest(&asset)).model_factors(asset.rig.node_named("unscaled").unwrap());
    assert_eq!(links.iter().filter(|link| link.factor(&asset.rig, false).label.contains("correcting")).count(), 1);
}

#[test]
fn pre_and_post_rotations_go_round_the_files_own_angles() {
    // Rx(90°) · Ry(90°) · Rz(90°) · Rz(−90°)
    assert_rows(
        world(&scene(), "ordered", None, &[]),
        [[0.0, 0.0, 1.0, 0.0], [1.0, 0.0, 0.0, 0.0], [0.0, 1.0, 0.0, 0.0]],
    );
    assert_eq!(joint(&scene(), "ordered.y", 0.0), 90.0);
}

#[test]
fn a_take_counts_from_its_start_and_an_empty_one_keeps_its_index() {
    for text in [SCENE.to_owned(), format!("\u{feff}{}", SCENE.replace('\n', "\r\n")), SCENE.replace('\n', "\r")] {
        let asset = read("a.fbx", text);
        assert_eq!((asset.default_clip(), asset.clips[1].frames, asset.clips[1].seconds), (Some(1), 49, 2.0));
        for (time, x) in [(0.25, 2.5), (1.0, 10.0), (1.9, 10.0), (2.0, 20.0)] {
            assert_near(place(&asset, "bone", Some(time), &[]), [x, 0.0, 0.0]);
        }
    }
}

#[test]
fn a_skin_follows_its_bone_and_a_geometric_transform_moves_only_the_mesh() {
    let asset = scene();
    assert_shape_bounds(&asset, Some(0.5), [0.0, 0.0, -4.0], [6.0, 1.0, 0.0]);
    assert_near(place(&asset, "prop", None, &[]), [0.0; 3]);
    assert_eq!(asset.rig.nodes()[asset.rig.node_named("prop").unwrap()].shapes[0].material.color, Some([255, 0, 0]));
    assert_eq!((asset.placement.up, asset.placement.unit_name()), (Axis::Z.into(), "inches".into()));
    assert_refused("a.fbx", SCENE.replace("Vertices: *9 {", "Vertices: *9 }}{"), &["a.fbx", "damaged", "byte"]);
}

#[test]
fn a_bipeds_footsteps_marker_is_no_bone() {
    let asset = read("a.fbx", SCENE.replace("Model::normal", "Model::Bip01 Footsteps"));
    let is_helper = |name| asset.rig.nodes()[asset.rig.node_named(name).unwrap()].is_helper;
    assert_eq!(["Bip01 Footsteps", "componentwise"].map(is_helper), [true, false]);
}

#[test]
fn visibility_runs_to_100_before_version_6() {
    for (visibility, shapes) in [(100, 1), (0, 0)] {
        let text = format!(
            "; FBX 5.0.0 project file\nFBXHeaderExtension: {{\n FBXVersion: 5000\n}}\nModel: \"Model::tile\" {{\n \
             Vertices: 0,0,0,2,0,0,0,2,0\n PolygonVertexIndex: 0,1,-3\n MaterialAssignation: \"AllSame\"\n \
             Channel: \"Visibility\" {{\n  Default: {visibility}\n }}\n}}\n"
        );
        assert_eq!(read("a.fbx", text).rig.shapes().count(), shapes);
    }
}

/// Appends a record of a binary file, with values that are already encoded.
fn record(bytes: &mut Vec<u8>, name: &str, values: &[Vec<u8>], children: impl FnOnce(&mut Vec<u8>)) {
    let (start, all) = (bytes.len(), values.concat());
    bytes.extend([0, values.len(), all.len()].map(|number| (number as u32).to_le_bytes()).as_flattened());
    bytes.extend([&[name.len() as u8], name.as_bytes(), &all].concat());
    let before = bytes.len();
    children(bytes);
    if bytes.len() > before {
        bytes.extend([0; 13]);
    }
    let end = bytes.len() as u32;
    bytes[start..start + 4].copy_from_slice(&end.to_le_bytes());
}

#[test]
fn a_binary_file_may_have_windows_1252_names() {
    let text = |bytes: &[u8]| [b"S", &(bytes.len() as u32).to_le_bytes()[..], bytes].concat();
    let id = [b"L", &7_i64.to_le_bytes()[..]].concat();
    let mut bytes = [b"Kaydara FBX Binary  \0\x1a\0", &7400_u32.to_le_bytes()[..]].concat();
    record(&mut bytes, "Objects", &[], |bytes| {
        record(bytes, "Model", &[id, text(b"H\xfcfte\0\x01Model"), text(b"LimbNode")], |_| {})
    });
    bytes.extend([0; 13]);
    assert_eq!(read("a.fbx", bytes).rig.nodes()[0].name, "Hüfte");
}
