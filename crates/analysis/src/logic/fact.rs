//! The things about a player that rows read, and sets of their values.

use std::ops::Not;

use phasescope_core::unstable::RANKS;
use phasescope_core::{
    Command, EventId, Login, Player, QuestId, QuestState, Realm, SpellId, Test, race_allows,
};

use crate::{Text, text, words};

/// Something about a player that has one of a few numbered values.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Fact {
    Race,
    Class,
    Gender,
    Level,
    Difficulty,
    /// 0 off, 1 on.
    Event(EventId),
    /// An index into [`QuestState::ALL`].
    Quest(QuestId),
    /// 0 off, 1 on.
    Aura(SpellId),
    /// Whether an item count, a reputation or the like lies between these two: 0 no, 1 yes, 2 not set.
    Claim(phasescope_core::Fact, i32, i32),
}

/// A bit per value of a [`Fact`].
pub type Values = u128;

/// The highest value that [`Values`] tells apart.
pub const MAX_VALUE: u32 = Values::BITS - 1;

const NOT_SET: u32 = 2;
// The comparisons of `Test::Level`.
const EXACTLY: u32 = 0;
const AT_LEAST: u32 = 3;
const AT_MOST: u32 = 4;

/// The claim that a fact has one of these values.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Literal {
    pub fact: Fact,
    pub values: Values,
}

/// The set of one value. Values past [`MAX_VALUE`] count as that one.
pub fn only(value: u32) -> Values {
    1 << value.min(MAX_VALUE)
}

/// The values of a set, ascending.
pub fn each(mut values: Values) -> impl Iterator<Item = u32> + Clone {
    std::iter::from_fn(move || {
        let lowest = (values != 0).then(|| values.trailing_zeros())?;
        values &= values - 1;
        Some(lowest)
    })
}

impl Fact {
    /// Every value that a player can have.
    pub fn values(self) -> Values {
        let ids = |table: &[(u32, &str)]| table.iter().map(|&(id, _)| only(id)).sum();
        match self {
            Self::Race => ids(words::RACES),
            Self::Class => ids(words::CLASSES),
            Self::Level => !1,
            Self::Difficulty => 0b1111,
            Self::Quest(_) => 0b1_1111,
            Self::Gender | Self::Event(_) | Self::Aura(_) | Self::Claim(..) => 0b11,
        }
    }

    pub fn quest(self) -> Option<QuestId> {
        match self {
            Self::Quest(quest) => Some(quest),
            _ => None,
        }
    }

    pub fn of(self, player: &Player) -> u32 {
        match self {
            Self::Race => player.race,
            Self::Class => player.class,
            Self::Gender => player.gender,
            Self::Level => player.level,
            Self::Difficulty => player.difficulty,
            Self::Event(event) => player.events.contains(&event).into(),
            Self::Quest(quest) => player.quest(quest) as u32,
            Self::Aura(spell) => player.has_aura(spell).is_yes().into(),
            Self::Claim(fact, least, most) => {
                let value = match fact {
                    phasescope_core::Fact::Dead => Some(player.is_dead().into()),
                    _ => player.facts.get(&fact).copied(),
                };
                value.map_or(NOT_SET, |value| (least..=most).contains(&value).into())
            }
        }
    }

    /// Whether play sets it once, before any quest is taken.
    pub fn is_trait(self) -> bool {
        match self {
            Self::Race | Self::Class | Self::Gender | Self::Level | Self::Difficulty => true,
            Self::Event(_) | Self::Quest(_) | Self::Aura(_) | Self::Claim(..) => false,
        }
    }

    /// Gives it this value in a login that does not set it yet.
    pub fn set(self, login: &mut Login, value: u32) {
        match self {
            _ if value == self.of(&Player::default()) => {}
            Self::Race => login.race = Some(value),
            Self::Class => login.class = Some(value),
            Self::Gender => login.gender = Some(value),
            Self::Level => login.level = Some(value),
            Self::Difficulty => login.difficulty = Some(value),
            Self::Event(event) => _ = login.events.insert(event),
            Self::Quest(quest) => _ = login.quests.insert(quest, QuestState::ALL[value as usize]),
            Self::Aura(spell) => login.auras.push(spell),
            Self::Claim(fact, least, most) => {
                _ = login
                    .facts
                    .insert(fact, witness(fact, least, most, value != 0))
            }
        }
    }

    /// The command that gives it this value.
    pub fn command(self, value: u32) -> Command {
        match self {
            Self::Race => Command::Race(value),
            Self::Class => Command::Class(value),
            Self::Gender => Command::Gender(value),
            Self::Level => Command::Level(value),
            Self::Difficulty => Command::Difficulty(value),
            Self::Event(event) => Command::Event(event, value != 0),
            Self::Quest(quest) => Command::Quest(quest, QuestState::ALL[value as usize]),
            Self::Aura(spell) => Command::Aura(spell, value != 0),
            Self::Claim(fact, least, most) => Command::Set(
                fact,
                (value != NOT_SET).then(|| witness(fact, least, most, value != 0)),
            ),
        }
    }

    /// The claim that a test makes of the player, if it reads something that `set` sets.
    pub fn claim(test: Test, player: &Player) -> Option<Self> {
        use phasescope_core::Fact::{Dead, Objective, Reputation, Wintergrasp};
        let exactly =
            |fact, value: u32| Self::Claim(fact, value.cast_signed(), value.cast_signed());
        Some(match test {
            Test::Fact(fact, least, most) => Self::Claim(fact, least, most),
            Test::Alive => exactly(Dead, 0),
            Test::Defends => exactly(Wintergrasp, player.team),
            Test::Objective(quest, number, count) => exactly(Objective(quest, number), count),
            Test::Rank(faction, mask) => {
                let first = mask.trailing_zeros() as usize;
                let end = first + mask.checked_shr(first as u32)?.trailing_ones() as usize;
                Self::Claim(
                    Reputation(faction),
                    RANKS.get(first)?.1,
                    RANKS.get(end).map_or(i32::MAX, |rank| rank.1 - 1),
                )
            }
            _ => return None,
        })
    }

    /// The race or class whose outcome stands for this one. Those that the server lacks go with the
    /// first, so that they never tell two formulas apart.
    pub fn stand_in(self, realm: &Realm, value: u32) -> u32 {
        match self {
            Self::Race if !realm.has_race(value) => 1,
            Self::Class if !realm.has_class(value) => 1,
            _ => value,
        }
    }

    /// The races or the classes that a mask allows.
    pub fn in_mask(self, realm: &Realm, mask: u32) -> Literal {
        let table = if self == Self::Race {
            words::RACES
        } else {
            words::CLASSES
        };
        let all = each(self.values() | Values::from(u32::MAX));
        self.among(
            all.filter(|&id| words::allows(table, mask, self.stand_in(realm, id)))
                .map(only)
                .sum(),
        )
    }

    pub fn is(self, value: u32) -> Literal {
        self.among(only(value))
    }

    pub fn among(self, values: Values) -> Literal {
        Literal { fact: self, values }
    }
}

impl Literal {
    pub fn quest(quest: QuestId, states: impl IntoIterator<Item = QuestState>) -> Self {
        let bits = states.into_iter().map(|state| only(state as u32));
        Fact::Quest(quest).among(bits.fold(0, |all, bit| all | bit))
    }

    pub fn allows(self, value: u32) -> bool {
        self.values & only(value) != 0
    }

    pub fn holds(self, player: &Player) -> bool {
        self.allows(self.fact.of(player))
    }

    /// A command that makes it hold, if one can.
    pub fn command(self) -> Option<Command> {
        let value = each(self.values & self.fact.values()).next()?;
        Some(self.fact.command(value))
    }

    /// As a clause: `Aiming High (28598) is complete or rewarded`.
    pub fn words(self, realm: &Realm) -> Text {
        let values = self.values & self.fact.values();
        let (first, mask) = (values.trailing_zeros(), values as u32);
        let test = |test| words::test(realm, test, false);
        match self.fact {
            Fact::Race => {
                let bit = |race| (0..32).find(|bit| race_allows(1 << bit, race));
                let races = each(values).filter(|&race| realm.has_race(race));
                test(Test::Race(
                    races.filter_map(bit).fold(0, |mask, bit| mask | 1 << bit),
                ))
            }
            Fact::Class => test(Test::Class(mask >> 1)),
            Fact::Gender => test(Test::Gender(first)),
            Fact::Difficulty => test(Test::Difficulty(mask)),
            Fact::Event(event) => words::test(realm, Test::Event(event), first == 0),
            Fact::Aura(spell) => words::test(realm, Test::Aura(spell, 0), first == 0),
            Fact::Claim(fact, least, most) => {
                words::test(realm, Test::Fact(fact, least, most), first == 0)
            }
            Fact::Quest(quest) => {
                let bit = |value| 1 << QuestState::ALL[value as usize].status();
                words::quest_in(realm, quest, each(values).map(bit).sum())
            }
            Fact::Level => match (first, each(values).last().unwrap_or(0)) {
                (_, 0) => "the player has a level that does not exist".into(),
                (1, MAX_VALUE) => words::test(
                    realm,
                    Test::Level((!values & !1).trailing_zeros(), EXACTLY),
                    true,
                ),
                (1, last) => test(Test::Level(last, AT_MOST)),
                (_, MAX_VALUE) => test(Test::Level(first, AT_LEAST)),
                (_, last) => text!(realm; "the player's level is from ", first, " to ", last),
            },
        }
    }
}

/// A plain value of `fact` that lies between `least` and `most`, or one that does not.
fn witness(fact: phasescope_core::Fact, least: i32, most: i32, inside: bool) -> i32 {
    let named = fact.named_values().iter().map(|named| named.1);
    let numbers = [
        0,
        least,
        most,
        least.saturating_sub(1),
        most.saturating_add(1),
    ];
    let numbers = numbers
        .into_iter()
        .filter(|number| fact.parse_value(&number.to_string()).is_ok());
    numbers
        .chain(named)
        .find(|value| (least..=most).contains(value) == inside)
        .unwrap_or(0)
}

impl Not for Literal {
    type Output = Self;

    fn not(self) -> Self {
        self.fact.among(!self.values)
    }
}
