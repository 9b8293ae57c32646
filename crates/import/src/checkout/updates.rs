//! Which files of one checkout its updater runs, and in what order.

use std::collections::{BTreeMap, HashSet};
use std::io::Read;
use std::sync::Arc;

use super::find::Root;
use super::layout::{Base, INSTALLER_ORDER, State, Updater, is_of_another_database, matches};
use super::ledger::{Ledger, update_name};
use crate::input::{Input, file_name};
use crate::replay::Replay;
use crate::report::{FileReport, FileRole, WarningKind};

/// `FillFileListRecursively` goes no deeper.
const MAX_DEPTH: usize = 10;
/// How much of a migration is searched for the name of its database.
const HEAD_BYTES: u64 = 1 << 20;

#[derive(Clone)]
pub(super) struct Checkout {
    pub root: Arc<Root>,
    pub source: String,
    /// Every SQL and CSV file, with its path in the repository.
    files: Arc<[(String, Arc<Input>)]>,
    pub base: Vec<Arc<Input>>,
    pub updates: Vec<(Arc<Input>, State)>,
    /// Of `updates`.
    names: Arc<HashSet<String>>,
    /// Whether the database has had its say on the update folders.
    pub is_settled: bool,
    /// Whether earlier sources gave a world database.
    pub follows_a_world: bool,
}

impl Checkout {
    /// Takes its files out of `inputs`, which are sorted.
    pub fn new(root: Root, source: &str, inputs: &mut Vec<Arc<Input>>) -> Self {
        let is_inside = |input: &mut Arc<Input>| root.relative(&input.path).is_some();
        let files: Arc<[_]> = (inputs.extract_if(.., is_inside))
            .filter_map(|input| Some((root.relative(&input.path)?, input)))
            .collect();
        let mut base = Vec::new();
        for (path, input) in files.iter() {
            let rank = match root.layout.base {
                Base::Files(patterns) => (patterns.iter())
                    .position(|pattern| matches(pattern, path) && path.ends_with(".sql")),
                // The server looks for it in the folder that it is started from.
                Base::Download(name) => path.contains(name).then_some(0),
                Base::Core => None,
            };
            base.extend(rank.map(|rank| (rank, path, input.clone())));
        }
        base.sort_by_key(|&(rank, path, _)| (rank, path));
        Self {
            root: Arc::new(root),
            source: source.to_owned(),
            base: base.into_iter().map(|(.., input)| input).collect(),
            files,
            updates: Vec::new(),
            names: Arc::default(),
            is_settled: false,
            follows_a_world: false,
        }
    }

    /// Picks and orders `updates`.
    pub fn plan(&mut self, ledger: &Ledger) {
        let layout = self.root.layout;
        let listed = ledger.folders.iter().map(|(path, state)| (&**path, *state));
        // The database may be another core's, or this may be a module.
        let is_listed = |(folder, _): &(&str, State)| listed.clone().any(|row| row.0 == *folder);
        let mut folders = match layout.folders.iter().any(is_listed) {
            true => listed.clone().collect(),
            false => layout.folders.to_vec(),
        };
        folders.extend(layout.modules.iter().map(|&path| (path, State::Late)));

        let update = |(path, input): &(String, Arc<Input>)| {
            let &(folder, state) = folders.iter().find(|(folder, _)| matches(folder, path))?;
            let depth = path.matches('/').count() - folder.matches('/').count();
            let is_wanted = match layout.updater {
                Updater::Migrator { database } => is_for(database, input),
                Updater::Fetcher { .. } => depth < MAX_DEPTH,
                Updater::Installer => {
                    !folder.starts_with("Updates/")
                        || file_name(path).starts_with(|first: char| first.is_ascii_digit())
                }
            };
            (path.ends_with(".sql") && is_wanted).then(|| (input.clone(), state))
        };
        self.updates = self.files.iter().filter_map(update).collect();
        self.updates.sort_by_cached_key(|(input, state)| {
            let name = file_name(&input.path);
            let rank = match layout.updater {
                Updater::Fetcher { has_late_pass } => {
                    u32::from(has_late_pass && *state == State::Late)
                }
                Updater::Installer => stage(&self.root, input).unwrap_or(0) as u32,
                Updater::Migrator { .. } => leading_number(name).unwrap_or(999_999),
            };
            (rank, name.to_owned())
        });
        let names = self
            .updates
            .iter()
            .map(|(input, _)| update_name(&input.path));
        self.names = Arc::new(names.collect());
    }

    /// `None` for a file that is none of `updates`.
    pub fn state(&self, input: &Arc<Input>) -> Option<State> {
        let found = self.updates.iter().find(|(own, _)| Arc::ptr_eq(own, input));
        found.map(|&(_, state)| state)
    }

    /// Whether the database has been through this one of `updates`.
    pub fn has_applied(&self, replay: &Replay, input: &Input, state: State) -> bool {
        let ledger = &replay.ledger;
        match self.root.layout.updater {
            Updater::Installer => {
                is_in_version(replay, &self.root.relative(&input.path).unwrap_or_default())
            }
            // With nothing to tell, an archived file is surely in whatever dump there is.
            _ if ledger.is_empty() => state == State::Archived,
            Updater::Migrator { .. } => ledger.lists(&input.path),
            Updater::Fetcher { .. } => ledger.covers(input, state, |old| self.names.contains(old)),
        }
    }

    /// Another of `updates` by the same name.
    pub fn namesake(&self, input: &Input) -> Option<&Input> {
        if self.names.len() == self.updates.len() || self.root.layout.updater == Updater::Installer
        {
            return None;
        }
        let mut others = self.updates.iter().map(|(other, _)| &**other);
        others.find(|other| {
            other.path != input.path && file_name(&other.path) == file_name(&input.path)
        })
    }

    /// The files that are not run, each with whether it looks meant for the world database.
    pub fn passed_over(&self) -> impl Iterator<Item = (&Input, bool)> {
        let updates = self.updates.iter().map(|(input, _)| input);
        let run: HashSet<_> = self.base.iter().chain(updates).map(Arc::as_ptr).collect();
        let left = self.files.iter();
        let left = left.filter(move |(_, input)| !run.contains(&Arc::as_ptr(input)));
        left.map(|(path, input)| {
            let mut elsewhere = self.root.layout.elsewhere.iter();
            let is_known = elsewhere.any(|pattern| matches(pattern, path));
            (&**input, !is_known && !is_of_another_database(path))
        })
    }

    pub fn is_unmerged(&self, path: &str) -> bool {
        let mut folders = self.root.layout.unmerged.iter();
        let path = self.root.relative(path).unwrap_or_default();
        path.ends_with(".sql") && folders.any(|folder| matches(folder, &path))
    }

    /// One entry for each folder that was passed over, and what the user should know.
    pub fn reports(&self) -> Vec<FileReport> {
        let (layout, mut reports) = (self.root.layout, Vec::new());
        let entry = |path: &str| FileReport::new(&self.source, path, FileRole::Unused);
        let mut folders: BTreeMap<&str, Vec<&Input>> = BTreeMap::new();
        for (input, is_stray) in self.passed_over() {
            let (folder, _) = input.path.rsplit_once('/').unwrap_or((".", ""));
            let strays = folders.entry(folder).or_default();
            strays.extend(is_stray.then_some(input));
        }
        for (folder, strays) in folders {
            let mut report = entry(folder);
            if let [first, others @ ..] = &strays[..] {
                let others = match others.len() {
                    0 => String::new(),
                    count => format!(", nor {count} more beside it"),
                };
                let message = format!(
                    "this checkout's updater does not run it{others}. To load it, give it as a source of its own"
                );
                report.warn_of(&first.path, WarningKind::Notice, None, message);
            }
            reports.push(report);
        }
        let title = layout.title;
        let remark = match (&layout.base, self.base.is_empty(), self.follows_a_world) {
            (_, true, true) | (_, false, false) => return reports,
            (_, false, true) => "its base is passed over, since an earlier source gave a world \
                database. Only the updates that this lacks are run"
                .to_owned(),
            (Base::Download(name), ..) => format!(
                "a {title} checkout holds only updates, and no base. Give the {name} dump of its release beside it"
            ),
            (Base::Core, ..) => {
                format!("an {title} has no base. Give its core's checkout, or a dump, before it")
            }
            (Base::Files(_), ..) => {
                format!("this {title} checkout lacks its base files. Give a dump before it")
            }
        };
        let mut report = entry(self.root.home.trim_end_matches('/'));
        report.warn(WarningKind::Notice, None, remark);
        reports.push(report);
        reports
    }
}

/// A file's place in [`INSTALLER_ORDER`].
pub(super) fn stage(root: &Root, input: &Input) -> Option<usize> {
    let path = root
        .relative(&input.path)
        .filter(|_| root.layout.updater == Updater::Installer)?;
    INSTALLER_ORDER
        .iter()
        .position(|pattern| matches(pattern, &path))
}

/// Whether a column of `db_version`, such as `required_14104_01_…` or `content_5772_…`, names this update or a later one.
fn is_in_version(replay: &Replay, path: &str) -> bool {
    let (prefix, parts) = match path.rsplit_once('/') {
        Some(("sql/updates/mangos", _)) => ("required_", 2),
        Some(("Updates", _)) => ("content_", 1),
        _ => return false,
    };
    let number = |name: &str| {
        let numbers = name
            .trim_start_matches(char::is_alphabetic)
            .split('_')
            .take(parts);
        numbers
            .map(|part| part.parse::<u32>().ok())
            .collect::<Option<Vec<_>>>()
    };
    let table = replay.database.table("db_version");
    let mut columns = table.iter().flat_map(|table| &table.schema().columns);
    let version = columns.find_map(|column| number(column.name.strip_prefix(prefix)?));
    version
        .zip(number(file_name(path)))
        .is_some_and(|(version, own)| own <= version)
}

/// `MigrationNumericSortKey`.
fn leading_number(name: &str) -> Option<u32> {
    let (start, _) = name.split_once('_')?;
    let digits = start.split(|letter: char| !letter.is_ascii_digit()).next();
    digits?.parse::<i32>().ok()?.try_into().ok()
}

/// `DetectMigrationTargetDatabase`.
fn is_for(database: &str, input: &Input) -> bool {
    let mut head = Vec::new();
    let text = input.open(Arc::default());
    if (text.and_then(|text| text.take(HEAD_BYTES).read_to_end(&mut head))).is_err() {
        return true;
    }
    let head = String::from_utf8_lossy(&head);
    let after = |start| Some(head.split_once(start)?.1.split_once('`')?.0);
    if let Some(named) = after("USE `").or_else(|| after("CREATE DATABASE IF NOT EXISTS `")) {
        return named == database;
    }
    let known = ["firelands_auth", "firelands_characters", database];
    if let Some(named) = known
        .iter()
        .find(|name| head.contains(&format!("`{name}`.")))
    {
        return *named == database;
    }
    let name = file_name(&input.path).to_ascii_lowercase();
    let is_other = name.contains("auth") && !name.contains("character")
        || name.contains("item_instance")
        || name.contains("characters");
    name.contains("world") && !is_other
}
