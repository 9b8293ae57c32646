//! Sources on a disk: watching them, and finding the files that changed.

use std::collections::{BTreeMap, HashMap};
use std::fs;
use std::hash::{Hash, Hasher};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use notify::{RecommendedWatcher, RecursiveMode, Watcher};
use phasescope_files::{OpenError, Source, SourceFile, is_game_file, list_named};
use phasescope_import::{is_client_csv, is_code_file, is_table_file};

/// A file's size and the time of its last change.
type Stamp = Option<(u64, SystemTime)>;

/// What one argument names.
pub struct DiskInput {
    argument: PathBuf,
    /// The files and folders that it covers, spelled as the watcher reports them.
    roots: Vec<PathBuf>,
    /// Of the files that a load reads, by their paths.
    stamps: BTreeMap<String, Stamp>,
    listed_at: SystemTime,
}

impl DiskInput {
    pub fn new(argument: PathBuf, sources: &[Source]) -> Self {
        let list = argument.to_str().and_then(list_named);
        let roots = sources
            .iter()
            .map(|source| source.name.as_str())
            .chain(list);
        let stamp = |file: &SourceFile| {
            let found =
                fs::metadata(&file.path).and_then(|file| Ok((file.len(), file.modified()?)));
            (file.path.clone(), found.ok())
        };
        let is_named = |file: &SourceFile| sources.iter().any(|source| source.name == file.path);
        let read = files(sources).filter(|file| is_read(&file.path) || is_named(file));
        Self {
            roots: roots
                .filter_map(|root| fs::canonicalize(root).ok())
                .collect(),
            stamps: read.map(stamp).collect(),
            listed_at: SystemTime::now(),
            argument,
        }
    }

    /// Whether a change at `path` can matter. An emulator's logs often lie beside its data.
    pub fn covers(&self, path: &Path) -> bool {
        let is_of_interest =
            || is_read(&path.to_string_lossy()) || path.is_dir() || path.extension().is_none();
        (self.roots.iter())
            .any(|root| root.starts_with(path) || path.starts_with(root) && is_of_interest())
    }

    /// Lists the files again, and returns whether any differs. The others keep their data, by
    /// which a load knows the work that it can reuse.
    pub fn refresh(&mut self, sources: &mut Vec<Source>) -> Result<bool, OpenError> {
        let mut fresh = Source::open(&self.argument)?;
        let now = Self::new(self.argument.clone(), &fresh);
        let before: HashMap<_, _> = files(sources)
            .map(|file| (&file.path, &file.data))
            .collect();
        for file in fresh.iter_mut().flat_map(|source| &mut source.files) {
            let is_same = self.stamps.get(&file.path) == now.stamps.get(&file.path);
            if is_same && let Some(&data) = before.get(&file.path) {
                file.data = data.clone();
            }
        }
        let has_changed = (&self.roots, &self.stamps) != (&now.roots, &now.stamps);
        (*self, *sources) = (now, fresh);
        Ok(has_changed)
    }

    /// As of the last listing. `period` is given a file's size.
    pub fn was_written_within(&self, period: impl Fn(u64) -> Duration) -> bool {
        let is_recent = |&(size, time): &(u64, SystemTime)| {
            self.listed_at
                .duration_since(time)
                .is_ok_and(|age| age < period(size))
        };
        self.stamps.values().flatten().any(is_recent)
    }

    pub fn hash_game_files(&self, hasher: &mut impl Hasher) {
        self.roots.hash(hasher);
        let game_files = self
            .stamps
            .iter()
            .filter(|(path, _)| is_game_file(path) || is_client_csv(path));
        game_files.for_each(|stamped| stamped.hash(hasher));
    }

    pub fn roots(&self) -> &[PathBuf] {
        &self.roots
    }
}

/// Watches folders in depth, and the folder above each root: editors save by renaming another
/// file over it, which a watch on the file itself would not survive.
pub fn watch<'a>(
    roots: impl Iterator<Item = &'a PathBuf>,
    on_change: impl Fn(Vec<PathBuf>) + Send + 'static,
) -> (Option<RecommendedWatcher>, Option<notify::Error>) {
    let mut plan: BTreeMap<&Path, bool> = BTreeMap::new();
    for root in roots {
        if root.is_dir() {
            plan.insert(root.as_path(), true);
        }
        if let Some(parent) = root.parent() {
            plan.entry(parent).or_insert(false);
        }
    }
    let everything = Vec::from_iter(plan.keys().map(|&path| path.to_owned()));
    let hear = move |event: notify::Result<notify::Event>| match event {
        Ok(event) if event.kind.is_access() => {}
        Ok(event) if !event.need_rescan() => on_change(event.paths),
        _ => on_change(everything.clone()),
    };
    let mut watcher = match notify::recommended_watcher(hear) {
        Ok(watcher) => watcher,
        Err(error) => return (None, Some(error)),
    };
    let mut failure = None;
    for (&path, &in_depth) in &plan {
        if path
            .ancestors()
            .skip(1)
            .any(|above| plan.get(above) == Some(&true))
        {
            continue;
        }
        let mode = if in_depth {
            RecursiveMode::Recursive
        } else {
            RecursiveMode::NonRecursive
        };
        failure = watcher.watch(path, mode).err().or(failure);
    }
    (Some(watcher), failure)
}

fn files(sources: &[Source]) -> impl Iterator<Item = &SourceFile> {
    sources.iter().flat_map(|source| &source.files)
}

fn is_read(path: &str) -> bool {
    is_game_file(path) || is_table_file(path) || is_code_file(path) || path.ends_with('/')
}
