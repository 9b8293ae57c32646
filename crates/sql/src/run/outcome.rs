//! What one statement did.

use crate::error::Error;

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Outcome {
    pub verb: Verb,
    /// The tables that it writes to, as far as it was understood.
    pub tables: Vec<String>,
    /// False when it cannot touch a table in use.
    pub matters: bool,
    /// Why it changed nothing.
    pub error: Option<Error>,
    /// Why strict mode would refuse it.
    pub strict: Option<String>,
    /// How many rows its WHERE found, unless it has none or those rows are not loaded.
    pub matched: Option<u64>,
    /// How many rows it inserted, changed or deleted.
    pub changed: u64,
    pub notes: Vec<Note>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Verb {
    Insert,
    Update,
    Delete,
    /// CREATE, ALTER, RENAME, DROP or TRUNCATE.
    Define,
    #[default]
    Other,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Note {
    Created {
        table: String,
    },
    /// The table had no CREATE TABLE, and was made up.
    Assumed {
        table: String,
    },
    /// It was not run, and could not have changed a table in use.
    PassedOver {
        reason: String,
    },
    /// It names a table in use, and was rightly not run, or not to its end.
    Withheld {
        reason: String,
    },
    /// A table was dropped or truncated with `rows` that other files had written, `file` for one.
    Discarded {
        table: String,
        rows: usize,
        file: u32,
    },
}
