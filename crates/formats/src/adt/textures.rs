//! The paint on a tile: texture layers, their alpha masks, and baked shadows.

use alloc::borrow::Cow;
use alloc::string::String;
use alloc::vec::Vec;

use super::map_chunk::{self, MapChunk};
use crate::chunk::{self, CHUNK_HEADER};
use crate::decode::record;
use crate::region::Region;
use crate::{Array, Decode, Result};

const SIDE: usize = 64;
const PIXELS: usize = SIDE * SIDE;
/// The client draws no more.
const MAX_LAYERS: usize = 4;
/// No layer could name more: a tile has 256 chunks.
const MAX_PATHS: usize = 4096;

record! {
    struct LayerEntry: 16 {
        texture: u32 = 0,
        flags: u32 = 4,
        alpha_at: u32 = 8,
    }
}

impl LayerEntry {
    const HAS_ALPHA: u32 = 0x100;
    const RUN_LENGTH: u32 = 0x200;
}

/// The textures of a monolithic ADT or of a `_tex0` file.
#[derive(Debug, Clone)]
pub struct Textures<'a> {
    paths: Vec<Cow<'a, str>>,
    chunks: Vec<TextureChunk<'a>>,
}

/// One chunk of [`Textures`].
#[derive(Debug, Clone, Copy)]
pub struct TextureChunk<'a> {
    layers: Array<'a, LayerEntry>,
    alpha: Region<'a>,
    shadow: Region<'a>,
}

/// One texture on one chunk.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub struct Layer<'a> {
    /// Into [`Textures::paths`].
    pub texture: usize,
    /// Where it shows. Without one, as for the lowest layer, it covers the whole chunk.
    pub mask: Option<Mask<'a>>,
}

/// A 64 by 64 picture over one chunk, still encoded.
#[derive(Debug, Clone, Copy)]
pub struct Mask<'a> {
    data: Region<'a>,
    encoding: Encoding,
}

#[derive(Debug, Clone, Copy, PartialEq)]
enum Encoding {
    OneBit,
    FourBit,
    EightBit,
    RunLength,
}

/// How the values of a layer's [`Mask`] combine with those of the other layers.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum MaskMeaning {
    /// How much the layer covers those below it.
    Opacity,
    /// The layer's share of the result. The lowest layer has what is left.
    Share,
}

impl<'a> Textures<'a> {
    /// Reads and checks every chunk. Masks are checked when they are decoded.
    pub fn parse(bytes: &'a [u8]) -> Result<Self> {
        let file = super::open(bytes)?;
        let [header, names] = chunk::bodies(file, [b"MHDR", b"MTEX"])?;
        let names = chunk::required(file, names, "MTEX")?;
        let paths = names
            .bytes
            .split_inclusive(|&byte| byte == 0)
            .take(MAX_PATHS);
        let paths = paths.map(|name| name.strip_suffix(&[0]).unwrap_or(name));
        let paths: Vec<_> = paths.map(String::from_utf8_lossy).collect();
        let chunks = map_chunk::read_all(file, |body| {
            let [layers, alpha, shadow] = match header {
                Some(_) => monolithic_parts(&MapChunk::parse(body)?)?,
                None => chunk::bodies(body, [b"MCLY", b"MCAL", b"MCSH"])?,
            }
            .map(|part| part.map_or_else(|| body.part(0, 0), Ok));
            TextureChunk::new(layers?, alpha?, shadow?, paths.len())
        })?;
        Ok(Self { paths, chunks })
    }

    /// The BLP files that layers name.
    pub fn paths(&self) -> &[Cow<'a, str>] {
        &self.paths
    }

    /// All 256 chunks, row by row.
    pub fn chunks(&self) -> &[TextureChunk<'a>] {
        &self.chunks
    }
}

/// Here the header has the true sizes, and the parts' own size fields can be wrong.
fn monolithic_parts<'a>(chunk: &MapChunk<'a>) -> Result<[Option<Region<'a>>; 3]> {
    const HAS_SHADOW: u32 = 0x1;
    let header = chunk.header;
    let part = |tag, offset, size| {
        let part = chunk.at(tag, offset).filter(|_| size > 0);
        part.map(|part| part.onward.part(0, size)).transpose()
    };
    let layers_size = u64::from(header.layer_count) * LayerEntry::SIZE as u64;
    let shadow_size = u64::from(header.flags & HAS_SHADOW) * PIXELS as u64 / 8;
    // Some editors leave the tag out of this size, so the larger of the two counts.
    let alpha_size = u64::from(header.alpha_size).saturating_sub(CHUNK_HEADER);
    let own_size = chunk
        .at(b"MCAL", header.alpha_at)
        .and_then(|part| part.body().ok());
    let alpha_size = alpha_size.max(own_size.map_or(0, |body| body.len()));
    Ok([
        part(b"MCLY", header.layers_at, layers_size)?,
        part(b"MCAL", header.alpha_at, alpha_size)?,
        part(b"MCSH", header.shadow_at, shadow_size)?,
    ])
}

impl<'a> TextureChunk<'a> {
    fn new(list: Region<'a>, alpha: Region<'a>, shadow: Region<'a>, paths: usize) -> Result<Self> {
        let count = list.values::<LayerEntry>().len().min(MAX_LAYERS);
        let layers = list.array::<LayerEntry>(0, count as u64)?;
        for layer in layers.iter() {
            list.check_index("texture", layer.texture, paths)?;
        }
        Ok(Self {
            layers,
            alpha,
            shadow,
        })
    }

    /// Up to four layers, lowest first.
    pub fn layers(&self) -> impl ExactSizeIterator<Item = Layer<'a>> + use<'a> {
        let chunk = *self;
        let entries = self.layers.iter().enumerate();
        entries.map(move |(place, entry)| Layer {
            texture: entry.texture as usize,
            mask: (place > 0 && entry.flags & LayerEntry::HAS_ALPHA != 0)
                .then(|| chunk.mask(entry)),
        })
    }

    /// The map's WDT also says how deep plain masks are, but the room that each one takes tells
    /// the same, and stays right for a tile that was moved to another map.
    fn mask(&self, entry: LayerEntry) -> Mask<'a> {
        let starts = self.layers.iter().map(|other| other.alpha_at);
        let next = starts.filter(|&start| start > entry.alpha_at).min();
        let start = u64::from(entry.alpha_at).min(self.alpha.len());
        let room = next.map_or(self.alpha.len(), u64::from) - start;
        Mask {
            data: self.alpha.rest(start).unwrap_or(self.alpha),
            encoding: if entry.flags & LayerEntry::RUN_LENGTH != 0 {
                Encoding::RunLength
            } else if room >= PIXELS as u64 {
                Encoding::EightBit
            } else {
                Encoding::FourBit
            },
        }
    }

    /// The baked shadow: 255 in shade and 0 in the sun.
    pub fn shadow(&self) -> Option<Mask<'a>> {
        (!self.shadow.is_empty()).then_some(Mask {
            data: self.shadow,
            encoding: Encoding::OneBit,
        })
    }
}

impl Mask<'_> {
    /// How to combine it with the chunk's other layers.
    pub fn meaning(&self) -> MaskMeaning {
        match self.encoding {
            Encoding::OneBit | Encoding::FourBit => MaskMeaning::Opacity,
            Encoding::EightBit | Encoding::RunLength => MaskMeaning::Share,
        }
    }

    /// The values, row by row. `is_full` is the chunk's
    /// [`has_full_masks`](super::TerrainChunk::has_full_masks).
    pub fn decode(&self, is_full: bool) -> Result<[u8; PIXELS]> {
        let mut pixels = [0; PIXELS];
        match self.encoding {
            Encoding::OneBit => unpack::<8>(self.data, &mut pixels)?,
            Encoding::FourBit => unpack::<2>(self.data, &mut pixels)?,
            Encoding::EightBit => pixels.copy_from_slice(self.data.part(0, PIXELS as u64)?.bytes),
            Encoding::RunLength => expand_runs(self.data, &mut pixels)?,
        }
        if !is_full && self.meaning() == MaskMeaning::Opacity {
            for row in pixels.as_chunks_mut::<SIDE>().0 {
                row[SIDE - 1] = row[SIDE - 2];
            }
            pixels.copy_within(PIXELS - 2 * SIDE..PIXELS - SIDE, PIXELS - SIDE);
        }
        Ok(pixels)
    }
}

/// Lowest bits first, widened to the range of a byte.
fn unpack<const PER_BYTE: usize>(data: Region<'_>, pixels: &mut [u8; PIXELS]) -> Result<()> {
    let bits = 8 / PER_BYTE;
    let greatest = (1 << bits) - 1;
    let packed = data.part(0, (PIXELS / PER_BYTE) as u64)?.bytes;
    for (group, byte) in pixels.as_chunks_mut::<PER_BYTE>().0.iter_mut().zip(packed) {
        *group = core::array::from_fn(|at| (byte >> (at * bits) & greatest) * (255 / greatest));
    }
    Ok(())
}

/// The last run of some of the game's own masks reaches past the end, and is cut.
fn expand_runs(data: Region<'_>, pixels: &mut [u8; PIXELS]) -> Result<()> {
    const REPEAT: u8 = 0x80;
    let cut_short = || data.invalid("a compressed alpha map ends early");
    let (mut input, mut output) = (data.bytes, &mut pixels[..]);
    while !output.is_empty() {
        let control = *input.split_off_first().ok_or_else(cut_short)?;
        let count = usize::from(control & !REPEAT).min(output.len());
        let (run, rest) = output.split_at_mut(count);
        if control & REPEAT == 0 {
            run.copy_from_slice(input.split_off(..count).ok_or_else(cut_short)?);
        } else {
            run.fill(*input.split_off_first().ok_or_else(cut_short)?);
        }
        output = rest;
    }
    Ok(())
}
