//! Writers of the client's and the server's file formats, for the demo and for the fixtures of tests.
//!
//! They take the server's axes (X north, Y west, Z up) and red, green and blue in that order, and
//! turn both into what each format stores.

pub mod adt;
pub mod db2;
pub mod m2;
pub mod vmap;
pub mod wdt;
pub mod wmo;

mod blp;
mod bytes;
mod dbc;
mod mesh;
mod placement;
mod wdl;

pub use blp::blp;
pub use dbc::{Dbc, Field};
pub use mesh::{Blend, Bounds, Material, Mesh, Part, Texture, Vertex};
pub use placement::Placement;
pub use wdl::wdl;
