//! Finds the facts that would have to change for the verdict on a spawn to change.
//!
//! When several things each keep a spawn hidden, all must change, so it is enough to name one, and
//! the search stays narrow. When any one of several could show it, all are named, since leaving one
//! out could lose a way.

use phasescope_core::unstable::Refresh;
use phasescope_core::{
    Gate, Gated, Ground, Lifetime, PhaseId, Probe, Profile, QuestId, QuestState, Session, SpawnId,
    SpellId, Test, Truth, Wildcard, mask_phases,
};

use super::Solver;
use crate::logic::{Fact, Formula, Literal, Seen};
use crate::sight_rule::{Phases, Requirement};
use crate::sources::{AuraSource, Grant, cast_or_removed_by, grants_of, may_apply};
use crate::storyline::Role;
use crate::timeline::is_in_time;

/// How many phases, auras and lists of conditions are followed back from one verdict.
const MAX_CAUSES: usize = 1024;

/// Whether a player sees spawns of a profile, apart from what no player can change.
pub(super) fn sight(session: &Session, profile: &Profile) -> Truth {
    Truth::all(
        unmet_gates(session, profile)
            .iter()
            .map(|unmet| unmet.truth),
    )
}

/// The verdict on a spawn, chance included. No for a summon that has left.
pub(super) fn sees(session: &Session, spawn: SpawnId) -> Truth {
    session
        .judge(spawn)
        .map_or(Truth::No, |judgement| judgement.verdict.into())
}

/// Whether any gate of a spawn that fails or is undetermined `is_wanted`.
pub(super) fn has_unmet_gate(
    session: &Session,
    spawn: SpawnId,
    is_wanted: impl Fn(Gate) -> bool,
) -> bool {
    let mut gates = session
        .judge(spawn)
        .into_iter()
        .flat_map(|judgement| judgement.gates);
    gates.any(|(gate, truth)| !truth.is_yes() && is_wanted(gate))
}

/// A gate that fails or is undetermined.
struct Unmet {
    gate: Gate,
    requirement: Requirement,
    truth: Truth,
}

fn unmet_gates(session: &Session, profile: &Profile) -> Vec<Unmet> {
    let (realm, mut unmet) = (session.realm(), Vec::new());
    let gates = session
        .phasing()
        .judge(realm, session.player(), profile)
        .gates;
    for (gate, truth) in gates.into_iter().filter(|(_, truth)| !truth.is_yes()) {
        let requirement = Requirement::of_gate(realm, profile, gate);
        let truth = match requirement {
            Requirement::Chance => continue,
            // Play may well pass a gate that the search does not understand.
            Requirement::Unknown => Truth::Unknown,
            _ => truth,
        };
        unmet.push(Unmet {
            gate,
            requirement,
            truth,
        });
    }
    unmet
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
    /// If set, a script may give these auras and take any.
    scripted: Option<&'a [SpellId]>,
    visited: Vec<Cause>,
    wants: Vec<Literal>,
}

impl<'a> CauseFinder<'a> {
    /// Literals that fail, one of which has to hold for the player to see the profile.
    pub fn wants(
        solver: &'a Solver,
        session: &'a Session,
        profile: &Profile,
        scripted: Option<&'a [SpellId]>,
    ) -> Vec<Literal> {
        let mut finder = Self {
            solver,
            session,
            scripted,
            visited: Vec::new(),
            wants: Vec::new(),
        };
        let unmet = unmet_gates(session, profile);
        let worst = Truth::all(unmet.iter().map(|unmet| unmet.truth));
        finder.one_of(
            unmet.iter().filter(|unmet| unmet.truth == worst),
            Self::gate,
        );
        finder.wants
    }

    /// Of several causes that must all change, follows the one that leaves least to try.
    fn one_of<Item>(
        &mut self,
        causes: impl Iterator<Item = Item>,
        follow: impl Fn(&mut Self, Item),
    ) {
        let outcomes = causes.map(|cause| {
            let mut outcome = self.clone();
            follow(&mut outcome, cause);
            outcome
        });
        if let Some(narrowest) = outcomes.min_by_key(|outcome| outcome.wants.len()) {
            *self = narrowest;
        }
    }

    fn gate(&mut self, unmet: &Unmet) {
        let reads_grants = unmet.requirement.reads_grants();
        // No quest makes a row certain to apply where even the zone is unknown.
        if reads_grants && unmet.truth == Truth::Unknown && self.session.player().zone.is_none() {
            return;
        }
        self.requirement(&unmet.requirement);
        if reads_grants {
            self.terrain();
        }
        if let Gate::PlayerInvisible(_) = unmet.gate {
            let (realm, auras) = (self.session.realm(), &self.session.player().auras);
            let hides = |&spell: &SpellId| {
                realm
                    .effects(spell)
                    .into_iter()
                    .flatten()
                    .any(|effect| effect.invisibility().is_some())
            };
            auras
                .iter()
                .map(|aura| aura.spell)
                .filter(hides)
                .for_each(|spell| self.aura(spell));
        }
        if matches!(unmet.gate, Gate::Phases(Some(certain)) if certain.sees()) {
            self.undetermined_phases();
        }
    }

    fn requirement(&mut self, requirement: &Requirement) {
        let (session, realm) = (self.session, self.session.realm());
        match requirement {
            Requirement::All(parts) => {
                let failing = parts.iter().filter(|part| !is_met(session, part));
                self.one_of(failing, Self::requirement);
            }
            Requirement::Any(parts) => parts.iter().for_each(|part| self.requirement(part)),
            Requirement::Has(Grant::Phase(phase)) => self.phase(*phase),
            Requirement::Has(grant) => self.grant(*grant),
            Requirement::HasStoryPhase => {
                let by_area = session
                    .phasing()
                    .area_checks()
                    .iter()
                    .map(|check| check.phase);
                let phases = by_area.chain(self.solver.sources.phases());
                phases
                    .filter(|&phase| Phases::Story.contains(realm, phase))
                    .for_each(|phase| self.phase(phase));
            }
            Requirement::HasNone(phases) => self.one_of(held(session, phases), Self::phase),
            Requirement::Player(formula) | Requirement::Occasion(formula) => self.reasons(formula),
            Requirement::Chance | Requirement::Scripted | Requirement::Unknown => {}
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

    /// The certain phases show the spawn, and only undetermined ones could hide it. All of those
    /// must be settled, so it is enough to follow one.
    fn undetermined_phases(&mut self) {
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
        // A server that edits phases in place re-checks only one row of each, which may be any.
        let rebuilds = self.session.realm().behaviour().refresh != Refresh::Edit;
        if passing.clone().next().is_some() && rebuilds {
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
        let mut spells: Vec<SpellId> = held.collect();
        spells.extend(self.solver.sources.cast_spells(grant));
        let scripted = self.scripted.into_iter().flatten();
        spells.extend(scripted.filter(|&&spell| grants_of(realm, spell).contains(&grant)));
        spells.into_iter().for_each(|spell| self.aura(spell));
    }

    fn aura(&mut self, spell: SpellId) {
        if !self.visit(Cause::Aura(spell)) {
            return;
        }
        let (realm, player) = (self.session.realm(), self.session.player());
        if self
            .scripted
            .is_some_and(|given| given.contains(&spell) || player.aura(spell).is_some())
        {
            self.flip(Fact::Aura(spell).is(1));
        }
        for &source in self.solver.sources.of_aura(spell) {
            match source {
                AuraSource::Spell(caster) => self.aura(caster),
                AuraSource::Quest(quest, state) if !self.can_arrive(spell, quest, state) => {}
                AuraSource::SpellArea(row)
                    if !may_apply(
                        realm,
                        &realm.world().spell_areas[row],
                        player.map,
                        player.area,
                    ) => {}
                _ => {
                    let condition = source.condition(realm);
                    if condition.truth(&Seen(self.session)) == player.has_aura(spell) {
                        self.reasons(&condition);
                    } else {
                        // An aura can outlast its source, or wait for a change to be cast.
                        self.leaves(condition.leaves());
                    }
                }
            }
        }
    }

    /// Whether the aura that a quest casts can still be on a player who has come here from its giver or ender.
    fn can_arrive(&self, spell: SpellId, quest: QuestId, state: QuestState) -> bool {
        let (session, realm) = (self.session, self.session.realm());
        let is_near = |milliseconds: u32| {
            let mut hosts = Role::of(state).spawns(realm, quest);
            hosts.any(|host| {
                is_in_time(
                    session,
                    host.location,
                    session.location(),
                    milliseconds.div_ceil(1000),
                )
            })
        };
        let leads_on = cast_or_removed_by(realm, spell).next().is_some();
        leads_on
            || session.player().aura(spell).is_some()
            || match realm.lifetime(spell) {
                _ if realm.is_in_bounds(spell, session.player()).is_no() => false,
                Lifetime::Timed(milliseconds) => is_near(milliseconds),
                _ => true,
            }
    }

    fn list(&mut self, gated: Gated) {
        if self.visit(Cause::List(gated)) {
            let realm = self.session.realm();
            self.reasons(&Formula::conditions(realm, realm.conditions(gated)));
        }
    }

    fn reasons(&mut self, formula: &Formula) {
        self.leaves(formula.reasons(&Seen(self.session)));
    }

    fn leaves(&mut self, leaves: Vec<&Formula>) {
        for leaf in leaves {
            match *leaf {
                Formula::Is(Literal {
                    fact: Fact::Aura(spell),
                    ..
                }) => {
                    if self.scripted.is_some() {
                        self.flip(Fact::Aura(spell).is(1));
                    }
                    self.aura(spell);
                }
                Formula::Is(literal) => self.flip(literal),
                Formula::Open(Test::Phase(phase), _) => self.phase(phase),
                Formula::Open(Test::Swap(swap), _) => self.list(Gated::Swap(swap)),
                Formula::Open(Test::Mask(mask), _) => {
                    mask_phases(mask).for_each(|phase| self.phase(phase))
                }
                Formula::Open(test, _) => self.claim(test),
                _ => {}
            }
        }
    }

    /// Wants a fact that a test reads to be set, or set otherwise.
    fn claim(&mut self, test: Test) {
        let player = self.session.player();
        for literal in Fact::claim(test, player)
            .into_iter()
            .flat_map(|claim| [claim.is(1), claim.is(0)])
        {
            if !literal.holds(player) {
                self.flip(literal);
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

    /// Returns whether the cause is new, and few enough have been visited to follow it.
    fn visit(&mut self, cause: Cause) -> bool {
        let is_new = self.visited.len() < MAX_CAUSES && !self.visited.contains(&cause);
        if is_new {
            self.visited.push(cause);
        }
        is_new
    }
}

/// Whether the player is known to meet a requirement. Unknown counts as no.
fn is_met(session: &Session, requirement: &Requirement) -> bool {
    match requirement {
        Requirement::All(parts) => parts.iter().all(|part| is_met(session, part)),
        Requirement::Any(parts) => parts.iter().any(|part| is_met(session, part)),
        Requirement::Has(Grant::Phase(phase)) => session.phasing().shift().holds(*phase),
        Requirement::Has(grant) => {
            let mut certain = session.player().auras.iter().filter(|aura| aura.certain);
            certain.any(|aura| grants_of(session.realm(), aura.spell).contains(grant))
        }
        Requirement::HasStoryPhase => held(session, &Phases::Story).next().is_some(),
        Requirement::HasNone(phases) => held(session, phases).next().is_none(),
        Requirement::Player(formula) | Requirement::Occasion(formula) => {
            formula.truth(&Seen(session)).is_yes()
        }
        Requirement::Chance | Requirement::Scripted | Requirement::Unknown => false,
    }
}

/// Those of `phases` that the player certainly holds.
fn held(session: &Session, phases: &Phases) -> impl Iterator<Item = PhaseId> {
    let own = session.phasing().shift().ids();
    own.filter(|&phase| phases.contains(session.realm(), phase))
}
