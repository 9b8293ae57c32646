//! Runs the jobs of one page in turns, for the worker and for the server alike.

use std::collections::VecDeque;

use crate::api::{Failure, Progress, Reply};
use crate::{Engine, Job, Work};

/// A round-robin queue of jobs, each under the number that its asker gave it.
#[derive(Default)]
pub struct Scheduler {
    jobs: VecDeque<(u32, Box<dyn Job<Answer = Reply>>)>,
}

impl Scheduler {
    /// Returns the reply if it is ready. Otherwise the job has the next turn.
    pub fn submit(&mut self, id: u32, work: Work<Reply>) -> Option<Result<Reply, Failure>> {
        match work {
            Work::Done(reply) => Some(reply),
            Work::Running(job) => {
                self.jobs.push_front((id, job));
                None
            }
        }
    }

    pub fn cancel(&mut self, id: u32) {
        self.jobs.retain(|(job, _)| *job != id);
    }

    /// Steps the next job once, and again while `has_time`. Returns its reply if it ends.
    pub fn run_turn(
        &mut self,
        engine: &mut Engine,
        mut has_time: impl FnMut() -> bool,
    ) -> Option<(u32, Result<Reply, Failure>)> {
        let (id, mut job) = self.jobs.pop_front()?;
        loop {
            if let Some(reply) = job.step(engine) {
                return Some((id, reply));
            }
            if !has_time() {
                self.jobs.push_back((id, job));
                return None;
            }
        }
    }

    pub fn progress(&self) -> Vec<(u32, Progress)> {
        let jobs = self.jobs.iter();
        jobs.map(|(id, job)| (*id, job.progress())).collect()
    }

    pub fn len(&self) -> usize {
        self.jobs.len()
    }

    pub fn is_empty(&self) -> bool {
        self.jobs.is_empty()
    }
}
