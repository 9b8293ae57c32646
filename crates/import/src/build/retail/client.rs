//! Maps, areas, phases and spells. Of two rows with one id, the later stands.

use std::collections::BTreeMap;

use phasescope_core::unstable::{EntryCondition, difficulty_of_row};
use phasescope_core::world::{Area, AreaGroup, Coverage, Effect, Map, Phase, SpellTraits, Table};
use phasescope_core::{AreaId, MapId, PhaseId, SpellId, World};

use crate::build::fields::Fields;
use crate::build::spells::{knows_own_spells, traits};
use crate::build::tables::Tables;
use crate::client::{add_difficulty, add_effect, amount};

pub(in crate::build) fn places(tables: &mut Tables<'_>) {
    tables.cover(Table::Maps, "map", |world, row| {
        let map = build!(Map {
            name: row.text("MapName"),
            instance_type: row.u32("InstanceType"),
            area: AreaId(row.u32("AreaTableID")),
            parent: u32::try_from(row.i32("ParentMapID")).ok().map(MapId),
            origin: row.origin,
        });
        world.maps.insert(MapId(row.u32("ID")), map);
    });
    let mut areas = BTreeMap::new();
    tables.cover(Table::Areas, "area_table", |world, row| {
        const IS_SUBZONE: u32 = 0x4000_0000;
        let area = build!(Area {
            id: AreaId(row.u32("ID")),
            map: MapId(row.u32("ContinentID")),
            parent: AreaId(row.u32("ParentAreaID")),
            name: row.text("AreaName"),
            origin: row.origin,
        });
        if area.parent.0 != 0 && row.has("Flags1") && row.u32("Flags1") & IS_SUBZONE == 0 {
            world.extras.nested_zones.insert(area.id);
        }
        areas.insert(area.id, area);
    });
    let world = tables.world();
    world.areas.retain(|area| !areas.contains_key(&area.id));
    world.areas.extend(areas.into_values());
    tables.cover(Table::Phases, "phase", |world, row| {
        let phase = build!(Phase {
            flags: row.u32("Flags"),
            origin: row.origin
        });
        world.phases.insert(PhaseId(row.u32("ID")), phase);
    });
    tables.each("phase_name", |world, row| {
        world
            .extras
            .phase_names
            .insert(PhaseId(row.u32("ID")), row.text("Name"));
    });
    difficulties(tables);
    super::player_conditions::read(tables);
}

fn difficulties(tables: &mut Tables<'_>) {
    let mut rows = BTreeMap::new();
    tables.cover(Table::Difficulties, "map_difficulty", |_, row| {
        rows.insert(
            row.u32("ID"),
            (MapId(row.u32("MapID")), row.u32("DifficultyID")),
        );
    });
    let world = tables.world();
    for &(map, id) in rows.values() {
        world.extras.difficulty_ids.entry(map).or_default().push(id);
    }
    for (map, ids) in world.extras.difficulty_ids.clone() {
        let modes = Vec::from_iter(ids.into_iter().filter_map(difficulty_of_row));
        // A map can be entered at its lowest difficulty, whatever that is called.
        modes
            .into_iter()
            .chain([0])
            .for_each(|mode| add_difficulty(world, map, mode));
    }
    tables.cover(
        Table::EntryConditions,
        "map_difficulty_x_condition",
        |world, row| {
            if let Some(&(map, id)) = rows.get(&row.u32("MapDifficultyID"))
                && let Some(difficulty) = difficulty_of_row(id)
            {
                let (player_condition, origin) = (row.u32("PlayerConditionID"), row.origin);
                world.extras.entry_conditions.push(EntryCondition {
                    map,
                    difficulty,
                    player_condition,
                    origin,
                });
            }
        },
    );
}

/// A spell is taken as it is on the normal difficulty.
pub(in crate::build) fn spells(tables: &mut Tables<'_>) {
    let name = |world: &mut World, row: Fields<'_>| {
        world.spells.entry(SpellId(row.u32("ID"))).or_default().name = row.text("Name");
    };
    match knows_own_spells(tables, "serverside_spell") {
        true => tables.cover(Table::Spells, "spell_name", name),
        false => tables.each("spell_name", name),
    }
    let mut effects = BTreeMap::new();
    tables.cover(Table::SpellEffects, "spell_effect", |_, row| {
        effects.insert(row.u32("ID"), effect(&row, false));
    });
    for (spell, effect) in effects.into_values().flatten() {
        add_effect(tables.world(), spell, effect);
    }
    tables.each("spell_misc", |world, row| {
        if row.u32("DifficultyID") == 0 {
            world
                .spells
                .entry(SpellId(row.u32("SpellID")))
                .or_default()
                .traits = Some(build!(SpellTraits {
                attributes: ATTRIBUTES.map(|field| row.u32(field)),
                duration: Some(row.u32("DurationIndex")),
                origin: row.origin,
            }));
        }
    });
    tables.each("spell_casting_requirements", |world, row| {
        edit_traits(world, &row, |traits| {
            traits.area_group = row.i32("RequiredAreasID")
        });
    });
    tables.each("spell_interrupts", |world, row| {
        if row.u32("DifficultyID") == 0 {
            edit_traits(world, &row, |traits| {
                traits.aura_interrupts = row.u32("AuraInterruptFlags1")
            });
        }
    });
    tables.cover(Table::Durations, "spell_duration", |world, row| {
        world.durations.insert(row.u32("ID"), row.i32("Duration"));
    });
    area_groups(tables);
    tables.each("serverside_spell", |world, row| {
        if row.u32("DifficultyID") == 0 {
            let spell = world.spells.entry(SpellId(row.u32("Id"))).or_default();
            (spell.name, spell.traits) = (row.text("SpellName"), Some(traits(&row)));
        }
    });
    tables.each("serverside_spell_effect", |world, row| {
        if let Some((spell, effect)) = effect(&row, true) {
            add_effect(world, spell, effect);
            world
                .coverage
                .entry(Table::SpellEffects)
                .or_insert(Coverage::Partial);
        }
    });
}

const ATTRIBUTES: [&str; 8] = [
    "Attributes1",
    "Attributes2",
    "Attributes3",
    "Attributes4",
    "Attributes5",
    "Attributes6",
    "Attributes7",
    "Attributes8",
];

fn edit_traits(world: &mut World, row: &Fields<'_>, edit: impl FnOnce(&mut SpellTraits)) {
    let spell = world.spells.entry(SpellId(row.u32("SpellID"))).or_default();
    edit(
        spell
            .traits
            .get_or_insert_with(|| build!(SpellTraits { origin: row.origin })),
    );
}

fn effect(row: &Fields<'_>, from_sql: bool) -> Option<(SpellId, Effect)> {
    let effect = build!(Effect {
        index: row.u32("EffectIndex"),
        effect: row.u32("Effect"),
        aura: row.u32("EffectAura"),
        amount: amount(row.i32("EffectBasePoints"), row.i32("EffectDieSides")),
        misc: [row.i32("EffectMiscValue1"), row.i32("EffectMiscValue2")],
        trigger_spell: SpellId(row.u32("EffectTriggerSpell")),
        targets: [row.u32("ImplicitTarget1"), row.u32("ImplicitTarget2")],
        period: row.u32("EffectAuraPeriod"),
        item: row.u32("EffectItemType"),
        from_sql: from_sql,
        origin: row.origin,
    });
    (row.u32("DifficultyID") == 0 && effect.effect != 0)
        .then_some((SpellId(row.u32("SpellID")), effect))
}

/// A group has any number of members, which go into rows of six that are chained from the top ids down.
fn area_groups(tables: &mut Tables<'_>) {
    let mut groups: BTreeMap<u32, Vec<AreaId>> = BTreeMap::new();
    tables.cover(Table::AreaGroups, "area_group_member", |_, row| {
        groups
            .entry(row.u32("AreaGroupID"))
            .or_default()
            .push(AreaId(row.u32("AreaID")));
    });
    let mut spare = u32::MAX;
    for (mut id, areas) in groups {
        for areas in areas.chunks(6) {
            spare -= 1;
            let areas = std::array::from_fn(|slot| areas.get(slot).copied().unwrap_or_default());
            tables.world().area_groups.insert(
                id,
                build!(AreaGroup {
                    areas: areas,
                    next: spare
                }),
            );
            id = spare;
        }
    }
}
