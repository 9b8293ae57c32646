//! Tells new findings from those that were there before.

use std::collections::BTreeMap;

use super::{Code, Finding, Ids, Severity};

/// Findings by code and subject, which stay the same when rows move to other lines.
#[derive(Debug, Clone, Default)]
pub struct Known(BTreeMap<(Code, Ids), Vec<Severity>>);

impl Known {
    pub fn add(&mut self, code: Code, subject: Ids, severity: Severity) {
        self.0.entry((code, subject)).or_default().push(severity);
    }

    /// Strikes out one that stands for `finding`, and returns whether there was one. A warning
    /// does not stand for an error.
    pub fn claim(&mut self, finding: &Finding) -> bool {
        let known = self.0.entry((finding.code, finding.subject)).or_default();
        let fitting = known
            .iter()
            .enumerate()
            .filter(|(_, known)| **known <= finding.severity);
        let mildest = fitting.max_by_key(|(_, known)| **known).map(|(at, _)| at);
        mildest.map(|at| known.swap_remove(at)).is_some()
    }

    /// How many are not struck out.
    pub fn unclaimed(&self) -> usize {
        self.0.values().map(Vec::len).sum()
    }
}
