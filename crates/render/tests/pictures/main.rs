//! Pictures drawn on this machine's adapter, judged by their pixels.
//!
//! Set `PHASESCOPE_PICTURES` to a folder to keep the named ones as PNG files.

#[macro_use]
extern crate testkit;

mod damage;
mod demo;
mod gilneas;
mod portals;
mod spawns;
mod streaming;
mod support;

fn main() {
    testkit::harness::run();
}
