//! Two kinds of index: a hash table that enforces each unique key, and an ordered set for each
//! column that a `WHERE` or a join has searched.

use std::collections::BTreeSet;
use std::hash::{BuildHasher, Hasher};

use foldhash::quality::FixedState;
use hashbrown::hash_table::{Entry, HashTable};

use crate::value::Value;

/// The slots of a table's rows by the hash of one key. Rows with a NULL in it are left out.
#[derive(Clone, Default)]
pub(super) struct UniqueIndex(HashTable<(u32, u32)>);

/// Kept beside the slot, so that growing the table does not read the rows again.
pub(super) fn key_hash<'a>(values: impl Iterator<Item = Value<'a>>) -> Option<u32> {
    let mut hasher = FixedState::default().build_hasher();
    for value in values {
        if value.is_null() {
            return None;
        }
        value.hash(&mut hasher);
    }
    Some(hasher.finish() as u32)
}

fn widen(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}

impl UniqueIndex {
    pub fn find(&self, hash: u32, is_match: impl Fn(u32) -> bool) -> Option<u32> {
        let found = self.0.find(widen(hash), |&(stored, slot)| {
            stored == hash && is_match(slot)
        });
        found.map(|&(_, slot)| slot)
    }

    pub fn insert(&mut self, hash: u32, slot: u32) {
        self.0
            .insert_unique(widen(hash), (hash, slot), |&(hash, _)| widen(hash));
    }

    /// Tells whether the key is new. If not, nothing is inserted.
    pub fn insert_new(&mut self, hash: u32, slot: u32, is_match: impl Fn(u32) -> bool) -> bool {
        let is_same = |&(stored, other): &(u32, u32)| stored == hash && is_match(other);
        match self.0.entry(widen(hash), is_same, |&(hash, _)| widen(hash)) {
            Entry::Vacant(place) => _ = place.insert((hash, slot)),
            Entry::Occupied(_) => return false,
        }
        true
    }

    pub fn reserve(&mut self, more: usize) {
        self.0.reserve(more, |&(hash, _)| widen(hash));
    }

    pub fn remove(&mut self, hash: u32, slot: u32) {
        if let Ok(entry) = self
            .0
            .find_entry(widen(hash), |&entry| entry == (hash, slot))
        {
            entry.remove();
        }
    }
}

/// The [`rank`] and slot of each row whose value is not NULL.
pub(super) type Lookup = BTreeSet<(i64, u32)>;

/// A whole number ranks as itself, and text by its hash.
pub(super) fn rank(value: &Value<'_>) -> Option<i64> {
    match value {
        Value::Text(_) => Some(text_rank(value)),
        other => Some(other.integer()?.min(i64::MAX.into()) as i64),
    }
}

pub(crate) fn text_rank(text: &Value<'_>) -> i64 {
    key_hash([text.borrowed()].into_iter()).map_or(0, i64::from)
}
