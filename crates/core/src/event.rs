//! What a session reports: what its server would send, and what it decided on the way.

use alloc::string::String;
use alloc::vec::Vec;

use serde::{Deserialize, Serialize};

use crate::{
    AreaId, Location, MapId, PhaseId, QuestId, SpawnId, SpawnKind, SpellId, TriggerId, Verdict,
};

/// Spawns by guid, each list ascending.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Guids {
    /// Of `creature`.
    pub creatures: Vec<u32>,
    /// Of `gameobject`.
    pub gameobjects: Vec<u32>,
}

impl Guids {
    /// How many there are of both kinds.
    pub fn len(&self) -> usize {
        self.creatures.len() + self.gameobjects.len()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    pub(crate) fn of(&mut self, kind: SpawnKind) -> &mut Vec<u32> {
        match kind {
            SpawnKind::Creature => &mut self.creatures,
            SpawnKind::GameObject => &mut self.gameobjects,
        }
    }
}

/// One thing that happened.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
#[non_exhaustive]
pub enum Event {
    /// The client loaded a map, and forgot every spawn that it knew.
    #[non_exhaustive]
    Map {
        /// The map.
        map: MapId,
    },
    /// The player's area changed.
    #[non_exhaustive]
    Area {
        /// The new one; `None` when nothing loaded tells.
        area: Option<AreaId>,
    },
    /// The player gained or lost an aura.
    #[non_exhaustive]
    Aura {
        /// Its spell.
        spell: SpellId,
        /// Whether the player has it now; `None` when that is undetermined.
        on: Option<bool>,
    },
    /// The server sent the phase packet.
    #[non_exhaustive]
    Phases {
        /// The shift's flags.
        flags: u32,
        /// Its phases, in the server's order.
        phases: Vec<PhaseId>,
        /// The active terrain swaps.
        visible_maps: Vec<MapId>,
        /// The world map pictures that go with them.
        ui_maps: Vec<u32>,
        /// The packet's body.
        packet_hex: String,
    },
    /// These spawns appeared.
    Create(Guids),
    /// These spawns vanished.
    OutOfRange(Guids),
    /// The loaded data no longer tells whether the player sees these.
    Undetermined(Guids),
    /// A trigger teleported the player.
    #[non_exhaustive]
    Teleport {
        /// The trigger.
        trigger: TriggerId,
        /// Where to.
        #[serde(flatten)]
        target: Location,
    },
    /// The player entered a trigger that has no teleport.
    #[non_exhaustive]
    Trigger {
        /// The trigger.
        trigger: TriggerId,
    },
    /// The server refused a teleport, or a talk with someone hidden.
    #[non_exhaustive]
    Refused {
        /// The trigger, for a teleport.
        trigger: Option<TriggerId>,
        /// What was not met.
        reason: String,
    },
    /// The loaded data cannot tell whether a trigger teleports the player, who stays.
    #[non_exhaustive]
    Undecided {
        /// The trigger.
        trigger: TriggerId,
        /// What would have to hold.
        reason: String,
    },
    /// The player arrived inside a trigger that has a teleport.
    #[non_exhaustive]
    ArrivedInside {
        /// The trigger.
        trigger: TriggerId,
    },
    /// Teleports would lead into one another without end, and were stopped.
    #[non_exhaustive]
    Loop {
        /// Those that fired, in order.
        triggers: Vec<TriggerId>,
    },
    /// The player talked to a creature or used a game object.
    #[non_exhaustive]
    Talk {
        /// Who.
        spawn: SpawnId,
        /// Visible, or undetermined.
        verdict: Verdict,
        /// The quests that the player can certainly take from it now.
        offers: Vec<QuestId>,
        /// The quests in the player's log that it takes in.
        takes: Vec<QuestId>,
        /// The quests that it may offer, where something not loaded or not set decides.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        may_offer: Vec<QuestId>,
    },
    /// A script or a spell summoned a creature or game object, which later events name by this guid.
    #[non_exhaustive]
    Summon {
        /// Its kind, and a guid from [`Session::FIRST_SUMMON`](crate::Session::FIRST_SUMMON) up.
        spawn: SpawnId,
        /// Its template.
        entry: u32,
        /// Where it stands.
        #[serde(flatten)]
        location: Location,
    },
    /// A script or a spell teleported the player.
    #[non_exhaustive]
    Moved {
        /// Where to.
        #[serde(flatten)]
        target: Location,
    },
    /// Something that the simulation had to assume.
    #[non_exhaustive]
    Notice {
        /// One sentence.
        message: String,
    },
}
