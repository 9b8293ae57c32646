//! What is wrong with the statements of a patch.

use std::collections::HashSet;

use phasescope_sql::{Note, Outcome, Verb};
use serde::{Deserialize, Serialize};

use crate::report::Warning;

const MAX_ISSUES: usize = 10_000;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct PatchIssue {
    pub kind: PatchIssueKind,
    pub file: String,
    pub line: u32,
    pub message: String,
    /// Whether it is a DELETE that clears the way for an INSERT, and so is meant to match nothing.
    pub is_routine: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum PatchIssueKind {
    Fails,
    FailsInStrictMode,
    MatchesNoRow,
    FailsIfRunTwice,
    /// A database that is kept up to date ends with other rows than a new one.
    DiffersWhenLive,
    /// The file is in no folder that the updater reads.
    NeverRuns,
    /// It was not run, so the server may yet refuse it.
    PassedOver,
}

/// Watches a patch's statements as they run, and then as they run again.
#[derive(Default)]
pub(crate) struct PatchWatch {
    pub issues: Vec<PatchIssue>,
    pub is_second_run: bool,
    /// Statements of this run so far.
    count: usize,
    /// The numbers of those that failed in the first run.
    failed: HashSet<usize>,
    /// Each DELETE that matched nothing: its table, and its place in `issues`.
    idle_deletes: Vec<(String, usize)>,
}

impl PatchWatch {
    pub fn start_second_run(&mut self) {
        (self.is_second_run, self.count) = (true, 0);
    }

    pub fn see(&mut self, file: &str, line: u32, outcome: &Outcome) {
        self.count += 1;
        let table = outcome.tables.first().map_or("", String::as_str);
        let passed_over = outcome.notes.iter().find_map(|note| match note {
            Note::PassedOver { reason } | Note::Withheld { reason } => Some(reason),
            _ => None,
        });
        let (kind, message) = match (&outcome.error, &outcome.strict) {
            (Some(error), _) if !self.is_second_run => {
                self.failed.insert(self.count);
                (PatchIssueKind::Fails, error.to_string())
            }
            (Some(error), _) if !self.failed.contains(&self.count) => {
                (PatchIssueKind::FailsIfRunTwice, error.to_string())
            }
            _ if self.is_second_run => return,
            (_, Some(complaint)) => (PatchIssueKind::FailsInStrictMode, complaint.clone()),
            _ if let Some(reason) = passed_over => (PatchIssueKind::PassedOver, reason.clone()),
            _ if outcome.matched == Some(0) => {
                if outcome.verb == Verb::Delete && self.issues.len() < MAX_ISSUES {
                    self.idle_deletes
                        .push((table.to_owned(), self.issues.len()));
                }
                let message = match outcome.verb {
                    Verb::Insert => format!("It selects no row to insert into `{table}`"),
                    _ => format!("It matches no row of `{table}`"),
                };
                (PatchIssueKind::MatchesNoRow, message)
            }
            _ => return self.excuse_deletes(outcome),
        };
        if self.issues.len() < MAX_ISSUES || kind == PatchIssueKind::Fails && self.failed.len() == 1
        {
            self.issues.push(PatchIssue {
                kind,
                file: file.to_owned(),
                line,
                message,
                is_routine: false,
            });
        }
        self.excuse_deletes(outcome);
    }

    /// For what goes wrong outside any statement, such as a file that cannot be read.
    pub fn see_failure(
        &mut self,
        Warning {
            file,
            line,
            message,
            ..
        }: &Warning,
    ) {
        let issue = PatchIssue {
            kind: PatchIssueKind::Fails,
            file: file.clone(),
            line: line.unwrap_or(1),
            message: message.clone(),
            is_routine: false,
        };
        if !self.is_second_run && !self.issues.contains(&issue) {
            self.issues.push(issue);
        }
    }

    fn excuse_deletes(&mut self, outcome: &Outcome) {
        let is_cleared = |(table, _): &mut (String, usize)| outcome.tables.contains(table);
        if outcome.verb == Verb::Insert {
            for (_, at) in self.idle_deletes.extract_if(.., is_cleared) {
                self.issues[at].is_routine = true;
            }
        }
    }
}
