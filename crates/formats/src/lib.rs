//! Checked readers for the files of World of Warcraft clients from 1.12 to 4.3.4, for the tables of
//! later ones, and for the map tiles and vmaps of their server emulators.
//!
//! Each reader takes the bytes of one file and gives a view that borrows them. No input makes a
//! reader panic or hang: a fault is an [`Error`] that names the chunk and the offset. The crate
//! needs `alloc` and no more, and opens no files.
//!
//! | Files | Module |
//! |---|---|
//! | Tables: `.dbc`, `.db2` | [`dbc`], [`db2`] |
//! | Maps: `.wdt`, `.wdl`, `.adt` | [`wdt`], [`wdl`], [`adt`], [`placement`] |
//! | A server's tiles: `.map` | [`server_map`] |
//! | A server's collision meshes: `.vmtree`, `.vmtile`, `.vmo` | [`vmap`] |
//! | Buildings: `.wmo` | [`wmo`] |
//! | Models: `.m2`, `.skin` | [`m2`] |
//! | Textures: `.blp` | [`blp`] |
//!
//! [`check`] reads any of them whole:
//!
//! ```
//! let error = phasescope_formats::check("Wolf.m2", b"MD20\x12\x01\0\0").unwrap().unwrap_err();
//! assert_eq!(
//!     error.to_string(),
//!     "an M2 model of version 274; versions 256 to 272 are read (header, byte 0)"
//! );
//! ```

#![no_std]
#![forbid(unsafe_code)]
#![warn(
    missing_docs,
    missing_debug_implementations,
    clippy::exhaustive_enums,
    clippy::exhaustive_structs
)]

extern crate alloc;

pub mod adt;
pub mod blp;
pub mod db2;
pub mod dbc;
pub mod m2;
pub mod placement;
pub mod server_map;
pub mod vmap;
pub mod wdl;
pub mod wdt;
pub mod wmo;

mod check;
mod chunk;
mod decode;
mod error;
mod grid;
mod path;
mod region;

pub use check::{Report, check, is_checked};
pub use decode::Array;
pub use error::{Error, ErrorKind, Result};
pub use grid::Liquid;

use decode::Decode;
