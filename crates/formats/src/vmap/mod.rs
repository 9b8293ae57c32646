//! A server's `vmaps`: the collision meshes of buildings and doodads, and where maps put them.
//!
//! | File | Reader | Holds |
//! |---|---|---|
//! | `609.vmtree` | [`Tree`] | A map's index, and the building of a map that has no terrain |
//! | `609_42_27.vmtile` | [`Tile`] | The placements that reach into column 42 of row 27 |
//! | `Inn.wmo.vmo` | [`Model`] | The triangles of one building or doodad |
//!
//! Placements have axes of their own, in yards from the map's north-west corner: X south, Y east
//! and Z up.
//!
//! Cores change the magic without changing the layout and the reverse, so the layout is told from
//! the contents.

mod cursor;
mod hierarchy;
mod map;
mod model;

pub use hierarchy::Hierarchy;
pub(crate) use map::check_slots;
pub use map::{Layout, Placement, Tile, Tree};
pub use model::{Group, LiquidGrid, Model};

/// Whether `bytes` start as every vmap file does.
pub(crate) fn has_magic(bytes: &[u8]) -> bool {
    matches!(
        bytes.first_chunk::<8>(),
        Some([b'V', b'M', b'A', b'P', b'_', b'0'..=b'9', b'.', minor]) if minor.is_ascii_alphanumeric()
    ) || bytes.starts_with(b"ARGUS_V1")
}
