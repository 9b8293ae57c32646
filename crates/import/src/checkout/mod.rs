//! A core's repository as a source: its SQL runs as its updater would run it on a new database.

mod find;
mod layout;
mod ledger;
mod updates;

use std::sync::Arc;

use find::Root;
use layout::{Base, Updater};
pub(crate) use ledger::Ledger;
use updates::Checkout;

use crate::catalog::is_whole;
use crate::input::Input;
use crate::loaded::{Loaded, Makings};
use crate::replay::Replay;
use crate::report::{FileReport, FileRole, Report, WarningKind};

/// The checkouts among a load's sources.
#[derive(Clone, Default)]
pub(crate) struct Checkouts {
    all: Vec<Checkout>,
}

/// What a checkout's updater takes a file for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Part {
    /// It runs on an empty database only.
    Base,
    Update {
        /// Whether a database that has run it does so again once it is edited.
        is_reapplied: bool,
    },
    /// It runs once its pull request is merged, which moves it.
    Unmerged,
    /// It is not run, though it looks meant for the world database.
    Stray,
    /// It is for another database, or of the past.
    Elsewhere,
}

impl Checkouts {
    /// Puts the files of any checkouts among one source's sorted `inputs` in their updater's order.
    pub fn arrange(&mut self, source: &str, inputs: &mut Vec<Arc<Input>>) {
        let mut ordered = Vec::new();
        for root in Root::all(source, inputs) {
            let mut checkout = Checkout::new(root, source, inputs);
            checkout.plan(&Ledger::default());
            ordered.extend_from_slice(&checkout.base);
            ordered.extend(checkout.updates.iter().map(|(input, _)| input.clone()));
            self.all.push(checkout);
        }
        let dumps = inputs.iter().take_while(|input| is_dump(input)).count();
        inputs.splice(dumps..dumps, ordered);
    }

    /// Lets dumps that were given after a checkout be the base that it lacks.
    pub fn find_bases(&self, inputs: &mut [Arc<Input>]) {
        let lacks_base = |checkout: &&Checkout| {
            matches!(checkout.root.layout.base, Base::Download(_)) && checkout.base.is_empty()
        };
        for checkout in self.all.iter().filter(lacks_base) {
            let is_own = |input: &Arc<Input>| checkout.state(input).is_some();
            let is_base = |input: &Arc<Input>| is_dump(input) && !is_own(input);
            if let Some(start) = inputs.iter().position(is_own)
                && !inputs[..start].iter().any(is_base)
            {
                inputs[start..].sort_by_cached_key(|input| !is_base(input));
            }
        }
        // The installer goes back and forth between two repositories.
        let stage = |input: &Arc<Input>| {
            self.all
                .iter()
                .find_map(|own| updates::stage(&own.root, input))
        };
        let staged = Vec::from_iter((0..inputs.len()).filter(|&at| stage(&inputs[at]).is_some()));
        let mut files = Vec::from_iter(staged.iter().map(|&at| inputs[at].clone()));
        files.sort_by_cached_key(stage);
        staged
            .into_iter()
            .zip(files)
            .for_each(|(at, file)| inputs[at] = file);
    }

    /// Once a checkout's base has run, lets its `updates_include` choose the files that follow.
    pub fn settle(makings: &mut Makings) {
        let (inputs, replay) = (&mut makings.inputs, &mut makings.replay);
        let unsettled = makings.checkouts.all.iter_mut();
        for checkout in unsettled.filter(|checkout| !checkout.is_settled) {
            let done = replay.files.len();
            let place = |file| inputs.iter().position(|input| Arc::ptr_eq(input, file));
            let start = match (checkout.updates.first(), checkout.base.last()) {
                (Some((first, _)), _) => place(first),
                (None, Some(last)) => place(last).map(|last| last + 1),
                (None, None) => Some(inputs.len()),
            };
            let Some(start) = start.filter(|&start| start <= done) else {
                continue;
            };
            checkout.follows_a_world = match checkout.base.first().and_then(place) {
                Some(first) => replay.files[first].role == FileRole::AlreadyApplied,
                None => replay.files[..start].iter().any(writes_spawns),
            };
            checkout.is_settled = true;
            if checkout.root.layout.updater == Updater::Installer {
                continue;
            }
            let (planned, past) = (
                start..start + checkout.updates.len(),
                inputs[..done].to_vec(),
            );
            checkout.plan(&replay.ledger);
            let files = checkout.updates.iter().map(|(input, _)| input.clone());
            inputs.splice(planned, files);
            // A load that resumed may have run other files already.
            if !(past.iter().map(Arc::as_ptr)).eq(inputs.iter().take(done).map(Arc::as_ptr)) {
                (*replay, makings.checkpoints) = Default::default();
            }
        }
    }

    /// Whether the database holds what this file would put in. `None` outside any checkout.
    pub fn has_applied(
        &self,
        input: &Arc<Input>,
        replay: &Replay,
        report: &mut FileReport,
    ) -> Option<bool> {
        self.all.iter().find_map(|checkout| {
            if let Some(at) = (checkout.base.iter()).position(|base| Arc::ptr_eq(base, input)) {
                // `DBUpdater::Populate` leaves a database that has tables alone.
                return Some(match at {
                    0 => is_a_world(replay),
                    _ => replay.files.last()?.role == FileRole::AlreadyApplied,
                });
            }
            let state = checkout.state(input)?;
            if let Some(other) = checkout.namesake(input) {
                let message = format!(
                    "The updater stops before it runs anything, since {} has the same name",
                    other.path
                );
                report.warn(WarningKind::Failed, None, message);
            }
            Some(checkout.has_applied(replay, input, state))
        })
    }

    pub fn add_to(&self, report: &mut Report) {
        (report.files).extend(self.all.iter().flat_map(Checkout::reports));
    }
}

impl Loaded {
    /// `None` for a file outside any checkout.
    pub fn part(&self, path: &str) -> Option<Part> {
        self.makings.checkouts.all.iter().find_map(|checkout| {
            let is_reapplied = !matches!(checkout.root.layout.updater, Updater::Migrator { .. });
            if checkout.base.iter().any(|input| input.path == path) {
                return Some(Part::Base);
            }
            if checkout.updates.iter().any(|(input, _)| input.path == path) {
                return Some(Part::Update { is_reapplied });
            }
            let (_, is_stray) = checkout.passed_over().find(|(file, _)| file.path == path)?;
            Some(match is_stray {
                _ if checkout.is_unmerged(path) => Part::Unmerged,
                true => Part::Stray,
                false => Part::Elsewhere,
            })
        })
    }
}

fn is_dump(input: &Input) -> bool {
    matches!(input.role, FileRole::Dump | FileRole::Database)
}

fn writes_spawns(file: &FileReport) -> bool {
    let is_of_spawns = |(table, _): &(String, u64)| table.eq_ignore_ascii_case("creature");
    file.role != FileRole::Csv && file.rows.iter().any(is_of_spawns)
}

/// A live database gives only the tables that are used, but its ledger is among them.
fn is_a_world(replay: &Replay) -> bool {
    let has_ledger = !replay.ledger.is_empty() || replay.database.table("db_version").is_some();
    is_whole(&replay.database) || has_ledger && replay.files.iter().any(writes_spawns)
}
