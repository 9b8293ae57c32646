//! The tables that decide a player's phases and terrain.

use phasescope_core::world::{
    Condition, GroupMember, PhaseArea, SpellArea, SwapUiMap, Table, TerrainSwap,
};
use phasescope_core::{AreaId, GroupId, MapId, PhaseId, QuestId, SpellId};

use super::fields::Fields;
use super::tables::Tables;

pub(super) fn read(tables: &mut Tables<'_>) {
    if tables.columns("phase_definitions").is_some() {
        tables.unsupported("phase_definitions", "is ArkCORE's way of phasing");
    }
    tables.cover(Table::PhaseAreas, "phase_area", |world, row| {
        world.phase_areas.push(build!(PhaseArea {
            area: AreaId(row.u32("AreaId")),
            phase: PhaseId(row.u32("PhaseId")),
            origin: row.origin,
        }));
    });
    tables.cover(Table::ServerGroups, "phase_x_phase_group", |world, row| {
        world.server_groups.push(build!(GroupMember {
            phase: PhaseId(row.u32("PhaseID")),
            group: GroupId(row.u32("PhaseGroupID")),
            origin: row.origin,
        }));
    });
    if !tables.is_variant("conditions") {
        tables.cover(Table::Conditions, "conditions", |world, row| {
            world.conditions.push(condition(&row))
        });
    }
    tables.cover(Table::SpellAreas, "spell_area", |world, row| {
        world.spell_areas.push(spell_area(&row))
    });
    tables.cover(
        Table::TerrainSwaps,
        "terrain_swap_defaults",
        |world, row| {
            world.terrain_swaps.push(build!(TerrainSwap {
                map: MapId(row.u32("MapId")),
                swap: MapId(row.u32("TerrainSwapMap")),
                origin: row.origin,
            }));
        },
    );
    tables.each("terrain_worldmap", |world, row| {
        world.swap_ui_maps.push(build!(SwapUiMap {
            swap: MapId(row.u32("TerrainSwapMap")),
            ui_map: row.u32("WorldMapArea"),
            origin: row.origin,
        }));
    });
}

fn condition(row: &Fields<'_>) -> Condition {
    build!(Condition {
        source_type: row.i32("SourceTypeOrReferenceId"),
        source_group: row.u32("SourceGroup"),
        source_entry: row.i32("SourceEntry"),
        source_id: row.i32("SourceId"),
        else_group: row.u32("ElseGroup"),
        kind: row.i32("ConditionTypeOrReference"),
        target: row.u32("ConditionTarget"),
        values: ["ConditionValue1", "ConditionValue2", "ConditionValue3"]
            .map(|field| row.u32(field)),
        negative: row.u32("NegativeCondition") != 0,
        scripted: !row.text("ScriptName").is_empty(),
        origin: row.origin,
    })
}

fn spell_area(row: &Fields<'_>) -> SpellArea {
    const AUTOCAST: u32 = 1;
    const AUTOREMOVE: u32 = 2;
    const IGNORES_QUESTS: u32 = 4;
    let flags = match row.has("autocast") && !row.has("flags") {
        true => u32::from(row.u32("autocast") != 0) | AUTOREMOVE,
        false => row.u32("flags"),
    };
    let (race_mask, race_mask_high) = row.halves("racemask");
    let mut own = build!(SpellArea {
        spell: SpellId(row.u32("spell")),
        area: AreaId(row.u32("area")),
        quest_start: QuestId(row.u32("quest_start")),
        quest_end: QuestId(row.u32("quest_end")),
        aura_spell: row.i32("aura_spell"),
        race_mask: race_mask,
        race_mask_high: race_mask_high,
        ignores_quests: flags & IGNORES_QUESTS != 0,
        gender: row.u32("gender"),
        quest_start_status: row.u32("quest_start_status"),
        quest_end_status: row.u32("quest_end_status"),
        autocast: flags & AUTOCAST != 0,
        autoremove: flags & AUTOREMOVE != 0,
        origin: row.origin,
    });
    if row.has("quest_start_active") || row.has("condition_id") {
        super::mangos::spell_area(&mut own, row);
    }
    own
}
