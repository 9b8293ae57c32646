//! Reading game files while keeping a list of those that were missing or unreadable.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::sync::Arc;

use phasescope_files::GameFiles;
use phasescope_mesh::Note;

use crate::tables::Tables;

/// Normalises an in-game path: lower case, with `/` separators and none at the start.
pub(crate) fn canonical(path: &str) -> String {
    let path = path.trim().trim_start_matches(['/', '\\']);
    path.replace('\\', "/").to_ascii_lowercase()
}

/// Game files, and the tables read from them so far.
pub(crate) struct GameData {
    files: Arc<dyn GameFiles>,
    pub tables: Tables,
}

impl GameData {
    pub fn new(files: Arc<dyn GameFiles>) -> Self {
        let tables = Tables::default();
        Self { files, tables }
    }

    pub fn reader(&self) -> Reader<'_> {
        Reader {
            files: &*self.files,
            game_data: self,
            notes: RefCell::default(),
        }
    }
}

/// Reads the files of one asset or query, and notes those that are missing or unreadable.
pub(crate) struct Reader<'a> {
    pub files: &'a dyn GameFiles,
    pub game_data: &'a GameData,
    notes: RefCell<BTreeSet<Note>>,
}

pub(crate) struct File {
    pub path: String,
    pub bytes: Vec<u8>,
}

impl Reader<'_> {
    /// A file that another one names, so that its absence is worth a note.
    pub fn required(&self, path: &str) -> Option<File> {
        self.read(path, || self.note(path, "not found"))
    }

    /// A file that the user need not have.
    pub fn optional(&self, path: &str) -> Option<File> {
        self.read(path, || ())
    }

    fn read(&self, path: &str, when_absent: impl FnOnce()) -> Option<File> {
        match self.files.read(path) {
            Ok(Some(bytes)) => {
                let path = path.to_owned();
                return Some(File { path, bytes });
            }
            Ok(None) => when_absent(),
            Err(error) => self.note(path, error.reason),
        }
        None
    }

    pub fn parse<'f, T>(
        &self,
        file: &'f File,
        parse: impl FnOnce(&'f [u8]) -> phasescope_formats::Result<T>,
    ) -> Option<T> {
        self.checked(file, parse(&file.bytes))
    }

    /// The value, or a note of the fault in `file`.
    pub fn checked<T>(&self, file: &File, result: phasescope_formats::Result<T>) -> Option<T> {
        result.map_err(|error| self.note(&file.path, error)).ok()
    }

    pub fn note(&self, path: &str, problem: impl ToString) {
        self.notes.borrow_mut().insert(Note {
            path: canonical(path),
            problem: problem.to_string(),
        });
    }

    pub fn into_notes(self) -> BTreeSet<Note> {
        self.notes.into_inner()
    }
}
