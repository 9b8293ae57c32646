//! Where each row came from, stored as small indexes and spelled out on demand.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::fmt;

use serde::{Deserialize, Serialize};

/// A spot in one source.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Place {
    /// An index into [`Provenance::files`].
    pub file: u32,
    /// Its meaning depends on the [`FileKind`].
    pub line: u32,
}

/// Where one row came from.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Origin {
    /// An index into [`Provenance::tables`].
    pub table: u32,
    /// Its number in the loaded table, since a dump can put thousands of rows on one line.
    pub row: u32,
    /// Where the row was inserted.
    pub inserted: Place,
    /// Where it was last changed; the same as `inserted` if it never was.
    pub changed: Place,
}

/// What a [`Place::line`] counts.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum FileKind {
    /// SQL or CSV: a line, from 1.
    Text,
    /// A client table: the record's id.
    Dbc,
    /// A live database: an index into [`Provenance::keys`].
    Database,
}

/// The names that origins refer to.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Provenance {
    /// Table names as the sources spell them.
    pub tables: Vec<String>,
    /// Paths as the user knows them.
    pub files: Vec<(String, FileKind)>,
    /// Keys of database rows, such as `guid = 250215`.
    pub keys: Vec<String>,
}

/// An [`Origin`] spelled out.
#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Citation {
    /// The table.
    pub table: String,
    /// The file or database in which the row was inserted.
    pub file: String,
    /// The line, in a text file.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub line: Option<u32>,
    /// The row's key, where there are no lines.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub key: Option<String>,
    /// Tells it from other rows on the same line. It holds for one load, and is not a key.
    #[serde(default)]
    pub row: u32,
    /// The last statement that changed the row, if any did.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub changed: Option<Change>,
}

/// A statement that changed a row.
#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Change {
    /// Its file.
    pub file: String,
    /// Its line.
    pub line: u32,
}

impl Provenance {
    /// Spells out `origin`. Names that are not listed come out empty.
    pub fn cite(&self, origin: Origin) -> Citation {
        let file = |place: Place| self.files.get(place.file as usize).cloned();
        let (name, kind) = file(origin.inserted).unwrap_or((String::new(), FileKind::Text));
        let number = origin.inserted.line;
        Citation {
            table: self
                .tables
                .get(origin.table as usize)
                .cloned()
                .unwrap_or_default(),
            file: name,
            line: (kind == FileKind::Text).then_some(number),
            key: match kind {
                FileKind::Text => None,
                FileKind::Dbc => Some(format!("id {number}")),
                FileKind::Database => self.keys.get(number as usize).cloned(),
            },
            row: origin.row,
            changed: file(origin.changed)
                .filter(|_| origin.changed != origin.inserted)
                .map(|(file, _)| Change {
                    file,
                    line: origin.changed.line,
                }),
        }
    }
}

impl fmt::Display for Citation {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.line, &self.key) {
            (Some(line), _) => write!(formatter, "{}:{line}", self.file)?,
            (None, Some(key)) => write!(formatter, "{} ({key})", self.file)?,
            (None, None) => formatter.write_str(&self.file)?,
        }
        match &self.changed {
            Some(Change { file, line }) => write!(formatter, ", changed at {file}:{line}"),
            None => Ok(()),
        }
    }
}
