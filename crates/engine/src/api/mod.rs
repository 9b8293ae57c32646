//! The answers of an [`Engine`](crate::Engine), as plain data.

mod answers;
mod capture;
mod checks;
mod contents;
mod findings;
mod lookup;
mod remote;
mod saved;
mod scan;
mod sources;
mod story;
mod view;
mod wire;

pub use answers::*;
pub use capture::*;
pub use checks::*;
pub use contents::*;
pub use findings::*;
pub use lookup::*;
pub use phasescope_analysis::{Explanation, Link, Node, Subject, Text};
use phasescope_import::Warning;
pub use remote::*;
pub use saved::*;
pub use scan::*;
use serde::{Deserialize, Serialize};
pub use sources::*;
pub use story::*;
pub use view::*;
pub use wire::*;

/// Why a request was refused, as a sentence for the user. Nothing has changed.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[error("{message}")]
pub struct Failure {
    pub message: String,
    /// The broken files for which a load was refused. The user may insist on those.
    pub broken: Vec<String>,
}

impl Failure {
    pub fn new(message: impl ToString) -> Self {
        Self {
            message: message.to_string(),
            broken: Vec::new(),
        }
    }

    /// Its message names the first few, one a line.
    pub fn broken(faults: &[Warning]) -> Self {
        const NAMED: usize = 3;
        const LISTED: usize = 20;
        let broken = Vec::from_iter(faults.iter().take(LISTED).map(ToString::to_string));
        let more = (faults.len() > NAMED).then(|| format!("and {} more", faults.len() - NAMED));
        let lines = Vec::from_iter(broken.iter().take(NAMED).cloned().chain(more));
        Self {
            message: lines.join("\n"),
            broken,
        }
    }
}

/// How far a long job is.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Progress {
    /// What it is doing, such as the file being read.
    pub task: String,
    pub done: u64,
    /// 0 when it is not known.
    pub total: u64,
}

impl Progress {
    pub fn unmeasured(task: &str) -> Self {
        Self {
            task: task.to_owned(),
            ..Self::default()
        }
    }
}
