//! Many files at once.

use egui::{Key, PointerButton, vec2};
use skelview::formats::{find_files, short_names};
use skelview::scene::Slot;
use skelview::ui::Request;

use crate::support::command::Folder;
use crate::support::panels::Panels;
use crate::support::*;

pub fn folder() -> Folder {
    // The second lifts the whole leg by 10 units on its last frame.
    let lifted = [LEG_ROWS[0], LEG_ROWS[1], "200 100 -2.5 0 0 0 0 0 0 90 0 0"];
    Folder::with(&[
        ("clips/take10.bvh", &leg_bvh(&lifted)),
        ("clips/take2.bvh", &leg_bvh(&LEG_ROWS)),
        ("clips/take3.BVH", "HIERARCHY\nROOT"),
        ("clips/robots/arm.urdf", crate::urdf::ARM),
        ("clips/._take2.bvh", "left by another system"),
        ("clips/notes.txt", ""),
        ("clips/pose.toml", "[joints]"),
    ])
}

fn opened(folder: &Folder) -> Panels {
    let mut panels = Panels::example("humanoid");
    panels.interface().requests.push(Request::OpenAll(vec![folder.path("clips")]));
    panels.serve_until(|panels| {
        panels.editor().many().is_some_and(|many| many.entries.iter().all(|entry| !matches!(entry.slot, Slot::Loading)))
    });
    panels
}

#[test]
fn a_folder_gives_its_rigs_in_natural_order() {
    let folder = folder();
    let names = short_names(&find_files(&[folder.path("clips")]).unwrap()).join(" ").replace('\\', "/");
    assert_eq!(names, "take2.bvh take3.BVH take10.bvh robots/arm.urdf");
    folder.write("empty/notes.txt", "");
    folder.fails("empty", 1, &["has no .bvh"]);
    folder.fails("pose clips", 1, &["one file, not 4"]);
}

#[test]
fn a_broken_file_is_listed_and_the_others_play_side_by_side() {
    let mut panels = opened(&folder());
    assert!(panels.editor().playback.playing);
    panels.click("1 failed");
    assert!(!panels.has("File take2.bvh"));
    panels.click("File take3.BVH");
    assert!(
        matches!(&panels.editor().many().unwrap().entries[1].slot, Slot::Failed(cause) if cause.summary().contains("take3.BVH:2"))
    );

    panels.editor().go_to_frame(1);
    panels.settle();
    let shot = panels.editor().shot();
    assert_eq!(shot.parts.iter().map(|part| part.scene.time()).collect::<Vec<_>>(), [0.5, 0.5, 0.0]);
    let centres: Vec<_> = shot.parts.iter().map(|part| part.placing.bounds(part.scene.bounds()).centre()).collect();
    assert!(centres.iter().enumerate().all(|(index, a)| centres[..index].iter().all(|b| a.distance(*b) > 1.5)));
}

#[test]
fn a_click_selects_enter_shows_it_alone_and_arrows_keep_the_camera() {
    let mut panels = opened(&folder());
    panels.editor().go_to_frame(0);
    panels.settle();
    let (corner, editor) = (panels.rect("Viewport").min, panels.editor());
    let (grid_camera, part) = (editor.camera, editor.shot().parts[0]);
    let pixel = editor.view().pixel(part.placing.point(part.scene.bounds().centre())).unwrap();
    panels.drag(corner + vec2(pixel.x as f32, pixel.y as f32), egui::Vec2::ZERO, PointerButton::Primary);
    assert_eq!(panels.editor().many().unwrap().selected, Some(0));

    panels.key(Key::Enter);
    panels.serve();
    assert!(panels.has("Node Thigh") && panels.editor().title() == "take2.bvh");
    panels.editor().camera.orbit(40.0, -10.0);
    panels.editor().zoom(2.0);
    let before = panels.editor().camera;
    for (key, title) in [
        (Key::ArrowRight, "take10.bvh"),
        (Key::ArrowLeft, "take2.bvh"),
        (Key::ArrowLeft, "arm.urdf"),
        (Key::ArrowRight, "take2.bvh"),
    ] {
        panels.key(key);
        panels.serve();
        let editor = panels.editor();
        assert_eq!(
            (editor.title().as_str(), editor.camera.theta, editor.camera.phi),
            (title, before.theta, before.phi)
        );
    }
    assert_close(panels.editor().camera.distance, before.distance);
    panels.key(Key::Enter);
    assert!(panels.has("File take2.bvh") && panels.editor().camera == grid_camera);
}

#[test]
fn the_overlay_puts_chosen_clips_in_one_place_and_plots_their_distance() {
    let mut panels = opened(&folder());
    ["Choose take2.bvh", "Choose take10.bvh", "Overlay"].into_iter().for_each(|label| panels.click(label));
    for (frame, distance) in [(1, 0.0), (2, 10.0)] {
        panels.editor().go_to_frame(frame);
        panels.settle();
        let member = panels.editor().many().unwrap().entries[0].member().unwrap();
        let metres = distance * member.asset.placement.unit;
        assert!(panels.has(&format!("Plot of take10.bvh (4 joints) {}", (metres * 1e3).round() / 1e3)));
    }
    let shot = panels.editor().shot();
    let hips: Vec<_> =
        shot.parts.iter().map(|part| part.placing.point(part.scene.worlds()[0].translation).truncate()).collect();
    assert!(hips.len() == 2 && hips[0].distance(hips[1]) < 1e-9 && shot.parts[0].tint != shot.parts[1].tint);
}

#[test]
fn work_behind_the_gallery_is_still_asked_about() {
    let (mut panels, folder) = (Panels::example("humanoid"), folder());
    panels.type_into("Value of bow", "30");
    panels
        .interface()
        .requests
        .push(Request::OpenAll(vec![folder.path("clips/take2.bvh"), folder.path("clips/take10.bvh")]));
    panels.serve_until(|panels| panels.has("File take2.bvh"));
    panels.interface().requests.push(Request::Quit);
    assert!(!panels.serve() && panels.has("Don't save"));
    assert_eq!(panels.joint("bow"), 30.0);
}

#[test]
fn a_posed_file_comes_back_at_the_moment_that_it_was_left() {
    let mut panels = opened(&folder());
    let go = |panels: &mut Panels, key| {
        panels.key(key);
        panels.serve();
    };
    go(&mut panels, Key::Enter);
    panels.editor().go_to_frame(1);
    panels.type_into("Value of Shin.x", "33");
    for way_back in 0..3 {
        go(&mut panels, Key::ArrowRight);
        assert!(panels.editor().edits().is_empty());
        match way_back {
            0 => go(&mut panels, Key::ArrowLeft),
            1 => panels.press(egui::Modifiers::COMMAND, Key::Z),
            _ => panels.interface().requests.push(Request::Quit),
        }
        panels.serve();
        assert!(panels.has("Value of Shin.x") && !panels.editor().playback.playing);
        assert_eq!([panels.joint("Shin.x"), panels.joint("Hips.tx")], [33.0, 100.0]);
    }
    assert_eq!(panels.editor().unsaved_work().len(), 1);
}
