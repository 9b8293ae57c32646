//! Opening, reordering and closing the user's files.

use std::rc::Rc;
use std::sync::atomic::{AtomicU32, Ordering};

use futures::future::abortable;
use phasescope_demo::hint;
use phasescope_engine::api::{Failure, Progress, SavedSession};
use phasescope_engine::question;
use phasescope_render::Camera;
use phasescope_workers::files::DroppedSource;

use super::session::{Cause, replay};
use super::{App, History, Waiting, outcome};
use crate::browser::handles::{self, Handle};
use crate::browser::intake::{Intake, Item};
use crate::link::Call;

#[derive(Clone, PartialEq)]
pub struct OpenSource {
    /// Tells the engine which sources it has read before.
    pub serial: u32,
    pub files: Rc<DroppedSource>,
    pub is_folder: bool,
    pub handle: Option<Handle>,
}

impl OpenSource {
    pub fn name(&self) -> &str {
        &self.files.name
    }
}

impl From<Item> for OpenSource {
    fn from(
        Item {
            source,
            is_folder,
            handle,
        }: Item,
    ) -> Self {
        static SERIAL: AtomicU32 = AtomicU32::new(0);
        let serial = SERIAL.fetch_add(1, Ordering::Relaxed);
        Self {
            serial,
            files: Rc::new(source),
            is_folder,
            handle,
        }
    }
}

impl App {
    /// Adds files and folders. One that is open already is replaced where it stands.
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
            let (checks, items) = app.sort_drop(items);
            if items.is_empty() {
                return app.take_in_checks(checks).await;
            }
            let mut sources = Vec::clone(&app.sources.get());
            let added: Vec<OpenSource> = items.into_iter().map(OpenSource::from).collect();
            for source in &added {
                match sources.iter_mut().find(|open| is_same(open, source)) {
                    Some(open) => *open = source.clone(),
                    None => sources.push(source.clone()),
                }
            }
            app.load(sources).await?;
            app.take_in_checks(checks).await
        });
    }

    pub fn change_sources(&self, edit: impl FnOnce(&mut Vec<OpenSource>) + 'static) {
        self.spawn_load(|app| async move {
            let mut sources = Vec::clone(&app.sources.get());
            edit(&mut sources);
            app.load(sources).await
        });
    }

    pub fn close_sources(&self) {
        self.change_sources(Vec::clear);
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
            app.loading.set(None);
            app.loads.update(|loads| *loads += 1);
            outcome
        });
    }

    async fn cancellable<T>(&self, work: impl Future<Output = T>) -> Option<T> {
        let (work, cancel) = abortable(work);
        self.cancel_load.replace(Some(cancel));
        work.await.ok()
    }

    pub(super) fn show_task(&self, task: &str) {
        self.loading.set(Some(Progress::unmeasured(task)));
    }

    /// Makes `sources` the open ones, and puts the player into their world.
    pub(super) async fn load(&self, sources: Vec<OpenSource>) -> Result<(), Failure> {
        self.show_task(if sources.is_empty() {
            "Opening the world"
        } else {
            "Opening the files"
        });
        let listed = |source: &OpenSource| (source.serial, DroppedSource::clone(&source.files));
        let on_progress = self.on(|app, progress| app.loading.set(Some(progress)));
        let loading = self.work(
            Call::Open(sources.iter().map(listed).collect()),
            on_progress,
        );
        let Some(loaded) = self.cancellable(loading).await else {
            return Ok(());
        };
        loaded?;

        let before = self.sources.get();
        let is_new_world = before.is_empty() != sources.is_empty() || self.scene.get().is_none();
        if sources.is_empty() && !before.is_empty() && self.waiting.get().is_none() {
            self.waiting.set(Some(Waiting::new(
                self.bookmark(),
                false,
                handles_of(&before),
            )));
        }
        self.sources.set(sources.clone());
        if !self.try_waiting().await {
            self.place_player(is_new_world).await?;
        }
        self.restore_patches(is_new_world).await?;
        self.report_faults(&before);
        if !sources.is_empty() {
            self.spawn(|_| async move {
                // Without them the next visit only asks for the files again.
                handles::remember(&handles_of(&sources)).await.ok();
                Ok(())
            });
        }
        Ok(())
    }

    async fn place_player(&self, is_new_world: bool) -> Result<(), Failure> {
        if is_new_world {
            self.selection.set(History::default());
            self.change(Cause::FreshStart, |_| {
                Some(question::Replay(SavedSession::default()))
            })
            .await?;
            if self.sources.get().is_empty() && !self.is_served() {
                self.aim.set(Some(demo_camera()));
            }
        } else {
            self.change(Cause::Reload, |history| Some(replay(&history.now)))
                .await?;
        }
        Ok(())
    }

    fn report_faults(&self, before: &[OpenSource]) {
        let (sources, catalogue) = (self.sources.get(), self.catalogue.get());
        let is_new = |name: &str| {
            sources
                .iter()
                .any(|open| open.name() == name && !before.contains(open))
        };
        for catalogue in catalogue.iter() {
            outcome::complaints(catalogue, is_new)
                .into_iter()
                .for_each(|text| self.complain(text));
        }
    }
}

fn demo_camera() -> Camera {
    let hint::View {
        yaw,
        pitch,
        distance,
    } = hint::VIEW;
    Camera {
        pitch,
        distance,
        ..Camera::following(hint::START.into(), yaw)
    }
}

/// A client's `dbc` and a server's `dbc`, or two cores' `sql`, can have one name and other files.
fn is_same(open: &OpenSource, dropped: &OpenSource) -> bool {
    let (old, new) = (&open.files.files, &dropped.files.files);
    let kept = old.iter().filter(|file| {
        new.binary_search_by(|other| other.path.cmp(&file.path))
            .is_ok()
    });
    open.name() == dropped.name() && kept.count() * 2 > old.len()
}

fn handles_of(sources: &[OpenSource]) -> Vec<Handle> {
    sources
        .iter()
        .filter_map(|source| source.handle.clone())
        .collect()
}
