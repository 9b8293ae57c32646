//! Generates the demo island in the real file formats.
//!
//! Internal to Phasescope: its interface may change in any release.
