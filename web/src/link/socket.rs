//! The WebSocket to the server's engine. It connects again by itself, and no answer is lost on the way.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::rc::{Rc, Weak};

use gloo::events::EventListener;
use gloo::timers::callback::{Interval, Timeout};
use phasescope_engine::api::{Failure, FromServer, Hosting, OtherPlayer, Reply, ToServer, Update};
use wasm_bindgen::prelude::*;
use web_sys::{Event, MessageEvent, WebSocket};
use yew::Callback;

use super::{FromEngine, Incoming};

/// The pauses between attempts to connect double from the first to the last, in milliseconds.
const FIRST_PAUSE: u32 = 250;
const LAST_PAUSE: u32 = 4000;
/// A request that has lost the connection this often is taken to be the cause.
const MOST_SENDS: u32 = 3;
/// The milliseconds between pings, and for how many of those an answer is awaited.
const PING_INTERVAL: u32 = 1000;
const PATIENCE: u32 = 4;

/// What a server says unasked.
pub enum News {
    Hosting(Hosting),
    Players(Vec<OtherPlayer>),
    /// Until the next `Hosting`.
    Disconnected,
    /// Whether it has stopped answering on a connection that stays open.
    Silent(bool),
}

pub struct Socket {
    site: String,
    hear: Callback<Incoming>,
    on_news: Callback<News>,
    wire: RefCell<Option<Wire>>,
    is_ready: Cell<bool>,
    pause: Cell<u32>,
    /// The intervals since the server was last heard.
    silence: Cell<u32>,
    _pinger: Interval,
    /// Each job as it is sent, and how often it has been.
    unanswered: RefCell<BTreeMap<u32, (String, u32)>>,
    /// The player as last confirmed. A resume starts there, so no command runs twice.
    last_update: RefCell<Option<Reply>>,
}

struct Wire {
    socket: WebSocket,
    _listeners: [EventListener; 2],
}

impl Drop for Wire {
    fn drop(&mut self) {
        self.socket.close().ok();
    }
}

impl Socket {
    /// `site` is the hash of this page's build.
    pub fn open(site: String, hear: Callback<Incoming>, on_news: Callback<News>) -> Rc<Self> {
        let socket = Rc::new_cyclic(|this: &Weak<Self>| Self {
            site,
            hear,
            on_news,
            wire: RefCell::default(),
            is_ready: Cell::new(false),
            pause: Cell::new(FIRST_PAUSE),
            silence: Cell::new(0),
            _pinger: Interval::new(PING_INTERVAL, {
                let this = this.clone();
                move || drop(this.upgrade().inspect(|this| this.ping()))
            }),
            unanswered: RefCell::default(),
            last_update: RefCell::default(),
        });
        socket.connect();
        socket
    }

    pub fn start(&self, id: u32, job: &ToServer) {
        let sends = u32::from(self.is_ready.get());
        let text = encode(job);
        self.send(&text);
        self.unanswered.borrow_mut().insert(id, (text, sends));
    }

    pub fn cancel(&self, id: u32) {
        if self.unanswered.borrow_mut().remove(&id).is_some() {
            self.send(&encode(&ToServer::Cancel(id)));
        }
    }

    /// Takes the player off the server.
    pub fn leave(&self) {
        self.last_update.take();
        self.send(&encode(&ToServer::Leave));
    }

    fn ping(&self) {
        match self.silence.replace(self.silence.get().saturating_add(1)) {
            0 => self.send(&encode(&ToServer::Ping)),
            PATIENCE => self.on_news.emit(News::Silent(true)),
            _ => {}
        }
    }

    fn send(&self, text: &str) {
        if self.is_ready.get()
            && let Some(wire) = self.wire.borrow().as_ref()
        {
            // A failure closes the socket, and the resume sends it again.
            wire.socket.send_with_str(text).ok();
        }
    }

    fn connect(self: &Rc<Self>) {
        let page = gloo::utils::window().location().href().unwrap_throw();
        let page = page.split(['?', '#']).next().unwrap_or_default();
        let (folder, _) = page.rsplit_once('/').unwrap_throw();
        let address = format!("{}/internal/viewer", folder.replacen("http", "ws", 1));
        let socket = WebSocket::new(&address).expect_throw("the address is the page's own");
        let listen = |name, act: fn(&Rc<Self>, &Event)| {
            let this = Rc::downgrade(self);
            EventListener::new(&socket, name, move |event| {
                this.upgrade().inspect(|this| act(this, event));
            })
        };
        let _listeners = [
            listen("message", Self::receive),
            listen("close", Self::retry),
        ];
        self.wire.replace(Some(Wire { socket, _listeners }));
    }

    fn retry(self: &Rc<Self>, _: &Event) {
        self.is_ready.set(false);
        self.on_news.emit(News::Disconnected);
        let (this, pause) = (Rc::downgrade(self), self.pause.get());
        self.pause.set(LAST_PAUSE.min(pause * 2));
        Timeout::new(pause, move || drop(this.upgrade().inspect(Self::connect))).forget();
    }

    fn receive(self: &Rc<Self>, event: &Event) {
        self.silence.set(0);
        self.on_news.emit(News::Silent(false));
        let text = event.unchecked_ref::<MessageEvent>().data().as_string();
        match serde_json::from_str(&text.unwrap_or_default()) {
            Ok(FromServer::Answer(id, answer)) => self.answered(id, answer),
            Ok(FromServer::Progress(id, progress)) => self
                .hear
                .emit(Incoming::Message(FromEngine::Progress(id, progress))),
            Ok(FromServer::Pong) => {}
            Ok(FromServer::Players(players)) => self.on_news.emit(News::Players(players)),
            Ok(FromServer::Hosting(hosting)) if hosting.site == self.site => {
                if !self.is_ready.replace(true) {
                    self.resume();
                }
                self.on_news.emit(News::Hosting(hosting));
            }
            // Another release serves now. The page keeps its player over a reload.
            Ok(FromServer::Hosting(_)) => drop(gloo::utils::window().location().reload()),
            Err(error) => self.hear.emit(Incoming::Lost(format!(
                "Its answer could not be read: {error}"
            ))),
        }
    }

    fn answered(&self, id: u32, answer: Result<Reply, Failure>) {
        self.unanswered.borrow_mut().remove(&id);
        if let Ok(reply) = &answer
            && reply.is_update
        {
            self.last_update.replace(Some(reply.clone()));
        }
        self.hear
            .emit(Incoming::Message(FromEngine::Answer(id, answer)));
    }

    fn resume(&self) {
        self.pause.set(FIRST_PAUSE);
        let update = self.last_update.borrow().as_ref().map(Reply::decode);
        if let Some(Ok(Update { saved, .. })) = update {
            self.send(&encode(&ToServer::Resume(Box::new(saved))));
        }
        for (id, (text, sends)) in self.unanswered.take() {
            if sends < MOST_SENDS {
                self.send(&text);
                self.unanswered.borrow_mut().insert(id, (text, sends + 1));
            } else {
                let reason =
                    "The server drops the connection at this request, which may be too large.";
                self.answered(id, Err(Failure::new(reason)));
            }
        }
    }
}

fn encode(message: &ToServer) -> String {
    serde_json::to_string(message).expect_throw("a request is plain data")
}
