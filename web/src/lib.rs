//! The Phasescope page.
//!
//! Internal to Phasescope: its interface may change in any release.

#![cfg(target_arch = "wasm32")]

pub mod browser;
#[cfg(test)]
mod testing;
pub mod widgets;
