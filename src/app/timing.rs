//! Times the stages of drawing, for `skelview bench` and for the window's overlay.

use std::time::Duration;

use web_time::Instant;

use crate::Result;
use crate::render::{DrawStats, Renderer, Target};
use crate::scene::RenderScene;

#[derive(Clone, Copy, Default)]
pub struct TimedDraw {
    pub pose: Duration,
    pub upload: Duration,
    pub draw: Duration,
    pub stats: DrawStats,
}

/// Draws with a wait after each stage.
pub fn timed_draw(renderer: &mut Renderer, scene: &RenderScene, target: &Target) -> Result<TimedDraw> {
    let gpu = renderer.gpu().clone();
    let start = Instant::now();
    let mut pose = Duration::ZERO;
    let copies = renderer.write_matrices(scene, &mut |posing| {
        let start = Instant::now();
        posing();
        pose += start.elapsed();
    })?;
    gpu.queue.submit([copies]);
    gpu.wait()?;
    let uploaded = Instant::now();
    let stats = renderer.draw(scene, target)?;
    gpu.wait()?;
    Ok(TimedDraw { pose, upload: uploaded - start - pose, draw: uploaded.elapsed(), stats })
}
