//! Sources that are not what they should be: cut off, empty, unreadable, or no source at all.

use std::collections::HashSet;

use phasescope_files::{FileCopy, SourceReport, Vfs};
use phasescope_formats::{ErrorKind, dbc};
use phasescope_import::{FileReport, FileRole, Warning, WarningKind};

use crate::Project;

/// A source with no more tiles than this has them all read at once.
const FEW_TILES: usize = 256;
/// The load reads larger tables anyway, and reports them itself.
const SMALL_TABLE_BYTES: u64 = 8 << 20;

/// How many of the loose tiles a load reads beforehand.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Care {
    /// Those that are cheap to read or could hide a sound one, since opening a server's
    /// thousands can take a minute.
    Quick,
    Thorough,
}

/// Leaves out the damaged among the loose files that answers rest on.
pub(super) fn sift(files: &mut Vfs, before: &Vfs, care: Care) {
    files.set_aside(|files, source, copy| {
        let is_suspect = is_suspect(files, before, source, copy, care);
        is_suspect.then(|| damage(copy)).flatten()
    });
}

fn is_suspect(
    files: &Vfs,
    before: &Vfs,
    source: &SourceReport,
    copy: &FileCopy<'_>,
    care: Care,
) -> bool {
    // Linkers and bundlers write `.map` files too.
    let is_tile = (copy.path.strip_prefix("maps/"))
        .is_some_and(|name| name.starts_with(|first: char| first.is_ascii_digit()));
    let is_table = dbc::schema_for(&copy.path).is_some() && copy.size() <= SMALL_TABLE_BYTES;
    let is_alone = copy.origin == source.name;
    // The load judges those itself, since a CSV file can stand in for one.
    let is_later_table = copy.path.to_ascii_lowercase().ends_with(".db2");
    if is_later_table || !is_tile && !is_table && !is_alone {
        return false;
    }
    let earlier = before.copies(&copy.path);
    if earlier.iter().any(|old| old.is_same_file(copy)) {
        return false;
    }
    let differs = |other: &FileCopy<'_>| other.size() != copy.size();
    !is_tile
        || care == Care::Thorough
        || copy.size() == 0
        || (source.loose_files.get("map")).is_some_and(|&count| count <= FEW_TILES)
        || earlier.iter().any(differs)
        || files.copies(&copy.path).iter().any(differs)
}

fn damage(copy: &FileCopy<'_>) -> Option<String> {
    if !phasescope_formats::is_checked(&copy.path) {
        return None;
    }
    let bytes = match copy.read() {
        Ok(bytes) => bytes,
        Err(error) => return Some(error.to_string()),
    };
    let error = phasescope_formats::check(&copy.path, &bytes)?.err()?;
    match error.kind {
        ErrorKind::Unsupported(_) => None,
        _ if bytes.is_empty() => Some("it is empty".to_owned()),
        _ => Some(error.to_string()),
    }
}

impl Project {
    /// Each file that is broken, and how.
    pub fn broken(&self) -> Vec<Warning> {
        let (sources, tables) = (self.files.reports(), &self.loaded.report);
        let game_files = sources.iter().flat_map(|source| &source.warnings);
        let game_files = game_files
            .filter(|warning| warning.is_unreadable)
            .map(|warning| whole_file(WarningKind::Unreadable, &warning.path, &warning.message));
        let others = tables.warnings().filter(|warning| warning.kind.is_broken());
        let mut broken = Vec::from_iter(game_files.chain(others.cloned()));
        let has_anything = !tables.tables.is_empty()
            || sources.iter().any(SourceReport::has_game_files)
            || self.loaded.database().tables().len() > 0
            || tables.files.iter().any(|file| file.role == FileRole::Code);
        if let (true, false, Some(source)) = (broken.is_empty(), has_anything, sources.last()) {
            let message = "it holds no table that is used";
            broken.push(whole_file(WarningKind::Empty, &source.name, message));
        }
        broken
    }

    /// What is broken here and was not in `before`, which is why this must not take its place.
    pub fn broken_since(&self, before: &Self) -> Vec<Warning> {
        let known = before.broken();
        let known: HashSet<_> = known.iter().map(|old| (&old.file, &old.message)).collect();
        let (old, new) = (&before.loaded.report, &self.loaded.report);
        // Taking the last fix out of a folder or a file is an edit like any other.
        let held_only_updates = |path: &str| {
            let is_inside = |file: &&FileReport| file.path == path || file.source == path;
            let mut files = old.files.iter().filter(is_inside).peekable();
            files.peek().is_some() && files.all(|file| file.role == FileRole::Update)
        };
        let mut broken = self.broken();
        broken.retain(|fault| {
            let is_edit = fault.kind == WarningKind::Empty
                && !new.tables.is_empty()
                && held_only_updates(&fault.file);
            !is_edit && !known.contains(&(&fault.file, &fault.message))
        });
        let dumps = old.files.iter().filter(|file| file.role == FileRole::Dump);
        let dumps = dumps.filter(|dump| !dump.rows.is_empty());
        let dumps: HashSet<_> = dumps.map(|dump| &dump.path).collect();
        for file in &new.files {
            let is_emptied = file.role == FileRole::Update && file.rows.is_empty();
            let is_named = || broken.iter().any(|fault| fault.file == file.path);
            if is_emptied && dumps.contains(&file.path) && !is_named() {
                let message = "it was a dump, and now holds no rows";
                broken.push(whole_file(WarningKind::Empty, &file.path, message));
            }
        }
        broken
    }
}

fn whole_file(kind: WarningKind, file: &str, message: &str) -> Warning {
    Warning {
        kind,
        file: file.to_owned(),
        line: None,
        message: message.to_owned(),
    }
}
