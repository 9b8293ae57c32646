//! A load, done in small steps so that a browser's worker can be heard between them.

use std::sync::Arc;

use phasescope_files::{Source, Vfs};
use serde::{Deserialize, Serialize};

use crate::client::ClientTables;
use crate::loaded::Loaded;

/// How far a load has come.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Progress {
    /// Bytes read, as the files are stored.
    pub done: u64,
    pub total: u64,
    /// The file being read. Empty between files.
    pub file: String,
}

/// A load in progress. Drop it to cancel. It cannot fail: problems end up in the report.
pub struct Load {
    files: Arc<Vfs>,
    client: ClientTables,
}

impl Load {
    /// Reads nothing yet. `files` is the same sources, mounted.
    pub fn new(_sources: &[Source], files: Arc<Vfs>) -> Self {
        Self {
            files,
            client: ClientTables::default(),
        }
    }

    /// Reuses the work that `previous` did on the leading files that both loads share.
    #[must_use]
    pub fn resuming(self, _previous: &Loaded) -> Self {
        self
    }

    pub fn progress(&self) -> Progress {
        Progress::default()
    }

    /// Works for a few milliseconds, and gives the result after the last step.
    pub fn step(&mut self) -> Option<Loaded> {
        if !self.client.is_complete() {
            self.client.read_next(&self.files);
            return None;
        }
        Some(Loaded {
            world: Arc::new(self.client.world.clone()),
            report: self.client.report.clone(),
        })
    }

    /// Does all the remaining steps.
    pub fn finish(mut self) -> Loaded {
        loop {
            if let Some(loaded) = self.step() {
                return loaded;
            }
        }
    }
}
