//! Console commands, run on the demo.

#![no_main]

use phasescope_core::Command;
use phasescope_engine::question;
use phasescope_fuzz::{answer, demo};

libfuzzer_sys::fuzz_target!(|input: &str| {
    let mut engine = demo();
    for line in input.lines() {
        if let Ok(command) = line.parse::<Command>() {
            assert_eq!(command.to_string().parse(), Ok(command));
            answer(&mut engine, question::Run(vec![line.to_owned()]));
        }
    }
});
