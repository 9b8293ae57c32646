//! The engine of the server that hosts this page, with a worker beside it for dropped files.

use std::cell::{Cell, OnceCell};
use std::rc::{Rc, Weak};

use phasescope_engine::api::{SERVER_META, ToServer};
use yew::Callback;

use super::socket::{News, Socket};
use super::{Heard, Job, Transport, Word, worker};

/// Connects to the server if one hosts this page, and otherwise to a worker.
pub fn connect(hear: Callback<Heard>, on_news: Callback<News>) -> Box<dyn Transport> {
    let meta = gloo::utils::document().query_selector(&format!("meta[name={SERVER_META}]"));
    let Some(site) = meta
        .ok()
        .flatten()
        .and_then(|meta| meta.get_attribute("content"))
    else {
        return worker::connect(hear);
    };
    Box::new(Rc::new_cyclic(|switch: &Weak<Switch>| {
        let switch = switch.clone();
        let hear = Callback::from(move |heard| {
            switch.upgrade().inspect(|switch| switch.overhear(&heard));
            hear.emit(heard);
        });
        Switch {
            server: Socket::open(site, hear.clone(), on_news),
            worker: OnceCell::new(),
            hear,
            side: Cell::new(Side::Server),
            opening: Cell::default(),
        }
    }))
}

#[derive(Clone, Copy, PartialEq)]
enum Side {
    Server,
    Worker,
}

/// Sends questions to the engine that last opened something. Dropped files never go to the server.
struct Switch {
    server: Rc<Socket>,
    worker: OnceCell<Box<dyn Transport>>,
    hear: Callback<Heard>,
    side: Cell<Side>,
    /// The load that is running. If it is cancelled, the side stays.
    opening: Cell<Option<(u32, Side)>>,
}

impl Switch {
    fn overhear(&self, heard: &Heard) {
        if let Heard::Word(Word::Answer(id, Ok(_))) = heard
            && let Some((_, side)) = self.opening.get().filter(|(load, _)| load == id)
        {
            self.side.set(side);
            if side == Side::Worker {
                self.server.leave();
            }
        }
    }
}

impl Transport for Rc<Switch> {
    fn start(&self, id: u32, job: Job) {
        let side = match &job {
            Job::Ask(_) => self.side.get(),
            Job::Open(dropped) => {
                let side = if dropped.is_empty() {
                    Side::Server
                } else {
                    Side::Worker
                };
                self.opening.set(Some((id, side)));
                side
            }
        };
        match (side, job) {
            (Side::Server, Job::Ask(request)) => self.server.start(id, &ToServer::Ask(id, request)),
            (Side::Server, Job::Open(_)) => self.server.start(id, &ToServer::Open(id)),
            (Side::Worker, job) => {
                let worker = self
                    .worker
                    .get_or_init(|| worker::connect(self.hear.clone()));
                worker.start(id, job);
            }
        }
    }

    fn cancel(&self, id: u32) {
        self.server.cancel(id);
        self.worker.get().inspect(|worker| worker.cancel(id));
    }
}
