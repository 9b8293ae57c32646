//! Spells, as far as they put auras on someone.

use alloc::string::String;
use alloc::vec::Vec;

use super::Origin;
use crate::{AreaId, MapId, SpellId};

/// A spell. One that only an effect table names has an entry too.
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct Spell {
    /// Empty when unknown.
    pub name: String,
    /// Its loaded effects, by ascending index. A DBC effect and its SQL replacement can share one.
    pub effects: Vec<Effect>,
    /// `None` when only its effects are loaded.
    pub traits: Option<SpellTraits>,
}

/// One effect of a spell.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
#[non_exhaustive]
pub struct Effect {
    /// Its slot in the spell, 0 to 2.
    pub index: u32,
    /// What it does: 6 applies an aura, 28 summons, 64 casts another spell, and so on.
    pub effect: u32,
    /// The aura type: 261 phase, 326 phase group, 18 invisibility, 19 its detection.
    pub aura: u32,
    /// The strength: base points, plus one when the effect has a die.
    pub amount: i32,
    /// The two arguments of the effect or aura.
    pub misc: [i32; 2],
    /// Fields 16 and 17 of SpellEffect.dbc, which Firelands takes for `misc`.
    pub misread_misc: [i32; 2],
    /// The spell that it casts or removes; 0 if none.
    pub trigger_spell: SpellId,
    /// Whether it comes from `spelleffect_dbc` or `spell_dbc`, not from the client.
    pub from_sql: bool,
    /// Where the row came from.
    pub origin: Origin,
    /// Whom it lands on: implicit targets A and B. With none, whoever the spell is cast at.
    pub targets: [u32; 2],
    /// Milliseconds between the ticks of a periodic aura.
    pub period: u32,
    /// The item that it creates; 0 if none.
    pub item: u32,
}

/// A row of `spell_linked_spell`.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
#[non_exhaustive]
pub struct LinkedSpell {
    /// The spell; negative for the removal of its aura.
    pub trigger: i32,
    /// The spell to apply; negative to remove its aura.
    pub effect: i32,
    /// 0 on cast, 1 on hit, 2 for as long as the aura lasts.
    pub kind: u32,
    /// Where the row came from.
    pub origin: Origin,
}

/// What decides how long a spell's aura lasts, and where.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
#[non_exhaustive]
pub struct SpellTraits {
    /// The attribute words.
    pub attributes: [u32; 8],
    /// A row of SpellDuration.dbc, or 0; `None` when the table does not say.
    pub duration: Option<u32>,
    /// A row of AreaGroup.dbc, when above 0.
    pub area_group: i32,
    /// What removes the aura.
    pub aura_interrupts: u32,
    /// Since Cataclysm, the row of SpellCastingRequirements.dbc that holds the area group.
    pub requirements: u32,
    /// Since Cataclysm, the row of SpellInterrupts.dbc that holds the interrupt flags.
    pub interrupts: u32,
    /// An aura that its target must have; 0 for none.
    pub target_aura: SpellId,
    /// An aura that its target must lack; 0 for none.
    pub barred_target_aura: SpellId,
    /// Where the row came from.
    pub origin: Origin,
}

/// A row of AreaGroup.dbc.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
#[non_exhaustive]
pub struct AreaGroup {
    /// 0 marks an unused slot.
    pub areas: [AreaId; 6],
    /// The row that goes on with the list; 0 for none.
    pub next: u32,
}

/// A spell that `disables` forbids.
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct DisabledSpell {
    /// 1 for players, 2 for creatures, 0x10 on `maps` only, 0x20 in `areas` only.
    pub flags: u32,
    /// `params_0`.
    pub maps: Vec<MapId>,
    /// `params_1`.
    pub areas: Vec<AreaId>,
    /// Where the row came from.
    pub origin: Origin,
}
