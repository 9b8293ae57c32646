//! Rows of the tables that decide a player's phases and terrain.

use super::Origin;
use crate::{AreaId, GroupId, MapId, PhaseId, QuestId, SpellId};

/// One phase of one group.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
#[non_exhaustive]
pub struct GroupMember {
    /// The group.
    pub group: GroupId,
    /// The member.
    pub phase: PhaseId,
    /// Where the row came from.
    pub origin: Origin,
}

/// A row of `phase_area`.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
#[non_exhaustive]
pub struct PhaseArea {
    /// Where the phase applies, sub-areas included.
    pub area: AreaId,
    /// The phase it grants when its conditions pass.
    pub phase: PhaseId,
    /// Where the row came from.
    pub origin: Origin,
}

/// A row of `conditions`.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
#[non_exhaustive]
pub struct Condition {
    /// What the row gates. A negative number files it under that reference list.
    pub source_type: i32,
    /// For a phase, the phase.
    pub source_group: u32,
    /// For a phase, the area.
    pub source_entry: i32,
    /// A guid or a kind of script, for the few source types that have one.
    pub source_id: i32,
    /// Rows of one group must all pass, and one passing group is enough.
    pub else_group: u32,
    /// What is tested. A negative number refers to that reference list.
    pub kind: i32,
    /// Who is tested; 0 is the player.
    pub target: u32,
    /// The arguments of the test.
    pub values: [u32; 3],
    /// Whether the result is inverted.
    pub negative: bool,
    /// Whether the row has a `ScriptName`, whose code can refuse what the row allows.
    pub scripted: bool,
    /// Where the row came from.
    pub origin: Origin,
}

/// A row of `spell_area`.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
#[non_exhaustive]
pub struct SpellArea {
    /// The spell.
    pub spell: SpellId,
    /// An area or a zone; 0 for anywhere.
    pub area: AreaId,
    /// 0, or a quest that must be in one of `quest_start_status`.
    pub quest_start: QuestId,
    /// A bit per allowed state. The column's default is 64.
    pub quest_start_status: u32,
    /// 0, or a quest that must be in one of `quest_end_status`.
    pub quest_end: QuestId,
    /// A bit per allowed state. The column's default is 11.
    pub quest_end_status: u32,
    /// An aura that must be present or, when negative, absent.
    pub aura_spell: i32,
    /// 0 for every race.
    pub race_mask: u32,
    /// 2 for either.
    pub gender: u32,
    /// Whether the server casts the spell when the row fits.
    pub autocast: bool,
    /// Whether a quest or aura change removes it. Always so under an `autocast` column.
    pub autoremove: bool,
    /// Where the row came from.
    pub origin: Origin,
    /// The upper half of the race mask. No race that can be played has a bit there.
    pub race_mask_high: u32,
    /// The entry of a tree of conditions that must pass; 0 for none.
    pub condition: u32,
    /// Whether a change of quest never casts it.
    pub ignores_quests: bool,
}

impl SpellArea {
    /// The whole of its race mask, which is 64 bits wide on later servers.
    pub fn races(&self) -> u64 {
        u64::from(self.race_mask_high) << 32 | u64::from(self.race_mask)
    }
}

/// A row of `terrain_swap_defaults`.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
#[non_exhaustive]
pub struct TerrainSwap {
    /// The map that players are on.
    pub map: MapId,
    /// The map whose tiles replace its own.
    pub swap: MapId,
    /// Where the row came from.
    pub origin: Origin,
}

/// A row of `terrain_worldmap`.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
#[non_exhaustive]
pub struct SwapUiMap {
    /// The terrain swap.
    pub swap: MapId,
    /// The picture that the client's world map shows for it.
    pub ui_map: u32,
    /// Where the row came from.
    pub origin: Origin,
}
