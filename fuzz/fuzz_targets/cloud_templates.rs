#![no_main]

#[allow(dead_code, reason = "each target uses one invariant")]
#[path = "../../tests/core/invariants.rs"]
mod invariants;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    invariants::reads_named_files(&String::from_utf8_lossy(bytes));
});
