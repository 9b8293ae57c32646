//! The text around a line of a source, read again on demand.

use std::io::{self, BufRead, BufReader, Read};
use std::sync::Arc;

use memchr::memchr_iter;
use phasescope_core::world::Citation;
use serde::{Deserialize, Serialize};

use crate::loaded::Loaded;

/// A dump's line can be a megabyte long. This much of one is shown.
const LINE_BYTES: u64 = 600;
const MAX_CONTEXT: u32 = 200;

/// Some lines of a source file. One that is too long is cut, and `…` marks the cuts.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Excerpt {
    pub file: String,
    /// The line that was asked for.
    pub line: u32,
    /// Each with its number.
    pub lines: Vec<(u32, String)>,
}

impl Loaded {
    /// The text that inserted the cited row, with `context` lines on each side.
    pub fn excerpt(&self, citation: &Citation, context: u32) -> Option<Excerpt> {
        let offset = self
            .cited(citation)
            .map_or(0, |(_, row)| row.origin().offset);
        self.text_at(&citation.file, citation.line?, offset.into(), context)
    }

    /// A line of a SQL, CSV or script file, with `context` lines on each side.
    pub fn lines(&self, file: &str, line: u32, context: u32) -> Option<Excerpt> {
        self.text_at(file, line, 0, context)
    }

    fn text_at(&self, file: &str, line: u32, offset: u64, context: u32) -> Option<Excerpt> {
        let mut inputs = self.makings.inputs.iter().chain(&self.makings.code.inputs);
        let input = inputs.rfind(|input| input.path == file)?;
        let mut text = BufReader::with_capacity(256 << 10, input.open(Arc::default()).ok()?);
        let context = context.min(MAX_CONTEXT);
        let first = line.saturating_sub(context).max(1);
        pass_lines(&mut text, first - 1).ok()?;
        let mut lines = Vec::new();
        for number in first..=line.saturating_add(context) {
            let start = if number == line && offset > LINE_BYTES / 2 {
                offset
            } else {
                0
            };
            match read_line(&mut text, start).ok()? {
                Some(content) => lines.push((number, content)),
                None if number > line => break,
                None => return None,
            }
        }
        Some(Excerpt {
            file: file.to_owned(),
            line,
            lines,
        })
    }
}

fn pass_lines(text: &mut impl BufRead, count: u32) -> io::Result<()> {
    let mut remaining = count as usize;
    while remaining > 0 {
        let block = text.fill_buf()?;
        if block.is_empty() {
            break;
        }
        let lines = memchr_iter(b'\n', block).count();
        let length = match lines < remaining {
            true => block.len(),
            false => memchr_iter(b'\n', block)
                .nth(remaining - 1)
                .map_or(0, |at| at + 1),
        };
        remaining = remaining.saturating_sub(lines);
        text.consume(length);
    }
    Ok(())
}

/// The next line from byte `start` on, or `None` at the end of the text.
fn read_line(text: &mut impl BufRead, start: u64) -> io::Result<Option<String>> {
    io::copy(&mut text.take(start), &mut io::sink())?;
    let mut bytes = Vec::new();
    if text.take(LINE_BYTES).read_until(b'\n', &mut bytes)? == 0 {
        return Ok(None);
    }
    let is_cut = !bytes.ends_with(b"\n") && text.skip_until(b'\n')? > 2;
    let mark = |is_cut| if is_cut { "…" } else { "" };
    let content = String::from_utf8_lossy(&bytes);
    Ok(Some(format!(
        "{}{}{}",
        mark(start > 0),
        content.trim_end(),
        mark(is_cut)
    )))
}
