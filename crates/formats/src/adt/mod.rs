//! ADT files: one tile of a map, as 16 rows of 16 chunks. Rows run south and columns east.
//!
//! A tile has three parts. Up to 3.3.5a they share one file, which each view is given. From 4.0
//! the tile is [split](Terrain::is_split): [`Terrain`] reads `name.adt`, [`Textures`] reads
//! `name_tex0.adt`, and [`Objects`] reads `name_obj0.adt`.

mod liquid;
mod map_chunk;
mod objects;
mod terrain;
mod textures;

pub use liquid::LiquidPatch;
pub use objects::Objects;
pub use terrain::{Terrain, TerrainChunk};
pub use textures::{Layer, Mask, MaskMeaning, TextureChunk, Textures};

use alloc::format;
use alloc::string::String;

use crate::region::Region;
use crate::{Result, chunk, path};

/// The file that has the [`Textures`] of a split tile.
pub fn textures_path(root_path: &str) -> String {
    format!("{}_tex0.adt", path::without_extension(root_path))
}

/// The file that has the [`Objects`] of a split tile.
pub fn objects_path(root_path: &str) -> String {
    format!("{}_obj0.adt", path::without_extension(root_path))
}

fn open(bytes: &[u8]) -> Result<Region<'_>> {
    chunk::open(bytes, "an ADT file", 18)
}
