//! Meshes and the ground, built from the demo with one file damaged.
//!
//! Map files are too large to mutate whole, so an input picks a file and lists edits to it.

#![no_main]

use std::sync::{Arc, LazyLock, Mutex};

use phasescope_core::{Ground, MapId, Probe};
use phasescope_demo::hint;
use phasescope_files::{FileError, GameFiles, Vfs};
use phasescope_mesh::{Asset, AssetKey};
use phasescope_scene::{Scene, Terrain};

const MAPS: [u32; 2] = [hint::MAP, hint::DUNGEON_MAP];
const DISPLAY: u32 = 9001;

static DEMO: LazyLock<Vfs> = LazyLock::new(|| Vfs::mount(&[phasescope_demo::source()]));

/// Something to load, with one of the files that it is made from and that file's bytes.
static CASES: LazyLock<Vec<(AssetKey, String, Vec<u8>)>> = LazyLock::new(|| {
    let mut keys = vec![AssetKey::Creature(DISPLAY), AssetKey::GameObject(DISPLAY)];
    keys.extend(MAPS.map(AssetKey::Map));
    let mut cases = Vec::new();
    while let Some(key) = keys.pop() {
        let files = Arc::new(Files::default());
        match (&key, Scene::new(files.clone()).load(&key).asset) {
            (&AssetKey::Map(map), Some(Asset::Map(index))) => {
                keys.extend(index.tiles.iter().map(|&tile| AssetKey::Tile { map, tile }));
            }
            (_, Some(Asset::Tile(tile))) => {
                keys.extend(tile.textures.first().cloned().map(AssetKey::Texture));
                keys.extend(tile.models.first().cloned().map(AssetKey::Model));
                let buildings = tile.buildings.into_iter().take(2);
                keys.extend(buildings.map(|placed| AssetKey::Building(placed.path)));
            }
            _ => {}
        }
        for (path, bytes) in files.read.lock().unwrap().drain(..) {
            cases.push((key.clone(), path, bytes));
        }
    }
    cases
});

#[derive(Default)]
struct Files {
    damaged: Option<(&'static str, Vec<u8>)>,
    read: Mutex<Vec<(String, Vec<u8>)>>,
}

impl GameFiles for Files {
    fn read(&self, path: &str) -> Result<Option<Vec<u8>>, FileError> {
        match &self.damaged {
            Some((damaged, bytes)) if *damaged == path => Ok(Some(bytes.clone())),
            Some(_) => DEMO.read(path),
            None => DEMO.read(path).inspect(|bytes| {
                let found = bytes.clone().map(|bytes| (path.to_owned(), bytes));
                self.read.lock().unwrap().extend(found);
            }),
        }
    }

    fn contains(&self, path: &str) -> bool {
        DEMO.contains(path)
    }

    fn list(&self, prefix: &str) -> Vec<String> {
        DEMO.list(prefix)
    }
}

libfuzzer_sys::fuzz_target!(|input: (u8, Vec<(u32, [u8; 4])>)| {
    let (key, path, sound) = &CASES[usize::from(input.0) % CASES.len()];
    let mut bytes = sound.clone();
    let (words, _) = bytes.as_chunks_mut();
    for (at, word) in input.1 {
        words[at as usize % words.len()] = word;
    }
    let files = Arc::new(Files {
        damaged: Some((path, bytes)),
        ..Files::default()
    });
    Scene::new(files.clone()).load(key).to_bytes();
    if let AssetKey::Map(_) | AssetKey::Tile { .. } | AssetKey::Building(_) = key {
        let (terrain, [x, y, z]) = (Terrain::new(files), hint::START);
        for map in MAPS.map(MapId) {
            terrain.probe(Probe::new(map, &[], x, y, Some(z)));
            terrain.landing(map);
        }
    }
});
