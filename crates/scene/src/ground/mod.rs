//! What is underfoot, as a server would find it.

mod area;
mod buildings;
mod cache;
mod collider;
mod facts;
mod landing;
mod plot;
mod solid;
mod sounds;
mod survey;
mod vmaps;

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use phasescope_core::{AreaDoubt, AreaId, Footing, Ground, MapId, Point, Probe, Reading};
use phasescope_files::GameFiles;
use phasescope_mesh::{Note, TileId};

use self::area::{possible_areas, room_rows};
use self::buildings::Buildings;
use self::cache::Cache;
use self::facts::Facts;
pub use self::facts::{GroundSummary, Recorder};
use self::plot::Plot;
pub use self::sounds::{Sound, Sounds};
use self::vmaps::Vmaps;
use crate::map_files::loaded_maps;
use crate::reader::{GameData, Reader};
use crate::space::Site;

/// About 350 tiles.
const PLOT_BUDGET: usize = 48 << 20;
const GLOBAL_BUILDING_BUDGET: usize = 1 << 20;
const MAX_NOTES: usize = 1000;

/// The ground of all loaded maps. Files are read as they are needed, and about 80 MB of what was
/// read is kept, and as much again of vmaps, so many probes are quickest in the order of their
/// tiles.
pub struct Terrain {
    game_data: GameData,
    plots: Cache<(u32, TileId), Option<Plot>>,
    global_buildings: Cache<u32, Option<Site>>,
    buildings: Buildings,
    vmaps: Vmaps,
    /// For what the map files do not cover.
    facts: OnceLock<Option<Facts>>,
    notes: Mutex<BTreeSet<Note>>,
}

impl Terrain {
    /// Reads nothing yet.
    pub fn new(files: Arc<dyn GameFiles>) -> Self {
        Self {
            game_data: GameData::new(files),
            plots: Cache::new(PLOT_BUDGET),
            global_buildings: Cache::new(GLOBAL_BUILDING_BUDGET),
            buildings: Buildings::new(),
            vmaps: Vmaps::new(),
            facts: OnceLock::new(),
            notes: Mutex::default(),
        }
    }

    /// The maps and terrain swaps that have any ground, ascending, each with its folder in
    /// Map.dbc. That is empty for a map which only a server's tiles name.
    pub fn maps(&self) -> Vec<(MapId, String)> {
        self.errand(|reader| {
            let folder = |id| reader.maps().get(id).map(|map| map.directory.clone());
            let mut maps = loaded_maps(reader);
            maps.extend(self.facts(reader).into_iter().flat_map(Facts::maps));
            maps.into_iter()
                .map(|id| (MapId(id), folder(id).unwrap_or_default()))
                .collect()
        })
    }

    /// The name that WMOAreaTable gives the room underfoot, such as "Lion's Pride Inn".
    pub fn room_name(&self, probe: Probe<'_>) -> Option<String> {
        self.errand(|reader| {
            let floor = self.survey(reader, probe)?.room?;
            let mut names = room_rows(reader, floor).map(|row| &row.name);
            names.find(|name| !name.is_empty()).cloned()
        })
    }

    /// What is heard in `area`, in the room that is underfoot.
    pub fn sounds(&self, probe: Probe<'_>, area: AreaId) -> Sounds {
        self.errand(|reader| {
            let room = self.survey(reader, probe).and_then(|survey| survey.room);
            sounds::at(reader, room, area.0)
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

    fn facts(&self, reader: &Reader) -> Option<&Facts> {
        self.facts.get_or_init(|| Facts::open(reader)).as_ref()
    }

    fn plot(&self, reader: &Reader, map: u32, tile: TileId) -> Arc<Option<Plot>> {
        self.plots
            .get((map, tile), || Plot::read(reader, map, tile))
    }
}

impl Ground for Terrain {
    fn probe(&self, probe: Probe<'_>) -> Footing {
        self.read(probe).footing
    }

    fn read(&self, probe: Probe<'_>) -> Reading {
        self.errand(|reader| {
            let Some(survey) = self.survey(reader, probe) else {
                return match self.facts(reader) {
                    Some(facts) => facts.read(reader, probe),
                    None => Reading::new(Footing::NotLoaded, None),
                };
            };
            let area = Some(AreaId(survey.area(reader, probe))).filter(|area| area.0 != 0);
            let footing = match survey.floor {
                Some(z) => Footing::Floor { z, area },
                None => Footing::NoFloor {
                    area,
                    buildings_known: survey.is_complete,
                },
            };
            let mut reading = Reading::new(footing, survey.doubt(reader, probe));
            if let (Some(AreaDoubt::NoBuildings | AreaDoubt::NoFile(_)), Some(own)) =
                (&reading.doubt, area)
            {
                match possible_areas(reader, probe.map.0, own.0) {
                    sole if sole.len() == 1 => reading.doubt = None,
                    areas => reading.possible_areas = areas,
                }
            }
            reading
        })
    }

    fn landing(&self, map: MapId) -> Option<Point> {
        let point = self.errand(|reader| self.find_landing(reader, map.0))?;
        Some(Point::new(point.x, point.y, point.z))
    }
}
