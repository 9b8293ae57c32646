//! Takes out of the first download what no browser needs.

use std::collections::HashMap;

use walrus::Module;

/// Numbers the imports, whose names end in hashes that do not compress. Gives the glue that goes with that.
pub fn imports(module: &mut Module, glue: &str) -> String {
    let mut renamed = HashMap::new();
    let imports = module.imports.iter_mut();
    for import in imports.filter(|import| import.name.starts_with("__wbg_")) {
        let short = format!("_{}", renamed.len());
        let long = std::mem::take(&mut import.name);
        import.name.clone_from(renamed.entry(long).or_insert(short));
    }
    let is_gap = |letter: char| !letter.is_ascii_alphanumeric() && letter != '_';
    let mut shortened = String::new();
    for piece in glue.split_inclusive(is_gap) {
        let word = piece.trim_end_matches(is_gap);
        shortened += renamed.get(word).map_or(word, String::as_str);
        shortened += &piece[word.len()..];
    }
    shortened
}

/// Without its indentation and its lines of comment. It must have no string of several lines.
pub fn script(text: &str) -> String {
    let lines = text.lines().map(str::trim);
    Vec::from_iter(lines.filter(|line| !line.is_empty() && !line.starts_with("//"))).join("\n")
}
