//! A view's picture, drawn again only when it would differ.

use std::time::Duration;

use glam::DVec2;
use web_time::Instant;

use crate::Result;
use crate::app::governor::{Governor, Level};
use crate::app::timing::{TimedDraw, timed_draw};
use crate::render::{Gpu, OverlayPainter, Renderer, Target};
use crate::scene::{Fingerprint, RenderScene};

/// A picture that was drawn coarsely is drawn at its best once it has been still this long.
const SETTLE: Duration = Duration::from_millis(200);

pub struct ViewTexture {
    pub id: egui::TextureId,
    target: Target,
    /// The last target of another scale. Making one whenever things start or stop moving would be a hitch.
    spare: Option<Target>,
    governor: Governor,
    /// Of the picture in the target.
    pub level: Level,
    contents: Option<(Fingerprint, DVec2)>,
    hovered_node: Option<usize>,
    /// If set, each draw waits for the GPU, and leaves its times here.
    pub timing: Option<TimedDraw>,
    refine_at: Option<Instant>,
}

impl ViewTexture {
    pub fn new(gpu: &Gpu, painter: &mut OverlayPainter) -> Result<Self> {
        let target = Target::for_window(gpu, [1, 1])?;
        Ok(Self {
            id: painter.egui.register_native_texture(&gpu.device, &target.color, wgpu::FilterMode::Nearest),
            target,
            spare: None,
            // On a software driver, scaling a picture up costs more than drawing it smaller saves.
            governor: Governor::new(!gpu.is_software()),
            level: Governor::BEST,
            contents: None,
            hovered_node: None,
            timing: None,
            refine_at: None,
        })
    }

    pub fn texture(&self) -> &wgpu::Texture {
        self.target.color.texture()
    }

    /// Starts a frame's timing afresh. A still picture is drawn once more, so that there is something to show.
    pub fn set_timed(&mut self, is_timed: bool) {
        if is_timed && self.timing.is_none() {
            self.contents = None;
        }
        self.timing = if is_timed { Some(TimedDraw::default()) } else { None };
    }

    /// Whether the texture is smaller than its place in the window.
    pub fn is_scaled(&self) -> bool {
        self.level.scale < 1.0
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
        let is_moving = contents != self.contents;
        let hovered_node = scene.objects.iter().find_map(|object| object.hover);
        let is_due_for_refining = self.refine_at.is_some_and(|time| Instant::now() >= time);
        if !is_moving && self.hovered_node == hovered_node && !is_due_for_refining {
            return Ok(self.refine_at);
        }

        let gpu = renderer.gpu().clone();
        self.refine_at = None;
        self.prepare(&gpu, size, if is_moving { self.governor.level() } else { Governor::BEST }, painter)?;
        scene.quality = self.level.quality;
        let is_timed = self.timing.is_some() || is_due_for_refining || (is_moving && self.governor.wants_timing());
        let time = self.draw(&scene, renderer, is_timed)?;
        if is_moving {
            self.governor.add_moving(time);
        } else if let Some(time) = time {
            self.governor.add_still(time);
        }
        if self.level != Governor::BEST {
            self.refine_at = Some(Instant::now() + SETTLE);
        }
        self.contents = contents;
        self.hovered_node = hovered_node;
        Ok(self.refine_at)
    }

    /// If it `is_timed`, gives the time of the drawing alone, since no level makes posing or uploading quicker.
    fn draw(&mut self, scene: &RenderScene, renderer: &mut Renderer, is_timed: bool) -> Result<Option<Duration>> {
        if !is_timed {
            renderer.draw(scene, &self.target)?;
            return Ok(None);
        }
        let timed = timed_draw(renderer, scene, &self.target)?;
        if let Some(timing) = &mut self.timing {
            *timing = timed;
        }
        Ok(Some(timed.draw))
    }

    /// Makes the target suit `level`, for a place of `size` pixels.
    fn prepare(&mut self, gpu: &Gpu, size: DVec2, level: Level, painter: &mut OverlayPainter) -> Result<()> {
        let longest = gpu.device.limits().max_texture_dimension_2d;
        let size = (size * level.scale).to_array().map(|side| (side as u32).clamp(1, longest));
        let is_another_scale = level.scale != self.level.scale;
        self.level = level;
        if size == self.target.size() {
            return Ok(());
        }
        let target = match self.spare.take() {
            Some(spare) if spare.size() == size => spare,
            _ => Target::for_window(gpu, size)?,
        };
        let last = std::mem::replace(&mut self.target, target);
        if is_another_scale {
            self.spare = Some(last);
        }
        let filter = if self.is_scaled() { wgpu::FilterMode::Linear } else { wgpu::FilterMode::Nearest };
        painter.egui.update_egui_texture_from_wgpu_texture(&gpu.device, &self.target.color, filter, self.id);
        Ok(())
    }
}
