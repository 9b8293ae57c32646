//! Copies of meshes, gathered so that all copies of one are drawn together.

use std::rc::Rc;

use bytemuck::{Pod, Zeroable};
use glam::{Mat4, Vec3, Vec4};
use phasescope_mesh::{Bounds, IndoorLight, pack_normal};
use rustc_hash::FxHashMap;

use crate::camera::Lens;
use crate::store::Mesh;

/// One copy of a mesh. common.wgsl describes the fields.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Instance {
    relative_from_model: [Vec4; 3],
    tint: [u8; 4],
    ambient: [u8; 4],
    direct: [u8; 4],
    towards_light: [i8; 4],
}

impl Instance {
    pub const ATTRIBUTES: [wgpu::VertexAttribute; 7] = wgpu::vertex_attr_array![
        6 => Float32x4, 7 => Float32x4, 8 => Float32x4,
        9 => Unorm8x4, 10 => Unorm8x4, 11 => Unorm8x4, 12 => Snorm8x4
    ];

    /// Solid, in its own colours and in daylight.
    pub fn new(lens: &Lens, mut world_from_model: Mat4) -> Self {
        world_from_model.w_axis -= lens.eye.extend(0.0);
        Self {
            relative_from_model: [0, 1, 2].map(|row| world_from_model.row(row)),
            tint: [255; 4],
            ..Self::zeroed()
        }
    }

    /// `wash` is how far `colour` replaces the model's own.
    pub fn tinted(mut self, [red, green, blue]: [u8; 3], wash: f32, opacity: f32) -> Self {
        self.tint = [red, green, blue, (opacity * 255.0) as u8];
        self.direct[3] = (wash * 255.0) as u8;
        self
    }

    /// The light's direction is in world space.
    pub fn indoors(mut self, light: IndoorLight) -> Self {
        let halved = |colour: Vec3, alpha| (colour * 127.5).as_u8vec3().extend(alpha).to_array();
        self.ambient = halved(light.ambient, 255);
        self.direct = halved(light.direct, self.direct[3]);
        self.towards_light = pack_normal(light.towards_light);
        self
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Look {
    Solid,
    Ghost,
    Volume,
}

pub struct Batch {
    pub mesh: Rc<Mesh>,
    pub look: Look,
    /// Which of a building's groups are drawn; `None` for all.
    pub groups: Option<Rc<[bool]>>,
    pub instances: Vec<Instance>,
}

type Key = (*const Mesh, Look, Option<Rc<[bool]>>);

#[derive(Default)]
pub struct Batches {
    list: Vec<Batch>,
    places: FxHashMap<Key, usize>,
}

impl Batches {
    pub fn add(&mut self, mesh: &Rc<Mesh>, look: Look, instance: Instance) {
        self.of(mesh, look, None).push(instance);
    }

    pub fn of(
        &mut self,
        mesh: &Rc<Mesh>,
        look: Look,
        groups: Option<Rc<[bool]>>,
    ) -> &mut Vec<Instance> {
        let key = (Rc::as_ptr(mesh), look, groups.clone());
        let place = *self.places.entry(key).or_insert_with(|| {
            self.list.push(Batch {
                mesh: mesh.clone(),
                look,
                groups,
                instances: Vec::new(),
            });
            self.list.len() - 1
        });
        &mut self.list[place].instances
    }

    pub fn iter(&self) -> impl Iterator<Item = &Batch> {
        self.list.iter()
    }
}

/// The centre and radius of the sphere around a box that is placed without stretching.
pub fn sphere(bounds: Bounds, world_from_model: &Mat4) -> (Vec3, f32) {
    let scale = world_from_model.x_axis.length();
    (
        world_from_model.transform_point3(bounds.centre()),
        bounds.radius() * scale,
    )
}
