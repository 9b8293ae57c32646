//! Cuts a stream into statements, as the `mysql` client does.

use std::io::{self, Read};

use memchr::{memchr, memchr_iter, memchr2, memmem, memrchr};

use crate::error::{Error, ErrorKind, Result};
use crate::limits;

const BLOCK: usize = 256 << 10;

/// One statement, without its delimiter and the comments before it.
#[derive(Debug, Clone, Copy)]
pub struct Statement<'a> {
    pub text: &'a [u8],
    /// Its first line, from 1.
    pub line: u32,
    /// How many bytes of that line come before it.
    pub offset: u32,
    /// False for a last statement with no delimiter, as in a file that was cut short.
    pub is_terminated: bool,
}

/// A stream of statements. Only the current one is held in memory.
pub struct Script<R> {
    reader: R,
    buffer: Vec<u8>,
    is_exhausted: bool,
    /// Where the unread part of `buffer` starts, and that spot's line and offset.
    at: usize,
    line: u32,
    offset: usize,
    /// The length of the statement last given out, which `at` has not yet passed.
    lent: usize,
    delimiter: Vec<u8>,
    lost_lines: bool,
}

/// What the start of the unread text is.
enum Piece {
    Statement {
        start: usize,
        end: usize,
        next: usize,
    },
    Delimiter {
        new: Vec<u8>,
        next: usize,
    },
    /// The text ends first. A statement began at `start`, unless that is its end.
    Unfinished {
        start: usize,
    },
}

impl<R: Read> Script<R> {
    pub fn new(reader: R) -> Self {
        Self {
            reader,
            buffer: Vec::new(),
            is_exhausted: false,
            at: 0,
            line: 1,
            offset: 0,
            lent: 0,
            delimiter: b";".to_vec(),
            lost_lines: false,
        }
    }

    /// The line that has been reached.
    pub fn line(&self) -> u32 {
        self.line
    }

    /// Whether the text has no line feed, so that a comment in it took in the lines after it.
    pub fn lost_lines_to_a_comment(&self) -> bool {
        self.lost_lines
    }

    /// The next statement, which may be empty. After an error there is nothing more to read.
    pub fn next_statement(&mut self) -> Result<Option<Statement<'_>>> {
        let lent = std::mem::take(&mut self.lent);
        self.pass(lent);
        let (start, end, next) = loop {
            let unread = &self.buffer[self.at..];
            match piece(unread, &self.delimiter) {
                Piece::Statement { start, end, next } => break (start, end, next),
                Piece::Delimiter { new, next } => {
                    self.delimiter = new;
                    break (next, next, next);
                }
                Piece::Unfinished { .. } if !self.is_exhausted => self.read_more()?,
                Piece::Unfinished { start } => {
                    self.lost_lines |= self.line == 1 && comment_spans_returns(unread);
                    if start == unread.len() {
                        return Ok(None);
                    }
                    break (start, unread.len(), unread.len());
                }
            }
        };
        self.pass(start);
        self.lent = next - start;
        Ok(Some(Statement {
            text: &self.buffer[self.at..][..end - start],
            line: self.line,
            offset: self.offset as u32,
            is_terminated: next > end,
        }))
    }

    fn pass(&mut self, length: usize) {
        let passed = &self.buffer[self.at..][..length];
        let lines = memchr_iter(b'\n', passed).count();
        self.line = self.line.saturating_add(lines as u32);
        self.offset = match (lines > 0).then(|| memrchr(b'\n', passed)).flatten() {
            Some(newline) => length - newline - 1,
            None => self.offset.saturating_add(length),
        };
        self.at += length;
    }

    fn read_more(&mut self) -> Result<()> {
        self.buffer.drain(..self.at);
        self.at = 0;
        let held = self.buffer.len();
        if held >= limits::STATEMENT_BYTES {
            return Err(Error::limit(
                limits::STATEMENT_BYTES >> 20,
                "MiB in one statement",
            ));
        }
        // An unfinished statement is scanned again from its start, so grow fast.
        let wanted = (held * 3).max(BLOCK.max(self.buffer.capacity() - held));
        let wanted = wanted.min(limits::STATEMENT_BYTES - held);
        self.buffer.reserve_exact(wanted);
        let read = self
            .reader
            .by_ref()
            .take(wanted as u64)
            .read_to_end(&mut self.buffer);
        let read = read.map_err(|error| match error.kind() {
            io::ErrorKind::FileTooLarge => Error::new(ErrorKind::Limit, error),
            _ => Error::new(ErrorKind::Unreadable, error),
        });
        self.is_exhausted = read? < wanted;
        Ok(())
    }
}

// A browser optimises a small function sooner than the large one that it would be inlined into.
#[inline(never)]
fn piece(text: &[u8], delimiter: &[u8]) -> Piece {
    let Some(start) = skip_comments(text) else {
        return Piece::Unfinished { start: text.len() };
    };
    if let Some(command) = client_command(text, start, delimiter) {
        return command;
    }
    match find_delimiter(text, start, delimiter) {
        Some(end) => Piece::Statement {
            start,
            end,
            next: end + delimiter.len(),
        },
        None => Piece::Unfinished { start },
    }
}

/// Where the first statement starts, or a comment that never ends.
fn skip_comments(text: &[u8]) -> Option<usize> {
    let mut at = 0;
    loop {
        let rest = &text[at..];
        at += match rest {
            [] => return None,
            [byte, ..] if byte.is_ascii_whitespace() || *byte == 0x1A => 1,
            // Files joined end to end keep their byte order marks.
            [0xEF, 0xBB, 0xBF, ..] => 3,
            // Between statements the client wants no space after the dashes.
            [b'#', ..] | [b'-', b'-', ..] => memchr(b'\n', rest)?,
            [b'/', b'*', ..] if !is_executable(rest) => match block_comment_length(rest) {
                Some(length) => length,
                None => return Some(at),
            },
            _ => return Some(at),
        };
    }
}

/// Only a line feed ends a comment, although editors also break lines at a carriage return.
fn comment_spans_returns(text: &[u8]) -> bool {
    let text = text.trim_ascii_end();
    let earlier = &text[..memrchr(b'\r', text).unwrap_or(0)];
    !text.contains(&b'\n') && (earlier.contains(&b'#') || memmem::find(earlier, b"--").is_some())
}

/// `DELIMITER`, `USE` and `SOURCE` end with their line.
fn client_command(text: &[u8], start: usize, delimiter: &[u8]) -> Option<Piece> {
    let rest = &text[start..];
    let is_named = |name: &[u8]| {
        rest.get(name.len())
            .is_some_and(|byte| matches!(byte, b' ' | b'\t'))
            && rest[..name.len()].eq_ignore_ascii_case(name)
    };
    let sets_delimiter = is_named(b"delimiter");
    if !sets_delimiter && !is_named(b"use") && !is_named(b"source") {
        return None;
    }
    let line = &rest[..memchr(b'\n', rest)?];
    let (end, next) = (start + line.len(), start + line.len() + 1);
    if sets_delimiter {
        let mut words = line
            .split(u8::is_ascii_whitespace)
            .filter(|word| !word.is_empty());
        let new = words.nth(1)?.iter().take(15).copied().collect();
        return Some(Piece::Delimiter { new, next });
    }
    let runs_on = memmem::find(line, delimiter).is_none();
    runs_on.then_some(Piece::Statement { start, end, next })
}

/// Bytes that can start a string or a comment.
const OPENERS: [bool; 256] = {
    let mut table = [false; 256];
    let (openers, mut at) = (b"'\"`#-/", 0);
    while at < openers.len() {
        table[openers[at] as usize] = true;
        at += 1;
    }
    table
};

fn find_delimiter(text: &[u8], mut at: usize, delimiter: &[u8]) -> Option<usize> {
    let first = *delimiter.first()?;
    loop {
        let is_notable = |&byte: &u8| OPENERS[usize::from(byte)] | (byte == first);
        at += plain_length(text.get(at..)?, first);
        at += text[at..].iter().position(is_notable)?;
        let rest = &text[at..];
        at += match rest {
            _ if rest[0] == first && rest.starts_with(delimiter) => return Some(at),
            [b'\'' | b'"' | b'`', ..] => quoted_length(rest)?,
            [b'#', ..] | [b'-', b'-', ..=b' ', ..] => memchr(b'\n', rest)?,
            [b'/', b'*', ..] if !is_executable(rest) => block_comment_length(rest)?,
            _ => 1,
        };
    }
}

/// How many bytes, in whole blocks, hold no quote, comment or `delimiter`. Most of a dump is numbers.
fn plain_length(text: &[u8], delimiter: u8) -> usize {
    const BLOCK: usize = 16;
    // Without branches, so that the compiler tests a block at once.
    let is_plain = |(bytes, next): &(&[u8; BLOCK], &[u8; BLOCK])| {
        let mut notable = 0;
        for (&byte, &next) in bytes.iter().zip(*next) {
            let is = |wanted| u8::from(byte == wanted);
            // `"` and `#` differ in one bit, and so do `'` and `/`.
            notable |= u8::from(byte | 1 == b'#')
                | u8::from(byte | 8 == b'/')
                | is(b'`')
                | is(delimiter)
                | is(b'-') & u8::from(next == b'-');
        }
        notable == 0
    };
    let shifted = text.get(1..).unwrap_or_default();
    let blocks = text.as_chunks().0.iter().zip(shifted.as_chunks().0);
    blocks.take_while(is_plain).count() * BLOCK
}

/// Whether the comment that starts `text` holds code, as in `/*!40101 SET NAMES utf8 */`.
fn is_executable(text: &[u8]) -> bool {
    matches!(text, [_, _, b'!', ..] | [_, _, b'M', b'!', ..])
}

pub(crate) fn block_comment_length(text: &[u8]) -> Option<usize> {
    Some(memmem::find(&text[2..], b"*/")? + 4)
}

/// The length of the quoted text that starts `text`. A doubled quote reads as two such texts.
fn quoted_length(text: &[u8]) -> Option<usize> {
    let quote = text[0];
    let escape = if quote == b'`' { quote } else { b'\\' };
    let mut at = 1;
    loop {
        at += memchr2(quote, escape, text.get(at..)?)?;
        if text[at] == quote {
            return Some(at + 1);
        }
        at += 2;
    }
}
