//! Draws meshes and markers with wgpu.
//!
//! Internal to Phasescope: its interface may change in any release.

#![allow(dead_code)]

mod camera;
mod crowd;
mod space;
mod view;

pub use camera::{Camera, CameraMode};
pub use crowd::{Cohort, Crowd, Presence, Role, Side, Spawn};
pub use glam::{Vec2, Vec3};
pub use phasescope_mesh::{AssetKey, Note};
pub use view::{Layers, Player, Target, Trigger, View, Volume, phase_colour};
