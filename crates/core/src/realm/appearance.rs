//! The model and flags that a client is sent for a spawn.

use super::Realm;
use crate::behaviour::SpawnRules;
use crate::world::{Spawn, Template};

const EXTRA_TRIGGER: u32 = 0x80;
const NOT_SELECTABLE: u32 = 0x0200_0000;
/// The model that shows nothing.
const INVISIBLE_DISPLAY: u32 = 11686;
/// What TrinityCore shows a GM for a trigger with no visible model.
const GM_TRIGGER_DISPLAY: u32 = 17519;

/// The model and unit flags that a client is sent.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Appearance {
    /// The display id; 0 when no loaded row has one.
    pub display: u32,
    /// The unit flags.
    pub unit_flags: u32,
}

impl Appearance {
    /// Whether the player can click it.
    pub fn selectable(self) -> bool {
        self.unit_flags & NOT_SELECTABLE == 0
    }
}

impl Template {
    /// Whether it is a trigger NPC, which exists for scripts and has no body for players.
    pub fn is_trigger(&self) -> bool {
        self.extra_flags & EXTRA_TRIGGER != 0
    }
}

impl Realm {
    /// What a client is sent for a spawn (`ObjectMgr::ChooseDisplayId`, `Unit::BuildValuesUpdate`).
    pub fn appearance(&self, spawn: &Spawn, gm: bool) -> Appearance {
        let unlisted = Template::default();
        let template = self
            .world
            .templates
            .get(&spawn.template())
            .unwrap_or(&unlisted);
        let mut models = template
            .displays
            .into_iter()
            .filter(|&display| display != 0);
        let own = Some(spawn.display).filter(|&display| display != 0);
        let display = match self.behaviour().spawns {
            _ if !template.is_trigger() => own.or(models.next()).unwrap_or(0),
            SpawnRules::EveryCreature if gm => own.or(models.next()).unwrap_or(0),
            SpawnRules::EveryCreature => INVISIBLE_DISPLAY,
            _ if gm => models
                .find(|&display| display != INVISIBLE_DISPLAY)
                .unwrap_or(GM_TRIGGER_DISPLAY),
            _ => own.unwrap_or(INVISIBLE_DISPLAY),
        };
        let stored = if spawn.unit_flags == 0 {
            template.unit_flags
        } else {
            spawn.unit_flags
        };
        Appearance {
            display,
            unit_flags: if gm { stored & !NOT_SELECTABLE } else { stored },
        }
    }
}
