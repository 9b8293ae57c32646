//! A few hundred rows: the unit in which tables are packed, shared and copied.

use super::layout::{Layout, ORIGIN_WORDS, TEXT};
use super::words::Words;
use crate::value::Value;

pub(super) const PAGE_ROWS: usize = 256;

/// A line of one file. What the numbers mean is up to whoever runs the statements.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Place {
    pub file: u32,
    pub line: u32,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct RowOrigin {
    pub inserted: Place,
    /// How many bytes of that line come before the row.
    pub offset: u32,
    /// The same as `inserted` if it never was.
    pub changed: Place,
}

impl RowOrigin {
    pub fn at(place: Place, offset: u32) -> Self {
        Self {
            inserted: place,
            offset,
            changed: place,
        }
    }
}

#[derive(Clone, Default)]
pub(super) struct Page {
    words: Words,
    /// The strings of all rows. A changed one is appended.
    text: String,
    rows: usize,
    /// A bit for each row that is not deleted. Its words stay, so that a deletion can be undone.
    live: [u64; PAGE_ROWS / 64],
}

impl Page {
    pub fn with_room(words: usize) -> Self {
        Self {
            words: Words::Plain(Vec::with_capacity(words)),
            ..Self::default()
        }
    }

    /// Packs this page, which is full, and gives an empty one in the memory that this frees.
    pub fn pack(&mut self, layout: &Layout) -> Self {
        self.text.shrink_to_fit();
        Self {
            words: Words::Plain(self.words.pack(layout.width, self.rows)),
            ..Self::default()
        }
    }

    /// Adds a row, whose words place its strings within `text`.
    pub fn push(&mut self, layout: &Layout, new: &[u32], text: &str) {
        let (row, words) = (self.rows, self.words.plain(layout.width, self.rows));
        words.extend_from_slice(new);
        if !text.is_empty() {
            for &tag in &layout.tags {
                if let [TEXT, start, (1..), ..] = &mut words[row * layout.width + tag..] {
                    *start += self.text.len() as u32;
                }
            }
            self.text.push_str(text);
        }
        self.rows += 1;
        self.set_live(row, true);
    }

    /// The rows that go must have been deleted.
    pub fn truncate(&mut self, layout: &Layout, rows: usize) {
        self.words
            .plain(layout.width, self.rows)
            .truncate(rows * layout.width);
        self.rows = rows;
    }

    pub fn text_bytes(&self) -> usize {
        self.text.len()
    }

    #[inline]
    pub fn is_live(&self, row: usize) -> bool {
        self.live[row / 64] >> (row % 64) & 1 != 0
    }

    pub fn set_live(&mut self, row: usize, is_live: bool) {
        self.live[row / 64] &= !(1 << (row % 64));
        self.live[row / 64] |= u64::from(is_live) << (row % 64);
    }

    pub fn set(
        &mut self,
        layout: &Layout,
        row: usize,
        changes: &[(usize, Value<'_>)],
        origin: RowOrigin,
    ) {
        let words = &mut self.words.plain(layout.width, self.rows)[row * layout.width..];
        write_origin(words, origin);
        for (column, value) in changes {
            layout.fields[*column].write(words, &mut self.text, value);
        }
    }

    #[inline]
    pub fn get(&self, layout: &Layout, row: usize, column: usize) -> Value<'_> {
        layout.fields[column].read(|at| self.words.get(layout.width, row, at), &self.text)
    }

    #[inline]
    pub fn word(&self, layout: &Layout, row: usize, at: usize) -> u32 {
        self.words.get(layout.width, row, at)
    }

    pub fn origin(&self, layout: &Layout, row: usize) -> RowOrigin {
        let word = |at| self.words.get(layout.width, row, at);
        RowOrigin {
            inserted: Place {
                file: word(0),
                line: word(1),
            },
            offset: word(2),
            changed: Place {
                file: word(3),
                line: word(4),
            },
        }
    }
}

pub(super) fn write_origin(
    row: &mut [u32],
    RowOrigin {
        inserted,
        offset,
        changed,
    }: RowOrigin,
) {
    row[..ORIGIN_WORDS].copy_from_slice(&[
        inserted.file,
        inserted.line,
        offset,
        changed.file,
        changed.line,
    ]);
}
