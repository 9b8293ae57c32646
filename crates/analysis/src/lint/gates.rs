//! `condition-always-true` and `condition-never-true`.

use phasescope_core::world::{Condition, Table};
use phasescope_core::{AreaId, Gated, Login, Realm, Test};

use super::{Code, Edit, Finding, Ids, Task, batches, cite};
use crate::logic::{Fact, Formula, Literal, Solved, simplify};
use crate::reachability::{Reachability, Region};
use crate::{Node, Subject, Text, text, words};

/// How many tests of places and live state are tried both ways. The rest count as satisfiable.
const MAX_SPLITS: usize = 6;

pub(super) fn tasks(reach: &Reachability) -> Vec<Task> {
    let realm = &reach.realm;
    let is_checked = |gated: &Gated| match gated {
        Gated::Swap(swap) => realm
            .swap_rows()
            .iter()
            .any(|&row| realm.world().terrain_swaps[row].swap == *swap),
        other => matches!(other, Gated::Phase(..)),
    };
    let mut tasks = batches(
        realm
            .condition_lists()
            .map(|(gated, _)| gated)
            .filter(is_checked),
        32,
        check_list,
    );
    tasks.extend(batches(realm.all_spell_rows(), 128, check_spell_row));
    tasks
}

pub(super) fn gate_ids(gated: Gated) -> Ids {
    match gated {
        Gated::Phase(area, phase) => Ids::of(area).and(phase),
        Gated::Swap(swap) => Ids::of(swap),
        Gated::SpellArea(spell, area) => Ids::of(area).and(spell),
        Gated::Quest(quest) => Ids::of(quest),
        Gated::Trigger(trigger) => Ids::of(trigger),
        _ => Ids::default(),
    }
}

/// `phase 361 in Highbank (5140)`.
pub(super) fn gate_words(realm: &Realm, gated: Gated) -> Text {
    let region = |area: AreaId| (area.0 != 0).then(|| text!(realm; " in ", area));
    match gated {
        Gated::Phase(area, phase) => text!(realm; phase, region(area)),
        Gated::SpellArea(spell, area) => text!(realm; spell, region(area)),
        other if gate_subject(other).is_none() => words::gated(realm, other),
        other => text!(realm; gate_subject(other)),
    }
}

fn gate_subject(gated: Gated) -> Option<Subject> {
    Some(match gated {
        Gated::Phase(_, phase) => phase.into(),
        Gated::Swap(swap) => Subject::Swap(swap),
        Gated::SpellArea(spell, _) => spell.into(),
        Gated::Quest(quest) => quest.into(),
        Gated::Trigger(trigger) => trigger.into(),
        _ => return None,
    })
}

/// Sets a finding up with a player for whom the gate is checked.
pub(super) fn at_gate(
    reach: &Reachability,
    finding: Finding,
    gated: Gated,
    facts: &[Literal],
) -> Finding {
    let mut login: Login = match gated {
        Gated::Phase(area, _) | Gated::SpellArea(_, area) if area.0 != 0 => {
            reach.login_in(area, facts)
        }
        _ => crate::reachability::login_as(facts),
    };
    if let Gated::Swap(swap) = gated {
        login.map = reach
            .realm
            .world()
            .terrain_swaps
            .iter()
            .find(|row| row.swap == swap)
            .map(|row| row.map);
    }
    match gate_subject(gated) {
        Some(subject) => finding.set_up(login, subject),
        None => finding,
    }
}

/// A list as its alternatives, each row over its line.
pub(super) fn list_nodes(realm: &Realm, list: &[usize]) -> Vec<Node> {
    let rows: Vec<&Condition> = list
        .iter()
        .map(|&row| &realm.world().conditions[row])
        .collect();
    let node = |row: &&Condition| {
        cite(
            realm,
            words::test(realm, realm.test(row), row.negative),
            [row.origin],
        )
    };
    let group = |rows: &[&Condition]| {
        let heading = format!("ElseGroup {} passes when", rows[0].else_group);
        Node::fact(heading).with(rows.iter().map(node))
    };
    rows.chunk_by(|a, b| a.else_group == b.else_group)
        .map(group)
        .collect()
}

/// `a and b, or c`.
pub(super) fn list_words(realm: &Realm, list: &[usize]) -> Text {
    let rows: Vec<&Condition> = list
        .iter()
        .map(|&row| &realm.world().conditions[row])
        .collect();
    let group = |rows: &[&Condition]| {
        Text::list(
            realm,
            rows.iter()
                .map(|row| words::test(realm, realm.test(row), row.negative)),
            "and",
        )
    };
    Text::list(
        realm,
        rows.chunk_by(|a, b| a.else_group == b.else_group)
            .map(group),
        "OR",
    )
}

fn check_list(reach: &Reachability, gated: Gated) -> Option<Finding> {
    let realm = &reach.realm;
    let list = realm.conditions(gated);
    if reads_unmodelled_state(reach, gated) {
        return None;
    }
    let passes = Formula::conditions(realm, list);
    let (name, asks) = (gate_words(realm, gated), list_words(realm, list));
    let subject = text!(realm; gate_subject(gated));
    let (finding, mended) = if !is_possible(realm, gated, &!passes.clone()) {
        let message = text!(realm; name, " is always on: every player passes \"", asks, "\".");
        let finding = Finding::new(Code::ConditionAlwaysTrue, gate_ids(gated), message);
        (
            finding.because(text!(realm; subject, " is always on")),
            regroup(realm, gated, true),
        )
    } else if !is_possible(realm, gated, &passes) {
        let message = text!(realm; name, " is never on: no player passes \"", asks, "\".");
        let doubt = "The conditions table is only partly loaded, and another ElseGroup could pass.";
        let finding = Finding::new(Code::ConditionNeverTrue, gate_ids(gated), message).unless(
            realm,
            (!realm.world().has_all(Table::Conditions)).then(|| doubt.into()),
        );
        (
            finding.because(text!(realm; subject, " is never on")),
            regroup(realm, gated, false),
        )
    } else if reach.quests.solve(passes.clone()) == Solved::No {
        let message = text!(realm; name, " is never on: the order of the quests keeps every player from passing \"", asks, "\".");
        let finding = Finding::new(Code::ConditionNeverTrue, gate_ids(gated), message).unless(
            realm,
            Text::from("A script could give a quest out of order."),
        );
        (
            finding.because(text!(realm; subject, " is never on in play")),
            None,
        )
    } else {
        return None;
    };
    // The finding is set up with a player for whom the corrected list gives the other result.
    let is_always = finding.code == Code::ConditionAlwaysTrue;
    let differing = mended.as_ref().map(|(mended, _)| {
        if is_always {
            !mended.clone()
        } else {
            mended.clone()
        }
    });
    let facts = match differing.map(|formula| formula.solve()) {
        Some(Solved::Yes(facts)) => facts,
        _ => Vec::new(),
    };
    let hint = mended.as_ref().map(|_| match is_always {
        true => {
            Node::fact("Rows in different ElseGroups are alternatives. In one group, all must hold")
        }
        false => {
            Node::fact("Rows in one ElseGroup must all hold. In different groups, one is enough")
        }
    });
    let edits = mended.map(|(_, edits)| edits).unwrap_or_default();
    Some(
        at_gate(reach, finding, gated, &facts)
            .showing(list_nodes(realm, list))
            .showing(hint)
            .fixed_by(edits),
    )
}

fn check_spell_row(reach: &Reachability, row: usize) -> Option<Finding> {
    let realm = &reach.realm;
    let row = &realm.world().spell_areas[row];
    let gated = Gated::SpellArea(row.spell, row.area);
    let fits = Formula::fit(realm, row);
    if !super::dropped::may_bear_on_sight(realm, row.spell)
        || reads_unmodelled_state(reach, row.gated())
        || fits.solve() != Solved::No
    {
        return None;
    }
    let asks = Text::list(
        realm,
        realm
            .parts(row)
            .map(|part| words::fit_part(realm, part))
            .chain((row.condition != 0).then(|| list_words(realm, realm.conditions(row.gated())))),
        "and",
    );
    let repeatable = fits
        .quests()
        .into_iter()
        .find(|&quest| reach.quests.is_repeatable(quest));
    let aside = repeatable.map(|quest| {
        Node::fact(text!(realm; quest, " is repeatable, so it never counts as rewarded"))
    });
    let message = text!(realm; "A spell_area row for ", gate_words(realm, gated), " fits no player: it asks that ", asks, ".");
    let finding = Finding::new(Code::ConditionNeverTrue, gate_ids(gated), message)
        .because(text!(realm; "Rows of spell_area for ", row.spell, " fit no player"))
        .showing([cite(realm, "The row", [row.origin])
            .with(list_nodes(realm, realm.conditions(row.gated())))])
        .showing(aside);
    Some(at_gate(reach, finding, gated, &[]))
}

/// Whether a list reads a state that formulas leave out: dead, or on a quest for the second time.
fn reads_unmodelled_state(reach: &Reachability, gated: Gated) -> bool {
    let realm = &reach.realm;
    let is_repeatable = |quest| reach.quests.is_repeatable(quest);
    let escapes = |test: Test| {
        test == Test::Alive
            || realm.behaviour().quests.repeatable_is_rewarded
                && test.quest().is_some_and(is_repeatable)
    };
    realm.tests(gated).into_iter().any(escapes)
}

/// Whether some player, somewhere that the gate is checked, could meet `formula`.
fn is_possible(realm: &Realm, gated: Gated, formula: &Formula) -> bool {
    let asks_place = |leaf: &&Formula| {
        matches!(
            leaf,
            Formula::Open(Test::Area(_) | Test::Zone(_) | Test::Map(_), _)
        )
    };
    let area = match gated {
        Gated::Phase(area, _)
            if realm.area(area).is_some() && formula.leaves().iter().any(asks_place) =>
        {
            area
        }
        _ => return can_hold(formula, MAX_SPLITS),
    };
    let within = realm
        .world()
        .areas
        .iter()
        .filter(|one| realm.is_within(one.id, area));
    within
        .map(|one| Region {
            map: one.map,
            area: Some(one.id),
        })
        .any(|region| can_hold(&region.decide_place_tests(realm, formula), MAX_SPLITS))
}

/// The solver takes open tests as independent. This makes equal ones agree, by trying both values.
fn can_hold(formula: &Formula, splits: usize) -> bool {
    if formula.solve() == Solved::No {
        return false;
    }

    let named = formula.leaves().into_iter().find_map(|leaf| match *leaf {
        // Rows of one such type can ask different things, which the test does not tell apart.
        Formula::Open(Test::LiveState(_), _) => None,
        Formula::Open(test, _) => Some(test),
        _ => None,
    });
    if splits == 0 {
        return true;
    }
    let Some(named) = named else {
        return true;
    };
    [true, false].into_iter().any(|holds| {
        let decided = formula.map(&|leaf| match *leaf {
            Formula::Open(test, negative) if test == named => {
                Some(Formula::from(holds != negative))
            }
            _ => None,
        });
        can_hold(&simplify(decided), splits - 1)
    })
}

/// The list with its rows in one ElseGroup, or each in its own, if that makes it a real gate.
fn regroup(realm: &Realm, gated: Gated, merge: bool) -> Option<(Formula, Vec<Edit>)> {
    let list = realm.conditions(gated);
    let rows: Vec<&Condition> = list
        .iter()
        .map(|&row| &realm.world().conditions[row])
        .collect();
    let first = rows.first()?;
    let groups = rows.chunk_by(|a, b| a.else_group == b.else_group).count();
    let is_plain = rows
        .iter()
        .all(|row| row.source_entry == first.source_entry && row.negative == merge);
    // Only two mistakes are unambiguous: "not A, or not B" for "neither", and "A and B" for "either".
    let repeats = (1..rows.len()).any(|at| {
        rows[..at]
            .iter()
            .any(|row| realm.test(row) == realm.test(rows[at]))
    });
    let is_one_fact = || {
        let facts: Vec<Fact> = Formula::conditions(realm, list)
            .literals()
            .map(|literal| literal.fact)
            .collect();
        facts.len() == rows.len() && facts.iter().all(|fact| *fact == facts[0])
    };
    if !is_plain
        || repeats
        || groups != if merge { rows.len() } else { 1 }
        || !merge && !is_one_fact()
    {
        return None;
    }
    let each = list
        .iter()
        .map(|&row| Formula::conditions(realm, &[row]))
        .collect();
    let mended = if merge {
        Formula::All(each)
    } else {
        Formula::Any(each)
    };
    let is_gate = is_possible(realm, gated, &mended) && is_possible(realm, gated, &!mended.clone());
    let edit = |(row, offset): (&&Condition, u32)| {
        let group = first
            .else_group
            .saturating_add(if merge { 0 } else { offset });
        Edit::Update(row.origin, vec![("ElseGroup", group.into())])
    };
    is_gate.then(|| (mended, rows.iter().zip(0..).skip(1).map(edit).collect()))
}
