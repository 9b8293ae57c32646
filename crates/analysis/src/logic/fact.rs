//! The things about a player that rows read, and sets of their values.

use std::ops::Not;

use phasescope_core::{Command, EventId, Login, Player, QuestId, QuestState, Realm, SpellId, Test};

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
}

/// A bit per value of a [`Fact`].
pub type Values = u128;

/// The highest value that [`Values`] tells apart.
pub const MAX_VALUE: u32 = Values::BITS - 1;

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
            Self::Gender | Self::Event(_) | Self::Aura(_) => 0b11,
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
        }
    }

    /// Whether play sets it once, before any quest is taken.
    pub fn is_trait(self) -> bool {
        match self {
            Self::Race | Self::Class | Self::Gender | Self::Level | Self::Difficulty => true,
            Self::Event(_) | Self::Quest(_) | Self::Aura(_) => false,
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
        }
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
            Fact::Race => test(Test::Race(mask >> 1)),
            Fact::Class => test(Test::Class(mask >> 1)),
            Fact::Gender => test(Test::Gender(first)),
            Fact::Difficulty => test(Test::Difficulty(mask)),
            Fact::Event(event) => words::test(realm, Test::Event(event), first == 0),
            Fact::Aura(spell) => words::test(realm, Test::Aura(spell, 0), first == 0),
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

impl Not for Literal {
    type Output = Self;

    fn not(self) -> Self {
        self.fact.among(!self.values)
    }
}
