//! A view's picture, drawn again only when it would differ.

use std::time::{Duration, Instant};

use glam::DVec2;

use crate::Result;
use crate::app::bench::timed_draw;
use crate::render::{DrawStats, Gpu, OverlayPainter, Quality, RenderScene, Renderer, Target};
use crate::scene::Fingerprint;

/// A software driver draws fast while things move, and at its best once they have been still this long.
const SETTLE: Duration = Duration::from_millis(200);

pub struct ViewTexture {
    pub id: egui::TextureId,
    target: Target,
    contents: Option<(Fingerprint, DVec2)>,
    hover: Option<usize>,
    /// If set, each draw waits for the GPU, and leaves here the times of posing, uploading and drawing.
    pub timing: Option<([Duration; 3], DrawStats)>,
    refine_at: Option<Instant>,
}

impl ViewTexture {
    pub fn new(gpu: &Gpu, painter: &mut OverlayPainter) -> Self {
        let target = Target::new(gpu, [1, 1]);
        let id = painter.egui.register_native_texture(&gpu.device, &target.color, wgpu::FilterMode::Nearest);
        Self { id, target, contents: None, hover: None, timing: None, refine_at: None }
    }

    pub fn texture(&self) -> &wgpu::Texture {
        self.target.color.texture()
    }

    /// Returns the time at which it wants to be called again, if it does.
    pub fn update(
        &mut self,
        shot: RenderScene,
        size: DVec2,
        renderer: &mut Renderer,
        painter: &mut OverlayPainter,
    ) -> Result<Option<Instant>> {
        let gpu = renderer.gpu().clone();
        let contents = Some((shot.fingerprint(), size));
        let has_changed = contents != self.contents;
        let hover = shot.parts.first().and_then(|part| part.hover);
        if !has_changed && self.hover == hover && self.refine_at.is_none_or(|time| Instant::now() < time) {
            return Ok(self.refine_at);
        }

        let size = size.to_array().map(|side| (side as u32).min(gpu.device.limits().max_texture_dimension_2d));
        if size != self.target.size() {
            self.target = Target::new(&gpu, size);
            painter.egui.update_egui_texture_from_wgpu_texture(
                &gpu.device,
                &self.target.color,
                wgpu::FilterMode::Nearest,
                self.id,
            );
        }
        let quality = if has_changed && gpu.is_software() { Quality::Fast } else { Quality::Best };
        let shot = RenderScene { quality, ..shot };
        match &mut self.timing {
            Some(timing) => *timing = timed_draw(renderer, &shot, &self.target)?,
            None => _ = renderer.draw(&shot, &self.target)?,
        }
        (self.contents, self.hover) = (contents, hover);
        self.refine_at = (quality == Quality::Fast).then(|| Instant::now() + SETTLE);
        Ok(self.refine_at)
    }
}
