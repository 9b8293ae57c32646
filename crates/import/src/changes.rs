//! The rows in which two loads differ.

use std::collections::BTreeSet;
use std::sync::Arc;

use phasescope_core::world::{Change, Citation};
use phasescope_sql::{Place, Row, Schema, Table, Value};
use serde::{Deserialize, Serialize};

use crate::catalog::uses_table;
use crate::loaded::{Loaded, describe_key};
use crate::report::FileRole;

/// The most rows that are listed for one table. All are counted.
const MAX_ROWS: usize = 100_000;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct TableChanges {
    pub table: String,
    pub inserted: usize,
    pub changed: usize,
    pub deleted: usize,
    pub rows: Vec<RowChange>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct RowChange {
    pub kind: ChangeKind,
    /// Such as `guid = 250215`.
    pub key: String,
    /// For a changed row, the columns that differ.
    pub cells: Vec<CellChange>,
    /// Into the later load or, for a deleted row, the earlier one.
    pub citation: Citation,
    /// The statement of the later load that did it, if one did.
    pub statement: Option<Change>,
    /// The line to review: that statement or, where an edit took one away, the line that it had.
    pub line: Option<Change>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ChangeKind {
    Inserted,
    Changed,
    Deleted,
}

/// Values are SQL literals.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct CellChange {
    pub column: String,
    pub before: String,
    pub after: String,
}

impl Loaded {
    /// How `after` differs, in the tables that a world is built from. Rows are matched by key.
    pub fn changes(&self, after: &Self) -> Vec<TableChanges> {
        let tables = self.database().tables().chain(after.database().tables());
        let names: BTreeSet<String> = tables
            .map(|table| table.schema().name.to_ascii_lowercase())
            .collect();
        let names = names.iter().filter(|name| uses_table(name));
        names
            .filter_map(|name| self.table_changes(after, name))
            .collect()
    }

    fn table_changes(&self, later: &Self, name: &str) -> Option<TableChanges> {
        let (old, new) = (self.database().table(name), later.database().table(name));
        let empty = Table::new(new.or(old)?.schema().clone());
        let (old, new) = (old.unwrap_or(&empty), new.unwrap_or(&empty));
        let changes = Some(old.changes(new)).filter(|changes| !changes.is_empty())?;
        let [earlier, now] = [self, later]
            .map(|loaded| BTreeSet::from_iter(loaded.makings.inputs.iter().map(Arc::as_ptr)));
        let edited = &earlier ^ &now;
        let describe = |change: &phasescope_sql::RowChange<'_>| {
            let (kind, loaded, schema, row) = match (change.before, change.after) {
                (None, after) => (ChangeKind::Inserted, later, new.schema(), after?),
                (Some(before), None) => (ChangeKind::Deleted, self, old.schema(), before),
                (Some(_), Some(after)) => (ChangeKind::Changed, later, new.schema(), after),
            };
            let both = change.before.zip(change.after);
            let cells =
                both.map(|(before, after)| cells((old.schema(), before), (new.schema(), after)));
            let key = describe_key(schema, row);
            let origin = change.after.map(|row| row.origin()).or_else(|| {
                // A slot is the same row in both only if the later load carries on from the earlier.
                let deleted = new.deleted(row.slot())?;
                (deleted.inserted == row.origin().inserted && deleted != row.origin())
                    .then_some(deleted)
            });
            let written = origin.into_iter().flat_map(|at| [at.changed, at.inserted]);
            let unwritten = change.before.map(|row| row.origin()).into_iter();
            let unwritten = unwritten.flat_map(|at| [at.changed, at.inserted]);
            let mut places =
                (written.map(|place| (later, place))).chain(unwritten.map(|place| (self, place)));
            let line = places.find(|(loaded, place)| {
                edited.contains(&Arc::as_ptr(&loaded.makings.inputs[place.file as usize]))
            });
            Some(RowChange {
                line: line.map(|(loaded, place)| loaded.statement(place)),
                statement: origin.map(|origin| later.statement(origin.changed)),
                kind,
                citation: loaded.cite(schema, row),
                key,
                cells: cells.unwrap_or_default(),
            })
        };
        let inserted = changes
            .iter()
            .filter(|change| change.before.is_none())
            .count();
        let deleted = changes
            .iter()
            .filter(|change| change.after.is_none())
            .count();
        Some(TableChanges {
            table: new.schema().name.clone(),
            inserted,
            changed: changes.len() - inserted - deleted,
            deleted,
            rows: changes.iter().take(MAX_ROWS).filter_map(describe).collect(),
        })
    }

    fn statement(&self, place: Place) -> Change {
        build!(Change {
            file: self.makings.replay.files[place.file as usize].path.clone(),
            line: place.line,
        })
    }

    fn cite(&self, schema: &Schema, row: Row<'_>) -> Citation {
        let (origin, files) = (row.origin(), &self.makings.replay.files);
        let file = &files[origin.inserted.file as usize];
        let is_live = file.role == FileRole::Database;
        build!(Citation {
            table: schema.name.clone(),
            file: if is_live { &file.source } else { &file.path }.clone(),
            line: (!is_live).then_some(origin.inserted.line),
            key: is_live.then(|| describe_key(schema, row)),
            row: row.slot(),
            changed: (origin.changed != origin.inserted).then(|| self.statement(origin.changed)),
        })
    }
}

fn cells((old, before): (&Schema, Row<'_>), (new, after): (&Schema, Row<'_>)) -> Vec<CellChange> {
    let cells = (0..).zip(&new.columns).filter_map(|(at, column)| {
        let [before, after] = [before.get(old.column(&column.name)?), after.get(at)]
            .each_ref()
            .map(Value::to_sql);
        (before != after).then(|| CellChange {
            column: column.name.clone(),
            before,
            after,
        })
    });
    cells.collect()
}
