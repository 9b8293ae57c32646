//! The players to try in one region: along its quest chain, and off it where a gate has changed.

use std::collections::{BTreeMap, BTreeSet};

use phasescope_core::{Gated, Login, QuestId, QuestState, SpawnId};

use crate::logic::{Formula, Literal, Solved, simplify};
use crate::reachability::{Reachability, Region, login_as};
use crate::sight_rule::Requirement;
use crate::sources::Grant;

/// How many quests of one region are played.
const MAX_QUESTS: usize = 100;

/// Something that the rows of a region switch on and off.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Switch {
    Grant(Grant),
    List(Gated),
    /// What the cohort that begins with this spawn asks of players, phases and auras aside.
    Spawn(SpawnId),
}

/// When each switch of a region can be on. Where this is the same, players get the same.
pub(super) fn switches(reach: &Reachability, region: Region) -> BTreeMap<Switch, Formula> {
    let (realm, sources) = (&reach.realm, reach.phase_sources(region));
    let mut grants: BTreeSet<Grant> = sources
        .iter()
        .map(|source| Grant::Phase(source.phase))
        .collect();
    let mut by_spawn = Vec::new();
    for (cohort, rows) in reach.cohorts_in(region) {
        let (requirement, mut asked) = (reach.requirement(cohort), Vec::new());
        grants.extend(requirement.grants());
        for leaf in requirement.leaves() {
            if let Requirement::Player(formula) = leaf
                && *formula != Formula::TRUE
            {
                asked.push(formula.clone());
            }
        }
        if !asked.is_empty() {
            let first = realm.spawn_at(rows[0]).id;
            by_spawn.push((
                Switch::Spawn(first),
                reach.localised(region, &Formula::All(asked)),
            ));
        }
    }
    let grants = grants
        .into_iter()
        .map(|grant| (Switch::Grant(grant), reach.grant(region, grant)));
    let swaps = realm
        .swap_rows()
        .iter()
        .map(|&row| &realm.world().terrain_swaps[row])
        .filter(|row| row.map == region.map);
    let swaps = swaps.map(|row| Gated::Swap(row.swap)).map(|gated| {
        (
            Switch::List(gated),
            reach.localised(region, &Formula::conditions(realm, realm.conditions(gated))),
        )
    });
    grants
        .chain(swaps)
        .chain(by_spawn)
        .filter(|(_, formula)| *formula != Formula::FALSE)
        .collect()
}

/// A player, and the change of a quest that led to that state. The first has done nothing yet.
pub(super) type Checkpoint = (Option<(QuestId, QuestState)>, Login);

/// One play through the quests that `formulas` read, each after those that it needs.
pub(super) fn timeline<'a>(
    reach: &Reachability,
    formulas: impl Iterator<Item = &'a Formula>,
) -> Vec<Checkpoint> {
    let quests: BTreeSet<QuestId> = formulas.flat_map(Formula::quests).collect();
    let mut quests = Vec::from_iter(quests.into_iter().take(MAX_QUESTS));
    quests.sort_by_cached_key(|&quest| reach.quests.ancestors(quest).len());
    let mut login = Login::default();
    let mut checkpoints = vec![(None, login.clone())];
    for quest in quests {
        for state in [
            QuestState::Taken,
            QuestState::Complete,
            QuestState::Rewarded,
        ] {
            login.quests.insert(quest, state);
            checkpoints.push((Some((quest, state)), login.clone()));
        }
    }
    checkpoints
}

/// For each changed switch, a player who has it in one world only, unless the timeline has one.
pub(super) fn witnesses(
    reach: &Reachability,
    [old, new]: &[BTreeMap<Switch, Formula>; 2],
    timeline: &[Checkpoint],
) -> Vec<(Vec<Literal>, Login)> {
    let switches: BTreeSet<&Switch> = old.keys().chain(new.keys()).collect();
    let mut witnesses = Vec::new();
    for switch in switches
        .into_iter()
        .filter(|switch| old.get(switch) != new.get(switch))
    {
        let [old, new] = [old, new].map(|side| side.get(switch).cloned().unwrap_or(Formula::FALSE));
        for (on, off) in [(&old, &new), (&new, &old)] {
            let parts = simplify(Formula::All(vec![on.clone(), !off.clone()]));
            let shows = |(_, login): &Checkpoint| {
                let mut player = phasescope_core::Player::default();
                login
                    .quests
                    .iter()
                    .for_each(|(&quest, &state)| player.set_quest(quest, state));
                parts
                    .truth(&|literal: Literal| literal.holds(&player))
                    .is_yes()
            };
            if !timeline.iter().any(shows)
                && let Solved::Yes(facts) = reach.quests.solve(parts)
            {
                let lowest: Vec<Literal> = facts
                    .iter()
                    .map(|literal| literal.fact.is(literal.values.trailing_zeros()))
                    .collect();
                let witness = (lowest, login_as(&facts));
                if !witnesses.contains(&witness) {
                    witnesses.push(witness);
                }
            }
        }
    }
    witnesses
}
