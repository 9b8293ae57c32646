//! Whatever damage a file has, loading ends, and what it gives holds together.

use phasescope_core::{Ground, MapId};
use phasescope_mesh::{Asset, AssetKey, CHUNK_VERTICES, Surface, TILE_CHUNKS};

use crate::creatures::{self, GUARD, WOLF};
use crate::support::{probe, tile_key};
use crate::world::{DUNGEON, FIELD, Files, TOWER, TOWER_PATH, server_tile};

fn assert_whole(surface: &Surface) {
    let (vertices, indices) = (surface.vertices.len() as u32, surface.indices.len() as u32);
    assert!(surface.indices.iter().all(|&index| index < vertices));
    assert!(
        surface
            .batches
            .iter()
            .all(|batch| batch.indices.end <= indices)
    );
}

fn assert_sound(asset: Asset) {
    match asset {
        Asset::Tile(tile) => {
            assert_eq!(tile.vertices.len(), TILE_CHUNKS * CHUNK_VERTICES);
            assert!(tile.vertices.iter().all(|vertex| vertex.height.is_finite()));
            let mut layers = tile.chunks.iter().flat_map(|chunk| &chunk.layers);
            assert!(layers.all(|&layer| usize::from(layer) < tile.textures.len()));
            assert!(
                tile.doodads
                    .iter()
                    .all(|it| it.world_from_model.is_finite())
            );
        }
        Asset::Building(building) => {
            for group in &building.groups {
                assert_whole(&group.surface);
                assert!(
                    group
                        .doodads
                        .iter()
                        .all(|&it| (it as usize) < building.doodads.len())
                );
            }
        }
        Asset::Model(model) => assert_whole(&model.surface),
        Asset::Texture(texture) => assert!(texture.levels().count() > 0),
        Asset::Map(index) => assert!(index.light.fog.start < index.light.fog.end),
    }
}

/// Damages each file that `key` or a probe reads, and counts the answers with a note.
fn survives(files: &Files, key: AssetKey, map: Option<u32>, count: u64) {
    let try_all = |files: &Files| {
        let terrain = files.terrain();
        for &map in map.iter() {
            for point in [[TOWER.x - 5.0, TOWER.y + 15.0], [-5.0, 15.0]] {
                let height = probe(&terrain, map, point, Some(20.0)).height();
                assert!(height.is_none_or(f32::is_finite));
            }
            terrain.landing(MapId(map));
        }
        let loaded = files.scene().load(&key);
        loaded.asset.into_iter().for_each(assert_sound);
        !loaded.notes.is_empty()
    };
    let mut files = Files {
        reads: Default::default(),
        ..files.clone()
    };
    assert!(!try_all(&files), "{key:?} has a fault undamaged");
    let needed = files.reads.lock().unwrap().clone();
    files.by_path.retain(|path, _| needed.contains(path));
    let mut noted = 0;
    for (path, sound) in &files.by_path {
        for damaged in testkit::mutations(sound, count) {
            noted += u64::from(try_all(&files.clone().with(path, damaged)));
        }
    }
    assert!(noted > count / 4, "{key:?}: the damage went unnoticed");
}

#[test]
fn tiles() {
    let files = creatures::files();
    survives(&files, tile_key(FIELD, 31, 31), Some(FIELD), 25);
    let server = Files::default().with("maps/0013131.map", server_tile(7.0, 77));
    survives(&server, tile_key(FIELD, 31, 31), None, 100);
}

#[test]
fn buildings() {
    survives(
        &creatures::files(),
        AssetKey::Building(TOWER_PATH.into()),
        Some(DUNGEON),
        600,
    );
}

#[test]
fn models_and_their_tables() {
    let files = creatures::files();
    for key in [
        AssetKey::Creature(WOLF),
        AssetKey::Creature(GUARD),
        AssetKey::Texture("stone.blp".into()),
    ] {
        survives(&files, key, None, 600);
    }
}
