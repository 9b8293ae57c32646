//! What is loaded, what is missing, and the source of one row.

use std::collections::BTreeMap;

use phasescope_analysis::words;
use phasescope_core::world::{Character, Citation, Table};
use phasescope_core::{MapId, Realm, Rules};

use super::{named, notices};
use crate::Project;
use crate::api::{Catalogue, CharacterEntry, MapEntry, Missing, RowSource};

/// How many lines are shown on each side of a row's own.
const CONTEXT: u32 = 3;

/// Inputs, the tables that stand for each, and what each brings.
const INPUTS: &[(&str, &[Table], &str)] = &[
    (
        "A world database (SQL or CSV)",
        &[Table::Creatures],
        "the creatures and what phases them",
    ),
    (
        "Map.dbc",
        &[Table::Maps],
        "map names, and the terrain of a client's maps",
    ),
    (
        "AreaTable.dbc",
        &[Table::Areas],
        "area names, and the parents whose phases an area inherits",
    ),
    (
        "AreaTrigger.dbc",
        &[Table::ClientTriggers, Table::ServerTriggers],
        "the volumes of portals",
    ),
    (
        "areatrigger_teleport",
        &[Table::Teleports],
        "where portals lead",
    ),
    (
        "quest_template",
        &[Table::Quests],
        "quest titles and chains",
    ),
    (
        "SpellEffect.dbc, or Spell.dbc before Cataclysm",
        &[Table::SpellEffects],
        "the phases and invisibility that auras give",
    ),
];

pub fn catalogue(project: &Project, realm: &Realm) -> Box<Catalogue> {
    let world = realm.world();
    let terrain: BTreeMap<MapId, String> = project.terrain.maps().into_iter().collect();
    let absent = INPUTS
        .iter()
        .filter(|(_, tables, _)| !tables.iter().any(|&table| world.has(table)));
    let no_terrain = terrain.is_empty().then_some((
        "The client's Data folder, or the server's maps folder",
        "the ground, and the area at each point",
    ));
    let missing = no_terrain
        .into_iter()
        .chain(absent.map(|&(input, _, brings)| (input, brings)));

    let targets = world
        .teleports
        .iter()
        .map(|row| row.target.map)
        .filter(|&map| !realm.lacks_map(map));
    let mut maps: Vec<MapId> = world
        .maps
        .keys()
        .chain(terrain.keys())
        .copied()
        .chain(realm.populated_maps())
        .chain(targets)
        .collect();
    maps.sort_unstable();
    maps.dedup();
    let entry = |id: MapId| {
        let mut map = named(realm, id);
        if map.name.is_empty() {
            map.name = terrain.get(&id).cloned().unwrap_or_default();
        }
        MapEntry {
            map,
            spawns: realm.rows_on(id).len(),
            has_terrain: terrain.contains_key(&id),
        }
    };
    let (rules, reason) = Rules::detect(world);
    Box::new(Catalogue {
        sources: project.files.reports().to_vec(),
        report: project.loaded.report.clone(),
        broken: project.broken().iter().map(ToString::to_string).collect(),
        detected: (rules, reason.to_owned()),
        notices: notices(realm),
        missing: missing
            .map(|(input, brings)| Missing {
                input: input.to_owned(),
                brings: brings.to_owned(),
            })
            .collect(),
        maps: maps.into_iter().map(entry).collect(),
        characters: world.characters.iter().map(character).collect(),
    })
}

fn character((&guid, row): (&u32, &Character)) -> CharacterEntry {
    let (race, class) = (
        words::name(words::RACES, row.race),
        words::name(words::CLASSES, row.class),
    );
    let description = row
        .location
        .map(|_| format!("level {} {race} {class}", row.level));
    CharacterEntry {
        guid,
        name: row.name.clone(),
        description: description.unwrap_or_default(),
    }
}

pub fn row_source(project: &Project, citation: &Citation) -> Box<RowSource> {
    let loaded = &project.loaded;
    Box::new(RowSource {
        row: loaded.row(citation),
        inserted: loaded.excerpt(citation, CONTEXT),
        changed: citation
            .changed
            .as_ref()
            .and_then(|change| loaded.lines(&change.file, change.line, CONTEXT)),
    })
}
