//! Rows that a server leaves out at load, and why.

use crate::world::Origin;
use crate::{AreaId, EventId, MapId, PhaseId, QuestId, SpellId, TriggerId, World};

/// A row that the server behaves as if it never had.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Dropped {
    /// The row.
    pub row: DroppedRow,
    /// Why.
    pub reason: DropReason,
}

/// An index into one of the [`World`]'s lists.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum DroppedRow {
    /// Of `phase_areas`.
    PhaseArea(usize),
    /// Of `conditions`.
    Condition(usize),
    /// Of `spell_areas`.
    SpellArea(usize),
    /// Of `terrain_swaps`.
    TerrainSwap(usize),
    /// Of `teleports`.
    Teleport(usize),
}

impl DroppedRow {
    /// Where the row came from, in the world that it was dropped from.
    pub fn origin(self, world: &World) -> Origin {
        match self {
            Self::PhaseArea(row) => world.phase_areas[row].origin,
            Self::Condition(row) => world.conditions[row].origin,
            Self::SpellArea(row) => world.spell_areas[row].origin,
            Self::TerrainSwap(row) => world.terrain_swaps[row].origin,
            Self::Teleport(row) => world.teleports[row].origin,
        }
    }
}

/// Why a row is dropped. It displays as a clause, such as "quest 7 does not exist".
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum DropReason {
    /// It names a map that does not exist.
    #[error("map {0} is not in Map.dbc")]
    UnknownMap(MapId),
    /// It names an area that does not exist.
    #[error("area {0} is not in AreaTable.dbc")]
    UnknownArea(AreaId),
    /// It names a phase that does not exist.
    #[error("phase {0} is not in Phase.dbc")]
    UnknownPhase(PhaseId),
    /// It names a quest that does not exist.
    #[error("quest {0} is not in quest_template")]
    UnknownQuest(QuestId),
    /// It names a spell that does not exist.
    #[error("spell {0} is not in Spell.dbc or spell_dbc")]
    UnknownSpell(SpellId),
    /// It names a game event that does not exist.
    #[error("event {0} is not in game_event")]
    UnknownEvent(EventId),
    /// It names a trigger that does not exist.
    #[error("trigger {0} does not exist")]
    UnknownTrigger(TriggerId),
    /// It asks for a zone and names a sub-area.
    #[error("area {0} is a sub-area, not a zone")]
    NotAZone(AreaId),
    /// The server has no such condition type.
    #[error("this server has no condition type {0}")]
    UnsupportedType(i32),
    /// The server has no reference lists.
    #[error("this server does not read condition references")]
    UnsupportedReference,
    /// A row of a reference list refers to that list.
    #[error("it refers to its own list")]
    SelfReference,
    /// A phase condition has no `phase_area` row to gate.
    #[error("phase_area has no row for that area and phase")]
    NothingToGate,
    /// The named column holds a value that the server refuses.
    #[error("this server refuses its value of {0}")]
    BadValue(&'static str),
    /// A teleport leads to (0, 0, 0).
    #[error("it has no target position")]
    NoTarget,
    /// It names an entry of a tree of conditions that is missing, is faulty, or does not come before it.
    #[error("condition {0} is missing or is refused")]
    UnknownCondition(u32),
}
