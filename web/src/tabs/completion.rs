//! The forms of commands, matched against what has been typed so far.

use phasescope_core::{Command, Fact};

/// Every command's form and meaning, with one for each fact.
pub fn usage() -> impl Iterator<Item = (String, &'static str)> {
    let commands = Command::USAGE
        .iter()
        .map(|&(form, meaning)| (form.to_owned(), meaning));
    commands.chain(
        Fact::USAGE
            .iter()
            .map(|&(form, meaning)| (format!("set {form} VALUE"), meaning)),
    )
}

/// The words with which a form starts, up to its first argument, and a space.
fn keywords(form: &str) -> String {
    let words = form
        .split(' ')
        .take_while(|word| word.bytes().all(|letter| letter.is_ascii_lowercase()));
    words.flat_map(|word| [word, " "]).collect()
}

/// The forms that the input may become, or is.
pub fn matching(input: &str) -> Vec<(String, &'static str)> {
    let input = input.trim_start().to_lowercase();
    if input.is_empty() || input.contains('\n') {
        return Vec::new();
    }
    let fits = |(form, _): &(String, &str)| {
        let keywords = keywords(form);
        keywords.starts_with(&input) || input.starts_with(&keywords)
    };
    usage().filter(fits).collect()
}

/// The input with all that its forms agree on, if that is more.
pub fn complete(input: &str) -> Option<String> {
    let typed = input.trim_start().len();
    let forms = matching(input).into_iter().map(|(form, _)| keywords(&form));
    let shared = forms
        .filter(|keywords| keywords.len() > typed)
        .reduce(|mut shared, other| {
            let agreed = shared
                .bytes()
                .zip(other.bytes())
                .take_while(|(a, b)| a == b)
                .count();
            shared.truncate(agreed);
            shared
        });
    shared.filter(|shared| shared.len() > typed)
}
