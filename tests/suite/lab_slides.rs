//! Pictures and films that are saved from the lab.

use image::RgbaImage;
use skelview::formats::Progress;
use skelview::glam::{DVec2, DVec3, dvec3};
use skelview::output::Writer;
use skelview::ui::ExportChoice;

use crate::films::gif;
use crate::support::command::Folder;
use crate::support::panels::Panels;
use crate::support::picture::differing;

fn saved(panels: &mut Panels, writer: &mut Writer) -> RgbaImage {
    let size = panels.editor().viewport.size.to_array().map(|side| side as u32);
    let choice = ExportChoice { size, ..ExportChoice::new(panels.editor(), "png") };
    writer.picture(&choice.request(panels.editor())).unwrap()
}

/// Whether any pixel within 2 of `place` passes the test.
fn has_near(image: &RgbaImage, place: DVec2, test: impl Fn([i32; 3]) -> bool) -> bool {
    let is_near = |x: u32, y: u32| place.distance(DVec2::new(x.into(), y.into())) < 2.5;
    image.enumerate_pixels().any(|(x, y, pixel)| is_near(x, y) && test([0, 1, 2].map(|channel| pixel[channel].into())))
}

fn is_yellow([r, g, b]: [i32; 3]) -> bool {
    r > b + 30 && g > b + 20
}

#[test]
fn a_picture_keeps_the_ghost_the_arrows_and_the_frustum() {
    let (mut panels, mut writer) = (Panels::example("pivot"), Writer::default());
    panels.editor().lab.reading_progress = 1.0;
    panels.settle();
    // After T(−1, −1), the plate's middle has gone from (1.45, 1.15), and its frame from the origin.
    let view = panels.editor().view();
    let [ghost, arrow] = [dvec3(0.7, 0.3, 0.06), dvec3(-0.9, -1.0, 0.0)].map(|point| view.pixel(point).unwrap());
    let is_red = |[r, g, b]: [i32; 3]| r > g + 40 && r > b + 40;
    let picture = saved(&mut panels, &mut writer);
    assert!(has_near(&picture, ghost, is_yellow) && has_near(&picture, arrow, is_red));

    panels.click("Projection tab");
    let picture = saved(&mut panels, &mut writer);
    let outside = panels.interface().outside.unwrap();
    let pixel = |point: DVec3| outside.observer.pixel(outside.display_from_view.project_point3(point)).unwrap();
    for corner in 0..4 {
        let on_far_edge = outside.frustum[4 + corner].lerp(outside.frustum[4 + (corner + 1) % 4], 0.3);
        assert!(has_near(&picture, pixel(on_far_edge), |color| color.iter().all(|&channel| channel > 100)));
    }

    panels.click("Viewer");
    panels.editor().viewport.camera = view.camera;
    panels.editor().viewport.size = view.size;
    assert!(!has_near(&saved(&mut panels, &mut writer), ghost, is_yellow));
}

#[test]
fn a_film_of_a_still_figure_plays_the_tabs_steps() {
    let (mut panels, folder) = (Panels::example("pivot"), Folder::new());
    let choice = ExportChoice { size: [96, 96], ..ExportChoice::new(panels.editor(), "gif") };
    let mut request = choice.request(panels.editor());
    if let skelview::output::Output::Render(options) = &mut request.output {
        options.fps = Some(2.5);
    }
    let notes = Writer::default().write(&request, &folder.path("steps.gif"), &Progress::default()).unwrap();
    let (frames, seconds) = gif(&folder, "steps.gif");
    assert!(notes.is_empty() && (seconds - 4.8).abs() < 0.05, "{notes:?} {seconds}");
    assert!(differing(&frames[0], frames.last().unwrap(), 20) > 50);
}
