//! The numbers of the `conditions` table, which differ between servers.

use core::ops::RangeInclusive;

/// The types of a tree of conditions that no other server has are loaded as this plus their number.
pub const TREE_TYPES: i32 = 1000;
/// Stands for an entry of a tree that a row names, and that is not loaded.
pub const UNLOADED_TYPE: i32 = 2000;

/// How a server reads `conditions`.
#[derive(Debug, PartialEq, Eq)]
pub struct ConditionDialect {
    /// Whether it has references, scripts and checks of ids.
    pub is_full: bool,
    /// The source types that bear on sight, quests or portals.
    pub sources: &'static [(i32, Source)],
    /// The source types that have no bearing on them. A type in neither list is unknown.
    pub inert_sources: &'static [RangeInclusive<i32>],
    /// The condition types that it keeps. Those that `Realm::test` does not spell out are undetermined.
    pub types: &'static [RangeInclusive<i32>],
    /// Those above 47, whose numbers mean something else on every server.
    pub own_types: &'static [(i32, OwnType)],
    /// Whether type 23 asks for the very area, not for one below it too.
    pub area_is_exact: bool,
    /// Whether type 17 asks the guild, unless its second value is 1.
    pub has_guild_achievements: bool,
    /// Whether a row of type 47 is dropped when its quest does not exist.
    pub checks_quest_of_state: bool,
    /// Whether `NegativeCondition` applies to a reference.
    pub negates_references: bool,
    /// Whether each list is one entry of a tree: a faulty one is erased whole, with those built on
    /// it, and a missing one fails.
    pub is_tree: bool,
    /// Whether every build of it reads the conditions of a trigger, and not only some forks.
    pub binds_triggers: bool,
    /// How many effects a spell can have.
    pub effects: u32,
}

/// What the rows of a source type gate.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Source {
    Phase,
    Swap,
    SpellArea,
    Quest,
    Trigger,
    /// Seeing a spawn. `groups` has the `SourceGroup` of creatures and that of game objects.
    Sight {
        groups: [u32; 2],
        by_guid: bool,
    },
    Hello,
    GossipOption,
    Cast,
    SpellTarget,
    Click,
    Script,
    /// A trigger of the server's own, by its template.
    PlacedTrigger,
    SpawnGroup,
    PlayerCondition,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum OwnType {
    Objective,
    DifficultyId,
    DoneThisPeriod,
    ReputationValue,
    GameMaster,
    /// The progress of a row of `quest_objectives`.
    ObjectiveRow,
    /// The map's row of Difficulty.db2.
    DifficultyRow,
    PlayerCondition,
    /// Types 31 and 32, by the later numbers of object types.
    ObjectEntry,
    TypeMask,
}

impl ConditionDialect {
    pub fn source(&self, number: i32) -> Option<Source> {
        lookup(self.sources, number)
    }

    pub fn own_type(&self, number: i32) -> Option<OwnType> {
        lookup(self.own_types, number)
    }

    pub fn has_type(&self, number: i32) -> bool {
        self.types.iter().any(|types| types.contains(&number))
    }

    /// Whether a source type is either read or known to have no bearing.
    pub fn knows_source(&self, number: i32) -> bool {
        number < 0
            || self.source(number).is_some()
            || self
                .inert_sources
                .iter()
                .any(|inert| inert.contains(&number))
    }
}

fn lookup<T: Copy>(list: &[(i32, T)], number: i32) -> Option<T> {
    list.iter()
        .find(|entry| entry.0 == number)
        .map(|entry| entry.1)
}

pub(super) const FIRELANDS: ConditionDialect = ConditionDialect {
    // MySqlPhaseConditionRepository.cpp
    is_full: false,
    sources: &[(26, Source::Phase)],
    // Its database is TrinityCore's, of which it reads no other source.
    inert_sources: &[0..=25, 27..=30],
    // PhaseConditionEvaluator.cpp
    types: &[1..=1, 8..=9, 28..=28],
    own_types: &[],
    area_is_exact: false,
    has_guild_achievements: true,
    checks_quest_of_state: false,
    negates_references: false,
    is_tree: false,
    binds_triggers: false,
    effects: 3,
};

pub(super) const TRINITY: ConditionDialect = ConditionDialect {
    // ConditionMgr::LoadConditions
    is_full: true,
    sources: &[
        (13, Source::SpellTarget),
        (15, Source::GossipOption),
        (17, Source::Cast),
        (18, Source::Click),
        (19, Source::Quest),
        (22, Source::Script),
        (25, Source::Swap),
        (26, Source::Phase),
        (28, Source::SpellArea),
        // ConditionMgr::IsObjectMeetingSpawnConditions
        (
            29,
            Source::Sight {
                groups: [3, 5],
                by_guid: false,
            },
        ),
        (30, Source::Trigger),
    ],
    // Loot, gossip texts, vehicles, quest marks, vendors, procs and graveyards.
    inert_sources: &[0..=12, 14..=14, 16..=16, 20..=21, 23..=24, 27..=27],
    // ConditionMgr::isConditionTypeValid, Condition::Meets
    types: &[1..=60],
    own_types: &[
        (50, OwnType::DoneThisPeriod),
        (51, OwnType::DoneThisPeriod),
        (52, OwnType::ReputationValue),
        (58, OwnType::GameMaster),
    ],
    area_is_exact: false,
    has_guild_achievements: true,
    checks_quest_of_state: true,
    negates_references: false,
    is_tree: false,
    binds_triggers: false,
    effects: 3,
};

pub(super) const AZEROTHCORE: ConditionDialect = ConditionDialect {
    // ConditionMgr::LoadConditions
    is_full: true,
    sources: &[
        (13, Source::SpellTarget),
        (15, Source::GossipOption),
        (17, Source::Cast),
        (18, Source::Click),
        (19, Source::Quest),
        // WorldSession::HandleGossipHelloOpcode
        (20, Source::Hello),
        (22, Source::Script),
        // ConditionMgr::GetConditionsForObjectVisibility
        (
            30,
            Source::Sight {
                groups: [0, 1],
                by_guid: true,
            },
        ),
    ],
    // Loot, gossip texts, vehicles, vendors, procs, three that it refuses, and respawning after death.
    inert_sources: &[0..=12, 14..=14, 16..=16, 21..=21, 23..=29],
    // ConditionMgr::isConditionTypeValid, Condition::Meets
    types: &[1..=40, 42..=49, 101..=105],
    own_types: &[(48, OwnType::Objective), (49, OwnType::DifficultyId)],
    area_is_exact: true,
    has_guild_achievements: false,
    checks_quest_of_state: false,
    negates_references: false,
    is_tree: false,
    binds_triggers: false,
    effects: 3,
};

pub(super) const TRINITY_335: ConditionDialect = ConditionDialect {
    // ConditionMgr::LoadConditions
    sources: &[
        (13, Source::SpellTarget),
        (15, Source::GossipOption),
        (17, Source::Cast),
        (18, Source::Click),
        (19, Source::Quest),
        (22, Source::Script),
        (30, Source::Trigger),
    ],
    // As 4.3.4's, and those that are kept free for later branches.
    inert_sources: &[0..=12, 14..=14, 16..=16, 20..=21, 23..=29, 31..=33],
    // ConditionMgr::isConditionTypeValid, Condition::Meets
    types: &[1..=40, 42..=50],
    own_types: &[
        (48, OwnType::Objective),
        (49, OwnType::DifficultyId),
        (50, OwnType::GameMaster),
    ],
    checks_quest_of_state: true,
    // WorldSession::HandleAreaTriggerOpcode
    binds_triggers: true,
    ..AZEROTHCORE
};

/// The loader puts its tree into the numbers that the others share.
pub(super) const CMANGOS: ConditionDialect = ConditionDialect {
    is_full: true,
    sources: &[
        (15, Source::GossipOption),
        (18, Source::Click),
        (19, Source::Quest),
        (30, Source::Trigger),
    ],
    inert_sources: &[],
    // ConditionEntry::IsValid
    types: &[
        1..=47,
        TREE_TYPES..=TREE_TYPES + 15,
        TREE_TYPES + 17..=TREE_TYPES + 23,
        TREE_TYPES + 26..=TREE_TYPES + 26,
        TREE_TYPES + 28..=TREE_TYPES + 31,
        TREE_TYPES + 33..=TREE_TYPES + 40,
        TREE_TYPES + 42..=TREE_TYPES + 43,
        UNLOADED_TYPE..=UNLOADED_TYPE,
    ],
    own_types: &[],
    area_is_exact: false,
    has_guild_achievements: false,
    checks_quest_of_state: true,
    // ConditionEntry::Meets, ObjectMgr::LoadConditions
    negates_references: true,
    is_tree: true,
    binds_triggers: true,
    effects: 3,
};

pub(super) const TRINITY_MASTER: ConditionDialect = ConditionDialect {
    // ConditionMgr::LoadConditions
    is_full: true,
    sources: &[
        (13, Source::SpellTarget),
        (15, Source::GossipOption),
        (17, Source::Cast),
        (18, Source::Click),
        (19, Source::Quest),
        (22, Source::Script),
        (25, Source::Swap),
        (26, Source::Phase),
        (28, Source::PlacedTrigger),
        (30, Source::Trigger),
        // ConditionMgr::IsObjectMeetingVisibilityByObjectIdConditions
        (
            32,
            Source::Sight {
                groups: [5, 8],
                by_guid: false,
            },
        ),
        (33, Source::SpawnGroup),
        (34, Source::PlayerCondition),
    ],
    // As 4.3.4's, and conversations, trainers, skills and choices.
    inert_sources: &[
        0..=12,
        14..=14,
        16..=16,
        20..=21,
        23..=24,
        27..=27,
        29..=29,
        31..=31,
        35..=36,
    ],
    // ConditionMgr::isConditionTypeValid, Condition::Meets. The last is type 48 in its older meaning.
    types: &[1..=18, 20..=59, TREE_TYPES + 48..=TREE_TYPES + 48],
    own_types: &[
        (48, OwnType::ObjectiveRow),
        (49, OwnType::DifficultyRow),
        (50, OwnType::GameMaster),
        (51, OwnType::ObjectEntry),
        (52, OwnType::TypeMask),
        (56, OwnType::PlayerCondition),
    ],
    area_is_exact: false,
    has_guild_achievements: false,
    checks_quest_of_state: true,
    // ConditionMgr::IsObjectMeetToConditionList
    negates_references: true,
    is_tree: false,
    binds_triggers: true,
    effects: 32,
};
