//! Turns map files into meshes, and finds the ground at a point.
//!
//! Internal to Phasescope: its interface may change in any release.
