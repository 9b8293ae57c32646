//! WDL files: coarse heights of a whole map, for the horizon.

use alloc::vec::Vec;

use crate::chunk::{self, Chunk};
use crate::{Array, ErrorKind, Result};

/// A map's coarse heights.
#[derive(Debug, Clone)]
pub struct Wdl<'a> {
    tiles: Vec<Tile<'a>>,
}

/// The coarse heights of one tile.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub struct Tile<'a> {
    /// From the north.
    pub row: u8,
    /// From the west.
    pub column: u8,
    /// Yards, at the 17 rows of 17 chunk corners.
    pub heights: Array<'a, i16>,
}

impl<'a> Wdl<'a> {
    /// Reads and checks the whole file.
    pub fn parse(bytes: &'a [u8]) -> Result<Self> {
        let file = chunk::open(bytes, "a WDL file", 18)?;
        let [index] = chunk::bodies(file, [b"MAOF"])?;
        let index = chunk::required(file, index, "MAOF")?;
        let offsets = index.array::<u32>(0, 64 * 64)?.iter().enumerate();
        let present = offsets.filter(|&(_, offset)| offset != 0);
        let tiles = present.map(|(place, offset)| {
            let area = Chunk::at(file, offset.into()).filter(|chunk| &chunk.tag == b"MARE");
            let area = area.ok_or_else(|| index.error(ErrorKind::MissingChunk("MARE")))?;
            Ok(Tile {
                row: (place / 64) as u8,
                column: (place % 64) as u8,
                heights: area.body()?.array(0, 17 * 17)?,
            })
        });
        Ok(Self {
            tiles: tiles.collect::<Result<_>>()?,
        })
    }

    /// The tiles that have heights, row by row.
    pub fn tiles(&self) -> &[Tile<'a>] {
        &self.tiles
    }
}
