//! AUTO_INCREMENT within one statement. InnoDB reserves ids in blocks and never gives any back,
//! which leaves gaps that decide the guids of later spawns.

use crate::storage::Table;

#[derive(Default)]
pub(super) struct Counter {
    /// The unused part of the block that is held.
    next: u64,
    end: u64,
    blocks: u32,
    /// How many more rows the last block was meant for.
    rows_left: u64,
    pub first_given: Option<u64>,
}

impl Counter {
    /// The id for a row that has none. `count_rows` gives 0 when that is not known beforehand.
    pub fn take(&mut self, table: &mut Table, count_rows: impl FnOnce() -> u64) -> u64 {
        if table.schema().is_myisam {
            (self.next, self.end) = (table.next_id, table.next_id);
        } else if self.next >= self.end {
            if self.blocks == 0 {
                self.rows_left = count_rows();
            }
            if self.rows_left == 0 {
                self.rows_left = (1 << self.blocks.min(16)).min(u16::MAX.into());
            }
            self.blocks += 1;
            self.next = table.next_id.max(self.next);
            self.end = self.next.saturating_add(self.rows_left);
            table.next_id = self.end;
        }
        self.next
    }

    /// Notes that a row was tried, and its id if it was inserted.
    pub fn passed(&mut self, id: Option<u64>, was_given: bool) {
        self.rows_left = self.rows_left.saturating_sub(1);
        if let Some(id) = id {
            self.next = self.next.max(id.saturating_add(1));
            if was_given {
                self.first_given.get_or_insert(id);
            }
        }
    }
}
