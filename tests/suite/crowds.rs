//! Drawing crowds: culling, levels of detail, and textures that are too small for all.

use fastrand::Rng;
use image::RgbaImage;
use serde_json::json;
use skelview::glam::{DVec3, dvec2};
use skelview::math::Camera;
use skelview::render::{DrawStats, Snapshots, Target};
use skelview::rig::Asset;
use skelview::scene::{Figure, Scene};

use crate::support::gltf::Gltf;
use crate::support::picture::{differing, first, scene_of, seen_by, snapshots};
use crate::support::random::between;
use crate::support::*;

const SIZE: [u32; 2] = [160, 120];

fn crowd(asset: &Asset, copies: usize) -> Scene {
    let mut figure = Figure::new(asset.clone());
    figure.set_crowd(copies).unwrap();
    scene_of(figure)
}

fn humanoid() -> Asset {
    skelview::formats::example("humanoid").unwrap()
}

fn draw(snapshots: &mut Snapshots, scene: &Scene, camera: Camera) -> (RgbaImage, DrawStats) {
    let picture = seen_by(scene, camera, SIZE);
    let target = Target::new(snapshots.renderer.gpu(), SIZE).unwrap();
    (snapshots.take(&picture, SIZE).unwrap(), snapshots.renderer.draw(&picture, &target).unwrap())
}

/// With culling and levels of detail, and then with neither.
fn both_ways(scene: &Scene, camera: Camera) -> [(RgbaImage, DrawStats); 2] {
    let mut snapshots = snapshots();
    snapshots.renderer.culls = false;
    let plain = draw(&mut snapshots, scene, camera);
    snapshots.renderer.culls = true;
    [draw(&mut snapshots, scene, camera), plain]
}

fn cover(image: &RgbaImage) -> f64 {
    image.pixels().map(|pixel| f64::from(pixel[3]) / 255.0).sum()
}

#[test]
fn culling_drops_nothing_that_can_be_seen() {
    // The second has a shape far from its node, which swings out of its figure's cell.
    let flail = rig("[[node]]\nname = \"n\"\nsteps = [{ hinge = \"a\", axis = \"y\" }]\n\
        shapes = [{ box = [1, 1, 1], steps = [{ translate = [3, 0, 0] }] }]\n\
        [[clip]]\nname = \"c\"\n[[clip.key]]\ntime = 0\njoints = { a = 0 }\n[[clip.key]]\ntime = 1\njoints = { a = 360 }");
    for (asset, seed) in [humanoid(), flail, read("a.glb", Gltf::skinned_strip().glb())].iter().zip(0..) {
        let (scene, rng, mut culled) = (crowd(asset, 53), &mut Rng::with_seed(seed), 0);
        for _ in 0..5 {
            let target =
                first(&scene).bounds().min + first(&scene).bounds().size() * DVec3::from([(); 3].map(|()| rng.f64()));
            let (theta, phi, distance) =
                (between(rng, -180.0, 180.0), between(rng, 0.0, 100.0), between(rng, 1.0, 9.0));
            let [(image, work), (plain, _)] = both_ways(
                &scene,
                Camera { target, theta, phi, distance, orthographic: rng.bool(), ..Camera::default() },
            );
            let lost = image.pixels().zip(plain.pixels()).filter(|(own, plain)| own[3] == 0 && plain[3] == 255).count();
            assert_eq!(lost, 0, "seed {seed}");
            culled += 53 - work.figures;
        }
        assert!(culled > 53, "only {culled} figures were ever culled");
    }
}

#[test]
fn far_figures_take_few_triangles_and_few_draw_calls_and_look_the_same() {
    for figures in [40, 400] {
        let scene = crowd(&humanoid(), figures);
        let camera = Camera {
            target: first(&scene).bounds().centre(),
            distance: 3.0 * first(&scene).bounds().radius(),
            phi: 60.0,
            ..Camera::default()
        };
        let [(image, work), (plain, plain_work)] = both_ways(&scene, camera);
        assert!(work.triangles * 5 < plain_work.triangles, "{work:?} against {plain_work:?}");
        assert!((cover(&image) / cover(&plain) - 1.0).abs() < 0.2, "{} against {}", cover(&image), cover(&plain));
        // Spheres and capsules, in two passes at most, with a few numbers of sides.
        assert!(work.draw_calls <= 16 && work.figures == figures, "{work:?}");
    }
}

#[test]
fn a_mesh_with_a_morph_target_is_simplified_like_any_other() {
    const SIDE: u32 = 60;
    let dome = |has_target: bool| {
        let mut gltf = Gltf::new(json!([{ "mesh": 0 }]));
        let mut positions = Vec::new();
        let mut corners = Vec::new();
        for index in 0..SIDE * SIDE {
            let [x, y] = [index % SIDE, index / SIDE].map(|step| step as f32 / SIDE as f32);
            positions.extend([x, y, x * (1.0 - x) * y * (1.0 - y)]);
            if index % SIDE + 1 < SIDE && index / SIDE + 1 < SIDE {
                corners.extend([0, 1, SIDE, 1, SIDE + 1, SIDE].map(|offset| index + offset));
            }
        }
        let position = json!({ "POSITION": gltf.floats(3, &positions) });
        let mut primitive = json!({ "attributes": position, "indices": gltf.accessor(5125, 1, &corners) });
        if has_target {
            primitive["targets"] = json!([position]);
        }
        gltf.push("meshes", json!({ "primitives": [primitive] }));
        let scene = crowd(&read("a.glb", gltf.glb()), 100);
        let camera = Camera { target: first(&scene).bounds().centre(), distance: 40.0, ..Camera::default() };
        draw(&mut snapshots(), &scene, camera).1.triangles
    };
    let in_full = u64::from(100 * 2 * (SIDE - 1).pow(2));
    assert!(dome(true) <= 2 * dome(false) && 20 * dome(true) < in_full, "{} against {}", dome(true), dome(false));
}

#[test]
fn a_crowd_that_is_larger_than_a_texture_is_split_and_looks_the_same() {
    let scene = crowd(&humanoid(), 3100);
    let camera = Camera { target: first(&scene).bounds().centre(), distance: 130.0, ..Camera::default() };
    let mut gpu = snapshots().renderer.gpu().clone();
    gpu.table_limit = 48 * first(&scene).worlds().len() * 1500;
    let mut whole = snapshots();
    let ((image, work), (split, split_work)) =
        (draw(&mut whole, &scene, camera), draw(&mut Snapshots::new(&gpu), &scene, camera));
    assert!(split_work.draw_calls > 2 * work.draw_calls && cover(&image) > 1000.0, "{split_work:?} {}", cover(&image));
    assert_eq!(differing(&image, &split, 0), 0);
}

#[test]
fn the_camera_on_a_large_crowd_aims_among_its_figures() {
    let scene = crowd(&humanoid(), 2000);
    for distance in [None, Some(8.0)] {
        let framing = skelview::scene::Framing { distance, ..Default::default() };
        let camera = scene.camera(framing, &scene.outline(), dvec2(1280.0, 720.0));
        assert!((0.0..1.9).contains(&camera.target.z), "{camera:?}");
    }
}
