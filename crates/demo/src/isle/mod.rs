//! The island: one tile of land amid eight of sea, and the same tile at low tide.

mod cover;
mod land;
mod plan;
mod relief;
mod scenery;
mod shadows;

pub use land::{Tide, height};
pub use plan::area_at;

use std::sync::{Arc, LazyLock};

use crate::art::textures::SAND;
use crate::build::adt::{self, Objects, Paint, Terrain, TerrainVertex, TileId, Water};
use crate::build::{wdl, wdt};
use crate::catalogue::Catalogue;
use crate::tables::{OCEAN, area};
use relief::Relief;

/// It spans 0 to 533 yards on both axes.
const LAND_TILE: TileId = TileId {
    row: 31,
    column: 31,
};
const SEA: Water = Water {
    kind: OCEAN,
    level: 0.0,
};

/// Adds the files of the map in `folder`. Low tide is a terrain swap, and has only the land.
pub fn add_map(files: &mut Catalogue, folder: &str, tide: Tide) {
    let around = (0..9).map(|at| TileId {
        row: 30 + at / 3,
        column: 30 + at % 3,
    });
    let tiles: Vec<_> = around
        .filter(|&tile| tide == Tide::High || tile == LAND_TILE)
        .collect();
    for &tile in &tiles {
        match tile {
            LAND_TILE => add_land(files, &tile.stem(folder), tide),
            _ => add_sea(files, &tile.stem(folder), tile),
        }
    }
    let stem = format!("World/Maps/{folder}/{folder}");
    let listed = tiles.clone();
    files.add(format!("{stem}.wdt"), move || wdt::terrain(&listed));
    files.add(format!("{stem}.wdl"), move || {
        wdl(&tiles, |point| land::height(point, tide))
    });
}

fn add_sea(files: &mut Catalogue, stem: &str, tile: TileId) {
    files.add(format!("{stem}.adt"), move || {
        let floor = TerrainVertex::level(land::SEA_FLOOR);
        adt::root(&flooded(Terrain::sample(tile, area::SEA, |_| floor)))
    });
    files.add(format!("{stem}_tex0.adt"), || {
        adt::tex0(&Paint::plain(SAND.path))
    });
    files.add(format!("{stem}_obj0.adt"), move || {
        adt::obj0(tile, &Objects::default())
    });
}

fn add_land(files: &mut Catalogue, stem: &str, tide: Tide) {
    let survey = Arc::new(LazyLock::new(move || {
        let relief = Relief::survey(LAND_TILE, tide);
        (scenery::place(&relief), relief)
    }));
    let [for_root, for_paint] = [survey.clone(), survey.clone()];
    files.add(format!("{stem}.adt"), move || {
        adt::root(&terrain(&for_root.1, tide))
    });
    files.add(format!("{stem}_tex0.adt"), move || {
        let (scenery, relief) = &**for_paint;
        let mut paint = cover::paint(relief);
        shadows::bake(&mut paint, relief, scenery);
        adt::tex0(&paint)
    });
    files.add(format!("{stem}_obj0.adt"), move || {
        adt::obj0(LAND_TILE, &scenery::objects(&survey.0))
    });
}

fn terrain(relief: &Relief, tide: Tide) -> Terrain {
    let mut terrain = Terrain::sample(LAND_TILE, area::SEA, |point| TerrainVertex {
        height: relief.height(point),
        normal: relief.normal(point),
        tint: cover::tint(relief, point),
    });
    terrain.has_shadows = true;
    for (index, chunk) in terrain.chunks.iter_mut().enumerate() {
        let centre = LAND_TILE.chunk_corner(index) - adt::CHUNK_SIZE / 2.0;
        let has_land = chunk
            .vertices
            .iter()
            .any(|vertex| vertex.height > SEA.level);
        chunk.area = plan::area_at(centre, has_land, tide);
    }
    flooded(terrain)
}

fn flooded(mut terrain: Terrain) -> Terrain {
    for chunk in &mut terrain.chunks {
        let is_wet = chunk
            .vertices
            .iter()
            .any(|vertex| vertex.height < SEA.level + 0.5);
        chunk.water = is_wet.then_some(SEA);
    }
    terrain
}
