//! Lint and diff as jobs, and what is made of their results.

mod baseline;
mod diff;
mod markdown;
mod problems;

use std::collections::HashSet;
use std::sync::Arc;

pub use baseline::Baseline;
use phasescope_analysis::lint::{Linter, unchecked};
use phasescope_files::Source;

use crate::api::{Check, Checked, Failure, Lint, Patch, Progress, Reply};
use crate::{Answer, Engine, Job, Project, Scenario};

pub(crate) fn start(engine: &mut Engine, check: Check) -> Answer {
    let job: Result<Box<dyn Job>, Failure> = match check {
        Check::Lint => Ok(Box::new(LintJob::new(engine))),
        Check::Patch(patches) => {
            let source = |patch: Patch| Source::from_bytes(&patch.name, patch.bytes);
            Ok(engine.patch(patches.into_iter().map(source).collect()))
        }
        Check::Diff => diff::start(engine),
        Check::SaveScenario { title } => {
            let saved = Scenario::of_session(engine, title).and_then(|scenario| scenario.to_toml());
            return Answer::Done(saved.map(|text| Reply::Check(Checked::Scenario(text))));
        }
        Check::RunScenario { name, bytes } => {
            Scenario::read(&name, &bytes).map(|scenario| scenario.start(engine.project()))
        }
    };
    job.map_or_else(|failure| Answer::Done(Err(failure)), Answer::Working)
}

/// The progress of work that tells how far it is from 0 to 1.
pub(crate) fn progress((task, fraction): (String, f32)) -> Progress {
    Progress {
        task,
        done: (fraction * 1000.0) as u64,
        total: 1000,
    }
}

/// It keeps its own project, since the engine can move to another while it runs.
struct LintJob {
    project: Arc<Project>,
    linter: Linter,
}

impl LintJob {
    fn new(engine: &Engine) -> Self {
        let session = engine.session();
        Self {
            project: engine.project().clone(),
            linter: Linter::new(session.realm().clone(), session.ground().clone()),
        }
    }
}

impl Job for LintJob {
    fn step(&mut self, _: &mut Engine) -> Option<Result<Reply, Failure>> {
        let findings = self.linter.step()?;
        let realm = self.linter.realm();
        let with_terrain: HashSet<_> = self
            .project
            .terrain
            .maps()
            .into_iter()
            .map(|(map, _)| map)
            .collect();
        Some(Ok(Reply::Check(Checked::Lint(Lint {
            rules: realm.rules(),
            problems: problems::group(&self.project.loaded, findings),
            unchecked: unchecked(realm, |map| with_terrain.contains(&map)),
        }))))
    }

    fn progress(&self) -> Progress {
        progress(self.linter.progress())
    }
}
