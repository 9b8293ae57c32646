//! Evaluates lists of `conditions` rows, keeping each row's result as evidence.

use alloc::vec::Vec;

use crate::player::mask_allows;
use crate::world::Condition;
use crate::{AreaId, EventId, MapId, PhaseId, Player, QuestId, QuestState, Realm, SpellId, Truth};

/// How many rows one list may visit through references. Real lists visit a few dozen; a cycle,
/// which hangs the server, visits no end of them.
const MAX_VISITS: usize = 2048;
/// How deeply references may nest.
const MAX_DEPTH: usize = 32;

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
    /// Type 36: alive, as a simulated player always is.
    Alive,
    /// Any other type: items, reputation and the like, which are not simulated.
    LiveState(i32),
}

impl Condition {
    /// What the row asks, before any negation.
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
            | Self::QuestIn(quest, _) => Some(quest),
            _ => None,
        }
    }
}

/// The phases and terrain that a player holds while a list is evaluated.
#[derive(Debug, Clone, Copy, Default)]
#[non_exhaustive]
pub struct Holding<'a> {
    /// Phases certainly held.
    pub phases: &'a [PhaseId],
    /// Whether others may be held too.
    pub maybe_more: bool,
    /// Each terrain swap of the map, and whether it is active.
    pub swaps: &'a [(MapId, Truth)],
}

/// One evaluation of a list.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Trace {
    /// Whether the list passes.
    pub truth: Truth,
    /// Its rows, by else group.
    pub rows: Vec<RowTrace>,
}

/// One row's part in a [`Trace`].
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct RowTrace {
    /// An index into [`World::conditions`](crate::World::conditions).
    pub row: usize,
    /// Whether it passes, negation included.
    pub truth: Truth,
    /// For a reference, that list's evaluation. `None` if it is missing or never ends.
    pub referred: Option<Trace>,
}

impl Realm {
    /// Evaluates rows of `conditions`, as [`Realm::conditions`] lists them.
    pub fn evaluate(&self, list: &[usize], player: &Player, holding: Holding<'_>) -> Trace {
        Evaluation {
            realm: self,
            player,
            holding,
            visits: 0,
            open: Vec::new(),
        }
        .list(list)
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
        let status = |quest| self.quest_status(player, quest);
        let rewarded = |quest| self.counts_as_rewarded(player, quest);
        match test {
            Test::Aura(spell, index) => player.has_aura(spell) & self.has_aura_effect(spell, index),
            Test::Rewarded(quest) => rewarded(quest).into(),
            Test::Taken(quest) => (status(quest) == QuestState::Taken).into(),
            Test::Complete(quest) => {
                (status(quest) == QuestState::Complete && !rewarded(quest)).into()
            }
            Test::NotTaken(quest) => (status(quest) == QuestState::None).into(),
            Test::QuestIn(quest, mask) => (status(quest).is_in(mask)
                || QuestState::Rewarded.is_in(mask) && rewarded(quest))
            .into(),
            Test::Zone(zone) => player.zone.map(|own| own == zone).into(),
            Test::Area(area) => player.area.map(|own| self.is_within(own, area)).into(),
            Test::Map(map) => (player.map == map).into(),
            Test::Team(team) => (player.team == team).into(),
            Test::Class(mask) => mask_allows(mask, player.class).into(),
            Test::Race(mask) => mask_allows(mask, player.race).into(),
            Test::Gender(gender) => (player.gender == gender).into(),
            Test::Level(level, comparison) => compare(player.level, comparison, level).into(),
            Test::Event(event) => player.events.contains(&event).into(),
            Test::Achievement(id, own) => player
                .achievements
                .as_ref()
                .map(|earned| own && earned.contains(&id))
                .into(),
            Test::KnowsSpell(spell) => player
                .known_spells
                .as_ref()
                .map(|known| known.contains(&spell))
                .into(),
            Test::Phase(phase) if holding.phases.contains(&phase) => Truth::Yes,
            Test::Phase(_) => (!holding.maybe_more).then_some(false).into(),
            Test::Swap(map) => Truth::any(
                holding
                    .swaps
                    .iter()
                    .filter(|swap| swap.0 == map)
                    .map(|swap| swap.1),
            ),
            Test::Difficulty(mask) => mask_allows(mask, self.difficulty(player) + 1).into(),
            Test::Alive => Truth::Yes,
            Test::Reference(_) | Test::LiveState(_) => Truth::Unknown,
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

fn compare(own: u32, comparison: u32, wanted: u32) -> bool {
    match comparison {
        0 => own == wanted,
        1 => own > wanted,
        2 => own < wanted,
        3 => own >= wanted,
        _ => own <= wanted,
    }
}

struct Evaluation<'a> {
    realm: &'a Realm,
    player: &'a Player,
    holding: Holding<'a>,
    visits: usize,
    /// The reference lists being evaluated, outermost first.
    open: Vec<i32>,
}

impl Evaluation<'_> {
    fn list(&mut self, list: &[usize]) -> Trace {
        let rows: Vec<RowTrace> = list.iter().map(|&row| self.row(row)).collect();
        let group = |trace: &RowTrace| self.realm.world().conditions[trace.row].else_group;
        let groups = rows.chunk_by(|a, b| group(a) == group(b));
        let passes = Truth::any(groups.map(|rows| Truth::all(rows.iter().map(|row| row.truth))));
        Trace {
            truth: passes | rows.is_empty().into(),
            rows,
        }
    }

    fn row(&mut self, row: usize) -> RowTrace {
        self.visits += 1;
        let condition = &self.realm.world().conditions[row];
        let test = condition.test();
        if let Test::Reference(list) = test {
            let (truth, referred) = self.reference(list);
            return RowTrace {
                row,
                truth,
                referred,
            };
        }
        let holds = self.realm.holds(test, self.player, self.holding);
        let mut truth = if condition.negative { !holds } else { holds };
        if condition.scripted && self.realm.behaviour().conditions.is_full {
            truth = truth & Truth::Unknown;
        }
        RowTrace {
            row,
            truth,
            referred: None,
        }
    }

    fn reference(&mut self, list: i32) -> (Truth, Option<Trace>) {
        let rows = self.realm.conditions(crate::Gated::Reference(list));
        if rows.is_empty() {
            return (Truth::Yes, None);
        }
        if self.open.contains(&list) || self.open.len() >= MAX_DEPTH || self.visits > MAX_VISITS {
            return (Truth::Unknown, None);
        }
        self.open.push(list);
        let trace = self.list(rows);
        self.open.pop();
        (trace.truth, Some(trace))
    }
}
