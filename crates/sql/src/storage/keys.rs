//! Whether a row may stand beside the others under a table's unique keys.

use std::cmp::Ordering;
use std::sync::Arc;

use super::index::{UniqueIndex, key_hash};
use super::table::key_order;
use super::{Refusal, Table};
use crate::error::{Error, snippet};
use crate::limits;
use crate::schema::{Key, Type};
use crate::value::Value;

impl Table {
    /// The error for a row that was refused.
    pub(crate) fn explain(&self, refusal: &Refusal) -> Error {
        let &Refusal::Duplicate { slot, key } = refusal else {
            return Error::limit(limits::TABLE_BYTES >> 20, "MiB of rows in one table");
        };
        let Key { name, columns, .. } = &self.schema.keys[key];
        let parts = columns
            .iter()
            .map(|&column| self.at(slot).get(column).to_string());
        let entry = snippet(&parts.collect::<Vec<_>>().join("-"));
        Error::rejected(format!("Duplicate entry '{entry}' for key '{name}'"))
    }

    /// Whether a row with these values can stand beside all but the row in slot `own`.
    pub(super) fn check<'v>(
        &self,
        own: Option<u32>,
        value: impl Fn(usize) -> Value<'v>,
    ) -> Result<(), Refusal> {
        if self.bytes() > limits::TABLE_BYTES {
            return Err(Refusal::Full);
        }
        let keys = self.schema.keys.iter().enumerate();
        for (number, key) in keys.filter(|(_, key)| key.is_unique) {
            let is_safe = match own {
                Some(own) => self.has_key(own, key, &value),
                None => self.is_ordered_by(number) && self.is_above(&value),
            };
            if is_safe {
                continue;
            }
            let is_rival = |slot| Some(slot) != own && self.has_key(slot, key, &value);
            if let Some(hash) = key_hash(key.columns.iter().map(|&column| value(column)))
                && let Some(slot) = self.unique_index(number, self.slots).find(hash, is_rival)
            {
                return Err(Refusal::Duplicate { slot, key: number });
            }
        }
        Ok(())
    }

    /// Whether a key needs no index yet: it is of whole numbers, and the slots are in its order.
    pub(super) fn is_ordered_by(&self, number: usize) -> bool {
        let columns = &self.schema.keys[number].columns;
        let is_whole = |&at: &usize| matches!(self.schema.columns[at].kind, Type::Integer { .. });
        self.is_sorted
            && self.unique[number].get().is_none()
            && columns == self.schema.identity()
            && columns.iter().all(is_whole)
    }

    /// Whether a row with these values sorts after the last.
    fn is_above<'v>(&self, value: impl Fn(usize) -> Value<'v>) -> bool {
        let last = self.slots.checked_sub(1).map(|slot| self.at(slot));
        last.is_none_or(|last| key_order(&self.schema, |at| last.get(at), value).is_lt())
    }

    /// If it has yet to be built, it takes the rows before slot `end`.
    pub(super) fn unique_index(&self, number: usize, end: u32) -> &UniqueIndex {
        self.unique[number].get_or_init(|| {
            let mut index = UniqueIndex::default();
            index.reserve(self.len);
            for slot in self.live_slots().take_while(|&slot| slot < end) {
                if let Some(hash) = self.at(slot).hash(&self.schema.keys[number]) {
                    index.insert(hash, slot);
                }
            }
            Arc::new(index)
        })
    }

    pub(super) fn has_key<'v>(
        &self,
        slot: u32,
        key: &Key,
        value: impl Fn(usize) -> Value<'v>,
    ) -> bool {
        key.columns.iter().all(|&column| {
            let is_binary = self.schema.columns[column].kind.is_binary();
            self.at(slot).get(column).compare(&value(column), is_binary) == Some(Ordering::Equal)
        })
    }
}
