//! A hotfix database has a `creature` table too, for Creature.db2. It must not displace the world's.

use phasescope_sql::{Statement, Table};

use crate::replay::{History, Replay};
use crate::report::FileReport;

const NAME: &str = "creature";

/// The world's table as it was before a file dropped it, and the line that did.
#[derive(Default)]
pub(crate) struct Namesake(Option<(Table, History, u32)>);

fn holds_spawns(table: &Table) -> bool {
    let has = |column| table.schema().column(column).is_some();
    has("guid") || has("map") || !has("ID") || !has("VerifiedBuild")
}

impl Namesake {
    pub fn before(&mut self, replay: &mut Replay, statement: &Statement<'_>) {
        let text = statement.text.trim_ascii();
        let is_drop = text
            .get(..4)
            .is_some_and(|verb| verb.eq_ignore_ascii_case(b"DROP"));
        let mut words = text
            .rsplit(|byte| b" `.".contains(byte))
            .filter(|word| !word.is_empty());
        if is_drop
            && words
                .next()
                .is_some_and(|word| word.eq_ignore_ascii_case(NAME.as_bytes()))
            && let Some(table) = replay
                .database
                .table(NAME)
                .filter(|table| holds_spawns(table))
                .cloned()
        {
            self.0 = Some((table, replay.history(NAME).clone(), statement.line));
        }
    }

    /// At the end of the file.
    pub fn restore(&mut self, replay: &mut Replay, report: &mut FileReport) {
        if let Some((table, history, line)) = self.0.take()
            && replay
                .database
                .table(NAME)
                .is_some_and(|table| !holds_spawns(table))
        {
            replay.database.put(table);
            *replay.history(NAME) = history;
            report.warnings.retain(|warning| warning.line != Some(line));
            report.rows.retain(|(name, _)| name != NAME);
        }
    }
}
