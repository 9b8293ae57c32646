//! Quest objectives and their sources, and the paths that creatures walk.

use std::collections::{BTreeMap, BTreeSet};

use phasescope_core::unstable::{Goal, ItemDrop, Movement, PathId, Waypoint};
use phasescope_core::world::Origin;
use phasescope_core::{SpawnKind, TemplateId, World};

use super::fields::{Fields, numbered};
use super::spawns::{creature, gameobject};
use super::tables::Tables;

const TARGETS: [&str; 4] = numbered!("RequiredNpcOrGo"; 1, 2, 3, 4);
const ITEMS: [&str; 6] = numbered!("RequiredItemId"; 1, 2, 3, 4, 5, 6);
const HINTS: [&str; 6] = numbered!("questItem"; 1, 2, 3, 4, 5, 6);
/// The types of game object whose `Data1` is a loot id: chests and fishing holes.
const LOOTED_TYPES: [u32; 2] = [3, 25];

/// What a row of `quest_template` asks for.
pub(super) fn objectives(row: &Fields<'_>) -> Vec<Goal> {
    let target = |id: i32| match id {
        0 => None,
        1.. => Some(creature(id.unsigned_abs())),
        ..0 => Some(gameobject(id.unsigned_abs())),
    };
    let targets = TARGETS.iter().filter_map(|field| target(row.i32(field)));
    let items = ITEMS
        .iter()
        .map(|field| row.u32(field))
        .filter(|&item| item != 0);
    targets
        .map(Goal::Template)
        .chain(items.map(Goal::Item))
        .collect()
}

/// What a row of `creature` says of its movement.
pub(super) fn movement(row: &Fields<'_>) -> Option<Movement> {
    match row.u32("MovementType") {
        0 => None,
        1 => Some(Movement::Wanders),
        _ => Some(Movement::Patrols),
    }
}

pub(super) fn add_addon(world: &mut World, row: &Fields<'_>) {
    if let path @ 1.. = row.u32("path_id") {
        world.content.addon_paths.insert(row.origin, path);
    }
}

pub(super) fn paths(tables: &mut Tables<'_>) {
    let named: BTreeSet<u32> = (tables.world().content.addon_paths.values().copied()).collect();
    tables.each("waypoint_data", |world, row| {
        let id = row.u32("id");
        if named.contains(&id) {
            add_waypoint(world, PathId::Patrol(id), row.u32("point"), &row);
        }
    });
    tables.each("waypoints", |world, row| {
        let path = PathId::Escort(row.u32("entry"));
        add_waypoint(world, path, row.u32("pointid"), &row);
    });
    tables.each("creature_formations", |world, row| {
        if row.u32("memberGUID") != row.u32("leaderGUID") {
            let member = row.spawn(world, SpawnKind::Creature, "memberGUID");
            world
                .content
                .movers
                .entry(member)
                .or_insert(Movement::Follows);
        }
    });
}

fn add_waypoint(world: &mut World, path: PathId, number: u32, row: &Fields<'_>) {
    world.content.paths.entry(path).or_default().push(Waypoint {
        number,
        point: row.point(["position_x", "position_y", "position_z"]),
        origin: row.origin,
    });
}

/// The templates that have each loot id.
#[derive(Default)]
pub(super) struct Looted(BTreeMap<(SpawnKind, u32), Vec<TemplateId>>);

impl Looted {
    pub fn add(&mut self, id: TemplateId, loot: u32) {
        if loot != 0 {
            self.0.entry((id.kind, loot)).or_default().push(id);
        }
    }
}

/// What a row of either template table says of kills and drops.
pub(super) struct Yields {
    pub id: TemplateId,
    items: [u32; 6],
    credits: [u32; 2],
    loot: u32,
    origin: Origin,
}

impl Yields {
    pub fn read(id: TemplateId, row: &Fields<'_>) -> Self {
        let (credits, loot) = match id.kind {
            SpawnKind::Creature => (
                [row.u32("KillCredit1"), row.u32("KillCredit2")],
                row.u32("lootid"),
            ),
            SpawnKind::GameObject if LOOTED_TYPES.contains(&row.u32("type")) => {
                ([0; 2], row.u32("Data1"))
            }
            SpawnKind::GameObject => ([0; 2], 0),
        };
        Self {
            id,
            items: HINTS.map(|field| row.u32(field)),
            credits,
            loot,
            origin: row.origin,
        }
    }

    pub fn add_to(self, world: &mut World, looted: &mut Looted) {
        for item in self.items {
            add_drop(world, item, self.id, true, self.origin);
        }
        for credited in self.credits.into_iter().filter(|&entry| entry != 0) {
            world
                .content
                .credited_by
                .entry(credited)
                .or_default()
                .push(self.id.entry);
        }
        looted.add(self.id, self.loot);
    }
}

pub(super) fn drops(tables: &mut Tables<'_>) {
    let goals = tables.world().content.objectives.values().flatten();
    let wanted: BTreeSet<Goal> = goals.copied().collect();
    let looted = std::mem::take(&mut tables.builder.looted);
    for (kind, name, key) in [
        (SpawnKind::Creature, "creature", "CreatureEntry"),
        (SpawnKind::GameObject, "gameobject", "GameObjectEntry"),
    ] {
        tables.each(&format!("{name}_questitem"), |world, row| {
            let entry = row.u32(key);
            add_drop(
                world,
                row.u32("ItemId"),
                TemplateId { kind, entry },
                true,
                row.origin,
            );
        });
        tables.each(&format!("{name}_loot_template"), |world, row| {
            let item = row.u32("Item");
            if row.u32("Reference") == 0 && wanted.contains(&Goal::Item(item)) {
                for &source in looted
                    .0
                    .get(&(kind, row.u32("Entry")))
                    .into_iter()
                    .flatten()
                {
                    add_drop(
                        world,
                        item,
                        source,
                        row.u32("QuestRequired") != 0,
                        row.origin,
                    );
                }
            }
        });
    }
}

fn add_drop(world: &mut World, item: u32, source: TemplateId, is_for_quest: bool, origin: Origin) {
    if item != 0 {
        world.content.drops.entry(item).or_default().push(ItemDrop {
            source,
            is_for_quest,
            origin,
        });
    }
}
