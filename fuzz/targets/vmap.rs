//! A server's vmaps: each reader, then the ground and the meshes of a folder that holds the file.

#![no_main]

use std::sync::Arc;

use phasescope_core::{Ground, MapId, Probe, Rules};
use phasescope_files::{Source, Vfs};
use phasescope_fuzz::named;
use phasescope_fuzz::vmaps::{self, FILES, MAP, MODEL, POINT};
use phasescope_mesh::AssetKey;
use phasescope_scene::{Scene, Terrain};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let Some((name, bytes)) = named(FILES, input) else {
        return;
    };
    if phasescope_formats::check(name, bytes)
        .expect("the name is of a known format")
        .is_err()
    {
        return;
    }
    let sound = FILES.iter().zip(&*vmaps::SOUND);
    let sources = sound.map(|(&other, sound)| {
        Source::from_bytes(other, if other == name { bytes } else { sound }.to_vec())
    });
    let files = Arc::new(Vfs::mount(&sources.collect::<Vec<_>>()));
    let (terrain, [x, y, z]) = (Terrain::new(files.clone()), POINT);
    for &rules in Rules::ALL {
        // The second point is on a place that has no tile, where the tree is asked.
        for (x, z) in [(x, Some(z)), (x, None), (-x, Some(z))] {
            terrain.read(Probe::new(MapId(MAP), &[], x, y, z).under(rules));
        }
    }
    terrain.landing(MapId(MAP));
    let (scene, path) = (Scene::new(files), format!("vmaps/{MODEL}"));
    for key in [
        AssetKey::Map(MAP),
        AssetKey::Building(path.clone()),
        AssetKey::Model(path),
    ] {
        scene.load(&key).to_bytes();
    }
});
