//! The sight rule as a formula: when a player in one region could see a spawn.

use std::collections::BTreeSet;
use std::sync::Arc;

use phasescope_core::{PhaseId, PhaseShift, flag};

use super::{LocalCohort, Means, Reachability, Region};
use crate::logic::{Formula, Indexed, simplify};
use crate::sight_rule::{Phases, Requirement};
use crate::sources::Grant;

/// What a player has to make out of a cohort.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Target {
    Seen(LocalCohort),
    /// A spell or a script needs its target only to be in the same phase.
    InPhase(LocalCohort),
}

impl Reachability {
    /// When routine means could show any of these. Every quest of an area may ask the same.
    pub fn routine_sight(&self, targets: &[Target]) -> Arc<Indexed> {
        let sight = |&target: &Target| match target {
            Target::Seen(cohort) => self.sight(cohort, Means::Routine),
            Target::InPhase(cohort) => self.phase_sight(cohort.region, cohort, Means::Routine),
        };
        let any = || Indexed::new(Formula::Any(targets.iter().map(sight).collect()));
        self.sights.get(targets.to_vec(), any)
    }

    /// What seeing a cohort asks, wherever the player is.
    pub fn requirement(&self, cohort: LocalCohort) -> Requirement {
        Requirement::of_profile(&self.realm, self.profile(cohort))
    }

    /// When a player who stands by a cohort could see it.
    pub fn sight(&self, cohort: LocalCohort, means: Means) -> Formula {
        simplify(self.meets(cohort.region, &self.requirement(cohort), means))
    }

    /// When the phases of a player in `region` could let a cohort be seen.
    pub fn phase_sight(&self, region: Region, cohort: LocalCohort, means: Means) -> Formula {
        let requirement = Requirement::of_phases(&self.realm, self.profile(cohort));
        simplify(self.meets(region, &requirement, means))
    }

    /// Whether a player who has no phase lacks what it takes to see a cohort.
    pub fn is_phased(&self, cohort: LocalCohort) -> bool {
        let is_phased = |shift: &PhaseShift| {
            shift.flags & (flag::UNPHASED | flag::INVERSE | flag::ALWAYS_VISIBLE) == 0
                && !shift.holds(self.realm.default_phase())
        };
        self.profile(cohort).shift.as_ref().is_some_and(is_phased)
    }

    /// Whether a cohort is in phases that no routine grants where it stands.
    pub fn is_stranded(&self, cohort: LocalCohort) -> bool {
        self.profile(cohort).absence.is_none()
            && self.is_phased(cohort)
            && self.phase_sight(cohort.region, cohort, Means::Routine) == Formula::FALSE
    }

    /// When a player in `region` could meet a requirement.
    pub fn meets(&self, region: Region, requirement: &Requirement, means: Means) -> Formula {
        let each = |parts: &[Requirement]| {
            parts
                .iter()
                .map(|part| self.meets(region, part, means))
                .collect()
        };
        match requirement {
            Requirement::All(parts) => Formula::All(each(parts)),
            Requirement::Any(parts) => Formula::Any(each(parts)),
            Requirement::Has(grant) => self.grant(region, *grant, means),
            Requirement::HasStoryPhase => {
                let mut phases: BTreeSet<PhaseId> = self.sources.phases().collect();
                phases.extend(self.phase_sources(region).iter().map(|source| source.phase));
                phases.retain(|&phase| Phases::Story.contains(&self.realm, phase));
                let has = |phase| self.grant(region, Grant::Phase(phase), means);
                Formula::Any(phases.into_iter().map(has).collect())
            }
            // A player can do without any source but those that the region itself applies.
            Requirement::HasNone(phases) => {
                let sources = self.phase_sources(region);
                let unwanted = sources
                    .iter()
                    .filter(|source| phases.contains(&self.realm, source.phase))
                    .filter(|source| {
                        *phases != Phases::Story || !self.realm.may_be_cosmetic(source.phase)
                    });
                Formula::All(unwanted.map(|source| source.fails.clone()).collect())
            }
            Requirement::Player(formula) => self.localised(region, formula),
            Requirement::Occasion(_) | Requirement::Chance | Requirement::Scripted => Formula::TRUE,
            Requirement::Unknown => Formula::Unknown,
        }
    }
}
