//! The shape of one tile, in the same form whether a client's or a server's file gave it.
//!
//! Rows run along -X and columns along -Y, from the tile's corner.

use glam::{Vec2, Vec3};
use phasescope_formats::adt;
use phasescope_formats::server_map::{Area, ServerMap};
use phasescope_mesh::{TILE_CHUNKS, TILE_SIZE, TileId};
use serde::{Deserialize, Serialize};

use crate::reader::Reader;

/// Cells along one side of a tile.
pub(crate) const CELLS: usize = 128;
pub(crate) const CELL_SIZE: f32 = TILE_SIZE / CELLS as f32;
const CORNERS: usize = (CELLS + 1) * (CELLS + 1);

/// A vertex of a tile, by row and column.
#[derive(Clone, Copy)]
pub(crate) enum Node {
    Corner(usize, usize),
    /// The middle of a cell.
    Centre(usize, usize),
}

impl Node {
    /// A chunk's vertices, in the order in which the client stores them.
    pub fn all_of_chunk(chunk: usize) -> impl Iterator<Item = Self> {
        let [first_row, first_column] = first_cell(chunk);
        (0..phasescope_mesh::CHUNK_VERTICES).map(move |index| match (index / 17, index % 17) {
            (row, column @ ..9) => Self::Corner(first_row + row, first_column + column),
            (row, column) => Self::Centre(first_row + row, first_column + column - 9),
        })
    }

    fn index(self) -> usize {
        match self {
            Self::Corner(row, column) => row * (CELLS + 1) + column,
            Self::Centre(row, column) => CORNERS + row * CELLS + column,
        }
    }
}

/// The row and column of a chunk's first cell.
pub(crate) fn first_cell(chunk: usize) -> [usize; 2] {
    [chunk / 16 * 8, chunk % 16 * 8]
}

/// What a chunk says of its area.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) enum ChunkArea {
    Named(u32),
    Unnamed,
    /// An area bit that no loaded AreaTable has.
    Undecodable,
}

pub(crate) struct Relief {
    /// The cell corners, then the cell centres.
    heights: Vec<f32>,
    pub holes: [u64; TILE_CHUNKS],
    pub areas: [ChunkArea; TILE_CHUNKS],
}

/// What a [`Relief`] has at one point.
pub(crate) struct Sample {
    /// `None` over a hole.
    pub height: Option<f32>,
    pub area: ChunkArea,
}

impl Relief {
    pub const BYTES: usize = size_of::<Self>() + size_of::<f32>() * (CORNERS + CELLS * CELLS);

    pub fn new(
        height: impl Fn(Node) -> f32,
        holes: [u64; TILE_CHUNKS],
        areas: [ChunkArea; TILE_CHUNKS],
    ) -> Self {
        let corners = (0..CORNERS).map(|at| Node::Corner(at / (CELLS + 1), at % (CELLS + 1)));
        let centres = (0..CELLS * CELLS).map(|at| Node::Centre(at / CELLS, at % CELLS));
        Self {
            heights: corners.chain(centres).map(height).collect(),
            holes,
            areas,
        }
    }

    pub fn of_client(terrain: &adt::Terrain) -> Self {
        let chunks = terrain.chunks();
        let mut heights = vec![0.0; CORNERS + CELLS * CELLS];
        for (index, chunk) in chunks.iter().enumerate() {
            for (node, height) in Node::all_of_chunk(index).zip(chunk.heights()) {
                heights[node.index()] = finite(height);
            }
        }
        Self {
            heights,
            holes: std::array::from_fn(|chunk| chunks[chunk].holes),
            areas: std::array::from_fn(|chunk| match chunks[chunk].area {
                0 => ChunkArea::Unnamed,
                id => ChunkArea::Named(id),
            }),
        }
    }

    pub fn of_server(reader: &Reader, map: u32, tile: &ServerMap) -> Self {
        Self {
            heights: tile.heights().into_iter().map(finite).collect(),
            holes: std::array::from_fn(|chunk| tile.holes(chunk)),
            areas: std::array::from_fn(|chunk| match tile.area(chunk) {
                None => ChunkArea::Unnamed,
                Some(Area::Id(id)) => ChunkArea::Named(id.into()),
                Some(Area::Bit(bit)) => area_with_bit(reader, map, bit.into()),
                Some(_) => ChunkArea::Undecodable,
            }),
        }
    }

    pub fn height(&self, node: Node) -> f32 {
        self.heights[node.index()]
    }

    pub fn lowest_in_cell(&self, row: usize, column: usize) -> f32 {
        let corners = [(0, 0), (0, 1), (1, 0), (1, 1)];
        let corners =
            corners.map(|(down, right)| self.height(Node::Corner(row + down, column + right)));
        corners
            .into_iter()
            .fold(self.height(Node::Centre(row, column)), f32::min)
    }

    /// For tiles that store no normals.
    pub fn normal(&self, node: Node) -> Vec3 {
        let corner = |row, column| self.height(Node::Corner(row, column));
        let rise = match node {
            Node::Corner(row, column) => {
                let around = |at: usize| (at.saturating_sub(1), (at + 1).min(CELLS));
                let ((north, south), (west, east)) = (around(row), around(column));
                Vec2::new(
                    (corner(north, column) - corner(south, column)) / (south - north) as f32,
                    (corner(row, west) - corner(row, east)) / (east - west) as f32,
                )
            }
            Node::Centre(row, column) => {
                let falling = corner(row, column) - corner(row + 1, column + 1);
                let crossing = corner(row, column + 1) - corner(row + 1, column);
                Vec2::new(falling + crossing, falling - crossing) / 2.0
            }
        };
        (-rise).extend(CELL_SIZE).normalize_or(Vec3::Z)
    }

    /// `point` is in the world, on `tile`.
    pub fn sample(&self, tile: TileId, point: Vec2) -> Sample {
        let place = (tile.corner() - point) / CELL_SIZE;
        let cell = place.floor().clamp(Vec2::ZERO, Vec2::splat(127.0));
        let (row, column) = (cell.x as usize, cell.y as usize);
        let chunk = row / 8 * 16 + column / 8;
        let is_hole = self.holes[chunk] >> (row % 8 * 8 + column % 8) & 1 != 0;
        Sample {
            height: (!is_hole).then(|| self.height_in_cell(row, column, place - cell - 0.5)),
            area: self.areas[chunk],
        }
    }

    /// A cell is four triangles, each between its centre and one of its sides.
    fn height_in_cell(&self, row: usize, column: usize, from_centre: Vec2) -> f32 {
        let corner = |down, right| self.height(Node::Corner(row + down, column + right));
        let (outward, along, start, end) = if from_centre.x.abs() > from_centre.y.abs() {
            let side = usize::from(from_centre.x > 0.0);
            (
                from_centre.x,
                from_centre.y,
                corner(side, 0),
                corner(side, 1),
            )
        } else {
            let side = usize::from(from_centre.y > 0.0);
            (
                from_centre.y,
                from_centre.x,
                corner(0, side),
                corner(1, side),
            )
        };
        let centre = self.height(Node::Centre(row, column));
        centre + outward.abs() * (start + end - 2.0 * centre) + along * (end - start)
    }
}

/// Far beyond any real height, and small enough that sums of heights stay finite.
pub(crate) fn finite(height: f32) -> f32 {
    const LIMIT: f32 = 1e6;
    if height.abs() < LIMIT { height } else { 0.0 }
}

/// Several maps can use one bit, so this map's row comes first, as in MaNGOS's
/// `GetAreaEntryByAreaFlagAndMap`.
fn area_with_bit(reader: &Reader, map: u32, bit: u32) -> ChunkArea {
    let swapped = reader.maps().get(map).and_then(|row| row.parent_map);
    let areas = reader.areas_by_bit();
    let on_any_map = || areas.by_key.range((bit, 0)..=(bit, u32::MAX)).next_back();
    let area = areas.get((bit, swapped.unwrap_or(map)));
    let area = area.or_else(|| on_any_map().map(|(_, area)| area));
    area.map_or(ChunkArea::Undecodable, |area| ChunkArea::Named(area.id))
}
