//! What players would see differently in two versions of one world.

mod checkpoints;
mod moves;
mod steps;

use std::collections::BTreeSet;
use std::sync::Arc;

use phasescope_core::{Realm, SharedGround};
pub use steps::DiffStep;

use crate::Text;
use crate::lint::{Finding, Known, Linter};
use crate::reachability::Region;

pub struct Difference {
    /// Spawns whose own phases changed.
    pub moves: Vec<Text>,
    /// Zone by zone, in the order of play.
    pub steps: Vec<DiffStep>,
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
    regions: Option<Vec<Region>>,
    steps: Vec<steps::RegionDiff>,
}

impl Differ {
    pub fn new(realms: [Arc<Realm>; 2], ground: &SharedGround) -> Self {
        let linter = |side: usize| {
            Linter::new(realms[side].clone(), ground.clone()).beside(realms[1 - side].clone())
        };
        Self {
            linters: [0, 1].map(linter),
            findings: Vec::new(),
            regions: None,
            steps: Vec::new(),
        }
    }

    /// Works for a few milliseconds, and gives the result after the last step.
    pub fn step(&mut self) -> Option<Difference> {
        if let Some(linter) = self.linters.get_mut(self.findings.len()) {
            self.findings.extend(linter.step());
            return None;
        }
        let versions = self.linters.each_ref().map(Linter::reachability);
        let regions = self.regions.get_or_insert_with(|| {
            let regions: BTreeSet<Region> = versions.into_iter().flat_map(steps::regions).collect();
            regions.into_iter().rev().collect()
        });
        if let Some(region) = regions.pop() {
            self.steps.extend(steps::compare(versions, region));
            return None;
        }
        let (before, after) = (&self.findings[0], &self.findings[1]);
        Some(Difference {
            moves: moves::moves(versions),
            steps: steps::merge(versions, std::mem::take(&mut self.steps)),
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
