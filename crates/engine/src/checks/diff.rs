//! Puts patches on the loaded tables, and tells what they changed.

use std::sync::Arc;

use phasescope_analysis::diff::{Differ, Difference};
use phasescope_core::{Rules, SharedGround};
use phasescope_files::Source;
use phasescope_import::{Load, PatchIssue, PatchIssueKind, TableChanges};

use super::problems;
use crate::api::{Diff, Failure, Progress, Remark, RemarkKind, RowChange, TableDiff, Update};
use crate::job::progress;
use crate::{Engine, Job, Project, Work};

const MAX_STEPS: usize = 300;
/// How many kinds of change are listed for a table, and how many keys for each.
const MAX_CHANGES: usize = 25;
const MAX_KEYS: usize = 3;

impl Engine {
    /// Applies `sources` to the tables as they were loaded, in place of any earlier patch, and keeps
    /// the player. With none, the patch comes off.
    pub fn patch(&self, sources: Vec<Source>) -> Work<Update> {
        let base = self
            .project()
            .unpatched
            .as_ref()
            .unwrap_or(self.project())
            .clone();
        let load = (!sources.is_empty()).then(|| base.loaded.patching(&sources));
        Work::running(PatchJob {
            base,
            sources,
            load,
        })
    }
}

struct PatchJob {
    base: Arc<Project>,
    sources: Vec<Source>,
    load: Option<Load>,
}

impl Job for PatchJob {
    type Answer = Update;

    fn step(&mut self, engine: &mut Engine) -> Option<Result<Update, Failure>> {
        let project = match &mut self.load {
            Some(load) => {
                let mut project = self.base.with_tables(load.step()?);
                project.sources.append(&mut self.sources);
                project.unpatched = Some(self.base.clone());
                Arc::new(project)
            }
            None => self.base.clone(),
        };
        let loaded = engine
            .project()
            .unpatched
            .as_ref()
            .unwrap_or(engine.project());
        if !Arc::ptr_eq(loaded, &self.base) {
            return Some(Err(Failure::new(
                "The sources changed while the patch was being applied.",
            )));
        }
        Some(engine.adopt(project, None))
    }

    fn progress(&self) -> Progress {
        let progress = self.load.as_ref().map(Load::progress).unwrap_or_default();
        Progress {
            task: progress.file,
            done: progress.done,
            total: progress.total,
        }
    }
}

pub(crate) struct DiffJob {
    before: Arc<Project>,
    after: Arc<Project>,
    rules: Rules,
    differ: Differ,
}

impl DiffJob {
    pub fn new(engine: &Engine) -> Result<Self, Failure> {
        let after = engine.project().clone();
        let before = after
            .unpatched
            .clone()
            .ok_or_else(|| Failure::new("No patch is applied."))?;
        let options = engine.session().realm().options();
        let ground: SharedGround = after.terrain.clone();
        let differ = Differ::new([before.realm(options), after.realm(options)], &ground);
        Ok(Self {
            before,
            after,
            rules: options.rules,
            differ,
        })
    }
}

impl Job for DiffJob {
    type Answer = Diff;

    fn step(&mut self, _: &mut Engine) -> Option<Result<Diff, Failure>> {
        let Difference {
            moves,
            mut steps,
            added,
            mended,
        } = self.differ.step()?;
        let (before, after) = (&self.before.loaded, &self.after.loaded);
        let mut statements: Vec<Remark> = after
            .patch_issues
            .iter()
            .filter(|issue| !issue.is_routine)
            .map(remark)
            .collect();
        // Sorted, since the issues of running a patch twice are listed after all the others.
        let file_number = |remark: &Remark| {
            after
                .report
                .files
                .iter()
                .rposition(|file| file.path == remark.file)
        };
        statements.sort_by_cached_key(|remark| (file_number(remark), remark.line));
        Some(Ok(Diff {
            rules: self.rules,
            statements,
            tables: before.changes(after).into_iter().map(table).collect(),
            moves,
            unlisted_steps: steps.drain(steps.len().min(MAX_STEPS)..).count(),
            steps,
            added: problems::group(after, added),
            mended: problems::group(before, mended),
        }))
    }

    fn progress(&self) -> Progress {
        progress(self.differ.progress())
    }
}

fn remark(issue: &PatchIssue) -> Remark {
    let kind = match issue.kind {
        PatchIssueKind::Fails => RemarkKind::Fails,
        PatchIssueKind::FailsInStrictMode => RemarkKind::Strict,
        PatchIssueKind::FailsIfRunTwice => RemarkKind::FailsTwice,
        PatchIssueKind::MatchesNoRow => RemarkKind::MatchesNothing,
        PatchIssueKind::DiffersWhenLive => RemarkKind::DiffersWhenLive,
        PatchIssueKind::NeverRuns => RemarkKind::NeverRuns,
    };
    Remark {
        kind,
        file: issue.file.clone(),
        line: issue.line,
        message: issue.message.clone(),
    }
}

fn table(
    TableChanges {
        table,
        inserted,
        changed,
        deleted,
        rows,
    }: TableChanges,
) -> TableDiff {
    let mut changes: Vec<RowChange> = Vec::new();
    for row in rows {
        let alike = changes
            .iter_mut()
            .find(|change| change.kind == row.kind && change.cells == row.cells);
        if let Some(change) = alike {
            change.rows += 1;
            change
                .keys
                .extend((change.rows <= MAX_KEYS).then(|| short(&row.key)));
        } else if changes.len() < MAX_CHANGES {
            changes.push(RowChange {
                kind: row.kind,
                rows: 1,
                keys: vec![short(&row.key)],
                cells: row.cells,
            });
        }
    }
    changes.sort_by_key(|change| std::cmp::Reverse(change.rows));
    TableDiff {
        table,
        inserted,
        changed,
        deleted,
        changes,
    }
}

/// Most of the ten columns in a condition's key are 0, and only hide the others.
fn short(key: &str) -> String {
    let mut columns: Vec<&str> = key.split(", ").collect();
    let is_long = columns.len() > 4;
    columns.retain(|column| !(is_long && column.ends_with(" = 0")));
    columns.join(", ")
}
