//! Answers as one buffer, in which vertex lists are copied whole instead of field by field.

use bytemuck::Pod;
use serde::{Deserialize, Deserializer, Serializer, de::Error};

use crate::Loaded;

impl Loaded {
    /// For another thread of the same build; not a format to store.
    pub fn to_bytes(&self) -> Vec<u8> {
        postcard::to_allocvec(self).expect("every field has a known length")
    }

    /// `None` unless the bytes came from [`Self::to_bytes`].
    pub fn from_bytes(bytes: &[u8]) -> Option<Self> {
        postcard::from_bytes(bytes).ok()
    }
}

pub(crate) fn serialize<T: Pod, S: Serializer>(items: &[T], to: S) -> Result<S::Ok, S::Error> {
    to.serialize_bytes(bytemuck::cast_slice(items))
}

pub(crate) fn deserialize<'de, T: Pod, D: Deserializer<'de>>(from: D) -> Result<Vec<T>, D::Error> {
    let bytes = <&[u8]>::deserialize(from)?;
    if bytes.len() % size_of::<T>() != 0 {
        return Err(D::Error::custom("a list ends inside an item"));
    }
    Ok(bytemuck::pod_collect_to_vec(bytes))
}

#[cfg(test)]
mod tests {
    use glam::Vec3;

    use crate::{Asset, AssetKey, Loaded, Material, Model, Surface, Vertex};

    #[test]
    fn an_answer_survives_the_wire_and_a_cut_one_is_refused() {
        let loaded = Loaded {
            key: AssetKey::Creature(49),
            asset: Some(Asset::Model(Model {
                surface: Surface {
                    vertices: vec![Vertex::new(Vec3::X, Vec3::Z, [0.25, 0.5]); 3],
                    indices: vec![0, 1, 2],
                    batches: Vec::new(),
                },
                materials: vec![Material::default()],
            })),
            notes: Vec::new(),
        };
        let bytes = loaded.to_bytes();
        assert_eq!(Loaded::from_bytes(&bytes), Some(loaded));
        for length in 0..bytes.len() {
            assert_eq!(Loaded::from_bytes(&bytes[..length]), None);
        }
    }
}
