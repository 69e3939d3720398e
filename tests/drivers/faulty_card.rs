//! A Vulkan driver for the tests: Mesa's software one, posing as a discrete card that has the fault in `CARD_FAULT`.
//!
//! `tests/suite/adapters.rs` compiles it. All its `unsafe` is FFI, by the layouts and contracts of `vulkan_core.h`.

use std::ffi::{CStr, c_char, c_int, c_void};
use std::mem::transmute;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

type Handle = *mut c_void;
type Lookup = unsafe extern "C" fn(Handle, *const c_char) -> usize;
type Query = unsafe extern "C" fn(Handle, *mut u8);

const RTLD_NOW: c_int = 2;
const ERROR_INITIALIZATION_FAILED: i32 = -3;
const ERROR_NATIVE_WINDOW_IN_USE: i32 = -1_000_000_001;
const ERROR_OUT_OF_DATE: i32 = -1_000_001_004;
const DISCRETE_GPU: u32 = 2;
const NAME: &CStr = c"Faulty card";
/// In bytes, into `VkPhysicalDeviceProperties`, and from `VkPhysicalDeviceProperties2` to that.
const TYPE_OFFSET: usize = 16;
const NAME_OFFSET: usize = 20;
const PROPERTIES_OFFSET: usize = 2 * size_of::<usize>();

/// The real driver's functions.
static DEVICE_LOOKUP: AtomicUsize = AtomicUsize::new(0);
static PROPERTIES: AtomicUsize = AtomicUsize::new(0);
static PROPERTIES_2: AtomicUsize = AtomicUsize::new(0);

unsafe extern "C" {
    fn dlopen(name: *const c_char, flags: c_int) -> Handle;
    fn dlsym(library: Handle, name: *const c_char) -> usize;
}

fn real(name: &CStr) -> usize {
    unsafe { dlsym(dlopen(c"libvulkan_lvp.so".as_ptr(), RTLD_NOW), name.as_ptr()) }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn vk_icdNegotiateLoaderICDInterfaceVersion(version: *mut u32) -> i32 {
    let real = real(c"vk_icdNegotiateLoaderICDInterfaceVersion");
    unsafe { transmute::<usize, unsafe extern "C" fn(*mut u32) -> i32>(real)(version) }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn vk_icdGetInstanceProcAddr(instance: Handle, name: *const c_char) -> usize {
    unsafe { look_up(real(c"vk_icdGetInstanceProcAddr"), instance, name) }
}

unsafe extern "C" fn device_lookup(device: Handle, name: *const c_char) -> usize {
    unsafe { look_up(DEVICE_LOOKUP.load(Relaxed), device, name) }
}

/// The function that `lookup` gives for `name`, or this driver's own.
unsafe fn look_up(lookup: usize, handle: Handle, name: *const c_char) -> usize {
    let function = unsafe { transmute::<usize, Lookup>(lookup)(handle, name) };
    let wrap = |real: &AtomicUsize, own: *const ()| {
        real.store(function, Relaxed);
        own
    };
    let fault = std::env::var("CARD_FAULT").unwrap_or_default();
    let own = match (unsafe { CStr::from_ptr(name) }.to_bytes(), fault.as_str()) {
        _ if function == 0 => return 0,
        (b"vkGetDeviceProcAddr", _) => wrap(&DEVICE_LOOKUP, device_lookup as _),
        (b"vkGetPhysicalDeviceProperties", _) => wrap(&PROPERTIES, properties as _),
        (b"vkGetPhysicalDeviceProperties2", _) => wrap(&PROPERTIES_2, properties_2 as _),
        (b"vkCreateDevice", "device") => fail::<ERROR_INITIALIZATION_FAILED> as _,
        (b"vkCreateSwapchainKHR", "swapchain") => fail::<ERROR_NATIVE_WINDOW_IN_USE> as _,
        (b"vkAcquireNextImageKHR", "frames") => fail::<ERROR_OUT_OF_DATE> as _,
        _ => return function,
    };
    own as usize
}

/// In C's convention, a function may ignore its arguments.
extern "C" fn fail<const ERROR: i32>() -> i32 {
    ERROR
}

unsafe extern "C" fn properties(device: Handle, out: *mut u8) {
    unsafe {
        transmute::<usize, Query>(PROPERTIES.load(Relaxed))(device, out);
        pose_as_a_card(out);
    }
}

unsafe extern "C" fn properties_2(device: Handle, out: *mut u8) {
    unsafe {
        transmute::<usize, Query>(PROPERTIES_2.load(Relaxed))(device, out);
        pose_as_a_card(out.add(PROPERTIES_OFFSET));
    }
}

unsafe fn pose_as_a_card(properties: *mut u8) {
    unsafe {
        properties.add(TYPE_OFFSET).cast::<u32>().write(DISCRETE_GPU);
        properties.add(NAME_OFFSET).copy_from(NAME.as_ptr().cast(), NAME.count_bytes() + 1);
    }
}
