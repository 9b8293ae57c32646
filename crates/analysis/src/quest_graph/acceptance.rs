//! [`Realm::obstacles`] as a formula.
//!
//! A new kind of [`Obstacle`] gets a part in [`formula`] and a place in [`is_modelled`]. Until then,
//! play that runs into it is undetermined.

use phasescope_core::unstable::Demands;
use phasescope_core::{Gated, Obstacle, QuestId, QuestState, Realm, Session, Test, Truth};

use crate::logic::{Fact, Formula, Literal, MAX_VALUE, only};

/// How many breadcrumbs in a row are followed to their targets.
const MAX_TARGETS: usize = 8;

/// When a player who has not taken a quest can take it.
pub(super) fn formula(realm: &Realm, id: QuestId) -> Formula {
    formula_within(realm, id, MAX_TARGETS)
}

fn formula_within(realm: &Realm, id: QuestId, targets: usize) -> Formula {
    let demands = realm.demands(id);
    if demands
        .obstacles
        .iter()
        .any(|obstacle| obstacle.truth().is_no())
    {
        return Formula::FALSE;
    }
    let mut parts = traits(realm, &demands);
    parts.push(prerequisites(realm, id));
    parts.extend(realm.exclusions(id).map(exclusion));
    parts.push(conditions(realm, id));
    parts.extend(demands.tests.iter().map(|&test| Formula::Open(test, false)));
    if let Some(target) = demands.open_target
        && targets > 0
    {
        parts.push(formula_within(realm, target, targets - 1));
    }
    Formula::All(parts)
}

fn is_modelled(realm: &Realm, id: QuestId, obstacle: &Obstacle) -> bool {
    match obstacle {
        Obstacle::AlreadyTaken
        | Obstacle::Race
        | Obstacle::Class
        | Obstacle::Level
        | Obstacle::Prerequisite
        | Obstacle::Excluded(_) => true,
        Obstacle::Conditions(_) => !conditions(realm, id).leaves().contains(&&Formula::Unknown),
        // A player can gain a skill or a reputation, and wait for a pool's day.
        Obstacle::Unmet(_, truth) | Obstacle::Target(_, truth) => *truth == Truth::Unknown,
        Obstacle::Pool(_) => true,
        _ => false,
    }
}

/// Whether the server could refuse the player this quest for a reason that [`formula`] lacks.
pub(crate) fn has_unmodelled_obstacle(session: &Session, quest: QuestId) -> bool {
    let holding = session.phasing().holding();
    let obstacles = session.realm().obstacles(quest, session.player(), holding);
    !obstacles
        .iter()
        .all(|obstacle| is_modelled(session.realm(), quest, obstacle))
}

fn traits(realm: &Realm, quest: &Demands) -> Vec<Formula> {
    let mut parts = Vec::new();
    for (fact, mask) in [(Fact::Race, quest.races), (Fact::Class, quest.classes)] {
        if mask != 0 {
            parts.push(fact.in_mask(realm, mask).into());
        }
    }
    let at_least = |level| Fact::Level.among(!(only(level) - 1));
    if quest.min_level > 1 {
        parts.push(at_least(quest.min_level).into());
    }
    if (1..MAX_VALUE).contains(&quest.max_level) {
        parts.push((!at_least(quest.max_level + 1)).into());
    }
    parts
}

fn prerequisites(realm: &Realm, id: QuestId) -> Formula {
    // Histories that differ only in their first quest's state are one, which keeps searches narrow.
    let histories = realm.prerequisites(id);
    let is_alike =
        |a: &Vec<(QuestId, QuestState)>, b: &Vec<_>| match (a.split_first(), b.split_first()) {
            (Some(((one, _), rest)), Some(((other, _), others))) => one == other && rest == others,
            _ => false,
        };
    let history = |alike: &[Vec<(QuestId, QuestState)>]| {
        let in_state = |at: usize| {
            let quest = alike[0][at].0;
            let states = alike.iter().map(|history| history[at].1);
            match Literal::quest(
                quest,
                states.filter(|&state| state != QuestState::Rewarded || realm.is_recorded(quest)),
            ) {
                literal if literal.values == 0 => Formula::FALSE,
                literal => literal.into(),
            }
        };
        Formula::All((0..alike[0].len()).map(in_state).collect())
    };
    Formula::Any(histories.chunk_by(is_alike).map(history).collect())
}

fn exclusion((other, for_good): (QuestId, bool)) -> Formula {
    if for_good {
        Literal::quest(other, [QuestState::None]).into()
    } else {
        Literal::quest(other, [QuestState::None, QuestState::Rewarded]).into()
    }
}

/// Auras are left open: they are tested at the giver, and are no part of a player's history.
fn conditions(realm: &Realm, id: QuestId) -> Formula {
    Formula::conditions(realm, realm.conditions(Gated::Quest(id))).map(&|leaf| match *leaf {
        Formula::Is(literal) if let Fact::Aura(spell) = literal.fact => {
            Some(Formula::Open(Test::Aura(spell, 0), literal.allows(0)))
        }
        Formula::Open(Test::Alive, false) => Some(Formula::TRUE),
        _ => None,
    })
}
