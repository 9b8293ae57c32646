//! A value with a way back and forward, for undo and for the inspector.

use std::collections::VecDeque;

/// How many steps back are kept.
const DEPTH: usize = 200;

#[derive(Clone, Default)]
pub struct History<T> {
    past: VecDeque<T>,
    pub now: T,
    future: Vec<T>,
}

impl<T: PartialEq> History<T> {
    pub fn starting_at(now: T) -> Self {
        Self {
            past: VecDeque::new(),
            now,
            future: Vec::new(),
        }
    }

    pub fn push(&mut self, next: T) {
        if next != self.now {
            self.past.push_back(std::mem::replace(&mut self.now, next));
            self.future.clear();
        }
        if self.past.len() > DEPTH {
            self.past.pop_front();
        }
    }

    /// Goes on without leaving a step to go back to.
    pub fn replace(&mut self, next: T) {
        self.now = next;
        self.future.clear();
    }

    pub fn previous(&self) -> Option<&T> {
        self.past.back()
    }

    pub fn next(&self) -> Option<&T> {
        self.future.last()
    }

    pub fn go_back(&mut self) {
        if let Some(previous) = self.past.pop_back() {
            self.future.push(std::mem::replace(&mut self.now, previous));
        }
    }

    pub fn go_forward(&mut self) {
        if let Some(next) = self.future.pop() {
            self.past.push_back(std::mem::replace(&mut self.now, next));
        }
    }
}

#[cfg(test)]
mod tests {
    use wasm_bindgen_test::wasm_bindgen_test;

    use super::*;

    #[wasm_bindgen_test]
    fn a_new_step_ends_the_way_forward_and_a_repeat_does_not() {
        let mut history = History::starting_at(1);
        history.push(2);
        history.go_back();
        history.push(1);
        assert_eq!((history.previous(), history.next()), (None, Some(&2)));
        history.push(3);
        assert_eq!((history.previous(), history.next()), (Some(&1), None));
    }
}
