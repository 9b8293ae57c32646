//! Faults in the data, found before players find them.

mod coverage;
mod crowds;
mod cycles;
mod doors;
mod doubts;
mod dropped;
mod duplicates;
mod endings;
mod evidence;
mod fellows;
mod finding;
mod gaps;
mod gates;
mod groups;
mod known;
mod mismatch;
mod missing;
mod names;
mod paths;
mod quests;
mod relog;
mod stacks;
mod stranded;
mod teleports;
mod unseen;
mod ways;

use std::collections::VecDeque;
use std::sync::Arc;

pub use coverage::unchecked;
pub(crate) use doubts::Hidden;
pub use finding::{Code, Edit, Finding, Ids, Setup, Severity};
pub use known::Known;
pub(crate) use missing::unspawned;
pub(crate) use names::Vocabulary;
use phasescope_core::world::Origin;
use phasescope_core::{Realm, SharedGround};

use crate::reachability::Reachability;
use crate::resumable::pieces_per_step;
use crate::{Node, Text};

/// How many rows of one kind a finding cites.
const CITED: usize = 12;

/// A few milliseconds of one check.
type Task = Box<dyn FnOnce(&Reachability) -> Vec<Finding> + Send>;

/// Cuts one check into tasks.
type Plan = fn(&Reachability) -> Vec<Task>;

/// Each check, with what the user is told that it looks at.
const CHECKS: [(&str, Plan); 17] = [
    ("references", cycles::tasks),
    ("conditions", gates::tasks),
    ("dropped rows", dropped::tasks),
    ("quests", quests::tasks),
    ("quest steps", relog::tasks),
    ("story phases", endings::tasks),
    ("neighbouring areas", gaps::tasks),
    ("phases", stranded::tasks),
    ("unseen spawns", unseen::tasks),
    ("paths", paths::tasks),
    ("packs", fellows::tasks),
    ("copies", stacks::tasks),
    ("phase groups", groups::tasks),
    ("characters", duplicates::tasks),
    ("teleports", teleports::tasks),
    ("entrances and exits", doors::tasks),
    ("client tables", mismatch::tasks),
];

/// A run of every check, in steps.
pub struct Linter {
    reach: Reachability,
    is_surveyed: bool,
    /// How many of the checks have begun.
    begun: usize,
    tasks: VecDeque<Task>,
    findings: Vec<Finding>,
}

impl Linter {
    pub fn new(realm: Arc<Realm>, ground: SharedGround) -> Self {
        Self {
            reach: Reachability::new(realm, ground),
            is_surveyed: false,
            begun: 0,
            tasks: VecDeque::new(),
            findings: Vec::new(),
        }
    }

    pub fn realm(&self) -> &Realm {
        &self.reach.realm
    }

    /// Works for a few milliseconds, and gives the findings after the last step, errors first. Those
    /// that have [`Finding::settled_by`] are among them.
    pub fn step(&mut self) -> Option<Vec<Finding>> {
        if !self.is_surveyed {
            self.is_surveyed = self.reach.survey();
        } else if self.tasks.len() < pieces_per_step() && self.begun < CHECKS.len() {
            let checks = CHECKS[self.begun..]
                .iter()
                .take(phasescope_parallel::cores());
            for tasks in phasescope_parallel::map(checks, |(_, plan)| plan(&self.reach)) {
                self.tasks.extend(tasks);
                self.begun += 1;
            }
        } else if !self.tasks.is_empty() {
            let tasks = self.tasks.drain(..pieces_per_step().min(self.tasks.len()));
            let found = phasescope_parallel::map(tasks, |task| task(&self.reach));
            self.findings.extend(found.into_iter().flatten());
        } else {
            self.findings
                .sort_by_key(|finding| (finding.severity, finding.code, finding.subject));
            return Some(std::mem::take(&mut self.findings));
        }
        None
    }

    /// What it is doing, and how far it is, from 0 to 1.
    pub fn progress(&self) -> (String, f32) {
        let (placed, spawns) = self.reach.surveyed();
        let done = placed as f32 / spawns.max(1) as f32 + self.begun as f32 / CHECKS.len() as f32;
        let task = match self.begun.checked_sub(1) {
            Some(check) => format!("Checking {}", CHECKS[check].0),
            None => "Finding the area of each spawn".to_owned(),
        };
        (task, done / 2.0)
    }

    /// Gives spawns the areas that a linter of `peer` does, so that the two can be compared.
    pub(crate) fn beside(mut self, peer: Arc<Realm>) -> Self {
        self.reach.peer = Some(peer);
        self
    }

    pub(crate) fn is_surveyed(&self) -> bool {
        self.is_surveyed
    }

    pub(crate) fn reachability(&self) -> &Reachability {
        &self.reach
    }
}

/// One task for each `size` items.
fn batches<Item: Clone + Send + 'static, Found: IntoIterator<Item = Finding> + 'static>(
    items: impl IntoIterator<Item = Item>,
    size: usize,
    check: fn(&Reachability, Item) -> Found,
) -> Vec<Task> {
    let items: Vec<Item> = items.into_iter().collect();
    let task = |batch: Vec<Item>| -> Task {
        Box::new(move |reach| {
            batch
                .into_iter()
                .flat_map(|item| check(reach, item))
                .collect()
        })
    };
    items.chunks(size).map(<[Item]>::to_vec).map(task).collect()
}

/// A check that is quick enough to be one task.
fn at_once(check: fn(&Reachability) -> Vec<Finding>) -> Vec<Task> {
    vec![Box::new(check)]
}

/// A fact, over the first of the rows behind it.
fn cite(realm: &Realm, text: impl Into<Text>, origins: impl IntoIterator<Item = Origin>) -> Node {
    Node::fact(text).citing(realm, origins.into_iter().take(CITED))
}

/// Up to [`CITED`] spawns by name, under `heading`.
fn spawn_nodes(realm: &Realm, heading: impl Into<Text>, rows: &[u32]) -> Node {
    let spawns = rows.iter().take(CITED).map(|&row| realm.spawn_at(row));
    let nodes = spawns.map(|spawn| cite(realm, crate::text!(realm; spawn.id), [spawn.origin]));
    let rest = (rows.len() > CITED)
        .then(|| Node::fact(format!("And {} more", crate::grouped(rows.len() - CITED))));
    Node::fact(heading).with(nodes).with(rest)
}
