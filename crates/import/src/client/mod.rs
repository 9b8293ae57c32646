//! The client's tables, as the part of a world that SQL is added to.

mod hotfixes;
mod places;
pub(crate) mod retail;
mod spells;

use std::collections::BTreeMap;

use phasescope_core::World;
use phasescope_core::world::{ClientCopies, Coverage, FileKind, Origin, Place, Table};
use phasescope_files::{FileCopy, Vfs};
use phasescope_formats::{ErrorKind, dbc};
use phasescope_sql::Database;

pub(crate) use self::hotfixes::laid_over;
pub(crate) use self::places::add_difficulty;
pub(crate) use self::spells::{add_effect, amount};
use crate::catalog::{Spec, spec};
use crate::input::warning_kind;
use crate::report::{FileReport, FileRole, Report, TableReport, WarningKind};

type Reader = fn(&mut World, Records<'_>) -> Result<usize, phasescope_formats::Error>;

/// Each table's name, its reader, and whether its losing copies are kept for comparison.
const TABLES: [(&str, Reader, bool); 14] = [
    ("Map.dbc", places::maps, true),
    ("AreaTable.dbc", places::areas, true),
    ("AreaTrigger.dbc", places::triggers, true),
    ("Phase.dbc", places::phases, false),
    ("PhaseXPhaseGroup.dbc", places::groups, false),
    ("WorldSafeLocs.dbc", places::safe_locations, false),
    ("MapDifficulty.dbc", places::difficulties, false),
    ("GameObjectDisplayInfo.dbc", places::object_displays, false),
    ("Spell.dbc", spells::spells, false),
    ("SpellEffect.dbc", spells::spell_effects, false),
    ("SpellDuration.dbc", spells::durations, false),
    ("AreaGroup.dbc", spells::area_groups, false),
    ("SpellCastingRequirements.dbc", spells::requirements, false),
    ("SpellInterrupts.dbc", spells::interrupts, false),
];

/// The client tables that have been read so far.
#[derive(Clone, Default)]
pub(crate) struct ClientTables {
    pub world: World,
    pub report: Report,
    /// A later client's, which the hotfix database is still to be laid over.
    pub later: Database,
    next: usize,
}

impl ClientTables {
    pub fn read(files: &Vfs) -> Self {
        let mut tables = Self::default();
        while !tables.is_complete() {
            tables.read_next(files);
        }
        tables
    }

    pub fn is_complete(&self) -> bool {
        self.next == TABLES.len() + retail::TABLES.len()
    }

    /// Reads one more table, from the first of its copies that is sound.
    pub fn read_next(&mut self, files: &Vfs) {
        let next = self.next;
        self.next += 1;
        if let Some(&(name, reader, keeps_losers)) = TABLES.get(next) {
            return self.read_copies(files, name, keeps_losers, |tables, copy, is_replaced| {
                tables.read_copy(name, copy, reader, is_replaced)
            });
        }
        let (name, table) = retail::TABLES[next - TABLES.len()];
        if let Some(spec) = spec(table) {
            self.read_copies(files, &format!("{name}.db2"), false, |tables, copy, _| {
                tables.read_later(name, spec, copy)
            });
        }
    }

    fn read_copies(
        &mut self,
        files: &Vfs,
        name: &str,
        keeps_losers: bool,
        read: impl Fn(&mut Self, &FileCopy<'_>, bool) -> Result<usize, (WarningKind, String)>,
    ) {
        let mut has_winner = false;
        for copy in files.copies(&format!("DBFilesClient/{name}")) {
            let mut sources = files.reports().iter().rev().map(|source| &source.name);
            let source = sources.find(|source| copy.origin.starts_with(*source));
            let source = source.unwrap_or(&copy.origin);
            let mut report = FileReport::new(source, &copy.origin, FileRole::ClientTable);
            match read(self, &copy, has_winner) {
                Ok(rows) => {
                    report.count(name, rows as u64);
                    has_winner = true;
                }
                Err((kind, reason)) => {
                    report.role = FileRole::Unused;
                    report.warn(kind, None, reason);
                }
            }
            self.report.files.push(report);
            if has_winner && !keeps_losers {
                break;
            }
        }
    }

    fn read_later(
        &mut self,
        name: &str,
        spec: &Spec,
        copy: &FileCopy<'_>,
    ) -> Result<usize, (WarningKind, String)> {
        let bytes = (copy.read()).map_err(|error| refusal(error.is_fault(), error))?;
        let csv = (copy.origin.rsplit_once('/'))
            .map(|(file, _)| file)
            .filter(|file| file.to_ascii_lowercase().ends_with(".csv"));
        let files = &mut self.world.provenance.files;
        let table = retail::read(name, spec, &bytes, csv.is_some(), files.len() as u32)
            .map_err(|error| (warning_kind(&error), error.to_string()))?;
        files.push((csv.unwrap_or(&copy.origin).to_owned(), FileKind::Dbc));
        let rows = table.len();
        self.later.put(table);
        Ok(rows)
    }

    fn read_copy(
        &mut self,
        name: &str,
        copy: &FileCopy<'_>,
        reader: Reader,
        is_replaced: bool,
    ) -> Result<usize, (WarningKind, String)> {
        let bytes = copy
            .read()
            .map_err(|error| refusal(error.is_fault(), error))?;
        let unread = |error: phasescope_formats::Error| {
            refusal(!matches!(error.kind, ErrorKind::Unsupported(_)), error)
        };
        let provenance = &mut self.world.provenance;
        let records = Records {
            bytes: &bytes,
            table: provenance.tables.len() as u32,
            file: provenance.files.len() as u32,
        };
        provenance.tables.push(name.to_owned());
        provenance.files.push((copy.origin.clone(), FileKind::Dbc));
        if !is_replaced {
            let rows = reader(&mut self.world, records).map_err(unread)?;
            self.report.tables.push(TableReport {
                name: name.to_owned(),
                rows,
                partial: None,
            });
            return Ok(rows);
        }
        let mut loser = World::default();
        let rows = reader(&mut loser, records).map_err(unread)?;
        self.world.replaced.push(build!(ClientCopies {
            maps: loser.maps,
            areas: loser.areas,
            triggers: loser.client_triggers,
        }));
        Ok(rows)
    }
}

/// A table of a version that is not read is sound for all that.
fn refusal(is_damaged: bool, reason: impl ToString) -> (WarningKind, String) {
    match is_damaged {
        true => (WarningKind::Unreadable, reason.to_string()),
        false => (WarningKind::Unsupported, reason.to_string()),
    }
}

/// One DBC file, and the numbers under which its rows are cited.
#[derive(Clone, Copy)]
struct Records<'a> {
    bytes: &'a [u8],
    table: u32,
    file: u32,
}

type Read = Result<usize, phasescope_formats::Error>;

impl Records<'_> {
    /// Calls `add` with each row and its origin, and counts them.
    fn each<R: dbc::Row>(self, mut add: impl FnMut(R, Origin)) -> Read {
        let table = dbc::Table::<R>::parse(self.bytes)?;
        for (number, (row, record)) in (0..).zip(table.rows().zip(table.raw().records())) {
            let place = Place {
                file: self.file,
                line: record.u32(0),
            };
            let origin = Origin {
                table: self.table,
                row: number,
                inserted: place,
                changed: place,
            };
            add(row, origin);
        }
        Ok(table.rows().len())
    }
}

fn complete(coverage: &mut BTreeMap<Table, Coverage>, table: Table, rows: usize) -> Read {
    coverage.insert(table, Coverage::Complete);
    Ok(rows)
}
