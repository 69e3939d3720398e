use base64::Engine;
use serde_json::json;
use skelview::glam::{DMat4, DVec3, Vec3};
use skelview::rig::{Geometry, MeshInstance};
use skelview::scene::Figure;

use crate::support::command::Folder;
use crate::support::gltf::Gltf;
use crate::support::*;

const ROOT_HALF: f32 = std::f32::consts::FRAC_1_SQRT_2;

fn triangle() -> Gltf {
    let mut gltf = Gltf::new(json!([{ "name": "n", "mesh": 0 }]));
    let positions = gltf.floats(3, &[0.0, 0.0, 0.0, 2.0, 0.0, 0.0, 0.0, 3.0, 1.0]);
    gltf.push("meshes", json!({ "primitives": [{ "attributes": { "POSITION": positions } }] }));
    gltf
}

#[test]
fn nodes_have_their_transforms_their_names_and_a_turn_from_rest() {
    let asset = read("a.VRM", Gltf::new(json!([
        { "translation": [1, 0, 0] },
        { "name": "a", "children": [0, 2], "translation": [0, 0, 5], "rotation": [0, 0, ROOT_HALF, ROOT_HALF], "scale": [2, 2, 2] },
        { "name": "a", "matrix": [1, 0, 0, 0, 1, 1, 0, 0, 0, 0, 1, 0, 0, 1, 0, 1] },
    ])).glb());
    assert_near(place(&asset, "node0", None, &[]), [0.0, 2.0, 5.0]);
    assert_near(place(&asset, "node0", None, &[("a.y", 90.0)]), [0.0, 0.0, 3.0]);
    assert_near(world(&asset, "a_2", None, &[]).transform_point3(DVec3::Y), [-4.0, 2.0, 5.0]);
}

#[test]
fn each_interpolation_mode_gives_the_specifications_values_and_holds_its_ends() {
    let at = |interpolation: &str, values: &[f32], time: f64| {
        let mut gltf = Gltf::new(json!([{ "name": "n" }]));
        let output = gltf.floats(3, &values.iter().flat_map(|&x| [x, 0.0, 0.0]).collect::<Vec<_>>());
        gltf.animate(0, "translation", interpolation, &[1.0, 3.0], output);
        place(&read("a.glb", gltf.glb()), "n", Some(time), &[]).x
    };
    for (time, step, linear) in [(0.0, 4.0, 4.0), (1.5, 4.0, 5.0), (2.99, 4.0, 7.98), (3.0, 8.0, 8.0)] {
        assert_close(at("STEP", &[4.0, 8.0], time), step);
        assert_close(at("LINEAR", &[4.0, 8.0], time), linear);
    }
    // Halfway, a Hermite curve is at the mean plus span · (slope out − slope in) / 8.
    assert_close(at("CUBICSPLINE", &[9.0, 4.0, 6.0, -2.0, 8.0, 9.0], 2.0), 6.0 + 2.0 * 8.0 / 8.0);
}

#[test]
fn rotations_take_the_shortest_way_from_normalized_integers() {
    let mut gltf = Gltf::new(json!([{ "name": "n", "rotation": [ROOT_HALF, 0, 0, ROOT_HALF] }]));
    let output = gltf.accessor(5122, 4, &[0_i16, 0, 0, 32767, 0, 0, -23170, -23170]);
    gltf.json["accessors"][output]["normalized"] = json!(true);
    gltf.animate(0, "rotation", "LINEAR", &[0.0, 1.0], output);
    assert_same_matrix(
        world(&read("a.glb", gltf.glb()), "n", Some(1.0 / 3.0), &[]),
        DMat4::from_rotation_z(30_f64.to_radians()),
        1e-6,
    );
}

#[test]
fn a_sparse_morph_target_follows_its_animated_weight() {
    let mut gltf = triangle();
    let sparse = json!({ "count": 1, "indices": { "bufferView": gltf.view(&[1]), "componentType": 5121 },
                         "values": { "bufferView": gltf.view(bytemuck::cast_slice(&[4.0_f32, 0.0, 0.0])) } });
    let target = gltf.push("accessors", json!({ "componentType": 5126, "type": "VEC3", "count": 3, "sparse": sparse }));
    gltf.json["meshes"][0]["primitives"][0]["targets"] = json!([{ "POSITION": target }]);
    gltf.json["meshes"][0]["extras"] = json!({ "targetNames": ["wide"] });
    let weights = gltf.floats(1, &[0.0, 1.0]);
    gltf.animate(0, "weights", "LINEAR", &[0.0, 1.0], weights);
    let asset = read("a.glb", gltf.glb());
    assert_close(joint(&asset, "n.wide", 0.25), 0.25);
    assert_shape_bounds(&asset, Some(0.25), [0.0; 3], [3.0, 3.0, 1.0]);

    gltf.json["animations"] = json!([]);
    gltf.json["meshes"][0]["weights"] = json!([1]);
    assert_close(skelview::editor::Editor::new(read("a.glb", gltf.glb())).posed().bounds().max.x, 6.0);
}

#[test]
fn meshopt_views_decode() {
    let mut gltf = triangle();
    let packed = meshopt::encode_vertex_buffer(&[[0.0_f32; 3], [7.0, 0.0, 0.0], [0.0, 3.0, 1.0]]).unwrap();
    let view = gltf.view(&packed);
    let mut extension = gltf.json["bufferViews"][view].clone();
    (extension["byteStride"], extension["count"], extension["mode"]) = (json!(12), json!(3), json!("ATTRIBUTES"));
    gltf.json["bufferViews"][0]["extensions"] = json!({ "EXT_meshopt_compression": extension });
    assert_shape_bounds(&read("a.glb", gltf.glb()), None, [0.0; 3], [7.0, 3.0, 1.0]);
}

#[test]
fn a_draco_mesh_has_its_corners_and_its_faces() {
    // A tetrahedron with edges of 7, 3 and 1 along the axes, packed by `draco_encoder -qp 16`.
    let packed = "RFJBQ08CAgEBAAAABAQAAwAAAS8BARAB/wAAAQAJAwAAAgEBAQAROwEQATADAFCCAAAAAEkSAIBteyQJAGBtGwAgAGBtGwAAAAAA\
                  AP//AAAAAAAAAAAAAAAAAAAAAOBAEA==";
    let mut gltf = Gltf::new(json!([{ "name": "n", "mesh": 0 }]));
    let view = gltf.view(&base64::prelude::BASE64_STANDARD.decode(packed).unwrap());
    let positions = gltf.push("accessors", json!({ "componentType": 5126, "type": "VEC3", "count": 4 }));
    let indices = gltf.push("accessors", json!({ "componentType": 5123, "type": "SCALAR", "count": 12 }));
    let draco = json!({ "KHR_draco_mesh_compression": { "bufferView": view, "attributes": { "POSITION": 0 } } });
    let primitive = json!({ "attributes": { "POSITION": positions }, "indices": indices, "extensions": draco });
    gltf.push("meshes", json!({ "primitives": [primitive] }));

    let asset = read("a.glb", gltf.glb());
    let Geometry::Mesh(MeshInstance { mesh, .. }) = &asset.rig.nodes()[0].shapes[0].geometry else { panic!("no mesh") };
    let corner = |index: u32| Vec3::from(mesh.vertices()[index as usize].position);
    let faces = mesh.indices().chunks(3).map(|face| [face[0], face[1], face[2]].map(corner));
    // The volume is positive only if the faces look outward.
    let volume: f32 = faces.map(|[a, b, c]| a.dot(b.cross(c)) / 6.0).sum();
    assert_eq!(mesh.indices().len(), 12);
    assert!((volume - 7.0 * 3.0 / 6.0).abs() < 1e-3, "{volume}");
}

#[test]
fn buffers_come_from_data_uris_and_from_files_but_never_from_the_network() {
    let (folder, gltf) = (Folder::new(), triangle());
    folder.write("my mesh.bin", &gltf.binary);
    let with_uri = |uri: &str| {
        let mut json = gltf.json.clone();
        json["buffers"] = json!([{ "uri": uri, "byteLength": gltf.binary.len() }]);
        folder.write("a.gltf", format!("\u{feff}{json}"));
        open(&folder, "a.gltf")
    };
    let data =
        format!("data:application/octet-stream;base64,{}", base64::prelude::BASE64_STANDARD.encode(&gltf.binary));
    for uri in ["my mesh.bin", "my%20mesh.bin", "My Mesh.BIN", &data] {
        assert_shape_bounds(&with_uri(uri), None, [0.0; 3], [2.0, 3.0, 1.0]);
    }
    for (uri, cause) in
        [("https://example.invalid/a.bin", "network"), ("gone.bin", "gone.bin"), (".", "not a regular file")]
    {
        assert_mentions(&report(&with_uri(uri)), &["Placeholders", cause]);
    }
}

#[test]
fn damage_is_located_and_sizes_nothing() {
    for (pointer, value, parts) in [
        ("/accessors/0/count", json!(4_000_000_000_u32), &["accessors[0]", "only 36"][..]),
        (
            "/accessors/0",
            json!({ "componentType": 5126, "type": "VEC3", "count": 4_000_000_000_u32 }),
            &["accessors[0]", "far more data"],
        ),
        ("/bufferViews/0/byteLength", json!(1000), &["bufferViews[0]", "ends at byte 1000"]),
        ("/nodes/0/mesh", json!(5), &["nodes[0].mesh", "no meshes[5]"]),
        ("/nodes/0", json!({ "children": [0] }), &["cycle"]),
        ("/asset/version", json!("1.0"), &["only glTF 2"]),
        (
            "/meshes/0/primitives/0",
            json!({ "attributes": { "POSITION": 0 }, "indices": 0 }),
            &["primitives[0]", "vertex 3"],
        ),
        (
            "/meshes/0/primitives/0",
            json!({ "attributes": { "POSITION": 0 }, "extensions": { "KHR_draco_mesh_compression": { "bufferView": 0 } } }),
            &["draco", "damaged"],
        ),
    ] {
        let mut gltf = triangle();
        *gltf.json.pointer_mut(pointer).unwrap() = value;
        assert_refused("a.glb", gltf.glb(), parts);
    }
    assert_refused("a.glb", &triangle().glb()[..100], &["cut short", "byte 12"]);
    assert_refused("a.gltf", "{\n  \"asset\": ,", &["a.gltf:2:12"]);
}

#[test]
fn a_distant_camera_does_not_hide_a_figures_travel() {
    let mut gltf = Gltf::new(json!([
        { "name": "near", "camera": 0 },
        { "name": "far", "camera": 0, "translation": [0, 0, 9000] },
        { "name": "hips", "children": [3] },
        { "name": "head", "translation": [0, 1, 0] },
    ]));
    let output = gltf.floats(3, &[0.0, 0.0, 0.0, 3.0, 0.0, 0.0]);
    gltf.animate(2, "translation", "LINEAR", &[0.0, 1.0], output);
    let asset = read("a.glb", gltf.glb());
    assert_near(Figure::new(asset).animation().stats().travel(1.0), [3.0, 0.0, 0.0]);
}

#[test]
fn nodes_outside_the_only_scene_are_not_drawn_but_a_skins_bones_are() {
    let mut gltf = Gltf::skinned_strip();
    let positions = gltf.floats(3, &[9.0, 9.0, 9.0, 8.0, 9.0, 9.0, 9.0, 8.0, 9.0]);
    let mesh = gltf.push("meshes", json!({ "primitives": [{ "attributes": { "POSITION": positions } }] }));
    gltf.push("nodes", json!({ "name": "spare", "mesh": mesh }));
    gltf.push("scenes", json!({ "nodes": [0] }));
    let asset = read("a.glb", gltf.glb());
    assert_shape_bounds(&asset, None, [-0.5, 0.0, 0.0], [0.5, 4.0, 0.0]);
    assert_mentions(&report(&asset), &["are not drawn: `spare`."]);
}

#[test]
fn a_channel_that_is_dropped_is_a_warning() {
    let shear = [1, 0, 0, 0, 1, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1];
    for (node, path, interpolation, said) in [
        (1, "translation", "LINEAR", "`sheared`"),
        (0, "position", "LINEAR", "`position`"),
        (0, "translation", "BEZIER", "`BEZIER`"),
    ] {
        let mut gltf = Gltf::new(json!([{ "name": "plain" }, { "name": "sheared", "matrix": shear }]));
        let places = gltf.floats(3, &[0.0, 0.0, 0.0, 1.0, 0.0, 0.0]);
        gltf.animate(node, path, interpolation, &[0.0, 1.0], places);
        let folder = crate::support::command::Folder::new();
        folder.write("a.glb", gltf.glb());
        crate::warnings::assert_warned(&folder, "a.glb", &[said]);
    }
}

#[test]
fn what_cannot_place_a_node_is_warned_of() {
    let moved = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 5, 5, 5, 1];
    let transposed = [1, 0, 0, 5, 0, 1, 0, 5, 0, 0, 1, 5, 0, 0, 0, 1];
    for (node, said) in [
        (json!({ "translaton": [1, 0, 0] }), "`translaton`"),
        (json!({ "matrix": transposed }), "transposed"),
        (json!({ "matrix": moved, "translation": [1, 0, 0] }), "have a matrix"),
        (json!({ "rotation": [0, 0, 0, 0] }), "four zeros"),
    ] {
        let folder = crate::support::command::Folder::new();
        folder.write("a.glb", Gltf::new(json!([node])).glb());
        crate::warnings::assert_warned(&folder, "a.glb", &[said]);
    }
}
