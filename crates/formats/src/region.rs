//! The one door to a file's bytes: a checked slice that knows its place in the file.

use alloc::borrow::Cow;
use alloc::format;
use alloc::string::String;
use core::fmt;

use crate::{Array, Decode, Error, ErrorKind, Result};

/// Offsets and sizes are `u64`, so that sums of a file's 32-bit values cannot wrap in wasm.
#[derive(Clone, Copy)]
pub(crate) struct Region<'a> {
    pub bytes: &'a [u8],
    start: usize,
    section: Section,
}

#[derive(Clone, Copy)]
enum Section {
    Named(&'static str),
    Chunk([u8; 4]),
}

impl Default for Region<'_> {
    fn default() -> Self {
        Self::file(&[])
    }
}

impl fmt::Debug for Region<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{} bytes at {}", self.len(), self.start)
    }
}

impl<'a> Region<'a> {
    pub fn file(bytes: &'a [u8]) -> Self {
        Self {
            bytes,
            start: 0,
            section: Section::Named("header"),
        }
    }

    pub fn named(self, name: &'static str) -> Self {
        let section = Section::Named(name);
        Self { section, ..self }
    }

    pub fn tagged(self, tag: [u8; 4]) -> Self {
        let section = Section::Chunk(tag);
        Self { section, ..self }
    }

    pub fn len(&self) -> u64 {
        self.bytes.len() as u64
    }

    pub fn is_empty(&self) -> bool {
        self.bytes.is_empty()
    }

    #[inline]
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

    /// The same, for lists whose items cost more than their own bytes to use.
    pub fn limited<T: Decode>(&self, what: &str, limit: usize) -> Result<Array<'a, T>> {
        let values = self.values();
        if values.len() > limit {
            return Err(self.invalid(format!("{} {what}; the limit is {limit}", values.len())));
        }
        Ok(values)
    }

    /// The name or path at `offset`, cut to the length of a Windows path, since any number of
    /// records can point to one long text.
    pub fn name(&self, offset: u64) -> Result<Cow<'a, str>> {
        const MAX_PATH: u64 = 260;
        let rest = self.rest(offset)?;
        rest.part(0, rest.len().min(MAX_PATH))?.text(0)
    }

    /// The text from `offset` to the next zero byte, or to the end.
    pub fn text(&self, offset: u64) -> Result<Cow<'a, str>> {
        let rest = self.rest(offset)?.bytes;
        let end = rest.iter().position(|&byte| byte == 0);
        Ok(String::from_utf8_lossy(&rest[..end.unwrap_or(rest.len())]))
    }

    #[cold]
    pub fn error(&self, kind: ErrorKind) -> Error {
        Error {
            kind,
            section: match self.section {
                Section::Named(name) => name.into(),
                Section::Chunk(tag) => String::from_utf8_lossy(&tag).into_owned(),
            },
            offset: self.start,
        }
    }

    /// Fails unless `index`, which this region holds, is below `count`.
    pub fn check_index(&self, what: &str, index: impl Into<u64>, count: usize) -> Result<()> {
        let index = index.into();
        if index < count as u64 {
            return Ok(());
        }
        Err(self.invalid(format!("names {what} {index}, and there are {count}")))
    }

    /// Fails if the batches in this region would draw far more than the `stored` indices.
    pub fn check_overdraw(
        &self,
        batch_sizes: impl Iterator<Item = u64>,
        stored: usize,
    ) -> Result<()> {
        const MAX_PASSES: u64 = 32;
        if batch_sizes.sum::<u64>() <= MAX_PASSES * stored as u64 {
            return Ok(());
        }
        Err(self.invalid(format!(
            "its batches draw each triangle over {MAX_PASSES} times"
        )))
    }

    pub fn invalid(&self, what: impl Into<String>) -> Error {
        self.error(ErrorKind::Invalid(what.into()))
    }

    pub fn unsupported(&self, what: impl Into<String>) -> Error {
        self.error(ErrorKind::Unsupported(what.into()))
    }
}
