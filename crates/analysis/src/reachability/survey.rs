//! Finds the area that each spawn stands in.

use phasescope_core::unstable::AreaLookup;
use phasescope_core::world::Spawn;
use phasescope_core::{AreaId, Footing, Location, MapId, Point, Probe, Reading, Realm, TILE_SIZE};

use super::Reachability;
use super::strays::Stray;
use crate::sources::grants_of;

/// How many spawns one step handles, if it has no tile to read.
const BATCH: usize = 4096;

impl Reachability {
    /// How many spawns have their area, and how many there are.
    pub fn surveyed(&self) -> (usize, usize) {
        (self.surveyed, self.areas.len())
    }

    /// Finds the areas of some more spawns, tile by tile. Returns whether all are done.
    pub fn survey(&mut self) -> bool {
        let realm = self.realm.clone();
        let mut skipped = self.surveyed;
        let mut maps = realm.populated_maps().map(|map| realm.rows_on(map));
        let rest = maps.find_map(|rows| {
            let rest = rows.get(skipped..).filter(|rest| !rest.is_empty());
            skipped = skipped.saturating_sub(rows.len());
            rest
        });
        let tile = |row: &u32| {
            let Point { x, y, .. } = realm.spawn_at(*row).location.point;
            [x, y].map(|axis| (32.0 - axis / TILE_SIZE) as u8)
        };
        let first = self.surveyed;
        for rows in rest.unwrap_or_default().chunk_by(|a, b| tile(a) == tile(b)) {
            if self.survey_tile(rows) || self.surveyed - first >= BATCH {
                break;
            }
        }
        self.surveyed == self.areas.len()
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
        let rooms = reading
            .possible_areas
            .into_iter()
            .filter(|&area| area != stray.area);
        self.rooms
            .entry(spawn.location.map)
            .or_default()
            .extend(rooms);
        self.is_at_home(spawn, stray).then_some(stray.area)
    }

    /// Returns whether it read a file.
    fn survey_tile(&mut self, rows: &[u32]) -> bool {
        let realm = self.realm.clone();
        // A whole client has thousands of tiles, and on most of them the area decides nothing.
        let at = realm.spawn_at(rows[0]).location;
        let reads_ground = self
            .peer
            .iter()
            .chain([&realm])
            .any(|realm| areas_may_matter(realm, at));
        let mut has_read = false;
        for &row in rows {
            let spawn = realm.spawn_at(row);
            let reading = match reads_ground {
                true => self.read_near(spawn, spawn.location.point),
                false => Reading::new(Footing::NotLoaded, None),
            };
            has_read |= reading.footing != Footing::NotLoaded;
            let of_map = || {
                realm
                    .world()
                    .maps
                    .get(&spawn.location.map)
                    .map(|map| map.area)
            };
            let area = match reading.decides_area() {
                true => reading.footing.area().or_else(of_map),
                false => self
                    .stored_area(spawn)
                    .or_else(|| self.place_stray(spawn, reading)),
            };
            self.areas[row as usize] =
                area.filter(|area| area.0 != 0)
                    .map(|area| match realm.behaviour().area {
                        AreaLookup::Reported => realm.resolve_hint(spawn.location.map, area),
                        AreaLookup::Position => area,
                    });
            self.cohorts
                .entry(self.cohort(spawn))
                .or_default()
                .push(row);
        }
        self.surveyed += rows.len();
        has_read
    }
}

/// Whether the area could decide anything for a spawn of the tile that `at` is on.
fn areas_may_matter(realm: &Realm, at: Location) -> bool {
    let has_rows =
        |area| !realm.phase_rows(area).is_empty() || !realm.spell_rows_in(area).is_empty();
    let is_on_map = |area| realm.area_map(area).is_none_or(|map| map == at.map);
    let world = realm.world();
    let map_has_rows = std::cell::LazyCell::new(|| {
        let by_spell = realm.all_spell_rows().map(|row| &world.spell_areas[row]);
        let by_spell =
            by_spell.filter(|row| is_on_map(row.area) && !grants_of(realm, row.spell).is_empty());
        let mut by_phase = realm
            .all_phase_rows()
            .map(|row| world.phase_areas[row].area);
        by_phase.any(is_on_map) || by_spell.count() > 0
    });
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
            || spawn.area.0 == 0 && (has_quests() || *map_has_rows)
    })
}
