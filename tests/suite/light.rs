//! Figures read on any background, and stand on their floor.

use image::RgbaImage;
use skelview::glam::dvec3;
use skelview::math::Camera;
use skelview::scene::{Background, Document, Figure, Layer, Layers, Layout, RenderScene, Scene};

use crate::support::picture::{flat_front, scene_at_rest, seen_by, shapes, snapshots};
use crate::support::{read, rig};

fn on(background: Background, scene: &Scene, camera: Camera, size: [u32; 2], ground: bool) -> RgbaImage {
    snapshots().take(&RenderScene { background, ground, ..seen_by(scene, camera, size) }, size).unwrap()
}

#[test]
fn the_outline_of_a_black_ball_reads_on_the_dark_background_and_a_white_one_on_white() {
    for (color, background) in [("#000000", Background::default()), ("#ffffff", Background::WHITE)] {
        let ball = shapes(&format!("{{ sphere = 1, color = \"{color}\" }}"));
        let image = on(background, &ball, flat_front(), [200, 200], false);
        for degrees in (0..360).step_by(15) {
            let (sin, cos) = f64::from(degrees).to_radians().sin_cos();
            let [inside, outside] = [48.5, 53.0]
                .map(|radius| image.get_pixel((100.0 + radius * cos) as u32, (100.0 + radius * sin) as u32)[1]);
            assert!(inside.abs_diff(outside) >= 12, "{color} at {degrees}° is {inside}, beside {outside}");
        }
    }
}

#[test]
fn a_white_ball_is_nowhere_burnt_out() {
    let image = on(Background::WHITE, &shapes("{ sphere = 1, color = \"#ffffff\" }"), flat_front(), [200, 200], false);
    let is_inside = |x: u32, y: u32| f64::from(x.abs_diff(100)).hypot(y.abs_diff(100).into()) < 48.0;
    assert!(image.enumerate_pixels().all(|(x, y, pixel)| !is_inside(x, y) || pixel[1] < 245));
}

#[test]
fn the_floor_darkens_at_the_foot_of_what_stands_on_it_and_not_of_what_floats() {
    // In front of the post, where the key light casts no shadow. The tall post sets the figure's size.
    let floor_in_front = |height: f64| {
        let post = |x: f64, z: f64| format!("{{ box = [0.2, 0.2, 2], steps = [{{ translate = [{x}, 0, {z}] }}] }}");
        let scene = shapes(&format!("{}, {}", post(0.0, 1.0 + height), post(1.5, 1.0)));
        let from_above = Camera { phi: 0.0, distance: 0.5, ..flat_front() };
        on(Background::WHITE, &scene, from_above, [200, 200], true).get_pixel(106, 123)[1]
    };
    assert!(floor_in_front(0.0) + 15 < floor_in_front(0.5), "{} {}", floor_in_front(0.0), floor_in_front(0.5));
}

#[test]
fn shadows_in_a_long_row_are_as_sharp_as_in_a_short_one() {
    let plate = |index: usize| {
        let node = format!("[[node]]\nname = \"n\"\nsteps = [{{ translate = [{}, 0, 0.5] }}]", 2 * index);
        Figure::new(rig(&format!("up = \"z\"\n{node}\nshapes = [{{ box = [1, 0.02, 1] }}]")))
    };
    // The steepest change of the floor's shade, along the row and just behind it.
    let sharpness = |figures: usize| {
        let document = Document::new((0..figures).map(plate).collect(), Layout::Together).unwrap();
        let scene = Scene::new(&document, 0.0, Layers::from_iter([Layer::Shapes]));
        let bounds = scene.environment().bounds;
        let size = [(50.0 * (bounds.size().x + 1.0)) as u32, 100];
        let target = dvec3(bounds.centre().x, bounds.centre().y, 0.0);
        let camera = Camera { target, phi: 0.0, distance: 1.0, ..flat_front() };
        let shot =
            RenderScene { background: Background::WHITE, ground: true, grid: false, ..seen_by(&scene, camera, size) };
        let image = snapshots().take(&shot, size).unwrap();
        (1..size[0]).map(|x| image.get_pixel(x, 46)[1].abs_diff(image.get_pixel(x - 1, 46)[1])).max().unwrap()
    };
    let (short, long) = (sharpness(2), sharpness(30));
    assert!(short > 15 && f64::from(long) > 0.8 * f64::from(short), "{long} against {short}");
}

#[test]
fn nearly_solid_glass_casts_a_shadow_and_clear_glass_does_not() {
    let floor_behind = |alpha: f64| {
        let plate = r#"<origin xyz="0 0 0.5"/><geometry><box size="1 0.02 1"/></geometry>"#;
        let glass = format!(r#"<material name="m"><color rgba="1 1 1 {alpha}"/></material>"#);
        let robot = read("a.urdf", format!(r#"<robot><link name="a"><visual>{plate}{glass}</visual></link></robot>"#));
        let from_above = Camera { phi: 0.0, ..flat_front() };
        on(Background::WHITE, &scene_at_rest(&robot), from_above, [200, 200], true).get_pixel(107, 92)[1]
    };
    assert!(floor_behind(0.9) + 30 < floor_behind(0.25));
}
