//! Textures as layers of arrays ("pages"), one class of size and format to a page, so that
//! surfaces with different textures can share a draw call.

use glam::Vec3;
use phasescope_mesh::{Texture, TextureFormat};
use rustc_hash::FxHashMap;

use super::decode;
use crate::gpu::{Gpu, flat_texture};

/// Pages cannot grow, since WebGL2 cannot copy compressed textures.
const PAGE_BYTES: u64 = 4 << 20;
const MOST_LAYERS: u64 = 64;
const LARGEST_SIDE: u32 = 2048;

/// Where a texture lies on the device.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Layer {
    pub page: usize,
    pub index: u8,
    pub mean_colour: Vec3,
}

impl Layer {
    /// A mid grey, for whatever has no texture. It is the first to be placed.
    pub const NEUTRAL: Self = Self {
        page: 0,
        index: 0,
        mean_colour: Vec3::splat(0.5),
    };
}

#[derive(Clone, Copy, PartialEq)]
struct Class {
    size: [u32; 2],
    format: TextureFormat,
    levels: u32,
}

struct Page {
    class: Class,
    texture: wgpu::Texture,
    view: wgpu::TextureView,
    free: Vec<u8>,
    bytes: u64,
}

#[derive(Default)]
struct Entry {
    users: u32,
    is_answered: bool,
    layer: Option<Layer>,
}

/// Every texture that some asset uses. One goes when its last user does.
pub struct Textures {
    gpu: Gpu,
    pages: Vec<Option<Page>>,
    entries: FxHashMap<String, Entry>,
}

impl Textures {
    pub fn new(gpu: &Gpu) -> Self {
        let mut textures = Self {
            gpu: gpu.clone(),
            pages: Vec::new(),
            entries: FxHashMap::default(),
        };
        textures.place(&Texture {
            width: 1,
            height: 1,
            format: TextureFormat::Rgba8,
            pixels: vec![128, 128, 128, 255],
        });
        textures
    }

    /// Adds a user. True for the first, who must ask for the file.
    pub fn hold(&mut self, path: &str) -> bool {
        let entry = self.entries.entry(path.to_owned()).or_default();
        entry.users += 1;
        entry.users == 1
    }

    pub fn release(&mut self, path: &str) {
        let Some(entry) = self.entries.get_mut(path) else {
            return;
        };
        entry.users -= 1;
        if entry.users == 0
            && let Some(layer) = self.entries.remove(path).and_then(|entry| entry.layer)
        {
            self.free(layer);
        }
    }

    /// Uploads the file's answer, if someone still waits for it.
    pub fn answer(&mut self, path: &str, texture: Option<Texture>) {
        if self.is_settled(path) {
            return;
        }
        let fit = |texture| decode::fit(texture, LARGEST_SIDE, self.gpu.takes_compressed);
        let layer = texture.and_then(fit).map(|texture| self.place(&texture));
        if let Some(entry) = self.entries.get_mut(path) {
            entry.is_answered = true;
            entry.layer = layer;
        }
    }

    /// False while a user waits for it.
    pub fn is_settled(&self, path: &str) -> bool {
        self.entries.get(path).is_none_or(|entry| entry.is_answered)
    }

    pub fn layer(&self, path: &str) -> Option<Layer> {
        self.entries.get(path)?.layer
    }

    pub fn bind(&self, layout: &wgpu::BindGroupLayout, pages: &[usize]) -> wgpu::BindGroup {
        let pages = pages.iter().filter_map(|&page| self.pages[page].as_ref());
        let views = pages.map(|page| wgpu::BindingResource::TextureView(&page.view));
        self.gpu.bind("texture pages", layout, views)
    }

    pub fn bytes(&self) -> u64 {
        self.pages.iter().flatten().map(|page| page.bytes).sum()
    }

    fn place(&mut self, texture: &Texture) -> Layer {
        let class = Class {
            size: [texture.width, texture.height],
            format: texture.format,
            levels: texture.levels().count() as u32,
        };
        let has_room = |page: &Page| page.class == class && !page.free.is_empty();
        let number = (self
            .pages
            .iter()
            .position(|page| page.as_ref().is_some_and(has_room)))
        .or_else(|| self.pages.iter().position(Option::is_none))
        .unwrap_or_else(|| {
            self.pages.push(None);
            self.pages.len() - 1
        });
        let page = self.pages[number]
            .get_or_insert_with(|| Page::new(&self.gpu, class, texture.pixels.len() as u64));
        let index = page.free.pop().expect("the page is new or has room");
        page.write(&self.gpu, index, texture);
        Layer {
            page: number,
            index,
            mean_colour: decode::mean_colour(texture),
        }
    }

    fn free(&mut self, layer: Layer) {
        let emptied = self.pages[layer.page].take_if(|page| {
            page.free.push(layer.index);
            page.free.len() as u32 == page.texture.depth_or_array_layers()
        });
        if let Some(page) = emptied {
            page.texture.destroy();
        }
    }
}

impl Page {
    fn new(gpu: &Gpu, class: Class, layer_bytes: u64) -> Self {
        let layers = (PAGE_BYTES / layer_bytes).clamp(1, MOST_LAYERS);
        let format = match class.format {
            TextureFormat::Rgba8 => wgpu::TextureFormat::Rgba8Unorm,
            TextureFormat::Bc1 => wgpu::TextureFormat::Bc1RgbaUnorm,
            TextureFormat::Bc2 => wgpu::TextureFormat::Bc2RgbaUnorm,
            TextureFormat::Bc3 => wgpu::TextureFormat::Bc3RgbaUnorm,
        };
        let usage = wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::COPY_DST;
        let mut descriptor = flat_texture("texture page", class.size, format, usage);
        descriptor.size.depth_or_array_layers = layers as u32;
        descriptor.mip_level_count = class.levels;
        descriptor.texture_binding_view_dimension = Some(wgpu::TextureViewDimension::D2Array);
        let texture = gpu.device.create_texture(&descriptor);
        let view = texture.create_view(&wgpu::TextureViewDescriptor {
            dimension: Some(wgpu::TextureViewDimension::D2Array),
            ..Default::default()
        });
        Self {
            class,
            texture,
            view,
            free: (0..layers as u8).rev().collect(),
            bytes: layers * layer_bytes,
        }
    }

    fn write(&self, gpu: &Gpu, layer: u8, texture: &Texture) {
        let (block_side, block_bytes) = texture.format.block();
        for (mip_level, (width, height, bytes)) in (0..).zip(texture.levels()) {
            let target = wgpu::TexelCopyTextureInfo {
                mip_level,
                origin: wgpu::Origin3d {
                    z: layer.into(),
                    ..wgpu::Origin3d::ZERO
                },
                ..self.texture.as_image_copy()
            };
            let layout = wgpu::TexelCopyBufferLayout {
                bytes_per_row: Some(width.div_ceil(block_side) * block_bytes),
                ..Default::default()
            };
            let size = wgpu::Extent3d {
                width: width.next_multiple_of(block_side),
                height: height.next_multiple_of(block_side),
                depth_or_array_layers: 1,
            };
            gpu.queue.write_texture(target, bytes, layout, size);
        }
    }
}
