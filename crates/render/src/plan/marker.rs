//! Symbols that keep their size on the screen. The enums match the constants of marker.wgsl.

use bytemuck::{Pod, Zeroable};
use glam::Vec3;

#[derive(Clone, Copy)]
pub enum Shape {
    Disc,
    Diamond,
    Triangle,
    Square,
    Hexagon,
    Arrow,
    Ring,
}

#[derive(Clone, Copy)]
pub enum Fill {
    Hollow,
    Half,
    Full,
}

#[derive(Clone, Copy)]
pub enum Glyph {
    None,
    Exclamation,
    LetterA,
    LetterB,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Marker {
    /// CSS pixels, and depth.
    pub(super) place: Vec3,
    pub(super) radius: f32,
    /// Radians anticlockwise.
    turn: f32,
    colour: [u8; 4],
    style: [u8; 4],
}

impl Marker {
    pub const ATTRIBUTES: [wgpu::VertexAttribute; 4] =
        wgpu::vertex_attr_array![0 => Float32x4, 1 => Float32, 2 => Unorm8x4, 3 => Uint8x4];

    pub(super) fn new(shape: Shape, place: Vec3, radius: f32, [r, g, b]: [u8; 3]) -> Self {
        Self {
            place,
            radius,
            turn: 0.0,
            colour: [r, g, b, 255],
            style: [shape as u8, Fill::Full as u8, Glyph::None as u8, 0],
        }
    }

    pub(super) fn filled(mut self, fill: Fill, glyph: Glyph) -> Self {
        [self.style[1], self.style[2]] = [fill as u8, glyph as u8];
        self
    }

    pub(super) fn turned(self, turn: f32) -> Self {
        Self { turn, ..self }
    }

    pub(super) fn faded(mut self, opacity: f32) -> Self {
        self.colour[3] = (opacity * 255.0) as u8;
        self
    }

    /// This marker in front of everything, and a ring around it.
    pub(super) fn selected(self) -> [Self; 2] {
        let place = self.place.with_z(0.0);
        let ring = Self::new(Shape::Ring, place, self.radius * 1.3 + 4.0, [255; 3]);
        [Self { place, ..self }.faded(1.0), ring]
    }
}
