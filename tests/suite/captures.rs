//! Pictures and films from the window, and the commands that it copies for them.

use skelview::ui::{Dialog, Notice, Purpose, Request};

use crate::films::{BALL, gif};
use crate::support::command::Folder;
use crate::support::panels::Panels;
use crate::support::picture::differing;
use crate::support::*;

#[test]
fn the_copied_command_renders_the_picture_that_the_window_saves() {
    let folder = Folder::with(&[("my leg's.bvh", &leg_bvh(&LEG_ROWS))]);
    for (asset, frame) in
        [(open(&folder, "my leg's.bvh"), Some(1)), (skelview::formats::example("humanoid").unwrap(), None)]
    {
        let mut panels = Panels::new(asset);
        if let Some(frame) = frame {
            panels.editor().go_to_frame(frame);
        }
        panels.editor().set_joint(7, -25.0);
        panels.editor().viewport.camera.orbit(-70.0, -12.0);
        for label in ["axes", "View", "Light", "File"] {
            panels.click(label);
        }
        if !panels.has("Copy command line") {
            panels.click("File");
        }
        let words = shlex::split(&panels.copied_by("Copy command line")).unwrap();
        assert!(folder.command("").args(&words[1..]).status().unwrap().success(), "{words:?}");

        let mut choice = skelview::ui::ExportChoice::new(panels.editor(), "png");
        choice.size = folder.image("view.png").dimensions().into();
        panels.interface().dialog = Some(Dialog::Export(choice));
        panels.settle();
        assert!(panels.has("Transparent"));
        panels.interface().requests.push(Request::Chosen(Purpose::Export(choice), folder.path("saved.png")));
        panels.serve_until(
            |panels| matches!(&panels.interface().notice, Some(Notice::Done(text)) if text.contains("saved.png")),
        );
        let (copied, saved) = (folder.image("view.png"), folder.image("saved.png"));
        assert!(differing(&copied, &saved, 8) < 50 && copied.get_pixel(0, 0)[0] > 200);
    }
}

/// Sets the dialog by clicking `labels`, runs its command to make `view.*`, and saves the same as `name`.
fn copy_and_save(panels: &mut Panels, folder: &Folder, labels: &[&str], name: &str) {
    for label in ["File", "Save picture or film…"].iter().chain(labels) {
        panels.click(label);
    }
    let Some(Dialog::Export(choice)) = &mut panels.interface().dialog else { panic!("there is no dialog") };
    choice.size = [160, 120];
    let choice = *choice;
    let words = shlex::split(&panels.copied_by("Copy as a command")).unwrap();
    assert!(folder.command("").args(&words[1..]).status().unwrap().success(), "{words:?}");
    panels.click("Cancel");
    panels.interface().requests.push(Request::Typed(Purpose::Export(choice), folder.path(name)));
    panels.serve_until(|panels| matches!(&panels.interface().notice, Some(Notice::Done(text)) if text.contains(name)));
}

#[test]
fn a_film_that_follows_the_figure_is_framed_as_the_window_was_at_any_frame() {
    let folder = Folder::with(&[("ball.toml", BALL)]);
    let mut panels = Panels::new(open(&folder, "ball.toml"));
    panels.editor().choose_clip(Some(0));
    panels.editor().go_to_frame(15);
    panels.editor().viewport.follow = true;
    panels.settle();
    panels.key(egui::Key::F);
    copy_and_save(&mut panels, &folder, &["GIF", "White"], "saved.gif");
    let (copied, saved) = (gif(&folder, "view.gif").0, gif(&folder, "saved.gif").0);
    assert_eq!((copied.len(), saved.len()), (21, 21));
    for (copied, saved) in copied.iter().zip(&saved) {
        assert!(differing(copied, saved, 24) < 50 && copied.get_pixel(80, 60)[2] < 150);
    }

    panels.editor().playback.playing = true;
    for label in ["File", "Save picture or film…"] {
        panels.click(label);
    }
    let Some(Dialog::Export(choice)) = panels.interface().dialog else { panic!("there is no dialog") };
    assert!(choice.extension == "gif" && !panels.editor().playback.playing);
    assert_eq!(["png", "glb"].map(|ending| choice.suited_to(ending).extension), ["png", "gif"]);
}

#[test]
fn the_window_makes_a_row_of_poses_and_a_sheet_as_their_commands_do() {
    let folder = Folder::with(&[("all/a.toml", BALL), ("all/b.toml", BALL)]);
    let mut panels = Panels::new(open(&folder, "all/a.toml"));
    panels.editor().choose_clip(Some(0));
    copy_and_save(&mut panels, &folder, &["Row of poses"], "row.png");
    let row = folder.image("row.png");
    assert!(row.width() > 4 * row.height() && differing(&folder.image("view.png"), &row, 8) < 50);

    panels.open_several(vec![folder.path("all")]);
    copy_and_save(&mut panels, &folder, &["Contact sheet"], "sheet.png");
    let sheet = folder.image("sheet.png");
    assert_eq!((sheet.dimensions(), sheet.get_pixel(0, 0).0), ((640, 320), [255; 4]));
    assert_eq!(sheet, folder.image("view.png"));
}

#[test]
fn the_command_keeps_a_rest_pose_a_crowd_and_a_chosen_trail() {
    let folder = Folder::with(&[("leg.bvh", &leg_bvh(&LEG_ROWS))]);
    let mut crowd = Panels::example("humanoid");
    crowd.editor().edit(|file| file.figure.set_crowd(4)).unwrap();
    crowd.editor().choose_clip(None);
    let mut at_rest = Panels::new(open(&folder, "leg.bvh"));
    at_rest.editor().choose_clip(None);
    let mut traced = Panels::example("humanoid");
    traced.editor().choose_clip(Some(0));
    traced.editor().go_to_frame(9);
    for label in ["trails", "Node larm/lowerarm"] {
        traced.click(label);
    }
    for (mut panels, name) in [(crowd, "crowd.png"), (at_rest, "rest.png"), (traced, "trail.png")] {
        panels.settle();
        panels.editor().viewport.frame_with(Default::default());
        copy_and_save(&mut panels, &folder, &[], name);
        assert!(differing(&folder.image("view.png"), &folder.image(name), 8) < 5, "{name}");
    }
}

#[test]
fn the_command_for_several_files_keeps_their_layout_labels_and_colours() {
    let folder = Folder::with(&[("all/a.toml", BALL), ("all/b.toml", &BALL.replace("x = 2", "x = 1"))]);
    let mut panels = Panels::example("humanoid");
    panels.open_several(vec![folder.path("all")]);
    panels.editor().go_to_frame(15);
    panels.click("File b.toml");
    panels.type_into("Label", "-ours");
    panels.editor().edit(|file| file.figure.color = Some(skelview::scene::Tint::solid([0, 200, 0])));
    for layout in ["Grid", "Overlay", "Keep travel", "Together"] {
        panels.click(layout);
        let name = format!("{layout}.png");
        copy_and_save(&mut panels, &folder, &[], &name);
        let saved = folder.image(&name);
        // The command rounds its camera, which may move a few samples along an edge.
        assert!(differing(&folder.image("view.png"), &saved, 8) < 20, "{layout}");
        assert!(saved.pixels().any(|pixel| pixel[1] > 100 && pixel[0] < 40), "nothing is green in {layout}");
    }

    panels.type_into("Value of x", "0.5");
    panels.click("File");
    panels.click("Copy command line");
    assert!(matches!(&panels.interface().notice, Some(Notice::Failed(text)) if text.contains("poses of their own")));
}
