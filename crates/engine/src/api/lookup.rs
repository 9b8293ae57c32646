//! Search results and inspectors.

pub use phasescope_analysis::browse::Section;
use phasescope_core::{Command, Location, Verdict};
use serde::{Deserialize, Serialize};

use super::{Explanation, Failure, See, Subject, Text};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Hit {
    pub title: String,
    /// What and where it is, such as "creature 250215 · Highbank".
    pub detail: String,
    pub target: Target,
    /// For a spawn of the player's map.
    pub verdict: Option<Verdict>,
}

impl Hit {
    /// A search stops at so many.
    pub const MOST: usize = 60;
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Target {
    Inspect(Subject),
    /// A command to run, for a named place or pasted coordinates.
    Run(String),
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Inspection {
    pub subject: Subject,
    /// Its name, or its kind and id.
    pub title: String,
    /// Its kind and id.
    pub subtitle: String,
    pub headline: Option<Headline>,
    pub explanation: Option<Explanation>,
    /// Its columns, with masks and flags in words.
    pub facts: Vec<(String, Text)>,
    pub sections: Vec<Section>,
    /// Where "Go to" leads.
    pub location: Option<Location>,
    /// For a spawn: its gossip options, clicks and spells that set something off.
    pub actions: Vec<Action>,
}

/// The answer at a glance.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Headline {
    pub verdict: Verdict,
    /// The verdict in the subject's own terms, such as "Hidden" or "Held".
    pub label: String,
    pub summary: Text,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Action {
    pub label: String,
    pub command: Command,
}

/// A verdict, and the player for whom it holds.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Explained {
    pub see: See,
    pub subject: Subject,
    /// It fails for an unknown subject. The player is logged in even so, and the notices of
    /// their rules may tell why.
    pub explanation: Result<Explanation, Failure>,
}
