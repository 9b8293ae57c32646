//! Creatures and game objects, and the tables that decide whether they are spawned.

use alloc::string::String;
use alloc::vec::Vec;

use super::Origin;
use crate::{
    AreaId, EventId, GroupId, Location, MapId, PhaseId, Point, SpawnId, SpellId, TemplateId,
};

/// A row of `creature` or `gameobject`.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
#[non_exhaustive]
pub struct Spawn {
    /// Its table and guid.
    pub id: SpawnId,
    /// Its template.
    pub entry: u32,
    /// Where it stands.
    pub location: Location,
    /// The stored zone; often 0.
    pub zone: AreaId,
    /// The stored area; often 0.
    pub area: AreaId,
    /// A bit per difficulty; `None` when the table does not say.
    pub spawn_mask: Option<u32>,
    /// Its phases before Cataclysm; 0 counts as 1.
    pub phase_mask: u32,
    /// 1 always visible, 2 inverse.
    pub use_flags: u32,
    /// 0 for none.
    pub phase: PhaseId,
    /// 0 for none.
    pub group: GroupId,
    /// The terrain it stands on. It plays no part in visibility.
    pub terrain_swap: Option<MapId>,
    /// Its own model; 0 to use the template's.
    pub display: u32,
    /// Its own unit flags; 0 to use the template's.
    pub unit_flags: u32,
    /// Where the row came from.
    pub origin: Origin,
    /// `id2` and `id3`, among which and `entry` the server picks at random; 0 for none.
    pub other_entries: [u32; 2],
    /// Its own NPC flags; 0 to use the template's.
    pub npc_flags: u32,
    /// Seconds until it is back after a despawn. A game object with fewer than 0 starts despawned.
    pub respawn_seconds: i32,
    /// A game object's state.
    pub state: u8,
    /// Whether a part of a game object's rotation lies outside -1 to 1.
    pub bad_rotation: bool,
}

impl Spawn {
    /// The key of its template.
    pub fn template(&self) -> TemplateId {
        TemplateId {
            kind: self.id.kind,
            entry: self.entry,
        }
    }
}

/// A row of `creature_template` or `gameobject_template`.
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct Template {
    /// Empty when unknown.
    pub name: String,
    /// Its models; 0 marks an unused slot.
    pub displays: [u32; 4],
    /// Its size; 0 when the table does not say.
    pub scale: f32,
    /// The services it offers; 2 is quest giver.
    pub npc_flags: u32,
    /// 0x02000000 is not selectable.
    pub unit_flags: u32,
    /// 0x80 is an invisible trigger, 0x400 visible only to the dead.
    pub extra_flags: u32,
    /// Its `ScriptName`, which names code in the server.
    pub script: String,
    /// Where the row came from.
    pub origin: Origin,
    /// Its `AIName`; `None` when the table does not say.
    pub ai: Option<String>,
    /// A creature's type flags; 2 is visible to the dead as well.
    pub type_flags: u32,
    /// The creature templates that stand in on difficulties 1 to 3; 0 for none.
    pub difficulty_entries: [u32; 3],
    /// A creature's gossip menu; 0 for none.
    pub gossip_menu: u32,
    /// A game object's type.
    pub object_type: u32,
    /// A game object's `Data0` and so on, up to the last that is not 0.
    pub data: Vec<u32>,
    /// Whether a game object's `displayId` is given, and is 0.
    pub lacks_display: bool,
}

impl Template {
    /// One of a game object's `Data` columns.
    pub fn datum(&self, index: usize) -> u32 {
        self.data.get(index).copied().unwrap_or(0)
    }
}

/// A row of one of the addon tables.
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct Addon {
    /// The auras a creature spawns with.
    pub auras: Vec<SpellId>,
    /// A game object's invisibility, when its value is not 0.
    pub invisibility: Option<Invisibility>,
    /// Where the row came from.
    pub origin: Origin,
    /// Its `visibilityDistanceType`; 0 for the map's own range.
    pub distance_type: u32,
}

/// One type of invisibility, or the detection of it.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Invisibility {
    /// The type. Only detection of the same type reveals it.
    pub kind: u32,
    /// The strength that detection must match.
    pub value: i32,
}

/// Ties a spawn or a pool to a game event.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
#[non_exhaustive]
pub struct EventLink {
    /// The event.
    pub event: EventId,
    /// Whether it is gone during the event (a negative entry), not present only then.
    pub removes: bool,
    /// Where the row came from.
    pub origin: Origin,
}

/// A row of `pool_template`.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
#[non_exhaustive]
pub struct Pool {
    /// How many members are spawned at once.
    pub limit: u32,
    /// Whether it is itself a member of a pool.
    pub nested: bool,
    /// Its `game_event_pool` row.
    pub event: Option<EventLink>,
    /// Where the row came from.
    pub origin: Origin,
    /// The pool that it is a member of, with its chance there.
    pub mother: Option<PoolMember>,
}

/// A spawn's membership of a pool.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
#[non_exhaustive]
pub struct PoolMember {
    /// The pool's entry.
    pub pool: u32,
    /// Where the row came from.
    pub origin: Origin,
    /// Its own chance, in percent; 0 for an equal one.
    pub chance: f32,
}

/// A spawn's membership of a spawn group.
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct SpawnGroup {
    /// The group's id.
    pub group: u32,
    /// The group's name.
    pub name: String,
    /// Whether the group waits for a script to spawn it (flag 4).
    pub manual: bool,
    /// Where the row came from.
    pub origin: Origin,
}

/// A row of `smart_scripts`, in brief.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
#[non_exhaustive]
pub struct Script {
    /// 0 creature, 1 game object, 2 area trigger, 9 a timed list.
    pub source_type: u32,
    /// An entry, or a guid when negative.
    pub owner: i64,
    /// What it does.
    pub action: ScriptAction,
    /// Whether it acts on its owner, not on a player or someone else.
    pub on_self: bool,
    /// Where the row came from.
    pub origin: Origin,
}

/// What a [`Script`] does.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum ScriptAction {
    /// Action 44: adds the phase, or removes it. Before Cataclysm the number is a new mask.
    Phase(PhaseId, bool),
    /// Action 16: adds the group, or removes it.
    Group(GroupId, bool),
    /// Any of the actions that cast a spell or add its aura.
    Cast(SpellId),
    /// Summons a creature or a game object.
    Summon(TemplateId),
}

impl Default for ScriptAction {
    fn default() -> Self {
        Self::Cast(SpellId(0))
    }
}

/// A row that has one creature bring another into the world.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
#[non_exhaustive]
pub struct Summon {
    /// Who is summoned.
    pub template: TemplateId,
    /// Where the row came from.
    pub origin: Origin,
    /// Its summon group, unless it is a vehicle's accessory.
    pub group: Option<SummonGroup>,
}

/// A member's place in a summon group.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
#[non_exhaustive]
pub struct SummonGroup {
    /// Who summons the group.
    pub summoner: TemplateId,
    /// The group's number among the summoner's.
    pub id: u32,
    /// Where the member stands.
    pub point: Point,
    /// Its facing.
    pub orientation: f32,
    /// How it despawns, as `TempSummonType` numbers that.
    pub despawn_type: u32,
    /// After how many milliseconds.
    pub lifetime: u32,
}
