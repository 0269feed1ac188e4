#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| skillwire::fuzz::stale(data));
