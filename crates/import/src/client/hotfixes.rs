//! The hotfix database laid over a later client's tables, as `DB2StorageBase::LoadFromDB` does.

use std::collections::BTreeMap;

use phasescope_formats::db2;
use phasescope_sql::{Database, Table};

use super::retail::{self, fitted, is_wanted};
use crate::catalog::{Spec, is_same_name, spec};
use crate::replay::{History, Replay};

/// The `Status` in `hotfix_data` of a record that is removed.
const REMOVED: i128 = 2;

/// `replay` with each such table as the server holds it. `None` if there is none.
pub(crate) fn laid_over(client: &Database, replay: &Replay) -> Option<Replay> {
    let mut laid: Option<Replay> = None;
    for (file, name) in retail::TABLES {
        let (Some(spec), base, fixes) =
            (spec(name), client.table(name), replay.database.table(name))
        else {
            continue;
        };
        // Without that column it is an export of the whole table, or another core's own.
        if base.is_none()
            && fixes.is_none_or(|fixes| fixes.schema().column("VerifiedBuild").is_none())
        {
            continue;
        }
        let removed = removed(&replay.database, file);
        let table = match (base, fixes.filter(|fixes| !fixes.is_empty())) {
            (Some(base), None) if removed.is_empty() => base.clone(),
            _ => merged(spec, [base, fixes], &removed),
        };
        let laid = laid.get_or_insert_with(|| replay.clone());
        laid.database.put(table);
        let History { partial, .. } = laid.history(name);
        *partial = base.is_none().then(|| {
            format!("the hotfix database holds only changes, and {file}.db2 is not loaded")
        });
    }
    laid
}

/// The ids whose last entry in `hotfix_data` removes them, ascending.
fn removed(database: &Database, file: &str) -> Vec<i128> {
    let read = |table: &Table| {
        let [Some(push), Some(hash), Some(id), Some(status)] =
            ["Id", "TableHash", "RecordId", "Status"].map(|name| table.schema().column(name))
        else {
            return Vec::new();
        };
        let own = db2::table_hash(file).map(i128::from);
        let mut rows = Vec::from_iter(
            table
                .rows()
                .filter(|row| Some(row.get(hash).to_integer()) == own),
        );
        rows.sort_by_key(|row| row.get(push).to_integer());
        let mut last = BTreeMap::new();
        last.extend(
            rows.iter()
                .map(|row| (row.get(id).to_integer(), row.get(status).to_integer())),
        );
        last.into_iter()
            .filter(|&(_, status)| status == REMOVED)
            .map(|(id, _)| id)
            .collect()
    };
    database.table("hotfix_data").map(read).unwrap_or_default()
}

fn merged(spec: &Spec, layers: [Option<&Table>; 2], removed: &[i128]) -> Table {
    let layers = Vec::from_iter(layers.into_iter().flatten());
    let is_same = |one: &str, other: &str| {
        is_same_name(one, other) || spec.field(one).is_some_and(|field| field.is_named(other))
    };
    let mut names: Vec<&str> = Vec::new();
    for column in layers.iter().flat_map(|layer| &layer.schema().columns) {
        if is_wanted(spec, &column.name) && !names.iter().any(|name| is_same(name, &column.name)) {
            names.push(&column.name);
        }
    }
    let schema = spec.schema(&names);
    let mut table = Table::new(schema.clone());
    let (mut winners, mut places) = (BTreeMap::new(), Vec::new());
    for (depth, layer) in layers.iter().enumerate() {
        let own = layer.schema();
        let place = |column: &phasescope_sql::Column| {
            own.columns
                .iter()
                .position(|other| is_same(&column.name, &other.name))
        };
        places.push(Vec::from_iter(schema.columns.iter().map(place)));
        let (Some(id), build) = (own.column("ID"), own.column("VerifiedBuild")) else {
            continue;
        };
        // Captured rows come first, and those written by hand then replace them.
        let mut rows = Vec::from_iter(layer.rows());
        rows.sort_by_key(|row| build.is_some_and(|build| row.get(build).to_integer() <= 0));
        winners.extend(
            rows.into_iter()
                .map(|row| (row.get(id).to_integer(), (depth, row))),
        );
    }
    winners.retain(|id, _| removed.binary_search(id).is_err());
    for (depth, row) in winners.into_values() {
        let cell = |(at, place): (usize, &Option<usize>)| {
            Some((at, fitted(&schema.columns[at], row.get((*place)?))))
        };
        let mut cells = Vec::from_iter(places[depth].iter().enumerate().filter_map(cell));
        cells.retain(|(_, value)| !value.is_null());
        // The row fitted a table with these columns before.
        let _ = table.put(&mut cells, row.origin().changed);
    }
    table
}
