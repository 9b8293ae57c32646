//! The spawns and triggers of one map. Only scripts alter them, and no change of the player does.

use phasescope_core::{MapId, PhaseId, Point, Shape, SpawnKind, TriggerId};
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Contents {
    pub revision: u64,
    /// Equal between revisions that differ only in what scripts have done.
    pub base: u64,
    pub map: MapId,
    pub looks: Vec<Look>,
    /// The map's cohorts, then one for each summon and each spawn that a script has changed.
    pub cohorts: Vec<CohortView>,
    pub triggers: Vec<TriggerView>,
}

/// What spawns of one entry and model share.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Look {
    pub entry: u32,
    /// Empty when no template is loaded.
    pub name: String,
    /// What a player is sent, and what a GM is; 0 for no model.
    pub display: u32,
    pub gm_display: u32,
    pub scale: f32,
    pub gives_quests: bool,
    pub is_trigger: bool,
}

/// Spawns that every player sees or misses together.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct CohortView {
    pub kind: SpawnKind,
    /// The phase to colour them by; `None` for the unphased.
    pub phase: Option<PhaseId>,
    pub markers: Vec<Marker>,
}

/// A guid, an index into [`Contents::looks`], and x, y, z and facing. A map has many, so it is short.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Marker(pub u32, pub u32, pub [f32; 4]);

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct TriggerView {
    pub id: TriggerId,
    /// Its teleport's name, if it has one.
    pub name: String,
    pub teleports: bool,
    pub centre: Point,
    pub shape: Shape,
    /// For a trigger of a terrain swap, that swap. It exists only while the swap is active.
    pub swap: Option<MapId>,
}
