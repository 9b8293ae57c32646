//! Packet captures.

use std::collections::BTreeMap;

use phasescope_core::{QuestId, QuestState};
use serde::{Deserialize, Serialize};

use super::Question;
use crate::api::{Capture, CaptureDifference, CaptureStudy, SavedSession};
use crate::capture::StudyJob;
use crate::{Engine, Scenario, Work};

/// Plays captures on the loaded world. The session stays as it is.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct StudyCaptures {
    pub captures: Vec<Capture>,
    /// Whom to follow in a log that has several characters.
    pub player: Option<u32>,
    /// The states of quests before the captures.
    pub quests: BTreeMap<QuestId, QuestState>,
    pub infers: bool,
    /// Whether the SQL leaves out what is not certain.
    pub only_certain: bool,
}

impl Question for StudyCaptures {
    type Answer = CaptureStudy;

    fn start(self, engine: &mut Engine) -> Work<Self::Answer> {
        Work::started(StudyJob::new(engine, self))
    }
}

/// A scenario file that expects what the capture shows, under the rules of this session.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct SaveDifference(pub SavedSession, pub Box<CaptureDifference>);

impl Question for SaveDifference {
    type Answer = String;

    fn start(self, engine: &mut Engine) -> Work<Self::Answer> {
        let scenario = Scenario::of_difference(engine.project(), &self.0, &self.1);
        Work::Done(scenario.and_then(|scenario| scenario.to_toml()))
    }
}
