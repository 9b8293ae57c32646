//! A table's rows as the fields that the catalog names, whatever the core calls its columns.

use std::cell::Cell;
use std::fmt::Display;

use phasescope_core::unstable::Schema;
use phasescope_core::world::{FileKind, Origin, Place, Table};
use phasescope_core::{Location, MapId, Point, SpawnId, SpawnKind, World};
use phasescope_sql::{Column, Row, Value};
use rustc_hash::FxHashMap;

use super::Builder;
use crate::catalog::{Field, spec_of};
use crate::client::retail::CLIENT_FILES;
use crate::loaded::describe_key;
use crate::replay::Replay;
use crate::report::{TableReport, WarningKind};

/// The replayed tables, and the world that is being built from them.
pub(super) struct Tables<'b> {
    pub builder: &'b mut Builder,
    pub replay: &'b Replay,
}

/// Each field of a table, with its column if it has one.
pub(super) struct Columns {
    fields: Vec<(&'static Field, Option<usize>)>,
    by_name: FxHashMap<&'static str, usize>,
    /// The table's other columns.
    others: Vec<(usize, String)>,
    /// What was found for each name, by its address. Every row asks for the same names.
    recent: Box<[Cell<(&'static str, Found)>; RECENT]>,
}

const RECENT: usize = 512;

#[derive(Clone, Copy)]
enum Found {
    Column(usize),
    Default(i64),
    Null,
}

pub(super) struct Fields<'t> {
    columns: &'t Columns,
    row: Row<'t>,
    pub origin: Origin,
}

impl Columns {
    #[inline]
    fn find(&self, name: &'static str) -> Found {
        let place = &self.recent[name.as_ptr().addr() % RECENT];
        match place.get() {
            (known, found) if std::ptr::eq(known, name) => found,
            _ => {
                place.set((name, self.look_up(name)));
                place.get().1
            }
        }
    }

    #[cold]
    fn look_up(&self, name: &str) -> Found {
        let found = self.by_name.get(name).map(|&at| self.fields[at]);
        debug_assert!(found.is_some(), "{name} is not in tables.txt");
        match found {
            Some((_, Some(column))) => Found::Column(column),
            Some((field, None)) if field.kind.is_numeric() => Found::Default(field.default),
            _ => Found::Null,
        }
    }

    pub fn has(&self, name: &'static str) -> bool {
        matches!(self.find(name), Found::Column(_))
    }
}

impl Tables<'_> {
    pub fn world(&mut self) -> &mut World {
        &mut self.builder.world
    }

    pub fn columns(&self, name: &str) -> Option<Columns> {
        let schema = self.replay.database.table(name)?.schema();
        let fields = spec_of(schema)?.fields.iter();
        let names = (0..).zip(schema.columns.iter().map(|column| column.name.clone()));
        Some(Columns {
            others: names
                .filter(|(_, name)| !fields.clone().any(|field| field.is_named(name)))
                .collect(),
            recent: Box::new([const { Cell::new(("", Found::Null)) }; RECENT]),
            by_name: fields.clone().map(Field::name).zip(0..).collect(),
            fields: fields.map(|field| (field, field.column(schema))).collect(),
        })
    }

    /// The server family that the columns point to.
    pub fn schema(&self) -> Option<Schema> {
        let detected = self.builder.world.extras.detected;
        detected.map(|(rules, _)| rules.behaviour().schema)
    }

    /// Whether the table of this name is one of the catalog's variants.
    pub fn is_variant(&self, name: &str) -> bool {
        let spec = self
            .replay
            .database
            .table(name)
            .and_then(|table| spec_of(table.schema()));
        spec.is_some_and(|spec| !spec.telltales.is_empty())
    }

    /// Whether a dump declared the table, and nothing has shown it to lack rows.
    pub fn is_complete(&self, name: &str) -> bool {
        self.replay
            .histories
            .get(name)
            .is_some_and(|history| history.partial.is_none())
    }

    pub fn len(&self, name: &str) -> usize {
        self.replay
            .database
            .table(name)
            .map_or(0, |table| table.len())
    }

    /// Calls `add` with each row of a table, if it is loaded and has the columns that are needed.
    pub fn each(&mut self, name: &str, add: impl FnMut(&mut World, Fields<'_>)) {
        self.read(name, add);
    }

    /// The same, for a table that makes up the world's `table`.
    pub fn cover(&mut self, table: Table, name: &str, add: impl FnMut(&mut World, Fields<'_>)) {
        if let Some(entry) = self.read(name, add) {
            self.builder.covered_by.push((table, entry));
        }
    }

    /// Gives the table's place in the report.
    fn read(&mut self, name: &str, mut add: impl FnMut(&mut World, Fields<'_>)) -> Option<usize> {
        let (table, columns) = (self.replay.database.table(name)?, self.columns(name)?);
        let schema = table.schema();
        let missing = columns
            .fields
            .iter()
            .filter(|(field, column)| field.is_required && column.is_none());
        let missing: Vec<&str> = missing.map(|(field, _)| field.name()).collect();
        if schema.is_assumed
            && table.is_empty()
            && self.replay.histories.get(name)?.partial.is_some()
        {
            return None;
        }
        if !missing.is_empty() {
            let is = match name {
                "phase_area" if schema.column("entry").is_some() => "is ArkCORE's".to_owned(),
                _ => format!("lacks these columns: {}", missing.join(", ")),
            };
            self.unsupported(name, &is);
            return None;
        }
        let Builder {
            world,
            report,
            first_file,
            ..
        } = &mut *self.builder;
        // Some tables are read twice, and their rows keep their origins.
        let known = world
            .provenance
            .tables
            .iter()
            .position(|own| *own == schema.name);
        let number = known.unwrap_or(world.provenance.tables.len()) as u32;
        world
            .provenance
            .tables
            .extend(known.is_none().then(|| schema.name.clone()));
        let spec = spec_of(schema)?;
        let unknown: Vec<_> = (0..)
            .zip(&schema.columns)
            .filter(|(_, column)| known.is_none() && !spec.knows(&column.name))
            .collect();
        for row in table.rows() {
            let place = |place: phasescope_sql::Place| Place {
                file: (place.file.checked_sub(CLIENT_FILES)).unwrap_or(*first_file + place.file),
                line: place.line,
            };
            let written = row.origin();
            let (mut inserted, mut changed) = (place(written.inserted), place(written.changed));
            if world.provenance.files[inserted.file as usize].1 == FileKind::Database {
                let was_changed = changed != inserted;
                inserted.line = world.provenance.keys.len() as u32;
                changed = if was_changed { changed } else { inserted };
                world.provenance.keys.push(describe_key(schema, row));
            }
            let origin = Origin {
                table: number,
                row: row.slot(),
                inserted,
                changed,
            };
            for &(at, column) in &unknown {
                if holds_value(row.get(at), column) {
                    world.unread.add(&column.name, origin);
                }
            }
            add(
                world,
                Fields {
                    columns: &columns,
                    row,
                    origin,
                },
            );
        }
        let partial = self
            .replay
            .histories
            .get(name)
            .and_then(|history| history.partial.clone());
        let entry = report.tables.iter().position(|own| own.name == schema.name);
        Some(entry.unwrap_or_else(|| {
            report.tables.push(TableReport {
                name: schema.name.clone(),
                rows: table.len(),
                partial,
            });
            report.tables.len() - 1
        }))
    }

    /// Warns that a table `is` something that cannot be used.
    pub fn unsupported(&mut self, name: &str, is: &str) {
        let message =
            format!("`{name}` {is}. That schema is not supported, so the table is not used");
        self.warn(name, WarningKind::Unsupported, &message);
    }

    /// Warns at the place where a table was defined.
    pub fn warn(&mut self, name: &str, kind: WarningKind, message: &str) {
        let last_file = self.replay.files.len().saturating_sub(1);
        let (file, line) = self
            .replay
            .histories
            .get(name)
            .map_or((last_file, None), |history| history.defined_at);
        if let Some(report) = self
            .builder
            .report
            .files
            .get_mut(self.builder.first_report + file)
        {
            report.warn(kind, line, message);
        }
    }
}

/// Whether a cell says anything: its column's default, NULL, 0 and an empty text do not.
fn holds_value(value: Value<'_>, column: &Column) -> bool {
    if value.is_null() || column.default.as_ref() == Some(&value) {
        return false;
    }
    let text = value.to_string();
    let is_default = (column.default.as_ref()).is_some_and(|default| default.to_string() == text);
    !(is_default || text.trim().is_empty() || text.parse() == Ok(0.0))
}

impl Fields<'_> {
    pub fn has(&self, name: &'static str) -> bool {
        self.columns.has(name)
    }

    /// The name of one of a run of fields, such as `AreaId3`.
    pub fn nth(&self, stem: &str, suffix: impl Display) -> &'static str {
        let name = format!("{stem}{suffix}");
        let known = self.columns.by_name.get_key_value(&*name);
        debug_assert!(known.is_some(), "{name} is not in tables.txt");
        known.map_or("", |(name, _)| name)
    }

    /// NULL where the field's table has no such field, and its default where it has no column.
    #[inline]
    fn value(&self, name: &'static str) -> Value<'_> {
        match self.columns.find(name) {
            Found::Column(column) => self.row.get(column),
            Found::Default(number) => Value::Int(number),
            Found::Null => Value::Null,
        }
    }

    pub fn i64(&self, name: &'static str) -> i64 {
        match self.value(name) {
            Value::Int(number) => number,
            Value::Unsigned(number) => number.cast_signed(),
            other => other.to_integer() as i64,
        }
    }

    /// Wraps around, as the servers' casts do.
    pub fn u32(&self, name: &'static str) -> u32 {
        self.i64(name) as u32
    }

    pub fn i32(&self, name: &'static str) -> i32 {
        self.i64(name) as i32
    }

    /// Both halves of a mask of 64 bits, the lower first.
    pub fn halves(&self, name: &'static str) -> (u32, u32) {
        let mask = self.i64(name);
        (mask as u32, (mask >> 32) as u32)
    }

    /// The spawn that a column of guids names. A wide guid that no spawn has names none.
    pub fn spawn(&self, world: &World, kind: SpawnKind, name: &'static str) -> SpawnId {
        let guid = self.i64(name);
        let own = u64::try_from(guid).map_or(
            Some(SpawnId {
                kind,
                guid: guid as u32,
            }),
            |guid| world.spawn_id(kind, guid),
        );
        own.unwrap_or(SpawnId {
            kind,
            guid: u32::MAX,
        })
    }

    /// Each column that is no field, with its value as a number.
    pub fn others(&self) -> impl Iterator<Item = (&str, i64)> {
        let others = self.columns.others.iter();
        others.map(|(at, name)| (name.as_str(), self.row.get(*at).to_integer() as i64))
    }

    /// Never infinite, which JSON has no way to write.
    pub fn f32(&self, name: &'static str) -> f32 {
        (self.value(name).to_double() as f32).clamp(f32::MIN, f32::MAX)
    }

    pub fn text(&self, name: &'static str) -> String {
        match self.value(name) {
            Value::Null => String::new(),
            Value::Text(text) => text.into_owned(),
            other => other.to_string(),
        }
    }

    /// The numbers of a list. The servers pass over what is not one.
    pub fn numbers(&self, name: &'static str, separator: char) -> Vec<u32> {
        let list = self.text(name);
        let words = list.split(|letter: char| letter == separator || letter.is_ascii_whitespace());
        words.filter_map(|word| word.parse().ok()).collect()
    }

    pub fn point(&self, names: [&'static str; 3]) -> Point {
        let [x, y, z] = names.map(|name| self.f32(name));
        Point::new(x, y, z)
    }

    /// From the columns that spawns, starts and characters share.
    pub fn location(&self) -> Location {
        Location {
            map: MapId(self.u32("map")),
            point: self.point(["position_x", "position_y", "position_z"]),
            orientation: self.f32("orientation"),
        }
    }
}
