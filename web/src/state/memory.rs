//! Keeping a player for each set of sources, between visits.

use std::cell::RefCell;

use phasescope_demo::hint;
use phasescope_engine::api::SavedSession;
use phasescope_engine::{Shelf, SourceSet};
use phasescope_render::Camera;

use super::open_source::names;
use super::{App, Bookmark, History, Signal};
use crate::browser::handles::{self, Handle};
use crate::browser::storage;

const SHELF: &str = "phasescope.players";
/// The last player on the user's own files. The first release kept its only player here.
const LAST: &str = "phasescope.session";

#[derive(Default)]
pub struct Memory {
    pub offer: Signal<Option<Offer>>,
    /// The player that the open files had, until the present one came along from other files.
    pub displaced: Signal<Option<SavedSession>>,
    /// The sets of sources that the present player has been through. What is kept for those is outdated.
    passed: RefCell<Vec<SourceSet>>,
}

/// The player of the last visit, while their files are not all open again.
#[derive(Clone)]
pub struct Offer {
    pub bookmark: Bookmark,
    /// The files that the browser can open again.
    pub handles: Vec<Handle>,
    /// Whether it is the player on screen.
    pub is_taken: bool,
}

impl Memory {
    pub(super) fn leave_world(&self) {
        self.passed.take();
        self.displaced.settle(None);
        self.offer
            .update(|offer| offer.iter_mut().for_each(|offer| offer.is_taken = false));
    }
}

impl App {
    pub fn bookmark(&self) -> Bookmark {
        let now = &self.history.get().now;
        let mut bookmark = Bookmark::new(SavedSession::clone(&now.saved));
        bookmark.camera = self.aim.get().or(self.camera.get());
        bookmark.selection = self.selection.get().now;
        bookmark.needs = names(&now.sources);
        bookmark.demo = now.sources.is_empty() && !self.is_served();
        bookmark
    }

    /// A new character, under the server's rules in a server's world.
    pub(super) fn newcomer(&self) -> SavedSession {
        let (hosting, is_home) = (self.served.hosting.get(), self.sources.get().is_empty());
        let hosting = Option::as_ref(&hosting).filter(|_| is_home);
        hosting
            .map(|hosting| SavedSession::clone(&hosting.newcomer))
            .unwrap_or_default()
    }

    fn home(&self) -> SourceSet {
        if self.is_served() {
            SourceSet::Server
        } else {
            SourceSet::Demo
        }
    }

    /// `open`, among the files that the player on screen still waits for.
    fn with_awaited(&self, mut open: Vec<String>) -> Vec<String> {
        match &*self.memory.offer.get() {
            Some(offer) if offer.is_taken && !open.is_empty() => {
                open.retain(|name| !offer.bookmark.needs.contains(name));
                [offer.bookmark.needs.clone(), open].concat()
            }
            _ => open,
        }
    }

    pub(super) fn remember(&self) {
        if self.scene.get().is_none() || self.history.get().now.is_guest {
            return;
        }
        let mut bookmark = self.bookmark();
        bookmark.needs = self.with_awaited(bookmark.needs);
        let is_kept = edit_shelf(|shelf| shelf.keep(&bookmark, self.home()))
            && (bookmark.needs.is_empty() || storage::write(LAST, &bookmark.to_json()));
        self.storage_is_full.settle(!is_kept);
        self.forget_followed_address();
    }

    /// Without them the next visit only asks for the files again.
    pub(super) fn keep_handles(&self) {
        let (sources, offer) = (self.sources.get(), self.memory.offer.get());
        let open = sources.iter().filter_map(|source| source.handle.clone());
        let awaited = offer
            .iter()
            .filter(|offer| offer.is_taken)
            .flat_map(|offer| &offer.handles);
        let awaited = awaited.filter(|handle| {
            sources
                .iter()
                .all(|source| source.own_name != handle.name())
        });
        let handles = Vec::from_iter(open.chain(awaited.cloned()));
        let names = self.with_awaited(names(&sources));
        if !names.is_empty() {
            self.spawn(|_| async move {
                handles::remember(&names, &handles).await.ok();
                Ok(())
            });
        }
    }

    /// Offers the player of the last visit, and reads the address.
    pub(super) async fn recall(&self) {
        self.read_address();
        self.offer_last().await;
    }

    pub(super) async fn offer_last(&self) {
        let bookmark = match storage::read(LAST).map(|json| Bookmark::from_json(&json)) {
            Some(Ok(bookmark)) => bookmark,
            Some(Err(failure)) => {
                return self.complain(format!("Your last session cannot be opened: {failure}."));
            }
            None => return,
        };
        let is_shelved = edit_shelf(|shelf| shelf.keep(&bookmark, self.home()));
        if !bookmark.needs.is_empty() {
            let handles = handles::recall(&bookmark.needs).await.unwrap_or_default();
            self.memory.offer.set(Some(Offer {
                bookmark,
                handles,
                is_taken: false,
            }));
        } else if is_shelved {
            storage::remove(LAST);
        }
    }

    /// Stops waiting for the files of the last visit. Their player stays on the shelf.
    pub fn withdraw_offer(&self) {
        self.memory.offer.set(None);
        storage::remove(LAST);
    }

    /// The same, for a user who goes on with the files that are open, or with none of them.
    pub fn decline_offer(&self) {
        if let Some(offer) = &*self.memory.offer.get()
            && self.sources.get().is_empty()
        {
            edit_shelf(|shelf| shelf.forget(&SourceSet::of(&offer.bookmark.needs, self.home())));
        }
        self.withdraw_offer();
        self.remember();
        self.keep_handles();
    }

    /// The order in which the user, or whoever made the link, had these sources.
    pub(super) fn earlier_order(&self, names: &[String]) -> Vec<String> {
        let (waiting, offer) = (self.waiting.get(), self.memory.offer.get());
        let is_new = self.sources.get().is_empty() || *self.saved() == self.newcomer();
        let kept = shelf()
            .get(&SourceSet::of(names, self.home()))
            .filter(|_| is_new);
        let linked = waiting.iter().filter_map(|waiting| waiting.address.link());
        let mut earlier = linked
            .chain(&kept)
            .chain(offer.iter().map(|offer| &offer.bookmark));
        earlier
            .next()
            .map(|bookmark| bookmark.needs.clone())
            .unwrap_or_default()
    }

    /// Who plays on the sources that have just been opened. `None` if the player of `now` comes along.
    pub(super) fn player_for_sources(
        &self,
        now: &SavedSession,
        is_new_world: bool,
    ) -> Option<Bookmark> {
        let (memory, open) = (&self.memory, names(&self.sources.get()));
        let set = SourceSet::of(&open, self.home());
        let kept: Option<Bookmark> = shelf()
            .get(&set)
            .filter(|_| !memory.passed.borrow().contains(&set));
        let offer = Option::clone(&memory.offer.get());
        let offer =
            offer.filter(|offer| open.iter().any(|name| offer.bookmark.needs.contains(name)));
        let is_within = |offer: &Offer| open.iter().all(|name| offer.bookmark.needs.contains(name));
        // Nothing is lost by leaving a player who has not been played, or only less far.
        let gives_way_to = |kept: &Bookmark| {
            is_new_world || *now == self.newcomer() || now.way_to(&kept.saved).is_some()
        };

        let arrival = match (offer, kept) {
            (Some(offer), Some(kept)) if !is_within(&offer) => {
                memory.offer.set(None);
                Some(kept)
            }
            (Some(offer), _) => {
                let is_whole = offer.bookmark.needs.iter().all(|name| open.contains(name));
                memory.offer.set((!is_whole).then(|| Offer {
                    is_taken: true,
                    ..offer.clone()
                }));
                (!offer.is_taken).then_some(offer.bookmark)
            }
            (None, Some(kept)) if gives_way_to(&kept) => Some(kept),
            (None, kept) => {
                let is_another =
                    |kept: &SavedSession| *kept != self.newcomer() && kept.way_to(now).is_none();
                memory
                    .displaced
                    .settle(kept.map(|kept| kept.saved).filter(is_another));
                is_new_world.then(|| Bookmark::new(self.newcomer()))
            }
        };
        if arrival.is_some() {
            memory.passed.take();
        }
        memory.passed.borrow_mut().push(set);
        arrival.map(|bookmark| self.completed(bookmark))
    }

    /// With the server's rules for a player who has none of their own, and the demo's first view.
    fn completed(&self, mut bookmark: Bookmark) -> Bookmark {
        if bookmark.saved == SavedSession::default() {
            bookmark.saved = self.newcomer();
        }
        if self.sources.get().is_empty() && !self.is_served() && bookmark.saved == self.newcomer() {
            let hint::View {
                yaw,
                pitch,
                distance,
            } = hint::VIEW;
            let camera = Camera {
                pitch,
                distance,
                ..Camera::following(hint::START.into(), yaw)
            };
            bookmark.camera.get_or_insert(camera);
        }
        bookmark
    }

    pub(super) fn show_view_of(&self, bookmark: &Bookmark) {
        self.selection.set(History::starting_at(bookmark.selection));
        self.aim.set(bookmark.camera);
        self.remember();
    }
}

/// Read anew each time, since other tabs write to it too.
fn shelf() -> Shelf {
    storage::read(SHELF)
        .and_then(|json| Shelf::from_json(&json))
        .unwrap_or_default()
}

/// Whether it could be written.
fn edit_shelf(edit: impl FnOnce(&mut Shelf)) -> bool {
    let mut shelf = shelf();
    edit(&mut shelf);
    storage::write(SHELF, &shelf.to_json())
}
