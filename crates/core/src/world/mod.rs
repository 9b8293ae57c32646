//! The rows of a world database and its client tables, as loaded and before any server judges them.
//!
//! Every row type can gain fields, so start from `default()` and assign the ones you have.
//! Numbers are stored as they stand in the table: cleaning and dropping rows differs between
//! servers and belongs to [`Realm`](crate::Realm).

mod client;
pub(crate) mod code;
pub(crate) mod content;
pub(crate) mod extras;
mod origin;
mod phasing;
mod quests;
mod scripts;
mod spawns;
mod spells;
mod travel;
pub(crate) mod unread;

use alloc::collections::{BTreeMap, BTreeSet};
use alloc::string::String;
use alloc::vec::Vec;

pub use client::{Area, ClientCopies, Map, Phase};
pub use origin::{Change, Citation, FileKind, Origin, Place, Provenance};
pub use phasing::{Condition, GroupMember, PhaseArea, SpellArea, SwapUiMap, TerrainSwap};
pub use quests::{Character, Item, Quest, QuestPeriod, QuestRelation};
pub use scripts::{CommandScript, GossipOption, ScriptName, SmartScript, SpellClick};
pub use spawns::{
    Addon, EventLink, Invisibility, Pool, PoolMember, Script, ScriptAction, Spawn, SpawnGroup,
    Summon, SummonGroup, Template,
};
pub use spells::{AreaGroup, DisabledSpell, Effect, LinkedSpell, Spell, SpellTraits};
pub use travel::{
    Access, DisabledMap, NamedLocation, Requirement, Start, Teleport, Trigger, TriggerRole,
    TriggerUse,
};

use crate::{EventId, Location, MapId, PhaseId, QuestId, SpawnId, SpellId, TemplateId};

/// A table whose absence changes an answer.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Table {
    /// Map.dbc.
    Maps,
    /// AreaTable.dbc.
    Areas,
    /// Phase.dbc.
    Phases,
    /// PhaseXPhaseGroup.dbc.
    ClientGroups,
    /// `phase_x_phase_group`.
    ServerGroups,
    /// AreaTrigger.dbc.
    ClientTriggers,
    /// AzerothCore's `areatrigger`.
    ServerTriggers,
    /// Spell.dbc, which says what spells exist.
    Spells,
    /// SpellEffect.dbc, or a Spell.dbc from before Cataclysm, which holds the effects too.
    SpellEffects,
    /// `creature`.
    Creatures,
    /// `gameobject`.
    GameObjects,
    /// `creature_template`.
    CreatureTemplates,
    /// `gameobject_template`.
    GameObjectTemplates,
    /// `quest_template`.
    Quests,
    /// `phase_area`.
    PhaseAreas,
    /// `conditions`.
    Conditions,
    /// `spell_area`.
    SpellAreas,
    /// `terrain_swap_defaults`.
    TerrainSwaps,
    /// `areatrigger_teleport`.
    Teleports,
    /// `instance_template`.
    Instances,
    /// `game_event`.
    Events,
    /// `smart_scripts`.
    Scripts,
    /// MapDifficulty.dbc.
    Difficulties,
    /// SpellDuration.dbc.
    Durations,
    /// AreaGroup.dbc.
    AreaGroups,
    /// GameObjectDisplayInfo.dbc.
    ObjectDisplays,
    /// `creature_template_model`.
    CreatureModels,
    /// `item_template`.
    Items,
    /// `gossip_menu_option`.
    GossipOptions,
    /// `quest_objectives`.
    Objectives,
    /// PlayerCondition.db2.
    PlayerConditions,
    /// MapDifficultyXCondition.db2.
    EntryConditions,
}

/// How much of a table is loaded. Only a complete table proves that an id does not exist.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Coverage {
    /// No source has it.
    #[default]
    Absent,
    /// Some rows, as from an update file with no dump before it.
    Partial,
    /// Every row that the server has.
    Complete,
}

/// Everything that was loaded. Lists keep their table's order, which some rules depend on.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct World {
    /// The names behind each row's [`Origin`].
    pub provenance: Provenance,
    /// What is loaded. A missing key means [`Coverage::Absent`].
    pub coverage: BTreeMap<Table, Coverage>,
    /// Whether the spawn tables have a `phaseMask` column and no `PhaseId`.
    pub spawns_use_masks: bool,

    /// Map.dbc.
    pub maps: BTreeMap<MapId, Map>,
    /// AreaTable.dbc, in record order.
    pub areas: Vec<Area>,
    /// Phase.dbc.
    pub phases: BTreeMap<PhaseId, Phase>,
    /// Copies of client tables that a later source replaced.
    pub replaced: Vec<ClientCopies>,

    /// PhaseXPhaseGroup.dbc.
    pub client_groups: Vec<GroupMember>,
    /// `phase_x_phase_group`.
    pub server_groups: Vec<GroupMember>,
    /// `phase_area`, in key order.
    pub phase_areas: Vec<PhaseArea>,
    /// `conditions`.
    pub conditions: Vec<Condition>,
    /// `spell_area`.
    pub spell_areas: Vec<SpellArea>,
    /// `terrain_swap_defaults`.
    pub terrain_swaps: Vec<TerrainSwap>,
    /// `terrain_worldmap`.
    pub swap_ui_maps: Vec<SwapUiMap>,

    /// Spell.dbc and SpellEffect.dbc with `spell_dbc` and `spelleffect_dbc`.
    pub spells: BTreeMap<SpellId, Spell>,
    /// `spell_linked_spell`.
    pub linked_spells: Vec<LinkedSpell>,

    /// `creature`, then `gameobject`.
    pub spawns: Vec<Spawn>,
    /// `creature_template` and `gameobject_template`.
    pub templates: BTreeMap<TemplateId, Template>,
    /// `creature_addon` and `gameobject_addon`. A row here replaces the template's, even if empty.
    pub spawn_addons: BTreeMap<SpawnId, Addon>,
    /// `creature_template_addon`.
    pub template_addons: BTreeMap<TemplateId, Addon>,
    /// The descriptions in `game_event`.
    pub events: BTreeMap<EventId, String>,
    /// `game_event_creature` and `game_event_gameobject`.
    pub event_links: BTreeMap<SpawnId, Vec<EventLink>>,
    /// `pool_template`, with `game_event_pool`, by entry.
    pub pools: BTreeMap<u32, Pool>,
    /// The spawns of `pool_members`, or of `pool_creature` and `pool_gameobject`.
    pub pool_members: BTreeMap<SpawnId, PoolMember>,
    /// `spawn_group` with its template.
    pub spawn_groups: BTreeMap<SpawnId, SpawnGroup>,
    /// Rows of `smart_scripts` in brief, with no event. They stand in where [`World::smart_scripts`] is empty.
    pub scripts: Vec<Script>,
    /// The summon group and vehicle accessory tables.
    pub summons: Vec<Summon>,

    /// `quest_template` with `quest_template_addon`. A row in either makes an entry.
    pub quests: BTreeMap<QuestId, Quest>,
    /// `creature_queststarter`, `gameobject_queststarter` and the givers that game events add.
    pub quest_givers: Vec<QuestRelation>,
    /// `creature_questender` and `gameobject_questender`.
    pub quest_enders: Vec<QuestRelation>,
    /// `characters` with their quests and auras, by guid.
    pub characters: BTreeMap<u32, Character>,

    /// AreaTrigger.dbc, in record order.
    pub client_triggers: Vec<Trigger>,
    /// AzerothCore's `areatrigger`.
    pub server_triggers: Vec<Trigger>,
    /// `areatrigger_teleport`.
    pub teleports: Vec<Teleport>,
    /// The other `areatrigger_*` tables.
    pub trigger_uses: Vec<TriggerUse>,
    /// `access_requirement`, or AzerothCore's `dungeon_access_*` tables.
    pub access: Vec<Access>,
    /// The maps of `instance_template`.
    pub instances: BTreeMap<MapId, Origin>,
    /// The map rows (source type 2) of `disables`.
    pub disabled_maps: Vec<DisabledMap>,
    /// `playercreateinfo`.
    pub starts: Vec<Start>,
    /// WorldSafeLocs.dbc, then the graveyard tables.
    pub safe_locations: Vec<NamedLocation>,
    /// `game_tele`.
    pub named_locations: Vec<NamedLocation>,
    /// MapDifficulty.dbc: a bit for each difficulty that a map has.
    pub difficulties: BTreeMap<MapId, u32>,
    /// The ids of GameObjectDisplayInfo.dbc.
    pub object_displays: BTreeSet<u32>,
    /// SpellDuration.dbc, in milliseconds; -1 is for good.
    pub durations: BTreeMap<u32, i32>,
    /// AreaGroup.dbc.
    pub area_groups: BTreeMap<u32, AreaGroup>,
    /// SpellCastingRequirements.dbc: each row's area group.
    pub casting_requirements: BTreeMap<u32, i32>,
    /// SpellInterrupts.dbc: each row's aura interrupt flags.
    pub spell_interrupts: BTreeMap<u32, u32>,
    /// `spell_target_position`, by spell and effect.
    pub spell_targets: BTreeMap<(SpellId, u32), Location>,
    /// The spell rows (source type 0) of `disables`.
    pub disabled_spells: BTreeMap<SpellId, DisabledSpell>,
    /// The quest rows (source type 1) of `disables`.
    pub disabled_quests: BTreeMap<QuestId, Origin>,
    /// `pool_quest` or `quest_pool_members`.
    pub quest_pools: BTreeMap<QuestId, PoolMember>,
    /// `item_template`.
    pub items: BTreeMap<u32, Item>,
    /// `smart_scripts`.
    pub smart_scripts: Vec<SmartScript>,
    /// `event_scripts`.
    pub event_scripts: Vec<CommandScript>,
    /// `spell_scripts`.
    pub spell_scripts: Vec<CommandScript>,
    /// `npc_spellclick_spells`.
    pub spell_clicks: Vec<SpellClick>,
    /// `gossip_menu_option`.
    pub gossip_options: Vec<GossipOption>,
    /// The `ScriptName` of each spawn that has its own.
    pub spawn_script_names: BTreeMap<SpawnId, String>,
    /// `spell_script_names`.
    pub spell_script_names: BTreeMap<SpellId, Vec<ScriptName>>,
    /// The `script` of each `instance_template` row that has one.
    pub instance_script_names: BTreeMap<MapId, ScriptName>,
    #[doc(hidden)]
    pub unread: unread::UnreadColumns,
    #[doc(hidden)]
    pub content: content::Content,
    #[doc(hidden)]
    pub code: code::CodeIndex,
    #[doc(hidden)]
    pub extras: extras::Extras,
}

impl World {
    /// Whether any of `table` is loaded, even with no rows.
    pub fn has(&self, table: Table) -> bool {
        self.coverage
            .get(&table)
            .is_some_and(|coverage| *coverage > Coverage::Absent)
    }

    /// Whether all of `table` is loaded, so that an id it lacks does not exist.
    pub fn has_all(&self, table: Table) -> bool {
        self.coverage.get(&table) == Some(&Coverage::Complete)
    }
}
