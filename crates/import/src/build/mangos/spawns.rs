//! Which entry a spawn has, and whether it is there (`ObjectMgr::LoadCreatures`, `SpawnGroup::Spawn`).

use std::collections::{BTreeMap, BTreeSet};

use phasescope_core::unstable::Movement;
use phasescope_core::unstable::{Clause, ProvisoKind, Schema};
use phasescope_core::world::{Origin, PoolMember, SpawnGroup};
use phasescope_core::{AreaId, Gated, SpawnId, SpawnKind, World};

use super::tree::list_of;
use crate::build::population::{KINDS, add_proviso};
use crate::build::tables::Tables;

const WAITS_FOR_DEATH: u32 = 0x800;
const FOLLOWS: u32 = 0x200;

type Choices = BTreeMap<SpawnId, Vec<u32>>;

#[derive(Default)]
struct Group {
    kind: SpawnKind,
    name: String,
    limit: u32,
    condition: u32,
    has_expression: bool,
    is_random: bool,
    members: Vec<(SpawnId, Origin)>,
    /// Each with the most of it that there may be; 0 for any number.
    entries: Vec<(u32, u32)>,
    origin: Origin,
}

pub(in crate::build) fn spawns(tables: &mut Tables<'_>) {
    if tables.schema() != Some(Schema::Mangos) {
        return;
    }
    let (mut choices, mut places) = (Choices::new(), BTreeMap::new());
    tables.each("creature_conditional_spawn", |world, row| {
        let entries = ["EntryAlliance", "EntryHorde"].map(|field| row.u32(field));
        choices.insert(
            row.spawn(world, SpawnKind::Creature, "Guid"),
            entries.into(),
        );
    });
    let conditional = BTreeSet::from_iter(choices.keys().copied());
    let mut pools = BTreeMap::new();
    for (kind, name) in KINDS {
        tables.each(&format!("{name}_spawn_entry"), |world, row| {
            let spawn = row.spawn(world, kind, "guid");
            if !conditional.contains(&spawn) {
                choices.entry(spawn).or_default().push(row.u32("entry"));
            }
        });
        tables.each(&format!("{name}_zone"), |world, row| {
            places.insert(
                row.spawn(world, kind, "Guid"),
                (AreaId(row.u32("ZoneId")), AreaId(row.u32("AreaId"))),
            );
        });
        tables.each(&format!("pool_{name}_template"), |_, row| {
            let member = build!(PoolMember {
                pool: row.u32("pool_entry"),
                chance: row.f32("chance"),
                origin: row.origin
            });
            pools.insert((kind, row.u32("id")), member);
        });
    }
    for (id, group) in groups(tables) {
        add_group(tables.world(), id, &group, &mut choices);
    }
    let world = tables.world();
    for spawn in &mut world.spawns {
        (spawn.zone, spawn.area) = places
            .get(&spawn.id)
            .copied()
            .unwrap_or((spawn.zone, spawn.area));
        if let Some(&member) = pools.get(&(spawn.id.kind, spawn.entry)) {
            world.pool_members.entry(spawn.id).or_insert(member);
        }
        let mut entries = choices
            .remove(&spawn.id)
            .filter(|_| spawn.entry == 0)
            .unwrap_or_default();
        entries.retain(|&entry| entry != 0);
        entries.dedup();
        spawn.entry = entries.first().copied().unwrap_or(spawn.entry);
        if entries.len() > 1 {
            world.extras.entry_choices.insert(spawn.id, entries.into());
        }
    }
    links(tables);
}

fn groups(tables: &mut Tables<'_>) -> BTreeMap<u32, Group> {
    let mut groups = BTreeMap::new();
    if !tables.is_variant("spawn_group") {
        return groups;
    }
    tables.each("spawn_group", |_, row| {
        let group = Group {
            kind: KINDS[usize::from(row.u32("Type") != 0)].0,
            name: row.text("Name"),
            limit: row.u32("MaxCount"),
            condition: row.u32("WorldState"),
            has_expression: row.u32("WorldStateExpression") != 0,
            origin: row.origin,
            ..Group::default()
        };
        groups.insert(row.u32("Id"), group);
    });
    tables.each("spawn_group_spawn", |world, row| {
        if let Some(group) = groups.get_mut(&row.u32("Id")) {
            let spawn = row.spawn(world, group.kind, "Guid");
            group.members.push((spawn, row.origin));
            // Slot 0 leads the formation.
            if row.i32("SlotId") > 0 {
                world
                    .content
                    .movers
                    .entry(spawn)
                    .or_insert(Movement::Follows);
            }
            group.is_random |= (1..100).contains(&row.u32("Chance"));
        }
    });
    tables.each("spawn_group_entry", |_, row| {
        if let Some(group) = groups.get_mut(&row.u32("Id")) {
            group.entries.push((row.u32("Entry"), row.u32("MaxCount")));
            group.is_random |= row.u32("Chance") != 0;
        }
    });
    tables.each("spawn_group_squad", |_, row| {
        if let Some(group) = groups.get_mut(&row.u32("Id")) {
            group.entries.push((row.u32("Entry"), 0));
            group.is_random = true;
        }
    });
    groups
}

fn add_group(world: &mut World, id: u32, group: &Group, choices: &mut Choices) {
    let size = group.members.len() as u32;
    let limits = group
        .entries
        .iter()
        .map(|&(_, most)| if most == 0 { size } else { most });
    let room = limits.reduce(u32::saturating_add).unwrap_or(size);
    let is_random = group.is_random || room < size || (1..size).contains(&group.limit);
    let condition = match group.condition {
        0 => group
            .has_expression
            .then_some(Clause::Unknown("its expression of world states holds")),
        entry => Some(Clause::MapList(Gated::Reference(list_of(entry)))),
    };
    for &(spawn, origin) in &group.members {
        let member = build!(SpawnGroup {
            group: id,
            name: group.name.clone(),
            origin: origin
        });
        world.spawn_groups.entry(spawn).or_insert(member);
        choices
            .entry(spawn)
            .or_insert_with(|| group.entries.iter().map(|entry| entry.0).collect());
        if let Some(clause) = condition.clone() {
            add_proviso(
                world,
                spawn,
                ProvisoKind::GroupConditions(id),
                clause,
                group.origin,
            );
        }
        if is_random {
            add_proviso(
                world,
                spawn,
                ProvisoKind::GroupChance(id),
                Clause::Unknown("it is picked"),
                group.origin,
            );
        }
    }
}

/// `CreatureLinkingHolder::CanSpawn`. A master is taken to be alive, so only those who wait for its death are in doubt.
fn links(tables: &mut Tables<'_>) {
    let (mut waiting, mut entries) = (Vec::new(), BTreeMap::new());
    tables.each("creature_linking", |world, row| {
        let spawn = row.spawn(world, SpawnKind::Creature, "guid");
        if row.u32("flag") & FOLLOWS != 0 {
            world
                .content
                .movers
                .entry(spawn)
                .or_insert(Movement::Follows);
        }
        if row.u32("flag") & WAITS_FOR_DEATH != 0 {
            waiting.push((spawn, row.origin));
        }
    });
    tables.each("creature_linking_template", |_, row| {
        if row.u32("flag") & WAITS_FOR_DEATH != 0 {
            entries.insert((row.u32("entry"), row.u32("map")), row.origin);
        }
    });
    let world = tables.world();
    let creatures = world
        .spawns
        .iter()
        .filter(|spawn| spawn.id.kind == SpawnKind::Creature);
    waiting.extend(creatures.filter_map(|spawn| {
        Some((
            spawn.id,
            *entries.get(&(spawn.entry, spawn.location.map.0))?,
        ))
    }));
    for (spawn, origin) in waiting {
        add_proviso(
            world,
            spawn,
            ProvisoKind::Linked,
            Clause::Unknown("its master is dead"),
            origin,
        );
    }
}
