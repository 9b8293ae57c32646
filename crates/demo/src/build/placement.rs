//! Models and buildings where they stand.

use glam::{Affine3A, Quat, Vec3, vec3};

use super::Bounds;
use super::bytes::bytes;

/// A model or a building, standing upright.
#[derive(Clone)]
pub struct Placement {
    pub path: String,
    /// Unique on its map.
    pub id: u32,
    pub position: Vec3,
    /// Where its +X faces, in radians from north towards west.
    pub facing: f32,
    /// Buildings are not scaled.
    pub scale: f32,
    /// In its own space.
    pub bounds: Bounds,
}

impl Placement {
    pub fn world_from_own(&self) -> Affine3A {
        let turn = Quat::from_rotation_z(self.facing);
        Affine3A::from_scale_rotation_translation(Vec3::splat(self.scale), turn, self.position)
    }

    pub fn world_bounds(&self) -> Bounds {
        let world_from_own = self.world_from_own();
        let corners = self.bounds.corners();
        Bounds::around(corners.map(|corner| world_from_own.transform_point3(corner)))
    }

    /// Files count from `origin`, with X east, Y up and Z south, and turn from the south.
    fn stored(&self, name: usize, origin: f32) -> Vec<u8> {
        let rotation = [0.0, self.facing.to_degrees() - 180.0, 0.0];
        bytes![name, self.id, stored_point(self.position, origin), rotation]
    }

    /// An MDDF record.
    pub(super) fn as_model(&self, name: usize, origin: f32) -> Vec<u8> {
        let scale = (self.scale * 1024.0).round() as u16;
        bytes![self.stored(name, origin), scale, 0_u16]
    }

    /// A MODF record.
    pub(super) fn as_building(&self, name: usize, origin: f32) -> Vec<u8> {
        let corners = self.world_bounds().corners();
        let Bounds { min, max } = Bounds::around(corners.map(|at| stored_point(at, origin)));
        bytes![self.stored(name, origin), min, max, [0_u16; 4]]
    }
}

fn stored_point(point: Vec3, origin: f32) -> Vec3 {
    vec3(origin - point.y, point.z, origin - point.x)
}
