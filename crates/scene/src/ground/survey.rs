//! The terrain and the buildings at one point, combined as a server combines them.

use glam::Vec2;
use phasescope_core::{AreaDoubt, Probe};
use phasescope_formats::dbc::Client;
use phasescope_mesh::TileId;

use super::Terrain;
use super::buildings::{Floor, Search};
use super::plot::Plot;
use super::vmaps::Column;
use crate::map_files::MapFiles;
use crate::reader::Reader;
use crate::relief::ChunkArea;
use crate::space::Site;

/// How far above a probe a floor may be.
pub(super) const STEP: f32 = 2.0;
/// A server takes a point that is this little under a floor to be on it.
const TOLERANCE: f32 = 0.05;

pub(super) struct Survey {
    /// The terrain's height, at any distance. `None` over a hole, or with no tile.
    pub terrain: Option<f32>,
    /// `None` with no tile.
    pub area: Option<ChunkArea>,
    /// The highest of all that is within reach.
    pub floor: Option<f32>,
    /// The building that the point is in or on.
    pub room: Option<Floor>,
    pub is_from_vmaps: bool,
    /// Whether the map has no terrain by design.
    pub is_whole_map: bool,
    /// Whether every file that could hold a floor here was read.
    pub is_complete: bool,
    /// What was not read, and could hold another room.
    pub unread: Option<AreaDoubt>,
}

impl Terrain {
    pub(super) fn survey(&self, reader: &Reader, probe: Probe<'_>) -> Option<Survey> {
        let (map, point) = (probe.map.0, Vec2::new(probe.x, probe.y));
        let tile = TileId::at(point)?;
        let read_global = || MapFiles::new(reader, map).global_building();
        let global = self.global_buildings.get(map, read_global);

        let swaps = probe.visible_maps.iter().map(|swap| swap.0);
        let swaps: Vec<u32> = swaps.filter(|&swap| can_swap(reader, swap, map)).collect();
        let tiled = swaps.iter().chain([&map]).filter(|_| global.is_none());
        let mut plots = tiled.map(|&map| (map, self.plot(reader, map, tile)));
        let found = plots.find(|(_, plot)| plot.is_some());
        let plot: Option<&Plot> = found.as_ref().and_then(|(_, plot)| plot.as_ref().as_ref());
        let sample = plot.map(|plot| plot.relief.sample(tile, point));
        let terrain = sample.as_ref().and_then(|sample| sample.height);
        let top = probe.z.map_or(f32::INFINITY, |z| z + STEP);
        let bare = || Survey {
            terrain,
            area: sample.as_ref().map(|sample| sample.area),
            floor: terrain.filter(|&height| height <= top),
            room: None,
            is_from_vmaps: false,
            is_whole_map: global.is_some(),
            is_complete: true,
            unread: None,
        };
        if probe.z.is_none() && terrain.is_some() {
            return Some(bare());
        }

        let maps = [map, found.as_ref().map_or(map, |(map, _)| *map)];
        let sole_swap = match swaps[..] {
            [swap] => Some(swap),
            _ => None,
        };
        let (column, unread) = match self
            .vmaps
            .column(reader, maps, sole_swap, point, probe.rules)
        {
            Some(Ok(column)) => (Some(column), AreaDoubt::NoBuildings),
            Some(Err(path)) => (None, AreaDoubt::NoFile(path)),
            None => (None, AreaDoubt::NoBuildings),
        };
        let from_server = column.and_then(|column| {
            let survey = bare().with_vmaps(&column, probe, top);
            // With no terrain, only a room underfoot can tell anything.
            let is_in_room = (survey.room.zip(probe.z)).is_some_and(|(room, z)| z - room.z <= STEP);
            let is_loaded =
                plot.is_some() || is_in_room || column.is_whole_map() && survey.is_complete;
            is_loaded.then_some(survey)
        });
        if from_server
            .as_ref()
            .is_some_and(|survey| survey.unread.is_none())
        {
            return from_server;
        }

        // The client's buildings stand in where the server's are not all there.
        let search = match (&*global, plot.and_then(|plot| plot.sites.as_ref())) {
            (Some(site), _) => self.buildings.search(reader, [site], point, top),
            (None, Some(sites)) => {
                let sites = sites.iter().filter(|site| covers(site, point));
                self.buildings.search(reader, sites, point, top)
            }
            (None, None) => {
                let unsearched = plot.map(|_| Survey {
                    is_complete: false,
                    unread: Some(unread),
                    ..bare()
                });
                return from_server.or(unsearched);
            }
        };
        match from_server {
            Some(partial) if search.missing.is_some() => Some(partial),
            _ => Some(bare().with_client(search)),
        }
    }
}

impl Survey {
    fn with_client(self, search: Search) -> Self {
        let is_on_top = |room: &Floor| self.floor.is_none_or(|terrain| room.z > terrain);
        let room = search.highest.filter(is_on_top);
        Self {
            floor: room.map(|room| room.z).or(self.floor),
            room,
            is_complete: search.missing.is_none(),
            unread: search.missing.map(AreaDoubt::NoFile),
            ..self
        }
    }

    /// The floor follows `Map::GetHeight`, and the room `GetFullTerrainStatusForPosition`.
    fn with_vmaps(self, column: &Column, probe: Probe<'_>, top: f32) -> Self {
        let floor = [self.floor, column.surface(top)]
            .into_iter()
            .flatten()
            .reduce(f32::max);
        let mut survey = Self {
            floor,
            is_from_vmaps: true,
            is_whole_map: self.is_whole_map || column.is_whole_map(),
            is_complete: column.is_complete(top),
            ..self
        };
        let Some(z) = probe.z.or(floor) else {
            return survey;
        };
        survey.room = survey.room_at(column, z);
        // A player who is put a little under a floor comes to stand on it.
        let terrain = survey.terrain.filter(|&height| z >= height - TOLERANCE);
        let below = survey.room.map(|room| room.z).or(terrain);
        if let Some(above) = floor
            && !probe.is_exact
            && above > z
            && below.is_none_or(|below| z - below > above - z)
        {
            survey.room = survey.room_at(column, above);
        }
        survey.unread = (column.missing_building(z)).map(|path| AreaDoubt::NoFile(path.into()));
        survey
    }

    fn room_at(&self, column: &Column, z: f32) -> Option<Floor> {
        let room = column.room(z)?;
        let is_terrain_between =
            (self.terrain).is_some_and(|height| z >= height - TOLERANCE && room.z <= height);
        (z >= room.z - TOLERANCE && !is_terrain_between).then_some(room)
    }
}

/// A server only loads the tiles of a swap whose parent in Map.dbc is this map. Tables that cannot
/// say so are given the benefit of the doubt.
pub(super) fn can_swap(reader: &Reader, swap: u32, map: u32) -> bool {
    let maps = reader.maps();
    let row = maps
        .get(swap)
        .filter(|_| maps.client >= Some(Client::Cataclysm));
    row.is_none_or(|row| row.parent_map == Some(map))
}

fn covers(site: &Site, point: Vec2) -> bool {
    let bounds = site.placement.bounds;
    point.cmpge(bounds.min.truncate()).all() && point.cmple(bounds.max.truncate()).all()
}
