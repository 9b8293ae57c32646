//! The numbers of the `conditions` table, which differ between servers.

use core::ops::RangeInclusive;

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
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum OwnType {
    Objective,
    DifficultyId,
    DoneThisPeriod,
    ReputationValue,
    GameMaster,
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
};
