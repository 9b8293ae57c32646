//! What the player stands on, and the area that follows from it.

use alloc::collections::{BTreeMap, BTreeSet};
use alloc::vec::Vec;

use serde::{Deserialize, Serialize};

use super::{Arrival, Session};
use crate::behaviour::AreaLookup;
use crate::world::{Spawn, Table};
use crate::{AreaDoubt, AreaId, Event, Footing, MapId, Point, Probe, Reading, TriggerId};

/// Within this of a floor, the player stands on it.
const STANDING: f32 = 2.5;
/// Within this of a spawn, the player stands in the spawn's area.
const BESIDE: f32 = 1.0;

/// How many yards a building can reach past the terrain of its zone.
const OVERHANG: f32 = 250.0;
/// A zone is open country when so many of its areas are not rooms.
const OPEN_COUNTRY: usize = 4;

/// What told the player's area.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum AreaSource {
    /// The terrain or the building underfoot.
    Ground,
    /// The map, whose area applies where the ground names none.
    Map,
    /// The row of a spawn that stands at the same point.
    Spawn,
    /// The user.
    Picked,
    /// Nothing loaded does.
    #[default]
    Unknown,
}

#[derive(Debug, Clone, Default)]
pub(super) struct Stance {
    pub(super) point: Point,
    pub(super) orientation: f32,
    pub(super) height: Height,
    pub(super) picked: Option<AreaId>,
    /// The triggers that hold the player. Only entering one sets it off.
    pub(super) inside: BTreeSet<TriggerId>,
    /// The placed triggers that have given the player their aura.
    pub(super) acting: BTreeSet<TriggerId>,
    area_source: AreaSource,
    area_doubt: Option<AreaDoubt>,
    /// The terrain swaps that were active when the ground was last read.
    terrain: Vec<MapId>,
    on_floor: bool,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Height {
    /// Given as a number, or reached by walking.
    Exact,
    /// Whatever the terrain's is.
    Terrain,
    /// It would be the terrain's, which is not loaded.
    #[default]
    Unknown,
}

impl Session {
    /// Whether the player's height is known: given, or read from the ground.
    pub fn knows_height(&self) -> bool {
        self.stance.height != Height::Unknown
    }

    /// What told the player's area.
    pub fn area_source(&self) -> AreaSource {
        self.stance.area_source
    }

    /// Why the loaded ground does not tell the player's area, if that is so.
    pub fn area_doubt(&self) -> Option<&AreaDoubt> {
        self.stance.area_doubt.as_ref()
    }

    /// What is underfoot at a point of the player's map, with the player's terrain swaps.
    pub fn probe(&self, x: f32, y: f32, z: Option<f32>) -> Footing {
        self.ground.probe(self.probe_at(x, y, z))
    }

    fn probe_at(&self, x: f32, y: f32, z: Option<f32>) -> Probe<'_> {
        Probe::new(self.player.map, self.phasing.visible_maps(), x, y, z).under(self.realm.rules())
    }

    /// Puts the player somewhere, before anything follows from it.
    pub(super) fn stand(&mut self, arrival: &Arrival) {
        let spot = arrival.spot;
        if arrival.map != self.player.map {
            self.stance.picked = None;
        }
        self.player.map = arrival.map;
        self.stance.point = Point::new(spot.x, spot.y, spot.z.unwrap_or(0.0));
        self.stance.orientation = arrival.orientation;
        self.stance.height = if spot.z.is_some() {
            Height::Exact
        } else {
            Height::Unknown
        };
        self.stance.on_floor = false;
    }

    pub(super) fn is_on_floor(&self) -> bool {
        self.stance.on_floor
    }

    pub(super) fn pick_area(&mut self, area: AreaId) {
        self.stance.picked = Some(area);
        self.update_area(false);
    }

    /// The player has moved, so the ground overrules a picked area where it names one.
    pub(super) fn moved(&mut self, new_map: bool) {
        if self.stance.picked.is_some() && self.reading().area().is_some() {
            self.stance.picked = None;
        }
        self.update_area(new_map);
    }

    /// A change of terrain swaps moves the ground, and can change the area with it.
    pub(super) fn follow_terrain(&mut self) {
        if self.stance.terrain == self.phasing.visible_maps() {
            return;
        }
        if self.stance.on_floor {
            let Point { x, y, z } = self.stance.point;
            self.stance.point.z = self.floor_near(x, y, z).unwrap_or(z);
        }
        self.update_area(false);
    }

    /// The floor that someone at height `z` lands on or, from under the terrain, climbs to.
    pub(super) fn floor_near(&self, x: f32, y: f32, z: f32) -> Option<f32> {
        self.probe(x, y, Some(z))
            .height()
            .or_else(|| self.probe(x, y, None).height())
    }

    fn update_area(&mut self, new_map: bool) {
        let (area, zone) = (self.player.area, self.player.zone);
        let possible = self.player.possible_areas.clone();
        self.read_ground();
        if self.player.area == area && self.player.possible_areas == possible && !new_map {
            return;
        }
        if self.player.area != area || new_map {
            self.outbox.push(Event::Area {
                area: self.player.area,
            });
        }
        self.phasing.area_changed(&self.realm, &self.player);
        self.refreshed();
        self.apply_area_spells(new_map || self.player.zone != zone);
    }

    /// Sets the player's height, area and zone from what is loaded here.
    pub(super) fn read_ground(&mut self) {
        let reading = self.reading();
        let footing = reading.footing;
        let beside = match reading.decides_area() {
            true => None,
            false => self.spawn_beside().copied(),
        };
        if self.stance.height != Height::Exact {
            let height = footing
                .height()
                .or(beside.map(|spawn| spawn.location.point.z));
            self.stance.point.z = height.unwrap_or(0.0);
            self.stance.height = if height.is_some() {
                Height::Terrain
            } else {
                Height::Unknown
            };
        }
        self.stance.on_floor = footing
            .height()
            .is_some_and(|floor| (self.stance.point.z - floor).abs() <= STANDING);
        self.stance.terrain = self.phasing.visible_maps().to_vec();

        let from = |source, area: Option<AreaId>| {
            area.filter(|area| area.0 != 0).map(|area| (source, area))
        };
        let found = from(AreaSource::Picked, self.stance.picked)
            .or_else(|| from(AreaSource::Ground, reading.area()))
            .or_else(|| from(AreaSource::Spawn, beside.map(|spawn| spawn.area)))
            .or_else(|| from(AreaSource::Map, self.map_area(&reading)));
        self.stance.area_doubt = reading.doubt;
        self.stance.area_source = found.map_or(AreaSource::Unknown, |(source, _)| source);
        let resolved = |area| match self.realm.behaviour().area {
            AreaLookup::Reported => self.realm.resolve_hint(self.player.map, area),
            AreaLookup::Position => area,
        };
        let area = found.map(|(_, area)| resolved(area));
        let possible: Vec<AreaId> = match area {
            Some(area) => alloc::vec![area],
            None => self
                .near_here(reading.possible_areas)
                .into_iter()
                .map(resolved)
                .collect(),
        };
        self.player.area = area;
        self.player.zone = self.realm.shared_zone(&possible);
        self.player.possible_areas =
            (area.is_none() && !possible.is_empty()).then(|| possible.into());
    }

    /// Of a map's rooms, those that could stand here. The rooms of open country are in or beside it,
    /// while a city that is all rooms, such as Dalaran, can hang over any zone.
    fn near_here(&self, mut possible: Vec<AreaId>) -> Vec<AreaId> {
        let (realm, Point { x, y, .. }) = (&self.realm, self.stance.point);
        if realm.shared_zone(&possible).is_some() {
            return possible;
        }
        let offsets = [-OVERHANG, 0.0, OVERHANG];
        let around = offsets
            .into_iter()
            .flat_map(|north| offsets.map(|west| self.probe(x + north, y + west, None)));
        let mut zones = BTreeSet::new();
        for footing in around {
            if footing == Footing::NotLoaded {
                return possible;
            }
            zones.extend(footing.area().map(|area| realm.zone(area)));
        }
        let rooms: BTreeSet<AreaId> = possible.iter().copied().collect();
        let mut outdoors: BTreeMap<AreaId, usize> = BTreeMap::new();
        for area in realm
            .world()
            .areas
            .iter()
            .filter(|area| area.map == self.player.map && !rooms.contains(&area.id))
        {
            *outdoors.entry(area.parent).or_default() += 1;
        }
        possible.retain(|&area| {
            let zone = realm.zone(area);
            zones.contains(&zone)
                || outdoors
                    .get(&zone)
                    .is_none_or(|&count| count < OPEN_COUNTRY)
        });
        possible
    }

    fn reading(&self) -> Reading {
        let Point { x, y, z } = self.stance.point;
        let z = (self.stance.height == Height::Exact).then_some(z);
        self.ground.read(self.probe_at(x, y, z))
    }

    fn spawn_beside(&self) -> Option<&Spawn> {
        let here = self.stance.point;
        let gap = |spawn: &Spawn| match self.stance.height {
            Height::Exact => spawn.location.point.distance(here),
            Height::Terrain | Height::Unknown => spawn.location.point.horizontal_distance(here),
        };
        let near = self
            .realm
            .rows_around(self.player.map, here, BESIDE)
            .map(|row| self.realm.spawn_at(row));
        // Square roots are slow in wasm, so one axis rules most out first.
        near.filter(|spawn| (spawn.location.point.x - here.x).abs() <= BESIDE)
            .filter(|spawn| spawn.area.0 != 0 && gap(spawn) <= BESIDE)
            .min_by(|a, b| gap(a).total_cmp(&gap(b)))
    }

    /// The map's own area where the ground names none. Without ground, only a sole area is certain.
    fn map_area(&self, reading: &Reading) -> Option<AreaId> {
        let (world, map) = (self.realm.world(), self.player.map);
        if reading.decides_area() {
            return world.maps.get(&map).map(|map| map.area);
        }
        let mut areas = world
            .areas
            .iter()
            .filter(|area| area.map == map && world.has_all(Table::Areas));
        areas
            .next()
            .filter(|_| areas.next().is_none())
            .map(|area| area.id)
    }
}
