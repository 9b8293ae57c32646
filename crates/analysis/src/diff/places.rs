//! Where two versions of a world could differ, and the spawns that a player would meet there.

use std::collections::{BTreeMap, BTreeSet};

use phasescope_core::world::Spawn;
use phasescope_core::{AreaId, Login, MapId, Profile, Session, SpawnId};

use super::Versions;
use super::checkpoints::{Switch, Switches, changed, switches};
use crate::reachability::{LocalCohort, Means, Reachability, Region};

/// Spawns that are alike in each version.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Pair {
    /// `None` where they are not there.
    pub cohorts: [Option<LocalCohort>; 2],
    /// The version, if just one, in which they are trigger NPCs and so show nothing.
    pub bodiless: Option<usize>,
}

pub(super) type Pairs = BTreeMap<Pair, Vec<SpawnId>>;

/// A region in which something has changed.
pub(super) struct Place {
    pub region: Region,
    /// Where the player stands.
    landmark: Option<Spawn>,
    pub switches: [Switches; 2],
    pub pairs: Pairs,
    /// How many more spawns could be where its rows have changed, since their area is not known.
    pub unplaced: usize,
}

pub(super) struct Places {
    /// The regions that are still to be looked at, the last first.
    regions: Vec<Region>,
    /// In each version, [`Reachability::likely_regions`].
    strays: [BTreeMap<Region, Vec<u32>>; 2],
}

impl Pair {
    pub fn profile(self, versions: Versions<'_>, side: usize) -> Option<&Profile> {
        self.cohorts[side].map(|cohort| versions[side].profile(cohort))
    }

    pub fn has_own_conditions(self, versions: Versions) -> bool {
        (0..2).any(|side| {
            self.profile(versions, side)
                .is_some_and(|profile| profile.conditions.is_some())
        })
    }

    /// Whether the spawns' own rows decide otherwise than they did.
    pub fn is_changed(self, versions: Versions) -> bool {
        self.bodiless.is_some() || self.profile(versions, 0) != self.profile(versions, 1)
    }
}

impl Places {
    pub fn new(versions: Versions) -> Self {
        let strays = versions.map(Reachability::likely_regions);
        let homes = strays.iter().flat_map(BTreeMap::keys).copied();
        let regions: BTreeSet<Region> = versions
            .into_iter()
            .flat_map(regions)
            .chain(homes)
            .collect();
        Self {
            regions: regions.into_iter().rev().collect(),
            strays,
        }
    }

    /// Takes up to `count` of the regions that are still to be looked at.
    pub fn take(&mut self, count: usize) -> Vec<Region> {
        std::iter::from_fn(|| self.regions.pop())
            .take(count)
            .collect()
    }

    /// `None` if nothing has changed there.
    pub fn look_at(&self, versions: Versions, region: Region) -> Option<Place> {
        let mut pairs = self.pairs(versions, region);
        let rows = [0, 1].map(|side| switches(versions, side, region, &pairs, false));
        let has_other_rows = changed(&rows).any(
            |(switch, _)| !matches!(switch, Switch::Spawns(pair) if pair.is_changed(versions)),
        );
        let mut unplaced = 0;
        if changed(&rows).any(|(switch, _)| matches!(switch, Switch::Grant(_, Means::Routine))) {
            unplaced = match region.area {
                Some(_) => versions[1].strays_near(region),
                None => pairs.values().map(Vec::len).sum(),
            };
        }
        // A player whose area is unknown is sure of nothing that an area's rows decide.
        if !has_other_rows || region.area.is_none() {
            pairs.retain(|pair, _| pair.is_changed(versions) || pair.has_own_conditions(versions));
        }
        // The player stands by the spawns that changed, or else in the thick of the region.
        let first = pairs
            .values()
            .flatten()
            .next()
            .and_then(|&id| spawn(versions, id));
        let middle = versions[1]
            .landmark(region)
            .or(versions[0].landmark(region));
        let landmark = if has_other_rows && region.area.is_some() {
            middle.or(first)
        } else {
            first
        };
        (rows[0] != rows[1] || pairs.keys().any(|pair| pair.is_changed(versions))).then(|| Place {
            region,
            landmark: landmark.copied(),
            switches: [0, 1].map(|side| switches(versions, side, region, &pairs, true)),
            pairs,
            unplaced,
        })
    }

    fn pairs(&self, versions: Versions, region: Region) -> Pairs {
        let mut spawns: BTreeMap<SpawnId, [Option<&Spawn>; 2]> = BTreeMap::new();
        for (side, reach) in versions.into_iter().enumerate() {
            let placed = reach.cohorts_in(region).filter(|_| region.area.is_some());
            let strays = self.strays[side].get(&region).into_iter().flatten();
            for spawn in placed
                .flat_map(|(_, rows)| rows)
                .chain(strays)
                .map(|&row| reach.realm.spawn_at(row))
            {
                spawns.entry(spawn.id).or_default()[side] = Some(spawn);
            }
        }
        let mut pairs = Pairs::new();
        for (id, mut sides) in spawns {
            // One that has not moved is here in both, although its rows may make another area likely in one.
            if sides.contains(&None)
                && let [Some(old), Some(new)] = versions.map(|reach| reach.realm.spawn(id))
                && (old.location, old.area) == (new.location, new.area)
            {
                sides = [Some(old), Some(new)];
            }
            let is_bodiless = |side: usize| {
                let templates = &versions[side].realm.world().templates;
                Some(
                    templates
                        .get(&sides[side]?.template())
                        .is_some_and(|row| row.is_trigger()),
                )
            };
            let bodiless = match [0, 1].map(is_bodiless) {
                [Some(old), Some(new)] if old != new => Some(usize::from(new)),
                _ => None,
            };
            let cohorts = [0, 1].map(|side| sides[side].map(|spawn| versions[side].cohort(spawn)));
            pairs
                .entry(Pair { cohorts, bodiless })
                .or_default()
                .push(id);
        }
        pairs
    }
}

impl Place {
    /// A player there.
    pub fn enter(&self, reach: &Reachability, login: &Login) -> Option<Session> {
        let mut login = login.clone();
        login.at = self.landmark.map(|spawn| spawn.location.point.into());
        reach.enter(self.region, &login)
    }

    pub fn standing(&self, reach: &Reachability, mut login: Login) -> Login {
        (login.map, login.at) = (
            Some(self.region.map),
            self.landmark.map(|spawn| spawn.location.point.into()),
        );
        let is_told = |spawn: Spawn| {
            reach
                .footing_near(&spawn, spawn.location.point)
                .area()
                .or(reach.stored_area(&spawn))
                .is_some()
        };
        login.area = self
            .region
            .area
            .filter(|_| !self.landmark.is_some_and(is_told));
        login
    }
}

/// A spawn as it is, or else as it was.
pub(super) fn spawn(versions: Versions<'_>, id: SpawnId) -> Option<&Spawn> {
    versions[1].realm.spawn(id).or(versions[0].realm.spawn(id))
}

/// Where a difference could show: at spawns, and under rows.
fn regions(reach: &Reachability) -> Vec<Region> {
    let (realm, world) = (&reach.realm, reach.realm.world());
    let by_phase = realm
        .all_phase_rows()
        .map(|row| world.phase_areas[row].area);
    let ruled: BTreeSet<AreaId> = by_phase
        .chain(
            realm
                .all_spell_rows()
                .map(|row| world.spell_areas[row].area),
        )
        .collect();
    let region = |area| {
        Region::of_area(realm, area).unwrap_or(Region {
            map: MapId::default(),
            area: Some(area),
        })
    };
    let areas = ruled.into_iter().filter(|area| area.0 != 0);
    areas
        .map(region)
        .chain(reach.regions().iter().copied())
        .collect()
}
