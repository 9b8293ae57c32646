//! The server's own spells, and the links between spells.

use phasescope_core::SpellId;
use phasescope_core::world::{Coverage, Effect, LinkedSpell, Table};

use super::fields::{Fields, Tables};
use crate::client::{add_effect, amount};

pub(super) fn read(tables: &mut Tables<'_>) {
    // These tables only add to the client's, so they never say that a spell does not exist.
    let mut partial = Vec::new();
    tables.each("spell_dbc", |world, row| {
        let id = SpellId(row.u32("Id"));
        let spell = world.spells.entry(id).or_default();
        if spell.name.is_empty() {
            spell.name = row.text("SpellName");
        }
        // Before Cataclysm the row holds the effects too, and replaces the client's whole spell.
        if ["Effect1", "Effect2", "Effect3"]
            .iter()
            .any(|field| row.has(field))
        {
            spell.effects = (0..3)
                .map(|index| effect(&row, index, &(index + 1).to_string(), "EffectApplyAuraName"))
                .collect();
            spell.effects.retain(|effect| effect.effect != 0);
            partial.push(Table::SpellEffects);
        }
        partial.push(Table::Spells);
    });
    tables.each("spelleffect_dbc", |world, row| {
        add_effect(
            world,
            SpellId(row.u32("SpellID")),
            effect(&row, row.u32("EffectIndex"), "", "EffectAura"),
        );
        partial.push(Table::SpellEffects);
    });
    for table in partial {
        tables
            .world()
            .coverage
            .entry(table)
            .or_insert(Coverage::Partial);
    }
    tables.each("spell_linked_spell", |world, row| {
        world.linked_spells.push(build!(LinkedSpell {
            trigger: row.i32("spell_trigger"),
            effect: row.i32("spell_effect"),
            kind: row.u32("type"),
            origin: row.origin,
        }));
    });
}

/// The effect whose fields' names end with `suffix`.
fn effect(row: &Fields<'_>, index: u32, suffix: &str, aura_field: &str) -> Effect {
    let field = |name: &str| row.i32(&format!("{name}{suffix}"));
    build!(Effect {
        index: index,
        effect: field("Effect").cast_unsigned(),
        aura: field(aura_field).cast_unsigned(),
        amount: amount(field("EffectBasePoints"), field("EffectDieSides")),
        misc: [field("EffectMiscValue"), field("EffectMiscValueB")],
        trigger_spell: SpellId(field("EffectTriggerSpell").cast_unsigned()),
        from_sql: true,
        origin: row.origin,
    })
}
