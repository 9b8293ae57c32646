//! The races, classes, levels, genders and difficulties that a server can hold.

use super::Login;
use crate::{Command, CommandError, Realm, mask_allows, race_allows};

impl Realm {
    /// Whether a player can be of this race.
    #[doc(hidden)]
    pub fn has_race(&self, race: u32) -> bool {
        // The bits of 12 to 19 belong to later races.
        let is_own = !(12..=21).contains(&race) && race_allows(self.behaviour().races.into(), race);
        is_own
            || matches!(race, 1..=11 | 22)
            || self.world().starts.iter().any(|start| start.race == race)
    }

    #[doc(hidden)]
    pub fn has_class(&self, class: u32) -> bool {
        mask_allows(self.behaviour().classes, class)
            || self.world().starts.iter().any(|start| start.class == class)
    }
}

/// Refuses a command that would make a player who cannot exist.
pub(super) fn check(realm: &Realm, command: &Command) -> Result<(), CommandError> {
    let within = |name, value, least, most| {
        let error = CommandError::OutOfRange { name, least, most };
        ((least..=most).contains(&value), error)
    };
    let (exists, error) = match *command {
        Command::Race(race) => (realm.has_race(race), CommandError::UnknownRace(race)),
        Command::Class(class) => (realm.has_class(class), CommandError::UnknownClass(class)),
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
