//! Scripts that the database holds, and the other rows through which a player sets spells off.

use alloc::string::String;

use super::Origin;
use crate::{Point, SpellId};

/// A row of `smart_scripts`, whole.
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct SmartScript {
    /// 0 creature, 1 game object, 2 area trigger, 5 quest, 9 a timed list.
    pub source_type: u32,
    /// An entry, or a guid when negative.
    pub owner: i64,
    /// Its number among its owner's rows.
    pub id: u32,
    /// The row that runs after it; 0 for none.
    pub link: u32,
    /// What sets it off.
    pub event: u32,
    /// The event's arguments.
    pub event_params: [u32; 4],
    /// A bit per stage of the script in which it runs; 0 for all.
    pub stage_mask: u32,
    /// Its chance, in percent; 0 counts as 100.
    pub chance: u32,
    /// 1 runs once; 2, 4, 8 and 16 name difficulties.
    pub flags: u32,
    /// What it does.
    pub action: u32,
    /// The action's arguments.
    pub params: [u32; 6],
    /// Whom it does that to.
    pub target: u32,
    /// The target's arguments.
    pub target_params: [u32; 3],
    /// A position, or an offset from the target.
    pub point: Point,
    /// The facing that goes with it.
    pub orientation: f32,
    /// Where the row came from.
    pub origin: Origin,
}

/// A row of `event_scripts` or `spell_scripts`.
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct CommandScript {
    /// The event or the spell.
    pub id: u32,
    /// For a spell, the effect that runs it.
    pub effect: u32,
    /// Seconds after the start.
    pub delay: u32,
    /// What it does.
    pub command: u32,
    /// `datalong` and `datalong2`.
    pub values: [u32; 2],
    /// Whether the row's script is not played, so that it only may run.
    pub is_doubtful: bool,
    /// A position.
    pub point: Point,
    /// The facing that goes with it.
    pub orientation: f32,
    /// Where the row came from.
    pub origin: Origin,
}

/// A row of `npc_spellclick_spells`.
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct SpellClick {
    /// The creature.
    pub entry: u32,
    /// What a click casts.
    pub spell: SpellId,
    /// 1 the player casts it, 2 at the player.
    pub flags: u32,
    /// Who may click: 0 anyone, 1 a friend, 2 its raid, 3 its party.
    pub user_type: u32,
    /// Where the row came from.
    pub origin: Origin,
}

/// A row of `gossip_menu_option`.
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct GossipOption {
    /// Its menu.
    pub menu: u32,
    /// Its number in the menu.
    pub id: u32,
    /// What the player says.
    pub text: String,
    /// The menu that it opens; 0 for none.
    pub next_menu: u32,
    /// Where the row came from.
    pub origin: Origin,
}

/// A `ScriptName`, which names code in the server.
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct ScriptName {
    /// The name.
    pub name: String,
    /// Where the row came from.
    pub origin: Origin,
}
