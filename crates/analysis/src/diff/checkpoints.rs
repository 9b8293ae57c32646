//! The players to try in one place: along its quest chain, and off it where a gate has changed.

use std::collections::{BTreeMap, BTreeSet};

use phasescope_core::{Gated, Login, Player, QuestId, QuestState, SpellId};

use super::Versions;
use super::places::{Pair, Pairs};
use crate::logic::{Formula, Literal, Solved, simplify};
use crate::reachability::{Means, Reachability, Region, login_as};
use crate::sources::{Grant, grants_of};

/// How many quests of one place are played.
pub(super) const MAX_QUESTS: usize = 100;

/// Something that the rows of a place switch on and off.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Switch {
    Grant(Grant, Means),
    /// An aura that bears on sight. Two that grant the same may differ in strength, or hide the player.
    Aura(SpellId),
    List(Gated),
    /// The sight of some spawns.
    Spawns(Pair),
}

/// When each switch can be on. Where this is the same, players get the same.
pub(super) type Switches = BTreeMap<Switch, Formula>;

/// Without `is_thorough`, it leaves out the sight of those spawns for which the other switches decide it.
pub(super) fn switches(
    versions: Versions,
    side: usize,
    region: Region,
    pairs: &Pairs,
    is_thorough: bool,
) -> Switches {
    let (reach, realm, mut switches) = (versions[side], &versions[side].realm, Switches::new());
    let mut grants: BTreeSet<Grant> = reach
        .phase_sources(region)
        .iter()
        .map(|source| Grant::Phase(source.phase))
        .collect();
    for (&pair, cohort) in pairs
        .keys()
        .filter_map(|pair| Some((pair, pair.cohorts[side]?)))
    {
        let requirement = reach.requirement(cohort);
        grants.extend(requirement.grants());
        if is_thorough || pair.has_own_conditions(versions) {
            switches.insert(
                Switch::Spawns(pair),
                simplify(reach.meets(region, &requirement, Means::Routine)),
            );
        }
    }
    // What only one version's spawns ask for would seem to have changed.
    let others = pairs
        .keys()
        .filter(|pair| pair.is_changed(versions))
        .filter_map(|pair| pair.cohorts[1 - side]);
    grants.extend(others.flat_map(|cohort| versions[1 - side].requirement(cohort).grants()));
    for grant in grants {
        for means in [Means::Routine, Means::Any] {
            switches.insert(
                Switch::Grant(grant, means),
                reach.grant(region, grant, means),
            );
        }
    }
    for (spell, cast) in reach.area_spells(region) {
        if realm.effects(spell).is_none() || !grants_of(realm, spell).is_empty() {
            switches.insert(Switch::Aura(spell), cast);
        }
    }
    let swaps = realm
        .swap_rows()
        .iter()
        .map(|&row| &realm.world().terrain_swaps[row]);
    for gated in swaps
        .filter(|row| row.map == region.map)
        .map(|row| Gated::Swap(row.swap))
    {
        switches.insert(
            Switch::List(gated),
            reach.localised(region, &Formula::conditions(realm, realm.conditions(gated))),
        );
    }
    switches.retain(|_, formula| *formula != Formula::FALSE);
    switches
}

/// The formulas, before and after, of each switch that has changed.
pub(super) fn changed([old, new]: &[Switches; 2]) -> impl Iterator<Item = (Switch, [Formula; 2])> {
    let all: BTreeSet<Switch> = old.keys().chain(new.keys()).copied().collect();
    let sides = move |switch| {
        (
            switch,
            [old, new].map(|side| side.get(&switch).cloned().unwrap_or(Formula::FALSE)),
        )
    };
    all.into_iter()
        .map(sides)
        .filter(|(_, [old, new])| old != new)
}

/// A player, and the change of a quest that led to that state. The first has done nothing yet.
pub(super) type Checkpoint = (Option<(QuestId, QuestState)>, Login);

/// The quests that a place's own rows read, after those whose effect there has changed.
pub(super) fn quests_read(switches: &[Switches; 2]) -> Vec<QuestId> {
    let first: BTreeSet<QuestId> = changed(switches)
        .flat_map(|(_, sides)| sides)
        .flat_map(|formula| formula.quests())
        .collect();
    let own = switches
        .iter()
        .flatten()
        .filter(|(switch, _)| !matches!(switch, Switch::Grant(.., Means::Any)));
    let rest: BTreeSet<QuestId> = own.flat_map(|(_, formula)| formula.quests()).collect();
    first
        .iter()
        .chain(rest.difference(&first))
        .copied()
        .collect()
}

/// One play through some quests, each after those that it needs.
pub(super) fn timeline(reach: &Reachability, quests: &[QuestId]) -> Vec<Checkpoint> {
    let mut quests = quests[..quests.len().min(MAX_QUESTS)].to_vec();
    quests.sort_by_cached_key(|&quest| (reach.quests.depth(quest), quest));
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
/// The flag is set if the search for one was given up.
pub(super) fn witnesses(
    reach: &Reachability,
    switches: &[Switches; 2],
    timeline: &[Checkpoint],
) -> (Vec<(Vec<Literal>, Login)>, bool) {
    let player = |(_, login): &Checkpoint| {
        let mut player = Player::default();
        login
            .quests
            .iter()
            .for_each(|(&quest, &state)| player.set_quest(quest, state));
        player
    };
    let players: Vec<Player> = timeline.iter().map(player).collect();
    let (mut witnesses, mut gave_up) = (Vec::new(), false);
    for (_, [old, new]) in changed(switches) {
        for (on, off) in [(&old, &new), (&new, &old)] {
            let parts = simplify(Formula::All(vec![on.clone(), !off.clone()]));
            if players.iter().any(|player| {
                parts
                    .truth(&|literal: Literal| literal.holds(player))
                    .is_yes()
            }) {
                continue;
            }
            match reach.quests.solve(parts) {
                Solved::Yes(facts) => {
                    let lowest = facts
                        .iter()
                        .map(|literal| literal.fact.is(literal.values.trailing_zeros()));
                    let witness = (lowest.collect(), login_as(&facts));
                    if !witnesses.contains(&witness) {
                        witnesses.push(witness);
                    }
                }
                solved => gave_up |= solved == Solved::TooHard,
            }
        }
    }
    (witnesses, gave_up)
}
