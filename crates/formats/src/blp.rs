//! BLP2 textures.

use alloc::borrow::Cow;
use alloc::format;
use alloc::vec::Vec;

use crate::decode::record;
use crate::region::Region;
use crate::{Decode, ErrorKind, Result};

/// The game's own textures reach 1024, and those of mods 4096.
const MAX_SIDE: u32 = 4096;

/// The form in which [`Blp::levels`] gives pixels.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum PixelFormat {
    /// Red, green, blue and alpha bytes. Palettes are expanded to this.
    Rgba8,
    /// DXT1 blocks.
    Bc1,
    /// DXT3 blocks.
    Bc2,
    /// DXT5 blocks.
    Bc3,
}

record! {
    struct Header: 148 {
        content: u32 = 4,
        compression: u8 = 8,
        alpha_bits: u8 = 9,
        block_type: u8 = 10,
        has_mips: u8 = 11,
        width: u32 = 12,
        height: u32 = 16,
        offsets: [u32; 16] = 20,
        sizes: [u32; 16] = 84,
    }
}

#[derive(Debug, Clone, Copy)]
enum Storage<'a> {
    Palette(&'a [[u8; 4]]),
    Bgra,
    Blocks(PixelFormat),
}

/// A texture and its smaller copies.
#[derive(Debug, Clone, Copy)]
pub struct Blp<'a> {
    file: Region<'a>,
    header: Header,
    storage: Storage<'a>,
}

impl<'a> Blp<'a> {
    /// Reads the header and checks that the file holds the picture.
    pub fn parse(bytes: &'a [u8]) -> Result<Self> {
        let file = Region::file(bytes);
        match bytes {
            [b'B', b'L', b'P', b'2', ..] => {}
            [b'B', b'L', b'P', version @ (b'0' | b'1'), ..] => {
                let version = char::from(*version);
                let what = format!("a BLP{version} texture of Warcraft III; only BLP2 is read");
                return Err(file.unsupported(what));
            }
            _ => return Err(file.error(ErrorKind::WrongFormat("a BLP texture"))),
        }
        let mut header: Header = file.read(0)?;
        // Some files keep flags in the high bits.
        header.alpha_bits &= 0xF;
        let Header { width, height, .. } = header;
        if width.min(height) == 0 || width.max(height) > MAX_SIDE {
            let what = format!("{width} by {height} pixels; a side must be 1 to {MAX_SIDE}");
            return Err(file.invalid(what));
        }
        let storage = Storage::parse(file, &header)?;
        let blp = Self {
            file,
            header,
            storage,
        };
        if blp.level_count() == 0 {
            return Err(file.invalid("it lists no picture"));
        }
        blp.stored(0)?;
        for level in 1..blp.level_count() {
            blp.declared(level)?;
        }
        Ok(blp)
    }

    /// In pixels.
    pub fn width(&self) -> u32 {
        self.header.width
    }

    /// In pixels.
    pub fn height(&self) -> u32 {
        self.header.height
    }

    /// The form of its levels.
    pub fn format(&self) -> PixelFormat {
        match self.storage {
            Storage::Palette(_) | Storage::Bgra => PixelFormat::Rgba8,
            Storage::Blocks(format) => format,
        }
    }

    /// The full picture, then copies of half the size each. Every level is complete: the chain
    /// ends before one that is stored short, as the smallest of some oblong textures are.
    pub fn levels(&self) -> impl Iterator<Item = Cow<'a, [u8]>> + use<'a> {
        let blp = *self;
        (0..self.level_count()).map_while(move |level| {
            let stored = blp.stored(level).ok()?.bytes;
            Some(match blp.storage {
                Storage::Blocks(_) => Cow::Borrowed(stored),
                Storage::Bgra => Cow::Owned(blp.swap_channels(stored)),
                Storage::Palette(palette) => Cow::Owned(blp.expand(palette, stored, level)),
            })
        })
    }

    fn level_count(&self) -> usize {
        let Header { width, height, .. } = self.header;
        let full = match self.header.has_mips {
            0 => 1,
            _ => width.max(height).ilog2() as usize + 1,
        };
        let listed =
            |&level: &usize| self.header.offsets[level] != 0 && self.header.sizes[level] != 0;
        (0..full).take_while(listed).count()
    }

    fn sides(&self, level: usize) -> [u32; 2] {
        [self.width(), self.height()].map(|side| (side >> level).max(1))
    }

    fn declared(&self, level: usize) -> Result<Region<'a>> {
        let onward = self.file.rest(self.header.offsets[level].into())?;
        onward
            .named("pixels")
            .part(0, self.header.sizes[level].into())
    }

    fn stored(&self, level: usize) -> Result<Region<'a>> {
        let [width, height] = self.sides(level).map(u64::from);
        let (pixels, blocks) = (width * height, width.div_ceil(4) * height.div_ceil(4));
        let size = match self.storage {
            Storage::Palette(_) => {
                pixels + (pixels * u64::from(self.header.alpha_bits)).div_ceil(8)
            }
            Storage::Bgra => 4 * pixels,
            Storage::Blocks(PixelFormat::Bc1) => 8 * blocks,
            Storage::Blocks(_) => 16 * blocks,
        };
        self.declared(level)?.part(0, size)
    }

    fn swap_channels(&self, stored: &[u8]) -> Vec<u8> {
        let opaque = if self.header.alpha_bits == 0 { 255 } else { 0 };
        let pixels = stored.as_chunks().0.iter();
        let pixels = pixels.map(|&[blue, green, red, alpha]| [red, green, blue, alpha | opaque]);
        pixels.collect::<Vec<_>>().into_flattened()
    }

    /// The alpha values follow the palette indices, packed lowest bits first.
    fn expand(&self, palette: &[[u8; 4]], stored: &[u8], level: usize) -> Vec<u8> {
        let [width, height] = self.sides(level);
        let (indices, alphas) = stored.split_at((width * height) as usize);
        let bits = usize::from(self.header.alpha_bits);
        let greatest = ((1u16 << bits) - 1) as u8;
        let pixels = indices.iter().enumerate().map(|(pixel, &index)| {
            let [blue, green, red, _] = palette[usize::from(index)];
            let alpha = match bits {
                0 => 255,
                _ => (alphas[pixel * bits / 8] >> (pixel * bits % 8) & greatest) * (255 / greatest),
            };
            [red, green, blue, alpha]
        });
        pixels.collect::<Vec<_>>().into_flattened()
    }
}

impl<'a> Storage<'a> {
    fn parse(file: Region<'a>, header: &Header) -> Result<Self> {
        if header.content == 0 {
            return Err(file.unsupported("a BLP2 texture that holds JPEG, which no client writes"));
        }
        Ok(
            match (header.compression, header.alpha_bits, header.block_type) {
                (1, 0 | 1 | 4 | 8, _) => {
                    let palette = file.rest(Header::SIZE as u64)?.named("palette");
                    Self::Palette(palette.part(0, 4 * 256)?.bytes.as_chunks().0)
                }
                (2, _, 0) => Self::Blocks(PixelFormat::Bc1),
                (2, _, 1) => Self::Blocks(PixelFormat::Bc2),
                (2, _, 7) => Self::Blocks(PixelFormat::Bc3),
                (3 | 4, ..) => Self::Bgra,
                (compression, bits, kind) => {
                    return Err(file.unsupported(format!(
                        "compression {compression} of type {kind} with {bits} bits of alpha"
                    )));
                }
            },
        )
    }
}
