//! Which line of its file each row of a statement is on.

use memchr::{memchr, memchr_iter, memrchr};

use crate::storage::{Place, RowOrigin};

/// A spot in a statement's text, with its line in the file.
#[derive(Clone, Copy)]
pub(super) struct Position {
    pub at: usize,
    pub place: Place,
    offset: u32,
    /// No line ends between `at` and here.
    same_line_until: usize,
}

impl Position {
    /// The start of the statement that is at `origin`.
    pub fn new(origin: RowOrigin) -> Self {
        Self {
            at: 0,
            place: origin.inserted,
            offset: origin.offset,
            same_line_until: 0,
        }
    }

    pub fn origin(self) -> RowOrigin {
        RowOrigin::at(self.place, self.offset)
    }

    pub fn advance(&mut self, text: &str, to: usize) {
        const LOOKAHEAD: usize = 16 << 10;
        let (text, from) = (text.as_bytes(), std::mem::replace(&mut self.at, to));
        self.offset = self.offset.saturating_add((to - from) as u32);
        if to <= self.same_line_until {
            return;
        }
        let passed = &text[self.same_line_until..to];
        let (lines, last) = match passed {
            [b'\n'] => (1, Some(0)),
            _ => (memchr_iter(b'\n', passed).count(), memrchr(b'\n', passed)),
        };
        self.place.line = self.place.line.saturating_add(lines as u32);
        self.offset = last.map_or(self.offset, |last| (passed.len() - last - 1) as u32);
        let ahead = &text[to..text.len().min(to + LOOKAHEAD)];
        self.same_line_until = to + memchr(b'\n', ahead).unwrap_or(ahead.len());
    }
}
