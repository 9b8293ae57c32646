//! Textures of ground and masonry, painted from noise. All of them tile.

use glam::{Vec2, Vec3, Vec4, ivec2, vec2};

use super::rgb;
use crate::build::blp;
use crate::noise::{grain, ramp, random, stones};

pub struct Picture {
    pub path: &'static str,
    /// The length of its side on a building.
    pub yards: f32,
    colour: fn(Vec2) -> Vec4,
}

impl Picture {
    pub fn to_blp(&self) -> Vec<u8> {
        blp(128, self.colour)
    }
}

macro_rules! pictures {
    ($($name:ident = $path:literal, $yards:literal, $colour:expr;)*) => {
        $(pub static $name: Picture = Picture { path: $path, yards: $yards, colour: $colour };)*
        pub static ALL: &[&Picture] = &[$(&$name),*];
    };
}

pictures! {
    GRASS = "Tileset/Larkspur/Grass.blp", 4.0, grass;
    WHEAT = "Tileset/Larkspur/Wheat.blp", 4.0, wheat;
    ROCK = "Tileset/Larkspur/Rock.blp", 6.0, rock;
    SAND = "Tileset/Larkspur/Sand.blp", 4.0, |uv| earth(uv, 0xD0C29C, 0xDED2B0);
    ROAD = "Tileset/Larkspur/Road.blp", 4.0, |uv| earth(uv, 0xA08C6C, 0xB8A482);
    COBBLES = "Tileset/Larkspur/Cobbles.blp", 4.0, |uv| paving(uv, 7, 0xA39A8A, 0xC4BAA6);
    PLASTER = "Textures/Larkspur/Plaster.blp", 4.0, |uv| earth(uv, 0xEBE0C6, 0xF7F0DE);
    MASONRY = "Textures/Larkspur/Masonry.blp", 4.0, |uv| courses(uv, [4, 8], 0x94918A, 0xB5AFA2);
    PLANKS = "Textures/Larkspur/Planks.blp", 4.0, |uv| courses(uv, [1, 8], 0x96704A, 0xB88E5E);
    RED_TILES = "Textures/Larkspur/RedTiles.blp", 4.0, |uv| shingles(uv, 0xA84C3A, 0xC4684A);
    SLATES = "Textures/Larkspur/Slates.blp", 4.0, |uv| shingles(uv, 0x41678F, 0x5B87AE);
    THATCH = "Textures/Larkspur/Thatch.blp", 4.0, thatch;
    CRYPT_WALL = "Textures/Larkspur/CryptWall.blp", 6.0, |uv| courses(uv, [4, 8], 0x7E8482, 0xA3A59A);
    FLAGSTONES = "Textures/Larkspur/Flagstones.blp", 8.0, |uv| paving(uv, 5, 0x8B877C, 0xADA694);
    PORTAL = "Textures/Larkspur/Portal.blp", 6.0, portal;
}

/// From `dark` at -1 to `light` at 1.
fn between(dark: u32, light: u32, tone: f32) -> Vec3 {
    rgb(dark).lerp(rgb(light), 0.5 + 0.5 * tone)
}

fn grass(uv: Vec2) -> Vec4 {
    let tone = 0.5 * grain(uv, [8, 8], 2, 1) + 0.7 * grain(uv, [64, 32], 1, 2);
    between(0x5C8C44, 0x78A250, tone).extend(1.0)
}

fn wheat(uv: Vec2) -> Vec4 {
    let furrow = 4.0 * ((uv.y * 2.0).fract() - 0.5).abs() - 1.0;
    between(
        0xB09650,
        0xD2BC70,
        0.7 * furrow + 0.6 * grain(uv, [64, 32], 1, 3),
    )
    .extend(1.0)
}

fn rock(uv: Vec2) -> Vec4 {
    between(0x8A8A88, 0xA09E98, grain(uv, [16, 16], 3, 7)).extend(1.0)
}

fn earth(uv: Vec2, dark: u32, light: u32) -> Vec4 {
    let tone = 0.6 * grain(uv, [8, 8], 2, 10) + 0.5 * grain(uv, [64, 64], 1, 12);
    between(dark, light, tone).extend(1.0)
}

fn paving(uv: Vec2, across: i32, dark: u32, light: u32) -> Vec4 {
    let (stone, edge) = stones(uv, across, 13);
    let colour = between(
        dark,
        light,
        2.0 * stone - 1.0 + 0.4 * grain(uv, [32, 32], 1, 16),
    );
    (colour * (0.68 + 0.32 * ramp(0.0, 0.16, edge))).extend(1.0)
}

/// Rows of pieces, each row shifted by half a piece: a value from -1 to 1 for the piece at `uv`,
/// and the place within it.
fn bond(uv: Vec2, [across, down]: [i32; 2]) -> (f32, Vec2) {
    let row = (uv.y * down as f32) as i32;
    let point = uv * ivec2(across, down).as_vec2() + vec2(0.5 * (row % 2) as f32, 0.0);
    let piece = ivec2(point.x as i32 % across, row);
    (2.0 * random(piece, 17) - 1.0, point.fract())
}

fn courses(uv: Vec2, pieces: [i32; 2], dark: u32, light: u32) -> Vec4 {
    let (piece, within) = bond(uv, pieces);
    let to_joint = within.min(1.0 - within) / Vec2::from(pieces.map(|count| count as f32));
    let colour = between(dark, light, piece + 0.6 * grain(uv, [8, 32], 2, 18));
    (colour * (0.62 + 0.38 * ramp(0.0, 0.014, to_joint.min_element()))).extend(1.0)
}

fn shingles(uv: Vec2, dark: u32, light: u32) -> Vec4 {
    let (tile, within) = bond(uv, [8, 6]);
    let overlap = 0.66 + 0.34 * ramp(0.0, 0.45, within.y);
    let gap = 0.8 + 0.2 * ramp(0.0, 0.12, within.x.min(1.0 - within.x));
    (between(dark, light, tile) * overlap * gap).extend(1.0)
}

fn thatch(uv: Vec2) -> Vec4 {
    let straw = grain(uv, [64, 4], 2, 20);
    let layer = 0.78 + 0.22 * ramp(0.0, 0.5, (uv.y * 3.0 + 0.08 * straw).rem_euclid(1.0));
    (between(0xBE9A52, 0xE4C478, straw) * layer).extend(1.0)
}

fn portal(uv: Vec2) -> Vec4 {
    let veins = 1.0 - ramp(0.0, 0.3, grain(uv, [4, 4], 3, 22).abs());
    between(0x2F7FE0, 0xB4F4FF, 2.0 * veins - 1.0).extend(0.72 + 0.25 * veins)
}
