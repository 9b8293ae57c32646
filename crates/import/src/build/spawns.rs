//! Creatures and game objects, their templates and their addons.

use std::collections::{BTreeMap, BTreeSet};

use phasescope_core::unstable::difficulty_of_row;
use phasescope_core::world::{Addon, Invisibility, Spawn, Table, Template};
use phasescope_core::{
    AreaId, GroupId, MapId, PhaseId, SpawnId, SpawnKind, SpellId, TemplateId, World,
};
use phasescope_sql::Type;

use super::content::{self, Looted, Yields};
use super::fields::{Fields, numbered};
use super::population::KINDS;
use super::tables::Tables;

const DIFFICULTY_ENTRIES: [&str; 3] = numbered!("difficulty_entry_"; 1, 2, 3);
const DATA: [&str; 20] =
    numbered!("Data"; 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19);

pub(super) fn creature(entry: u32) -> TemplateId {
    TemplateId {
        kind: SpawnKind::Creature,
        entry,
    }
}

pub(super) fn gameobject(entry: u32) -> TemplateId {
    TemplateId {
        kind: SpawnKind::GameObject,
        entry,
    }
}

/// Gives each guid past 32 bits a stand-in that no spawn of its table has.
pub(super) fn wide_guids(tables: &mut Tables<'_>) {
    const FIRST_STAND_IN: u32 = 3_000_000_001;
    for (kind, name) in KINDS {
        let Some(table) = tables.replay.database.table(name) else {
            continue;
        };
        let Some(column) = table.schema().column("guid") else {
            continue;
        };
        if matches!(
            table.schema().columns[column].kind,
            Type::Integer { bits: ..=32, .. }
        ) {
            continue;
        }
        let guids = table
            .rows()
            .filter_map(|row| u64::try_from(row.get(column).to_integer()).ok());
        let high: BTreeSet<u64> = guids
            .filter(|&guid| guid >= FIRST_STAND_IN.into())
            .collect();
        let free = (FIRST_STAND_IN..u32::MAX).filter(|&guid| !high.contains(&guid.into()));
        let extras = &mut tables.world().extras;
        for (&wide, guid) in high.range(1 << 32..).zip(free) {
            extras.wide_guids.insert((kind, wide), guid);
            extras.stand_ins.insert(SpawnId { kind, guid }, wide);
        }
    }
}

pub(super) fn creatures(tables: &mut Tables<'_>) {
    let spawn_tables: Vec<_> = ["creature", "gameobject"]
        .iter()
        .filter_map(|name| tables.columns(name))
        .collect();
    let has = |field| spawn_tables.iter().any(|columns| columns.has(field));
    let count = tables.len("creature") + tables.len("gameobject");
    tables.world().spawns_use_masks = has("phaseMask") && !has("PhaseId");
    tables.world().spawns.reserve_exact(count);
    cover_spawns(tables, Table::Creatures, "creature", |world, row| {
        let mut spawn = spawn(row.spawn(world, SpawnKind::Creature, "guid"), row);
        (spawn.display, spawn.unit_flags) = (row.u32("modelid"), row.u32("unit_flags"));
        spawn.other_entries = [row.u32("id2"), row.u32("id3")];
        spawn.npc_flags = row.u32("npcflag");
        spawn
    });
}

pub(super) fn gameobjects(tables: &mut Tables<'_>) {
    cover_spawns(tables, Table::GameObjects, "gameobject", |world, row| {
        let mut spawn = spawn(row.spawn(world, SpawnKind::GameObject, "guid"), row);
        let rotation = ["rotation0", "rotation1", "rotation2", "rotation3"];
        spawn.bad_rotation = rotation.iter().any(|field| row.f32(field).abs() > 1.0);
        spawn.state = row.u32("state") as u8;
        spawn
    });
}

fn cover_spawns(
    tables: &mut Tables<'_>,
    table: Table,
    name: &str,
    read: fn(&World, &Fields<'_>) -> Spawn,
) {
    let (mut verified, mut movers) = (Vec::new(), Vec::new());
    tables.cover_large(
        table,
        name,
        |world, row| {
            let spawn = read(world, row);
            let movement = (spawn.id.kind == SpawnKind::Creature).then(|| content::movement(row));
            (
                spawn,
                row.text("ScriptName"),
                row.i32("VerifiedBuild") > 0,
                movement.flatten(),
            )
        },
        |world, (spawn, script, is_verified, movement)| {
            if !script.is_empty() {
                world.spawn_script_names.insert(spawn.id, script);
            }
            verified.extend(is_verified.then_some(spawn.id));
            movers.extend(movement.map(|movement| (spawn.id, movement)));
            world.spawns.push(spawn);
        },
    );
    // A tree that is made at once takes half the memory, and far less time.
    let content = &mut tables.world().content;
    content.verified.append(&mut BTreeSet::from_iter(verified));
    content.movers.append(&mut BTreeMap::from_iter(movers));
}

fn spawn(id: SpawnId, row: &Fields<'_>) -> Spawn {
    build!(Spawn {
        id: id,
        entry: row.u32("id"),
        zone: AreaId(row.u32("zoneId")),
        area: AreaId(row.u32("areaId")),
        spawn_mask: spawn_mask(row),
        use_flags: row.u32("phaseUseFlags"),
        phase_mask: row.u32("phaseMask"),
        phase: PhaseId(row.u32("PhaseId")),
        group: GroupId(row.u32("PhaseGroup")),
        terrain_swap: u32::try_from(row.i32("terrainSwapMap")).ok().map(MapId),
        respawn_seconds: row.i32("spawntimesecs"),
        location: row.location(),
        origin: row.origin,
    })
}

pub(super) fn templates(tables: &mut Tables<'_>) {
    let count = tables.len("creature_template") + tables.len("gameobject_template");
    let (mut looted, mut templates) = (Looted::default(), Vec::with_capacity(count));
    tables.cover_large(
        Table::CreatureTemplates,
        "creature_template",
        // Firelands Next keeps the addon's columns in the template.
        |_, row| {
            (
                creature_template(row),
                Yields::read(creature(row.u32("entry")), row),
                creature_addon(row),
            )
        },
        |world, (template, yields, addon)| {
            if !addon.auras.is_empty() || addon.distance_type != 0 {
                world.template_addons.insert(yields.id, addon);
            }
            templates.push((yields.id, template));
            yields.add_to(world, &mut looted);
        },
    );
    tables.cover_large(
        Table::GameObjectTemplates,
        "gameobject_template",
        |_, row| {
            (
                object_template(row),
                Yields::read(gameobject(row.u32("entry")), row),
            )
        },
        |world, (template, yields)| {
            templates.push((yields.id, template));
            yields.add_to(world, &mut looted);
        },
    );
    tables.world().templates = BTreeMap::from_iter(templates);
    tables.cover(
        Table::CreatureModels,
        "creature_template_model",
        |world, row| {
            if let Some(template) = world.templates.get_mut(&creature(row.u32("CreatureID"))) {
                let index = row.u32("Idx") as usize;
                // A model past the last slot still shows that the template has one.
                let slot = if template.displays == [0; 4] {
                    index.min(3)
                } else {
                    index
                };
                if let Some(display) = template.displays.get_mut(slot) {
                    *display = row.u32("CreatureDisplayID");
                }
                if index == 0 && template.scale == 0.0 {
                    template.scale = row.f32("DisplayScale");
                }
            }
        },
    );
    tables.each("creature_template_gossip", |world, row| {
        let template = world.templates.get_mut(&creature(row.u32("CreatureID")));
        if let Some(template) = template.filter(|template| template.gossip_menu == 0) {
            template.gossip_menu = row.u32("MenuID");
        }
    });
    tables.each("creature_template_difficulty", |world, row| {
        let id = creature(row.u32("Entry"));
        if let Some(template) = world
            .templates
            .get_mut(&id)
            .filter(|_| row.u32("DifficultyID") == 0)
        {
            template.type_flags = row.u32("TypeFlags");
        }
        looted.add(id, row.u32("LootID"));
    });
    tables.builder.looted = looted;
}

fn creature_template(row: &Fields<'_>) -> Template {
    build!(Template {
        name: row.text("name"),
        displays: ["modelid1", "modelid2", "modelid3", "modelid4"].map(|field| row.u32(field)),
        scale: row.f32("scale"),
        npc_flags: row.u32("npcflag"),
        unit_flags: row.u32("unit_flags"),
        extra_flags: row.u32("flags_extra"),
        type_flags: row.u32("type_flags"),
        difficulty_entries: DIFFICULTY_ENTRIES.map(|field| row.u32(field)),
        gossip_menu: row.u32("gossip_menu_id"),
        ai: ai(row),
        script: row.text("ScriptName"),
        origin: row.origin,
    })
}

fn object_template(row: &Fields<'_>) -> Template {
    let display = row.u32("displayId");
    build!(Template {
        name: row.text("name"),
        displays: [display, 0, 0, 0],
        lacks_display: display == 0 && row.has("displayId") && row.text("displayId") == "0",
        scale: row.f32("size"),
        object_type: row.u32("type"),
        data: data(row),
        ai: ai(row),
        script: row.text("ScriptName"),
        origin: row.origin,
    })
}

fn ai(row: &Fields<'_>) -> Option<String> {
    row.has("AIName").then(|| row.text("AIName"))
}

fn data(row: &Fields<'_>) -> Vec<u32> {
    let all = DATA.map(|field| row.u32(field));
    let used = all
        .iter()
        .rposition(|&value| value != 0)
        .map_or(0, |last| last + 1);
    all[..used].to_vec()
}

pub(super) fn addons(tables: &mut Tables<'_>) {
    tables.each("creature_template_addon", |world, row| {
        content::add_addon(world, &row);
        world
            .template_addons
            .insert(creature(row.u32("entry")), creature_addon(&row));
    });
    tables.each("creature_addon", |world, row| {
        content::add_addon(world, &row);
        let id = row.spawn(world, SpawnKind::Creature, "guid");
        world.spawn_addons.insert(id, creature_addon(&row));
    });
    tables.each("gameobject_addon", |world, row| {
        let invisibility = Invisibility {
            kind: row.u32("invisibilityType"),
            value: row.i32("invisibilityValue"),
        };
        let addon = build!(Addon {
            invisibility: (invisibility.value != 0).then_some(invisibility),
            origin: row.origin,
        });
        let id = row.spawn(world, SpawnKind::GameObject, "guid");
        world.spawn_addons.insert(id, addon);
    });
}

fn creature_addon(row: &Fields<'_>) -> Addon {
    let spells = row.numbers("auras", ' ').into_iter();
    build!(Addon {
        auras: spells.filter(|&spell| spell != 0).map(SpellId).collect(),
        distance_type: row.u32("visibilityDistanceType"),
        origin: row.origin,
    })
}

fn spawn_mask(row: &Fields<'_>) -> Option<u32> {
    if row.has("spawnMask") {
        return Some(row.u32("spawnMask"));
    }
    row.has("spawnDifficulties")
        .then(|| difficulty_mask(row, "spawnDifficulties"))
}

/// Later cores list rows of Difficulty.db2, which stand for the modes of a mask.
pub(super) fn difficulty_mask(row: &Fields<'_>, field: &'static str) -> u32 {
    let modes = row
        .numbers(field, ',')
        .into_iter()
        .filter_map(difficulty_of_row);
    modes.fold(0, |mask, mode| mask | 1 << mode)
}
