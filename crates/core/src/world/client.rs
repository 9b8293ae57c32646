//! Rows of the client's tables of maps, areas and phases.

use alloc::collections::BTreeMap;
use alloc::string::String;
use alloc::vec::Vec;

use super::{Origin, Trigger};
use crate::{AreaId, MapId};

/// A row of Map.dbc.
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct Map {
    /// The name that players see.
    pub name: String,
    /// 0 continent, 1 dungeon, 2 raid, 3 battleground, 4 arena.
    pub instance_type: u32,
    /// The area where the terrain names none; 0 if there is none.
    pub area: AreaId,
    /// For a terrain swap, the map that it replaces parts of.
    pub parent: Option<MapId>,
    /// Where the row came from.
    pub origin: Origin,
}

impl Map {
    /// Whether each party gets a copy of its own: a dungeon or a raid.
    pub fn is_dungeon(&self) -> bool {
        matches!(self.instance_type, 1 | 2)
    }
}

/// A row of AreaTable.dbc.
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct Area {
    /// The key.
    pub id: AreaId,
    /// The map it lies on.
    pub map: MapId,
    /// 0 for a zone.
    pub parent: AreaId,
    /// The name that players see.
    pub name: String,
    /// Where the row came from.
    pub origin: Origin,
}

/// A row of Phase.dbc.
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct Phase {
    /// The designers' name for it.
    pub name: String,
    /// 0x10 cosmetic, 0x20 personal.
    pub flags: u32,
    /// Where the row came from.
    pub origin: Origin,
}

/// One replaced copy of a client table. Only the field of that table has rows.
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct ClientCopies {
    /// Map.dbc.
    pub maps: BTreeMap<MapId, Map>,
    /// AreaTable.dbc.
    pub areas: Vec<Area>,
    /// AreaTrigger.dbc.
    pub triggers: Vec<Trigger>,
}
