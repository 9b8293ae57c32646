//! Everything that the renderer draws, loaded on request.

mod baked_light;
mod building;
mod collision;
mod daylight;
mod display;
mod furniture;
mod geosets;
mod liquid;
mod map;
mod model;
mod paint;
mod tile;

use std::collections::HashMap;
use std::sync::Arc;

use glam::Vec3;
use phasescope_files::GameFiles;
use phasescope_formats::blp::{Blp, PixelFormat};
use phasescope_mesh::{Asset, AssetKey, Loaded, Texture, TextureFormat};

use crate::reader::{GameData, Reader};
use crate::vmap_files::is_vmap;

/// Loads things to draw. It keeps the DBC tables that it has read, and nothing else.
pub struct Scene {
    game_data: GameData,
}

impl Scene {
    /// Reads nothing yet.
    pub fn new(files: Arc<dyn GameFiles>) -> Self {
        let game_data = GameData::new(files);
        Self { game_data }
    }

    /// As much of the asset as the files allow, with a note for each file that let it down.
    pub fn load(&self, key: &AssetKey) -> Loaded {
        let reader = self.game_data.reader();
        let asset = match key {
            AssetKey::Map(id) => Some(Asset::Map(map::load(&reader, *id))),
            AssetKey::Tile { map, tile } => tile::load(&reader, *map, *tile).map(Asset::Tile),
            AssetKey::Building(path) if is_vmap(path) => {
                collision::building(&reader, path).map(Asset::Building)
            }
            AssetKey::Model(path) if is_vmap(path) => {
                collision::doodad(&reader, path).map(Asset::Model)
            }
            AssetKey::Building(path) => building::load(&reader, path).map(Asset::Building),
            AssetKey::Model(path) => model::load_plain(&reader, path).map(Asset::Model),
            AssetKey::Creature(id) => display::creature(&reader, *id).map(Asset::Model),
            AssetKey::GameObject(id) => display::game_object(&reader, *id),
            AssetKey::Texture(path) => texture(&reader, path).map(Asset::Texture),
        };
        Loaded {
            key: key.clone(),
            asset,
            notes: reader.into_notes().into_iter().collect(),
        }
    }
}

fn texture(reader: &Reader, path: &str) -> Option<Texture> {
    let file = reader.required(path)?;
    let blp = reader.parse(&file, Blp::parse)?;
    let format = match blp.format() {
        PixelFormat::Rgba8 => TextureFormat::Rgba8,
        PixelFormat::Bc1 => TextureFormat::Bc1,
        PixelFormat::Bc2 => TextureFormat::Bc2,
        PixelFormat::Bc3 => TextureFormat::Bc3,
        other => {
            reader.note(path, format!("its {other:?} pixels cannot be drawn"));
            return None;
        }
    };
    Some(Texture {
        width: blp.width(),
        height: blp.height(),
        format,
        pixels: blp.levels().collect::<Vec<_>>().concat(),
    })
}

/// Red, green and blue from 0 to 1, of a colour as files store it.
fn colour([blue, green, red, _]: [u8; 4]) -> Vec3 {
    Vec3::new(red.into(), green.into(), blue.into()) / 255.0
}

/// Numbers distinct paths in the order in which they are first seen.
#[derive(Default)]
struct PathList {
    paths: Vec<String>,
    numbers: HashMap<String, u32>,
}

impl PathList {
    fn number(&mut self, path: String) -> u32 {
        *self.numbers.entry(path).or_insert_with_key(|path| {
            self.paths.push(path.clone());
            self.paths.len() as u32 - 1
        })
    }
}
