//! Evaluates lists of `conditions` rows, keeping each row's result as evidence.

use alloc::vec::Vec;

use crate::{MapId, PhaseId, Player, Realm, Test, Truth};

/// How many rows one list may visit through references. Real lists visit a few dozen; a cycle,
/// which hangs the server, visits no end of them.
const MAX_VISITS: usize = 2048;
/// How deeply references may nest.
const MAX_DEPTH: usize = 32;

/// The phases and terrain that a player holds while a list is evaluated.
#[derive(Debug, Clone, Copy, Default)]
#[non_exhaustive]
pub struct Holding<'a> {
    /// Phases certainly held.
    pub phases: &'a [PhaseId],
    /// Whether others may be held too.
    pub maybe_more: bool,
    /// Each terrain swap of the map, and whether it is active.
    pub swaps: &'a [(MapId, Truth)],
}

/// One evaluation of a list.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Trace {
    /// Whether the list passes.
    pub truth: Truth,
    /// Its rows, by else group.
    pub rows: Vec<RowTrace>,
}

/// One row's part in a [`Trace`].
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct RowTrace {
    /// An index into [`World::conditions`](crate::World::conditions).
    pub row: usize,
    /// Whether it passes, negation included.
    pub truth: Truth,
    /// For a reference, that list's evaluation. `None` if it is missing or never ends.
    pub referred: Option<Trace>,
}

impl Realm {
    /// Evaluates rows of `conditions`, as [`Realm::conditions`] lists them.
    pub fn evaluate(&self, list: &[usize], player: &Player, holding: Holding<'_>) -> Trace {
        Evaluation {
            realm: self,
            player,
            holding,
            visits: 0,
            open: Vec::new(),
        }
        .list(list)
    }
}

struct Evaluation<'a> {
    realm: &'a Realm,
    player: &'a Player,
    holding: Holding<'a>,
    visits: usize,
    /// The reference lists being evaluated, outermost first.
    open: Vec<i32>,
}

impl Evaluation<'_> {
    fn list(&mut self, list: &[usize]) -> Trace {
        let rows: Vec<RowTrace> = list.iter().map(|&row| self.row(row)).collect();
        let group = |trace: &RowTrace| self.realm.world().conditions[trace.row].else_group;
        let groups = rows.chunk_by(|a, b| group(a) == group(b));
        let passes = Truth::any(groups.map(|rows| Truth::all(rows.iter().map(|row| row.truth))));
        Trace {
            truth: passes | rows.is_empty().into(),
            rows,
        }
    }

    fn row(&mut self, row: usize) -> RowTrace {
        self.visits += 1;
        let condition = &self.realm.world().conditions[row];
        let test = self.realm.test(condition);
        if let Test::Reference(list) = test {
            let (truth, referred) = self.reference(list);
            let dialect = &self.realm.behaviour().conditions;
            let is_negated = condition.negative && dialect.negates_references && referred.is_some();
            let truth = if is_negated { !truth } else { truth };
            return RowTrace {
                row,
                truth,
                referred,
            };
        }
        let holds = self.realm.holds(test, self.player, self.holding);
        let mut truth = if condition.negative { !holds } else { holds };
        if condition.scripted && self.realm.behaviour().conditions.is_full {
            truth = truth & Truth::Unknown;
        }
        if self.realm.is_unread(condition.origin) {
            truth = Truth::Unknown;
        }
        RowTrace {
            row,
            truth,
            referred: None,
        }
    }

    fn reference(&mut self, list: i32) -> (Truth, Option<Trace>) {
        let rows = self.realm.conditions(crate::Gated::Reference(list));
        if rows.is_empty() {
            return ((!self.realm.behaviour().conditions.is_tree).into(), None);
        }
        if self.open.contains(&list) || self.open.len() >= MAX_DEPTH || self.visits > MAX_VISITS {
            return (Truth::Unknown, None);
        }
        self.open.push(list);
        let trace = self.list(rows);
        self.open.pop();
        (trace.truth, Some(trace))
    }
}
