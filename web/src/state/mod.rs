//! All that the page holds, and the actions that change it.

mod answer;
mod bookmark;
mod captures;
mod checks;
mod history;
mod layout;
mod memory;
mod moment;
mod open_source;
mod outcome;
mod scenarios;
mod scene;
mod served;
mod session;
mod signal;
mod sources;
mod story;
mod toasts;
mod waiting;

use std::cell::{Cell, RefCell};
use std::ops::Deref;
use std::rc::Rc;

pub use answer::{Answer, use_answer, use_background_answer};
pub use bookmark::{Address, Bookmark};
pub use captures::Captures;
pub use checks::Checks;
use futures::future::AbortHandle;
use futures::lock::Mutex;
pub use history::History;
pub use layout::{Layout, Tab};
pub use memory::{Memory, Offer};
pub use moment::Moment;
pub use open_source::{OpenSource, names};
use phasescope_core::world::Citation;
use phasescope_engine::api::{
    Catalogue, Failure, LogEntry, Progress, Reply, Request, Run, Subject, Text,
};
use phasescope_engine::{Needs, Question};
use phasescope_render::{Camera, Note};
pub use scene::{Scene, standing_at};
pub use served::Served;
pub use signal::{Signal, use_watch};
pub use sources::Refusal;
pub use story::{Compared, PlayerB, StoryState};
pub use toasts::Toast;
pub use waiting::Waiting;
use wasm_bindgen::UnwrapThrowExt;
use yew::prelude::*;

use crate::link::{self, Call, EngineLink};

/// A handle to the page's state. Every component gets it from [`use_app`].
#[derive(Clone, Default)]
pub struct App(Rc<State>);

#[derive(Default)]
pub struct State {
    link: RefCell<Option<Rc<EngineLink>>>,
    /// Held while the player changes, so that changes apply in the order they were made.
    turn: Mutex<()>,
    /// Held while the sources change, likewise.
    loader: Mutex<()>,
    cancel_load: RefCell<Option<AbortHandle>>,
    /// Whether the engine has other tables than those that the page last showed.
    has_new_data: Cell<bool>,
    /// Counts the times that the player was put somewhere, which ends a walk.
    jumps: Cell<u32>,
    is_walking: Cell<bool>,
    /// Where the camera last rested.
    camera: Cell<Option<Camera>>,

    /// How many actions are waiting for the engine.
    pub tasks: Signal<u32>,
    /// Why the engine stopped, if it has.
    pub crash: Signal<Option<String>>,
    pub storage_is_full: Signal<bool>,

    pub served: Served,
    pub checks: Checks,
    pub captures: Captures,
    pub memory: Memory,

    /// Empty while the demo is shown, or a server's world.
    pub sources: Signal<Vec<OpenSource>>,
    pub refusal: Signal<Option<Refusal>>,
    pub loading: Signal<Option<Progress>>,
    /// Counts the attempts to change the sources, once they have ended.
    pub loads: Signal<u32>,
    pub catalogue: Signal<Option<Catalogue>>,
    pub missing_assets: Signal<Vec<Note>>,
    pub waiting: Signal<Option<Waiting>>,

    pub history: Signal<History<Moment>>,
    pub scene: Signal<Option<Scene>>,
    pub log: Signal<Vec<Rc<LogEntry>>>,
    /// Goes up whenever the player, the data or the rules have changed.
    pub player_version: Signal<u32>,
    /// Goes up whenever the data or the rules have changed.
    pub world_version: Signal<u32>,

    pub story: StoryState,

    pub selection: Signal<History<Option<Subject>>>,
    /// Where the camera is to jump.
    pub aim: Signal<Option<Camera>>,
    pub layout: Signal<Layout>,
    pub modal: Signal<Option<Modal>>,
    pub toasts: Signal<Vec<Toast>>,
}

/// The dialog that is open.
#[derive(Clone, PartialEq)]
pub enum Modal {
    Keys,
    Share,
    Row(Citation),
    /// A scenario file that was opened, and how it went.
    Scenario(String, Needs, Rc<Run>),
    /// New rows for a point, or for where the player stands.
    Author(Option<phasescope_core::Location>),
    /// Text that the browser would not let the page copy.
    Copy(String),
}

impl App {
    /// Starts an engine and shows what the address, or else the last visit, asks for.
    pub fn start() -> Self {
        let app = Self::default();
        app.layout.set(Layout::recall());
        app.recall_draft();
        app.connect();
        app.change_sources(Vec::clear);
        app
    }

    /// Replaces an engine that stopped. The page has all that is needed to bring it up to date.
    pub fn restart(&self) {
        self.connect();
        self.spawn_load(|app| async move {
            // First, so that a command given during the load adds to the right player.
            app.ask(session::replay(&app.saved())).await?;
            // There is no other world to keep, so a broken file does not stop it.
            app.load(Vec::clone(&app.sources.get()), true)
                .await
                .map(drop)
        });
    }

    fn connect(&self) {
        let on_lost = self.on(|app, reason| app.crash.set(Some(reason)));
        let on_news = self.on(Self::hear_news);
        let connect = |hear| link::connect(hear, on_news);
        self.link.replace(Some(EngineLink::new(connect, on_lost)));
        self.crash.set(None);
    }

    async fn work(&self, call: Call, on_progress: Callback<Progress>) -> Result<Reply, Failure> {
        let link = self.link.borrow().clone();
        let link = link.ok_or_else(|| Failure::new("No engine is running."))?;
        link.run(call, on_progress).await
    }

    /// Dropping the future cancels the question.
    pub async fn ask<Q: Question>(&self, question: Q) -> Result<Q::Answer, Failure> {
        self.send(question.into()).await?.decode()
    }

    async fn send(&self, request: Request) -> Result<Reply, Failure> {
        self.work(Call::Ask(request.into()), Callback::noop()).await
    }

    /// Runs an action. The page is busy until it ends, and tells the user if it fails.
    pub fn spawn<Action>(&self, action: impl FnOnce(Self) -> Action)
    where
        Action: Future<Output = Result<(), Failure>> + 'static,
    {
        let (busy, action) = (self.busy(), action(self.clone()));
        wasm_bindgen_futures::spawn_local(async move {
            if let Err(failure) = action.await {
                busy.0.complain(Text::from(failure.message).capitalised());
            }
        });
    }

    fn busy(&self) -> Busy {
        self.tasks.update(|tasks| *tasks += 1);
        Busy(self.clone())
    }

    /// A callback that acts on the page.
    pub fn on<Input>(&self, action: impl Fn(&Self, Input) + 'static) -> Callback<Input> {
        let app = self.clone();
        Callback::from(move |input| action(&app, input))
    }

    /// The same for a button that must not act twice, or on what has taken its place, at a double click.
    pub fn on_click(&self, action: impl Fn(&Self) + 'static) -> Callback<MouseEvent> {
        self.on(move |app, event: MouseEvent| {
            if event.detail() < 2 {
                action(app);
            }
        })
    }

    /// Shows `subject` in the inspector.
    pub fn select(&self, subject: Option<Subject>) {
        self.selection.update(|selection| selection.push(subject));
        if subject.is_some() && self.layout.get().right == 0 {
            self.arrange(|layout, usual| layout.right = usual.right);
        }
        self.remember();
    }

    pub fn show_tab(&self, tab: Tab) {
        self.arrange(|layout, usual| {
            layout.tab = tab;
            if layout.bottom == 0 {
                layout.bottom = usual.bottom;
            }
        });
    }

    /// Changes the layout. `change` is also given the sizes to which collapsed panels open.
    pub fn arrange(&self, change: impl FnOnce(&mut Layout, Layout)) {
        self.layout.update(|layout| {
            let opened = layout.opened();
            change(layout, opened);
            layout.open_sizes = [opened.left, opened.right, opened.bottom];
        });
        self.layout.get().remember();
    }

    pub fn camera_rested(&self, camera: Camera) {
        self.camera.set(Some(camera));
        // Or aiming at the same place again would be no change.
        self.aim.settle(None);
        self.remember();
    }
}

impl Deref for App {
    type Target = State;

    fn deref(&self) -> &State {
        &self.0
    }
}

impl PartialEq for App {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}

struct Busy(App);

impl Drop for Busy {
    fn drop(&mut self) {
        self.0.tasks.update(|tasks| *tasks -= 1);
    }
}

#[hook]
pub fn use_app() -> App {
    use_context().expect_throw("every component is inside the page")
}
