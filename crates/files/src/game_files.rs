//! The one question that readers of game data ask, which a server can answer as well as a disk.

/// A file that exists but cannot be read.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{path}: {reason}")]
pub struct FileError {
    pub path: String,
    pub reason: String,
}

/// Game files by in-game path, such as `DBFilesClient\Map.dbc` or `maps/0004144.map`.
///
/// Letter case and the direction of slashes do not matter.
pub trait GameFiles: Send + Sync {
    /// The whole file, or `None` when no source has it.
    fn read(&self, path: &str) -> Result<Option<Vec<u8>>, FileError>;

    fn contains(&self, path: &str) -> bool;

    /// Known paths that start with `prefix`. Archives can hold more: some have no listfile, and
    /// those of a whole client take too long to read.
    fn list(&self, prefix: &str) -> Vec<String>;
}
