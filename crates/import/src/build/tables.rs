//! The replayed tables, handed row by row to the steps that build a world from them.

use phasescope_core::World;
use phasescope_core::unstable::Schema;
use phasescope_core::world::{FileKind, Origin, Place, Table};
use phasescope_sql::{Column, Row, Value};

use super::Builder;
use super::fields::{Columns, Fields};
use crate::catalog::spec_of;
use crate::client::retail::CLIENT_FILES;
use crate::loaded::describe_key;
use crate::replay::Replay;
use crate::report::{TableReport, WarningKind};

/// How many rows one thread reads at a time.
const PIECE_ROWS: usize = 1024;

/// The replayed tables, and the world that is being built from them.
pub(super) struct Tables<'b> {
    pub builder: &'b mut Builder,
    pub replay: &'b Replay,
}

/// Takes some rows of a table, in their order.
type Take<'a> = &'a mut dyn FnMut(&mut World, &Columns, &[(Row<'_>, Origin)]);

impl Tables<'_> {
    pub fn world(&mut self) -> &mut World {
        &mut self.builder.world
    }

    pub fn columns(&self, name: &str) -> Option<Columns> {
        Columns::new(self.replay.database.table(name)?.schema())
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
    pub fn each(&mut self, name: &str, mut add: impl FnMut(&mut World, Fields<'_>)) {
        self.read_singly(name, &mut add);
    }

    /// The same, for a table that makes up the world's `table`.
    pub fn cover(&mut self, table: Table, name: &str, mut add: impl FnMut(&mut World, Fields<'_>)) {
        let entry = self.read_singly(name, &mut add);
        self.builder
            .covered_by
            .extend(entry.map(|entry| (table, entry)));
    }

    /// The same for a large table. `make` reads its rows on every core, and `add` takes them in order.
    pub fn cover_large<Made: Send>(
        &mut self,
        table: Table,
        name: &str,
        make: impl Fn(&World, &Fields<'_>) -> Made + Sync,
        mut add: impl FnMut(&mut World, Made),
    ) {
        let entry = self.read(name, &mut |world, columns, rows| {
            let pieces = rows
                .chunks(PIECE_ROWS)
                .map(|piece| (piece, columns.clone()));
            let made = phasescope_parallel::map(pieces, |(piece, columns)| {
                Vec::from_iter(
                    piece
                        .iter()
                        .map(|&(row, origin)| make(world, &columns.of(row, origin))),
                )
            });
            made.into_iter().flatten().for_each(|made| add(world, made));
        });
        self.builder
            .covered_by
            .extend(entry.map(|entry| (table, entry)));
    }

    fn read_singly(
        &mut self,
        name: &str,
        add: &mut dyn FnMut(&mut World, Fields<'_>),
    ) -> Option<usize> {
        self.read(name, &mut |world, columns, rows| {
            rows.iter()
                .for_each(|&(row, origin)| add(world, columns.of(row, origin)));
        })
    }

    /// Gives the table's place in the report.
    fn read(&mut self, name: &str, take: Take<'_>) -> Option<usize> {
        let (table, columns) = (self.replay.database.table(name)?, self.columns(name)?);
        let (schema, missing) = (table.schema(), columns.missing());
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
        let (mut rows, mut round) = (table.rows(), Vec::new());
        while let Some(row) = rows.next() {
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
            round.push((row, origin));
            if rows.len() == 0 || round.len() == PIECE_ROWS * 4 * phasescope_parallel::cores() {
                take(world, &columns, &round);
                round.clear();
            }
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
    if value.is_null()
        || matches!(value, Value::Int(0) | Value::Unsigned(0))
        || column.default.as_ref() == Some(&value)
    {
        return false;
    }
    let text = value.to_string();
    let is_default = (column.default.as_ref()).is_some_and(|default| default.to_string() == text);
    !(is_default || text.trim().is_empty() || text.parse() == Ok(0.0))
}
