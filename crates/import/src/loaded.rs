//! The result of a load, and the way back from a citation to its row and its text.

use std::sync::Arc;

use phasescope_core::World;
use phasescope_core::world::Citation;
use serde::{Deserialize, Serialize};

use crate::report::Report;

/// A world and the tables behind it. A clone shares their rows.
#[derive(Clone, Default)]
pub struct Loaded {
    pub world: Arc<World>,
    pub report: Report,
}

/// One row under its table's own column names. `None` is NULL.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Row {
    pub table: String,
    pub cells: Vec<(String, Option<String>)>,
}

/// Some lines of a source file. One that is too long is cut, and `…` marks the cuts.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Excerpt {
    pub file: String,
    /// The line that was asked for.
    pub line: u32,
    /// Each with its number.
    pub lines: Vec<(u32, String)>,
}

impl Loaded {
    /// The cited row as it now stands.
    pub fn row(&self, _citation: &Citation) -> Option<Row> {
        None
    }

    /// The text that inserted the cited row, with `context` lines on each side.
    pub fn excerpt(&self, _citation: &Citation, _context: u32) -> Option<Excerpt> {
        None
    }

    /// A line of a SQL or CSV file, with `context` lines on each side.
    pub fn lines(&self, _file: &str, _line: u32, _context: u32) -> Option<Excerpt> {
        None
    }
}
