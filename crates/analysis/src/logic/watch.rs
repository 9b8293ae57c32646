//! The parts of a formula that fail during a search. A choice has only the readers of its fact judged again.

use std::collections::{BTreeMap, BTreeSet};
use std::mem::take;

use phasescope_core::QuestId;

use super::solve::Search;
use super::{Fact, Formula, Indexed};

pub(super) struct Watch<'a> {
    own: Vec<&'a Formula>,
    shared: &'a Indexed,
    implied: BTreeMap<QuestId, Vec<Formula>>,
    /// Parts that have yet to be judged.
    fresh: Vec<Part>,
    /// Parts that are judged and not yet in `readers`, which most searches end before they need.
    unlisted: Vec<Part>,
    readers: BTreeMap<Fact, Vec<Part>>,
    failing: BTreeSet<Part>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Part {
    Own(usize),
    Shared(usize),
    Implied(QuestId, usize),
}

impl<'a> Watch<'a> {
    pub fn new(own: Vec<&'a Formula>, shared: &'a Indexed) -> Self {
        Self {
            fresh: (0..own.len()).map(Part::Own).collect(),
            failing: shared.failing().map(Part::Shared).collect(),
            own,
            shared,
            implied: BTreeMap::new(),
            unlisted: Vec::new(),
            readers: BTreeMap::new(),
        }
    }

    pub fn failing(&self) -> impl Iterator<Item = &Formula> {
        self.failing.iter().map(|&part| self.formula(part))
    }

    /// Catches up with `search`. What a quest implies must hold while it is not begun, and read it.
    pub fn update(&mut self, search: &mut Search, implied: impl Fn(QuestId) -> Vec<Formula>) {
        for part in take(&mut self.unlisted) {
            for fact in self.formula(part).facts() {
                self.readers.entry(fact).or_default().push(part);
            }
        }
        let mut stale = BTreeSet::new();
        for fact in take(&mut search.changed) {
            if let Some(quest) = fact.quest()
                && search.raised.contains(&fact)
                && !self.implied.contains_key(&quest)
            {
                let parts = self.implied.entry(quest).or_insert(implied(quest));
                (self.fresh).extend((0..parts.len()).map(|at| Part::Implied(quest, at)));
            }
            stale.extend(self.shared.readers(fact).map(Part::Shared));
            stale.extend(self.readers.get(&fact).into_iter().flatten());
        }
        self.unlisted = take(&mut self.fresh);
        for &part in stale.iter().chain(&self.unlisted) {
            match self.formula(part).truth(search).is_no() {
                true => self.failing.insert(part),
                false => self.failing.remove(&part),
            };
        }
    }

    fn formula(&self, part: Part) -> &Formula {
        match part {
            Part::Own(at) => self.own[at],
            Part::Shared(at) => self.shared.part(at),
            Part::Implied(quest, at) => &self.implied[&quest][at],
        }
    }
}
