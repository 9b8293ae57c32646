//! Checked readers for World of Warcraft client files.

#![no_std]
#![warn(missing_docs)]
#![allow(dead_code, unused_macros)]

extern crate alloc;

pub mod dbc;
mod decode;
mod error;
mod region;

pub use decode::{Array, Decode};
pub use error::{Error, ErrorKind, Result};
