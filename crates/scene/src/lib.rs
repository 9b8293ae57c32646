//! Turns map files into meshes, and finds the ground at a point.
//!
//! [`Terrain`] answers the rules' questions about the ground, and [`Scene`] loads what the renderer
//! asks for. Both only read by in-game path, and neither ever fails: a file that is missing or
//! unreadable is left out and noted.
//!
//! Internal to Phasescope: its interface may change in any release.

mod draw;
mod ground;
mod map_files;
mod reader;
mod relief;
mod space;
mod tables;
mod vmap_files;

pub use draw::Scene;
pub use ground::{GroundSummary, Recorder, Sound, Sounds, Terrain};
