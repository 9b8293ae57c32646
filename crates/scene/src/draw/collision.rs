//! A server's collision meshes, as plain shapes where the client's own are not loaded.

use std::collections::HashMap;

use glam::Vec3;
use phasescope_formats::vmap;
use phasescope_mesh::{
    Batch, Bounds, Building, Group, Material, Model, ModelPlacement, Room, Surface, Tile, TileId,
    Vertex, pack_normal,
};

use super::{PathList, liquid};
use crate::reader::Reader;
use crate::relief::finite;
use crate::vmap_files::{Fixture, VmapFiles};

/// The colours of what can be walked on, and of all else.
type Palette = [[u8; 4]; 2];
const OUTSIDE: Palette = [[214, 204, 186, 255], [255, 250, 240, 255]];
const INSIDE: Palette = [[250, 222, 178, 255], [232, 236, 246, 255]];
const DOODAD: Palette = [[214, 196, 160, 255], [200, 186, 160, 255]];
/// A face is brighter the more it is turned this way. The sun would leave all in shade alike.
const KEY_LIGHT: Vec3 = Vec3::new(0.24, 0.13, 0.26);
/// The client lets a player climb 50 degrees.
const WALKABLE: f32 = 0.64;

pub(super) fn add_to_tile(reader: &Reader, map: u32, id: TileId, tile: &mut Tile) {
    let inherited = || {
        let parent = reader.maps().get(map)?.parent_map?;
        let file = VmapFiles::new(reader, parent).tile(id)?;
        (reader.parse(&file, vmap::Tile::parse)?.layout != vmap::Layout::Plain).then_some(file)
    };
    let Some(file) = VmapFiles::new(reader, map).tile(id).or_else(inherited) else {
        return;
    };
    let Some(stored) = reader.parse(&file, vmap::Tile::parse) else {
        return;
    };
    let mut models = PathList::default();
    for fixture in Fixture::all(&stored.placements) {
        // In one layout only the model's file says which it is, but its name nearly always does.
        if fixture.is_doodad || fixture.path.contains(".m2") {
            tile.doodads.push(ModelPlacement {
                id: fixture.id,
                model: models.number(fixture.path.to_string()),
                world_from_model: fixture.world_from_model(),
            });
        } else {
            tile.buildings.push(fixture.as_building());
        }
    }
    tile.models = models.paths;
}

pub(super) fn building(reader: &Reader, path: &str) -> Option<Building> {
    let file = reader.required(path)?;
    let model = reader.parse(&file, vmap::Model::parse)?;
    let group = |stored: &vmap::Group| Group {
        surface: lit(
            surface([stored], if stored.is_outdoors() { 0 } else { 2 }),
            stored.id,
        ),
        liquids: liquid::in_collision_mesh(reader, model.magic, stored),
        room: (!stored.is_outdoors()).then_some(Room {
            ambient: Vec3::ONE,
            fog: None,
        }),
        ..Group::default()
    };
    Some(Building {
        materials: materials([OUTSIDE, INSIDE].as_flattened()),
        groups: model.groups.iter().map(group).collect(),
        ..Building::default()
    })
}

pub(super) fn doodad(reader: &Reader, path: &str) -> Option<Model> {
    let file = reader.required(path)?;
    let model = reader.parse(&file, vmap::Model::parse)?;
    Some(Model {
        surface: surface(&model.groups, 0),
        materials: materials(&DOODAD),
    })
}

/// Bakes a light that shows shape, and tells neighbouring rooms and storeys apart from above.
fn lit(mut surface: Surface, group: i32) -> Surface {
    /// Yards over which a group goes from its darkest to its lightest, at least.
    const STOREY: f32 = 6.0;
    let Bounds { min, max } =
        Bounds::around(surface.vertices.iter().map(|one| one.position.into()));
    let tone = 0.98 + 0.04 * group.rem_euclid(4) as f32;
    for vertex in &mut surface.vertices {
        let [x, y, z, _] = vertex.normal.map(|part| f32::from(part) / 127.0);
        let normal = Vec3::new(x, y, z);
        let rise = (vertex.position[2] - min.z) / (max.z - min.z).max(STOREY);
        let light = tone + 0.22 * rise + normal.dot(KEY_LIGHT);
        let level = (light * 127.5) as u8;
        vertex.light = [level, level, level, 0];
    }
    surface
}

fn materials(colours: &[[u8; 4]]) -> Vec<Material> {
    let material = |&colour| Material {
        colour,
        ..Material::default()
    };
    colours.iter().map(material).collect()
}

/// Flat faces: the floors in material `first`, and the rest in the next.
fn surface<'a>(groups: impl IntoIterator<Item = &'a vmap::Group<'a>>, first: u32) -> Surface {
    let mut surface = Surface::default();
    let mut by_slope = [Vec::new(), Vec::new()];
    for group in groups {
        let mut numbers = HashMap::new();
        for triangle in group.triangles.iter() {
            let position = |index| group.vertices.get(index as usize).unwrap_or_default();
            let corners = triangle.map(|index| Vec3::from(position(index).map(finite)));
            let [a, b, c] = corners;
            let Some(normal) = (b - a).cross(c - a).try_normalize() else {
                continue;
            };
            let slope = usize::from(normal.z < WALKABLE);
            for (index, corner) in triangle.into_iter().zip(corners) {
                let number = numbers
                    .entry((index, pack_normal(normal), slope))
                    .or_insert_with(|| {
                        surface.vertices.push(Vertex::new(corner, normal, [0.0; 2]));
                        surface.vertices.len() as u32 - 1
                    });
                by_slope[slope].push(*number);
            }
        }
    }
    for (material, indices) in (first..).zip(by_slope) {
        let start = surface.indices.len() as u32;
        surface.indices.extend(indices);
        let indices = start..surface.indices.len() as u32;
        if !indices.is_empty() {
            surface.batches.push(Batch { indices, material });
        }
    }
    surface
}
