//! What each file turned out to hold, for the user to read.

use std::fmt;

use serde::{Deserialize, Serialize};

/// The most warnings that are listed for one file. The rest are counted.
const MAX_WARNINGS: usize = 200;

/// The outcome of a load.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Report {
    /// Client tables first, then the rest in the order they were applied.
    pub files: Vec<FileReport>,
    /// The tables that the world was built from, by name.
    pub tables: Vec<TableReport>,
}

impl Report {
    pub fn warnings(&self) -> impl Iterator<Item = &Warning> {
        self.files.iter().flat_map(|file| &file.warnings)
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct FileReport {
    /// The name of the source that it belongs to.
    pub source: String,
    /// A member of an archive is `world.zip/base/creature.sql`.
    pub path: String,
    pub role: FileRole,
    /// How many rows it inserted, changed or deleted in each table that is used.
    pub rows: Vec<(String, u64)>,
    pub warnings: Vec<Warning>,
    /// How many more warnings there were than are listed.
    pub unlisted_warnings: usize,
}

impl FileReport {
    pub(crate) fn new(source: &str, path: &str, role: FileRole) -> Self {
        Self {
            source: source.to_owned(),
            path: path.to_owned(),
            role,
            rows: Vec::new(),
            warnings: Vec::new(),
            unlisted_warnings: 0,
        }
    }

    pub(crate) fn count(&mut self, table: &str, rows: u64) {
        match self.rows.iter_mut().find(|(name, _)| name == table) {
            Some((_, total)) => *total += rows,
            None => self.rows.push((table.to_owned(), rows)),
        }
    }

    pub(crate) fn warn(&mut self, kind: WarningKind, line: Option<u32>, message: impl ToString) {
        self.warn_of(&self.path.clone(), kind, line, message);
    }

    /// Warns of one of the files that this entry stands for.
    pub(crate) fn warn_of(
        &mut self,
        file: &str,
        kind: WarningKind,
        line: Option<u32>,
        message: impl ToString,
    ) {
        // Noise about other tables must not crowd out what changes an answer.
        let room = match kind {
            WarningKind::FailedElsewhere => MAX_WARNINGS / 2,
            _ if kind.is_broken() => MAX_WARNINGS + 1,
            _ => MAX_WARNINGS,
        };
        if self.warnings.len() >= room {
            self.unlisted_warnings += 1;
            return;
        }
        self.warnings.push(Warning {
            kind,
            file: file.to_owned(),
            line,
            message: message.to_string(),
        });
    }
}

/// What a file was taken for.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum FileRole {
    ClientTable,
    Dump,
    Update,
    /// An update that the dump's `updates` table lists, so it was not run again.
    AlreadyApplied,
    Csv,
    Database,
    /// All the C++ and Lua scripts of a source. Its `rows` count files, script names and calls.
    Code,
    /// Nothing was read from it. A warning says why.
    Unused,
}

impl fmt::Display for FileRole {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::ClientTable => "client table",
            Self::Dump => "SQL dump",
            Self::Update => "SQL",
            Self::AlreadyApplied => "already in the dump",
            Self::Csv => "CSV",
            Self::Database => "database",
            Self::Code => "script code",
            Self::Unused => "not used",
        })
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct TableReport {
    /// `creature` or `Map.dbc`.
    pub name: String,
    pub rows: usize,
    /// Why it is taken to hold only some of the server's rows.
    pub partial: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Warning {
    pub kind: WarningKind,
    pub file: String,
    pub line: Option<u32>,
    pub message: String,
}

impl fmt::Display for Warning {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.line {
            Some(line) => write!(formatter, "{}:{line}: {}", self.file, self.message),
            None => write!(formatter, "{}: {}", self.file, self.message),
        }
    }
}

/// Gravest first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum WarningKind {
    /// The file, or the rest of it, cannot be read.
    Unreadable,
    /// It holds nothing, where a world or a part of one was to be expected.
    Empty,
    /// The input is past a stated limit.
    Limit,
    /// Valid SQL, or a schema, that is not understood here.
    Unsupported,
    /// A statement or a CSV row on a table that is used was refused, and changed nothing.
    Failed,
    /// It ran, but a value was cut or converted, which strict mode refuses.
    Strict,
    /// Something to know, such as a DROP that discards an earlier file's rows.
    Notice,
    /// A statement fails on a table that no answer depends on.
    FailedElsewhere,
}

impl WarningKind {
    /// Whether the file is not what it should be, so that a world built from it may be wrong.
    pub fn is_broken(self) -> bool {
        self <= Self::Limit
    }
}
