#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| skelview_fuzz::as_log(bytes));
