//! The readers on the corpus. Tests that are compiled to wasm cannot open its files.

#[cfg(not(target_arch = "wasm32"))]
#[macro_use]
extern crate testkit;

#[cfg(not(target_arch = "wasm32"))]
mod files;

fn main() {
    #[cfg(not(target_arch = "wasm32"))]
    testkit::harness::run();
}
