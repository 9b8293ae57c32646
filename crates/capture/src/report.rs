//! What a study of captures comes to.

use phasescope_analysis::author::Insert;
use phasescope_analysis::lint::Setup;
use phasescope_analysis::storyline::Storyline;
use phasescope_analysis::{Node, Subject, Text};
use phasescope_core::world::Citation;
use phasescope_core::{
    AreaId, GroupId, Location, Login, PhaseId, QuestId, QuestState, SpawnKind, SpellId, TemplateId,
};
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Report {
    pub replays: Vec<Replayed>,
    /// In the order of the files and their packets.
    pub differences: Vec<Difference>,
    /// What chance, or something that is not in the files, could explain.
    pub undetermined: Vec<Difference>,
    /// What was assumed, and what could not be compared.
    pub notes: Vec<Text>,
    /// How many rows were matched with an object.
    pub matched: usize,
    pub inference: Option<Inference>,
}

/// One play, as the story of the player that `login` describes.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Replayed {
    /// An index into the captures.
    pub file: usize,
    pub login: Login,
    /// Its lanes and counts are the capture's own.
    pub storyline: Storyline,
    /// One for each of its steps.
    pub moments: Vec<Moment>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Moment {
    pub packet: u32,
    pub seconds: u32,
    /// The objects that came and went, by entry.
    pub came: Text,
    pub went: Text,
}

/// Where in the captures something shows.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Place {
    pub file: usize,
    /// In SQL, the line.
    pub packet: u32,
    /// Indexes into [`Report::replays`], and into its steps: the last that is not a walk.
    pub step: Option<(usize, usize)>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Difference {
    pub kind: DifferenceKind,
    pub place: Place,
    pub message: Text,
    /// The phases, terrain swaps or spawn concerned, each with whether the capture has it.
    pub subjects: Vec<(Subject, bool)>,
    pub object: Option<(TemplateId, Location)>,
    pub rows: Vec<Citation>,
    pub tree: Vec<Node>,
    /// The shortest way to a player for whom it shows.
    pub setup: Option<Setup>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum DifferenceKind {
    /// The player's phases or terrain swaps.
    Phases,
    /// Seen there, and hidden here.
    Hidden,
    /// Visible here, and absent there.
    Absent,
    NoRow,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Inference {
    pub spawns: Vec<SpawnAnswer>,
    pub phases: Vec<PhaseAnswer>,
    /// The parser's rows that list several phases, each with one in their place.
    pub mended: Vec<String>,
    pub notes: Vec<Text>,
    /// For the engine to put into SQL.
    #[serde(skip)]
    pub changes: Vec<Change>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct SpawnAnswer {
    pub kind: SpawnKind,
    pub entry: u32,
    /// `None` if no row is it, or one of several is.
    pub guid: Option<u32>,
    /// Every row that it may be.
    pub guids: Vec<u32>,
    pub at: Location,
    /// The phases that fit; 0 is none. Of a mask, the bits that can explain its sightings.
    pub phases: Vec<PhaseId>,
    pub groups: Vec<GroupId>,
    /// The `phaseUseFlags` with which they fit.
    pub use_flags: u32,
    /// The bits that a mask cannot have.
    pub excluded_mask: Option<u32>,
    pub is_certain: bool,
    /// Whether its row fits as it is.
    pub row_fits: Option<bool>,
    pub summary: Text,
    pub evidence: Vec<Text>,
    /// What would tell its answers apart.
    pub next: Option<Text>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct PhaseAnswer {
    pub phase: PhaseId,
    /// The aura that it came with.
    pub spell: Option<SpellId>,
    /// The simplest first.
    pub rules: Vec<Rule>,
    pub is_certain: bool,
    pub summary: Text,
    pub evidence: Vec<Text>,
    pub next: Option<Text>,
}

/// Where and when a phase is held.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Rule {
    pub areas: Vec<AreaId>,
    /// Each quest is in one of its states.
    pub quests: Vec<(QuestId, Vec<QuestState>)>,
    pub text: Text,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Change {
    pub footing: Footing,
    pub comment: String,
    pub edits: Vec<Edit>,
}

/// How far the captures bear a change out.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Footing {
    Certain,
    /// The simplest of several answers that fit.
    Chosen,
    /// Only that the present value is wrong.
    Parked,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Edit {
    Update(Citation, Vec<(&'static str, u32)>),
    Delete(Citation),
    Put(Insert),
}
