//! Fixes on the loaded tables, and the states that findings set up.

use std::cell::RefCell;
use std::rc::Rc;

use phasescope_core::Rules;
use phasescope_engine::api::{Failure, Lint, Patch, Progress, SavedSession, Setup};
use phasescope_engine::question;
use serde::{Deserialize, Serialize};

use super::open_source::{join, put_in_order};
use super::session::Cause;
use super::{App, Moment, OpenSource, Signal, Tab};
use crate::browser::intake::{self, Item};
use crate::browser::storage;

/// A fix is read whole and sent with the request. Anything larger is a source.
pub(super) const MAX_FIX_BYTES: usize = 4 << 20;
/// The names of the fixes that are in no file: what the user typed, and what a finding suggests.
pub(super) const PASTED: &str = "pasted.sql";
pub(super) const SUGGESTED: &str = "suggested.sql";
const DRAFT: &str = "phasescope.draft";

#[derive(Default)]
pub struct Checks {
    /// `None` while lint runs.
    pub lint: Signal<Option<Result<Rc<Lint>, Failure>>>,
    pub lint_progress: Signal<Option<Progress>>,
    /// The fixes that are on, in order.
    pub patches: Signal<Vec<OpenSource>>,
    /// What stands in the Diff tab's field.
    pub draft: Signal<String>,
    /// The last suggestion that was put there, which the next may replace.
    suggested: RefCell<String>,
}

#[derive(Serialize, Deserialize)]
struct Draft {
    version: u32,
    sql: String,
}

impl App {
    /// Logs in as the player of a finding or a diff, as one step to undo.
    pub fn set_up(&self, setup: Setup) {
        self.set_up_with(None, setup);
    }

    /// The same, under other rules if the present ones are not these.
    pub fn set_up_under(&self, rules: Rules, setup: Setup) {
        let present = Option::as_ref(&self.scene.get()).map(|scene| scene.view.options.rules);
        self.set_up_with(Some(rules).filter(|&rules| Some(rules) != present), setup);
    }

    fn set_up_with(&self, rules: Option<Rules>, setup: Setup) {
        self.spawn(|app| async move {
            let Setup {
                login,
                commands,
                inspect,
            } = setup;
            let request = |now: &Moment| {
                Some(question::Replay(SavedSession {
                    login,
                    commands,
                    rules: rules.or(now.saved.rules),
                    ..SavedSession::clone(&now.saved)
                }))
            };
            app.change(Cause::Guest, request).await?;
            inspect
                .into_iter()
                .for_each(|subject| app.select(Some(subject)));
            Ok(())
        });
    }

    /// It comes back as text only: a fix that went on by itself would pass for the user's data.
    pub(super) fn recall_draft(&self) {
        let stored = storage::read(DRAFT).and_then(|json| serde_json::from_str(&json).ok());
        self.checks
            .draft
            .set(stored.map(|draft: Draft| draft.sql).unwrap_or_default());
    }

    pub fn type_sql(&self, sql: String) {
        let draft = Draft { version: 1, sql };
        if !storage::write(DRAFT, &serde_json::to_string(&draft).unwrap_or_default()) {
            self.storage_is_full.settle(true);
        }
        self.checks.draft.set(draft.sql);
    }

    pub fn apply_draft(&self) {
        self.apply_text(PASTED, &self.checks.draft.get());
    }

    /// Applies suggested SQL: from the Diff tab's field, unless the user has typed something there.
    pub fn try_sql(&self, sql: String) {
        let draft = self.checks.draft.get();
        if draft.trim().is_empty() || *draft == *self.checks.suggested.borrow() {
            self.checks.suggested.replace(sql.clone());
            self.type_sql(sql);
            self.apply_draft();
        } else {
            self.apply_text(SUGGESTED, &sql);
        }
    }

    fn apply_text(&self, name: &str, sql: &str) {
        let fix = OpenSource::new(Item::of_text(name, sql), name);
        self.show_tab(Tab::Diff);
        self.change_fixes(
            |fixes| match fixes.iter_mut().find(|old| old.name() == fix.name()) {
                Some(old) => *old = fix,
                None => fixes.push(fix),
            },
        );
    }

    pub fn take_off(&self, name: String) {
        self.change_fixes(move |fixes| fixes.retain(|fix| fix.name() != name));
    }

    fn change_fixes(&self, edit: impl FnOnce(&mut Vec<OpenSource>) + 'static) {
        self.spawn_load(|app| async move {
            let mut fixes = Vec::clone(&app.checks.patches.get());
            edit(&mut fixes);
            app.play_with(&fixes, Cause::Action, None).await
        });
    }

    /// SQL is a fix if it comes with nothing else, and is either on already or new to an open Diff tab.
    pub(super) fn are_fixes(&self, items: &[Item]) -> bool {
        let (layout, fixes, sources) = (
            self.layout.get(),
            self.checks.patches.get(),
            self.sources.get(),
        );
        let is_fix = |item: &Item| {
            let is_in =
                |list: &[OpenSource]| list.iter().any(|open| open.own_name == item.source.name);
            can_be_fix(item)
                && (is_in(&fixes)
                    || !is_in(&sources) && layout.tab == Tab::Diff && layout.bottom > 0)
        };
        items.iter().all(is_fix)
    }

    pub(super) async fn add_fixes(
        &self,
        items: Vec<Item>,
        order: &[String],
    ) -> Result<(), Failure> {
        if items.is_empty() {
            return Ok(());
        }
        let mut fixes = Vec::clone(&self.checks.patches.get());
        let remarks = join(&mut fixes, items).await;
        put_in_order(&mut fixes, order);
        self.show_tab(Tab::Diff);
        self.play_with(&fixes, Cause::Action, None).await?;
        remarks.into_iter().for_each(|remark| self.say(remark));
        Ok(())
    }

    /// Has the engine apply `fixes` in place of those that are on. A change of the player has to follow.
    pub(super) async fn put_on(&self, fixes: &[OpenSource]) -> Result<(), Failure> {
        if *self.checks.patches.get() == fixes {
            return Ok(());
        }
        self.show_task("Applying the fix");
        let mut patches = Vec::new();
        for fix in fixes {
            let (name, bytes) = intake::read(&fix.files, MAX_FIX_BYTES).await?;
            patches.push(Patch { name, bytes });
        }
        self.ask(question::Patch(patches)).await?;
        self.has_new_data.set(true);
        self.checks.patches.set(fixes.to_vec());
        Ok(())
    }
}

pub(super) fn can_be_fix(item: &Item) -> bool {
    item.is_file_of(".sql") && intake::size(&item.source) <= MAX_FIX_BYTES
}
