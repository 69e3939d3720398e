//! Pictures from the real renderer. With no adapter, these fail.

use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};

use image::RgbaImage;
use skelview::glam::{DVec2, dvec2};
use skelview::math::Camera;
use skelview::render::{Gpu, Snapshots};
use skelview::rig::{Asset, Edits};
use skelview::scene::{Background, Document, Figure, Layer, Layers, PosedRig, RenderScene, Scene};

pub fn snapshots() -> MutexGuard<'static, Snapshots> {
    static SNAPSHOTS: LazyLock<Mutex<Snapshots>> =
        LazyLock::new(|| Mutex::new(Snapshots::new(&Gpu::headless().unwrap())));
    SNAPSHOTS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The shapes of one figure at the start of its clip.
pub fn scene_of(figure: Figure) -> Scene {
    Scene::new(&Document::of(figure), 0.0, Layers::from_iter([Layer::Shapes]))
}

pub fn scene_in_pose(asset: &Asset, edits: Edits) -> Scene {
    let mut figure = Figure::new(asset.clone());
    figure.set_clip(None).unwrap();
    figure.set_edits(edits).unwrap();
    scene_of(figure)
}

pub fn scene_at_rest(asset: &Asset) -> Scene {
    scene_in_pose(asset, Edits::new())
}

/// One node with these shapes, in a rig file's words. Z is up.
pub fn shapes(shapes: &str) -> Scene {
    scene_at_rest(&super::rig(&format!("up = \"z\"\n[[node]]\nname = \"n\"\nshapes = [{shapes}]")))
}

/// From −Y, with x to the right and z up, and 50 pixels a metre in a picture 200 high.
pub fn flat_front() -> Camera {
    Camera { theta: -90.0, phi: 90.0, distance: 2.0, fov: 90.0, orthographic: true, ..Camera::default() }
}

pub fn first(scene: &Scene) -> &PosedRig {
    scene.figure(0).unwrap()
}

/// On a transparent background.
pub fn seen_by(scene: &Scene, camera: Camera, size: [u32; 2]) -> RenderScene<'_> {
    let view = scene.environment().view(&camera, dvec2(size[0].into(), size[1].into()));
    RenderScene { background: Background::Transparent, ..scene.render_scene(&view) }
}

pub fn draw(scene: &Scene, camera: Camera, size: [u32; 2]) -> RgbaImage {
    snapshots().take(&seen_by(scene, camera, size), size).unwrap()
}

/// The centre of what is drawn, weighted by cover. A pixel's centre is at a half.
#[track_caller]
pub fn centroid(image: &RgbaImage) -> DVec2 {
    let weighted =
        image.enumerate_pixels().map(|(x, y, pixel)| dvec2(x.into(), y.into()).extend(1.0) * f64::from(pixel[3]));
    let sum: skelview::glam::DVec3 = weighted.sum();
    assert!(sum.z > 0.0, "nothing was drawn");
    sum.truncate() / sum.z + 0.5
}

/// The box of the pixels that are mostly covered: left, top, right and bottom.
#[track_caller]
pub fn extent(image: &RgbaImage) -> [u32; 4] {
    let covered = image.enumerate_pixels().filter(|(.., pixel)| pixel[3] > 127).map(|(x, y, _)| [x, y, x + 1, y + 1]);
    covered.reduce(|a, b| [a[0].min(b[0]), a[1].min(b[1]), a[2].max(b[2]), a[3].max(b[3])]).expect("nothing was drawn")
}

/// The number of pixels that differ by more than `levels` in some channel.
pub fn differing(a: &RgbaImage, b: &RgbaImage, levels: u8) -> usize {
    a.pixels().zip(b.pixels()).filter(|(a, b)| a.0.iter().zip(b.0).any(|(a, b)| a.abs_diff(b) > levels)).count()
}
