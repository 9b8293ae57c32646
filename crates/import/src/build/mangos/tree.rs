//! The tree of conditions. Each entry becomes a reference list, and each column that names one a
//! row that refers to it (`ConditionEntry::Evaluate`).

use std::collections::BTreeSet;

use phasescope_core::unstable::{Clause, Schema, TREE_TYPES, UNLOADED_TYPE};
use phasescope_core::world::{Access, Condition, Origin, Requirement, SpellArea, Table};
use phasescope_core::{Gated, MapId};

use crate::build::fields::Fields;
use crate::build::tables::Tables;

// Masks of quest states.
const COMPLETE: u32 = 2;
const INCOMPLETE: u32 = 8;
const FAILED: u32 = 32;
const REWARDED: u32 = 64;
const STARTED: u32 = COMPLETE | INCOMPLETE | FAILED | REWARDED;

/// A type in the shared numbers, its values, and whether it is negated.
type Leaf = (i32, [u32; 3], bool);

pub(super) fn list_of(entry: u32) -> i32 {
    entry.cast_signed().wrapping_neg()
}

/// `SpellArea::IsFitToRequirements`: a condition replaces the quests, the race and the gender.
pub(in crate::build) fn spell_area(own: &mut SpellArea, row: &Fields<'_>) {
    own.quest_start_status = if row.u32("quest_start_active") != 0 {
        STARTED
    } else {
        REWARDED
    };
    own.quest_end_status = 1 | STARTED & !REWARDED;
    // The server reads 16 bits of it.
    own.condition = row.u32("condition_id") & 0xFFFF;
    if own.condition != 0 {
        (own.quest_start, own.quest_end) = Default::default();
        (own.race_mask, own.race_mask_high, own.gender) = (0, 0, 2);
    }
}

pub(in crate::build) fn conditions(tables: &mut Tables<'_>) {
    if tables.schema() != Some(Schema::Mangos) {
        return;
    }
    let mut rows = Vec::new();
    if tables.is_variant("conditions") {
        tables.cover(Table::Conditions, "conditions", |_, row| {
            rows.extend(entry(&row))
        });
    }
    rows.sort_by_key(|row| row.source_type.unsigned_abs());
    rows.extend(users(tables));
    let is_complete = tables.is_complete("conditions");
    let world = tables.world();
    if !is_complete {
        let by_rows = rows
            .iter()
            .filter(|row| row.kind < 0)
            .map(|row| (row.kind, row.origin));
        let by_spells = world
            .spell_areas
            .iter()
            .map(|row| (list_of(row.condition), row.origin));
        let by_groups = world
            .extras
            .provisos
            .values()
            .flatten()
            .filter_map(|(proviso, origin)| match proviso.clause {
                Clause::MapList(Gated::Reference(list)) => Some((list, *origin)),
                _ => None,
            });
        let mut known: BTreeSet<i32> = rows.iter().map(|row| row.source_type).chain([0]).collect();
        let unloaded = by_rows
            .chain(by_spells)
            .chain(by_groups)
            .filter(|(list, _)| known.insert(*list));
        let unloaded =
            Vec::from_iter(unloaded.map(|(list, origin)| {
                row_of([list, 0, 0], 0, (UNLOADED_TYPE, [0; 3], false), origin)
            }));
        world.conditions.extend(unloaded);
    }
    world.conditions.extend(rows);
    // `Player::GetAreaTriggerLockStatus` asks these of Icecrown Citadel's heroic difficulties.
    if let Some(origin) = world
        .teleports
        .iter()
        .find(|row| row.target.map == MapId(631))
        .map(|row| row.origin)
    {
        world
            .access
            .extend([(2, 4530), (3, 4597)].map(|(difficulty, achievement)| {
                build!(Access {
                    map: MapId(631),
                    difficulty: difficulty,
                    requirement: build!(Requirement {
                        achievement: achievement
                    }),
                    origin: origin,
                })
            }));
    }
}

fn row_of(
    [source, group, entry]: [i32; 3],
    else_group: u32,
    (kind, values, negative): Leaf,
    origin: Origin,
) -> Condition {
    build!(Condition {
        source_type: source,
        source_group: group.cast_unsigned(),
        source_entry: entry,
        else_group: else_group,
        kind: kind,
        values: values,
        negative: negative,
        origin: origin,
    })
}

fn entry(row: &Fields<'_>) -> Vec<Condition> {
    const INVERTS: u32 = 1;
    const SWAPS_TARGETS: u32 = 2;
    const NOT: i32 = -3;
    const OR: i32 = -2;
    let (kind, flags) = (row.i32("type"), row.u32("flags"));
    let values = ["value1", "value2", "value3", "value4"].map(|field| row.u32(field));
    let operand = |entry: u32| {
        (
            list_of(if entry == 0 { u32::MAX / 2 } else { entry }),
            [0; 3],
            kind == NOT,
        )
    };
    let parts: Vec<Leaf> = match kind {
        // No player is then at hand, in the places that bear on sight.
        _ if flags & SWAPS_TARGETS != 0 => vec![(TREE_TYPES + 40, [0; 3], false)],
        NOT => vec![operand(values[0])],
        OR..0 => (0..)
            .zip(values)
            .filter(|&(at, entry)| at < 2 || entry != 0)
            .map(|(_, entry)| operand(entry))
            .collect(),
        _ => leaves(kind, values),
    };
    // The opposite of "all" is "any of the opposites".
    let is_inverted = flags & INVERTS != 0;
    let is_any = (kind == OR) != is_inverted;
    let own = |(at, (kind, values, negative)): (u32, Leaf)| {
        let leaf = (kind, values, negative != is_inverted);
        row_of(
            [list_of(row.u32("condition_entry")), 0, 0],
            if is_any { at } else { 0 },
            leaf,
            row.origin,
        )
    };
    (0..).zip(parts).map(own).collect()
}

/// The tests that must all hold.
fn leaves(kind: i32, [first, second, third, _]: [u32; 4]) -> Vec<Leaf> {
    let is = |kind, second| (kind, [first, second, 0], false);
    let unless_second = |kind| (kind, [first, 0, 0], second != 0);
    let ranks_below = |rank: u32| (1 << rank.min(8)) - 1;
    vec![match kind {
        1..=3 | 6..=8 | 12 => is(kind, second),
        4 => unless_second(23),
        5 => is(5, 0xFF & !ranks_below(second)),
        30 => is(5, ranks_below(second.saturating_add(1))),
        9 if second == 1 => is(9, 0),
        9 if second == 2 => is(28, 0),
        9 => is(47, COMPLETE | INCOMPLETE),
        22 => is(47, 1 | FAILED),
        14 if first == 0 => (15, [second, 0, 0], false),
        14 if second == 0 => is(16, 0),
        14 => return vec![is(16, 0), (15, [second, 0, 0], false)],
        15 => is(
            27,
            if second == 0 {
                0
            } else {
                second.saturating_add(2)
            },
        ),
        17 => unless_second(25),
        20 => unless_second(17),
        35 => is(20, 0),
        _ => (
            TREE_TYPES.saturating_add(kind),
            [first, second, third],
            (kind, second) == (42, 2),
        ),
    }]
}

/// A row for each column that names an entry.
fn users(tables: &mut Tables<'_>) -> Vec<Condition> {
    let mut rows = Vec::new();
    let refer = |entry: u32| (entry != 0).then(|| (list_of(entry), [0; 3], false));
    for (name, source, key, column) in [
        ("quest_template", 19, "ID", "RequiredCondition"),
        ("areatrigger_teleport", 30, "ID", "condition_id"),
    ] {
        tables.each(name, |_, row| {
            rows.extend(
                refer(row.u32(column))
                    .map(|leaf| row_of([source, 0, row.i32(key)], 0, leaf, row.origin)),
            );
        });
    }
    if tables.is_variant("gossip_menu_option") {
        tables.each("gossip_menu_option", |_, row| {
            let gated = [15, row.i32("MenuID"), row.i32("id")];
            rows.extend(
                refer(row.u32("condition_id")).map(|leaf| row_of(gated, 0, leaf, row.origin)),
            );
        });
    }
    tables.each("npc_spellclick_spells", |_, row| {
        let started = if row.u32("quest_start_active") != 0 {
            STARTED
        } else {
            REWARDED
        };
        let quests = [
            (row.u32("quest_start"), started, false),
            (row.u32("quest_end"), REWARDED, true),
        ];
        let quests = quests.into_iter().filter(|quest| quest.0 != 0);
        let leaves = match refer(row.u32("condition_id")) {
            Some(leaf) => vec![leaf],
            None => quests
                .map(|(quest, mask, negative)| (47, [quest, mask, 0], negative))
                .collect(),
        };
        let gated = [18, row.i32("npc_entry"), row.i32("spell_id")];
        rows.extend(
            leaves
                .into_iter()
                .map(|leaf| row_of(gated, row.origin.row, leaf, row.origin)),
        );
    });
    rows
}
