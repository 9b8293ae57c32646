//! Finds a CSV file's separator, its header and its table.

use csv::{ByteRecord, ReaderBuilder};
use phasescope_sql::Database;

use crate::catalog::{SPECS, Spec, plain};
use crate::input::unpacked_name;

const SEPARATORS: [u8; 4] = [b',', b';', b'\t', b'|'];
/// How many rows may come before the header.
const TITLE_ROWS: usize = 30;

pub(super) struct Header {
    pub spec: &'static Spec,
    pub separator: u8,
    pub names: Vec<String>,
    /// How many records come before the first row of data.
    pub records: usize,
}

pub(super) fn reader(separator: u8) -> ReaderBuilder {
    let mut builder = ReaderBuilder::new();
    builder
        .delimiter(separator)
        .has_headers(false)
        .flexible(true);
    builder
}

pub(super) fn cells(record: &ByteRecord) -> Vec<String> {
    let cell = |bytes| {
        String::from_utf8_lossy(bytes)
            .trim()
            .trim_matches(['"', '`', '\u{FEFF}'])
            .to_owned()
    };
    record.iter().map(cell).collect()
}

/// The table that a file is named after, as in `world.creature.csv` or `Phase Area (2).csv`.
pub(crate) fn table_named(path: &str) -> Option<&'static Spec> {
    let name = unpacked_name(path);
    let stem = name.rsplit_once('.').map_or(&*name, |(stem, _)| stem);
    let words: Vec<&str> = stem
        .split(|letter: char| !letter.is_ascii_alphabetic())
        .filter(|word| !word.is_empty())
        .collect();
    let ends_name = |spec: &&Spec| {
        (0..words.len()).any(|from| plain(&words[from..].concat()).eq(plain(spec.name)))
    };
    // `area_trigger` and `areatrigger` are two tables.
    let rank = |spec: &&Spec| (plain(spec.name).count(), stem.contains(spec.name));
    SPECS.iter().filter(ends_name).max_by_key(rank)
}

/// Whether a file whose name does not tell starts like a table that is used.
pub(crate) fn is_table(path: &str, head: &str) -> bool {
    find(path, head.as_bytes(), &Database::default()).is_ok()
}

/// How well a row serves as the header of one table.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Fit {
    has_required: bool,
    fields: usize,
}

fn fit(spec: &Spec, names: &[String], database: &Database) -> Fit {
    // Rows for a table that is loaded need only say which of its rows they change.
    let is_loaded = database
        .table(spec.name)
        .is_some_and(|table| !table.is_empty());
    let mut fit = Fit {
        has_required: true,
        fields: 0,
    };
    for field in &spec.fields {
        match field.find(names.iter().map(String::as_str)) {
            Some(_) => fit.fields += 1,
            None => {
                fit.has_required &=
                    !(field.counts_up || field.is_required && (field.is_key || !is_loaded))
            }
        }
    }
    fit
}

/// Each row that may be the header, under each separator, with its number.
pub(super) fn first_rows(head: &[u8]) -> Vec<(u8, usize, Vec<String>)> {
    let mut rows = Vec::new();
    for separator in SEPARATORS {
        let records = reader(separator)
            .from_reader(head)
            .into_byte_records()
            .map_while(Result::ok);
        rows.extend(
            (1..=TITLE_ROWS)
                .zip(records)
                .map(|(records, record)| (separator, records, cells(&record))),
        );
    }
    rows.retain(|(_, _, names)| names.len() <= phasescope_sql::limits::COLUMNS);
    rows
}

/// Whether a record after the header is no empty row, remark or repetition of the header.
pub(super) fn is_data(record: &ByteRecord, names: &[String]) -> bool {
    let mut filled = record.iter().map(<[u8]>::trim_ascii);
    filled.find(|cell| !cell.is_empty()).is_some_and(|cell| {
        // A spreadsheet's `#N/A` or `#REF!` stands where a value was.
        let is_error =
            cell == b"#N/A" || !cell.contains(&b' ') && cell.ends_with(b"!") || cell == b"#NAME?";
        let is_remark = cell.starts_with(b"#") && !is_error;
        cell.iter().all(u8::is_ascii_digit) || !is_remark && cells(record) != names
    })
}

/// The header among the first rows of `head`, or what is wrong with the file.
pub(super) fn find(path: &str, head: &[u8], database: &Database) -> Result<Header, String> {
    if head.contains(&0) {
        return Err("it is not text that can be read; save it as CSV in UTF-8".to_owned());
    }
    let rows = first_rows(head);
    let best = |spec: &'static Spec| {
        let fits = rows
            .iter()
            .rev()
            .map(|row| (fit(spec, &row.2, database), row));
        let (fit, (separator, records, names)) = fits.max_by_key(|(fit, _)| *fit)?;
        Some((
            fit,
            Header {
                spec,
                separator: *separator,
                names: names.clone(),
                records: *records,
            },
        ))
    };
    if let Some((fit, header)) = table_named(path).and_then(best) {
        return match fit.fields {
            1.. if fit.has_required => Ok(header),
            0 | 1 if starts_with_data(&rows) => headless(header.spec, &rows, database),
            _ => Err(missing_columns(&header)),
        };
    }
    let mut candidates: Vec<_> = SPECS.iter().filter_map(best).collect();
    // Other tables share a few column names with these, so most of the header must be known.
    candidates.retain(|(fit, header)| {
        let columns = header.names.iter().filter(|name| !name.is_empty()).count();
        fit.has_required && fit.fields >= (columns * 2).div_ceil(3).clamp(2, 7)
    });
    let most = candidates.iter().map(|(fit, _)| fit.fields).max();
    candidates.retain(|(fit, _)| Some(fit.fields) == most);
    let names: Vec<&str> = candidates
        .iter()
        .map(|(_, header)| header.spec.name)
        .collect();
    match candidates.pop() {
        Some((_, header)) if candidates.is_empty() => Ok(header),
        Some(_) => Err(format!(
            "its columns fit {}; name the file after its table",
            names.join(" and ")
        )),
        None => Err(
            "neither its name nor its header is that of a table that is used, such as creature.csv"
                .to_owned(),
        ),
    }
}

type Rows = [(u8, usize, Vec<String>)];

/// Whether the file starts with a number, as no header does.
fn starts_with_data(rows: &Rows) -> bool {
    rows.iter().any(|(_, records, cells)| {
        *records == 1 && cells.len() > 1 && cells[0].parse::<f64>().is_ok()
    })
}

/// A file with no header has the loaded table's columns, or the usual ones.
fn headless(spec: &'static Spec, rows: &Rows, database: &Database) -> Result<Header, String> {
    let declared = database
        .table(spec.name)
        .map(|table| table.schema())
        .filter(|schema| !schema.is_assumed);
    let mut first_rows = rows.iter().filter(|(_, records, _)| *records == 1);
    let header = first_rows.find_map(|(separator, _, cells)| {
        let names = match declared {
            Some(schema) if schema.columns.len() == cells.len() => schema
                .columns
                .iter()
                .map(|column| column.name.clone())
                .collect(),
            _ => spec.layout(cells.len())?,
        };
        Some(Header {
            spec,
            separator: *separator,
            names,
            records: 0,
        })
    });
    header.ok_or_else(|| format!("it has no header, and cores order the columns of `{}` differently; export it with column names", spec.name))
}

fn missing_columns(Header { spec, names, .. }: &Header) -> String {
    let fields = spec
        .fields
        .iter()
        .filter(|field| field.is_required || field.counts_up);
    let missing = fields.filter(|field| field.find(names.iter().map(String::as_str)).is_none());
    let missing: Vec<&str> = missing.map(|field| field.name()).collect();
    format!(
        "it has no header with these columns of `{}`: {}",
        spec.name,
        missing.join(", ")
    )
}
