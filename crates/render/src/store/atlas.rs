//! A map's index, with its horizon ready to draw.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use glam::{Vec2, Vec3};
use phasescope_mesh::{
    AssetKey, Bounds, BuildingPlacement, CHUNK_SIZE, HorizonTile, Light, LightZone, MapIndex,
    TileId,
};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::gpu::{Geometry, Gpu};
use crate::relief;

/// Vertices along a side of a horizon tile.
pub const HORIZON_SIDE: usize = 17;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct HorizonVertex {
    position: [f32; 3],
    colour: [u8; 4],
}

impl HorizonVertex {
    pub const ATTRIBUTES: [wgpu::VertexAttribute; 2] =
        wgpu::vertex_attr_array![0 => Float32x3, 1 => Unorm8x4];
}

/// One tile of the horizon.
pub struct Skyline {
    pub tile: TileId,
    pub bounds: Bounds,
    pub indices: Range<u32>,
}

pub struct Atlas {
    pub tiles: FxHashSet<TileId>,
    pub global_building: Option<(AssetKey, BuildingPlacement)>,
    pub why_no_terrain: Option<String>,
    pub light: Light,
    pub light_zones: Vec<LightZone>,
    pub horizon: Option<Geometry>,
    pub skylines: Vec<Skyline>,
    /// The shaded colour of each horizon vertex, for the minimap.
    pub overview: FxHashMap<TileId, Vec<[u8; 3]>>,
}

impl Atlas {
    pub fn new(gpu: &Gpu, index: MapIndex) -> Self {
        let (mut vertices, mut indices, mut skylines) = (Vec::new(), Vec::new(), Vec::new());
        let mut overview = FxHashMap::default();
        for coarse in (index.horizon.iter()).filter(|t| t.heights.len() == HORIZON_SIDE.pow(2)) {
            let (first, start) = (vertices.len(), indices.len() as u32);
            vertices.extend((0..coarse.heights.len()).map(|at| horizon_vertex(coarse, at)));
            let corners = (0..256).map(|cell| first + cell / 16 * HORIZON_SIDE + cell % 16);
            let below = HORIZON_SIDE;
            let quad = |at: usize| [0, below, below + 1, 0, below + 1, 1].map(|i| (at + i) as u32);
            indices.extend(corners.flat_map(quad));
            let added = &vertices[first..];
            skylines.push(Skyline {
                tile: coarse.tile,
                bounds: Bounds::around(added.iter().map(|vertex| vertex.position.into())),
                indices: start..indices.len() as u32,
            });
            let rgb = |&HorizonVertex {
                           colour: [r, g, b, _],
                           ..
                       }| [r, g, b];
            overview.insert(coarse.tile, added.iter().map(rgb).collect());
        }
        let keyed = |placed: BuildingPlacement| (AssetKey::Building(placed.path.clone()), placed);
        Self {
            tiles: index.tiles.into_iter().collect(),
            global_building: index.global_building.map(keyed),
            why_no_terrain: index.why_no_terrain,
            light: index.light,
            light_zones: index.light_zones,
            horizon: Geometry::new(gpu, "horizon", &vertices, &indices),
            skylines,
            overview,
        }
    }

    pub fn bytes(&self) -> u64 {
        self.horizon.as_ref().map_or(0, Geometry::bytes)
    }
}

fn horizon_vertex(coarse: &HorizonTile, at: usize) -> HorizonVertex {
    const LAST: usize = HORIZON_SIDE - 1;
    let (row, column) = (at / HORIZON_SIDE, at % HORIZON_SIDE);
    let height = |row: usize, column: usize| {
        f32::from(coarse.heights[row.min(LAST) * HORIZON_SIDE + column.min(LAST)])
    };
    let normal = Vec3::new(
        height(row + 1, column) - height(row.saturating_sub(1), column),
        height(row, column + 1) - height(row, column.saturating_sub(1)),
        2.0 * CHUNK_SIZE,
    );
    let place = coarse.tile.corner() - Vec2::new(row as f32, column as f32) * CHUNK_SIZE;
    let [r, g, b] = relief::overview_colour(height(row, column), normal.normalize());
    HorizonVertex {
        position: [place.x, place.y, height(row, column)],
        colour: [r, g, b, 255],
    }
}
