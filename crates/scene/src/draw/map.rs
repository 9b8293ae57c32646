//! The index of a map: its tiles or its one building, its horizon and its light.

use phasescope_formats::wdl::Wdl;
use phasescope_mesh::{HorizonTile, MapIndex, TileId};

use super::daylight;
use crate::map_files::{Layout, MapFiles};
use crate::reader::Reader;
use crate::vmap_files::is_vmap;

pub(super) fn load(reader: &Reader, id: u32) -> MapIndex {
    let files = MapFiles::new(reader, id);
    let (light, light_zones) = daylight::of_map(reader, id);
    let mut index = MapIndex {
        light,
        light_zones,
        ..MapIndex::default()
    };
    match files.layout() {
        Layout::Tiles(tiles) => {
            index.tiles = tiles.into_iter().collect();
            index.horizon = horizon(reader, &files).unwrap_or_default();
        }
        Layout::Building(site) => index.global_building = Some(site.placement),
        Layout::CollisionMesh(fixture) => index.global_building = Some(fixture.as_building()),
        Layout::MissingBuilding(path) => {
            reader.note(&path, "not found");
            let groups = if is_vmap(&path) {
                ""
            } else {
                " and its group files"
            };
            index.why_no_terrain = Some(format!(
                "This map is one building, which is not loaded. Add {path}{groups}, or the \
                 client's Data folder."
            ));
        }
        Layout::Nothing => index.why_no_terrain = Some(why_no_terrain(reader, &files, id)),
    }
    index
}

fn horizon(reader: &Reader, files: &MapFiles) -> Option<Vec<HorizonTile>> {
    let file = files.client_file("wdl")?;
    let coarse = reader.parse(&file, Wdl::parse)?;
    let tiles = coarse.tiles().iter().map(|tile| HorizonTile {
        tile: TileId {
            row: tile.row,
            column: tile.column,
        },
        heights: tile.heights.iter().collect(),
    });
    Some(tiles.collect())
}

fn why_no_terrain(reader: &Reader, files: &MapFiles, id: u32) -> String {
    let server = format!("your server's maps folder ({id:03}*.map)");
    let maps = reader.maps();
    match maps.get(id) {
        Some(map) if files.has_index() => format!(
            "{0}.wdt is loaded, but none of its tiles. Add the {0}_*.adt files, or {server}.",
            map.directory
        ),
        Some(map) => format!(
            "No terrain is loaded for this map. Add the client's Data folder, its extracted \
             World\\Maps\\{}, or {server}.",
            map.directory
        ),
        None if maps.client.is_some() => format!(
            "Map.dbc has no map {id}, so its client files cannot be found. Add the Map.dbc that \
             has it, or {server}."
        ),
        None => format!(
            "No terrain is loaded for this map. Add {server}, or the client's Data folder. \
             Extracted client tiles also need Map.dbc."
        ),
    }
}
