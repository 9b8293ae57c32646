//! What the server that hosts this page says unasked: reloads, trouble and other players.

use std::cell::Cell;

use phasescope_engine::api::{ChangedTable, Hosting, OtherPlayer};

use super::{App, Signal};
use crate::link::News;

/// All of it stays empty on a static site.
#[derive(Default)]
pub struct Served {
    pub hosting: Signal<Option<Hosting>>,
    pub is_disconnected: Signal<bool>,
    /// Whether it is connected, and yet has stopped answering.
    pub is_silent: Signal<bool>,
    pub comebacks: Cell<u32>,
    /// What the last reload changed, until the user dismisses it.
    pub changes: Signal<Option<Vec<ChangedTable>>>,
    pub others: Signal<Vec<OtherPlayer>>,
}

impl App {
    /// Whether the world that shows while no files are open is a server's own, not the demo.
    pub fn is_served(&self) -> bool {
        Option::as_ref(&self.served.hosting.get()).is_some_and(|hosting| !hosting.is_demo)
    }

    pub(super) fn hear_news(&self, news: News) {
        match news {
            News::Hosting(hosting) => self.follow(hosting),
            News::Players(others) => self.served.others.settle(others),
            News::Silent(is_silent) => self.served.is_silent.settle(is_silent),
            News::Disconnected => {
                self.served.is_disconnected.settle(true);
                self.served.others.settle(Vec::new());
            }
        }
    }

    fn follow(&self, hosting: Hosting) {
        let served = &self.served;
        let (before, was_away) = (served.hosting.get(), *served.is_disconnected.get());
        let is_new = Option::as_ref(&before).is_some_and(|before| before.world != hosting.world);
        if is_new {
            // The changes are those of the last reload, and a page that was away may have missed more.
            served
                .changes
                .set((!was_away).then(|| hosting.changes.clone()));
        }
        served.hosting.set(Some(hosting));
        served.is_disconnected.settle(false);
        served.comebacks.update(|count| count + u32::from(was_away));
        if before.is_some() && (is_new || was_away) && self.sources.get().is_empty() {
            self.change_sources(|_| {});
        }
    }
}
