//! The answers that scripts read as JSON. Fields may be added, and none may change or go.

use std::collections::BTreeMap;

use phasescope_core::world::Citation;
use phasescope_core::{
    AreaId, Event, Fact, Location, MapId, PhaseId, Rules, SpawnId, SpellId, TriggerRules, Verdict,
};
pub use phasescope_scene::{Sound, Sounds};
use serde::{Deserialize, Serialize};

use super::{Explained, Failure, Node, Subject};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct See {
    pub rules: Rules,
    /// Why those rules apply.
    pub rules_reason: String,
    pub triggers: TriggerRules,
    pub as_shipped: bool,
    pub player: SeenPlayer,
    pub flags: u32,
    /// Those that are certain, ascending.
    pub phases: Vec<PhaseId>,
    /// Those that the player may hold as well.
    pub possible_phases: Vec<PhaseId>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub phase_mask: Option<u32>,
    pub auras: Vec<SpellId>,
    /// Those that the player may have as well.
    pub possible_auras: Vec<SpellId>,
    /// Those of either list that will run out.
    pub timed_auras: Vec<TimedAura>,
    /// Those that were set, by the user or by play.
    pub facts: BTreeMap<Fact, i32>,
    /// Those of the player's map. Their verdicts are among those of the spawns.
    pub summons: Vec<SeenSummon>,
    /// The lines of code that change the phases or visibility of undetermined spawns.
    pub code: Vec<CodeLine>,
    pub visible_maps: Vec<MapId>,
    pub packet_hex: String,
    pub creatures: Verdicts,
    pub gameobjects: Verdicts,
    pub events: Vec<Event>,
    /// What leaves verdicts undetermined or stale.
    pub notes: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct SeenPlayer {
    #[serde(flatten)]
    pub location: Location,
    /// False when no height was given and no terrain is loaded; `z` is then 0.
    pub knows_height: bool,
    pub area: Option<AreaId>,
    pub zone: Option<AreaId>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct TimedAura {
    pub spell: SpellId,
    /// The time that is left.
    pub milliseconds: u32,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct SeenSummon {
    pub spawn: SpawnId,
    pub entry: u32,
    #[serde(flatten)]
    pub location: Location,
    /// What summoned it.
    pub row: Citation,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct CodeLine {
    pub spawn: SpawnId,
    pub file: String,
    pub line: u32,
    /// The class around the line, or else the function.
    pub class: String,
}

/// Guids, ascending.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Verdicts {
    pub visible: Vec<u64>,
    pub hidden: Vec<u64>,
    pub undetermined: Vec<u64>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Gps {
    /// Whether any loaded file covers the point.
    pub loaded: bool,
    pub height: Option<f32>,
    pub area: Option<AreaId>,
    pub zone: Option<AreaId>,
    /// The name of the building's room, indoors.
    pub room: Option<String>,
    /// What is heard there by day.
    #[serde(flatten)]
    pub sounds: Sounds,
    /// Why the area is unknown, or differs from that of a player who stands there.
    #[serde(default)]
    pub notes: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Why {
    pub rules: Rules,
    pub subject: Subject,
    pub verdict: Verdict,
    pub summary: String,
    /// Every row of the tree. A changed row is listed at both of its places.
    pub rows: Vec<Citation>,
    pub tree: Vec<WhyNode>,
    pub notes: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct WhyNode {
    pub text: String,
    /// `yes`, `no` or `unknown`; `None` for a plain fact.
    pub holds: Option<phasescope_core::Truth>,
    pub rows: Vec<Citation>,
    pub children: Vec<WhyNode>,
}

impl TryFrom<Explained> for Why {
    type Error = Failure;

    fn try_from(explained: Explained) -> Result<Self, Failure> {
        let explanation = explained.explanation?;
        let places = |row: &Citation| {
            let changed = row.changed.clone().map(|change| {
                let mut place = row.clone();
                (place.file, place.line, place.changed) = (change.file, Some(change.line), None);
                place
            });
            [row.clone()].into_iter().chain(changed)
        };
        Ok(Self {
            rules: explained.see.rules,
            subject: explained.subject,
            verdict: explanation.verdict,
            summary: explanation.summary.to_string(),
            rows: explanation.rows().into_iter().flat_map(places).collect(),
            tree: explanation.tree.iter().map(WhyNode::from).collect(),
            notes: explanation.notes.iter().map(ToString::to_string).collect(),
        })
    }
}

impl From<&Node> for WhyNode {
    fn from(node: &Node) -> Self {
        Self {
            text: node.text.to_string(),
            holds: node.truth,
            rows: node.rows.clone(),
            children: node.children.iter().map(Self::from).collect(),
        }
    }
}
