//! A client's table as CSV, such as `AreaTable.csv`, made to stand for the file that it was exported from.

use std::io;
use std::sync::Arc;

use phasescope_files::{Source, SourceFile, Vfs};
use phasescope_formats::dbc::{self, Kind, Layout, Schema};
use phasescope_sql::{Type, Value};

use super::{HEAD_BYTES, Sheet};
use crate::catalog::plain;
use crate::client::retail;
use crate::export::definition;
use crate::input::file_name;

/// Columns that no client up to 4.3.4 has. One file with any shows that all are a later client's.
const LATER_COLUMNS: [&str; 5] = [
    "CosmeticParentMapID",
    "ShapeType",
    "DifficultyID",
    "ItemContext",
    "ModifierTreeID",
];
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

/// The table that a CSV file is named after, as in `Map.dbc.csv`, `Map.11.2.5.csv` or `Map (2).csv`.
fn stem(path: &str) -> Option<String> {
    let name = file_name(path).to_ascii_lowercase();
    let stem = name.strip_suffix(".csv")?.split('.').next()?;
    Some(
        stem.trim_end_matches(|letter: char| !letter.is_alphabetic())
            .to_owned(),
    )
}

fn schema_named(path: &str) -> Option<&'static Schema> {
    dbc::schema_for(&stem(path)?).filter(|schema| !SERVER_TABLES.contains(&schema.name()))
}

fn later_table_named(path: &str) -> Option<&'static str> {
    let stem = stem(path)?;
    let mut names = retail::TABLES.iter().map(|(name, _)| *name);
    names.find(|name| name.eq_ignore_ascii_case(&stem))
}

/// Whether a file is named like a client's table. [`mount`] looks closer.
pub fn is_client_csv(path: &str) -> bool {
    schema_named(path).is_some() || later_table_named(path).is_some()
}

/// Whether [`mount`] took a file for a client's table.
pub(crate) fn is_mounted(files: &Vfs, file: &SourceFile) -> bool {
    let names = [
        schema_named(&file.path).map(|schema| format!("{}.dbc", schema.name())),
        later_table_named(&file.path).map(|name| format!("{name}.db2")),
    ];
    names.into_iter().flatten().any(|name| {
        let origin = format!("{}/{name}", file.path);
        let warnings = files.reports().iter().flat_map(|source| &source.warnings);
        let copies = files.copies(&format!("DBFilesClient/{name}"));
        copies.iter().any(|copy| copy.origin == origin) || { warnings }
            .any(|warning| warning.path == origin)
    })
}

fn head(file: &SourceFile) -> Option<Sheet> {
    let mut bytes = vec![0; file.data.size().min(HEAD_BYTES) as usize];
    file.data.read_at(0, &mut bytes).ok()?;
    Sheet::new(&bytes[..]).ok()
}

/// The game files of `sources`, among them the client tables that they hold as CSV.
pub fn mount(sources: &[Source]) -> Vfs {
    let is_hotfixes =
        |file: &SourceFile| head(file).is_some_and(|sheet| sheet.has("VerifiedBuild"));
    let is_later = sources.iter().flat_map(|source| &source.files).any(|file| {
        let has_mark = |sheet: Sheet| LATER_COLUMNS.iter().any(|column| sheet.has(column));
        later_table_named(&file.path)
            .is_some_and(|name| name == "SpellName" || head(file).is_some_and(has_mark))
    });
    let as_table = |file: &SourceFile| {
        if !is_client_csv(&file.path) || is_hotfixes(file) {
            return None;
        }
        // Those are read as they are, by the names of their columns.
        if let Some(name) = later_table_named(&file.path).filter(|_| is_later) {
            return Some(SourceFile {
                path: format!("{}/{name}.db2", file.path),
                data: file.data.clone(),
            });
        }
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
    let sheet = Sheet::new(&file.read_all().map_err(io::Error::other)?[..])?;
    let (layout, positions) = fitting_layout(schema, &sheet.names)?;
    let (places, columns): (Vec<_>, Vec<_>) = (layout.columns().iter().zip(positions))
        .filter_map(|(column, at)| {
            Some((column.field, (definition(&column.name, column.kind), at?)))
        })
        .unzip();
    let (width, mut fields, mut strings) = (layout.field_count(), Vec::new(), vec![0]);
    sheet.rows(&columns, |values| {
        let start = fields.len();
        fields.resize(start + width, 0);
        for ((value, field), (column, _)) in values.into_iter().zip(&places).zip(&columns) {
            fields[start + field] = match value {
                Value::Text(text) => {
                    let offset = strings.len() as u32;
                    strings.extend(text.bytes().chain([0]));
                    offset
                }
                number if column.kind == Type::FLOAT => (number.to_double() as f32).to_bits(),
                // Exports differ in whether they write a mask or an absent id with a sign.
                number => number.to_double() as i64 as u32,
            };
        }
        Ok(())
    })?;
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
