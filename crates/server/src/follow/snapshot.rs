//! The server's data as of one load, and reloading it.

use std::collections::HashMap;
use std::sync::Arc;

use phasescope_engine::api::{ChangedTable, Failure};
use phasescope_engine::{Loading, Project};
use phasescope_files::Source;
use phasescope_import::{
    CellChange, ChangeKind, Load, Report, RowChange, TableChanges, Warning, WarningKind,
};

/// How many rows of a table are spelled out.
const LISTED_ROWS: usize = 20;

#[derive(Clone)]
pub struct Snapshot {
    pub project: Arc<Project>,
    /// Goes up with each new project.
    pub serial: u64,
    /// A hash of the game files.
    pub files_tag: u64,
    /// What differs from the previous snapshot.
    pub changes: Vec<ChangedTable>,
    /// Why the last reload failed, which left this snapshot in use.
    pub trouble: Option<String>,
}

impl Snapshot {
    /// Fails with the errors that `sources` have and this snapshot had not.
    pub fn next(
        &self,
        sources: Vec<Source>,
        files_tag: u64,
        allows_broken: bool,
    ) -> Result<Self, String> {
        let old = &self.project;
        let project = if files_tag == self.files_tag {
            // Mounting a client takes seconds, and the terrain's cache would be lost.
            let load = Load::new(&sources, old.files.clone()).resuming(&old.loaded);
            let mut project = old.with_tables(load.finish());
            project.sources = sources;
            project
        } else {
            Loading::new(sources, old).finish()
        };
        let mut errors = new_failures(&old.loaded.report, &project.loaded.report);
        errors.extend(project.broken_since(old));
        errors.sort_by_key(|error| !error.kind.is_broken());
        if !errors.is_empty() && !allows_broken {
            return Err(Failure::broken(&errors).message);
        }
        Ok(Self {
            changes: old
                .loaded
                .changes(&project.loaded)
                .iter()
                .map(summary)
                .collect(),
            project: Arc::new(project),
            serial: self.serial + 1,
            files_tag,
            trouble: None,
        })
    }
}

/// Real databases come with failing statements, so only new ones make an edit a broken one.
/// Their lines are not compared, since an edit above them moves them.
fn new_failures(before: &Report, now: &Report) -> Vec<Warning> {
    let is_error =
        |warning: &&Warning| matches!(warning.kind, WarningKind::Unsupported | WarningKind::Failed);
    let mut known: HashMap<(&str, &str), isize> = HashMap::new();
    for old in before.warnings().filter(is_error) {
        *known.entry((&old.file, &old.message)).or_default() += 1;
    }
    let mut errors = Vec::new();
    for new in now.warnings().filter(is_error) {
        let left = known.entry((&new.file, &new.message)).or_default();
        *left -= 1;
        if *left < 0 {
            errors.push(new.clone());
        }
    }
    errors
}

fn summary(changes: &TableChanges) -> ChangedTable {
    ChangedTable {
        table: changes.table.clone(),
        inserted: changes.inserted,
        changed: changes.changed,
        deleted: changes.deleted,
        rows: changes
            .rows
            .iter()
            .take(LISTED_ROWS)
            .map(in_words)
            .collect(),
    }
}

fn in_words(row: &RowChange) -> String {
    let cell = |cell: &CellChange| format!("{} {} → {}", cell.column, cell.before, cell.after);
    let what = match row.kind {
        ChangeKind::Inserted => "inserted".to_owned(),
        ChangeKind::Changed => Vec::from_iter(row.cells.iter().map(cell)).join(", "),
        ChangeKind::Deleted => "deleted".to_owned(),
    };
    format!("{}: {what}", row.key)
}
