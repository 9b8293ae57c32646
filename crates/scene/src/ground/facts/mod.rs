//! The ground as a facts file knows it. An area that it gives without a doubt is the one that the
//! map files would give.

mod coder;
mod record;
mod sketch;
mod write;

use std::collections::BTreeSet;

use glam::{Vec2, Vec3};
use phasescope_core::{AreaDoubt, AreaId, Footing, Probe, Reading};
use phasescope_files::facts::GROUND_PATH;
use phasescope_mesh::{TILE_CHUNKS, TileId};

use self::record::{Building, Record, Tile, TileTerrain, point_key};
use self::sketch::{CONTEXTS, ERROR, Kept, Sketch};
pub use self::write::{GroundSummary, Recorder};
use super::area::{WELL_ABOVE, WELL_BELOW};
use super::cache::{Cache, Weigh};
use super::survey::{STEP, can_swap};
use crate::reader::Reader;
use crate::relief::{ChunkArea, Relief};

const BUDGET: usize = 48 << 20;

pub(super) struct Facts {
    record: Record,
    plots: Cache<(u32, TileId), SketchedPlot>,
}

struct SketchedPlot {
    relief: Box<Relief>,
    kept: Kept,
}

impl Weigh for SketchedPlot {
    fn bytes(&self) -> usize {
        Relief::BYTES
    }
}

/// Where a point is, beside the terrain.
#[derive(Clone, Copy, PartialEq)]
enum Level {
    /// Near enough to be taken for standing on it.
    On,
    Off,
    /// The sketch is too coarse to tell.
    Unsure,
}

impl Facts {
    pub fn open(reader: &Reader) -> Option<Self> {
        let file = reader.optional(GROUND_PATH)?;
        let record = postcard::from_bytes::<Record>(&file.bytes).ok();
        let record = record.filter(|record| record.chances.len() == CONTEXTS);
        if record.is_none() {
            reader.note(GROUND_PATH, "it is damaged");
        }
        record.map(Self::new)
    }

    fn new(record: Record) -> Self {
        Self {
            record,
            plots: Cache::new(BUDGET),
        }
    }

    pub fn maps(&self) -> BTreeSet<u32> {
        let tiles = self.record.tiles.iter();
        let tiled = tiles.filter_map(|(&(map, _), tile)| tile.terrain.as_ref().map(|_| map));
        tiled.chain(self.record.buildings.keys().copied()).collect()
    }

    pub fn read(&self, reader: &Reader, probe: Probe<'_>) -> Reading {
        let sketched = self.sketched(reader, probe);
        let sketched = sketched.unwrap_or(Reading::new(Footing::NotLoaded, None));
        let exact = self.key(probe).and_then(|(tile, key)| {
            let &answer = self.record.points.get(&tile)?.get(&key)?;
            self.record.answers.get(answer as usize)
        });
        match exact {
            Some(answer) => answer.reading(sketched.footing.height()),
            None => sketched,
        }
    }

    fn key(&self, probe: Probe<'_>) -> Option<((u32, TileId), [u8; 5])> {
        Some((place(probe)?, point_key(probe, !self.is_bare(probe))))
    }

    /// Whether the map files had terrain here, and no buildings.
    fn is_bare(&self, probe: Probe<'_>) -> bool {
        let tile = place(probe).and_then(|place| self.record.tiles.get(&place));
        tile.is_some_and(|tile| tile.buildings.is_none()) && probe.visible_maps.is_empty()
    }

    fn sketched(&self, reader: &Reader, probe: Probe<'_>) -> Option<Reading> {
        let (map, point) = (probe.map.0, Vec2::new(probe.x, probe.y));
        let tile = TileId::at(point)?;
        let of_map = reader.maps().get(map).map_or(0, |map| map.area);
        if let Some(rooms) = self.record.buildings.get(&map) {
            return Some(self.doubted(reader, map, of_map, rooms.clone()));
        }

        let swaps = probe.visible_maps.iter().map(|swap| swap.0);
        let layers = swaps
            .filter(|&swap| can_swap(reader, swap, map))
            .chain([map]);
        let layers = layers.filter_map(|map| Some((map, self.record.tiles.get(&(map, tile))?)));
        let layers: Vec<(u32, &Tile)> = layers.collect();
        let (owner, terrain, has_buildings) = layers.iter().find_map(|(map, tile)| {
            Some((*map, tile.terrain.as_ref()?, tile.buildings.is_some()))
        })?;
        let plot = self.plots.get((owner, tile), || self.unpack(terrain));
        let sample = plot.relief.sample(tile, point);
        let own = match sample.area {
            ChunkArea::Named(area) => area,
            ChunkArea::Unnamed => of_map,
            ChunkArea::Undecodable => 0,
        };
        let height = sample.height.filter(|_| plot.kept.point(tile, point));
        let level = match (probe.z, sample.height) {
            // A height that is only near the true one must not become the player's.
            (None, Some(_)) => return Some(floorless(own, None)),
            (_, None) => Level::Off,
            _ if height.is_none() => Level::Unsure,
            (Some(z), Some(height)) => level(z, height),
        };

        let buildings = layers
            .iter()
            .flat_map(|(_, tile)| &tile.buildings)
            .flatten();
        let around: Vec<&Building> = buildings.filter(|one| one.may_hold(probe)).collect();
        let rooms = around.iter().flat_map(|one| &one.areas).flatten();
        let rooms: Vec<u32> = rooms.copied().filter(|&area| area != own).collect();
        let is_all_read = has_buildings && around.iter().all(|one| one.areas.is_some());
        if !rooms.is_empty() {
            return Some(self.doubted(reader, map, own, is_all_read.then_some(rooms)));
        }
        let mut reading = match level {
            Level::On => floorless(own, None),
            _ if is_all_read || probe.z.is_none() => return Some(floorless(own, None)),
            _ => self.doubted(reader, map, own, None),
        };
        if level == Level::Off {
            reading.doubt = reading.doubt.and(Some(AreaDoubt::NoBuildings));
        }
        let is_in_reach = |&height: &f32| probe.z.is_some_and(|z| height + ERROR <= z + STEP);
        if let Some(z) = height
            .filter(is_in_reach)
            .filter(|_| level == Level::On || !has_buildings)
        {
            let area = named(own);
            reading.footing = Footing::Floor { z, area };
        }
        Some(reading)
    }

    /// A point that is in `own` or in one of `rooms`, which by default are all those of the map.
    fn doubted(&self, reader: &Reader, map: u32, own: u32, rooms: Option<Vec<u32>>) -> Reading {
        let of_map = || {
            let is_listed = reader.areas().get(own).is_some_and(|row| row.map == map);
            let all = self.record.room_areas.as_ref().filter(|_| is_listed)?;
            Some(all.get(&map).cloned().unwrap_or_default())
        };
        let Some(rooms) = rooms.or_else(of_map) else {
            return floorless(own, Some(AreaDoubt::NotInFacts));
        };
        let others = BTreeSet::from_iter(rooms.into_iter().filter(|&area| area != own));
        if others.is_empty() {
            return floorless(own, None);
        }
        let mut reading = floorless(own, Some(AreaDoubt::NotInFacts));
        if own != 0 {
            reading.possible_areas = [own].into_iter().chain(others).map(AreaId).collect();
        }
        reading
    }

    fn unpack(&self, terrain: &TileTerrain) -> SketchedPlot {
        let bytes = self.record.heights.get(terrain.heights.clone());
        let mut reader = coder::Reader::new(&self.record.chances, bytes.unwrap_or_default());
        let mut sketch = Sketch::blank();
        sketch.code(&mut reader);
        let runs = terrain.areas.iter();
        let mut areas = runs.flat_map(|&(area, length)| std::iter::repeat_n(area, length.into()));
        let relief = Relief::new(
            |node| sketch.height(node),
            std::array::from_fn(|chunk| *terrain.holes.get(&(chunk as u8)).unwrap_or(&0)),
            [(); TILE_CHUNKS].map(|()| areas.next().unwrap_or(ChunkArea::Undecodable)),
        );
        SketchedPlot {
            relief: Box::new(relief),
            kept: sketch.kept,
        }
    }
}

fn place(probe: Probe<'_>) -> Option<(u32, TileId)> {
    Some((probe.map.0, TileId::at(Vec2::new(probe.x, probe.y))?))
}

fn level(z: f32, terrain: f32) -> Level {
    let is_within =
        |margin: f32| (-WELL_BELOW - margin..=WELL_ABOVE + margin).contains(&(z - terrain));
    match (is_within(-ERROR), is_within(ERROR)) {
        (true, _) => Level::On,
        (_, true) => Level::Unsure,
        _ => Level::Off,
    }
}

fn named(area: u32) -> Option<AreaId> {
    (area != 0).then_some(AreaId(area))
}

/// Nothing is said of the floor: a building that the file does not keep could hold one.
fn floorless(area: u32, doubt: Option<AreaDoubt>) -> Reading {
    let footing = Footing::NoFloor {
        area: named(area),
        buildings_known: false,
    };
    Reading::new(footing, doubt)
}

impl Building {
    fn may_hold(&self, probe: Probe<'_>) -> bool {
        let [low, high] =
            [self.low, self.high].map(|corner| Vec3::from(corner.map(|at| at as f32)));
        let point = Vec3::new(probe.x, probe.y, probe.z.unwrap_or(low.z));
        point.cmpge(low).all() && point.cmple(high).all()
    }
}
