//! Reads every client file whole, to find the ones that are damaged or lack others.

use std::sync::Arc;

use phasescope_files::{FileCopy, GameFiles, ReadError, Unnamed, Vfs};

use crate::api::{Failure, Progress, ScanFailure, ScanReport, ScanWarning};
use crate::{Engine, Job};

/// A step ends when it has read this much, counting [`FILE_COST`] more for each file.
const STEP_BYTES: u64 = 512 << 10;
const FILE_COST: u64 = 4 << 10;
/// How many missing files a message names.
const NAMED: usize = 3;

/// A scan under way. It reads every loose copy of a file, and what each source's archives make of
/// it once they are patched.
pub struct Scan {
    files: Arc<Vfs>,
    /// Every path that a folder or a listfile names, then the files that have no name.
    paths: Vec<String>,
    unnamed: Vec<Unnamed>,
    done: usize,
    /// There can be tens of thousands, so they share one warning.
    undownloaded: Vec<String>,
    report: ScanReport,
}

impl Scan {
    pub fn new(files: Arc<Vfs>) -> Self {
        let paths = files.list_all("");
        let unnamed = files.unnamed(&paths);
        let mut report = ScanReport::default();
        for source in files.reports() {
            report
                .clients
                .extend(source.client.iter().map(ToString::to_string));
            for warning in &source.warnings {
                match warning.is_unreadable {
                    true => report.fail(&warning.path, &warning.message),
                    false => report.warn(&warning.path, &warning.message),
                }
            }
        }
        for archive in unnamed.chunk_by(|a, b| a.archive == b.archive) {
            let message = format!(
                "no listfile names {} of its files, so they are unpacked but not checked",
                archive.len()
            );
            report.warn(&archive[0].archive, message);
        }
        Self {
            files,
            paths,
            unnamed,
            done: 0,
            undownloaded: Vec::new(),
            report,
        }
    }

    /// Reads a few files. Returns the report after the last one.
    pub fn step(&mut self) -> Option<ScanReport> {
        let mut cost = 0;
        while cost < STEP_BYTES {
            let copies = match self.paths.get(self.done) {
                Some(path) if phasescope_formats::is_checked(path) => self.files.copies_at(path),
                Some(_) => {
                    self.report.skipped += 1;
                    Vec::new()
                }
                None => match self.unnamed.get(self.done - self.paths.len()) {
                    Some(file) => vec![self.files.unnamed_copy(file)],
                    None => return Some(self.finish()),
                },
            };
            for copy in &copies {
                match copy.read() {
                    Err(ReadError::NotDownloaded) => self.undownloaded.push(copy.origin.clone()),
                    read => self.report.check(copy, read, &self.files),
                }
                cost += copy.size();
            }
            cost += FILE_COST;
            self.done += 1;
        }
        None
    }

    fn finish(&mut self) -> ScanReport {
        if let [first, others @ ..] = &self.undownloaded[..] {
            let message = format!(
                "the game has not downloaded it yet, nor {} others",
                others.len()
            );
            self.report.warn(first, message);
            self.report.skipped += self.undownloaded.len() as u64;
        }
        std::mem::take(&mut self.report)
    }

    pub fn progress(&self) -> Progress {
        Progress {
            task: self.paths.get(self.done).cloned().unwrap_or_default(),
            done: self.done as u64,
            total: (self.paths.len() + self.unnamed.len()) as u64,
        }
    }
}

impl Job for Scan {
    type Answer = ScanReport;

    fn step(&mut self, _: &mut Engine) -> Option<Result<ScanReport, Failure>> {
        Scan::step(self).map(Ok)
    }

    fn progress(&self) -> Progress {
        Scan::progress(self)
    }
}

impl ScanReport {
    fn check(&mut self, copy: &FileCopy, read: Result<Vec<u8>, ReadError>, files: &Vfs) {
        let bytes = match read {
            Ok(bytes) => bytes,
            Err(error) if error.is_fault() => return self.fail(&copy.origin, error),
            Err(error) => return self.warn(&copy.origin, error),
        };
        let found = match phasescope_formats::check(&copy.path, &bytes).transpose() {
            Ok(found) => found.unwrap_or_default(),
            Err(error) => return self.fail(&copy.origin, error),
        };
        self.read += 1;
        self.bytes += bytes.len() as u64;
        for warning in found.warnings {
            self.warn(&copy.origin, warning);
        }
        let mut missing = found.references;
        missing.retain(|path| !files.contains(path));
        if !missing.is_empty() {
            self.warnings.push(ScanWarning {
                path: copy.origin.clone(),
                message: needs(&missing),
                missing,
            });
        }
    }

    fn fail(&mut self, path: &str, error: impl ToString) {
        self.failed.push(ScanFailure {
            path: path.to_owned(),
            error: error.to_string(),
        });
    }

    fn warn(&mut self, path: &str, message: impl ToString) {
        self.warnings.push(ScanWarning {
            path: path.to_owned(),
            message: message.to_string(),
            missing: Vec::new(),
        });
    }
}

fn needs(missing: &[String]) -> String {
    let (named, others) = missing.split_at(missing.len().min(NAMED));
    match others.len() {
        0 => format!("no source has {}", named.join(", ")),
        more => format!("no source has {} and {more} more", named.join(", ")),
    }
}
