//! Finds the area that each spawn stands in.

use std::collections::BTreeSet;

use phasescope_core::unstable::AreaLookup;
use phasescope_core::world::Spawn;
use phasescope_core::{AreaId, Footing, Location, MapId, Point, Probe, Reading, Realm};

use super::Reachability;
use super::strays::Stray;
use crate::indexes::Indexes;
use crate::resumable::pieces_per_step;
use crate::sources::grants_of;

#[derive(Default)]
pub(super) struct Progress {
    /// How many are done.
    tiles: usize,
    spawns: usize,
    /// The maps and areas for which the possible rooms have been noted.
    with_rooms: BTreeSet<(MapId, AreaId)>,
}

impl Reachability {
    /// How many spawns have their area, and how many there are.
    pub fn surveyed(&self) -> (usize, usize) {
        (self.survey.spawns, self.areas.len())
    }

    /// Finds the areas of some more spawns, tile by tile. Returns whether all are done.
    pub fn survey(&mut self) -> bool {
        let (realm, cores) = (self.realm.clone(), phasescope_parallel::cores());
        if self.survey.spawns == 0 && cores > 1 {
            // Else every thread would group the map that they all start on.
            let maps = self
                .versions()
                .flat_map(|realm| realm.populated_maps().map(move |map| (realm, map)));
            phasescope_parallel::map(maps, |(realm, map)| _ = realm.cohorts(map));
        }
        let tiles = Vec::from_iter(realm.tiles_from(self.survey.tiles).take(pieces_per_step()));
        self.survey.tiles += tiles.len();
        let readings = phasescope_parallel::map(&tiles, |rows| self.read_tile(rows));
        for (rows, readings) in tiles.into_iter().zip(readings) {
            rows.iter()
                .zip(readings)
                .for_each(|(&row, reading)| self.place(row, reading));
            self.survey.spawns += rows.len();
        }
        realm.tiles_from(self.survey.tiles).len() == 0
    }

    /// The area underfoot at a point, on the terrain that `spawn` stands on. Where a building that
    /// is not loaded could give another, the ground counts as not loaded.
    pub fn footing_near(&self, spawn: &Spawn, point: Point) -> Footing {
        let reading = self.read_near(spawn, point);
        match reading.doubt {
            Some(_) => Footing::NotLoaded,
            None => reading.footing,
        }
    }

    fn read_near(&self, spawn: &Spawn, Point { x, y, z }: Point) -> Reading {
        let swaps = if self.realm.behaviour().swaps_terrain {
            spawn.terrain_swap.as_slice()
        } else {
            &[]
        };
        let probe = Probe::new(spawn.location.map, swaps, x, y, Some(z));
        self.ground.read(probe.under(self.realm.rules()))
    }

    /// The area at a point near a spawn: the ground's or, where that does not tell, the nearest spawn's.
    pub fn area_near(&self, spawn: &Spawn, point: Point, yards: f32) -> Option<AreaId> {
        match self.footing_near(spawn, point) {
            Footing::NotLoaded => {
                let gap = |other: &&Spawn| other.location.point.distance(point);
                let rows = self.realm.rows_around(spawn.location.map, point, yards);
                let near = rows
                    .map(|row| self.realm.spawn_at(row))
                    .filter(|other| gap(other) <= yards);
                self.region(near.min_by(|a, b| gap(a).total_cmp(&gap(b)))?)
                    .area
            }
            footing => footing.area(),
        }
    }

    /// The area in a spawn's own row. Those on transports carry another map's.
    pub fn stored_area(&self, spawn: &Spawn) -> Option<AreaId> {
        let is_on_map = |map: MapId| map == spawn.location.map;
        Some(spawn.area)
            .filter(|&area| area.0 != 0 && self.realm.area_map(area).is_none_or(is_on_map))
    }

    /// Notes a spawn that the terrain under or over it does not place. Gives its area if that is plain.
    fn place_stray(&mut self, spawn: &Spawn, reading: Reading) -> Option<AreaId> {
        let is_on_map = |&zone: &AreaId| self.realm.area_map(zone) == Some(spawn.location.map);
        let stored_zone = Some(spawn.zone).filter(is_on_map);
        let stray = Stray {
            area: reading.footing.area().or(stored_zone)?,
            has_terrain: reading.footing.area().is_some(),
            height: reading
                .footing
                .height()
                .map(|floor| spawn.location.point.z - floor),
        };
        self.strays.insert(self.row_of(spawn), stray);
        // Each reading lists the map's rooms, and the terrain's own area.
        let (map, areas) = (spawn.location.map, reading.possible_areas);
        if !areas.is_empty() && self.survey.with_rooms.insert((map, stray.area)) {
            let rooms = areas.into_iter().filter(|&area| area != stray.area);
            self.rooms.entry(map).or_default().extend(rooms);
        }
        self.is_at_home(spawn, stray).then_some(stray.area)
    }

    fn read_tile(&self, rows: &[u32]) -> Vec<Reading> {
        // A whole client has thousands of tiles, and on most of them the area decides nothing.
        let at = self.realm.spawn_at(rows[0]).location;
        let reads_ground = self.versions().any(|realm| areas_may_matter(realm, at));
        let read = |spawn: &Spawn| match reads_ground {
            true => self.read_near(spawn, spawn.location.point),
            false => Reading::new(Footing::NotLoaded, None),
        };
        rows.iter()
            .map(|&row| read(self.realm.spawn_at(row)))
            .collect()
    }

    fn place(&mut self, row: u32, reading: Reading) {
        let realm = self.realm.clone();
        let (spawn, map) = (realm.spawn_at(row), realm.spawn_at(row).location.map);
        let of_map = || realm.world().maps.get(&map).map(|map| map.area);
        let area = match reading.decides_area() {
            true => reading.footing.area().or_else(of_map),
            false => self
                .stored_area(spawn)
                .or_else(|| self.place_stray(spawn, reading)),
        };
        self.areas[row as usize] =
            area.filter(|area| area.0 != 0)
                .map(|area| match realm.behaviour().area {
                    AreaLookup::Reported => realm.resolve_hint(map, area),
                    AreaLookup::Position => area,
                });
        self.cohorts
            .entry(self.cohort(spawn))
            .or_default()
            .push(row);
    }
}

/// Whether the area could decide anything for a spawn of the tile that `at` is on.
fn areas_may_matter(realm: &Realm, at: Location) -> bool {
    let has_rows =
        |area| !realm.phase_rows(area).is_empty() || !realm.spell_rows_in(area).is_empty();
    let map_has_rows = *Indexes::of(realm)
        .ruled_maps
        .get(at.map, || has_rows_on(realm, at.map));
    realm.rows_around(at.map, at.point, 0.0).any(|row| {
        let spawn = realm.spawn_at(row);
        let profile = &realm.cohorts(at.map)[realm.cohort_index(row)].profile;
        let is_phased = profile
            .shift
            .as_ref()
            .is_none_or(|shift| shift.ids().any(|phase| phase != realm.default_phase()));
        let has_quests = || {
            realm
                .given_by(spawn.template())
                .chain(realm.ended_by(spawn.template()))
                .next()
                .is_some()
        };
        is_phased
            || has_rows(spawn.zone)
            || has_rows(spawn.area)
            || spawn.area.0 == 0 && (map_has_rows || has_quests())
    })
}

/// Whether any row that grants something may apply on a map.
fn has_rows_on(realm: &Realm, map: MapId) -> bool {
    let (world, is_on_map) = (realm.world(), |area| {
        realm.area_map(area).is_none_or(|own| own == map)
    });
    let mut by_spell = realm.all_spell_rows().map(|row| &world.spell_areas[row]);
    realm
        .all_phase_rows()
        .any(|row| is_on_map(world.phase_areas[row].area))
        || by_spell.any(|row| is_on_map(row.area) && !grants_of(realm, row.spell).is_empty())
}
