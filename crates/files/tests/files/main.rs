//! Archives that StormLib and the game's makers wrote, read through the file system.

#[macro_use]
extern crate testkit;

mod chains;
mod corpus;
mod damage;
mod extract;
mod loose;
mod stormlib;
mod support;

fn main() {
    testkit::harness::run();
}
