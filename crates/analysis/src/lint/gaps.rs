//! `area-gap`.

use std::collections::{BTreeMap, BTreeSet};

use phasescope_core::{AreaId, PhaseId, Realm, SpellId};

use super::doubts::{Doubt, Hidden, NEIGHBOURHOOD};
use super::dropped::may_bear_on_sight;
use super::{Code, Edit, Finding, Ids, Task, batches, cite, spawn_nodes};
use crate::logic::{Formula, Solved};
use crate::reachability::{AreaRow, Means, Reachability, Region, login_beside};
use crate::sources::Grant;
use crate::why::effect_files;
use crate::{Subject, Text, counted, text};

/// What a row grants: a phase, a spell, or a spell and the phase that it grants.
type Offer = (Option<PhaseId>, Option<SpellId>);

pub(super) fn tasks(reach: &Reachability) -> Vec<Task> {
    let realm = &reach.realm;
    let listed = realm.world().areas.iter().map(|area| area.id);
    let mut children_of: BTreeMap<AreaId, BTreeSet<AreaId>> = BTreeMap::new();
    for area in listed.chain(reach.regions().iter().filter_map(|region| region.area)) {
        realm
            .parent(area)
            .into_iter()
            .for_each(|parent| _ = children_of.entry(parent).or_default().insert(area));
    }
    batches(children_of, 8, check)
}

fn offers(realm: &Realm, area: AreaId) -> Vec<(Offer, AreaRow)> {
    let world = realm.world();
    let phases = realm.phase_rows(area).iter().map(|&row| {
        (
            (Some(world.phase_areas[row].phase), None),
            AreaRow::PhaseArea(row),
        )
    });
    let spells = realm.spell_rows_in(area).iter().filter_map(|&row| {
        let spell = world.spell_areas[row].spell;
        let phases = realm
            .phase_effects(spell)
            .flat_map(|(_, effect)| effect.phases().to_vec());
        let phase = phases.max_by_key(|&phase| phase != realm.default_phase());
        may_bear_on_sight(realm, spell).then_some(((phase, Some(spell)), AreaRow::SpellArea(row)))
    });
    phases
        .chain(spells)
        .filter(|((phase, _), _)| *phase != Some(realm.default_phase()))
        .collect()
}

fn check(reach: &Reachability, (parent, children): (AreaId, BTreeSet<AreaId>)) -> Vec<Finding> {
    let realm = &reach.realm;
    let mut shared: BTreeMap<Offer, BTreeMap<AreaId, Vec<AreaRow>>> = BTreeMap::new();
    for &child in &children {
        for (offer, row) in offers(realm, child) {
            shared
                .entry(offer)
                .or_default()
                .entry(child)
                .or_default()
                .push(row);
        }
    }
    offers(realm, parent)
        .iter()
        .for_each(|(inherited, _)| _ = shared.remove(inherited));
    let mut findings = Vec::new();
    for (&offer, siblings) in shared.iter().filter(|(_, siblings)| siblings.len() >= 2) {
        let is_odd_one_out = siblings.len() >= 3 && siblings.len() + 1 == children.len();
        let lacking = children
            .iter()
            .filter(|child| !siblings.contains_key(child));
        for region in lacking.filter_map(|&child| Region::of_area(realm, child)) {
            if offer.0.is_some_and(|phase| {
                reach.grant(region, Grant::Phase(phase), Means::Routine) != Formula::FALSE
            }) {
                continue;
            }
            let stranded = reach.cohorts_in(region).filter(|&(cohort, _)| {
                let shift = reach.profile(cohort).shift.as_ref();
                offer
                    .0
                    .zip(shift)
                    .is_some_and(|(phase, shift)| shift.holds(phase))
                    && reach.is_stranded(cohort)
            });
            let mut stranded: Vec<u32> = stranded.flat_map(|(_, rows)| rows).copied().collect();
            if !borders(reach, &stranded, siblings) {
                stranded.clear();
            }
            if is_odd_one_out || !stranded.is_empty() {
                findings.extend(report(reach, region, offer, siblings, &stranded));
            }
        }
    }
    findings
}

/// A zone uses one phase for several stories, so rows in a far corner say nothing of these spawns.
fn borders(reach: &Reachability, rows: &[u32], siblings: &BTreeMap<AreaId, Vec<AreaRow>>) -> bool {
    let is_sibling = |region: &Region| region.area.is_some_and(|area| siblings.contains_key(&area));
    let mut places = rows
        .iter()
        .step_by(rows.len() / 16 + 1)
        .map(|&row| reach.realm.spawn_at(row).location);
    !reach.regions().iter().any(is_sibling)
        || places.any(|place| {
            reach
                .regions_around(place, NEIGHBOURHOOD)
                .iter()
                .any(is_sibling)
        })
}

fn report(
    reach: &Reachability,
    region: Region,
    (phase, spell): Offer,
    siblings: &BTreeMap<AreaId, Vec<AreaRow>>,
    stranded: &[u32],
) -> Option<Finding> {
    let (realm, area) = (&reach.realm, region.area?);
    let subjects: Vec<Subject> = phase
        .map(Subject::from)
        .into_iter()
        .chain(spell.map(Subject::from))
        .collect();
    let (table, what) = match spell {
        Some(spell) => (
            "spell_area",
            text!(realm; spell, phase.map(|phase| text!(realm; ", which grants ", phase, ","))),
        ),
        None => ("phase_area", text!(realm; phase)),
    };
    let lost = (!stranded.is_empty()).then(|| {
        format!(
            " Nobody there sees its {} in that phase.",
            counted(stranded.len(), "spawn")
        )
    });
    let message = text!(realm; area, " lacks the ", table, " row for ", what, " that ", siblings.len(), " of its neighbours have.", lost);
    let spawns: Vec<_> = stranded.iter().map(|&row| realm.spawn_at(row)).collect();
    let doubt = match spell {
        Some(spell) if realm.effects(spell).is_none() => Doubt::until(
            format!("Add {}.", effect_files(realm)),
            "Its effects are not loaded, and may not be needed there.",
        ),
        _ => (Hidden::by_phase(reach, &spawns)
            .doubt()
            .filter(|doubt| doubt.settled_by.is_some()))
        .unwrap_or_else(|| Doubt::slight("The area may be left out on purpose.")),
    };
    let rows = siblings.values().flatten().map(|row| row.origin(realm));
    let neighbours = cite(
        realm,
        text!(realm; "The rows of ", Text::list(realm, siblings.keys(), "and")),
        rows,
    );

    let model = siblings.values().next()?;
    let facts = match model[0].condition(realm).solve() {
        Solved::Yes(facts) => facts,
        _ => Vec::new(),
    };
    let (login, inspected) = match stranded.first().map(|&row| realm.spawn_at(row)) {
        Some(spawn) => (login_beside(spawn, &facts), spawn.id.into()),
        None => (reach.login_in(area, &facts), subjects[0]),
    };
    let terms = |rows: &Vec<AreaRow>| {
        rows.iter()
            .map(|&row| row.condition(realm))
            .collect::<Vec<_>>()
    };
    let mut edits = Vec::new();
    if siblings.values().all(|rows| terms(rows) == terms(model)) {
        edits.extend(model.iter().flat_map(|&row| copies(realm, row, area)));
    }
    let finding = Finding::new(Code::AreaGap, subjects.iter().fold(Ids::of(area), |ids, &subject| ids.and(subject)), message)
        .because(text!(realm; "Some sub-areas of ", realm.zone(area), " lack rows that their neighbours share"))
        .showing([neighbours])
        .showing((!stranded.is_empty()).then(|| spawn_nodes(realm, "Hidden for want of it", stranded)))
        .doubted(realm, doubt)
        .about(spawns)
        .fixed_by(edits);
    Some(finding.set_up(login, inspected))
}

/// A row and its own conditions, copied to another area.
fn copies(realm: &Realm, row: AreaRow, area: AreaId) -> impl Iterator<Item = Edit> {
    let copy = move |origin, column| Edit::Copy(origin, vec![(column, area.0.into())]);
    let conditions = realm
        .conditions(row.gated(realm))
        .iter()
        .map(|&row| &realm.world().conditions[row]);
    let conditions = conditions
        .filter(|row| row.source_entry != 0)
        .map(move |row| copy(row.origin, "SourceEntry"));
    let column = if matches!(row, AreaRow::PhaseArea(_)) {
        "AreaId"
    } else {
        "area"
    };
    [copy(row.origin(realm), column)]
        .into_iter()
        .chain(conditions)
}
