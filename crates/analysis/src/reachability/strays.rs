//! Spawns that are off the terrain where no buildings are loaded, and the areas that they are likely in.

use std::collections::{BTreeMap, BTreeSet};

use phasescope_core::world::Spawn;
use phasescope_core::{AreaId, Profile, Realm};

use super::{Reachability, Region};
use crate::sources::{Grant, grants_of};

/// More yards over the terrain than this, a spawn is on something that floats, with an area of its own.
const ALOFT: f32 = 100.0;

/// What the terrain tells of such a spawn.
#[derive(Debug, Clone, Copy)]
pub(super) struct Stray {
    /// The terrain's, above or below it.
    pub area: AreaId,
    /// Over the terrain. `None` under it, as in a cave.
    pub height: Option<f32>,
    /// Without it, `area` is only the zone in the spawn's row.
    pub has_terrain: bool,
}

impl Reachability {
    /// Whether a spawn's area is only taken to be that of the terrain under it.
    pub fn is_area_assumed(&self, spawn: &Spawn) -> bool {
        self.strays.contains_key(&self.row_of(spawn)) && self.region(spawn).area.is_some()
    }

    /// Whether a spawn stands a little over an area whose rows are there to show it, as on a platform.
    pub(super) fn is_at_home(&self, spawn: &Spawn, stray: Stray) -> bool {
        stray.height.is_some_and(|height| height <= ALOFT) && self.has_rows_for(spawn, stray.area)
    }

    /// The rows of the spawns whose area is unknown, by the regions that they are likely in. That is
    /// the whole map where no terrain is loaded.
    pub fn likely_regions(&self) -> BTreeMap<Region, Vec<u32>> {
        let mut regions: BTreeMap<Region, Vec<u32>> = BTreeMap::new();
        for (cohort, rows) in self
            .cohorts
            .iter()
            .filter(|(cohort, _)| cohort.region.area.is_none())
        {
            // Within a cohort, only the terrain tells spawns apart.
            let mut known = BTreeMap::new();
            for &row in rows {
                let stray = self.strays.get(&row);
                let terrain = stray.map(|stray| (stray.area, stray.height.is_some()));
                let areas = known.entry(terrain).or_insert_with(|| match stray {
                    Some(stray) => self
                        .likely_areas(self.realm.spawn_at(row), stray)
                        .into_iter()
                        .map(Some)
                        .collect(),
                    None => vec![None],
                });
                for &area in &*areas {
                    regions
                        .entry(Region {
                            area,
                            ..cohort.region
                        })
                        .or_default()
                        .push(row);
                }
            }
        }
        regions
    }

    /// The terrain's, or the rooms whose rows are there to show the spawn.
    fn likely_areas(&self, spawn: &Spawn, stray: &Stray) -> Vec<AreaId> {
        let (realm, map) = (&self.realm, spawn.location.map);
        if asked_by(realm, self.profile(self.cohort(spawn))).is_empty() {
            return vec![stray.area];
        }
        let is_only_a_room = |&area: &AreaId| {
            self.landmark(Region {
                map,
                area: Some(area),
            })
            .is_none()
        };
        let rooms = self.rooms.get(&map).into_iter().flatten().copied();
        let mut rooms: Vec<AreaId> = rooms
            .filter(|&room| self.has_rows_for(spawn, room))
            .filter(is_only_a_room)
            .collect();
        // A city can lie under another zone's terrain.
        if rooms
            .iter()
            .any(|&room| realm.zone(room) == realm.zone(stray.area))
        {
            rooms.retain(|&room| realm.zone(room) == realm.zone(stray.area));
        } else {
            rooms.retain(|&room| realm.parent(room).is_none());
        }
        if rooms.is_empty() || self.has_rows_for(spawn, stray.area) && stray.height.is_none() {
            rooms.push(stray.area);
        }
        rooms
    }

    /// Whether a room of a spawn's zone has rows of its own, so that the spawn's true area could matter.
    pub fn may_be_misplaced(&self, spawn: &Spawn) -> bool {
        let realm = &self.realm;
        self.strays.get(&self.row_of(spawn)).is_some_and(|stray| {
            let rooms = self.rooms.get(&spawn.location.map).into_iter().flatten();
            let near = rooms
                .filter(|&&room| realm.zone(room) == realm.zone(stray.area))
                .chain([&stray.area]);
            let mut near = near.filter(|&&area| realm.parent(area).is_some());
            !stray.has_terrain
                || near.any(|&area| {
                    self.versions()
                        .any(|realm| !granted_by(realm, area).is_empty())
                })
        })
    }

    /// How many spawns could be in an area although they are not counted there.
    pub fn strays_near(&self, Region { map, area }: Region) -> usize {
        let (realm, Some(area)) = (&self.realm, area) else {
            return 0;
        };
        let is_room = self
            .rooms
            .get(&map)
            .is_some_and(|rooms| rooms.contains(&area));
        let is_near = |stray: &&Stray| {
            let shares_zone = realm.zone(stray.area) == realm.zone(area);
            stray.area != area
                && (is_room && realm.parent(area).is_none()
                    || shares_zone && (is_room || !stray.has_terrain))
        };
        let on_map = self
            .strays
            .iter()
            .filter(|(row, _)| realm.spawn_at(**row).location.map == map);
        on_map.map(|(_, stray)| stray).filter(is_near).count()
    }

    fn has_rows_for(&self, spawn: &Spawn, area: AreaId) -> bool {
        let (realm, row) = (&self.realm, self.row_of(spawn));
        let wanted = asked_by(
            realm,
            &realm.cohorts(spawn.location.map)[realm.cohort_index(row)].profile,
        );
        !wanted.is_empty()
            && self.versions().any(|realm| {
                realm
                    .ancestry(area)
                    .into_iter()
                    .any(|area| !granted_by(realm, area).is_disjoint(&wanted))
            })
    }

    pub(super) fn versions(&self) -> impl Iterator<Item = &Realm> {
        self.peer.iter().chain([&self.realm]).map(|realm| &**realm)
    }
}

/// What a player needs for a spawn that the ordinary world does not show.
fn asked_by(realm: &Realm, profile: &Profile) -> BTreeSet<Grant> {
    let shift = profile
        .shift
        .iter()
        .filter(|shift| !shift.holds(realm.default_phase()));
    let phases = shift.flat_map(|shift| shift.ids()).map(Grant::Phase);
    phases
        .chain(
            profile
                .invisibility
                .iter()
                .map(|needed| Grant::Detection(needed.kind)),
        )
        .collect()
}

/// What the rows of exactly this area can grant.
fn granted_by(realm: &Realm, area: AreaId) -> BTreeSet<Grant> {
    let world = realm.world();
    let phases = realm
        .phase_rows(area)
        .iter()
        .map(|&row| Grant::Phase(world.phase_areas[row].phase));
    let spells = realm
        .spell_rows_in(area)
        .iter()
        .map(|&row| world.spell_areas[row].spell);
    phases
        .chain(spells.flat_map(|spell| grants_of(realm, spell)))
        .collect()
}
