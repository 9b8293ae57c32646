//! The client's tables, as the part of a world that SQL is added to.

use std::collections::BTreeMap;

use phasescope_core::world::{
    Area, ClientCopies, Coverage, Effect, FileKind, GroupMember, Map, NamedLocation, Origin, Phase,
    Place, Table, Trigger,
};
use phasescope_core::{AreaId, GroupId, MapId, PhaseId, Point, SpellId, TriggerId, World};
use phasescope_files::{FileCopy, Vfs};
use phasescope_formats::dbc;

use crate::report::{FileReport, FileRole, Report, TableReport, WarningKind};

type Reader = fn(&mut World, Records<'_>) -> Result<usize, phasescope_formats::Error>;

/// Each table's name, its reader, and whether its losing copies are kept for comparison.
const TABLES: [(&str, Reader, bool); 8] = [
    ("Map.dbc", maps, true),
    ("AreaTable.dbc", areas, true),
    ("AreaTrigger.dbc", triggers, true),
    ("Phase.dbc", phases, false),
    ("PhaseXPhaseGroup.dbc", groups, false),
    ("WorldSafeLocs.dbc", safe_locations, false),
    ("Spell.dbc", spells, false),
    ("SpellEffect.dbc", spell_effects, false),
];

/// The client tables that have been read so far.
#[derive(Clone, Default)]
pub(crate) struct ClientTables {
    pub world: World,
    pub report: Report,
    next: usize,
}

impl ClientTables {
    pub fn is_complete(&self) -> bool {
        self.next == TABLES.len()
    }

    /// Reads one more table, from the first of its copies that is sound.
    pub fn read_next(&mut self, files: &Vfs) {
        let (name, reader, keeps_losers) = TABLES[self.next];
        self.next += 1;
        let mut has_winner = false;
        for copy in files.copies(&format!("DBFilesClient/{name}")) {
            let mut sources = files.reports().iter().rev().map(|source| &source.name);
            let source = sources.find(|source| copy.origin.starts_with(*source));
            let source = source.unwrap_or(&copy.origin);
            let mut report = FileReport::new(source, &copy.origin, FileRole::ClientTable);
            match self.read_copy(name, &copy, reader, has_winner) {
                Ok(rows) => {
                    report.count(name, rows as u64);
                    has_winner = true;
                }
                Err(reason) => {
                    report.role = FileRole::Unused;
                    report.warn(WarningKind::Unreadable, None, reason);
                }
            }
            self.report.files.push(report);
            if has_winner && !keeps_losers {
                break;
            }
        }
    }

    fn read_copy(
        &mut self,
        name: &str,
        copy: &FileCopy<'_>,
        reader: Reader,
        is_replaced: bool,
    ) -> Result<usize, String> {
        let bytes = copy.read().map_err(|error| error.to_string())?;
        let provenance = &mut self.world.provenance;
        let records = Records {
            bytes: &bytes,
            table: provenance.tables.len() as u32,
            file: provenance.files.len() as u32,
        };
        provenance.tables.push(name.to_owned());
        provenance.files.push((copy.origin.clone(), FileKind::Dbc));
        if !is_replaced {
            let rows = reader(&mut self.world, records).map_err(|error| error.to_string())?;
            self.report.tables.push(TableReport {
                name: name.to_owned(),
                rows,
                partial: None,
            });
            return Ok(rows);
        }
        let mut loser = World::default();
        let rows = reader(&mut loser, records).map_err(|error| error.to_string())?;
        self.world.replaced.push(build!(ClientCopies {
            maps: loser.maps,
            areas: loser.areas,
            triggers: loser.client_triggers,
        }));
        Ok(rows)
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

fn point([x, y, z]: [f32; 3]) -> Point {
    Point::new(x, y, z)
}

fn maps(world: &mut World, records: Records<'_>) -> Read {
    let rows = records.each(|row: dbc::Map, origin| {
        let map = build!(Map {
            name: row.name,
            instance_type: row.instance_type,
            area: AreaId(row.area),
            parent: row.parent_map.map(MapId),
            origin: origin,
        });
        world.maps.insert(MapId(row.id), map);
    })?;
    complete(&mut world.coverage, Table::Maps, rows)
}

fn areas(world: &mut World, records: Records<'_>) -> Read {
    let rows = records.each(|row: dbc::AreaTable, origin| {
        world.areas.push(build!(Area {
            id: AreaId(row.id),
            map: MapId(row.map),
            parent: AreaId(row.parent),
            name: row.name,
            origin: origin,
        }));
    })?;
    complete(&mut world.coverage, Table::Areas, rows)
}

fn triggers(world: &mut World, records: Records<'_>) -> Read {
    let rows = records.each(|row: dbc::AreaTrigger, origin| {
        world.client_triggers.push(build!(Trigger {
            id: TriggerId(row.id),
            map: MapId(row.map),
            centre: point(row.position),
            radius: row.radius,
            size: [row.box_length, row.box_width, row.box_height],
            yaw: row.box_yaw,
            use_flags: row.phase_use_flags,
            phase: PhaseId(row.phase),
            group: GroupId(row.phase_group),
            origin: origin,
        }));
    })?;
    complete(&mut world.coverage, Table::ClientTriggers, rows)
}

fn phases(world: &mut World, records: Records<'_>) -> Read {
    let rows = records.each(|row: dbc::Phase, origin| {
        let phase = build!(Phase {
            name: row.name,
            flags: row.flags,
            origin: origin,
        });
        world.phases.insert(PhaseId(row.id), phase);
    })?;
    complete(&mut world.coverage, Table::Phases, rows)
}

fn groups(world: &mut World, records: Records<'_>) -> Read {
    let rows = records.each(|row: dbc::PhaseXPhaseGroup, origin| {
        world.client_groups.push(build!(GroupMember {
            group: GroupId(row.group),
            phase: PhaseId(row.phase),
            origin: origin,
        }));
    })?;
    complete(&mut world.coverage, Table::ClientGroups, rows)
}

fn safe_locations(world: &mut World, records: Records<'_>) -> Read {
    records.each(|row: dbc::WorldSafeLocs, origin| {
        let mut place = build!(NamedLocation {
            name: row.name,
            origin: origin,
        });
        place.location.map = MapId(row.map);
        place.location.point = point(row.position);
        world.safe_locations.push(place);
    })
}

/// The strength of an effect whose die, if it has one, shows 1.
pub(crate) fn amount(base_points: i32, die_sides: i32) -> i32 {
    base_points.saturating_add((die_sides != 0).into())
}

fn spells(world: &mut World, records: Records<'_>) -> Read {
    let rows = records.each(|row: dbc::Spell, origin| {
        let spell = world.spells.entry(SpellId(row.id)).or_default();
        spell.name = row.name;
        let slots = (0..3).filter(|&slot| row.effect[slot] != 0);
        spell.effects.extend(slots.map(|slot| {
            build!(Effect {
                index: slot as u32,
                effect: row.effect[slot],
                aura: row.aura[slot],
                amount: amount(row.base_points[slot], row.die_sides[slot]),
                misc: [row.misc_a[slot], row.misc_b[slot]],
                trigger_spell: SpellId(row.triggered_spell[slot]),
                origin: origin,
            })
        }));
    })?;
    if dbc::Table::<dbc::Spell>::parse(records.bytes)?.client() < dbc::Client::Cataclysm {
        complete(&mut world.coverage, Table::SpellEffects, rows)?;
    }
    complete(&mut world.coverage, Table::Spells, rows)
}

fn spell_effects(world: &mut World, records: Records<'_>) -> Read {
    let rows = records.each(|row: dbc::SpellEffect, origin| {
        let misread = [row.radius_max_index, row.real_points_per_level.to_bits()];
        let effect = build!(Effect {
            index: row.index,
            effect: row.effect,
            aura: row.aura,
            amount: amount(row.base_points, row.die_sides),
            misc: [row.misc_a, row.misc_b],
            misread_misc: misread.map(u32::cast_signed),
            trigger_spell: SpellId(row.triggered_spell),
            origin: origin,
        });
        add_effect(world, SpellId(row.spell), effect);
    })?;
    complete(&mut world.coverage, Table::SpellEffects, rows)
}

/// Keeps a spell's effects in order of index, and a later one after the one it replaces.
pub(crate) fn add_effect(world: &mut World, spell: SpellId, effect: Effect) {
    let effects = &mut world.spells.entry(spell).or_default().effects;
    let position = effects.partition_point(|other| other.index <= effect.index);
    effects.insert(position, effect);
}
