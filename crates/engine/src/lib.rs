//! Sources, world and session behind one request and reply interface.
//!
//! Internal to Phasescope: its interface may change in any release.

pub mod api;
