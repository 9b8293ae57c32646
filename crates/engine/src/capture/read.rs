//! From the user's files, packed or not, to captures.

use std::collections::VecDeque;
use std::fmt::Display;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use phasescope_capture::{Capture, Reader, is_capture_name};
use phasescope_files::{Source, SourceFile};
use phasescope_import::Packed;

use crate::api::{Failure, Progress};
use crate::{Engine, Job, Work};

/// Reads each source that is one file, and the files of folders and archives that are named as captures.
pub fn read_captures(sources: &[Source]) -> Work<Vec<Capture>> {
    Work::started(ReadJob::new(sources))
}

struct ReadJob {
    waiting: VecDeque<Packed>,
    reader: Option<(String, Reader)>,
    captures: Vec<Capture>,
    done: Arc<AtomicU64>,
    total: u64,
}

fn failure(path: &str, error: impl Display) -> Failure {
    Failure::new(format!("{path}: {error}"))
}

impl ReadJob {
    fn new(sources: &[Source]) -> Result<Self, Failure> {
        let mut waiting = VecDeque::new();
        for source in sources {
            let is_wanted =
                |file: &&SourceFile| file.path == source.name || is_capture_name(&file.path);
            let before = waiting.len();
            for file in source.files.iter().filter(is_wanted) {
                let list = |is_wanted: fn(&str) -> bool| {
                    Packed::list(file, is_wanted).map_err(|error| failure(&file.path, error))
                };
                let mut found = list(is_capture_name)?;
                if found.is_empty() {
                    found = list(|name| name.to_ascii_lowercase().ends_with(".txt"))?;
                }
                waiting.extend(found);
            }
            if waiting.len() == before {
                return Err(failure(
                    &source.name,
                    "it holds no .pkt or _parsed.txt file",
                ));
            }
        }
        Ok(Self {
            total: waiting.iter().map(Packed::size).sum(),
            waiting,
            reader: None,
            captures: Vec::new(),
            done: Arc::default(),
        })
    }

    /// Returns whether there is more to do.
    fn work(&mut self) -> Result<bool, Failure> {
        if let Some((path, reader)) = &mut self.reader {
            if let Some(capture) = reader.step() {
                self.captures
                    .push(capture.map_err(|error| failure(path, error))?);
                self.reader = None;
            }
            return Ok(true);
        }
        let Some(file) = self.waiting.pop_front() else {
            return Ok(false);
        };
        let path = file.path();
        let input = file
            .open(self.done.clone())
            .map_err(|error| failure(path, error))?;
        let reader = Reader::new(path, input).map_err(|error| failure(path, error))?;
        self.reader = Some((path.to_owned(), reader));
        Ok(true)
    }
}

impl Job for ReadJob {
    type Answer = Vec<Capture>;

    fn step(&mut self, _: &mut Engine) -> Option<Result<Vec<Capture>, Failure>> {
        match self.work() {
            Ok(true) => None,
            Ok(false) => Some(Ok(std::mem::take(&mut self.captures))),
            Err(failure) => Some(Err(failure)),
        }
    }

    fn progress(&self) -> Progress {
        Progress {
            task: self
                .reader
                .as_ref()
                .map(|(path, _)| path.clone())
                .unwrap_or_default(),
            done: self.done.load(Ordering::Relaxed),
            total: self.total,
        }
    }
}
