#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| veriptx_fuzz::run(veriptx::internal::fuzz::Target::Audit, bytes));
