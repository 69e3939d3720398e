//! The window's surface. It is mended while that can work, and fails once it plainly cannot.

use std::sync::Arc;
use std::time::Duration;

use web_time::Instant;
use wgpu::CurrentSurfaceTexture;
use winit::window::Window;

use crate::error::bail;
use crate::render::Gpu;
use crate::{Error, Result};

/// While a window is resized or moved to another screen, calls on its surface can fail and then recover. So it is given
/// up only after this many failures in a row, over this long.
const FEWEST_FAILURES: u32 = 5;
const PATIENCE_AT_FIRST: Duration = Duration::from_millis(700);
const PATIENCE_ONCE_WORKING: Duration = Duration::from_secs(5);

pub struct Swapchain {
    instance: wgpu::Instance,
    window: Arc<Window>,
    gpu: Gpu,
    surface: wgpu::Surface<'static>,
    pub format: wgpu::TextureFormat,
    /// The size that the surface is configured for, unless it must be configured again.
    configured: Option<[u32; 2]>,
    has_presented: bool,
    failures: Failures,
}

/// What comes of asking for a texture to draw on.
enum Attempt {
    Ready(wgpu::SurfaceTexture),
    /// Nothing is wrong, but nobody would see the frame.
    Unseen,
    Failed(String),
}

/// The tries that have failed since the last one that did not.
#[derive(Default)]
struct Failures {
    since: Option<Instant>,
    count: u32,
}

impl Failures {
    /// Counts one more. True if that is too many.
    fn add(&mut self, now: Instant, patience: Duration) -> bool {
        self.count += 1;
        let since = *self.since.get_or_insert(now);
        self.count >= FEWEST_FAILURES && now - since >= patience
    }
}

fn new_surface(instance: &wgpu::Instance, window: &Arc<Window>) -> Result<wgpu::Surface<'static>> {
    let surface = instance.create_surface(window.clone());
    surface.map_err(|error| Error::new(format!("the window has no surface to draw on: {error}")))
}

impl Swapchain {
    /// Whether the device that `start` gives can really present is known only from the first frames.
    pub fn new(
        instance: &wgpu::Instance,
        window: Arc<Window>,
        start: impl FnOnce(&wgpu::Surface) -> Result<Gpu>,
    ) -> Result<Self> {
        let surface = new_surface(instance, &window)?;
        let gpu = start(&surface)?;
        // egui blends sRGB numbers, so the surface should not encode them again.
        let format = egui_wgpu::preferred_framebuffer_format(&surface.get_capabilities(&gpu.adapter).formats)
            .map_err(|_| Error::new("it has no pixel format for this window"))?;
        Ok(Self {
            instance: instance.clone(),
            window,
            gpu,
            surface,
            format,
            configured: None,
            has_presented: false,
            failures: Failures::default(),
        })
    }

    pub fn gpu(&self) -> &Gpu {
        &self.gpu
    }

    pub fn is_configured_for(&self, size: [u32; 2]) -> bool {
        self.configured == Some(size)
    }

    /// True once a frame has gone to the screen, and the surface has given another after it.
    pub fn has_presented(&self) -> bool {
        self.has_presented
    }

    /// The texture for the next frame, or nothing if it is worth trying again later.
    pub fn acquire(&mut self, size: [u32; 2]) -> Result<Option<wgpu::SurfaceTexture>> {
        let mut outcome = self.try_to_acquire(size)?;
        if matches!(outcome, Attempt::Failed(_)) {
            // That try has mended what it could.
            outcome = self.try_to_acquire(size)?;
        }
        if let Attempt::Failed(cause) = outcome {
            let patience = if self.has_presented { PATIENCE_ONCE_WORKING } else { PATIENCE_AT_FIRST };
            if self.failures.add(Instant::now(), patience) {
                bail!("it could not present to the window: {cause}");
            }
            return Ok(None);
        }
        self.failures = Failures::default();
        Ok(if let Attempt::Ready(frame) = outcome { Some(frame) } else { None })
    }

    fn try_to_acquire(&mut self, size: [u32; 2]) -> Result<Attempt> {
        if self.configured != Some(size) {
            self.configured = None;
            let fault = self.configure(size);
            self.gpu.wait()?;
            if let Some(fault) = fault {
                return Ok(Attempt::Failed(fault));
            }
            self.configured = Some(size);
        }
        if self.has_presented {
            return self.next_texture();
        }
        // wgpu does not report every failure to present, but the surface then refuses the next texture. The first
        // frame is blank, so that no fault in drawing is taken for one of the adapter.
        match self.next_texture()? {
            Attempt::Ready(blank) => self.gpu.queue.present(blank),
            refused => return Ok(refused),
        }
        self.gpu.check()?;
        let outcome = self.next_texture()?;
        self.has_presented = matches!(outcome, Attempt::Ready(_));
        Ok(outcome)
    }

    fn next_texture(&mut self) -> Result<Attempt> {
        let (texture, error) = self.catching(|| self.surface.get_current_texture());
        Ok(match texture {
            CurrentSurfaceTexture::Success(frame) => Attempt::Ready(frame),
            CurrentSurfaceTexture::Suboptimal(frame) => {
                self.configured = None;
                Attempt::Ready(frame)
            }
            CurrentSurfaceTexture::Occluded => Attempt::Unseen,
            // Wayland holds back the frames of a hidden window.
            CurrentSurfaceTexture::Timeout if self.has_presented => Attempt::Unseen,
            CurrentSurfaceTexture::Timeout => Attempt::Failed("no frame came in time".into()),
            CurrentSurfaceTexture::Outdated => {
                self.configured = None;
                Attempt::Failed("the swapchain was always out of date".into())
            }
            CurrentSurfaceTexture::Lost | CurrentSurfaceTexture::Validation => {
                self.gpu.wait()?;
                self.surface = new_surface(&self.instance, &self.window)?;
                self.configured = None;
                Attempt::Failed(error.unwrap_or("the surface was lost".into()))
            }
        })
    }

    /// Gives the fault, if there is one.
    fn configure(&self, size: [u32; 2]) -> Option<String> {
        let Gpu { adapter, device, .. } = &self.gpu;
        let [width, height] = size.map(|side| side.min(device.limits().max_texture_dimension_2d));
        let Some(usual) = self.surface.get_default_config(adapter, width, height) else {
            return Some("the surface does not suit the adapter".into());
        };
        let config = wgpu::SurfaceConfiguration {
            usage: usual.usage | (self.surface.get_capabilities(adapter).usages & wgpu::TextureUsages::COPY_DST),
            format: self.format,
            // The one mode that every driver has, and that never tears.
            present_mode: wgpu::PresentMode::Fifo,
            ..usual
        };
        let error = self.catching(|| self.surface.configure(device, &config)).1?;
        Some(format!("no swapchain could be made ({error})"))
    }

    /// Gives the call's result and the root cause of its error, which is then not a fault of the device.
    fn catching<T>(&self, call: impl FnOnce() -> T) -> (T, Option<String>) {
        // WebGPU tells of errors only after the frame.
        if cfg!(target_family = "wasm") {
            return (call(), None);
        }
        let scope = self.gpu.device.push_error_scope(wgpu::ErrorFilter::Validation);
        let result = call();
        let last_line = |error: wgpu::Error| error.to_string().trim().lines().last().unwrap_or_default().trim().into();
        (result, pollster::block_on(scope.pop()).map(last_line))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn giving_up_takes_both_time_and_tries() {
        let start = Instant::now();
        let first_too_many = |gap_ms: u64| {
            let mut failures = Failures::default();
            (0..).find(|index| failures.add(start + Duration::from_millis(index * gap_ms), Duration::from_secs(1)))
        };
        assert_eq!(first_too_many(10), Some(100), "a burst during a resize is forgiven");
        assert_eq!(first_too_many(60_000), Some(4), "so is one failure on each side of a sleep");
    }
}
