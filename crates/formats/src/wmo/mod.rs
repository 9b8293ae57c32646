//! WMO files: a building is one [`Root`] and a [`Group`] file for each room or stretch of outside.
//!
//! A building has a space of its own, in yards with Z up. Colours are blue, green, red and alpha.

mod group;
mod root;

pub use group::{Batch, Group, GroupHeader, LiquidGrid};
pub use root::{
    Doodad, DoodadSet, Fog, GroupOutline, Light, Material, Portal, PortalLink, Root, RootHeader,
};

use alloc::format;
use alloc::string::String;

use crate::region::Region;
use crate::{Result, chunk, path};

/// The path of a building's group file: `Inn.wmo` and 3 give `Inn_003.wmo`.
pub fn group_path(root_path: &str, group: usize) -> String {
    format!("{}_{group:03}.wmo", path::without_extension(root_path))
}

/// Whether `bytes` are those of a group file, which has the same extension as a root.
pub(crate) fn is_group(bytes: &[u8]) -> bool {
    chunk::walk(Region::file(bytes)).any(|chunk| &chunk.tag == b"MOGP")
}

fn open(bytes: &[u8]) -> Result<Region<'_>> {
    chunk::open(bytes, "a WMO file", 17)
}
