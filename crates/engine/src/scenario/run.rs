//! Plays a scenario, a step at a time, and then lints.

use phasescope_analysis::lint::Linter;
use phasescope_core::{Scope, Session};

use super::Scenario;
use super::expect::{Happened, Tally};
use crate::api::{Failure, Progress, Run, Unmet};
use crate::checks::require_rules;
use crate::job::progress;
use crate::{Engine, Job, Project, Work};

impl Scenario {
    /// Checks it on `project`, whatever sources it names.
    pub fn start(self, project: &Project) -> Work<Run> {
        let options = self.saved_session().options(&project.loaded.world);
        let (mut happened, mut tally) = (Happened::default(), Tally::default());
        let session = match project.login(options, &self.login, Scope::Nothing) {
            Ok((session, events)) => {
                happened.add(events);
                Some(session)
            }
            Err(error) => {
                tally
                    .unmet
                    .push((0, format!("the login is refused: {error}"), None));
                None
            }
        };
        let linter = Linter::new(project.realm(options), project.terrain.clone());
        Work::running(Running {
            scenario: self,
            session,
            played: 0,
            happened,
            linter,
            tally,
        })
    }
}

struct Running {
    scenario: Scenario,
    /// `None` once a command has been refused, after which no expectation would mean anything.
    session: Option<Session>,
    played: usize,
    /// The login's events count for the first step.
    happened: Happened,
    linter: Linter,
    tally: Tally,
}

impl Running {
    fn play_next(&mut self) -> Option<()> {
        let (step, session) = (
            self.scenario.steps.get(self.played)?,
            self.session.as_mut()?,
        );
        self.played += 1;
        for command in &step.commands {
            match session.run(command.get_ref()) {
                Ok(events) => self.happened.add(events),
                Err(error) => {
                    self.tally.unmet.push((
                        command.span().start,
                        format!("`{}`: {error}", command.get_ref()),
                        None,
                    ));
                    self.session = None;
                    return None;
                }
            }
        }
        step.expect
            .check(session, std::mem::take(&mut self.happened), &mut self.tally);
        Some(())
    }
}

impl Job for Running {
    type Answer = Run;

    fn step(&mut self, _: &mut Engine) -> Option<Result<Run, Failure>> {
        if self.play_next().is_some() {
            return None;
        }
        let scenario = &self.scenario;
        if let Some(lint) = &scenario.lint {
            if let Err(failure) = require_rules(self.linter.realm()) {
                return Some(Err(failure));
            }
            lint.check(&self.linter.step()?, &mut self.tally);
        }
        let unmet = |(offset, message, reason)| Unmet {
            line: scenario.file.line(offset),
            message,
            reason,
        };
        Some(Ok(Run {
            title: scenario.title.clone(),
            rules: self.linter.realm().rules(),
            sources: scenario.sources.clone(),
            saved: scenario.saved_session(),
            expectations: self.tally.checked,
            failures: self.tally.unmet.drain(..).map(unmet).collect(),
        }))
    }

    fn progress(&self) -> Progress {
        progress(self.linter.progress())
    }
}
