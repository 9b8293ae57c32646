//! BLP2 textures, uncompressed and with every mip level.

use glam::{Vec2, Vec4, vec2};

use super::bytes::{bgra, bytes};

const HEADER_AND_PALETTE: usize = 148 + 1024;

/// A square texture whose `side` is a power of two. `colour` is given points from 0 to 1, and
/// gives red, green, blue and alpha from 0 to 1.
pub fn blp(side: usize, colour: impl Fn(Vec2) -> Vec4) -> Vec<u8> {
    let centre = |pixel: usize| vec2((pixel % side) as f32, (pixel / side) as f32) + 0.5;
    let pixels = (0..side * side).map(|pixel| colour(centre(pixel) / side as f32));
    let mut pixels: Vec<Vec4> = pixels.collect();
    let (mut offsets, mut sizes) = ([0; 16], [0; 16]);
    let mut levels = Vec::new();
    for level in 0..=side.ilog2() as usize {
        offsets[level] = HEADER_AND_PALETTE + levels.len();
        sizes[level] = 4 * pixels.len();
        let stored = |pixel: &Vec4| bgra(pixel.truncate(), (pixel.w * 255.0 + 0.5) as u8);
        levels.extend(pixels.iter().flat_map(stored));
        pixels = halved(&pixels, side >> level);
    }
    let (uncompressed, alpha_bits, bgra_pixels, has_mips) = (3_u8, 8, 2, 1);
    let format = [uncompressed, alpha_bits, bgra_pixels, has_mips];
    let header = bytes![b"BLP2", 1, format, side, side, offsets, sizes, [0_u32; 256]];
    [header, levels].concat()
}

fn halved(pixels: &[Vec4], side: usize) -> Vec<Vec4> {
    let half = side / 2;
    let average = |pixel: usize| {
        let first = pixel / half * 2 * side + pixel % half * 2;
        let four = [0, 1, side, side + 1].map(|step| pixels[first + step]);
        four.iter().sum::<Vec4>() / 4.0
    };
    (0..half * half).map(average).collect()
}
