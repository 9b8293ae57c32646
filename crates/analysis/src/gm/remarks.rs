//! What a server has no command for, as sentences that a GM follows and the console reads.

use phasescope_core::Command;

use crate::words::{self, CLASSES, RACES};

const NEW_CHARACTER: &str = "Make a new character:";

/// A command and its sentence. `_` stands for a number, and `*` for the rest of the line.
const FORMS: &[(&str, &str)] = &[
    ("map _", "Go to map _"),
    ("walk *", "Walk straight to x y z *"),
    ("area _", "Stand in area _"),
    ("quest _ failed", "Fail quest _"),
    ("phase _ off", "Take the player out of phase _"),
    ("phase _ auto", "Leave phase _ to the rules"),
    ("difficulty _", "Enter on difficulty _"),
    ("relog", "Log out and in again"),
    ("talk _", "Talk to creature _"),
    ("use _", "Use game object _"),
    ("use item _", "Use item _"),
    ("use item _ _", "Use item _ on creature _"),
    ("cast _ _", "Cast spell _ at creature _"),
    ("click _", "Click creature _"),
    (
        "gossip _ _ _",
        "At creature _ open menu _ and pick option _",
    ),
    (
        "gossip object _ _ _",
        "At game object _ open menu _ and pick option _",
    ),
    ("wait _", "Wait _ s"),
    ("set *", "Bring about: *"),
    ("*", "In Phasescope: *"),
];

pub(super) fn remark(command: &Command) -> String {
    let command = command.to_string();
    let sentence = (FORMS.iter()).find_map(|(form, sentence)| rewrite(&command, form, sentence));
    format!("# {}", sentence.unwrap_or(command))
}

/// The race and class that `commands` choose, if they do. They come first, as on a server.
pub(super) fn new_character(commands: &[Command]) -> Option<String> {
    let last = |pick: fn(&Command) -> Option<String>| commands.iter().rev().find_map(pick);
    let race = last(|command| match *command {
        Command::Race(race) => Some(named(RACES, "race", race)),
        _ => None,
    });
    let class = last(|command| match *command {
        Command::Class(class) => Some(named(CLASSES, "class", class)),
        _ => None,
    });
    let who = Vec::from_iter(race.into_iter().chain(class));
    (!who.is_empty()).then(|| format!("# {NEW_CHARACTER} {}", who.join(" ")))
}

/// The commands that a remark stands for, given the text after its `#`. None for any other remark.
pub fn read_remark(remark: &str) -> Vec<Command> {
    let remark = remark.trim();
    if let Some(who) = remark.strip_prefix(NEW_CHARACTER) {
        let race = find(RACES, "race", who).map(Command::Race);
        let class = find(CLASSES, "class", who).map(Command::Class);
        return race.into_iter().chain(class).collect();
    }
    let read = |(form, sentence): &(&str, &str)| rewrite(remark, sentence, form)?.parse().ok();
    Vec::from_iter(FORMS.iter().find_map(read))
}

/// `Orc`, or `race 12` for one that a server has added.
fn named(table: &[(u32, &str)], noun: &str, id: u32) -> String {
    match table.iter().any(|&(known, _)| known == id) {
        true => words::name(table, id),
        false => format!("{noun} {id}"),
    }
}

fn find(table: &[(u32, &str)], noun: &str, text: &str) -> Option<u32> {
    let by_number = || {
        text.split_once(noun)?
            .1
            .split_whitespace()
            .next()?
            .parse()
            .ok()
    };
    let by_name = table.iter().find(|(_, name)| text.contains(name));
    by_name.map(|&(id, _)| id).or_else(by_number)
}

/// `text` in the form `to`, if it has the form `from`.
fn rewrite(text: &str, from: &str, to: &str) -> Option<String> {
    let (mut words, mut holes) = (text.split_whitespace(), Vec::new());
    for part in from.split(' ') {
        match part {
            "*" => holes.push(Vec::from_iter(&mut words).join(" ")),
            "_" => holes.push(words.next()?.parse::<u32>().ok()?.to_string()),
            _ => _ = words.next().filter(|word| *word == part)?,
        }
    }
    let mut holes = holes.iter().map(String::as_str);
    let fill = |part| {
        if ["_", "*"].contains(&part) {
            holes.next()
        } else {
            Some(part)
        }
    };
    let filled: Vec<&str> = to.split(' ').map(fill).collect::<Option<_>>()?;
    words.next().is_none().then(|| filled.join(" "))
}
