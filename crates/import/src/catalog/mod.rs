//! Which tables a load keeps, and what it assumes of those that no file declares.

mod spec;

use std::collections::BTreeSet;

use phasescope_sql::{Catalog, Database, Schema};
pub(crate) use spec::{Field, SPECS, Spec, is_same_name, plain, spec, spec_of};

/// With this many tables declared, a whole database is loaded and not some exports from one.
const TABLES_OF_A_WHOLE_DATABASE: usize = 100;

/// Only lint reads these, and says what it left out for want of them.
const LINT_TABLES: [&str; 7] = [
    "creature_formations",
    "creature_loot_template",
    "creature_questitem",
    "gameobject_loot_template",
    "gameobject_questitem",
    "waypoint_data",
    "waypoints",
];

pub(crate) fn is_for_lint(table: &str) -> bool {
    LINT_TABLES
        .iter()
        .any(|own| own.eq_ignore_ascii_case(table))
}

/// Whether a world is built from the table of this name.
pub fn uses_table(name: &str) -> bool {
    spec(name).is_some()
}

/// Whether a column of a table that is used is read, or is known to have no bearing on any answer.
pub fn knows_column(table: &str, column: &str) -> bool {
    let mut all = spec(table).into_iter().chain(spec::variants(table));
    all.any(|spec| spec.knows(column))
}

/// Whether a table that `database` lacks has a name that no core knows. Updates that are loaded
/// alone are not judged, since their server's own tables are not known.
pub(crate) fn is_misspelt(database: &Database, name: &str) -> bool {
    let lines = include_str!("others.txt").lines().skip(1);
    let mut others = lines.flat_map(str::split_whitespace);
    has_spawns(database)
        && !uses_table(name)
        && !others.any(|other| other.eq_ignore_ascii_case(name))
}

/// Whether a table that `database` lacks is one that its server lacks too.
pub(crate) fn is_whole(database: &Database) -> bool {
    has_spawns(database) && database.tables().len() >= TABLES_OF_A_WHOLE_DATABASE
}

/// A hotfix table has the build in its key.
fn is_of_hotfixes(table: &str) -> bool {
    let build = spec(table).and_then(|spec| spec.field("VerifiedBuild"));
    build.is_some_and(|field| field.is_key) || table.eq_ignore_ascii_case("hotfix_data")
}

fn has_spawns(database: &Database) -> bool {
    (database.table("creature")).is_some_and(|table| !table.schema().is_assumed)
}

#[derive(Debug, Clone, Default)]
pub(crate) struct Tables {
    /// In lower case, the other tables whose rows are wanted.
    pub extra: BTreeSet<String>,
}

impl Catalog for Tables {
    fn uses(&self, table: &str) -> bool {
        uses_table(table)
            || self
                .extra
                .iter()
                .any(|extra| extra.eq_ignore_ascii_case(table))
    }

    fn may_exist(&self, database: &Database, table: &str) -> bool {
        !self.uses(table) && !is_whole(database) && !is_misspelt(database, table)
    }

    fn assume(&self, database: &Database, table: &str, columns: &[&str]) -> Option<Schema> {
        // Characters and hotfixes live in databases of their own.
        let is_elsewhere =
            table.to_ascii_lowercase().starts_with("character") || is_of_hotfixes(table);
        let is_lacking = is_whole(database) && !is_elsewhere && database.table(table).is_none();
        spec::spec_with(table, columns.iter().copied())
            .filter(|_| !is_lacking)
            .map(|spec| spec.schema(columns))
    }

    fn layout(&self, table: &str, count: usize) -> Option<Vec<String>> {
        spec(table)?.layout(count)
    }
}
