//! The index of a map: its tiles or its one building, its horizon and its light.

use phasescope_formats::wdl::Wdl;
use phasescope_mesh::{HorizonTile, MapIndex, TileId};

use super::daylight;
use crate::map_files::MapFiles;
use crate::reader::Reader;

pub(super) fn load(reader: &Reader, id: u32) -> MapIndex {
    let files = MapFiles::new(reader, id);
    let layout = files.layout();
    let is_bare = layout.tiles.is_empty() && layout.global_building.is_none();
    let (light, light_zones) = daylight::of_map(reader, id);
    MapIndex {
        horizon: match layout.global_building {
            None => horizon(reader, &files).unwrap_or_default(),
            Some(_) => Vec::new(),
        },
        tiles: layout.tiles.into_iter().collect(),
        global_building: layout.global_building.map(|site| site.placement),
        why_no_terrain: is_bare.then(|| why_no_terrain(reader, &files, id)),
        light,
        light_zones,
    }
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
    match (maps.get(id), &files.client_stem) {
        (Some(map), Some(stem)) if reader.files.contains(&format!("{stem}.wdt")) => format!(
            "{0}.wdt is loaded, but none of its tiles. Add the {0}_*.adt files, or {server}.",
            map.directory
        ),
        (Some(map), _) => format!(
            "No terrain is loaded for this map. Add the client's Data folder, its extracted \
             World\\Maps\\{}, or {server}.",
            map.directory
        ),
        (None, _) if maps.client.is_some() => format!(
            "Map.dbc has no map {id}, so its client files cannot be found. Add the Map.dbc that \
             has it, or {server}."
        ),
        (None, _) => format!(
            "No terrain is loaded for this map. Add {server}, or the client's Data folder. \
             Extracted client tiles also need Map.dbc."
        ),
    }
}
