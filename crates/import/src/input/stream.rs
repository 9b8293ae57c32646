//! Readers over part of a file, and the checks that unpacked data goes through.

use std::io::{self, BufRead, Read, Seek, SeekFrom};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use flate2::Crc;
use flate2::read::MultiGzDecoder;
use lzma_rust2::XzReader;
use phasescope_files::{ReadAt, SourceFile};

use crate::limits;

pub(crate) type Stream = Box<dyn Read + Send>;

/// Each read of a file is slow in a browser, so reads grow from the first size to the second.
const BLOCK_BYTES: (usize, usize) = (32 << 10, 2 << 20);

/// A range of a file, buffered.
pub(super) struct Section {
    file: Arc<dyn ReadAt>,
    position: u64,
    end: u64,
    block: Vec<u8>,
    /// Where in the file `block` starts.
    block_start: u64,
}

impl Section {
    pub fn new(file: &SourceFile, start: u64, length: u64) -> Self {
        Self {
            file: file.data.clone(),
            position: start,
            end: start.saturating_add(length).min(file.data.size()),
            block: Vec::new(),
            block_start: 0,
        }
    }

    pub fn whole(file: &SourceFile) -> Self {
        Self::new(file, 0, u64::MAX)
    }
}

impl BufRead for Section {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        let block_end = self.block_start.saturating_add(self.block.len() as u64);
        if !(self.block_start..block_end).contains(&self.position) {
            let grown = if self.position == block_end {
                self.block.len() * 4
            } else {
                0
            };
            let wanted = grown.clamp(BLOCK_BYTES.0, BLOCK_BYTES.1) as u64;
            self.block.resize(
                wanted.min(self.end.saturating_sub(self.position)) as usize,
                0,
            );
            self.block_start = self.position;
            // An empty file is read too, which shows whether it can be.
            if !self.block.is_empty() || self.end == 0 {
                let read = self
                    .file
                    .read_at(self.position.min(self.end), &mut self.block);
                read.inspect_err(|_| self.block.clear())?;
            }
        }
        Ok(&self.block[(self.position - self.block_start) as usize..])
    }

    fn consume(&mut self, length: usize) {
        self.position += length as u64;
    }
}

impl Read for Section {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.fill_buf()?.read(buffer)?;
        self.consume(length);
        Ok(length)
    }
}

impl Seek for Section {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let position = match to {
            SeekFrom::Start(position) => Some(position),
            SeekFrom::End(offset) => self.end.checked_add_signed(offset),
            SeekFrom::Current(offset) => self.position.checked_add_signed(offset),
        };
        self.position = position.ok_or(io::ErrorKind::InvalidInput)?;
        Ok(self.position)
    }
}

/// Adds the bytes that pass to a counter.
pub(super) struct Counted(Stream, Arc<AtomicU64>);

impl Counted {
    pub fn new(inner: Stream, counter: Arc<AtomicU64>) -> Self {
        Self(inner, counter)
    }
}

impl Read for Counted {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.0.read(buffer)?;
        self.1.fetch_add(length as u64, Ordering::Relaxed);
        Ok(length)
    }
}

/// Fails if `packed` bytes may not unpack to as many as `unpacked`.
pub(super) fn check_unpacked(unpacked: u64, packed: u64) -> io::Result<()> {
    let allowed = packed.saturating_mul(limits::UNPACKING_RATIO);
    let allowed = allowed.clamp(limits::FREELY_UNPACKED_BYTES, limits::FILE_BYTES);
    if unpacked <= allowed {
        return Ok(());
    }
    Err(too_large(format!(
        "it unpacks to more than {} MiB, the limit for its size; unpack it yourself if it is sound",
        allowed >> 20
    )))
}

pub(crate) fn too_large(message: String) -> io::Error {
    io::Error::new(io::ErrorKind::FileTooLarge, message)
}

/// What a file of this name holds, whose `stored` bytes are `packed` in number.
pub(super) fn decompressed(path: &str, stored: Stream, packed: u64) -> Stream {
    const MEMORY_KB: u32 = (limits::SEVEN_ZIP_BYTES >> 10) as u32;
    let unpacked: Stream = match path.to_ascii_lowercase().rsplit('.').next() {
        Some("gz" | "tgz") => Box::new(MultiGzDecoder::new(stored)),
        Some("xz" | "txz") => Box::new(XzReader::new_mem_limit(stored, true, MEMORY_KB)),
        _ => return stored,
    };
    Box::new(Bounded::new(unpacked, packed))
}

/// Unpacked data whose size is not known beforehand.
struct Bounded<R> {
    inner: R,
    packed: u64,
    unpacked: u64,
}

impl<R> Bounded<R> {
    pub fn new(inner: R, packed: u64) -> Self {
        Self {
            inner,
            packed,
            unpacked: 0,
        }
    }
}

impl<R: Read> Read for Bounded<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self
            .inner
            .read(buffer)
            .map_err(|error| match error.kind() {
                io::ErrorKind::UnexpectedEof => {
                    io::Error::other("it was cut off, or is still being written")
                }
                io::ErrorKind::Unsupported => io::Error::other(error),
                _ => error,
            })?;
        self.unpacked += length as u64;
        check_unpacked(self.unpacked, self.packed).map(|()| length)
    }
}

/// Unpacked data whose size and checksum its archive states.
pub(super) struct Checked<R> {
    inner: io::Take<R>,
    found: Crc,
    stated: Option<u32>,
}

impl<R: Read> Checked<R> {
    pub fn new(inner: R, size: u64, crc: Option<u32>) -> Self {
        Self {
            inner: inner.take(size),
            found: Crc::new(),
            stated: crc,
        }
    }
}

impl<R: Read> Read for Checked<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.inner.read(buffer)?;
        self.found.update(&buffer[..length]);
        let is_damaged =
            || self.inner.limit() > 0 || self.stated.is_some_and(|crc| crc != self.found.sum());
        if length == 0 && !buffer.is_empty() && is_damaged() {
            return Err(io::Error::other(
                "it is damaged: its size or checksum is wrong",
            ));
        }
        Ok(length)
    }
}
