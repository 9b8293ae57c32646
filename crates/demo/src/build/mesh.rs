//! Textured triangles, from which both models and buildings are written.

use glam::{Vec2, Vec3};

#[derive(Clone, Copy, PartialEq)]
pub enum Texture {
    File(&'static str),
    /// In a model, the first skin of the creature's display.
    Skin,
}

/// Numbered as both formats number them.
#[derive(Clone, Copy, PartialEq)]
pub enum Blend {
    Opaque = 0,
    AlphaKey = 1,
    Alpha = 2,
}

#[derive(Clone, Copy, PartialEq)]
pub struct Material {
    pub texture: Texture,
    pub blend: Blend,
    pub is_unlit: bool,
}

impl Material {
    pub const fn opaque(texture: Texture) -> Self {
        Self {
            texture,
            blend: Blend::Opaque,
            is_unlit: false,
        }
    }
}

#[derive(Clone, Copy)]
pub struct Vertex {
    pub position: Vec3,
    pub normal: Vec3,
    pub uv: Vec2,
}

/// The triangles of one material. Their corners run anticlockwise, seen from the front.
#[derive(Clone)]
pub struct Part {
    pub material: Material,
    pub vertices: Vec<Vertex>,
    pub indices: Vec<u16>,
}

/// At most 65,535 vertices and as many indices.
#[derive(Clone, Default)]
pub struct Mesh {
    pub parts: Vec<Part>,
}

impl Mesh {
    /// Adds a convex polygon.
    pub fn add(&mut self, material: Material, corners: impl IntoIterator<Item = Vertex>) {
        let known = self.parts.iter().position(|part| part.material == material);
        let index = known.unwrap_or_else(|| {
            self.parts.push(Part {
                material,
                vertices: Vec::new(),
                indices: Vec::new(),
            });
            self.parts.len() - 1
        });
        let part = &mut self.parts[index];
        let first = part.vertices.len() as u16;
        part.vertices.extend(corners);
        let fan = (first + 2..part.vertices.len() as u16).flat_map(|last| [first, last - 1, last]);
        part.indices.extend(fan);
    }

    /// The vertices of all parts, in order.
    pub fn vertices(&self) -> impl Iterator<Item = &Vertex> {
        self.parts.iter().flat_map(|part| &part.vertices)
    }

    /// The indices of all parts, into [`Mesh::vertices`].
    pub fn indices(&self) -> Vec<u16> {
        let shifted = self.runs().flat_map(|(part, first_vertex, _)| {
            let indices = part.indices.iter();
            indices.map(move |index| index + first_vertex)
        });
        shifted.collect()
    }

    /// Each part, with its first vertex and first index among those of all parts.
    pub(super) fn runs(&self) -> impl Iterator<Item = (&Part, u16, u16)> {
        self.parts.iter().scan((0, 0), |(vertex, index), part| {
            let run = (part, *vertex, *index);
            *vertex += part.vertices.len() as u16;
            *index += part.indices.len() as u16;
            Some(run)
        })
    }

    pub fn bounds(&self) -> Bounds {
        Bounds::around(self.vertices().map(|vertex| vertex.position))
    }
}

/// A box along the axes.
#[derive(Clone, Copy, Default)]
pub struct Bounds {
    pub min: Vec3,
    pub max: Vec3,
}

impl Bounds {
    pub fn around(points: impl IntoIterator<Item = Vec3>) -> Self {
        let boxes = points.into_iter().map(|point| (point, point));
        let all = boxes.reduce(|(min, max), (point, _)| (min.min(point), max.max(point)));
        all.map_or_else(Self::default, |(min, max)| Self { min, max })
    }

    pub fn corners(self) -> [Vec3; 8] {
        std::array::from_fn(|corner| {
            let is_far = [1, 2, 4].map(|axis| corner & axis != 0);
            Vec3::select(is_far.into(), self.max, self.min)
        })
    }

    pub fn contains(self, point: Vec3) -> bool {
        point.clamp(self.min, self.max) == point
    }
}
