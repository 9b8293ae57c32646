//! The engine of the server that hosts this page, with a worker beside it for dropped files.

use std::cell::{Cell, OnceCell};
use std::rc::{Rc, Weak};

use phasescope_engine::api::{SERVER_META, ToServer};
use yew::Callback;

use super::socket::{News, Socket};
use super::{Call, FromEngine, Incoming, Transport, worker};

/// Connects to the server if one hosts this page, and otherwise to a worker.
pub fn connect(hear: Callback<Incoming>, on_news: Callback<News>) -> Box<dyn Transport> {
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
        let hear = Callback::from(move |incoming| {
            switch
                .upgrade()
                .inspect(|switch| switch.overhear(&incoming));
            hear.emit(incoming);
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
    hear: Callback<Incoming>,
    side: Cell<Side>,
    /// The load that is running. If it is cancelled, the side stays.
    opening: Cell<Option<(u32, Side)>>,
}

impl Switch {
    fn overhear(&self, incoming: &Incoming) {
        if let Incoming::Message(FromEngine::Answer(id, Ok(_))) = incoming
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
    fn start(&self, id: u32, call: Call) {
        let side = match &call {
            Call::Ask(_) => self.side.get(),
            Call::Read(_) => Side::Worker,
            Call::Open { sources, .. } => {
                let side = if sources.is_empty() {
                    Side::Server
                } else {
                    Side::Worker
                };
                self.opening.set(Some((id, side)));
                side
            }
        };
        match (side, call) {
            (Side::Server, Call::Ask(request)) => {
                self.server.start(id, &ToServer::Ask(id, request))
            }
            (Side::Server, Call::Open { .. }) => self.server.start(id, &ToServer::Open(id)),
            (_, call) => {
                let worker = self
                    .worker
                    .get_or_init(|| worker::connect(self.hear.clone()));
                worker.start(id, call);
            }
        }
    }

    fn cancel(&self, id: u32) {
        self.server.cancel(id);
        self.worker.get().inspect(|worker| worker.cancel(id));
    }
}
