//! The order in which graphics adapters are tried, and what became of each.

use std::collections::VecDeque;

use wgpu::{AdapterInfo, Backend, DeviceType, PowerPreference};

use crate::error::bail;
use crate::{Error, Result, words};

const DRIVER_ADVICE: &str = "On Debian or Ubuntu, run `sudo apt-get install mesa-vulkan-drivers libvulkan1`, \
    which also works with no GPU. Without root, run `conda install -c conda-forge mesa-lavapipe libvulkan-loader` in \
    the environment that skelview runs in. Elsewhere, install or update your Vulkan, Metal or Direct3D 12 driver";

/// Such as `Intel UHD 620 (Vulkan)`. One card is often several adapters, one for each backend.
pub(super) fn describe(info: &AdapterInfo) -> String {
    let backend = match info.backend {
        Backend::Vulkan => "Vulkan",
        Backend::Metal => "Metal",
        Backend::Dx12 => "Direct3D 12",
        Backend::Gl if cfg!(target_family = "wasm") => "WebGL2",
        Backend::Gl => "OpenGL",
        Backend::BrowserWebGpu => "WebGPU",
        Backend::Noop => "no backend",
    };
    let kind = if info.device_type == DeviceType::Cpu { ", software" } else { "" };
    // A browser may keep the name to itself.
    if info.name.is_empty() { format!("{backend}{kind}") } else { format!("{} ({backend}{kind})", info.name) }
}

/// Lower is better. Any card is faster than software, and OpenGL's drivers are the least reliable.
fn rank(info: &AdapterInfo, power: PowerPreference) -> (bool, bool, u8) {
    let among_cards = match (info.device_type, power) {
        (_, PowerPreference::None) => 0,
        (DeviceType::DiscreteGpu, PowerPreference::HighPerformance) => 0,
        (DeviceType::IntegratedGpu, PowerPreference::LowPower) => 0,
        (DeviceType::DiscreteGpu | DeviceType::IntegratedGpu, _) => 1,
        _ => 2,
    };
    (info.device_type == DeviceType::Cpu, info.backend == Backend::Gl, among_cards)
}

/// The adapters that may still work, best first, and why the others did not. Tests have stand-ins for `A`.
#[derive(Clone)]
pub(crate) struct Adapters<A = wgpu::Adapter> {
    left: VecDeque<(AdapterInfo, A)>,
    failed: Vec<(AdapterInfo, String)>,
}

impl Adapters {
    /// Those of `instance`, as `WGPU_ADAPTER_NAME` and `WGPU_POWER_PREF` choose among them.
    pub fn of(instance: &wgpu::Instance) -> Result<Self> {
        let adapters = pollster::block_on(instance.enumerate_adapters(wgpu::Backends::all()));
        Self::new(
            adapters.into_iter().map(|adapter| (adapter.get_info(), adapter)).collect(),
            &std::env::var("WGPU_ADAPTER_NAME").unwrap_or_default(),
            PowerPreference::from_env().unwrap_or(PowerPreference::HighPerformance),
        )
    }
}

impl<A> Adapters<A> {
    /// Keeps the adapters whose names hold `name`, in any case.
    fn new(mut adapters: Vec<(AdapterInfo, A)>, name: &str, power: PowerPreference) -> Result<Self> {
        if adapters.is_empty() {
            if let Ok(backends) = std::env::var("WGPU_BACKEND") {
                bail!("no graphics driver was found for WGPU_BACKEND={backends}. {DRIVER_ADVICE}");
            }
            bail!("no graphics driver was found. {DRIVER_ADVICE}");
        }
        let all: Vec<String> = adapters.iter().map(|(info, _)| describe(info)).collect();
        adapters.retain(|(info, _)| info.name.to_lowercase().contains(&name.to_lowercase()));
        if adapters.is_empty() {
            bail!("WGPU_ADAPTER_NAME is `{name}`, and no adapter's name holds that. There is {}", words::list(&all));
        }
        adapters.sort_by_key(|(info, _)| rank(info, power));
        Ok(Self { left: adapters.into(), failed: Vec::new() })
    }

    /// What `start` makes of the best adapter that it works on, which is then the one in use. If there is none, the
    /// error lists each adapter with its fault.
    pub fn start<T>(&mut self, mut start: impl FnMut(&A) -> Result<T>) -> Result<T> {
        while let Some((_, adapter)) = self.left.front() {
            match start(adapter) {
                Ok(started) => return Ok(started),
                Err(error) => self.give_up(&error),
            }
        }
        bail!("no graphics adapter works. {}. {DRIVER_ADVICE}", self.failures().join(". "))
    }

    /// Drops the adapter in use, which has started but then failed.
    pub fn give_up(&mut self, cause: &Error) {
        if let Some((info, _)) = self.left.pop_front() {
            // wgpu's messages have several lines.
            let words: Vec<&str> = cause.message.split_whitespace().collect();
            self.failed.push((info, words.join(" ")));
        }
    }

    /// A line for each adapter that was passed over, with the reason.
    pub fn failures(&self) -> Vec<String> {
        self.failed.iter().map(|(info, cause)| format!("{}: {cause}", describe(info))).collect()
    }

    /// True if a card was passed over, and the processor draws instead.
    pub fn has_fallen_to_software(&self) -> bool {
        let is_software = |info: &AdapterInfo| info.device_type == DeviceType::Cpu;
        self.left.front().is_some_and(|(info, _)| is_software(info))
            && self.failed.iter().any(|(info, _)| !is_software(info))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A laptop with two cards, listed in no useful order.
    fn laptop(name: &str, power: PowerPreference) -> Result<Adapters<&'static str>> {
        let adapters = [
            ("Soft GL", DeviceType::Cpu, Backend::Gl),
            ("Soft", DeviceType::Cpu, Backend::Vulkan),
            ("Small GL", DeviceType::IntegratedGpu, Backend::Gl),
            ("Virtual", DeviceType::VirtualGpu, Backend::Vulkan),
            ("Small", DeviceType::IntegratedGpu, Backend::Vulkan),
            ("Big", DeviceType::DiscreteGpu, Backend::Vulkan),
            ("Big DX", DeviceType::DiscreteGpu, Backend::Dx12),
        ];
        let with_info = |(name, kind, backend): (&'static str, _, _)| {
            (AdapterInfo { name: name.into(), ..AdapterInfo::new(kind, backend) }, name)
        };
        Adapters::new(adapters.map(with_info).into(), name, power)
    }

    fn order(name: &str, power: PowerPreference) -> String {
        let names: Vec<&str> = laptop(name, power).unwrap().left.iter().map(|&(_, name)| name).collect();
        names.join(", ")
    }

    #[test]
    fn cards_come_before_software_and_opengl_last_of_each() {
        assert_eq!(order("", PowerPreference::HighPerformance), "Big, Big DX, Small, Virtual, Small GL, Soft, Soft GL");
        assert_eq!(order("", PowerPreference::LowPower), "Small, Big, Big DX, Virtual, Small GL, Soft, Soft GL");
        assert_eq!(order("", PowerPreference::None), "Virtual, Small, Big, Big DX, Small GL, Soft, Soft GL");
    }

    #[test]
    fn a_name_keeps_only_its_adapters_and_a_wrong_one_lists_them_all() {
        assert_eq!(order("sMALL", PowerPreference::HighPerformance), "Small, Small GL");
        let message = laptop("huge", PowerPreference::HighPerformance).err().unwrap().message;
        assert!(message.contains("`huge`") && message.contains("Big DX (Direct3D 12)"), "{message}");
    }

    #[test]
    fn each_failure_moves_on_and_the_last_lists_them_all() {
        let mut adapters = laptop("", PowerPreference::HighPerformance).unwrap();
        let start = |&name: &&'static str| match name {
            "Small" | "Soft" => Ok(name),
            _ => Err(Error::new(format!("{name} is\n   too old"))),
        };
        assert_eq!(adapters.start(start).unwrap(), "Small");
        assert_eq!(adapters.failures(), ["Big (Vulkan): Big is too old", "Big DX (Direct3D 12): Big DX is too old"]);
        assert_eq!(adapters.start(start).unwrap(), "Small", "a restart stays on an adapter that works");
        assert!(!adapters.has_fallen_to_software());

        adapters.give_up(&Error::new("no swapchain"));
        assert_eq!(adapters.start(start).unwrap(), "Soft");
        assert!(adapters.has_fallen_to_software());

        adapters.give_up(&Error::new("lost"));
        let message = adapters.start(start).unwrap_err().message;
        assert_eq!(message.matches("): ").count(), 7);
        assert!(message.contains("Small (Vulkan): no swapchain") && message.contains("Soft (Vulkan, software): lost"));
    }
}
