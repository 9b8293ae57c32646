//! The messages between a page and the server that hosts it.
//! Both are of one build, so these may change freely.

use phasescope_core::{Location, Verdict};
use serde::{Deserialize, Serialize};

use super::{Failure, Progress, Reply, Request, SavedSession};

/// The `name` of the `meta` element by which a page knows its server. It holds [`Hosting::site`].
pub const SERVER_META: &str = "phasescope-server";

/// The numbers are request ids, which the page chooses.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum ToServer {
    /// Moves to the server's latest world. The answer is an `Update`.
    Open(u32),
    /// The same, with the player that the page had before its connection dropped. It has no answer.
    Resume(Box<SavedSession>),
    Ask(u32, Box<Request>),
    Cancel(u32),
    /// The page has turned to files of its own, so its player leaves the server.
    Leave,
    /// A frozen server keeps its connections, so only a missing `Pong` tells of it.
    Ping,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub enum FromServer {
    Answer(u32, Result<Reply, Failure>),
    Progress(u32, Progress),
    /// Comes first, and again with each change.
    Hosting(Hosting),
    /// All that the player sees.
    Players(Vec<OtherPlayer>),
    Pong,
}

/// What a server has loaded.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Hosting {
    /// A hash of the built viewer.
    pub site: String,
    /// Identifies the loaded world. It differs after a reload or a restart.
    pub world: String,
    /// A hash of the game files, and the key under which a browser caches them.
    pub files: String,
    pub is_demo: bool,
    /// A new character, under the rules that the server was started with.
    pub newcomer: Box<SavedSession>,
    /// How the world differs from the one before.
    pub changes: Vec<ChangedTable>,
    /// Why the last good world is still in use.
    pub trouble: Option<String>,
}

/// Also part of the session protocol: fields may be added, and none may change or go.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct ChangedTable {
    pub table: String,
    pub inserted: usize,
    pub changed: usize,
    pub deleted: usize,
    /// The first few, in words.
    pub rows: Vec<String>,
}

impl std::fmt::Display for ChangedTable {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let counts = [
            (self.inserted, "inserted"),
            (self.changed, "changed"),
            (self.deleted, "deleted"),
        ];
        let counts = counts.iter().filter(|(count, _)| *count > 0);
        let counts =
            counts.map(|(count, what)| format!("{} {what}", phasescope_analysis::grouped(*count)));
        write!(out, "{}: {}", self.table, Vec::from_iter(counts).join(", "))
    }
}

/// Also part of the session protocol.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct OtherPlayer {
    pub player: u32,
    pub name: String,
    /// Visible, or undetermined.
    pub verdict: Verdict,
    #[serde(flatten)]
    pub location: Location,
}
