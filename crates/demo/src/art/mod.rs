//! The textures, models and buildings, each made when it is first needed.

pub mod creatures;
pub mod houses;
pub mod landmarks;
pub mod nature;
pub mod palette;
pub mod props;
pub mod sculpt;
pub mod textures;

use std::sync::{LazyLock, OnceLock};

use glam::Vec3;

use crate::build::{Bounds, Mesh, Placement};

/// A model, or a building that has only an outside.
pub struct Asset {
    pub path: &'static str,
    pub mesh: LazyLock<Mesh>,
    bounds: OnceLock<Bounds>,
}

impl Asset {
    const fn new(path: &'static str, make: fn() -> Mesh) -> Self {
        Self {
            path,
            mesh: LazyLock::new(make),
            bounds: OnceLock::new(),
        }
    }

    pub fn is_building(&self) -> bool {
        self.path.ends_with(".wmo")
    }

    pub fn placed(&self, id: u32, position: Vec3, facing: f32, scale: f32) -> Placement {
        Placement {
            path: self.path.to_owned(),
            id,
            position,
            facing,
            scale,
            bounds: *self.bounds.get_or_init(|| self.mesh.bounds()),
        }
    }
}

/// Declares a module's assets, and `ALL` of them. Each is made by a closure that shapes a
/// [`sculpt::Sculpt`].
macro_rules! assets {
    ($folder:literal: $($name:ident = $file:literal, $shape:expr;)*) => {
        $(pub static $name: $crate::art::Asset = $crate::art::Asset::new(
            concat!($folder, "/", $file),
            || $crate::art::sculpt::Sculpt::make($shape),
        );)*
        pub static ALL: &[&$crate::art::Asset] = &[$(&$name),*];
    };
}
use assets;

pub fn all() -> impl Iterator<Item = &'static Asset> {
    let lists = [
        nature::ALL,
        props::ALL,
        creatures::ALL,
        houses::ALL,
        landmarks::ALL,
    ];
    lists.into_iter().flatten().copied()
}

/// `0xRRGGBB` as parts from 0 to 1.
pub fn rgb(hex: u32) -> Vec3 {
    let [_, red, green, blue] = hex.to_be_bytes().map(f32::from);
    Vec3::new(red, green, blue) / 255.0
}
