//! Helpers that the tests share.

pub mod bvh;
pub mod command;
pub mod gltf;
pub mod numpy;
pub mod panels;
pub mod person;
pub mod picture;
pub mod random;
#[cfg(target_os = "linux")]
pub mod x11;

use std::time::{Duration, Instant};

use skelview::eval::{Moment, evaluate, pose_at};
use skelview::formats;
use skelview::glam::{DAffine3, DMat4, DVec3};
use skelview::rig::{Asset, Edits};

pub fn read(name: &str, contents: impl AsRef<[u8]>) -> Asset {
    formats::read(name.as_ref(), contents.as_ref()).unwrap_or_else(|error| panic!("{error}"))
}

pub fn rig(text: &str) -> Asset {
    read("rig.toml", text)
}

/// Checks that the file is refused, with a message that has each of `parts`.
#[track_caller]
pub fn assert_refused(name: &str, contents: impl AsRef<[u8]>, parts: &[&str]) {
    match formats::read(name.as_ref(), contents.as_ref()) {
        Ok(_) => panic!("{name} should have been refused, for {parts:?}"),
        Err(error) => assert_mentions(&error.to_string(), parts),
    }
}

#[track_caller]
pub fn assert_mentions(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "expected {part:?} in:\n{text}");
    }
}

/// The whole load report, a note to a line.
pub fn report(asset: &Asset) -> String {
    asset.report().iter().map(|note| format!("{note}\n")).collect()
}

pub fn edits(asset: &Asset, values: &[(&str, f64)]) -> Edits {
    values.iter().map(|&(name, value)| (asset.rig.free_joint_named(name).unwrap(), value)).collect()
}

/// The pose at `time` in the default clip, or at rest, with `values` set.
pub fn pose(asset: &Asset, time: Option<f64>, values: &[(&str, f64)]) -> Vec<f64> {
    let moment = time.map(|time| Moment { clip: &asset.clips[asset.default_clip().unwrap()], time });
    pose_at(&asset.rig, moment, &edits(asset, values))
}

pub fn joint(asset: &Asset, name: &str, time: f64) -> f64 {
    pose(asset, Some(time), &[])[asset.rig.find_joint(name).unwrap()]
}

pub fn world(asset: &Asset, node: &str, time: Option<f64>, values: &[(&str, f64)]) -> DMat4 {
    evaluate(&asset.rig, &pose(asset, time, values))[asset.rig.node_named(node).unwrap()]
}

pub fn place(asset: &Asset, node: &str, time: Option<f64>, values: &[(&str, f64)]) -> DVec3 {
    world(asset, node, time, values).w_axis.truncate()
}

#[track_caller]
pub fn assert_near(got: DVec3, want: [f64; 3]) {
    assert!(got.abs_diff_eq(want.into(), 1e-5), "got {got}, expected {want:?}");
}

#[track_caller]
pub fn assert_close(got: f64, want: f64) {
    assert!((got - want).abs() < 1e-5, "got {got}, expected {want}");
}

/// Compares the top three rows.
#[track_caller]
pub fn assert_rows(got: DMat4, want: [[f64; 4]; 3]) {
    let want = skelview::math::from_rows([want[0], want[1], want[2], [0.0, 0.0, 0.0, 1.0]]);
    assert!(got.abs_diff_eq(want, 1e-6), "got rows {}, expected {}", got.transpose(), want.transpose());
}

/// Within `tolerance`, as a share of the largest entry.
#[track_caller]
pub fn assert_same_matrix(got: DMat4, want: DMat4, tolerance: f64) {
    let size = want.to_cols_array().into_iter().fold(1.0, |size: f64, entry| size.max(entry.abs()));
    assert!(got.abs_diff_eq(want, tolerance * size), "got {got}\nexpected {want}");
}

/// Hips, a thigh and a shin with an End Site. `rows` have the root's six channels, then three and three.
pub fn leg_bvh(rows: &[&str]) -> String {
    format!(
        "HIERARCHY\nROOT Hips\n{{\n  OFFSET 0 90 0\n  CHANNELS 6 Xposition Yposition Zposition Zrotation Xrotation Yrotation\n  \
         JOINT Thigh\n  {{\n    OFFSET 10 0 0\n    CHANNELS 3 Zrotation Xrotation Yrotation\n    \
         JOINT Shin\n    {{\n      OFFSET 0 -45 0\n      CHANNELS 3 Xrotation Yrotation Zrotation\n      \
         End Site\n      {{\n        OFFSET 0 -45 0\n      }}\n    }}\n  }}\n}}\n\
         MOTION\nFrames: {}\nFrame Time: 0.5\n{}\n",
        rows.len(),
        rows.join("\n")
    )
}

/// The leg stands, moves 100 along x with its thigh turned 90° about z, then bends its knee.
pub const LEG_ROWS: [&str; 3] =
    ["0 90 0 0 0 0 0 0 0 0 0 0", "100 90 0 0 0 0 90 0 0 0 0 0", "200 90 -2.5 0 0 0 0 0 0 90 0 0"];

pub const TRIANGLE_STL: &str =
    "solid\nfacet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex 1 0 0\nvertex 0 1 0\nendloop\nendfacet\nendsolid\n";

/// A robot of one link, which shows this mesh.
pub fn robot_with_mesh(filename: &str) -> String {
    format!(
        r#"<robot><link name="a"><visual><geometry><mesh filename="{filename}"/></geometry></visual></link></robot>"#
    )
}

pub fn open(folder: &command::Folder, name: &str) -> Asset {
    formats::open(&folder.path(name)).unwrap_or_else(|error| panic!("{error}"))
}

/// The box around the visual shapes, in the file's own axes.
#[track_caller]
pub fn assert_shape_bounds(asset: &Asset, time: Option<f64>, min: [f64; 3], max: [f64; 3]) {
    let pose = pose(asset, time, &[]);
    let worlds: Vec<DAffine3> = evaluate(&asset.rig, &pose).into_iter().map(DAffine3::from_mat4).collect();
    let shapes = asset
        .rig
        .nodes()
        .iter()
        .zip(&worlds)
        .flat_map(|(node, &world)| node.shapes.iter().map(move |shape| (shape, world)));
    let visual = shapes.filter(|(shape, _)| shape.role == skelview::rig::Role::Visual);
    let bounds =
        visual.map(|(shape, world)| shape.exact_bounds(world, &worlds, &pose)).reduce(|a, b| a.union(b)).unwrap();
    assert_near(bounds.min, min);
    assert_near(bounds.max, max);
}

/// Two pixels across: red, then blue.
pub fn png() -> Vec<u8> {
    let mut bytes = std::io::Cursor::new(Vec::new());
    image::RgbImage::from_raw(2, 1, vec![255, 0, 0, 0, 0, 255])
        .unwrap()
        .write_to(&mut bytes, image::ImageFormat::Png)
        .unwrap();
    bytes.into_inner()
}

/// Polls until `check` gives a value.
#[track_caller]
pub fn wait_for<T>(what: &str, mut check: impl FnMut() -> Option<T>) -> T {
    let deadline = Instant::now() + Duration::from_secs(90);
    while Instant::now() < deadline {
        if let Some(value) = check() {
            return value;
        }
        std::thread::sleep(Duration::from_millis(50));
    }
    panic!("gave up waiting for {what}");
}
