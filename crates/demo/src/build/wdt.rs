//! WDT files: a map's tiles, or the one building that it is.

use super::Placement;
use super::adt::TileId;
use super::bytes::{bytes, chunk, version};

/// A map of tiles with vertex colours and 8-bit alpha maps, as [`adt`](super::adt) writes them.
pub fn terrain(tiles: &[TileId]) -> Vec<u8> {
    const VERTEX_COLOURS_AND_BIG_ALPHA: u32 = 0x2 | 0x4;
    index(VERTEX_COLOURS_AND_BIG_ALPHA, tiles)
}

/// A map that has no terrain.
pub fn building(placement: &Placement) -> Vec<u8> {
    const GLOBAL_BUILDING: u32 = 0x1;
    let name = chunk(b"MWMO", &bytes![placement.path.as_bytes(), 0_u8]);
    let placement = chunk(b"MODF", &placement.as_building(0, 0.0));
    [index(GLOBAL_BUILDING, &[]), name, placement].concat()
}

fn index(flags: u32, tiles: &[TileId]) -> Vec<u8> {
    let mut entries = vec![0_u32; 2 * 64 * 64];
    for tile in tiles {
        entries[2 * tile.index()] = 1;
    }
    let header = chunk(b"MPHD", &bytes![flags, [0; 7]]);
    [version(18), header, chunk(b"MAIN", &bytes![entries])].concat()
}
