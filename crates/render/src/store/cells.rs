//! The grid of a terrain chunk: where its vertices lie, and the triangles between them.

use glam::{Vec2, Vec3};
use phasescope_mesh::{CHUNK_SIZE, TerrainVertex, TileId};

pub const CELL_SIZE: f32 = CHUNK_SIZE / 8.0;

/// The vertex in the middle of a cell.
pub fn centre(row: u32, column: u32) -> u32 {
    row * 17 + 9 + column
}

fn corner(row: u32, column: u32) -> u32 {
    row * 17 + column
}

/// The world position of vertex `index` of chunk `chunk`. terrain.wgsl does the same.
pub fn position(tile: TileId, chunk: usize, index: u32, height: f32) -> Vec3 {
    let (row, column) = ((index / 17) as f32, (index % 17) as f32);
    let in_chunk = if column < 9.0 {
        Vec2::new(row, column)
    } else {
        Vec2::new(row + 0.5, column - 8.5)
    };
    let first = Vec2::new((chunk / 16) as f32, (chunk % 16) as f32) * 8.0;
    (tile.corner() - (first + in_chunk) * CELL_SIZE).extend(height)
}

pub fn normal(vertex: &TerrainVertex) -> Vec3 {
    let [x, y, z, _] = vertex.normal.map(f32::from);
    Vec3::new(x, y, z) / 127.0
}

/// Four triangles to each cell that is not a hole.
pub fn fine(holes: u64) -> impl Iterator<Item = [u32; 3]> {
    let cells = (0..64).filter(move |cell| holes >> cell & 1 == 0);
    cells.flat_map(|cell| {
        let (row, column) = (cell / 8, cell % 8);
        let rim = [(0, 0), (1, 0), (1, 1), (0, 1)].map(|(r, c)| corner(row + r, column + c));
        [0, 1, 2, 3].map(|side| [centre(row, column), rim[side], rim[(side + 1) % 4]])
    })
}

/// A quarter as many triangles, for a distant chunk. The rim keeps every vertex, so that it
/// meets a fine neighbour without a crack.
pub fn coarse() -> Vec<[u32; 3]> {
    const RIM: [(u32, u32); 8] = [
        (0, 0),
        (1, 0),
        (2, 0),
        (2, 1),
        (2, 2),
        (1, 2),
        (0, 2),
        (0, 1),
    ];
    let mut triangles = Vec::new();
    for block in 0..16 {
        let (row, column) = (block / 4 * 2, block % 4 * 2);
        let kept: Vec<_> = (RIM.iter().map(|(r, c)| (row + r, column + c)))
            .filter(|(r, c)| r % 8 == 0 || c % 8 == 0 || (r + c) % 2 == 0)
            .map(|(r, c)| corner(r, c))
            .collect();
        let sides = kept.iter().zip(kept.iter().cycle().skip(1));
        triangles.extend(sides.map(|(&a, &b)| [corner(row + 1, column + 1), a, b]));
    }
    triangles
}

#[cfg(test)]
mod tests {
    use super::*;

    fn area_facing_up(triangles: impl IntoIterator<Item = [u32; 3]>) -> f32 {
        let tile = TileId {
            row: 32,
            column: 32,
        };
        let area = |corners: [u32; 3]| {
            let [a, b, c] = corners.map(|index| position(tile, 0, index, 0.0));
            (b - a).cross(c - a).z / 2.0
        };
        triangles.into_iter().map(area).sum::<f32>() / CELL_SIZE.powi(2)
    }

    #[test]
    fn both_meshes_cover_the_chunk_facing_up_and_holes_are_left_out() {
        assert!((area_facing_up(fine(0)) - 64.0).abs() < 0.01);
        assert!((area_facing_up(coarse()) - 64.0).abs() < 0.01);
        assert!((area_facing_up(fine(0b1011)) - 61.0).abs() < 0.01);
    }
}
