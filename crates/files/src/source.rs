//! What the user gave us: files that can be read by range, wherever they live.

use std::io;
use std::sync::Arc;

use crate::error::{ReadError, checked_size};

/// Bytes that are read by range, since a client archive does not fit in memory.
///
/// A call may be slow (in a browser each one crosses into JavaScript), so read in large blocks.
pub trait ReadAt: Send + Sync {
    fn size(&self) -> u64;

    /// Fills all of `buffer` from `offset`, or fails.
    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<()>;
}

impl ReadAt for Vec<u8> {
    fn size(&self) -> u64 {
        self.len() as u64
    }

    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<()> {
        let bytes = usize::try_from(offset)
            .ok()
            .and_then(|start| self.get(start..)?.get(..buffer.len()))
            .ok_or(io::ErrorKind::UnexpectedEof)?;
        buffer.copy_from_slice(bytes);
        Ok(())
    }
}

/// One file of a [`Source`].
#[derive(Clone)]
pub struct SourceFile {
    /// The path as messages show it, with `/` separators. It starts with the source's name, and
    /// ends in `/` if it stands for a folder that cannot be listed.
    pub path: String,
    pub data: Arc<dyn ReadAt>,
}

struct Unreadable(String);

impl ReadAt for Unreadable {
    fn size(&self) -> u64 {
        0
    }

    fn read_at(&self, _: u64, _: &mut [u8]) -> io::Result<()> {
        Err(io::Error::other(self.0.clone()))
    }
}

impl SourceFile {
    /// Each read of it fails for `reason`, so that whoever wants the file reports it.
    pub fn unreadable(path: String, reason: impl ToString) -> Self {
        let data = Arc::new(Unreadable(reason.to_string()));
        Self { path, data }
    }

    /// The whole file, unless it is over [`MAX_FILE_BYTES`](crate::MAX_FILE_BYTES).
    pub fn read_all(&self) -> Result<Vec<u8>, ReadError> {
        let mut bytes = vec![0; checked_size(self.data.size())?];
        self.data.read_at(0, &mut bytes)?;
        Ok(bytes)
    }
}

/// One file or folder that the user named or dropped. Later sources win over earlier ones.
#[derive(Clone)]
pub struct Source {
    pub name: String,
    pub files: Vec<SourceFile>,
}

impl Source {
    /// A source of one file held in memory.
    pub fn from_bytes(name: &str, bytes: Vec<u8>) -> Self {
        let file = SourceFile {
            path: name.to_owned(),
            data: Arc::new(bytes),
        };
        Self {
            name: name.to_owned(),
            files: vec![file],
        }
    }
}
