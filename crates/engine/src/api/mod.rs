//! What a page, a socket or the command line asks of an [`Engine`](crate::Engine), as plain data.

mod answers;
mod checks;
mod contents;
mod findings;
mod lookup;
mod remote;
mod scan;
mod script;
mod sources;
mod story;
mod view;

pub use answers::*;
pub use checks::*;
pub use contents::*;
pub use findings::*;
pub use lookup::*;
pub use phasescope_analysis::{Explanation, Link, Node, Subject, Text};
use phasescope_core::Spot;
use phasescope_core::world::Citation;
pub use remote::*;
pub use scan::*;
pub use script::*;
use serde::{Deserialize, Serialize};
pub use sources::*;
pub use story::*;
pub use view::*;

/// Each variant names its [`Reply`].
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Request {
    /// `Update`: replays a whole script. Undo, links and a change of rules all come here.
    Replay(Script),
    /// `Update`: runs commands, as typed. If one fails, none has any effect.
    Run(Vec<String>),
    /// `Update`: one stride of a walk by keyboard. Strides without events fold into one command.
    Stride(Spot),
    /// `Update`, with nothing changed.
    View,
    /// `See`: replays a script, and fails if any part of it does.
    See(Script),
    /// `Gps`.
    Gps(GpsQuery),
    /// `Contents`, of the player's map.
    Contents,
    /// `Search`.
    Search(String),
    /// `Inspect`.
    Inspect(Subject),
    /// `Source`: a row's columns, and the lines that wrote it.
    Source(Citation),
    /// `Catalogue`. It changes with the sources and the rules.
    Catalogue,
    /// `Story`.
    Story(StoryRequest),
    /// `Check`, or for a patch `Update`.
    Check(Check),
    /// `Scan`: reads every client file whole.
    Scan,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Reply {
    Update(Box<Update>),
    See(Box<See>),
    Gps(Gps),
    Contents(Contents),
    Search(Vec<Hit>),
    Inspect(Box<Inspection>),
    Source(Box<RowSource>),
    Catalogue(Box<Catalogue>),
    Story(StoryReply),
    Check(Checked),
    Scan(ScanReport),
}

/// Why a request was refused, as a sentence for the user. Nothing has changed.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[error("{message}")]
pub struct Failure {
    pub message: String,
}

impl Failure {
    pub fn new(message: impl ToString) -> Self {
        Self {
            message: message.to_string(),
        }
    }
}

/// How far a long job is.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Progress {
    /// What it is doing, such as the file being read.
    pub task: String,
    pub done: u64,
    pub total: u64,
}
