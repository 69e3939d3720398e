//! The adapter and the device.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::{Arc, Mutex, PoisonError};

use super::adapters::{Adapters, describe};
use super::target::{COLOR_FORMAT, DEPTH_FORMAT, samples};
use crate::error::bail;
use crate::scene::Quality;
use crate::{Error, Result};

/// No buffer is larger than this, whatever the driver allows.
const LARGEST_STORAGE_BYTES: u64 = 1 << 30;

/// A graphics device. Its faults come back as errors, and never as panics.
#[derive(Debug, Clone)]
pub struct Gpu {
    /// The card, or the software driver.
    pub adapter: wgpu::Adapter,
    /// With all the limits that the adapter has.
    pub device: wgpu::Device,
    /// The device's one queue.
    pub queue: wgpu::Queue,
    /// The most bytes that a shader can read from one buffer. A larger crowd is split.
    pub storage_limit: usize,
    fault: Arc<Mutex<Option<String>>>,
}

impl Gpu {
    /// A device for pictures with no window.
    pub fn headless() -> Result<Self> {
        Self::new(&wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env()), None)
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
        check_needs(adapter)?;
        let descriptor = wgpu::DeviceDescriptor { required_limits: adapter.limits(), ..Default::default() };
        let (device, queue) = pollster::block_on(adapter.request_device(&descriptor))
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
        let storage_limit =
            limits.max_storage_buffer_binding_size.min(limits.max_buffer_size).min(LARGEST_STORAGE_BYTES);
        Ok(Self { adapter: adapter.clone(), device, queue, storage_limit: storage_limit as usize, fault })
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
        let waited = catch_unwind(AssertUnwindSafe(|| self.device.poll(wgpu::PollType::wait_indefinitely())));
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
    if !adapter.get_downlevel_capabilities().flags.contains(wgpu::DownlevelFlags::VERTEX_STORAGE) {
        bail!("its vertex shaders cannot read storage buffers");
    }
    check_limits(&adapter.limits())?;
    let samples = samples(Quality::Best);
    for format in [COLOR_FORMAT, DEPTH_FORMAT] {
        if !adapter.get_texture_format_features(format).flags.sample_count_supported(samples) {
            bail!("it has no {samples}x multisampling of {format:?}");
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
