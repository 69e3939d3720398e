//! Rows of poses and contact sheets.

use image::{GenericImageView, RgbaImage};

use crate::films::BALL;
use crate::support::command::Folder;
use crate::support::picture::extent;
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

/// A box that is 0.2 wide, 1 long and 0.5 high, faces −Y, and goes `metres` along x.
fn plank(metres: f64) -> String {
    BALL.replace("sphere = 0.4", "box = [0.2, 1, 0.5]")
        .replace("x = -2", "x = 0")
        .replace("x = 2", &format!("x = {metres}"))
}

#[test]
fn every_pose_of_a_long_row_is_seen_from_the_same_side_and_has_its_shadow() {
    let folder = Folder::with(&[("plank.toml", &plank(3.0))]);
    folder.succeeds("render plank.toml --poses 90 --theta -90 --background transparent --size 2000x50 -o out.png");
    let image = folder.image("out.png");
    let planks = things(&image);
    let widths: Vec<u32> = planks.iter().map(|plank| plank.1 - plank.0).collect();
    assert!(widths.len() == 90 && widths.iter().all(|width| width.abs_diff(widths[45]) <= 1), "{widths:?}");
    for left in [planks[0].0, planks[89].0] {
        let end = image.view(left, 0, 20, 50);
        assert!(end.pixels().any(|(.., pixel)| (20..100).contains(&pixel[3]) && pixel[0] == 0), "no shadow at {left}");
    }
}

#[test]
fn a_row_shows_a_figure_side_on_to_its_travel_or_else_to_its_length() {
    // The camera is 10° short of side on, and 12° above level.
    let (sin, cos) = 10_f64.to_radians().sin_cos();
    for (metres, across, deep) in [(0.5, 0.2, 1.0), (0.01, 1.0, 0.2)] {
        let folder = Folder::with(&[("plank.toml", &plank(metres))]);
        folder.succeeds("render plank.toml --poses 2 --frames 0..21 --show shapes --background transparent --size 900x200 -o out.png");
        let image = folder.image("out.png");
        let ([_, top, _, bottom], (left, right, _)) = (extent(&image), things(&image)[0]);
        let height = 0.5 * 12_f64.to_radians().cos() + (deep * cos + across * sin) * 12_f64.to_radians().sin();
        let seen = f64::from(right - left + 1) / f64::from(bottom - top);
        assert!((seen - (across * cos + deep * sin) / height).abs() < 0.05, "{seen} for {metres} m");
    }
}

#[test]
fn a_sheet_keeps_to_each_clips_own_frames_and_leaves_a_robots_meshes_out() {
    let robot =
        r#"<robot><link name="a"><visual><geometry><mesh filename="gone.stl"/></geometry></visual></link></robot>"#;
    let folder = Folder::with(&[("all/ball.toml", BALL), ("all/arm/r.urdf", robot), ("all/arm/meshes/part.glb", "")]);
    let said = folder.succeeds("render all --sheet --frames 30.. --size 200x100 -o out.png").err;
    assert_mentions(&said, &["r.urdf", "gone.stl"]);
    assert_eq!(said.lines().count(), 1, "{said}");
}

#[test]
fn a_sheet_has_a_labelled_cell_for_each_file_and_a_broken_one_stops_nothing() {
    let folder = crate::several_files::folder();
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
