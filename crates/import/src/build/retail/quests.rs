//! Objectives, and what else decides under master whether a spawn is there.

use std::collections::{BTreeMap, BTreeSet};

use phasescope_core::unstable::{
    Clause, Goal, MAX_OBJECTIVES, Objective, ProvisoKind, Schema, TREE_TYPES,
};
use phasescope_core::world::Table;
use phasescope_core::{Gated, MapId, QuestId, SpellId};

use super::tracking;
use crate::build::population::add_proviso;
use crate::build::spawns::{creature, gameobject};
use crate::build::tables::Tables;

/// The mask of the states complete, incomplete and failed.
pub(super) const IN_LOG: u32 = 2 | 8 | 32;
pub(super) const SEQUENCED: u32 = 0x2;
const OPTIONAL: u32 = 0x4;
pub(super) const PART_OF_BAR: u32 = 0x40;

/// The `Flags` of each quest's objectives, in order.
pub(super) type Flags = BTreeMap<QuestId, Vec<u32>>;

pub(in crate::build) fn quests(tables: &mut Tables<'_>) {
    if tables.schema() != Some(Schema::Retail) {
        return;
    }
    let flags = objectives(tables);
    tables.each("quest_reward_display_spell", |world, row| {
        let quest = QuestId(row.u32("QuestID"));
        if world
            .quests
            .get(&quest)
            .is_none_or(|own| own.reward_spell.0 == 0)
        {
            let spells = world.extras.display_spells.entry(quest).or_default();
            spells.push((SpellId(row.u32("SpellID")), row.u32("PlayerConditionID")));
        }
    });
    tracking::read(tables, &flags);
    group_conditions(tables);
    other_difficulties(tables);
    older_schema(tables);
}

fn objectives(tables: &mut Tables<'_>) -> Flags {
    let mut effects = BTreeMap::new();
    tables.each("quest_objectives_completion_effect", |_, row| {
        let effect = Objective {
            spell: SpellId(row.u32("SpellID")),
            rechecks_phases: row.u32("UpdatePhaseShift") != 0,
            recasts_area: row.u32("UpdateZoneAuras") != 0,
            ..Objective::default()
        };
        effects.insert(row.u32("ObjectiveID"), effect);
    });
    let mut rows = BTreeMap::new();
    tables.cover(Table::Objectives, "quest_objectives", |world, row| {
        let (id, quest, kind, flags) = (
            row.u32("ID"),
            QuestId(row.u32("QuestID")),
            row.u32("Type"),
            row.u32("Flags"),
        );
        let is_switch = matches!(kind, 10..=12 | 14 | 19 | 20);
        let objective = Objective {
            amount: if is_switch {
                1
            } else {
                row.i32("Amount").max(1)
            },
            is_required: flags & (OPTIONAL | PART_OF_BAR) == 0,
            origin: row.origin,
            ..effects.get(&id).copied().unwrap_or_default()
        };
        rows.insert(
            (quest, row.i32("Order"), row.i32("StorageIndex"), id),
            (objective, flags),
        );
        let goal = match (kind, row.u32("ObjectID")) {
            (0 | 3, entry @ 1..) => Goal::Template(creature(entry)),
            (1, item @ 1..) => Goal::Item(item),
            (2, entry @ 1..) => Goal::Template(gameobject(entry)),
            _ => return,
        };
        if objective.is_required {
            world
                .content
                .objectives
                .entry(quest)
                .or_default()
                .push(goal);
        }
    });
    let (extras, mut all_flags) = (&mut tables.world().extras, Flags::new());
    for ((quest, _, _, id), (objective, flags)) in rows {
        let own = extras.objectives.entry(quest).or_default();
        if own.len() < MAX_OBJECTIVES as usize {
            own.push(objective);
            extras.objective_ids.insert(id, (quest, own.len() as u32));
            all_flags.entry(quest).or_default().push(flags);
        }
    }
    all_flags
}

/// `Map::UpdateSpawnGroupConditions`.
fn group_conditions(tables: &mut Tables<'_>) {
    const SPAWN_GROUP: i32 = 33;
    let world = tables.world();
    let rows = world
        .conditions
        .iter()
        .filter(|row| row.source_type == SPAWN_GROUP);
    let gated: BTreeSet<u32> = rows.map(|row| row.source_entry.cast_unsigned()).collect();
    for (spawn, member) in world.spawn_groups.clone() {
        if gated.contains(&member.group) && !member.manual {
            let clause = Clause::MapList(Gated::SpawnGroup(member.group));
            add_proviso(
                world,
                spawn,
                ProvisoKind::GroupConditions(member.group),
                clause,
                member.origin,
            );
        }
    }
}

/// Where no spawn of a map has the normal difficulty, the map may be at one that is not simulated.
fn other_difficulties(tables: &mut Tables<'_>) {
    let world = tables.world();
    let ordinary = world
        .spawns
        .iter()
        .filter(|spawn| spawn.spawn_mask.is_none_or(|mask| mask & 1 != 0));
    let ordinary: BTreeSet<MapId> = ordinary.map(|spawn| spawn.location.map).collect();
    for at in 0..world.spawns.len() {
        let spawn = world.spawns[at];
        if !ordinary.contains(&spawn.location.map) {
            world.spawns[at].spawn_mask = None;
            let clause = Clause::Unknown("the map is at one of its spawnDifficulties");
            add_proviso(
                world,
                spawn.id,
                ProvisoKind::OtherDifficulty,
                clause,
                spawn.origin,
            );
        }
    }
}

/// Condition 48 once asked whether an objective is done, with 0 in its third value, which now means "not begun".
fn older_schema(tables: &mut Tables<'_>) {
    let is_older = tables.columns("conditions").is_some_and(|columns| {
        !tables.is_variant("conditions") && !columns.has("ConditionStringValue1")
    });
    if !is_older || !tables.is_complete("conditions") {
        return;
    }
    let world = tables.world();
    for row in world
        .conditions
        .iter_mut()
        .filter(|row| row.kind == 48 && row.values[2] == 0)
    {
        row.kind += TREE_TYPES;
    }
    world.extras.remarks.push("The conditions table has no ConditionStringValue1, so it is of an older TrinityCore master than the one imitated, which may look at phases after every change of a quest.".to_owned());
}
