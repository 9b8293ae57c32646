//! Indexes a core's C++ and Lua scripts from their text, without compiling or running them.
//!
//! [`Place::of`] picks the files that count, [`Scan::new`] reads each by itself, and a [`Linker`]
//! resolves names across them. No text is an error: what is not understood is passed over.
//!
//! Internal to Phasescope: its interface may change in any release.

mod expression;
mod link;
mod meaning;
mod place;
mod read;
mod scan;

pub use link::{Linker, MAX_ITEMS};
pub use place::{Language, Place};
pub use scan::Scan;
