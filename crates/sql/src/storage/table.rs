//! One table: its rows, its indexes, and changes that can be undone.

use std::cmp::Ordering;
use std::ops::RangeInclusive;
use std::sync::{Arc, OnceLock};

use super::index::{Lookup, UniqueIndex, key_hash, rank};
use super::layout::{Layout, NewRow};
use super::page::{PAGE_ROWS, Page, Place, RowOrigin};
use crate::schema::{Column, Key, Schema};
use crate::value::Value;

#[derive(Clone)]
pub struct Table {
    pub(super) schema: Arc<Schema>,
    pub(super) layout: Arc<Layout>,
    pub(super) pages: Vec<Arc<Page>>,
    /// Rows ever inserted. A row keeps its slot for as long as the columns stay the same.
    pub(super) slots: u32,
    pub(super) len: usize,
    pub(super) text_bytes: usize,
    /// One for each key, built when the order of the rows first fails to show that it is unique.
    pub(super) unique: Vec<OnceLock<Arc<UniqueIndex>>>,
    /// One for each column, built when first searched.
    lookups: Vec<OnceLock<Arc<Lookup>>>,
    searched: OnceLock<()>,
    /// Whether the slots are known to be in key order, as they are after a dump.
    pub(super) is_sorted: bool,
    is_skipped: bool,
    /// The next AUTO_INCREMENT value.
    pub(crate) next_id: u64,
    pub(super) counted_column: Option<usize>,
    /// The database that was in use when it was created.
    pub(crate) database: String,
}

#[derive(Clone, Copy)]
pub struct Row<'a> {
    page: &'a Page,
    layout: &'a Layout,
    slot: u32,
}

impl<'a> Row<'a> {
    #[inline]
    pub fn get(&self, column: usize) -> Value<'a> {
        self.page
            .get(self.layout, self.slot as usize % PAGE_ROWS, column)
    }

    /// [`Value::to_integer`] of a cell, wrapped to 64 bits.
    #[inline]
    pub fn integer(&self, column: usize) -> i64 {
        let whole = self.layout.fields[column].integer(|at| self.word(at));
        whole.unwrap_or_else(|| self.get(column).to_integer() as i64)
    }

    #[inline]
    pub(super) fn word(&self, at: usize) -> u32 {
        self.page
            .word(self.layout, self.slot as usize % PAGE_ROWS, at)
    }

    pub(super) fn hash(&self, key: &Key) -> Option<u32> {
        key_hash(key.columns.iter().map(|&column| self.get(column)))
    }

    pub fn origin(&self) -> RowOrigin {
        self.page
            .origin(self.layout, self.slot as usize % PAGE_ROWS)
    }

    /// The number by which [`Table::row`] finds it.
    pub fn slot(&self) -> u32 {
        self.slot
    }
}

/// Why a row was not written.
pub(crate) enum Refusal {
    /// The row in `slot` has the same key.
    Duplicate {
        slot: u32,
        key: usize,
    },
    Full,
}

/// What a statement has done to one table so far.
pub(crate) struct Journal {
    slots: u32,
    steps: Vec<Step>,
}

enum Step {
    Deleted(u32),
    Updated(u32, RowOrigin, Vec<(usize, Value<'static>)>),
}

impl Table {
    pub fn new(schema: Schema) -> Self {
        Self {
            layout: Arc::new(Layout::new(&schema.columns)),
            pages: Vec::new(),
            slots: 0,
            len: 0,
            text_bytes: 0,
            unique: vec![OnceLock::new(); schema.keys.len()],
            lookups: vec![OnceLock::new(); schema.columns.len()],
            searched: OnceLock::new(),
            is_sorted: true,
            is_skipped: false,
            next_id: 1,
            counted_column: schema.auto_increment(),
            database: String::new(),
            schema: Arc::new(schema),
        }
    }

    pub fn schema(&self) -> &Schema {
        &self.schema
    }

    pub(crate) fn shared_schema(&self) -> Arc<Schema> {
        self.schema.clone()
    }

    pub fn len(&self) -> usize {
        self.len
    }

    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// Whether its rows were passed over, so that it only looks empty.
    pub fn is_skipped(&self) -> bool {
        self.is_skipped
    }

    /// The most that its rows can take, which is when none is packed.
    pub(crate) fn bytes(&self) -> usize {
        self.slots as usize * self.layout.width * size_of::<u32>() + self.text_bytes
    }

    pub fn row(&self, slot: u32) -> Option<Row<'_>> {
        let page = self.pages.get(slot as usize / PAGE_ROWS)?;
        page.is_live(slot as usize % PAGE_ROWS)
            .then(|| self.at(slot))
    }

    #[inline]
    pub(crate) fn at(&self, slot: u32) -> Row<'_> {
        Row {
            page: &self.pages[slot as usize / PAGE_ROWS],
            layout: &self.layout,
            slot,
        }
    }

    /// In key order, as InnoDB gives them, or in order of insertion when there is no key.
    pub fn rows(&self) -> impl ExactSizeIterator<Item = Row<'_>> + Clone {
        let mut slots: Vec<u32> = self.live_slots().collect();
        self.sort(&mut slots);
        slots.into_iter().map(|slot| self.at(slot))
    }

    pub(crate) fn live_slots(&self) -> impl Iterator<Item = u32> {
        (0..self.slots).filter(|&slot| self.row(slot).is_some())
    }

    /// Puts ascending `slots` in key order.
    pub(crate) fn sort(&self, slots: &mut [u32]) {
        if !self.is_sorted {
            slots.sort_by(|&left, &right| self.key_order(left, right));
        }
    }

    pub(crate) fn key_order(&self, left: u32, right: u32) -> Ordering {
        let (left_row, right_row) = (self.at(left), self.at(right));
        key_order(&self.schema, |at| left_row.get(at), |at| right_row.get(at))
            .then(left.cmp(&right))
    }

    /// The slots of the rows whose rank in `column` is within `ranks`.
    pub(crate) fn search(
        &self,
        column: usize,
        ranks: RangeInclusive<i64>,
    ) -> impl Iterator<Item = u32> {
        let lookup = self.lookups[column].get_or_init(|| {
            self.searched.get_or_init(|| ());
            let entry = |slot| Some((rank(&self.at(slot).get(column))?, slot));
            Arc::new(self.live_slots().filter_map(entry).collect())
        });
        let (low, high) = ranks.into_inner();
        let entries = lookup.range((low, 0)..);
        entries
            .take_while(move |entry| entry.0 <= high)
            .map(|entry| entry.1)
    }

    /// An empty table with another schema, and this one's counter.
    pub(crate) fn emptied(&self, schema: Schema) -> Self {
        Self {
            is_skipped: self.is_skipped,
            next_id: self.next_id,
            database: self.database.clone(),
            ..Self::new(schema)
        }
    }

    /// Changes what does not touch the rows, such as names and defaults.
    pub(crate) fn relabel(&mut self, schema: Schema) {
        self.unique.resize_with(schema.keys.len(), OnceLock::new);
        self.schema = Arc::new(schema);
    }

    /// Forgets the rows, and that there could be any.
    pub(crate) fn skip(&mut self) {
        if !self.is_skipped {
            self.is_skipped = true;
            *self = self.emptied(Schema::clone(&self.schema));
        }
    }

    pub(crate) fn journal(&self) -> Journal {
        Journal {
            slots: self.slots,
            steps: Vec::new(),
        }
    }

    /// A row to fill in, with the defaults of the columns that are not `given`.
    pub(crate) fn new_row(&self, given: &[usize]) -> NewRow {
        let mut columns: Vec<Option<&Column>> = self.schema.columns.iter().map(Some).collect();
        given.iter().for_each(|&at| columns[at] = None);
        let defaults = (0..)
            .zip(columns)
            .filter_map(|(at, column)| Some((at, column?.fallback())));
        NewRow::new(self.layout.clone(), defaults)
    }

    /// `values` must have been coerced to the columns.
    pub(crate) fn insert_values(
        &mut self,
        values: &[Value<'_>],
        origin: RowOrigin,
    ) -> Result<u32, Refusal> {
        let row = NewRow::new(
            self.layout.clone(),
            values.iter().map(Value::borrowed).enumerate(),
        );
        self.insert(&row, origin)
    }

    pub(crate) fn insert(&mut self, row: &NewRow, origin: RowOrigin) -> Result<u32, Refusal> {
        self.check(None, |column| row.get(column))?;
        let slot = self.slots;
        if (slot as usize).is_multiple_of(PAGE_ROWS) {
            let next = self
                .pages
                .last_mut()
                .map(|full| Arc::make_mut(full).pack(&self.layout));
            self.pages.push(Arc::new(next.unwrap_or_default()));
        }
        self.write(slot, |page, layout| {
            page.push(layout, &row.words, &row.text);
            page.set(layout, slot as usize % PAGE_ROWS, &[], origin);
        });
        self.slots += 1;
        self.len += 1;
        self.is_sorted = self.is_sorted && (slot == 0 || self.key_order(slot - 1, slot).is_lt());
        self.index(slot, |_| true, true);
        Ok(slot)
    }

    /// Writes `changes`, which must have been coerced, and tells whether the row is now different.
    pub(crate) fn update(
        &mut self,
        journal: &mut Journal,
        slot: u32,
        changes: &[(usize, Value<'_>)],
        place: Place,
    ) -> Result<bool, Refusal> {
        let row = self.at(slot);
        let new = |column| match changes.iter().rfind(|change| change.0 == column) {
            Some((_, value)) => value.borrowed(),
            None => row.get(column),
        };
        let columns = changes.iter().map(|change| change.0);
        let differing = columns.filter(|&column| new(column) != row.get(column));
        let old: Vec<_> = differing
            .map(|column| (column, row.get(column).into_owned()))
            .collect();
        if old.is_empty() {
            return Ok(false);
        }
        self.check(Some(slot), new)?;
        let origin = row.origin();
        self.overwrite(
            slot,
            changes,
            RowOrigin {
                changed: place,
                ..origin
            },
        );
        journal.steps.push(Step::Updated(slot, origin, old));
        Ok(true)
    }

    /// Deletes a row for the statement at `place`, which [`Table::deleted`] then tells.
    pub(crate) fn delete_at(&mut self, journal: &mut Journal, slot: u32, place: Place) {
        if let Some(origin) = self.row(slot).map(|row| row.origin()) {
            self.overwrite(
                slot,
                &[],
                RowOrigin {
                    changed: place,
                    ..origin
                },
            );
            journal.steps.push(Step::Updated(slot, origin, Vec::new()));
            self.delete(journal, slot);
        }
    }

    /// The origin of a slot's row once it is deleted. Its last change is then the DELETE.
    pub fn deleted(&self, slot: u32) -> Option<RowOrigin> {
        (slot < self.slots && self.row(slot).is_none()).then(|| self.at(slot).origin())
    }

    pub(crate) fn delete(&mut self, journal: &mut Journal, slot: u32) {
        if self.set_live(slot, false) {
            journal.steps.push(Step::Deleted(slot));
        }
    }

    /// Takes back everything done since `journal` was started.
    pub(crate) fn undo(&mut self, journal: Journal) {
        for step in journal.steps.into_iter().rev() {
            match step {
                Step::Updated(slot, origin, old) => self.overwrite(slot, &old, origin),
                Step::Deleted(slot) => drop(self.set_live(slot, true)),
            }
        }
        for slot in journal.slots..self.slots {
            self.set_live(slot, false);
        }
        self.slots = journal.slots;
        let slots = self.slots as usize;
        self.pages.truncate(slots.div_ceil(PAGE_ROWS));
        if let Some(last) = self.pages.get_mut(slots / PAGE_ROWS) {
            Arc::make_mut(last).truncate(&self.layout, slots % PAGE_ROWS);
        }
        self.text_bytes = self.pages.iter().map(|page| page.text_bytes()).sum();
    }

    fn overwrite(&mut self, slot: u32, changes: &[(usize, Value<'_>)], origin: RowOrigin) {
        let is_changed = |column| changes.iter().any(|change| change.0 == column);
        self.index(slot, is_changed, false);
        self.write(slot, |page, layout| {
            page.set(layout, slot as usize % PAGE_ROWS, changes, origin);
        });
        self.index(slot, is_changed, true);
        self.is_sorted &= !self.schema.identity().iter().copied().any(is_changed);
    }

    /// Deletes a row or brings it back, and tells whether that changed anything.
    fn set_live(&mut self, slot: u32, is_live: bool) -> bool {
        if self.row(slot).is_some() == is_live {
            return false;
        }
        self.write(slot, |page, _| {
            page.set_live(slot as usize % PAGE_ROWS, is_live)
        });
        self.len = if is_live { self.len + 1 } else { self.len - 1 };
        self.index(slot, |_| true, is_live);
        true
    }

    fn write(&mut self, slot: u32, change: impl FnOnce(&mut Page, &Layout)) {
        let page = Arc::make_mut(&mut self.pages[slot as usize / PAGE_ROWS]);
        let before = page.text_bytes();
        change(page, &self.layout);
        self.text_bytes += page.text_bytes() - before;
        if let Some(column) = self.counted_column {
            let id = u64::try_from(self.at(slot).get(column).to_integer()).unwrap_or(0);
            self.next_id = self.next_id.max(id.saturating_add(1));
        }
    }

    /// Adds a row to the indexes on the columns that `is_affected` accepts, or takes it out.
    fn index(&mut self, slot: u32, is_affected: impl Fn(usize) -> bool, adds: bool) {
        let row = Row {
            page: &self.pages[slot as usize / PAGE_ROWS],
            layout: &self.layout,
            slot,
        };
        for (key, index) in self.schema.keys.iter().zip(&mut self.unique) {
            if let Some(index) = index.get_mut()
                && key.columns.iter().any(|&column| is_affected(column))
                && let Some(hash) = row.hash(key)
            {
                match adds {
                    true => Arc::make_mut(index).insert(hash, slot),
                    false => Arc::make_mut(index).remove(hash, slot),
                }
            }
        }
        self.index_lookups(slot, is_affected, adds);
    }

    pub(super) fn index_lookups(
        &mut self,
        slot: u32,
        is_affected: impl Fn(usize) -> bool,
        adds: bool,
    ) {
        if self.searched.get().is_none() {
            return;
        }
        let row = Row {
            page: &self.pages[slot as usize / PAGE_ROWS],
            layout: &self.layout,
            slot,
        };
        for (column, lookup) in self.lookups.iter_mut().enumerate() {
            if let Some(lookup) = lookup.get_mut()
                && is_affected(column)
                && let Some(rank) = rank(&row.get(column))
            {
                match adds {
                    true => Arc::make_mut(lookup).insert((rank, slot)),
                    false => Arc::make_mut(lookup).remove(&(rank, slot)),
                };
            }
        }
    }
}

/// How two rows sort by the schema's key.
pub(super) fn key_order<'l, 'r>(
    schema: &Schema,
    left: impl Fn(usize) -> Value<'l>,
    right: impl Fn(usize) -> Value<'r>,
) -> Ordering {
    let mut orders = schema
        .identity()
        .iter()
        .map(|&column| match (left(column), right(column)) {
            (Value::Unsigned(left), Value::Unsigned(right)) => left.cmp(&right),
            (Value::Int(left), Value::Int(right)) => left.cmp(&right),
            (left, right) => left.order(&right),
        });
    orders
        .find(|order| order.is_ne())
        .unwrap_or(Ordering::Equal)
}
