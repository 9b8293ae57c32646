//! What can be wrong with a command: its spelling, or what it asks of this world.

use alloc::string::String;

use crate::{AreaId, MAP_HALF_SIZE, MapId, SpawnId};

/// Text that does not spell what it should. The message says what would.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct ParseError(String);

impl ParseError {
    pub(crate) fn new(message: String) -> Self {
        Self(message)
    }
}

/// A command or a login that cannot be carried out. The session is left as it was.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum CommandError {
    /// Map.dbc has no such map.
    #[error("map {0} is not in Map.dbc")]
    UnknownMap(MapId),
    /// AreaTable.dbc has no such area.
    #[error("area {0} is not in AreaTable.dbc")]
    UnknownArea(AreaId),
    /// No such spawn is loaded.
    #[error("there is no {} with guid {}", .0.kind, .0.guid)]
    UnknownSpawn(SpawnId),
    /// No such character is loaded.
    #[error("there is no character with guid {0}")]
    UnknownCharacter(u32),
    /// No graveyard, teleport or `game_tele` row has that name.
    #[error("no safe location of this map, teleport or game_tele row is named like `{0}`")]
    UnknownPlace(String),
    /// Nothing loaded gives a point on the map.
    #[error("no start position, teleport, spawn or terrain of map {0} is loaded; give coordinates")]
    NoWayIn(MapId),
    /// A coordinate is not a number, or lies beyond every map.
    #[error("coordinates must lie within {MAP_HALF_SIZE:.0} yards of the map's centre")]
    OffMap,
    /// `item_template` has no such item, or is not loaded.
    #[error("item {0} is not in the loaded item_template")]
    UnknownItem(u32),
    /// Neither the game nor `playercreateinfo` has that race.
    #[error(
        "there is no race {0}; the game has 1 to 11 and 22, later clients have more, and playercreateinfo can add more"
    )]
    UnknownRace(u32),
    /// Neither the game nor `playercreateinfo` has that class.
    #[error(
        "there is no class {0}; the game has 1 to 9 and 11, later clients have more, and playercreateinfo can add more"
    )]
    UnknownClass(u32),
    /// A level, a gender or a difficulty that no server stores.
    #[error("the {name} must be from {least} to {most}")]
    OutOfRange {
        /// What was set.
        name: &'static str,
        /// Its lowest value.
        least: u32,
        /// Its highest value.
        most: u32,
    },
}
