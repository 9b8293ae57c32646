//! Opening, reordering and closing the user's files.

use futures::future::abortable;
use phasescope_engine::api::{Failure, Progress};
use phasescope_workers::files::DroppedSource;

use super::open_source::{join, names, put_in_order};
use super::session::Cause;
use super::{App, History, OpenSource, outcome};
use crate::browser::intake::{Intake, Item};
use crate::link::Call;

/// Sources that the engine would not load, since some are broken.
pub struct Refusal {
    pub sources: Vec<OpenSource>,
    /// Each starts with the path of its file.
    pub reasons: Vec<String>,
}

impl Refusal {
    /// The sources without the broken ones, if that differs from those that are `open`. A broken
    /// copy gives way to the one that it was to replace.
    pub fn sound_ones(&self, open: &[OpenSource]) -> Option<Vec<OpenSource>> {
        let is_broken = |source: &OpenSource| {
            let mut rests = self
                .reasons
                .iter()
                .filter_map(|reason| reason.strip_prefix(source.name()));
            rests.any(|rest| rest.starts_with([':', '/']))
        };
        let sound = self
            .sources
            .iter()
            .filter_map(|source| match is_broken(source) {
                true => open.iter().find(|old| old.name() == source.name()),
                false => Some(source),
            });
        Some(Vec::from_iter(sound.cloned())).filter(|sound| sound != open && *sound != self.sources)
    }
}

impl App {
    /// Takes what was dropped or picked: sources, fixes, scenarios and captures.
    pub fn take_in(&self, intake: impl Future<Output = Intake> + 'static) {
        self.spawn_load(|app| async move {
            app.show_task("Listing the files");
            let Some(Intake {
                items, failures, ..
            }) = app.cancellable(intake).await
            else {
                return Ok(());
            };
            failures
                .into_iter()
                .for_each(|failure| app.complain(failure));
            let (captures, items) = app.sift_captures(items).await;
            let (scenarios, items): (Vec<_>, Vec<_>) =
                items.into_iter().partition(|item| item.is_file_of(".toml"));
            if !scenarios.is_empty() {
                app.run_scenarios(scenarios, items).await?;
            } else if app.are_fixes(&items) {
                app.add_fixes(items, &[]).await?;
            } else {
                app.add_sources(items, None).await?;
            }
            match captures.is_empty() {
                true => Ok(()),
                false => app.add_captures(captures).await,
            }
        });
    }

    /// Without an `order`, files that the user had before take their earlier one. Returns whether
    /// they are open now.
    pub(super) async fn add_sources(
        &self,
        items: Vec<Item>,
        order: Option<&[String]>,
    ) -> Result<bool, Failure> {
        let before = self.sources.get();
        let mut sources = Vec::clone(&before);
        let remarks = join(&mut sources, items).await;
        if let Some(order) = order {
            put_in_order(&mut sources, order);
        } else if sources.len() > before.len() {
            let order = self.earlier_order(&names(&sources));
            put_in_order(&mut sources, &order);
        }
        let are_open = sources == *before || self.load(sources, false).await?;
        remarks
            .into_iter()
            .filter(|_| are_open)
            .for_each(|remark| self.say(remark));
        Ok(are_open)
    }

    pub fn change_sources(&self, edit: impl FnOnce(&mut Vec<OpenSource>) + 'static) {
        self.spawn_load(|app| async move {
            let mut sources = Vec::clone(&app.sources.get());
            edit(&mut sources);
            app.load(sources, false).await.map(drop)
        });
    }

    pub fn close_sources(&self) {
        self.withdraw_offer();
        self.change_sources(Vec::clear);
    }

    /// Loads sources that were refused.
    pub fn insist(&self, sources: Vec<OpenSource>) {
        self.spawn_load(|app| async move { app.load(sources, true).await.map(drop) });
    }

    /// What was loaded before stays.
    pub fn cancel_load(&self) {
        self.cancel_load.take().inspect(|load| load.abort());
    }

    pub(super) fn spawn_load<Action>(&self, action: impl FnOnce(Self) -> Action + 'static)
    where
        Action: Future<Output = Result<(), Failure>>,
    {
        self.spawn(|app| async move {
            let _loader = app.loader.lock().await;
            let outcome = action(app.clone()).await;
            app.loading.settle(None);
            app.loads.update(|loads| *loads += 1);
            outcome
        });
    }

    pub(super) async fn cancellable<T>(&self, work: impl Future<Output = T>) -> Option<T> {
        let (work, cancel) = abortable(work);
        self.cancel_load.replace(Some(cancel));
        work.await.ok()
    }

    pub(super) fn show_task(&self, task: &str) {
        self.loading.set(Some(Progress::unmeasured(task)));
    }

    /// Makes `sources` the open ones and puts their player into the world, as one step to undo.
    /// Returns false if that was cancelled or refused.
    pub(super) async fn load(
        &self,
        sources: Vec<OpenSource>,
        insists: bool,
    ) -> Result<bool, Failure> {
        let (before, mut fixes) = (self.sources.get(), Vec::clone(&self.checks.patches.get()));
        if !self.open(&sources, insists).await? {
            return Ok(false);
        }
        let is_first = self.scene.get().is_none();
        if is_first {
            self.recall().await;
        }
        let is_new_world = is_first || before.is_empty() != sources.is_empty();
        // A fix that has become a source would run twice.
        let is_added = |name: &str| {
            sources
                .iter()
                .any(|open| open.name() == name && !before.contains(open))
        };
        fixes.retain(|fix| !is_new_world && !is_added(fix.name()));

        let own = self.lift_link();
        let arrival = self.player_for_sources(own.as_ref().unwrap_or(&self.saved()), is_new_world);
        let saved = arrival
            .as_ref()
            .map(|bookmark| bookmark.saved.clone().into())
            .or(own);
        let cause = if is_first {
            Cause::FreshStart
        } else {
            Cause::Action
        };
        let played = self.play_with(&fixes, cause, saved).await;
        arrival.inspect(|bookmark| self.show_view_of(bookmark));
        self.follow_waiting().await;
        self.keep_handles();
        for catalogue in self.catalogue.get().iter() {
            let complaints = outcome::complaints(catalogue, is_added);
            complaints.into_iter().for_each(|text| self.complain(text));
        }
        played.map(|()| true)
    }

    /// Has the engine load `sources`, which takes the fixes off. A change of the player has to follow.
    pub(super) async fn open(
        &self,
        sources: &[OpenSource],
        insists: bool,
    ) -> Result<bool, Failure> {
        self.show_task(if sources.is_empty() {
            "Opening the world"
        } else {
            "Opening the files"
        });
        let listed = |source: &OpenSource| (source.serial, DroppedSource::clone(&source.files));
        let call = Call::Open {
            sources: sources.iter().map(listed).collect(),
            insists,
        };
        let on_progress = self.on(|app, progress| app.loading.set(Some(progress)));
        match self.cancellable(self.work(call, on_progress)).await {
            Some(Ok(_)) => {}
            Some(Err(failure)) if failure.broken.is_empty() => return Err(failure),
            Some(Err(Failure {
                broken: reasons, ..
            })) => {
                let sources = sources.to_vec();
                self.refusal.set(Some(Refusal { sources, reasons }));
                return Ok(false);
            }
            None => return Ok(false),
        }
        if self.sources.get().is_empty() != sources.is_empty() {
            self.leave_world();
        }
        self.has_new_data.set(true);
        self.refusal.set(None);
        self.sources.set(sources.to_vec());
        self.checks.patches.settle(Vec::new());
        Ok(true)
    }

    /// Lets go of what means nothing in another world.
    fn leave_world(&self) {
        self.selection.set(History::default());
        self.story.scope.settle(None);
        self.story.player_b.settle(None);
        self.memory.leave_world();
    }
}
