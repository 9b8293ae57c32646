//! Water, lava and slime surfaces.

use bytemuck::{Pod, Zeroable};
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub enum LiquidKind {
    Water,
    Ocean,
    Magma,
    Slime,
}

#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct LiquidVertex {
    pub position: [f32; 3],
    /// Yards down to the ground, which decide colour and clarity. Where unknown, a few yards.
    pub depth: f32,
}

/// Triangles of one liquid, in world space on a tile and in building space in a building.
/// They are seen from both sides.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Liquid {
    pub kind: LiquidKind,
    #[serde(with = "crate::wire")]
    pub vertices: Vec<LiquidVertex>,
    #[serde(with = "crate::wire")]
    pub indices: Vec<u32>,
}
