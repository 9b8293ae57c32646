//! Many rows at once: any thread can make them ready, and the table then takes them in order.

use std::cmp::Ordering;
use std::sync::Arc;

use super::Table;
use super::layout::NewRow;
use super::page::{PAGE_ROWS, Page, RowOrigin, write_origin};
use super::table::key_order;
use crate::limits;
use crate::schema::Schema;

/// How many pages one thread packs at a time.
const PACKED_TOGETHER: usize = 8;
const USUAL_WORDS: usize = 32 << 10;

/// Rows that are in no table yet.
#[derive(Default)]
pub(crate) struct Batch {
    words: Vec<u32>,
    text: String,
    /// Where each row's strings end.
    text_ends: Vec<usize>,
    /// The greatest of how each key compares with the next.
    order: Option<Ordering>,
    highest_id: u64,
}

impl Batch {
    pub fn len(&self) -> usize {
        self.text_ends.len()
    }

    /// `counted` is the schema's AUTO_INCREMENT column.
    pub fn push(
        &mut self,
        schema: &Schema,
        counted: Option<usize>,
        row: &NewRow,
        origin: RowOrigin,
    ) {
        let (start, layout) = (self.words.len(), row.layout());
        if start == 0 {
            self.words.reserve(USUAL_WORDS);
        }
        if let Some(last) = self.len().checked_sub(1)
            && self.order != Some(Ordering::Greater)
        {
            let (words, text) = self.row(layout.width, last);
            let earlier = |column: usize| layout.fields[column].read(|at| words[at], text);
            let order = key_order(schema, earlier, |column| row.get(column));
            self.order = self.order.max(Some(order));
        }
        self.words.extend_from_slice(&row.words);
        write_origin(&mut self.words[start..], origin);
        self.text.push_str(&row.text);
        self.text_ends.push(self.text.len());
        if let Some(column) = counted {
            let id = u64::try_from(row.get(column).to_integer()).unwrap_or(0);
            self.highest_id = self.highest_id.max(id);
        }
    }

    fn row(&self, width: usize, row: usize) -> (&[u32], &str) {
        let start = row
            .checked_sub(1)
            .map_or(0, |before| self.text_ends[before]);
        (
            &self.words[row * width..][..width],
            &self.text[start..self.text_ends[row]],
        )
    }
}

impl Table {
    /// Adds the rows. `None` if one is refused, which leaves those up to it for the caller to undo.
    pub(crate) fn append(&mut self, batches: &[Batch]) -> Option<()> {
        let first_open = self.pages.len().saturating_sub(1);
        for batch in batches.iter().filter(|batch| batch.len() > 0) {
            let first = self.slots;
            self.store(batch);
            let seam = first.checked_sub(1).map(|last| {
                let (last, first) = (self.at(last), self.at(first));
                key_order(&self.schema, |at| last.get(at), |at| first.get(at))
            });
            let order = seam.max(batch.order).unwrap_or(Ordering::Less);
            self.is_sorted &= order.is_le();
            if self.counted_column.is_some() {
                self.next_id = self.next_id.max(batch.highest_id.saturating_add(1));
            }
            (first..self.slots).for_each(|slot| self.index_lookups(slot, |_| true, true));
            self.enforce_keys(first, order.is_lt())?;
            (self.bytes() <= limits::TABLE_BYTES).then_some(())?;
        }
        let (layout, last) = (&self.layout, self.pages.len().saturating_sub(1));
        phasescope_parallel::map(
            self.pages[first_open..last].chunks_mut(PACKED_TOGETHER),
            |full| {
                full.iter_mut()
                    .for_each(|page| drop(Arc::make_mut(page).pack(layout)));
            },
        );
        Some(())
    }

    fn store(&mut self, batch: &Batch) {
        let mut stored = 0;
        while stored < batch.len() {
            let used = self.slots as usize % PAGE_ROWS;
            let count = (PAGE_ROWS - used).min(batch.len() - stored);
            if used == 0 {
                let room = if self.pages.is_empty() {
                    count
                } else {
                    PAGE_ROWS
                };
                self.pages
                    .push(Arc::new(Page::with_room(self.layout.width * room)));
            }
            let page = Arc::make_mut(&mut self.pages[self.slots as usize / PAGE_ROWS]);
            for row in stored..stored + count {
                let (words, text) = batch.row(self.layout.width, row);
                page.push(&self.layout, words, text);
            }
            stored += count;
            self.slots += count as u32;
        }
        self.len += batch.len();
        self.text_bytes += batch.text.len();
    }

    /// Indexes the rows from slot `first` on.
    fn enforce_keys(&mut self, first: u32, ascends: bool) -> Option<()> {
        let schema = self.shared_schema();
        let keys = (schema.keys.iter().enumerate()).filter(|(_, key)| key.is_unique);
        for (number, key) in keys {
            if ascends && self.is_ordered_by(number) {
                continue;
            }
            self.unique_index(number, first);
            let mut shared = self.unique[number].take()?;
            let index = Arc::make_mut(&mut shared);
            index.reserve((self.slots - first) as usize);
            let has_duplicate = (first..self.slots).any(|slot| {
                let row = self.at(slot);
                let is_rival = |other| self.has_key(other, key, |column| row.get(column));
                (row.hash(key)).is_some_and(|hash| !index.insert_new(hash, slot, is_rival))
            });
            self.unique[number] = shared.into();
            if has_duplicate {
                return None;
            }
        }
        Some(())
    }
}
