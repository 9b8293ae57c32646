//! A client's table as CSV, such as `AreaTable.csv`, made into the DBC file that it was exported from.

use std::io::{self, Cursor, Read};
use std::sync::Arc;

use csv::ByteRecord;
use encoding_rs_io::DecodeReaderBytesBuilder;
use phasescope_files::{Source, SourceFile, Vfs};
use phasescope_formats::dbc::{self, Kind, Layout, Schema};
use phasescope_sql::Value;

use super::records::Records;
use super::{CUT_ROW, HEAD_BYTES, cell, decimal_mark, header};
use crate::catalog::{is_same_name, plain};
use crate::export::definition;
use crate::input::file_name;

/// Servers have these as tables of their own, under the same name and with the same columns.
const SERVER_TABLES: [&str; 2] = ["AreaTrigger", "PhaseXPhaseGroup"];
/// Beside names, the columns that no verdict rests on, which an export may lack.
const OPTIONAL: [&str; 12] = [
    "AmbienceID",
    "AreaBit",
    "AreaTable.Flags",
    "CorpseMapID",
    "Corpse_0",
    "Corpse_1",
    "EffectRadiusMaxIndex",
    "EffectRealPointsPerLevel",
    "IntroSound",
    "LoadingScreenID",
    "Map.AreaTableID",
    "ZoneMusic",
];

/// The client's table that a CSV file is named after, as in `Map.dbc.csv` or `Map (2).csv`.
fn schema_named(path: &str) -> Option<&'static Schema> {
    let name = file_name(path).to_ascii_lowercase();
    let stem = name.strip_suffix(".csv")?.split('.').next()?;
    let schema = dbc::schema_for(stem.trim_end_matches(|letter: char| !letter.is_alphabetic()))?;
    (!SERVER_TABLES.contains(&schema.name())).then_some(schema)
}

pub fn is_client_csv(path: &str) -> bool {
    schema_named(path).is_some()
}

/// The game files of `sources`, among them the client tables that they hold as CSV.
pub fn mount(sources: &[Source]) -> Vfs {
    let as_table = |file: &SourceFile| {
        let schema = schema_named(&file.path)?;
        let path = format!("{}/{}.dbc", file.path, schema.name());
        Some(match convert(file, schema) {
            Ok(bytes) => SourceFile {
                path,
                data: Arc::new(bytes),
            },
            Err(error) => SourceFile::unreadable(path, error),
        })
    };
    let mut sources = sources.to_vec();
    for source in &mut sources {
        let tables = Vec::from_iter(source.files.iter().filter_map(as_table));
        source.files.extend(tables);
    }
    Vfs::mount(&sources)
}

fn convert(file: &SourceFile, schema: &'static Schema) -> io::Result<Vec<u8>> {
    let (stored, mut text) = (file.read_all().map_err(io::Error::other)?, Vec::new());
    let mut decoder = DecodeReaderBytesBuilder::new();
    let mut decoded = decoder
        .utf8_passthru(true)
        .strip_bom(true)
        .build(&stored[..]);
    decoded.read_to_end(&mut text)?;
    let is_header = |names: &[String]| names.iter().any(|name| is_same_name(name, "ID"));
    let (separator, skipped, names) = (header::first_rows(&text).into_iter())
        .filter(|(_, _, names)| is_header(names))
        .max_by_key(|(_, records, names)| (names.len(), std::cmp::Reverse(*records)))
        .ok_or_else(|| io::Error::other("it has no header with an ID column"))?;
    let (layout, positions) = fitting_layout(schema, &names)?;
    let columns = layout.columns();
    let columns = Vec::from_iter((columns.iter().zip(positions)).filter_map(|(column, at)| {
        Some((column.field, definition(&column.name, column.kind), at?))
    }));

    let is_number = |position| {
        (columns.iter()).any(|(_, column, at)| *at == position && column.kind.is_numeric())
    };
    let mark = decimal_mark(
        &text[..text.len().min(HEAD_BYTES as usize)],
        separator,
        is_number,
    );
    let mut records = Records::new(Box::new(Cursor::new(text)), separator);
    let (mut record, mut fields, mut strings) = (ByteRecord::new(), Vec::new(), vec![0]);
    while let Some(line) = records.next(&mut record)? {
        let refuse = |reason: &str| io::Error::other(format!("line {line}: {reason}"));
        if records.count() <= skipped as u64 || !header::is_data(&record, &names) {
            continue;
        }
        if records.has_open_quote() || records.is_unterminated() && record.len() < names.len() {
            return Err(refuse(CUT_ROW));
        }
        let start = fields.len();
        fields.resize(start + layout.field_count(), 0);
        for (field, column, at) in &columns {
            let text = String::from_utf8_lossy(record.get(*at).unwrap_or_default());
            let value = cell::value(&text, column, mark).map_err(|reason| refuse(&reason))?;
            fields[start + field] = match value {
                None | Some(Value::Null) if column.kind.is_numeric() => {
                    return Err(refuse(&format!("column '{}' is empty", column.name)));
                }
                None | Some(Value::Null) => 0,
                Some(Value::Text(text)) => {
                    let offset = strings.len() as u32;
                    strings.extend(text.bytes().chain([0]));
                    offset
                }
                Some(number) if column.kind == phasescope_sql::Type::FLOAT => {
                    (number.to_double() as f32).to_bits()
                }
                // Exports differ in whether they write a mask or an absent id with a sign.
                Some(number) => number.to_double() as i64 as u32,
            };
        }
    }
    let width = layout.field_count();
    let sizes = [fields.len() / width, width, 4 * width, strings.len()].map(|size| size as u32);
    let numbers = sizes
        .iter()
        .chain(&fields)
        .flat_map(|word| word.to_le_bytes());
    Ok(b"WDBC"
        .iter()
        .copied()
        .chain(numbers)
        .chain(strings)
        .collect())
}

/// The newest layout whose columns the header has, and where it has each.
fn fitting_layout(
    schema: &'static Schema,
    names: &[String],
) -> io::Result<(Layout, Vec<Option<usize>>)> {
    let names = Vec::from_iter(names.iter().map(|name| String::from_iter(plain(name))));
    let place = |name: &str| names.iter().position(|other| other.chars().eq(plain(name)));
    let position = |name: &str| match name
        .rsplit_once('_')
        .map(|(stem, at)| (stem, at.parse::<u8>()))
    {
        // Some tools count the parts of an array from 1.
        Some((stem, Ok(at))) if place(&format!("{stem}0")).is_none() => {
            place(&format!("{stem}{}", at + 1))
        }
        _ => ["", "0", "enUS"]
            .iter()
            .find_map(|end| place(&format!("{name}{end}"))),
    };
    let is_optional = |column: &dbc::Column| {
        matches!(column.kind, Kind::Text | Kind::LocalizedText)
            || OPTIONAL.contains(&&*column.name)
            || OPTIONAL.contains(&&*format!("{}.{}", schema.name(), column.name))
    };
    let fits = schema.layouts().map(|layout| {
        let mut columns = layout.columns();
        let positions = columns
            .iter()
            .map(|column| position(&column.name))
            .collect();
        columns.retain(|column| !is_optional(column) && position(&column.name).is_none());
        (columns, layout, positions)
    });
    let best = fits.max_by_key(|(missing, ..)| std::cmp::Reverse(missing.len()));
    let (missing, layout, positions) = best.ok_or(io::ErrorKind::InvalidData)?;
    let missing = Vec::from_iter(missing.iter().map(|column| &*column.name)).join(", ");
    match missing.is_empty() {
        true => Ok((layout, positions)),
        false => Err(io::Error::other(format!(
            "its header lacks these columns: {missing}"
        ))),
    }
}
