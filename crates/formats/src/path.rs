//! In-game paths.

/// `path` up to the last dot of its file name.
pub(crate) fn without_extension(path: &str) -> &str {
    match path.rsplit_once('.') {
        Some((stem, extension)) if !extension.contains(['/', '\\']) => stem,
        _ => path,
    }
}
