//! The client's tables of spells.

use phasescope_core::world::{AreaGroup, Effect, SpellTraits, Table};
use phasescope_core::{AreaId, SpellId, World};
use phasescope_formats::dbc;

use super::{Read, Records, complete};

/// The strength of an effect whose die, if it has one, shows 1.
pub(crate) fn amount(base_points: i32, die_sides: i32) -> i32 {
    base_points.saturating_add((die_sides != 0).into())
}

pub(super) fn spells(world: &mut World, records: Records<'_>) -> Read {
    let rows = records.each(|row: dbc::Spell, origin| {
        let spell = world.spells.entry(SpellId(row.id)).or_default();
        spell.name = row.name;
        spell.traits = Some(build!(SpellTraits {
            attributes: row.attributes,
            duration: Some(row.duration_index),
            area_group: row.area_group,
            aura_interrupts: row.aura_interrupt_flags,
            requirements: row.casting_requirements,
            interrupts: row.interrupts,
            target_aura: SpellId(row.target_aura),
            barred_target_aura: SpellId(row.barred_target_aura),
            origin: origin,
        }));
        let slots = (0..3).filter(|&slot| row.effect[slot] != 0);
        spell.effects.reserve_exact(slots.clone().count());
        spell.effects.extend(slots.map(|slot| {
            build!(Effect {
                index: slot as u32,
                effect: row.effect[slot],
                aura: row.aura[slot],
                amount: amount(row.base_points[slot], row.die_sides[slot]),
                misc: [row.misc_a[slot], row.misc_b[slot]],
                trigger_spell: SpellId(row.triggered_spell[slot]),
                targets: [row.implicit_target_a[slot], row.implicit_target_b[slot]],
                period: row.period[slot],
                item: row.item[slot],
                origin: origin,
            })
        }));
    })?;
    if dbc::Table::<dbc::Spell>::parse(records.bytes)?.client() < dbc::Client::Cataclysm {
        complete(&mut world.coverage, Table::SpellEffects, rows)?;
    }
    complete(&mut world.coverage, Table::Spells, rows)
}

pub(super) fn spell_effects(world: &mut World, records: Records<'_>) -> Read {
    let rows = records.each(|row: dbc::SpellEffect, origin| {
        let misread = [row.radius_max_index, row.real_points_per_level.to_bits()];
        let effect = build!(Effect {
            index: row.index,
            effect: row.effect,
            aura: row.aura,
            amount: amount(row.base_points, row.die_sides),
            misc: [row.misc_a, row.misc_b],
            misread_misc: misread.map(u32::cast_signed),
            trigger_spell: SpellId(row.triggered_spell),
            targets: [row.implicit_target_a, row.implicit_target_b],
            period: row.period,
            item: row.item,
            origin: origin,
        });
        add_effect(world, SpellId(row.spell), effect);
    })?;
    complete(&mut world.coverage, Table::SpellEffects, rows)
}

/// Keeps a spell's effects in order of index, and a later one after the one it replaces.
pub(crate) fn add_effect(world: &mut World, spell: SpellId, effect: Effect) {
    let effects = &mut world.spells.entry(spell).or_default().effects;
    let position = effects.partition_point(|other| other.index <= effect.index);
    effects.insert(position, effect);
}

pub(super) fn durations(world: &mut World, records: Records<'_>) -> Read {
    let rows = records.each(|row: dbc::SpellDuration, _| {
        world.durations.insert(row.id, row.duration);
    })?;
    complete(&mut world.coverage, Table::Durations, rows)
}

pub(super) fn area_groups(world: &mut World, records: Records<'_>) -> Read {
    let rows = records.each(|row: dbc::AreaGroup, _| {
        let group = build!(AreaGroup {
            areas: row.areas.map(AreaId),
            next: row.next
        });
        world.area_groups.insert(row.id, group);
    })?;
    complete(&mut world.coverage, Table::AreaGroups, rows)
}

pub(super) fn requirements(world: &mut World, records: Records<'_>) -> Read {
    records.each(|row: dbc::SpellCastingRequirements, _| {
        world.casting_requirements.insert(row.id, row.area_group);
    })
}

pub(super) fn interrupts(world: &mut World, records: Records<'_>) -> Read {
    records.each(|row: dbc::SpellInterrupts, _| {
        world
            .spell_interrupts
            .insert(row.id, row.aura_interrupt_flags);
    })
}
