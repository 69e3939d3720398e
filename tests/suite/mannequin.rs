//! The body that a person's skeleton wears.

use std::collections::HashMap;

use skelview::eval::{Mannequin, evaluate};
use skelview::glam::{DAffine3, DQuat, DVec3};
use skelview::rig::{Asset, Geometry};
use skelview::scene::{Layer, Layers};

use crate::arrays::{walk_in_layout, walk_npy};
use crate::support::command::Folder;
use crate::support::numpy::npy_of_points;
use crate::support::person::{self, Pose, index_of, walk};
use crate::support::{leg_bvh, open, pose, read};

/// The triangles of its skin on a frame, in metres.
fn skin_on(asset: &Asset, frame: usize) -> Vec<[DVec3; 3]> {
    let shape = Mannequin::fit(&asset.rig, Some(&asset.clips[0]), asset.placement).unwrap().shape();
    let Geometry::Mesh(skin) = &shape.geometry else { panic!("the mannequin is no mesh") };
    let worlds = evaluate(&asset.rig, &pose(asset, Some(frame as f64 / asset.clips[0].fps), &[]));
    let worlds: Vec<DAffine3> = worlds.into_iter().map(DAffine3::from_mat4).collect();
    let corner = |index: u32| {
        skin.place(&skin.mesh.vertices()[index as usize], DAffine3::IDENTITY, &worlds) * asset.placement.unit
    };
    skin.mesh.indices().as_chunks().0.iter().map(|triangle| triangle.map(corner)).collect()
}

/// How many times the surface goes round a point, from the solid angles of its triangles.
fn winding(skin: &[[DVec3; 3]], point: DVec3) -> f64 {
    let solid_angle = |triangle: &[DVec3; 3]| {
        let [a, b, c] = triangle.map(|corner| (corner - point).normalize());
        2.0 * a.dot(b.cross(c)).atan2(1.0 + a.dot(b) + b.dot(c) + c.dot(a))
    };
    skin.iter().map(solid_angle).sum::<f64>() / (2.0 * std::f64::consts::TAU)
}

fn litres(skin: &[[DVec3; 3]]) -> f64 {
    1000.0 * skin.iter().map(|[a, b, c]| a.dot(b.cross(*c)) / 6.0).sum::<f64>()
}

#[test]
fn it_is_a_closed_skin_of_a_persons_size_around_the_joints_of_any_layout() {
    let mut assets = vec![read("a.bvh", person::bvh(&walk(40), true)), read("a.npy", walk_npy(40))];
    for title in ["COCO", "Human3.6M", "NTU", "MediaPipe"] {
        let (joints, points) = walk_in_layout(title);
        assets.push(read("a.npy", npy_of_points(joints, &points)));
    }
    for (index, asset) in assets.iter().enumerate() {
        let skin = skin_on(asset, 10);
        let mut edges: HashMap<[[u64; 3]; 2], i32> = HashMap::new();
        for [a, b, c] in skin.iter().map(|triangle| triangle.map(|corner| corner.to_array().map(f64::to_bits))) {
            for [from, to] in [[a, b], [b, c], [c, a]] {
                *edges.entry([from.min(to), from.max(to)]).or_default() += if from < to { 1 } else { -1 };
            }
        }
        assert!(edges.values().all(|&balance| balance == 0), "{index} has a hole");
        assert!((50.0..85.0).contains(&litres(&skin)), "{index} has {} litres", litres(&skin));
        for name in
            ["pelvis", "spine3", "skull", "left_shoulder", "right_elbow", "left_wrist", "right_knee", "left_ankle"]
        {
            assert!(winding(&skin, Pose::walking(10).place(name)) > 0.99, "{name} is outside {index}");
        }
        // The left foot is flat on the floor.
        let lowest = skin.iter().flatten().map(|corner| corner.y).fold(f64::MAX, f64::min);
        assert!(lowest.abs() < 0.025, "the sole of {index} is at {lowest}");
    }
}

#[test]
fn it_keeps_its_volume_in_a_crouch_with_raised_arms() {
    let mut crouch = Pose::t_pose();
    for (side, sign) in [("left", 1.0), ("right", -1.0)] {
        let mut turn = |joint: &str, rotation| crouch.locals[index_of(&format!("{side}_{joint}"))] = rotation;
        turn("hip", DQuat::from_rotation_x(-1.5));
        turn("knee", DQuat::from_rotation_x(2.0));
        turn("shoulder", DQuat::from_rotation_z(1.2 * sign));
    }
    let asset = read("a.bvh", person::bvh(&[walk(20), vec![crouch]].concat(), true));
    let kept = litres(&skin_on(&asset, 20)) / litres(&skin_on(&asset, 10));
    assert!((0.88..1.12).contains(&kept), "{kept}");
}

#[test]
fn only_a_person_with_no_shapes_wears_it_by_default() {
    let wears = |asset: Asset| Layers::usual(&asset.rig).has(Layer::Body);
    assert!(wears(read("a.bvh", person::bvh(&walk(2), true))));
    assert!(!wears(read("a.bvh", leg_bvh(&[]))));
    assert!(!wears(skelview::formats::example("humanoid").unwrap()));
}

#[test]
fn it_takes_a_colour_in_a_picture_and_in_a_glb_and_can_be_left_out() {
    let folder = Folder::with(&[("a.bvh", &person::bvh(&walk(12), true))]);
    let covered = |options: &str| {
        folder.succeeds(&format!("render a.bvh {options} --background transparent --size 160x160 -o a.png"));
        let image = folder.image("a.png");
        let solid = || image.pixels().filter(|pixel| pixel[3] == 255);
        (solid().count(), solid().filter(|pixel| pixel[0] / 2 > pixel[2]).count())
    };
    let ((body, red_by_default), (_, red), (bones, _)) =
        (covered(""), covered("--color #c02020"), covered("--body none"));
    assert!(red_by_default == 0 && 10 * red > 9 * body && 2 * bones < body, "{body} {red} {bones}");

    folder.succeeds("export a.bvh --color #c02020 -o a.glb");
    let exported = open(&folder, "a.glb");
    let shapes: Vec<_> = exported.rig.nodes().iter().flat_map(|node| &node.shapes).collect();
    assert!(matches!(&shapes[..], [shape] if matches!(&shape.geometry, Geometry::Mesh(mesh) if mesh.skin.len() > 15)));
    assert_eq!(shapes[0].material.color, Some([0xc0, 0x20, 0x20]));
    let top = folder.json("pose a.glb --frame 3")["shape_bounds"][1][1].as_f64().unwrap();
    assert!((top - Pose::walking(3).place("crown").y).abs() < 0.08, "{top}");

    folder.succeeds("export a.bvh --body none -o a.glb");
    assert!(folder.json("pose a.glb")["shape_bounds"].is_null());
}
