use std::sync::Arc;

use phasescope_core::{Footing, Ground, MapId, Probe};
use phasescope_files::{Source, Vfs};
use phasescope_mesh::{Asset, AssetKey, Bounds, Building, MapIndex, Model, Surface, Tile, TileId};
use phasescope_scene::{Scene, Terrain};

pub const GILNEAS: &str = "gilneas-bg-3.3.5a-port";

/// Folders of the corpus's client files, unless there is no corpus.
pub fn corpus(folders: &[&str]) -> Option<Arc<Vfs>> {
    let root = testkit::corpus("client")?;
    let open = |folder: &&str| Source::open(&root.join(folder)).unwrap();
    let sources: Vec<_> = folders.iter().flat_map(open).collect();
    Some(Arc::new(Vfs::mount(&sources)))
}

pub fn probe(terrain: &Terrain, map: u32, [x, y]: [f32; 2], z: Option<f32>) -> Footing {
    terrain.probe(Probe::new(MapId(map), &[], x, y, z))
}

#[track_caller]
pub fn assert_floor(footing: Footing, z: f32, area: u32) {
    let is_near = footing
        .height()
        .is_some_and(|found| (found - z).abs() < 0.02);
    let found_area = footing.area().map_or(0, |area| area.0);
    assert!(
        is_near && found_area == area,
        "{footing:?} is not at {z} in {area}"
    );
}

macro_rules! loaders {
    ($($name:ident -> $variant:ident $asset:ty;)*) => {$(
        #[track_caller]
        pub fn $name(scene: &Scene, key: AssetKey) -> $asset {
            let loaded = scene.load(&key);
            match loaded.asset {
                Some(Asset::$variant(asset)) => asset,
                _ => panic!("{key:?} did not load: {:?}", loaded.notes),
            }
        }
    )*};
}

loaders! {
    map -> Map MapIndex;
    tile -> Tile Tile;
    building -> Building Building;
    model -> Model Model;
}

pub fn tile_key(map: u32, row: u8, column: u8) -> AssetKey {
    let tile = TileId { row, column };
    AssetKey::Tile { map, tile }
}

pub fn bounds(surface: &Surface) -> Bounds {
    Bounds::around(surface.vertices.iter().map(|vertex| vertex.position.into()))
}
