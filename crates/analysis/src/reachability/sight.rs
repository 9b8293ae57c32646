//! The sight rule as a formula: when a player in one region could see a spawn.

use std::collections::BTreeSet;

use phasescope_core::{PhaseId, PhaseShift, flag};

use super::{LocalCohort, Reachability, Region};
use crate::logic::{Formula, simplify};
use crate::sight_rule::{Phases, Requirement};
use crate::sources::Grant;

impl Reachability {
    /// What seeing a cohort asks, wherever the player is.
    pub fn requirement(&self, cohort: LocalCohort) -> Requirement {
        Requirement::of_profile(&self.realm, self.profile(cohort))
    }

    /// When a player who stands by a cohort could see it.
    pub fn sight(&self, cohort: LocalCohort) -> Formula {
        simplify(self.meets(cohort.region, &self.requirement(cohort)))
    }

    /// When the phases of a player in `region` could let a cohort be seen.
    pub fn phase_sight(&self, region: Region, cohort: LocalCohort) -> Formula {
        let requirement = Requirement::of_phases(&self.realm, self.profile(cohort));
        simplify(self.meets(region, &requirement))
    }

    /// Whether a cohort is in phases that nothing loaded grants where it stands.
    pub fn is_stranded(&self, cohort: LocalCohort) -> bool {
        let (profile, default) = (self.profile(cohort), self.realm.default_phase());
        let is_phased = |shift: &PhaseShift| {
            shift.flags & (flag::UNPHASED | flag::INVERSE) == 0 && !shift.holds(default)
        };
        profile.absence.is_none()
            && profile.shift.as_ref().is_some_and(is_phased)
            && self.phase_sight(cohort.region, cohort) == Formula::FALSE
    }

    /// When a player in `region` could meet a requirement.
    fn meets(&self, region: Region, requirement: &Requirement) -> Formula {
        let each =
            |parts: &[Requirement]| parts.iter().map(|part| self.meets(region, part)).collect();
        match requirement {
            Requirement::All(parts) => Formula::All(each(parts)),
            Requirement::Any(parts) => Formula::Any(each(parts)),
            Requirement::Has(grant) => self.grant(region, *grant),
            Requirement::HasStoryPhase => {
                let mut phases: BTreeSet<PhaseId> = self.sources.phases().collect();
                phases.extend(self.phase_sources(region).iter().map(|source| source.phase));
                phases.retain(|&phase| Phases::Story.contains(&self.realm, phase));
                let has = |phase| self.grant(region, Grant::Phase(phase));
                Formula::Any(phases.into_iter().map(has).collect())
            }
            // A player can do without any source but those that the region itself applies.
            Requirement::HasNone(phases) => {
                let sources = self.phase_sources(region);
                let unwanted = sources
                    .iter()
                    .filter(|source| phases.contains(&self.realm, source.phase));
                Formula::All(unwanted.map(|source| source.fails.clone()).collect())
            }
            Requirement::Player(formula) => self.localised(region, formula),
            Requirement::Occasion(_) | Requirement::Chance | Requirement::Scripted => Formula::TRUE,
            Requirement::Unknown => Formula::Unknown,
        }
    }
}
