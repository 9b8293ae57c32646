//! Compares the rules with outputs recorded from the servers' own code.

#![cfg(not(target_arch = "wasm32"))]

mod fixture;
mod phases;
mod read;
mod shifts;
mod triggers;
