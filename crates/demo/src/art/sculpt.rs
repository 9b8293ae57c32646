//! Simple solids, from which every model and building is put together.

use std::f32::consts::TAU;

use glam::{Affine3A, Quat, Vec2, Vec3, ivec2, vec2};

use super::palette::{self, Swatch};
use super::textures::Picture;
use crate::build::{Blend, Material, Mesh, Texture, Vertex};
use crate::noise::random;

/// What the next solids are made of.
#[derive(Clone, Copy)]
pub enum Finish {
    Painted(Swatch),
    /// Shines by itself.
    Glowing(Swatch),
    /// Shines, and shows what is behind it.
    Veil(&'static Picture),
    Tiled(&'static Picture),
    /// The colour that a creature's display gives it.
    Skin,
}

impl From<Swatch> for Finish {
    fn from(swatch: Swatch) -> Self {
        Self::Painted(swatch)
    }
}

impl From<&'static Picture> for Finish {
    fn from(picture: &'static Picture) -> Self {
        Self::Tiled(picture)
    }
}

impl Finish {
    fn material(self) -> Material {
        let (texture, blend) = match self {
            Self::Painted(_) | Self::Glowing(_) => (Texture::File(palette::PATH), Blend::Opaque),
            Self::Veil(picture) => (Texture::File(picture.path), Blend::Alpha),
            Self::Tiled(picture) => (Texture::File(picture.path), Blend::Opaque),
            Self::Skin => (Texture::Skin, Blend::Opaque),
        };
        Material {
            texture,
            blend,
            is_unlit: matches!(self, Self::Glowing(_) | Self::Veil(_)),
        }
    }

    /// Pictures lie upright on walls and roofs. Paint is lighter on what faces the sky.
    fn uv(self, position: Vec3, normal: Vec3) -> Vec2 {
        let light = 0.5 + 0.5 * normal.z;
        match self {
            Self::Painted(swatch) => swatch.uv(light),
            Self::Glowing(swatch) => swatch.uv(0.85 + 0.15 * normal.x),
            Self::Skin => palette::LINEN.uv(light),
            Self::Veil(picture) | Self::Tiled(picture) => {
                let across = Vec3::Z.cross(normal).normalize_or(Vec3::Y);
                vec2(position.dot(across), position.dot(across.cross(normal))) / picture.yards
            }
        }
    }
}

/// A mesh in the making.
pub struct Sculpt {
    mesh: Mesh,
    finish: Finish,
    mesh_from_local: Affine3A,
}

impl Sculpt {
    pub fn make(shape: impl FnOnce(&mut Self)) -> Mesh {
        let mut sculpt = Self {
            mesh: Mesh::default(),
            finish: Finish::Skin,
            mesh_from_local: Affine3A::IDENTITY,
        };
        shape(&mut sculpt);
        sculpt.mesh
    }

    pub fn of(&mut self, finish: impl Into<Finish>) -> &mut Self {
        self.finish = finish.into();
        self
    }

    /// Runs `shape` in a space that is turned by `turn` and starts at `origin`.
    pub fn within(&mut self, origin: impl Into<Vec3>, turn: Quat, shape: impl FnOnce(&mut Self)) {
        let outer = self.mesh_from_local;
        self.mesh_from_local *= Affine3A::from_rotation_translation(turn, origin.into());
        shape(self);
        self.mesh_from_local = outer;
    }

    /// Runs `shape` at `origin`, facing so many whole `turns` anticlockwise.
    pub fn at(&mut self, origin: impl Into<Vec3>, turns: f32, shape: impl FnOnce(&mut Self)) {
        self.within(origin, Quat::from_rotation_z(turns * TAU), shape);
    }

    /// Runs `shape` `count` times, evenly turned about the origin.
    pub fn around(&mut self, count: u8, mut shape: impl FnMut(&mut Self, u8)) {
        for step in 0..count {
            let turns = f32::from(step) / f32::from(count);
            self.at(Vec3::ZERO, turns, |sculpt| shape(sculpt, step));
        }
    }

    /// A flat convex face, anticlockwise seen from its front. Corners may coincide.
    pub fn face<const N: usize>(&mut self, corners: [impl Into<Vec3>; N]) -> &mut Self {
        let corners = corners.map(|corner| self.mesh_from_local.transform_point3(corner.into()));
        let mut corners = corners.to_vec();
        corners.dedup();
        let spokes = corners
            .windows(2)
            .map(|edge| (edge[0] - corners[0]).cross(edge[1] - corners[0]));
        if let Some(normal) = spokes.sum::<Vec3>().try_normalize() {
            let vertex = |position| Vertex {
                position,
                normal,
                uv: self.finish.uv(position, normal),
            };
            let vertices = corners.into_iter().map(vertex);
            self.mesh.add(self.finish.material(), vertices);
        }
        self
    }

    /// A face that is seen from both sides.
    pub fn sheet<const N: usize>(&mut self, corners: [impl Into<Vec3>; N]) -> &mut Self {
        let front = corners.map(Into::into);
        let mut back = front;
        back.reverse();
        self.face(front).face(back)
    }

    /// The solid that a face sweeps when it is moved by `depth`, to its back.
    pub fn slab<const N: usize>(
        &mut self,
        corners: [impl Into<Vec3>; N],
        depth: impl Into<Vec3>,
    ) -> &mut Self {
        let (front, depth) = (corners.map(Into::into), depth.into());
        for (index, &from) in front.iter().enumerate() {
            let to = front[(index + 1) % N];
            self.face([to, from, from + depth, to + depth]);
        }
        let mut back = front.map(|corner| corner + depth);
        back.reverse();
        self.face(front).face(back)
    }

    /// A box from its least to its greatest corner.
    pub fn block(&mut self, [x0, y0, z0]: [f32; 3], [x1, y1, z1]: [f32; 3]) -> &mut Self {
        let top = [[x0, y0, z1], [x1, y0, z1], [x1, y1, z1], [x0, y1, z1]];
        self.slab(top, [0.0, 0.0, z0 - z1])
    }

    /// A square rod.
    pub fn beam(&mut self, from: impl Into<Vec3>, to: impl Into<Vec3>, width: f32) -> &mut Self {
        let (from, to) = (from.into(), to.into());
        let along = (to - from).normalize();
        let side = Vec3::Z.cross(along).normalize_or(Vec3::X) * width / 2.0;
        let up = along.cross(side);
        self.slab(
            [side + up, up - side, -side - up, side - up].map(|at| to + at),
            from - to,
        )
    }

    /// A solid of revolution, from radii and heights that run upwards.
    pub fn lathe(&mut self, base: impl Into<Vec3>, sides: u8, profile: &[[f32; 2]]) -> &mut Self {
        let base = base.into();
        self.rings(sides, profile.len(), |ring, way| {
            let [radius, height] = profile[ring];
            base + (way * radius).extend(height)
        })
    }

    /// A faceted ellipsoid, whose corners stray by up to the share `roughness`.
    pub fn lump(&mut self, centre: [f32; 3], radii: [f32; 3], roughness: f32) -> &mut Self {
        const PROFILE: [[f32; 2]; 5] = [
            [0.0, -1.0],
            [0.8, -0.62],
            [1.0, 0.05],
            [0.72, 0.7],
            [0.0, 1.0],
        ];
        let seed = centre
            .iter()
            .fold(0, |seed, part| seed ^ part.to_bits() >> 12);
        self.rings(7, PROFILE.len(), |ring, way| {
            let [radius, height] = PROFILE[ring];
            let round = (way * radius).extend(height);
            let corner = ivec2((round.x * 9.0 + round.y * 90.0) as i32, ring as i32);
            let stray = Vec3::from([0, 1, 2].map(|axis| random(corner, seed + axis) - 0.5));
            Vec3::from(centre) + (round + stray * 2.0 * roughness) * Vec3::from(radii)
        })
    }

    pub fn ball(&mut self, centre: [f32; 3], radius: f32) -> &mut Self {
        self.lump(centre, [radius; 3], 0.0)
    }

    /// Joins `count` rings, whose corners `point` gives by ring and direction.
    fn rings(&mut self, sides: u8, count: usize, point: impl Fn(usize, Vec2) -> Vec3) -> &mut Self {
        let way =
            |side: u8| Vec2::from_angle((f32::from(side % sides) + 0.5) * TAU / f32::from(sides));
        for ring in 1..count {
            for side in 0..sides {
                let (left, right) = (way(side), way(side + 1));
                let corners = [
                    (ring - 1, left),
                    (ring - 1, right),
                    (ring, right),
                    (ring, left),
                ];
                self.face(corners.map(|(ring, way)| point(ring, way)));
            }
        }
        self
    }
}
