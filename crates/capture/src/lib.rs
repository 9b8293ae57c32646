//! Packet captures: reads them, checks a world against them, and works out its phases.
//!
//! A [`Reader`] boils a file down to a [`Capture`]. [`start_study`] plays that on a realm, and
//! gives a [`Report`].
//!
//! Internal to Phasescope: its interface may change in any release.

mod compare;
mod infer;
mod read;
mod record;
mod report;
mod study;

pub use read::{ReadError, Reader, form_of, is_capture_name};
pub use record::*;
pub use report::*;
pub use study::{Brief, start_study};
