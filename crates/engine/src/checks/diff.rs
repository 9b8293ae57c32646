//! Puts patches on the loaded tables, and tells what they changed.

use std::collections::HashMap;
use std::sync::Arc;

use phasescope_analysis::diff::{Differ, Difference};
use phasescope_core::{Rules, SharedGround};
use phasescope_files::Source;
use phasescope_import::{Load, PatchIssue, PatchIssueKind, TableChanges};

use super::blame::Blame;
use super::{problems, untold};
use crate::api::{Diff, Failure, Progress, Remark, RemarkKind, RowChange, TableDiff, Update};
use crate::job::progress;
use crate::{Engine, Job, Project, Work};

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
        super::require_rules(engine.session().realm())?;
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
            steps,
            offers,
            portals,
            mut untold,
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
        let tables = before.changes(after);
        let blame = Blame::new(
            [before, after].map(|loaded| &loaded.world.provenance),
            &tables,
        );
        let added = added.into_iter().map(|added| blame.assign(added));
        let (unsettled, added): (Vec<_>, _) =
            added.partition(|finding| finding.settled_by.is_some());
        untold.extend(untold::of_tables(&tables));
        untold.extend(untold::of_statements(&statements));
        untold.extend(untold::unsettled(&unsettled));
        Some(Ok(Diff {
            rules: self.rules,
            statements,
            tables: tables.into_iter().map(table).collect(),
            moves,
            steps,
            offers,
            portals,
            untold,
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
        PatchIssueKind::PassedOver => RemarkKind::PassedOver,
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
    let (mut changes, mut places): (Vec<RowChange>, _) = (Vec::new(), HashMap::new());
    for row in rows {
        let at = *places
            .entry((row.kind, row.cells.clone()))
            .or_insert(changes.len());
        if at == changes.len() {
            changes.push(RowChange {
                kind: row.kind,
                rows: 0,
                keys: Vec::new(),
                lines: Vec::new(),
                cells: row.cells,
            });
        }
        changes[at].rows += 1;
        changes[at].keys.push(short(&row.key));
        let line = row.line.map(|at| format!("{}:{}", at.file, at.line));
        changes[at].lines.push(line);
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
