//! What quest chains say about which states can go together.

use std::cell::RefCell;
use std::collections::{BTreeSet, HashMap, HashSet};
use std::rc::Rc;
use std::sync::Arc;

use phasescope_core::{Login, QuestId, QuestState, Realm};

use crate::logic::{Fact, Formula, Literal, Solved};

/// How far back a chain is followed. Stopping early only leaves more states possible.
const MAX_ANCESTORS: usize = 256;

pub(crate) struct Chains {
    realm: Arc<Realm>,
    needs: RefCell<HashMap<QuestId, Rc<[QuestId]>>>,
}

impl Chains {
    pub fn new(realm: Arc<Realm>) -> Self {
        Self {
            realm,
            needs: RefCell::default(),
        }
    }

    /// Solves `formula` over the states in which no quest is ahead of its prerequisites.
    pub fn solve(&self, formula: Formula) -> Solved {
        let quests = quests_of(&formula);
        let untaken = |quest| Formula::from(Literal::quest(quest, [QuestState::None]));
        let mut parts = vec![formula];
        for &quest in &quests {
            let earlier = self.walk_back(quest, |other| {
                quests.contains(&other) && !self.is_repeatable(other)
            });
            for other in earlier
                .into_iter()
                .filter(|other| quests.contains(other) && !self.is_repeatable(*other))
            {
                let rewarded = Literal::quest(other, [QuestState::Rewarded]).into();
                parts.push(Formula::Any(vec![untaken(quest), rewarded]));
            }
            let group = self
                .realm
                .world()
                .quests
                .get(&quest)
                .map_or(0, |row| row.exclusive_group);
            let rivals = self.realm.exclusive_group(group.max(0)).iter().copied();
            let is_rival = |&other: &QuestId| {
                other > quest
                    && quests.contains(&other)
                    && !self.is_repeatable(other)
                    && !self.is_repeatable(quest)
            };
            parts.extend(
                rivals
                    .filter(is_rival)
                    .map(|other| Formula::Any(vec![untaken(quest), untaken(other)])),
            );
        }
        Formula::All(parts).solve()
    }

    /// The quests that must be turned in before this one can be taken, nearest first.
    pub fn ancestors(&self, quest: QuestId) -> Vec<QuestId> {
        self.walk_back(quest, |_| false)
    }

    /// Turns in what the login's quests need.
    pub fn fill_in(&self, login: &mut Login) {
        let quests: Vec<QuestId> = login.quests.keys().copied().collect();
        for earlier in quests.into_iter().flat_map(|quest| self.ancestors(quest)) {
            login.quests.entry(earlier).or_insert(QuestState::Rewarded);
        }
    }

    /// The ancestors of `quest`, short of those behind one that `stops_at`.
    fn walk_back(&self, quest: QuestId, stops_at: impl Fn(QuestId) -> bool) -> Vec<QuestId> {
        let (mut visited, mut found) = (HashSet::from([quest]), vec![quest]);
        let mut next = 0;
        while let Some(&later) = found.get(next).filter(|_| found.len() <= MAX_ANCESTORS) {
            if next == 0 || !stops_at(later) {
                found.extend(
                    self.needs(later)
                        .iter()
                        .filter(|&&earlier| visited.insert(earlier)),
                );
            }
            next += 1;
        }
        found.split_off(1)
    }

    /// The quests that are turned in by every history that opens this one.
    fn needs(&self, quest: QuestId) -> Rc<[QuestId]> {
        let work_out = || {
            let histories = self.realm.prerequisites(quest);
            let in_all = |need: &&(QuestId, QuestState)| {
                need.1 == QuestState::Rewarded
                    && histories[1..].iter().all(|history| history.contains(need))
            };
            histories[0]
                .iter()
                .filter(in_all)
                .map(|need| need.0)
                .collect()
        };
        self.needs
            .borrow_mut()
            .entry(quest)
            .or_insert_with(work_out)
            .clone()
    }

    fn is_repeatable(&self, quest: QuestId) -> bool {
        self.realm
            .world()
            .quests
            .get(&quest)
            .is_some_and(|row| row.repeatable)
    }
}

pub(crate) fn quests_of(formula: &Formula) -> BTreeSet<QuestId> {
    let quest = |literal: Literal| match literal.fact {
        Fact::Quest(quest) => Some(quest),
        _ => None,
    };
    formula.literals().filter_map(quest).collect()
}
