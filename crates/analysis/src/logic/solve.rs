//! Whether a formula can hold. The search starts from the lowest value of every fact, and raises
//! only those that a failing part asks for.

use std::collections::{BTreeMap, BTreeSet};

use phasescope_core::{QuestId, QuestState, Truth};

use super::watch::Watch;
use super::{Fact, Formula, Leaves, Literal, Values, simplify};

/// How many assignments are tried.
const MAX_TRIES: usize = 20_000;

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Solved {
    /// It can hold for the players who have the lowest value of each of these.
    Yes(Vec<Literal>),
    No,
    TooHard,
}

/// A formula that many questions share. Each looks only at the parts that read the facts it raises.
#[derive(Debug)]
pub struct Indexed {
    formula: Formula,
    readers: BTreeMap<Fact, Vec<usize>>,
    failing: Vec<usize>,
    /// The facts that it reads besides quests.
    others: Vec<Fact>,
}

/// The values that facts may still have, and the way back to earlier choices.
#[derive(Default)]
pub(super) struct Search {
    allowed: BTreeMap<Fact, Values>,
    /// Those that have lost their lowest value.
    pub raised: BTreeSet<Fact>,
    trail: Vec<Literal>,
    /// Those whose values have changed since the parts were last judged.
    pub changed: BTreeSet<Fact>,
}

/// A player of whom only the quests are known.
struct Past<'a>(&'a BTreeMap<QuestId, QuestState>);

impl Formula {
    /// Whether it can hold, when facts are independent and each open test may have either value.
    pub fn solve(&self) -> Solved {
        self.solve_with(&Indexed::new(Self::TRUE), |_| Vec::new())
    }

    /// Whether it can hold together with `shared`, and with what is `implied` by each quest that is begun.
    pub fn solve_with(&self, shared: &Indexed, implied: impl Fn(QuestId) -> Vec<Self>) -> Solved {
        let (own, mut search) = (self.conjuncts(), Search::default());
        for literal in own.iter().filter_map(|part| part.literal()) {
            match search.values(literal.fact) & literal.values {
                0 => return Solved::No,
                left => search.narrow(literal.fact.among(left)),
            }
        }
        let (mut watch, mut branches) = (Watch::new(own, shared), Vec::new());
        for _ in 0..MAX_TRIES {
            watch.update(&mut search, &implied);
            let Some(wanted) = search.most_urgent(watch.failing()) else {
                let read = self.literals().map(|literal| literal.fact);
                let read = read.chain(shared.others.iter().chain(&search.raised).copied());
                let chosen = BTreeSet::from_iter(read).into_iter();
                return Solved::Yes(chosen.map(|fact| fact.among(search.values(fact))).collect());
            };
            // Each branch rules out those before it, so no assignment is met twice.
            for Literal { fact, values } in wanted {
                let before = search.values(fact);
                if before & values != 0 {
                    branches.push((search.trail.len(), fact.among(before & values)));
                }
                search.narrow(fact.among(before & !values));
            }
            let Some((choices, branch)) = branches.pop() else {
                return Solved::No;
            };
            search.go_back(choices);
            search.narrow(branch);
        }
        Solved::TooHard
    }

    pub(super) fn facts(&self) -> BTreeSet<Fact> {
        self.literals().map(|literal| literal.fact).collect()
    }

    /// Parts that all have to hold.
    fn conjuncts(&self) -> Vec<&Self> {
        match self {
            Self::All(parts) => parts.iter().flat_map(Self::conjuncts).collect(),
            Self::Any(parts) if parts.len() == 1 => parts[0].conjuncts(),
            other => vec![other],
        }
    }
}

impl Indexed {
    pub fn new(formula: Formula) -> Self {
        let formula = simplify(formula);
        let (mut readers, mut failing) = (BTreeMap::<Fact, Vec<usize>>::new(), Vec::new());
        for (at, part) in parts_of(&formula).iter().enumerate() {
            for fact in part.facts() {
                readers.entry(fact).or_default().push(at);
            }
            failing.extend(part.truth(&Search::default()).is_no().then_some(at));
        }
        let others = readers.keys().filter(|fact| fact.quest().is_none());
        Self {
            others: others.copied().collect(),
            formula,
            readers,
            failing,
        }
    }

    pub fn formula(&self) -> &Formula {
        &self.formula
    }

    /// How many facts it reads.
    pub fn breadth(&self) -> usize {
        self.readers.len()
    }

    pub fn reads(&self, quest: QuestId) -> bool {
        self.readers.contains_key(&Fact::Quest(quest))
    }

    /// Whether it matters to any part which of two states a quest is in.
    pub fn tells_apart(&self, quest: QuestId, states: [QuestState; 2]) -> bool {
        let (fact, [one, other]) = (Fact::Quest(quest), states.map(|state| state as u32));
        let mut literals = self.reading(fact).flat_map(Formula::literals);
        literals.any(|literal| literal.fact == fact && literal.allows(one) != literal.allows(other))
    }

    /// A part that fails for every player who has just these quests. One that reads `quest` comes first.
    pub fn excluding(
        &self,
        quests: &BTreeMap<QuestId, QuestState>,
        quest: QuestId,
    ) -> Option<&Formula> {
        let rest = self.in_doubt(quests.keys().copied().map(Fact::Quest));
        let mut parts = self.reading(Fact::Quest(quest)).chain(rest);
        parts.find(|part| part.truth(&Past(quests)).is_no())
    }

    pub(super) fn part(&self, at: usize) -> &Formula {
        &parts_of(&self.formula)[at]
    }

    /// The parts that fail while no fact is raised.
    pub(super) fn failing(&self) -> impl Iterator<Item = usize> {
        self.failing.iter().copied()
    }

    pub(super) fn readers(&self, fact: Fact) -> impl Iterator<Item = usize> {
        self.readers.get(&fact).into_iter().flatten().copied()
    }

    fn reading(&self, fact: Fact) -> impl Iterator<Item = &Formula> {
        self.readers(fact).map(|at| self.part(at))
    }

    /// The parts that could fail once these facts are raised, in their order.
    fn in_doubt(&self, raised: impl Iterator<Item = Fact>) -> impl Iterator<Item = &Formula> {
        let touched = raised.flat_map(|fact| self.readers(fact));
        let parts = BTreeSet::from_iter(touched.chain(self.failing()));
        parts.into_iter().map(|at| self.part(at))
    }
}

fn parts_of(simplified: &Formula) -> &[Formula] {
    match simplified {
        Formula::All(parts) => parts,
        sole => std::slice::from_ref(sole),
    }
}

impl Search {
    fn values(&self, fact: Fact) -> Values {
        self.allowed
            .get(&fact)
            .copied()
            .unwrap_or_else(|| fact.values())
    }

    /// What one of the failing parts wants: one that is past help, or else the one with the least choice.
    fn most_urgent<'a>(&self, failing: impl Iterator<Item = &'a Formula>) -> Option<Vec<Literal>> {
        let is_open = |wanted: &Literal| self.values(wanted.fact) & wanted.values != 0;
        let wants = failing.map(|part| part.wants(self));
        wants.min_by_key(|wanted| (wanted.iter().any(is_open), wanted.len()))
    }

    fn narrow(&mut self, to: Literal) {
        self.trail.push(to.fact.among(self.values(to.fact)));
        self.set(to);
    }

    fn go_back(&mut self, choices: usize) {
        for earlier in self.trail.split_off(choices).into_iter().rev() {
            self.set(earlier);
        }
    }

    fn set(&mut self, Literal { fact, values }: Literal) {
        self.allowed.insert(fact, values);
        self.changed.insert(fact);
        match values.trailing_zeros() == fact.values().trailing_zeros() {
            true => self.raised.remove(&fact),
            false => self.raised.insert(fact),
        };
    }
}

impl Leaves for Search {
    fn literal(&self, literal: Literal) -> Truth {
        literal
            .allows(self.values(literal.fact).trailing_zeros())
            .into()
    }
}

impl Leaves for Past<'_> {
    fn literal(&self, literal: Literal) -> Truth {
        let state = |quest| self.0.get(&quest).copied().unwrap_or_default();
        (literal.fact.quest()).map_or(Truth::Unknown, |quest| {
            literal.allows(state(quest) as u32).into()
        })
    }
}
