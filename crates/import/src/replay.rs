//! The tables after some of a load's inputs, and what is known about them.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use phasescope_sql::Database;

use crate::catalog::spec;
use crate::input::{Input, unpacked_name};
use crate::report::{FileReport, FileRole};

/// A clone shares its rows, which makes it a cheap checkpoint.
#[derive(Clone, Default)]
pub(crate) struct Replay {
    pub database: Database,
    /// One for each input so far. Origins count files in the same way.
    pub files: Vec<FileReport>,
    /// By name in lower case.
    pub histories: BTreeMap<String, History>,
    /// The update files that the database says it has been through, without `.sql`.
    applied: Arc<BTreeSet<String>>,
    /// Tables that were passed over, and that a table in use then read from.
    pub needed: BTreeSet<String>,
}

/// How a table came to be.
#[derive(Clone, Default)]
pub(crate) struct History {
    /// The file and line that last defined it.
    pub defined_at: (usize, Option<u32>),
    /// Why it is known to lack rows.
    pub partial: Option<String>,
}

impl Replay {
    pub fn history(&mut self, table: &str) -> &mut History {
        self.histories
            .entry(table.to_ascii_lowercase())
            .or_default()
    }

    pub fn has_applied(&self, input: &Input) -> bool {
        input.role == FileRole::Update && self.applied.contains(&update_name(&input.path))
    }

    /// Ends a file.
    pub fn close(&mut self, report: FileReport) {
        for (name, _) in &report.rows {
            let is_ledger = ["updates", "schema_migrations"].contains(&&*name.to_ascii_lowercase());
            if let (true, Some(table), Some(spec)) =
                (is_ledger, self.database.table(name), spec(name))
                && let Some(column) = spec.fields[0].column(table.schema())
            {
                let names = table
                    .rows()
                    .map(|row| update_name(&row.get(column).to_string()));
                Arc::make_mut(&mut self.applied).extend(names);
            }
        }
        self.files.push(report);
    }

    /// Says of the tables that a file wrote to that it broke off.
    pub fn cut_short(&mut self, report: &FileReport) {
        for (table, _) in &report.rows {
            self.history(table).partial =
                Some(format!("{} could not be read to its end", report.path));
        }
    }
}

fn update_name(path: &str) -> String {
    let name = unpacked_name(path);
    name.strip_suffix(".sql").unwrap_or(&name).to_owned()
}
