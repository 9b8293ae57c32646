//! Lint and diff as jobs, and what is made of their results.

mod baseline;
mod blame;
mod diff;
mod markdown;
mod problems;
mod review;
mod untold;

use std::collections::HashSet;
use std::sync::Arc;

pub use baseline::Baseline;
pub(crate) use diff::DiffJob;
use phasescope_analysis::lint::{Linter, unchecked};

use crate::api::{Failure, Lint, Progress};
use crate::job::progress;
use crate::{Engine, Job, Project};

/// It keeps its own project, since the engine can move to another while it runs.
pub(crate) struct LintJob {
    project: Arc<Project>,
    linter: Linter,
}

/// A check under guessed rules would find nothing, which reads as a pass.
pub(crate) fn require_rules(realm: &phasescope_core::Realm) -> Result<(), Failure> {
    match realm.options().is_guess {
        true => Err(Failure::new(format!(
            "Nothing was checked: {}. Pick one to check it by all the same.",
            phasescope_analysis::words::unread(realm)
        ))),
        false => Ok(()),
    }
}

impl LintJob {
    pub fn new(engine: &Engine) -> Result<Self, Failure> {
        let session = engine.session();
        require_rules(session.realm())?;
        Ok(Self {
            project: engine.project().clone(),
            linter: Linter::new(session.realm().clone(), session.ground().clone()),
        })
    }
}

impl Job for LintJob {
    type Answer = Lint;

    fn step(&mut self, _: &mut Engine) -> Option<Result<Lint, Failure>> {
        let findings = self.linter.step()?;
        let realm = self.linter.realm();
        let with_terrain: HashSet<_> = self
            .project
            .terrain
            .maps()
            .into_iter()
            .map(|(map, _)| map)
            .collect();
        let (unsettled, findings): (Vec<_>, _) = findings
            .into_iter()
            .partition(|finding| finding.settled_by.is_some());
        let mut unchecked = unchecked(realm, |map| with_terrain.contains(&map));
        unchecked.extend(
            untold::unsettled(&unsettled)
                .into_iter()
                .map(|note| note.text.text),
        );
        Some(Ok(Lint {
            rules: realm.rules(),
            problems: problems::group(&self.project.loaded, findings),
            unchecked,
            unsettled: problems::group(&self.project.loaded, unsettled),
        }))
    }

    fn progress(&self) -> Progress {
        progress(self.linter.progress())
    }
}
