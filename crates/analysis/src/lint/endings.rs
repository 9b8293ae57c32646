//! `phase-never-ends`.

use std::collections::BTreeMap;

use phasescope_core::{AreaId, PhaseId, QuestState, Realm};

use super::gates::list_nodes;
use super::{Code, Finding, Ids, Task, batches, cite, spawn_nodes};
use crate::logic::{Fact, Formula, Literal, Solved};
use crate::reachability::{
    AreaRow, LocalCohort, Means, PhaseSource, Reachability, Region, login_beside,
};
use crate::sight_rule::Phases;
use crate::{Text, counted, text, words};

/// So many spawns of its own make a phase a place to live in, and not a passing scene.
const SETTLEMENT: usize = 5;
/// The NPC flags of trainers, vendors, flight masters, innkeepers and their like.
const SERVICES: u32 = 0x7F_3FF0;

/// A phase that outlasts the story, and what it hides.
struct Endless {
    row: AreaRow,
    /// A player who has done everything.
    facts: Vec<Literal>,
    hidden: Vec<u32>,
    /// Whether it begins only once a quest is turned in.
    is_reward: bool,
}

pub(super) fn tasks(reach: &Reachability) -> Vec<Task> {
    // A row applies only below its topmost area, so each such tree is checked by itself.
    let mut zones: BTreeMap<AreaId, Vec<Region>> = BTreeMap::new();
    for &region in reach.regions() {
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
    for &region in &regions {
        let sources = reach.phase_sources(region);
        let story = sources
            .iter()
            // One that never begins either is `spawn-never-seen`'s.
            .filter(|source| {
                Phases::Story.contains(realm, source.phase) && source.fails != Formula::FALSE
            });
        for (source, facts) in story.filter_map(|source| Some((source, lasting(realm, source)?))) {
            let hidden = reach
                .cohorts_in(region)
                .filter(|&(cohort, _)| is_hidden_for_good(reach, cohort, &facts));
            let hidden: Vec<u32> = hidden.flat_map(|(_, rows)| rows).copied().collect();
            let endless = Endless {
                row: source.row,
                facts,
                hidden: Vec::new(),
                is_reward: is_reward(&source.gives),
            };
            let endless = found
                .entry((source.row.area(realm), source.phase))
                .or_insert(endless);
            if endless.row == source.row {
                endless.hidden.extend(hidden);
            }
        }
    }
    found.retain(|&(_, phase), endless| {
        !endless.hidden.is_empty() && !is_meant_to_stay(reach, &regions, phase, endless)
    });
    found
        .into_iter()
        .map(|((area, phase), endless)| report(reach, area, phase, &endless))
        .collect()
}

fn is_reward(gives: &Formula) -> bool {
    let unfinished = gives
        .quests()
        .into_iter()
        .map(|quest| !Literal::quest(quest, [QuestState::Rewarded]));
    Formula::All(
        unfinished
            .map(Formula::from)
            .chain([gives.clone()])
            .collect(),
    )
    .solve()
        == Solved::No
}

/// A zone's last phase has people of its own, who take the place of those that it hides.
fn is_meant_to_stay(
    reach: &Reachability,
    zone: &[Region],
    phase: PhaseId,
    endless: &Endless,
) -> bool {
    let realm = &reach.realm;
    let cohorts = zone
        .iter()
        .flat_map(|&region| reach.cohorts_in(region))
        .map(|(cohort, _)| cohort);
    let holding = cohorts.filter(|&cohort| {
        reach
            .profile(cohort)
            .shift
            .as_ref()
            .is_some_and(|shift| shift.holds(phase))
    });
    let own: Vec<_> = holding
        .filter(|&cohort| reach.is_phased(cohort))
        .flat_map(|cohort| reach.spawns_in(cohort))
        .collect();
    let serves = |spawn: &&phasescope_core::world::Spawn| {
        let offers_more = realm
            .given_by(spawn.template())
            .any(|row| reach.quests.is_repeatable(row.quest));
        offers_more
            || realm
                .world()
                .templates
                .get(&spawn.template())
                .is_some_and(|row| row.npc_flags & SERVICES != 0)
    };
    own.iter().any(serves)
        || own.len() >= SETTLEMENT && (endless.is_reward || own.len() >= endless.hidden.len())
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
        && at_the_end(
            realm,
            reach.phase_sight(cohort.region, cohort, Means::Routine),
            facts,
        )
        .solve()
            == Solved::No
}

fn report(reach: &Reachability, area: AreaId, phase: PhaseId, endless: &Endless) -> Finding {
    let (
        realm,
        Endless {
            row, facts, hidden, ..
        },
    ) = (&reach.realm, endless);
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
        .about(hidden.iter().map(|&row| realm.spawn_at(row)))
        .set_up(login, first.id)
}
