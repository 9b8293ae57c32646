//! What each source turned out to hold, for the user to read.

use std::collections::{BTreeMap, HashMap};

use serde::{Deserialize, Serialize};

use crate::loose::{LooseFile, LooseFiles, Side};
use crate::path::{extension, key};
use crate::version::ClientVersion;

/// The game files of one source. All is empty for a source that has none, such as a dump.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct SourceReport {
    pub name: String,
    pub client: Option<ClientVersion>,
    /// Lowest priority first.
    pub archives: Vec<ArchiveReport>,
    /// How many loose files have each extension, such as `dbc`.
    pub loose_files: BTreeMap<String, usize>,
    pub warnings: Vec<SourceWarning>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct ArchiveReport {
    pub path: String,
    /// The MPQ format's version, from 1 to 4.
    pub version: u8,
    pub files: usize,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct SourceWarning {
    pub path: String,
    pub message: String,
    /// Whether the file at `path` could not be read, and is left out.
    pub is_unreadable: bool,
}

impl SourceReport {
    pub fn has_game_files(&self) -> bool {
        !self.archives.is_empty() || !self.loose_files.is_empty()
    }

    pub(crate) fn note(&mut self, message: String) {
        self.warnings.push(SourceWarning {
            path: self.name.clone(),
            message,
            is_unreadable: false,
        });
    }

    pub(crate) fn count_loose(&mut self, files: &LooseFiles) {
        let mut winners: HashMap<(String, bool), &LooseFile> = HashMap::new();
        let mut shadowed = Vec::new();
        for loose in files.under("") {
            *self.loose_files.entry(extension(&loose.path)).or_default() += 1;
            let place = (key(&loose.path), loose.side == Side::Server);
            let loser = winners.insert(place, loose);
            shadowed.extend(loser.map(|loser| (loser, loose)));
        }
        if let Some((loser, winner)) = shadowed.last() {
            self.note(format!(
                "it has more than one copy of some files, and {} are not used: {} hides {}",
                shadowed.len(),
                winner.file.path,
                loser.file.path
            ));
        }
    }
}
