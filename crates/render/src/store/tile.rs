//! A terrain tile, ready to draw and to cast rays at.

use std::cell::RefCell;
use std::rc::Rc;

use glam::{Mat4, Vec3};
use phasescope_mesh::{
    AssetKey, BLEND_MAP_SIDE, Bounds, BuildingPlacement, CHUNK_VERTICES, TILE_CHUNKS, Tile, TileId,
};
use wgpu::util::DeviceExt;

use super::patch::{self, BLOCKS, Patch};
use super::textures::Layer;
use super::{Pool, Uploader, cells};
use crate::gpu::{Geometry, Gpu, flat_texture};
use crate::relief;
use crate::space::Ray;

pub struct ChunkInfo {
    pub area: u32,
    pub(super) holes: u64,
    pub(super) bounds: Bounds,
    /// `None` for a chunk that is coloured by its relief.
    pub layers: Option<[Layer; 4]>,
}

/// The placements that use one model, each with its id.
pub struct Scatter {
    pub model: AssetKey,
    pub placements: Vec<(u32, Mat4)>,
}

pub struct Terrain {
    pub id: TileId,
    pub geometry: Geometry,
    pub patches: Vec<Patch>,
    pub bindings: wgpu::BindGroup,
    pub chunks: Vec<ChunkInfo>,
    pub blocks: [Bounds; BLOCKS],
    pub bounds: Bounds,
    pub pool: Option<Rc<Pool>>,
    pub scatters: Vec<Scatter>,
    pub buildings: Vec<(AssetKey, BuildingPlacement)>,
    pub thumbnail: Vec<[u8; 3]>,
    heights: Vec<f32>,
    blend_map: wgpu::Texture,
    uniforms: wgpu::Buffer,
    /// The tint and borders of each chunk, as last uploaded.
    markings: RefCell<Vec<[u32; 2]>>,
}

impl Terrain {
    /// `None` unless the tile has all its chunks and vertices.
    pub fn new(uploader: &Uploader<'_>, id: TileId, mut tile: Tile) -> Option<Self> {
        if tile.chunks.len() != TILE_CHUNKS || tile.vertices.len() != TILE_CHUNKS * CHUNK_VERTICES {
            return None;
        }
        let gpu = uploader.gpu;
        let chunks = chunks(uploader, id, &mut tile);
        let (patches, indices) = patch::patches(uploader, &chunks);
        let blend_map = blend_map(gpu, &tile.blend_map);
        let uniform_bytes = (1 + TILE_CHUNKS) * size_of::<[u32; 4]>();
        let uniforms = gpu.blank_buffer("tile", wgpu::BufferUsages::UNIFORM, uniform_bytes);
        let blend_view = blend_map.create_view(&Default::default());
        let resources = [
            uniforms.as_entire_binding(),
            wgpu::BindingResource::TextureView(&blend_view),
        ];
        let keyed = |placed: BuildingPlacement| (AssetKey::Building(placed.path.clone()), placed);
        Some(Self {
            id,
            geometry: Geometry::new(gpu, "terrain", &tile.vertices, &indices)?,
            patches,
            blocks: patch::block_bounds(&chunks),
            bindings: gpu.bind("tile", &uploader.layouts.tile, resources),
            bounds: (chunks.iter()).fold(Bounds::default(), |all, one| all.union(one.bounds)),
            pool: Pool::new(gpu, &tile.liquids).map(Rc::new),
            scatters: scatters(&tile),
            thumbnail: relief::thumbnail(id, &tile, &chunks),
            heights: tile.vertices.iter().map(|vertex| vertex.height).collect(),
            buildings: tile.buildings.into_iter().map(keyed).collect(),
            chunks,
            blend_map,
            uniforms,
            markings: RefCell::default(),
        })
    }

    pub fn bytes(&self) -> u64 {
        let on_host = size_of_val(&*self.heights)
            + size_of_val(&*self.thumbnail)
            + (self.scatters.iter().map(|s| size_of_val(&*s.placements))).sum::<usize>();
        self.geometry.bytes()
            + self.pool.as_ref().map_or(0, |pool| pool.geometry.bytes())
            + u64::from(self.blend_map.width().pow(2)) * 4
            + on_host as u64
    }

    pub fn is_textured(&self) -> bool {
        self.chunks.iter().any(|chunk| chunk.layers.is_some())
    }

    /// Sets each chunk's tint and border bits, if they have changed.
    pub fn mark(&self, gpu: &Gpu, markings: Vec<[u32; 2]>) {
        if *self.markings.borrow() == markings {
            return;
        }
        let place = [self.id.row.into(), self.id.column.into(), 0, 0];
        let chunks = self
            .chunks
            .iter()
            .zip(&markings)
            .map(|(chunk, &[tint, borders])| {
                let layers = chunk.layers.unwrap_or([Layer::NEUTRAL; 4]);
                let layers = u32::from_le_bytes(layers.map(|layer| layer.index));
                [layers, chunk.layers.is_some().into(), tint, borders]
            });
        let uniforms: Vec<[u32; 4]> = std::iter::once(place).chain(chunks).collect();
        gpu.queue
            .write_buffer(&self.uniforms, 0, bytemuck::cast_slice(&uniforms));
        self.markings.replace(markings);
    }

    /// The nearest hit within `limit`.
    pub fn cast(&self, ray: Ray, limit: f32) -> Option<f32> {
        let is_reached = |bounds: Bounds| ray.enters(bounds).is_some_and(|entry| entry <= limit);
        if !is_reached(self.bounds) {
            return None;
        }
        (self
            .chunks
            .iter()
            .zip(self.heights.chunks(CHUNK_VERTICES))
            .enumerate())
        .filter(|(_, (chunk, _))| is_reached(chunk.bounds))
        .flat_map(|(number, (chunk, heights))| {
            let place = move |i| cells::position(self.id, number, i, heights[i as usize]);
            cells::fine(chunk.holes).filter_map(move |corners| ray.meets(corners.map(place)))
        })
        .filter(|&distance| distance <= limit)
        .min_by(f32::total_cmp)
    }
}

impl Drop for Terrain {
    fn drop(&mut self) {
        self.blend_map.destroy();
    }
}

/// Finds each chunk's textures, and paints the vertices of those that have none.
fn chunks(uploader: &Uploader<'_>, id: TileId, tile: &mut Tile) -> Vec<ChunkInfo> {
    let found: Vec<_> = tile
        .textures
        .iter()
        .map(|path| uploader.textures.layer(path))
        .collect();
    let with_vertices = tile
        .chunks
        .iter()
        .zip(tile.vertices.chunks_mut(CHUNK_VERTICES));
    (with_vertices.enumerate())
        .map(|(number, (chunk, vertices))| {
            let layer = |slot: usize| *found.get(usize::from(*chunk.layers.get(slot)?))?;
            let stand_in = (0..4).find_map(layer);
            let layers = stand_in.map(|other| [0, 1, 2, 3].map(|i| layer(i).unwrap_or(other)));
            if layers.is_none() {
                for vertex in vertices.iter_mut() {
                    let colour = relief::ground_colour(vertex.height, cells::normal(vertex));
                    vertex.colour = (colour * 255.0).extend(0.0).as_u8vec4().to_array();
                }
            }
            let position = |index| cells::position(id, number, index, 0.0);
            let heights = vertices.iter().map(|vertex| vertex.height);
            let (low, high) = heights.fold((f32::MAX, f32::MIN), |(l, h), z| (l.min(z), h.max(z)));
            ChunkInfo {
                area: chunk.area,
                holes: chunk.holes,
                bounds: Bounds {
                    min: position(CHUNK_VERTICES as u32 - 1) + Vec3::Z * low,
                    max: position(0) + Vec3::Z * high,
                },
                layers,
            }
        })
        .collect()
}

fn blend_map(gpu: &Gpu, pixels: &[[u8; 4]]) -> wgpu::Texture {
    let (side, pixels) = if pixels.len() == BLEND_MAP_SIDE.pow(2) {
        (BLEND_MAP_SIDE as u32, pixels)
    } else {
        (1, [[0; 4]].as_slice())
    };
    let (format, usage) = (
        wgpu::TextureFormat::Rgba8Unorm,
        wgpu::TextureUsages::TEXTURE_BINDING,
    );
    let descriptor = flat_texture("blend map", [side; 2], format, usage);
    let (order, bytes) = (Default::default(), pixels.as_flattened());
    gpu.device
        .create_texture_with_data(&gpu.queue, &descriptor, order, bytes)
}

fn scatters(tile: &Tile) -> Vec<Scatter> {
    let mut scatters: Vec<_> = (tile.models.iter())
        .map(|path| Scatter {
            model: AssetKey::Model(path.clone()),
            placements: Vec::new(),
        })
        .collect();
    for doodad in &tile.doodads {
        if let Some(scatter) = scatters.get_mut(doodad.model as usize) {
            scatter
                .placements
                .push((doodad.id, doodad.world_from_model));
        }
    }
    scatters
}
