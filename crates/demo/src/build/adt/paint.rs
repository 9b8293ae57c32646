//! The textures on a tile, and its baked shadows.

use super::{Sections, TILE_CHUNKS};
use crate::build::bytes::{bytes, each};

pub const MASK_SIDE: usize = 64;

/// [`MASK_SIDE`] rows of as many values, over one chunk.
pub type Mask<T> = Vec<T>;

pub struct Paint {
    pub textures: Vec<String>,
    /// 16 rows of 16.
    pub chunks: Vec<ChunkPaint>,
}

#[derive(Clone, Default)]
pub struct ChunkPaint {
    /// Into [`Paint::textures`]: what shows where the layers leave room.
    pub base: usize,
    /// Up to three.
    pub layers: Vec<Layer>,
    pub shadow: Option<Mask<bool>>,
}

#[derive(Clone)]
pub struct Layer {
    /// Into [`Paint::textures`].
    pub texture: usize,
    /// Its share of each point, out of 255.
    pub shares: Mask<u8>,
}

impl Paint {
    /// One texture all over.
    pub fn plain(texture: &str) -> Self {
        Self {
            textures: vec![texture.to_owned()],
            chunks: vec![ChunkPaint::default(); TILE_CHUNKS],
        }
    }

    pub(super) fn sections(&self) -> Sections {
        let names = each(&self.textures, |name| bytes![name.as_bytes(), 0_u8]);
        Sections(vec![(b"MTEX", names)])
    }
}

impl ChunkPaint {
    pub(super) fn sections(&self) -> Sections {
        const HAS_ALPHA: u32 = 0x100;
        let layers = each(self.layers.iter().enumerate(), |(index, layer)| {
            bytes![layer.texture, HAS_ALPHA, index * MASK_SIDE * MASK_SIDE, 0]
        });
        let mut sections = Sections(vec![(b"MCLY", bytes![self.base, [0; 3], layers])]);
        if let Some(shadow) = &self.shadow {
            let pack = |eight: &[bool]| {
                let bits = eight.iter().map(|&is_dark| u8::from(is_dark));
                bits.rfold(0, |byte, bit| byte << 1 | bit)
            };
            sections.add(b"MCSH", shadow.chunks(8).map(pack).collect());
        }
        sections.add(b"MCAL", each(&self.layers, |layer| layer.shares.clone()));
        sections
    }
}
