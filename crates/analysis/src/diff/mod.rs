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
use crate::resumable::pieces_per_step;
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
    findings: [Option<Vec<Finding>>; 2],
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
            findings: [None, None],
            places: None,
            found: steps::Found::default(),
        }
    }

    /// Works for a few milliseconds, and gives the result after the last step.
    pub fn step(&mut self) -> Option<Difference> {
        let [Some(before), Some(after)] = &self.findings else {
            self.lint();
            return None;
        };
        let versions = self.linters.each_ref().map(Linter::reachability);
        let places = self
            .places
            .get_or_insert_with(|| places::Places::new(versions));
        let regions = places.take(pieces_per_step());
        if !regions.is_empty() {
            let looked_at =
                phasescope_parallel::map(regions, |region| places.look_at(versions, region));
            for place in looked_at.into_iter().flatten() {
                steps::compare(versions, &place, &mut self.found);
            }
            return None;
        }
        let found = std::mem::take(&mut self.found);
        let (moves, ((added, mended), scripts, offers, portals)) = phasescope_parallel::both(
            || moves::moves(versions),
            || {
                (
                    findings::compare(versions, [before, after]),
                    scripts::untold(versions),
                    offers::compare(versions),
                    portals::compare(versions),
                )
            },
        );
        Some(Difference {
            moves,
            untold: [summary::untold(versions, &found), scripts].concat(),
            steps: summary::merge(versions, found.diffs),
            offers,
            portals,
            added,
            mended,
        })
    }

    fn lint(&mut self) {
        let is_surveyed = self.linters.iter().all(Linter::is_surveyed);
        let sides = self.linters.iter_mut().zip(&mut self.findings);
        let open = sides.filter(|(_, findings)| findings.is_none());
        let step = |(linter, findings): (&mut Linter, &mut Option<_>)| *findings = linter.step();
        match is_surveyed {
            true => _ = phasescope_parallel::map(open, step),
            // In turns, so that the second finds the first one's tiles still in memory.
            false => open.for_each(step),
        }
    }

    /// What it is doing, and how far it is, from 0 to 1.
    pub fn progress(&self) -> (String, f32) {
        match self.findings[1] {
            Some(_) => ("Comparing what players see".to_owned(), 0.9),
            None => {
                let (task, done) = self.linters[1].progress();
                (task, done * 0.9)
            }
        }
    }
}
