//! Reviews a later state of the loaded files as if it were a patch.
//!
//! The world that is shown is that of a new database. One that is kept up to date only runs the
//! files that are new or edited, on top of the old ones, so that is tried too.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use phasescope_analysis::counted;
use phasescope_files::{Source, SourceFile, is_game_file};
use phasescope_import::{
    FileReport, FileRole, Load, Loaded, Part, PatchIssue, PatchIssueKind, TableChanges, Warning,
    WarningKind, is_table_file,
};

use crate::api::{Failure, Progress, Update};
use crate::{Engine, Job, Loading, Project, Work};

/// How many files are each told that a live database ends up otherwise.
const MAX_SUSPECTS: usize = 10;

impl Engine {
    /// Moves to `sources` with `patches` on top, and keeps what is loaded now for a diff. A file
    /// that has not changed must be the same one as in the loaded sources.
    pub fn review(&self, sources: Vec<Source>, patches: Vec<Source>) -> Work<Update> {
        let before = self.project().clone();
        Work::running(ReviewJob {
            changes: changes(&before.sources, &sources),
            stage: Stage::New(Box::new(Loading::new(sources, &before))),
            before,
            patches,
        })
    }
}

struct Change {
    /// As it is now or, if it was deleted, as it was.
    file: SourceFile,
    kind: Kind,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Added,
    Edited,
    Deleted,
    /// Either end of a move that left the text as it was.
    Moved {
        is_new: bool,
    },
}

struct ReviewJob {
    before: Arc<Project>,
    changes: Vec<Change>,
    patches: Vec<Source>,
    stage: Stage,
}

enum Stage {
    New(Box<Loading>),
    Patched(Project, Box<Load>),
    Live(Project, Box<Load>),
}

impl Job for ReviewJob {
    type Answer = Update;

    fn step(&mut self, engine: &mut Engine) -> Option<Result<Update, Failure>> {
        self.stage = match &mut self.stage {
            Stage::New(loading) => {
                let after = loading.step()?;
                let is_unmerged =
                    |change: &&Change| after.loaded.part(&change.file.path) == Some(Part::Unmerged);
                let unmerged = self.changes.iter().filter(is_unmerged).map(Change::source);
                self.patches.splice(0..0, unmerged);
                if self.patches.is_empty() {
                    self.live(after)
                } else {
                    let load = after.loaded.patching(&self.patches);
                    Stage::Patched(after, Box::new(load))
                }
            }
            Stage::Patched(after, load) => {
                let after = after.with_tables(load.step()?);
                self.live(after)
            }
            Stage::Live(after, load) => {
                let live = load.step()?;
                let mut after = after.with_tables(after.loaded.clone());
                after.loaded.patch_issues = self.issues(&after.loaded, &live);
                let game_files = after.broken_since(&self.before).into_iter();
                let game_files = game_files.filter(|fault| is_game_file(&fault.file));
                (after.loaded.patch_issues).extend(game_files.filter_map(|fault| failure(&fault)));
                after.unpatched = Some(self.before.clone());
                return Some(engine.adopt(Arc::new(after), None));
            }
        };
        None
    }

    fn progress(&self) -> Progress {
        match &self.stage {
            Stage::New(loading) => loading.progress(),
            Stage::Patched(_, load) | Stage::Live(_, load) => {
                let progress = load.progress();
                Progress {
                    task: progress.file,
                    done: progress.done,
                    total: progress.total,
                }
            }
        }
    }
}

impl ReviewJob {
    /// Runs on the old world what an updater would now run, in its order.
    fn live(&self, after: Project) -> Stage {
        let changes = self.changes.iter();
        let changes: HashMap<_, _> = changes.map(|change| (&change.file.path, change)).collect();
        let rerun = |file: &FileReport| {
            let change = changes.get(&file.path)?;
            let runs = match (after.loaded.part(&file.path), change.kind) {
                _ if file.role == FileRole::AlreadyApplied => false,
                (Some(Part::Update { .. }) | None, Kind::Added) => true,
                (Some(Part::Update { is_reapplied }), Kind::Edited) => is_reapplied,
                (Some(Part::Update { is_reapplied }), Kind::Moved { .. }) => !is_reapplied,
                _ => false,
            };
            runs.then(|| change.source())
        };
        let files = after.loaded.report.files.iter().filter_map(rerun);
        let sources: Vec<Source> = files.chain(self.patches.iter().cloned()).collect();
        Stage::Live(after, Box::new(self.before.loaded.patching(&sources)))
    }

    fn issues(&self, after: &Loaded, live: &Loaded) -> Vec<PatchIssue> {
        let before = &self.before.loaded;
        let part = |change: &Change| {
            let path = &change.file.path;
            after.part(path).or_else(|| before.part(path))
        };
        // Outside a checkout, nothing says what becomes of an edit.
        let is_live_known = (self.changes.iter())
            .all(|change| change.kind == Kind::Added || part(change).is_some());
        let is_edited = |path: &str| {
            let mut changes = self.changes.iter();
            changes.any(|change| change.kind != Kind::Added && change.file.path == path)
        };

        let known: HashSet<_> = (before.report.warnings())
            .map(|warning| (&warning.file, &warning.message))
            .collect();
        let is_new = |warning: &&Warning| !known.contains(&(&warning.file, &warning.message));
        let warnings = after
            .report
            .warnings()
            .filter(|warning| !is_game_file(&warning.file));
        let mut issues = Vec::from_iter(warnings.filter(is_new).filter_map(failure));
        let failed: HashSet<_> = (issues.iter())
            .map(|issue| (issue.file.clone(), issue.line))
            .collect();
        for mut issue in live.patch_issues.iter().cloned() {
            match issue.kind {
                _ if failed.contains(&(issue.file.clone(), issue.line)) => continue,
                PatchIssueKind::Fails | PatchIssueKind::FailsInStrictMode if is_live_known => {
                    issue.message += ", on a database that has run the earlier files";
                }
                PatchIssueKind::Fails | PatchIssueKind::FailsInStrictMode => continue,
                PatchIssueKind::MatchesNoRow if !is_live_known || is_edited(&issue.file) => {
                    continue;
                }
                _ => {}
            }
            issues.push(issue);
        }

        for change in self.changes.iter().filter(|change| change.exists()) {
            if part(change) == Some(Part::Stray) {
                let message = "It is in no folder that the updater reads, or is not named *.sql";
                issues.push(change.issue(PatchIssueKind::NeverRuns, message.to_owned()));
            }
        }
        if is_live_known {
            issues.extend(self.drift(after, &after.changes(live)));
        }
        issues
    }

    /// Blames the rows in which a live database differs on the files that write to their tables.
    fn drift(&self, after: &Loaded, tables: &[TableChanges]) -> Vec<PatchIssue> {
        let reports = || {
            self.before
                .loaded
                .report
                .files
                .iter()
                .chain(&after.report.files)
        };
        let blame = |change: &Change| {
            let own = reports().filter(|file| file.path == change.file.path);
            let written: HashSet<_> = own
                .flat_map(|file| &file.rows)
                .map(|(name, _)| name)
                .collect();
            let table = tables.iter().find(|table| written.contains(&table.table))?;
            let reason = match (change.kind, after.part(&change.file.path)) {
                (_, Some(Part::Base)) => "A base file runs only on a new database",
                (Kind::Added, _) => "Its name sorts before files that have already run",
                (Kind::Deleted, _) => "Deleting a file does not undo it",
                (Kind::Moved { is_new: false }, _) => return None,
                (Kind::Moved { .. }, _) => "The move changes when it runs",
                (_, Some(Part::Update { is_reapplied: true })) => {
                    "An edited file runs again on top of its old text and of later files"
                }
                _ => "An edited file does not run again",
            };
            let message = format!(
                "{reason}, so a database that is kept up to date differs from the new one that is shown here in {} of `{}`, such as {}. Put the change in a new update file",
                counted(table.inserted + table.changed + table.deleted, "row"),
                table.table,
                table.rows.first()?.key
            );
            Some(change.issue(PatchIssueKind::DiffersWhenLive, message))
        };
        let of_kind = |is_added: bool| {
            let changes = self.changes.iter();
            let changes = changes.filter(|change| (change.kind == Kind::Added) == is_added);
            Vec::from_iter(changes.filter_map(blame).take(MAX_SUSPECTS))
        };
        Some(of_kind(false))
            .filter(|issues| !issues.is_empty())
            .unwrap_or_else(|| of_kind(true))
    }
}

fn failure(warning: &Warning) -> Option<PatchIssue> {
    let kind = match warning.kind {
        WarningKind::Strict => PatchIssueKind::FailsInStrictMode,
        WarningKind::Notice | WarningKind::Empty => return None,
        _ => PatchIssueKind::Fails,
    };
    Some(PatchIssue {
        kind,
        file: warning.file.clone(),
        line: warning.line.unwrap_or(1),
        message: warning.message.clone(),
        is_routine: false,
    })
}

impl Change {
    fn exists(&self) -> bool {
        !matches!(self.kind, Kind::Deleted | Kind::Moved { is_new: false })
    }

    fn source(&self) -> Source {
        Source {
            name: self.file.path.clone(),
            files: vec![self.file.clone()],
        }
    }

    fn issue(&self, kind: PatchIssueKind, message: String) -> PatchIssue {
        PatchIssue {
            kind,
            file: self.file.path.clone(),
            line: 1,
            message,
            is_routine: false,
        }
    }
}

/// Of the files that hold tables, by path.
fn changes(before: &[Source], after: &[Source]) -> Vec<Change> {
    let [before, after] = [before, after].map(|sources| {
        let files = sources.iter().flat_map(|source| &source.files);
        let files = files.filter(|file| is_table_file(&file.path));
        HashMap::<_, _>::from_iter(files.map(|file| (&file.path, file)))
    });
    let mut changes = Vec::new();
    for (path, &file) in after.iter().chain(&before) {
        let kind = match (before.get(path), after.get(path)) {
            (None, _) => Kind::Added,
            (_, None) => Kind::Deleted,
            (Some(old), _) if !Arc::ptr_eq(&old.data, &file.data) => Kind::Edited,
            _ => continue,
        };
        let file = file.clone();
        changes.push(Change { file, kind });
    }
    changes.sort_by(|one, other| one.file.path.cmp(&other.file.path));

    let mut gone = HashMap::new();
    for kind in [Kind::Deleted, Kind::Added] {
        for at in 0..changes.len() {
            let is_wanted = changes[at].kind == kind && (kind == Kind::Deleted || !gone.is_empty());
            let Some(Ok(text)) = is_wanted.then(|| changes[at].file.read_all()) else {
                continue;
            };
            if kind == Kind::Deleted {
                gone.insert(text, at);
            } else if let Some(old) = gone.remove(&text) {
                changes[old].kind = Kind::Moved { is_new: false };
                changes[at].kind = Kind::Moved { is_new: true };
            }
        }
    }
    changes
}
