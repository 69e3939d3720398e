//! The dialects of the mesh files that robots name, and which way up they stand.

use serde_json::json;
use skelview::rig::Asset;

use crate::support::command::Folder;
use crate::support::gltf::Gltf;
use crate::support::panels::Panels;
use crate::support::*;

fn robot_of(name: &str, contents: impl AsRef<[u8]>) -> Asset {
    let folder = Folder::with(&[("r.urdf", &robot_with_mesh(name))]);
    folder.write(name, contents);
    open(&folder, "r.urdf")
}

fn triangle_count(asset: &Asset) -> usize {
    asset.rig.shapes().filter_map(|shape| shape.mesh()).map(|own| own.mesh.indices().len() / 3).sum()
}

fn ply_header(format: &str) -> String {
    format!(
        "ply\r\nformat {format} 1.0\r\ncomment by hand\r\nelement vertex 4\r\nproperty float x\r\nproperty double y\r\n\
         property short z\r\nproperty uchar red\r\nelement face 1\r\nproperty list uchar int vertex_indices\r\nend_header\r\n"
    )
}

#[test]
fn ply_is_read_as_text_and_in_both_byte_orders() {
    let corners: [(f32, f64, i16); 4] = [(0.0, 0.0, -3), (0.5, 0.0, -3), (0.5, 2.0, 4), (0.0, 2.0, 4)];
    let text: String = corners.iter().map(|(x, y, z)| format!("{x} {y} {z} 10\n")).collect();
    let binary = |format: &str, order: fn(Vec<u8>) -> Vec<u8>| {
        let mut bytes = ply_header(format).into_bytes();
        for (x, y, z) in corners {
            let numbers: [Vec<u8>; 4] =
                [x.to_le_bytes().into(), y.to_le_bytes().into(), z.to_le_bytes().into(), vec![10]];
            bytes.extend(numbers.into_iter().flat_map(order));
        }
        bytes.push(4);
        bytes.extend((0..4_i32).flat_map(|corner| order(corner.to_le_bytes().into())));
        bytes
    };
    let little = binary("binary_little_endian", |bytes| bytes);
    let big = binary("binary_big_endian", |bytes| bytes.into_iter().rev().collect());
    for bytes in [(ply_header("ascii") + &text + "4 0 1 2 3\n").into_bytes(), little.clone(), big] {
        let asset = robot_of("m.ply", bytes);
        assert_shape_bounds(&asset, None, [0.0, 0.0, -3.0], [0.5, 2.0, 4.0]);
        let mesh = &asset.rig.shapes().next().unwrap().mesh().unwrap().mesh;
        assert_eq!((triangle_count(&asset), mesh.vertices()[0].color[0]), (2, 10));
    }
    assert_mentions(&report(&robot_of("m.ply", &little[..little.len() - 3])), &["placeholder", "cut short"]);
    assert_mentions(&report(&robot_of("m.ply", ply_header("ascii") + &text + "3 0 1 4")), &["does not exist"]);
}

#[test]
fn stl_needs_no_line_ends() {
    for text in [TRIANGLE_STL.replace('\n', " "), TRIANGLE_STL.replacen("solid", "solid vertex test", 1)] {
        let asset = robot_of("m.stl", text);
        assert_shape_bounds(&asset, None, [0.0; 3], [1.0, 1.0, 0.0]);
        assert_eq!(triangle_count(&asset), 1);
    }
}

/// One triangle, which lies between the origin and (0.1, 1, 0.1) if `numbers` and `accessor` are right.
fn dae(up: &str, numbers: &str, accessor: &str, transform: &str) -> String {
    format!(
        r##"<COLLADA><asset><up_axis>{up}</up_axis></asset><library_geometries><geometry id="g"><mesh>
        <source id="p"><float_array>{numbers}</float_array><technique_common>{accessor}</technique_common></source>
        <vertices id="v"><input semantic="POSITION" source="#p"/></vertices>
        <triangles><input semantic="VERTEX" source="#v" offset="0"/><p>0 1 2</p></triangles></mesh></geometry></library_geometries>
        <library_visual_scenes><visual_scene id="s"><node>{transform}<instance_geometry url="#g"/></node></visual_scene>
        </library_visual_scenes></COLLADA>"##
    )
}

const POST: &str = "0 0 0 0.1 0 0 0 1 0.1";

#[test]
fn a_dae_accessor_may_skip_numbers_and_a_node_may_look_at_a_point() {
    let padded = r#"<accessor stride="4"><param name="X"/><param/><param name="Y"/><param name="Z"/></accessor>"#;
    for (numbers, accessor) in
        [("9 9 0 0 0 0.1 0 0 0 1 0.1", r#"<accessor offset="2" stride="3"/>"#), ("0 9 0 0 0.1 9 0 0 0 9 1 0.1", padded)]
    {
        assert_shape_bounds(&robot_of("m.dae", dae("Z_UP", numbers, accessor, "")), None, [0.0; 3], [0.1, 1.0, 0.1]);
    }
    // Looking along +x puts the node's z on −x, and its x on +z.
    let looking = robot_of("m.dae", dae("Z_UP", POST, "", "<lookat>5 0 0 6 0 0 0 1 0</lookat>"));
    assert_shape_bounds(&looking, None, [4.9, 0.0, 0.0], [5.0, 1.0, 0.1]);
}

/// The same post in each format, and a robot whose link `a` shows it and holds `evidence`.
fn posts(mesh: &str, evidence: &str) -> Folder {
    let mut gltf = Gltf::new(json!([{ "mesh": 0 }]));
    let positions = gltf.floats(3, &[0.0, 0.0, 0.0, 0.1, 0.0, 0.0, 0.0, 1.0, 0.1]);
    gltf.push("meshes", json!({ "primitives": [{ "attributes": { "POSITION": positions } }] }));
    let robot = robot_with_mesh(mesh).replace("</link>", evidence);
    let folder = Folder::with(&[("r.urdf", &robot), ("m.dae", &dae("Y_UP", POST, "", ""))]);
    folder.write("m.glb", gltf.glb());
    folder
}

#[test]
fn a_y_up_mesh_is_turned_only_if_its_link_bears_that_out() {
    let collision = |middle: &str, size: &str| {
        format!(r#"<collision><origin xyz="{middle}"/><geometry><box size="{size}"/></geometry></collision></link>"#)
    };
    let elbow = |place: &str| {
        format!(
            r#"</link><link name="b"/><joint name="j" type="continuous"><parent link="a"/><child link="b"/><origin xyz="{place}"/></joint>"#
        )
    };
    for mesh in ["m.glb", "m.dae"] {
        for (evidence, is_turned, said) in [
            (collision("0 0 0.5", "0.1 0.1 1"), true, "once turned"),
            (collision("0 0.5 0", "0.1 1 0.1"), false, "as they are"),
            (elbow("0 0 1"), true, "once turned"),
            (elbow("0 1 0"), false, "as they are"),
            ("</link>".into(), false, "Nothing shows"),
        ] {
            let asset = open(&posts(mesh, &evidence), "r.urdf");
            let [min, max] = if is_turned { [[0.0, -0.1, 0.0], [0.1, 0.0, 1.0]] } else { [[0.0; 3], [0.1, 1.0, 0.1]] };
            assert_shape_bounds(&asset, None, min, max);
            assert_mentions(&report(&asset), &[said, mesh]);
        }
    }
}

#[test]
fn the_user_can_turn_it_either_way() {
    let folder = posts("m.glb", "</link>");
    assert_eq!(folder.json("info r.urdf --mesh-up y --json")["bounds"][1][2], 1.0);
    let mut panels = Panels::new(open(&folder, "r.urdf"));
    panels.click("Mesh up");
    panels.click("Y up, and turned");
    panels.serve_until(|panels| panels.editor().asset().options.mesh_up.is_some());
    assert_shape_bounds(panels.editor().asset(), None, [0.0, -0.1, 0.0], [0.1, 0.0, 1.0]);
}

#[test]
fn a_mesh_is_found_in_its_models_folder_of_meshes() {
    let robot = robot_with_mesh("package://visual/x.stl");
    let folder = Folder::with(&[
        ("urdf/crex.urdf", &robot),
        ("urdf/other.urdf", &robot),
        ("meshes/crex/visual/x.stl", TRIANGLE_STL),
    ]);
    assert_eq!(triangle_count(&open(&folder, "urdf/other.urdf")), 1);
    folder.write("meshes/ant/visual/x.stl", TRIANGLE_STL);
    assert!(open(&folder, "urdf/crex.urdf").inputs.read[1].ends_with("crex/visual/x.stl"));
    assert_mentions(&report(&open(&folder, "urdf/other.urdf")), &["meshes were not found"]);
}

#[test]
fn a_text_stl_that_is_cut_short_is_named() {
    let cut =
        format!("{}facet normal 0 0 1\nouter loop\nvertex 0 0 0\n", TRIANGLE_STL.split("endsolid").next().unwrap());
    assert_mentions(&report(&robot_of("m.stl", cut)), &["m.stl", "cut short"]);
}

#[test]
fn meshes_that_disagree_each_go_their_own_way() {
    let upright = r#"<collision><origin xyz="0 0 0.5"/><geometry><box size="0.1 0.1 1"/></geometry></collision></link>
        <link name="b"><visual><geometry><mesh filename="n.dae"/></geometry></visual>
        <collision><origin xyz="0 0.5 0"/><geometry><box size="0.1 1 0.1"/></geometry></collision></link>"#;
    let folder = posts("m.dae", upright);
    folder.write("n.dae", dae("Y_UP", POST, "", ""));
    assert_shape_bounds(&open(&folder, "r.urdf"), None, [0.0, -0.1, 0.0], [0.1, 1.0, 1.0]);
}
