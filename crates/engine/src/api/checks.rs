//! Lint, patches and scenario files.

use std::collections::HashSet;
use std::fmt;

pub use phasescope_analysis::diff::{DiffStep, Note};
pub use phasescope_analysis::lint::{Code, Finding, Ids, Setup, Severity};
use phasescope_analysis::{counted, grouped};
use phasescope_core::Rules;
pub use phasescope_import::{CellChange, ChangeKind};
use serde::{Deserialize, Serialize};

use super::{SavedSession, Text};

/// A SQL file.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Patch {
    pub name: String,
    pub bytes: Vec<u8>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Lint {
    pub rules: Rules,
    /// Errors first.
    pub problems: Vec<Problem>,
    /// What could not be checked, and the file that it needs.
    pub unchecked: Vec<String>,
    /// What would be findings, if data that is not loaded could not explain it. `unchecked` sums it up.
    pub unsettled: Vec<Problem>,
}

impl Lint {
    /// How many findings have this severity.
    pub fn count(&self, severity: Severity) -> usize {
        let problems = self
            .problems
            .iter()
            .filter(|problem| problem.severity == severity);
        problems.map(|problem| problem.findings.len()).sum()
    }

    /// `2 errors and 14 warnings, from 5 causes`.
    pub fn summary(&self) -> String {
        let [errors, warnings] = [Severity::Error, Severity::Warning]
            .map(|severity| counted(self.count(severity), &severity.to_string()));
        match self.problems.len() {
            0 if self.unchecked.is_empty() => "No findings".to_owned(),
            0 => "Nothing found in what could be checked".to_owned(),
            causes => format!("{errors} and {warnings}, from {}", counted(causes, "cause")),
        }
    }
}

/// The findings that have one cause.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Problem {
    pub code: Code,
    pub severity: Severity,
    pub cause: Text,
    /// At least one, each with the statements that mend it, which may be none.
    pub findings: Vec<(Finding, Vec<String>)>,
}

impl Problem {
    /// Its cause, or the message of its only finding.
    pub fn heading(&self) -> &Text {
        match &self.findings[..] {
            [(only, _)] => &only.message,
            _ => &self.cause,
        }
    }

    /// The suggested SQL of all its findings, one statement a line. Empty when no fix is clear.
    pub fn sql(&self) -> String {
        let mut seen = HashSet::new();
        let statements = self.findings.iter().flat_map(|(_, sql)| sql);
        let statements = statements.filter(|statement| seen.insert(*statement));
        statements.flat_map(|statement| [statement, "\n"]).collect()
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Diff {
    pub rules: Rules,
    /// In the order of the files and their lines.
    pub statements: Vec<Remark>,
    pub tables: Vec<TableDiff>,
    /// Spawns whose own rows changed.
    pub moves: Vec<Note>,
    pub steps: Vec<DiffStep>,
    pub offers: Vec<Note>,
    pub portals: Vec<Note>,
    /// What may change for players and was not decided, and why.
    pub untold: Vec<Note>,
    pub added: Vec<Problem>,
    pub mended: Vec<Problem>,
}

impl Diff {
    /// What to say in place of the steps, when there are none.
    pub fn calm(&self) -> Option<&'static str> {
        let has_others = [&self.moves, &self.offers, &self.portals]
            .iter()
            .any(|notes| !notes.is_empty());
        self.steps
            .is_empty()
            .then_some(match (self.untold.is_empty(), has_others) {
                (true, false) => "Nothing changes in what players see, are offered or can enter.",
                (true, true) => "No spawn appears or vanishes.",
                (false, _) => "No difference in spawns was found, but not all could be told.",
            })
    }

    /// Whether the patch fails, would fail in strict mode, or adds an error.
    pub fn fails(&self) -> bool {
        let is_grave = |remark: &Remark| remark.kind.severity() == Severity::Error;
        let is_error = |problem: &Problem| problem.severity == Severity::Error;
        self.statements.iter().any(is_grave) || self.added.iter().any(is_error)
    }
}

/// Something amiss with one statement of a patch.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Remark {
    pub kind: RemarkKind,
    pub file: String,
    pub line: u32,
    pub message: String,
}

/// Gravest first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum RemarkKind {
    Fails,
    Strict,
    FailsTwice,
    MatchesNothing,
    DiffersWhenLive,
    NeverRuns,
    PassedOver,
}

impl RemarkKind {
    pub fn severity(self) -> Severity {
        match self {
            Self::Fails | Self::Strict => Severity::Error,
            Self::FailsTwice
            | Self::MatchesNothing
            | Self::DiffersWhenLive
            | Self::NeverRuns
            | Self::PassedOver => Severity::Warning,
        }
    }

    pub fn label(self) -> &'static str {
        match self {
            Self::Fails => "fails",
            Self::Strict => "fails in strict mode",
            Self::FailsTwice => "fails if run twice",
            Self::MatchesNothing => "matches no row",
            Self::DiffersWhenLive => "differs on a live database",
            Self::NeverRuns => "never runs",
            Self::PassedOver => "passed over",
        }
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct TableDiff {
    pub table: String,
    pub inserted: usize,
    pub changed: usize,
    pub deleted: usize,
    /// Rows that changed alike are one entry. The largest come first.
    pub changes: Vec<RowChange>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct RowChange {
    pub kind: ChangeKind,
    pub rows: usize,
    /// Their keys, such as `guid = 250215`.
    pub keys: Vec<String>,
    /// For each key, the line of the patch that did it, such as `fix.sql:3`.
    pub lines: Vec<Option<String>>,
    /// Of changed rows.
    pub cells: Vec<CellChange>,
}

impl RowChange {
    /// How many keys its one line shows.
    const SHOWN: usize = 3;

    pub fn is_cut_short(&self) -> bool {
        self.rows > Self::SHOWN
    }
}

impl TableDiff {
    /// `2 inserted, 1,580 changed`.
    pub fn summary(&self) -> String {
        let counts = [
            (self.inserted, "inserted"),
            (self.changed, "changed"),
            (self.deleted, "deleted"),
        ];
        let counts = counts.iter().filter(|(count, _)| *count > 0);
        let counts: Vec<_> = counts
            .map(|&(count, verb)| format!("{} {verb}", grouped(count)))
            .collect();
        counts.join(", ")
    }
}

/// `1,580 rows changed, PhaseId 169 → 1: guid = 7; guid = 8; …`.
impl fmt::Display for RowChange {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let verb = match self.kind {
            ChangeKind::Inserted => "inserted",
            ChangeKind::Changed => "changed",
            ChangeKind::Deleted => "deleted",
        };
        write!(formatter, "{} {verb}", counted(self.rows, "row"))?;
        for CellChange {
            column,
            before,
            after,
        } in &self.cells
        {
            write!(formatter, ", {column} {before} → {after}")?;
        }
        let keys = &self.keys[..self.keys.len().min(Self::SHOWN)];
        let rest = if self.is_cut_short() { "; …" } else { "" };
        write!(formatter, ": {}{rest}", keys.join("; "))?;
        let mut lines = self.lines.iter().flatten();
        match lines.next() {
            Some(first) if lines.all(|line| line == first) => write!(formatter, " ({first})"),
            Some(first) => write!(formatter, " ({first} and other lines)"),
            None => Ok(()),
        }
    }
}

/// A scenario, run.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Run {
    pub title: String,
    pub rules: Rules,
    /// The sources that the file names.
    pub sources: Vec<String>,
    /// Its whole session, to replay.
    pub saved: SavedSession,
    /// How many expectations it has.
    pub expectations: usize,
    pub failures: Vec<Unmet>,
}

/// An expectation that failed, or a command that was refused.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Unmet {
    /// In the scenario file.
    pub line: u32,
    pub message: String,
    /// The explanation of the actual value, if there is one.
    pub reason: Option<Text>,
}
