//! Meshes on the GPU.

use serde_json::json;
use skelview::editor::Editor;
use skelview::glam::{DQuat, DVec2, DVec3, dvec2, dvec3};
use skelview::math::Camera;

use skelview::scene::Layer;

use crate::support::gltf::Gltf;
use crate::support::picture::{draw, extent, scene_at_rest, scene_in_pose, snapshots};
use crate::support::{assert_mentions, edits, png, read, report};

/// Shows the file's xy plane at 25 pixels a unit in a picture of 200, with (0, 2) in the middle.
fn front() -> Camera {
    Camera {
        target: dvec3(0.0, 0.0, 2.0),
        theta: -90.0,
        phi: 90.0,
        distance: 4.0,
        fov: 90.0,
        orthographic: true,
        ..Camera::default()
    }
}

#[test]
fn gpu_skinning_draws_the_outline_that_skinning_on_the_cpu_gives() {
    let asset = read("a.glb", Gltf::skinned_strip().glb());
    let scene = scene_in_pose(&asset, edits(&asset, &[("low.z", -15.0), ("high.z", 75.0), ("high.tx", 0.3)]));
    let image = draw(&scene, front(), [200, 200]);

    let turn = |degrees: f64| DQuat::from_rotation_z(degrees.to_radians());
    let skinned = |vertex: u8| {
        let point = dvec3(f64::from(vertex % 2) - 0.5, f64::from(vertex / 2) / 2.0, 0.0);
        let by_high = turn(75.0) * (point - 2.0 * DVec3::Y) + dvec3(0.3, 2.0, 0.0);
        let placed = turn(-15.0) * point.lerp(by_high, Gltf::strip_weight(point.y as f32).into());
        dvec2(100.0 + 25.0 * placed.x, 150.0 - 25.0 * placed.y)
    };
    let corners: Vec<DVec2> = (0..18).map(skinned).collect();
    let is_inside = |point: DVec2| {
        corners.windows(3).any(|triangle| {
            let sides = [0, 1, 2]
                .map(|edge| (triangle[(edge + 1) % 3] - triangle[edge]).perp_dot(point - triangle[edge]) > 0.0);
            sides == [true; 3] || sides == [false; 3]
        })
    };
    let mut covered = 0;
    for (x, y, pixel) in image.enumerate_pixels() {
        let around = [(0.0, 0.0), (1.0, 0.0), (0.0, 1.0), (1.0, 1.0), (0.5, 0.5)]
            .map(|(i, j)| is_inside(dvec2(f64::from(x) + i, f64::from(y) + j)));
        assert!(around != [true; 5] || pixel[3] > 127, "({x}, {y}) should be covered");
        assert!(around != [false; 5] || pixel[3] < 128, "({x}, {y}) should be clear");
        covered += usize::from(around == [true; 5]);
    }
    assert!(covered > 1800);
}

#[test]
fn the_weights_layer_is_hot_where_the_selected_bone_pulls() {
    let mut editor = Editor::new(read("a.glb", Gltf::skinned_strip().glb()));
    editor.selection.node = editor.rig().find_node("high");
    editor.viewport.layers.set(Layer::Weights, true);
    editor.viewport.size = dvec2(200.0, 200.0);
    editor.refresh();
    editor.viewport.camera = front();
    let image = snapshots().take(&editor.render_scene(), [200, 200]).unwrap();
    let (top, bottom) = (image.get_pixel(93, 58), image.get_pixel(93, 142));
    assert!(top[0] > top[2] + 60 && bottom[2] > bottom[0] + 20, "{top:?} {bottom:?}");
}

/// A square from (−1, 1) to (1, 3), whose morph target moves it 2 to the right.
fn textured_square(image: &[u8], scale: [i32; 3]) -> Gltf {
    let mut gltf = Gltf::new(json!([{ "name": "n", "mesh": 0, "scale": scale }]));
    let positions = gltf.floats(3, &[-1.0, 1.0, 0.0, 1.0, 1.0, 0.0, 1.0, 3.0, 0.0, -1.0, 3.0, 0.0]);
    let attributes =
        json!({ "POSITION": positions, "TEXCOORD_0": gltf.floats(2, &[0.0, 1.0, 1.0, 1.0, 1.0, 0.0, 0.0, 0.0]) });
    let targets = json!([{ "POSITION": gltf.floats(3, &[2.0, 0.0, 0.0].repeat(4)) }]);
    gltf.push(
        "meshes",
        json!({ "primitives": [{ "attributes": attributes, "targets": targets, "mode": 6, "material": 0 }] }),
    );
    let view = gltf.view(image);
    gltf.push("images", json!({ "bufferView": view }));
    gltf.push("textures", json!({ "source": 0 }));
    gltf.push("materials", json!({ "pbrMetallicRoughness": { "baseColorTexture": { "index": 0 } } }));
    gltf
}

#[test]
fn a_texture_shows_on_the_front_of_a_face_under_a_mirror_too() {
    for (scale, red_at) in [([1, 1, 1], 88), ([-1, 1, 1], 112)] {
        let scene = scene_at_rest(&read("a.glb", textured_square(&png(), scale).glb()));
        let image = draw(&scene, front(), [200, 200]);
        let (red, blue) = (image.get_pixel(red_at, 100), image.get_pixel(200 - red_at, 100));
        assert!(red[0] > 150 && red[2] < 90 && blue[2] > 150 && blue[0] < 90, "{red:?} {blue:?}");
        assert!(
            draw(&scene, Camera { theta: 90.0, ..front() }, [50, 50]).pixels().all(|pixel| pixel[3] == 0),
            "it has one side"
        );
    }
}

#[test]
fn a_morph_weight_moves_the_picture_and_a_damaged_texture_is_a_note() {
    let asset = read("a.glb", textured_square(b"not an image", [1; 3]).glb());
    assert_mentions(&report(&asset), &["left out", "image 0"]);
    let mut document = skelview::scene::Document::of(skelview::scene::Figure::new(asset.clone()));
    let layers = [Layer::Shapes].into_iter().collect();
    let mut scene = skelview::scene::Scene::new(&document, 0.0, layers);
    for (weight, left) in [(0.5, 100), (0.0, 75)] {
        document.figures_mut()[0].set_edits(edits(&asset, &[("n.morph0", weight)])).unwrap();
        scene.update(&document, 0.0, layers);
        assert_eq!(extent(&draw(&scene, front(), [200, 200])), [left, 75, left + 50, 125]);
    }
}
