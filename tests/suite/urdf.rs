use std::f64::consts::FRAC_PI_2;

use skelview::rig::{Asset, Role};

use crate::support::command::Folder;
use crate::support::panels::Panels;
use crate::support::*;

pub const ARM: &str = r#"<?xml version="0.0"?>
<robot name="">
  <joint name="lift" type="prismatic"><parent link="arm"/><child link="slider"/><axis xyz="0 0 -2"/><limit lower=".5" upper="1"/></joint>
  <link name="arm"><drake:note/></link> <link name="base"/> <link name="slider"/> <link name="echo"/> <link name="tool"/>
  <joint name="swing" type="revolute">
    <origin xyz=" 0 0
      1 " rpy="1.5707963267948966 0 1.5707963267948966"/>
    <parent link="base"/><child link="arm"/><limit lower="-2" upper="2"/>
  </joint>
  <joint name="copy" type="prismatic"><parent link="base"/><child link="echo"/><limit upper="0.1"/><mimic joint="lift" multiplier="-4" offset="1"/></joint>
  <joint name="weld" type="fixed"><parent link="echo"/><child link="tool"/><axis xyz="0 0 0"/><mimic joint="lift"/></joint>
  <transmission><joint name="swing"/></transmission>
</robot>"#;

#[test]
fn joints_have_their_origins_axes_limits_and_mimics() {
    let asset = read("arm.URDF", ARM);
    // Rz(90°) · Rx(90°) sends z to x. The slide rests at its lower limit, and the default axis is x.
    assert_near(place(&asset, "slider", None, &[]), [-0.5, 0.0, 1.0]);
    assert_near(place(&asset, "slider", None, &[("swing", FRAC_PI_2), ("lift", 1.0)]), [0.0, 0.0, 2.0]);
    assert_near(place(&asset, "tool", None, &[("lift", 1.0)]), [-3.0, 0.0, 0.0]);
    assert_eq!(asset.rig.joints().len(), 3);
    let folder = Folder::with(&[("arm.urdf", ARM)]);
    assert_eq!(folder.json("pose arm.urdf --set swing=90deg")["joints"]["swing"], FRAC_PI_2);
    assert_mentions(&folder.succeeds("pose arm.urdf --set swing=45").err, &["-2 to 2 radians"]);
}

fn two_links(joint: &str, inside: &str) -> String {
    format!(
        r#"<robot><link name="a"/><link name="b"/><joint name="j" type="{joint}"><parent link="a"/><child link="b"/>{inside}</joint></robot>"#
    )
}

#[test]
fn planar_floating_and_continuous_joints_move_freely() {
    let planar = read("a.urdf", two_links("planar", r#"<axis xyz="0 0 1"/>"#));
    let moved = world(&planar, "b", None, &[("j.u", 1.0), ("j.v", 2.0), ("j.angle", FRAC_PI_2)]);
    assert_near(moved.transform_point3([1.0, 0.0, 0.0].into()), [1.0, 3.0, 0.0]);
    let floating = world(
        &read("a.urdf", two_links("floating", "")),
        "b",
        None,
        &[("j.tz", 3.0), ("j.x", FRAC_PI_2), ("j.z", FRAC_PI_2)],
    );
    assert_near(floating.transform_point3([0.0, 0.0, 1.0].into()), [1.0, 0.0, 3.0]);
    assert_eq!(read("a.urdf", two_links("continuous", r#"<limit lower="1" upper="2"/>"#)).rig.joints()[0].min, None);
}

#[test]
fn faults_give_their_line() {
    assert_refused("a.urdf", ARM.replace("\"arm\"/><child", "\"amr\"/><child"), &["a.urdf:3:", "did you mean `arm`"]);
    assert_refused("a.urdf", ARM.replace("0 0 -2", "0 0"), &[":3:", "3 finite numbers"]);
    assert_refused("a.urdf", ARM.replace("revolute", "revolve"), &[":5:", "did you mean `revolute`"]);
    assert_refused(
        "a.urdf",
        ARM.replace("<parent link=\"base\"/><child link=\"arm\"/>", "<parent link=\"slider\"/><child link=\"arm\"/>"),
        &["cycle"],
    );
    assert_refused("a.urdf", ARM.replace("</transmission>", ""), &[":13:", "XML"]);
    assert_refused("a.urdf", "<a>".repeat(100_000), &["nested"]);
}

fn with_visual(folder: &Folder, visual: &str) -> Asset {
    let paint = r#"<material name="green"><color rgba="0 1 0 1"/></material>"#;
    let collision = r#"<collision><geometry><sphere radius="99"/></geometry></collision>"#;
    let link = format!(
        r#"<link name="a"><visual><geometry>{visual}</geometry><material name="green"/></visual>{collision}</link>"#
    );
    folder.write("ws/robot/urdf/r.urdf", format!("<robot>{link}{paint}</robot>"));
    open(folder, "ws/robot/urdf/r.urdf")
}

pub const STL: &str =
    "solid t\nfacet normal 0 0 0\nouter loop\nvertex 0 0 0\nvertex 1 0 0\nvertex 0 2 3\nendloop\nendfacet\nendsolid";
pub const DAE: &str = r##"<COLLADA><asset><unit meter="0.5"/><up_axis>Y_UP</up_axis></asset>
<library_effects><effect id="e"><phong><diffuse><color>0 0 1 1</color></diffuse></phong></effect></library_effects>
<library_materials><material id="m"><instance_effect url="#e"/></material></library_materials>
<library_geometries><geometry id="g"><mesh>
<source id="s"><float_array>0 0 0 1 0 0 1 1 0 0 1 0</float_array></source><vertices id="v"><input semantic="POSITION" source="#s"/></vertices>
<polylist material="x"><input semantic="VERTEX" source="#v" offset="1"/><vcount>4</vcount><p>9 0 9 1 9 2 9 3</p></polylist>
</mesh></geometry></library_geometries>
<library_nodes><node id="part"><scale>2 4 1</scale><instance_geometry url="#g"><instance_material symbol="x" target="#m"/></instance_geometry></node></library_nodes>
<library_visual_scenes><visual_scene id="scene"><node><matrix>1 0 0 0 0 1 0 0 0 0 1 6 0 0 0 1</matrix><instance_node url="#part"/></node></visual_scene></library_visual_scenes>
</COLLADA>"##;

#[test]
fn primitives_lie_along_z_and_collision_is_a_layer_that_starts_off() {
    let asset = with_visual(&Folder::new(), r#"<cylinder radius="1" length="6"/>"#);
    assert_shape_bounds(&asset, None, [-1.0, -1.0, -3.0], [1.0, 1.0, 3.0]);
    assert_eq!(asset.rig.nodes()[0].shapes[0].material.color, Some([0, 255, 0]));
    let mut panels = Panels::new(asset);
    assert_eq!(panels.editor().render_scene().objects[0].solids(), 1);
    panels.click("collision");
    assert_eq!(panels.editor().render_scene().objects[0].solids(), 2);
}

#[test]
fn each_mesh_format_is_found_through_its_package() {
    let folder = Folder::with(&[
        ("ws/robot/package.xml", "<package><name>arm_description</name></package>"),
        ("ws/robot/text.stl", STL),
        ("ws/parts/m.dae", DAE),
        ("ws/parts/m.obj", "mtllib m.mtl\nusemtl red\nv 0 0 0\nv 1 0 0\nv 1 2 3\nv 0 2 3\nf 1 2 3 4\n"),
        ("ws/parts/m.mtl", "newmtl red\nKd 1 0 0\n"),
    ]);
    let corners: [f32; 12] = [0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 2.0, 3.0];
    folder.write(
        "ws/robot/binary.STL",
        [format!("{:80}", "solid but binary").as_bytes(), &[1, 0, 0, 0], bytemuck::cast_slice(&corners), &[0, 0]]
            .concat(),
    );
    folder.write("ws/parts/m.glb", gltf::Gltf::skinned_strip().glb());
    for (uri, min, max, color) in [
        ("package://arm_description/text.stl", [0.0; 3], [1.0, 2.0, 3.0], [0, 255, 0]),
        ("../binary.stl", [0.0; 3], [1.0, 2.0, 3.0], [0, 255, 0]),
        ("package://parts/m.obj", [0.0; 3], [1.0, 2.0, 3.0], [255, 0, 0]),
        ("package://parts/m.dae", [0.0, 0.0, 3.0], [1.0, 2.0, 3.0], [0, 0, 255]),
        ("file:///home/author/src/parts/m.glb", [-0.5, 0.0, 0.0], [0.5, 4.0, 0.0], [0, 255, 0]),
    ] {
        let asset = with_visual(&folder, &format!(r#"<mesh filename="{uri}" scale="2 2 2"/>"#));
        assert_shape_bounds(&asset, None, min.map(|end| 2.0 * end), max.map(|end| 2.0 * end));
        assert_eq!(asset.rig.nodes()[0].shapes[0].material.color, Some(color), "{uri}");
    }
    folder.write(
        "rig.toml",
        "[[node]]\nname = \"n\"\nshapes = [{ mesh = \"ws/parts/m.dae\", steps = [{ translate = [5, 0, 0] }] }]",
    );
    assert_shape_bounds(&open(&folder, "rig.toml"), None, [5.0, 0.0, 3.0], [6.0, 2.0, 3.0]);
}

#[test]
fn a_mesh_that_cannot_be_read_is_a_placeholder_and_a_note() {
    let folder = Folder::with(&[
        ("far/away/x/m.stl", STL),
        ("ws/robot/urdf/loop.dae", &DAE.replace("<scale>2 4 1</scale>", "<instance_node url=\"#part\"/>")),
    ]);
    for (uri, cause) in [
        ("package://elsewhere/m.stl", "--package"),
        ("loop.dae", "contains itself"),
        #[cfg(unix)]
        ("/dev/zero", "not a regular file"),
        ("http://example.invalid/m.stl", "not found"),
    ] {
        let asset = with_visual(&folder, &format!(r#"<mesh filename="{uri}"/>"#));
        assert_eq!(asset.rig.nodes()[0].shapes[0].role, Role::Placeholder);
        assert_mentions(&report(&asset), &[cause]);
    }
    with_visual(&folder, r#"<mesh filename="package://elsewhere/m.stl"/>"#);
    assert_eq!(folder.json("info ws/robot/urdf/r.urdf --package elsewhere=far/away/x --json")["bounds"][1][2], 3.0);
}

#[test]
fn faces_that_a_mesh_has_twice_back_to_back_are_each_seen_from_one_side() {
    for (faces, is_one_sided) in [("f 1 2 3\nf 2 1 3", true), ("f 1 2 3", false)] {
        let folder = Folder::with(&[("ws/robot/urdf/m.obj", &format!("v 0 0 0\nv 1 0 0\nv 0 1 0\n{faces}\n"))]);
        let asset = with_visual(&folder, r#"<mesh filename="m.obj"/>"#);
        assert_eq!(asset.rig.nodes()[0].shapes[0].material.is_one_sided, is_one_sided);
    }
}

#[test]
fn a_mesh_is_never_taken_from_another_package_and_a_guess_is_reported() {
    let robot = |packages: &[&str]| {
        let visual = |name| {
            format!(r#"<visual><geometry><mesh filename="package://{name}/meshes/base.stl"/></geometry></visual>"#)
        };
        format!(r#"<robot><link name="a">{}</link></robot>"#, packages.iter().map(visual).collect::<String>())
    };
    let folder = Folder::with(&[
        ("src/arm/package.xml", "<package><name>arm</name></package>"),
        ("src/arm/meshes/base.stl", STL),
        ("src/arm/absent.urdf", &robot(&["absent", "arm"])),
        ("src/arm/renamed.urdf", &robot(&["old_name"])),
        ("src/arm/deep.urdf", &robot(&["gripper"])),
        ("src/vendor/hands/one/package.xml", "<package><name>gripper</name></package>"),
        ("src/vendor/hands/one/meshes/base.stl", STL),
    ]);
    let absent = open(&folder, "src/arm/absent.urdf");
    assert_eq!(absent.rig.shapes().map(|shape| shape.mesh().is_some()).collect::<Vec<_>>(), [false, true]);
    assert_mentions(&report(&absent), &["packages were not found", "`absent`"]);
    assert_mentions(&report(&open(&folder, "src/arm/renamed.urdf")), &["same names", "old_name"]);
    let deep = open(&folder, "src/arm/deep.urdf");
    let given = folder.json("info src/arm/absent.urdf --json --package arm=src/vendor --package absent=src/arm");
    assert_mentions(&given["notes"].to_string(), &["folders were not found", "package://arm/meshes"]);
    assert!(deep.inputs.read[1].ends_with("one/meshes/base.stl") && deep.notes.is_empty());
}

#[test]
fn a_package_is_the_folder_that_declares_its_name_before_one_that_only_has_it() {
    let manifest = |name| format!("<package><name>{name}</name></package>");
    let visual = |name| format!(r#"<visual><geometry><mesh filename="package://{name}/m.stl"/></geometry></visual>"#);
    let visuals = ["hand", "wheel", "lamp"].map(visual).concat();
    let folder = Folder::with(&[
        ("src/arm/r.urdf", &format!(r#"<robot><link name="a">{visuals}</link></robot>"#)),
        ("src/hand/package.xml", &manifest("old_hand")),
        ("src/hand/m.stl", STL),
        ("src/vendor/new/package.xml", &manifest("hand")),
        ("src/vendor/new/m.stl", STL),
        ("src/wheel/m.stl", STL),
        ("src/wheel/wheel/package.xml", &manifest("wheel")),
        ("src/wheel/wheel/m.stl", STL),
        ("src/lamp/package.xml", &manifest("light")),
        ("src/lamp/m.stl", STL),
    ]);
    let files = open(&folder, "src/arm/r.urdf").inputs.read;
    for expected in ["vendor/new/m.stl", "wheel/wheel/m.stl", "lamp/m.stl"] {
        assert!(files.iter().any(|file| file.ends_with(expected)), "{expected} is not among {files:?}");
    }
}

#[test]
fn a_quaternion_turns_a_joint_a_huge_limit_is_none_and_a_misspelling_is_reported() {
    let asset = read(
        "r.urdf",
        r#"<robot><link name="a"/><link name="b"/><link name="c"/>
        <joint name="j" type="revolute"><parent link="a"/><child link="b"/><origin quat_xyzw="0 0 1 1" xzy="1 1 1"/>
          <limit lower="-1" upper="1.79769e+308"/></joint>
        <joint name="k" type="fixed"><parent link="b"/><child link="c"/><origin xyz="1 0 0"/><orgin/></joint></robot>"#,
    );
    assert_near(place(&asset, "c", None, &[]), [0.0, 1.0, 0.0]);
    assert_eq!((asset.rig.joints()[0].min, asset.rig.joints()[0].max), (Some(-1.0), None));
    assert_mentions(&report(&asset), &["`xzy`", "`orgin`"]);
}

#[test]
fn a_concave_polygon_keeps_its_notch() {
    let dae = r##"<COLLADA><library_geometries><geometry id="g"><mesh>
        <source id="p"><float_array>0 0 0  2 1 0  4 0 0  2 3 0</float_array></source>
        <vertices id="v"><input semantic="POSITION" source="#p"/></vertices>
        <polylist><input semantic="VERTEX" source="#v" offset="0"/><vcount>4</vcount><p>0 1 2 3</p></polylist>
        </mesh></geometry></library_geometries><library_visual_scenes><visual_scene id="s">
        <node><instance_geometry url="#g"/></node></visual_scene></library_visual_scenes></COLLADA>"##;
    let folder = Folder::with(&[("m.dae", dae), ("r.toml", "[[node]]\nname = 'n'\nshapes = [{ mesh = 'm.dae' }]")]);
    let asset = open(&folder, "r.toml");
    let mesh = &asset.rig.shapes().next().unwrap().mesh().unwrap().mesh;
    let at = |index: u32| skelview::glam::Vec3::from(mesh.vertices()[index as usize].position);
    let areas =
        mesh.indices().chunks(3).map(|face| (at(face[1]) - at(face[0])).cross(at(face[2]) - at(face[0])).z / 2.0);
    assert_eq!(areas.collect::<Vec<_>>(), [2.0, 2.0]);
}

#[test]
fn a_material_that_is_only_named_is_the_first_of_that_name() {
    let link = |name: &str, inside: &str| {
        format!(
            r#"<link name="{name}"><visual><geometry><box size="1 1 1"/></geometry><material name="m">{inside}</material></visual></link>"#
        )
    };
    let links =
        [link("a", r#"<color rgba="1 0 0 1"/>"#), link("b", r#"<color rgba="0 0 1 1"/>"#), link("c", "")].concat();
    for (top, color) in [("", [255, 0, 0]), (r#"<material name="m"><color rgba="0 1 0 1"/></material>"#, [0, 255, 0])] {
        assert_eq!(
            read("r.urdf", format!("<robot>{links}{top}</robot>")).rig.nodes()[2].shapes[0].material.color,
            Some(color)
        );
    }
}

#[test]
fn what_would_have_moved_a_link_is_warned_of_and_the_rest_is_reported() {
    for (inside, said) in [
        (r#"<orgin xyz="0 0 1"/>"#, "`orgin`"),
        (r#"<orign xyz="0 0 1"/>"#, "`orign`"),
        (r#"<origin position="0 0 1"/>"#, "`position`"),
        (r#"<origin/><origin xyz="0 0 1"/>"#, "more than one <origin>"),
        ("<axis><xyz>0 0 1</xyz></axis>", "inside <axis>"),
        ("<origin>0 0 1</origin>", "inside <origin>"),
        ("<pose>0 0 1 0 0 0</pose>", "<pose> is ignored"),
        (r#"<limit min="-1" max="1"/>"#, "`max` is ignored"),
        (r#"<group><link name="c"/></group>"#, "<group> is ignored"),
        (r#"<limit lower="1" upper="-1"/>"#, "lower limit above"),
        (r#"<mimic joint="k"/>"#, "fixed or missing"),
    ] {
        crate::warnings::assert_warned(&Folder::with(&[("r.urdf", &two_links("revolute", inside))]), "r.urdf", &[said]);
    }
    let harmless = read("r.urdf", two_links("continuous", r#"<axis rpy="0 0 0" xyz="0 0 1"/>"#));
    assert_mentions(&report(&harmless), &["`rpy`"]);
    assert!(!harmless.notes.iter().any(|note| note.is_warning()));
    let arm = read("arm.urdf", ARM);
    assert_mentions(&report(&arm), &["tags are not read", "`transmission`"]);
    assert!(!arm.notes.iter().any(|note| note.is_warning()));
}
