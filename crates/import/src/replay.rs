//! The tables after some of a load's inputs, and what is known about them.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use phasescope_sql::Database;

use crate::catalog::spec;
use crate::checkout::Ledger;
use crate::input::Input;
use crate::report::{FileReport, FileRole};

/// A clone shares its rows, which makes it a cheap checkpoint.
#[derive(Clone, Default)]
pub(crate) struct Replay {
    pub database: Database,
    /// One for each input so far. Origins count files in the same way.
    pub files: Vec<FileReport>,
    /// By name in lower case.
    pub histories: BTreeMap<String, History>,
    pub ledger: Arc<Ledger>,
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

    /// Whether a dump or a CSV file has given a table that is used.
    pub fn has_tables(&self) -> bool {
        let mut histories = self.histories.iter();
        histories.any(|(table, history)| history.partial.is_none() && spec(table).is_some())
    }

    pub fn has_applied(&self, input: &Input) -> bool {
        input.role == FileRole::Update && self.ledger.lists(&input.path)
    }

    /// Ends a file.
    pub fn close(&mut self, report: FileReport) {
        for (name, _) in &report.rows {
            Ledger::read(&mut self.ledger, &self.database, name);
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
