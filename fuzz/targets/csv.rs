//! CSV, from its text to a verdict.

#![no_main]

use phasescope_fuzz::{CSV_FILES, named, open};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    if let Some((name, bytes)) = named(CSV_FILES, input) {
        open(name, bytes);
    }
});
