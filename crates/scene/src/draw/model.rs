//! An M2 in its standing pose.

use glam::{Affine3A, Quat, Vec3, Vec4};
use phasescope_formats::m2;
use phasescope_mesh::{Batch, Blend, Material, Model, Surface, Vertex};

use crate::reader::{Reader, canonical};

/// What a display table adds to a model. The defaults add nothing.
pub(super) trait Dress {
    fn scale(&self) -> f32 {
        1.0
    }

    /// The texture for a slot of this [kind](m2::Texture::kind).
    fn texture(&self, _kind: u32) -> Option<String> {
        None
    }

    fn shows(&self, _geoset: u16) -> bool {
        true
    }
}

struct Plain;

impl Dress for Plain {}

pub(super) fn load_plain(reader: &Reader, name: &str) -> Option<Model> {
    load(reader, name, |_| Plain)
}

/// A model that is only particles or light has no batches.
pub(super) fn load<D: Dress>(
    reader: &Reader,
    name: &str,
    dress: impl FnOnce(&m2::Model) -> D,
) -> Option<Model> {
    let file = reader.required(&m2::model_path(name))?;
    let model = reader.parse(&file, m2::Model::parse)?;
    let skin_file;
    let skin = match model.skin {
        Some(skin) => skin,
        None if model.needs_skin_file() => {
            skin_file = reader.required(&m2::skin_path(&file.path))?;
            reader.parse(&skin_file, m2::Skin::parse)?
        }
        None => return Some(Model::default()),
    };
    let count = model.vertices.len();
    if let Some(stray) = skin.vertices.iter().find(|&at| usize::from(at) >= count) {
        reader.note(
            &file.path,
            format!("its skin names vertex {stray}, and there are {count}"),
        );
        return None;
    }
    Some(assemble(&model, &skin, &dress(&model)))
}

/// Only what is shown is kept, so that the box around the vertices is the model's visible size.
fn assemble(model: &m2::Model, skin: &m2::Skin, dress: &impl Dress) -> Model {
    let pose = Pose::new(&model.bones, dress.scale());
    let mut passes: Vec<m2::Batch> = skin.batches.iter().collect();
    passes.sort_by_key(|pass| (pass.priority, pass.layer));

    let mut surface = Surface::default();
    let mut materials = Vec::new();
    let mut numbers = vec![None; skin.vertices.len()];
    for pass in passes {
        let submesh = skin.submeshes.get(pass.submesh.into());
        let Some(submesh) = submesh.filter(|submesh| dress.shows(submesh.geoset)) else {
            continue;
        };
        let Some(material) = material(model, &pass, dress) else {
            continue;
        };
        let first = surface.indices.len() as u32;
        for corner in submesh
            .indices()
            .filter_map(|at| skin.indices.get(at as usize))
        {
            let number = numbers[usize::from(corner)].get_or_insert_with(|| {
                let stored = skin.vertices.get(corner.into());
                let stored = stored.and_then(|at| model.vertices.get(at.into()));
                surface
                    .vertices
                    .extend(stored.map(|stored| pose.apply(&stored)));
                surface.vertices.len() as u32 - 1
            });
            surface.indices.push(*number);
        }
        surface.batches.push(Batch {
            indices: first..surface.indices.len() as u32,
            material: materials.len() as u32,
        });
        materials.push(material);
    }
    Model { surface, materials }
}

/// `None` for a pass that adds nothing to a still picture.
fn material(model: &m2::Model, pass: &m2::Batch, dress: &impl Dress) -> Option<Material> {
    let stored = model.materials.get(pass.material.into());
    let (flags, blend) = stored.map_or((0, 0), |stored| (stored.flags, stored.blend));
    let blend = match blend {
        0 => Blend::Opaque,
        1 => Blend::AlphaKey,
        3 | 4 | 7 => Blend::Add,
        5 => Blend::Multiply,
        6 => Blend::Multiply2x,
        _ => Blend::Alpha,
    };
    let slot = model.texture_of(pass);
    let texture = slot.and_then(|slot| match slot.kind {
        0 => Some(slot.path.to_string()),
        kind => dress.texture(kind),
    });
    let texture = texture
        .map(|path| canonical(&path))
        .filter(|path| !path.is_empty());
    let tint = model.tint_of(pass);
    let colour = Vec3::from(tint.colour).extend(tint.opacity) * 255.0;
    let colour = colour.round().to_array().map(|part| part as u8);
    let is_solid = matches!(blend, Blend::Opaque | Blend::AlphaKey);
    let is_sheen = !is_solid && (model.is_reflection(pass) || texture.is_none());
    (colour[3] > 0 && !is_sheen).then(|| Material {
        texture,
        overlay: None,
        blend,
        colour,
        unlit: flags & 0x1 != 0,
        unfogged: flags & 0x2 != 0,
        two_sided: flags & 0x4 != 0,
        clamp: slot.map_or([false; 2], |slot| slot.wraps.map(|wraps| !wraps)),
    })
}

/// Where each bone puts its vertices.
struct Pose {
    bones: Vec<Affine3A>,
    scale: f32,
}

impl Pose {
    fn new(stored: &[m2::Bone], scale: f32) -> Self {
        let mut bones: Vec<Affine3A> = Vec::with_capacity(stored.len());
        for bone in stored {
            let pivot = Vec3::from(bone.pivot);
            let rotation = Quat::from_vec4(Vec4::from(bone.rotation).normalize_or(Vec4::W));
            let place = pivot + Vec3::from(bone.translation);
            let own = Affine3A::from_scale_rotation_translation(bone.scale.into(), rotation, place)
                * Affine3A::from_translation(-pivot);
            let parent = bone
                .parent
                .and_then(|parent| bones.get(usize::from(parent)));
            let whole = parent.map_or(own, |parent| *parent * own);
            bones.push(if whole.is_finite() {
                whole
            } else {
                Affine3A::IDENTITY
            });
        }
        Self { bones, scale }
    }

    fn apply(&self, vertex: &m2::Vertex) -> Vertex {
        let (rest, rest_normal) = (Vec3::from(vertex.position), Vec3::from(vertex.normal));
        let (mut position, mut normal, mut total) = (Vec3::ZERO, Vec3::ZERO, 0.0);
        for (bone, weight) in vertex.bones.into_iter().zip(vertex.bone_weights) {
            if let Some(bone) = self.bones.get(usize::from(bone)) {
                let weight = f32::from(weight);
                position += bone.transform_point3(rest) * weight;
                normal += bone.transform_vector3(rest_normal) * weight;
                total += weight;
            }
        }
        if total == 0.0 {
            (position, normal, total) = (rest, rest_normal, 1.0);
        }
        Vertex::new(
            position * (self.scale / total),
            normal,
            vertex.texture_coordinates[0],
        )
    }
}
