//! Reads commands, in our own spelling and in the GM spellings that users know.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::str::FromStr;

use super::{Command, Spot};
use crate::{
    AreaId, EventId, Fact, Location, MapId, ParseError, PhaseId, Point, QuestId, QuestState,
    SpawnId, SpellId,
};

type Parsed<T> = Result<T, ParseError>;

impl Command {
    /// The longest text that is read as a command, in bytes.
    pub const MAX_LENGTH: usize = 1024;

    /// The form of every command, and what it does.
    pub const USAGE: &[(&str, &str)] = &[
        ("map ID", "Load a map"),
        (
            "warp NAME",
            "Go to a graveyard of this map, a teleport's target or a game_tele row",
        ),
        ("tele NAME", "The same, with game_tele first"),
        ("go X Y [Z [MAP [FACING]]]", "Put the player there"),
        ("go creature|object GUID", "Put the player at that spawn"),
        ("walk X Y [Z]", "Walk there in a straight line"),
        (
            "quest ID none|taken|complete|failed|rewarded",
            "Set a quest's state",
        ),
        ("aura ID on|off", "Give or remove an aura"),
        (
            "phase ID on|off|auto",
            "Force a phase, or leave it to the rules",
        ),
        ("gm on|off", "Set the GM tag"),
        ("relog", "Log out and in again"),
        ("area ID", "Use this area instead of the one underfoot"),
        ("race ID", "Set the race"),
        ("class ID", "Set the class"),
        ("gender ID", "Set the gender: 0 male, 1 female"),
        ("level N", "Set the level"),
        ("difficulty N", "Set the dungeon difficulty: 0 is normal"),
        ("event ID on|off", "Start or stop a game event"),
        (
            "talk GUID",
            "List the quests that a creature offers and takes",
        ),
        (
            "use GUID",
            "The same for a game object, which is used as well",
        ),
        (
            "use item ID [GUID]",
            "Use an item, on a creature if one is named",
        ),
        ("gossip [object] GUID MENU OPTION", "Pick a gossip option"),
        ("click GUID", "Click or board a creature"),
        (
            "cast ID [GUID]",
            "Cast a spell, at a creature if one is named",
        ),
        (
            "set FACT VALUE|unknown",
            "Set an item, skill, reputation or other fact, such as: set item 6948 1",
        ),
        ("wait SECONDS", "Let time pass"),
    ];
}

impl FromStr for Command {
    type Err = ParseError;

    fn from_str(text: &str) -> Parsed<Self> {
        if text.len() > Self::MAX_LENGTH {
            return Err(ParseError::new(format!(
                "a command is at most {} bytes",
                Self::MAX_LENGTH
            )));
        }
        let text = text.trim();
        if text.starts_with(|first: char| first.is_ascii_digit() || "-+−(".contains(first)) {
            return go(text);
        }
        let (verb, rest) = text.split_once(char::is_whitespace).unwrap_or((text, ""));
        let (verb, rest) = (verb.trim_start_matches('.').to_lowercase(), rest.trim());
        let lower = rest.to_lowercase();
        let words: Vec<&str> = lower.split_whitespace().collect();
        let name = || String::from(rest.replace('"', "").trim());
        Ok(match (verb.as_str(), words.as_slice()) {
            ("map", [map]) => Self::Map(MapId(id(map)?)),
            ("warp", _) if !name().is_empty() => Self::Warp(name()),
            ("tele", _) if !name().is_empty() => Self::Tele(name()),
            ("go", ["creature", guid]) => Self::GoToSpawn(SpawnId::creature(id(guid)?)),
            ("go", ["object" | "gameobject", guid]) => {
                Self::GoToSpawn(SpawnId::gameobject(id(guid)?))
            }
            ("go", [_, ..]) => go(lower.trim_start_matches("xyz"))?,
            ("walk", [_, ..]) => Self::Walk(rest.parse()?),
            ("quest", ["add", quest]) => Self::Quest(QuestId(id(quest)?), QuestState::Taken),
            ("quest", ["complete", quest]) => {
                Self::Quest(QuestId(id(quest)?), QuestState::Complete)
            }
            ("quest", ["reward", quest]) => Self::Quest(QuestId(id(quest)?), QuestState::Rewarded),
            ("quest", ["remove", quest]) => Self::Quest(QuestId(id(quest)?), QuestState::None),
            ("quest", [quest, state]) => Self::Quest(QuestId(id(quest)?), state.parse()?),
            ("aura", [spell]) => Self::Aura(SpellId(id(spell)?), true),
            ("unaura", [spell]) => Self::Aura(SpellId(id(spell)?), false),
            ("aura", [spell, on]) => Self::Aura(SpellId(id(spell)?), switch(on)?),
            ("phase", [phase, "auto"]) => Self::Phase(PhaseId(id(phase)?), None),
            ("phase", [phase, on]) => Self::Phase(PhaseId(id(phase)?), Some(switch(on)?)),
            ("phase", [phase]) | ("modify", ["phase", phase]) => {
                Self::Phase(PhaseId(id(phase)?), Some(true))
            }
            ("gm", [on]) => Self::Gm(switch(on)?),
            ("relog", []) => Self::Relog,
            ("area", [area]) => Self::Area(AreaId(id(area)?)),
            ("race", [race]) => Self::Race(id(race)?),
            ("class", [class]) => Self::Class(id(class)?),
            ("gender", [gender]) | ("modify", ["gender", gender]) => Self::Gender(match *gender {
                "male" => 0,
                "female" => 1,
                number => id(number)?,
            }),
            ("level", [level]) | ("character", ["level", level]) => Self::Level(id(level)?),
            ("difficulty", [difficulty]) => Self::Difficulty(id(difficulty)?),
            ("event", [verb @ ("start" | "stop"), event]) => {
                Self::Event(EventId(id(event)?), *verb == "start")
            }
            ("event", [event, on]) => Self::Event(EventId(id(event)?), switch(on)?),
            ("talk", [guid]) => Self::Talk(SpawnId::creature(id(guid)?)),
            ("use", [guid]) => Self::Talk(SpawnId::gameobject(id(guid)?)),
            ("use", ["item", item, target @ ..]) if target.len() <= 1 => {
                Self::UseItem(id(item)?, optional_id(target)?)
            }
            ("cast", ["self", spell]) => Self::Cast(SpellId(id(spell)?), None),
            ("cast", [spell, target @ ..]) if target.len() <= 1 => {
                Self::Cast(SpellId(id(spell)?), optional_id(target)?)
            }
            ("gossip", [guid, menu, option]) => {
                Self::Gossip(SpawnId::creature(id(guid)?), id(menu)?, id(option)?)
            }
            ("gossip", ["object", guid, menu, option]) => {
                Self::Gossip(SpawnId::gameobject(id(guid)?), id(menu)?, id(option)?)
            }
            ("click", [guid]) => Self::Click(id(guid)?),
            ("wait", [seconds]) => Self::Wait(id(seconds.trim_end_matches('s'))?),
            ("set", [fact @ .., value]) if !fact.is_empty() => set(fact.join(" ").parse()?, value)?,
            (verb, words) => gm_fact(verb, words)?,
        })
    }
}

impl FromStr for Spot {
    type Err = ParseError;

    fn from_str(text: &str) -> Parsed<Self> {
        match numbers(text)?[..] {
            [x, y] => Ok(Self { x, y, z: None }),
            [x, y, z] => Ok(Self { x, y, z: Some(z) }),
            _ => Err(ParseError::new(format!(
                "`{text}` is not a point; give X,Y or X,Y,Z, with `.` as the decimal mark"
            ))),
        }
    }
}

fn set(fact: Fact, value: &str) -> Parsed<Command> {
    let value = (value != "unknown").then(|| fact.parse_value(value));
    Ok(Command::Set(fact, value.transpose()?))
}

/// The GM commands that set a fact.
fn gm_fact(verb: &str, words: &[&str]) -> Parsed<Command> {
    let (fact, value) = match (verb, words) {
        ("additem", [item]) => (Fact::Item(id(item)?), "1"),
        ("additem", [item, count]) if count.starts_with('-') => (Fact::Item(id(item)?), "0"),
        ("additem", [item, count]) => (Fact::Item(id(item)?), *count),
        ("setskill", [skill, points] | [skill, points, _]) => (Fact::Skill(id(skill)?), *points),
        ("modify", ["reputation" | "rep", faction, points]) => {
            (Fact::Reputation(id(faction)?), *points)
        }
        ("achievement", ["add", achievement]) => (Fact::Achievement(id(achievement)?), "on"),
        ("learn", [spell]) => (Fact::Spell(SpellId(id(spell)?)), "on"),
        ("unlearn", [spell]) => (Fact::Spell(SpellId(id(spell)?)), "off"),
        ("titles", ["add", title]) => (Fact::Title(id(title)?), "on"),
        ("titles", ["remove", title]) => (Fact::Title(id(title)?), "off"),
        ("instance", ["setbossstate", boss, state]) => (Fact::Boss(id(boss)?), *state),
        ("die", []) => (Fact::Dead, "on"),
        ("revive", []) => (Fact::Dead, "off"),
        _ => return Err(usage(verb)),
    };
    set(fact, value)
}

fn optional_id(words: &[&str]) -> Parsed<Option<u32>> {
    words.first().map(|word| id(word)).transpose()
}

fn go(text: &str) -> Parsed<Command> {
    let (point, map, orientation) = match numbers(text)?[..] {
        [x, y, z, map] => (Point::new(x, y, z), map, 0.0),
        [x, y, z, map, facing] => (Point::new(x, y, z), map, facing),
        [_, _] | [_, _, _] => return text.parse().map(Command::Go),
        _ => return Err(usage("go")),
    };
    let map = MapId(id(&format!("{map}"))?);
    Ok(Command::GoTo(Location {
        map,
        point,
        orientation,
    }))
}

/// Numbers as typed, or as pasted from SQL or a spreadsheet. Where spaces or semicolons part
/// them, a comma between two digits is a decimal mark, unless a number has a point as well.
fn numbers(text: &str) -> Parsed<Vec<f32>> {
    let text = text.trim().trim_matches(['(', ')']).replace('−', "-");
    let parts_them = |letter: char| letter.is_whitespace() || letter == ';';
    let words = || {
        text.split(parts_them)
            .map(|word| word.trim_matches(','))
            .filter(|word| !word.is_empty())
    };
    let decimal_commas = words().count() > 1 && !text.contains('.') && !text.contains(",-");
    let spelled: Vec<String> = match decimal_commas {
        true => words().map(|word| word.replace(',', ".")).collect(),
        false => words()
            .flat_map(|word| word.split(','))
            .map(String::from)
            .collect(),
    };
    let number = |word: &String| {
        let number = word
            .trim_matches('\'')
            .parse()
            .ok()
            .filter(|number: &f32| number.is_finite());
        number.ok_or_else(|| ParseError::new(format!("`{word}` is not a number")))
    };
    spelled.iter().map(number).collect()
}

fn id(word: &str) -> Parsed<u32> {
    word.parse()
        .map_err(|_| ParseError::new(format!("`{word}` is not an id; give a whole number")))
}

fn switch(word: &str) -> Parsed<bool> {
    match word {
        "on" | "1" => Ok(true),
        "off" | "0" => Ok(false),
        _ => Err(ParseError::new(format!("`{word}` is neither on nor off"))),
    }
}

fn usage(verb: &str) -> ParseError {
    let verbs = Command::USAGE
        .iter()
        .map(|(form, _)| form.split(' ').next().unwrap_or(form));
    ParseError::new(match verbs.clone().position(|known| known == verb) {
        Some(known) => format!("usage: {}", Command::USAGE[known].0),
        None => {
            let mut verbs: Vec<_> = verbs.collect();
            verbs.dedup();
            format!("`{verb}` is not a command; use {}", verbs.join(", "))
        }
    })
}
