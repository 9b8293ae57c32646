//! Leads each finding that a patch adds back to the patch's own lines.

use std::collections::HashMap;

use phasescope_analysis::Node;
use phasescope_analysis::diff::Added;
use phasescope_core::world::{Citation, Provenance};
use phasescope_import::{ChangeKind, RowChange, TableChanges};

use crate::api::Finding;

/// How many changed rows a finding cites.
const CITED: usize = 4;

pub(super) struct Blame<'a> {
    /// Before and after.
    provenance: [&'a Provenance; 2],
    /// By version, table and row.
    rows: HashMap<(usize, &'a str, u32), &'a RowChange>,
}

impl<'a> Blame<'a> {
    pub fn new(provenance: [&'a Provenance; 2], tables: &'a [TableChanges]) -> Self {
        let keyed = |row: &'a RowChange| {
            (
                (
                    usize::from(row.kind != ChangeKind::Deleted),
                    &*row.citation.table,
                    row.citation.row,
                ),
                row,
            )
        };
        Self {
            provenance,
            rows: tables
                .iter()
                .flat_map(|table| &table.rows)
                .map(keyed)
                .collect(),
        }
    }

    /// Puts the changed rows among its grounds first in its evidence, where an annotation looks.
    pub fn assign(
        &self,
        Added {
            mut finding,
            grounds,
        }: Added,
    ) -> Finding {
        let cited = finding.rows().into_iter().cloned().map(|row| (1, row));
        let grounds = [1, 0].into_iter().flat_map(|side| {
            grounds[side]
                .iter()
                .map(move |&origin| (side, self.provenance[side].cite(origin)))
        });
        let mut rows: Vec<Citation> = Vec::new();
        for (side, row) in cited.chain(grounds) {
            if let Some(change) = self.rows.get(&(side, &*row.table, row.row)) {
                let mut row = change.citation.clone();
                if change.kind == ChangeKind::Deleted && change.statement.is_some() {
                    row.changed.clone_from(&change.statement);
                }
                if rows.len() < CITED && !rows.contains(&row) {
                    rows.push(row);
                }
            }
        }
        if !rows.is_empty() {
            finding.evidence.insert(
                0,
                Node {
                    rows,
                    ..Node::fact("What the patch writes or deletes")
                },
            );
        }
        finding
    }
}
