//! The part of a C library that ufbx and meshoptimizer call, since a browser has none.
//!
//! SAFETY, for all of it: these are called through FFI, by code that keeps the contracts of their namesakes in C.

#![allow(unsafe_code)]

use std::alloc::{self, Layout};
use std::ffi::{CStr, c_char, c_int};
use std::ptr;

/// As `malloc` gives.
const ALIGNMENT: usize = 16;

fn layout(size: usize) -> Option<Layout> {
    Layout::from_size_align(size.max(1), ALIGNMENT).ok()
}

#[unsafe(no_mangle)]
unsafe extern "C" fn ufbx_malloc(size: usize) -> *mut u8 {
    layout(size).map_or(ptr::null_mut(), |layout| unsafe { alloc::alloc(layout) })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn ufbx_realloc(block: *mut u8, old_size: usize, new_size: usize) -> *mut u8 {
    match (layout(old_size), layout(new_size)) {
        _ if block.is_null() => unsafe { ufbx_malloc(new_size) },
        (Some(old), Some(new)) => unsafe { alloc::realloc(block, old, new.size()) },
        _ => ptr::null_mut(),
    }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn ufbx_free(block: *mut u8, size: usize) {
    if let Some(layout) = layout(size).filter(|_| !block.is_null()) {
        unsafe { alloc::dealloc(block, layout) };
    }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn ufbx_strlen(text: *const c_char) -> usize {
    unsafe { CStr::from_ptr(text) }.count_bytes()
}

#[unsafe(no_mangle)]
unsafe extern "C" fn ufbx_memcpy(to: *mut u8, from: *const u8, count: usize) -> *mut u8 {
    unsafe { ufbx_memmove(to, from, count) }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn ufbx_memmove(to: *mut u8, from: *const u8, count: usize) -> *mut u8 {
    unsafe { ptr::copy(from, to, count) };
    to
}

#[unsafe(no_mangle)]
unsafe extern "C" fn ufbx_memset(to: *mut u8, value: c_int, count: usize) -> *mut u8 {
    unsafe { to.write_bytes(value as u8, count) };
    to
}

#[unsafe(no_mangle)]
unsafe extern "C" fn ufbx_memchr(bytes: *const u8, value: c_int, count: usize) -> *const u8 {
    let mut places = (0..count).map(|index| bytes.wrapping_add(index));
    places.find(|&place| unsafe { *place } == value as u8).unwrap_or(ptr::null())
}

unsafe fn compare(a: *const u8, b: *const u8, count: usize, stops_at_nul: bool) -> c_int {
    for index in 0..count {
        let (x, y) = unsafe { (*a.add(index), *b.add(index)) };
        if x != y || (stops_at_nul && x == 0) {
            return c_int::from(x) - c_int::from(y);
        }
    }
    0
}

#[unsafe(no_mangle)]
unsafe extern "C" fn ufbx_memcmp(a: *const u8, b: *const u8, count: usize) -> c_int {
    unsafe { compare(a, b, count, false) }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn ufbx_strncmp(a: *const u8, b: *const u8, count: usize) -> c_int {
    unsafe { compare(a, b, count, true) }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn ufbx_strcmp(a: *const u8, b: *const u8) -> c_int {
    unsafe { compare(a, b, usize::MAX, true) }
}

macro_rules! maths {
    ($($name:ident($($argument:ident),+) = $method:ident;)*) => {$(
        #[unsafe(no_mangle)]
        extern "C" fn $name($($argument: f64),+) -> f64 {
            f64::$method($($argument),+)
        }
    )*};
}

maths! {
    ufbx_sqrt(x) = sqrt;
    ufbx_sin(x) = sin;
    ufbx_cos(x) = cos;
    ufbx_tan(x) = tan;
    ufbx_asin(x) = asin;
    ufbx_acos(x) = acos;
    ufbx_atan(x) = atan;
    ufbx_atan2(y, x) = atan2;
    ufbx_pow(x, y) = powf;
    ufbx_fmin(x, y) = min;
    ufbx_fmax(x, y) = max;
    ufbx_fabs(x) = abs;
    ufbx_copysign(x, y) = copysign;
    ufbx_rint(x) = round_ties_even;
    ufbx_floor(x) = floor;
    ufbx_ceil(x) = ceil;
}

#[unsafe(no_mangle)]
extern "C" fn ufbx_nextafter(x: f64, toward: f64) -> f64 {
    match x.partial_cmp(&toward) {
        Some(std::cmp::Ordering::Less) => x.next_up(),
        Some(std::cmp::Ordering::Greater) => x.next_down(),
        Some(std::cmp::Ordering::Equal) => toward,
        None => f64::NAN,
    }
}

#[unsafe(no_mangle)]
extern "C" fn ufbx_isnan(x: f64) -> c_int {
    x.is_nan().into()
}

/// C++'s `operator new`. Its `delete` is not told the size, so that is kept in front of the block.
#[unsafe(export_name = "_Znwm")]
unsafe extern "C" fn operator_new(size: usize) -> *mut u8 {
    let whole = size.saturating_add(ALIGNMENT);
    unsafe {
        let block = ufbx_malloc(whole);
        assert!(!block.is_null(), "there is no memory left");
        block.cast::<usize>().write(whole);
        block.add(ALIGNMENT)
    }
}

#[unsafe(export_name = "_ZdlPv")]
unsafe extern "C" fn operator_delete(data: *mut u8) {
    if !data.is_null() {
        unsafe {
            let block = data.sub(ALIGNMENT);
            ufbx_free(block, block.cast::<usize>().read());
        }
    }
}
