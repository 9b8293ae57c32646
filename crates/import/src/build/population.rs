//! What decides whether something is spawned: events, pools, spawn groups and scripts.

use std::collections::BTreeMap;

use phasescope_core::world::{
    EventLink, Pool, PoolMember, Script, ScriptAction, SpawnGroup, Summon, Table,
};
use phasescope_core::{EventId, GroupId, PhaseId, SpawnId, SpawnKind, SpellId, World};

use super::fields::{Fields, Tables};
use super::spawns::{creature, gameobject};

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
            origin: row.origin
        })
    };
    let nest = |world: &mut World, pool| {
        world
            .pools
            .entry(pool)
            .and_modify(|pool| pool.nested = true);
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
    tables.each("pool_pool", |world, row| nest(world, row.u32("pool_id")));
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
            None => nest(world, row.u32("spawnId")),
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

pub(super) fn scripts(tables: &mut Tables<'_>) {
    const TARGET_SELF: u32 = 1;
    const COMMAND_SUMMON: u32 = 10;
    tables.cover(Table::Scripts, "smart_scripts", |world, row| {
        if let Some(action) = smart_action(&row, world.spawns_use_masks) {
            world.scripts.push(build!(Script {
                source_type: row.u32("source_type"),
                owner: row.i64("entryorguid"),
                action: action,
                on_self: row.u32("target_type") == TARGET_SELF,
                origin: row.origin,
            }));
        }
    });
    let summon = |row: &Fields<'_>, field| {
        build!(Summon {
            template: creature(row.u32(field)),
            origin: row.origin
        })
    };
    tables.each("creature_summon_groups", |world, row| {
        world.summons.push(summon(&row, "entry"))
    });
    for name in ["vehicle_accessory", "vehicle_template_accessory"] {
        tables.each(name, |world, row| {
            world.summons.push(summon(&row, "accessory_entry"))
        });
    }
    for name in ["event_scripts", "spell_scripts"] {
        tables.each(name, |world, row| {
            world
                .summons
                .extend((row.u32("command") == COMMAND_SUMMON).then(|| summon(&row, "datalong")));
        });
    }
}

fn smart_action(row: &Fields<'_>, uses_masks: bool) -> Option<ScriptAction> {
    let (kind, subject) = (row.u32("action_type"), row.u32("action_param1"));
    let adds = row.u32("action_param2") == 1;
    Some(match kind {
        44 => ScriptAction::Phase(PhaseId(subject), adds || uses_masks),
        16 if !uses_masks => ScriptAction::Group(GroupId(subject), adds),
        // Cast, add aura, self cast, cross cast and invoker cast.
        11 | 75 | 85 | 86 | 134 => ScriptAction::Cast(SpellId(subject)),
        12 => ScriptAction::Summon(creature(subject)),
        50 => ScriptAction::Summon(gameobject(subject)),
        _ => return None,
    })
}
