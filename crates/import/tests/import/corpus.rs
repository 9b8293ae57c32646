//! The real files.

use std::fs;
use std::path::PathBuf;

use phasescope_core::world::{Coverage, Table};
use phasescope_core::{PhaseId, QuestId, SpawnId};
use phasescope_files::Source;
use phasescope_import::{Loaded, WarningKind};

use crate::support::{open, start, warnings};

const DUMP: &str = "world/assembled-434/world_434_mariadb_dump.sql";

/// As MariaDB counted them.
const COUNTS: [(&str, usize); 19] = [
    ("creature", 24930),
    ("gameobject", 4048),
    ("creature_template", 1677),
    ("gameobject_template", 29501),
    ("quest_template", 8343),
    ("quest_template_addon", 14991),
    ("creature_queststarter", 8724),
    ("creature_questender", 9135),
    ("gameobject_queststarter", 618),
    ("gameobject_questender", 517),
    ("phase_area", 28),
    ("phase_x_phase_group", 1059),
    ("conditions", 15952),
    ("terrain_swap_defaults", 4),
    ("terrain_worldmap", 4),
    ("spell_area", 872),
    ("areatrigger_teleport", 316),
    ("playercreateinfo", 91),
    ("game_tele", 1531),
];

pub fn order_list() -> Option<PathBuf> {
    let list = testkit::corpus("world/assembled-434/ORDER.txt")?;
    Some(format!("@{}", list.display()).into())
}

fn assert_counts(loaded: &Loaded) {
    for (name, rows) in COUNTS {
        assert_eq!(loaded.table(name).unwrap().len(), rows, "{name}");
    }
}

#[test]
fn the_dump_becomes_a_world_whose_rows_lead_back_to_their_lines() {
    let Some(path) = testkit::corpus(DUMP) else {
        return;
    };
    let loaded = open(&[&path]);
    assert_eq!(warnings(&loaded), [""; 0]);
    assert_counts(&loaded);

    let world = &loaded.world;
    let fargo = world
        .spawns
        .iter()
        .find(|spawn| spawn.id == SpawnId::creature(250215))
        .unwrap();
    assert_eq!(
        (fargo.phase, fargo.location.point.x),
        (PhaseId(169), -4850.44)
    );
    assert_eq!(world.templates[&fargo.template()].name, "Fargo Flintlocke");
    assert_eq!(world.quests[&QuestId(28598)].previous, 28597);
    let citation = world.provenance.cite(fargo.origin);
    assert!(
        loaded.excerpt(&citation, 0).unwrap().lines[0]
            .1
            .starts_with("(250215,49020,")
    );
    assert_eq!(
        loaded.row(&citation).unwrap().cells[0],
        ("guid".into(), Some("250215".into()))
    );

    for table in [Table::Quests, Table::Creatures, Table::CreatureTemplates] {
        assert_eq!(world.coverage[&table], Coverage::Partial, "{table:?}");
    }
    assert!(world.has_all(Table::PhaseAreas) && !world.has(Table::Scripts));
}

#[test]
fn the_45_files_fail_where_mariadb_did() {
    let Some(list) = order_list() else { return };
    let loaded = open(&[&list]);
    assert_counts(&loaded);

    let recorded =
        fs::read_to_string(testkit::corpus("world/assembled-434/mariadb_errors.tsv").unwrap())
            .unwrap();
    let expected: Vec<String> = recorded
        .lines()
        .skip(1)
        .map(|line| {
            line.replace("firelands_world.", "")
                .replacen('\t', ":", 1)
                .replace('\t', ": ")
        })
        .collect();
    let failures = loaded
        .report
        .warnings()
        .filter(|warning| !matches!(warning.kind, WarningKind::Strict | WarningKind::Notice));
    let found: Vec<String> = failures
        .map(|warning| warning.to_string().rsplit("../").next().unwrap().to_owned())
        .collect();
    let unlisted: usize = loaded
        .report
        .files
        .iter()
        .map(|file| file.unlisted_warnings)
        .sum();
    let unexpected: Vec<_> = found
        .iter()
        .filter(|failure| !expected.contains(failure))
        .collect();
    assert_eq!(unexpected, [""; 0]);
    assert_eq!(found.len() + unlisted, expected.len());

    let strict = loaded
        .report
        .warnings()
        .find(|warning| warning.kind == WarningKind::Strict && warning.message.contains("PhaseId"));
    assert!(strict.unwrap().message.contains("on line 4983"));
}

#[test]
fn the_csv_files_give_the_dumps_spawns() {
    let Some(folder) = testkit::corpus("world/assembled-434/csv") else {
        return;
    };
    let (csv, dump) = (open(&[&folder]), open(&[&testkit::corpus(DUMP).unwrap()]));
    assert_eq!(warnings(&csv), [""; 0]);
    let spawns = |loaded: &Loaded| {
        let spawns = loaded.world.spawns.iter();
        spawns
            .map(|spawn| {
                (
                    spawn.id,
                    spawn.entry,
                    spawn.location,
                    spawn.phase,
                    spawn.group,
                    spawn.terrain_swap,
                )
            })
            .collect::<Vec<_>>()
    };
    assert!(spawns(&csv) == spawns(&dump));
}

#[test]
fn migration_59_moves_1580_creatures() {
    let Some(path) = testkit::corpus(DUMP) else {
        return;
    };
    let base = open(&[&path]);
    let patch =
        testkit::corpus("world/firelands-next/migrations/59_world_creature_trigger_phase_fix.sql")
            .unwrap();
    let patched = base.patching(&Source::open(&patch).unwrap()).finish();
    let changes = base.changes(&patched);
    assert_eq!(
        (changes.len(), &*changes[0].table, changes[0].changed),
        (1, "creature", 1580)
    );
    assert!(patched.patch_issues.is_empty());
}

#[test]
fn each_file_alone_loads_or_is_named() {
    let Some(folder) = testkit::corpus("world") else {
        return;
    };
    let all = Source::open(&folder).unwrap().remove(0);
    let mut refused = Vec::new();
    for file in all
        .files
        .iter()
        .filter(|file| file.path.ends_with(".sql") || file.path.ends_with(".csv"))
    {
        let loaded = start(&[Source {
            name: file.path.clone(),
            files: vec![file.clone()],
        }])
        .finish();
        let gravest = loaded.report.warnings().min_by_key(|warning| warning.kind);
        if let Some(warning) = gravest.filter(|warning| warning.kind <= WarningKind::Failed) {
            refused.push(format!(
                "{}: {}",
                &file.path[all.name.len() + 1..],
                warning.message
            ));
        }
    }
    let expected = [
        ("arkcore/updates/2017_06_05_00_world.sql", "ArkCORE"),
        ("arkcore/updates/2018_07_18_00_world_kezan.sql", "ArkCORE"),
        ("exports/heidisql-arkcore-schema/phase_area.sql", "ArkCORE"),
        (
            "exports/heidisql-arkcore-schema/phase_definitions.sql",
            "ArkCORE",
        ),
        (
            "world_seed_creature_queststarter_data.sql",
            "Column 'id' specified twice",
        ),
        (
            "world_seed_quest_data.sql",
            "Syntax error near 'Nothing But The Truth'",
        ),
    ];
    assert_eq!(refused.len(), expected.len(), "{refused:#?}");
    for (found, (file, reason)) in refused.iter().zip(expected) {
        assert!(found.contains(file) && found.contains(reason), "{found}");
    }
}
