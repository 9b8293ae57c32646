//! Seeded noise. It uses only exact arithmetic, so that every platform makes the same island.

use glam::{IVec2, Vec2, ivec2};

/// Smooth noise repeats after this many cells, unless it is asked to repeat sooner.
const ENDLESS: IVec2 = IVec2::splat(1 << 16);

/// A value from 0 to 1 for each cell of a grid.
pub fn random(cell: IVec2, seed: u32) -> f32 {
    let [x, y] = cell.to_array().map(i32::cast_unsigned);
    let mut bits = x.wrapping_mul(0x9E37_79B1) ^ y.wrapping_mul(0x85EB_CA77);
    bits = (bits ^ bits >> 15).wrapping_add(seed.wrapping_mul(0x27D4_EB2F));
    bits = bits.wrapping_mul(0x2C1B_3C6D);
    bits = (bits ^ bits >> 13).wrapping_mul(0x297A_2D39);
    (bits >> 8) as f32 / (1 << 24) as f32
}

/// From 0 at `from` to 1 at `to`, eased at both ends.
pub fn ramp(from: f32, to: f32, value: f32) -> f32 {
    let share = ((value - from) / (to - from)).clamp(0.0, 1.0);
    share * share * (3.0 - 2.0 * share)
}

/// From -1 to 1, repeating after `period` cells, which are powers of two.
fn smooth(point: Vec2, period: IVec2, seed: u32) -> f32 {
    let cell = point.floor();
    let within = point - cell;
    let eased = within * within * (3.0 - 2.0 * within);
    let corner = |x, y| random((cell.as_ivec2() + ivec2(x, y)) & (period - 1), seed);
    let mix = |a: f32, b: f32, share: f32| a + (b - a) * share;
    let [near, far] = [0, 1].map(|y| mix(corner(0, y), corner(1, y), eased.x));
    2.0 * mix(near, far, eased.y) - 1.0
}

fn layered(point: Vec2, period: IVec2, octaves: u32, seed: u32) -> f32 {
    let octave = |level: u32| {
        let scale = (1 << level) as f32;
        smooth(point * scale, period << level, seed + level) / scale
    };
    (0..octaves).map(octave).sum::<f32>() / 1.5
}

/// About -1 to 1, with features `size` yards across and finer ones for each further octave.
pub fn rolling(point: Vec2, size: f32, octaves: u32, seed: u32) -> f32 {
    layered(point / size, ENDLESS, octaves, seed)
}

/// About -1 to 1 over a texture that tiles, with so many features across and down.
pub fn grain(uv: Vec2, features: [i32; 2], octaves: u32, seed: u32) -> f32 {
    let period = IVec2::from(features);
    layered(uv * period.as_vec2(), period, octaves, seed)
}

/// Irregular stones on a texture that tiles: a value from 0 to 1 for the stone at `uv`, and how
/// far that is from its edge, in stones.
pub fn stones(uv: Vec2, across: i32, seed: u32) -> (f32, f32) {
    let point = uv * across as f32;
    let (mut nearest, mut second, mut tone) = (f32::MAX, f32::MAX, 0.0);
    for step in 0..9 {
        let cell = point.as_ivec2() + ivec2(step / 3 - 1, step % 3 - 1);
        let [x, y, own] =
            [0, 1, 2].map(|n| random(cell.rem_euclid(IVec2::splat(across)), seed + n));
        let distance = point.distance(cell.as_vec2() + 0.15 + 0.7 * Vec2::new(x, y));
        second = second.min(distance.max(nearest));
        if distance < nearest {
            (nearest, tone) = (distance, own);
        }
    }
    (tone, second - nearest)
}
