//! The facts about a player that conditions read.

use alloc::collections::{BTreeMap, BTreeSet};
use alloc::format;
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::fmt;
use core::str::FromStr;

use serde::Serialize;

use crate::spelling::deserialize_from_text;
use crate::world::Origin;
use crate::{AreaId, EventId, Fact, MapId, ParseError, PhaseId, QuestId, SpellId, Truth};

/// The team id of the Alliance.
pub const ALLIANCE: u32 = 469;
/// The team id of the Horde.
pub const HORDE: u32 = 67;
/// The team id of a pandaren who has yet to choose.
const NEUTRAL: u32 = 1249;

/// How far a player is with one quest.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum QuestState {
    /// Not taken.
    #[default]
    None,
    /// In the log, with objectives left.
    Taken,
    /// In the log, ready to turn in.
    Complete,
    /// In the log, failed.
    Failed,
    /// Turned in.
    Rewarded,
}

impl QuestState {
    /// Every state.
    pub const ALL: [Self; 5] = [
        Self::None,
        Self::Taken,
        Self::Complete,
        Self::Failed,
        Self::Rewarded,
    ];

    /// The number that servers store, and whose bit their masks test.
    pub fn status(self) -> u32 {
        match self {
            Self::None => 0,
            Self::Complete => 1,
            Self::Taken => 3,
            Self::Failed => 5,
            Self::Rewarded => 6,
        }
    }

    /// The state that a stored status stands for.
    pub fn from_status(status: u32) -> Option<Self> {
        Self::ALL.into_iter().find(|state| state.status() == status)
    }

    /// Whether a status mask, as in `spell_area`, allows this state.
    pub fn is_in(self, mask: u32) -> bool {
        mask & 1 << self.status() != 0
    }

    /// Its name in commands.
    pub fn name(self) -> &'static str {
        match self {
            Self::None => "none",
            Self::Taken => "taken",
            Self::Complete => "complete",
            Self::Failed => "failed",
            Self::Rewarded => "rewarded",
        }
    }
}

impl fmt::Display for QuestState {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.name())
    }
}

impl FromStr for QuestState {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        let found = Self::ALL
            .into_iter()
            .find(|state| state.name().eq_ignore_ascii_case(text));
        found.ok_or_else(|| {
            ParseError::new(format!(
                "`{text}` is not a quest state; use none, taken, complete, failed or rewarded"
            ))
        })
    }
}

deserialize_from_text!(QuestState);

/// An aura on the player.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Aura {
    /// Its spell.
    pub spell: SpellId,
    /// False when something not loaded or not simulated decides whether the player has it.
    pub certain: bool,
    /// How the player came by it.
    pub cause: AuraCause,
    /// The milliseconds until it ends; `None` if it does not, or its duration is not loaded.
    pub time_left: Option<u32>,
}

impl Aura {
    /// An aura that the player certainly has, because the user said so.
    pub fn given(spell: SpellId) -> Self {
        Self {
            spell,
            certain: true,
            cause: AuraCause::Given,
            time_left: None,
        }
    }
}

/// How a player came by an [`Aura`].
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum AuraCause {
    /// A command, or the character's saved auras.
    Given,
    /// This row of [`World::spell_areas`](crate::World::spell_areas).
    SpellArea(usize),
    /// Accepting this quest.
    QuestAccepted(QuestId),
    /// Turning in this quest.
    QuestRewarded(QuestId),
    /// Finishing an objective of this quest.
    Objective(QuestId),
    /// Another spell, through the effect or `spell_linked_spell` row at this origin.
    Spell(SpellId, Origin),
    /// The script row at this origin.
    Script(Origin),
    /// Using, wearing or carrying this item.
    Item(u32),
    /// A click on a creature or the use of a game object, by the row at this origin.
    Interaction(Origin),
    /// The player's own cast.
    Cast,
}

/// A simulated player.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Player {
    /// The map.
    pub map: MapId,
    /// The area, as the server resolved it; `None` when nothing loaded tells.
    pub area: Option<AreaId>,
    /// The area's parent, or the area itself if it has none. It can be known where the area is not.
    pub zone: Option<AreaId>,
    /// Where the area is unknown, those that it could be. `None` if nothing bounds them.
    pub possible_areas: Option<Arc<[AreaId]>>,
    /// The race id.
    pub race: u32,
    /// [`ALLIANCE`] or [`HORDE`], except for a neutral pandaren.
    pub team: u32,
    /// The class id.
    pub class: u32,
    /// 0 male, 1 female.
    pub gender: u32,
    /// The level.
    pub level: u32,
    /// The dungeon difficulty; 0 is normal.
    pub difficulty: u32,
    /// Whether the GM tag is on.
    pub gm: bool,
    /// The quest log.
    pub log: BTreeMap<QuestId, QuestState>,
    /// The quests turned in. One can be in the log again as well.
    pub rewarded: BTreeSet<QuestId>,
    /// In the order gained.
    pub auras: Vec<Aura>,
    /// Phases that the user forced on (true) or off, whatever the rules say.
    pub forced: BTreeMap<PhaseId, bool>,
    /// The game events that are running.
    pub events: BTreeSet<EventId>,
    /// `None` when achievements are not simulated. The player has no guild.
    pub achievements: Option<BTreeSet<u32>>,
    /// `None` when the spell book is not simulated.
    pub known_spells: Option<BTreeSet<SpellId>>,
    /// The facts that were set. [`Realm::fact`](crate::Realm::fact) adds the defaults.
    pub facts: BTreeMap<Fact, i32>,
}

/// A male human warrior of level 85 who has done nothing yet.
impl Default for Player {
    fn default() -> Self {
        Self {
            map: MapId(0),
            area: None,
            zone: None,
            possible_areas: None,
            race: 1,
            team: ALLIANCE,
            class: 1,
            gender: 0,
            level: 85,
            difficulty: 0,
            gm: false,
            log: BTreeMap::new(),
            rewarded: BTreeSet::new(),
            auras: Vec::new(),
            forced: BTreeMap::new(),
            events: BTreeSet::new(),
            achievements: None,
            known_spells: None,
            facts: BTreeMap::new(),
        }
    }
}

impl Player {
    /// How far the player is with `quest`. The log wins over an earlier turn-in.
    pub fn quest(&self, quest: QuestId) -> QuestState {
        let done = self
            .rewarded
            .contains(&quest)
            .then_some(QuestState::Rewarded);
        self.log.get(&quest).copied().or(done).unwrap_or_default()
    }

    /// Puts `quest` in exactly this state, forgetting an earlier turn-in.
    pub fn set_quest(&mut self, quest: QuestId, state: QuestState) {
        self.log.remove(&quest);
        self.rewarded.remove(&quest);
        match state {
            QuestState::None => {}
            QuestState::Rewarded => drop(self.rewarded.insert(quest)),
            _ => drop(self.log.insert(quest, state)),
        }
    }

    /// Sets the race, and the team that goes with it.
    pub fn set_race(&mut self, race: u32) {
        self.race = race;
        self.team = match race {
            2 | 5 | 6 | 8..=10 | 26..=28 | 31 | 35 | 36 | 70 | 84 => HORDE,
            24 => NEUTRAL,
            _ => ALLIANCE,
        };
    }

    /// Whether the player is a ghost.
    pub fn is_dead(&self) -> bool {
        self.facts.get(&Fact::Dead).is_some_and(|&dead| dead != 0)
    }

    /// The aura of `spell`, if the player has it or may have it.
    pub fn aura(&self, spell: SpellId) -> Option<&Aura> {
        self.auras.iter().find(|aura| aura.spell == spell)
    }

    /// Whether the player has the aura of `spell`.
    pub fn has_aura(&self, spell: SpellId) -> Truth {
        match self.aura(spell) {
            Some(aura) if aura.certain => Truth::Yes,
            Some(_) => Truth::Unknown,
            None => Truth::No,
        }
    }
}

/// Whether a race or class mask has the bit for `id`, which counts from 1.
pub fn mask_allows(mask: u32, id: u32) -> bool {
    id.checked_sub(1)
        .and_then(|bit| mask.checked_shr(bit))
        .is_some_and(|rest| rest & 1 != 0)
}

/// Whether a race mask has the bit for `race`. Races past 32 reuse bits that were free (`RaceMask::GetRaceBit`).
pub fn race_allows(mask: u64, race: u32) -> bool {
    let id = match race {
        34..=37 => race - 22,
        70 => 16,
        52 => 17,
        84 | 85 => race - 66,
        _ => race,
    };
    mask_allows(mask as u32, id)
}
