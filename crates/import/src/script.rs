//! Replays one SQL file, and puts what happened into its report.

use std::io;

use phasescope_sql::{Error, ErrorKind, Note, Outcome, Script, Session, Verb};

use crate::catalog::{Tables, is_for_lint, is_misspelt, uses_table};
use crate::ending::Ending;
use crate::input::{Input, Stream};
use crate::limits;
use crate::namesake::Namesake;
use crate::replay::{History, Replay};
use crate::report::{FileReport, FileRole, WarningKind};

/// What one step may cost. A byte of SQL counts for 1, and so does a row visited.
const STEP_COST: u64 = 400_000;
const STATEMENT_COST: u64 = 300;
const LONE_RETURNS: &str = "its lines end in CR alone, so MySQL takes everything after the first \
    `--` or `#` as a comment. Save it with CRLF or LF";

pub(crate) struct ScriptReader {
    script: Script<Stream>,
    session: Session,
    ending: Ending,
    namesake: Namesake,
    statements: u64,
    failures: u32,
}

impl ScriptReader {
    pub fn new(input: &Input, text: Stream, file: usize) -> io::Result<Self> {
        let (ending, text) = Ending::new(input, text)?;
        Ok(Self {
            script: Script::new(text),
            ending,
            namesake: Namesake::default(),
            session: Session::new(file as u32),
            statements: 0,
            failures: 0,
        })
    }

    /// Runs some statements, and tells whether the file is done. `watch` sees each with its line.
    pub fn step(
        &mut self,
        replay: &mut Replay,
        tables: &Tables,
        report: &mut FileReport,
        mut watch: impl FnMut(u32, &Outcome),
    ) -> bool {
        let mut cost = 0;
        while cost < STEP_COST {
            let statement = match self.script.next_statement() {
                Ok(Some(statement)) => statement,
                Ok(None) => return self.finish(replay, report),
                Err(error) => return self.give_up(replay, report, warning_kind(&error), error),
            };
            let line = statement.line;
            self.namesake.before(replay, &statement);
            let mut outcome = self.session.run(&mut replay.database, tables, &statement);
            cost += STATEMENT_COST + statement.text.len() as u64 + self.session.work();
            self.statements += 1;
            self.ending.see(&statement, &outcome);
            if let Some(ErrorKind::MissingTable(table)) = outcome.error.as_ref().map(Error::kind) {
                outcome.matters |= is_misspelt(&replay.database, table);
            }
            watch(line, &outcome);
            record(replay, report, line, &outcome);
            self.failures += u32::from(outcome.error.is_some());
            if self.failures > limits::FAILURES {
                let reason = format!("Over the limit of {} failed statements", limits::FAILURES);
                return self.give_up(replay, report, WarningKind::Limit, reason);
            }
        }
        if replay.database.bytes() > limits::DATABASE_BYTES {
            let reason = format!(
                "Over the limit of {} MiB of rows",
                limits::DATABASE_BYTES >> 20
            );
            return self.give_up(replay, report, WarningKind::Limit, reason);
        }
        false
    }

    fn finish(&mut self, replay: &mut Replay, report: &mut FileReport) -> bool {
        self.namesake.restore(replay, report);
        let has_lost_lines = self.script.lost_lines_to_a_comment();
        if let Some(sign) = self.ending.sign_of_cut() {
            let message = match has_lost_lines {
                true => LONE_RETURNS.to_owned(),
                false => format!("it was cut off, or is still being written: {sign}"),
            };
            report.warn(WarningKind::Unreadable, None, message);
            replay.cut_short(report);
        } else if has_lost_lines {
            report.warn(WarningKind::Notice, None, LONE_RETURNS);
        } else if self.statements == 0 && report.role != FileRole::Database {
            report.warn(WarningKind::Notice, None, "it holds no statements");
        }
        true
    }

    fn give_up(
        &self,
        replay: &mut Replay,
        report: &mut FileReport,
        kind: WarningKind,
        reason: impl ToString,
    ) -> bool {
        match self.statements {
            0 => report.warn(kind, None, reason),
            _ => report.warn(
                kind,
                Some(self.script.line()),
                reason.to_string() + "; the rest of the file was not read",
            ),
        }
        replay.cut_short(report);
        true
    }

    pub fn close(self, replay: &mut Replay) {
        self.session.close(&mut replay.database);
    }
}

fn warning_kind(error: &Error) -> WarningKind {
    match error.kind() {
        ErrorKind::Limit => WarningKind::Limit,
        ErrorKind::Unreadable => WarningKind::Unreadable,
        ErrorKind::Unsupported | ErrorKind::NeedsRows(_) => WarningKind::Unsupported,
        _ => WarningKind::Failed,
    }
}

fn record(replay: &mut Replay, report: &mut FileReport, line: u32, outcome: &Outcome) {
    let here = (replay.files.len(), Some(line));
    for note in &outcome.notes {
        match note {
            Note::Assumed { table } => {
                let partial = Some(
                    "no CREATE TABLE for it was loaded, only statements that change it".to_owned(),
                );
                *replay.history(table) = History {
                    defined_at: here,
                    partial,
                };
                if outcome.verb == Verb::Update {
                    let message =
                        format!("`{table}` is not loaded, so this UPDATE has no rows to change");
                    report.warn(WarningKind::Notice, Some(line), message);
                }
            }
            Note::Withheld { reason } => {
                report.warn(WarningKind::Notice, Some(line), reason);
            }
            Note::PassedOver { .. } => {}
            Note::Created { table } => {
                *replay.history(table) = History {
                    defined_at: here,
                    partial: None,
                }
            }
            Note::Discarded { table, rows, file } => {
                let earlier = replay
                    .files
                    .get(*file as usize)
                    .map_or("", |file| &file.path);
                let message = format!(
                    "This discards {rows} row(s) of `{table}` that earlier files wrote, {earlier} for one"
                );
                // Each database has a table of its own by this name.
                if !table.eq_ignore_ascii_case("updates") {
                    report.warn(WarningKind::Notice, Some(line), message);
                }
            }
        }
    }
    let lacks_lint_table = |error: &Error| matches!(error.kind(), ErrorKind::MissingTable(table) if is_for_lint(table));
    match &outcome.error {
        Some(error) if !outcome.matters || lacks_lint_table(error) => {
            report.warn(WarningKind::FailedElsewhere, Some(line), error)
        }
        Some(error) => {
            if let ErrorKind::NeedsRows(table) = error.kind() {
                replay.needed.insert(table.to_ascii_lowercase());
            }
            report.warn(warning_kind(error), Some(line), error);
        }
        None if outcome.matters => record_success(report, line, outcome),
        None => {}
    }
}

fn record_success(report: &mut FileReport, line: u32, outcome: &Outcome) {
    if let Some(complaint) = &outcome.strict {
        report.warn(
            WarningKind::Strict,
            Some(line),
            format!("{complaint}; in strict mode the whole statement fails"),
        );
    }
    let table = outcome.tables.iter().find(|table| uses_table(table));
    if let (Some(table), 1..) = (table, outcome.changed) {
        report.count(table, outcome.changed);
    }
}
