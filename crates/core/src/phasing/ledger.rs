//! Counted sets of phases. TrinityCore edits these in place, which is why history matters there.

use alloc::vec::Vec;

use crate::PhaseId;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct Entry {
    pub(super) phase: PhaseId,
    pub(super) count: u32,
    /// The area check whose conditions the server remembers for this phase: the last to add it.
    pub(super) check: Option<usize>,
}

impl Entry {
    pub(super) fn once(phase: PhaseId, check: Option<usize>) -> Self {
        Self {
            phase,
            count: 1,
            check,
        }
    }
}

/// Entries in the order first added.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(super) struct Ledger(Vec<Entry>);

impl Ledger {
    pub(super) fn add(&mut self, entry: Entry) {
        match self.0.iter_mut().find(|held| held.phase == entry.phase) {
            Some(held) => {
                held.count = held.count.saturating_add(entry.count);
                held.check = entry.check.or(held.check);
            }
            None => self.0.push(entry),
        }
    }

    /// Takes one count away. Returns whether there was one.
    pub(super) fn release(&mut self, phase: PhaseId) -> bool {
        let Some(held) = self.0.iter_mut().find(|held| held.phase == phase) else {
            return false;
        };
        held.count -= 1;
        self.0.retain(|held| held.count > 0);
        true
    }

    pub(super) fn remove(&mut self, phase: PhaseId) {
        self.0.retain(|held| held.phase != phase);
    }

    pub(super) fn phases(&self) -> Vec<PhaseId> {
        self.0.iter().map(|held| held.phase).collect()
    }

    pub(super) fn ascending(&self) -> Vec<Entry> {
        let mut entries = self.0.clone();
        entries.sort_unstable_by_key(|held| held.phase);
        entries
    }
}
