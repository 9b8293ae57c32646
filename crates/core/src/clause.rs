//! Tests joined by and, or and not, for what servers ask outside their lists of conditions.

#![allow(missing_docs)]

use alloc::boxed::Box;
use alloc::vec;
use alloc::vec::Vec;
use core::ops::Not;

use crate::world::Table;
use crate::world::extras::difficulty_of_row;
use crate::{Gated, Holding, Player, Realm, Test, Truth};

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Clause {
    All(Vec<Clause>),
    Any(Vec<Clause>),
    Not(Box<Clause>),
    Is(Test),
    /// These conditions pass.
    List(Gated),
    /// The same, for conditions that the server tests with no player at hand.
    MapList(Gated),
    /// Something that is not loaded or not simulated, as a clause.
    Unknown(&'static str),
}

impl From<bool> for Clause {
    fn from(holds: bool) -> Self {
        Self::Is(Test::Constant(holds))
    }
}

impl Not for Clause {
    type Output = Self;

    fn not(self) -> Self {
        match self {
            Self::Not(inner) => *inner,
            other => Self::Not(Box::new(other)),
        }
    }
}

impl Realm {
    #[doc(hidden)]
    pub fn meets(&self, clause: &Clause, player: &Player, holding: Holding<'_>) -> Truth {
        let meets = |part| self.meets(part, player, holding);
        match clause {
            Clause::All(parts) => Truth::all(parts.iter().map(meets)),
            Clause::Any(parts) => Truth::any(parts.iter().map(meets)),
            Clause::Not(inner) => !meets(inner),
            Clause::Is(test) => self.holds(*test, player, holding),
            Clause::MapList(gated) if !self.tests(*gated).into_iter().all(is_of_map) => {
                Truth::Unknown
            }
            Clause::List(gated) | Clause::MapList(gated) => {
                self.evaluate(self.conditions(*gated), player, holding)
                    .truth
            }
            Clause::Unknown(_) => Truth::Unknown,
        }
    }

    /// Every test that a clause leads to.
    #[doc(hidden)]
    pub fn clause_tests(&self, clause: &Clause) -> Vec<Test> {
        match clause {
            Clause::All(parts) | Clause::Any(parts) => parts
                .iter()
                .flat_map(|part| self.clause_tests(part))
                .collect(),
            Clause::Not(inner) => self.clause_tests(inner),
            Clause::Is(test) => vec![*test],
            Clause::List(gated) | Clause::MapList(gated) => self.tests(*gated),
            Clause::Unknown(_) => Vec::new(),
        }
    }

    /// The parts of a test that has several.
    #[doc(hidden)]
    pub fn expand(&self, test: Test) -> Option<Clause> {
        Some(match test {
            Test::PlayerCondition(id) => self.player_condition(id),
            Test::DifficultyRow(id) => Clause::All(vec![
                Clause::Is(Test::MapHasDifficulty(id)),
                match difficulty_of_row(id) {
                    Some(difficulty) => Clause::Is(Test::Difficulty(1 << difficulty)),
                    None => {
                        Clause::Unknown("the map is at that difficulty, which is not simulated")
                    }
                },
            ]),
            _ => return None,
        })
    }

    /// `ConditionMgr::IsPlayerMeetingCondition`.
    fn player_condition(&self, id: u32) -> Clause {
        let nested = |id| {
            let tests = self.listed_tests(Gated::PlayerCondition(id)).into_iter();
            tests.filter_map(|test| match test {
                Test::PlayerCondition(inner) => Some(inner),
                _ => None,
            })
        };
        // Two levels are followed, which rules a circle out.
        if nested(id).any(|inner| nested(inner).next().is_some()) {
            return Clause::Unknown("the PlayerConditions that its rows lead to pass");
        }
        let world = self.world();
        let record = match world.extras.player_conditions.get(&id) {
            Some((clause, _)) => clause.clone(),
            None if id == 0 || world.has_all(Table::PlayerConditions) => Clause::All(Vec::new()),
            None => Clause::Unknown("its row of PlayerCondition.db2, which is not loaded, passes"),
        };
        Clause::All(vec![Clause::List(Gated::PlayerCondition(id)), record])
    }
}

fn is_of_map(test: Test) -> bool {
    use crate::Fact::{Boss, Instance, WorldState};
    matches!(
        test,
        Test::Event(_)
            | Test::Map(_)
            | Test::Constant(_)
            | Test::LiveState(_)
            | Test::Difficulty(_)
            | Test::DifficultyRow(_)
            | Test::MapHasDifficulty(_)
            | Test::Fact(WorldState(_) | Instance(_) | Boss(_), ..)
    )
}
