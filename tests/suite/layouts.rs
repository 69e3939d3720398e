//! Layouts, labels and colours, in the library and on the command line.

use std::path::Path;

use image::RgbaImage;
use skelview::glam::{DAffine3, DVec3, dvec3};
use skelview::scene::{Document, Figure, Label, Layer, Layers, Layout, Scene};

use crate::support::command::Folder;
use crate::support::picture::{differing, extent};
use crate::support::*;

/// A post of a person's height, which goes from `from` to `to` along x in a second.
fn post(from: f64, to: f64) -> String {
    format!(
        "up = \"z\"\n[[node]]\nname = \"foot\"\nsteps = [{{ slide = \"x\", axis = \"x\" }}]\n\
         shapes = [{{ box = [0.4, 0.4, 1.7], steps = [{{ translate = [0, 0, 0.85] }}] }}]\n\
         [[clip]]\nname = \"go\"\nease = \"linear\"\n\
         [[clip.key]]\ntime = 0\njoints = {{ x = {from} }}\n[[clip.key]]\ntime = 1\njoints = {{ x = {to} }}\n"
    )
}

fn feet(document: &Document, time: f64) -> Vec<DVec3> {
    let scene = Scene::new(document, time, Layers::usual_for_several());
    scene.drawn().iter().map(|&index| scene.figure(index).unwrap().worlds()[0].translation).collect()
}

fn two_posts(layout: Layout) -> Document {
    Document::new(vec![Figure::new(rig(&post(1.0, 3.0))), Figure::new(rig(&post(-2.0, -6.0)))], layout).unwrap()
}

#[test]
fn each_layout_puts_the_figures_where_it_says() {
    for (layout, wanted) in
        [(Layout::Together, [2.0, -4.0]), (Layout::Overlay, [0.0, 0.0]), (Layout::OverlayWithTravel, [1.0, -2.0])]
    {
        for (foot, x) in feet(&two_posts(layout), 0.5).into_iter().zip(wanted) {
            assert_near(foot, [x, 0.0, 0.0]);
        }
    }
    // In a grid they stay in their cells.
    let grid = two_posts(Layout::Grid);
    let (early, late) = (feet(&grid, 0.1), feet(&grid, 0.9));
    assert!(early[0].distance(late[0]) < 1e-6 && early[1].distance(late[1]) < 1e-6);
    assert!(early[0].distance(early[1]) > 1.7);
}

#[test]
fn a_clip_that_has_ended_starts_again_in_a_grid_and_holds_elsewhere() {
    let time_at = |layout, time| Scene::new(&two_posts(layout), time, Layers::default()).figure(0).unwrap().time();
    // The last frame lasts a thirtieth of a second.
    assert_close(time_at(Layout::Grid, 1.5), 0.5 - 1.0 / 30.0);
    let pose_at = |time| Scene::new(&two_posts(Layout::Together), time, Layers::default()).figure(0).unwrap().pose()[0];
    assert_eq!([pose_at(1.0), pose_at(1.5)], [3.0, 3.0]);
}

#[test]
fn a_place_is_any_affine_transform_and_a_time_offset_shifts_the_clip() {
    let mut document = two_posts(Layout::Together);
    let figure = &mut document.figures_mut()[0];
    figure.time_offset = 0.25;
    figure.place = DAffine3::from_translation(dvec3(0.0, 0.0, 1.0))
        * DAffine3::from_rotation_z(90_f64.to_radians())
        * DAffine3::from_scale(DVec3::splat(2.0));
    // At 0.75 s it is at x = 2.5, which is doubled, turned onto y, and raised.
    assert_near(feet(&document, 0.5)[0], [0.0, 5.0, 1.0]);
    let scene = Scene::new(&document, 0.5, Layers::from_iter([Layer::Shapes]));
    assert_near(scene.figure(0).unwrap().bounds().max, [0.4, 5.4, 4.4]);
}

#[test]
fn a_figure_refuses_what_its_asset_does_not_have() {
    let mut figure = Figure::new(rig(&post(0.0, 1.0)));
    assert_mentions(&figure.set_clip(Some(1)).unwrap_err().message, &["no clip 1"]);
    assert_mentions(&figure.set_edits([(1, 0.0)].into()).unwrap_err().message, &["no joint 1"]);
    assert_mentions(&figure.set_edits([(0, f64::NAN)].into()).unwrap_err().message, &["finite"]);
    assert!(figure.set_crowd(0).is_err() && figure.set_crowd(usize::MAX).is_err());
    assert!(figure.set_placement(skelview::rig::Placement { unit: 0.0, ..figure.placement() }).is_err());
    assert!(Document::<Figure>::new(Vec::new(), Layout::Grid).is_err());
    assert!(Scene::new(&Document::of(figure), 0.0, Layers::default()).figure(1).is_none());
}

fn shortened(names: &[&str], letters: usize) -> Vec<String> {
    let paths: Vec<&Path> = names.iter().map(Path::new).collect();
    Label::of_files(&paths).iter().map(|label| label.shortened(|text| text.chars().count() <= letters)).collect()
}

#[test]
fn a_label_keeps_the_part_that_tells_it_from_the_others() {
    let takes = ["dataset-1_bow_normal_001.bvh", "dataset-1_dash_normal_001.bvh", "dataset-1_dash_normal_002.bvh"];
    assert_eq!(shortened(&takes, 40), takes);
    assert_eq!(shortened(&takes, 25)[0], "dataset-1_bow_normal_001");
    assert_eq!(shortened(&takes, 9), ["…bow…001", "…dash…001", "…dash…002"]);
    assert_eq!(shortened(&["long_name_walk.bvh", "long_name_walk.fbx"], 5), ["…bvh", "…fbx"]);
    assert_eq!(shortened(&["a/S1/walkFast.bvh", "a/S9/walkFast.bvh"], 3), ["S1…", "S9…"]);
    let run_on = shortened(&["thisisaverylongnameaofthetake.bvh", "thisisaverylongnamebofthetake.bvh"], 8);
    assert!(run_on[0] != run_on[1] && run_on[0].chars().count() <= 8, "{run_on:?}");
}

#[test]
fn a_picture_leaves_out_the_start_and_the_end_that_long_names_share() {
    let brief = |names: &[&str]| -> Vec<String> {
        let paths: Vec<&Path> = names.iter().map(Path::new).collect();
        Label::of_files(&paths).iter().map(|label| label.brief().text().to_owned()).collect()
    };
    assert_eq!(brief(&["dataset-1_bow_normal_001.bvh", "dataset-1_dash_normal_001.bvh"]), ["bow", "dash"]);
    assert_eq!(brief(&["capture_of_monday_walk.bvh", "capture_of_monday_walk_2.bvh"]), ["walk", "walk_2"]);
    assert_eq!(brief(&["capture_of_monday_walk.bvh", "capture_of_monday_walk.fbx"]), ["bvh", "fbx"]);
    assert_eq!(brief(&["take1.bvh", "take2.bvh"]), ["take1.bvh", "take2.bvh"]);
    assert_eq!(brief(&["capture_of_monday_walk.bvh"; 2]), ["capture_of_monday_walk.bvh"; 2]);
}

/// The middle, from left to right, of the pixels that are mostly of one channel.
fn middle_of(image: &RgbaImage, channel: usize) -> Option<f64> {
    let is_of_channel = |pixel: &image::Rgba<u8>| (0..3).all(|own| own == channel || pixel[own] < pixel[channel] / 2);
    let columns: Vec<u32> = image
        .enumerate_pixels()
        .filter(|(.., pixel)| pixel[3] == 255 && is_of_channel(pixel))
        .map(|(x, ..)| x)
        .collect();
    if columns.is_empty() { None } else { Some(f64::from(columns.iter().sum::<u32>()) / columns.len() as f64 + 0.5) }
}

#[test]
fn render_takes_a_layout_and_a_colour_for_each_file() {
    let folder = Folder::with(&[("a.toml", &post(1.0, 3.0)), ("b.toml", &post(-2.0, -6.0))]);
    // Twenty pixels a metre, with x = 0 in the middle.
    let view = "--theta -90 --phi 90 --ortho --fov 90 --distance 2 --target 0,0,1 --size 240x80 --show shapes";
    let middles = |layout: &str| {
        let colors = "--color #ff0000 --color #0000ff --background transparent";
        folder.succeeds(&format!("render a.toml b.toml --layout {layout} --frame 15 {view} {colors} -o out.png"));
        let image = folder.image("out.png");
        [0, 2].map(|channel| middle_of(&image, channel))
    };
    assert_eq!(middles("together"), [Some(160.0), Some(40.0)]);
    assert_eq!(middles("overlay --keep-travel"), [Some(140.0), Some(80.0)]);
    assert_eq!(middles("overlay")[0], Some(120.0));
    assert_eq!(middles("together --unit auto --unit 0.5"), [Some(160.0), Some(80.0)]);
    let back = post(3.0, 5.0).split_once("[[clip]]").unwrap().1.replace("\"go\"", "\"far\"");
    folder.write("a.toml", format!("{}[[clip]]{back}", post(1.0, 3.0)));
    assert_eq!(middles("together --clip far --clip go"), [Some(200.0), Some(40.0)]);
}

#[test]
fn a_label_is_written_in_every_layout_and_on_one_figure() {
    let folder = Folder::with(&[("a.toml", &post(1.0, 3.0)), ("b.toml", &post(-2.0, -6.0))]);
    for files in [
        "a.toml b.toml",
        "a.toml b.toml --layout overlay",
        "a.toml b.toml --layout together",
        "a.toml b.toml --sheet",
        "a.toml",
    ] {
        for label in ["ours", "baseline"] {
            let said = folder.succeeds(&format!("render {files} --label {label} --size 320x200 -o {label}.png")).err;
            assert_eq!(said, "");
        }
        let changed = differing(&folder.image("ours.png"), &folder.image("baseline.png"), 16);
        assert!((30..1500).contains(&changed), "{changed} pixels for {files}");
    }
}

#[test]
fn bad_layout_options_are_refused_and_idle_ones_are_named() {
    let folder = Folder::with(&[("a.toml", &post(1.0, 3.0)), ("b.toml", &post(-2.0, -6.0))]);
    folder.fails("render a.toml b.toml --layout row -o out.png", 1, &["grid, overlay or together"]);
    folder.fails("render a.toml b.toml --color red -o out.png", 1, &["#rrggbb", "`red`"]);
    folder.fails("render a.toml --label one --label two -o out.png", 1, &["2 times for 1 file"]);
    folder.fails("render a.toml b.toml a.toml --unit 1 --unit 2 -o out.png", 1, &["2 times for 3 files"]);
    folder.write("broken.bvh", "HIERARCHY");
    folder.fails("render a.toml broken.bvh --layout overlay -o out.png", 1, &["broken.bvh"]);
    folder.fails("render a.toml b.toml --set nothing=1 -o out.png", 1, &["none of the 2 files"]);
    let said = folder.succeeds("render a.toml --layout overlay --size 32x32 -o out.png").err;
    assert_mentions(&said, &["--layout has no effect"]);
}

#[test]
fn the_grid_fills_a_picture_of_any_shape() {
    let folder = Folder::new();
    for index in 0..12 {
        folder.write(&format!("all/{index}.toml"), post(0.0, 1.0));
    }
    for [width, height] in [[400, 200], [300, 300], [200, 400]] {
        folder
            .succeeds(&format!("render all --size {width}x{height} --show shapes --background transparent -o out.png"));
        let [left, top, right, bottom] = extent(&folder.image("out.png"));
        // The posts are narrow, so half a cell is empty at each side.
        assert!(100 * (right - left) > 60 * width && 100 * (bottom - top) > 82 * height, "{width}x{height}");
    }
}

#[test]
fn motion_repeats_and_takes_a_folder() {
    let leg = leg_bvh(&LEG_ROWS);
    let folder =
        Folder::with(&[("leg.bvh", &leg), ("takes/walk.bvh", &leg), ("takes/run.bvh", &leg), ("jump.bvh", &leg)]);
    folder.succeeds("export leg.bvh --motion takes --motion jump.bvh -o all.glb");
    let names: Vec<String> = open(&folder, "all.glb").clips.iter().map(|clip| clip.name.clone()).collect();
    assert_eq!(names, ["run", "walk", "jump", "leg"]);
    folder.fails("export leg.bvh --motion takes -o takes/run.bvh", 1, &["never written"]);
}
