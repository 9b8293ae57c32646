//! Finds the area that each spawn stands in.

use phasescope_core::unstable::AreaLookup;
use phasescope_core::world::Spawn;
use phasescope_core::{AreaId, Footing, Location, MapId, Point, Probe, Realm, TILE_SIZE};

use super::Reachability;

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
    pub fn footing_near(&self, spawn: &Spawn, Point { x, y, z }: Point) -> Footing {
        let swaps = if self.realm.behaviour().swaps_terrain {
            spawn.terrain_swap.as_slice()
        } else {
            &[]
        };
        let probe = Probe::new(spawn.location.map, swaps, x, y, Some(z));
        let reading = self.ground.read(probe.under(self.realm.rules()));
        match reading.doubt {
            Some(_) => Footing::NotLoaded,
            None => reading.footing,
        }
    }

    /// The area in a spawn's own row. Those on transports carry another map's.
    pub fn stored_area(&self, spawn: &Spawn) -> Option<AreaId> {
        let is_on_map = |map: MapId| map == spawn.location.map;
        Some(spawn.area)
            .filter(|&area| area.0 != 0 && self.realm.area_map(area).is_none_or(is_on_map))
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
            let footing = match reads_ground {
                true => self.footing_near(spawn, spawn.location.point),
                false => Footing::NotLoaded,
            };
            has_read |= footing != Footing::NotLoaded;
            let of_map = || {
                realm
                    .world()
                    .maps
                    .get(&spawn.location.map)
                    .map(|map| map.area)
            };
            let area = match footing {
                Footing::NotLoaded => self.stored_area(spawn),
                _ => footing.area().or_else(of_map),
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
            || spawn.area.0 == 0 && has_quests()
    })
}
