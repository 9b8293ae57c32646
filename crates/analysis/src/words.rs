//! Masks, flags and condition rows in words.

use phasescope_core::{
    ALLIANCE, FitPart, HORDE, QuestId, QuestState, Realm, Test, flag, mask_allows,
};

use crate::{Subject, Text, text};

pub const RACES: &[(u32, &str)] = &[
    (1, "Human"),
    (2, "Orc"),
    (3, "Dwarf"),
    (4, "Night Elf"),
    (5, "Undead"),
    (6, "Tauren"),
    (7, "Gnome"),
    (8, "Troll"),
    (9, "Goblin"),
    (10, "Blood Elf"),
    (11, "Draenei"),
    (22, "Worgen"),
];

pub const CLASSES: &[(u32, &str)] = &[
    (1, "Warrior"),
    (2, "Paladin"),
    (3, "Hunter"),
    (4, "Rogue"),
    (5, "Priest"),
    (6, "Death Knight"),
    (7, "Shaman"),
    (8, "Mage"),
    (9, "Warlock"),
    (11, "Druid"),
];

pub const GENDERS: &[(u32, &str)] = &[(0, "male"), (1, "female")];

pub const TEAMS: &[(u32, &str)] = &[(ALLIANCE, "Alliance"), (HORDE, "Horde")];

pub const SHIFT_FLAGS: &[(u32, &str)] = &[
    (flag::ALWAYS_VISIBLE, "always visible"),
    (flag::INVERSE, "inverse"),
    (flag::INVERSE_UNPHASED, "inverse of unphased"),
    (flag::UNPHASED, "unphased"),
    (flag::NO_COSMETIC, "no cosmetic"),
];

pub const USE_FLAGS: &[(u32, &str)] = &[(1, "always visible"), (2, "inverse")];

/// The name of `id` in one of the tables above, else its number.
pub fn name(table: &[(u32, &str)], id: u32) -> String {
    let found = table.iter().find(|(own, _)| *own == id);
    found.map_or_else(|| id.to_string(), |(_, name)| (*name).to_owned())
}

/// The names of the set bits of `flags`.
pub fn flags(table: &[(u32, &'static str)], flags: u32) -> Vec<&'static str> {
    table
        .iter()
        .filter(|(bit, _)| flags & bit != 0)
        .map(|(_, name)| *name)
        .collect()
}

/// The races or classes that a mask allows: `Human or Dwarf`.
pub fn allowed(realm: &Realm, table: &[(u32, &str)], mask: u32) -> Text {
    let names = table
        .iter()
        .filter(|(id, _)| mask_allows(mask, *id))
        .map(|(_, name)| *name);
    Some(Text::list(realm, names, "or"))
        .filter(|list| !list.is_empty())
        .unwrap_or_else(|| format!("in mask {mask}").into())
}

/// `Aiming High (28598) is complete or rewarded`.
pub fn quest_in(realm: &Realm, quest: QuestId, mask: u32) -> Text {
    let states = QuestState::ALL
        .into_iter()
        .filter(|state| state.is_in(mask));
    let states = Text::list(realm, states.map(state), "or");
    if states.is_empty() {
        return text!(realm; quest, " is in a state of mask ", mask, ", which allows none");
    }
    text!(realm; quest, " is ", states)
}

/// What follows "the quest is".
pub fn state(state: QuestState) -> &'static str {
    match state {
        QuestState::None => "not taken",
        QuestState::Taken => "in progress",
        other => other.name(),
    }
}

/// What a condition row asks, as a clause.
pub fn test(realm: &Realm, test: Test, negative: bool) -> Text {
    let is = if negative { " is not " } else { " is " };
    let has = if negative {
        "the player lacks "
    } else {
        "the player has "
    };
    let player = |what: Text| text!(realm; "the player", is, what);
    match test {
        Test::Reference(list) => text!(realm; "reference ", list, " passes"),
        Test::Aura(spell, 0) => text!(realm; has, "the aura of ", spell),
        Test::Aura(spell, index) => text!(realm; has, "the aura of ", spell, ", effect ", index),
        Test::Rewarded(quest) => text!(realm; quest, is, "rewarded"),
        Test::Taken(quest) => text!(realm; quest, is, "in progress"),
        Test::Complete(quest) if negative => text!(realm; quest, " is not waiting for turn-in"),
        Test::Complete(quest) => text!(realm; quest, " is complete but not turned in"),
        Test::NotTaken(quest) if negative => text!(realm; quest, " is in the log or rewarded"),
        Test::NotTaken(quest) => text!(realm; quest, " is not taken"),
        Test::QuestIn(quest, mask) => quest_in(realm, quest, if negative { !mask } else { mask }),
        Test::Zone(area) | Test::Area(area) => player(text!(realm; "in ", area)),
        Test::Map(map) => player(text!(realm; "on ", map)),
        Test::Team(team) => player(name(TEAMS, team).into()),
        Test::Class(mask) => player(allowed(realm, CLASSES, mask)),
        Test::Race(mask) => player(allowed(realm, RACES, mask)),
        Test::Gender(gender) => player(name(GENDERS, gender).into()),
        Test::Level(level, comparison) => {
            let words = ["exactly", "above", "below", "at least", "at most"];
            player(format!("{} level {level}", words[comparison.min(4) as usize]).into())
        }
        Test::Event(event) => text!(realm; event, is, "running"),
        Test::Achievement(id, true) => text!(realm; has, "achievement ", id),
        Test::Achievement(id, false) => text!(realm; has, "a guild with achievement ", id),
        Test::KnowsSpell(spell) => text!(realm; has, spell, " in the spell book"),
        Test::Phase(phase) => player(text!(realm; "in ", phase)),
        Test::Swap(map) => text!(realm; Subject::Swap(map), is, "active"),
        Test::Difficulty(mask) => text!(realm; "the difficulty", is, difficulties(realm, mask)),
        Test::Alive => player("alive".into()),
        Test::LiveState(kind) => {
            text!(realm; live_state(kind), if negative { " fails" } else { " passes" })
        }
        other => format!("{other:?}").into(),
    }
}

/// What one column of a `spell_area` row asks, as a clause.
pub fn fit_part(realm: &Realm, part: FitPart) -> Text {
    match part {
        FitPart::Area(area) => test(realm, Test::Area(area), false),
        FitPart::Quest(quest, mask) => quest_in(realm, quest, mask),
        FitPart::Aura(spell, present) => test(realm, Test::Aura(spell, 0), !present),
        FitPart::Race(mask) => test(realm, Test::Race(mask), false),
        FitPart::Gender(gender) => test(realm, Test::Gender(gender), false),
        other => format!("{other:?}").into(),
    }
}

/// The difficulties of a mask: `0 or 1`.
pub fn difficulties(realm: &Realm, mask: u32) -> Text {
    let list = Text::list(realm, (0..32_u32).filter(|bit| mask >> bit & 1 != 0), "or");
    if list.is_empty() {
        "none at all".into()
    } else {
        list
    }
}

fn live_state(kind: i32) -> String {
    let about = match kind {
        2 | 3 => "items",
        5 => "reputation",
        7 => "a skill",
        11 => "a world state",
        13 => "instance data",
        18 => "a title",
        43 => "a daily quest",
        _ => "live state",
    };
    format!("a test of {about} (type {kind})")
}
