//! The shadows that the scenery casts on the ground, from a sun in the north-west.

use glam::{Vec2, Vec3, vec2};

use super::relief::Relief;
use super::scenery::Scenery;
use crate::build::adt::{MASK_SIDE, Paint, TILE_SIZE};

const SIDE: usize = 16 * MASK_SIDE;
/// How far the shadow of a point lies from its foot, for each yard of its height.
const SLANT: Vec2 = vec2(-0.56, -0.56);

pub fn bake(paint: &mut Paint, relief: &Relief, scenery: &Scenery) {
    let mut dark = vec![false; SIDE * SIDE];
    let corner = relief.tile.corner();
    for (asset, placement) in scenery {
        let world_from_own = placement.world_from_own();
        let ground = relief.height(placement.position.truncate());
        let cast = |own: Vec3| {
            let point = world_from_own.transform_point3(own);
            let shadow = point.truncate() + SLANT * (point.z - ground).max(0.0);
            (corner - shadow) * (SIDE as f32 / TILE_SIZE)
        };
        for part in &asset.mesh.parts {
            for triangle in part.indices.as_chunks::<3>().0 {
                let vertices = triangle.map(|index| &part.vertices[usize::from(index)]);
                fill(&mut dark, vertices.map(|vertex| cast(vertex.position)));
            }
        }
    }
    for (index, chunk) in paint.chunks.iter_mut().enumerate() {
        let rows = dark
            .chunks(SIDE)
            .skip(index / 16 * MASK_SIDE)
            .take(MASK_SIDE);
        let rows = rows.flat_map(|row| &row[index % 16 * MASK_SIDE..][..MASK_SIDE]);
        chunk.shadow = Some(rows.copied().collect());
    }
}

/// Darkens the pixels under a triangle that faces the sun. Its solid's other side adds nothing.
fn fill(dark: &mut [bool], [a, b, c]: [Vec2; 3]) {
    if (b - a).perp_dot(c - a) <= 0.0 {
        return;
    }
    let pixel = |point: Vec2| {
        point
            .to_array()
            .map(|part| ((part + 0.5) as usize).min(SIDE))
    };
    let ([top, left], [bottom, right]) = (pixel(a.min(b).min(c)), pixel(a.max(b).max(c)));
    for row in top..bottom {
        for column in left..right {
            let centre = vec2(row as f32, column as f32) + 0.5;
            let is_left_of = |from: Vec2, to: Vec2| (to - from).perp_dot(centre - from) >= 0.0;
            dark[row * SIDE + column] |= is_left_of(a, b) && is_left_of(b, c) && is_left_of(c, a);
        }
    }
}
