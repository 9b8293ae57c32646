//! Explanations, and questions over many player states.
//!
//! Internal to Phasescope: its interface may change in any release.
