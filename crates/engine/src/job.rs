//! Long work, cut into steps so that a worker still hears a quest change or Cancel.

use std::sync::Arc;

use crate::api::{Failure, Progress, Reply, Script};
use crate::{Engine, Loading};

/// Dropping a job cancels it, and leaves the engine as it was.
pub trait Job {
    /// Works for a few milliseconds. Returns the reply once there is one.
    fn step(&mut self, engine: &mut Engine) -> Option<Result<Reply, Failure>>;

    fn progress(&self) -> Progress;
}

pub enum Answer {
    Done(Result<Reply, Failure>),
    Working(Box<dyn Job>),
}

pub(crate) struct LoadJob {
    pub loading: Loading,
    pub script: Option<Script>,
}

impl Job for LoadJob {
    fn step(&mut self, engine: &mut Engine) -> Option<Result<Reply, Failure>> {
        let project = Arc::new(self.loading.step()?);
        Some(engine.adopt(project, self.script.take()).map(Reply::Update))
    }

    fn progress(&self) -> Progress {
        self.loading.progress()
    }
}
