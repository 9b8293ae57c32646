//! Identifiers, each its own type so that a quest cannot be passed for a spell.

use core::fmt;

use serde::{Deserialize, Serialize};

macro_rules! ids {
    ($($(#[$doc:meta])* $name:ident,)*) => {$(
        $(#[$doc])*
        #[derive(
            Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
        )]
        #[serde(transparent)]
        pub struct $name(pub u32);

        impl fmt::Display for $name {
            fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
                self.0.fmt(formatter)
            }
        }
    )*};
}

ids! {
    /// A row of Map.dbc.
    MapId,
    /// A row of AreaTable.dbc. A zone is an area with no parent.
    AreaId,
    /// A row of Phase.dbc. Under phase masks, the value of one bit.
    PhaseId,
    /// A group of PhaseXPhaseGroup.dbc or `phase_x_phase_group`.
    GroupId,
    /// A row of `quest_template`.
    QuestId,
    /// A row of Spell.dbc or `spell_dbc`.
    SpellId,
    /// A row of AreaTrigger.dbc.
    TriggerId,
    /// A row of `game_event`.
    EventId,
}

/// Which of the two spawn tables something belongs to. Their guids and entries overlap.
#[derive(
    Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
#[serde(rename_all = "lowercase")]
pub enum SpawnKind {
    /// `creature` and `creature_template`.
    #[default]
    Creature,
    /// `gameobject` and `gameobject_template`.
    GameObject,
}

impl fmt::Display for SpawnKind {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::Creature => "creature",
            Self::GameObject => "game object",
        })
    }
}

/// One row of `creature` or `gameobject`.
#[derive(
    Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub struct SpawnId {
    /// The table.
    pub kind: SpawnKind,
    /// The row's key.
    pub guid: u32,
}

impl SpawnId {
    /// The creature with this guid.
    pub const fn creature(guid: u32) -> Self {
        Self {
            kind: SpawnKind::Creature,
            guid,
        }
    }

    /// The game object with this guid.
    pub const fn gameobject(guid: u32) -> Self {
        Self {
            kind: SpawnKind::GameObject,
            guid,
        }
    }
}

/// One row of `creature_template` or `gameobject_template`.
#[derive(
    Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub struct TemplateId {
    /// The table.
    pub kind: SpawnKind,
    /// The row's key.
    pub entry: u32,
}
