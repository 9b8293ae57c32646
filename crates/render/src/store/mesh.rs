//! Merges the batches of a model or building into as few draw calls as its textures allow.
//!
//! Each vertex carries its material, so only the pass and the texture pages split a mesh.

use std::collections::BTreeMap;
use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use glam::Vec3;
use phasescope_mesh::{Blend, Bounds, Material, Overlay, Surface, Vertex};

use super::Uploader;
use super::textures::{Layer, Textures};
use crate::gpu::Geometry;
use crate::space::{join, triangles};

/// Batches may overlap, so a small file could otherwise ask for any number of triangles.
const MOST_INDICES: usize = 24_000_000;

// These match the constants of surface.wgsl.
const TWO_SIDED: u16 = 1;
const UNLIT: u16 = 1 << 1;
const UNFOGGED: u16 = 1 << 2;
const CLAMP_U: u16 = 1 << 3;
const CLAMP_V: u16 = 1 << 4;
const ALPHA_KEY: u16 = 1 << 5;
const MIX: u16 = 1 << 6;
const REFLECT: u16 = 1 << 7;
const ADD: u16 = 1 << 8;
const DOUBLE: u16 = 1 << 9;

/// A way of drawing triangles, in the order of a frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Pass {
    Opaque,
    /// Opaque, but may discard pixels, which costs the early depth test.
    Cutout,
    Multiply,
    Blend,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct MeshVertex {
    position: [f32; 3],
    normal: [i8; 4],
    uvs: [[f32; 2]; 2],
    light: [u8; 4],
    colour: [u8; 4],
    /// Layer, overlay layer, flags, and overlay share out of 255.
    material: [u16; 4],
}

impl MeshVertex {
    pub const ATTRIBUTES: [wgpu::VertexAttribute; 6] = wgpu::vertex_attr_array![
        0 => Float32x3, 1 => Snorm8x4, 2 => Float32x4, 3 => Unorm8x4, 4 => Unorm8x4, 5 => Uint16x4
    ];
}

/// Triangles that one call can draw.
pub struct Part {
    pub pass: Pass,
    pub textures: wgpu::BindGroup,
    /// Groups and their indices, which lie end to end.
    runs: Vec<(usize, Range<u32>)>,
}

impl Part {
    /// The indices of the groups shown, or of all; neighbours are joined.
    pub fn ranges(&self, shown: Option<&[bool]>) -> Vec<Range<u32>> {
        let is_shown = |group: usize| shown.is_none_or(|shown| shown[group]);
        let runs = self.runs.iter().filter(|(group, _)| is_shown(*group));
        join(runs.map(|(_, run)| run.clone()))
    }
}

pub struct Mesh {
    pub geometry: Geometry,
    pub parts: Vec<Part>,
    pub bounds: Bounds,
}

impl Mesh {
    /// Groups come with their numbers, in the order in which they should lie.
    /// `None` if nothing is drawn.
    pub fn new<'a>(
        uploader: &Uploader<'_>,
        materials: &[Material],
        groups: impl IntoIterator<Item = (usize, &'a Surface)>,
    ) -> Option<Self> {
        let paints: Vec<_> = (materials.iter())
            .map(|material| Paint::new(material, uploader.textures))
            .collect();
        let mut merger = Merger::default();
        for (group, surface) in groups {
            merger.add(group, surface, &paints);
        }

        let mut indices = Vec::with_capacity(merger.index_count);
        let mut parts = Vec::new();
        for ((pass, pages), batches) in merger.parts {
            let append = |(group, batch): (usize, Vec<u32>)| {
                let start = indices.len() as u32;
                indices.extend(batch);
                (group, start..indices.len() as u32)
            };
            parts.push(Part {
                pass,
                textures: (uploader.textures).bind(&uploader.layouts.surface_pages, &pages),
                runs: batches.into_iter().map(append).collect(),
            });
        }
        Some(Self {
            geometry: Geometry::new(uploader.gpu, "mesh", &merger.vertices, &indices)?,
            parts,
            bounds: Bounds::around(merger.vertices.iter().map(|v| Vec3::from(v.position))),
        })
    }
}

/// The textures that these materials name.
pub fn texture_paths(materials: &[Material]) -> impl Iterator<Item = &String> {
    materials.iter().flat_map(|material| {
        let overlay = material.overlay.iter();
        let overlay = overlay.map(|(Overlay::Mix(path) | Overlay::Reflection(path))| path);
        material.texture.iter().chain(overlay)
    })
}

/// A material with its textures found.
struct Paint {
    pass: Pass,
    layers: [Layer; 2],
    flags: u16,
    colour: [u8; 4],
}

impl Paint {
    /// `None` for a glow or shadow without its texture, which would be a grey sheet.
    fn new(material: &Material, textures: &Textures) -> Option<Self> {
        let (pass, blend_flags) = match material.blend {
            Blend::Opaque if material.two_sided => (Pass::Cutout, 0),
            Blend::Opaque => (Pass::Opaque, 0),
            Blend::AlphaKey => (Pass::Cutout, ALPHA_KEY),
            Blend::Alpha => (Pass::Blend, 0),
            Blend::Add => (Pass::Blend, ADD),
            Blend::Multiply => (Pass::Multiply, 0),
            Blend::Multiply2x => (Pass::Multiply, DOUBLE),
        };
        let main = material
            .texture
            .as_ref()
            .and_then(|path| textures.layer(path));
        let main = main.or((pass <= Pass::Cutout).then_some(Layer::NEUTRAL))?;
        let overlay = material.overlay.as_ref().and_then(|overlay| match overlay {
            Overlay::Mix(path) => Some((textures.layer(path)?, MIX)),
            Overlay::Reflection(path) => Some((textures.layer(path)?, REFLECT)),
        });
        let (overlay, overlay_flags) = overlay.unwrap_or((main, 0));
        let switches = [
            (material.two_sided, TWO_SIDED),
            (material.unlit, UNLIT),
            (material.unfogged, UNFOGGED),
            (material.clamp[0], CLAMP_U),
            (material.clamp[1], CLAMP_V),
        ];
        let switched: u16 = switches
            .iter()
            .map(|&(on, flag)| u16::from(on) * flag)
            .sum();
        Some(Self {
            pass,
            layers: [main, overlay],
            flags: blend_flags | overlay_flags | switched,
            colour: material.colour,
        })
    }

    fn apply(&self, vertex: &Vertex) -> MeshVertex {
        let [main, overlay] = self.layers.map(|layer| u16::from(layer.index));
        MeshVertex {
            position: vertex.position,
            normal: vertex.normal,
            uvs: [vertex.uv, vertex.overlay_uv],
            light: vertex.light,
            colour: self.colour,
            material: [
                main,
                overlay,
                self.flags,
                (vertex.overlay_share * 255.0) as u16,
            ],
        }
    }
}

/// The indices of each batch, with its group's number.
type Batches = Vec<(usize, Vec<u32>)>;

#[derive(Default)]
struct Merger {
    vertices: Vec<MeshVertex>,
    parts: BTreeMap<(Pass, [usize; 2]), Batches>,
    index_count: usize,
}

impl Merger {
    fn add(&mut self, group: usize, surface: &Surface, paints: &[Option<Paint>]) {
        // For each vertex, the material with which it was last copied, and where to.
        let mut copies = vec![(u32::MAX, 0); surface.vertices.len()];
        for batch in &surface.batches {
            let range = batch.indices.start as usize..batch.indices.end as usize;
            let (Some(Some(paint)), Some(indices)) = (
                paints.get(batch.material as usize),
                surface.indices.get(range),
            ) else {
                continue;
            };
            if self.index_count + indices.len() > MOST_INDICES {
                return;
            }
            self.index_count += indices.len();
            let copy = |index: u32| {
                let (material, copy) = &mut copies[index as usize];
                if *material != batch.material {
                    (*material, *copy) = (batch.material, self.vertices.len() as u32);
                    self.vertices
                        .push(paint.apply(&surface.vertices[index as usize]));
                }
                *copy
            };
            let copied = triangles(indices, surface.vertices.len())
                .flatten()
                .map(copy);
            let key = (paint.pass, paint.layers.map(|layer| layer.page));
            self.parts
                .entry(key)
                .or_default()
                .push((group, copied.collect()));
        }
    }
}
