//! What the renderer does to save time, or to suit a device, changes no picture.

use skelview::glam::dvec2;
use skelview::math::Camera;
use skelview::render::{Snapshots, Target};
use skelview::scene::{Background, Document, Figure, Framing, Layer, Layers, RenderScene, Scene};

use crate::support::picture::{differing, seen_by, snapshots};

const SIZE: [u32; 2] = [320, 200];

fn humanoid(time: f64) -> Scene {
    let figure = Figure::new(skelview::formats::example("humanoid").unwrap());
    Scene::new(&Document::of(figure), time, Layers::from_iter([Layer::Shapes, Layer::Bones, Layer::Axes]))
}

fn framed(scene: &Scene) -> Camera {
    scene.camera(Framing::default(), &scene.outline(), dvec2(SIZE[0].into(), SIZE[1].into()))
}

fn on_its_floor(scene: &Scene, camera: Camera, size: [u32; 2]) -> RenderScene<'_> {
    RenderScene { ground: true, background: Background::default(), ..seen_by(scene, camera, size) }
}

#[test]
fn figures_that_are_drawn_in_a_box_of_their_own_lose_nothing() {
    let scene = humanoid(0.4);
    let whole_figure = framed(&scene);
    for share in [3.0, 1.0, 0.3, 0.05] {
        let shot = on_its_floor(&scene, Camera { distance: share * whole_figure.distance, ..whole_figure }, SIZE);
        let mut snapshots = snapshots();
        snapshots.renderer.culls = false;
        let plain = snapshots.take(&shot, SIZE).unwrap();
        snapshots.renderer.culls = true;
        // One sample of four may fall the other way.
        assert_eq!(differing(&snapshots.take(&shot, SIZE).unwrap(), &plain, 90), 0, "at {share}");
    }
}

#[test]
fn a_picture_does_not_depend_on_those_before_it() {
    let gpu = snapshots().renderer.gpu().clone();
    let camera = framed(&humanoid(0.0));
    let turned = Camera { theta: camera.theta + 5.0, ..camera };
    let mut used = Snapshots::new(&gpu);
    // The ground is kept while the camera rests.
    let dark = Background::default();
    let shots = [
        (0.0, camera, dark),
        (0.3, camera, dark),
        (0.6, camera, dark),
        (0.6, camera, Background::WHITE),
        (0.6, turned, dark),
    ];
    for (time, camera, background) in shots {
        let scene = humanoid(time);
        let shot = RenderScene { background, ..on_its_floor(&scene, camera, SIZE) };
        assert_eq!(differing(&used.take(&shot, SIZE).unwrap(), &Snapshots::new(&gpu).take(&shot, SIZE).unwrap(), 0), 0);
    }
}

#[test]
fn a_long_pass_is_submitted_in_pieces_and_gives_the_same_picture() {
    let gpu = snapshots().renderer.gpu().clone();
    let scene = humanoid(0.4);
    let shot = on_its_floor(&scene, framed(&scene), SIZE);
    let mut snapshots = Snapshots::new(&gpu);
    let whole = snapshots.take(&shot, SIZE).unwrap();
    snapshots.renderer.triangles_per_submission = 5000;
    let stats = snapshots.renderer.draw(&shot, &Target::new(&gpu, SIZE).unwrap()).unwrap();
    assert!(stats.submissions > 6 && stats.submissions as u64 >= stats.triangles / 5000, "{stats:?}");
    assert_eq!(differing(&snapshots.take(&shot, SIZE).unwrap(), &whole, 0), 0);
}

#[test]
fn tiles_join_with_no_seam() {
    // The wider is two tiles, which meet in the middle of the figure.
    let scene = humanoid(0.4);
    let [one, two] = [2040, 2060].map(|width| {
        let image = snapshots().take(&on_its_floor(&scene, framed(&scene), [width, 120]), [width, 120]).unwrap();
        image::imageops::crop_imm(&image, width / 2 - 60, 0, 120, 120).to_image()
    });
    assert!(differing(&one, &two, 8) < 30, "{}", differing(&one, &two, 8));
}
