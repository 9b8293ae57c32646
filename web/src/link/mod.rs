//! The page's connection to an engine: requests in, replies out, whatever carries them.

mod server;
mod socket;
mod worker;

use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::rc::{Rc, Weak};

use futures::channel::oneshot;
use phasescope_engine::api::{Failure, Progress, Reply};
pub use phasescope_workers::engine::{Call, FromEngine};
pub use server::connect;
pub use socket::News;
use yew::Callback;

/// Carries calls to an engine. Its constructor takes a callback for [`Incoming`] messages.
pub trait Transport {
    fn start(&self, id: u32, call: Call);

    /// The job's answer is no longer wanted.
    fn cancel(&self, id: u32);
}

/// What comes back over a [`Transport`].
pub enum Incoming {
    Message(FromEngine),
    /// The engine is gone, for this reason. Only a new transport will answer.
    Lost(String),
}

struct Waiter {
    answer: oneshot::Sender<Result<Reply, Failure>>,
    on_progress: Callback<Progress>,
}

pub struct EngineLink {
    transport: Box<dyn Transport>,
    waiters: RefCell<HashMap<u32, Waiter>>,
    next_id: Cell<u32>,
    is_lost: Cell<bool>,
}

impl EngineLink {
    pub fn new(
        connect: impl FnOnce(Callback<Incoming>) -> Box<dyn Transport>,
        on_lost: Callback<String>,
    ) -> Rc<Self> {
        Rc::new_cyclic(|link: &Weak<Self>| {
            let link = link.clone();
            let hear = move |incoming| match (link.upgrade(), incoming) {
                (Some(link), Incoming::Message(message)) => link.hear(message),
                (Some(link), Incoming::Lost(reason)) => {
                    link.is_lost.set(true);
                    link.waiters.take();
                    on_lost.emit(reason);
                }
                (None, _) => {}
            };
            Self {
                transport: connect(hear.into()),
                waiters: RefCell::default(),
                next_id: Cell::default(),
                is_lost: Cell::default(),
            }
        })
    }

    /// Dropping the future cancels the job.
    pub async fn run(&self, call: Call, on_progress: Callback<Progress>) -> Result<Reply, Failure> {
        let stopped = || Failure::new("The engine has stopped. Restart it to go on.");
        if self.is_lost.get() {
            return Err(stopped());
        }
        let id = self.next_id.replace(self.next_id.get().wrapping_add(1));
        let (answer, answered) = oneshot::channel();
        let waiter = Waiter {
            answer,
            on_progress,
        };
        self.waiters.borrow_mut().insert(id, waiter);
        let _running = Running { link: self, id };
        self.transport.start(id, call);
        answered.await.unwrap_or_else(|_| Err(stopped()))
    }

    fn hear(&self, message: FromEngine) {
        match message {
            FromEngine::Answer(id, answer) => {
                let waiter = self.waiters.borrow_mut().remove(&id);
                waiter.map(|waiter| waiter.answer.send(answer));
            }
            FromEngine::Progress(id, progress) => {
                let listener = self
                    .waiters
                    .borrow()
                    .get(&id)
                    .map(|waiter| waiter.on_progress.clone());
                listener.unwrap_or_default().emit(progress);
            }
        }
    }
}

struct Running<'a> {
    link: &'a EngineLink,
    id: u32,
}

impl Drop for Running<'_> {
    fn drop(&mut self) {
        if self.link.waiters.borrow_mut().remove(&self.id).is_some() {
            self.link.transport.cancel(self.id);
        }
    }
}
