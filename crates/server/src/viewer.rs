//! An engine for one open page. The channel is internal: it carries the engine's own requests.

use std::sync::Arc;
use std::time::{Duration, Instant};

use axum::extract::ws::close_code;
use axum::extract::{State, WebSocketUpgrade};
use axum::http::StatusCode;
use axum::response::Response;
use phasescope_engine::api::{
    Failure, FromServer, Hosting, OtherPlayer, Reply, Request, SavedSession, ToServer,
};
use phasescope_engine::{Engine, Scheduler, Work, question};
use tokio::runtime::Handle;
use tokio::time::{MissedTickBehavior, interval};

use crate::follow::Snapshot;
use crate::http::Refusal;
use crate::hub::Hub;
use crate::limits;
use crate::roster::{LOOK_INTERVAL, RosterEntry};
use crate::socket::{self, Ended, Socket};

/// How long a job runs before waiting messages are let in.
const SLICE: Duration = Duration::from_millis(10);

pub async fn connect(
    State(hub): State<Arc<Hub>>,
    upgrade: WebSocketUpgrade,
) -> Result<Response, Refusal> {
    let permit = hub
        .viewer_permits
        .clone()
        .try_acquire_owned()
        .map_err(|_| {
            let reason = format!("the server is full: {} pages are open", limits::VIEWERS);
            Refusal::new(StatusCode::SERVICE_UNAVAILABLE, reason)
        })?;
    let upgrade = socket::limit(upgrade, limits::VIEWER_MESSAGE_BYTES);
    Ok(upgrade.on_upgrade(async |socket| {
        // On a thread of its own, where a long request holds up nobody else.
        tokio::task::spawn_blocking(move || {
            Handle::current().block_on(Viewer::new(hub, Socket::new(socket)).run());
            drop(permit);
        });
    }))
}

struct Viewer {
    hub: Arc<Hub>,
    socket: Socket,
    engine: Engine,
    jobs: Scheduler,
    roster_entry: RosterEntry,
    others: Vec<OtherPlayer>,
}

impl Viewer {
    fn new(hub: Arc<Hub>, socket: Socket) -> Self {
        Self {
            socket,
            engine: Engine::default(),
            jobs: Scheduler::default(),
            roster_entry: hub.roster.join(None, None),
            others: Vec::new(),
            hub,
        }
    }

    async fn run(mut self) -> Ended {
        let mut snapshots = self.hub.snapshots.clone();
        snapshots.mark_changed();
        let mut ticks = interval(LOOK_INTERVAL);
        ticks.set_missed_tick_behavior(MissedTickBehavior::Skip);
        loop {
            let outcome = tokio::select! {
                biased;
                Ok(()) = snapshots.changed() => {
                    let hosting = self.hosting(&snapshots.borrow_and_update());
                    self.send(FromServer::Hosting(hosting)).await
                }
                _ = ticks.tick() => self.tick().await,
                text = self.socket.receive() => match text {
                    Ok(text) => self.obey(&text).await,
                    Err(ended) => Err(ended),
                },
                () = tokio::task::yield_now(), if !self.jobs.is_empty() => self.work().await,
            };
            if let Err(ended) = outcome {
                return ended;
            }
        }
    }

    fn hosting(&self, snapshot: &Snapshot) -> Hosting {
        Hosting {
            site: self.hub.site.tag.clone(),
            world: format!("{:x}.{}", self.hub.run, snapshot.serial),
            files: format!("{:016x}", snapshot.files_tag),
            is_demo: self.hub.is_demo,
            newcomer: self.hub.defaults.clone().into(),
            changes: snapshot.changes.clone(),
            trouble: snapshot.trouble.clone(),
        }
    }

    async fn obey(&mut self, text: &str) -> Result<(), Ended> {
        let Ok(order) = serde_json::from_str(text) else {
            return Err(self
                .socket
                .close(close_code::POLICY, "the page is of another build")
                .await);
        };
        match order {
            ToServer::Open(id) => {
                let update = self.open(None);
                self.answer(id, update).await?;
            }
            ToServer::Resume(saved) => {
                if self.open(Some(*saved)).is_ok() {
                    self.roster_entry.show(self.engine.session());
                }
            }
            ToServer::Ask(id, request) => {
                let work = self.start(*request);
                if let Some(reply) = self.jobs.submit(id, work) {
                    self.answer(id, reply).await?;
                }
            }
            ToServer::Cancel(id) => self.jobs.cancel(id),
            ToServer::Ping => self.send(FromServer::Pong).await?,
            ToServer::Leave => {
                self.roster_entry.hide();
                self.others.clear();
                self.send(FromServer::Players(Vec::new())).await?;
            }
        }
        Ok(())
    }

    fn open(&mut self, saved: Option<SavedSession>) -> Result<Reply, Failure> {
        let project = self.hub.snapshot().project.clone();
        Ok(Reply::encode(&self.engine.adopt(project, saved)?))
    }

    fn start(&mut self, mut request: Request) -> Work<Reply> {
        if self.jobs.len() >= limits::VIEWER_JOBS {
            return Work::Done(Err(Failure::new(
                "too many questions are waiting; try again",
            )));
        }
        if let Request::Replay(question::Replay(saved)) = &mut request {
            saved.rules = saved.rules.or(self.hub.defaults.rules);
        }
        request.start(&mut self.engine)
    }

    async fn work(&mut self) -> Result<(), Ended> {
        let began = Instant::now();
        let has_time = || began.elapsed() < SLICE;
        match self.jobs.run_turn(&mut self.engine, has_time) {
            Some((id, reply)) => self.answer(id, reply).await,
            None => Ok(()),
        }
    }

    async fn answer(&mut self, id: u32, reply: Result<Reply, Failure>) -> Result<(), Ended> {
        if reply.as_ref().is_ok_and(|reply| reply.is_update) {
            self.roster_entry.show(self.engine.session());
        }
        self.send(FromServer::Answer(id, reply)).await
    }

    async fn tick(&mut self) -> Result<(), Ended> {
        if self.hub.is_closing() {
            return Err(self.socket.close_for_shutdown().await);
        }
        for (id, progress) in self.jobs.progress() {
            self.send(FromServer::Progress(id, progress)).await?;
        }
        if let Some(others) = self
            .roster_entry
            .look(self.engine.session())
            .filter(|now| *now != self.others)
        {
            self.others.clone_from(&others);
            self.send(FromServer::Players(others)).await?;
        }
        self.socket.keep_alive().await
    }

    async fn send(&mut self, message: FromServer) -> Result<(), Ended> {
        self.socket.send(socket::encode(&message)).await
    }
}
