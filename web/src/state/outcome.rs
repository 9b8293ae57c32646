//! The errors to show after a load, so that a partial load is not taken for a whole one.

use phasescope_engine::api::Catalogue;
use phasescope_import::{FileReport, FileRole, WarningKind};

use crate::words::counted;

/// `is_new` says, by its name, whether a source has just been opened.
pub fn complaints(catalogue: &Catalogue, is_new: impl Fn(&str) -> bool) -> Vec<String> {
    let mut complaints = Vec::new();
    for source in &catalogue.sources {
        let name = &source.name;
        let files = || {
            catalogue
                .report
                .files
                .iter()
                .filter(|file| file.source == *name)
        };
        let of_kinds = |kinds: [WarningKind; 2]| {
            files()
                .flat_map(|file| &file.warnings)
                .filter(move |warning| kinds.contains(&warning.kind))
        };
        let archives = source
            .warnings
            .iter()
            .filter(|warning| warning.is_unreadable);
        let unreadable: Vec<String> = of_kinds([WarningKind::Unreadable, WarningKind::Limit])
            .map(ToString::to_string)
            .chain(archives.map(|warning| format!("{}: {}", warning.path, warning.message)))
            .collect();
        let refused: Vec<String> = of_kinds([WarningKind::Failed, WarningKind::Unsupported])
            .map(ToString::to_string)
            .collect();
        let is_used = source.has_game_files() || files().any(is_read);

        // A file that has been open for long can become unreadable too.
        complaints.extend(first_of(&unreadable).or_else(|| {
            let unused = || {
                (!is_used).then(|| {
                    format!("{name} holds no game files, SQL or CSV that Phasescope reads.")
                })
            };
            first_of(&refused).or_else(unused).filter(|_| is_new(name))
        }));
    }
    complaints
}

fn is_read(file: &FileReport) -> bool {
    file.role != FileRole::Unused
}

fn first_of(messages: &[String]) -> Option<String> {
    Some(match messages.split_first()? {
        (only, []) => only.clone(),
        (first, rest) => format!("{first} (Sources lists {})", counted(rest.len(), "other")),
    })
}
