//! Questions about other states than the player's own.

use phasescope_analysis::browse;
use phasescope_core::{Location, PhaseId, TriggerId};
use serde::{Deserialize, Serialize};

use super::Question;
use crate::api::{self, AreaPhases, Comparison, SavedSession, Snippet, Story, StoryScope, Subject};
use crate::story::{self, HowJob, StorylineJob};
use crate::{Engine, Work, author};

/// The commands that lead to a subject.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct How {
    /// A spawn to make visible, or a quest to get to just before.
    pub subject: Subject,
    /// Whom to start from; `None` for the engine's player. An empty session is a new character,
    /// whose race, class, gender and level are still to be chosen.
    pub from: Option<SavedSession>,
}

impl Question for How {
    type Answer = api::How;

    fn start(self, engine: &mut Engine) -> Work<Self::Answer> {
        Work::started(HowJob::new(engine, self))
    }
}

/// A zone or a quest chain, played by a new character of the player's race, class and gender.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Storyline(pub StoryScope);

impl Question for Storyline {
    type Answer = Story;

    fn start(self, engine: &mut Engine) -> Work<Self::Answer> {
        Work::started(StorylineJob::new(engine, self.0))
    }
}

/// The player, as A, against the player of this session, as B.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Compare(pub SavedSession);

impl Question for Compare {
    type Answer = Comparison;

    fn start(self, engine: &mut Engine) -> Work<Self::Answer> {
        Work::Done(story::compare(engine, &self.0))
    }
}

/// The teleports between maps.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Routes;

impl Question for Routes {
    type Answer = api::Routes;

    fn start(self, engine: &mut Engine) -> Work<Self::Answer> {
        Work::Done(Ok(browse::routes(engine.session().realm())))
    }
}

/// The phases that the player would have in each area of the map.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Ground;

impl Question for Ground {
    type Answer = Vec<AreaPhases>;

    fn start(self, engine: &mut Engine) -> Work<Self::Answer> {
        Work::Done(Ok(browse::area_phases(engine.session())))
    }
}

/// SQL for new rows, and the GM commands that recreate the player.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Author {
    /// `None` for where the player stands.
    pub at: Option<Location>,
    /// The template of a new spawn.
    pub entry: Option<u32>,
    /// The phase of a new spawn or row; `None` to go by the player's.
    pub phase: Option<PhaseId>,
    /// The trigger of a new teleport.
    pub trigger: Option<TriggerId>,
    /// What earlier snippets took, and the loaded tables do not have yet.
    pub taken: Vec<crate::api::Subject>,
    /// The name or guid of the character to write the player into.
    pub character: String,
}

impl Question for Author {
    type Answer = Vec<Snippet>;

    fn start(self, engine: &mut Engine) -> Work<Self::Answer> {
        Work::Done(Ok(author::snippets(engine, &self)))
    }
}
