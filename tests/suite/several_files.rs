//! Many files at once.

use egui::{Key, Modifiers, PointerButton, vec2};
use skelview::formats::find_files;
use skelview::scene::{Label, Layout, Status};
use skelview::ui::{Purpose, Request};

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
    panels.open_several(vec![folder.path("clips")]);
    panels
}

fn click_figure(panels: &mut Panels, index: usize) {
    let centre = panels.editor().scene().figure(index).unwrap().bounds().centre();
    let place = panels.place_of(centre);
    panels.drag(place, egui::Vec2::ZERO, PointerButton::Primary);
}

fn labels(panels: &mut Panels) -> Vec<String> {
    panels.editor().document().figures().iter().map(|file| file.figure.label.text().to_owned()).collect()
}

fn selected_name(panels: &mut Panels) -> Option<String> {
    let editor = panels.editor();
    editor.selection.node.map(|node| editor.rig().nodes()[node].name.clone())
}

#[test]
fn a_folder_gives_its_rigs_in_natural_order() {
    let folder = folder();
    let files = find_files(&[folder.path("clips")]).unwrap();
    let labels = Label::of_files(&files.iter().map(|file| file.as_path()).collect::<Vec<_>>());
    let names = labels.iter().map(Label::text).collect::<Vec<_>>().join(" ").replace('\\', "/");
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
        matches!(panels.editor().figure().status(), Status::Failed(cause) if cause.summary().contains("take3.BVH:2"))
    );

    panels.editor().go_to_frame(1);
    panels.settle();
    let shot = panels.editor().render_scene();
    assert_eq!(shot.objects.iter().map(|part| part.posed().time()).collect::<Vec<_>>(), [0.5, 0.5, 0.0]);
    let centres: Vec<_> = shot.objects.iter().map(|part| part.posed().bounds().centre()).collect();
    assert!(centres.iter().enumerate().all(|(index, a)| centres[..index].iter().all(|b| a.distance(*b) > 1.5)));
}

#[test]
fn a_click_selects_enter_shows_it_alone_and_arrows_keep_the_camera() {
    let mut panels = opened(&folder());
    panels.editor().go_to_frame(0);
    panels.settle();
    let grid_camera = panels.editor().viewport.camera;
    click_figure(&mut panels, 0);
    assert_eq!(panels.editor().selected_figure(), Some(0));

    panels.key(Key::Enter);
    panels.serve();
    assert!(panels.has("Node Thigh") && panels.editor().workspace().open.title() == "take2.bvh");
    panels.editor().viewport.camera.orbit(40.0, -10.0);
    panels.editor().viewport.zoom(2.0);
    let before = panels.editor().viewport.camera;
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
            (editor.workspace().open.title().as_str(), editor.viewport.camera.theta, editor.viewport.camera.phi),
            (title, before.theta, before.phi)
        );
    }
    assert_close(panels.editor().viewport.camera.distance, before.distance);
    panels.key(Key::Enter);
    assert!(panels.has("File take2.bvh") && panels.editor().viewport.camera == grid_camera);
}

#[test]
fn the_overlay_puts_chosen_clips_in_one_place_and_plots_their_distance() {
    let mut panels = opened(&folder());
    for label in ["Choose take2.bvh", "Choose take10.bvh", "Overlay"] {
        panels.click(label);
    }
    for (frame, distance) in [(1, 0.0), (2, 10.0)] {
        panels.editor().go_to_frame(frame);
        panels.settle();
        let metres: f64 = distance * panels.editor().document().figures()[0].figure.placement().unit;
        assert!(panels.has(&format!("Plot of take10.bvh (4 joints) {}", (metres * 1e3).round() / 1e3)));
    }
    let shot = panels.editor().render_scene();
    let hips: Vec<_> = shot.objects.iter().map(|part| part.posed().worlds()[0].translation.truncate()).collect();
    assert!(hips.len() == 2 && hips[0].distance(hips[1]) < 1e-9 && shot.objects[0].tint != shot.objects[1].tint);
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
        assert!(panels.editor().figure().edits().is_empty());
        match way_back {
            0 => go(&mut panels, Key::ArrowLeft),
            1 => panels.press(egui::Modifiers::COMMAND, Key::Z),
            _ => panels.interface().requests.push(Request::Quit),
        }
        panels.serve();
        assert!(panels.has("Value of Shin.x") && !panels.editor().playback.playing);
        assert_eq!([panels.joint("Shin.x"), panels.joint("Hips.tx")], [33.0, 100.0]);
    }
    assert_eq!(panels.editor().workspace().unsaved_work().len(), 1);
}

#[test]
fn a_figure_is_posed_by_hand_in_its_cell_and_undo_finds_it_again() {
    let mut panels = opened(&folder());
    panels.editor().go_to_frame(0);
    panels.settle();
    click_figure(&mut panels, 2);
    panels.key(Key::F);
    let foot =
        |panels: &mut Panels, figure: usize| panels.editor().scene().figure(figure).unwrap().worlds()[3].translation;
    let (own, other) = (foot(&mut panels, 2), foot(&mut panels, 0));
    let from = panels.place_of(own);
    panels.drag(from, vec2(40.0, -60.0), PointerButton::Primary);
    let moved = foot(&mut panels, 2);
    assert!(panels.place_of(moved).distance(from + vec2(40.0, -60.0)) < 1.5, "the foot is under the pointer");
    assert_eq!(foot(&mut panels, 0), other);
    assert!(panels.editor().document().shows_several() && panels.editor().file().is_unsaved());

    panels.click("File take2.bvh");
    panels.press(Modifiers::COMMAND, Key::Z);
    assert_eq!((panels.editor().selected_figure(), foot(&mut panels, 2)), (Some(2), own));
}

#[test]
fn the_lab_explains_a_figure_where_it_stands() {
    let mut panels = opened(&folder());
    panels.editor().go_to_frame(1);
    panels.click("File take10.bvh");
    panels.click("Lab");
    assert!(panels.has("Matrix place") && panels.editor().document().shows_several());
    let editor = panels.editor();
    let node = editor.lab_node();
    let factors = editor.posed().explain(node, &editor.view(), Default::default(), false).model_factors;
    let product: skelview::glam::DMat4 = factors.iter().map(|factor| factor.matrix).product();
    assert_same_matrix(product, editor.posed().matrices().get(0, node).unwrap().as_dmat4(), 1e-5);
    assert!(
        editor.view().pixel(product.w_axis.truncate()).is_some_and(|pixel| pixel.cmplt(editor.viewport.size).all())
    );
}

#[test]
fn the_selected_joint_goes_along_to_the_next_file_and_past_one_that_lacks_it() {
    let mut panels = opened(&folder());
    panels.request(Request::ShowAlone(0));
    panels.click("Node Shin");
    for (title, joint) in [("take10.bvh", Some("Shin")), ("arm.urdf", None), ("take2.bvh", Some("Shin"))] {
        panels.key(Key::ArrowRight);
        assert_eq!(panels.editor().file().title(), title);
        assert_eq!(selected_name(&mut panels).as_deref(), joint);
    }
}

#[test]
fn quitting_asks_about_each_figure_that_was_posed() {
    let mut panels = opened(&folder());
    for name in ["File take2.bvh", "File take10.bvh"] {
        panels.click(name);
        panels.type_into("Search joints", "Shin");
        panels.type_into("Value of Shin.x", "33");
    }
    assert_eq!(panels.editor().workspace().unsaved_work().len(), 2);
    panels.request(Request::Quit);
    for name in ["take10.bvh", "take2.bvh"] {
        assert!(!panels.serve() && panels.has(&format!("Save your pose of {name}?")));
        panels.click("Don't save");
    }
    assert!(panels.serve());
}

#[test]
fn a_dropped_file_can_be_added_to_the_scene_instead_and_removed_again() {
    let folder = folder();
    let mut panels = Panels::new(open(&folder, "clips/take2.bvh"));
    panels.type_into("Value of Shin.x", "33");
    panels.request(Request::Drop(vec![folder.path("clips/take10.bvh")]));
    panels.serve_until(|panels| panels.has("Add to the scene instead"));
    assert_eq!(labels(&mut panels), ["take10.bvh"]);
    panels.click("Add to the scene instead");
    panels.serve_until(|panels| panels.editor().document().shows_several());
    assert_eq!(labels(&mut panels), ["take2.bvh", "take10.bvh"]);
    assert_eq!((panels.editor().document().layout(), panels.editor().selected_figure()), (Layout::Together, Some(1)));
    assert_eq!(panels.editor().workspace().unsaved_work().len(), 1, "the pose is still on the first");

    panels.click("Remove");
    panels.serve();
    assert_eq!((labels(&mut panels), panels.joint("Shin.x")), (vec!["take2.bvh".to_owned()], 33.0));
    panels.press(Modifiers::COMMAND, Key::Z);
    assert_eq!(labels(&mut panels), ["take2.bvh", "take10.bvh"]);

    panels.request(Request::Chosen(Purpose::Add, folder.path("clips/take3.BVH")));
    panels.serve_until(|panels| panels.shows("take3.BVH:2"));
    assert_eq!(labels(&mut panels).len(), 2);
}

#[test]
fn removing_a_posed_figure_asks_first() {
    let mut panels = opened(&folder());
    panels.click("File take10.bvh");
    panels.type_into("Search joints", "Shin");
    panels.type_into("Value of Shin.x", "33");
    panels.click("Remove");
    panels.serve();
    assert!(panels.has("Save your pose of take10.bvh?") && labels(&mut panels).len() == 4);
    panels.click("Don't save");
    panels.serve();
    assert!(!labels(&mut panels).contains(&"take10.bvh".to_owned()));

    panels.press(Modifiers::COMMAND, Key::Z);
    panels.request(Request::Quit);
    assert!(!panels.serve() && panels.has("Save your pose of take10.bvh?"), "what undo brings back is unsaved again");
}

#[test]
fn a_cancelled_quit_takes_back_every_dont_save() {
    let folder = folder();
    let mut panels = Panels::new(open(&folder, "clips/take2.bvh"));
    panels.type_into("Value of Shin.x", "11");
    panels.open_several(vec![folder.path("clips")]);
    for name in ["File take2.bvh", "File take10.bvh"] {
        panels.click(name);
        panels.type_into("Search joints", "Shin");
        panels.type_into("Value of Shin.x", "33");
    }
    panels.request(Request::Quit);
    for answer in ["Don't save", "Don't save", "Cancel"] {
        assert!(!panels.serve());
        panels.click(answer);
    }
    assert!(!panels.serve());
    assert_eq!(panels.editor().workspace().unsaved_work().len(), 3);
}

#[test]
fn a_first_key_among_several_goes_at_the_time_that_they_share() {
    let mut panels = opened(&folder());
    panels.click("File take2.bvh");
    panels.editor().playback.pause_at(0.5);
    panels.key(Key::K);
    assert_eq!(panels.editor().playback.time, 0.5);
    assert_eq!(panels.editor().file().keyframes().unwrap().keys[0].0, 0.5);
}

#[test]
fn the_camera_goes_along_to_a_figure_that_is_out_of_the_picture() {
    let mut panels = opened(&folder());
    panels.click("File take2.bvh");
    panels.key(Key::F);
    panels.editor().viewport.camera.distance /= 3.0;
    panels.key(Key::ArrowRight);
    let centre = panels.editor().posed().bounds().centre();
    let place = panels.place_of(centre);
    assert!(panels.rect("Viewport").contains(place));
}

#[test]
fn a_rig_and_its_pose_that_are_dropped_together_are_one_figure() {
    let folder = Folder::with(&[("arm.toml", crate::reach::PLANAR), ("bent.toml", "[joints]\nelbow = 40")]);
    let mut panels = Panels::example("humanoid");
    panels.request(Request::Drop(vec![folder.path("bent.toml"), folder.path("arm.toml")]));
    panels.serve_until(|panels| panels.has("Value of shoulder"));
    assert_eq!((labels(&mut panels), panels.joint("elbow")), (vec!["arm.toml".to_owned()], 40.0));
    assert_eq!(panels.editor().file().pose_file().unwrap().path, folder.path("bent.toml"));
    assert!(!panels.editor().file().is_unsaved());
}

#[test]
fn a_figure_that_is_not_selected_follows_its_file_too() {
    let folder = Folder::with(&[("a.toml", crate::reach::PLANAR), ("b.toml", crate::reach::PLANAR)]);
    let mut panels = Panels::example("humanoid");
    panels.open_several(vec![folder.path("")]);
    folder.write("b.toml", format!("{}\n[[node]]\nname = \"added\"\n", crate::reach::PLANAR));
    panels.serve_until(|panels| panels.editor().document().figures()[1].figure.rig().find_node("added").is_some());
    assert!(panels.editor().selected_figure().is_none() && !panels.editor().workspace().can_undo());
}

#[test]
fn the_grid_goes_on_filling_the_viewport_until_the_camera_is_moved() {
    let mut panels = opened(&folder());
    let rows = |panels: &mut Panels| {
        let scene = panels.editor().scene();
        (scene.figure(0).unwrap().bounds().centre().y - scene.figure(3).unwrap().bounds().centre().y) / 3.0
    };
    let resize = |panels: &mut Panels, size| {
        panels.0.set_size(size);
        panels.settle();
    };
    assert!(rows(&mut panels) > 1.0);
    resize(&mut panels, vec2(2400.0, 500.0));
    assert!(rows(&mut panels).abs() < 0.3, "a wide viewport has one row");
    panels.editor().viewport.zoom(2.0);
    resize(&mut panels, vec2(1280.0, 720.0));
    assert!(rows(&mut panels).abs() < 0.3);
}
