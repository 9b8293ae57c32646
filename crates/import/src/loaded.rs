//! The result of a load, and the way back from a citation to its row.

use std::borrow::Cow;
use std::sync::Arc;

use phasescope_core::World;
use phasescope_core::world::Citation;
use phasescope_files::{Source, Vfs};
use phasescope_sql::{Database, Schema, Table};
use serde::{Deserialize, Serialize};

use crate::catalog::Tables;
use crate::checkout::Checkouts;
use crate::client::ClientTables;
use crate::code::Code;
use crate::export::{self, ExportError};
use crate::input::Input;
use crate::load::Load;
use crate::patch::PatchIssue;
use crate::replay::Replay;
use crate::report::Report;

/// A world and the tables behind it. A clone shares their rows.
#[derive(Clone, Default)]
pub struct Loaded {
    pub world: Arc<World>,
    pub report: Report,
    /// Empty unless this came from [`Loaded::patching`].
    pub patch_issues: Vec<PatchIssue>,
    pub(crate) makings: Arc<Makings>,
}

/// What a world was made from.
#[derive(Default)]
pub(crate) struct Makings {
    pub files: Arc<Vfs>,
    pub client: Arc<ClientTables>,
    pub inputs: Vec<Arc<Input>>,
    pub checkouts: Checkouts,
    pub code: Arc<Code>,
    pub tables: Tables,
    pub replay: Replay,
    /// The same with hotfixes laid over a later client's tables, where there are any.
    pub laid: Option<Replay>,
    /// States after fewer inputs, earliest first.
    pub checkpoints: Vec<Replay>,
}

impl Makings {
    /// The tables that the world is built from.
    pub fn tables_in_effect(&self) -> &Replay {
        self.laid.as_ref().unwrap_or(&self.replay)
    }
}

/// One row under its table's own column names. `None` is NULL.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Row {
    pub table: String,
    pub cells: Vec<(String, Option<String>)>,
}

impl Loaded {
    pub fn database(&self) -> &Database {
        &self.makings.replay.database
    }

    /// A load of `sources` on top of this one, which also judges their statements.
    pub fn patching(&self, sources: &[Source]) -> Load {
        Load::patch(self, sources)
    }

    /// A table of the database or, failing that, of the client. `Map.dbc` names only the client's.
    pub fn table(&self, name: &str) -> Result<Cow<'_, Table>, ExportError> {
        match (self.makings.tables_in_effect().database)
            .table(name)
            .filter(|table| !table.is_skipped())
        {
            Some(table) => Ok(Cow::Borrowed(table)),
            None => export::client_table(&self.makings.files, name).map(Cow::Owned),
        }
    }

    /// The cited row as it now stands.
    pub fn row(&self, citation: &Citation) -> Option<Row> {
        let cells = match self.cited(citation) {
            Some((schema, row)) => {
                let cell = |at| {
                    Some(row.get(at))
                        .filter(|value| !value.is_null())
                        .map(|value| value.to_string())
                };
                (0..)
                    .zip(&schema.columns)
                    .map(|(at, column)| (column.name.clone(), cell(at)))
                    .collect()
            }
            None => export::client_row(&self.makings.files, citation)?,
        };
        Some(Row {
            table: citation.table.clone(),
            cells,
        })
    }

    pub(crate) fn cited(&self, citation: &Citation) -> Option<(&Schema, phasescope_sql::Row<'_>)> {
        let table = (self.makings.tables_in_effect().database).table(&citation.table)?;
        let row = table.row(citation.row)?;
        let line = row.origin().inserted.line;
        citation
            .line
            .is_none_or(|cited| cited == line)
            .then_some((table.schema(), row))
    }
}

/// A row's key, such as `guid = 250215`. Without a key, its first columns stand for one.
pub(crate) fn describe_key(schema: &Schema, row: phasescope_sql::Row<'_>) -> String {
    let first_columns: Vec<usize> = (0..schema.columns.len().min(3)).collect();
    let columns = if schema.identity().is_empty() {
        &first_columns
    } else {
        schema.identity()
    };
    let parts = columns
        .iter()
        .map(|&at| format!("{} = {}", schema.columns[at].name, row.get(at).to_sql()));
    parts.collect::<Vec<_>>().join(", ")
}
