//! One description for each server. A comment names the upstream function that a field imitates.

use super::{
    AreaLookup, Behaviour, Breadcrumbs, Interrupts, OwnAction, PacketForm, PhaseModel, QuestChain,
    QuestRules, Range, Refresh, RoomRule, SightRules, SpawnRules, SpellRules, conditions, spells,
};
use crate::{AreaId, Rules};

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
    rooms: RoomRule::Box,
    conditions: conditions::FIRELANDS,
    // PlayerMayTakeStarterQuest, PlayerQuestProgressStore::IsQuestRewarded
    quests: QuestRules {
        chain: QuestChain::PreviousOnly,
        breadcrumbs: Breadcrumbs::Unread,
        next_closes: false,
        repeatable_is_rewarded: true,
        records_repeatable: true,
    },
    // MySqlCreatureSpawnRepository.cpp
    spawns: SpawnRules::EveryCreature,
    sight: SightRules {
        mutual_invisibility: false,
        always_shown_types: &[],
        gm_only_entry: None,
        picks_among_entries: false,
    },
    // SpellEntryDbcStore.cpp
    spells: SpellRules::PhaseAurasOnly,
    spell_area: spells::UNREAD,
    interrupts: Interrupts {
        map_change: 0,
        far_teleport: 0,
        relog: 0,
    },
    removed_effects: &[],
    effect_files: "SpellEffect.dbc",
    runs_scripts: false,
    has_quest_scripts: false,
    own_actions: &[],
    adds_scripts_flag: 0,
    gm_skips_trigger_scripts: false,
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
    // GroupModel::IsInsideObject
    rooms: RoomRule::Box,
    conditions: conditions::TRINITY,
    // Player::CanTakeQuest, Player::GetQuestRewardStatus
    quests: QuestRules {
        // Player::SatisfyQuestDependentQuests
        chain: QuestChain::PreviousRequired,
        // Player::SatisfyQuestBreadcrumbQuest
        breadcrumbs: Breadcrumbs::TargetOpen,
        next_closes: false,
        repeatable_is_rewarded: false,
        // Quest::CanIncreaseRewardedQuestCounters
        records_repeatable: false,
    },
    // ObjectMgr::LoadCreatures, ObjectMgr::LoadGameObjects
    spawns: SpawnRules::Full,
    // WorldObject::CanSeeOrDetect
    sight: SightRules {
        mutual_invisibility: false,
        always_shown_types: &[],
        gm_only_entry: None,
        picks_among_entries: false,
    },
    // Spell::prepare, Player::RewardQuest
    spells: SpellRules::Full,
    spell_area: spells::TRINITY,
    // Unit::AddToWorld, Unit::RemoveFromWorld, WorldSession::HandlePlayerLogin
    interrupts: Interrupts {
        map_change: 0x8_0000 | 0x40_0000,
        far_teleport: 0,
        relog: 0x8_0000 | 0x40_0000 | 0x2000_0000,
    },
    removed_effects: &[],
    effect_files: "SpellEffect.dbc (or its rows of spelleffect_dbc)",
    runs_scripts: true,
    // SmartScript::GetScript
    has_quest_scripts: true,
    own_actions: &[(212, OwnAction::Cast)],
    adds_scripts_flag: 0,
    // WorldSession::HandleAreaTriggerOpcode
    gm_skips_trigger_scripts: false,
    // PhasingHandler::OnMapChange
    swaps_terrain: true,
    // WorldSession::HandleAreaTriggerOpcode
    triggers_from_sql: false,
    // WorldObject::GetSightRange, with worldserver.conf.dist
    range: Range::Yards {
        continent: 90.0,
        dungeon: 170.0,
        battleground: 533.0,
        zones: &[],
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
    // GroupModel::IsInsideObject, WorldModel::GetLocationInfo
    rooms: RoomRule::Ray,
    conditions: conditions::AZEROTHCORE,
    // Player::CanTakeQuest, Player::GetQuestRewardStatus
    quests: QuestRules {
        // Player::SatisfyQuestPreviousQuest
        chain: QuestChain::PreviousAlternative,
        // Player::SatisfyQuestBreadcrumb
        breadcrumbs: Breadcrumbs::TargetUntouched,
        // Player::SatisfyQuestNextChain, Player::SatisfyQuestPrevChain
        next_closes: true,
        repeatable_is_rewarded: false,
        // Player::RewardQuest
        records_repeatable: true,
    },
    // ObjectMgr::LoadCreatures, ObjectMgr::LoadGameobjects
    spawns: SpawnRules::Full,
    sight: SightRules {
        // WorldObject::CanDetectInvisibilityOf
        mutual_invisibility: true,
        // GameObject::IsAlwaysVisibleFor
        always_shown_types: &[11, 15, 33],
        // Creature::Create
        gm_only_entry: Some(1),
        // Creature::GetRandomId
        picks_among_entries: true,
    },
    // Spell::prepare, Player::RewardQuest
    spells: SpellRules::Full,
    spell_area: spells::AZEROTHCORE,
    // Player::TeleportTo, WorldSession::LogoutPlayer
    interrupts: Interrupts {
        map_change: 0x8 | 0x10 | 0x8_0000 | 0x40_0000,
        far_teleport: 0x40_0000,
        relog: 0x8_0000,
    },
    // SpellMgr::LoadSpellInfoCorrections
    removed_effects: &[(9095, 0), (38544, 1), (55964, 1), (55964, 2)],
    effect_files: "Spell.dbc",
    runs_scripts: true,
    // SmartScript::GetScript
    has_quest_scripts: false,
    own_actions: &[
        (218, OwnAction::Cast),
        (219, OwnAction::SummonMany),
        (221, OwnAction::SummonMany),
        (228, OwnAction::SummonMany),
        (241, OwnAction::SummonObjectGroup),
    ],
    adds_scripts_flag: 0x800_0000,
    // WorldSession::HandleAreaTriggerOpcode
    gm_skips_trigger_scripts: true,
    swaps_terrain: false,
    // ObjectMgr::LoadAreaTriggers
    triggers_from_sql: true,
    // WorldObject::GetSightRange, with worldserver.conf.dist
    range: Range::Yards {
        continent: 100.0,
        dungeon: 170.0,
        battleground: 250.0,
        zones: &[(AreaId(4197), 175.0)],
    },
    level_cap: 80,
    races: WRATH_RACES,
    has_shipped_variant: false,
};
