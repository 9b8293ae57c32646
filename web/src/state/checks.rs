//! Patches on the loaded tables, scenario files, and the states that findings set up.

use std::rc::Rc;

use js_sys::Uint8Array;
use phasescope_engine::api::{Failure, Lint, Patch, Progress, SavedSession, Setup};
use phasescope_engine::{MAX_STORED_BYTES, question};
use wasm_bindgen_futures::JsFuture;

use super::session::Cause;
use super::{App, Modal, Signal, Tab};
use crate::browser::intake::Item;
use crate::browser::output::download;

/// A fix is read whole and sent with the request. Anything larger is a source.
const MAX_PATCH_BYTES: usize = 4 << 20;
/// The name that typed SQL goes by.
const PASTED: &str = "pasted.sql";

#[derive(Default)]
pub struct Checks {
    /// `None` while lint runs.
    pub lint: Signal<Option<Result<Rc<Lint>, Failure>>>,
    pub lint_progress: Signal<Option<Progress>>,
    /// Those that are on, in order.
    pub patches: Signal<Vec<Patch>>,
    /// What stands in the Diff tab's field.
    pub draft: Signal<String>,
}

impl App {
    /// Logs in as the player of a finding or a diff, as one step to undo.
    pub fn set_up(&self, setup: Setup) {
        self.spawn(|app| async move {
            let Setup {
                login,
                commands,
                inspect,
            } = setup;
            let request = |now: &SavedSession| {
                question::Replay(SavedSession {
                    login,
                    commands,
                    ..now.clone()
                })
            };
            app.change(Cause::Action, |history| Some(request(&history.now)))
                .await?;
            inspect
                .into_iter()
                .for_each(|subject| app.select(Some(subject)));
            Ok(())
        });
    }

    /// Puts SQL in the Diff tab's field, and applies it in place of what was typed before.
    pub fn try_sql(&self, sql: String) {
        let patch = Patch {
            name: PASTED.to_owned(),
            bytes: sql.clone().into_bytes(),
        };
        self.checks.draft.set(sql);
        self.spawn_load(|app| async move { app.add_patches(vec![patch]).await });
    }

    pub fn take_off(&self, name: String) {
        self.spawn_load(|app| async move {
            let mut patches = Vec::clone(&app.checks.patches.get());
            patches.retain(|patch| patch.name != name);
            app.patch(patches).await
        });
    }

    pub fn save_scenario(&self, title: String) {
        self.spawn(|app| async move {
            let saved = app.ask(question::SaveScenario { title }).await?;
            download("scenario.toml", &saved);
            // The scenario names it, and it is in no file yet.
            if let Some(pasted) = app
                .checks
                .patches
                .get()
                .iter()
                .find(|patch| patch.name == PASTED)
            {
                download(PASTED, &String::from_utf8_lossy(&pasted.bytes));
            }
            Ok(())
        });
    }

    /// Parts one drop into its scenarios and fixes, and its sources. SQL is a fix if it comes with
    /// nothing else, and is either on already or new to an open Diff tab.
    pub(super) fn sort_drop(&self, items: Vec<Item>) -> (Vec<Item>, Vec<Item>) {
        let (layout, patches, sources) = (
            self.layout.get(),
            self.checks.patches.get(),
            self.sources.get(),
        );
        let is_fix = |item: &Item| {
            let name = &item.source.name;
            let is_on = patches.iter().any(|patch| patch.name == *name);
            let is_new = sources.iter().all(|source| source.name() != name);
            let is_wanted = is_on || is_new && layout.tab == Tab::Diff && layout.bottom > 0;
            is_wanted && has_extension(item, ".sql") && size(item) <= MAX_PATCH_BYTES
        };
        let are_fixes = items.iter().all(is_fix);
        items
            .into_iter()
            .partition(|item| are_fixes || has_extension(item, ".toml"))
    }

    /// Applies the fixes among `items`, and then runs the scenarios.
    pub(super) async fn take_in_checks(&self, items: Vec<Item>) -> Result<(), Failure> {
        let (scenarios, fixes): (Vec<_>, Vec<_>) =
            items.iter().partition(|item| has_extension(item, ".toml"));
        let mut patches = Vec::new();
        for fix in fixes {
            patches.push(Patch {
                name: fix.source.name.clone(),
                bytes: read(fix, MAX_PATCH_BYTES).await?,
            });
        }
        if !patches.is_empty() {
            self.add_patches(patches).await?;
        }
        for scenario in scenarios {
            let (name, bytes) = (
                scenario.source.name.clone(),
                read(scenario, MAX_STORED_BYTES).await?,
            );
            let run = self
                .ask(question::RunScenario {
                    name: name.clone(),
                    bytes,
                })
                .await?;
            self.change(Cause::Action, |_| Some(question::Replay(run.saved.clone())))
                .await?;
            self.modal.set(Some(Modal::Scenario(name, run.into())));
        }
        Ok(())
    }

    /// A load takes the patches off. They go on again, unless it is of another world.
    pub(super) async fn restore_patches(&self, is_new_world: bool) -> Result<(), Failure> {
        let patches = Vec::clone(&self.checks.patches.get());
        self.checks.patches.settle(Vec::new());
        if is_new_world || patches.is_empty() {
            return Ok(());
        }
        self.patch(patches).await
    }

    /// One that has the name of an earlier one takes its place.
    async fn add_patches(&self, added: Vec<Patch>) -> Result<(), Failure> {
        let mut patches = Vec::clone(&self.checks.patches.get());
        for patch in added {
            match patches.iter_mut().find(|other| other.name == patch.name) {
                Some(other) => *other = patch,
                None => patches.push(patch),
            }
        }
        self.show_tab(Tab::Diff);
        self.patch(patches).await
    }

    async fn patch(&self, patches: Vec<Patch>) -> Result<(), Failure> {
        self.show_task("Applying the fix");
        let request = question::Patch(patches.clone());
        self.change(Cause::Reload, |_| Some(request)).await?;
        self.checks.patches.set(patches);
        Ok(())
    }
}

fn has_extension(item: &Item, extension: &str) -> bool {
    !item.is_folder && item.source.name.to_lowercase().ends_with(extension)
}

fn size(item: &Item) -> usize {
    item.source
        .files
        .iter()
        .map(|file| file.blob.size())
        .sum::<f64>() as usize
}

async fn read(item: &Item, limit: usize) -> Result<Vec<u8>, Failure> {
    let name = &item.source.name;
    let file = item.source.files.first().filter(|_| size(item) <= limit);
    let file = file
        .ok_or_else(|| Failure::new(format!("{name} is over the limit of {} MiB.", limit >> 20)))?;
    let bytes = JsFuture::from(file.blob.array_buffer()).await;
    let bytes = bytes
        .map_err(|_| Failure::new(format!("The browser could not read {name}; drop it again.")))?;
    Ok(Uint8Array::new(&bytes).to_vec())
}
