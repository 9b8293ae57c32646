//! Quests, who gives and takes them, and saved characters.

use alloc::string::String;
use alloc::vec::Vec;

use super::Origin;
use crate::{AreaId, EventId, Location, QuestId, SpellId, TemplateId, Test};

/// A row of `quest_template` with its addon.
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct Quest {
    /// Empty when unknown.
    pub title: String,
    /// The zone it is listed under, when positive.
    pub sort: i32,
    /// 0 for any.
    pub min_level: u32,
    /// 0 for any.
    pub max_level: u32,
    /// 0 for every race.
    pub race_mask: u32,
    /// 0 for every class.
    pub class_mask: u32,
    /// A quest that must be rewarded first or, when negative, be in the log.
    pub previous: i32,
    /// A quest that this one unlocks, as one of its alternatives (`NextQuestID`).
    pub next: i32,
    /// Positive: only one of the group can be done. Negative: all must be, to go on.
    pub exclusive_group: i32,
    /// The quest offered at turn-in, which closes this one (`RewardNextQuest`).
    pub next_in_chain: QuestId,
    /// The quest that this one only leads to; 0 if none.
    pub breadcrumb_for: QuestId,
    /// Whether it can be done again: by its special flag, or as a daily or weekly.
    pub repeatable: bool,
    /// Cast on the player on accepting it; 0 if none.
    pub accept_spell: SpellId,
    /// Cast at turn-in: the reward spell, else the displayed one; 0 if none.
    pub reward_spell: SpellId,
    /// Its `quest_template` row.
    pub origin: Option<Origin>,
    /// Its `quest_template_addon` row.
    pub addon_origin: Option<Origin>,
    /// The level that it is meant for; -1 for the player's own.
    pub level: i32,
    /// How often it can be done, if that is limited by the calendar.
    pub period: Option<QuestPeriod>,
    /// Whether it has a time limit.
    pub timed: bool,
    /// A skill, or 0, and the points needed in it.
    pub skill: (u32, i32),
    /// A faction, or 0, and the reputation needed with it.
    pub min_reputation: (u32, i32),
    /// A faction, or 0, and the reputation at which the quest closes.
    pub max_reputation: (u32, i32),
    /// The same, from `RequiredFactionId2` and its value.
    pub opposed_reputation: (u32, i32),
    /// The item given on accepting it; 0 if none.
    pub start_item: u32,
    /// How often each creature or game object objective must be met; 0 in an unused slot.
    pub objective_counts: [u32; 4],
    /// The upper half of the race mask. No race that can be played has a bit there.
    pub race_mask_high: u32,
    /// Whether it has flag 0x400000, by which later servers look at phases again.
    pub refreshes_phases: bool,
    /// What else its columns ask of the player.
    #[doc(hidden)]
    pub tests: Vec<Test>,
}

impl Quest {
    /// The whole of its race mask, which is 64 bits wide on later servers.
    pub fn races(&self) -> u64 {
        u64::from(self.race_mask_high) << 32 | u64::from(self.race_mask)
    }
}

/// How often a quest can be done.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum QuestPeriod {
    /// Once a day. Dungeon finder quests count as such.
    Daily,
    /// Once a week.
    Weekly,
    /// Once a month.
    Monthly,
}

/// A row of `item_template`.
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct Item {
    /// Empty when unknown.
    pub name: String,
    /// Its spells, each with what casts it: 0 use, 1 equipping, 5 carrying.
    pub spells: Vec<(SpellId, u32)>,
    /// The quest that it gives; 0 if none.
    pub starts_quest: QuestId,
    /// Its `ScriptName`.
    pub script: String,
    /// Where the row came from.
    pub origin: Origin,
}

/// A creature or game object that gives or takes a quest.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
#[non_exhaustive]
pub struct QuestRelation {
    /// Who.
    pub template: TemplateId,
    /// The quest.
    pub quest: QuestId,
    /// Where the row came from.
    pub origin: Origin,
    /// The game event that must be running, if any.
    pub event: Option<EventId>,
}

/// A row of `characters`, with its quests and auras.
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct Character {
    /// Its name.
    pub name: String,
    /// Its race id.
    pub race: u32,
    /// Its class id.
    pub class: u32,
    /// 0 male, 1 female.
    pub gender: u32,
    /// Its level.
    pub level: u32,
    /// Where it logged out; `None` if only its quests or auras are loaded.
    pub location: Option<Location>,
    /// The zone saved with it.
    pub zone: AreaId,
    /// Its quest log with each status: 1 complete, 3 incomplete, 5 failed.
    pub log: Vec<(QuestId, u32)>,
    /// The quests it has turned in.
    pub rewarded: Vec<QuestId>,
    /// Its saved auras.
    pub auras: Vec<SpellId>,
    /// Where the row came from.
    pub origin: Origin,
}
