//! What all connections of one server share.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use phasescope_core::{Rules, TriggerRules};
use phasescope_engine::api::SavedSession;
use tokio::sync::{Semaphore, watch};

use crate::follow::Snapshot;
use crate::limits;
use crate::roster::Roster;
use crate::session::Sessions;
use crate::site::Site;

pub struct Hub {
    pub snapshots: watch::Receiver<Arc<Snapshot>>,
    /// Differs each time that the server starts.
    pub run: u64,
    pub is_demo: bool,
    pub site: Site,
    /// A new character, under the rules that the server was started with.
    pub defaults: SavedSession,
    pub roster: Arc<Roster>,
    pub sessions: Sessions,
    pub session_permits: Arc<Semaphore>,
    pub viewer_permits: Arc<Semaphore>,
    /// For the JSON API: one to wait in line, and one to be worked on.
    pub queue_permits: Semaphore,
    pub question_permits: Arc<Semaphore>,
    slow_permits: Semaphore,
    is_closing: AtomicBool,
}

impl Hub {
    pub fn new(
        snapshots: watch::Receiver<Arc<Snapshot>>,
        run: u64,
        is_demo: bool,
        site: Site,
        defaults: SavedSession,
    ) -> Self {
        Self {
            snapshots,
            run,
            is_demo,
            site,
            defaults,
            roster: Arc::default(),
            sessions: Sessions::default(),
            session_permits: Semaphore::new(limits::SESSIONS).into(),
            viewer_permits: Semaphore::new(limits::VIEWERS).into(),
            queue_permits: Semaphore::new(limits::QUESTIONS + limits::WAITING_QUESTIONS),
            question_permits: Semaphore::new(limits::QUESTIONS).into(),
            slow_permits: Semaphore::new(limits::SLOW_COMMANDS),
            is_closing: AtomicBool::new(false),
        }
    }

    pub fn snapshot(&self) -> Arc<Snapshot> {
        self.snapshots.borrow().clone()
    }

    /// A new character under the options that a client names, and the server's for the rest.
    pub fn saved_session(
        &self,
        rules: Option<Rules>,
        triggers: Option<TriggerRules>,
        as_shipped: Option<bool>,
    ) -> SavedSession {
        SavedSession {
            rules: rules.or(self.defaults.rules),
            triggers: triggers.unwrap_or(self.defaults.triggers),
            as_shipped: as_shipped.unwrap_or(self.defaults.as_shipped),
            ..SavedSession::default()
        }
    }

    /// Does work that may take long, while other tasks go on without this thread.
    pub async fn slowly<T>(&self, work: impl FnOnce() -> T) -> T {
        let _permit = self.slow_permits.acquire().await;
        tokio::task::block_in_place(work)
    }

    pub fn is_closing(&self) -> bool {
        self.is_closing.load(Ordering::Relaxed)
    }

    /// Tells sessions and pages to say goodbye, and waits until they have.
    pub async fn close(&self) {
        self.is_closing.store(true, Ordering::Relaxed);
        let _sessions = self
            .session_permits
            .acquire_many(limits::SESSIONS as u32)
            .await;
        let _viewers = self
            .viewer_permits
            .acquire_many(limits::VIEWERS as u32)
            .await;
    }
}

pub fn random() -> u64 {
    getrandom::u64().expect("the system has a source of randomness")
}

pub fn secret() -> String {
    format!("{:016x}{:016x}", random(), random())
}
