//! What decides whether something is spawned: events, pools and spawn groups.

use std::collections::BTreeMap;

use phasescope_core::world::{EventLink, Pool, PoolMember, SpawnGroup, Table};
use phasescope_core::{EventId, SpawnId, SpawnKind, World};

use super::fields::{Fields, Tables};

const KINDS: [(SpawnKind, &str); 2] = [
    (SpawnKind::Creature, "creature"),
    (SpawnKind::GameObject, "gameobject"),
];

/// The spawn of a row that gives its table as 0 or 1.
fn typed_spawn(row: &Fields<'_>, type_field: &str) -> Option<SpawnId> {
    let (kind, _) = *KINDS.get(row.u32(type_field) as usize)?;
    Some(SpawnId {
        kind,
        guid: row.u32("spawnId"),
    })
}

fn event_link(row: &Fields<'_>) -> EventLink {
    let entry = row.i32("eventEntry");
    build!(EventLink {
        event: EventId(entry.unsigned_abs()),
        removes: entry < 0,
        origin: row.origin,
    })
}

pub(super) fn events(tables: &mut Tables<'_>) {
    tables.cover(Table::Events, "game_event", |world, row| {
        world
            .events
            .insert(EventId(row.u32("eventEntry")), row.text("description"));
    });
    for (kind, name) in KINDS {
        tables.each(&format!("game_event_{name}"), |world, row| {
            let spawn = SpawnId {
                kind,
                guid: row.u32("guid"),
            };
            world
                .event_links
                .entry(spawn)
                .or_default()
                .push(event_link(&row));
        });
    }
}

pub(super) fn pools(tables: &mut Tables<'_>) {
    let member = |row: &Fields<'_>, field| {
        build!(PoolMember {
            pool: row.u32(field),
            chance: row.f32("chance"),
            origin: row.origin
        })
    };
    let nest = |world: &mut World, pool, mother| {
        if let Some(pool) = world.pools.get_mut(&pool) {
            (pool.nested, pool.mother) = (true, Some(mother));
        }
    };
    tables.each("pool_template", |world, row| {
        let pool = build!(Pool {
            limit: row.u32("max_limit"),
            origin: row.origin
        });
        world.pools.insert(row.u32("entry"), pool);
    });
    tables.each("game_event_pool", |world, row| {
        world
            .pools
            .entry(row.u32("pool_entry"))
            .and_modify(|pool| pool.event = Some(event_link(&row)));
    });
    tables.each("pool_pool", |world, row| {
        nest(world, row.u32("pool_id"), member(&row, "mother_pool"))
    });
    for (kind, name) in KINDS {
        tables.each(&format!("pool_{name}"), |world, row| {
            world.pool_members.insert(
                SpawnId {
                    kind,
                    guid: row.u32("guid"),
                },
                member(&row, "pool_entry"),
            );
        });
    }
    tables.each("pool_members", |world, row| {
        match typed_spawn(&row, "type") {
            Some(spawn) => drop(
                world
                    .pool_members
                    .insert(spawn, member(&row, "poolSpawnId")),
            ),
            None => nest(world, row.u32("spawnId"), member(&row, "poolSpawnId")),
        }
    });
}

pub(super) fn spawn_groups(tables: &mut Tables<'_>) {
    const MANUAL_SPAWN: u32 = 4;
    let mut templates = BTreeMap::new();
    tables.each("spawn_group_template", |_, row| {
        templates.insert(
            row.u32("groupId"),
            (row.text("groupName"), row.u32("groupFlags")),
        );
    });
    tables.each("spawn_group", |world, row| {
        let (name, flags) = templates
            .get(&row.u32("groupId"))
            .cloned()
            .unwrap_or_default();
        let group = build!(SpawnGroup {
            group: row.u32("groupId"),
            name: name,
            manual: flags & MANUAL_SPAWN != 0,
            origin: row.origin,
        });
        // A server keeps a spawn in the first group that names it.
        if let Some(spawn) = typed_spawn(&row, "spawnType") {
            world.spawn_groups.entry(spawn).or_insert(group);
        }
    });
}
