//! What players would see differently in two versions of one world.

mod moments;
mod moves;
mod steps;

use std::collections::BTreeSet;
use std::sync::Arc;

use phasescope_core::{Realm, SharedGround};
pub use steps::Step;

use crate::Text;
use crate::atlas::Place;
use crate::lint::{Finding, Known, Linter};

pub struct Difference {
    /// Spawns whose own phases changed.
    pub moves: Vec<Text>,
    /// Zone by zone, in the order of play.
    pub steps: Vec<Step>,
    pub added: Vec<Finding>,
    pub mended: Vec<Finding>,
}

/// A comparison of two worlds, in steps.
pub struct Differ {
    /// Before and after.
    linters: [Linter; 2],
    /// Of those that are done.
    findings: Vec<Vec<Finding>>,
    /// Those that are still to be compared, once both worlds are linted.
    places: Option<Vec<Place>>,
    steps: Vec<steps::Draft>,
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
            steps: Vec::new(),
        }
    }

    /// Works for a few milliseconds, and gives the result after the last step.
    pub fn step(&mut self) -> Option<Difference> {
        if let Some(linter) = self.linters.get_mut(self.findings.len()) {
            self.findings.extend(linter.step());
            return None;
        }
        let atlases = self.linters.each_ref().map(Linter::atlas);
        let places = self.places.get_or_insert_with(|| {
            let places: BTreeSet<Place> = atlases.into_iter().flat_map(steps::places).collect();
            places.into_iter().rev().collect()
        });
        if let Some(place) = places.pop() {
            self.steps.extend(steps::compare(atlases, place));
            return None;
        }
        let (before, after) = (&self.findings[0], &self.findings[1]);
        Some(Difference {
            moves: moves::moves(atlases),
            steps: steps::merge(atlases, std::mem::take(&mut self.steps)),
            added: lacking(after, before),
            mended: lacking(before, after),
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

/// Those of `findings` that are not among `others`.
fn lacking(findings: &[Finding], others: &[Finding]) -> Vec<Finding> {
    let mut known = Known::default();
    others
        .iter()
        .for_each(|other| known.add(other.code, other.subject, other.severity));
    findings
        .iter()
        .filter(|finding| !known.claim(finding))
        .cloned()
        .collect()
}
