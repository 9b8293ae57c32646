//! A table as CSV or as a migration, and the client's tables in the same shape as SQL ones.

use std::io::{self, Write};

use phasescope_core::world::Citation;
use phasescope_files::{FileCopy, Vfs};
use phasescope_formats::dbc::{self, Dbc, Kind};
use phasescope_sql::{Column, Key, Place, Schema, Table, Type, Value, quote_name};

use crate::catalog::is_same_name;
use crate::delimited::io_error;
use crate::input::file_name;

const ROWS_PER_INSERT: usize = 500;

/// Characters with which a spreadsheet would take a text for a formula.
pub(crate) const FORMULA_STARTS: [char; 6] = ['=', '+', '-', '@', '\t', '\r'];

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum ExportError {
    #[error("no source has a table named {0}")]
    Unknown(String),
    #[error("{path}: {reason}")]
    Unreadable { path: String, reason: String },
}

/// Writes a header and the rows in key order. NULL is an empty cell, and a text that a
/// spreadsheet would run gets an apostrophe before it, which loading the file takes off again.
pub fn write_csv(table: &Table, out: impl Write) -> io::Result<()> {
    let cell = |value: Value<'_>| match value {
        Value::Null => String::new(),
        Value::Text(text) if is_formula(&text) => format!("'{text}"),
        other => other.to_string(),
    };
    let columns = &table.schema().columns;
    let mut writer = csv::Writer::from_writer(out);
    let mut write = |cells: Vec<String>| writer.write_record(cells).map_err(io_error);
    write(
        columns
            .iter()
            .map(|column| cell(Value::text(&column.name)))
            .collect(),
    )?;
    for row in table.rows() {
        write((0..columns.len()).map(|at| cell(row.get(at))).collect())?;
    }
    writer.flush()
}

fn is_formula(text: &str) -> bool {
    let is_number = text.starts_with('-') && text.parse::<f64>().is_ok_and(f64::is_finite);
    text.trim_start_matches('\'').starts_with(FORMULA_STARTS) && !is_number
}

/// Writes SQL that can be run any number of times. It leaves rows with other keys alone.
pub fn write_sql(table: &Table, mut out: impl Write) -> io::Result<()> {
    let schema = table.schema();
    let name = quote_name(&schema.name);
    writeln!(out, "SET NAMES utf8mb4;")?;
    if schema.columns.iter().any(|column| column.is_auto_increment) {
        writeln!(out, "SET SQL_MODE = 'NO_AUTO_VALUE_ON_ZERO';")?;
    }
    writeln!(out, "\n{}", schema.to_sql())?;
    if schema.identity().is_empty() {
        writeln!(out, "\nDELETE FROM {name};")?;
    }
    let columns: Vec<String> = schema
        .columns
        .iter()
        .map(|column| quote_name(&column.name))
        .collect();
    for (number, row) in table.rows().enumerate() {
        if number % ROWS_PER_INSERT == 0 {
            writeln!(out, "\nREPLACE INTO {name} ({}) VALUES", columns.join(", "))?;
        }
        let values: Vec<String> = (0..columns.len()).map(|at| row.get(at).to_sql()).collect();
        let is_last = (number + 1) % ROWS_PER_INSERT == 0 || number + 1 == table.len();
        writeln!(
            out,
            "({}){}",
            values.join(", "),
            if is_last { ';' } else { ',' }
        )?;
    }
    out.flush()
}

/// The DBC table that `name` stands for, however it is spelled, under that name.
pub(crate) fn client_table(files: &Vfs, name: &str) -> Result<Table, ExportError> {
    let stem = |path: &str| {
        let name = file_name(path);
        let stem = name
            .rsplit_once('.')
            .filter(|(_, tail)| tail.eq_ignore_ascii_case("dbc"));
        stem.map_or(name, |(stem, _)| stem).to_owned()
    };
    let wanted = stem(name);
    // An archive without a listfile holds tables that are not listed.
    let known = dbc::SCHEMAS.iter().map(|schema| schema.name().to_owned());
    let listed = files
        .list_all("DBFilesClient/")
        .into_iter()
        .map(|path| stem(&path));
    let mut names = [wanted.clone()]
        .into_iter()
        .chain(known)
        .chain(listed)
        .filter(|other| is_same_name(other, &wanted));
    let copy = names.find_map(|name| files.winner(&format!("DBFilesClient/{name}.dbc")));
    let copy = copy.ok_or_else(|| ExportError::Unknown(name.to_owned()))?;
    convert(&copy, &wanted, |_| true).map_err(|reason| ExportError::Unreadable {
        path: copy.origin,
        reason,
    })
}

pub(crate) fn client_row(
    files: &Vfs,
    citation: &Citation,
) -> Option<Vec<(String, Option<String>)>> {
    let copies = files.copies(&format!("DBFilesClient/{}", citation.table));
    let copy = copies.iter().find(|copy| copy.origin == citation.file)?;
    let table = convert(copy, &citation.table, |number| number == citation.row).ok()?;
    let row = table.rows().next()?;
    let cells = (0..).zip(&table.schema().columns);
    Some(
        cells
            .map(|(at, column)| (column.name.clone(), Some(row.get(at).to_string())))
            .collect(),
    )
}

/// The records that `is_wanted` accepts by number. Where the layout is not known, fields are numbers.
fn convert(
    copy: &FileCopy<'_>,
    name: &str,
    is_wanted: impl Fn(u32) -> bool,
) -> Result<Table, String> {
    let bytes = copy.read().map_err(|error| error.to_string())?;
    let file = Dbc::parse(&bytes).map_err(|error| error.to_string())?;
    let layout = dbc::schema_for(&copy.path).map(|schema| schema.detect(&file));
    let named = layout
        .transpose()
        .map_err(|error| error.to_string())?
        .map(|layout| layout.columns());
    let columns: Vec<Column> = match &named {
        Some(named) => named
            .iter()
            .map(|column| definition(&column.name, column.kind))
            .collect(),
        None => (0..file.field_count())
            .map(|at| definition(&format!("Field_{at}"), Kind::Unsigned))
            .collect(),
    };
    let width = columns.len();
    let keys = Vec::from_iter(
        columns
            .first()
            .is_some_and(|first| first.name == "ID")
            .then(|| Key::primary(vec![0])),
    );
    let mut table = Table::new(Schema {
        name: name.to_owned(),
        columns,
        keys,
        ..Schema::default()
    });
    for (_, record) in (0..)
        .zip(file.records())
        .filter(|(number, _)| is_wanted(*number))
    {
        let cell = |at: usize| match named.as_ref().map(|named| named[at].value(&record)) {
            Some(dbc::Value::Integer(number)) => Value::Int(number),
            Some(dbc::Value::Float(number)) => {
                Value::Float(if number.is_finite() { number } else { 0.0 })
            }
            Some(other) => Value::text(other.to_string()),
            None => record.u32(at).into(),
        };
        let mut cells: Vec<_> = (0..width).map(|at| (at, cell(at))).collect();
        table
            .put(&mut cells, Place::default())
            .map_err(|error| error.to_string())?;
    }
    Ok(table)
}

pub(crate) fn definition(name: &str, kind: Kind) -> Column {
    let kind = match kind {
        Kind::Unsigned => Type::UNSIGNED,
        Kind::Signed => Type::INT,
        Kind::Float => Type::FLOAT,
        _ => Type::TEXT,
    };
    Column {
        is_nullable: false,
        ..Column::new(name, kind)
    }
}
