//! The ground and the meshes, from made-up files and from real ones.

#[macro_use]
extern crate testkit;

mod creatures;
mod damage;
mod facts;
mod ground;
mod meshes;
mod real_ground;
mod real_meshes;
mod real_vmaps;
mod split;
mod support;
mod vmaps;
mod world;

fn main() {
    testkit::harness::run();
}
