//! Spawns indexed by id, template and tile, which no rule set changes.

use alloc::collections::{BTreeMap, BTreeSet};
use alloc::vec::Vec;
use core::ops::Range;

use super::{Index, Realm};
use crate::world::{ScriptAction, Spawn};
use crate::{MapId, Point, SpawnId, SpawnKind, TILE_SIZE, TemplateId, World};

#[derive(Debug, Default)]
pub(super) struct Spawns {
    /// Rows of `World::spawns`, sorted by id.
    by_id: Vec<(SpawnId, u32)>,
    /// The same rows, sorted by template.
    by_template: Vec<(TemplateId, u32)>,
    /// The same rows, sorted by map and tile.
    by_place: Vec<u32>,
    /// Each tile that has spawns, ascending, and where they start among those.
    places: Vec<(Place, usize)>,
    /// The rows by which a creature or game object changes its own phases.
    pub(super) scripts: Index<(SpawnKind, i64)>,
    pub(super) pool_sizes: BTreeMap<u32, PoolSize>,
    /// The templates that stand in for others on higher difficulties.
    pub(super) difficulty_entries: BTreeSet<TemplateId>,
    /// The spawns that have an entry among their others.
    by_other_entry: Index<u32>,
}

#[derive(Debug, Clone, Copy, Default)]
pub(super) struct PoolSize {
    pub(super) members: u32,
    /// Whether a member has a chance of its own.
    pub(super) has_chances: bool,
}

impl Spawns {
    pub(super) fn new(world: &World) -> Self {
        let mut by_id: Vec<_> = world.spawns.iter().map(|spawn| spawn.id).zip(0..).collect();
        by_id.sort();
        let rows = || {
            by_id
                .iter()
                .map(|&(_, row)| (&world.spawns[row as usize], row))
        };
        let mut by_template: Vec<_> = rows().map(|(spawn, row)| (spawn.template(), row)).collect();
        by_template.sort_by_key(|&(template, _)| template);
        let mut placed: Vec<_> = rows().map(|(spawn, row)| (place(spawn), row)).collect();
        placed.sort_by_key(|&((map, row, column), _)| {
            u64::from(map.0) << 16 | u64::from(row) << 8 | u64::from(column)
        });
        let mut places: Vec<_> = placed.iter().map(|&(place, _)| place).zip(0..).collect();
        places.dedup_by_key(|&mut (place, _)| place);
        places.shrink_to_fit();

        let mut spawns = Self {
            by_id,
            by_template,
            by_place: placed.iter().map(|&(_, row)| row).collect(),
            places,
            ..Self::default()
        };
        for (index, script) in world.scripts.iter().enumerate() {
            let kind =
                [SpawnKind::Creature, SpawnKind::GameObject].get(script.source_type as usize);
            let phases = matches!(
                script.action,
                ScriptAction::Phase(..) | ScriptAction::Group(..)
            );
            if let Some(&kind) = kind.filter(|_| phases && script.on_self) {
                spawns.scripts.add((kind, script.owner), index);
            }
        }
        let nested = world.pools.values().filter_map(|pool| pool.mother.as_ref());
        for member in world.pool_members.values().chain(nested) {
            let size = spawns.pool_sizes.entry(member.pool).or_default();
            size.members += 1;
            size.has_chances |= member.chance > 0.0;
        }
        for (id, template) in &world.templates {
            let entries = template
                .difficulty_entries
                .into_iter()
                .filter(|&entry| entry != 0);
            spawns
                .difficulty_entries
                .extend(entries.map(|entry| TemplateId { entry, ..*id }));
        }
        for (row, spawn) in world.spawns.iter().enumerate() {
            let listed = world.extras.entry_choices.get(&spawn.id).into_iter();
            for entry in spawn
                .other_entries
                .into_iter()
                .chain(listed.flat_map(|all| all.iter().copied()))
                .filter(|&entry| entry != 0 && entry != spawn.entry)
            {
                spawns.by_other_entry.add(entry, row);
            }
        }
        spawns
    }

    fn rows_of_tiles(&self, tiles: Range<usize>) -> &[u32] {
        let start =
            |tile: usize| (self.places.get(tile)).map_or(self.by_place.len(), |&(_, start)| start);
        &self.by_place[start(tiles.start)..start(tiles.end)]
    }
}

/// A map, and a tile's row and column.
type Place = (MapId, u8, u8);

fn place(spawn: &Spawn) -> Place {
    let point = spawn.location.point;
    (spawn.location.map, tile_index(point.x), tile_index(point.y))
}

fn tile_index(coordinate: f32) -> u8 {
    ((32.0 - coordinate / TILE_SIZE) as u8).min(63)
}

impl Realm {
    /// One spawn.
    pub fn spawn(&self, id: SpawnId) -> Option<&Spawn> {
        self.spawn_row(id).map(|row| self.spawn_at(row))
    }

    pub(crate) fn spawn_row(&self, id: SpawnId) -> Option<u32> {
        let rows = &self.spawns.by_id;
        let found = rows.binary_search_by_key(&id, |&(id, _)| id);
        Some(rows[found.ok()?].1)
    }

    /// Every spawn that is of a template, or that the server may make one by its [`Realm::entries`].
    pub fn spawns_that_may_be(&self, template: TemplateId) -> impl Iterator<Item = &Spawn> + Clone {
        let others = self
            .spawns
            .by_other_entry
            .get(template.entry)
            .iter()
            .map(|&row| &self.world.spawns[row]);
        self.spawns_of(template)
            .chain(others.filter(move |spawn| self.entries(spawn).any(|own| own == template)))
    }

    /// The spawn at an index of [`World::spawns`].
    pub fn spawn_at(&self, row: u32) -> &Spawn {
        &self.world.spawns[row as usize]
    }

    /// Every spawn of a template, by ascending guid.
    pub fn spawns_of(&self, template: TemplateId) -> impl Iterator<Item = &Spawn> + Clone {
        let rows = &self.spawns.by_template;
        let first = rows.partition_point(|&(own, _)| own < template);
        let own = rows[first..]
            .iter()
            .take_while(move |&&(own, _)| own == template);
        own.map(|&(_, row)| self.spawn_at(row))
    }

    /// The rows of a map's spawns, tile by tile.
    pub fn rows_on(&self, map: MapId) -> &[u32] {
        self.rows_between((map, 0, 0), (map, u8::MAX, u8::MAX))
    }

    /// The rows of each tile that has spawns, from the one with this number on.
    #[doc(hidden)]
    pub fn tiles_from(&self, first: usize) -> impl ExactSizeIterator<Item = &[u32]> {
        (first..self.spawns.places.len()).map(|tile| self.spawns.rows_of_tiles(tile..tile + 1))
    }

    /// The rows on every tile that a square of half-side `reach` around `point` touches.
    pub fn rows_around(
        &self,
        map: MapId,
        point: Point,
        reach: f32,
    ) -> impl Iterator<Item = u32> + '_ {
        // Tile numbers grow as coordinates fall.
        let (west, east) = (tile_index(point.y + reach), tile_index(point.y - reach));
        let rows = tile_index(point.x + reach)..=tile_index(point.x - reach);
        rows.flat_map(move |row| self.rows_between((map, row, west), (map, row, east)))
            .copied()
    }

    /// The maps that have spawns, ascending.
    pub fn populated_maps(&self) -> impl Iterator<Item = MapId> + '_ {
        let mut rest = &self.spawns.by_place[..];
        core::iter::from_fn(move || {
            let map = self.spawn_at(*rest.first()?).location.map;
            rest = &rest[self.rows_on(map).len()..];
            Some(map)
        })
    }

    fn rows_between(&self, first: Place, last: Place) -> &[u32] {
        let places = &self.spawns.places;
        let from = places.partition_point(|&(place, _)| place < first);
        let to = places.partition_point(|&(place, _)| place <= last);
        self.spawns.rows_of_tiles(from..to.max(from))
    }
}
