//! The server's own spells, and the links between spells.

use phasescope_core::unstable::Schema;
use phasescope_core::world::{AreaGroup, Coverage, Effect, LinkedSpell, SpellTraits, Table};
use phasescope_core::{AreaId, Location, MapId, SpellId, World};

use super::fields::{Fields, numbered};
use super::tables::Tables;
use crate::catalog::is_whole;
use crate::client::{add_effect, amount};

/// Even the first client has more spells than this.
const WHOLE_GAME: usize = 10_000;

/// Whether the server's table of its own spells is loaded whole, or the server has none.
pub(super) fn knows_own_spells(tables: &Tables<'_>, name: &str) -> bool {
    let own = tables.replay.histories.get(name);
    own.map_or(is_whole(&tables.replay.database), |own| {
        own.partial.is_none()
    })
}

pub(super) fn read(tables: &mut Tables<'_>) {
    // These tables only add to the client's, so they never say that a spell does not exist.
    let mut partial = Vec::new();
    let mut add = |world: &mut World, row: Fields<'_>| {
        let id = SpellId(row.u32("Id"));
        let spell = world.spells.entry(id).or_default();
        if spell.name.is_empty() {
            spell.name = row.text("SpellName");
        }
        spell.traits = Some(traits(&row));
        // Before Cataclysm the row holds the effects too, and replaces the client's whole spell.
        if ["Effect1", "Effect2", "Effect3"]
            .iter()
            .any(|field| row.has(field))
        {
            spell.effects = (0..3)
                .map(|index| effect(&row, index, index as usize + 1))
                .collect();
            spell.effects.retain(|effect| effect.effect != 0);
            partial.push(Table::SpellEffects);
        }
        partial.push(Table::Spells);
    };
    tables.each("spell_dbc", &mut add);
    // cMaNGOS reads no Spell.dbc. Its base schema has a stub of this table, which says nothing.
    let has_templates = tables
        .columns("spell_template")
        .is_some_and(|columns| columns.has("Effect1"));
    if has_templates {
        tables.each("spell_template", &mut add);
    }
    tables.each("spelleffect_dbc", |world, row| {
        add_effect(
            world,
            SpellId(row.u32("SpellID")),
            effect(&row, row.u32("EffectIndex"), 0),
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
    // Servers add spells of their own, so the client's are all only if those are known.
    if has_templates
        && tables.is_complete("spell_template")
        && tables.len("spell_template") > WHOLE_GAME
    {
        let whole = [Table::Spells, Table::SpellEffects].map(|table| (table, Coverage::Complete));
        tables.world().coverage.extend(whole);
    } else if tables.schema() == Some(Schema::Mangos) || !knows_own_spells(tables, "spell_dbc") {
        let spells = tables.world().coverage.entry(Table::Spells);
        spells.and_modify(|coverage| *coverage = Coverage::Partial);
    }
    tables.each("spellduration_dbc", |world, row| {
        world.durations.insert(row.u32("ID"), row.i32("Duration"));
    });
    tables.each("areagroup_dbc", |world, row| {
        let group = build!(AreaGroup {
            areas: numbered!("AreaID_"; 1, 2, 3, 4, 5, 6).map(|field| AreaId(row.u32(field))),
            next: row.u32("NextAreaID"),
        });
        world.area_groups.insert(row.u32("ID"), group);
    });
    tables.cover(Table::AreaGroups, "area_group_template", |world, row| {
        let group = build!(AreaGroup {
            areas: numbered!("AreaId"; 1, 2, 3, 4, 5, 6).map(|field| AreaId(row.u32(field))),
            next: row.u32("NextGroup"),
        });
        world.area_groups.insert(row.u32("Id"), group);
    });
    tables.each("spell_target_position", |world, row| {
        let location = Location {
            map: MapId(row.u32("MapID")),
            point: row.point(["PositionX", "PositionY", "PositionZ"]),
            orientation: row.f32("Orientation"),
        };
        // Without the column, the row serves each effect.
        let index = row.u32("EffectIndex");
        for index in index..=if row.has("EffectIndex") { index } else { 2 } {
            world
                .spell_targets
                .insert((SpellId(row.u32("ID")), index), location);
        }
    });
    tables.each("spell_linked_spell", |world, row| {
        world.linked_spells.push(build!(LinkedSpell {
            trigger: row.i32("spell_trigger"),
            effect: row.i32("spell_effect"),
            kind: row.u32("type"),
            origin: row.origin,
        }));
    });
}

pub(super) fn traits(row: &Fields<'_>) -> SpellTraits {
    let words = numbered!("Attributes"; "", "Ex", "Ex2", "Ex3", "Ex4", "Ex5", "Ex6", "Ex7");
    build!(SpellTraits {
        attributes: words.map(|field| row.u32(field)),
        duration: row.has("DurationIndex").then(|| row.u32("DurationIndex")),
        area_group: row.i32("RequiredAreasID"),
        aura_interrupts: row.u32("AuraInterruptFlags"),
        requirements: row.u32("SpellCastingRequirementsId"),
        interrupts: row.u32("SpellInterruptsId"),
        target_aura: SpellId(row.u32("TargetAuraSpell")),
        barred_target_aura: SpellId(row.u32("ExcludeTargetAuraSpell")),
        origin: row.origin,
    })
}

/// The effect whose fields' names end with `number`, or with none for 0.
fn effect(row: &Fields<'_>, index: u32, number: usize) -> Effect {
    macro_rules! field {
        ($name:literal) => {
            row.i32(numbered!($name; "", 1, 2, 3)[number])
        };
    }
    let aura = if number == 0 {
        row.i32("EffectAura")
    } else {
        field!("EffectApplyAuraName")
    };
    build!(Effect {
        index: index,
        effect: field!("Effect").cast_unsigned(),
        aura: aura.cast_unsigned(),
        amount: amount(field!("EffectBasePoints"), field!("EffectDieSides")),
        misc: [field!("EffectMiscValue"), field!("EffectMiscValueB")],
        trigger_spell: SpellId(field!("EffectTriggerSpell").cast_unsigned()),
        targets: [
            field!("EffectImplicitTargetA"),
            field!("EffectImplicitTargetB")
        ]
        .map(i32::cast_unsigned),
        period: field!("EffectAuraPeriod").cast_unsigned(),
        item: field!("EffectItemType").cast_unsigned(),
        from_sql: true,
        origin: row.origin,
    })
}
