//! Writes what a [`Vfs`] holds to a folder, on several threads.

mod destination;

use std::num::NonZeroUsize;
use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, PoisonError};
use std::{io, thread};

use serde::Serialize;

use crate::path::{key, strip_prefix};
use crate::{FileCopy, ReadError, Source, Vfs};
use destination::{Destination, Written};

/// What [`extract`] did.
#[derive(Debug, Default, Serialize)]
pub struct Extraction {
    pub written: u64,
    pub bytes: u64,
    /// Archives and files that are damaged, or that cannot be written.
    pub failed: Vec<Omission>,
    /// Sound files that were left out, such as patches whose base is missing.
    pub warnings: Vec<Omission>,
}

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Omission {
    pub path: String,
    pub error: String,
}

pub struct ExtractOptions<'a> {
    pub folder: &'a Path,
    pub threads: NonZeroUsize,
    /// Only files whose in-game path starts with one of these. With none, all files.
    pub only: &'a [String],
    /// Told how many files are done, how many there are, and which is next.
    pub progress: &'a (dyn Fn(usize, usize, &str) + Sync),
}

/// Writes each file as the game would read it. Nothing is written outside the folder, or over a
/// file of `sources`. Fails only if the folder cannot be made.
pub fn extract(sources: &[Source], options: &ExtractOptions) -> io::Result<Extraction> {
    let files = Vfs::mount(sources);
    let destination = Destination::open(options.folder, sources)?;
    let copies = chosen(&files, options.only);
    let extraction = Mutex::new(Extraction::of_mounting(&files));
    let next = AtomicUsize::new(0);
    let work = || {
        loop {
            let index = next.fetch_add(1, Ordering::Relaxed);
            let Some(copy) = copies.get(index) else { break };
            (options.progress)(index, copies.len(), &copy.path);
            let outcome = copy
                .read()
                .and_then(|bytes| Ok(destination.write(&copy.path, &bytes)?));
            let mut extraction = extraction.lock().unwrap_or_else(PoisonError::into_inner);
            extraction.record(copy, outcome);
        }
    };
    thread::scope(|scope| {
        // If the system refuses a thread, the others do its share.
        for _ in 1..options.threads.get().min(copies.len()) {
            let _ = thread::Builder::new().spawn_scoped(scope, work);
        }
        work();
    });
    let mut extraction = extraction
        .into_inner()
        .unwrap_or_else(PoisonError::into_inner);
    extraction.failed.sort();
    extraction.warnings.sort();
    Ok(extraction)
}

fn chosen<'a>(files: &'a Vfs, only: &[String]) -> Vec<FileCopy<'a>> {
    let paths = files.list_all("");
    let unnamed = files.unnamed(&paths);
    let named = paths.iter().filter_map(|path| files.winner(path));
    let copies = named.chain(unnamed.iter().map(|file| files.unnamed_copy(file)));
    let prefixes: Vec<String> = only.iter().map(|prefix| key(prefix)).collect();
    let is_under = |copy: &FileCopy, prefix| strip_prefix(&copy.path, prefix).is_some();
    copies
        .filter(|copy| only.is_empty() || prefixes.iter().any(|prefix| is_under(copy, prefix)))
        .collect()
}

impl Extraction {
    fn of_mounting(files: &Vfs) -> Self {
        let mut extraction = Self::default();
        for warning in files.reports().iter().flat_map(|source| &source.warnings) {
            extraction.omit(warning.is_unreadable, &warning.path, &warning.message);
        }
        extraction
    }

    fn record(&mut self, copy: &FileCopy, outcome: Result<Written, ReadError>) {
        match outcome {
            Ok(Written::Bytes(count)) => {
                self.written += 1;
                self.bytes += count;
            }
            Ok(Written::NotOverSource) => {
                self.omit(
                    false,
                    &copy.origin,
                    "it is not written over a file of the sources",
                );
            }
            Err(error) => self.omit(error.is_fault(), &copy.origin, error),
        }
    }

    fn omit(&mut self, is_fault: bool, path: &str, error: impl ToString) {
        let list = if is_fault {
            &mut self.failed
        } else {
            &mut self.warnings
        };
        list.push(Omission {
            path: path.to_owned(),
            error: error.to_string(),
        });
    }
}
