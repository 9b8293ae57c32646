//! Long work, cut into steps so that other requests are served, and Cancel is heard, between them.

use std::sync::Arc;

use crate::api::{Failure, Progress, SavedSession, Update};
use crate::{Engine, Loading};

/// Dropping a job cancels it, and leaves the engine as it was.
pub trait Job {
    type Answer;

    /// Works for a few milliseconds. Returns the answer once there is one.
    fn step(&mut self, engine: &mut Engine) -> Option<Result<Self::Answer, Failure>>;

    fn progress(&self) -> Progress;
}

/// An answer, or the job that leads to it.
pub enum Work<Answer> {
    Done(Result<Answer, Failure>),
    Running(Box<dyn Job<Answer = Answer>>),
}

impl<Answer> Work<Answer> {
    pub fn running(job: impl Job<Answer = Answer> + 'static) -> Self {
        Self::Running(Box::new(job))
    }

    /// A job, or the reason that it could not start.
    pub(crate) fn started(job: Result<impl Job<Answer = Answer> + 'static, Failure>) -> Self {
        job.map_or_else(|failure| Self::Done(Err(failure)), Self::running)
    }

    /// Runs it to its end. `between_steps` can cancel it by failing.
    pub fn finish(
        self,
        engine: &mut Engine,
        mut between_steps: impl FnMut(&Progress) -> Result<(), Failure>,
    ) -> Result<Answer, Failure> {
        let mut job = match self {
            Self::Done(answer) => return answer,
            Self::Running(job) => job,
        };
        loop {
            if let Some(answer) = job.step(engine) {
                return answer;
            }
            between_steps(&job.progress())?;
        }
    }
}

pub(crate) struct LoadJob {
    pub loading: Loading,
    pub saved: Option<SavedSession>,
    pub allows_broken: bool,
}

impl Job for LoadJob {
    type Answer = Update;

    fn step(&mut self, engine: &mut Engine) -> Option<Result<Update, Failure>> {
        let project = Arc::new(self.loading.step()?);
        let broken = project.broken_since(engine.project());
        if !broken.is_empty() && !self.allows_broken {
            return Some(Err(Failure::broken(&broken)));
        }
        Some(engine.adopt(project, self.saved.take()))
    }

    fn progress(&self) -> Progress {
        self.loading.progress()
    }
}

/// The progress of work that tells how far it is from 0 to 1.
pub(crate) fn progress((task, fraction): (String, f32)) -> Progress {
    Progress {
        task,
        done: (fraction * 1000.0) as u64,
        total: 1000,
    }
}
