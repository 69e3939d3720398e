//! Pictures from the real renderer. With no adapter, these fail.

use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};

use image::RgbaImage;
use skelview::glam::{DVec2, dvec2};
use skelview::math::Camera;
use skelview::render::{Gpu, RenderScene, Renderer, snapshot};
use skelview::rig::Asset;
use skelview::scene::{Animation, Background, DrawList, Layer, PosedRig};

pub fn renderer() -> MutexGuard<'static, Renderer> {
    static RENDERER: LazyLock<Mutex<Renderer>> = LazyLock::new(|| Mutex::new(Renderer::new(&Gpu::headless().unwrap())));
    RENDERER.lock().unwrap_or_else(PoisonError::into_inner)
}

pub fn scene_at_rest(asset: &Asset) -> PosedRig {
    PosedRig::new(Animation { rig: asset.rig.clone(), clip: None, placement: asset.placement, figures: 1 })
}

/// The shapes alone, on a transparent background.
pub fn draw(scene: &PosedRig, camera: Camera, size: [u32; 2]) -> RgbaImage {
    let list = DrawList::of_figure(scene, [Layer::Shapes].into_iter().collect());
    let shot = RenderScene::new(scene, vec![&list], &scene.view(&camera, dvec2(size[0].into(), size[1].into())));
    snapshot(&mut renderer(), &RenderScene { background: Background::Transparent, ..shot }, size, None).unwrap()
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
