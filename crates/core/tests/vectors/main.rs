//! Compares the rules with outputs recorded from the servers' own code.

#[cfg(not(target_arch = "wasm32"))]
#[macro_use]
extern crate testkit;

#[cfg(not(target_arch = "wasm32"))]
mod fixture;
#[cfg(not(target_arch = "wasm32"))]
mod phases;
#[cfg(not(target_arch = "wasm32"))]
mod read;
#[cfg(not(target_arch = "wasm32"))]
mod shifts;
#[cfg(not(target_arch = "wasm32"))]
mod triggers;

fn main() {
    #[cfg(not(target_arch = "wasm32"))]
    testkit::harness::run();
}
