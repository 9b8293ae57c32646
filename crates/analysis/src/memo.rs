//! Results that are worked out when first asked for, by any thread.

use std::collections::BTreeMap;
use std::sync::{Arc, PoisonError, RwLock};

pub(crate) struct Memo<Key, Value>(RwLock<BTreeMap<Key, Arc<Value>>>);

impl<Key, Value> Default for Memo<Key, Value> {
    fn default() -> Self {
        Self(RwLock::default())
    }
}

impl<Key: Ord, Value> Memo<Key, Value> {
    /// `work` runs outside the lock, so it may ask for other keys. Two threads may both run it.
    pub fn get(&self, key: Key, work: impl FnOnce() -> Value) -> Arc<Value> {
        let known = self
            .0
            .read()
            .unwrap_or_else(PoisonError::into_inner)
            .get(&key)
            .cloned();
        known.unwrap_or_else(|| {
            let value = Arc::new(work());
            let mut all = self.0.write().unwrap_or_else(PoisonError::into_inner);
            all.entry(key).or_insert(value).clone()
        })
    }
}
