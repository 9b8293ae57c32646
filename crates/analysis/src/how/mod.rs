//! How real play gets a player somewhere: to a visible spawn, or to just before a quest.
//!
//! Play takes quests that the player qualifies for, completes, fails, abandons and turns them in,
//! gains levels and items, waits, and sets scripts off. Every way that is found has been run in a [`Session`].

mod advice;
mod before;
mod causes;
mod deeds;
mod goals;
mod leads;
mod partial_plan;
mod plan;
mod schedule;
mod search;
mod timing;
mod unplayed;
mod visible;

use std::sync::Arc;

pub use advice::{Advice, Asker, advise, start_advice};
use goals::{SeeAll, SeeAny};
use phasescope_core::world::Origin;
use phasescope_core::{Command, QuestId, QuestState, Realm, Session, SpawnId, SpellId};
pub(crate) use plan::in_words;
pub use plan::{Plan, PlanKind, PlanStep};
use search::{Goal, Searcher};

use crate::QuestGraph;
use crate::logic::Literal;
use crate::quest_graph::has_unmodelled_obstacle;
use crate::sources::SourceIndex;
use crate::storyline::Role;

/// How much one search may do, counted in tests of one quest's requirements.
pub const MAX_EFFORT: usize = 400_000;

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
    /// The quests that the server may refuse on the way, for a reason that the search does not model.
    pub refused: Vec<QuestId>,
    /// For how many seconds the goal holds, if not for good.
    pub lasts: Option<u32>,
    /// The rows of scripts and spells that it sets off to get there.
    pub rows: Vec<Origin>,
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
    pub(crate) quests: QuestGraph,
    pub(crate) sources: SourceIndex,
}

impl Way {
    fn empty(session: Session) -> Self {
        Self {
            commands: Vec::new(),
            session,
            shortest: true,
            assumed: Vec::new(),
            refused: Vec::new(),
            lasts: None,
            rows: Vec::new(),
        }
    }
}

impl Search {
    pub fn found(self) -> Option<Way> {
        match self {
            Self::Found(way) => Some(way),
            _ => None,
        }
    }

    /// A way is certain only if the server's own rules let each of its quests be taken.
    fn confirmed(start: &Session, mut way: Way) -> Self {
        let mut session = start.fork();
        for command in &way.commands {
            if let Command::Quest(quest, _) = *command
                && session.player().quest(quest) == QuestState::None
                && has_unmodelled_obstacle(&session, quest)
            {
                way.refused.push(quest);
            }
            _ = session.run(command);
        }
        if way.refused.is_empty() {
            Self::Found(way)
        } else {
            Self::Undetermined(way)
        }
    }

    /// The same check, for the quest that is to be taken at the end of the way.
    fn then_taking(self, quest: QuestId) -> Self {
        match self {
            Self::Found(mut way) if has_unmodelled_obstacle(&way.session, quest) => {
                way.refused.push(quest);
                Self::Undetermined(way)
            }
            other => other,
        }
    }
}

impl Solver {
    pub fn new(realm: &Arc<Realm>) -> Self {
        Self {
            realm: realm.clone(),
            quests: QuestGraph::new(realm),
            sources: SourceIndex::new(realm),
        }
    }

    /// To a state in which the player can take `quest`, whether or not a giver is visible.
    pub async fn before(&self, session: &Session, quest: QuestId, character: Character) -> Search {
        let goal = self.quests.on_offer(quest);
        self.search(session, &goal, character)
            .await
            .then_taking(quest)
    }

    /// To a state in which the player sees all of `spawns` from where the session stands.
    pub async fn visible(
        &self,
        session: &Session,
        spawns: &[SpawnId],
        character: Character,
    ) -> Search {
        self.search(session, &self.see_all(session, spawns, None), character)
            .await
    }

    /// The same, if a script may also give these auras and take any.
    async fn visible_by_script(
        &self,
        session: &Session,
        spawn: SpawnId,
        auras: &[SpellId],
        character: Character,
    ) -> Search {
        self.search(
            session,
            &self.see_all(session, &[spawn], Some(auras)),
            character,
        )
        .await
    }

    /// To a state in which the player can take `quest` and a spawn of a giver is visible.
    pub async fn offered(&self, session: &Session, quest: QuestId, character: Character) -> Search {
        let spawns = Role::Giver.spawns(&self.realm, quest).collect();
        self.search(
            session,
            &SeeAny {
                solver: self,
                when: self.quests.on_offer(quest),
                spawns,
            },
            character,
        )
        .await
        .then_taking(quest)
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

    fn see_all<'a>(
        &'a self,
        session: &Session,
        spawns: &[SpawnId],
        scripted: Option<&'a [SpellId]>,
    ) -> SeeAll<'a> {
        let spawns = spawns.iter().filter_map(|&id| session.spawn(id));
        SeeAll {
            solver: self,
            spawns: spawns.copied().collect(),
            scripted,
        }
    }

    async fn search(&self, session: &Session, goal: &dyn Goal, character: Character) -> Search {
        match Searcher::new(self, session, character).run(goal).await {
            Search::Found(way) => Search::confirmed(session, way),
            other => other,
        }
    }
}
