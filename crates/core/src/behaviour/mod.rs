//! What a server does, as a value. The rules ask it for a fact, and never which server it is.

#![allow(missing_docs)]

mod conditions;
mod servers;
mod spells;

pub use conditions::{ConditionDialect, OwnType, Source, TREE_TYPES, UNLOADED_TYPE};
pub use spells::{HardCoded, Interrupts, QuestSpells, SpellAreaRules};

use crate::{AreaId, Options, Realm, Rules};

/// Every way in which the imitated servers differ.
#[derive(Debug)]
pub struct Behaviour {
    /// Its name on the command line and in files.
    pub name: &'static str,
    /// The project that it imitates.
    pub title: &'static str,
    /// What sets it apart, for a menu.
    pub summary: &'static str,
    pub schema: Schema,
    pub phases: PhaseModel,
    pub shifts: ShiftRules,
    /// Whether a zone can lie in another, as a city in its land.
    pub nests_zones: bool,
    /// The bits of a spawn's `phaseMask` that it reads.
    pub mask_bits: u32,
    pub refresh: Refresh,
    /// Whether a quest has phases looked at again only by its flag 0x400000, or by an objective's effect.
    pub rechecks_on_request: bool,
    pub packet: PacketForm,
    pub area: AreaLookup,
    /// Whether it climbs an area's parents without a limit, so that a cycle among them hangs it.
    pub hangs_on_area_cycle: bool,
    /// For vmaps whose magic does not tell which server they are for.
    pub rooms: RoomRule,
    pub conditions: ConditionDialect,
    pub quests: QuestRules,
    pub spawns: SpawnRules,
    pub sight: SightRules,
    pub spells: SpellRules,
    pub spell_area: SpellAreaRules,
    pub interrupts: Interrupts,
    /// Effects, by spell and index, that its code takes out of the client's table.
    pub removed_effects: &'static [(u32, u32)],
    /// The files that hold its spell effects, for messages.
    pub effect_files: &'static str,
    /// Whether it runs `smart_scripts`, and scripts in its own code.
    pub runs_scripts: bool,
    /// The tables that hold its scripts, for messages.
    pub script_tables: &'static str,
    /// The actions whose rows its loader refuses.
    pub retired_actions: &'static [u32],
    /// Whether a spawn's own script rows always add to its entry's.
    pub always_adds_scripts: bool,
    /// Whether `smart_scripts` has rows for quests (source type 5).
    pub has_quest_scripts: bool,
    /// The `smart_scripts` actions above 200 that cast or summon.
    pub own_actions: &'static [(u32, OwnAction)],
    /// The bit of `flags_extra` by which a spawn's own script rows add to its entry's; 0 if none.
    pub adds_scripts_flag: u32,
    /// Whether a trigger's script is skipped for a GM.
    pub gm_skips_trigger_scripts: bool,
    /// Whether it reads `terrain_swap_defaults` and a spawn's `terrainSwapMap`.
    pub swaps_terrain: bool,
    /// Whether trigger volumes come from the `areatrigger` table, not from AreaTrigger.dbc.
    pub triggers_from_sql: bool,
    /// Whether it places triggers of its own, which no client reports.
    pub places_triggers: bool,
    /// Whether a dungeon asks for its difficulty's PlayerConditions, not for an `instance_template` row.
    pub has_entry_conditions: bool,
    pub range: Range,
    pub level_cap: u32,
    /// A bit for each race that can be played.
    pub races: u32,
    pub classes: u32,
    /// Whether its code falls short of its manual, so that [`Options::as_shipped`] applies.
    pub has_shipped_variant: bool,
}

/// The tables and columns of a world database. Servers that share one can run each other's.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Schema {
    Cataclysm,
    AzerothCore,
    Trinity335,
    Mangos,
    Retail,
}

/// Where servers that keep a set of phases differ.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct ShiftRules {
    /// Whether aura 326 adds its group once more than it takes it away.
    pub group_aura_lingers: bool,
    /// Whether aura 327 has a handler, which is written the wrong way round.
    pub doubts_always_visible: bool,
    /// Whether a spawn in a personal phase exists only for those who hold that phase.
    pub has_personal_spawns: bool,
    /// Whether the loader unphases a spawn whose `PhaseId` the client's table lacks.
    pub clears_unknown_phase: bool,
    /// Whether cosmetic phases are so common that one whose flags are not loaded may well be one.
    pub has_many_cosmetic: bool,
    /// Whether `disables` can turn a phase's `phase_area` rows off.
    pub reads_disables: bool,
}

/// What a player's or a spawn's phases are.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum PhaseModel {
    /// A 32-bit mask, which auras set. There is no `phase_area`, group or inverse.
    Mask,
    /// A list of ids in the order gained. Any id but 169 takes its holder out of the ordinary
    /// world, and neither ids nor areas are checked against the client's tables.
    List,
    /// A sorted set of ids that Phase.dbc checks and gives kinds. Holding 169 keeps a player in the
    /// ordinary world, and a sub-area's `phase_area` row replaces its ancestor's.
    Set,
}

/// What a change of quest or aura does to the player's phases.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Refresh {
    /// They are worked out afresh, and the packet is sent if they differ.
    Rebuild,
    /// They are worked out afresh, and the packet is always sent.
    RebuildAndSend,
    /// They are counted and edited in place, so history matters.
    Edit,
}

/// The layout of the phase packet.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum PacketForm {
    /// One mask.
    Mask,
    /// Packed guids, and phases by count.
    Counted,
    /// The 4.3.4 client's: a guid spread among lists whose lengths are in bytes.
    BitPacked,
    /// Later clients': guids of 128 bits, and an opcode that changes with each build.
    Retail,
}

/// How the server learns the player's area.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum AreaLookup {
    /// From the ground at the player's position.
    Position,
    /// From the client's report, by [`Realm::resolve_hint`].
    Reported,
}

/// How a server chooses among the groups of a building.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum RoomRule {
    /// Of the groups whose box holds the point, the one with the nearest floor.
    Box,
    /// Of the groups along a ray, where one with no floor may borrow that of a group below.
    Ray,
}

/// What opens and closes a quest.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct QuestRules {
    pub chain: QuestChain,
    pub breadcrumbs: Breadcrumbs,
    /// Whether `RewardNextQuest` keeps two quests from being in the log together.
    pub next_closes: bool,
    /// Whether conditions take a repeatable quest that was turned in as rewarded.
    pub repeatable_is_rewarded: bool,
    /// Whether a daily or plain repeatable quest is remembered as turned in, and so opens others.
    pub records_repeatable: bool,
}

/// How `PrevQuestID` and its fellows open a quest.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum QuestChain {
    /// Only `PrevQuestID`, race, class and `QuestLevel` are read, and no quest can be repeated.
    PreviousOnly,
    /// `PrevQuestID` must be met. A negative one asks for that quest to be in progress.
    PreviousRequired,
    /// It is one more way in, beside the quests whose `NextQuestID` names this one. A negative one
    /// asks for any status.
    PreviousAlternative,
    /// The same, but a negative one, or a negative `NextQuestID`, asks for a quest in the log. A quest
    /// that has a `PrevQuestID` never waits for the rest of a group.
    PreviousOrLog,
}

/// When a breadcrumb is offered.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Breadcrumbs {
    /// The column is not read.
    Unread,
    /// While its target is neither in the log nor turned in.
    TargetUntouched,
    /// While its target could be taken. It closes every quest that it leads to, in any number of steps.
    TargetOpen,
}

/// What sight turns on besides phases.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct SightRules {
    /// Whether two who have the same invisibility see each other.
    pub mutual_invisibility: bool,
    /// Whether an invisible player sees only the creatures that could see the player.
    pub blinds_the_invisible: bool,
    /// Whether one type of invisibility that either sees through is enough.
    pub any_detection: bool,
    /// The bits of `flags_extra` that show a creature only to the dead, and only to GMs.
    pub ghost_flag: u32,
    pub gm_only_flag: u32,
    /// Types of game object, each with the `Data` column that keeps it from clients.
    pub server_only: &'static [(u32, usize)],
    /// Whether a GM sees those all the same.
    pub gm_sees_server_only: bool,
    /// The types of game object that are sent without a model. `None` for all.
    pub sent_without_model: Option<&'static [u32]>,
    pub last_object_type: u32,
    /// The types of game object that only phases hide.
    pub always_shown_types: &'static [u32],
    /// A creature entry that only GMs see.
    pub gm_only_entry: Option<u32>,
    /// Whether a creature's `id2` and `id3` are read.
    pub picks_among_entries: bool,
}

/// Which rows are spawned.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum SpawnRules {
    /// Every creature that has a template, whatever its other tables say, and no game object.
    EveryCreature,
    /// Creatures and game objects, by difficulty, event, pool, group and addon.
    Full,
}

/// How much of a spell is carried out.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum SpellRules {
    /// An aura's own phase effects, from the client's table. Nothing in the database casts.
    PhaseAurasOnly,
    /// `spell_area`, quest spells, the server's own spells, and linked and triggered casts.
    Full,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum OwnAction {
    Cast,
    /// Summons creatures in a pattern.
    SummonMany,
    SummonObjectGroup,
}

/// How far away spawns are shown.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Range {
    /// On the player's tile and the eight around it.
    Tiles,
    /// Within so many yards.
    Yards {
        continent: f32,
        dungeon: f32,
        battleground: f32,
        /// Zones with a range of their own.
        zones: &'static [(AreaId, f32)],
    },
}

impl Behaviour {
    /// Whether phases are the bits of a mask.
    pub fn uses_masks(&self) -> bool {
        self.phases == PhaseModel::Mask
    }

    /// Whether `spell_area`, quests and other spells cast spells.
    pub fn casts_spells(&self) -> bool {
        self.spells == SpellRules::Full
    }

    /// Whether some changes of a quest leave phases or `spell_area` as they were.
    pub fn skips_quest_changes(&self) -> bool {
        self.rechecks_on_request || self.spell_area.on_quest == QuestSpells::AcceptAndTurnIn
    }

    /// Whether it spawns game objects, and reads events, pools, spawn masks and addons.
    pub fn filters_spawns(&self) -> bool {
        self.spawns == SpawnRules::Full
    }
}

impl Rules {
    #[doc(hidden)]
    pub fn behaviour(self) -> &'static Behaviour {
        servers::describe(self)
    }
}

impl Options {
    /// Whether [`Options::as_shipped`] is set on a server where it makes a difference.
    #[doc(hidden)]
    pub fn is_as_shipped(self) -> bool {
        self.as_shipped && self.rules.behaviour().has_shipped_variant
    }
}

impl Realm {
    #[doc(hidden)]
    pub fn behaviour(&self) -> &'static Behaviour {
        self.rules().behaviour()
    }
}
