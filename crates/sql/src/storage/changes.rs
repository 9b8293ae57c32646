//! How two states of a table differ.

use std::collections::{HashMap, VecDeque};
use std::sync::Arc;

use super::page::PAGE_ROWS;
use super::{Row, Table};

/// A row that was inserted (no `before`), deleted (no `after`) or changed.
#[derive(Clone, Copy)]
pub struct RowChange<'a> {
    pub before: Option<Row<'a>>,
    pub after: Option<Row<'a>>,
}

impl Table {
    /// The rows that differ in `after`, matched by key and compared on the columns both have.
    /// A row that was deleted and inserted again with the same values is not among them.
    pub fn changes<'a>(&'a self, after: &'a Self) -> Vec<RowChange<'a>> {
        if std::ptr::eq(self, after) {
            return Vec::new();
        }
        let columns = self.schema().columns.iter().enumerate();
        let shared: Vec<(usize, usize)> = columns
            .filter_map(|(old, column)| Some((old, after.schema().column(&column.name)?)))
            .collect();
        let is_key = |pair: &&(usize, usize)| after.schema().identity().contains(&pair.1);
        let mut key: Vec<_> = shared.iter().filter(is_key).copied().collect();
        if key.is_empty() {
            key.clone_from(&shared);
        }
        let spell = |row: Row<'_>, side: fn(&(usize, usize)) -> usize| {
            key.iter()
                .map(|pair| row.get(side(pair)).to_sql() + ",")
                .collect::<String>()
        };

        let mut earlier: HashMap<String, VecDeque<Row<'a>>> = HashMap::new();
        for row in self.unshared_rows(after) {
            earlier
                .entry(spell(row, |pair| pair.0))
                .or_default()
                .push_back(row);
        }
        let mut changes = Vec::new();
        for row in after.unshared_rows(self) {
            let before = earlier
                .get_mut(&spell(row, |pair| pair.1))
                .and_then(VecDeque::pop_front);
            let is_same = |before: Row<'_>| {
                shared.iter().all(|&(old, new)| {
                    let (old, new) = (before.get(old), row.get(new));
                    old == new || old.to_sql() == new.to_sql()
                })
            };
            if !before.is_some_and(is_same) {
                changes.push(RowChange {
                    before,
                    after: Some(row),
                });
            }
        }
        let mut deleted: Vec<Row<'a>> = earlier.into_values().flatten().collect();
        deleted.sort_by(|left, right| self.key_order(left.slot(), right.slot()));
        changes.extend(deleted.into_iter().map(|row| RowChange {
            before: Some(row),
            after: None,
        }));
        changes
    }

    fn unshared_rows<'a>(&'a self, other: &Self) -> impl Iterator<Item = Row<'a>> {
        let is_own = |slot: &u32| {
            let page = *slot as usize / PAGE_ROWS;
            !other
                .pages
                .get(page)
                .is_some_and(|theirs| Arc::ptr_eq(theirs, &self.pages[page]))
        };
        let mut slots: Vec<u32> = self.live_slots().filter(is_own).collect();
        self.sort(&mut slots);
        slots.into_iter().map(|slot| self.at(slot))
    }
}
