//! The client's triggers (`Player::IsInAreaTrigger`), and those that the server places (`AreaTrigger::UpdateTargetList`).

use std::collections::BTreeMap;

use phasescope_core::unstable::{FIRST_PLACED_TRIGGER, Outline, PlacedTrigger};
use phasescope_core::world::{Table, Teleport, Trigger, TriggerRole, TriggerUse};
use phasescope_core::{
    COMBAT_REACH, DEFAULT_PHASE, GroupId, Location, MAP_HALF_SIZE, MapId, PhaseId, SpellId,
    TriggerId,
};

use crate::build::fields::{Fields, numbered};
use crate::build::spawns::difficulty_mask;
use crate::build::tables::Tables;

const SPHERE: u32 = 0;
const BOX: u32 = 1;
const POLYGON: u32 = 3;
const CYLINDER: u32 = 4;
const DISK: u32 = 5;
const BOUNDED_PLANE: u32 = 6;

const POSITION: [&str; 3] = ["PosX", "PosY", "PosZ"];

/// An id, and whether it is the server's own.
type Key = (u32, u32);
/// A shape's type and its numbers.
type Form = (u32, [f32; 6]);

const DATA: [&str; 6] = numbered!("Data"; 0, 1, 2, 3, 4, 5);
const SHAPE_DATA: [&str; 6] = numbered!("ShapeData"; 0, 1, 2, 3, 4, 5);

pub(in crate::build) fn triggers(tables: &mut Tables<'_>) {
    let mut client = BTreeMap::new();
    tables.cover(Table::ClientTriggers, "area_trigger", |_, row| {
        _ = client.insert(row.u32("ID"), client_trigger(&row))
    });
    let world = tables.world();
    world
        .client_triggers
        .retain(|own| !client.contains_key(&own.id.0));
    world.client_triggers.extend(client.into_values());
    if tables.is_variant("areatrigger") {
        placed(tables);
    }
    let world = tables.world();
    let placed = world
        .extras
        .placed_triggers
        .values()
        .map(|placed| &placed.trigger);
    let unread = world
        .client_triggers
        .iter()
        .chain(placed)
        .filter(|one| one.outline == Outline::Unknown)
        .count();
    if unread > 0 {
        world.extras.remarks.push(format!("The shape of {unread} trigger(s) is not loaded, or is a polygon that is not read, so walking does not set them off."));
    }
}

fn client_trigger(row: &Fields<'_>) -> Trigger {
    let mut trigger = build!(Trigger {
        id: TriggerId(row.u32("ID")),
        map: MapId(row.u32("ContinentID")),
        centre: row.point(POSITION),
        use_flags: row.u32("PhaseUseFlags"),
        phase: PhaseId(row.u32("PhaseID")),
        group: GroupId(row.u32("PhaseGroupID")),
        origin: row.origin,
    });
    let (radius, height) = (row.f32("Radius"), row.f32("BoxHeight"));
    match row.u32("ShapeType") {
        SPHERE => (trigger.radius, trigger.outline) = (radius, Outline::Bare),
        BOX => {
            (trigger.size, trigger.yaw) = (
                [row.f32("BoxLength"), row.f32("BoxWidth"), height],
                row.f32("BoxYaw"),
            )
        }
        POLYGON => trigger.outline = Outline::Unknown,
        CYLINDER => {
            (trigger.size, trigger.outline) =
                ([2.0 * radius, 2.0 * radius, height], Outline::Round(0.0));
            trigger.centre.z += height / 2.0;
        }
        _ => trigger.outline = Outline::Nothing,
    }
    trigger
}

fn form(row: &Fields<'_>, kind: &'static str, data: [&'static str; 6]) -> Form {
    (row.u32(kind), data.map(|field| row.f32(field)))
}

/// The shape has moved from the template to the spawn, and then to `areatrigger_create_properties`.
fn placed(tables: &mut Tables<'_>) {
    let (mut templates, mut properties, mut actions) =
        (BTreeMap::new(), BTreeMap::new(), BTreeMap::new());
    let mut corners: BTreeMap<Key, BTreeMap<u32, [f32; 2]>> = BTreeMap::new();
    let key = |row: &Fields<'_>, id: &'static str| (row.u32(id), row.u32("IsCustom"));
    tables.each("areatrigger_template", |_, row| {
        templates.extend(
            row.has("Type")
                .then(|| (key(&row, "Id"), form(&row, "Type", DATA))),
        );
    });
    tables.each("areatrigger_create_properties", |_, row| {
        let template = (row.u32("AreaTriggerId"), row.u32("IsAreatriggerCustom"));
        properties.insert(key(&row, "Id"), (template, form(&row, "Shape", SHAPE_DATA)));
    });
    tables.each("areatrigger_create_properties_polygon_vertex", |_, row| {
        let own = corners
            .entry(key(&row, "AreaTriggerCreatePropertiesId"))
            .or_default();
        own.insert(row.u32("Idx"), [row.f32("VerticeX"), row.f32("VerticeY")]);
    });
    tables.each("areatrigger_template_actions", |_, row| {
        let own: &mut Vec<_> = actions.entry(key(&row, "AreaTriggerId")).or_default();
        own.push((row.u32("ActionType"), row.u32("ActionParam"), row.origin));
    });
    let mut places = BTreeMap::new();
    tables.each("world_safe_locs", |_, row| {
        let (map, point) = (MapId(row.u32("MapID")), row.point(["LocX", "LocY", "LocZ"]));
        places.insert(
            row.u32("ID"),
            (
                row.text("Comment"),
                Location {
                    map,
                    point,
                    orientation: row.f32("Facing").to_radians(),
                },
            ),
        );
    });
    tables.each("areatrigger", |world, row| {
        let Some(id) = u32::try_from(row.i64("SpawnId"))
            .ok()
            .and_then(|id| id.checked_add(FIRST_PLACED_TRIGGER))
        else {
            return world.extras.remarks.push(format!(
                "The areatrigger row with SpawnId {} is left out: the id is too large.",
                row.i64("SpawnId")
            ));
        };
        let (own, older) = (
            key(&row, "AreaTriggerCreatePropertiesId"),
            key(&row, "AreaTriggerId"),
        );
        let (template, shape) = match properties.get(&own) {
            Some(&(template, shape)) if !row.has("AreaTriggerId") => (template, Some(shape)),
            _ if row.has("Shape") => (older, Some(form(&row, "Shape", SHAPE_DATA))),
            _ => (older, templates.get(&older).copied()),
        };
        let mut trigger = build!(Trigger {
            id: TriggerId(id),
            map: MapId(row.u32("MapId")),
            centre: row.point(POSITION),
            use_flags: row.u32("PhaseUseFlags"),
            phase: PhaseId(row.u32("PhaseId")),
            group: GroupId(row.u32("PhaseGroup")),
            origin: row.origin,
        });
        // Unlike the client's, it is in the ordinary world when it names no phase.
        if !trigger.is_phased() {
            trigger.phase = DEFAULT_PHASE;
        }
        let corners = Vec::from_iter(
            corners
                .get(&own)
                .into_iter()
                .flat_map(BTreeMap::values)
                .copied(),
        );
        set_shape(&mut trigger, shape, row.f32("Orientation"), &corners);
        let difficulties = if row.has("SpawnDifficulties") {
            difficulty_mask(&row, "SpawnDifficulties")
        } else {
            u32::MAX
        };
        let mut placed = PlacedTrigger {
            trigger,
            template,
            difficulties,
            aura: None,
        };
        for &(kind, value, origin) in actions.get(&template).into_iter().flatten() {
            match (kind, places.get(&value)) {
                (0 | 1, _) => placed.aura = Some((SpellId(value), kind == 0, origin)),
                (2, Some((name, target))) => {
                    world.teleports.push(build!(Teleport {
                        trigger: trigger.id,
                        name: name.clone(),
                        target: *target,
                        origin: origin
                    }));
                }
                (3, _) => world.trigger_uses.push(build!(TriggerUse {
                    trigger: trigger.id,
                    role: TriggerRole::Tavern,
                    origin: origin
                })),
                _ => {}
            }
        }
        let script = row.text("ScriptName");
        if !script.is_empty() {
            world.trigger_uses.push(build!(TriggerUse {
                trigger: trigger.id,
                role: TriggerRole::Script(script),
                origin: row.origin
            }));
        }
        world.extras.placed_triggers.insert(trigger.id, placed);
    });
}

/// Sizes are whole lengths. Every round shape but a hole counts the player's reach.
fn set_shape(trigger: &mut Trigger, shape: Option<Form>, yaw: f32, corners: &[[f32; 2]]) {
    let round = |radius: f32, height: f32| {
        [radius + COMBAT_REACH, radius + COMBAT_REACH, height].map(|half| 2.0 * half)
    };
    match shape {
        Some((SPHERE, [radius, ..])) => trigger.radius = radius,
        Some((BOX, [x, y, height, ..])) => {
            (trigger.size, trigger.yaw) = ([2.0 * x, 2.0 * y, height], yaw)
        }
        Some((BOUNDED_PLANE, [x, y, ..])) => {
            (trigger.size, trigger.yaw) = ([2.0 * x, 2.0 * y, 2.0 * MAP_HALF_SIZE], yaw)
        }
        Some((CYLINDER, [radius, _, height, ..])) => {
            (trigger.size, trigger.outline) = (round(radius, height), Outline::Round(0.0))
        }
        Some((DISK, [inner, _, outer, _, height, _])) => {
            (trigger.size, trigger.outline) = (round(outer, height), Outline::Round(inner))
        }
        Some((POLYGON, [height, ..])) if (3..=Outline::MAX_CORNERS).contains(&corners.len()) => {
            let extent = |axis: usize| {
                2.0 * corners
                    .iter()
                    .map(|corner| corner[axis].abs())
                    .fold(0.0, f32::max)
            };
            let all = std::array::from_fn(|at| corners.get(at).copied().unwrap_or_default());
            (trigger.size, trigger.yaw) = ([extent(0), extent(1), 2.0 * height], yaw);
            trigger.outline = Outline::Polygon(corners.len(), all);
        }
        None | Some((POLYGON, _)) => trigger.outline = Outline::Unknown,
        Some(_) => trigger.outline = Outline::Nothing,
    }
}
