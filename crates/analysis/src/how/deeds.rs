//! Ways that set a script off: gossip, clicks, objects, items, triggers, and quests with scripts.
//!
//! Each chain that could help is played in a session, so a way is never taken on trust.

use phasescope_core::unstable::Owner;
use phasescope_core::world::Spawn;
use phasescope_core::{Gate, Session, Truth};

use super::causes::{has_unmet_gate, sees};
use super::timing::seconds_held;
use super::{Character, Search, Solver, Way};
use crate::sight_rule::Requirement;
use crate::sources::{Chain, Grant, Outcome, grants_of};
use crate::timeline::{is_in_time, moments};

/// How many chains are played for one spawn.
const MAX_CHAINS: usize = 16;

/// A chain that could change who sees a spawn.
pub(crate) struct Candidate {
    pub outcome: Outcome,
    pub chain: Chain,
    /// Whether it starts in the spawn's zone, or aims at the spawn. `None` if it starts anywhere.
    pub is_local: Option<bool>,
}

/// What playing the chains has found.
#[derive(Default)]
pub(crate) struct Played {
    /// A way that is sure, or else one that is not.
    pub best: Option<Search>,
    /// A way that rests on something from another zone that time or a relog ends.
    pub leftover: Option<Way>,
}

impl Solver {
    /// What a player beside a spawn lacks to see it, as far as a script or a spell could give it.
    pub(crate) fn wanted_grants(&self, there: &Session, spawn: &Spawn) -> Vec<Grant> {
        let profile = there.profile(spawn);
        let gates = there
            .phasing()
            .judge(&self.realm, there.player(), &profile)
            .gates;
        let unmet = gates.into_iter().filter(|(_, truth)| !truth.is_yes());
        let mut grants: Vec<Grant> = unmet
            .flat_map(|(gate, _)| Requirement::of_gate(&self.realm, &profile, gate).grants())
            .collect();
        // Seeing every phase would answer any question, and tell nothing.
        grants.retain(|&grant| grant != Grant::AlwaysVisible);
        grants.sort_unstable();
        grants.dedup();
        grants
    }

    /// The scripted chains that could show a spawn to a player beside it, the local ones first.
    pub(crate) fn candidates(&self, there: &Session, spawn: &Spawn) -> Vec<Candidate> {
        let mut outcomes = vec![
            Outcome::Change(Owner::Spawn(spawn.id)),
            Outcome::Change(Owner::Template(spawn.template())),
        ];
        outcomes.extend(
            self.wanted_grants(there, spawn)
                .into_iter()
                .flat_map(|grant| self.sources.outcomes_granting(grant)),
        );
        if has_unmet_gate(there, spawn.id, |gate| matches!(gate, Gate::Phases(_))) {
            let auras = there.player().auras.iter().map(|aura| aura.spell);
            outcomes.extend(
                auras
                    .filter(|&spell| !grants_of(&self.realm, spell).is_empty())
                    .map(Outcome::Removal),
            );
            outcomes.extend(
                there
                    .phasing()
                    .shift()
                    .ids()
                    .map(|phase| Outcome::Phase(phase, false)),
            );
        }
        outcomes.sort_unstable();
        outcomes.dedup();
        let mut candidates = Vec::new();
        for outcome in outcomes {
            for chain in self
                .sources
                .chains(outcome)
                .iter()
                .filter(|chain| chain.is_scripted)
            {
                let is_local = match (outcome, chain.is_local(there)) {
                    (Outcome::Change(Owner::Spawn(_)), _) | (Outcome::Change(_), None) => {
                        Some(true)
                    }
                    (Outcome::Change(_), Some(false)) => continue,
                    (_, is_local) => is_local,
                };
                candidates.push(Candidate {
                    outcome,
                    chain: chain.clone(),
                    is_local,
                });
            }
        }
        candidates.sort_by_key(|candidate| !Truth::from(candidate.is_local));
        candidates
    }

    /// To a state in which the player sees a spawn, by setting a script off. `there` is the player beside it.
    pub(crate) async fn visible_by_deed(
        &self,
        start: &Session,
        there: &Session,
        spawn: &Spawn,
        character: Character,
    ) -> Played {
        let mut candidates = self.candidates(there, spawn);
        candidates.retain(|candidate| candidate.chain.is_playable());
        let (mut brief, mut undetermined, mut leftover) = (None, None, None);
        let passes =
            |way: &Way| way.lasts.is_some() || !sees(&way.session.relogged(), spawn.id).is_yes();
        for Candidate {
            chain, is_local, ..
        } in candidates.into_iter().take(MAX_CHAINS)
        {
            let Some(way) = self.play(start, &chain, spawn.location, character).await else {
                continue;
            };
            match self.go_and_see(way, spawn, is_local == Some(true)).await {
                Some(Search::Found(way)) if is_local == Some(false) && passes(&way) => {
                    _ = leftover.get_or_insert(way)
                }
                Some(Search::Found(way)) if way.lasts.is_none() && brief.is_none() => {
                    return Played {
                        best: Some(Search::Found(way)),
                        leftover,
                    };
                }
                Some(found @ Search::Found(_)) => _ = brief.get_or_insert(found),
                Some(other) if is_local != Some(false) => _ = undetermined.get_or_insert(other),
                _ => {}
            }
        }
        Played {
            best: brief.or(undetermined),
            leftover,
        }
    }

    /// Waits for the script that `way` has set off, and goes to the spawn. With `goes_on`, more play may follow.
    async fn go_and_see(&self, way: Way, spawn: &Spawn, goes_on: bool) -> Option<Search> {
        let (start, moments) = (way.session.location(), moments(&way.session));
        let seen = |session: &Session| sees(&session.visiting(spawn.location), spawn.id);
        let truths: Vec<Truth> = moments.iter().map(|moment| seen(&moment.session)).collect();
        let best = Truth::any(truths.iter().copied());
        let at = if best.is_no() {
            truths.len() - 1
        } else {
            truths.iter().position(|&truth| truth == best)?
        };
        let mut way = Way {
            lasts: seconds_held(&moments, &truths, at).filter(|_| best.is_yes()),
            ..way
        };
        if way.lasts.is_some_and(|lasts| {
            !is_in_time(
                &way.session,
                start,
                spawn.location,
                moments[at].seconds + lasts,
            )
        }) {
            return None;
        }
        way.run(moments[at].wait())?;
        way.go(spawn.location)?;
        if !best.is_yes()
            && goes_on
            && let Search::Found(rest) = self
                .visible(&way.session, &[spawn.id], Character::Present)
                .await
            && !rest.commands.is_empty()
        {
            way.then(rest);
        } else if best.is_no() {
            return None;
        }
        let is_sure = way.refused.is_empty() && sees(&way.session, spawn.id).is_yes();
        Some(if is_sure {
            Search::Found(way)
        } else {
            Search::Undetermined(way)
        })
    }
}
