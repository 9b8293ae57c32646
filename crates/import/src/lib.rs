//! Turns DBC, SQL and CSV tables into a world.
//!
//! Internal to Phasescope: its interface may change in any release.
