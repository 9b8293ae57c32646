//! One description for each server. A comment names the upstream function that a field imitates.

use super::{
    AreaLookup, Behaviour, ConditionDialect, PacketForm, PhaseModel, PreviousQuest, QuestRules,
    Range, Refresh, SpawnRules, SpellRules,
};
use crate::Rules;

const WRATH_RACES: u32 = 0x6FF;
const CATACLYSM_RACES: u32 = 0x20_07FF;

impl Rules {
    /// Every rule set.
    pub const ALL: &[Self] = &[Self::Firelands, Self::Trinity, Self::AzerothCore];
}

pub(super) fn describe(rules: Rules) -> &'static Behaviour {
    match rules {
        Rules::Firelands => &FIRELANDS,
        Rules::Trinity => &TRINITY,
        Rules::AzerothCore => &AZEROTHCORE,
    }
}

static FIRELANDS: Behaviour = Behaviour {
    name: "firelands",
    title: "Firelands Next",
    summary: "phase_area and its conditions",
    // PhaseShift::CanSee, BuildPlayerPhaseShift, PhaseAreaCatalog::ResolveForArea
    phases: PhaseModel::List,
    // WorldSession::RefreshPlayerPhaseVisibilityFromAuras and …FromQuestProgress
    refresh: Refresh::RebuildAndSend,
    // PhaseShiftWire.cpp
    packet: PacketForm::Counted,
    // AreaTableDbc::ResolveAreaForPhasing
    area: AreaLookup::Reported,
    // PhaseAreaCatalog::ResolveForArea
    hangs_on_area_cycle: false,
    // MySqlPhaseConditionRepository.cpp, PhaseConditionEvaluator.cpp
    conditions: ConditionDialect {
        is_full: false,
        sources: &[26],
        last_type: 28,
    },
    // PlayerMayTakeStarterQuest, PlayerQuestProgressStore::IsQuestRewarded
    quests: QuestRules {
        previous: PreviousQuest::Required,
        next_closes: false,
        repeatable_is_rewarded: true,
    },
    // MySqlCreatureSpawnRepository.cpp
    spawns: SpawnRules::EveryCreature,
    // SpellEntryDbcStore.cpp
    spells: SpellRules::PhaseAurasOnly,
    effect_files: "SpellEffect.dbc",
    runs_scripts: false,
    swaps_terrain: false,
    triggers_from_sql: false,
    // Map::ForEachCreatureNear
    range: Range::Tiles,
    level_cap: 85,
    races: CATACLYSM_RACES,
    has_shipped_variant: true,
};

static TRINITY: Behaviour = Behaviour {
    name: "trinity",
    title: "TrinityCore 4.3.4",
    summary: "adds spell_area and terrain swaps",
    // PhaseShift::CanSee, PhasingHandler::OnAreaChange
    phases: PhaseModel::Set,
    // PhasingHandler::OnConditionChange, AuraEffect::HandlePhase
    refresh: Refresh::Edit,
    // WorldPackets::Misc::PhaseShiftChange::Write
    packet: PacketForm::BitPacked,
    // Map::GetAreaId
    area: AreaLookup::Position,
    // PhasingHandler::OnAreaChange
    hangs_on_area_cycle: true,
    // ConditionMgr::LoadConditions, Condition::Meets
    conditions: ConditionDialect {
        is_full: true,
        sources: &[19, 25, 26, 28, 30],
        last_type: 47,
    },
    // Player::CanTakeQuest, Player::GetQuestRewardStatus
    quests: QuestRules {
        previous: PreviousQuest::Required,
        next_closes: false,
        repeatable_is_rewarded: false,
    },
    // ObjectMgr::LoadCreatures, ObjectMgr::LoadGameObjects
    spawns: SpawnRules::Full,
    // Player::SendQuestUpdate, Player::UpdateAreaDependentAuras
    spells: SpellRules::Full,
    effect_files: "SpellEffect.dbc (or its rows of spelleffect_dbc)",
    runs_scripts: true,
    // PhasingHandler::OnMapChange
    swaps_terrain: true,
    // WorldSession::HandleAreaTriggerOpcode
    triggers_from_sql: false,
    // WorldObject::GetSightRange, with worldserver.conf.dist
    range: Range::Yards {
        continent: 90.0,
        dungeon: 170.0,
        battleground: 533.0,
    },
    level_cap: 85,
    races: CATACLYSM_RACES,
    has_shipped_variant: false,
};

static AZEROTHCORE: Behaviour = Behaviour {
    name: "azerothcore",
    title: "AzerothCore 3.3.5",
    summary: "phase masks and spell_area",
    // WorldObject::InSamePhase
    phases: PhaseModel::Mask,
    // AuraEffect::HandlePhase, Unit::GetPhaseByAuras
    refresh: Refresh::Rebuild,
    // WorldSession::SendSetPhaseShift
    packet: PacketForm::Mask,
    // Map::GetAreaId
    area: AreaLookup::Position,
    hangs_on_area_cycle: false,
    // ConditionMgr::LoadConditions, Condition::Meets
    conditions: ConditionDialect {
        is_full: true,
        sources: &[19],
        last_type: i32::MAX,
    },
    // Player::CanTakeQuest, Player::GetQuestRewardStatus
    quests: QuestRules {
        previous: PreviousQuest::Alternative,
        next_closes: true,
        repeatable_is_rewarded: false,
    },
    // ObjectMgr::LoadCreatures, ObjectMgr::LoadGameobjects
    spawns: SpawnRules::Full,
    // Player::SendQuestUpdate, Player::UpdateAreaDependentAuras
    spells: SpellRules::Full,
    effect_files: "Spell.dbc",
    runs_scripts: true,
    swaps_terrain: false,
    // ObjectMgr::LoadAreaTriggers
    triggers_from_sql: true,
    // WorldObject::GetSightRange, with worldserver.conf.dist
    range: Range::Yards {
        continent: 90.0,
        dungeon: 170.0,
        battleground: 533.0,
    },
    level_cap: 80,
    races: WRATH_RACES,
    has_shipped_variant: false,
};
