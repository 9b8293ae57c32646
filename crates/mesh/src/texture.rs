//! Pictures, compressed or not.

use serde::{Deserialize, Serialize};

/// How pixels are stored. BC1, BC2 and BC3 are DXT1, DXT3 and DXT5.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum TextureFormat {
    Rgba8,
    Bc1,
    Bc2,
    Bc3,
}

impl TextureFormat {
    /// The side of a block in pixels, and its size in bytes.
    pub fn block(self) -> (u32, u32) {
        match self {
            Self::Rgba8 => (1, 4),
            Self::Bc1 => (4, 8),
            Self::Bc2 | Self::Bc3 => (4, 16),
        }
    }

    /// The bytes that a picture of this size takes.
    pub fn byte_size(self, width: u32, height: u32) -> u64 {
        let (side, bytes) = self.block();
        let blocks = u64::from(width.div_ceil(side)) * u64::from(height.div_ceil(side));
        blocks.saturating_mul(u64::from(bytes))
    }
}

/// A picture with its smaller copies.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Texture {
    pub width: u32,
    pub height: u32,
    pub format: TextureFormat,
    /// Mip levels end to end, largest first, each of exactly [`TextureFormat::byte_size`] bytes.
    /// The chain may stop early.
    #[serde(with = "serde_bytes")]
    pub pixels: Vec<u8>,
}

impl Texture {
    /// The width, height and bytes of each complete level.
    pub fn levels(&self) -> impl Iterator<Item = (u32, u32, &[u8])> {
        let count = u32::BITS - self.width.max(self.height).leading_zeros();
        let mut rest = self.pixels.as_slice();
        (0..count).map_while(move |level| {
            let (width, height) = ((self.width >> level).max(1), (self.height >> level).max(1));
            let size = usize::try_from(self.format.byte_size(width, height)).ok()?;
            Some((width, height, rest.split_off(..size)?))
        })
    }
}
