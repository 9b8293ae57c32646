//! The area of a surveyed point, and whether a building that was not read could change it.

use phasescope_core::unstable::AreaLookup;
use phasescope_core::{AreaDoubt, AreaId, Probe};
use phasescope_formats::dbc::WmoAreaTable;

use super::buildings::Floor;
use super::survey::Survey;
use crate::reader::Reader;
use crate::relief::ChunkArea;

/// Within these many yards of a known floor, a point is taken to be in that floor's area.
pub(super) const WELL_ABOVE: f32 = 5.0;
pub(super) const WELL_BELOW: f32 = 2.0;

/// The row of the floor's group, then that of its whole building.
pub(super) fn room_rows<'a>(
    reader: &Reader<'a>,
    floor: Floor,
) -> impl Iterator<Item = &'a WmoAreaTable> {
    const WHOLE_BUILDING: i32 = -1;
    let (building, name_set, group) = floor.room;
    let rooms = reader.rooms();
    let keys = [group, WHOLE_BUILDING].map(|group| (building as u16, name_set as u8, group));
    keys.into_iter().filter_map(move |key| rooms.get(key))
}

impl Survey {
    /// 0 where the files name none.
    pub fn area(&self, reader: &Reader, probe: Probe<'_>) -> u32 {
        match (self.room_area(reader, probe), self.area) {
            (area @ 1.., _) | (0, Some(ChunkArea::Named(area))) => area,
            (0, Some(ChunkArea::Undecodable)) => 0,
            (0, _) => reader.maps().get(probe.map.0).map_or(0, |map| map.area),
        }
    }

    fn room_area(&self, reader: &Reader, probe: Probe<'_>) -> u32 {
        // A server that looks for itself never uses the row of a whole building. A client does.
        let is_exact = self.is_from_vmaps
            || probe
                .rules
                .is_some_and(|rules| rules.behaviour().area == AreaLookup::Position);
        let row = self.room.and_then(|floor| {
            room_rows(reader, floor).find(|row| !is_exact || row.group == floor.room.2)
        });
        row.map_or(0, |row| row.area)
    }

    pub fn doubt(&self, reader: &Reader, probe: Probe<'_>) -> Option<AreaDoubt> {
        let z = probe.z?;
        let (doubt, known_floor) = match self.room {
            Some(_) if reader.rooms().client.is_none() => {
                (AreaDoubt::NoFile("WMOAreaTable.dbc".into()), self.terrain)
            }
            Some(_)
                if !self.is_whole_map
                    && self.area.is_none()
                    && self.room_area(reader, probe) == 0 =>
            {
                return Some(AreaDoubt::NoTerrain);
            }
            Some(room) => (self.unread.clone()?, Some(room.z)),
            None => (self.unread.clone()?, self.terrain),
        };
        let is_near = |floor: f32| (-WELL_BELOW..=WELL_ABOVE).contains(&(z - floor));
        (!known_floor.is_some_and(is_near)).then_some(doubt)
    }
}

/// The ground's own area and those of the map's rooms. Empty if the tables cannot tell.
pub(super) fn possible_areas(reader: &Reader, map: u32, own: u32) -> Vec<AreaId> {
    // Tables that do not know the area cannot speak for its map.
    let is_listed = reader.areas().get(own).is_some_and(|row| row.map == map);
    if !is_listed || reader.rooms().client.is_none() {
        return Vec::new();
    }
    let of_rooms = reader.room_areas().range((map, 0)..=(map, u32::MAX));
    let others = of_rooms.map(|&(_, area)| area).filter(|&area| area != own);
    [own].into_iter().chain(others).map(AreaId).collect()
}
