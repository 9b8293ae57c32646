//! SQL, from its text to a verdict.

#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| phasescope_fuzz::open("world.sql", input));
