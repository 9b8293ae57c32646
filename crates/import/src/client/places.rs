//! The client's tables of maps, areas, phases and triggers.

use phasescope_core::world::{Area, GroupMember, Map, NamedLocation, Phase, Table, Trigger};
use phasescope_core::{AreaId, GroupId, MapId, PhaseId, Point, TriggerId, World};
use phasescope_formats::dbc;

use super::{Read, Records, complete};

fn point([x, y, z]: [f32; 3]) -> Point {
    Point::new(x, y, z)
}

pub(super) fn maps(world: &mut World, records: Records<'_>) -> Read {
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

pub(super) fn areas(world: &mut World, records: Records<'_>) -> Read {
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

pub(super) fn triggers(world: &mut World, records: Records<'_>) -> Read {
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

pub(super) fn phases(world: &mut World, records: Records<'_>) -> Read {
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

pub(super) fn groups(world: &mut World, records: Records<'_>) -> Read {
    let rows = records.each(|row: dbc::PhaseXPhaseGroup, origin| {
        world.client_groups.push(build!(GroupMember {
            group: GroupId(row.group),
            phase: PhaseId(row.phase),
            origin: origin,
        }));
    })?;
    complete(&mut world.coverage, Table::ClientGroups, rows)
}

pub(super) fn safe_locations(world: &mut World, records: Records<'_>) -> Read {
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

pub(super) fn difficulties(world: &mut World, records: Records<'_>) -> Read {
    let rows = records
        .each(|row: dbc::MapDifficulty, _| add_difficulty(world, MapId(row.map), row.difficulty))?;
    complete(&mut world.coverage, Table::Difficulties, rows)
}

pub(crate) fn add_difficulty(world: &mut World, map: MapId, difficulty: u32) {
    *world.difficulties.entry(map).or_default() |= 1_u32.checked_shl(difficulty).unwrap_or(0);
}

pub(super) fn object_displays(world: &mut World, records: Records<'_>) -> Read {
    let rows = records.each(|row: dbc::GameObjectDisplayInfo, _| {
        world.object_displays.insert(row.id);
    })?;
    complete(&mut world.coverage, Table::ObjectDisplays, rows)
}
