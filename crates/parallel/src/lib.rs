//! Spreads work over the processor's cores. Results come in the order of the work, so no answer
//! depends on how many cores there are. A browser has one.
//!
//! Internal to Phasescope: its interface may change in any release.

use std::panic::resume_unwind;
use std::sync::{LazyLock, Mutex, PoisonError};
use std::thread::{self, JoinHandle, Scope, ScopedJoinHandle};

/// The stack that the limits on nesting are set for. Every thread that runs the engine needs it.
pub const STACK_BYTES: usize = 8 << 20;

#[inline]
pub fn cores() -> usize {
    static CORES: LazyLock<usize> =
        LazyLock::new(|| thread::available_parallelism().map_or(1, usize::from));
    if cfg!(target_family = "wasm") {
        1
    } else {
        *CORES
    }
}

/// Threads are started for each call, so the items should take a millisecond or more in all.
pub fn map<Item: Send, Done: Send>(
    items: impl IntoIterator<Item = Item>,
    work: impl Fn(Item) -> Done + Sync,
) -> Vec<Done> {
    if cores() == 1 {
        return items.into_iter().map(work).collect();
    }
    let items = Vec::from_iter(items);
    let helpers = cores().min(items.len()).saturating_sub(1);
    let queue = Mutex::new(items.into_iter().enumerate());
    let take = || queue.lock().unwrap_or_else(PoisonError::into_inner).next();
    let drain = || Vec::from_iter(std::iter::from_fn(take).map(|(at, item)| (at, work(item))));
    let mut done = thread::scope(|scope| {
        let helpers = Vec::from_iter((0..helpers).map(|_| spawn(scope, drain)));
        let mut done = drain();
        done.extend(helpers.into_iter().flat_map(join));
        done
    });
    done.sort_unstable_by_key(|&(at, _)| at);
    done.into_iter().map(|(_, done)| done).collect()
}

/// For items that are too small to hand out singly. A thread takes `size` at a time.
pub fn flat_map<Item: Sync, Done: Send, Piece: IntoIterator<Item = Done>>(
    items: &[Item],
    size: usize,
    work: impl Fn(&Item) -> Piece + Sync,
) -> Vec<Done> {
    let work = |piece: &[Item]| Vec::from_iter(piece.iter().flat_map(&work));
    map(items.chunks(size), work)
        .into_iter()
        .flatten()
        .collect()
}

/// Does two things at once.
pub fn both<First, Second: Send>(
    first: impl FnOnce() -> First,
    second: impl FnOnce() -> Second + Send,
) -> (First, Second) {
    if cores() == 1 {
        return (first(), second());
    }
    thread::scope(|scope| {
        let helper = spawn(scope, second);
        (first(), join(helper))
    })
}

/// Work that goes on while its starter does something else. Dropping it does not stop it.
pub struct Aside<Done>(JoinHandle<Done>);

impl<Done: Send + 'static> Aside<Done> {
    /// `None`, with nothing done, where there is no other core to do it.
    pub fn start(work: impl FnOnce() -> Done + Send + 'static) -> Option<Self> {
        let thread = (cores() > 1).then(|| thread::Builder::new().stack_size(STACK_BYTES))?;
        thread.spawn(work).ok().map(Self)
    }

    pub fn finish(self) -> Done {
        self.0.join().unwrap_or_else(|cause| resume_unwind(cause))
    }
}

fn spawn<'scope, Done: Send + 'scope>(
    scope: &'scope Scope<'scope, '_>,
    work: impl FnOnce() -> Done + Send + 'scope,
) -> ScopedJoinHandle<'scope, Done> {
    let thread = thread::Builder::new().stack_size(STACK_BYTES);
    thread
        .spawn_scoped(scope, work)
        .expect("a thread can be started")
}

fn join<Done>(helper: ScopedJoinHandle<'_, Done>) -> Done {
    helper.join().unwrap_or_else(|cause| resume_unwind(cause))
}

#[cfg(test)]
mod tests {
    use super::{flat_map, map};

    #[test]
    fn results_keep_the_order_of_the_work() {
        let slow_first = |number: u64| {
            std::thread::sleep(std::time::Duration::from_micros(200 - number));
            number * 2
        };
        assert_eq!(map(0..200, slow_first), Vec::from_iter((0..400).step_by(2)));
        assert_eq!(map(0..0, slow_first), []);
        let odd = |&number: &u64| (number % 2 == 1).then(|| slow_first(number));
        assert_eq!(flat_map(&[1, 2, 3, 4, 5], 2, odd), [2, 6, 10]);
    }
}
