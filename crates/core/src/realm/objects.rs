//! What a game object's type makes of its `Data` columns (`GameObjectTemplate`, `GameObject::Use`).

#![allow(missing_docs)]

use crate::behaviour::SightRules;
use crate::world::{Invisibility, Template};
use crate::{QuestId, SpawnKind, SpellId};

const DOOR: u32 = 0;
const BUTTON: u32 = 1;
const QUEST_GIVER: u32 = 2;
const CHEST: u32 = 3;
const TRAP: u32 = 6;
const GOOBER: u32 = 10;
const SPELL_CASTER: u32 = 22;

/// What using a game object does. 0 stands for nothing.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct ObjectUse {
    /// The rows of `event_scripts` that it starts.
    pub event: u32,
    /// A quest that must be in progress for the rest to happen.
    pub quest: QuestId,
    /// What the user casts.
    pub spell: SpellId,
    /// The entry of a trap that goes off at the user.
    pub trap: u32,
    /// Whether its script hears that it is activated.
    pub activates: bool,
}

impl Template {
    #[doc(hidden)]
    pub fn object_use(&self) -> ObjectUse {
        let (nothing, data) = (ObjectUse::default(), |index| self.datum(index));
        match self.object_type {
            DOOR => ObjectUse {
                activates: true,
                ..nothing
            },
            BUTTON => ObjectUse {
                trap: data(3),
                activates: true,
                ..nothing
            },
            CHEST => ObjectUse {
                event: data(6),
                trap: data(7),
                activates: true,
                ..nothing
            },
            GOOBER => ObjectUse {
                event: data(2),
                quest: QuestId(data(1).cast_signed().max(0).cast_unsigned()),
                spell: SpellId(data(10)),
                trap: data(12),
                activates: true,
            },
            SPELL_CASTER => ObjectUse {
                spell: SpellId(data(0)),
                ..nothing
            },
            _ => nothing,
        }
    }

    /// What a trap casts; 0 for any other game object.
    #[doc(hidden)]
    pub fn trap_spell(&self) -> SpellId {
        SpellId(if self.object_type == TRAP {
            self.datum(3)
        } else {
            0
        })
    }

    #[doc(hidden)]
    pub fn own_menu(&self, kind: SpawnKind) -> u32 {
        match (kind, self.object_type) {
            (SpawnKind::Creature, _) => self.gossip_menu,
            (_, QUEST_GIVER) => self.datum(3),
            (_, GOOBER) => self.datum(19),
            _ => 0,
        }
    }

    /// `GameObject::IsNeverVisible`.
    pub(super) fn is_server_only(&self, rules: &SightRules) -> bool {
        let mut columns = rules.server_only.iter();
        columns.any(|&(kind, column)| kind == self.object_type && self.datum(column) != 0)
    }

    /// `GameObject::Create`.
    pub(super) fn trap_invisibility(&self) -> Option<Invisibility> {
        (self.object_type == TRAP && self.datum(10) != 0).then_some(Invisibility {
            kind: 3,
            value: 300,
        })
    }

    pub(super) fn is_stealthed_trap(&self) -> bool {
        self.object_type == TRAP && self.datum(9) != 0
    }
}
