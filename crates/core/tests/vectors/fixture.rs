//! Builds worlds and players from the vectors' JSON.

use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock};

use phasescope_core::world::{
    Area, Condition, Coverage, Effect, GroupMember, Map, Origin, Phase, PhaseArea, Quest, Spell,
    SwapUiMap, Table, TerrainSwap,
};
use phasescope_core::{
    AreaId, Aura, EventId, GroupId, MapId, Options, PhaseId, Player, QuestId, QuestState, Realm,
    Rules, SpellId, World,
};
use serde_json::Value;

use crate::read::{self, parse};

static FIXTURE: LazyLock<Value> =
    LazyLock::new(|| serde_json::from_str(&read::text("fixture.json").unwrap()).unwrap());

/// A default value with some fields set, as the library's row types require.
pub fn made<Row: Default>(fill: impl FnOnce(&mut Row)) -> Row {
    let mut row = Row::default();
    fill(&mut row);
    row
}

pub fn realm(world: &World, rules: Rules) -> Realm {
    Realm::new(Arc::new(world.clone()), Options::new(rules))
}

/// The fixture's world, with each table that `case` has in place of its own.
pub fn world(case: &Value) -> World {
    let table = |key: &str| {
        case.get(key)
            .or(FIXTURE.get(key))
            .cloned()
            .unwrap_or(Value::Array(Vec::new()))
    };
    let pairs = |key: &str| parse::<Vec<(u32, u32)>>(&table(key)).into_iter();
    let mut world = World::default();
    let complete = [
        Table::Maps,
        Table::Areas,
        Table::Phases,
        Table::ClientGroups,
        Table::ServerGroups,
        Table::Spells,
        Table::SpellEffects,
        Table::Quests,
        Table::PhaseAreas,
        Table::Conditions,
        Table::Events,
    ];
    world.coverage = complete
        .into_iter()
        .map(|table| (table, Coverage::Complete))
        .collect();
    for (id, parent) in parse::<Vec<(u32, i32)>>(&table("maps")) {
        world.maps.insert(
            MapId(id),
            made(|map: &mut Map| map.parent = parent.try_into().ok().map(MapId)),
        );
    }
    for (id, map, parent) in parse::<Vec<_>>(&table("areas")) {
        world.areas.push(made(|area: &mut Area| {
            (area.id, area.map, area.parent) = (id, map, parent)
        }));
    }
    world.phases = pairs("phases")
        .map(|(id, flags)| (PhaseId(id), made(|phase: &mut Phase| phase.flags = flags)))
        .collect();
    world.server_groups = pairs("groups")
        .map(|(group, phase)| {
            made(|row: &mut GroupMember| (row.group, row.phase) = (GroupId(group), PhaseId(phase)))
        })
        .collect();
    world.client_groups = world.server_groups.clone();
    for (id, repeatable) in pairs("quests") {
        world.quests.insert(
            QuestId(id),
            made(|quest: &mut Quest| {
                (quest.repeatable, quest.origin) = (repeatable == 1, Some(Origin::default()))
            }),
        );
    }
    for (id, effects) in parse::<BTreeMap<u32, Value>>(&table("spells")) {
        world.spells.insert(SpellId(id), spell(&effects));
    }
    world.events = (1..100).map(|id| (EventId(id), String::new())).collect();
    world.phase_areas = pairs("phase_area")
        .map(|(area, phase)| phase_area(area, phase))
        .collect();
    world.conditions = parse::<Vec<_>>(&table("conditions"))
        .into_iter()
        .map(condition)
        .collect();
    world.terrain_swaps = pairs("terrain_swap_defaults")
        .map(|(map, swap)| {
            made(|row: &mut TerrainSwap| (row.map, row.swap) = (MapId(map), MapId(swap)))
        })
        .collect();
    world.swap_ui_maps = pairs("terrain_worldmap")
        .map(|(swap, ui)| made(|row: &mut SwapUiMap| (row.swap, row.ui_map) = (MapId(swap), ui)))
        .collect();
    world
}

pub fn phase_area(area: u32, phase: u32) -> PhaseArea {
    made(|row: &mut PhaseArea| (row.area, row.phase) = (AreaId(area), PhaseId(phase)))
}

pub fn condition(
    [
        source,
        group,
        entry,
        else_group,
        kind,
        target,
        first,
        second,
        third,
        negative,
    ]: [i64; 10],
) -> Condition {
    made(|row: &mut Condition| {
        (row.source_type, row.source_group, row.source_entry) =
            (source as i32, group as u32, entry as i32);
        (row.else_group, row.kind, row.target) = (else_group as u32, kind as i32, target as u32);
        (row.values, row.negative) = (
            [first, second, third].map(|value| value as u32),
            negative != 0,
        );
    })
}

pub fn spell(effects: &Value) -> Spell {
    let effect = |(index, aura, first, second)| {
        made(|effect: &mut Effect| {
            (effect.index, effect.effect, effect.aura, effect.misc) =
                (index, 6, aura, [first, second])
        })
    };
    made(|spell: &mut Spell| {
        spell.effects = parse::<Vec<_>>(effects).into_iter().map(effect).collect()
    })
}

pub fn player(json: &Value) -> Player {
    made(|player: &mut Player| {
        (player.map, player.area, player.zone) = (
            parse(&json["map"]),
            parse(&json["area"]),
            parse(&json["zone"]),
        );
        (player.team, player.race, player.class) = (
            parse(&json["team"]),
            parse(&json["race"]),
            parse(&json["class"]),
        );
        (player.gender, player.level) = (parse(&json["gender"]), parse(&json["level"]));
        let state = |(quest, status)| (quest, QuestState::from_status(status).unwrap());
        player.log = parse::<Vec<_>>(&json["log"])
            .into_iter()
            .map(state)
            .collect();
        (player.rewarded, player.events) = (parse(&json["rewarded"]), parse(&json["events"]));
        player.auras = parse::<Vec<_>>(&json["auras"])
            .into_iter()
            .map(Aura::given)
            .collect();
        (player.achievements, player.known_spells) =
            (parse(&json["achievements"]), parse(&json["known_spells"]));
    })
}
