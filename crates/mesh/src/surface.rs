//! Textured triangles, as both buildings and models have them.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use glam::Vec3;
use serde::{Deserialize, Serialize};

/// A unit vector as a vertex stores it.
pub fn pack_normal(normal: Vec3) -> [i8; 4] {
    let scaled = (normal.normalize_or(Vec3::Z) * 127.0).round();
    [scaled.x as i8, scaled.y as i8, scaled.z as i8, 0]
}

#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Vertex {
    pub position: [f32; 3],
    /// See [`pack_normal`].
    pub normal: [i8; 4],
    pub uv: [f32; 2],
    /// Coordinates for [`Overlay::Mix`].
    pub overlay_uv: [f32; 2],
    /// Red, green and blue are baked light, the room's ambient included, where 128 shows the
    /// texture as it is. Alpha is how much daylight is added: 255 outdoors and 0 indoors.
    pub light: [u8; 4],
    /// For [`Overlay::Mix`]: 0 shows the main texture and 1 the overlay.
    pub overlay_share: f32,
}

impl Vertex {
    /// A vertex with no baked light and no overlay, as all those of models are.
    pub fn new(position: Vec3, normal: Vec3, uv: [f32; 2]) -> Self {
        Self {
            position: position.to_array(),
            normal: pack_normal(normal),
            uv,
            overlay_uv: uv,
            light: [0, 0, 0, 255],
            overlay_share: 0.0,
        }
    }
}

/// How a surface meets what is behind it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Blend {
    #[default]
    Opaque,
    /// Opaque, with holes where alpha is low.
    AlphaKey,
    Alpha,
    /// Adds its colour, weighted by alpha.
    Add,
    Multiply,
    /// Multiplies and doubles.
    Multiply2x,
}

/// A second texture.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Overlay {
    /// Mixed in by [`Vertex::overlay_share`].
    Mix(String),
    /// A sphere map, added where the main texture's alpha is high.
    Reflection(String),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Material {
    /// With none, or one that cannot be read, the surface is a neutral grey.
    pub texture: Option<String>,
    pub overlay: Option<Overlay>,
    pub blend: Blend,
    /// Multiplies the texture, alpha included.
    pub colour: [u8; 4],
    pub two_sided: bool,
    pub unlit: bool,
    pub unfogged: bool,
    /// Whether U and V stop at the texture's edge instead of repeating.
    pub clamp: [bool; 2],
}

impl Default for Material {
    fn default() -> Self {
        Self {
            texture: None,
            overlay: None,
            blend: Blend::Opaque,
            colour: [255; 4],
            two_sided: false,
            unlit: false,
            unfogged: false,
            clamp: [false; 2],
        }
    }
}

/// A run of triangles with one material.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Batch {
    /// Into [`Surface::indices`]. Batches may overlap, and are listed in drawing order.
    pub indices: Range<u32>,
    /// Into the materials of the model or building.
    pub material: u32,
}

/// Triangles. The renderer skips any that point outside these lists.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Surface {
    #[serde(with = "crate::wire")]
    pub vertices: Vec<Vertex>,
    #[serde(with = "crate::wire")]
    pub indices: Vec<u32>,
    pub batches: Vec<Batch>,
}

/// An M2 in its standing pose, with its feet at the origin, facing +X.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Model {
    pub surface: Surface,
    pub materials: Vec<Material>,
}
