//! What the page and its workers share: starting a worker, messages, and dropped files.
//!
//! Internal to Phasescope: its interface may change in any release.

#![cfg(target_arch = "wasm32")]

pub mod engine;
pub mod files;
pub mod host;
pub mod link;
pub mod mesh;
mod remote;
pub mod sound;

/// A worker's first message. The page refuses a worker from another build.
const BUILD_ID: &str = env!("BUILD_ID");
