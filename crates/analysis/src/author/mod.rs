//! New rows from the player's place and state. Columns go by their TrinityCore 4.3.4 names here,
//! and the importer puts them into the loaded schema's.

mod free;
mod phase;

pub use phase::phase_rows;
use phasescope_core::unstable::Schema;
use phasescope_core::{Location, PhaseId, Session, SpawnId, SpawnKind, TriggerId};

use crate::{Subject, Text, text};

/// How long a new spawn takes to come back, in seconds.
const RESPAWN: u32 = 120;

/// A row to put in place of any that has its key.
#[derive(Debug, Clone, PartialEq)]
pub struct Insert {
    pub table: &'static str,
    /// A column `A|B` is B where the table is not loaded.
    pub cells: Vec<(&'static str, Cell)>,
    /// How many of the first cells tell the row from others.
    pub key: usize,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Cell {
    Whole(i64),
    Real(f32),
    Text(String),
}

/// Rows that belong together, and what their author should know.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Draft {
    pub inserts: Vec<Insert>,
    pub notes: Vec<Text>,
    /// The ids that were picked because they are free.
    pub takes: Vec<Subject>,
}

fn insert(
    table: &'static str,
    key: usize,
    cells: impl IntoIterator<Item = (&'static str, Cell)>,
) -> Insert {
    Insert {
        table,
        cells: cells.into_iter().collect(),
        key,
    }
}

fn whole<const N: usize>(
    cells: [(&'static str, u32); N],
) -> impl Iterator<Item = (&'static str, Cell)> {
    cells
        .into_iter()
        .map(|(column, value)| (column, Cell::Whole(value.into())))
}

fn position(
    columns: [&'static str; 4],
    at: Location,
) -> impl Iterator<Item = (&'static str, Cell)> {
    let Location {
        point, orientation, ..
    } = at;
    columns
        .into_iter()
        .zip([point.x, point.y, point.z, orientation].map(Cell::Real))
}

/// A spawn at `at` that the player sees on walking there: in `phase`, or else in the story phase
/// that the player has there.
pub fn spawn(
    session: &Session,
    SpawnId { kind, guid, .. }: SpawnId,
    entry: u32,
    at: Location,
    phase: Option<PhaseId>,
) -> Draft {
    let (realm, there) = (session.realm(), session.visiting(at));
    let (player, shift) = (there.player(), there.phasing().shift());
    let held = shift
        .ids()
        .max_by_key(|&phase| (phase != realm.default_phase(), phase));
    let is_guessed = phase.is_none() && player.area.is_none();
    let phase = phase.or(held).unwrap_or_default();
    let id = |area: Option<phasescope_core::AreaId>| area.map_or(0, |area| area.0);
    // With the entry in the key, a guid that another pull request took meanwhile fails the INSERT,
    // and does not lose its spawn.
    let mut cells = Vec::from_iter(whole([
        ("guid", guid),
        ("id", entry),
        ("map", at.map.0),
        ("zoneId", id(player.zone)),
        ("areaId", id(player.area)),
    ]));
    let difficulties = realm.world().difficulties.get(&at.map).unwrap_or(&0);
    let spawn_mask = difficulties | 1 << realm.difficulty(player);
    let schema = realm.behaviour().schema;
    if schema == Schema::Retail {
        let ids = realm
            .world()
            .extras
            .difficulty_ids
            .get(&at.map)
            .map_or(&[0][..], Vec::as_slice);
        let ids = Vec::from_iter(ids.iter().map(u32::to_string));
        cells.push(("spawnDifficulties", Cell::Text(ids.join(","))));
    } else {
        cells.extend(whole([("spawnMask", spawn_mask)]));
    }
    cells.extend(whole([(
        if realm.behaviour().uses_masks() {
            "phaseMask"
        } else {
            "PhaseId"
        },
        phase.0,
    )]));
    cells.extend(position(
        ["position_x", "position_y", "position_z", "orientation"],
        at,
    ));
    if kind == SpawnKind::GameObject {
        let (sine, cosine) = (at.orientation / 2.0).sin_cos();
        cells.extend([
            ("rotation2", Cell::Real(sine)),
            ("rotation3", Cell::Real(cosine)),
        ]);
        cells.extend(whole([("animprogress", 255), ("state", 1)]));
    }
    if schema == Schema::Mangos {
        cells.retain(|(column, _)| !["zoneId", "areaId", "animprogress", "state"].contains(column));
        cells.extend(whole([
            ("spawntimesecsmin", RESPAWN),
            ("spawntimesecsmax", RESPAWN),
        ]));
    } else {
        cells.extend(whole([("spawntimesecs", RESPAWN)]));
    }

    let mut notes =
        Vec::from_iter((entry == 0).then(|| "Put the template's entry in place of the 0.".into()));
    if is_guessed {
        notes.push(
            "The area here is unknown, so players may have another phase than this one.".into(),
        );
    }
    if kind == SpawnKind::GameObject && !realm.behaviour().filters_spawns() {
        notes.push(
            text!(realm; realm.behaviour().title, " spawns no game objects from the database."),
        );
    }
    let (table, spawn) = match kind {
        SpawnKind::Creature => ("creature", Subject::Creature(guid)),
        _ => ("gameobject", Subject::Gameobject(guid)),
    };
    Draft {
        inserts: vec![insert(table, 2, cells)],
        notes,
        takes: vec![spawn],
    }
}

/// A teleport that `trigger` sets off, to `to`. `place` is a free id of `world_safe_locs`.
pub fn teleport(session: &Session, trigger: Option<TriggerId>, to: Location, place: u32) -> Draft {
    let (realm, there) = (session.realm(), session.visiting(to));
    let name = there
        .player()
        .area
        .map_or_else(|| text!(realm; to.map), |area| text!(realm; area));
    let mut cells = vec![
        ("ID", Cell::Whole(trigger.map_or(0, |id| id.0.into()))),
        ("Name", Cell::Text(format!("To {name}"))),
    ];
    let mut inserts = Vec::new();
    if realm.behaviour().schema == Schema::Retail {
        cells.extend(whole([("PortLocID", place)]));
        let turned = Location {
            orientation: to.orientation.to_degrees(),
            ..to
        };
        let own = whole([("ID", place), ("MapID", to.map.0)])
            .chain(position(["LocX", "LocY", "LocZ", "Facing"], turned));
        inserts.push(insert(
            "world_safe_locs",
            1,
            own.chain([("Comment", Cell::Text(name.to_string()))]),
        ));
    } else {
        cells.extend(whole([("target_map", to.map.0)]));
        cells.extend(position(
            [
                "target_position_x",
                "target_position_y",
                "target_position_z",
                "target_orientation",
            ],
            to,
        ));
    }
    inserts.push(insert("areatrigger_teleport", 1, cells));
    let mut notes = Vec::from_iter(match trigger {
        None => Some("Put the trigger's id in place of the 0.".into()),
        Some(id) if realm.teleport(id).is_some() => Some(
            text!(realm; id, " has a teleport row already, which this replaces.").capitalised(),
        ),
        Some(id) if realm.trigger(id).is_none() => {
            Some(text!(realm; "No loaded table has ", id, "."))
        }
        Some(_) => None,
    });
    let around = realm.triggers_on(to.map).filter(|other| {
        realm.teleport(other.id).is_some() && realm.volume(other).contains(to.point)
    });
    notes.extend(around.map(|other| text!(realm; "It would arrive inside ", other.id, ".")));
    Draft {
        inserts,
        notes,
        takes: Vec::new(),
    }
}
