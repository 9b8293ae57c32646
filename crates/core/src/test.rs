//! What one row of `conditions` asks, by each server's numbers, and whether it holds.

use crate::behaviour::{OwnType, TREE_TYPES};
use crate::fact::rank;
use crate::player::{mask_allows, race_allows};
use crate::world::{Condition, Table};
use crate::{
    AreaId, EventId, Fact, Holding, MapId, PhaseId, Player, QuestId, QuestState, Realm, SpellId,
    Truth,
};

/// What one row of `conditions` asks.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Test {
    /// The rows filed under this negative source type pass.
    Reference(i32),
    /// Type 1: has the spell's aura; under TrinityCore's rules, its effect at this index.
    Aura(SpellId, u32),
    /// Type 8: the quest is turned in.
    Rewarded(QuestId),
    /// Type 9: the quest is in the log with objectives left.
    Taken(QuestId),
    /// Type 28: the quest is complete and not turned in.
    Complete(QuestId),
    /// Type 14: the quest has no status.
    NotTaken(QuestId),
    /// Type 47: the quest's state is in this mask.
    QuestIn(QuestId, u32),
    /// Type 4: in this zone.
    Zone(AreaId),
    /// Type 23: in this area or below it.
    Area(AreaId),
    /// Type 22: on this map.
    Map(MapId),
    /// Type 6: on this team.
    Team(u32),
    /// Type 15: of a class in this mask.
    Class(u32),
    /// Type 16: of a race in this mask.
    Race(u32),
    /// Type 20: of this gender.
    Gender(u32),
    /// Type 27: the level against this one, by 0 =, 1 >, 2 <, 3 ≥, 4 ≤.
    Level(u32, u32),
    /// Type 12: the game event is running.
    Event(EventId),
    /// Type 17: the player (true) or the guild has the achievement.
    Achievement(u32, bool),
    /// Type 25: knows the spell.
    KnowsSpell(SpellId),
    /// Type 26: holds the phase at that moment.
    Phase(PhaseId),
    /// Type 41: the terrain swap is active.
    Swap(MapId),
    /// Type 19: the difficulty is in this mask.
    Difficulty(u32),
    /// Type 36: alive.
    Alive,
    /// Any other type: combat, distances and the like, which are not simulated.
    LiveState(i32),
    /// The fact's value lies between these two, inclusive.
    Fact(Fact, i32, i32),
    /// Type 5: the rank with this faction, counted from hated, is in this mask.
    Rank(u32, u32),
    /// Type 23 on some servers: in this very area.
    ExactArea(AreaId),
    /// Type 26 under phase masks: shares a bit with this mask.
    Mask(u32),
    /// The quest is in the log, and its objective, from 1, has exactly this count.
    Objective(QuestId, u32, u32),
    /// The GM tag is on.
    GameMaster,
    /// The player's team defends Wintergrasp.
    Defends,
    /// What the row asks is so for every player, or for none.
    Constant(bool),
    /// This row of PlayerCondition.db2 passes, with the conditions that add to it.
    PlayerCondition(u32),
    /// The map is at this row of Difficulty.db2.
    DifficultyRow(u32),
    /// The map has this row of Difficulty.db2.
    MapHasDifficulty(u32),
    /// The player has the lowest level of this row of ContentTuning.db2, which is not read.
    TunedLevel(u32),
    /// Has the spell's aura, whichever its effects are.
    HasAura(SpellId),
}

impl Condition {
    /// What the row asks, before any negation, by the numbers that all servers share.
    /// [`Realm::test`] knows one server's own as well.
    pub fn test(&self) -> Test {
        let [first, second, _] = self.values;
        match self.kind {
            ..=-1 => Test::Reference(self.kind),
            1 => Test::Aura(SpellId(first), second),
            4 => Test::Zone(AreaId(first)),
            6 => Test::Team(first),
            8 => Test::Rewarded(QuestId(first)),
            9 => Test::Taken(QuestId(first)),
            12 => Test::Event(EventId(first)),
            14 => Test::NotTaken(QuestId(first)),
            15 => Test::Class(first),
            16 => Test::Race(first),
            17 => Test::Achievement(first, second == 1),
            19 => Test::Difficulty(first),
            20 => Test::Gender(first),
            22 => Test::Map(MapId(first)),
            23 => Test::Area(AreaId(first)),
            25 => Test::KnowsSpell(SpellId(first)),
            26 => Test::Phase(PhaseId(first)),
            27 => Test::Level(first, second),
            28 => Test::Complete(QuestId(first)),
            36 => Test::Alive,
            41 => Test::Swap(MapId(first)),
            47 => Test::QuestIn(QuestId(first), second),
            other => Test::LiveState(other),
        }
    }
}

impl Test {
    /// The quest that it reads, if any.
    pub fn quest(self) -> Option<QuestId> {
        match self {
            Self::Rewarded(quest)
            | Self::Taken(quest)
            | Self::Complete(quest)
            | Self::NotTaken(quest)
            | Self::Objective(quest, ..)
            | Self::QuestIn(quest, _) => Some(quest),
            _ => None,
        }
    }
}

impl Realm {
    /// What a row asks on this server, before any negation (`Condition::Meets`).
    pub fn test(&self, row: &Condition) -> Test {
        const PLAYER_TYPE: u32 = 4;
        const UNIT_OR_PLAYER_MASK: u32 = 0x8 | 0x10;
        const LATER_PLAYER_TYPE: u32 = 6;
        const LATER_UNIT_OR_PLAYER_MASK: u32 = 0x20 | 0x40;
        let dialect = &self.behaviour().conditions;
        let [first, second, third] = row.values;
        let at_least = |fact, least: u32| Test::Fact(fact, least.cast_signed(), i32::MAX);
        let exactly = |fact, value: u32| Test::Fact(fact, value.cast_signed(), value.cast_signed());
        // Only what holds of the whole map can be told of a target that is not the player.
        if dialect.is_full && row.target != 0 && !matches!(row.kind, ..0 | 11 | 12 | 13 | 19 | 22) {
            return Test::LiveState(row.kind);
        }
        match (row.kind, dialect.own_type(row.kind)) {
            (2, _) => at_least(Fact::Item(first), second),
            (3, _) => exactly(Fact::Equipped(first), 1),
            (5, _) => Test::Rank(first, second),
            (7, _) => at_least(Fact::Skill(first), second),
            (11, _) => exactly(Fact::WorldState(first), second),
            (13, _) if third == 0 => exactly(Fact::Instance(first), second),
            (13, _) if third == 2 => exactly(Fact::Boss(first), second),
            (17, _) if second == 1 || !dialect.has_guild_achievements => {
                exactly(Fact::Achievement(first), 1)
            }
            (18, _) => exactly(Fact::Title(first), 1),
            (23, _) if dialect.area_is_exact => Test::ExactArea(AreaId(first)),
            (24, _) => Test::Constant(false),
            (25, _) => exactly(Fact::Spell(SpellId(first)), 1),
            (26, _) if self.behaviour().uses_masks() => Test::Mask(first),
            (31, _) => Test::Constant(first == PLAYER_TYPE && second == 0),
            (32, _) => Test::Constant(first & UNIT_OR_PLAYER_MASK != 0),
            (43, _) | (_, Some(OwnType::DoneThisPeriod)) => exactly(Fact::Done(QuestId(first)), 1),
            (_, Some(OwnType::Objective)) => {
                Test::Objective(QuestId(first), second.saturating_add(1), third)
            }
            (_, Some(OwnType::DifficultyId)) => {
                Test::Difficulty(1_u32.checked_shl(first).unwrap_or(0))
            }
            (_, Some(OwnType::ReputationValue)) if second == 0 => Test::Constant(false),
            (_, Some(OwnType::ReputationValue)) => at_least(Fact::Reputation(first), second),
            (_, Some(OwnType::GameMaster)) => Test::GameMaster,
            (_, Some(OwnType::ObjectiveRow)) => match self.world().extras.objective_ids.get(&first)
            {
                Some(&(quest, number)) => Test::Objective(quest, number, third),
                None => Test::LiveState(row.kind),
            },
            (_, Some(OwnType::DifficultyRow)) => Test::DifficultyRow(first),
            (_, Some(OwnType::PlayerCondition)) => Test::PlayerCondition(first),
            (_, Some(OwnType::ObjectEntry)) => {
                Test::Constant(first == LATER_PLAYER_TYPE && second == 0)
            }
            (_, Some(OwnType::TypeMask)) => Test::Constant(first & LATER_UNIT_OR_PLAYER_MASK != 0),
            (TREE_TYPES.., _) => tree_test(row),
            _ => row.test(),
        }
    }

    /// The quest's status as this server's conditions see it.
    pub fn quest_status(&self, player: &Player, quest: QuestId) -> QuestState {
        match player.quest(quest) {
            QuestState::Rewarded if !self.counts_as_rewarded(player, quest) => QuestState::None,
            state => state,
        }
    }

    /// Whether the quest is turned in, which TrinityCore never says of a repeatable or unknown one.
    pub fn counts_as_rewarded(&self, player: &Player, quest: QuestId) -> bool {
        let repeatable = || {
            self.world()
                .quests
                .get(&quest)
                .is_some_and(|quest| quest.repeatable)
        };
        player.rewarded.contains(&quest)
            && (self.behaviour().quests.repeatable_is_rewarded
                || !(repeatable() || self.lacks_quest(quest)))
    }

    /// Whether one test holds. A reference is not one test, and comes out unknown.
    pub fn holds(&self, test: Test, player: &Player, holding: Holding<'_>) -> Truth {
        let fact = |fact| self.fact(player, fact);
        let status = |quest| self.quest_status(player, quest);
        let rewarded = |quest| self.counts_as_rewarded(player, quest);
        match test {
            Test::Aura(spell, index) => player.has_aura(spell) & self.has_aura_effect(spell, index),
            Test::HasAura(spell) => player.has_aura(spell),
            Test::Rewarded(quest) => rewarded(quest).into(),
            Test::Taken(quest) => (status(quest) == QuestState::Taken).into(),
            Test::Complete(quest) => {
                (status(quest) == QuestState::Complete && !rewarded(quest)).into()
            }
            Test::NotTaken(quest) => (status(quest) == QuestState::None).into(),
            Test::QuestIn(quest, mask) => (status(quest).is_in(mask)
                || QuestState::Rewarded.is_in(mask) && rewarded(quest))
            .into(),
            Test::Zone(zone) => self.is_in_zone(player, zone),
            Test::Area(area) => self.is_under(player, area),
            Test::ExactArea(area) => match player.area {
                Some(own) => (own == area).into(),
                None => self.may_be_in(player, area, |own| own == area),
            },
            Test::Map(map) => (player.map == map).into(),
            Test::Team(team) => (player.team == team).into(),
            Test::Class(mask) => mask_allows(mask, player.class).into(),
            Test::Race(mask) => race_allows(mask.into(), player.race).into(),
            Test::Gender(gender) => (player.gender == gender).into(),
            Test::Level(level, comparison) => compare(player.level, comparison, level).into(),
            Test::Event(event) => player.events.contains(&event).into(),
            Test::Achievement(id, true) => fact(Fact::Achievement(id)).map(|has| has != 0).into(),
            Test::Achievement(_, false) => player.achievements.as_ref().map(|_| false).into(),
            Test::KnowsSpell(spell) => fact(Fact::Spell(spell)).map(|knows| knows != 0).into(),
            Test::Fact(which, least, most) => fact(which)
                .map(|value| (least..=most).contains(&value))
                .into(),
            Test::Rank(faction, mask) => fact(Fact::Reputation(faction))
                .map(|points| mask >> rank(points) & 1 != 0)
                .into(),
            Test::Objective(quest, ..) if !player.log.contains_key(&quest) => Truth::No,
            Test::Objective(quest, number, count) => fact(Fact::Objective(quest, number))
                .map(|own| own == count.cast_signed())
                .into(),
            Test::GameMaster => player.gm.into(),
            Test::Defends => fact(Fact::Wintergrasp)
                .map(|team| team.cast_unsigned() == player.team)
                .into(),
            Test::Constant(holds) => holds.into(),
            Test::Mask(mask) => shares_mask(mask, player, holding),
            Test::Phase(phase) if holding.phases.contains(&phase) => Truth::Yes,
            Test::Phase(_) => (!holding.maybe_more).then_some(false).into(),
            Test::Swap(map) => Truth::any(
                holding
                    .swaps
                    .iter()
                    .filter(|swap| swap.0 == map)
                    .map(|swap| swap.1),
            ),
            Test::Difficulty(mask) => self.difficulty_in(player, mask),
            Test::Alive => (!player.is_dead()).into(),
            Test::PlayerCondition(_) | Test::DifficultyRow(_) => {
                self.expand(test).map_or(Truth::Unknown, |clause| {
                    self.meets(&clause, player, holding)
                })
            }
            Test::MapHasDifficulty(id) => self.has_difficulty_row(player.map, id),
            Test::TunedLevel(_) => {
                Truth::Unknown | (player.level >= self.behaviour().level_cap).into()
            }
            Test::Reference(_) | Test::LiveState(_) => Truth::Unknown,
        }
    }

    fn has_difficulty_row(&self, map: MapId, id: u32) -> Truth {
        let world = self.world();
        match (world.maps.get(&map), world.extras.difficulty_ids.get(&map)) {
            (Some(row), _) if row.instance_type == 0 => (id == 0).into(),
            (_, Some(ids)) if ids.contains(&id) => Truth::Yes,
            _ => Truth::Unknown & (!world.has_all(Table::Difficulties)).into(),
        }
    }

    fn has_aura_effect(&self, spell: SpellId, index: u32) -> Truth {
        if !self.behaviour().conditions.is_full {
            return Truth::Yes;
        }
        let effects = self.effects(spell);
        effects
            .map(|mut all| all.any(|effect| effect.index == index && effect.aura != 0))
            .into()
    }
}

/// The types that only a tree of conditions has (`ConditionEntry::Evaluate`).
fn tree_test(row: &Condition) -> Test {
    let [id, comparison, value] = row.values;
    let (state, value) = (Fact::WorldState(id), value.cast_signed());
    match (row.kind - TREE_TYPES, comparison) {
        (0, _) => Test::Constant(true),
        (11, _) => Test::Constant(false),
        // The loader has turned "not equal" into a negation.
        (42, 1 | 2) => Test::Fact(state, value, value),
        (42, 3) => Test::Fact(state, i32::MIN, value.saturating_sub(1)),
        (42, 4) => Test::Fact(state, i32::MIN, value),
        (42, 5) => Test::Fact(state, value.saturating_add(1), i32::MAX),
        (42, 6) => Test::Fact(state, value, i32::MAX),
        _ => Test::LiveState(row.kind),
    }
}

fn shares_mask(mask: u32, player: &Player, holding: Holding<'_>) -> Truth {
    let held = holding.phases.iter().fold(0, |held, bit| held | bit.0);
    if player.gm && mask != 0 || held & mask != 0 {
        Truth::Yes
    } else if holding.maybe_more {
        Truth::Unknown
    } else {
        (held == 0 && mask & 1 != 0).into()
    }
}

fn compare(own: u32, comparison: u32, wanted: u32) -> bool {
    match comparison {
        0 => own == wanted,
        1 => own > wanted,
        2 => own < wanted,
        3 => own >= wanted,
        _ => own <= wanted,
    }
}
