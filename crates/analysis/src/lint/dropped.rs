//! `condition-dropped`: rows about phases that the server leaves out at load.

use std::collections::BTreeSet;

use phasescope_core::world::{Condition, PhaseArea};
use phasescope_core::{DropReason, Dropped, DroppedRow, Gated, Realm, SpellId, Test};

use super::gates::{at_gate, gate_ids, gate_words, list_nodes, list_words};
use super::{Code, Edit, Finding, Task, batches, cite};
use crate::reachability::Reachability;
use crate::sources::{cast_or_removed_by, grants_of};
use crate::why::effect_files;
use crate::{Text, text, words};

pub(super) fn tasks(reach: &Reachability) -> Vec<Task> {
    let realm = &reach.realm;
    let read = lists_read(realm);
    let matters = |dropped: &Dropped| match dropped.row {
        DroppedRow::Condition(row) => match realm.gated(&realm.world().conditions[row]) {
            Some(Gated::Phase(..) | Gated::Swap(_)) => true,
            Some(Gated::SpellArea(spell, _)) => may_bear_on_sight(realm, spell),
            Some(Gated::Reference(list)) => read.contains(&list),
            _ => false,
        },
        DroppedRow::SpellArea(row) => {
            may_bear_on_sight(realm, realm.world().spell_areas[row].spell)
        }
        other => matches!(other, DroppedRow::PhaseArea(_) | DroppedRow::TerrainSwap(_)),
    };
    batches(realm.dropped().iter().copied().filter(matters), 64, check)
}

/// Whether a spell changes what its holder sees, or might for all that is loaded.
pub(super) fn may_bear_on_sight(realm: &Realm, spell: SpellId) -> bool {
    let bears = |spell| realm.effects(spell).is_none() || !grants_of(realm, spell).is_empty();
    realm.lacks_spell(spell) || cast_or_removed_by(realm, spell).chain([spell]).any(bears)
}

/// The reference lists that phases, swaps and `spell_area` rows lead to.
fn lists_read(realm: &Realm) -> BTreeSet<i32> {
    let gates = realm.condition_lists().map(|(gated, _)| gated);
    let mut open: Vec<Gated> = gates
        .filter(|gated| {
            matches!(
                gated,
                Gated::Phase(..) | Gated::Swap(_) | Gated::SpellArea(..)
            )
        })
        .collect();
    let mut read = BTreeSet::new();
    while let Some(gated) = open.pop() {
        for &row in realm.conditions(gated) {
            if let Test::Reference(list) = realm.world().conditions[row].test()
                && read.insert(list)
            {
                open.push(Gated::Reference(list));
            }
        }
    }
    read
}

fn check(reach: &Reachability, Dropped { row, reason, .. }: Dropped) -> Option<Finding> {
    let (realm, world) = (&reach.realm, reach.realm.world());
    let (table, gated) = match row {
        DroppedRow::Condition(row) => return condition(reach, &world.conditions[row], reason),
        DroppedRow::PhaseArea(row) => (
            "phase_area",
            Gated::Phase(world.phase_areas[row].area, world.phase_areas[row].phase),
        ),
        DroppedRow::SpellArea(row) => (
            "spell_area",
            Gated::SpellArea(world.spell_areas[row].spell, world.spell_areas[row].area),
        ),
        DroppedRow::TerrainSwap(row) => (
            "terrain_swap_defaults",
            Gated::Swap(world.terrain_swaps[row].swap),
        ),
        _ => return None,
    };
    let message = text!(realm; "The server drops the ", table, " row for ", gate_words(realm, gated), ", since ", reason, ", so it applies to nobody.");
    let finding = Finding::new(Code::ConditionDropped, gate_ids(gated), message)
        .unless(realm, harmless(realm, gated))
        .because(cause(table, reason))
        .showing([cite(realm, "The row that is dropped", [row.origin(world)])]);
    Some(at_gate(reach, finding, gated, &[]))
}

fn condition(reach: &Reachability, row: &Condition, reason: DropReason) -> Option<Finding> {
    let (realm, gated) = (&reach.realm, reach.realm.gated(row)?);
    let meant = meant_rows(realm, row, reason);
    let affected = match meant[..] {
        [only] => Gated::Phase(only.area, only.phase),
        [first, ..] if row.source_entry == 0 => Gated::Phase(first.area, first.phase),
        _ => gated,
    };
    let (name, left) = (gate_words(realm, affected), realm.conditions(affected));
    let outcome = match left {
        _ if reason == DropReason::NothingToGate && affected == gated => Text::default(),
        [] if matches!(affected, Gated::Reference(_)) => {
            text!(realm; " Without it, ", name, " always passes.")
        }
        [] => text!(realm; " Without it, ", name, " has no condition and applies to everyone."),
        _ => text!(realm; " Without it, ", name, " applies when ", list_words(realm, left), "."),
    };
    let asks = words::test(realm, realm.test(row), row.negative);
    let message = text!(realm; "The server drops the condition of ", gate_words(realm, gated), " that ", asks, ", since ", reason, ".", outcome);
    let entry = |meant: &PhaseArea| vec![("SourceEntry", f64::from(meant.area.0))];
    let edits = match (reason, &meant[..]) {
        (DropReason::NothingToGate, &[only]) if left.is_empty() => {
            vec![Edit::Update(row.origin, entry(only))]
        }
        (DropReason::BadValue("SourceEntry"), [_, ..]) => meant
            .iter()
            .map(|meant| Edit::Copy(row.origin, entry(meant)))
            .chain([Edit::Delete(row.origin)])
            .collect(),
        (DropReason::BadValue(column @ ("ConditionTarget" | "SourceId")), _) => {
            vec![Edit::Update(row.origin, vec![(column, 0.0)])]
        }
        // Type 23 asks the same of any area.
        (DropReason::NotAZone(_), _) => vec![Edit::Update(
            row.origin,
            vec![("ConditionTypeOrReference", 23.0)],
        )],
        _ => Vec::new(),
    };
    let gated_rows = (!meant.is_empty()).then(|| {
        cite(
            realm,
            "The phase_area rows that it seems meant for",
            meant.iter().map(|row| row.origin),
        )
    });
    let finding = Finding::new(Code::ConditionDropped, gate_ids(gated), message)
        .unless(realm, harmless(realm, gated))
        .because(cause("conditions", reason))
        .showing([cite(realm, "The row that is dropped", [row.origin])])
        .showing(gated_rows)
        .showing(list_nodes(realm, left))
        .fixed_by(edits);
    Some(at_gate(reach, finding, affected, &[]))
}

/// The `phase_area` rows that a condition with the wrong area, or with none, was written for.
fn meant_rows<'a>(realm: &'a Realm, row: &Condition, reason: DropReason) -> Vec<&'a PhaseArea> {
    let Some(Gated::Phase(area, phase)) = realm.gated(row) else {
        return Vec::new();
    };
    let rows = realm
        .all_phase_rows()
        .map(|row| &realm.world().phase_areas[row]);
    let mut rows: Vec<&PhaseArea> = rows.filter(|row| row.phase == phase).collect();
    if area.0 != 0 {
        let is_kin = |other| realm.is_within(area, other) || realm.is_within(other, area);
        rows.retain(|row| reason == DropReason::NothingToGate && is_kin(row.area));
    }
    rows
}

fn harmless(realm: &Realm, gated: Gated) -> Option<Text> {
    let Gated::SpellArea(spell, _) = gated else {
        return None;
    };
    let is_unknown = realm.effects(spell).is_none() && !realm.lacks_spell(spell);
    is_unknown.then(|| text!(realm; "Its spell may have nothing to do with phases: ", effect_files(realm), " is not loaded."))
}

fn cause(table: &str, reason: DropReason) -> String {
    let missing = |what: &str| format!("they name {what} that does not exist");
    let since = match reason {
        DropReason::UnknownMap(_) => missing("a map"),
        DropReason::UnknownArea(_) => missing("an area"),
        DropReason::UnknownPhase(_) => missing("a phase"),
        DropReason::UnknownQuest(_) => missing("a quest"),
        DropReason::UnknownSpell(_) => missing("a spell"),
        DropReason::UnknownEvent(_) => missing("an event"),
        DropReason::NotAZone(_) => "they take a sub-area for a zone".to_owned(),
        DropReason::SelfReference => "they refer to their own list".to_owned(),
        DropReason::NothingToGate => "phase_area has no row for their area and phase".to_owned(),
        DropReason::BadValue(column) => format!("it refuses their value of {column}"),
        other => other.to_string(),
    };
    format!("The server drops rows of {table}, since {since}")
}
