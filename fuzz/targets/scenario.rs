//! Scenario files, run on the demo.

#![no_main]

use phasescope_engine::question;
use phasescope_fuzz::{answer, demo};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    answer(
        &mut demo(),
        question::RunScenario {
            name: "scenario.toml".to_owned(),
            bytes: input.to_vec(),
        },
    );
});
