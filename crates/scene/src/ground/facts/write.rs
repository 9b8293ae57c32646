//! Boils the map files down to a [`Record`].

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use glam::Vec3;
use phasescope_core::{Footing, Ground, MapId, Point, Probe, Reading, Rules};
use phasescope_mesh::{Bounds, TileId};

use super::Facts;
use super::coder::{Tally, Writer};
use super::record::{Answer, Building, Floor, Record, Tile, TileTerrain};
use super::sketch::{CONTEXTS, Sketch};
use crate::Terrain;
use crate::ground::survey::STEP;
use crate::map_files::{Layout, MapFiles, loaded_maps};
use crate::reader::Reader;
use crate::relief::Relief;
use crate::space::Site;
use crate::vmap_files::{Fixture, VmapFiles, maps_with_trees};

/// The ground of a [`Terrain`], which remembers what it is asked so that the facts answer the same.
pub struct Recorder {
    terrain: Arc<Terrain>,
    /// Each with whether the floor was wanted.
    asked: Mutex<BTreeMap<Question, bool>>,
}

/// A probe, in the order of tiles.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Question {
    map: MapId,
    tile: Option<TileId>,
    swaps: Vec<MapId>,
    place: (u32, u32, Option<u32>),
    rules: Option<&'static str>,
    is_exact: bool,
}

/// The ground's part of a facts file.
pub struct GroundSummary {
    pub bytes: Vec<u8>,
    pub tiles: usize,
    /// How many points have their exact answer kept.
    pub points: usize,
}

impl Question {
    fn new(probe: Probe<'_>) -> Self {
        Self {
            map: probe.map,
            tile: TileId::at([probe.x, probe.y].into()),
            swaps: probe.visible_maps.to_vec(),
            place: (
                probe.x.to_bits(),
                probe.y.to_bits(),
                probe.z.map(f32::to_bits),
            ),
            rules: probe.rules.map(Rules::name),
            is_exact: probe.is_exact,
        }
    }

    fn probe(&self) -> Probe<'_> {
        let (x, y, z) = self.place;
        let [x, y] = [x, y].map(f32::from_bits);
        let mut probe = Probe::new(self.map, &self.swaps, x, y, z.map(f32::from_bits));
        probe.rules = self.rules.and_then(|name| name.parse::<Rules>().ok());
        probe.is_exact = self.is_exact;
        probe
    }
}

impl Ground for Recorder {
    fn probe(&self, probe: Probe<'_>) -> Footing {
        self.keep(probe, true);
        self.terrain.probe(probe)
    }

    fn read(&self, probe: Probe<'_>) -> Reading {
        self.asked().entry(Question::new(probe)).or_insert(true);
        self.terrain.read(probe)
    }

    fn landing(&self, map: MapId) -> Option<Point> {
        self.terrain.landing(map)
    }
}

impl Recorder {
    pub fn new(terrain: Arc<Terrain>) -> Self {
        let asked = Mutex::default();
        Self { terrain, asked }
    }

    /// Has the facts give the exact area here, and `with_floor`, the exact floor. Any other point
    /// that is asked about gets both.
    pub fn keep(&self, probe: Probe<'_>, with_floor: bool) {
        *self.asked().entry(Question::new(probe)).or_default() |= with_floor;
    }

    fn asked(&self) -> MutexGuard<'_, BTreeMap<Question, bool>> {
        self.asked.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Reads every tile. `report` is told what part of the work is done.
    pub fn summarise(&self, mut report: impl FnMut(f32)) -> GroundSummary {
        self.terrain.errand(|reader| {
            let mut facts = Facts::new(self.terrain.record(reader, &mut report));
            self.add_points(reader, &mut facts);
            let record = facts.record;
            GroundSummary {
                bytes: postcard::to_allocvec(&record).expect("a record is plain data"),
                tiles: record.tiles.len(),
                points: record.points.values().map(BTreeMap::len).sum(),
            }
        })
    }

    fn add_points(&self, reader: &Reader, facts: &mut Facts) {
        let mut exact = BTreeMap::new();
        for (question, &with_floor) in self.asked().iter() {
            let probe = question.probe();
            let (truth, sketched) = (self.terrain.read(probe), facts.read(reader, probe));
            // Where no buildings are known, lint tells a cave from a platform by the floor.
            let has_floor = |reading: &Reading| reading.footing.height().is_some();
            let with_floor =
                with_floor || has_floor(&truth) != has_floor(&sketched) && facts.is_bare(probe);
            let answer = Answer::new(&truth, with_floor);
            let is_same =
                truth.doubt == sketched.doubt && answer == Answer::new(&sketched, with_floor);
            if let (false, Some(key)) = (is_same, facts.key(probe)) {
                let known = exact.entry(key).or_insert_with(|| answer.clone());
                if answer.floor != Floor::Unsaid {
                    *known = answer;
                }
            }
        }
        let (record, mut numbers) = (&mut facts.record, BTreeMap::new());
        for ((tile, key), answer) in exact {
            let number = *numbers.entry(answer).or_insert_with_key(|answer| {
                record.answers.push(answer.clone());
                record.answers.len() as u32 - 1
            });
            record.points.entry(tile).or_default().insert(key, number);
        }
    }
}

impl Terrain {
    fn record(&self, reader: &Reader, report: &mut impl FnMut(f32)) -> Record {
        let mut record = Record::default();
        if reader.rooms().client.is_some() {
            let by_map = record.room_areas.insert(BTreeMap::new());
            for &(map, area) in reader.room_areas() {
                by_map.entry(map).or_default().push(area);
            }
        }
        let mut places = BTreeSet::new();
        let mut maps = loaded_maps(reader);
        maps.extend(maps_with_trees(reader));
        for map in maps {
            let rooms = match MapFiles::new(reader, map).layout() {
                Layout::Building(site) => self.site(reader, &site).areas,
                Layout::CollisionMesh(fixture) => self.fixture(reader, &fixture).areas,
                Layout::Tiles(tiles) => {
                    places.extend(tiles.into_iter().map(|tile| (map, tile)));
                    places.extend(tiles_with_vmaps(reader, map));
                    continue;
                }
                Layout::Nothing => {
                    places.extend(tiles_with_vmaps(reader, map));
                    continue;
                }
                Layout::MissingBuilding(_) => continue,
            };
            record.buildings.insert(map, rooms);
        }

        // The tiles are read twice, since all of a client's would not fit in memory.
        let mut tally = Tally::new(CONTEXTS);
        let mut rounds = (0..).map(|done| done as f32 / (2 * places.len()) as f32);
        for (&(map, tile), part) in places.iter().zip(&mut rounds) {
            report(part);
            if let Some(plot) = &*self.plot(reader, map, tile) {
                Sketch::of(&plot.relief).code(&mut tally);
            }
        }
        record.chances = tally.chances();
        for (&(map, tile), part) in places.iter().zip(rounds) {
            report(part);
            let plot = self.plot(reader, map, tile);
            let plot = plot.as_ref().as_ref();
            let sites = plot.and_then(|plot| plot.sites.as_deref());
            let entry = Tile {
                terrain: plot.map(|plot| record.add_terrain(&plot.relief)),
                buildings: self.buildings_on(reader, map, tile, sites),
            };
            record.tiles.insert((map, tile), entry);
        }
        record
    }

    /// The server's buildings and the client's, since either may be the one that is asked.
    fn buildings_on(
        &self,
        reader: &Reader,
        map: u32,
        tile: TileId,
        sites: Option<&[Site]>,
    ) -> Option<Vec<Building>> {
        let from_server = self.vmaps.with_fixtures(reader, map, tile, |fixtures| {
            let buildings = fixtures.iter().filter(|fixture| !fixture.is_doodad);
            Vec::from_iter(buildings.map(|fixture| self.fixture(reader, fixture)))
        });
        let is_all_read = |all: &Vec<Building>| all.iter().all(|one| one.areas.is_some());
        let sites = sites.filter(|_| !from_server.as_ref().is_some_and(is_all_read));
        let from_client = sites.map(|sites| sites.iter().map(|site| self.site(reader, site)));
        let is_known = from_server.is_some() || from_client.is_some();
        let all = (from_server.into_iter().flatten()).chain(from_client.into_iter().flatten());
        let all = all.filter(|one| one.areas.as_ref().is_none_or(|areas| !areas.is_empty()));
        is_known.then(|| BTreeSet::from_iter(all).into_iter().collect())
    }

    fn fixture(&self, reader: &Reader, fixture: &Fixture) -> Building {
        let model = self.vmaps.collider(reader, fixture);
        let id = model.as_ref().as_ref().map(|model| model.id);
        building(reader, fixture.as_building().bounds, id, fixture.name_set)
    }

    /// A point at any height over a client's building is in the room below it.
    fn site(&self, reader: &Reader, site: &Site) -> Building {
        let id = self.buildings.id(reader, site);
        let mut building = building(reader, site.placement.bounds, id, site.name_set);
        building.high[2] = i32::MAX;
        building
    }
}

fn building(reader: &Reader, bounds: Bounds, id: Option<u32>, name_set: u32) -> Building {
    let rooms = reader.rooms();
    let areas = id.filter(|_| rooms.client.is_some()).map(|id| {
        let [first, last] = [i32::MIN, i32::MAX].map(|group| (id as u16, name_set as u8, group));
        let areas = rooms.by_key.range(first..=last).map(|(_, room)| room.area);
        let areas = BTreeSet::from_iter(areas.filter(|&area| area != 0));
        areas.into_iter().collect()
    });
    // A point that is a step under a floor comes to stand on it.
    let low = (bounds.min - Vec3::new(1.0, 1.0, 1.0 + STEP)).floor();
    Building {
        low: low.as_ivec3().into(),
        high: (bounds.max + 1.0).ceil().as_ivec3().into(),
        areas,
    }
}

fn tiles_with_vmaps<'a>(reader: &'a Reader, map: u32) -> impl Iterator<Item = (u32, TileId)> + 'a {
    let files = VmapFiles::new(reader, map);
    let rows = if files.tree_path().is_some() {
        0..64
    } else {
        0..0
    };
    let grid = rows.flat_map(|row| (0..64).map(move |column| TileId { row, column }));
    grid.filter(move |&tile| files.tile_path(tile).is_some())
        .map(move |tile| (map, tile))
}

impl Record {
    fn add_terrain(&mut self, relief: &Relief) -> TileTerrain {
        let mut writer = Writer::new(&self.chances);
        Sketch::of(relief).code(&mut writer);
        let start = self.heights.len();
        self.heights.extend(writer.finish());
        let runs = relief.areas.chunk_by(|one, next| one == next);
        let holes = (0..=u8::MAX).zip(relief.holes);
        TileTerrain {
            areas: runs.map(|run| (run[0], run.len() as u16)).collect(),
            holes: holes.filter(|&(_, holes)| holes != 0).collect(),
            heights: start..self.heights.len(),
        }
    }
}
