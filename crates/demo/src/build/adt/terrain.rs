//! The shape of a tile, and its water.

use glam::{Vec2, Vec3, vec2};

use super::{CHUNK_SIZE, Sections, TILE_CHUNKS, TileId};
use crate::build::bytes::{CHUNK_HEADER, Put, bgra, bytes, chunk};

const CHUNK_VERTICES: usize = 145;

pub struct Terrain {
    pub tile: TileId,
    /// 16 rows of 16.
    pub chunks: Vec<Chunk>,
    /// Whether the tile's paint has a shadow on every chunk, which a split tile's root announces.
    pub has_shadows: bool,
}

pub struct Chunk {
    pub area: u32,
    /// One bit for each of 4 by 4 squares.
    pub holes: u16,
    /// 9 rows of 9 corners, with a row of 8 centres between each two.
    pub vertices: Vec<TerrainVertex>,
    pub water: Option<Water>,
}

#[derive(Clone, Copy)]
pub struct TerrainVertex {
    pub height: f32,
    pub normal: Vec3,
    /// Multiplies the textures, by up to 2.
    pub tint: Vec3,
}

impl TerrainVertex {
    pub const fn level(height: f32) -> Self {
        Self {
            height,
            normal: Vec3::Z,
            tint: Vec3::ONE,
        }
    }
}

/// A flat surface over a whole chunk.
#[derive(Clone, Copy)]
pub struct Water {
    /// A LiquidType id.
    pub kind: u16,
    pub level: f32,
}

impl Terrain {
    /// A dry tile of one area, whose vertices are what `vertex` gives for their X and Y.
    pub fn sample(tile: TileId, area: u32, vertex: impl Fn(Vec2) -> TerrainVertex) -> Self {
        let cells = |index: usize| match ((index / 17) as f32, (index % 17) as f32) {
            (row, column) if column < 9.0 => vec2(row, column),
            (row, column) => vec2(row + 0.5, column - 8.5),
        };
        let chunk = |index| {
            let corner = tile.chunk_corner(index);
            let points = (0..CHUNK_VERTICES).map(|at| corner - cells(at) * (CHUNK_SIZE / 8.0));
            Chunk {
                area,
                holes: 0,
                vertices: points.map(&vertex).collect(),
                water: None,
            }
        };
        Self {
            tile,
            chunks: (0..TILE_CHUNKS).map(chunk).collect(),
            has_shadows: false,
        }
    }

    /// MH2O: a header for each chunk, then each wet chunk's instance and depths.
    pub(super) fn sections(&self) -> Sections {
        const DEPTHS_ONLY: u16 = 2;
        const INSTANCE_SIZE: usize = 24;
        let (mut headers, mut instances) = (Vec::new(), Vec::new());
        for chunk in &self.chunks {
            let Some(Water { kind, level }) = chunk.water else {
                [0; 3].put(&mut headers);
                continue;
            };
            let at = 12 * TILE_CHUNKS + instances.len();
            [at, 1, 0].put(&mut headers);
            let (extent, depths_at) = ([0_u8, 0, 8, 8], at + INSTANCE_SIZE);
            instances.extend(bytes![kind, DEPTHS_ONLY, [level; 2], extent, 0, depths_at]);
            let corners = chunk.vertices.chunks(17).flat_map(|row| &row[..9]);
            instances.extend(corners.map(|corner| ((level - corner.height) * 9.0) as u8));
        }
        let is_wet = !instances.is_empty();
        let liquids = is_wet.then(|| (b"MH2O", [headers, instances].concat()));
        Sections(liquids.into_iter().collect())
    }

    /// An MCNK with its header. A monolithic tile adds `more` parts, which refer to so many
    /// `models` and `buildings`.
    pub(super) fn map_chunk(
        &self,
        index: usize,
        more: Sections,
        [models, buildings]: [usize; 2],
    ) -> Vec<u8> {
        const COLOURS_AND_FULL_MASKS: u32 = 0x40 | 0x8000;
        let ours = &self.chunks[index];
        let parts = ours.sections().with(more);
        let at = |tag| parts.offset(tag, CHUNK_HEADER + 128);
        let has_shadow = self.has_shadows || at(b"MCSH") != 0;
        let flags = COLOURS_AND_FULL_MASKS | u32::from(has_shadow);
        let alpha_size = parts.size(b"MCAL") + CHUNK_HEADER.min(at(b"MCAL"));
        let header = bytes![
            flags,
            [index % 16, index / 16, parts.size(b"MCLY") / 16, models],
            [b"MCVT", b"MCNR", b"MCLY", b"MCRF", b"MCAL"].map(at),
            [alpha_size, at(b"MCSH"), parts.size(b"MCSH")],
            ours.area,
            buildings,
            [ours.holes, 0],
            [0; 10],
            self.tile.chunk_corner(index).extend(0.0),
            [at(b"MCCV"), 0, 0],
        ];
        chunk(b"MCNK", &[header, parts.to_bytes()].concat())
    }
}

impl Chunk {
    fn sections(&self) -> Sections {
        const PADDED_NORMALS: usize = 448;
        let (mut heights, mut colours, mut normals) = (Vec::new(), Vec::new(), Vec::new());
        for vertex in &self.vertices {
            vertex.height.put(&mut heights);
            colours.extend(bgra(vertex.tint * (127.0 / 255.0), 255));
            let normal = (vertex.normal * 127.0).to_array();
            normal.map(|part| part as i8).put(&mut normals);
        }
        normals.resize(PADDED_NORMALS, 0);
        Sections(vec![
            (b"MCVT", heights),
            (b"MCCV", colours),
            (b"MCNR", normals),
        ])
    }
}
