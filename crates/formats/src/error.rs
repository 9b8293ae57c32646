//! What went wrong in a file, and where.

use alloc::string::String;

/// The result of reading a file or a part of one.
pub type Result<T> = core::result::Result<T, Error>;

/// A fault in a file. The caller knows the file's name and adds it.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{kind} ({section}, byte {offset})")]
#[non_exhaustive]
pub struct Error {
    /// What is wrong.
    pub kind: ErrorKind,
    /// The chunk, such as `MCNK`, or the part of a file that has no chunks, such as `header`.
    pub section: String,
    /// Bytes from the start of the file.
    pub offset: usize,
}

/// The kinds of [`Error`].
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The data ends before what it announces.
    #[error("cut short: {needed} bytes are needed and {available} are there")]
    Truncated {
        /// Bytes announced, counted from the error's offset.
        needed: u64,
        /// Bytes present.
        available: usize,
    },
    /// The file is of another format than the one named here.
    #[error("not {0}")]
    WrongFormat(&'static str),
    /// A chunk that every such file has is absent.
    #[error("the {0} chunk is missing")]
    MissingChunk(&'static str),
    /// The file may be sound, but it is of a version that is not read. The text names the version.
    #[error("{0}")]
    Unsupported(String),
    /// A value that no sound file holds. The text names it.
    #[error("{0}")]
    Invalid(String),
}
