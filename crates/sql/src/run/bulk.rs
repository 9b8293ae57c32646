//! A long INSERT of plain values, as dumps have, read on every core.
//!
//! The text is cut where a row seems to start. A cut is right if the piece before it ends there.
//! Anything out of the ordinary leaves the table as it was, and the statement to the usual way.

use memchr::memchr_iter;

use super::position::Position;
use crate::schema::Column;
use crate::storage::{Batch, Field, NewRow, RowOrigin, Table};
use crate::syntax::{Lexer, Parser};

/// A shorter statement gains nothing.
const LEAST_BYTES: usize = 2 << 10;
const PIECE_BYTES: usize = 48 << 10;
/// How many pieces each core reads before the table takes their rows.
const PIECES_PER_CORE: usize = 12;

pub(super) struct Bulk<'a> {
    /// The column that each value goes to.
    pub columns: &'a [usize],
    pub keeps_zero_ids: bool,
}

/// What was read from one cut to the next.
struct Piece {
    rows: Batch,
    /// Where the row after them starts, if there is one.
    next: Option<Position>,
}

impl Bulk<'_> {
    /// Gives how many rows it wrote. `parser` stands at the first, in a statement at `origin`.
    pub fn insert(&self, table: &mut Table, parser: &Parser<'_>, origin: RowOrigin) -> Option<u64> {
        let (lexer, start) = parser.at_first_row()?;
        let counted = table.schema().auto_increment();
        if lexer.text.len() < LEAST_BYTES || counted.is_some_and(|at| !self.columns.contains(&at)) {
            return None;
        }
        let mut first = Position::new(origin);
        first.advance(lexer.text, start);
        let (journal, next_id, before) = (table.journal(), table.next_id, table.len());
        if self.write(table, &lexer, first).is_none() {
            table.undo(journal);
            table.next_id = next_id;
            return None;
        }
        Some((table.len() - before) as u64)
    }

    fn write(&self, table: &mut Table, lexer: &Lexer<'_>, first: Position) -> Option<()> {
        // The first row shows most statements that are not plain, before any thread is started.
        self.read(table, lexer.clone(), first, first.at + 1)?;
        let mut next = Some(first);
        while let Some(start) = next {
            let cuts = cuts(lexer.text, start);
            let read = |&(from, to): &(Position, usize)| self.read(table, lexer.clone(), from, to);
            let (pieces, mut batches) = (phasescope_parallel::map(&cuts, read), Vec::new());
            for ((from, _), piece) in cuts.iter().zip(pieces) {
                if next.is_none_or(|next| next.at != from.at) {
                    break;
                }
                let piece = piece?;
                next = piece.next;
                batches.push(piece.rows);
            }
            table.append(&batches)?;
            // Text that is full of false cuts would be read over and over.
            (batches.len() > 1 || batches.len() == cuts.len() || next.is_none()).then_some(())?;
        }
        Some(())
    }

    /// The rows that start from `position` and before `end`.
    fn read(
        &self,
        table: &Table,
        mut lexer: Lexer<'_>,
        mut position: Position,
        end: usize,
    ) -> Option<Piece> {
        let (schema, mut row) = (table.schema(), table.new_row(self.columns));
        let counted = schema.auto_increment();
        let target = |&at: &usize| (at, row.field(at).clone(), &schema.columns[at]);
        let (targets, mut rows) = (
            Vec::from_iter(self.columns.iter().map(target)),
            Batch::default(),
        );
        loop {
            lexer.at = position.at + 1;
            fill(&mut row, &targets, &mut lexer)?;
            if counted.is_some_and(|at| !self.keeps_zero_ids && row.get(at).to_integer() == 0) {
                return None;
            }
            rows.push(schema, counted, &row, position.origin());
            row.start_next();
            let Some(start) = lexer.next_row()? else {
                return Some(Piece { rows, next: None });
            };
            position.advance(lexer.text, start);
            if start >= end {
                let next = Some(position);
                return Some(Piece { rows, next });
            }
        }
    }
}

/// Reads the cells of one row, if each is a literal that its column takes as it is.
// A browser swaps in optimised code only between calls.
#[inline(never)]
fn fill(
    row: &mut NewRow,
    targets: &[(usize, Field, &Column)],
    lexer: &mut Lexer<'_>,
) -> Option<()> {
    let mut is_over = false;
    for (at, field, column) in targets {
        if is_over {
            return None;
        }
        if let Some((number, is_last)) = lexer.plain_integer(&field.plain_integers) {
            row.set_plain(field, number);
            is_over = is_last;
            continue;
        }
        let (mut value, is_last) = lexer.plain_cell()?;
        if column.is_auto_increment && value.is_null() || column.coerce(&mut value).is_some() {
            return None;
        }
        row.set(*at, &value);
        is_over = is_last;
    }
    is_over.then_some(())
}

/// Where the next pieces start and end.
fn cuts(text: &str, mut from: Position) -> Vec<(Position, usize)> {
    let count = match phasescope_parallel::cores() {
        1 => return vec![(from, from.at + PIECE_BYTES)],
        cores => cores * PIECES_PER_CORE,
    };
    let (bytes, mut cuts) = (text.as_bytes(), Vec::new());
    let follows_a_row = |&at: &usize| {
        let before = bytes[..at].trim_ascii_end();
        before.ends_with(b"),") || bytes[at - 1] == b'\n'
    };
    while cuts.len() < count && from.at < bytes.len() {
        let least = bytes.len().min(from.at + PIECE_BYTES);
        let mut brackets = memchr_iter(b'(', &bytes[least..]).map(|at| least + at);
        let end = brackets.find(follows_a_row).unwrap_or(bytes.len());
        cuts.push((from, end));
        from.advance(text, end);
    }
    cuts
}
