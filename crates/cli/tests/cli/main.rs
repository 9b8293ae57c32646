//! The program, run as users run it: from files to verdict.

#[macro_use]
extern crate testkit;

mod archives;
mod author;
mod broken;
mod camp;
mod captures;
mod checks;
mod corpus;
mod facts;
mod gates;
mod git;
mod paths;
mod readme;
mod release;
mod rooms;
mod rule_sets;
mod saved;
mod screenshot;
mod scripts;
mod see;
mod serve;
mod servers;
mod story;
mod support;
mod table;
mod usage;

fn main() {
    testkit::harness::run();
}
