//! What is drawn of real files, checked against what other real files say of the same things.

use std::collections::BTreeSet;

use glam::Vec3;
use phasescope_files::GameFiles;
use phasescope_mesh::{Asset, AssetKey, Bounds, LiquidKind, Surface, Tile};
use phasescope_scene::Scene;

use crate::support::{GILNEAS, bounds, building, corpus, map, model, tile, tile_key};

fn scene(folders: &[&str]) -> Option<Scene> {
    Some(Scene::new(corpus(folders)?))
}

fn unpack([x, y, z, _]: [i8; 4]) -> Vec3 {
    Vec3::new(x.into(), y.into(), z.into()).normalize_or_zero()
}

/// The keys that the renderer would ask for next.
fn needs(asset: &Asset) -> Vec<AssetKey> {
    let textures = |materials: &[phasescope_mesh::Material]| {
        let paths = materials.iter().filter_map(|each| each.texture.clone());
        paths.map(AssetKey::Texture).collect::<Vec<_>>()
    };
    let models = |paths: &[String]| paths.iter().cloned().map(AssetKey::Model).collect();
    match asset {
        Asset::Map(index) => {
            let tiles = index.tiles.iter();
            tiles
                .map(|&tile| AssetKey::Tile { map: 761, tile })
                .collect()
        }
        Asset::Tile(tile) => {
            let buildings = tile.buildings.iter().map(|each| each.path.clone());
            let textures = tile.textures.iter().cloned().map(AssetKey::Texture);
            let buildings = buildings.map(AssetKey::Building);
            textures
                .chain(buildings)
                .chain(models(&tile.models))
                .collect()
        }
        Asset::Building(it) => [textures(&it.materials), models(&it.models)].concat(),
        Asset::Model(model) => textures(&model.materials),
        Asset::Texture(_) => Vec::new(),
    }
}

#[test]
fn all_of_gilneas_loads_and_only_absent_files_are_noted() {
    let Some(files) = corpus(&[GILNEAS]) else {
        return;
    };
    let scene = Scene::new(files.clone());
    let (mut waiting, mut seen) = (vec![AssetKey::Map(761)], BTreeSet::new());
    let mut counts = [0; 5];
    while let Some(key) = waiting.pop() {
        let loaded = scene.load(&key);
        for note in &loaded.notes {
            assert!(
                note.problem == "not found" && !files.contains(&note.path),
                "{note:?}"
            );
        }
        let Some(asset) = loaded.asset else {
            assert_eq!(loaded.notes.len(), 1, "{key:?}");
            continue;
        };
        waiting.extend(
            needs(&asset)
                .into_iter()
                .filter(|key| seen.insert(key.clone())),
        );
        counts[match asset {
            Asset::Map(_) => 0,
            Asset::Tile(_) => 1,
            Asset::Building(_) => 2,
            Asset::Model(_) => 3,
            Asset::Texture(_) => 4,
        }] += 1;
    }
    assert_eq!(counts[..4], [1, 10, 14, 209]);
    assert!(counts[4] > 190, "{counts:?}");
}

#[test]
fn buildings_fill_the_boxes_that_their_tiles_record() {
    let Some(scene) = scene(&[GILNEAS]) else {
        return;
    };
    let mut compared = 0;
    for (row, column) in [(29, 29), (30, 29), (29, 30), (30, 30)] {
        for site in tile(&scene, tile_key(761, row, column)).buildings {
            let Some(Asset::Building(it)) =
                scene.load(&AssetKey::Building(site.path.clone())).asset
            else {
                continue;
            };
            let own = it.groups.iter().map(|group| bounds(&group.surface));
            let placed = own
                .fold(Bounds::default(), Bounds::union)
                .transformed(site.world_from_building);
            let error = (placed.min - site.bounds.min)
                .abs()
                .max((placed.max - site.bounds.max).abs());
            // The recorded boxes also hold antiportals, and the ruin's far-flung doodads.
            let is_ruin = site.path.ends_with("_destroyed.wmo");
            let error = if is_ruin {
                error.z
            } else {
                error.x.max(error.y)
            };
            assert!(error < 0.05, "{} is off by {error}", site.path);
            compared += 1;
        }
    }
    assert!(compared > 20);
}

#[test]
fn stored_normals_and_heights_match_the_servers_tile() {
    let client = scene(&["3.3.5a-12340"]);
    let (Some(client), Some(server)) = (client, scene(&["server-maps-4.3.0"])) else {
        return;
    };
    let [client, server] = [client, server].map(|scene| tile(&scene, tile_key(571, 25, 37)));
    let mut agreement = 0.0;
    for (stored, derived) in client.vertices.iter().zip(&server.vertices) {
        assert!((stored.height - derived.height).abs() < 0.01);
        agreement += unpack(stored.normal).dot(unpack(derived.normal));
    }
    assert!(
        agreement / client.vertices.len() as f32 > 0.995,
        "{agreement}"
    );
}

/// The area of a liquid that lies above the ground, and its mean height.
fn open_water(tile: &Tile, kind: LiquidKind) -> (f32, f32) {
    let (mut area, mut volume) = (0.0, 0.0);
    for liquid in tile.liquids.iter().filter(|liquid| liquid.kind == kind) {
        for triangle in liquid.indices.as_chunks::<3>().0 {
            let corners = triangle.map(|index| liquid.vertices[index as usize]);
            let [a, b, c] = corners.map(|corner| Vec3::from(corner.position));
            if corners.iter().all(|corner| corner.depth > 0.0) {
                let part = (b - a).cross(c - a).z.abs() / 2.0;
                area += part;
                volume += part * a.z;
            }
        }
    }
    (area, volume / area)
}

#[test]
fn client_and_server_tiles_hold_the_same_water() {
    let cases = [
        (GILNEAS, (761, 30, 29), LiquidKind::Ocean),
        (GILNEAS, (761, 30, 30), LiquidKind::Water),
        ("3.3.5a-12340", (571, 25, 37), LiquidKind::Water),
    ];
    for (client, (map, row, column), kind) in cases {
        let (Some(client), Some(server)) = (scene(&[client]), scene(&["server-maps-4.3.0"])) else {
            return;
        };
        let [ours, theirs] = [client, server]
            .map(|scene| open_water(&tile(&scene, tile_key(map, row, column)), kind));
        // A server keeps one level for each cell, which costs a mountain stream some area.
        let is_alike = (ours.0 / theirs.0 - 1.0).abs() < 0.1 && (ours.1 - theirs.1).abs() < 4.0;
        assert!(is_alike, "{map}: {ours:?} and {theirs:?}");
    }
}

/// The share of drawn triangles whose winding agrees with their normals.
fn share_wound_outward(surface: &Surface) -> f32 {
    let drawn = surface.batches.iter().flat_map(|batch| {
        let indices = &surface.indices[batch.indices.start as usize..batch.indices.end as usize];
        indices.as_chunks::<3>().0
    });
    let outward = drawn.clone().filter(|triangle| {
        let corners = triangle.map(|index| surface.vertices[index as usize]);
        let [a, b, c] = corners.map(|corner| Vec3::from(corner.position));
        (b - a).cross(c - a).dot(unpack(corners[0].normal)) > 0.0
    });
    outward.count() as f32 / drawn.count() as f32
}

const MANOR: &str = "world/wmo/azeroth/buildings/gilneas/gilneas_manor.wmo";

#[test]
fn the_manor_has_rooms_that_lie_on_their_side_of_each_portal() {
    let Some(scene) = scene(&[GILNEAS]) else {
        return;
    };
    let manor = building(&scene, AssetKey::Building(MANOR.into()));
    let rooms: Vec<_> = manor.groups.iter().map(|it| it.room.is_some()).collect();
    assert_eq!(rooms, [true, false, false, true]);
    assert_eq!((manor.portals.len(), manor.doodads.len()), (7, 318));
    for group in &manor.groups {
        assert!(share_wound_outward(&group.surface) > 0.97);
        let Some(room) = &group.room else { continue };
        assert!((0.3..1.3).contains(&room.ambient.max_element()), "{room:?}");
        assert!(!group.links.is_empty());
        for link in &group.links {
            let portal = &manor.portals[link.portal as usize];
            let side = portal.normal.dot(bounds(&group.surface).centre()) + portal.distance;
            assert_eq!(side > 0.0, link.in_front);
        }
    }
    let lit_indoors = manor.doodads.iter().filter(|it| it.light.is_some());
    assert!((100..318).contains(&lit_indoors.count()));
}

#[test]
fn models_of_three_versions_stand_on_the_ground() {
    let Some(scene) = scene(&["m2-v256", "m2-v264", "m2-v272"]) else {
        return;
    };
    for (path, triangles, height) in [
        ("World/Generic/PassiveDoodads/Barrel/Barrel01.mdx", 160, 1.0),
        ("Creature/Rabbit/Rabbit.m2", 107, 0.5),
        ("Creature/EliteHippogryph/EliteHippogryph.m2", 4484, 3.0),
    ] {
        let surface = model(&scene, AssetKey::Model(path.into())).surface;
        let size = bounds(&surface);
        assert_eq!(surface.indices.len(), 3 * triangles);
        assert!(
            size.min.z.abs() < 0.1 && (size.max.z - height).abs() < 0.01,
            "{size:?}"
        );
        assert!(share_wound_outward(&surface) > 0.85);
    }
}

#[test]
fn a_rabbit_wears_its_displays_skin() {
    let Some(scene) = scene(&["3.3.5a-12340", "m2-v264"]) else {
        return;
    };
    let rabbit = model(&scene, AssetKey::Creature(328));
    let skin = rabbit.materials[0].texture.as_deref();
    assert_eq!(skin, Some("creature/rabbit/rabbitskinwhite.blp"));
}

#[test]
fn the_sky_is_blue_and_duskwood_is_foggy_in_every_client() {
    for client in ["1.12.1-5875", "2.4.3-8606", "3.3.5a-12340", "4.3.0-15050"] {
        let Some(scene) = scene(&[client]) else {
            return;
        };
        let index = map(&scene, AssetKey::Map(0));
        let duskwood = Vec3::new(-10560.0, -1180.0, 30.0);
        let near = index
            .light_zones
            .iter()
            .filter(|zone| zone.centre.distance(duskwood) < zone.outer);
        let fog = index.light.fog;
        assert_eq!((fog.start, fog.end), (125.0, 500.0));
        assert!(index.light.sky[1].z > 2.0 * index.light.sky[1].x);
        let fog_ends: Vec<_> = near.map(|zone| zone.light.fog.end).collect();
        assert!(matches!(fog_ends[..], [150.0..300.0]), "{fog_ends:?}");
    }
}
