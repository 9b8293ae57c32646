use std::env;
use std::fs::File;
use std::path::Path;
use std::sync::{Arc, LazyLock};

use phasescope_files::{Source, Vfs};
use phasescope_mesh::{
    Asset, CHUNK_VERTICES, Chunk, MapIndex, TILE_CHUNKS, TerrainVertex, Tile, TileId, pack_normal,
};
use phasescope_render::{
    AssetKey, Camera, Cost, Frame, Gpu, Loaded, Offscreen, Picture, Vec2, Vec3, View,
};
use phasescope_scene::Scene;

pub const GILNEAS: &str = "client/gilneas-bg-3.3.5a-port";

/// `None` on a machine with no adapter, which skips the test.
pub fn gpu() -> Option<Gpu> {
    static GPU: LazyLock<Result<Gpu, String>> =
        LazyLock::new(|| Gpu::headless().map_err(|error| error.to_string()));
    let gpu = GPU.clone().map_err(testkit::harness::skip).ok()?;
    // Without smoothing a software adapter is several times as fast.
    Some(Gpu {
        smooths: false,
        ..gpu
    })
}

pub fn scene(path: &Path) -> Scene {
    Scene::new(Arc::new(Vfs::mount(&Source::open(path).unwrap())))
}

pub fn demo() -> &'static Scene {
    static DEMO: LazyLock<Scene> =
        LazyLock::new(|| Scene::new(Arc::new(Vfs::mount(&[phasescope_demo::source()]))));
    &DEMO
}

pub fn answer(key: &AssetKey, asset: Option<Asset>) -> Loaded {
    Loaded {
        key: key.clone(),
        asset,
        notes: Vec::new(),
    }
}

/// A map that has these tiles and nothing else.
pub fn index(tiles: impl IntoIterator<Item = TileId>) -> Asset {
    Asset::Map(MapIndex {
        tiles: tiles.into_iter().collect(),
        ..MapIndex::default()
    })
}

pub fn flat_tile(height: f32) -> Tile {
    let vertex = TerrainVertex {
        height,
        normal: pack_normal(Vec3::Z),
        colour: [127; 4],
    };
    Tile {
        chunks: vec![Chunk::default(); TILE_CHUNKS],
        vertices: vec![vertex; TILE_CHUNKS * CHUNK_VERTICES],
        ..Tile::default()
    }
}

/// The four tiles around the origin.
pub fn middle_tiles() -> [TileId; 4] {
    [(31, 31), (31, 32), (32, 31), (32, 32)].map(|(row, column)| TileId { row, column })
}

/// Level ground at height zero around the origin.
pub fn plain(key: &AssetKey) -> Loaded {
    answer(
        key,
        match key {
            AssetKey::Map(_) => Some(index(middle_tiles())),
            AssetKey::Tile { .. } => Some(Asset::Tile(flat_tile(0.0))),
            _ => None,
        },
    )
}

pub struct Studio {
    pub offscreen: Offscreen,
    size: [u32; 2],
}

pub struct Shot {
    pub frame: Frame,
    pub cost: Cost,
    pub picture: Picture,
}

impl Studio {
    pub fn new(size: [u32; 2]) -> Option<Self> {
        Some(Self::on(&gpu()?, size))
    }

    pub fn on(gpu: &Gpu, size: [u32; 2]) -> Self {
        Self {
            offscreen: Offscreen::new(gpu, size).unwrap(),
            size,
        }
    }

    pub fn view(&self, map: u32, camera: Camera) -> View {
        View::new(map, camera, self.size)
    }

    pub fn shoot(&mut self, view: &View, load: impl FnMut(&AssetKey) -> Loaded) -> Shot {
        let frame = self.offscreen.settle(view, load);
        let cost = self.offscreen.draw(&frame).unwrap();
        Shot {
            frame,
            cost,
            picture: self.offscreen.read().unwrap(),
        }
    }

    /// Forgets what was loaded, for when `load` answers differently.
    pub fn shoot_afresh(&mut self, view: &View, load: impl FnMut(&AssetKey) -> Loaded) -> Shot {
        self.offscreen.renderer.forget();
        self.shoot(view, load)
    }
}

impl Shot {
    pub fn keep(self, name: &str) -> Self {
        if let Some(folder) = env::var_os("PHASESCOPE_PICTURES") {
            let file = File::create(Path::new(&folder).join(format!("{name}.png"))).unwrap();
            let [width, height] = self.picture.size;
            let mut encoder = png::Encoder::new(file, width, height);
            encoder.set_color(png::ColorType::Rgba);
            let pixels = self.picture.pixels.as_flattened();
            encoder
                .write_header()
                .unwrap()
                .write_image_data(pixels)
                .unwrap();
        }
        self
    }

    pub fn colour_at(&self, pixel: Vec2) -> [u8; 4] {
        self.picture.pixels[pixel.y as usize * self.picture.size[0] as usize + pixel.x as usize]
    }

    pub fn colour_of(&self, point: Vec3) -> [u8; 4] {
        self.colour_at(self.frame.pixel_of(point).unwrap())
    }

    /// For each pixel, whether it plainly differs.
    pub fn changes(&self, other: &Self) -> Vec<bool> {
        let pairs = self.picture.pixels.iter().zip(&other.picture.pixels);
        pairs.map(|(a, b)| differ(*a, *b)).collect()
    }

    /// The share of pixels that plainly differ.
    pub fn difference(&self, other: &Self) -> f32 {
        let changed = self
            .changes(other)
            .into_iter()
            .filter(|&changed| changed)
            .count();
        changed as f32 / self.picture.pixels.len() as f32
    }
}

pub fn differ(a: [u8; 4], b: [u8; 4]) -> bool {
    a.iter().zip(b).any(|(a, b)| a.abs_diff(b) > 8)
}
