//! Spells, as far as they put auras on someone.

use alloc::string::String;
use alloc::vec::Vec;

use super::Origin;
use crate::SpellId;

/// A spell. One that only an effect table names has an entry too.
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct Spell {
    /// Empty when unknown.
    pub name: String,
    /// Its loaded effects, by ascending index. A DBC effect and its SQL replacement can share one.
    pub effects: Vec<Effect>,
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
