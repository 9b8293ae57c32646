//! Each map's spawns grouped by profile, worked out when the map is first asked about.

use alloc::boxed::Box;
use alloc::collections::BTreeMap;
use alloc::vec::Vec;
use core::sync::atomic::{AtomicU32, Ordering};

use once_cell::race::OnceBox;

use super::{Profile, Realm};
use crate::{MapId, SpawnKind};

/// Gives the profile of each of some rows.
pub(super) type Profiler = fn(&Realm, &[u32]) -> Vec<Profile>;

/// How many profiles are held at a time while a map is grouped.
const ROUND_ROWS: usize = 4096;

#[derive(Debug, Default)]
pub(super) struct Cohorts {
    maps: BTreeMap<MapId, OnceBox<Grouping>>,
    /// The cohort of each row of `World::spawns` whose map has been grouped.
    members: Vec<AtomicU32>,
}

impl Cohorts {
    pub(super) fn new(realm: &Realm) -> Self {
        Self {
            maps: realm
                .populated_maps()
                .map(|map| (map, OnceBox::new()))
                .collect(),
            members: realm
                .world
                .spawns
                .iter()
                .map(|_| AtomicU32::new(0))
                .collect(),
        }
    }
}

#[derive(Debug, Default)]
pub(super) struct Grouping {
    cohorts: Vec<Cohort>,
    /// The rows that have a range of their own, sorted.
    ranged: Vec<u32>,
}

/// The spawns of one map and kind that every player sees or misses together.
#[derive(Debug)]
#[non_exhaustive]
pub struct Cohort {
    /// Creatures or game objects.
    pub kind: SpawnKind,
    /// What they share.
    pub profile: Profile,
    /// Indexes into [`World::spawns`](crate::World::spawns), by ascending guid.
    pub rows: Vec<u32>,
    /// The guids of those rows.
    pub guids: Vec<u32>,
}

impl Realm {
    /// Lets a host that has threads work out [`Realm::profile`] for many spawns at once.
    #[doc(hidden)]
    pub fn with_profiler(mut self, profiler: Profiler) -> Self {
        self.profiler = Some(profiler);
        self
    }

    /// The cohorts of a map. A change of state judges these, not every spawn.
    pub fn cohorts(&self, map: MapId) -> &[Cohort] {
        self.grouping(map).map_or(&[], |grouping| &grouping.cohorts)
    }

    /// The place, among its map's [`Realm::cohorts`], of the spawn at `row`.
    pub fn cohort_index(&self, row: u32) -> usize {
        // Its cell orders these loads after the stores of whichever thread filled it.
        self.grouping(self.spawn_at(row).location.map);
        self.cohorts.members[row as usize].load(Ordering::Relaxed) as usize
    }

    /// The rows of a map that have an [own range](Realm::own_range), sorted.
    pub(crate) fn ranged_rows(&self, map: MapId) -> &[u32] {
        self.grouping(map).map_or(&[], |grouping| &grouping.ranged)
    }

    fn grouping(&self, map: MapId) -> Option<&Grouping> {
        Some(
            self.cohorts
                .maps
                .get(&map)?
                .get_or_init(|| Box::new(self.group_spawns(map))),
        )
    }

    fn group_spawns(&self, map: MapId) -> Grouping {
        let mut rows = self.rows_on(map).to_vec();
        rows.sort_by_cached_key(|&row| self.spawn_at(row).id);
        let Grouping {
            mut cohorts,
            mut ranged,
        } = Grouping::default();
        let mut known: BTreeMap<(SpawnKind, Profile), usize> = BTreeMap::new();
        let profiles = rows
            .chunks(ROUND_ROWS)
            .flat_map(|rows| match self.profiler {
                Some(profiler) => profiler(self, rows),
                None => rows
                    .iter()
                    .map(|&row| self.profile(self.spawn_at(row)))
                    .collect(),
            });
        for (&row, profile) in rows.iter().zip(profiles) {
            let spawn = self.spawn_at(row);
            let index =
                *known
                    .entry((spawn.id.kind, profile))
                    .or_insert_with_key(|(kind, profile)| {
                        cohorts.push(Cohort {
                            kind: *kind,
                            profile: profile.clone(),
                            rows: Vec::new(),
                            guids: Vec::new(),
                        });
                        cohorts.len() - 1
                    });
            cohorts[index].rows.push(row);
            cohorts[index].guids.push(spawn.id.guid);
            self.cohorts.members[row as usize].store(index as u32, Ordering::Relaxed);
            if self.own_range(spawn).is_some() {
                ranged.push(row);
            }
        }
        ranged.sort_unstable();
        Grouping { cohorts, ranged }
    }
}
