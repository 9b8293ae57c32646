//! Which facts would have to change for the verdict on a spawn to change.
//!
//! Something false for many reasons needs only one of them named, and the fewer are named, the
//! narrower the search. Missing one that matters would lose a way, so doubt names them all.

use phasescope_core::{
    AreaId, Gate, Gated, Ground, PhaseId, PhaseKind, PhaseShift, Probe, Profile, QuestState, Rules,
    Session, SpellId, Test, Truth, Wildcard, flag,
};

use super::Solver;
use crate::casters::{Grant, all_giving, grants_of};
use crate::logic::{Fact, Formula, Literal, Seen};

/// How many of the spells that nothing casts are tried for one gift.
const SCRIPTED_SPELLS: usize = 8;

/// Whether a player sees spawns of a profile, apart from what no player can change: the luck of a
/// pool, a spawn group's script and auras whose effects are not loaded.
pub(super) fn sight(session: &Session, profile: &Profile) -> Truth {
    Truth::all(gates(session, profile).map(|(_, truth)| truth))
}

fn gates(session: &Session, profile: &Profile) -> impl Iterator<Item = (Gate, Truth)> {
    let judgement = session
        .phasing()
        .judge(session.realm(), session.player(), profile);
    let gates = judgement.gates.into_iter();
    gates.filter(|(gate, _)| !matches!(gate, Gate::Pool | Gate::SpawnGroup | Gate::UnknownAura))
}

/// Something whose causes are being looked for. They can form circles.
#[derive(Clone, Copy, PartialEq)]
enum Cause {
    Phase(PhaseId),
    Aura(SpellId),
    List(Gated),
}

#[derive(Clone)]
pub(super) struct CauseFinder<'a> {
    solver: &'a Solver,
    session: &'a Session,
    /// Whether a script may give or take any aura.
    scripted: bool,
    visited: Vec<Cause>,
    wants: Vec<Literal>,
}

impl<'a> CauseFinder<'a> {
    /// Literals that fail, one of which has to hold for the player to see the profile.
    pub fn wants(
        solver: &'a Solver,
        session: &'a Session,
        profile: &Profile,
        scripted: bool,
    ) -> Vec<Literal> {
        let mut finder = Self {
            solver,
            session,
            scripted,
            visited: Vec::new(),
            wants: Vec::new(),
        };
        let worst = sight(session, profile);
        let failing = gates(session, profile).filter(|&(_, truth)| truth == worst);
        finder.one_of(failing, |finder, (gate, truth)| {
            finder.gate(profile, gate, truth)
        });
        finder.wants
    }

    /// Blames the one of several sufficient causes that leaves least to try.
    fn one_of<Item>(
        &mut self,
        causes: impl Iterator<Item = Item>,
        finder: impl Fn(&mut Self, Item),
    ) {
        let outcomes = causes.map(|cause| {
            let mut outcome = self.clone();
            finder(&mut outcome, cause);
            outcome
        });
        if let Some(narrowest) = outcomes.min_by_key(|outcome| outcome.wants.len()) {
            *self = narrowest;
        }
    }

    fn gate(&mut self, profile: &Profile, gate: Gate, truth: Truth) {
        match gate {
            // No quest makes a row certain to apply where the area is unknown.
            Gate::Phases(_) | Gate::Invisible(..)
                if truth == Truth::Unknown && self.session.player().area.is_none() =>
            {
                return;
            }
            Gate::Difficulty(mask) => self.flip(Fact::Difficulty.among(mask.into())),
            Gate::RemovedByEvent(event) => self.flip(Fact::Event(event).is(0)),
            Gate::BroughtByEvent => {
                for &(event, _) in profile.events.iter().filter(|(_, removes)| !removes) {
                    self.flip(Fact::Event(event).is(1));
                }
            }
            Gate::Invisible(needed, _) => self.grant(Grant::Detection(needed.kind)),
            Gate::Phases(_) => {
                profile
                    .shift
                    .iter()
                    .chain(&profile.scripted_shifts)
                    .for_each(|shift| self.shift(shift));
                self.grant(Grant::AlwaysVisible);
            }
            _ => return,
        }
        if matches!(gate, Gate::Phases(_) | Gate::Invisible(..)) {
            self.terrain();
        }
        if matches!(gate, Gate::Phases(Some(certain)) if certain.sees()) {
            self.doubts();
        }
    }

    fn shift(&mut self, spawn: &PhaseShift) {
        let (realm, own) = (self.session.realm(), self.session.phasing().shift());
        let ordinary = realm.default_phase();
        if !spawn.has_flag(flag::INVERSE) {
            spawn.ids().for_each(|phase| self.phase(phase));
            if spawn.has_flag(flag::UNPHASED) || spawn.holds(ordinary) {
                if realm.rules() != Rules::Firelands {
                    self.phase(ordinary);
                }
                let parting = own
                    .phases
                    .iter()
                    .filter(|&&(phase, kind)| phase != ordinary && kind != PhaseKind::Cosmetic);
                self.one_of(parting, |finder, &(phase, _)| finder.phase(phase));
            }
        } else if own.has_flag(flag::UNPHASED) && spawn.has_flag(flag::INVERSE_UNPHASED) {
            let by_area = self
                .session
                .phasing()
                .area_checks()
                .iter()
                .map(|check| check.phase);
            let by_aura = self.solver.casters().phases();
            by_area.chain(by_aura).for_each(|phase| self.phase(phase));
        } else {
            self.one_of(own.ids().filter(|&phase| spawn.holds(phase)), Self::phase);
        }
    }

    /// A terrain swap can put another area underfoot, and with it other rows.
    fn terrain(&mut self) {
        let (here, ground) = (self.session.location(), self.session.ground());
        let area = |swaps: &[_]| {
            let probe = Probe::new(
                here.map,
                swaps,
                here.point.x,
                here.point.y,
                Some(here.point.z),
            );
            Ground::probe(&**ground, probe).area()
        };
        for check in self.session.phasing().swap_checks() {
            if area(&[check.swap]) != area(&[]) {
                self.list(Gated::Swap(check.swap));
            }
        }
    }

    /// What is certain would do, so every doubt has to go, and naming one is enough.
    fn doubts(&mut self) {
        let phasing = self.session.phasing();
        let spells = phasing
            .wildcards()
            .iter()
            .filter_map(|wildcard| match wildcard {
                Wildcard::Spell(spell) | Wildcard::Group(spell, _) => Some(*spell),
                _ => None,
            });
        if phasing.wildcards().is_empty() {
            phasing
                .possible()
                .iter()
                .for_each(|&phase| self.phase(phase));
        } else {
            self.one_of(spells, Self::aura);
        }
    }

    fn phase(&mut self, phase: PhaseId) {
        if !self.visit(Cause::Phase(phase)) {
            return;
        }
        let rows = &self.session.realm().world().phase_areas;
        let checks = self.session.phasing().area_checks().iter();
        let checks = checks.filter(|check| check.phase == phase && !check.applies.is_no());
        let gated = |row: usize| Gated::Phase(rows[row].area, phase);
        let passing = checks.clone().filter(|check| check.truth().is_yes());
        // TrinityCore re-checks one row of a phase only, and it may be any of them.
        if passing.clone().next().is_some() && self.session.realm().rules() != Rules::Trinity {
            return self.one_of(passing, |finder, check| finder.list(gated(check.row)));
        }
        checks.for_each(|check| self.list(gated(check.row)));
        self.grant(Grant::Phase(phase));
    }

    fn grant(&mut self, grant: Grant) {
        let (realm, player) = (self.session.realm(), self.session.player());
        let held = player
            .auras
            .iter()
            .map(|aura| aura.spell)
            .filter(|&spell| grants_of(realm, spell).contains(&grant));
        let cast = self.solver.casters().giving(grant).iter().copied();
        // Seeing every phase would answer any question, and tell nothing.
        let uncast = (self.scripted && grant != Grant::AlwaysVisible)
            .then(|| all_giving(realm, grant).take(SCRIPTED_SPELLS));
        held.chain(cast)
            .chain(uncast.into_iter().flatten())
            .for_each(|spell| self.aura(spell));
    }

    fn aura(&mut self, spell: SpellId) {
        if !self.visit(Cause::Aura(spell)) {
            return;
        }
        let (realm, player, casters) = (
            self.session.realm(),
            self.session.player(),
            self.solver.casters(),
        );
        if self.scripted {
            self.flip(Fact::Aura(spell).is(1));
        }
        let is_here = |area: AreaId| match player.area {
            _ if area.0 == 0 => true,
            Some(own) => area == own || Some(area) == player.zone,
            None => realm.area_map(area).is_none_or(|map| map == player.map),
        };
        for row in realm
            .spell_rows(spell)
            .iter()
            .map(|&row| &realm.world().spell_areas[row])
        {
            let fit = is_here(row.area).then(|| Formula::fit(realm, row));
            // An aura can outlast the row that cast it, or wait for a change to be cast.
            match fit {
                Some(fit) if fit.truth(&Seen(self.session)) == player.has_aura(spell) => {
                    self.leaves(fit.reasons(&Seen(self.session)))
                }
                Some(fit) => self.leaves(fit.leaves()),
                None => {}
            }
        }
        for &(quest, state) in casters.quests(spell) {
            self.flip(match state {
                QuestState::Rewarded => Literal::quest(quest, [state]),
                _ => Literal::quest(quest, [QuestState::None]),
            });
        }
        casters
            .spells(spell)
            .iter()
            .for_each(|&caster| self.aura(caster));
    }

    fn list(&mut self, gated: Gated) {
        if self.visit(Cause::List(gated)) {
            let realm = self.session.realm();
            let formula = Formula::conditions(realm, realm.conditions(gated));
            self.leaves(formula.reasons(&Seen(self.session)));
        }
    }

    fn leaves(&mut self, leaves: Vec<&Formula>) {
        for leaf in leaves {
            match *leaf {
                Formula::Is(Literal {
                    fact: Fact::Aura(spell),
                    ..
                }) => self.aura(spell),
                Formula::Is(literal) => self.flip(literal),
                Formula::Open(Test::Phase(phase), _) => self.phase(phase),
                Formula::Open(Test::Swap(swap), _) => self.list(Gated::Swap(swap)),
                _ => {}
            }
        }
    }

    /// Wants the opposite of what `literal` is now.
    fn flip(&mut self, literal: Literal) {
        let wanted = if literal.holds(self.session.player()) {
            !literal
        } else {
            literal
        };
        if wanted.values & wanted.fact.values() != 0 && !self.wants.contains(&wanted) {
            self.wants.push(wanted);
        }
    }

    /// Returns whether the cause is new, and few enough have been met to follow it.
    fn visit(&mut self, cause: Cause) -> bool {
        let is_new = self.visited.len() < super::MAX_CAUSES && !self.visited.contains(&cause);
        self.visited.extend(is_new.then_some(cause));
        is_new
    }
}
