//! All the liquids of a tile or group as one draw call.

use bytemuck::{Pod, Zeroable};
use glam::Vec3;
use phasescope_mesh::{Bounds, Liquid, LiquidVertex};

use crate::gpu::{Geometry, Gpu};
use crate::space::triangles;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct PoolVertex {
    vertex: LiquidVertex,
    kind: u32,
}

impl PoolVertex {
    pub const ATTRIBUTES: [wgpu::VertexAttribute; 2] =
        wgpu::vertex_attr_array![0 => Float32x4, 1 => Uint32];
}

pub struct Pool {
    pub geometry: Geometry,
    pub index_count: u32,
    pub bounds: Bounds,
}

impl Pool {
    pub fn new(gpu: &Gpu, liquids: &[Liquid]) -> Option<Self> {
        let (mut vertices, mut indices) = (Vec::new(), Vec::new());
        for liquid in liquids {
            let (first, kind) = (vertices.len() as u32, liquid.kind as u32);
            let corners = triangles(&liquid.indices, liquid.vertices.len()).flatten();
            indices.extend(corners.map(|index| first + index));
            vertices.extend(
                liquid
                    .vertices
                    .iter()
                    .map(|&vertex| PoolVertex { vertex, kind }),
            );
        }
        let position = |&index: &u32| Vec3::from(vertices[index as usize].vertex.position);
        Some(Self {
            geometry: Geometry::new(gpu, "liquid", &vertices, &indices)?,
            index_count: indices.len() as u32,
            bounds: Bounds::around(indices.iter().map(position)),
        })
    }
}
