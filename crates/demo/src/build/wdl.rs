//! WDL files: a map's coarse heights.

use glam::{Vec2, vec2};

use super::adt::{CHUNK_SIZE, TileId};
use super::bytes::{CHUNK_HEADER, bytes, chunk, version};

/// Samples `height` at the corners and centres of the chunks of `tiles`.
pub fn wdl(tiles: &[TileId], height: impl Fn(Vec2) -> f32) -> Vec<u8> {
    let no_buildings = [b"MWMO", b"MWID", b"MODF"].map(|tag| chunk(tag, &[]));
    let start = [version(18), no_buildings.concat()].concat();
    let mut offsets = vec![0; 64 * 64];
    let mut areas = Vec::new();
    for tile in tiles {
        offsets[tile.index()] = start.len() + CHUNK_HEADER + 4 * offsets.len() + areas.len();
        let grid = |side: usize, inset: f32| {
            let steps = (0..side * side).map(|at| vec2((at / side) as f32, (at % side) as f32));
            let points = steps.map(|step| tile.corner() - (step + inset) * CHUNK_SIZE);
            let heights = points.map(|point| height(point).round() as i16);
            heights.collect::<Vec<_>>()
        };
        areas.extend(chunk(b"MARE", &bytes![grid(17, 0.0), grid(16, 0.5)]));
        areas.extend(chunk(b"MAHO", &[0; 32]));
    }
    [start, chunk(b"MAOF", &bytes![offsets]), areas].concat()
}
