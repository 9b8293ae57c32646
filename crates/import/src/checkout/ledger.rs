//! What a database records about its own updates.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, BufRead, BufReader};
use std::sync::Arc;

use phasescope_sql::{Database, Table};
use sha1::{Digest, Sha1};

use super::layout::{State, is_of_another_database};
use crate::input::{Input, unpacked_name};

/// Gathered from every dump, since each database has tables of its own by these names.
#[derive(Clone, Default)]
pub(crate) struct Ledger {
    /// By [`update_name`].
    applied: BTreeMap<String, BTreeSet<Entry>>,
    /// The world's update folders, from the repository's root.
    pub folders: Vec<(String, State)>,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Entry {
    /// In lower case. Empty where none is kept.
    hash: String,
    is_archived: bool,
}

impl Ledger {
    /// Takes in the table of this name, if it is one of an updater's.
    pub fn read(this: &mut Arc<Self>, database: &Database, name: &str) {
        let Some(table) = database.table(name) else {
            return;
        };
        let key = match &*name.to_ascii_lowercase() {
            "updates" => "name",
            "schema_migrations" => "migration",
            "updates_include" => return Arc::make_mut(this).read_folders(table),
            _ => return,
        };
        let applied = &mut Arc::make_mut(this).applied;
        for [name, hash, state] in cells(table, [key, "hash", "state"]) {
            applied
                .entry(update_name(&name))
                .or_default()
                .insert(Entry {
                    hash: hash.to_ascii_lowercase(),
                    is_archived: state == "ARCHIVED",
                });
        }
    }

    fn read_folders(&mut self, table: &Table) {
        let folder = |[path, state]: [String; 2]| {
            let path = format!("{}/", path.strip_prefix('$')?.trim_matches('/'));
            let state = match &*state {
                "ARCHIVED" => State::Archived,
                "PENDING" | "CUSTOM" | "MODULE" => State::Late,
                _ => State::Released,
            };
            (!is_of_another_database(&path)).then_some((path, state))
        };
        let folders = Vec::from_iter(cells(table, ["path", "state"]).filter_map(folder));
        if !folders.is_empty() {
            self.folders = folders;
        }
    }

    pub fn is_empty(&self) -> bool {
        self.applied.is_empty()
    }

    pub fn lists(&self, path: &str) -> bool {
        self.applied.contains_key(&update_name(path))
    }

    /// Whether `UpdateFetcher::Update` passes over this file. `is_present` tells whether the
    /// checkout still has a file of some [`update_name`].
    pub fn covers(&self, input: &Input, state: State, is_present: impl Fn(&str) -> bool) -> bool {
        let entries = self.applied.get(&update_name(&input.path));
        let is_trusted =
            |entry: &Entry| entry.hash.is_empty() || entry.is_archived && state == State::Archived;
        if entries.is_some_and(|entries| entries.iter().any(is_trusted)) {
            return true;
        }
        // A file that cannot be read is reported when it is opened again.
        let Ok(hashes) = hashes(input) else {
            return false;
        };
        let has_it = |entries: &BTreeSet<Entry>| entries.iter().any(|e| hashes.contains(&e.hash));
        match entries {
            Some(entries) => has_it(entries),
            // A known text under a new name was renamed, unless the old file is still there.
            None => (self.applied.iter().find(|(_, entries)| has_it(entries)))
                .is_some_and(|(old, _)| !is_present(old)),
        }
    }
}

/// Empty for a column that the table lacks.
fn cells<const N: usize>(table: &Table, names: [&str; N]) -> impl Iterator<Item = [String; N]> {
    let columns = names.map(|name| table.schema().column(name));
    (table.rows())
        .map(move |row| columns.map(|at| at.map(|at| row.get(at).to_string()).unwrap_or_default()))
}

pub(super) fn update_name(path: &str) -> String {
    let name = unpacked_name(path);
    name.strip_suffix(".sql").unwrap_or(&name).to_owned()
}

/// Of the bytes as they are, and with LF for CRLF, which is how a server on Windows reads them.
fn hashes(input: &Input) -> io::Result<[String; 2]> {
    const PIECE: u64 = 1 << 20;
    let mut bytes = BufReader::with_capacity(64 << 10, input.bytes(Arc::default())?);
    // The two are the same up to the first CRLF.
    let (mut exact, mut as_text, mut line) = (Sha1::new(), None::<Sha1>, Vec::new());
    while io::Read::take(&mut bytes, PIECE).read_until(b'\n', &mut line)? > 0 {
        match line.strip_suffix(b"\r\n") {
            Some(text) => {
                let as_text = as_text.get_or_insert_with(|| exact.clone());
                as_text.update(text);
                as_text.update(b"\n");
            }
            None => as_text.iter_mut().for_each(|as_text| as_text.update(&line)),
        }
        exact.update(&line);
        line.clear();
    }
    let hashers = [as_text.unwrap_or_else(|| exact.clone()), exact];
    Ok(hashers.map(|hasher| format!("{:x}", hasher.finalize())))
}
