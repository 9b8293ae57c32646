//! The state of a session after a change, and what happened on the way.

use phasescope_core::{
    AreaId, AreaSource, EventId, Fact, Location, MapId, Options, PhaseId, QuestId, QuestState,
    SpellId, TriggerId, Truth, Verdict,
};
use serde::{Deserialize, Serialize};

use super::{SavedSession, Text};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Update {
    /// Send it back in [`Replay`](crate::question::Replay) to return to this state.
    pub saved: SavedSession,
    pub view: View,
    /// Whether `log` starts at the login and replaces what came before.
    pub replayed: bool,
    pub log: Vec<LogEntry>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct View {
    pub options: Options,
    /// Equal to [`Contents::revision`](super::Contents::revision) until the contents change.
    pub revision: u64,
    pub player: PlayerView,
    /// The verdict on each of [`Contents::cohorts`](super::Contents::cohorts).
    pub verdicts: Vec<Verdict>,
    pub creatures: Tally,
    pub gameobjects: Tally,
    /// What leaves verdicts undetermined, and what would settle it.
    pub doubts: Vec<Text>,
    /// How a relog would change the player's phases or terrain, if it would.
    pub stale: Option<Text>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Tally {
    pub visible: usize,
    pub hidden: usize,
    pub undetermined: usize,
}

/// An id with its name, which is empty when none is loaded.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Named<Id> {
    pub id: Id,
    pub name: String,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct PlayerView {
    pub location: Location,
    pub knows_height: bool,
    pub map_name: String,
    /// The player's area, then its ancestors. Empty when the area is unknown.
    pub areas: Vec<Named<AreaId>>,
    pub area_source: AreaSource,
    /// The shift's flags; `analysis::words::SHIFT_FLAGS` names them.
    pub flags: u32,
    /// Those held, those that may be, and those forced off.
    pub phases: Vec<PhaseView>,
    /// The active terrain swaps.
    pub visible_maps: Vec<MapId>,
    /// Those that matter here, in the order of their chains, then others that the player has.
    pub quests: Vec<QuestView>,
    /// Those that the player has or may have, then those that conditions here read.
    pub auras: Vec<AuraView>,
    /// Those that are running, or that spawns of this map or conditions depend on.
    pub events: Vec<(Named<EventId>, bool)>,
    /// Those that decide something here, and those that were set.
    pub facts: Vec<FactView>,
    /// The milliseconds until an aura ends or a script goes on.
    pub next_moment: Option<u64>,
    pub gm: bool,
    pub race: u32,
    pub class: u32,
    pub gender: u32,
    pub level: u32,
    pub team: u32,
    pub difficulty: u32,
    /// Which of the above any loaded row reads.
    pub reads: Traits,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct PhaseView {
    pub phase: Named<PhaseId>,
    pub held: Truth,
    pub forced: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct QuestView {
    pub quest: Named<QuestId>,
    pub state: QuestState,
    /// Whether a row of this area, its parents or this map's terrain swaps reads it.
    pub matters: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct AuraView {
    pub spell: Named<SpellId>,
    pub held: Truth,
    /// How the player came by it, such as "from spell_area".
    pub cause: Text,
    /// In milliseconds.
    pub time_left: Option<u32>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct FactView {
    pub fact: Fact,
    pub name: Text,
    /// `None` when it is not set and has no default.
    pub value: Option<i32>,
    /// For an item, whether using it casts anything.
    pub is_usable: bool,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Traits {
    /// The race, or the team that follows from it.
    pub race: bool,
    pub class: bool,
    pub gender: bool,
    pub level: bool,
    pub difficulty: bool,
}

/// One command and its events.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct LogEntry {
    /// As typed in the console, or `login`.
    pub command: String,
    /// Whether a replay passed over it. Its one line says why.
    pub is_skipped: bool,
    pub lines: Vec<LogLine>,
    pub appeared: usize,
    pub vanished: usize,
    pub undetermined: usize,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct LogLine {
    pub kind: LineKind,
    pub text: Text,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum LineKind {
    Plain,
    /// Something refused, assumed or undecided.
    Warning,
    Packet(PacketView),
    Teleport(TriggerId),
    /// A teleport by a script or a spell.
    Moved,
    Summon,
    /// What someone who was talked to has to offer.
    Reply,
    /// A part of an answer that is undetermined.
    Doubt,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct PacketView {
    pub name: String,
    pub opcode: u16,
    pub size: usize,
    pub fields: Vec<PacketField>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct PacketField {
    pub name: String,
    pub hex: String,
    pub value: String,
}
