//! No output replaces an input, a file that an input names, or a read-only file.

use skelview::ui::{ExportChoice, Notice, Purpose, Request};

use crate::support::command::Folder;
use crate::support::gltf::Gltf;
use crate::support::panels::Panels;
use crate::support::*;

fn characters() -> Folder {
    let folder = Folder::with(&[("leg.bvh", &leg_bvh(&LEG_ROWS))]);
    folder.write("a.glb", Gltf::textured_triangle(&["SKIN.png", "normal.png", "absent.png"]).glb());
    folder.write("skin.png", png());
    folder.write("normal.png", png());
    folder
}

#[track_caller]
fn assert_kept(folder: &Folder, command: &str, output: &str, cause: &str) {
    let before = std::fs::read(folder.path(output)).ok();
    folder.fails(&format!("{command} -o {output}"), 1, &[output, cause]);
    assert_eq!(std::fs::read(folder.path(output)).ok(), before, "{command}");
}

#[test]
fn a_file_that_any_input_names_is_kept() {
    let folder = characters();
    for command in ["render a.glb", "render leg.bvh a.glb", "render . --sheet", "render . --sheet --poses 2"] {
        for output in ["skin.png", "normal.png", "absent.png"] {
            assert_kept(&folder, command, output, "never written");
        }
    }
    // The character has no clip of this name, so its cell fails after it has been read.
    assert_kept(&folder, "render . --sheet --clip leg", "skin.png", "never written");
}

#[test]
fn so_is_one_that_a_damaged_input_or_a_motion_file_names() {
    let (folder, mut gltf) = (characters(), Gltf::textured_triangle(&["skin.png"]));
    let places = gltf.floats(3, &[0.0, 0.0, 0.0, 1.0, 0.0, 0.0]);
    gltf.animate(0, "translation", "LINEAR", &[0.0, 1.0], places);
    folder.write("moving.glb", gltf.glb());
    folder.write("plain.glb", Gltf::new(serde_json::json!([{ "name": "body" }])).glb());
    assert_kept(&folder, "render plain.glb --motion moving.glb", "skin.png", "never written");

    gltf.json["nodes"][0]["mesh"] = 7.into();
    folder.write("damaged.glb", gltf.glb());
    assert_kept(&folder, "render leg.bvh damaged.glb", "skin.png", "never written");
}

#[test]
fn so_are_a_robots_unused_maps_and_meshes() {
    let unused = r#"<xacro:if value="0"><mesh filename="$(find arm)/spare.glb"/></xacro:if>
        <material name="m"><texture filename="paint.png"/></material></robot>"#;
    let folder = Folder::with(&[
        ("arm/r.xacro", &robot_with_mesh("m.obj").replace("</robot>", unused)),
        ("arm/m.obj", "mtllib m.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n"),
        ("arm/m.mtl", "newmtl unused\nmap_bump -bm 2 bumps.png\n"),
        ("arm/bumps.png", "kept"),
        ("arm/paint.png", "kept"),
        ("arm/spare.glb", "kept"),
    ]);
    assert_kept(&folder, "render arm/r.xacro", "arm/bumps.png", "never written");
    assert_kept(&folder, "render arm/r.xacro", "arm/paint.png", "never written");
    assert_kept(&folder, "export arm/r.xacro", "arm/spare.glb", "never written");
}

#[test]
fn a_read_only_file_is_kept() {
    let folder = characters();
    let path = folder.write("kept.csv", "kept");
    let mut permissions = path.metadata().unwrap().permissions();
    permissions.set_readonly(true);
    std::fs::set_permissions(&path, permissions).unwrap();
    assert_kept(&folder, "export leg.bvh", "kept.csv", "read-only");
}

#[test]
#[cfg(unix)]
fn a_link_is_written_through_and_stays_a_link() {
    let folder = characters();
    folder.write("runs/old.csv", "old");
    for (target, link) in
        [("runs/old.csv", "a.csv"), ("runs/new.csv", "b.csv"), ("gone/x.csv", "c.csv"), ("skin.png", "d.png")]
    {
        std::os::unix::fs::symlink(target, folder.path(link)).unwrap();
    }
    folder.succeeds("export leg.bvh -o a.csv");
    folder.succeeds("export leg.bvh -o b.csv");
    folder.fails("export leg.bvh -o c.csv", 1, &["does not exist"]);
    assert_kept(&folder, "render a.glb", "d.png", "never written");
    assert!(["a.csv", "b.csv", "c.csv"].iter().all(|link| folder.path(link).is_symlink()));
    assert!(folder.text("runs/old.csv").starts_with("frame,") && folder.text("runs/new.csv").starts_with("frame,"));
}

#[test]
fn the_window_keeps_the_textures_of_every_open_file() {
    let (folder, mut panels) = (characters(), Panels::example("humanoid"));
    panels.open_several(vec![folder.path("")]);
    let choice = ExportChoice::new(panels.editor(), "png");
    panels.request(Request::Chosen(Purpose::Export(choice), folder.path("normal.png")));
    assert!(matches!(&panels.interface().notice, Some(Notice::Failed(text)) if text.contains("never written")));
    assert_eq!(std::fs::read(folder.path("normal.png")).unwrap(), png());
}

#[test]
fn so_is_what_a_reader_never_reached() {
    let robot = robot_with_mesh("m.obj");
    let with = |extra: &str| robot_with_mesh("none.stl").replace("</robot>", &format!("{extra}</robot>"));
    let folder = Folder::with(&[
        ("leg.bvh", &leg_bvh(&LEG_ROWS)),
        ("m.obj", "mtllib m.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n"),
        ("m.mtl", "newmtl a\nmap_Kd -s 1 1 1 maps/old paint.png\n"),
        ("maps/old paint.png", "kept"),
        ("maps/t.png", "kept"),
        ("cut.urdf", robot.trim_end_matches("obot>")),
        ("off.xacro", &with(r#"<xacro:if value="0"><mesh filename="m.obj"/></xacro:if>"#)),
        ("renamed.urdf", &with(r#"<material name="m"><texture filename="package://old/maps/t.png"/></material>"#)),
        ("comma.gltf", r#"{ "images": [{ "uri" : "maps/t.png" },] }"#),
    ]);
    for (model, output) in
        [("cut.urdf", "old paint"), ("off.xacro", "old paint"), ("renamed.urdf", "t"), ("comma.gltf", "t")]
    {
        let (output, model) = (folder.path(&format!("maps/{output}.png")), folder.path(model));
        assert!(skelview::formats::refuse_overwrite(&output, [&*model]).is_err(), "{model:?}");
    }
    assert_kept(&folder, "render leg.bvh comma.gltf", "maps/t.png", "never written");
}

#[test]
fn a_name_in_a_comment_or_a_label_is_no_file() {
    let rig = "# skelview render r.toml -o r.png\n# r.png\n[[node]]\nname = 'a'";
    let gltf = r#"{ "asset": { "version": "2.0" }, "nodes": [{ "name": "r.png" }] }"#;
    let folder = Folder::with(&[("r.toml", rig), ("r.gltf", gltf), ("r.png", "an earlier picture")]);
    folder.succeeds("render r.toml r.gltf --size 32x32 -o r.png");
    assert_eq!(folder.image("r.png").width(), 32);
}
