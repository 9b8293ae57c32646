//! What can be said of a player and a server beyond quests and auras: one number for each fact.

use alloc::collections::BTreeMap;
use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::fmt;
use core::str::FromStr;

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::spelling::deserialize_from_text;
use crate::world::extras::MAX_OBJECTIVES;
use crate::{ALLIANCE, AreaId, HORDE, ParseError, Player, QuestId, QuestState, Realm, SpellId};

/// Something that [`Command::Set`](crate::Command::Set) gives a value. Yes is 1 and no is 0.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Fact {
    /// `item ID`: how many the player carries.
    Item(u32),
    /// `equipped ID`: whether the player wears the item.
    Equipped(u32),
    /// `skill ID`: the player's points.
    Skill(u32),
    /// `reputation ID`: the player's points with the faction, where 0 is the start of neutral.
    Reputation(u32),
    /// `achievement ID`: whether the player has it.
    Achievement(u32),
    /// `spell ID`: whether the player knows it.
    Spell(SpellId),
    /// `title ID`: whether the player has it.
    Title(u32),
    /// `objective QUEST N`: the count of the quest's objective, numbered from 1.
    Objective(QuestId, u32),
    /// `done QUEST`: whether a daily, weekly or monthly quest was turned in since its last reset.
    Done(QuestId),
    /// `dead`: whether the player is a ghost, away from the corpse.
    Dead,
    /// `worldstate ID`: its value.
    WorldState(u32),
    /// `instance ID`: what the instance's script holds under this number.
    Instance(u32),
    /// `boss ID`: the encounter's state, of which 3 is done.
    Boss(u32),
    /// `wintergrasp`: the team that defends it.
    Wintergrasp,
    /// `battle`: whether the battle for Wintergrasp runs.
    Battle,
    /// `workshop AREA`: the team that holds this Wintergrasp workshop.
    Workshop(AreaId),
}

/// The values that a [`Fact`] takes.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum FactKind {
    /// `on` or `off`.
    Switch,
    /// A number.
    Number,
    /// A number, or the name of a rank.
    Reputation,
    /// `alliance` or `horde`.
    Team,
}

/// Each rank of reputation, with the points at which it starts.
pub const RANKS: [(&str, i32); 8] = [
    ("hated", -42_000),
    ("hostile", -6000),
    ("unfriendly", -3000),
    ("neutral", 0),
    ("friendly", 3000),
    ("honored", 9000),
    ("revered", 21_000),
    ("exalted", 42_000),
];

const TEAMS: [(&str, i32); 2] = [("alliance", ALLIANCE as i32), ("horde", HORDE as i32)];
const SWITCHES: [(&str, i32); 2] = [("off", 0), ("on", 1)];

impl Fact {
    /// The form of every fact, and what its value is.
    pub const USAGE: &[(&str, &str)] = &[
        ("item ID", "How many the player carries"),
        ("equipped ID", "Whether the item is worn: on or off"),
        ("skill ID", "The player's points"),
        ("reputation ID", "Points, or a rank from hated to exalted"),
        ("achievement ID", "Whether the player has it: on or off"),
        ("spell ID", "Whether the player knows it: on or off"),
        ("title ID", "Whether the player has it: on or off"),
        ("objective QUEST N", "The count of that objective, from 1"),
        (
            "done QUEST",
            "Whether it is done since its reset: on or off",
        ),
        ("dead", "Whether the player is a ghost: on or off"),
        ("worldstate ID", "Its value"),
        ("instance ID", "What the instance's script holds"),
        ("boss ID", "The encounter's state: 3 is done"),
        ("wintergrasp", "Who defends it: alliance or horde"),
        ("battle", "Whether Wintergrasp's battle runs: on or off"),
        ("workshop AREA", "Who holds it: alliance or horde"),
    ];

    /// The values that it takes.
    pub fn kind(self) -> FactKind {
        match self {
            Self::Equipped(_)
            | Self::Achievement(_)
            | Self::Spell(_)
            | Self::Title(_)
            | Self::Done(_)
            | Self::Dead
            | Self::Battle => FactKind::Switch,
            Self::Item(_)
            | Self::Skill(_)
            | Self::Objective(..)
            | Self::WorldState(_)
            | Self::Instance(_)
            | Self::Boss(_) => FactKind::Number,
            Self::Reputation(_) => FactKind::Reputation,
            Self::Wintergrasp | Self::Workshop(_) => FactKind::Team,
        }
    }

    /// The values that have names.
    pub fn named_values(self) -> &'static [(&'static str, i32)] {
        match self.kind() {
            FactKind::Switch => &SWITCHES,
            FactKind::Number => &[],
            FactKind::Reputation => &RANKS,
            FactKind::Team => &TEAMS,
        }
    }

    /// Reads one of its values, by name or by number.
    pub fn parse_value(self, text: &str) -> Result<i32, ParseError> {
        let (text, named) = (text.trim(), self.named_values());
        let by_name = named
            .iter()
            .find(|(name, _)| name.eq_ignore_ascii_case(text));
        let is_allowed = |number: &i32| match self.kind() {
            FactKind::Switch | FactKind::Team => named.iter().any(|value| value.1 == *number),
            FactKind::Number => *number >= 0,
            FactKind::Reputation => true,
        };
        let value = by_name
            .map(|value| value.1)
            .or(text.parse().ok().filter(is_allowed));
        value.ok_or_else(|| {
            let mut allowed: Vec<&str> = named.iter().map(|value| value.0).collect();
            match self.kind() {
                FactKind::Number => allowed.push("a whole number from 0"),
                FactKind::Reputation => allowed.push("a whole number"),
                FactKind::Switch | FactKind::Team => {}
            }
            ParseError::new(format!(
                "`{text}` is not a value of `{self}`; use {}",
                allowed.join(", ")
            ))
        })
    }

    /// One of its values, as [`Fact::parse_value`] reads it.
    pub fn spell_value(self, value: i32) -> String {
        let named = self.named_values().iter().find(|named| named.1 == value);
        named.map_or_else(|| value.to_string(), |named| named.0.into())
    }
}

impl fmt::Display for Fact {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Item(id) => write!(out, "item {id}"),
            Self::Equipped(id) => write!(out, "equipped {id}"),
            Self::Skill(id) => write!(out, "skill {id}"),
            Self::Reputation(id) => write!(out, "reputation {id}"),
            Self::Achievement(id) => write!(out, "achievement {id}"),
            Self::Spell(id) => write!(out, "spell {id}"),
            Self::Title(id) => write!(out, "title {id}"),
            Self::Objective(quest, number) => write!(out, "objective {quest} {number}"),
            Self::Done(quest) => write!(out, "done {quest}"),
            Self::Dead => out.write_str("dead"),
            Self::WorldState(id) => write!(out, "worldstate {id}"),
            Self::Instance(id) => write!(out, "instance {id}"),
            Self::Boss(id) => write!(out, "boss {id}"),
            Self::Wintergrasp => out.write_str("wintergrasp"),
            Self::Battle => out.write_str("battle"),
            Self::Workshop(area) => write!(out, "workshop {area}"),
        }
    }
}

impl FromStr for Fact {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        let refused = || {
            let forms: Vec<&str> = Self::USAGE.iter().map(|usage| usage.0).collect();
            ParseError::new(format!("`{text}` is not a fact; use {}", forms.join(", ")))
        };
        let lower = text.to_lowercase();
        let mut words = lower
            .split(|letter: char| letter.is_whitespace() || letter == ':')
            .filter(|word| !word.is_empty());
        let name = words.next().unwrap_or_default();
        let ids: Vec<u32> = words
            .map(str::parse)
            .collect::<Result<_, _>>()
            .map_err(|_| refused())?;
        Ok(match (name, &ids[..]) {
            ("item", &[id]) => Self::Item(id),
            ("equipped", &[id]) => Self::Equipped(id),
            ("skill", &[id]) => Self::Skill(id),
            ("reputation", &[id]) => Self::Reputation(id),
            ("achievement", &[id]) => Self::Achievement(id),
            ("spell", &[id]) => Self::Spell(SpellId(id)),
            ("title", &[id]) => Self::Title(id),
            ("objective", &[quest, number @ 1..=MAX_OBJECTIVES]) => {
                Self::Objective(QuestId(quest), number)
            }
            ("done", &[quest]) => Self::Done(QuestId(quest)),
            ("dead", []) => Self::Dead,
            ("worldstate", &[id]) => Self::WorldState(id),
            ("instance", &[id]) => Self::Instance(id),
            ("boss", &[id]) => Self::Boss(id),
            ("wintergrasp", []) => Self::Wintergrasp,
            ("battle", []) => Self::Battle,
            ("workshop", &[area]) => Self::workshop(AreaId(area)),
            _ => return Err(refused()),
        })
    }
}

impl Serialize for Fact {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

deserialize_from_text!(Fact);

/// Reads facts whose values are numbers, booleans or the names that commands take.
pub(crate) fn read_facts<'de, D: Deserializer<'de>>(
    input: D,
) -> Result<BTreeMap<Fact, i32>, D::Error> {
    #[derive(Deserialize)]
    #[serde(
        untagged,
        expecting = "a fact's value is a whole number, true, false or a name"
    )]
    enum Value {
        Number(i32),
        Switch(bool),
        Name(String),
    }
    let read = |(fact, value): (Fact, Value)| {
        let text = match value {
            Value::Number(number) => number.to_string(),
            Value::Switch(on) => u8::from(on).to_string(),
            Value::Name(name) => name,
        };
        Ok((fact, fact.parse_value(&text).map_err(D::Error::custom)?))
    };
    BTreeMap::deserialize(input)?
        .into_iter()
        .map(read)
        .collect()
}

impl Fact {
    /// The Chilled Quagmire goes with the Broken Temple (`BattlefieldWG::GetData`).
    pub(crate) fn workshop(area: AreaId) -> Self {
        Self::Workshop(if area.0 == 4589 { AreaId(4539) } else { area })
    }
}

/// The index in [`RANKS`] of so many points.
pub(crate) fn rank(points: i32) -> usize {
    RANKS.iter().rposition(|rank| points >= rank.1).unwrap_or(0)
}

impl Realm {
    /// The value that was set, else the one that plainly follows from the rest of the player.
    pub fn fact(&self, player: &Player, fact: Fact) -> Option<i32> {
        let default = || match fact {
            Fact::Dead => Some(0),
            Fact::Achievement(id) => Some(player.achievements.as_ref()?.contains(&id).into()),
            Fact::Spell(id) => Some(player.known_spells.as_ref()?.contains(&id).into()),
            Fact::Done(quest) => (!player.rewarded.contains(&quest)).then_some(0),
            Fact::Objective(quest, number)
                if let Some(all) = self.world().extras.objectives.get(&quest) =>
            {
                let own = all
                    .get((number as usize).checked_sub(1)?)
                    .filter(|own| own.is_required)?;
                let is_sole = all.iter().filter(|one| one.is_required).count() == 1;
                match player.quest(quest) {
                    QuestState::Complete => Some(own.amount),
                    QuestState::Taken if is_sole && own.amount == 1 => Some(0),
                    _ => None,
                }
            }
            Fact::Objective(quest, number) if player.quest(quest) == QuestState::Complete => {
                let counts = self.world().quests.get(&quest)?.objective_counts;
                counts
                    .get((number as usize).checked_sub(1)?)
                    .map(|count| count.cast_signed())
            }
            _ => None,
        };
        player.facts.get(&fact).copied().or_else(default)
    }
}
