//! Finds tables that were declared whole and plainly are not, as in a schema with a few updates
//! run on it. Taking them for whole would turn every missing row into a fault.

use std::collections::BTreeSet;

use phasescope_core::world::{Spawn, Table};
use phasescope_core::{SpawnKind, TemplateId, World};

use super::tables::Tables;

/// Fewer missing rows than this are faults in the data, whatever their share.
const FEW: usize = 50;

/// Tables that no working server has empty.
const NEVER_EMPTY: [Table; 7] = [
    Table::CreatureModels,
    Table::Creatures,
    Table::CreatureTemplates,
    Table::GameObjectTemplates,
    Table::Quests,
    Table::Instances,
    Table::Events,
];

pub(super) fn judge(tables: &mut Tables<'_>) {
    let builder = &mut *tables.builder;
    let mut spawned: Vec<TemplateId> = builder.world.spawns.iter().map(Spawn::template).collect();
    spawned.dedup();
    spawned.sort_unstable();
    spawned.dedup();
    for &(table, entry) in &builder.covered_by {
        let report = &mut builder.report.tables[entry];
        let is_empty = report.rows == 0 && NEVER_EMPTY.contains(&table);
        let reason = || {
            if is_empty {
                Some("it has no rows".to_owned())
            } else {
                gaps(&builder.world, &spawned, table)
            }
        };
        report.partial = report.partial.take().or_else(reason);
    }
}

/// `spawned` is sorted.
fn gaps(world: &World, spawned: &[TemplateId], table: Table) -> Option<String> {
    let relations = || world.quest_givers.iter().chain(&world.quest_enders);
    let of_kind = |kind| {
        relations()
            .map(|row| row.template)
            .filter(move |template| template.kind == kind)
    };
    let templates = |kind| {
        let spawned = spawned
            .iter()
            .copied()
            .filter(|template| template.kind == kind);
        let is_present = |template: &TemplateId| world.templates.contains_key(template);
        lacking(
            spawned.chain(of_kind(kind)).collect(),
            is_present,
            10,
            "entries that spawns and quests name",
        )
    };
    // A quarter of real quest givers are summoned or unused.
    let spawns = |kind| {
        lacking(
            of_kind(kind).collect(),
            |template| spawned.binary_search(template).is_ok(),
            60,
            "quest givers and enders",
        )
    };
    match table {
        Table::Quests => {
            let named = world
                .quests
                .keys()
                .copied()
                .chain(relations().map(|row| row.quest));
            let is_present = |id: &_| {
                world
                    .quests
                    .get(id)
                    .is_some_and(|quest| quest.origin.is_some())
            };
            lacking(
                named.collect(),
                is_present,
                10,
                "quests that other tables name",
            )
        }
        Table::CreatureTemplates => templates(SpawnKind::Creature),
        Table::GameObjectTemplates => templates(SpawnKind::GameObject),
        Table::Creatures => spawns(SpawnKind::Creature),
        Table::GameObjects => spawns(SpawnKind::GameObject),
        _ => None,
    }
}

/// Says how many of `named` are missing, if that is over `percent`.
fn lacking<T>(
    named: BTreeSet<T>,
    is_present: impl Fn(&T) -> bool,
    percent: usize,
    what: &str,
) -> Option<String> {
    let missing = named.iter().filter(|id| !is_present(id)).count();
    let is_plain = missing >= FEW && missing * 100 > named.len() * percent;
    is_plain.then(|| format!("it lacks {missing} of the {} {what}", named.len()))
}
