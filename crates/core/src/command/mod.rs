//! The one language in which buttons, the console, scenario files and sockets drive a session.

mod parse;

use alloc::string::String;
use core::fmt;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::spelling::deserialize_from_text;
use crate::{
    AreaId, EventId, Fact, Location, MapId, PhaseId, Point, QuestId, QuestState, SpawnId,
    SpawnKind, SpellId,
};

/// A point whose height may be left to the ground.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Spot {
    /// Northward.
    #[serde(deserialize_with = "coordinate")]
    pub x: f32,
    /// Westward.
    #[serde(deserialize_with = "coordinate")]
    pub y: f32,
    /// Upward; `None` to stand on the ground.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[serde(deserialize_with = "height")]
    pub z: Option<f32>,
}

fn coordinate<'de, D: Deserializer<'de>>(input: D) -> Result<f32, D::Error> {
    f32::deserialize(input).and_then(finite)
}

fn height<'de, D: Deserializer<'de>>(input: D) -> Result<Option<f32>, D::Error> {
    Option::deserialize(input)?.map(finite).transpose()
}

/// JSON could not write any other number back.
fn finite<E: serde::de::Error>(number: f32) -> Result<f32, E> {
    Some(number)
        .filter(|number| number.is_finite())
        .ok_or_else(|| E::custom("a coordinate is too large, or not a number"))
}

impl From<Point> for Spot {
    fn from(Point { x, y, z }: Point) -> Self {
        Self { x, y, z: Some(z) }
    }
}

impl fmt::Display for Spot {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{} {}", self.x, self.y)?;
        self.z.map_or(Ok(()), |z| write!(formatter, " {z}"))
    }
}

/// One thing done to a session. It parses from, displays as and is stored as its text.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub enum Command {
    /// `map ID`: loads a map and spawns by the direct-load order.
    Map(MapId),
    /// `warp NAME`: goes to a safe location of this map, a teleport's target or a `game_tele` row.
    Warp(String),
    /// `tele NAME`: the same, with `game_tele` first, as the GM command has it.
    Tele(String),
    /// `go X Y [Z]`: puts the player there. A trigger at that point fires.
    Go(Spot),
    /// `go X Y Z MAP [FACING]`: the same on any map.
    GoTo(Location),
    /// `walk X Y [Z]`: moves in a straight line, until the first teleport that fires.
    Walk(Spot),
    /// `quest ID STATE`.
    Quest(QuestId, QuestState),
    /// `aura ID on|off`.
    Aura(SpellId, bool),
    /// `phase ID on|off|auto`: forces a phase, or with `None` leaves it to the rules again.
    Phase(PhaseId, Option<bool>),
    /// `gm on|off`.
    Gm(bool),
    /// `relog`.
    Relog,
    /// `area ID`: holds until the player moves on known ground or leaves the map.
    Area(AreaId),
    /// `race ID`. It takes a relog, as on a server.
    Race(u32),
    /// `class ID`. It takes a relog.
    Class(u32),
    /// `gender ID`. It takes a relog.
    Gender(u32),
    /// `level N`.
    Level(u32),
    /// `difficulty N`. It takes a relog.
    Difficulty(u32),
    /// `event ID on|off`.
    Event(EventId, bool),
    /// `talk GUID` for a creature, `use GUID` for a game object: lists its quests, and sets off what greeting
    /// or using it does.
    Talk(SpawnId),
    /// `set FACT VALUE`, or with `None`, `set FACT unknown`.
    Set(Fact, Option<i32>),
    /// `wait SECONDS`: the only way in which time passes.
    Wait(u32),
    /// `gossip GUID MENU OPTION`, or `gossip object GUID MENU OPTION`: picks a gossip option.
    Gossip(SpawnId, u32, u32),
    /// `click GUID`: a spell click on a creature, such as boarding it.
    Click(u32),
    /// `cast ID [GUID]`: the player casts a spell, at a creature if one is named.
    Cast(SpellId, Option<u32>),
    /// `use item ID [GUID]`: the player uses an item, on a creature if one is named.
    UseItem(u32, Option<u32>),
    /// `go creature GUID` or `go object GUID`: puts the player where that spawn stands.
    GoToSpawn(SpawnId),
}

impl fmt::Display for Command {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let switch = |on: &bool| if *on { "on" } else { "off" };
        match self {
            Self::Map(map) => write!(out, "map {map}"),
            Self::Warp(name) => write!(out, "warp {name}"),
            Self::Tele(name) => write!(out, "tele {name}"),
            Self::Go(spot) => write!(out, "go {spot}"),
            Self::GoTo(to) => write!(
                out,
                "go {} {} {}",
                Spot::from(to.point),
                to.map,
                to.orientation
            ),
            Self::GoToSpawn(spawn) => match spawn.kind {
                SpawnKind::Creature => write!(out, "go creature {}", spawn.guid),
                SpawnKind::GameObject => write!(out, "go object {}", spawn.guid),
            },
            Self::Walk(spot) => write!(out, "walk {spot}"),
            Self::Quest(quest, state) => write!(out, "quest {quest} {state}"),
            Self::Aura(spell, on) => write!(out, "aura {spell} {}", switch(on)),
            Self::Phase(phase, on) => {
                write!(out, "phase {phase} {}", on.as_ref().map_or("auto", switch))
            }
            Self::Gm(on) => write!(out, "gm {}", switch(on)),
            Self::Relog => out.write_str("relog"),
            Self::Area(area) => write!(out, "area {area}"),
            Self::Race(race) => write!(out, "race {race}"),
            Self::Class(class) => write!(out, "class {class}"),
            Self::Gender(gender) => write!(out, "gender {gender}"),
            Self::Level(level) => write!(out, "level {level}"),
            Self::Difficulty(difficulty) => write!(out, "difficulty {difficulty}"),
            Self::Event(event, on) => write!(out, "event {event} {}", switch(on)),
            Self::Talk(SpawnId {
                kind: SpawnKind::Creature,
                guid,
            }) => write!(out, "talk {guid}"),
            Self::Talk(SpawnId {
                kind: SpawnKind::GameObject,
                guid,
            }) => write!(out, "use {guid}"),
            Self::Set(fact, Some(value)) => write!(out, "set {fact} {}", fact.spell_value(*value)),
            Self::Set(fact, None) => write!(out, "set {fact} unknown"),
            Self::Wait(seconds) => write!(out, "wait {seconds}"),
            Self::Gossip(spawn, menu, option) => {
                let kind = if spawn.kind == SpawnKind::GameObject {
                    "object "
                } else {
                    ""
                };
                write!(out, "gossip {kind}{} {menu} {option}", spawn.guid)
            }
            Self::Click(guid) => write!(out, "click {guid}"),
            Self::Cast(spell, target) => {
                write!(out, "cast {spell}")?;
                target.map_or(Ok(()), |guid| write!(out, " {guid}"))
            }
            Self::UseItem(item, target) => {
                write!(out, "use item {item}")?;
                target.map_or(Ok(()), |guid| write!(out, " {guid}"))
            }
        }
    }
}

impl Serialize for Command {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

deserialize_from_text!(Command);
