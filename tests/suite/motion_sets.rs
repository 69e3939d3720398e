//! Many files and folders of motion on one rig.

use serde_json::json;
use skelview::formats::{self, Export, Progress, Take};
use skelview::rig::Asset;
use skelview::{ErrorKind, Result};

use crate::support::command::Folder;
use crate::support::gltf::Gltf;
use crate::support::*;

/// A leg whose one clip has Mixamo's name, and swings the thigh about z from 0 to `degrees` in a second.
fn mixamo_leg(degrees: f32) -> Vec<u8> {
    let mut gltf = Gltf::new(json!([
        { "name": "Hips", "translation": [0, 0.9, 0], "children": [1] },
        { "name": "Thigh", "translation": [0.1, 0, 0], "children": [2] },
        { "name": "Shin", "translation": [0, -0.45, 0], "children": [3] },
        { "name": "Foot", "translation": [0, -0.45, 0] },
    ]));
    let (sin, cos) = (degrees.to_radians() / 2.0).sin_cos();
    let turns = gltf.floats(4, &[0.0, 0.0, 0.0, 1.0, 0.0, 0.0, sin, cos]);
    gltf.animate(1, "rotation", "LINEAR", &[0.0, 1.0], turns);
    gltf.json["animations"][0]["name"] = json!("mixamo.com");
    gltf.glb()
}

/// With the rig in `hero.glb`, and these motions.
fn folder_of(swings: &[(&str, f32)]) -> Folder {
    let folder = Folder::new();
    folder.write("hero.glb", mixamo_leg(0.0));
    for &(name, degrees) in swings {
        folder.write(name, mixamo_leg(degrees));
    }
    folder
}

fn add(folder: &Folder, names: &[&str]) -> Result<Asset> {
    let paths: Vec<_> = names.iter().map(|name| folder.path(name)).collect();
    formats::add_motions(open(folder, "hero.glb"), &paths, &Progress::default())
}

fn clip_names(asset: &Asset) -> Vec<&str> {
    asset.clips.iter().map(|clip| clip.name.as_str()).collect()
}

/// From the thigh to the shin, at the end of a clip.
fn final_thigh(asset: &Asset, clip: &str) -> skelview::glam::DVec3 {
    let alone = Asset { clips: vec![asset.clips[asset.clip_named(clip).unwrap()].clone()], ..asset.clone() };
    place(&alone, "Shin", Some(1.0), &[]) - place(&alone, "Thigh", Some(1.0), &[])
}

fn swung(degrees: f64) -> [f64; 3] {
    [0.45 * degrees.to_radians().sin(), -0.45 * degrees.to_radians().cos(), 0.0]
}

fn export_of(asset: Asset) -> Export {
    Export {
        placement: asset.placement,
        edits: Default::default(),
        take: Take::whole(Some(asset.clips[0].clone())),
        with_other_clips: true,
        allows_outside: false,
        progress: Progress::default(),
        asset,
    }
}

#[test]
fn walk_run_and_jump_go_into_one_glb_under_their_files_names() {
    let swings = [("walk.glb", 20.0), ("run.glb", 45.0), ("jump.glb", 80.0)];
    let folder = folder_of(&swings);
    export_of(add(&folder, &swings.map(|swing| swing.0)).unwrap()).write(&folder.path("all.glb")).unwrap();

    let all = open(&folder, "all.glb");
    assert_eq!(clip_names(&all), ["walk", "run", "jump", "mixamo.com"]);
    for (clip, degrees) in [("walk", 20.0), ("run", 45.0), ("jump", 80.0)] {
        assert_near(final_thigh(&all, clip), swung(degrees));
    }
}

#[test]
fn one_file_keeps_its_names_however_often_it_is_given() {
    let folder = folder_of(&[("walk.glb", 20.0)]);
    for names in [&["walk.glb"][..], &["walk.glb", "", "./walk.glb"]] {
        assert_eq!(clip_names(&add(&folder, names).unwrap()), ["mixamo.com", "mixamo.com"]);
    }
}

#[test]
fn files_of_one_name_are_told_apart_by_folder_or_extension() {
    let folder = folder_of(&[("a/walk.glb", 10.0), ("b/walk.glb", 20.0), ("c/run.glb", 30.0), ("c/run.vrma", 40.0)]);
    let asset = add(&folder, &["a", "b", "c"]).unwrap();
    assert_eq!(clip_names(&asset), ["a/walk", "b/walk", "run.glb", "run.vrma", "mixamo.com"]);
}

#[test]
fn a_folder_gives_every_kind_of_motion_in_natural_order_and_notes_what_fails() {
    let folder = folder_of(&[("take10.glb", 10.0), ("take2.glb", 20.0)]);
    folder.write("take3.csv", "time,Thigh.z\n0,0\n1,30");
    folder.write("take4.toml", "[[clip]]\nname = 'nod'\nkey = [{ time = 1, joints = { Thigh.z = 40 } }]");
    folder.write("take5.bvh", "HIERARCHY\nROOT");
    folder.write("pose.toml", "[joints]\nThigh.z = 5");
    folder.write("notes.txt", "");

    let asset = add(&folder, &[""]).unwrap();
    assert_eq!(clip_names(&asset), ["take2", "take3", "nod", "take10", "mixamo.com"]);
    assert_near(final_thigh(&asset, "take3"), swung(30.0));
    assert_near(final_thigh(&asset, "nod"), swung(40.0));
    assert_mentions(&report(&asset), &["Left out", "take5.bvh:2:"]);
    assert_eq!(report(&asset).matches("Left out").count(), 1);
    assert_eq!(export_of(asset).write(&folder.path("take5.bvh")).unwrap_err().kind, ErrorKind::Overwrite);
}

#[test]
fn a_named_file_or_a_whole_folder_that_is_of_no_use_is_an_error() {
    let folder = folder_of(&[("good/walk.glb", 20.0)]);
    folder.write("bad/cut.bvh", "HIERARCHY\nROOT");
    folder.write("none/notes.txt", "");
    for (name, parts) in [
        ("bad/cut.bvh", ["cut.bvh:2:", "expected"]),
        ("gone.bvh", ["gone.bvh", if cfg!(windows) { "not" } else { "No such file" }]),
        ("bad", ["no file in this folder", "cut.bvh:2:"]),
        ("none", ["this folder has no .bvh", ".csv"]),
    ] {
        assert_mentions(&add(&folder, &["good", name]).unwrap_err().to_string(), &parts);
    }
}

#[test]
fn reading_them_can_be_cancelled() {
    let folder = folder_of(&[("walk.glb", 20.0)]);
    let progress = Progress::default();
    progress.cancel();
    let outcome = formats::add_motions(open(&folder, "hero.glb"), &[folder.path("")], &progress);
    assert_eq!(outcome.unwrap_err().kind, ErrorKind::Interrupted);
}

#[test]
fn a_revised_file_keeps_its_place_and_its_name() {
    let folder = folder_of(&[("walk.glb", 20.0), ("run.glb", 45.0)]);
    let asset = add(&folder, &["walk.glb", "run.glb"]).unwrap();
    let revised = formats::read_motion(&folder.write("run.glb", mixamo_leg(60.0)), &asset).unwrap();
    let asset = asset.with_revised_motion(revised);
    assert_eq!(clip_names(&asset), ["walk", "run", "mixamo.com"]);
    assert_near(final_thigh(&asset, "run"), swung(60.0));
}

/// Two legs, and a tail of this many bones.
fn legs_with_tail(tail_bones: usize) -> String {
    const CHANNELS: &str = "CHANNELS 3 Zrotation Xrotation Yrotation";
    let chain = |names: Vec<String>, offset: &str| {
        let open: String =
            names.iter().map(|name| format!("JOINT {name}\n{{\nOFFSET {offset}\n{CHANNELS}\n")).collect();
        open + &"}\n".repeat(names.len())
    };
    let leg = |side: &str| ["UpLeg", "Leg", "Foot"].map(|bone| format!("{side}{bone}")).to_vec();
    let tail = chain((0..tail_bones).map(|bone| format!("Tail{bone}")).collect(), "0 0 -1");
    let limbs = chain(leg("Left"), "3 -30 0") + &chain(leg("Right"), "-3 -30 0") + &tail;
    let row = |value: &str| vec![value; 3 * (7 + tail_bones)].join(" ");
    let motion = format!("MOTION\nFrames: 2\nFrame Time: 1\n{}\n{}\n", row("0"), row("5"));
    format!("HIERARCHY\nROOT Hips\n{{\nOFFSET 0 90 0\n{CHANNELS}\n{limbs}}}\n{motion}")
}

#[test]
fn an_animal_that_shares_only_its_legs_is_no_motion_for_a_person() {
    let folder = Folder::with(&[("takes/bird.bvh", &legs_with_tail(10)), ("takes/legs.bvh", &legs_with_tail(0))]);
    folder.fails("info --example humanoid --motion takes/bird.bvh", 1, &["can be found in humanoid", "Tail0"]);
    let info = folder.json("info --example humanoid --motion takes --json");
    assert_eq!([&info["clips"][0]["name"], &info["clips"][1]["name"]], ["legs", "walk"]);
}
