//! A file of the findings that a project has accepted, so that its CI fails only on new ones.

use std::fmt::Write;

use phasescope_analysis::lint::Known;
use serde::Deserialize;

use crate::api::{Code, Failure, Ids, Lint, Severity};
use crate::stored::Stored;

const VERSION: u32 = 1;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Baseline {
    #[serde(rename = "version")]
    _version: u32,
    #[serde(default)]
    known: Vec<Entry>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Entry {
    code: Code,
    severity: Severity,
    #[serde(default)]
    subject: Ids,
}

impl Baseline {
    /// `name` is for messages.
    pub fn read(name: &str, bytes: &[u8]) -> Result<Self, Failure> {
        Stored::decode(name, bytes)?.parse(VERSION)
    }

    /// The file that accepts all of `lint`: one sorted line a finding, so that it merges well.
    pub fn write(lint: &Lint) -> String {
        let findings = lint.problems.iter().flat_map(|problem| &problem.findings);
        let mut keys: Vec<_> = findings
            .map(|(finding, _)| (finding.code.name(), finding.subject, finding.severity))
            .collect();
        keys.sort_unstable();
        let mut text = format!(
            "# Findings that `phasescope lint --baseline` passes over.\nversion = {VERSION}\nknown = [\n"
        );
        for (code, subject, severity) in keys {
            let ids: Vec<String> = subject
                .pairs()
                .map(|(key, id)| format!(" {key} = {id}"))
                .collect();
            let ids = ids.join(",");
            let _ = writeln!(
                text,
                "  {{ code = \"{code}\", severity = \"{severity}\", subject = {{{ids} }} }},"
            );
        }
        text + "]\n"
    }

    /// Takes the known findings out of `lint`. Returns how many that were, and how many are gone.
    pub fn apply(&self, lint: &mut Lint) -> (usize, usize) {
        let mut known = Known::default();
        self.known
            .iter()
            .for_each(|entry| known.add(entry.code, entry.subject, entry.severity));
        lint.problems.retain_mut(|problem| {
            problem
                .findings
                .retain(|(finding, _)| !known.claim(finding));
            !problem.findings.is_empty()
        });
        (self.known.len() - known.unclaimed(), known.unclaimed())
    }
}
