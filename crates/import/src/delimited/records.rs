//! CSV records with the line that each starts on. The `csv` crate's own line is off after an empty
//! line or a carriage return.

use std::collections::VecDeque;
use std::io::{self, Read};

use csv::ByteRecord;

use super::header;
use crate::input::{Stream, too_large};
use crate::limits;

pub(super) struct Records {
    reader: csv::Reader<Unclaimed>,
    line: u32,
    previous_byte: u8,
    separator: u8,
    has_open_quote: bool,
}

/// Keeps the bytes that have been read until a record claims them.
struct Unclaimed {
    text: Stream,
    bytes: VecDeque<u8>,
}

impl Read for Unclaimed {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.bytes.len() as u64 > limits::CSV_ROW_BYTES {
            return Err(too_large(format!(
                "a row is longer than {} MiB",
                limits::CSV_ROW_BYTES >> 20
            )));
        }
        let length = self.text.read(buffer)?;
        self.bytes.extend(&buffer[..length]);
        Ok(length)
    }
}

pub(crate) fn io_error(error: csv::Error) -> io::Error {
    let message = error.to_string();
    match error.into_kind() {
        csv::ErrorKind::Io(error) => error,
        _ => io::Error::other(message),
    }
}

impl Records {
    pub fn new(text: Stream, separator: u8) -> Self {
        let reader = header::reader(separator).from_reader(Unclaimed {
            text,
            bytes: VecDeque::new(),
        });
        Self {
            reader,
            line: 1,
            previous_byte: 0,
            separator,
            has_open_quote: false,
        }
    }

    /// How many have been read.
    pub fn count(&self) -> u64 {
        self.reader.position().record()
    }

    /// Whether the last record lacks a line break, as only the file's last one can.
    pub fn is_unterminated(&self) -> bool {
        !matches!(self.previous_byte, b'\r' | b'\n')
    }

    pub fn has_open_quote(&self) -> bool {
        self.has_open_quote
    }

    /// Reads into `record`, and gives its line.
    pub fn next(&mut self, record: &mut ByteRecord) -> io::Result<Option<u32>> {
        let start = self.reader.position().byte();
        if !self.reader.read_byte_record(record).map_err(io_error)? {
            return Ok(None);
        }
        let length = (self.reader.position().byte() - start) as usize;
        let bytes = &mut self.reader.get_mut().bytes;
        let mut first_line = None;
        let mut may_open = true;
        for byte in bytes.drain(..length.min(bytes.len())) {
            // A quote opens only a cell, or again as the second of a pair.
            let is_quote = byte == b'"' && (may_open || self.has_open_quote);
            self.has_open_quote ^= is_quote;
            may_open = is_quote || [self.separator, b'\r', b'\n'].contains(&byte);
            match (std::mem::replace(&mut self.previous_byte, byte), byte) {
                (b'\r', b'\n') => {}
                (_, b'\r' | b'\n') => self.line = self.line.saturating_add(1),
                _ => first_line = first_line.or(Some(self.line)),
            }
        }
        Ok(first_line.or(Some(self.line)))
    }
}
