//! The races, classes, levels, genders and difficulties that a server can hold.

use super::Login;
use crate::{Command, CommandError, Realm};

/// Refuses a command that would make a player who cannot exist.
pub(super) fn check(realm: &Realm, command: &Command) -> Result<(), CommandError> {
    let mut starts = realm.world().starts.iter();
    let within = |name, value, least, most| {
        let error = CommandError::OutOfRange { name, least, most };
        ((least..=most).contains(&value), error)
    };
    let (exists, error) = match *command {
        Command::Race(race) => (
            matches!(race, 1..=11 | 22) || starts.any(|start| start.race == race),
            CommandError::UnknownRace(race),
        ),
        Command::Class(class) => (
            matches!(class, 1..=9 | 11) || starts.any(|start| start.class == class),
            CommandError::UnknownClass(class),
        ),
        // `STRONG_MAX_LEVEL`: a GM can go past the level cap.
        Command::Level(level) => within("level", level, 1, 255),
        Command::Gender(gender) => within("gender", gender, 0, 1),
        Command::Difficulty(difficulty) => within("difficulty", difficulty, 0, 3),
        _ => return Ok(()),
    };
    exists.then_some(()).ok_or(error)
}

pub(super) fn check_login(realm: &Realm, login: &Login) -> Result<(), CommandError> {
    let traits = [
        login.race.map(Command::Race),
        login.class.map(Command::Class),
        login.level.map(Command::Level),
        login.gender.map(Command::Gender),
        login.difficulty.map(Command::Difficulty),
    ];
    traits
        .iter()
        .flatten()
        .try_for_each(|command| check(realm, command))
}
