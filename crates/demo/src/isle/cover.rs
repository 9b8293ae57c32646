//! What covers the ground: grass, sand, rock, roads and fields.

use glam::{FloatExt, Vec2, Vec3, vec2, vec3};

use super::plan::{self, SQUARE};
use super::relief::Relief;
use crate::art::textures::{COBBLES, GRASS, Picture, ROAD, ROCK, SAND, WHEAT};
use crate::build::adt::{CHUNK_SIZE, ChunkPaint, Layer, MASK_SIDE, Paint, TILE_CHUNKS};
use crate::noise::{ramp, rolling};

/// Lowest first.
static COVERS: [&Picture; 6] = [&GRASS, &WHEAT, &SAND, &ROCK, &ROAD, &COBBLES];
/// A cover fades in over twice this many yards, and its edge strays by as many again.
const FADE: f32 = 0.6;
/// Each chunk is looked at on a grid of so many cells a side, and painted by interpolation.
const CELLS: usize = 16;

/// How many yards, roughly, `point` lies within each of [`COVERS`]; negative outside.
fn depths(relief: &Relief, point: Vec2) -> [f32; 6] {
    let height = relief.height(point);
    if height < -4.0 {
        return [9.0, -9.0, 9.0, -9.0, -9.0, -9.0];
    }
    let wander = rolling(point, 9.0, 2, 53);
    let steepness = 1.0 - relief.normal(point).z;
    let road = 2.1 + 0.5 * wander - plan::distance_to_road(point);
    let from_square = point.distance(SQUARE);
    [
        9.0,
        plan::depth_in_field(point),
        3.0 * (1.9 + 0.5 * wander - height),
        16.0 * (steepness - 0.29 + 0.06 * wander) + 5.0 * ramp(48.0, 68.0, height),
        road.max(16.5 + 2.0 * wander - from_square),
        (14.0 - from_square).max(road.min(36.0 - from_square)),
    ]
}

/// Light and dark patches, too large for a texture to hold.
pub fn tint(relief: &Relief, point: Vec2) -> Vec3 {
    let height = relief.height(point);
    let patches = 0.5 + 0.7 * rolling(point, 34.0, 3, 59);
    let meadow = vec3(0.84, 0.93, 0.94).lerp(vec3(1.12, 1.02, 0.94), patches);
    let strata = rolling(vec2(height, 0.08 * (point.x + point.y)), 3.0, 2, 67);
    let cliff = vec3(1.02, 0.98, 0.93) * (1.0 + 0.16 * strata);
    let land = cliff.lerp(meadow, ramp(0.68, 0.8, relief.normal(point).z));
    let is_paved = ramp(20.0, 14.0, point.distance(SQUARE));
    let wet_sand = 1.0 - 0.14 * ramp(0.8, 0.1, height.abs());
    Vec3::ONE.lerp(land, ramp(1.5, 3.5, height) * (1.0 - is_paved)) * wet_sand
}

pub fn paint(relief: &Relief) -> Paint {
    let chunks = (0..TILE_CHUNKS).map(|index| paint_chunk(relief, relief.tile.chunk_corner(index)));
    Paint {
        textures: COVERS.iter().map(|cover| cover.path.to_owned()).collect(),
        chunks: chunks.collect(),
    }
}

fn paint_chunk(relief: &Relief, corner: Vec2) -> ChunkPaint {
    const NODES: usize = CELLS + 1;
    let point = |cells: Vec2| corner - cells * (CHUNK_SIZE / CELLS as f32);
    let nodes = (0..NODES * NODES).map(|at| vec2((at / NODES) as f32, (at % NODES) as f32));
    let grid: Vec<_> = nodes.map(|node| depths(relief, point(node))).collect();
    let (base, covers) = choose_covers(&grid);
    let layer = |&texture: &usize| Layer {
        texture,
        shares: vec![0; MASK_SIDE * MASK_SIDE],
    };
    let mut layers: Vec<Layer> = covers.iter().map(layer).collect();
    for pixel in (0..MASK_SIDE * MASK_SIDE).filter(|_| !covers.is_empty()) {
        let pixels = vec2((pixel / MASK_SIDE) as f32, (pixel % MASK_SIDE) as f32) + 0.5;
        let cells = pixels * (CELLS as f32 / MASK_SIDE as f32);
        let (node, within) = (cells.x as usize * NODES + cells.y as usize, cells.fract());
        let mut uncovered = 255.0;
        for layer in layers.iter_mut().rev() {
            let along = |node: usize| {
                grid[node][layer.texture].lerp(grid[node + 1][layer.texture], within.y)
            };
            let mut depth = along(node).lerp(along(node + NODES), within.x);
            if depth.abs() < 2.0 * FADE {
                depth += FADE * rolling(point(cells), 1.1, 1, 61);
            }
            let share = uncovered * ramp(-FADE, FADE, depth);
            layer.shares[pixel] = share as u8;
            uncovered -= share;
        }
    }
    ChunkPaint {
        base,
        layers,
        shadow: None,
    }
}

/// The highest cover that fills a chunk, and the three above it that show the most.
fn choose_covers(grid: &[[f32; 6]]) -> (usize, Vec<usize>) {
    let count_deeper =
        |cover: usize, depth: f32| grid.iter().filter(|node| node[cover] > depth).count();
    let base = (0..COVERS.len()).rfind(|&cover| count_deeper(cover, FADE) == grid.len());
    let base = base.unwrap_or(0);
    let mut covers: Vec<usize> = (base + 1..COVERS.len()).collect();
    covers.retain(|&cover| count_deeper(cover, -1.5 * FADE) > 0);
    covers.sort_by_key(|&cover| grid.len() - count_deeper(cover, -FADE));
    covers.truncate(3);
    covers.sort_unstable();
    (base, covers)
}
