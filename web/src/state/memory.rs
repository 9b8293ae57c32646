//! Keeping the player between visits, and taking one from a link.

use phasescope_engine::api::{Failure, SavedSession};
use phasescope_engine::question;
use wasm_bindgen::JsValue;

use super::session::Cause;
use super::{App, Bookmark, History, bookmark};
use crate::browser::handles::{self, Handle};
use crate::browser::storage;

const KEY: &str = "phasescope.session";

/// A player whose files are not all open yet.
#[derive(Clone, PartialEq)]
pub struct Waiting {
    pub bookmark: Bookmark,
    pub is_from_address: bool,
    /// The files of the last visit, where the browser can open them again.
    pub handles: Vec<Handle>,
    /// Why it does not fit the files that are open.
    pub misfit: Option<Failure>,
    /// Whether it is the player on screen already.
    pub is_applied: bool,
}

impl Waiting {
    pub(super) fn new(bookmark: Bookmark, is_from_address: bool, handles: Vec<Handle>) -> Self {
        Self {
            bookmark,
            is_from_address,
            handles,
            misfit: None,
            is_applied: false,
        }
    }
}

impl App {
    pub fn bookmark(&self) -> Bookmark {
        let mut bookmark = Bookmark::new(SavedSession::clone(&self.history.get().now));
        bookmark.camera = self.aim.get().or(self.camera.get());
        bookmark.selection = self.selection.get().now;
        bookmark.needs = self
            .sources
            .get()
            .iter()
            .map(|source| source.name().to_owned())
            .collect();
        bookmark
    }

    pub(super) fn remember(&self) {
        // Playing with the demo must not overwrite the player who waits for their files.
        let is_stand_in =
            Option::as_ref(&self.waiting.get()).is_some_and(|waiting| !waiting.is_applied);
        if self.scene.get().is_some() && !is_stand_in {
            self.storage_is_full
                .settle(!storage::write(KEY, &self.bookmark().to_json()));
        }
    }

    /// Finds the player that the address asks for, or else that of the last visit.
    pub(super) async fn recall(&self) {
        let location = gloo::utils::window().location();
        let (query, fragment) = (location.search(), location.hash());
        let asked =
            bookmark::from_address(&query.unwrap_or_default(), &fragment.unwrap_or_default());
        let stored = storage::read(KEY).map(|json| Bookmark::from_json(&json));
        let readable = |what: &str, found: Result<_, Failure>| {
            let complain = |failure| self.complain(format!("{what} cannot be opened: {failure}."));
            found.map_err(complain).ok().flatten()
        };
        let asked = readable("The link", asked);
        let is_from_address = asked.is_some();
        if let Some(bookmark) = asked.or_else(|| readable("Your last session", stored.transpose()))
        {
            let handles = handles::recall().await.unwrap_or_default();
            self.waiting
                .set(Some(Waiting::new(bookmark, is_from_address, handles)));
        }
    }

    /// A link that is pasted into an open page does not reload it.
    pub fn follow_address(&self) {
        self.spawn(|app| async move {
            app.recall().await;
            app.try_waiting().await;
            Ok(())
        });
    }

    /// Puts the waiting player into the world that is loaded now. Returns whether that worked.
    pub(super) async fn try_waiting(&self) -> bool {
        let Some(mut waiting) = Option::clone(&self.waiting.get()) else {
            return false;
        };
        if waiting.is_from_address && self.is_served() {
            // The server's world stands in for the files that a link was made on.
            waiting.bookmark.needs.clear();
        }
        let (bookmark, sources) = (&waiting.bookmark, self.sources.get());
        let applies = !waiting.is_applied && (bookmark.needs.is_empty() || !sources.is_empty());
        if applies {
            waiting.misfit = self.play(&bookmark.saved, sources.is_empty()).await.err();
            waiting.is_applied = waiting.misfit.is_none();
        }
        let succeeded = applies && waiting.is_applied;
        if succeeded {
            self.selection.set(History::starting_at(bookmark.selection));
            self.aim.set(bookmark.camera);
            forget_address();
        }
        let is_open = |name: &String| sources.iter().any(|source| source.name() == name);
        let is_over = match waiting.is_applied {
            true => bookmark.needs.iter().all(is_open),
            // A player of the demo, which has changed since.
            false => bookmark.needs.is_empty() && !waiting.is_from_address,
        };
        self.waiting.set((!is_over).then_some(waiting));
        self.remember();
        succeeded
    }

    /// A replay passes over what does not fit, since more files may follow. None follow the demo,
    /// so a login that it refuses is meant for other files.
    async fn play(&self, saved: &SavedSession, on_demo: bool) -> Result<(), Failure> {
        if on_demo {
            self.ask(question::See(SavedSession {
                commands: Vec::new(),
                ..saved.clone()
            }))
            .await?;
        }
        self.change(Cause::FreshStart, |_| Some(question::Replay(saved.clone())))
            .await
            .map(drop)
    }

    pub fn stop_waiting(&self) {
        self.waiting.set(None);
        forget_address();
        self.remember();
    }
}

/// Once it has been followed, or a reload would undo all that came after.
fn forget_address() {
    let window = gloo::utils::window();
    let path = window.location().pathname().ok();
    let replace = |history: web_sys::History| {
        history.replace_state_with_url(&JsValue::NULL, "", path.as_deref())
    };
    window.history().and_then(replace).ok();
}
