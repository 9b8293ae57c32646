//! Creatures and game objects, their templates and their addons.

use phasescope_core::world::{Addon, Invisibility, Spawn, Table, Template};
use phasescope_core::{AreaId, GroupId, MapId, PhaseId, SpawnId, SpawnKind, SpellId, TemplateId};

use super::fields::{Fields, Tables};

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

pub(super) fn creatures(tables: &mut Tables<'_>) {
    let spawn_tables: Vec<_> = ["creature", "gameobject"]
        .iter()
        .filter_map(|name| tables.columns(name))
        .collect();
    let has = |field| spawn_tables.iter().any(|columns| columns.has(field));
    let count = tables.len("creature") + tables.len("gameobject");
    tables.world().spawns_use_masks = has("phaseMask") && !has("PhaseId");
    tables.world().spawns.reserve_exact(count);
    tables.cover(Table::Creatures, "creature", |world, row| {
        let mut spawn = spawn(SpawnKind::Creature, &row);
        (spawn.display, spawn.unit_flags) = (row.u32("modelid"), row.u32("unit_flags"));
        world.spawns.push(spawn);
    });
}

pub(super) fn gameobjects(tables: &mut Tables<'_>) {
    tables.cover(Table::GameObjects, "gameobject", |world, row| {
        world.spawns.push(spawn(SpawnKind::GameObject, &row));
    });
}

fn spawn(kind: SpawnKind, row: &Fields<'_>) -> Spawn {
    build!(Spawn {
        id: SpawnId {
            kind,
            guid: row.u32("guid")
        },
        entry: row.u32("id"),
        zone: AreaId(row.u32("zoneId")),
        area: AreaId(row.u32("areaId")),
        spawn_mask: Some(row.u32("spawnMask")).filter(|_| row.has("spawnMask")),
        use_flags: row.u32("phaseUseFlags"),
        phase_mask: row.u32("phaseMask"),
        phase: PhaseId(row.u32("PhaseId")),
        group: GroupId(row.u32("PhaseGroup")),
        terrain_swap: u32::try_from(row.i32("terrainSwapMap")).ok().map(MapId),
        location: row.location(),
        origin: row.origin,
    })
}

pub(super) fn templates(tables: &mut Tables<'_>) {
    tables.cover(
        Table::CreatureTemplates,
        "creature_template",
        |world, row| {
            let id = creature(row.u32("entry"));
            let template = build!(Template {
                name: row.text("name"),
                displays: ["modelid1", "modelid2", "modelid3", "modelid4"]
                    .map(|field| row.u32(field)),
                scale: row.f32("scale"),
                npc_flags: row.u32("npcflag"),
                unit_flags: row.u32("unit_flags"),
                extra_flags: row.u32("flags_extra"),
                script: row.text("ScriptName"),
                origin: row.origin,
            });
            world.templates.insert(id, template);
            // Firelands Next keeps the addon's columns in the template.
            let addon = auras(&row);
            if !addon.auras.is_empty() {
                world.template_addons.insert(id, addon);
            }
        },
    );
    tables.each("creature_template_model", |world, row| {
        if let Some(template) = world.templates.get_mut(&creature(row.u32("CreatureID"))) {
            let index = row.u32("Idx") as usize;
            if let Some(display) = template.displays.get_mut(index) {
                *display = row.u32("CreatureDisplayID");
            }
            if index == 0 && template.scale == 0.0 {
                template.scale = row.f32("DisplayScale");
            }
        }
    });
    tables.cover(
        Table::GameObjectTemplates,
        "gameobject_template",
        |world, row| {
            let template = build!(Template {
                name: row.text("name"),
                displays: [row.u32("displayId"), 0, 0, 0],
                scale: row.f32("size"),
                script: row.text("ScriptName"),
                origin: row.origin,
            });
            world
                .templates
                .insert(gameobject(row.u32("entry")), template);
        },
    );
}

pub(super) fn addons(tables: &mut Tables<'_>) {
    tables.each("creature_template_addon", |world, row| {
        world
            .template_addons
            .insert(creature(row.u32("entry")), auras(&row));
    });
    tables.each("creature_addon", |world, row| {
        world
            .spawn_addons
            .insert(SpawnId::creature(row.u32("guid")), auras(&row));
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
        world
            .spawn_addons
            .insert(SpawnId::gameobject(row.u32("guid")), addon);
    });
}

/// The servers split the list at spaces, and pass over what is not a number.
fn auras(row: &Fields<'_>) -> Addon {
    let list = row.text("auras");
    let spells = list
        .split_ascii_whitespace()
        .filter_map(|word| word.parse().ok());
    build!(Addon {
        auras: spells.filter(|&spell| spell != 0).map(SpellId).collect(),
        origin: row.origin,
    })
}
