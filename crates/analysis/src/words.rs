//! Masks, flags and condition rows in words.

use phasescope_core::unstable::{RANKS, TREE_TYPES, UNLOADED_TYPE};
use phasescope_core::{
    ALLIANCE, Fact, FactKind, FitPart, Gated, HORDE, QuestId, QuestState, Realm, Test, flag,
    mask_allows, race_allows,
};

use crate::{Subject, Text, counted, text};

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
    (24, "Pandaren"),
    (25, "Alliance Pandaren"),
    (26, "Horde Pandaren"),
    (27, "Nightborne"),
    (28, "Highmountain Tauren"),
    (29, "Void Elf"),
    (30, "Lightforged Draenei"),
    (31, "Zandalari Troll"),
    (32, "Kul Tiran"),
    (34, "Dark Iron Dwarf"),
    (35, "Vulpera"),
    (36, "Mag'har Orc"),
    (37, "Mechagnome"),
    (52, "Alliance Dracthyr"),
    (70, "Horde Dracthyr"),
    (84, "Horde Earthen"),
    (85, "Alliance Earthen"),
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
    (10, "Monk"),
    (11, "Druid"),
    (12, "Demon Hunter"),
    (13, "Evoker"),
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

/// Those of [`RACES`] or [`CLASSES`] that the server has.
pub fn playable<'a>(
    realm: &'a Realm,
    table: &'a [(u32, &str)],
) -> impl DoubleEndedIterator<Item = &'a (u32, &'a str)> {
    let is_races = table == RACES;
    table.iter().filter(move |(id, _)| {
        if is_races {
            realm.has_race(*id)
        } else {
            realm.has_class(*id)
        }
    })
}

/// Whether a mask of [`RACES`] or of [`CLASSES`] has the bit for `id`.
pub fn allows(table: &[(u32, &str)], mask: u32, id: u32) -> bool {
    if table.len() == RACES.len() {
        race_allows(mask.into(), id)
    } else {
        mask_allows(mask, id)
    }
}

/// Why a row decides nothing for certain.
pub fn unread(realm: &Realm) -> String {
    match realm
        .world()
        .extras
        .misfit
        .filter(|_| realm.options().is_guess)
    {
        Some(server) => format!("the database is for {server}, which no rule set imitates"),
        None => "its row holds a value in a column that is not known".to_owned(),
    }
}

/// The races or classes that a mask allows: `Human or Dwarf`.
pub fn allowed(realm: &Realm, table: &[(u32, &str)], mask: u32) -> Text {
    let names = playable(realm, table)
        .filter(|(id, _)| allows(table, mask, *id))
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
        Test::Reference(list) => {
            let dialect = &realm.behaviour().conditions;
            let verb = if negative && dialect.negates_references {
                " fails"
            } else {
                " passes"
            };
            text!(realm; gated(realm, Gated::Reference(list)), verb)
        }
        Test::PlayerCondition(id) => {
            text!(realm; "PlayerCondition ", id, if negative { " fails" } else { " passes" })
        }
        Test::DifficultyRow(id) => text!(realm; "the map", is, "at difficulty id ", id),
        Test::MapHasDifficulty(id) => text!(realm; "difficulty id ", id, is, "one of the map's"),
        Test::TunedLevel(id) => {
            text!(realm; has, "the level that ContentTuning ", id, " asks, which is not read")
        }
        Test::Aura(spell, 0) | Test::HasAura(spell) => text!(realm; has, "the aura of ", spell),
        Test::Aura(spell, index) => text!(realm; has, "the aura of ", spell, ", effect ", index),
        Test::Rewarded(quest) => text!(realm; quest, is, "rewarded"),
        Test::Taken(quest) => text!(realm; quest, is, "in progress"),
        Test::Complete(quest) if negative => text!(realm; quest, " is not waiting for turn-in"),
        Test::Complete(quest) => text!(realm; quest, " is complete but not turned in"),
        Test::NotTaken(quest) if negative => text!(realm; quest, " is in the log or rewarded"),
        Test::NotTaken(quest) => text!(realm; quest, " is not taken"),
        Test::QuestIn(quest, mask) => quest_in(realm, quest, if negative { !mask } else { mask }),
        Test::Zone(area) | Test::Area(area) | Test::ExactArea(area) => {
            player(text!(realm; "in ", area))
        }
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
        Test::Fact(which, least, most) => fact_in(realm, which, least, most, negative),
        Test::Rank(faction, mask) => {
            let ranks = RANKS
                .iter()
                .zip(0..)
                .filter(|(_, bit)| mask >> bit & 1 != 0);
            player(
                text!(realm; Text::list(realm, ranks.map(|(rank, _)| rank.0), "or"), " with faction ", faction),
            )
        }
        Test::Mask(mask) => player(text!(realm; "in a phase of mask ", mask)),
        Test::Objective(quest, number, count) => {
            text!(realm; "objective ", number, " of ", quest, is, "at ", count)
        }
        Test::GameMaster => text!(realm; "the GM tag", is, "on"),
        Test::Defends => text!(realm; "the player's team", is, "the defender of Wintergrasp"),
        Test::Constant(holds) => {
            text!(realm; "a test that ", if holds != negative { "every player passes" } else { "no player passes" })
        }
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
        FitPart::Code(Test::LiveState(_)) => {
            "the server's code, which reads a battle or the like for this spell, allows it".into()
        }
        FitPart::Code(asked) => {
            text!(realm; test(realm, asked, false), ", which the server's code asks of this spell")
        }
        other => format!("{other:?}").into(),
    }
}

/// `Soul Shard (item 6265)`.
pub fn item(realm: &Realm, id: u32) -> Text {
    match realm
        .world()
        .items
        .get(&id)
        .filter(|item| !item.name.is_empty())
    {
        Some(item) => format!("{} (item {id})", item.name).into(),
        None => format!("item {id}").into(),
    }
}

/// What a fact is about, as a noun.
pub fn fact(realm: &Realm, fact: Fact) -> Text {
    match fact {
        Fact::Item(id) => item(realm, id),
        Fact::Equipped(id) => text!(realm; "wearing ", item(realm, id)),
        Fact::Reputation(id) => text!(realm; "reputation with faction ", id),
        Fact::Spell(spell) => text!(realm; "knowing ", spell),
        Fact::Objective(quest, number) => text!(realm; "objective ", number, " of ", quest),
        Fact::Done(quest) => text!(realm; quest, " done since its reset"),
        Fact::Dead => "being dead".into(),
        Fact::WorldState(id) => text!(realm; "world state ", id),
        Fact::Instance(id) => text!(realm; "instance data ", id),
        Fact::Boss(id) => text!(realm; "the state of boss ", id),
        Fact::Wintergrasp => "the defender of Wintergrasp".into(),
        Fact::Battle => "the battle for Wintergrasp".into(),
        Fact::Workshop(area) => text!(realm; "the holder of ", area),
        other => other.to_string().into(),
    }
}

/// That a fact's value lies between two numbers, as a clause.
fn fact_in(realm: &Realm, which: Fact, least: i32, most: i32, negative: bool) -> Text {
    let (name, is) = (
        fact(realm, which),
        if negative { " is not " } else { " is " },
    );
    let on = (least..=most).contains(&1) != negative;
    let either = |yes: &'static str, no: &'static str| if on { yes } else { no };
    let value = |value| which.spell_value(value);
    match (which, which.kind()) {
        (Fact::Dead, _) => text!(realm; "the player is ", either("dead", "alive")),
        (Fact::Battle, _) => text!(realm; name, either(" is running", " is not running")),
        (Fact::Done(quest), _) => {
            text!(realm; quest, either(" was", " was not"), " done since its reset")
        }
        (Fact::Spell(spell), _) => test(realm, Test::KnowsSpell(spell), !on),
        (Fact::Equipped(id), _) => {
            text!(realm; "the player ", either("wears ", "does not wear "), item(realm, id))
        }
        (_, FactKind::Switch) => text!(realm; "the player ", either("has ", "lacks "), name),
        (_, FactKind::Team) => {
            text!(realm; name, is, "the ", self::name(TEAMS, least.cast_unsigned()))
        }
        (Fact::Item(_), _) if (least, most) == (1, i32::MAX) => {
            text!(realm; "the player ", either("carries ", "does not carry "), name)
        }
        _ => {
            let range = match (least, most) {
                _ if least == most => value(least),
                (_, i32::MAX) => format!("at least {}", value(least)),
                (i32::MIN, _) => format!("below {}", value(most.saturating_add(1))),
                _ => format!("from {} to {}", value(least), value(most)),
            };
            text!(realm; matches!(which, Fact::Item(_)).then_some("the count of "), name, is, range)
        }
    }
}

/// What a list of conditions gates, as a noun.
pub fn gated(realm: &Realm, gated: Gated) -> Text {
    match gated {
        Gated::Sight(template, 0) => text!(realm; "seeing ", template),
        Gated::Sight(template, guid) => {
            text!(realm; "seeing ", phasescope_core::SpawnId { kind: template.kind, guid })
        }
        Gated::Hello(entry) => text!(realm; "the gossip of ", Subject::CreatureEntry(entry)),
        Gated::GossipOption(menu, option) => {
            text!(realm; "option ", option, " of gossip menu ", menu)
        }
        Gated::Cast(spell) => text!(realm; "casting ", spell),
        Gated::SpellTarget(spell, _) => text!(realm; "the targets of ", spell),
        Gated::Click(entry, _) => text!(realm; "clicking ", Subject::CreatureEntry(entry)),
        Gated::Script(_, owner, id) => text!(realm; "row ", id, " of script ", owner),
        Gated::Reference(list) if realm.behaviour().conditions.is_tree => {
            text!(realm; "condition ", list.unsigned_abs())
        }
        Gated::Reference(list) => text!(realm; "reference ", list),
        Gated::PlacedTrigger(template, _) => {
            text!(realm; "the triggers of areatrigger_template ", template)
        }
        Gated::SpawnGroup(group) => text!(realm; "spawn group ", group),
        Gated::PlayerCondition(id) => text!(realm; "PlayerCondition ", id),
        _ => "a list of conditions".into(),
    }
}

/// `28 seconds`, or `9 minutes 30 seconds`. A part of a second counts as one.
pub fn duration(milliseconds: u32) -> String {
    let seconds = milliseconds.div_ceil(1000) as usize;
    let parts = [
        (seconds / 3600, "hour"),
        (seconds / 60 % 60, "minute"),
        (seconds % 60, "second"),
    ];
    let parts = parts
        .into_iter()
        .filter(|&(count, unit)| count > 0 || seconds == 0 && unit == "second");
    parts
        .map(|(count, unit)| counted(count, unit))
        .collect::<Vec<_>>()
        .join(" ")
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
        UNLOADED_TYPE => return "a condition that is not loaded".to_owned(),
        48 => "an objective that is not loaded",
        13 => "instance data",
        21 => "a unit's state",
        29 | 30 | 35 => "what is near",
        37 | 38 => "health",
        _ => "live state",
    };
    format!("a test of {about} (type {})", kind % TREE_TYPES)
}
