//! Maps and areas that the server replaces, named places, triggers and what portals require.

use std::collections::BTreeMap;

use phasescope_core::unstable::{Schema, difficulty_of_row};
use phasescope_core::world::{
    Access, Area, ClientCopies, Coverage, DisabledMap, DisabledSpell, Map, NamedLocation,
    Requirement, Start, Table, Teleport, Trigger, TriggerRole, TriggerUse,
};
use phasescope_core::{
    ALLIANCE, AreaId, GroupId, HORDE, Location, MapId, PhaseId, QuestId, SpellId, TriggerId, World,
};

use super::fields::Fields;
use super::scripts::script_name;
use super::tables::Tables;
use crate::client::add_difficulty;
use crate::report::WarningKind;

pub(super) fn places(tables: &mut Tables<'_>) {
    replacements(tables);
    let named = |row: &Fields<'_>, field, location| {
        build!(NamedLocation {
            name: row.text(field),
            location: location,
            origin: row.origin
        })
    };
    tables.each("playercreateinfo", |world, row| {
        world.starts.push(build!(Start {
            race: row.u32("race"),
            class: row.u32("class"),
            zone: AreaId(row.u32("zone")),
            location: row.location(),
            origin: row.origin,
        }));
    });
    tables.each("game_tele", |world, row| {
        world
            .named_locations
            .push(named(&row, "name", row.location()))
    });
    tables.each("game_graveyard", |world, row| {
        let location = Location {
            map: MapId(row.u32("Map")),
            point: row.point(["x", "y", "z"]),
            orientation: 0.0,
        };
        world.safe_locations.push(named(&row, "Comment", location));
    });
}

/// Rows that replace the client's. Its copies of maps and areas are kept for comparison.
fn replacements(tables: &mut Tables<'_>) {
    let (maps, areas) = (tables.len("map_dbc") > 0, tables.len("areatable_dbc") > 0);
    let world = tables.world();
    for (table, _) in [(Table::Maps, maps), (Table::Areas, areas)]
        .into_iter()
        .filter(|pair| pair.1)
    {
        match table {
            _ if !world.has(table) => drop(world.coverage.insert(table, Coverage::Partial)),
            Table::Maps => world.replaced.push(build!(ClientCopies {
                maps: world.maps.clone()
            })),
            _ => world.replaced.push(build!(ClientCopies {
                areas: world.areas.clone()
            })),
        }
    }
    tables.each("map_dbc", |world, row| {
        let map = build!(Map {
            instance_type: row.u32("InstanceType"),
            name: row.text("MapName_Lang_enUS"),
            area: AreaId(row.u32("AreaTableID")),
            origin: row.origin,
        });
        world.maps.insert(MapId(row.u32("ID")), map);
    });
    tables.each("mapdifficulty_dbc", |world, row| {
        add_difficulty(world, MapId(row.u32("MapID")), row.u32("Difficulty"))
    });
    tables.each("gameobjectdisplayinfo_dbc", |world, row| {
        world.object_displays.insert(row.u32("ID"));
    });
    let mut positions: BTreeMap<AreaId, usize> = tables
        .world()
        .areas
        .iter()
        .map(|area| area.id)
        .zip(0..)
        .collect();
    tables.each("areatable_dbc", |world, row| {
        let area = build!(Area {
            id: AreaId(row.u32("ID")),
            map: MapId(row.u32("ContinentID")),
            parent: AreaId(row.u32("ParentAreaID")),
            name: row.text("AreaName_Lang_enUS"),
            origin: row.origin,
        });
        match positions.remove(&area.id) {
            Some(at) => world.areas[at] = area,
            None => world.areas.push(area),
        }
    });
}

pub(super) fn triggers(tables: &mut Tables<'_>) {
    let add = |world: &mut World, row: Fields<'_>| {
        world.server_triggers.push(build!(Trigger {
            id: TriggerId(row.u32("entry")),
            map: MapId(row.u32("map")),
            centre: row.point(["x", "y", "z"]),
            radius: row.f32("radius"),
            size: ["length", "width", "height"].map(|field| row.f32(field)),
            yaw: row.f32("orientation"),
            use_flags: row.u32("PhaseUseFlags"),
            phase: PhaseId(row.u32("PhaseID")),
            group: GroupId(row.u32("PhaseGroupID")),
            origin: row.origin,
        }));
    };
    if !tables.is_variant("areatrigger") {
        tables.cover(Table::ServerTriggers, "areatrigger", add);
    }
    teleports(tables);
    type Role = fn(&Fields<'_>) -> TriggerRole;
    let roles: [(&str, &str, Role); 4] = [
        ("scripted_areatrigger", "entry", |row| {
            TriggerRole::Script(row.text("ScriptName"))
        }),
        ("areatrigger_scripts", "entry", |row| {
            TriggerRole::Script(row.text("ScriptName"))
        }),
        ("areatrigger_involvedrelation", "id", |row| {
            TriggerRole::Quest(QuestId(row.u32("quest")))
        }),
        ("areatrigger_tavern", "id", |_| TriggerRole::Tavern),
    ];
    for (name, key, role) in roles {
        tables.each(name, |world, row| {
            let has_factions = name == "areatrigger_tavern" && row.has("faction");
            world.trigger_uses.push(build!(TriggerUse {
                factions: has_factions.then(|| row.u32("faction")),
                trigger: TriggerId(row.u32(key)),
                role: role(&row),
                origin: row.origin,
            }));
        });
    }
}

/// After Cataclysm a teleport names a row of `world_safe_locs` instead of a point.
fn teleports(tables: &mut Tables<'_>) {
    let mut safe_locations = BTreeMap::new();
    tables.each("world_safe_locs", |world, row| {
        let location = Location {
            map: MapId(row.u32("MapID")),
            point: row.point(["LocX", "LocY", "LocZ"]),
            orientation: row.f32("Facing").to_radians(),
        };
        safe_locations.insert(row.u32("ID"), location);
        world.safe_locations.push(build!(NamedLocation {
            name: row.text("Comment"),
            location: location,
            origin: row.origin
        }));
    });
    let name = "areatrigger_teleport";
    let has = |field| {
        tables
            .columns(name)
            .is_some_and(|columns| columns.has(field))
    };
    let has_points = has("target_map") && has("target_position_x");
    if !has_points && tables.len(name) > 0 {
        if !has("PortLocID") {
            return tables.unsupported(name, "has no columns for its targets");
        } else if safe_locations.is_empty() {
            let message =
                "These teleports lead to rows of `world_safe_locs`; load that table to use them";
            return tables.warn(name, WarningKind::Notice, message);
        }
    }
    tables.cover(Table::Teleports, name, |world, row| {
        let own = Location {
            map: MapId(row.u32("target_map")),
            point: row.point([
                "target_position_x",
                "target_position_y",
                "target_position_z",
            ]),
            orientation: row.f32("target_orientation"),
        };
        let named = safe_locations
            .get(&row.u32("PortLocID"))
            .filter(|_| !has_points);
        let quest = QuestId(row.u32("required_quest_done"));
        let heroic_quest = QuestId(row.u32("required_quest_done_heroic"));
        let heroic = build!(Requirement {
            items: [row.u32("heroic_key"), row.u32("heroic_key2")],
            alliance_quest: heroic_quest,
            horde_quest: heroic_quest,
        });
        world.teleports.push(build!(Teleport {
            trigger: TriggerId(row.u32("ID")),
            name: row.text("Name"),
            heroic: row.has("heroic_key").then_some(heroic),
            target: named.copied().unwrap_or(own),
            requirement: build!(Requirement {
                min_level: row.u32("required_level"),
                items: [row.u32("required_item"), row.u32("required_item2")],
                alliance_quest: quest,
                horde_quest: quest,
            }),
            origin: row.origin,
        }));
    });
}

pub(super) fn access(tables: &mut Tables<'_>) {
    let schema = tables.schema();
    tables.each("access_requirement", |world, row| {
        let difficulty = match schema {
            // Only its dungeon finder reads this table.
            Some(Schema::Mangos) => None,
            Some(Schema::Retail) => difficulty_of_row(row.u32("difficulty")),
            _ => Some(row.u32("difficulty")),
        };
        let Some(difficulty) = difficulty else { return };
        world.access.push(build!(Access {
            map: MapId(row.u32("mapId")),
            difficulty: difficulty,
            requirement: build!(Requirement {
                min_level: row.u32("level_min"),
                max_level: row.u32("level_max"),
                items: [row.u32("item"), row.u32("item2")],
                alliance_quest: QuestId(row.u32("quest_done_A")),
                horde_quest: QuestId(row.u32("quest_done_H")),
                achievement: row.u32("completed_achievement"),
            }),
            refuses_all: row.u32("heroic_exclusive") != 0,
            origin: row.origin,
        }));
    });
    dungeon_access(tables);
    tables.cover(Table::Instances, "instance_template", |world, row| {
        let (map, script) = (MapId(row.u32("map")), script_name(&row, "script"));
        world.instances.insert(map, row.origin);
        if !script.name.is_empty() {
            world.instance_script_names.insert(map, script);
        }
    });
    disables(tables);
}

/// The other source types close battlegrounds, loot, pathfinding and the like.
fn disables(tables: &mut Tables<'_>) {
    const SPELL: u32 = 0;
    const QUEST: u32 = 1;
    const MAP: u32 = 2;
    const PHASE: u32 = 9;
    tables.each("disables", |world, row| {
        let entry = row.u32("entry");
        match row.u32("sourceType") {
            SPELL => {
                let list = |field| row.numbers(field, ',').into_iter();
                let spell = build!(DisabledSpell {
                    flags: row.u32("flags"),
                    maps: list("params_0").map(MapId).collect(),
                    areas: list("params_1").map(AreaId).collect(),
                    origin: row.origin,
                });
                world.disabled_spells.insert(SpellId(entry), spell);
            }
            QUEST => {
                world.disabled_quests.insert(QuestId(entry), row.origin);
            }
            PHASE => {
                world
                    .extras
                    .disabled_phases
                    .insert(PhaseId(entry), row.origin);
            }
            MAP => world.disabled_maps.push(build!(DisabledMap {
                map: MapId(entry),
                difficulties: row.u32("flags"),
                origin: row.origin,
            })),
            _ => {}
        }
    });
}

/// AzerothCore's two tables: levels in one, and a row in the other for each further demand.
fn dungeon_access(tables: &mut Tables<'_>) {
    let mut dungeons = BTreeMap::new();
    tables.each("dungeon_access_template", |world, row| {
        let access = build!(Access {
            map: MapId(row.u32("map_id")),
            difficulty: row.u32("difficulty"),
            requirement: build!(Requirement {
                min_level: row.u32("min_level"),
                max_level: row.u32("max_level")
            }),
            origin: row.origin,
        });
        dungeons.insert(row.u32("id"), access);
        world.access.push(access);
    });
    tables.each("dungeon_access_requirements", |world, row| {
        let Some(mut access) = dungeons.get(&row.u32("dungeon_access_id")).copied() else {
            return;
        };
        let id = row.u32("requirement_id");
        access.team = [ALLIANCE, HORDE].get(row.u32("faction") as usize).copied();
        let quest_unless = |exempt| QuestId(if access.team == Some(exempt) { 0 } else { id });
        access.origin = row.origin;
        access.requirement = match row.u32("requirement_type") {
            0 => build!(Requirement { achievement: id }),
            1 => build!(Requirement {
                alliance_quest: quest_unless(HORDE),
                horde_quest: quest_unless(ALLIANCE)
            }),
            _ => build!(Requirement { items: [id, 0] }),
        };
        world.access.push(access);
    });
}
