//! What rows ask of a player, as formulas over a few facts, and a small solver for them.

mod fact;
mod read;
mod solve;
mod watch;

use std::collections::BTreeSet;
use std::ops::Not;

pub use fact::{Fact, Literal, MAX_VALUE, Values, each, only};
use phasescope_core::{QuestId, Session, Test, Truth};
pub use solve::{Indexed, Solved};

/// Negation is pushed down to the leaves, so a formula only gets truer as they do.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Formula {
    All(Vec<Formula>),
    Any(Vec<Formula>),
    Is(Literal),
    /// A test of place, phases or live state, and whether it is negated. No fact decides it.
    Open(Test, bool),
    /// Decided by a script, or by a kind of test that is not described here.
    Unknown,
}

/// Decides the leaves of a formula.
pub trait Leaves {
    fn literal(&self, literal: Literal) -> Truth;

    fn open(&self, _: Test) -> Truth {
        Truth::Unknown
    }
}

impl<Holds: Fn(Literal) -> bool> Leaves for Holds {
    fn literal(&self, literal: Literal) -> Truth {
        self(literal).into()
    }
}

/// The leaves as a session has them.
pub struct Seen<'a>(pub &'a Session);

impl Leaves for Seen<'_> {
    fn literal(&self, literal: Literal) -> Truth {
        let (realm, player) = (self.0.realm(), self.0.player());
        match literal.fact {
            Fact::Aura(spell) if player.has_aura(spell) == Truth::Unknown => Truth::Unknown,
            Fact::Difficulty => literal.allows(realm.difficulty(player)).into(),
            Fact::Race
            | Fact::Class
            | Fact::Gender
            | Fact::Level
            | Fact::Event(_)
            | Fact::Quest(_)
            | Fact::Aura(_)
            | Fact::Claim(..) => literal.holds(player).into(),
        }
    }

    fn open(&self, test: Test) -> Truth {
        match test {
            // The server reads these in the middle of an update, when they may have differed.
            Test::Phase(_) | Test::Mask(_) | Test::Swap(_) => Truth::Unknown,
            _ => (self.0.realm()).holds(test, self.0.player(), self.0.phasing().holding()),
        }
    }
}

impl Formula {
    pub const TRUE: Self = Self::All(Vec::new());
    pub const FALSE: Self = Self::Any(Vec::new());

    pub fn truth(&self, leaves: &impl Leaves) -> Truth {
        match self {
            Self::All(parts) => Truth::all(parts.iter().map(|part| part.truth(leaves))),
            Self::Any(parts) => Truth::any(parts.iter().map(|part| part.truth(leaves))),
            Self::Is(literal) => leaves.literal(*literal),
            Self::Open(test, false) => leaves.open(*test),
            Self::Open(test, true) => !leaves.open(*test),
            Self::Unknown => Truth::Unknown,
        }
    }

    /// A small set of leaves that decide the formula: its truth cannot change unless one of theirs does.
    pub fn reasons<'a>(&'a self, leaves: &impl Leaves) -> Vec<&'a Self> {
        let (parts, decisive) = match self {
            Self::All(parts) => (parts, Truth::No),
            Self::Any(parts) => (parts, Truth::Yes),
            leaf => return vec![leaf],
        };
        let changeable =
            |reasons: &Vec<&Self>| reasons.iter().filter_map(|one| one.literal()).count();
        let deciding = parts.iter().filter(|part| part.truth(leaves) == decisive);
        let fewest = deciding
            .map(|part| part.reasons(leaves))
            .min_by_key(changeable);
        fewest.unwrap_or_else(|| parts.iter().flat_map(|part| part.reasons(leaves)).collect())
    }

    /// Of a formula that fails: literals that fail, one of which has to hold for it to pass.
    pub fn wants(&self, leaves: &impl Leaves) -> Vec<Literal> {
        let reasons = self.reasons(leaves).into_iter();
        reasons.filter_map(Self::literal).collect()
    }

    /// Every leaf.
    pub fn leaves(&self) -> Vec<&Self> {
        match self {
            Self::All(parts) | Self::Any(parts) => parts.iter().flat_map(Self::leaves).collect(),
            leaf => vec![leaf],
        }
    }

    pub fn literals(&self) -> impl Iterator<Item = Literal> {
        self.leaves().into_iter().filter_map(Self::literal)
    }

    /// The quests that it reads.
    pub fn quests(&self) -> BTreeSet<QuestId> {
        self.literals()
            .filter_map(|literal| literal.fact.quest())
            .collect()
    }

    /// The same, with each leaf that `replace` has a formula for replaced by it.
    pub fn map(&self, replace: &impl Fn(&Self) -> Option<Self>) -> Self {
        let mapped = |parts: &[Self]| parts.iter().map(|part| part.map(replace)).collect();
        match self {
            Self::All(parts) => Self::All(mapped(parts)),
            Self::Any(parts) => Self::Any(mapped(parts)),
            leaf => replace(leaf).unwrap_or_else(|| leaf.clone()),
        }
    }

    fn literal(&self) -> Option<Literal> {
        match self {
            Self::Is(literal) => Some(*literal),
            _ => None,
        }
    }
}

impl From<bool> for Formula {
    fn from(holds: bool) -> Self {
        if holds { Self::TRUE } else { Self::FALSE }
    }
}

impl From<Literal> for Formula {
    fn from(literal: Literal) -> Self {
        Self::Is(literal)
    }
}

impl Not for Formula {
    type Output = Self;

    fn not(self) -> Self {
        let negated = |parts: Vec<Self>| parts.into_iter().map(Not::not).collect();
        match self {
            Self::All(parts) => Self::Any(negated(parts)),
            Self::Any(parts) => Self::All(negated(parts)),
            Self::Is(literal) => Self::Is(!literal),
            Self::Open(test, negative) => Self::Open(test, !negative),
            Self::Unknown => Self::Unknown,
        }
    }
}

/// The same formula with its constants folded away, so that it is a constant or contains none.
pub(crate) fn simplify(formula: Formula) -> Formula {
    let (parts, is_all) = match formula {
        Formula::All(parts) => (parts, true),
        Formula::Any(parts) => (parts, false),
        leaf => return leaf,
    };
    let mut kept = Vec::new();
    for part in parts.into_iter().map(simplify) {
        match part {
            Formula::All(inner) if is_all => kept.extend(inner),
            Formula::Any(inner) if !is_all => kept.extend(inner),
            decisive if decisive == Formula::from(!is_all) => return decisive,
            other => kept.push(other),
        }
    }
    match kept.len() {
        1 => kept.swap_remove(0),
        _ if is_all => Formula::All(kept),
        _ => Formula::Any(kept),
    }
}
