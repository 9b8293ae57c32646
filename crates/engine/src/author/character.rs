//! The player's quests, auras and place, as SQL for one character of a characters database.

use phasescope_analysis::{Text, text};
use phasescope_core::{Aura, AuraCause, Realm, Rules, Session};
use phasescope_import::{Loaded, Value, quote_name, quote_text};

use super::spelling;
use crate::api::{Snippet, SnippetKind};

/// How a server saves a character.
struct Dialect {
    /// The map, the zone and the position, each as [`spelling`] takes it.
    place: [&'static str; 5],
    /// What would put the character elsewhere at login, with the value that turns it off.
    resets: &'static [(&'static str, &'static str)],
    /// Whether a turn-in is a column of `character_queststatus`, and has no table of its own.
    marks_rewarded: bool,
    saves_auras: bool,
    /// Whether its `character_aura` has the columns that are written here.
    has_plain_auras: bool,
}

const TRINITY: Dialect = Dialect {
    place: ["map", "zone", "position_x", "position_y", "position_z"],
    resets: &[
        ("instance_id", "0"),
        ("transguid", "0"),
        ("taxi_path", "''"),
    ],
    marks_rewarded: false,
    saves_auras: true,
    has_plain_auras: true,
};

const FIRELANDS: Dialect = Dialect {
    place: [
        "map|mapId",
        "zone|zoneId",
        "position_x|x",
        "position_y|y",
        "position_z|z",
    ],
    resets: &[("firstLogin", "0")],
    marks_rewarded: false,
    saves_auras: false,
    has_plain_auras: false,
};

const MANGOS: Dialect = Dialect {
    marks_rewarded: true,
    resets: &[("transguid", "0"), ("taxi_path", "''")],
    has_plain_auras: false,
    ..TRINITY
};

const RETAIL: Dialect = Dialect {
    has_plain_auras: false,
    ..TRINITY
};

/// `who` is a name or a guid. With no such character, the first INSERT fails and nothing changes.
pub(super) fn snippet(session: &Session, loaded: &Loaded, who: &str) -> Snippet {
    let (realm, player) = (session.realm(), session.player());
    let dialect = match realm.rules() {
        Rules::Firelands => &FIRELANDS,
        Rules::CMangos => &MANGOS,
        Rules::TrinityMaster => &RETAIL,
        _ => &TRINITY,
    };
    let mut script = Script::default();
    if who.is_empty() {
        script
            .notes
            .push("Give the character's name or guid.".into());
        return script.snippet();
    }
    let test = match who.parse::<u32>() {
        Ok(guid) => format!("`guid` = {guid}"),
        Err(_) => format!("`name` = {}", quote_text(&as_saved(who))),
    };
    if !who.is_ascii() {
        script.lines.push("SET NAMES 'utf8mb4';".to_owned());
    }
    (script.lines).push(format!(
        "SET @GUID := (SELECT `guid` FROM `characters` WHERE {test});"
    ));
    script.notes.push(
        "Run it on the characters database while the character is logged out. It replaces all of the character's quests and auras.".into(),
    );
    script.notes.push(
        text!(realm; "Race, class, level and items stay as they are. The player here is of race ", player.race, ", class ", player.class, " and level ", player.level, "."),
    );

    let log = player.log.iter();
    let log = log.map(|(quest, state)| vec![quest.0.into(), state.status().into()]);
    let rewarded = player.rewarded.iter();
    if dialect.marks_rewarded {
        // A quest that is turned in stays complete there.
        let rewarded = rewarded.filter(|quest| !player.log.contains_key(quest));
        let rows = log
            .map(|row| [row, vec![0]].concat())
            .chain(rewarded.map(|quest| vec![quest.0.into(), 1, 1]));
        script.replace(
            "character_queststatus",
            &["quest", "status", "rewarded"],
            rows,
        );
    } else {
        script.replace("character_queststatus", &["quest", "status"], log);
        script.replace(
            "character_queststatus_rewarded",
            &["quest"],
            rewarded.map(|quest| vec![quest.0.into()]),
        );
    }
    script.auras(session, dialect);
    script.place(session, loaded, dialect);
    if player.forced.values().any(|&on| on) || !player.events.is_empty() {
        let note = "Forced phases and game events are not saved with a character; the GM commands set them.";
        script.notes.push(note.into());
    }
    script.snippet()
}

/// Servers keep a name with one capital, and compare it byte for byte.
fn as_saved(name: &str) -> String {
    let mut letters = name.chars();
    let first = letters.next().into_iter().flat_map(char::to_uppercase);
    first.chain(letters.flat_map(char::to_lowercase)).collect()
}

#[derive(Default)]
struct Script {
    lines: Vec<String>,
    notes: Vec<Text>,
}

impl Script {
    fn snippet(self) -> Snippet {
        Snippet {
            kind: SnippetKind::Character,
            text: self.lines.join("\n"),
            notes: self.notes,
            takes: Vec::new(),
        }
    }

    /// One INSERT for each row: outside strict mode, one of several rows would take NULL for guid 0.
    fn replace(&mut self, table: &str, columns: &[&str], rows: impl Iterator<Item = Vec<i64>>) {
        // The caster is the character, whose full guid is its number.
        let owners = if table == "character_aura" {
            &["guid", "casterGuid"][..]
        } else {
            &["guid"]
        };
        let names = Vec::from_iter(owners.iter().chain(columns).map(|name| quote_name(name)));
        (self.lines).push(format!("DELETE FROM `{table}` WHERE `guid` = @GUID;"));
        self.lines.extend(rows.map(|row| {
            let owners = owners.iter().map(|_| "@GUID".to_owned());
            let values = Vec::from_iter(owners.chain(row.iter().map(i64::to_string)));
            format!(
                "INSERT INTO `{table}` ({}) VALUES ({});",
                names.join(", "),
                values.join(", ")
            )
        }));
    }

    fn auras(&mut self, session: &Session, dialect: &Dialect) {
        const COLUMNS: [&str; 11] = [
            "spell",
            "effectMask",
            "recalculateMask",
            "maxDuration",
            "remainTime",
            "amount0",
            "amount1",
            "amount2",
            "base_amount0",
            "base_amount1",
            "base_amount2",
        ];
        let realm = session.realm();
        // The server casts those of `spell_area` by itself.
        let is_own = |aura: &&Aura| aura.certain && !matches!(aura.cause, AuraCause::SpellArea(_));
        let (saved, lost): (Vec<&Aura>, _) = (session.player().auras.iter().filter(is_own))
            .partition(|aura| dialect.has_plain_auras && realm.outlasts_relog(aura.spell));
        self.notes.extend(lost.iter().map(|aura| {
            let lost = match dialect.saves_auras && realm.outlasts_relog(aura.spell) {
                true => "This leaves out".into(),
                false => text!(realm; realm.behaviour().title, " does not save"),
            };
            text!(realm; lost, " the aura of ", aura.spell, ". After login, use .aura ", aura.spell.0, ".")
        }));
        if dialect.saves_auras {
            let rows = saved.into_iter().map(|aura| aura_row(realm, aura));
            self.replace("character_aura", &COLUMNS, rows);
        }
    }

    fn place(&mut self, session: &Session, loaded: &Loaded, dialect: &Dialect) {
        let (realm, at) = (session.realm(), session.location());
        if !session.knows_height() {
            let note = "No loaded file gives the height here, so the character is not moved. Give the place with its height.";
            return self.notes.push(note.into());
        }
        let zone = session.player().zone.map_or(0, |zone| zone.0);
        let point = [at.point.x, at.point.y, at.point.z, at.orientation].map(Value::from);
        let values = [at.map.0, zone].map(Value::from).into_iter().chain(point);
        let fields = dialect.place.into_iter().chain(["orientation"]);
        let resets = (dialect.resets.iter()).map(|&(field, value)| (field, value.to_owned()));
        let cells = fields.zip(values.map(|value| value.to_sql())).chain(resets);
        let cells = cells.filter_map(|(field, value)| {
            let column = loaded.column_name("characters", spelling(loaded, "characters", field))?;
            Some(format!("{} = {value}", quote_name(column)))
        });
        self.lines.push(format!(
            "UPDATE `characters` SET {} WHERE `guid` = @GUID;",
            Vec::from_iter(cells).join(", ")
        ));
        let map = realm.world().maps.get(&at.map);
        if dialect.saves_auras && map.is_some_and(|map| matches!(map.instance_type, 1 | 2)) {
            self.notes.push(
                text!(realm; "The character has no instance of ", at.map, ", so the server puts it at the entrance."),
            );
        }
    }
}

/// Without the spell's effects, the server is left to pick them and work out their amounts.
fn aura_row(realm: &Realm, aura: &Aura) -> Vec<i64> {
    let (mut mask, mut amounts) = (0, [0; 3]);
    let effects = realm.effects(aura.spell).into_iter().flatten();
    for effect in effects.filter(|effect| effect.aura != 0 && effect.index < 3) {
        mask |= 1 << effect.index;
        amounts[effect.index as usize] = effect.amount.into();
    }
    let masks = if mask == 0 { [7, 7] } else { [mask, 0] };
    let time = aura.time_left.map_or(-1, i64::from);
    [
        &[aura.spell.0.into()][..],
        &masks,
        &[time; 2],
        &amounts,
        &amounts,
    ]
    .concat()
}
