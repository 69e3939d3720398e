//! A view's picture, drawn again only when it would differ.

use std::time::{Duration, Instant};

use glam::DVec2;

use crate::Result;
use crate::app::timing::{TimedDraw, timed_draw};
use crate::render::{Gpu, OverlayPainter, Renderer, Target};
use crate::scene::{Fingerprint, Quality, RenderScene};

/// A software driver draws fast while things move, and at its best once they have been still this long.
const SETTLE: Duration = Duration::from_millis(200);

pub struct ViewTexture {
    pub id: egui::TextureId,
    target: Target,
    contents: Option<(Fingerprint, DVec2)>,
    hovered_node: Option<usize>,
    /// If set, each draw waits for the GPU, and leaves its times here.
    pub timing: Option<TimedDraw>,
    refine_at: Option<Instant>,
}

impl ViewTexture {
    pub fn new(gpu: &Gpu, painter: &mut OverlayPainter) -> Result<Self> {
        let target = Target::new(gpu, [1, 1])?;
        let id = painter.egui.register_native_texture(&gpu.device, &target.color, wgpu::FilterMode::Nearest);
        Ok(Self { id, target, contents: None, hovered_node: None, timing: None, refine_at: None })
    }

    pub fn texture(&self) -> &wgpu::Texture {
        self.target.color.texture()
    }

    /// Returns the time at which it wants to be called again, if it does.
    pub fn update(
        &mut self,
        mut scene: RenderScene,
        size: DVec2,
        renderer: &mut Renderer,
        painter: &mut OverlayPainter,
    ) -> Result<Option<Instant>> {
        let contents = Some((scene.fingerprint(), size));
        let has_changed = contents != self.contents;
        let hovered_node = scene.objects.iter().find_map(|object| object.hover);
        let is_due_for_refining = self.refine_at.is_some_and(|time| Instant::now() >= time);
        if !has_changed && self.hovered_node == hovered_node && !is_due_for_refining {
            return Ok(self.refine_at);
        }

        let gpu = renderer.gpu().clone();
        self.resize(&gpu, size, painter)?;
        self.refine_at = None;
        if has_changed && gpu.is_software() {
            scene.quality = Quality::Fast;
        }
        if self.timing.is_some() {
            self.timing = Some(timed_draw(renderer, &scene, &self.target)?);
        } else {
            renderer.draw(&scene, &self.target)?;
        }
        if scene.quality == Quality::Fast {
            self.refine_at = Some(Instant::now() + SETTLE);
        }
        self.contents = contents;
        self.hovered_node = hovered_node;
        Ok(self.refine_at)
    }

    fn resize(&mut self, gpu: &Gpu, size: DVec2, painter: &mut OverlayPainter) -> Result<()> {
        let size = size.to_array().map(|side| (side as u32).min(gpu.device.limits().max_texture_dimension_2d));
        if size != self.target.size() {
            self.target = Target::new(gpu, size)?;
            let filter = wgpu::FilterMode::Nearest;
            painter.egui.update_egui_texture_from_wgpu_texture(&gpu.device, &self.target.color, filter, self.id);
        }
        Ok(())
    }
}
