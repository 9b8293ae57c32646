//! Area triggers, teleports, what they require, and named places.

use alloc::string::String;

use super::Origin;
use crate::volume::Outline;
use crate::{AreaId, GroupId, Location, MapId, PhaseId, Point, QuestId, TriggerId};

/// A row of AreaTrigger.dbc or `areatrigger`.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
#[non_exhaustive]
pub struct Trigger {
    /// The key.
    pub id: TriggerId,
    /// The map it lies on.
    pub map: MapId,
    /// The middle of the volume.
    pub centre: Point,
    /// Above 0 for a sphere; otherwise it is a box.
    pub radius: f32,
    /// The box's sizes as stored. Servers disagree on what they mean.
    pub size: [f32; 3],
    /// The box's rotation, in radians.
    pub yaw: f32,
    /// As a spawn's.
    pub use_flags: u32,
    /// As a spawn's.
    pub phase: PhaseId,
    /// As a spawn's.
    pub group: GroupId,
    /// Where the row came from.
    pub origin: Origin,
    #[doc(hidden)]
    pub outline: Outline,
}

/// A row of `areatrigger_teleport`.
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct Teleport {
    /// The trigger that fires it.
    pub trigger: TriggerId,
    /// Its name.
    pub name: String,
    /// Where it leads.
    pub target: Location,
    /// What the row itself asks for, in schemas that keep that here.
    pub requirement: Requirement,
    /// Where the row came from.
    pub origin: Origin,
    /// What it asks above the normal difficulty, in place of the normal quest.
    pub heroic: Option<Requirement>,
}

/// What a player needs to pass. Zero asks for nothing.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
#[non_exhaustive]
pub struct Requirement {
    /// The lowest level.
    pub min_level: u32,
    /// The highest level.
    pub max_level: u32,
    /// Either item will do.
    pub items: [u32; 2],
    /// A quest that Alliance players must have turned in.
    pub alliance_quest: QuestId,
    /// The same for the Horde.
    pub horde_quest: QuestId,
    /// An achievement.
    pub achievement: u32,
}

/// What entering a dungeon requires. Every row for the map and difficulty applies.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
#[non_exhaustive]
pub struct Access {
    /// The dungeon.
    pub map: MapId,
    /// 0 is normal.
    pub difficulty: u32,
    /// What it asks for.
    pub requirement: Requirement,
    /// Where the row came from.
    pub origin: Origin,
    /// The one team that it applies to, if not both.
    pub team: Option<u32>,
    /// `heroic_exclusive`, which refuses everyone.
    pub refuses_all: bool,
}

/// A map that `disables` closes.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
#[non_exhaustive]
pub struct DisabledMap {
    /// The map.
    pub map: MapId,
    /// For a dungeon, a bit per closed difficulty.
    pub difficulties: u32,
    /// Where the row came from.
    pub origin: Origin,
}

/// Something other than a teleport that a trigger does.
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct TriggerUse {
    /// The trigger.
    pub trigger: TriggerId,
    /// What it does.
    pub role: TriggerRole,
    /// Where the row came from.
    pub origin: Origin,
    /// For a tavern, 2 for the Alliance and 4 for the Horde; `None` when the table does not say.
    pub factions: Option<u32>,
}

/// What a [`TriggerUse`] does.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum TriggerRole {
    /// `areatrigger_tavern`: the player rests, and nothing else happens.
    #[default]
    Tavern,
    /// `areatrigger_involvedrelation`: it gives this quest's exploration credit.
    Quest(QuestId),
    /// `areatrigger_scripts`: this script runs first, and can stop the teleport.
    Script(String),
}

/// A row of `playercreateinfo`.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
#[non_exhaustive]
pub struct Start {
    /// The race id.
    pub race: u32,
    /// The class id.
    pub class: u32,
    /// Where a new character stands.
    pub location: Location,
    /// The stored zone; 0 when the table has none.
    pub zone: AreaId,
    /// Where the row came from.
    pub origin: Origin,
}

/// A graveyard or a `game_tele` point.
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct NamedLocation {
    /// Its name.
    pub name: String,
    /// Where it is.
    pub location: Location,
    /// Where the row came from.
    pub origin: Origin,
}
