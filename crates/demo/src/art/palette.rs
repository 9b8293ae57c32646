//! The one texture of all models: a column for each colour, lit at the top and shaded below.

use glam::{Vec2, Vec3, Vec4, vec2, vec3};

use super::rgb;

pub const PATH: &str = "World/Larkspur/Palette.blp";
pub const SIDE: usize = 128;
const COLUMNS: usize = 8;
const ROWS: usize = 4;

/// A colour of the palette.
#[derive(Clone, Copy, PartialEq)]
pub struct Swatch(usize);

macro_rules! swatches {
    ($($name:ident = $hex:literal,)*) => {
        #[allow(non_camel_case_types, clippy::upper_case_acronyms)]
        enum Place { $($name),* }
        $(pub const $name: Swatch = Swatch(Place::$name as usize);)*
        const COLOURS: &[u32] = &[$($hex),*];
    };
}

swatches! {
    LEAF = 0x62A03C,
    LIME = 0x8DB842,
    NEEDLES = 0x37774C,
    BLOSSOM = 0xF2A9C4,
    AMBER = 0xE59A32,
    BARK = 0x6E4C34,
    WOOD = 0xAD7F4E,
    STONE = 0x98968F,
    VIOLET = 0x8574E0,
    STRAW = 0xE3C163,
    LINEN = 0xF3ECDC,
    RED = 0xC23F35,
    BLUE = 0x3C72B8,
    IRON = 0x4A4E58,
    SOOT = 0x2C2826,
    FACE = 0xEDB58D,
    FLAME = 0xFF8A24,
    GLOW = 0xFFE08A,
    GHOST = 0x9FF0F2,
}

impl Swatch {
    /// Where it is in the palette, from 0 for deep shade to 1 for full light.
    pub fn uv(self, light: f32) -> Vec2 {
        let (column, row) = (self.0 % COLUMNS, self.0 / COLUMNS);
        // Kept clear of the neighbours, which smaller copies of the texture blend in.
        let down = 0.75 - 0.5 * light.clamp(0.0, 1.0);
        vec2(
            (column as f32 + 0.5) / COLUMNS as f32,
            (row as f32 + down) / ROWS as f32,
        )
    }
}

pub fn colour(uv: Vec2) -> Vec4 {
    let place = (uv.y * ROWS as f32) as usize * COLUMNS + (uv.x * COLUMNS as f32) as usize;
    shaded(COLOURS.get(place).copied().unwrap_or(0x80_8080), uv)
}

/// A texture that has the palette's shading and only one colour, as a creature's skin does.
pub fn shaded(hex: u32, uv: Vec2) -> Vec4 {
    let light = (1.5 - 2.0 * (uv.y * ROWS as f32).fract()).clamp(0.0, 1.0);
    let tone = Vec3::lerp(vec3(0.66, 0.7, 0.78), vec3(1.1, 1.08, 0.98), light);
    (rgb(hex) * tone).extend(1.0)
}
