//! Lint, patches and scenario files.

use phasescope_files::Source;
use serde::{Deserialize, Serialize};

use super::Question;
use crate::api::{self, Update};
use crate::checks::{DiffJob, LintJob};
use crate::{Engine, Needs, Scenario, Work};

/// The findings under the session's rules.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Lint;

impl Question for Lint {
    type Answer = api::Lint;

    fn start(self, engine: &mut Engine) -> Work<Self::Answer> {
        Work::started(LintJob::new(engine))
    }
}

/// Applies these files to the loaded tables, in place of any earlier ones, and keeps the player.
/// An empty list removes them, and so does a new load.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Patch(pub Vec<api::Patch>);

impl Question for Patch {
    type Answer = Update;

    fn start(self, engine: &mut Engine) -> Work<Self::Answer> {
        let source = |patch: api::Patch| Source::from_bytes(&patch.name, patch.bytes);
        engine.patch(self.0.into_iter().map(source).collect())
    }
}

/// What the applied patches have changed.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Diff;

impl Question for Diff {
    type Answer = api::Diff;

    fn start(self, engine: &mut Engine) -> Work<Self::Answer> {
        Work::started(DiffJob::new(engine))
    }
}

/// The session as a scenario file, which expects what the player sees now.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct SaveScenario {
    pub title: String,
}

impl Question for SaveScenario {
    type Answer = String;

    fn start(self, engine: &mut Engine) -> Work<Self::Answer> {
        Work::Done(Scenario::of_session(engine, self.title).and_then(|scenario| scenario.to_toml()))
    }
}

/// Reads a scenario file, for the sources that it names.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct ScenarioNeeds(pub RunScenario);

impl Question for ScenarioNeeds {
    type Answer = Needs;

    fn start(self, _: &mut Engine) -> Work<Self::Answer> {
        Work::Done(Scenario::read(&self.0.name, &self.0.bytes).map(|scenario| scenario.needs()))
    }
}

/// Reads a scenario file and checks it on what is loaded. The session stays as it is.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct RunScenario {
    pub name: String,
    pub bytes: Vec<u8>,
}

impl Question for RunScenario {
    type Answer = api::Run;

    fn start(self, engine: &mut Engine) -> Work<Self::Answer> {
        match Scenario::read(&self.name, &self.bytes) {
            Ok(scenario) => scenario.start(engine.project()),
            Err(failure) => Work::Done(Err(failure)),
        }
    }
}
