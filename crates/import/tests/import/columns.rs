//! Every column and condition of the real schemas is either read or listed as having no bearing.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use phasescope_core::Rules;
use phasescope_import::{knows_column, uses_table};

use crate::support::{clean, open};

fn sql_files(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder)
        .unwrap()
        .map(|entry| entry.unwrap().path());
    let files = |path: PathBuf| {
        if path.is_dir() {
            sql_files(&path)
        } else {
            vec![path]
        }
    };
    entries
        .flat_map(files)
        .filter(|path| path.extension().is_some_and(|own| own == "sql"))
        .collect()
}

/// Each table and column of the `CREATE TABLE`s, which dumps write a column to a line.
fn columns(sql: &str) -> Vec<(&str, &str)> {
    let (mut table, mut columns) = (None, Vec::new());
    for line in sql.lines().map(str::trim) {
        let quoted = line.split('`').nth(1);
        if line.starts_with("CREATE TABLE") {
            table = quoted;
        } else if line.starts_with('`') {
            columns.extend(table.zip(quoted));
        } else if line.ends_with(';') {
            table = None;
        }
    }
    columns
}

#[test]
fn every_column_of_every_real_schema_is_known() {
    let (Some(corpus), Some([_, base, _])) = (testkit::corpus("world"), testkit::wotlk_sources())
    else {
        return;
    };
    let (mut checked, mut unknown) = (0, BTreeSet::new());
    for path in [sql_files(&corpus), sql_files(&base)].concat() {
        let bytes = fs::read(&path).unwrap();
        let sql = String::from_utf8_lossy(&bytes);
        let mut columns = columns(&sql);
        // These share a name with a table that is used, and are refused as meaning something else.
        for (table, telltale) in [
            ("areatrigger", "SpawnId"),
            ("phase_area", "quest_start"),
            ("phase_definitions", "zoneId"),
        ] {
            if columns.contains(&(table, telltale)) {
                columns.retain(|column| column.0 != table);
            }
        }
        for (table, column) in columns {
            checked += usize::from(uses_table(table));
            if uses_table(table) && !knows_column(table, column) {
                unknown.insert(format!("{table}.{column}"));
            }
        }
    }
    assert_eq!(unknown, BTreeSet::new());
    assert!(checked > 3000, "{checked}");
}

#[test]
fn every_condition_source_and_type_of_the_real_worlds_is_known() {
    let dump = testkit::corpus("world/assembled-434/world_434_mariadb_dump.sql");
    let (Some(dump), Some([_, base, _])) = (dump, testkit::wotlk_sources()) else {
        return;
    };
    for (rules, path) in [
        (Rules::Trinity, dump),
        (Rules::AzerothCore, base.join("conditions.sql")),
    ] {
        let (world, dialect) = (open(&[&path]).world, &rules.behaviour().conditions);
        let is_known =
            |source, kind| dialect.knows_source(source) && (kind <= 0 || dialect.has_type(kind));
        let rows = world
            .conditions
            .iter()
            .map(|row| (row.source_type, row.kind));
        let unknown: BTreeSet<_> = rows
            .filter(|&(source, kind)| !is_known(source, kind))
            .collect();
        assert!(world.conditions.len() > 10_000);
        assert_eq!(unknown, BTreeSet::new(), "{rules}");
    }
}

#[test]
fn an_unknown_column_counts_only_where_it_holds_a_value() {
    let loaded = clean(
        "CREATE TABLE creature (guid INT, id INT, map INT, position_x FLOAT, position_y FLOAT, position_z FLOAT, curhealth INT, realmMask INT);
        INSERT INTO creature VALUES (1, 1, 0, 1, 1, 1, 50, 0), (2, 1, 0, 1, 1, 1, 50, 4);",
    );
    let columns = loaded.world.unread.columns().iter();
    let found: Vec<_> = columns
        .map(|column| (column.name.as_str(), column.rows))
        .collect();
    assert_eq!(found, [("realmMask", 1)]);
}

#[test]
fn a_list_of_difficulties_is_read_as_a_spawn_mask() {
    let loaded = clean(
        "CREATE TABLE creature (guid INT, id INT, map INT, position_x FLOAT, position_y FLOAT, position_z FLOAT, spawnDifficulties TEXT);
        INSERT INTO creature VALUES (1, 1, 0, 1, 1, 1, '0'), (2, 1, 36, 1, 1, 1, '2,23'), (3, 1, 36, 1, 1, 1, '1'), (4, 1, 37, 1, 1, 1, '167');",
    );
    let masks: Vec<_> = loaded
        .world
        .spawns
        .iter()
        .map(|spawn| spawn.spawn_mask)
        .collect();
    // No spawn of the last map has a difficulty that is simulated.
    assert_eq!(masks, [Some(1), Some(6), Some(1), None]);
}
