//! A cache with a budget in bytes, which drops what has gone unused the longest.

use std::collections::HashMap;
use std::hash::Hash;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

pub(super) trait Weigh {
    /// Roughly the memory that the value holds, apart from its own size.
    fn bytes(&self) -> usize;
}

impl<T: Weigh> Weigh for Option<T> {
    fn bytes(&self) -> usize {
        self.as_ref().map_or(0, T::bytes)
    }
}

pub(super) struct Cache<K, V> {
    budget: usize,
    state: Mutex<State<K, V>>,
}

struct State<K, V> {
    entries: HashMap<K, Entry<V>>,
    bytes: usize,
    clock: u64,
}

struct Entry<V> {
    value: Arc<V>,
    bytes: usize,
    last_used: u64,
}

impl<K: Hash + Eq, V: Weigh> Cache<K, V> {
    pub fn new(budget: usize) -> Self {
        let state = Mutex::new(State {
            entries: HashMap::new(),
            bytes: 0,
            clock: 0,
        });
        Self { budget, state }
    }

    /// `load` runs outside the lock, so that one thread's slow read does not hold up the others.
    pub fn get(&self, key: K, load: impl FnOnce() -> V) -> Arc<V> {
        if let Some(value) = self.lock().touch(&key) {
            return value;
        }
        let value = Arc::new(load());
        self.lock().insert(key, value.clone(), self.budget);
        value
    }

    fn lock(&self) -> MutexGuard<'_, State<K, V>> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl<K: Hash + Eq, V: Weigh> State<K, V> {
    fn touch(&mut self, key: &K) -> Option<Arc<V>> {
        self.clock += 1;
        let entry = self.entries.get_mut(key)?;
        entry.last_used = self.clock;
        Some(entry.value.clone())
    }

    fn insert(&mut self, key: K, value: Arc<V>, budget: usize) {
        let bytes = value.bytes() + size_of::<(K, Entry<V>, V)>();
        if self.bytes + bytes > budget {
            // Freeing a quarter at once keeps the sorting rare.
            self.shrink_to((budget / 4 * 3).saturating_sub(bytes));
        }
        self.clock += 1;
        let entry = Entry {
            value,
            bytes,
            last_used: self.clock,
        };
        self.bytes += bytes;
        self.bytes -= self.entries.insert(key, entry).map_or(0, |old| old.bytes);
    }

    fn shrink_to(&mut self, target: usize) {
        let mut entries: Vec<_> = self.entries.drain().collect();
        entries.sort_unstable_by_key(|(_, entry)| entry.last_used);
        for (key, entry) in entries {
            if self.bytes > target {
                self.bytes -= entry.bytes;
            } else {
                self.entries.insert(key, entry);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::{Cache, Weigh};

    struct Kilobyte;

    impl Weigh for Kilobyte {
        fn bytes(&self) -> usize {
            1000
        }
    }

    #[test]
    fn it_stays_within_budget_and_keeps_what_is_in_use() {
        let cache = Cache::new(10_000);
        cache.get(0, || Kilobyte);
        for key in 1..100 {
            cache.get(key, || Kilobyte);
            cache.get(0, || panic!("dropped while in use"));
            assert!(cache.lock().entries.len() < 10);
        }
        assert!(!cache.lock().entries.contains_key(&1));
    }
}
