//! A terrain tile: the client's where there is one, else the server's bare heights and vmaps.

use phasescope_formats::server_map::ServerMap;
use phasescope_formats::{adt, m2};
use phasescope_mesh::{
    CHUNK_VERTICES, Chunk, ModelPlacement, TILE_CHUNKS, TerrainVertex, Tile, TileId, pack_normal,
};

use super::{PathList, collision, liquid, paint};
use crate::map_files::MapFiles;
use crate::reader::{File, Reader, canonical};
use crate::relief::{ChunkArea, Node, Relief};
use crate::space::{Origin, Site};

const UNTINTED: [u8; 4] = [127; 4];

pub(super) fn load(reader: &Reader, map: u32, id: TileId) -> Option<Tile> {
    let files = MapFiles::new(reader, map);
    let from_client = files.client_tile(id);
    let from_client = from_client.and_then(|root| client_tile(reader, id, &root));
    let file = files.server_tile(id);
    let server = file.as_ref();
    let Some(server) = server.and_then(|file| reader.parse(file, ServerMap::parse)) else {
        return from_client;
    };
    let relief = Relief::of_server(reader, map, &server);
    let Some(mut tile) = from_client else {
        let mut tile = bare_tile(&relief);
        tile.liquids = liquid::on_server_tile(reader, id, &relief, &server);
        collision::add_to_tile(reader, map, id, &mut tile);
        return Some(tile);
    };
    // Borders are drawn where the server changes the player's area.
    for (chunk, area) in tile.chunks.iter_mut().zip(relief.areas) {
        if let ChunkArea::Named(area) = area {
            chunk.area = area;
        }
    }
    Some(tile)
}

fn bare_tile(relief: &Relief) -> Tile {
    let chunks = relief.areas.iter().zip(relief.holes);
    let chunks = chunks.map(|(area, holes)| Chunk {
        area: match *area {
            ChunkArea::Named(area) => area,
            ChunkArea::Unnamed | ChunkArea::Undecodable => 0,
        },
        holes,
        layers: Vec::new(),
    });
    let nodes = (0..TILE_CHUNKS).flat_map(Node::all_of_chunk);
    let vertices = nodes.map(|node| TerrainVertex {
        height: relief.height(node),
        normal: pack_normal(relief.normal(node)),
        colour: UNTINTED,
    });
    Tile {
        chunks: chunks.collect(),
        vertices: vertices.collect(),
        ..Tile::default()
    }
}

fn client_tile(reader: &Reader, id: TileId, root: &File) -> Option<Tile> {
    let terrain = reader.parse(root, adt::Terrain::parse)?;
    let relief = Relief::of_client(&terrain);
    let mut tile = bare_tile(&relief);
    add_stored_shading(&mut tile, &terrain);
    if let Some(patches) = reader.checked(root, terrain.liquids()) {
        tile.liquids = liquid::on_client_tile(reader, id, &relief, &patches);
    }
    if !terrain.is_split() {
        paint::apply(reader, &mut tile, &terrain, root);
        add_objects(reader, &mut tile, root);
        return Some(tile);
    }
    if let Some(file) = reader.required(&adt::textures_path(&root.path)) {
        paint::apply(reader, &mut tile, &terrain, &file);
    }
    if let Some(file) = reader.required(&adt::objects_path(&root.path)) {
        add_objects(reader, &mut tile, &file);
    }
    Some(tile)
}

/// Stored normals know the neighbouring tiles, so they leave no seam.
fn add_stored_shading(tile: &mut Tile, terrain: &adt::Terrain) {
    let vertices = tile.vertices.chunks_mut(CHUNK_VERTICES);
    for (vertices, chunk) in vertices.zip(terrain.chunks()) {
        for (vertex, [x, y, z]) in vertices.iter_mut().zip(chunk.normals.iter()) {
            if z > 0 {
                vertex.normal = [x, y, z, 0];
            }
        }
        for (vertex, [blue, green, red, _]) in vertices.iter_mut().zip(chunk.colours.iter()) {
            vertex.colour = [red, green, blue, UNTINTED[3]];
        }
    }
}

fn add_objects(reader: &Reader, tile: &mut Tile, file: &File) {
    const OWN_SIZE: f32 = 1024.0;
    let Some(objects) = reader.parse(file, adt::Objects::parse) else {
        return;
    };
    let mut models = PathList::default();
    let doodads = objects.models.iter().filter_map(|entry| {
        let scale = f32::from(entry.scale) / OWN_SIZE;
        let placed = Origin::Corner.world_from_object(entry.position, entry.rotation, scale)?;
        let name = &objects.model_paths[entry.model as usize];
        Some(ModelPlacement {
            id: entry.unique_id,
            model: models.number(canonical(&m2::model_path(name))),
            world_from_model: placed,
        })
    });
    tile.doodads = doodads.collect();
    tile.models = models.paths;
    let sites = Site::all_on(&objects).into_iter();
    tile.buildings = sites.map(|site| site.placement).collect();
}
