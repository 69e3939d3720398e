//! The adapter and the device.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::{Arc, Mutex, PoisonError};

use super::adapters::{Adapters, describe};
use super::tables::{ENTRY_BYTES, TABLE_WIDTH};
use super::target::{COLOR_FORMAT, DEPTH_FORMAT, SAMPLES_AT_BEST};
use crate::error::bail;
use crate::{Error, Result};

/// A graphics device. Its faults come back as errors, and never as panics.
#[derive(Debug, Clone)]
pub struct Gpu {
    /// The card, or the software driver.
    pub adapter: wgpu::Adapter,
    /// With the limits of WebGL2, but for the sizes of textures and buffers, so that nothing can come to need more.
    pub device: wgpu::Device,
    /// The device's one queue.
    pub queue: wgpu::Queue,
    /// The most bytes of matrices that one texture can hold. A larger crowd is split.
    pub table_limit: usize,
    fault: Arc<Mutex<Option<String>>>,
}

impl Gpu {
    /// A device for pictures with no window.
    #[cfg(not(target_family = "wasm"))]
    pub fn headless() -> Result<Self> {
        Self::new(&wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env()), None)
    }

    /// A device for pictures. It is WebGL2's, since WebGPU gives pixels back only to code that returns to the browser.
    #[cfg(target_family = "wasm")]
    pub fn headless() -> Result<Self> {
        let canvas = web_sys::OffscreenCanvas::new(1, 1).map_err(|_| Error::new("this browser has no spare canvas"))?;
        let target = wgpu::SurfaceTarget::OffscreenCanvas(canvas);
        // WebGL2 answers at once, so nothing is waited for.
        let started = pollster::block_on(Self::in_browser(wgpu::Backends::GL, Some(target)));
        started.map(|(_, gpu)| gpu).map_err(|error| Error::new(format!("pictures need WebGL2, and {error}")))
    }

    /// A device of WebGPU, or of WebGL2, which must be given its canvas.
    #[cfg(target_family = "wasm")]
    pub(crate) async fn in_browser(
        backends: wgpu::Backends,
        canvas: Option<wgpu::SurfaceTarget<'static>>,
    ) -> Result<(wgpu::Instance, Self)> {
        let mut descriptor =
            wgpu::InstanceDescriptor { backends, ..wgpu::InstanceDescriptor::new_without_display_handle() };
        // WebGL2's fences are signalled only between frames, and its reads wait by themselves.
        descriptor.backend_options.gl.fence_behavior = wgpu::GlFenceBehavior::AutoFinish;
        let instance = wgpu::Instance::new(descriptor);
        let surface = canvas.map(|canvas| instance.create_surface(canvas)).transpose();
        let surface = surface.map_err(|_| Error::new("it is turned off or missing"))?;
        let options = wgpu::RequestAdapterOptions { compatible_surface: surface.as_ref(), ..Default::default() };
        let adapter = instance.request_adapter(&options).await.map_err(|_| Error::new("it has no adapter"))?;
        Ok((instance, Self::start(&adapter).await?))
    }

    /// A device on the best adapter that works, and that can draw to `surface`. Cards come before software, and
    /// OpenGL after the other backends. With none, the error says why each adapter failed and what to install.
    pub fn new(instance: &wgpu::Instance, surface: Option<&wgpu::Surface>) -> Result<Self> {
        Adapters::of(instance)?.start(|adapter| Self::on_adapter(adapter, surface))
    }

    pub(crate) fn on_adapter(adapter: &wgpu::Adapter, surface: Option<&wgpu::Surface>) -> Result<Self> {
        if surface.is_some_and(|surface| !adapter.is_surface_supported(surface)) {
            bail!("it cannot draw to this window");
        }
        pollster::block_on(Self::start(adapter))
    }

    async fn start(adapter: &wgpu::Adapter) -> Result<Self> {
        check_needs(adapter)?;
        let least = wgpu::Limits::downlevel_webgl2_defaults().using_resolution(adapter.limits());
        let required_limits = wgpu::Limits { max_buffer_size: adapter.limits().max_buffer_size, ..least };
        let descriptor = wgpu::DeviceDescriptor { required_limits, ..Default::default() };
        let (device, queue) = adapter
            .request_device(&descriptor)
            .await
            .map_err(|error| Error::new(format!("its driver would not start: {error}")))?;

        // wgpu's own handlers panic. These keep the first fault for `check`.
        let fault = Arc::new(Mutex::new(None));
        let keep = {
            let fault = fault.clone();
            move |text: String| {
                fault.lock().unwrap_or_else(PoisonError::into_inner).get_or_insert(text);
            }
        };
        let keep_loss = keep.clone();
        device.on_uncaptured_error(Arc::new(move |error: wgpu::Error| keep(error.to_string())));
        device.set_device_lost_callback(move |_, cause| keep_loss(format!("the device was lost. {cause}")));
        let limits = device.limits();
        let row_bytes = (TABLE_WIDTH * ENTRY_BYTES) as u64;
        let rows = u64::from(limits.max_texture_dimension_2d).min(limits.max_buffer_size / row_bytes);
        Ok(Self { adapter: adapter.clone(), device, queue, table_limit: (rows * row_bytes) as usize, fault })
    }

    pub(super) fn failure(cause: &dyn std::fmt::Display) -> Error {
        Error::new(format!("the graphics driver failed: {cause}"))
    }

    /// The adapter's name, as its driver gives it.
    pub fn name(&self) -> String {
        self.adapter.get_info().name
    }

    /// Its name with its backend, such as `Intel UHD 620 (Vulkan)`.
    pub fn description(&self) -> String {
        describe(&self.adapter.get_info())
    }

    /// True where the processor does the drawing.
    pub fn is_software(&self) -> bool {
        self.adapter.get_info().device_type == wgpu::DeviceType::Cpu
    }

    /// Fails if the device has reported a fault.
    pub fn check(&self) -> Result<()> {
        match &*self.fault.lock().unwrap_or_else(PoisonError::into_inner) {
            Some(fault) => Err(Self::failure(&fault.trim())),
            None => Ok(()),
        }
    }

    /// Blocks until all submitted work is done.
    pub fn wait(&self) -> Result<()> {
        self.wait_for(None)
    }

    /// The same, up to one submission if that is given.
    pub(super) fn wait_for(&self, submission_index: Option<wgpu::SubmissionIndex>) -> Result<()> {
        let wait = wgpu::PollType::Wait { submission_index, timeout: None };
        let waited = catch_unwind(AssertUnwindSafe(|| self.device.poll(wait)));
        self.check()?;
        match waited {
            Ok(Ok(_)) => Ok(()),
            Ok(Err(error)) => Err(Self::failure(&error)),
            Err(panic) => resume_unwind(panic),
        }
    }

    /// Some calls of wgpu and egui panic on a lost device. Such a panic in `work` becomes the device's error.
    pub(crate) fn guarded<T>(&self, work: impl FnOnce() -> Result<T>) -> Result<T> {
        match catch_unwind(AssertUnwindSafe(work)) {
            Ok(outcome) => outcome,
            Err(panic) => {
                self.wait()?;
                resume_unwind(panic)
            }
        }
    }
}

/// The renderer needs what OpenGL ES 3.0 and WebGL2 promise, and multisampling.
fn check_needs(adapter: &wgpu::Adapter) -> Result<()> {
    check_limits(&adapter.limits())?;
    for format in [COLOR_FORMAT, DEPTH_FORMAT] {
        if !adapter.get_texture_format_features(format).flags.sample_count_supported(SAMPLES_AT_BEST) {
            bail!("it has no {SAMPLES_AT_BEST}x multisampling of {format:?}");
        }
    }
    Ok(())
}

fn check_limits(limits: &wgpu::Limits) -> Result<()> {
    let mut outcome = Ok(());
    wgpu::Limits::downlevel_webgl2_defaults().check_limits_with_fail_fn(limits, true, |name, needed, own| {
        outcome = Err(Error::new(format!("its {name} is {own}, and {needed} is needed")));
    });
    outcome
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_limits_of_webgl2_are_enough_and_a_lower_one_is_named() {
        let enough = wgpu::Limits::downlevel_webgl2_defaults();
        assert!(check_limits(&enough).is_ok());
        let error = check_limits(&wgpu::Limits { max_texture_dimension_2d: 1024, ..enough }).unwrap_err();
        assert_eq!(error.message, "its max_texture_dimension_2d is 1024, and 2048 is needed");
    }
}
