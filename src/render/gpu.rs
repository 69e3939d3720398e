//! The adapter and the device.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::{Arc, Mutex, PoisonError};

use crate::{Error, Result};

const NO_DRIVER: &str = "no graphics driver was found. On Debian or Ubuntu, run \
    `sudo apt-get install mesa-vulkan-drivers libvulkan1`, which also works with no GPU. \
    Elsewhere, install or update your Vulkan, Metal or Direct3D 12 driver";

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

    /// The fastest device that can draw to `surface`. With none, the error says what to install.
    pub fn new(instance: &wgpu::Instance, surface: Option<&wgpu::Surface>) -> Result<Self> {
        let options = wgpu::RequestAdapterOptions {
            power_preference: wgpu::PowerPreference::from_env().unwrap_or(wgpu::PowerPreference::HighPerformance),
            compatible_surface: surface,
            ..Default::default()
        };
        let adapter = pollster::block_on(instance.request_adapter(&options)).map_err(|_| Self::no_driver())?;
        if !adapter.get_downlevel_capabilities().flags.contains(wgpu::DownlevelFlags::VERTEX_STORAGE) {
            return Err(Self::no_driver());
        }
        let descriptor = wgpu::DeviceDescriptor { required_limits: adapter.limits(), ..Default::default() };
        let (device, queue) = pollster::block_on(adapter.request_device(&descriptor))
            .map_err(|error| Error::new(format!("the graphics driver would not start: {error}")))?;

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
        Ok(Self { adapter, device, queue, storage_limit: storage_limit as usize, fault })
    }

    pub(crate) fn no_driver() -> Error {
        Error::new(NO_DRIVER)
    }

    pub(super) fn failure(cause: &dyn std::fmt::Display) -> Error {
        Error::new(format!("the graphics driver failed: {cause}"))
    }

    /// The adapter's name, as its driver gives it.
    pub fn name(&self) -> String {
        self.adapter.get_info().name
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
