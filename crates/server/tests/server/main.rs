//! A real server on a loopback port, asked as its clients ask it.

#[macro_use]
extern crate testkit;

mod api;
mod database;
mod files;
mod guards;
mod limits;
mod pages;
mod players;
mod reload;
mod sessions;
mod support;

fn main() {
    testkit::harness::run();
}
