//! One session from its login to its end.

use std::future::pending;
use std::sync::Arc;

use axum::extract::ws::Utf8Bytes;
use phasescope_core::{Command, Event};
use phasescope_engine::api::{Failure, OtherPlayer};
use tokio::sync::{OwnedSemaphorePermit, mpsc, watch};
use tokio::time::{Instant, MissedTickBehavior, interval};

use super::outbox::Outbox;
use super::player::{Player, is_slow};
use super::protocol::{Incoming, LoginRequest, Outgoing};
use super::{Reconnection, parse, refuse};
use crate::follow::Snapshot;
use crate::hub::{Hub, secret};
use crate::limits;
use crate::roster::{LOOK_INTERVAL, RosterEntry};
use crate::socket::{Ended, Socket};

enum Connection {
    Up(Box<Socket>),
    DownSince(Instant),
}

pub struct Running {
    hub: Arc<Hub>,
    secret: String,
    player: Player,
    roster_entry: RosterEntry,
    /// The other players that the client has been told of, by id.
    others: Vec<OtherPlayer>,
    snapshots: watch::Receiver<Arc<Snapshot>>,
    snapshot: Arc<Snapshot>,
    connection: Connection,
    outbox: Outbox,
    _permit: OwnedSemaphorePermit,
}

impl Running {
    pub async fn log_in(
        hub: Arc<Hub>,
        request: LoginRequest,
    ) -> Result<(Self, Vec<Event>), Failure> {
        let mut names = request.name.iter().chain(&request.party);
        if names.any(|name| name.chars().count() > limits::NAME_CHARACTERS) {
            let most = limits::NAME_CHARACTERS;
            return Err(Failure::new(format!(
                "a name has at most {most} characters"
            )));
        }
        let permit = hub
            .session_permits
            .clone()
            .try_acquire_owned()
            .map_err(|_| {
                Failure::new(format!(
                    "the server is full: it holds {} sessions",
                    limits::SESSIONS
                ))
            })?;
        let mut snapshots = hub.snapshots.clone();
        let snapshot = snapshots.borrow_and_update().clone();
        let mut saved = hub.saved_session(request.rules, request.triggers, request.as_shipped);
        saved.login = request.player;
        let login = hub.slowly(|| Player::log_in(&snapshot.project, saved, request.scope));
        let (player, events) = login.await?;
        let running = Self {
            secret: secret(),
            player,
            roster_entry: hub.roster.join(request.name, request.party),
            others: Vec::new(),
            snapshots,
            snapshot,
            connection: Connection::DownSince(Instant::now()),
            outbox: Outbox::default(),
            _permit: permit,
            hub,
        };
        Ok((running, events))
    }

    pub async fn run(mut self, socket: Socket, events: Vec<Event>) {
        let (door, mut reconnections) = mpsc::channel(1);
        self.hub.sessions.lock().insert(self.secret.clone(), door);
        self.connection = Connection::Up(Box::new(socket));
        self.welcome(events).await;

        let mut looks = interval(LOOK_INTERVAL);
        looks.set_missed_tick_behavior(MissedTickBehavior::Skip);
        loop {
            tokio::select! {
                text = self.connection.receive() => match text {
                    Ok(text) => self.answer(&text).await,
                    Err(Ended::Dropped) => self.connection = Connection::DownSince(Instant::now()),
                    Err(Ended::Closed) => return,
                },
                Some(reconnection) = reconnections.recv() => self.resume(*reconnection).await,
                _ = looks.tick() => match &self.connection {
                    _ if self.hub.is_closing() => break,
                    Connection::Up(_) => self.look_around().await,
                    Connection::DownSince(since) if since.elapsed() > limits::RESUME_TIME => return,
                    Connection::DownSince(_) => {}
                },
                Ok(()) = self.snapshots.changed() => self.catch_up().await,
            }
        }
        if let Connection::Up(socket) = &mut self.connection {
            socket.close_for_shutdown().await;
        }
    }

    async fn welcome(&mut self, events: Vec<Event>) {
        self.roster_entry.show(&self.player.session);
        let (secret, snapshot) = (self.secret.clone(), self.snapshot.clone());
        self.send(Outgoing::Welcome {
            session: &secret,
            player: self.roster_entry.id,
            rules: self.player.session.realm().rules(),
            events,
        })
        .await;
        if let message @ Some(_) = snapshot.trouble.as_deref() {
            self.send(Outgoing::Trouble { message }).await;
        }
    }

    async fn answer(&mut self, text: &str) {
        let answer = match self.obey(text).await {
            Ok(events) => Outgoing::Events { events },
            Err(Failure { message, .. }) => Outgoing::Error { message },
        };
        self.send(answer).await;
        self.roster_entry.show(&self.player.session);
    }

    async fn obey(&mut self, text: &str) -> Result<Vec<Event>, Failure> {
        let Incoming::Command(command) = parse(text)? else {
            return Err(Failure::new("this socket has a session already"));
        };
        let command: Command = command.parse().map_err(Failure::new)?;
        match is_slow(&command) {
            true => self.hub.slowly(|| self.player.run(command)).await,
            false => self.player.run(command),
        }
    }

    async fn resume(&mut self, (socket, seq): Reconnection) {
        let Some(missed) = self.outbox.after(seq) else {
            let reason = format!("the messages after {seq} are not kept; log in again");
            return refuse(socket, Failure::new(reason)).await;
        };
        self.connection = Connection::Up(Box::new(socket));
        for text in missed {
            self.connection.send(text).await;
        }
        self.send(Outgoing::Resumed).await;
    }

    async fn look_around(&mut self) {
        self.connection.keep_alive().await;
        let Some(now) = self.roster_entry.look(&self.player.session) else {
            return;
        };
        let before = std::mem::take(&mut self.others);
        let find = |among: &[OtherPlayer], wanted: &OtherPlayer| {
            among.binary_search_by_key(&wanted.player, |other| other.player)
        };
        let is_news =
            |other: &&OtherPlayer| !find(&before, other).is_ok_and(|at| before[at] == **other);
        let seen: Vec<_> = now.iter().filter(is_news).collect();
        let gone = before.iter().filter(|other| find(&now, other).is_err());
        let gone: Vec<_> = gone.map(|other| other.player).collect();
        if !(seen.is_empty() && gone.is_empty()) {
            self.send(Outgoing::Players { seen, gone }).await;
        }
        self.others = now;
    }

    async fn catch_up(&mut self) {
        let snapshot = self.snapshots.borrow_and_update().clone();
        let before = std::mem::replace(&mut self.snapshot, snapshot.clone());
        if snapshot.serial != before.serial {
            let events = self.hub.slowly(|| self.player.move_to(&snapshot.project));
            match events.await {
                Ok(events) => {
                    let (changes, rules) = (&snapshot.changes, self.player.session.realm().rules());
                    self.send(Outgoing::Reloaded {
                        changes,
                        rules,
                        events,
                    })
                    .await;
                }
                Err(Failure { message, .. }) => {
                    let message = Some(message.as_str());
                    self.send(Outgoing::Trouble { message }).await;
                }
            }
            self.roster_entry.show(&self.player.session);
        }
        if snapshot.trouble != before.trouble {
            let message = snapshot.trouble.as_deref();
            self.send(Outgoing::Trouble { message }).await;
        }
    }

    async fn send(&mut self, message: Outgoing<'_>) {
        self.connection.send(self.outbox.add(&message)).await;
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        self.hub.sessions.lock().remove(&self.secret);
    }
}

impl Connection {
    async fn receive(&mut self) -> Result<Utf8Bytes, Ended> {
        match self {
            Self::Up(socket) => socket.receive().await,
            Self::DownSince(_) => pending().await,
        }
    }

    async fn send(&mut self, text: Utf8Bytes) {
        if let Self::Up(socket) = self
            && socket.send(text).await.is_err()
        {
            *self = Self::DownSince(Instant::now());
        }
    }

    async fn keep_alive(&mut self) {
        if let Self::Up(socket) = self
            && socket.keep_alive().await.is_err()
        {
            *self = Self::DownSince(Instant::now());
        }
    }
}
