//! Draws meshes and markers with wgpu, to a canvas or a texture.
//!
//! A [`View`] says what to show. The [`Renderer`] plans a [`Frame`] from it (`plan`), streams in
//! the assets that the frame lacks (`store`), and draws it (`draw`).
//!
//! Internal to Phasescope: its interface may change in any release.

mod camera;
mod crowd;
mod daylight;
mod draw;
mod fades;
mod figures;
mod gpu;
mod minimap;
#[cfg(not(target_arch = "wasm32"))]
mod offscreen;
mod pilot;
mod plan;
mod relief;
mod renderer;
mod space;
mod store;
mod surroundings;
mod view;

pub use camera::{Camera, CameraMode};
pub use crowd::{Cohort, Crowd, Presence, Role, Side, Spawn};
pub use draw::Cost;
pub use glam::{Vec2, Vec3};
pub use gpu::{Gpu, GpuError};
pub use minimap::Minimap;
#[cfg(not(target_arch = "wasm32"))]
pub use offscreen::{Offscreen, Picture};
pub use phasescope_mesh::{AssetKey, Loaded, Note};
pub use pilot::{Motion, Pilot};
pub use plan::Label;
pub use renderer::{Frame, Renderer};
pub use view::{Layers, Player, Target, Trigger, View, Volume, phase_colour};
pub use wgpu;
