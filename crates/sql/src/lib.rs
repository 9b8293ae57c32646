//! Replays MySQL statements into tables that remember where each row came from.
//!
//! Internal to Phasescope: its interface may change in any release.
