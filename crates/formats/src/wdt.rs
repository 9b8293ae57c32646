//! WDT files: which tiles a map has, or the one building that it is.

use alloc::borrow::Cow;

use crate::placement::BuildingPlacement;
use crate::{Array, Result, chunk};

const GLOBAL_BUILDING: u32 = 0x1;
const HAS_TILE: u32 = 0x1;

/// A map's index.
#[derive(Debug, Clone)]
pub struct Wdt<'a> {
    tiles: Array<'a, [u32; 2]>,
    global_building: Option<(Cow<'a, str>, BuildingPlacement)>,
}

impl<'a> Wdt<'a> {
    /// Reads and checks the whole file.
    pub fn parse(bytes: &'a [u8]) -> Result<Self> {
        let file = chunk::open(bytes, "a WDT file", 18)?;
        let [header, tiles, name, placement] =
            chunk::bodies(file, [b"MPHD", b"MAIN", b"MWMO", b"MODF"])?;
        let flags: u32 = chunk::required(file, header, "MPHD")?.read(0)?;
        let tiles = chunk::required(file, tiles, "MAIN")?.array(0, 64 * 64)?;
        // Maps with terrain often have both chunks too, empty.
        let global_building = if flags & GLOBAL_BUILDING == 0 {
            None
        } else {
            let path = chunk::required(file, name, "MWMO")?.name(0)?;
            Some((path, chunk::required(file, placement, "MODF")?.read(0)?))
        };
        Ok(Self {
            tiles,
            global_building,
        })
    }

    /// The row and column of each tile. Its file is `{map}_{column}_{row}.adt`.
    pub fn tiles(&self) -> impl Iterator<Item = (u8, u8)> + use<'a> {
        let entries = self.tiles.iter().enumerate();
        let present = entries.filter(|(_, [flags, _])| flags & HAS_TILE != 0);
        present.map(|(index, _)| ((index / 64) as u8, (index % 64) as u8))
    }

    /// The path and placement of the WMO, if the map is one building with no terrain.
    pub fn global_building(&self) -> Option<(&str, BuildingPlacement)> {
        let (path, placement) = self.global_building.as_ref()?;
        Some((path, *placement))
    }
}
