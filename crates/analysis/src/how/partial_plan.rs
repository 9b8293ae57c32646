//! A partial plan: constraints that stand for a set of plans, and the cheapest plan in that set.

use std::collections::BTreeMap;

use phasescope_core::{Player, QuestState, Realm, race_allows};

use super::Character;
use crate::logic::{Fact, Literal, Values, each, only};

const NONE: u32 = QuestState::None as u32;
const TAKEN: u32 = QuestState::Taken as u32;
const COMPLETE: u32 = QuestState::Complete as u32;
const FAILED: u32 = QuestState::Failed as u32;
const REWARDED: u32 = QuestState::Rewarded as u32;

/// How many values one fact may be sent through on the way to its last.
const MAX_VISITS: usize = 4;

/// The player that plans start from.
#[derive(Clone, Copy)]
pub(super) struct Start<'a> {
    pub realm: &'a Realm,
    pub player: &'a Player,
    pub character: Character,
}

/// The plans that end with each fact in `ends`, and take it through its `visits` on the way.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub(super) struct PartialPlan {
    ends: BTreeMap<Fact, Values>,
    visits: BTreeMap<Fact, Vec<u32>>,
}

/// Whether this change of a fact has the player accept a quest.
pub(super) fn accepts(fact: Fact, from: u32) -> bool {
    matches!(fact, Fact::Quest(_)) && from == NONE
}

impl Start<'_> {
    pub fn value(self, fact: Fact) -> u32 {
        fact.of(self.player)
    }

    /// The values that play can give a fact.
    fn values(self, fact: Fact) -> Values {
        let (own, is_new) = (only(self.value(fact)), self.character == Character::New);
        let server = self.realm.behaviour();
        let up_to_cap: Values = (1..=server.level_cap).map(only).sum();
        own | match fact {
            Fact::Race | Fact::Class | Fact::Gender if !is_new => 0,
            Fact::Race => each(fact.values())
                .filter(|&race| race_allows(server.races.into(), race))
                .map(only)
                .sum(),
            Fact::Class => Values::from(server.classes) << 1,
            Fact::Level if is_new => up_to_cap,
            Fact::Level => up_to_cap & !(own - 1),
            Fact::Gender | Fact::Difficulty => fact.values(),
            Fact::Event(_) | Fact::Quest(_) | Fact::Aura(_) | Fact::Claim(..) => fact.values(),
        }
    }

    /// The start positions list the pairs that can be made, as far as they know both halves.
    fn can_create(self, race: u32, class: u32) -> bool {
        let starts = || self.realm.world().starts.iter();
        starts().any(|start| (start.race, start.class) == (race, class))
            || !starts().any(|start| start.race == race)
            || !starts().any(|start| start.class == class)
    }
}

impl PartialPlan {
    /// The facts that it says anything about.
    pub fn facts(&self) -> Vec<Fact> {
        let mut facts: Vec<Fact> = self
            .ends
            .keys()
            .chain(self.visits.keys())
            .copied()
            .collect();
        // A race can force a class, and a class a race.
        facts.extend([Fact::Race, Fact::Class]);
        facts.sort_unstable();
        facts.dedup();
        facts
    }

    /// Keeps the plans that end with `literal` holding. Returns whether any are left.
    pub fn end_with(&mut self, start: Start, literal: Literal) -> bool {
        let left = self.allowed(start, literal.fact) & literal.values;
        self.ends.insert(literal.fact, left);
        self.route(start, literal.fact).is_some()
    }

    /// The ways in which `literal` can be made to hold at some time.
    pub fn refinements(&self, start: Start, literal: Literal) -> Vec<Refinement> {
        let fact = literal.fact;
        if fact.is_trait() {
            let mut narrowed = Self {
                ends: self.ends.clone(),
                visits: BTreeMap::new(),
            };
            return Vec::from_iter(
                narrowed
                    .end_with(start, literal)
                    .then_some(Refinement::Trait(literal)),
            );
        }
        let visits = self.visits.get(&fact).cloned().unwrap_or_default();
        let mut bases = vec![visits, self.route(start, fact).unwrap_or_default()];
        bases.dedup();
        let mut refinements = Vec::new();
        for base in bases.into_iter().filter(|base| base.len() < MAX_VISITS) {
            for value in by_preference(fact, literal.values & fact.values()) {
                for at in (0..=base.len()).rev() {
                    let before = at.checked_sub(1).map_or(start.value(fact), |at| base[at]);
                    let mut visits = base.clone();
                    visits.insert(at, value);
                    let is_new = before != value && base.get(at) != Some(&value);
                    if is_new && self.route_through(start, fact, &visits).is_some() {
                        refinements.push(Refinement::Visits(fact, visits));
                    }
                }
            }
        }
        refinements
    }

    pub fn take(&mut self, start: Start, refinement: Refinement) {
        match refinement {
            Refinement::Trait(literal) => _ = self.end_with(start, literal),
            Refinement::Visits(fact, visits) => _ = self.visits.insert(fact, visits),
        }
    }

    /// Whether the cheapest plan has `literal` hold at some time.
    pub fn passes(&self, start: Start, literal: Literal) -> bool {
        let route = self.route(start, literal.fact).unwrap_or_default();
        let counts_start = route.is_empty() || !literal.fact.is_trait();
        counts_start && literal.allows(start.value(literal.fact))
            || route.into_iter().any(|value| literal.allows(value))
    }

    /// The values that the cheapest plan gives a fact, one per command. `None` if no plan is left.
    pub fn route(&self, start: Start, fact: Fact) -> Option<Vec<u32>> {
        if matches!(fact, Fact::Race | Fact::Class) {
            let (race, class) = self.race_and_class(start)?;
            let value = if fact == Fact::Race { race } else { class };
            return Some(Vec::from_iter(
                (value != start.value(fact)).then_some(value),
            ));
        }
        self.route_through(
            start,
            fact,
            self.visits.get(&fact).map_or(&[], Vec::as_slice),
        )
    }

    /// How many commands the cheapest plan has.
    pub fn cost(&self, start: Start) -> usize {
        let routes = self
            .facts()
            .into_iter()
            .filter_map(|fact| self.route(start, fact));
        routes.map(|route| route.len()).sum()
    }

    fn allowed(&self, start: Start, fact: Fact) -> Values {
        self.ends
            .get(&fact)
            .copied()
            .unwrap_or_else(|| start.values(fact))
    }

    fn route_through(&self, start: Start, fact: Fact, visits: &[u32]) -> Option<Vec<u32>> {
        let (mut route, mut at) = (Vec::new(), start.value(fact));
        for &value in visits {
            route.extend(hops(fact, at, value)?);
            at = value;
        }
        let allowed = self.allowed(start, fact);
        if allowed & only(at) == 0 {
            let ways = by_preference(fact, allowed)
                .into_iter()
                .filter_map(|value| hops(fact, at, value));
            route.extend(ways.min_by_key(Vec::len)?);
        }
        Some(route)
    }

    fn race_and_class(&self, start: Start) -> Option<(u32, u32)> {
        let own = (start.player.race, start.player.class);
        let [races, classes] = [Fact::Race, Fact::Class].map(|fact| self.allowed(start, fact));
        if races & only(own.0) != 0 && classes & only(own.1) != 0 {
            return Some(own);
        }
        let pairs = each(races).flat_map(|race| each(classes).map(move |class| (race, class)));
        pairs
            .filter(|&(race, class)| start.can_create(race, class))
            .min_by_key(|&(race, class)| usize::from(race != own.0) + usize::from(class != own.1))
    }
}

/// One way of narrowing a [`PartialPlan`].
#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) enum Refinement {
    Trait(Literal),
    Visits(Fact, Vec<u32>),
}

/// Among equally short plans, the one that goes least far wins, and failing a quest comes last.
fn by_preference(fact: Fact, values: Values) -> Vec<u32> {
    let mut values: Vec<u32> = each(values).collect();
    values.sort_by_key(|&value| matches!(fact, Fact::Quest(_)) && value == FAILED);
    values
}

/// The values that play takes a fact through from one to another. A quest goes back only by
/// being abandoned, and never once it is turned in.
fn hops(fact: Fact, from: u32, to: u32) -> Option<Vec<u32>> {
    match (from, to) {
        _ if from == to => Some(Vec::new()),
        _ if !matches!(fact, Fact::Quest(_)) => Some(vec![to]),
        (REWARDED, _) => None,
        (NONE | TAKEN, _) | (_, NONE) | (COMPLETE, REWARDED) => Some(vec![to]),
        _ => Some(vec![NONE, to]),
    }
}
