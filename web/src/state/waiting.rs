//! Following the page's address, once the files that it is meant for are open.

use std::rc::Rc;

use phasescope_engine::api::{Failure, SavedSession};
use phasescope_engine::question;
use wasm_bindgen::JsValue;

use super::open_source::names;
use super::session::Cause;
use super::{Address, App, Bookmark};

/// An address that has not been followed, or not with all of its files.
#[derive(Clone)]
pub struct Waiting {
    pub address: Address,
    /// Why it does not fit the world that is open.
    pub misfit: Option<Failure>,
    /// Once it has been followed: the player whose place it took.
    pub replaced: Option<Rc<SavedSession>>,
}

impl App {
    pub(super) fn read_address(&self) {
        let location = gloo::utils::window().location();
        let (query, fragment) = (location.search(), location.hash());
        match Address::read(&query.unwrap_or_default(), &fragment.unwrap_or_default()) {
            Ok(address) => self.waiting.set(address.map(|address| Waiting {
                address,
                misfit: None,
                replaced: None,
            })),
            Err(failure) => self.complain(format!("The link cannot be opened: {failure}.")),
        }
    }

    /// A link that is pasted into an open page does not reload it.
    pub fn follow_address(&self) {
        self.read_address();
        self.spawn_load(|app| async move {
            let waiting = app.waiting.get();
            let link = Option::as_ref(&waiting).and_then(|waiting| waiting.address.link());
            // It is of the demo or the server's world, and means nothing on the user's files.
            if link.is_some_and(|link| link.needs.is_empty()) && !app.sources.get().is_empty() {
                app.load(Vec::new(), false).await?;
                app.offer_last().await;
            } else {
                app.follow_waiting().await;
            }
            Ok(())
        });
    }

    pub fn stop_waiting(&self) {
        self.waiting.set(None);
        self.forget_followed_address();
    }

    /// Or a reload would undo all that came after.
    pub(super) fn forget_followed_address(&self) {
        let window = gloo::utils::window();
        let location = window.location();
        let has_any = [location.search(), location.hash()]
            .iter()
            .flatten()
            .any(|part| !part.is_empty());
        if has_any && self.waiting.get().is_none() {
            let path = location.pathname().ok();
            let replace = |history: web_sys::History| {
                history.replace_state_with_url(&JsValue::NULL, "", path.as_deref())
            };
            window.history().and_then(replace).ok();
        }
    }

    /// While a link's files come in one by one, it is the user's own player who goes from set to
    /// set. Returns that one, and has the link followed again.
    pub(super) fn lift_link(&self) -> Option<Rc<SavedSession>> {
        let mut waiting = Option::clone(&self.waiting.get())?;
        let is_untouched = waiting.address.link()?.saved == *self.saved();
        let own = waiting.replaced.take().filter(|_| is_untouched)?;
        self.waiting.set(Some(waiting));
        Some(own)
    }

    /// Puts the player that the address asks for into the world, as a step to undo.
    pub(super) async fn follow_waiting(&self) {
        let Some(mut waiting) = Option::clone(&self.waiting.get()) else {
            return;
        };
        let open = names(&self.sources.get());
        // The server's world stands in for the files that a link was made on.
        let stands_in = open.is_empty() && self.is_served();
        let needs = waiting.address.link().map_or(&[][..], |link| &link.needs);
        let is_whole = stands_in || needs.iter().all(|name| open.contains(name));
        let is_due = match &waiting.address {
            Address::Link(link) => stands_in || link.needs.is_empty() == open.is_empty(),
            Address::Place(_) => true,
        };
        if is_due && waiting.replaced.is_none() {
            let own = self.saved();
            waiting.misfit = self.visit(&waiting.address, is_whole).await.err();
            waiting.replaced = waiting.misfit.is_none().then_some(own);
        }
        let is_over = is_whole && waiting.replaced.is_some();
        self.waiting.set((!is_over).then_some(waiting));
        self.remember();
    }

    async fn visit(&self, address: &Address, is_whole: bool) -> Result<(), Failure> {
        let is_servers = self.sources.get().is_empty() && self.is_served();
        let bookmark = match address {
            Address::Link(link) if link.demo && is_servers => {
                return Err(Failure::new("it was made on the demo"));
            }
            Address::Link(link) => Bookmark::clone(link),
            Address::Place(login) => {
                let mut saved = if is_servers {
                    self.newcomer()
                } else {
                    SavedSession::clone(&self.saved())
                };
                (saved.login, saved.commands) = (*login.clone(), Vec::new());
                // A replay would put the player anywhere else.
                self.ask(question::See(saved.clone())).await?;
                Bookmark::new(saved)
            }
        };
        let replay = question::Replay(bookmark.saved.clone());
        let log = self.change(Cause::Guest, |_| Some(replay)).await?;
        self.show_view_of(&bookmark);
        if let Some(entry) = log.iter().find(|entry| entry.is_skipped && is_whole) {
            let reasons = String::from_iter(entry.lines.iter().map(|line| &*line.text.text));
            self.complain(format!(
                "The link's “{}” does not fit this world. {reasons}.",
                entry.command
            ));
        }
        Ok(())
    }
}
