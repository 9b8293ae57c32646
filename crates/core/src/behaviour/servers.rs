//! One description for each server. A comment names the upstream function that a field imitates.

use super::{
    AreaLookup, Behaviour, Breadcrumbs, Interrupts, OwnAction, PacketForm, PhaseModel, QuestChain,
    QuestRules, Range, Refresh, RoomRule, Schema, ShiftRules, SightRules, SpawnRules, SpellRules,
    conditions, spells,
};
use crate::{AreaId, Rules};

const WRATH_RACES: u32 = 0x6FF;
const CATACLYSM_RACES: u32 = 0x20_07FF;
const RETAIL_RACES: u32 = 0xFFA7_FFFF;
const FIRST_CLASSES: u32 = 0x5FF;

const PLAIN_SHIFTS: ShiftRules = ShiftRules {
    group_aura_lingers: false,
    doubts_always_visible: false,
    has_personal_spawns: false,
    clears_unknown_phase: false,
    has_many_cosmetic: false,
    reads_disables: false,
};

const PLAIN_SIGHT: SightRules = SightRules {
    mutual_invisibility: false,
    blinds_the_invisible: false,
    any_detection: false,
    ghost_flag: 0x400,
    gm_only_flag: 0,
    // GameObject::IsNeverVisible
    server_only: &[(8, 3)],
    gm_sees_server_only: false,
    sent_without_model: None,
    last_object_type: 35,
    always_shown_types: &[],
    gm_only_entry: None,
    picks_among_entries: false,
};

// GameObjectTemplate::GetServerOnly
const SERVER_ONLY: &[(u32, usize)] = &[(5, 2), (6, 8), (8, 3), (30, 6)];

impl Rules {
    /// Every rule set.
    pub const ALL: &[Self] = &[
        Self::Firelands,
        Self::Trinity,
        Self::AzerothCore,
        Self::Trinity335,
        Self::CMangos,
        Self::TrinityMaster,
    ];
}

pub(super) fn describe(rules: Rules) -> &'static Behaviour {
    match rules {
        Rules::Firelands => &FIRELANDS,
        Rules::Trinity => &TRINITY,
        Rules::AzerothCore => &AZEROTHCORE,
        Rules::Trinity335 => &TRINITY_335,
        Rules::CMangos => &CMANGOS,
        Rules::TrinityMaster => &TRINITY_MASTER,
    }
}

const FIRELANDS: Behaviour = Behaviour {
    name: "firelands",
    title: "Firelands Next",
    summary: "phase_area and its conditions",
    schema: Schema::Cataclysm,
    nests_zones: false,
    mask_bits: u32::MAX,
    shifts: PLAIN_SHIFTS,
    // PhaseShift::CanSee, BuildPlayerPhaseShift, PhaseAreaCatalog::ResolveForArea
    phases: PhaseModel::List,
    // WorldSession::RefreshPlayerPhaseVisibilityFromAuras and …FromQuestProgress
    refresh: Refresh::RebuildAndSend,
    rechecks_on_request: false,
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
    sight: PLAIN_SIGHT,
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
    script_tables: "smart_scripts",
    retired_actions: &[],
    always_adds_scripts: false,
    has_quest_scripts: false,
    own_actions: &[],
    adds_scripts_flag: 0,
    gm_skips_trigger_scripts: false,
    swaps_terrain: false,
    triggers_from_sql: false,
    places_triggers: false,
    has_entry_conditions: false,
    // Map::ForEachCreatureNear
    range: Range::Tiles,
    level_cap: 85,
    races: CATACLYSM_RACES,
    classes: FIRST_CLASSES,
    has_shipped_variant: true,
};

const TRINITY: Behaviour = Behaviour {
    name: "trinity",
    title: "TrinityCore 4.3.4",
    summary: "adds spell_area and terrain swaps",
    schema: Schema::Cataclysm,
    nests_zones: false,
    mask_bits: u32::MAX,
    // AuraEffect::HandlePhaseGroup
    shifts: ShiftRules {
        group_aura_lingers: true,
        ..PLAIN_SHIFTS
    },
    // PhaseShift::CanSee, PhasingHandler::OnAreaChange
    phases: PhaseModel::Set,
    // PhasingHandler::OnConditionChange, AuraEffect::HandlePhase
    refresh: Refresh::Edit,
    rechecks_on_request: false,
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
    sight: PLAIN_SIGHT,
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
    script_tables: "smart_scripts",
    retired_actions: &[],
    always_adds_scripts: false,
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
    places_triggers: false,
    has_entry_conditions: false,
    // WorldObject::GetSightRange, with worldserver.conf.dist
    range: Range::Yards {
        continent: 90.0,
        dungeon: 170.0,
        battleground: 533.0,
        zones: &[],
    },
    level_cap: 85,
    races: CATACLYSM_RACES,
    classes: FIRST_CLASSES,
    has_shipped_variant: false,
};

const AZEROTHCORE: Behaviour = Behaviour {
    name: "azerothcore",
    title: "AzerothCore 3.3.5",
    summary: "phase masks and spell_area",
    schema: Schema::AzerothCore,
    nests_zones: false,
    mask_bits: u32::MAX,
    shifts: PLAIN_SHIFTS,
    // WorldObject::InSamePhase
    phases: PhaseModel::Mask,
    // AuraEffect::HandlePhase, Unit::GetPhaseByAuras
    refresh: Refresh::Rebuild,
    rechecks_on_request: false,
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
        blinds_the_invisible: true,
        // GameObject::IsAlwaysVisibleFor
        always_shown_types: &[11, 15, 33],
        // Creature::Create
        gm_only_entry: Some(1),
        // Creature::GetRandomId
        picks_among_entries: true,
        ..PLAIN_SIGHT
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
    script_tables: "smart_scripts",
    retired_actions: &[],
    always_adds_scripts: false,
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
    places_triggers: false,
    has_entry_conditions: false,
    // WorldObject::GetSightRange, with worldserver.conf.dist
    range: Range::Yards {
        continent: 100.0,
        dungeon: 170.0,
        battleground: 250.0,
        zones: &[(AreaId(4197), 175.0)],
    },
    level_cap: 80,
    races: WRATH_RACES,
    classes: FIRST_CLASSES,
    has_shipped_variant: false,
};

// With worldserver.conf.dist, and mangosd.conf.dist
const USUAL_RANGE: Range = Range::Yards {
    continent: 100.0,
    dungeon: 170.0,
    battleground: 533.0,
    zones: &[],
};

const TRINITY_335: Behaviour = Behaviour {
    name: "trinity-335",
    title: "TrinityCore 3.3.5",
    summary: "phase masks, with TrinityCore's quests",
    schema: Schema::Trinity335,
    conditions: conditions::TRINITY_335,
    // Player::CanTakeQuest
    quests: TRINITY.quests,
    sight: SightRules {
        // WorldObject::CanDetectInvisibilityOf
        blinds_the_invisible: true,
        server_only: SERVER_ONLY,
        // GameObject::IsAlwaysVisibleFor
        always_shown_types: &[11, 15, 33],
        ..PLAIN_SIGHT
    },
    spell_area: spells::TRINITY_335,
    // Player::TeleportTo
    interrupts: Interrupts {
        map_change: 0x8 | 0x10 | 0x8_0000,
        far_teleport: 0,
        relog: 0,
    },
    removed_effects: &[],
    // SmartAIMgr::IsEventValid
    retired_actions: &[75],
    own_actions: &[],
    adds_scripts_flag: 0,
    // WorldSession::HandleAreaTriggerOpcode
    gm_skips_trigger_scripts: false,
    triggers_from_sql: false,
    range: USUAL_RANGE,
    ..AZEROTHCORE
};

const CMANGOS: Behaviour = Behaviour {
    name: "cmangos",
    title: "cMaNGOS",
    summary: "phase masks and a tree of conditions",
    schema: Schema::Mangos,
    // ObjectMgr::LoadCreatures
    mask_bits: 0xFFFF,
    // GroupModel::IsInsideObject
    rooms: RoomRule::Box,
    conditions: conditions::CMANGOS,
    // Player::CanTakeQuest, Player::GetQuestRewardStatus
    quests: QuestRules {
        // Player::SatisfyQuestPreviousQuest
        chain: QuestChain::PreviousOrLog,
        // Player::SatisfyQuestBreadcrumbQuest
        breadcrumbs: Breadcrumbs::TargetOpen,
        ..AZEROTHCORE.quests
    },
    sight: SightRules {
        // Unit::IsVisibleForOrDetect
        mutual_invisibility: true,
        blinds_the_invisible: true,
        any_detection: true,
        // Creature::IsVisibleInGridForPlayer. Its 0x400 marks a guard.
        ghost_flag: 0,
        gm_only_flag: 0x80,
        // GameObject::isVisibleForInState
        server_only: SERVER_ONLY,
        gm_sees_server_only: true,
        sent_without_model: Some(&[]),
        ..PLAIN_SIGHT
    },
    spell_area: spells::CMANGOS,
    effect_files: "spell_template (or Spell.dbc in its place)",
    script_tables: "creature_ai_scripts",
    retired_actions: &[],
    // CreatureEventAI::InitAI
    always_adds_scripts: true,
    // Player::AddQuest, for a quest that no creature or game object gives
    has_quest_scripts: true,
    ..TRINITY_335
};

const TRINITY_MASTER: Behaviour = Behaviour {
    name: "trinity-master",
    title: "TrinityCore master",
    summary: "retail and Cataclysm Classic",
    schema: Schema::Retail,
    // TerrainInfo::GetZoneId
    nests_zones: true,
    shifts: ShiftRules {
        // AuraEffect::HandlePhaseGroup, AuraEffect::HandlePhaseAlwaysVisible
        group_aura_lingers: false,
        doubts_always_visible: true,
        // ObjectMgr::AddSpawnDataToGrid, ObjectMgr::LoadCreatures
        has_personal_spawns: true,
        clears_unknown_phase: true,
        has_many_cosmetic: true,
        // PhasingHandler::OnAreaChange
        reads_disables: true,
    },
    // Player::AddQuest, Player::RewardQuest, Player::UpdateQuestObjectiveProgress
    rechecks_on_request: true,
    packet: PacketForm::Retail,
    rooms: RoomRule::Ray,
    conditions: conditions::TRINITY_MASTER,
    sight: SightRules {
        // GameObject::IsNeverVisibleFor, GameObject::IsAlwaysVisibleFor
        server_only: SERVER_ONLY,
        sent_without_model: Some(&[8, 52, 53]),
        always_shown_types: &[11, 15, 33],
        last_object_type: 64,
        ..PLAIN_SIGHT
    },
    spell_area: spells::TRINITY_MASTER,
    effect_files: "SpellEffect.db2 (or its rows of spell_effect)",
    retired_actions: &[75],
    own_actions: &[],
    // AreaTrigger::UpdateTargetList
    places_triggers: true,
    // Player::Satisfy
    has_entry_conditions: true,
    range: USUAL_RANGE,
    races: RETAIL_RACES,
    classes: 0x1FFF,
    ..TRINITY
};
