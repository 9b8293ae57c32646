//! A small folder of vmaps, in which the fuzzer replaces one file.

use std::sync::LazyLock;

use glam::Vec3;
use phasescope_demo::build::vmap::{Group, Model, Placement, Version};

pub const MAP: u32 = 1;
pub const MODEL: &str = "a.wmo.vmo";
/// Between two floors of the building.
pub const POINT: [f32; 3] = [-4.0, -3.0, 5.0];
/// The first byte of an input picks one of these.
pub const FILES: &[&str] = &["001.vmtree", "001_32_32.vmtile", MODEL];

pub static SOUND: LazyLock<[Vec<u8>; 3]> = LazyLock::new(|| files(Version::Cataclysm));

/// The bytes of each of [`FILES`].
pub fn files(version: Version) -> [Vec<u8>; 3] {
    let storey = |number: u32| Group {
        headroom: 4.0,
        pool: (number == 0).then_some(Vec3::ONE),
        ..Group::floor(number, Vec3::Z * 4.0 * number as f32)
    };
    let model = Model {
        groups: (0..3).map(storey).collect(),
        ..Model::default()
    };
    let placements = [Vec3::ZERO, Vec3::ONE].map(|at| Placement::new("a.wmo", model.clone(), at));
    [
        version.tree(&placements, false),
        version.tile(&placements),
        version.model(&model),
    ]
}
