//! Why an archive or one of its files cannot be read.

use std::io;

/// The largest file that is read whole. A real client's largest is under a tenth of this.
pub const MAX_FILE_BYTES: u64 = 512 << 20;

/// Why a file cannot be read.
#[derive(Debug, thiserror::Error)]
pub enum ReadError {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error("it is {0} bytes long, over the limit of {MAX_FILE_BYTES}")]
    TooLarge(u64),
    #[error("the {part} at byte {offset} {problem}")]
    Damaged {
        part: &'static str,
        offset: u64,
        problem: String,
    },
    #[error("it has no MPQ header in its first megabyte")]
    NotAnArchive,
    #[error("it is encrypted with its name, which the archive does not list")]
    UnknownKey,
    #[error("the game has not downloaded it yet")]
    NotDownloaded,
    #[error("its patch {0}")]
    BadPatch(&'static str),
    /// The patch itself is sound: an archive below it is missing or was changed.
    #[error("it is a patch for a file with MD5 {md5}, which no earlier archive holds")]
    MissingBase { md5: String },
}

impl ReadError {
    /// Whether the file's own bytes are bad, rather than something that it needs being absent.
    pub fn is_fault(&self) -> bool {
        !matches!(
            self,
            Self::MissingBase { .. } | Self::UnknownKey | Self::NotDownloaded
        )
    }

    pub(crate) fn damaged(part: &'static str, offset: u64, problem: impl ToString) -> Self {
        Self::Damaged {
            part,
            offset,
            problem: problem.to_string(),
        }
    }
}

/// `size` as a length in memory, if it is within the limit.
pub(crate) fn checked_size(size: u64) -> Result<usize, ReadError> {
    if size > MAX_FILE_BYTES {
        return Err(ReadError::TooLarge(size));
    }
    Ok(size as usize)
}
