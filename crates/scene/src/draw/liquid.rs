//! Liquid surfaces, from the grids of client tiles, server tiles and buildings.

use std::collections::BTreeMap;

use glam::Vec2;
use phasescope_formats::server_map::ServerMap;
use phasescope_formats::{self as formats, adt, vmap, wmo};
use phasescope_mesh::{Liquid, LiquidKind, LiquidVertex, TILE_CHUNKS, TileId};

use crate::reader::Reader;
use crate::relief::{CELL_SIZE, Node, Relief, finite, first_cell};

/// Deeper liquid looks the same.
const OPAQUE_DEPTH: f32 = 40.0;
/// Buildings do not say how deep theirs is.
const POOL_DEPTH: f32 = 4.0;

pub(super) fn on_client_tile(
    reader: &Reader,
    tile: TileId,
    relief: &Relief,
    patches: &[adt::LiquidPatch],
) -> Vec<Liquid> {
    let mut surfaces = Surfaces::default();
    for patch in patches {
        let chunk = first_cell(patch.chunk);
        let first = [0, 1].map(|axis| chunk[axis] + usize::from(patch.first[axis]));
        surfaces.add_grid(
            kind(reader, patch.liquid),
            patch.size.map(usize::from),
            |row, column| patch.is_wet(row as u8, column as u8),
            |row, column| {
                let level = patch.height(row as u8, column as u8);
                over_terrain(tile, relief, first[0] + row, first[1] + column, level)
            },
        );
    }
    surfaces.finish()
}

/// A server keeps one level for each cell, and floods dry land wherever that saves it space.
pub(super) fn on_server_tile(
    reader: &Reader,
    tile: TileId,
    relief: &Relief,
    server: &ServerMap,
) -> Vec<Liquid> {
    let Some(liquids) = server.liquids() else {
        return Vec::new();
    };
    let mut surfaces = Surfaces::default();
    for [first_row, first_column] in (0..TILE_CHUNKS).map(first_cell) {
        let cell = |row: usize, column: usize| liquids.at(first_row + row, first_column + column);
        let Some((liquid, _)) = (0..64).find_map(|index| cell(index / 8, index % 8)) else {
            continue;
        };
        let is_wet = |row, column| {
            let lowest = relief.lowest_in_cell(first_row + row, first_column + column);
            cell(row, column).is_some_and(|(_, level)| level > lowest)
        };
        let corner = |row, column| {
            let (row, column) = (first_row + row, first_column + column);
            let mut around = [(0, 0), (0, 1), (1, 0), (1, 1)].into_iter();
            let wet = around.find_map(|(up, left)| {
                liquids.at(
                    usize::checked_sub(row, up)?,
                    usize::checked_sub(column, left)?,
                )
            });
            over_terrain(
                tile,
                relief,
                row,
                column,
                wet.map_or(0.0, |(_, level)| level),
            )
        };
        surfaces.add_grid(kind(reader, liquid), [8, 8], is_wet, corner);
    }
    surfaces.finish()
}

pub(super) fn in_group(reader: &Reader, root: &wmo::Root, group: &wmo::Group) -> Vec<Liquid> {
    let mut surfaces = Surfaces::default();
    if let Some(grid) = group.liquid {
        let corner = |x, y| in_pool(grid.origin, [x, y], grid.height(x, y));
        let kind = kind(reader, group.liquid_kind(&root.header));
        surfaces.add_grid(kind, grid.size, |x, y| grid.is_wet(x, y), corner);
    }
    surfaces.finish()
}

pub(super) fn in_collision_mesh(reader: &Reader, magic: &str, group: &vmap::Group) -> Vec<Liquid> {
    let mut surfaces = Surfaces::default();
    if let Some(grid) = group.liquid {
        // The oldest extractors number the four kinds from 0.
        let id = grid.kind.saturating_add(u32::from(magic == "VMAP_3.0"));
        let corner = |x, y| in_pool(grid.origin, [x, y], grid.height(x, y));
        let kind = kind(reader, formats::Liquid::Type(id));
        surfaces.add_grid(kind, grid.size, |x, y| grid.is_wet(x, y), corner);
    }
    surfaces.finish()
}

fn in_pool(origin: [f32; 2], [x, y]: [usize; 2], level: Option<f32>) -> LiquidVertex {
    let place = Vec2::from(origin.map(finite)) + Vec2::new(x as f32, y as f32) * CELL_SIZE;
    LiquidVertex {
        position: [place.x, place.y, level.map_or(0.0, finite)],
        depth: POOL_DEPTH,
    }
}

fn over_terrain(
    tile: TileId,
    relief: &Relief,
    row: usize,
    column: usize,
    level: f32,
) -> LiquidVertex {
    let place = tile.corner() - Vec2::new(row as f32, column as f32) * CELL_SIZE;
    let level = finite(level);
    LiquidVertex {
        position: [place.x, place.y, level],
        depth: (level - relief.height(Node::Corner(row, column))).min(OPAQUE_DEPTH),
    }
}

fn kind(reader: &Reader, liquid: formats::Liquid) -> LiquidKind {
    use LiquidKind::{Magma, Ocean, Slime, Water};
    match liquid {
        formats::Liquid::Ocean => Ocean,
        formats::Liquid::Magma => Magma,
        formats::Liquid::Slime => Slime,
        formats::Liquid::Type(id) => {
            // Without the table, the first twenty ids go round the four kinds.
            let by_id = (1..=20).contains(&id).then(|| (id - 1) % 4);
            let listed = reader.liquids().get(id).and_then(|row| row.sound_bank);
            match listed.or(by_id) {
                Some(1) => Ocean,
                Some(2) => Magma,
                Some(3) => Slime,
                _ => Water,
            }
        }
        _ => Water,
    }
}

/// One mesh for each kind of liquid.
#[derive(Default)]
struct Surfaces(BTreeMap<LiquidKind, Liquid>);

impl Surfaces {
    fn add_grid(
        &mut self,
        kind: LiquidKind,
        [rows, columns]: [usize; 2],
        is_wet: impl Fn(usize, usize) -> bool,
        corner: impl Fn(usize, usize) -> LiquidVertex,
    ) {
        let cells = (0..rows * columns).map(|cell| (cell / columns, cell % columns));
        let wet: Vec<_> = cells.filter(|&(row, column)| is_wet(row, column)).collect();
        if wet.is_empty() {
            return;
        }
        let width = columns + 1;
        let corners: Vec<_> = (0..(rows + 1) * width)
            .map(|index| corner(index / width, index % width))
            .collect();
        let look = |vertex: &LiquidVertex| (vertex.position[2], vertex.depth);
        let is_uniform = wet.len() == rows * columns
            && corners.iter().all(|each| look(each) == look(&corners[0]));
        // The open sea, which is most of all liquid, needs only two triangles to a chunk.
        let (quads, down, right) = match is_uniform {
            true => (&wet[..1], rows * width, columns),
            false => (&wet[..], width, 1),
        };

        let surface = self.0.entry(kind).or_insert_with(|| Liquid {
            kind,
            vertices: Vec::new(),
            indices: Vec::new(),
        });
        let mut numbers = vec![None; corners.len()];
        for (row, column) in quads {
            for offset in [0, down, down + right, 0, down + right, right] {
                let index = row * width + column + offset;
                let number = numbers[index].get_or_insert_with(|| {
                    surface.vertices.push(corners[index]);
                    surface.vertices.len() as u32 - 1
                });
                surface.indices.push(*number);
            }
        }
    }

    fn finish(self) -> Vec<Liquid> {
        self.0.into_values().collect()
    }
}
