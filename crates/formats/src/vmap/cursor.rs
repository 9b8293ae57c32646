//! Reads fields one after another, since a vmap has no offsets.

use alloc::format;

use crate::region::Region;
use crate::{Array, Decode, ErrorKind, Result};

#[derive(Clone, Copy)]
pub(super) struct Cursor<'a> {
    pub rest: Region<'a>,
}

impl<'a> Cursor<'a> {
    /// The file's magic, and what follows it. `kind` names the file that was expected.
    pub fn open(bytes: &'a [u8], kind: &'static str) -> Result<(&'a str, Self)> {
        let rest = Region::file(bytes);
        if !super::has_magic(bytes) {
            return Err(rest.error(ErrorKind::WrongFormat(kind)));
        }
        let mut cursor = Self { rest };
        let magic = str::from_utf8(cursor.take(8)?.bytes).unwrap_or_default();
        Ok((magic, cursor))
    }

    pub fn take(&mut self, size: u64) -> Result<Region<'a>> {
        let part = self.rest.part(0, size)?;
        self.rest = self.rest.rest(size)?;
        Ok(part)
    }

    pub fn read<T: Decode>(&mut self) -> Result<T> {
        self.take(T::SIZE as u64)?.read(0)
    }

    pub fn array<T: Decode>(&mut self, count: u64) -> Result<Array<'a, T>> {
        Ok(self.take(count.saturating_mul(T::SIZE as u64))?.values())
    }

    /// A count, then as many values.
    pub fn list<T: Decode>(&mut self) -> Result<Array<'a, T>> {
        let count: u32 = self.read()?;
        self.array(count.into())
    }

    pub fn is_at(&self, tag: &str) -> bool {
        self.rest.bytes.starts_with(tag.as_bytes())
    }

    /// Steps over a tag, which then names the place of any fault.
    pub fn enter(&mut self, tag: &'static str) -> Result<()> {
        self.rest.part(0, 4)?;
        if !self.is_at(tag) {
            return Err(self.rest.error(ErrorKind::MissingChunk(tag)));
        }
        self.rest = self.rest.rest(4)?.named(tag);
        Ok(())
    }

    pub fn finish(self) -> Result<()> {
        match self.rest.len() {
            0 => Ok(()),
            left => Err(self.rest.invalid(format!("{left} bytes follow its end"))),
        }
    }
}
