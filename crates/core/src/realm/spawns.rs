//! Spawns indexed by id, template, tile and profile.

use alloc::collections::BTreeMap;
use alloc::vec::Vec;

use super::{Index, Profile, Realm};
use crate::world::{ScriptAction, Spawn};
use crate::{MapId, Point, SpawnId, SpawnKind, TILE_SIZE, TemplateId};

#[derive(Debug, Default)]
pub(super) struct Spawns {
    /// Rows of `World::spawns`, sorted by id.
    by_id: Vec<u32>,
    /// The same rows, sorted by template.
    by_template: Vec<u32>,
    /// For each row, its place in its map's cohorts.
    cohort_of: Vec<u32>,
    maps: BTreeMap<MapId, MapSpawns>,
    pub(super) scripts: Index<(SpawnKind, i64)>,
    pub(super) pool_sizes: BTreeMap<u32, u32>,
}

/// The spawns of one map.
#[derive(Debug, Default)]
pub struct MapSpawns {
    cohorts: Vec<Cohort>,
    tiles: BTreeMap<(u8, u8), Vec<u32>>,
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
}

static NO_SPAWNS: MapSpawns = MapSpawns {
    cohorts: Vec::new(),
    tiles: BTreeMap::new(),
};

impl MapSpawns {
    /// Its cohorts. A change of state judges these, not every spawn.
    pub fn cohorts(&self) -> &[Cohort] {
        &self.cohorts
    }

    /// The rows on every tile that a square of half-side `reach` around `point` touches.
    pub fn around(&self, point: Point, reach: f32) -> impl Iterator<Item = u32> + '_ {
        // Tile numbers grow as coordinates fall.
        let span = |middle: f32| tile_index(middle + reach)..=tile_index(middle - reach);
        let (rows, columns) = (span(point.x), span(point.y));
        let tiles = rows.flat_map(move |row| columns.clone().map(move |column| (row, column)));
        tiles
            .filter_map(|tile| self.tiles.get(&tile))
            .flatten()
            .copied()
    }
}

fn tile_index(coordinate: f32) -> u8 {
    ((32.0 - coordinate / TILE_SIZE) as u8).min(63)
}

impl Realm {
    /// One spawn.
    pub fn spawn(&self, id: SpawnId) -> Option<&Spawn> {
        self.spawn_row(id).map(|row| self.spawn_at(row))
    }

    /// The spawn at an index of [`World::spawns`](crate::World::spawns).
    pub fn spawn_at(&self, row: u32) -> &Spawn {
        &self.world.spawns[row as usize]
    }

    /// Every spawn of a template, by ascending guid.
    pub fn spawns_of(&self, template: TemplateId) -> impl Iterator<Item = &Spawn> + Clone {
        let rows = &self.spawns.by_template;
        let first = rows.partition_point(|&row| self.spawn_at(row).template() < template);
        let from_first = rows[first..].iter().map(|&row| self.spawn_at(row));
        from_first.take_while(move |spawn| spawn.template() == template)
    }

    /// The spawns of a map.
    pub fn spawns_on(&self, map: MapId) -> &MapSpawns {
        self.spawns.maps.get(&map).unwrap_or(&NO_SPAWNS)
    }

    /// The maps that have spawns.
    pub fn populated_maps(&self) -> impl Iterator<Item = MapId> + '_ {
        self.spawns.maps.keys().copied()
    }

    /// The place, among its map's [`MapSpawns::cohorts`], of the spawn at `row`.
    pub fn cohort_index(&self, row: u32) -> usize {
        self.spawns.cohort_of[row as usize] as usize
    }

    /// What decides who sees a spawn.
    pub fn profile(&self, id: SpawnId) -> Option<&Profile> {
        let row = self.spawn_row(id)?;
        let cohorts = self.spawns_on(self.spawn_at(row).location.map).cohorts();
        Some(&cohorts[self.cohort_index(row)].profile)
    }

    fn spawn_row(&self, id: SpawnId) -> Option<u32> {
        let rows = &self.spawns.by_id;
        rows.binary_search_by_key(&id, |&row| self.spawn_at(row).id)
            .ok()
            .map(|at| rows[at])
    }

    pub(super) fn load_spawns(&mut self) {
        self.index_scripts_and_pools();
        let all = &self.world.spawns;
        let mut by_id: Vec<u32> = (0..all.len() as u32).collect();
        by_id.sort_by_key(|&row| all[row as usize].id);
        let mut by_template = by_id.clone();
        by_template.sort_by_cached_key(|&row| all[row as usize].template());

        let mut cohort_of = alloc::vec![0; all.len()];
        let mut maps: BTreeMap<MapId, MapSpawns> = BTreeMap::new();
        let mut known: BTreeMap<(MapId, SpawnKind), BTreeMap<Profile, usize>> = BTreeMap::new();
        for &row in &by_id {
            let spawn = &all[row as usize];
            let (kind, point) = (spawn.id.kind, spawn.location.point);
            let map = maps.entry(spawn.location.map).or_default();
            let known = known.entry((spawn.location.map, kind)).or_default();
            let cohort = *known
                .entry(self.build_profile(spawn))
                .or_insert_with_key(|profile| {
                    map.cohorts.push(Cohort {
                        kind,
                        profile: profile.clone(),
                        rows: Vec::new(),
                    });
                    map.cohorts.len() - 1
                });
            map.cohorts[cohort].rows.push(row);
            map.tiles
                .entry((tile_index(point.x), tile_index(point.y)))
                .or_default()
                .push(row);
            cohort_of[row as usize] = cohort as u32;
        }
        self.spawns = Spawns {
            by_id,
            by_template,
            cohort_of,
            maps,
            ..core::mem::take(&mut self.spawns)
        };
    }

    fn index_scripts_and_pools(&mut self) {
        for (index, script) in self.world.scripts.iter().enumerate() {
            let kind =
                [SpawnKind::Creature, SpawnKind::GameObject].get(script.source_type as usize);
            let phases = matches!(
                script.action,
                ScriptAction::Phase(..) | ScriptAction::Group(..)
            );
            if let Some(&kind) = kind.filter(|_| phases && script.on_self) {
                self.spawns.scripts.add((kind, script.owner), index);
            }
        }
        for member in self.world.pool_members.values() {
            *self.spawns.pool_sizes.entry(member.pool).or_default() += 1;
        }
    }
}
