//! The statements that failed in a load, so that a partial load is not taken for a whole one.

use phasescope_engine::api::Catalogue;
use phasescope_import::WarningKind;

use crate::words::counted;

/// One for each source that `is_new` by its name.
pub fn complaints(catalogue: &Catalogue, is_new: impl Fn(&str) -> bool) -> Vec<String> {
    let complaint = |name: &String| {
        let files = catalogue
            .report
            .files
            .iter()
            .filter(|file| file.source == *name);
        let refused = files.flat_map(|file| &file.warnings).filter(|warning| {
            matches!(warning.kind, WarningKind::Failed | WarningKind::Unsupported)
        });
        first_of(&Vec::from_iter(refused.map(ToString::to_string)))
    };
    let names = catalogue.sources.iter().map(|source| &source.name);
    names
        .filter(|name| is_new(name))
        .filter_map(complaint)
        .collect()
}

fn first_of(messages: &[String]) -> Option<String> {
    Some(match messages.split_first()? {
        (only, []) => only.clone(),
        (first, rest) => format!("{first} (Sources lists {})", counted(rest.len(), "other")),
    })
}
