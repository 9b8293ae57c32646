//! Long work that its caller runs a piece at a time, and cancels by dropping it.
//!
//! The work is an `async` block, so that the compiler writes its state machine. It never waits for
//! anything but [`pause`], and so needs no executor.

use std::pin::{Pin, pin};
use std::task::{Context, Poll, Waker};

/// Work in progress. It owns all that it reads.
pub struct Resumable<Output>(Pin<Box<dyn Future<Output = Output> + Send>>);

impl<Output> Resumable<Output> {
    pub fn new(work: impl Future<Output = Output> + Send + 'static) -> Self {
        Self(Box::pin(work))
    }

    /// Works for a few milliseconds, and gives the result after the last step. It must not be
    /// called again after that.
    pub fn step(&mut self) -> Option<Output> {
        step(self.0.as_mut())
    }

    /// Runs all the steps that are left.
    pub fn finish(self) -> Output {
        run_to_end(self.0)
    }
}

/// Runs one of this crate's `async` functions through all its pauses.
pub fn run_to_end<Output>(work: impl Future<Output = Output>) -> Output {
    let mut work = pin!(work);
    loop {
        if let Some(output) = step(work.as_mut()) {
            return output;
        }
    }
}

/// How many pieces of a few milliseconds make one step. Threads are worth starting only for several each.
pub(crate) fn pieces_per_step() -> usize {
    match phasescope_parallel::cores() {
        1 => 1,
        cores => 24 * cores,
    }
}

/// Ends the present step.
pub async fn pause() {
    let mut has_paused = false;
    std::future::poll_fn(|_| {
        if std::mem::replace(&mut has_paused, true) {
            Poll::Ready(())
        } else {
            Poll::Pending
        }
    })
    .await;
}

fn step<Work: Future + ?Sized>(work: Pin<&mut Work>) -> Option<Work::Output> {
    match work.poll(&mut Context::from_waker(Waker::noop())) {
        Poll::Ready(output) => Some(output),
        Poll::Pending => None,
    }
}
