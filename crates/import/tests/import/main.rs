//! From files to a world.

#[macro_use]
extern crate testkit;

mod checkouts;
mod client_csv;
mod code;
mod columns;
mod corpus;
mod csv;
mod dialects;
mod endings;
mod hotfixes;
mod limits;
mod mariadb;
mod packing;
mod patches;
mod sources;
mod support;
mod tables;

fn main() {
    testkit::harness::run();
}
