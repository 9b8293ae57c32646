//! What decides whether something is spawned: events, pools and spawn groups.

use std::collections::BTreeMap;
use std::sync::Arc;

use phasescope_core::unstable::{Clause, Proviso, ProvisoKind};
use phasescope_core::world::{EventLink, Origin, Pool, PoolMember, SpawnGroup, Table};
use phasescope_core::{ALLIANCE, EventId, Fact, HORDE, SpawnId, SpawnKind, Test, World};

use super::fields::Fields;
use super::tables::Tables;

pub(super) const KINDS: [(SpawnKind, &str); 2] = [
    (SpawnKind::Creature, "creature"),
    (SpawnKind::GameObject, "gameobject"),
];

/// The spawn of a row that gives its table as 0 or 1.
pub(super) fn typed_spawn(
    world: &World,
    row: &Fields<'_>,
    [kind, guid]: [&'static str; 2],
) -> Option<SpawnId> {
    let (kind, _) = *KINDS.get(row.u32(kind) as usize)?;
    Some(row.spawn(world, kind, guid))
}

pub(super) fn add_proviso(
    world: &mut World,
    spawn: SpawnId,
    kind: ProvisoKind,
    clause: Clause,
    origin: Origin,
) {
    let provisos = world.extras.provisos.entry(spawn).or_default();
    provisos.push((Arc::new(Proviso { kind, clause }), origin));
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
            let spawn = row.spawn(world, kind, "guid");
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
            let spawn = row.spawn(world, kind, "guid");
            world.pool_members.insert(spawn, member(&row, "pool_entry"));
        });
    }
    tables.each("pool_members", |world, row| {
        match typed_spawn(world, &row, ["type", "spawnId"]) {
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
    if tables.is_variant("spawn_group") {
        return;
    }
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
        if let Some(spawn) = typed_spawn(world, &row, ["spawnType", "spawnId"]) {
            world.spawn_groups.entry(spawn).or_insert(group);
        }
    });
}

/// `InstanceScript::UpdateSpawnGroups`: a listed group is there while a row activates it and none blocks it.
pub(super) fn boss_states(tables: &mut Tables<'_>) {
    const ACTIVATES: u32 = 1;
    const BLOCKS: u32 = 2;
    const ONLY_FOR: [(u32, u32); 2] = [(4, ALLIANCE), (8, HORDE)];
    const STATES: i32 = 5;
    let mut groups: BTreeMap<u32, (Vec<Clause>, Vec<Clause>, Origin)> = BTreeMap::new();
    tables.each("instance_spawn_groups", |_, row| {
        let (boss, flags) = (Fact::Boss(row.u32("bossStateId")), row.u32("flags"));
        let states = (0..STATES).filter(|state| row.u32("bossStates") >> state & 1 != 0);
        let states = states.map(|state| Clause::Is(Test::Fact(boss, state, state)));
        let teams = ONLY_FOR.into_iter().filter(|(flag, _)| flags & flag != 0);
        let mut applies = Vec::from_iter(teams.map(|(_, team)| Clause::Is(Test::Team(team))));
        applies.push(Clause::Any(states.collect()));
        let (on, off, _) =
            groups
                .entry(row.u32("spawnGroupId"))
                .or_insert((Vec::new(), Vec::new(), row.origin));
        if flags & BLOCKS != 0 {
            off.push(Clause::All(applies));
        } else if flags & ACTIVATES != 0 {
            on.push(Clause::All(applies));
        }
    });
    let world = tables.world();
    for (spawn, member) in world.spawn_groups.clone() {
        if let Some((on, off, origin)) = groups.get(&member.group) {
            let clause = Clause::All(vec![Clause::Any(on.clone()), !Clause::Any(off.clone())]);
            add_proviso(
                world,
                spawn,
                ProvisoKind::BossStates(member.group),
                clause,
                *origin,
            );
            world
                .spawn_groups
                .entry(spawn)
                .and_modify(|member| member.manual = false);
        }
    }
}
