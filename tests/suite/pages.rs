//! What goes into a page. The browser's own tests open such pages.

use std::io::Read;

use base64::prelude::{BASE64_STANDARD, Engine};
use skelview::ErrorKind;
use skelview::formats::{self, Progress};
use skelview::output::{ExportOptions, Frames, Output, PageOptions, Request, Writer, set_web_viewer};
use skelview::scene::{Document, Figure, Layout};
use skelview::ui::{ExportChoice, Purpose};

use crate::support::command::Folder;
use crate::support::gltf::Gltf;
use crate::support::panels::Panels;
use crate::support::*;

const VIEWER: &str = "<!doctype html><body>";

/// The scene's bytes, which hold texts as they are.
fn scene_in(folder: &Folder) -> Vec<u8> {
    let text = folder.text("out.html");
    let element = text.strip_prefix(VIEWER).unwrap().trim_end().strip_suffix("</script>").unwrap();
    let packed = BASE64_STANDARD.decode(element.split_once('>').unwrap().1).unwrap();
    let mut bytes = Vec::new();
    flate2::read::GzDecoder::new(&packed[..]).read_to_end(&mut bytes).unwrap();
    bytes
}

fn page(folder: &Folder, figures: Vec<Figure>, frames: Frames, export: ExportOptions) -> skelview::Result<Vec<u8>> {
    set_web_viewer(VIEWER);
    let output = Output::Page(PageOptions { export, ..Default::default() });
    let request = Request { document: Document::new(figures, Layout::Grid)?, frames, output };
    Writer::default().write(&request, &folder.path("out.html"), &Progress::default())?;
    Ok(scene_in(folder))
}

fn whole(folder: &Folder, figures: Vec<Figure>) -> skelview::Result<Vec<u8>> {
    page(folder, figures, Frames::All, ExportOptions { with_other_clips: true, ..Default::default() })
}

fn holds(bytes: &[u8], text: &str) -> bool {
    memchr::memmem::find(bytes, text.as_bytes()).is_some()
}

#[test]
fn a_page_has_the_names_of_files_and_neither_their_folders_nor_their_comments() {
    let rig = "# a secret remark\n[[node]]\nname = 'lamp'\nshapes = [{ mesh = 'hidden-meshes/part.stl' }]";
    let folder = Folder::with(&[
        ("secret-a/lamp.toml", rig),
        ("secret-a/hidden-meshes/part.stl", TRIANGLE_STL),
        ("secret-b/leg.bvh", &leg_bvh(&LEG_ROWS)),
        ("secret-c/walk.bvh", &leg_bvh(&LEG_ROWS)),
    ]);
    folder.write("secret-d/hidden-maps/skin.png", png());
    let absolute = folder.path("secret-d/hidden-maps/skin.png");
    folder.write("secret-d/a.glb", Gltf::textured_triangle(&[absolute.to_str().unwrap()]).glb());
    let leg = open(&folder, "secret-b/leg.bvh");
    let walking = formats::add_motions(leg, &[folder.path("secret-c/walk.bvh")], &Progress::default()).unwrap();
    let assets = [open(&folder, "secret-a/lamp.toml"), walking, open(&folder, "secret-d/a.glb")];

    let scene = whole(&folder, assets.map(Figure::new).into()).unwrap();
    for name in ["lamp.toml", "leg.bvh", "skin.png"] {
        assert!(holds(&scene, name), "{name}");
    }
    let top = folder.path("").file_name().unwrap().to_str().unwrap().to_owned();
    for private in ["secret", "hidden", &top] {
        assert!(!holds(&scene, private), "{private}");
    }
}

#[test]
fn data_from_outside_a_models_folders_stops_a_page_unless_it_is_allowed() {
    let robot = robot_with_mesh("../private/part.stl");
    let folder = Folder::with(&[("private/part.stl", TRIANGLE_STL), ("models/r.urdf", &robot)]);
    let figures = || vec![Figure::new(open(&folder, "models/r.urdf"))];
    assert!(matches!(whole(&folder, figures()).unwrap_err().kind, ErrorKind::OutsideData(_)));
    assert!(!folder.path("out.html").exists());
    let allowed = ExportOptions { allows_outside: true, ..Default::default() };
    assert!(!holds(&page(&folder, figures(), Frames::All, allowed).unwrap(), "private"));
    folder.fails("export models/r.urdf -o other.html", 1, &["part.stl", "--allow-outside"]);
}

#[test]
fn what_figures_share_is_in_a_page_once_and_what_was_not_asked_for_is_not_there() {
    let folder = Folder::new();
    let humanoid = Figure::new(formats::example("humanoid").unwrap());
    let one = whole(&folder, vec![humanoid.clone()]).unwrap();
    assert!(whole(&folder, vec![humanoid.clone(); 10]).unwrap().len() < one.len() * 5 / 4);

    let clips = &humanoid.asset().clips;
    let alone = page(&folder, vec![humanoid.clone()], Frames::All, ExportOptions::default()).unwrap();
    assert!(holds(&alone, &clips[0].name) && holds(&one, &clips[1].name) && !holds(&alone, &clips[1].name));
}

#[test]
fn share_writes_a_page_from_the_window() {
    set_web_viewer(VIEWER);
    let (folder, mut panels) = (Folder::new(), Panels::example("humanoid"));
    panels.click("File");
    panels.click("Share as a page…");
    let purpose = Purpose::Export(ExportChoice::new(panels.editor(), "html"));
    assert_eq!(std::mem::take(&mut panels.interface().requests), [skelview::ui::Request::Choose(purpose)]);
    panels.interface().requests.push(skelview::ui::Request::Typed(purpose, folder.path("out")));
    panels.serve_until(|_| folder.path("out.html").exists());
    assert!(holds(&scene_in(&folder), "larm/upperarm"));
}

#[test]
fn a_view_is_of_no_use_to_other_exports_and_a_bad_one_is_refused() {
    let folder = Folder::new();
    let warnings = folder.succeeds("export --example humanoid --theta 3 --lab gpu -o a.glb").err;
    assert_mentions(&warnings, &["the camera and --lab", ".html"]);
    folder.fails("export --example humanoid --lab kitchen -o a.html", 1, &["kitchen", "product"]);
    folder.fails("export --example humanoid --node tail -o a.html", 1, &["tail"]);
    folder.fails("export --example humanoid --qpos -o a.html", 1, &["--qpos"]);
}
