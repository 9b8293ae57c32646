//! Streaming: what is on the device, what is wanted next, and what must go.
//!
//! An asset is wished for by a frame, requested, received, waits for its textures, and is then
//! built within some frame's upload allowance. It stays until memory is short and it is the one
//! that has gone unused longest.

mod atlas;
mod building;
pub mod cells;
mod decode;
mod footprint;
mod liquid;
mod mesh;
mod patch;
mod textures;
mod tile;

use std::collections::VecDeque;
use std::rc::Rc;

use phasescope_mesh::{Asset, AssetKey, Loaded, Model};
use rustc_hash::FxHashMap;

pub use atlas::{Atlas, HORIZON_SIDE, HorizonVertex};
pub use building::{Furniture, Structure};
pub use liquid::{Pool, PoolVertex};
pub use mesh::{Mesh, MeshVertex, Pass};
pub use patch::{BLOCKS, Detail};
pub use tile::{ChunkInfo, Terrain};

use crate::draw::Layouts;
use crate::gpu::Gpu;
use textures::Textures;

/// A frame stops building once it has uploaded this much.
const BYTES_PER_FRAME: u64 = 4 << 20;
/// With this many assets received but not built, only their textures are requested.
const MOST_WAITING: usize = 48;
/// Likewise for tiles, which are several megabytes each.
const MOST_WAITING_TILES: usize = 4;

/// What building an asset needs.
pub struct Uploader<'a> {
    gpu: &'a Gpu,
    layouts: &'a Layouts,
    textures: &'a Textures,
}

/// An asset's state, as a frame sees it.
#[derive(Clone)]
pub enum Resident {
    Pending,
    Missing,
    /// A model with nothing to draw, such as a particle emitter.
    Invisible,
    Map(Rc<Atlas>),
    Tile(Rc<Terrain>),
    Building(Rc<Structure>),
    Model(Rc<Mesh>),
}

impl Resident {
    fn bytes(&self) -> u64 {
        match self {
            Self::Pending | Self::Missing | Self::Invisible => 0,
            Self::Map(atlas) => atlas.bytes(),
            Self::Tile(terrain) => terrain.bytes(),
            Self::Building(structure) => structure.bytes(),
            Self::Model(mesh) => mesh.geometry.bytes(),
        }
    }
}

struct Slot {
    resident: Resident,
    last_used: u64,
    textures: Vec<String>,
}

pub struct Store {
    gpu: Gpu,
    layouts: Layouts,
    textures: Textures,
    slots: FxHashMap<AssetKey, Slot>,
    /// What the last frame lacked, with its distance.
    wishes: FxHashMap<AssetKey, f32>,
    wanted_textures: VecDeque<String>,
    waiting: Vec<(AssetKey, Asset)>,
    in_flight: usize,
    asset_bytes: u64,
    frame: u64,
}

impl Store {
    pub fn new(gpu: &Gpu, layouts: &Layouts) -> Self {
        Self {
            gpu: gpu.clone(),
            layouts: layouts.clone(),
            textures: Textures::new(gpu),
            slots: FxHashMap::default(),
            wishes: FxHashMap::default(),
            wanted_textures: VecDeque::new(),
            waiting: Vec::new(),
            in_flight: 0,
            asset_bytes: 0,
            frame: 0,
        }
    }

    pub fn gpu(&self) -> &Gpu {
        &self.gpu
    }

    /// Builds what has all its textures, within the allowance, and starts a new wish list.
    pub fn begin_frame(&mut self) {
        self.frame += 1;
        self.wishes.clear();
        let mut uploaded = 0;
        while uploaded < BYTES_PER_FRAME
            && let Some(index) = self.next_to_build()
        {
            let (key, asset) = self.waiting.remove(index);
            let resident = self.build(&key, asset);
            uploaded += resident.bytes();
            if let Some(slot) = self.slots.get_mut(&key) {
                slot.resident = resident;
            }
        }
        self.asset_bytes += uploaded;
    }

    /// Looks without keeping the asset or wishing for it.
    pub fn peek(&self, key: &AssetKey) -> &Resident {
        self.slots
            .get(key)
            .map_or(&Resident::Pending, |slot| &slot.resident)
    }

    /// Keeps the asset through this frame, or wishes for it. Nearer wishes are requested first.
    pub fn want(&mut self, key: &AssetKey, distance: f32) -> Resident {
        if let Some(slot) = self.slots.get_mut(key) {
            slot.last_used = self.frame;
            return slot.resident.clone();
        }
        match self.wishes.get_mut(key) {
            Some(nearest) => *nearest = nearest.min(distance),
            None => drop(self.wishes.insert(key.clone(), distance)),
        }
        Resident::Pending
    }

    pub fn next_request(&mut self) -> Option<AssetKey> {
        let texture = self.wanted_textures.pop_front().map(AssetKey::Texture);
        let key = texture.or_else(|| self.grant_nearest_wish())?;
        self.in_flight += 1;
        Some(key)
    }

    fn grant_nearest_wish(&mut self) -> Option<AssetKey> {
        let tiles = self
            .waiting
            .iter()
            .filter(|(_, asset)| matches!(asset, Asset::Tile(_)));
        if self.waiting.len() >= MOST_WAITING || tiles.count() >= MOST_WAITING_TILES {
            return None;
        }
        let nearest = (self.wishes.iter()).min_by(|a, b| a.1.total_cmp(b.1).then(a.0.cmp(b.0)));
        let key = nearest?.0.clone();
        self.wishes.remove(&key);
        let slot = Slot {
            resident: Resident::Pending,
            last_used: self.frame,
            textures: Vec::new(),
        };
        self.slots.insert(key.clone(), slot);
        Some(key)
    }

    pub fn receive(&mut self, Loaded { key, asset, .. }: Loaded) {
        self.in_flight = self.in_flight.saturating_sub(1);
        if let AssetKey::Texture(path) = &key {
            let texture = match asset {
                Some(Asset::Texture(texture)) => Some(texture),
                _ => None,
            };
            return self.textures.answer(path, texture);
        }
        let Some(slot) = self.slots.get_mut(&key) else {
            return;
        };
        let Some(asset) = asset else {
            slot.resident = Resident::Missing;
            return;
        };
        slot.textures = match &asset {
            Asset::Tile(tile) => tile.textures.clone(),
            Asset::Building(building) => {
                mesh::texture_paths(&building.materials).cloned().collect()
            }
            Asset::Model(model) => mesh::texture_paths(&model.materials).cloned().collect(),
            Asset::Map(_) | Asset::Texture(_) => Vec::new(),
        };
        let first_held = slot.textures.iter().filter(|path| self.textures.hold(path));
        self.wanted_textures.extend(first_held.cloned());
        self.waiting.push((key, asset));
    }

    /// Whether the next frame would build something.
    pub fn can_build(&self) -> bool {
        self.next_to_build().is_some()
    }

    /// How many assets are wished for, on their way, or waiting to be built.
    pub fn outstanding(&self) -> usize {
        self.wishes.len() + self.wanted_textures.len() + self.in_flight + self.waiting.len()
    }

    pub fn bytes(&self) -> u64 {
        self.asset_bytes + self.textures.bytes()
    }

    /// Drops what this frame did not use, oldest first, until the rest fits.
    pub fn evict(&mut self, budget: u64) {
        if self.bytes() <= budget {
            return;
        }
        let mut unused: Vec<_> = (self.slots.iter())
            .filter(|(_, slot)| slot.last_used < self.frame)
            .filter(|(_, slot)| !matches!(slot.resident, Resident::Pending | Resident::Missing))
            .map(|(key, slot)| (slot.last_used, key.clone()))
            .collect();
        unused.sort_unstable_by(|a, b| b.cmp(a));
        while self.bytes() > budget
            && let Some(slot) = unused.pop().and_then(|(_, key)| self.slots.remove(&key))
        {
            self.asset_bytes -= slot.resident.bytes();
            slot.textures
                .iter()
                .for_each(|path| self.textures.release(path));
        }
    }

    /// Builds a model that is made in code and has no textures.
    pub fn build_figure(&self, model: &Model) -> Rc<Mesh> {
        let mesh = Mesh::new(&self.uploader(), &model.materials, [(0, &model.surface)]);
        Rc::new(mesh.expect("a figure has triangles"))
    }

    fn next_to_build(&self) -> Option<usize> {
        let is_settled = |path: &String| self.textures.is_settled(path);
        (self.waiting.iter()).position(|(key, _)| self.slots[key].textures.iter().all(is_settled))
    }

    fn uploader(&self) -> Uploader<'_> {
        Uploader {
            gpu: &self.gpu,
            layouts: &self.layouts,
            textures: &self.textures,
        }
    }

    fn build(&self, key: &AssetKey, asset: Asset) -> Resident {
        let uploader = &self.uploader();
        match (key, asset) {
            (_, Asset::Map(index)) => Resident::Map(Rc::new(Atlas::new(&self.gpu, index))),
            (AssetKey::Tile { tile: id, .. }, Asset::Tile(tile)) => {
                let terrain = Terrain::new(uploader, *id, tile).map(Rc::new);
                terrain.map_or(Resident::Missing, Resident::Tile)
            }
            (_, Asset::Building(building)) => {
                Resident::Building(Rc::new(Structure::new(uploader, building)))
            }
            (_, Asset::Model(model)) => {
                let mesh = Mesh::new(uploader, &model.materials, [(0, &model.surface)]);
                mesh.map(Rc::new)
                    .map_or(Resident::Invisible, Resident::Model)
            }
            (_, Asset::Tile(_) | Asset::Texture(_)) => Resident::Missing,
        }
    }
}
