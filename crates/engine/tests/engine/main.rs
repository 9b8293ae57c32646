//! The engine, from files to answers.

#[macro_use]
extern crate testkit;

mod broken;
mod checks;
mod claims;
mod client;
mod demo;
mod jobs;
mod links;
mod release;
mod requests;
mod round_trips;
mod scripts;
mod story;
mod wotlk;

fn main() {
    testkit::harness::run();
}
