//! The sources as they were at an earlier revision of their repository.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;

use anyhow::{Context, Result, bail};
use phasescope_analysis::counted;
use phasescope_files::{Source, SourceFile, is_game_file};
use phasescope_import::{is_code_file, is_table_file};

use crate::findings::Line;
use crate::output;

/// Returns the sources at `base`. In both they and `sources`, the SQL and CSV files of the
/// repository then go by their paths in it, and a file that has not changed is the same one.
pub fn rewind(sources: &mut [Source], base: &str) -> Result<Vec<Source>> {
    let repository = Repository::of(sources)?;
    let commit = repository.fork_point(base)?;
    let changes = repository.changes(&commit)?;
    let ignored = repository.list(&[
        "ls-files",
        "--others",
        "--ignored",
        "--exclude-standard",
        "--directory",
    ])?;

    let (mut earlier, mut met, mut unseen) = (Vec::new(), HashSet::new(), Vec::new());
    for source in sources {
        let Some(place) = repository.place(source) else {
            earlier.push(source.clone());
            continue;
        };
        let (name, is_file) = (source.name.clone(), Path::new(&source.name).is_file());
        let mut files = Vec::new();
        for file in &mut source.files {
            let path = joined(&place, &file.path[name.len()..]);
            if is_table_file(&path) {
                file.path.clone_from(&path);
                let covers = |start: &String| {
                    *start == path || start.ends_with('/') && path.starts_with(start)
                };
                unseen.extend(ignored.iter().any(covers).then(|| path.clone()));
            }
            if !changes.contains_key(&path) {
                files.push(file.clone());
            }
        }
        if is_file && is_table_file(&place) {
            source.name.clone_from(&place);
        }
        for (path, &existed) in &changes {
            let Some(below) = within(&place, path) else {
                continue;
            };
            met.insert(path);
            if existed {
                let shown = match is_table_file(path) {
                    true => path.clone(),
                    false => joined(&name, below),
                };
                let object = format!("{commit}:{path}");
                let bytes = repository.git(&["cat-file", "--filters", &object])?;
                files.push(SourceFile {
                    path: shown,
                    data: Arc::new(bytes),
                });
            }
        }
        files.sort_by(|one, other| one.path.split('/').cmp(other.path.split('/')));
        if !files.is_empty() {
            let name = source.name.clone();
            earlier.push(Source { name, files });
        }
    }

    output::note(format_args!(
        "{} changed since {}",
        counted(met.len(), "file"),
        &commit[..commit.len().min(10)]
    ));
    let mut outside = changes.keys().filter(|path| !met.contains(path));
    if let Some(path) = outside.find(|path| is_table_file(path)) {
        output::warning(format_args!(
            "{path} changed too, but is in none of the sources"
        ));
    }
    if let Some(first) = unseen.first() {
        output::note(format_args!(
            "git ignores {}, such as {first}, so no change to those is seen; --patch reviews one",
            counted(unseen.len(), "file")
        ));
    }
    Ok(earlier)
}

/// The first line that differs in each SQL or CSV file, with those that are left first.
pub fn edits(earlier: &[Source], sources: &[Source]) -> Vec<Line> {
    let [old, new] = [earlier, sources].map(|sources| {
        let files = sources.iter().flat_map(|source| &source.files);
        let files = files.filter(|file| is_table_file(&file.path));
        BTreeMap::from_iter(files.map(|file| (&file.path, file)))
    });
    let edit = |(&path, file): (&&String, &&SourceFile)| {
        let same_lines = match old.get(path) {
            Some(old) if Arc::ptr_eq(&old.data, &file.data) => return None,
            Some(old) => {
                let (old, new) = (old.read_all().ok()?, file.read_all().ok()?);
                let same = old.iter().zip(&new).take_while(|(old, new)| old == new);
                same.filter(|&(&byte, _)| byte == b'\n').count()
            }
            None => 0,
        };
        Some((path.clone(), same_lines as u32 + 1))
    };
    let deleted = old.keys().filter(|path| !new.contains_key(*path));
    let deleted = deleted.map(|&path| (path.clone(), 1));
    new.iter().filter_map(edit).chain(deleted).collect()
}

fn joined(folder: &str, below: &str) -> String {
    let parts = [folder.trim_end_matches('/'), below.trim_start_matches('/')];
    let is_rooted = folder.starts_with('/');
    match parts {
        [folder, ""] => folder.to_owned(),
        ["", below] if !is_rooted => below.to_owned(),
        _ => parts.join("/"),
    }
}

/// The rest of `path` if a source at `place` holds it. A folder's hidden files are no part of it.
fn within<'a>(place: &str, path: &'a str) -> Option<&'a str> {
    let below = match path.strip_prefix(place)? {
        below if place.is_empty() || below.is_empty() => below,
        below => below.strip_prefix('/')?,
    };
    (!below.split('/').any(|name| name.starts_with('.'))).then_some(below)
}

struct Repository {
    root: PathBuf,
}

impl Repository {
    /// That of the current folder if a source lies in it, and else that of the last source.
    fn of(sources: &[Source]) -> Result<Self> {
        let on_disk = sources.iter().map(|source| Path::new(&source.name));
        let mut found: Vec<_> = on_disk
            .filter(|path| path.exists())
            .map(Self::around)
            .collect();
        let here = Self::around(Path::new(".")).ok();
        let is_here = |found: &Result<Self>| {
            (found.as_ref().ok().zip(here.as_ref()))
                .is_some_and(|(one, here)| one.root == here.root)
        };
        found.sort_by_key(|found| (found.is_ok(), is_here(found)));
        let last = found.pop().context("--git needs a source on the disk")?;
        last.context("--git needs a source that lies in a git repository")
    }

    fn around(path: &Path) -> Result<Self> {
        let path = std::path::absolute(path)?;
        let folder = path.ancestors().find(|folder| folder.is_dir());
        let root = folder.unwrap_or(&path).to_owned();
        let top = Self { root }.line(&["rev-parse", "--show-toplevel"])?;
        Ok(Self { root: top.into() })
    }

    /// The source's path from the root, unless it lies elsewhere or in a repository of its own.
    fn place(&self, source: &Source) -> Option<String> {
        let path = Path::new(&source.name).canonicalize().ok()?;
        let below = path.strip_prefix(self.root.canonicalize().ok()?).ok()?;
        let is_own = Self::around(Path::new(&source.name)).ok()?.root == self.root;
        let names = Vec::from_iter(below.iter().map(|name| name.to_string_lossy()));
        is_own.then(|| names.join("/"))
    }

    /// Where the present branch left `base`, so that what `base` has gained since is not undone.
    fn fork_point(&self, base: &str) -> Result<String> {
        let revision = format!("{base}^{{commit}}");
        let commit = self.line(&["rev-parse", "--verify", "--end-of-options", &revision]);
        let Ok(commit) = commit else {
            bail!(
                "{} has no revision {base}; a shallow clone has to fetch it first",
                self.root.display()
            );
        };
        Ok(self
            .line(&["merge-base", &commit, "HEAD"])
            .unwrap_or(commit))
    }

    /// The files that a load could read and that differ now, each with whether `commit` has it.
    fn changes(&self, commit: &str) -> Result<BTreeMap<String, bool>> {
        let untracked = self.list(&["ls-files", "--others", "--exclude-standard"])?;
        let mut changes: BTreeMap<_, _> = untracked.into_iter().map(|path| (path, false)).collect();
        let listed = self.list(&["diff", "--name-status", "--no-renames", commit, "--"])?;
        let (pairs, _) = listed.as_chunks();
        changes.extend(
            pairs
                .iter()
                .map(|[status, path]| (path.clone(), status != "A")),
        );
        changes.retain(|path, _| is_table_file(path) || is_code_file(path) || is_game_file(path));
        Ok(changes)
    }

    fn list(&self, arguments: &[&str]) -> Result<Vec<String>> {
        let output = self.git(&[&arguments[..1], &["-z"], &arguments[1..]].concat())?;
        let output = String::from_utf8_lossy(&output);
        Ok(output.split_terminator('\0').map(str::to_owned).collect())
    }

    fn line(&self, arguments: &[&str]) -> Result<String> {
        let output = self.git(arguments)?;
        Ok(String::from_utf8_lossy(&output).trim_end().to_owned())
    }

    fn git(&self, arguments: &[&str]) -> Result<Vec<u8>> {
        let mut git = Command::new("git");
        git.args(arguments).current_dir(&self.root);
        let output = git.output().context("cannot run git")?;
        if !output.status.success() {
            bail!("{}", String::from_utf8_lossy(&output.stderr).trim());
        }
        Ok(output.stdout)
    }
}
