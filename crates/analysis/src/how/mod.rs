//! How real play gets a player somewhere: to a visible spawn, or to just before a quest.
//!
//! Play takes quests that the player qualifies for, completes, fails, abandons and turns them in,
//! gains levels, and waits for events. Every way that is found has been run in a [`Session`].

mod advice;
mod before;
mod causes;
mod goals;
mod partial_plan;
mod plan;
mod schedule;
mod search;
mod visible;

use std::collections::HashMap;

use std::sync::{Arc, Mutex, OnceLock};

pub use advice::{Advice, Asker, advise, start_advice};
use goals::{SeeAll, SeeAny};
use phasescope_core::{Command, QuestId, QuestState, Realm, Session, SpawnId};
pub(crate) use plan::in_words;
pub use plan::{Plan, PlanKind, PlanStep};
use search::{Goal, Searcher};

use crate::casters::Casters;
use crate::logic::{Formula, Literal};
use crate::storyline::Role;

/// How much one search may do, counted in tests of one quest's requirements.
pub const MAX_EFFORT: usize = 400_000;
/// How many phases, auras and lists of conditions are followed back from one verdict.
const MAX_CAUSES: usize = 1024;

/// Whose play it is.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Character {
    /// The session's own, whose race, class and gender are settled and whose level can only rise.
    Present,
    /// One who has yet to choose those.
    New,
}

pub enum Search {
    Found(Way),
    /// No way is certain. After this one, something that is not loaded or simulated decides.
    Undetermined(Way),
    /// There is none, and these are some of the things that stood in the way.
    Impossible(Vec<Block>),
    /// [`MAX_EFFORT`] ran out.
    TooHard,
}

#[derive(Clone)]
pub struct Way {
    pub commands: Vec<Command>,
    /// The player after them.
    pub session: Session,
    /// False when the effort ran out before shorter ways were ruled out.
    pub shortest: bool,
    /// The quests whose conditions read something that is not simulated, and are taken to pass.
    pub assumed: Vec<QuestId>,
}

/// Something wanted that play cannot bring about.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Block {
    /// The quest that asks for it; `None` for the goal itself.
    pub quest: Option<QuestId>,
    /// Any one would do. With none, the quest is closed to everyone.
    pub wants: Vec<Literal>,
}

/// Searches one realm. It keeps what it learns of the rows, so use one for many searches.
///
/// Searches pause now and then: see [`run_to_end`](crate::run_to_end).
pub struct Solver {
    realm: Arc<Realm>,
    casters: OnceLock<Casters>,
    acceptance: Mutex<HashMap<QuestId, Arc<Formula>>>,
}

impl Search {
    pub fn found(self) -> Option<Way> {
        match self {
            Self::Found(way) => Some(way),
            _ => None,
        }
    }
}

impl Solver {
    pub fn new(realm: &Arc<Realm>) -> Self {
        Self {
            realm: realm.clone(),
            casters: OnceLock::new(),
            acceptance: Mutex::default(),
        }
    }

    /// To a state in which the literals of `formula` let it hold. Play does not choose auras.
    pub async fn reach(
        &self,
        session: &Session,
        formula: &Formula,
        character: Character,
    ) -> Search {
        let playable = formula.map(&|leaf| match *leaf {
            Formula::Is(
                literal @ Literal {
                    fact: crate::logic::Fact::Aura(_),
                    ..
                },
            ) => Some(if literal.holds(session.player()) {
                Formula::TRUE
            } else {
                Formula::FALSE
            }),
            _ => None,
        });
        self.search(session, &playable, character).await
    }

    /// To a state in which the player can take `quest`, whether or not a giver is visible.
    pub async fn before(&self, session: &Session, quest: QuestId, character: Character) -> Search {
        self.search(session, &self.open(quest), character).await
    }

    /// To a state in which the player sees all of `spawns` from where the session stands.
    pub async fn visible(
        &self,
        session: &Session,
        spawns: &[SpawnId],
        character: Character,
    ) -> Search {
        self.search(session, &self.see_all(spawns, false), character)
            .await
    }

    /// The same, if a script may also give or take any aura.
    pub async fn visible_by_script(
        &self,
        session: &Session,
        spawns: &[SpawnId],
        character: Character,
    ) -> Search {
        self.search(session, &self.see_all(spawns, true), character)
            .await
    }

    /// To a state in which the player can take `quest` and a spawn of a giver is visible.
    pub async fn offered(&self, session: &Session, quest: QuestId, character: Character) -> Search {
        let spawns = Role::Giver.spawns(&self.realm, quest).collect();
        self.search(
            session,
            &SeeAny {
                solver: self,
                when: self.open(quest),
                spawns,
            },
            character,
        )
        .await
    }

    /// To a state in which `quest` is complete and a spawn of an ender is visible.
    pub async fn turn_in(&self, session: &Session, quest: QuestId, character: Character) -> Search {
        let spawns = Role::Ender.spawns(&self.realm, quest).collect();
        let when = Literal::quest(quest, [QuestState::Complete]).into();
        self.search(
            session,
            &SeeAny {
                solver: self,
                when,
                spawns,
            },
            character,
        )
        .await
    }

    /// [`Formula::acceptance`], worked out once.
    pub fn acceptance(&self, quest: QuestId) -> Arc<Formula> {
        let mut known = self.acceptance.lock().expect("no search has panicked");
        let formula = known
            .entry(quest)
            .or_insert_with(|| Formula::acceptance(&self.realm, quest).into());
        formula.clone()
    }

    fn casters(&self) -> &Casters {
        self.casters.get_or_init(|| Casters::new(&self.realm))
    }

    fn open(&self, quest: QuestId) -> Formula {
        let untaken = Literal::quest(quest, [QuestState::None]).into();
        Formula::All(vec![untaken, Formula::clone(&self.acceptance(quest))])
    }

    fn see_all(&self, spawns: &[SpawnId], scripted: bool) -> SeeAll<'_> {
        let spawns = spawns.iter().filter_map(|&id| self.realm.spawn(id));
        SeeAll {
            solver: self,
            profiles: spawns.map(|spawn| self.realm.profile(spawn)).collect(),
            scripted,
        }
    }

    async fn search(&self, session: &Session, goal: &dyn Goal, character: Character) -> Search {
        Searcher::new(self, session, character).run(goal).await
    }
}
