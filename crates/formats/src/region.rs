//! The one door to a file's bytes: a checked slice that knows its place in the file.

use alloc::borrow::Cow;
use alloc::string::String;

use crate::{Array, Decode, Error, ErrorKind, Result};

/// Offsets and sizes are `u64`, so that sums of a file's 32-bit values cannot wrap in wasm.
#[derive(Clone, Copy, Default)]
pub(crate) struct Region<'a> {
    pub bytes: &'a [u8],
    start: usize,
    section: &'static str,
}

impl<'a> Region<'a> {
    pub fn file(bytes: &'a [u8]) -> Self {
        Self {
            bytes,
            start: 0,
            section: "header",
        }
    }

    pub fn named(self, section: &'static str) -> Self {
        Self { section, ..self }
    }

    pub fn len(&self) -> u64 {
        self.bytes.len() as u64
    }

    pub fn is_empty(&self) -> bool {
        self.bytes.is_empty()
    }

    pub fn part(&self, offset: u64, size: u64) -> Result<Self> {
        let needed = offset.saturating_add(size);
        if needed > self.len() {
            let available = self.bytes.len();
            return Err(self.error(ErrorKind::Truncated { needed, available }));
        }
        Ok(Self {
            bytes: &self.bytes[offset as usize..needed as usize],
            start: self.start + offset as usize,
            section: self.section,
        })
    }

    /// Everything from `offset` on.
    pub fn rest(&self, offset: u64) -> Result<Self> {
        self.part(offset, self.len().saturating_sub(offset))
    }

    #[inline]
    pub fn read<T: Decode>(&self, offset: u64) -> Result<T> {
        Ok(T::decode(self.part(offset, T::SIZE as u64)?.bytes))
    }

    pub fn array<T: Decode>(&self, offset: u64, count: u64) -> Result<Array<'a, T>> {
        let size = count.saturating_mul(T::SIZE as u64);
        Ok(self.part(offset, size)?.values())
    }

    /// The whole region as values. Bytes left over at the end are padding.
    pub fn values<T: Decode>(&self) -> Array<'a, T> {
        Array::new(self.bytes)
    }

    /// The text from `offset` to the next zero byte, or to the end.
    pub fn text(&self, offset: u64) -> Result<Cow<'a, str>> {
        let rest = self.rest(offset)?.bytes;
        let end = rest.iter().position(|&byte| byte == 0);
        Ok(String::from_utf8_lossy(&rest[..end.unwrap_or(rest.len())]))
    }

    pub fn error(&self, kind: ErrorKind) -> Error {
        Error {
            kind,
            section: self.section,
            offset: self.start,
        }
    }

    pub fn invalid(&self, what: impl Into<String>) -> Error {
        self.error(ErrorKind::Invalid(what.into()))
    }

    pub fn unsupported(&self, what: impl Into<String>) -> Error {
        self.error(ErrorKind::Unsupported(what.into()))
    }
}
