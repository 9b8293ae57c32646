//! What searches are for.

use phasescope_core::world::Spawn;
use phasescope_core::{Location, Profile, Session, SpellId, Truth};

use super::Solver;
use super::causes::{CauseFinder, sight};
use super::search::Goal;
use crate::logic::{Formula, Literal};

/// Open tests count as passed: they are no part of a player's history.
impl Goal for Formula {
    fn truth(&self, session: &Session) -> Truth {
        let holds = |literal: Literal| literal.holds(session.player());
        (!Formula::truth(self, &holds).is_no()).into()
    }

    fn wants(&self, session: &Session) -> Vec<Literal> {
        Formula::wants(self, &|literal: Literal| literal.holds(session.player()))
    }
}

/// To see all of some spawns from where the player stands.
pub(super) struct SeeAll<'a> {
    pub solver: &'a Solver,
    pub spawns: Vec<Spawn>,
    /// If set, a script may give these auras and take any.
    pub scripted: Option<&'a [SpellId]>,
}

impl Goal for SeeAll<'_> {
    fn truth(&self, session: &Session) -> Truth {
        Truth::all(
            self.spawns
                .iter()
                .map(|spawn| sight(session, &session.profile(spawn))),
        )
    }

    fn wants(&self, session: &Session) -> Vec<Literal> {
        let profiles = self.spawns.iter().map(|spawn| session.profile(spawn));
        let worst = profiles.min_by_key(|profile| sight(session, profile));
        worst.map_or_else(Vec::new, |profile| {
            CauseFinder::wants(self.solver, session, &profile, self.scripted)
        })
    }

    fn places(&self) -> Vec<Location> {
        self.spawns.iter().map(|spawn| spawn.location).collect()
    }
}

/// To see any one of some spawns, where it stands, while a formula holds.
pub(super) struct SeeAny<'a> {
    pub solver: &'a Solver,
    pub when: Formula,
    pub spawns: Vec<&'a Spawn>,
}

impl SeeAny<'_> {
    fn visits<'a>(&'a self, session: &'a Session) -> impl Iterator<Item = (Session, Profile)> {
        let visit = |spawn: &&Spawn| (session.visiting(spawn.location), session.profile(spawn));
        self.spawns.iter().map(visit)
    }
}

impl Goal for SeeAny<'_> {
    fn places(&self) -> Vec<Location> {
        self.spawns.iter().map(|spawn| spawn.location).collect()
    }

    fn cost(&self) -> usize {
        8 * self.spawns.len().max(1)
    }

    fn truth(&self, session: &Session) -> Truth {
        if Goal::truth(&self.when, session).is_no() {
            return Truth::No;
        }
        Truth::any(
            self.visits(session)
                .map(|(there, profile)| sight(&there, &profile)),
        )
    }

    fn wants(&self, session: &Session) -> Vec<Literal> {
        if Goal::truth(&self.when, session).is_no() {
            return Goal::wants(&self.when, session);
        }
        let wants = |(there, profile)| CauseFinder::wants(self.solver, &there, &profile, None);
        self.visits(session).flat_map(wants).collect()
    }
}
