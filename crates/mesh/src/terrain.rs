//! Terrain tiles. Throughout, rows run along -X and columns along -Y, as in the game's files.

use bytemuck::{Pod, Zeroable};
use glam::Vec2;
use serde::{Deserialize, Serialize};

use crate::{BuildingPlacement, Liquid, ModelPlacement};

/// The side of a tile in yards.
pub const TILE_SIZE: f32 = 1600.0 / 3.0;
/// The side of a chunk in yards.
pub const CHUNK_SIZE: f32 = TILE_SIZE / 16.0;
/// A tile has 16 rows of 16 chunks.
pub const TILE_CHUNKS: usize = 256;
/// A chunk has 9 rows of 9 cell corners, with a row of 8 cell centres between each two.
pub const CHUNK_VERTICES: usize = 145;
/// The side of [`Tile::blend_map`]: 64 pixels to a chunk.
pub const BLEND_MAP_SIDE: usize = 1024;

/// A place in a map's 64 by 64 grid. The client's file is `Map_{column}_{row}.adt`, and the
/// server's is `{map}{row}{column}.map`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct TileId {
    pub row: u8,
    pub column: u8,
}

impl TileId {
    /// The tile under a point, unless that is off the grid.
    pub fn at(point: Vec2) -> Option<Self> {
        let cell = (32.0 - point / TILE_SIZE).floor();
        let on_grid = cell.cmpge(Vec2::ZERO).all() && cell.cmplt(Vec2::splat(64.0)).all();
        on_grid.then_some(Self {
            row: cell.x as u8,
            column: cell.y as u8,
        })
    }

    /// The corner with the greatest X and Y, where the first vertex is.
    pub fn corner(self) -> Vec2 {
        (32.0 - Vec2::new(self.row.into(), self.column.into())) * TILE_SIZE
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct TerrainVertex {
    /// World Z.
    pub height: f32,
    /// In world space; see [`crate::pack_normal`].
    pub normal: [i8; 4],
    /// Multiplies the textures, where 127 leaves them as they are. Alpha is unused.
    pub colour: [u8; 4],
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Chunk {
    /// An AreaTable id, or 0 if unknown.
    pub area: u32,
    /// Bit `row * 8 + column` is set for each of the 8 by 8 cells that is a hole.
    pub holes: u64,
    /// Up to four indices into [`Tile::textures`], lowest layer first. With none, as on a server's
    /// tile, the ground is coloured by height and slope.
    pub layers: Vec<u16>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Tile {
    /// [`TILE_CHUNKS`] chunks, row by row.
    pub chunks: Vec<Chunk>,
    /// [`CHUNK_VERTICES`] for each chunk, in the order of an MCVT.
    #[serde(with = "crate::wire")]
    pub vertices: Vec<TerrainVertex>,
    pub textures: Vec<String>,
    /// [`BLEND_MAP_SIDE`] rows of as many pixels, or empty. Red, green and blue are the shares of
    /// layers 1, 2 and 3, and layer 0 has what is left of 255. Alpha is 255 in baked shadow.
    #[serde(with = "crate::wire")]
    pub blend_map: Vec<[u8; 4]>,
    pub liquids: Vec<Liquid>,
    /// The paths that [`ModelPlacement::model`] points into.
    pub models: Vec<String>,
    pub doodads: Vec<ModelPlacement>,
    pub buildings: Vec<BuildingPlacement>,
}
