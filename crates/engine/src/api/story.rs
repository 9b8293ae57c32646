//! Answers about other states than the player's own: how, storyline, browse, compare and author.

pub use phasescope_analysis::browse::{AreaPhases, MapNode, Route, Routes};
pub use phasescope_analysis::compare::{Comparison, SeenBy};
pub use phasescope_analysis::how::{Advice, Plan, PlanKind};
pub use phasescope_analysis::storyline::{Lane, Scope as StoryScope, StoryStep, Storyline};
use phasescope_core::{Command, Rules, Truth};
use serde::{Deserialize, Serialize};

use super::{Node, SavedSession, Subject, Text, WhyNode};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct How {
    pub rules: Rules,
    pub subject: Subject,
    pub advice: Advice,
    /// The session that a plan for a new character starts from.
    pub newcomer: SavedSession,
}

/// What `how --json` prints. Fields may be added, and none may change or go.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct HowAnswer {
    pub rules: Rules,
    pub subject: Subject,
    /// `None` when the loaded data cannot tell.
    pub reachable: Option<bool>,
    /// Empty unless it is reachable.
    pub commands: Vec<Command>,
    pub gm_commands: Vec<String>,
    pub summary: String,
    /// Other plans, for when it is not reachable.
    pub alternatives: Vec<Alternative>,
    pub rows: Vec<phasescope_core::world::Citation>,
    pub tree: Vec<WhyNode>,
    pub notes: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Alternative {
    pub kind: PlanKind,
    pub commands: Vec<Command>,
    pub gm_commands: Vec<String>,
}

impl From<&How> for HowAnswer {
    fn from(
        How {
            rules,
            subject,
            advice,
            ..
        }: &How,
    ) -> Self {
        let plans = advice.plans.iter().map(|plan| Alternative {
            kind: plan.kind,
            commands: plan.commands().cloned().collect(),
            gm_commands: plan.gm.clone(),
        });
        let (ways, alternatives): (Vec<_>, _) = plans.partition(|plan| plan.kind == PlanKind::Play);
        let way = ways.into_iter().next();
        let (commands, gm_commands) = way
            .map(|way| (way.commands, way.gm_commands))
            .unwrap_or_default();
        Self {
            rules: *rules,
            subject: *subject,
            reachable: (advice.reachable != Truth::Unknown).then_some(advice.reachable.is_yes()),
            commands,
            gm_commands,
            summary: advice.summary.to_string(),
            alternatives,
            rows: Node::rows_of(&advice.tree).into_iter().cloned().collect(),
            tree: advice.tree.iter().map(WhyNode::from).collect(),
            notes: advice.notes.iter().map(ToString::to_string).collect(),
        }
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Story {
    /// The session before the first step.
    pub newcomer: SavedSession,
    pub storyline: Storyline,
}

impl Story {
    /// The step after which the session is `saved`, if there is one.
    pub fn step_of(&self, saved: &SavedSession) -> Option<usize> {
        let mut lengths = self.storyline.steps.iter().scan(0, |length, step| {
            *length += step.commands.len();
            Some(*length)
        });
        let index = lengths.position(|length| length == saved.commands.len())?;
        (self.saved_session(index) == *saved).then_some(index)
    }

    /// The session as it stands after the step at `index`.
    pub fn saved_session(&self, index: usize) -> SavedSession {
        let steps = self.storyline.steps.iter().take(index.saturating_add(1));
        let commands = steps.flat_map(|step| &step.commands).cloned().collect();
        SavedSession {
            commands,
            ..self.newcomer.clone()
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum SnippetKind {
    Creature,
    Gameobject,
    Teleport,
    /// The rows that grant a phase to those whose quests are as the player's.
    Phase,
    /// The GM commands that recreate the player.
    Gm,
    /// The player's quests, auras and place, for a characters database.
    Character,
}

/// Text to copy.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Snippet {
    pub kind: SnippetKind,
    /// One statement or command a line.
    pub text: String,
    pub notes: Vec<Text>,
    /// The guids, phases and spells that it picked because they are free.
    pub takes: Vec<super::Subject>,
}
