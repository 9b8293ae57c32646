//! What is underfoot, as a server would find it.

mod buildings;
mod cache;
mod landing;
mod plot;
mod solid;

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use glam::Vec2;
use phasescope_core::{AreaId, Footing, Ground, MapId, Point, Probe};
use phasescope_files::GameFiles;
use phasescope_formats::dbc::{Client, WmoAreaTable};
use phasescope_mesh::{Note, TileId};

use self::buildings::{Buildings, Floor, Search};
use self::cache::Cache;
use self::plot::Plot;
use crate::map_files::{MapFiles, loaded_maps};
use crate::reader::{GameData, Reader};
use crate::relief::ChunkArea;
use crate::space::Site;

/// How far above a probe a floor may be.
const STEP: f32 = 2.0;
/// About 350 tiles.
const PLOT_BUDGET: usize = 48 << 20;
const GLOBAL_BUILDING_BUDGET: usize = 1 << 20;
const MAX_NOTES: usize = 1000;

/// The ground of all loaded maps. Files are read as they are needed, and about 80 MB of what was
/// read is kept, so many probes are quickest in the order of their tiles.
pub struct Terrain {
    game_data: GameData,
    plots: Cache<(u32, TileId), Option<Plot>>,
    global_buildings: Cache<u32, Option<Site>>,
    buildings: Buildings,
    notes: Mutex<BTreeSet<Note>>,
}

/// The terrain and the buildings at one point.
struct Survey {
    /// The terrain's height, if that is within reach.
    terrain: Option<f32>,
    area: ChunkArea,
    buildings: Search,
}

impl Survey {
    /// The building's floor, if that is what the player stands on.
    fn floor(&self) -> Option<Floor> {
        let is_on_top = |floor: &Floor| self.terrain.is_none_or(|terrain| floor.z > terrain);
        self.buildings.highest.filter(is_on_top)
    }
}

impl Terrain {
    /// Reads nothing yet.
    pub fn new(files: Arc<dyn GameFiles>) -> Self {
        Self {
            game_data: GameData::new(files),
            plots: Cache::new(PLOT_BUDGET),
            global_buildings: Cache::new(GLOBAL_BUILDING_BUDGET),
            buildings: Buildings::new(),
            notes: Mutex::default(),
        }
    }

    /// The maps and terrain swaps that have any ground, ascending, each with its folder in
    /// Map.dbc. That is empty for a map which only a server's tiles name.
    pub fn maps(&self) -> Vec<(MapId, String)> {
        self.errand(|reader| {
            let folder = |id| reader.maps().get(id).map(|map| map.directory.clone());
            let maps = loaded_maps(reader).into_iter();
            maps.map(|id| (MapId(id), folder(id).unwrap_or_default()))
                .collect()
        })
    }

    /// The name that WMOAreaTable gives the room underfoot, such as "Lion's Pride Inn".
    pub fn room_name(&self, probe: Probe<'_>) -> Option<String> {
        self.errand(|reader| {
            let floor = self.survey(reader, probe)?.floor()?;
            let mut names = room_rows(reader, floor).map(|row| &row.name);
            names.find(|name| !name.is_empty()).cloned()
        })
    }

    /// The files that probes so far have needed and found missing or unreadable.
    pub fn notes(&self) -> Vec<Note> {
        self.lock_notes().iter().cloned().collect()
    }

    fn lock_notes(&self) -> MutexGuard<'_, BTreeSet<Note>> {
        self.notes.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn errand<T>(&self, work: impl FnOnce(&Reader) -> T) -> T {
        let reader = self.game_data.reader();
        let outcome = work(&reader);
        for note in reader.into_notes() {
            let mut notes = self.lock_notes();
            if notes.len() < MAX_NOTES {
                notes.insert(note);
            }
        }
        outcome
    }

    fn plot(&self, reader: &Reader, map: u32, tile: TileId) -> Arc<Option<Plot>> {
        self.plots
            .get((map, tile), || Plot::read(reader, map, tile))
    }

    fn survey(&self, reader: &Reader, probe: Probe<'_>) -> Option<Survey> {
        let point = Vec2::new(probe.x, probe.y);
        let tile = TileId::at(point)?;
        let (map, top) = (probe.map.0, probe.z.map_or(f32::INFINITY, |z| z + STEP));
        let read_global = || MapFiles::new(reader, map).global_building();
        if let Some(site) = &*self.global_buildings.get(map, read_global) {
            return Some(Survey {
                terrain: None,
                area: ChunkArea::Unnamed,
                buildings: self.buildings.search(reader, [site], point, top),
            });
        }

        let swaps = probe.visible_maps.iter().map(|swap| swap.0);
        let maps = swaps
            .filter(|&swap| can_swap(reader, swap, map))
            .chain([map]);
        let mut plots = maps.map(|map| self.plot(reader, map, tile));
        let plot = plots.find(|plot| plot.is_some())?;
        let plot = plot.as_ref().as_ref()?;
        let sample = plot.relief.sample(tile, point);
        let wants_buildings = probe.z.is_some() || sample.height.is_none();
        let sites = plot.sites.iter().flatten();
        let sites = sites.filter(|site| wants_buildings && covers(site, point));
        let mut buildings = self.buildings.search(reader, sites, point, top);
        buildings.is_complete &= plot.sites.is_some();
        Some(Survey {
            terrain: sample.height.filter(|&height| height <= top),
            area: sample.area,
            buildings,
        })
    }
}

impl Ground for Terrain {
    /// Follows TrinityCore's `TerrainInfo::GetFullTerrainStatusForPosition`.
    fn probe(&self, probe: Probe<'_>) -> Footing {
        self.errand(|reader| {
            let Some(survey) = self.survey(reader, probe) else {
                return Footing::NotLoaded;
            };
            let floor = survey.floor();
            let room = floor.and_then(|floor| room_rows(reader, floor).next());
            let area = match (room.map_or(0, |row| row.area), survey.area) {
                (area @ 1.., _) | (0, ChunkArea::Named(area)) => area,
                (0, ChunkArea::Unnamed) => reader.maps().get(probe.map.0).map_or(0, |map| map.area),
                (0, ChunkArea::Undecodable) => 0,
            };
            let area = (area != 0).then_some(AreaId(area));
            match floor.map(|floor| floor.z).or(survey.terrain) {
                Some(z) => Footing::Floor { z, area },
                None => Footing::NoFloor {
                    area,
                    buildings_known: survey.buildings.is_complete,
                },
            }
        })
    }

    fn landing(&self, map: MapId) -> Option<Point> {
        let point = self.errand(|reader| self.find_landing(reader, map.0))?;
        Some(Point::new(point.x, point.y, point.z))
    }
}

/// A server only loads the tiles of a swap whose parent in Map.dbc is this map. Tables that cannot
/// say so are given the benefit of the doubt.
fn can_swap(reader: &Reader, swap: u32, map: u32) -> bool {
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

/// The row of the floor's group, then that of its whole building.
fn room_rows<'a>(reader: &Reader<'a>, floor: Floor) -> impl Iterator<Item = &'a WmoAreaTable> {
    const WHOLE_BUILDING: i32 = -1;
    let (building, name_set, group) = floor.room;
    let rooms = reader.rooms();
    let keys = [group, WHOLE_BUILDING].map(|group| (building, name_set, group));
    keys.into_iter().filter_map(move |key| rooms.get(key))
}
