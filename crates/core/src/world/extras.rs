//! What only some servers' databases hold.

#![allow(missing_docs)]

use alloc::collections::BTreeMap;
use alloc::collections::BTreeSet;
use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec::Vec;

use super::{Origin, Trigger, World};
use crate::AreaId;
use crate::clause::Clause;
use crate::{MapId, PhaseId, QuestId, Rules, SpawnId, SpawnKind, SpellId, TriggerId};

/// The triggers that a server places are numbered from here, clear of the client's.
pub const FIRST_PLACED_TRIGGER: u32 = 1_000_000_000;
/// How many objectives a quest can have.
pub const MAX_OBJECTIVES: u32 = 32;

#[derive(Debug, Clone, Default)]
pub struct Extras {
    /// The rule set that the columns point to, and the sign of it.
    pub detected: Option<(Rules, &'static str)>,
    /// The server that the database is for, if no rule set imitates it.
    pub misfit: Option<&'static str>,
    /// What the user should know of how these tables were read.
    pub remarks: Vec<String>,
    /// Each guid past 32 bits, with the one that stands for it.
    pub wide_guids: BTreeMap<(SpawnKind, u64), u32>,
    /// The same, the other way round.
    pub stand_ins: BTreeMap<SpawnId, u64>,
    /// Areas that have a parent, and are zones all the same.
    pub nested_zones: BTreeSet<AreaId>,
    /// For a spawn whose row has no entry, those among which the server picks.
    pub entry_choices: BTreeMap<SpawnId, Arc<[u32]>>,
    pub provisos: BTreeMap<SpawnId, Vec<(Arc<Proviso>, Origin)>>,
    /// `quest_objectives`, in each quest's order.
    pub objectives: BTreeMap<QuestId, Vec<Objective>>,
    /// The quest of each objective's id, and its number there from 1.
    pub objective_ids: BTreeMap<u32, (QuestId, u32)>,
    /// `quest_reward_display_spell`: each spell with its PlayerCondition.
    pub display_spells: BTreeMap<QuestId, Vec<(SpellId, u32)>>,
    pub player_conditions: BTreeMap<u32, (Clause, Origin)>,
    /// The rows of Difficulty.db2 that each map has.
    pub difficulty_ids: BTreeMap<MapId, Vec<u32>>,
    pub entry_conditions: Vec<EntryCondition>,
    pub phase_names: BTreeMap<PhaseId, String>,
    pub disabled_phases: BTreeMap<PhaseId, Origin>,
    pub placed_triggers: BTreeMap<TriggerId, PlacedTrigger>,
}

/// Something more that must hold for a spawn to be there or be seen, even by a GM.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Proviso {
    pub kind: ProvisoKind,
    pub clause: Clause,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum ProvisoKind {
    /// The state of the player's objectives must be one that shows it.
    Tracking,
    /// The conditions of this spawn group must pass.
    GroupConditions(u32),
    /// This spawn group must have picked it.
    GroupChance(u32),
    /// The bosses' states must turn this spawn group on.
    BossStates(u32),
    /// The creature that it is linked to must be dead.
    Linked,
    /// The map must be at one of its difficulties, which are not simulated.
    OtherDifficulty,
}

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Objective {
    /// The count at which it is done.
    pub amount: i32,
    /// Whether the quest is complete only once it is done.
    pub is_required: bool,
    /// Its `quest_objectives_completion_effect` row: a spell or 0, and what is looked at again.
    pub spell: SpellId,
    pub rechecks_phases: bool,
    pub recasts_area: bool,
    pub origin: Origin,
}

/// A row of MapDifficultyXCondition.db2.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct EntryCondition {
    pub map: MapId,
    pub difficulty: u32,
    pub player_condition: u32,
    pub origin: Origin,
}

/// A trigger that the server places and watches by itself.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct PlacedTrigger {
    pub trigger: Trigger,
    /// The key of its `areatrigger_template` row, by which conditions name it.
    pub template: (u32, u32),
    /// A bit for each difficulty in which it is there.
    pub difficulties: u32,
    /// What those inside have: the spell, whether it is cast and not just added, and its row.
    pub aura: Option<(SpellId, bool, Origin)>,
}

/// The difficulty, from 0 to 3, that a row of Difficulty.db2 is played as. Others are not simulated.
pub fn difficulty_of_row(id: u32) -> Option<u32> {
    match id {
        0 | 1 | 3 | 9 | 12 | 14 => Some(0),
        2 | 4 | 11 | 17 => Some(1),
        5 | 15 | 23 => Some(2),
        6 | 16 => Some(3),
        _ => None,
    }
}

impl World {
    /// A spawn's guid as its table has it. Past 32 bits, its [`SpawnId`] holds a stand-in.
    pub fn guid(&self, id: SpawnId) -> u64 {
        let wide = self.extras.stand_ins.get(&id);
        wide.copied().unwrap_or(id.guid.into())
    }

    /// The id for a guid of any width. `None` for one past 32 bits that no spawn has.
    pub fn spawn_id(&self, kind: SpawnKind, guid: u64) -> Option<SpawnId> {
        let wide = || self.extras.wide_guids.get(&(kind, guid)).copied();
        let guid = u32::try_from(guid).ok().or_else(wide)?;
        Some(SpawnId { kind, guid })
    }
}
