//! Looks among the ways into a quest for one that leaves its objective hidden.

use std::collections::{BTreeMap, BTreeSet};

use phasescope_core::{QuestId, QuestState};

use crate::QuestGraph;
use crate::logic::{Fact, Formula, Literal, Solved, simplify};

/// How many earlier quests are weighed. With more, no way is called blind.
const MAX_HISTORY: usize = 128;

/// A player who has done no more than a quest asks, has just taken it, and cannot see its objective.
pub(super) struct BlindWay {
    pub facts: Vec<Literal>,
    /// Those that tell this way from others.
    pub history: Vec<Literal>,
}

/// What of a quest's acceptance cannot be undone, and so still holds later on.
pub(super) fn lasting(acceptance: &Formula) -> Formula {
    let lasts = |literal: Literal| match literal.fact {
        Fact::Quest(other) => literal == Literal::quest(other, [QuestState::Rewarded]),
        fact => is_inborn(fact),
    };
    keeping(acceptance, lasts)
}

/// `offered` and `seen` say when the giver and the objective can be seen.
pub(super) fn blind_way(
    graph: &QuestGraph,
    quest: QuestId,
    offered: &Formula,
    seen: &Formula,
) -> Option<BlindWay> {
    let ancestors: BTreeSet<QuestId> = graph.ancestors(quest).into_iter().collect();
    let when = |formula: &Formula, state: QuestState| {
        let known = |other| match other {
            _ if other == quest => Some(state),
            _ => ancestors.contains(&other).then_some(QuestState::Rewarded),
        };
        // A player can fetch an aura, a level or an item, but not another past.
        let past = keeping(formula, |literal| {
            matches!(literal.fact, Fact::Quest(_)) || is_inborn(literal.fact)
        });
        assuming(&past, known)
    };
    let seen = when(seen, QuestState::Taken);
    if seen == Formula::TRUE {
        return None;
    }
    // A giver who shows during another quest is passed by, and is no way in.
    let offered = offered.map(&|leaf| match *leaf {
        Formula::Is(literal)
            if let Fact::Quest(other) = literal.fact
                && other != quest =>
        {
            let at_rest = Literal::quest(other, [QuestState::None, QuestState::Rewarded]);
            Some(literal.fact.among(literal.values & at_rest.values).into())
        }
        _ => None,
    });
    let opening = when(
        &Formula::All(vec![offered, Formula::clone(&graph.acceptance(quest))]),
        QuestState::None,
    );

    let mut history: BTreeMap<QuestId, Formula> = BTreeMap::new();
    let mut open: Vec<QuestId> = begun(&opening).chain(ancestors.iter().copied()).collect();
    while let Some(earlier) = open.pop() {
        if earlier != quest && !history.contains_key(&earlier) {
            let asked = when(&lasting(&graph.acceptance(earlier)), QuestState::None);
            open.extend(begun(&asked));
            history.insert(earlier, asked);
        }
        if history.len() > MAX_HISTORY {
            return None;
        }
    }
    let untouched = |other| Formula::from(Literal::quest(other, [QuestState::None]));
    let mut way = vec![opening];
    for (&earlier, asked) in &history {
        let skipped = (!ancestors.contains(&earlier)).then(|| untouched(earlier));
        way.push(Formula::Any(
            skipped.into_iter().chain([asked.clone()]).collect(),
        ));
    }
    let unrelated = |other| (!history.contains_key(&other)).then_some(QuestState::None);
    let [way, blind] = [Formula::All(way), !seen].map(|formula| assuming(&formula, unrelated));

    // The first player found may have gone further than the quest asks, so the least of that past is tried.
    let found = lowest(Formula::All(vec![way.clone(), blind.clone()]))?;
    let bounds = found
        .iter()
        .filter(|fact| is_inborn(fact.fact) || fact.allows(0));
    let mut facts = lowest(Formula::All(
        bounds.map(|&fact| fact.into()).chain([way]).collect(),
    ))?;
    let holds = |literal: Literal| {
        facts
            .iter()
            .any(|own| own.fact == literal.fact && own.values & literal.values != 0)
            || facts.iter().all(|own| own.fact != literal.fact) && literal.allows(0)
    };
    if !blind.truth(&holds).is_yes() {
        return None;
    }
    let is_read = |fact: &Literal| blind.literals().any(|read| read.fact == fact.fact);
    let is_direct = |fact: &Literal| {
        !fact.allows(0)
            && !is_inborn(fact.fact)
            && graph
                .acceptance(quest)
                .literals()
                .any(|read| read.fact == fact.fact)
    };
    let mut history: Vec<Literal> = facts
        .iter()
        .copied()
        .filter(|fact| is_direct(fact) || is_read(fact))
        .collect();
    let unread = blind
        .quests()
        .into_iter()
        .filter(|&other| facts.iter().all(|own| own.fact != Fact::Quest(other)));
    history.extend(unread.map(|other| Literal::quest(other, [QuestState::None])));
    facts.push(Literal::quest(quest, [QuestState::Taken]));
    Some(BlindWay { facts, history })
}

fn is_inborn(fact: Fact) -> bool {
    matches!(fact, Fact::Race | Fact::Class | Fact::Gender)
}

/// The formula with every other leaf taken to hold.
fn keeping(formula: &Formula, is_kept: impl Fn(Literal) -> bool) -> Formula {
    simplify(formula.map(&|leaf| match *leaf {
        Formula::Is(literal) if is_kept(literal) => None,
        _ => Some(Formula::TRUE),
    }))
}

fn assuming(formula: &Formula, state: impl Fn(QuestId) -> Option<QuestState>) -> Formula {
    simplify(formula.map(&|leaf| match *leaf {
        Formula::Is(literal) if let Fact::Quest(quest) = literal.fact => {
            Some(literal.allows(state(quest)? as u32).into())
        }
        _ => None,
    }))
}

/// The quests that a formula can ask to have been started.
fn begun(formula: &Formula) -> impl Iterator<Item = QuestId> {
    formula.literals().filter_map(|literal| match literal.fact {
        Fact::Quest(quest) if !literal.allows(QuestState::None as u32) => Some(quest),
        _ => None,
    })
}

fn lowest(formula: Formula) -> Option<Vec<Literal>> {
    let Solved::Yes(facts) = formula.solve() else {
        return None;
    };
    Some(
        facts
            .iter()
            .map(|literal| literal.fact.is(literal.values.trailing_zeros()))
            .collect(),
    )
}
