//! Text in blocks of whole lines, through one buffer.

use std::io;

use memchr::{memchr, memrchr};

use super::Input;

/// A longer line is skipped. None that is wanted comes near it.
const BLOCK_BYTES: usize = 1 << 20;

pub(super) struct Lines {
    input: Input,
    buffer: Vec<u8>,
    /// The bytes at the buffer's start that belong to an unfinished line.
    kept: usize,
    is_skipping: bool,
}

impl Lines {
    pub fn new(input: Input) -> Self {
        Self {
            input,
            buffer: vec![0; BLOCK_BYTES],
            kept: 0,
            is_skipping: false,
        }
    }

    /// Hands the next block to `read`. Returns whether there may be more.
    pub fn next(&mut self, read: impl FnOnce(&[u8])) -> io::Result<bool> {
        let added = self.input.read(&mut self.buffer[self.kept..])?;
        let filled = &self.buffer[..self.kept + added];
        let start = match self.is_skipping {
            true => memchr(b'\n', filled).unwrap_or(filled.len()),
            false => 0,
        };
        self.is_skipping &= start == filled.len();
        let end = match memrchr(b'\n', &filled[self.kept..]) {
            Some(last) => self.kept + last + 1,
            None if added == 0 => filled.len(),
            None => start,
        };
        read(&filled[start..end]);
        let rest = end..filled.len();
        self.is_skipping |= rest.len() == BLOCK_BYTES;
        self.kept = rest.len() % BLOCK_BYTES;
        self.buffer.copy_within(rest, 0);
        Ok(added > 0)
    }
}
