//! `phase-never-ends`.

use std::collections::BTreeMap;

use phasescope_core::{AreaId, PhaseId, QuestState, Realm};

use super::gates::list_nodes;
use super::{Code, Finding, Ids, Task, batches, cite, spawn_nodes};
use crate::logic::{Fact, Formula, Literal, Solved};
use crate::reachability::{AreaRow, LocalCohort, PhaseSource, Reachability, Region, login_beside};
use crate::sight_rule::Phases;
use crate::{Text, counted, text, words};

/// A phase that outlasts the story, and what it hides.
struct Endless {
    row: AreaRow,
    /// A player who has done everything.
    facts: Vec<Literal>,
    hidden: Vec<u32>,
}

pub(super) fn tasks(reach: &Reachability) -> Vec<Task> {
    // A row applies only below its topmost area, so each such tree is checked by itself.
    let mut zones: BTreeMap<AreaId, Vec<Region>> = BTreeMap::new();
    for region in reach.regions() {
        let top = region
            .area
            .and_then(|area| reach.realm.ancestry(area).pop());
        top.into_iter()
            .for_each(|top| zones.entry(top).or_default().push(region));
    }
    batches(zones.into_values(), 2, check)
}

fn check(reach: &Reachability, regions: Vec<Region>) -> Vec<Finding> {
    let realm = &reach.realm;
    let mut found: BTreeMap<(AreaId, PhaseId), Endless> = BTreeMap::new();
    for region in regions {
        let sources = reach.phase_sources(region);
        let story = sources
            .iter()
            .filter(|source| Phases::Story.contains(realm, source.phase));
        for (source, facts) in story.filter_map(|source| Some((source, lasting(realm, source)?))) {
            let hidden = reach
                .cohorts_in(region)
                .filter(|&(cohort, _)| is_hidden_for_good(reach, cohort, &facts));
            let hidden: Vec<u32> = hidden.flat_map(|(_, rows)| rows).copied().collect();
            let endless = Endless {
                row: source.row,
                facts,
                hidden: Vec::new(),
            };
            let endless = found
                .entry((source.row.area(realm), source.phase))
                .or_insert(endless);
            if endless.row == source.row {
                endless.hidden.extend(hidden);
            }
        }
    }
    found.retain(|_, endless| !endless.hidden.is_empty());
    found
        .into_iter()
        .map(|((area, phase), endless)| report(reach, area, phase, &endless))
        .collect()
}

/// A player who has turned in every quest that the row reads, if nothing can take its phase from them.
fn lasting(realm: &Realm, source: &PhaseSource) -> Option<Vec<Literal>> {
    let Solved::Yes(mut facts) = at_the_end(realm, source.gives.clone(), &[]).solve() else {
        return None;
    };
    facts.retain(|literal| {
        matches!(
            literal.fact,
            Fact::Quest(_) | Fact::Race | Fact::Class | Fact::Gender
        )
    });
    facts
        .iter_mut()
        .for_each(|literal| *literal = literal.fact.is(literal.values.trailing_zeros()));
    (at_the_end(realm, source.fails.clone(), &facts).solve() == Solved::No).then_some(facts)
}

/// `formula` for a player who has these facts, the highest level, and all of its quests turned in.
fn at_the_end(realm: &Realm, formula: Formula, facts: &[Literal]) -> Formula {
    let done = formula
        .quests()
        .into_iter()
        .map(|quest| Literal::quest(quest, [QuestState::Rewarded]));
    let facts = done
        .chain(facts.iter().copied())
        .chain([Fact::Level.is(realm.behaviour().level_cap)]);
    Formula::All(facts.map(Formula::from).chain([formula]).collect())
}

fn is_hidden_for_good(reach: &Reachability, cohort: LocalCohort, facts: &[Literal]) -> bool {
    let (realm, profile) = (&reach.realm, reach.profile(cohort));
    let unphased = realm.held_shift([], 0);
    let is_ordinary = profile
        .shift
        .as_ref()
        .is_some_and(|shift| unphased.sight(shift, realm.sight_rule()).sees());
    is_ordinary
        && profile.absence.is_none()
        && at_the_end(realm, reach.phase_sight(cohort.region, cohort), facts).solve() == Solved::No
}

fn report(reach: &Reachability, area: AreaId, phase: PhaseId, endless: &Endless) -> Finding {
    let (realm, Endless { row, facts, hidden }) = (&reach.realm, endless);
    let list = realm.conditions(row.gated(realm));
    let (ids, lack) = match *row {
        AreaRow::SpellArea(row) => {
            let row = &realm.world().spell_areas[row];
            let lack = match row.quest_end.0 {
                0 => "has no end quest".into(),
                _ => {
                    text!(realm; "still fits when ", words::quest_in(realm, row.quest_end, 1 << QuestState::Rewarded.status()))
                }
            };
            (
                Ids::of(row.spell),
                text!(realm; "the spell_area row of ", row.spell, " ", lack),
            )
        }
        AreaRow::PhaseArea(_) if list.is_empty() => (
            Ids::default(),
            "its phase_area row has no conditions".into(),
        ),
        AreaRow::PhaseArea(_) => (
            Ids::default(),
            "its conditions still pass once every quest is turned in".into(),
        ),
    };
    let spawns = counted(hidden.len(), "ordinary spawn");
    let message = text!(realm; phase, " never ends in ", area, ", and hides ", spawns, " for good: ", lack, ".");
    let ender = if realm.behaviour().runs_scripts {
        "A script or a spell"
    } else {
        "A spell"
    };
    let first = realm.spawn_at(hidden[0]);
    let mut login = login_beside(first, facts);
    reach.quests.fill_in(&mut login);
    Finding::new(Code::PhaseNeverEnds, ids.and(area).and(phase), message)
        .unless(
            realm,
            Text::from(format!("{ender} could bring the ordinary phase back.")),
        )
        .because(text!(realm; phase, " never ends in ", realm.zone(area)))
        .showing([cite(realm, "The row that grants it", [row.origin(realm)])
            .with(list_nodes(realm, list))])
        .showing([spawn_nodes(realm, "It hides", hidden)])
        .set_up(login, first.id)
}
