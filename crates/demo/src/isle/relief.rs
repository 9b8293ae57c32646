//! A tile's heights, worked out once at the spacing of its vertices.

use glam::{FloatExt, Vec2, Vec3, vec2, vec3};

use super::land::{self, Tide};
use crate::build::adt::{TILE_SIZE, TileId};

const SIDE: usize = 257;
const SPACING: f32 = TILE_SIZE / (SIDE - 1) as f32;

pub struct Relief {
    pub tile: TileId,
    heights: Vec<f32>,
}

impl Relief {
    pub fn survey(tile: TileId, tide: Tide) -> Self {
        let point =
            |at: usize| tile.corner() - vec2((at / SIDE) as f32, (at % SIDE) as f32) * SPACING;
        let heights = (0..SIDE * SIDE).map(|at| land::height(point(at), tide));
        let heights = heights.collect();
        Self { tile, heights }
    }

    pub fn height(&self, point: Vec2) -> f32 {
        let last = Vec2::splat((SIDE - 1) as f32 - 0.001);
        let steps = ((self.tile.corner() - point) / SPACING).clamp(Vec2::ZERO, last);
        let (row, column) = (steps.x as usize, steps.y as usize);
        let [near, far] = [row, row + 1].map(|row| {
            let pair = &self.heights[row * SIDE + column..];
            pair[0].lerp(pair[1], steps.y - column as f32)
        });
        near.lerp(far, steps.x - row as f32)
    }

    pub fn normal(&self, point: Vec2) -> Vec3 {
        let fall =
            |way: Vec2| self.height(point - way * SPACING) - self.height(point + way * SPACING);
        vec3(fall(Vec2::X), fall(Vec2::Y), 2.0 * SPACING).normalize()
    }
}
