//! The ground and the meshes, from made-up files and from real ones.

mod real_ground;
mod real_meshes;
mod support;
