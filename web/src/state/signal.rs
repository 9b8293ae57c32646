//! A value that components can watch, so that a change redraws only those that read it.

use std::cell::RefCell;
use std::rc::{Rc, Weak};

use yew::prelude::*;

#[derive(Default)]
pub struct Signal<T> {
    value: RefCell<Rc<T>>,
    watchers: RefCell<Vec<Weak<UseForceUpdateHandle>>>,
}

impl<T> Signal<T> {
    pub fn new(value: T) -> Self {
        Self {
            value: RefCell::new(Rc::new(value)),
            watchers: RefCell::default(),
        }
    }

    pub fn get(&self) -> Rc<T> {
        self.value.borrow().clone()
    }

    pub fn set(&self, value: T) {
        self.value.replace(Rc::new(value));
        self.notify();
    }

    pub fn update(&self, change: impl FnOnce(&mut T))
    where
        T: Clone,
    {
        change(Rc::make_mut(&mut self.value.borrow_mut()));
        self.notify();
    }

    /// Sets it, unless it has this value already.
    pub fn settle(&self, value: T)
    where
        T: PartialEq,
    {
        if *self.get() != value {
            self.set(value);
        }
    }

    /// Each watcher signs up again when it is drawn.
    fn notify(&self) {
        for watcher in self.watchers.take().iter().filter_map(Weak::upgrade) {
            watcher.force_update();
        }
    }
}

/// The signal's value. The component is drawn again when it changes.
#[hook]
pub fn use_watch<T>(signal: &Signal<T>) -> Rc<T>
where
    T: 'static,
{
    let redraw = use_force_update();
    let watcher = Rc::downgrade(&use_memo((), |()| redraw));
    let mut watchers = signal.watchers.borrow_mut();
    watchers.retain(|other| other.strong_count() > 0 && !other.ptr_eq(&watcher));
    watchers.push(watcher);
    signal.get()
}

#[cfg(test)]
mod tests {
    use wasm_bindgen_test::wasm_bindgen_test;

    use super::*;
    use crate::testing::{Mounted, rendered};

    thread_local! {
        static COUNT: Rc<Signal<u32>> = Rc::default();
    }

    #[component]
    fn Counter() -> Html {
        let count = COUNT.with(Rc::clone);
        let count = use_watch(&count);
        html! { *count }
    }

    #[wasm_bindgen_test]
    async fn every_watcher_follows_every_change() {
        let view = Mounted::new(html! { <><Counter /><Counter /></> }).await;
        for expected in ["11", "22"] {
            COUNT.with(|count| count.update(|count| *count += 1));
            rendered().await;
            assert_eq!(view.text(), expected);
        }
    }
}
