//! Rows of poses, contact sheets, and pictures from the window.

use image::{GenericImageView, RgbaImage};
use skelview::ui::{Dialog, Notice, Purpose, Request};

use crate::films::BALL;
use crate::support::command::Folder;
use crate::support::panels::Panels;
use crate::support::picture::differing;
use crate::support::*;

/// The runs of columns that have something solid in them, each with its mean brightness.
fn things(image: &RgbaImage) -> Vec<(u32, u32, f64)> {
    let solid = |x: u32| (0..image.height()).map(move |y| image.get_pixel(x, y)).filter(|pixel| pixel[3] == 255);
    let columns: Vec<u32> = (0..image.width()).filter(|&x| solid(x).next().is_some()).collect();
    let thing = |run: &[u32]| {
        let levels: Vec<f64> = run
            .iter()
            .flat_map(|&x| solid(x))
            .map(|pixel| pixel.0[..3].iter().map(|&level| f64::from(level)).sum())
            .collect();
        (run[0], run[run.len() - 1], levels.iter().sum::<f64>() / levels.len() as f64)
    };
    columns.chunk_by(|a, b| a + 1 == *b).map(thing).collect()
}

#[test]
fn poses_stand_apart_from_light_to_dark_with_their_shadows_and_clean_edges() {
    // The first never moves, so its poses would all be in one place.
    let folder = Folder::with(&[("still.toml", &BALL.replace("x = -2", "x = 1.99")), ("ball.toml", BALL)]);
    for name in ["still.toml", "ball.toml"] {
        folder.succeeds(&format!("render {name} --poses 5 --background transparent --size 500x120 -o out.png"));
        let image = folder.image("out.png");
        let balls = things(&image);
        assert!(balls.len() == 5 && balls.is_sorted_by(|a, b| a.2 > b.2 + 15.0), "{balls:?}");
        assert!(balls[0].0 > 5 && balls[4].1 < 495 && balls[4].1 - balls[0].0 > 380);
        assert!(
            image.pixels().filter(|pixel| (40..100).contains(&pixel[3]) && pixel[0] == 0).count() > 300,
            "there should be shadows"
        );
        assert_eq!(image.get_pixel(0, 0)[3], 0);
    }
    folder.succeeds("render ball.toml --poses 2 --background transparent --show shapes --size 200x100 -o out.png");
    let edge: Vec<u8> = folder
        .image("out.png")
        .view(0, 0, 100, 100)
        .pixels()
        .filter(|(.., pixel)| (1..255).contains(&pixel[3]))
        .map(|(.., pixel)| pixel[0])
        .collect();
    assert!(edge.len() > 30 && edge.iter().all(|&red| red > 70), "an edge has the ball's colour, not black: {edge:?}");
    folder.succeeds("render ball.toml --poses 3 --background white -o out.png");
    assert_eq!(folder.image("out.png").get_pixel(1, 1).0, [255; 4]);
}

#[test]
fn a_sheet_has_a_labelled_cell_for_each_file_and_a_broken_one_stops_nothing() {
    let folder = crate::gallery::folder();
    let said =
        folder.succeeds("render clips --sheet --time 0.9 --size 400x400 --background transparent -o out.png").err;
    assert_mentions(&said, &["take3.BVH:2"]);
    let sheet = folder.image("out.png");
    let inked = |cell: u32, top: u32, height: u32| {
        sheet
            .view(cell % 2 * 200, cell / 2 * 200 + top, 200, height)
            .pixels()
            .filter(|(.., pixel)| pixel[3] > 127)
            .count()
    };
    assert_eq!([0, 1, 2].map(|cell| inked(cell, 10, 70) > 100), [true, false, true]);
    assert!((0..4).all(|cell| inked(cell, 187, 13) > 20), "each cell should have its name");
    folder.fails("render clips/take3.BVH clips/notes.txt --sheet -o out.png", 1, &["none of the 2 files"]);

    folder.succeeds("render clips --size 400x200 --show shapes --background transparent --time 0.5 -o grid.png");
    assert!(things(&folder.image("grid.png")).len() >= 2);
}

#[test]
fn the_copied_command_renders_the_picture_that_the_window_saves() {
    let folder = Folder::with(&[("my leg's.bvh", &leg_bvh(&LEG_ROWS))]);
    for (asset, frame) in
        [(open(&folder, "my leg's.bvh"), Some(1)), (skelview::formats::example("humanoid").unwrap(), None)]
    {
        let mut panels = Panels::new(asset);
        frame.into_iter().for_each(|frame| panels.editor().go_to_frame(frame));
        panels.editor().set_joint(7, -25.0);
        panels.editor().camera.orbit(-70.0, -12.0);
        ["axes", "View", "Light", "File"].into_iter().for_each(|label| panels.click(label));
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
