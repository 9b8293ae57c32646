//! CSV files, however they were saved. One is a whole table, or else changes to a loaded one.

mod cell;
mod client;
mod header;
mod records;
mod sheet;

use std::io::{self, Cursor, Read};

pub(crate) use client::is_mounted;
pub use client::{is_client_csv, mount};
use csv::ByteRecord;
use header::Header;
pub(crate) use header::{is_table, table_named};
use phasescope_sql::{Column, Place, Schema, Table, Value};
use records::Records;
pub(crate) use records::io_error;
pub(crate) use sheet::Sheet;

use crate::catalog::is_same_name;
use crate::input::{Stream, too_large, warning_kind};
use crate::limits;
use crate::replay::{History, Replay};
use crate::report::{FileReport, WarningKind};

const HEAD_BYTES: u64 = 128 << 10;
const ROWS_PER_STEP: usize = 2_000;
const CUT_ROW: &str = "it was cut off, or is still being written: it ends in the middle of a row. \
    If that row is whole, put a line break after it";

pub(crate) struct CsvReader {
    records: Records,
    header: Header,
    /// The column that each cell goes to.
    columns: Vec<Option<usize>>,
    decimal_mark: Option<char>,
    /// Whether the table had rows before.
    is_merging: bool,
    /// Rows may leave out their last cells, if they are in the habit.
    fewest_cells: usize,
    merged_rows: u64,
    refused_rows: u32,
}

impl CsvReader {
    /// Reads the header, and makes the table or adds to its columns.
    pub fn new(mut text: Stream, replay: &mut Replay, report: &mut FileReport) -> io::Result<Self> {
        let mut head = Vec::new();
        text.by_ref().take(HEAD_BYTES).read_to_end(&mut head)?;
        // A folder may hold exports of other tables too.
        let kind = match table_named(&report.path).is_some() || report.path == report.source {
            true => io::ErrorKind::Other,
            false => io::ErrorKind::Unsupported,
        };
        if head.trim_ascii().is_empty() {
            return Err(io::Error::new(kind, "it is empty"));
        }
        let header = header::find(&report.path, &head, &replay.database)
            .map_err(|reason| io::Error::new(kind, reason))?;
        let is_merging = replay
            .database
            .table(header.spec.name)
            .is_some_and(|table| !table.is_empty());
        let columns = prepare_table(&header, replay, report)?;
        if !is_merging {
            *replay.history(header.spec.name) = History {
                defined_at: (replay.files.len(), None),
                partial: None,
            };
        }
        report.count(header.spec.name, 0);
        let schema = replay.database.table(header.spec.name).map(Table::schema);
        let is_number = |position: usize| {
            let column = schema.zip(columns.get(position).copied().flatten());
            column.is_some_and(|(schema, at)| schema.columns[at].kind.is_numeric())
        };
        Ok(Self {
            decimal_mark: decimal_mark(&head, header.separator, is_number),
            records: Records::new(Box::new(Cursor::new(head).chain(text)), header.separator),
            fewest_cells: columns.len(),
            header,
            columns,
            is_merging,
            merged_rows: 0,
            refused_rows: 0,
        })
    }

    /// Reads some rows, and tells whether the file is done.
    pub fn step(&mut self, replay: &mut Replay, report: &mut FileReport) -> bool {
        let (file, name) = (replay.files.len() as u32, self.header.spec.name);
        let mut record = ByteRecord::new();
        for _ in 0..ROWS_PER_STEP {
            let line = match self.next_record(&mut record) {
                Ok(Some(line)) => line,
                Ok(None) => return self.finish(replay, report),
                Err(error) => {
                    report.warn(
                        warning_kind(&error),
                        None,
                        format!("{error}; the rest of the file was not read"),
                    );
                    replay.cut_short(report);
                    return true;
                }
            };
            let is_data = self.records.count() > self.header.records as u64
                && header::is_data(&record, &self.header.names);
            let is_short = record.len() < self.fewest_cells && self.records.is_unterminated();
            if is_data && (is_short || self.records.has_open_quote()) {
                report.warn(WarningKind::Unreadable, Some(line), CUT_ROW);
                replay.cut_short(report);
                return true;
            }
            let Some(table) = replay.database.table_mut(name).filter(|_| is_data) else {
                continue;
            };
            self.fewest_cells = self.fewest_cells.min(record.len());
            match self.put(table, &record, Place { file, line }) {
                Ok(None) => report.count(name, 1),
                Ok(Some(earlier)) if earlier.file == file => {
                    let message = format!(
                        "This row has the same key as line {}, and replaces it",
                        earlier.line
                    );
                    report.warn(WarningKind::Notice, Some(line), message);
                }
                Ok(Some(_)) => self.merged_rows += 1,
                Err(reason) => {
                    self.refused_rows += 1;
                    report.warn(
                        WarningKind::Failed,
                        Some(line),
                        format!("{reason}, so the row was not loaded"),
                    );
                }
            }
        }
        false
    }

    /// Gives the line that the record starts on.
    fn next_record(&mut self, record: &mut ByteRecord) -> io::Result<Option<u32>> {
        if self.refused_rows > limits::FAILURES {
            return Err(too_large(format!(
                "more than {} rows were refused",
                limits::FAILURES
            )));
        }
        self.records.next(record)
    }

    /// Gives where the row with the same key came from, if there was one.
    fn put(
        &self,
        table: &mut Table,
        record: &ByteRecord,
        place: Place,
    ) -> Result<Option<Place>, String> {
        let texts: Vec<_> = record.iter().map(String::from_utf8_lossy).collect();
        if texts
            .iter()
            .skip(self.columns.len())
            .any(|text| !text.trim().is_empty())
        {
            return Err(format!(
                "It has {} cells, and the header has {}",
                texts.len(),
                self.columns.len()
            ));
        }
        let is_needed = |column: &Column| {
            self.header
                .spec
                .field(&column.name)
                .is_some_and(|field| !field.may_be_empty)
        };
        let mut cells = Vec::with_capacity(texts.len());
        for (position, at) in self.columns.iter().enumerate() {
            let Some(at) = *at else { continue };
            let column = &table.schema().columns[at];
            match cell::value(
                texts.get(position).map_or("", |text| text),
                column,
                self.decimal_mark,
            )? {
                None | Some(Value::Null) if is_needed(column) => {
                    return Err(format!("Column '{}' is empty", column.name));
                }
                value => cells.extend(value.map(|value| (at, value))),
            }
        }
        let earlier = table
            .put(&mut cells, place)
            .map_err(|error| error.to_string())?;
        Ok(earlier.map(|origin| origin.changed))
    }

    fn finish(&self, replay: &mut Replay, report: &mut FileReport) -> bool {
        let name = self.header.spec.name;
        report.count(name, self.merged_rows);
        if self.is_merging {
            let message = format!(
                "`{name}` was already loaded: its {} row(s) with the same keys take this file's values, and the others stay",
                self.merged_rows
            );
            report.warn(WarningKind::Notice, None, message);
        } else if self.refused_rows > 0 {
            replay.history(name).partial = Some(format!("rows of {} were refused", report.path));
        }
        true
    }
}

/// Makes sure of the table, and gives its column for each name of the header.
fn prepare_table(
    Header { spec, names, .. }: &Header,
    replay: &mut Replay,
    report: &mut FileReport,
) -> io::Result<Vec<Option<usize>>> {
    let column = |schema: &Schema, name: &str| {
        let same = schema
            .columns
            .iter()
            .position(|column| is_same_name(&column.name, name));
        same.or_else(|| spec.field(name)?.column(schema))
    };
    let names: Vec<&str> = names
        .iter()
        .map(|name| name.trim_start_matches('#').trim())
        .collect();
    let old = replay.database.table(spec.name);
    if old.is_none_or(|old| old.schema().is_assumed) {
        let old_columns = old.iter().flat_map(|old| &old.schema().columns);
        let mut all: Vec<&str> = old_columns.map(|column| &*column.name).collect();
        for name in names.iter().filter(|name| !name.is_empty()) {
            if old.is_none_or(|old| column(old.schema(), name).is_none())
                && !all.iter().any(|other| is_same_name(other, name))
            {
                all.push(name);
            }
        }
        let schema = spec.schema(&all);
        let table = old.map_or_else(
            || Ok(Table::new(schema.clone())),
            |old| old.reshaped(schema.clone()),
        );
        replay.database.put(table.map_err(io::Error::other)?);
    }
    let schema = replay.database.table(spec.name).map(Table::schema);
    let mut columns = Vec::new();
    for name in names {
        let found = schema
            .filter(|_| !name.is_empty())
            .and_then(|schema| column(schema, name));
        let is_repeat = found.is_some() && columns.contains(&found);
        if is_repeat || found.is_none() && !name.is_empty() {
            let problem = if is_repeat {
                "comes twice, and the first is used"
            } else {
                "is not in the loaded table"
            };
            report.warn(
                WarningKind::Notice,
                None,
                format!("Column '{name}' {problem}"),
            );
        }
        columns.push(found.filter(|_| !is_repeat));
    }
    Ok(columns)
}

/// The decimal mark that the rows of `head` use in the cells that `is_number` accepts by position.
fn decimal_mark(head: &[u8], separator: u8, is_number: impl Fn(usize) -> bool) -> Option<char> {
    let records = header::reader(separator).from_reader(head);
    let records = Vec::from_iter(records.into_byte_records().map_while(Result::ok));
    let cells = records.iter().flat_map(|record| record.iter().enumerate());
    cell::usual_mark(cells.filter(|(at, _)| is_number(*at)).map(|(_, cell)| cell))
}
