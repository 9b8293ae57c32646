//! What players would see differently in two versions of one world.

mod checkpoints;
mod findings;
mod moves;
mod occasions;
mod offers;
mod places;
mod portals;
mod scripts;
mod steps;
mod summary;

use std::sync::Arc;

pub use findings::Added;
use phasescope_core::{Realm, SharedGround};
use serde::{Deserialize, Serialize};
pub use summary::DiffStep;

use crate::lint::{Finding, Linter, Setup};
use crate::reachability::Reachability;
use crate::{Node, Text};

/// Before and after.
type Versions<'a> = [&'a Reachability; 2];

pub struct Difference {
    /// Spawns whose own rows changed.
    pub moves: Vec<Note>,
    /// Zone by zone, in the order of play.
    pub steps: Vec<DiffStep>,
    pub offers: Vec<Note>,
    pub portals: Vec<Note>,
    /// What may change for players and was not decided, and why.
    pub untold: Vec<Note>,
    /// Those that are not settled are among them.
    pub added: Vec<Added>,
    pub mended: Vec<Finding>,
}

/// A sentence, with all that it counts or cites.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Note {
    pub text: Text,
    pub details: Vec<Node>,
    /// A player for whom it shows.
    pub setup: Option<Setup>,
}

impl Note {
    pub fn new(text: impl Into<Text>, details: impl IntoIterator<Item = Node>) -> Self {
        Self {
            text: text.into().capitalised(),
            details: details.into_iter().collect(),
            setup: None,
        }
    }
}

/// A comparison of two worlds, in steps.
pub struct Differ {
    linters: [Linter; 2],
    /// Of those that are done.
    findings: Vec<Vec<Finding>>,
    /// Once both worlds are linted.
    places: Option<places::Places>,
    found: steps::Found,
}

impl Differ {
    pub fn new(realms: [Arc<Realm>; 2], ground: &SharedGround) -> Self {
        let linter = |side: usize| {
            Linter::new(realms[side].clone(), ground.clone()).beside(realms[1 - side].clone())
        };
        Self {
            linters: [0, 1].map(linter),
            findings: Vec::new(),
            places: None,
            found: steps::Found::default(),
        }
    }

    /// Works for a few milliseconds, and gives the result after the last step.
    pub fn step(&mut self) -> Option<Difference> {
        if let Some(linter) = self.linters.get_mut(self.findings.len()) {
            self.findings.extend(linter.step());
            return None;
        }
        let versions = self.linters.each_ref().map(Linter::reachability);
        let places = self
            .places
            .get_or_insert_with(|| places::Places::new(versions));
        if !places.is_done() {
            if let Some(place) = places.next(versions) {
                steps::compare(versions, &place, &mut self.found);
            }
            return None;
        }
        let found = std::mem::take(&mut self.found);
        let (added, mended) = findings::compare(versions, [&self.findings[0], &self.findings[1]]);
        Some(Difference {
            moves: moves::moves(versions),
            untold: [summary::untold(versions, &found), scripts::untold(versions)].concat(),
            steps: summary::merge(versions, found.diffs),
            offers: offers::compare(versions),
            portals: portals::compare(versions),
            added,
            mended,
        })
    }

    /// What it is doing, and how far it is, from 0 to 1.
    pub fn progress(&self) -> (String, f32) {
        let comparing = ("Comparing what players see".to_owned(), 0.5);
        let (task, done) = self
            .linters
            .get(self.findings.len())
            .map_or(comparing, Linter::progress);
        (task, (self.findings.len() as f32 + done) / 3.0)
    }
}
