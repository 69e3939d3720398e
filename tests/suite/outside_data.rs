//! An export holds nothing from outside a model's own folders, unless the user allows it.

use skelview::ui::{ExportChoice, Purpose, Request};

use crate::support::command::Folder;
use crate::support::gltf::Gltf;
use crate::support::panels::Panels;
use crate::support::*;

fn home() -> Folder {
    let folder = Folder::with(&[
        ("private/part.stl", TRIANGLE_STL),
        ("private/names.yaml", "token: secret"),
        ("private/part.xacro", r#"<robot><link name="secret"/></robot>"#),
        ("private/config/keys.yaml", "token: secret"),
        ("private/assets/part.stl", TRIANGLE_STL),
        ("config/keys.yaml", "token: secret"),
        ("models/.keys/part.stl", TRIANGLE_STL),
    ]);
    folder.write("private/photo.png", png());
    folder
}

#[track_caller]
fn assert_stopped(folder: &Folder, model: &str, output: &str, named: &str) {
    folder.fails(&format!("export {model} -o {output}"), 1, &[named, "--allow-outside"]);
    assert!(!folder.path(output).exists());
    folder.succeeds(&format!("export {model} --allow-outside -o allowed-{output}"));
}

#[test]
fn meshes_and_textures_from_elsewhere_stop_an_export_that_has_shapes() {
    let folder = home();
    let absolute = folder.path("private/photo.png").to_str().unwrap().to_owned();
    for uri in ["../private/photo.png", &absolute] {
        folder.write("models/a.glb", Gltf::textured_triangle(&[uri]).glb());
        assert_stopped(&folder, "models/a.glb", "out.glb", "photo.png");
        folder.succeeds("export models/a.glb -o out.npy");
    }
    for name in [
        "../private/part.stl",
        "package://private/part.stl",
        "package://private/assets/part.stl",
        "package://../private/../private/part.stl",
        ".keys/part.stl",
    ] {
        folder.write("models/r.urdf", robot_with_mesh(name));
        assert_stopped(&folder, "models/r.urdf", "out.glb", "part.stl");
    }
    folder.write("models/r.toml", "[[node]]\nname = 'a'\nshapes = [{ mesh = '../private/part.stl' }]");
    assert_stopped(&folder, "models/r.toml", "out.glb", "part.stl");
}

#[test]
#[cfg(unix)]
fn a_link_does_not_bring_a_file_inside() {
    let folder = home();
    folder.write("models/r.urdf", robot_with_mesh("part.stl"));
    std::os::unix::fs::symlink("../private/part.stl", folder.path("models/part.stl")).unwrap();
    assert_stopped(&folder, "models/r.urdf", "out.glb", "private/part.stl");
}

#[test]
fn names_from_elsewhere_stop_any_export() {
    let folder = home();
    for (inside, named) in [
        (r#"<link name="${xacro.load_yaml('../private/names.yaml')['token']}"/>"#, "names.yaml"),
        (r#"<link name="${xacro.load_yaml('../config/keys.yaml')['token']}"/>"#, "keys.yaml"),
        (r#"<link name="${xacro.load_yaml('$(find private)/config/keys.yaml')['token']}"/>"#, "keys.yaml"),
        (r#"<xacro:include filename="../private/part.xacro"/>"#, "part.xacro"),
        (r#"<link name="$(env XDG_STATE_HOME)"/>"#, "XDG_STATE_HOME"),
        (r#"<link name="$(optenv XDG_STATE_HOME none)"/>"#, "XDG_STATE_HOME"),
        (r#"<link name="$(eval env('XDG_STATE_HOME'))"/>"#, "XDG_STATE_HOME"),
        (r#"<link name="$(cwd)"/>"#, "$(cwd)"),
    ] {
        folder.write("models/r.xacro", format!("<robot>{inside}</robot>"));
        assert_stopped(&folder, "models/r.xacro", "out.csv", named);
        folder.succeeds("pose models/r.xacro");
    }
    folder.write("models/r.xacro", r#"<robot><link name="$(optenv SKELVIEW_TEST_UNSET base)"/></robot>"#);
    folder.succeeds("export models/r.xacro -o out.csv");
}

#[test]
fn a_models_own_folders_need_no_leave() {
    let manifest = |name: &str| format!("<package><name>{name}</name></package>");
    let folder = Folder::with(&[
        ("src/arm/package.xml", &manifest("arm")),
        ("src/arm/cad/a.stl", TRIANGLE_STL),
        ("src/hand/package.xml", &manifest("hand")),
        ("src/hand/cad/a.stl", TRIANGLE_STL),
        ("loose/meshes/a.stl", TRIANGLE_STL),
        ("loose/urdf/parts/a.stl", TRIANGLE_STL),
        ("loose/obj/a.stl", TRIANGLE_STL),
        ("loose/config/a.stl", TRIANGLE_STL),
        ("given/a.stl", TRIANGLE_STL),
    ]);
    for (model, mesh) in [
        ("src/arm/urdf/deep/r.urdf", "../../cad/a.stl"),
        ("src/arm/urdf/r.urdf", "package://hand/cad/a.stl"),
        ("loose/urdf/r.urdf", "parts/a.stl"),
        ("loose/urdf/r.urdf", "../meshes/a.stl"),
        ("loose/urdf/deep/r.urdf", "package://loose/meshes/a.stl"),
        ("loose/urdf/deep/r.urdf", "../../meshes/a.stl"),
        ("loose/urdf/r.urdf", "../obj/a.stl"),
        ("loose/urdf/r.urdf", "../config/a.stl"),
        ("loose/urdf/r.urdf", "package://tool/a.stl"),
    ] {
        folder.write(model, robot_with_mesh(mesh));
        assert_eq!(folder.succeeds(&format!("export {model} --package tool=given -o out.glb")).err, "", "{mesh}");
    }
}

#[test]
fn the_window_asks_first() {
    let folder = home();
    folder.write("models/r.urdf", robot_with_mesh("../private/part.stl"));
    let mut panels = Panels::new(open(&folder, "models/r.urdf"));
    let choice = ExportChoice::new(panels.editor(), "glb");
    panels.request(Request::Chosen(Purpose::Export(choice), folder.path("out.glb")));
    panels.serve_until(|panels| panels.has("Include it"));
    assert!(panels.shows("part.stl") && !folder.path("out.glb").exists());
    panels.click("Include it");
    panels.serve_until(|_| folder.path("out.glb").exists());
}
