//! What is loaded, and what is missing.

use phasescope_core::{MapId, Rules};
use phasescope_files::SourceReport;
use phasescope_import::{Excerpt, Report, Row};
use serde::{Deserialize, Serialize};

use super::Named;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Catalogue {
    /// The game files of each source, in order.
    pub sources: Vec<SourceReport>,
    /// The tables.
    pub report: Report,
    /// The files that are broken and were loaded all the same, each in a sentence.
    pub broken: Vec<String>,
    /// The rule set that the tables point to, and why.
    pub detected: (Rules, String),
    /// Rows that the rules in use ignore, and what they have to assume.
    pub notices: Vec<String>,
    pub missing: Vec<Missing>,
    /// By id.
    pub maps: Vec<MapEntry>,
    pub characters: Vec<CharacterEntry>,
}

/// An input that is not loaded, and what adding it would bring.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Missing {
    pub input: String,
    pub brings: String,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct MapEntry {
    pub map: Named<MapId>,
    pub spawns: usize,
    pub has_terrain: bool,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct CharacterEntry {
    pub guid: u32,
    pub name: String,
    /// Such as "level 12 Worgen Druid".
    pub description: String,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct RowSource {
    /// Its columns as they stand now.
    pub row: Option<Row>,
    /// The lines that inserted it, and those that last changed it.
    pub inserted: Option<Excerpt>,
    pub changed: Option<Excerpt>,
}
