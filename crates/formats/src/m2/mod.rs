//! M2 models of versions 256 (1.12) to 272 (4.3.4), as they stand in the first frame of their
//! standing animation.
//!
//! A model has a space of its own, in yards with Z up, and faces +X.

mod pose;
mod skin;

pub use pose::{Bone, Tint};
pub use skin::{Batch, Skin, Submesh};

use alloc::borrow::Cow;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use crate::decode::record;
use crate::region::Region;
use crate::{Array, Decode, ErrorKind, Result, path};

/// From 2.0, rotations are packed, and bones and submeshes are longer.
const BURNING_CRUSADE: u32 = 260;
/// From 3.0, skins are files of their own, and each animation has its own keys.
const WRATH: u32 = 264;
/// Skins and bones name things with 16 bits.
const MAX_ITEMS: u32 = 65_536;

/// The file that a name stands for: tables and maps say `.mdx` or `.mdl` for an `.m2`.
pub fn model_path(name: &str) -> String {
    format!("{}.m2", path::without_extension(name))
}

/// The file of a model's most detailed skin: `Wolf.m2` gives `Wolf00.skin`.
pub fn skin_path(model_path: &str) -> String {
    format!("{}00.skin", path::without_extension(model_path))
}

record! {
    /// How many of something there are, and where in the file.
    struct List: 8 {
        count: u32 = 0,
        offset: u32 = 4,
    }
}

impl List {
    /// Its bytes, for items of `size` bytes. The offset of an empty list can be anything.
    fn region<'a>(self, file: Region<'a>, name: &'static str, size: usize) -> Result<Region<'a>> {
        let offset = if self.count == 0 { 0 } else { self.offset };
        let onward = file.named(name).rest(offset.into())?;
        onward.part(0, u64::from(self.count) * size as u64)
    }

    fn array<'a, T: Decode>(self, file: Region<'a>, name: &'static str) -> Result<Array<'a, T>> {
        Ok(self.region(file, name, T::SIZE)?.values())
    }

    /// For lists whose items cost more than their own bytes to read.
    fn limited(self, file: Region<'_>, name: &str) -> Result<Self> {
        if self.count > MAX_ITEMS {
            return Err(file.invalid(format!("{} {name}; the limit is {MAX_ITEMS}", self.count)));
        }
        Ok(self)
    }
}

record! {
    /// One vertex, before any bone moves it.
    pub struct Vertex: 48 {
        /// Where it is.
        pub position: [f32; 3] = 0,
        /// Each bone's share, out of 255.
        pub bone_weights: [u8; 4] = 12,
        /// Into [`Model::bones`].
        pub bones: [u8; 4] = 16,
        /// Which way it faces.
        pub normal: [f32; 3] = 20,
        /// For the first and the second texture.
        pub texture_coordinates: [[f32; 2]; 2] = 32,
    }
}

record! {
    /// How a surface is lit and blended.
    pub struct Material: 4 {
        /// 0x1 unlit, 0x2 unfogged, 0x4 two-sided.
        pub flags: u16 = 0,
        /// 0 opaque, 1 alpha key, 2 alpha, 3 and 4 add, 5 multiply, 6 multiply and double.
        pub blend: u16 = 2,
    }
}

record! {
    struct TextureEntry: 16 {
        kind: u32 = 0,
        flags: u32 = 4,
        name: List = 8,
    }
}

/// A texture that a model names, or a slot for one.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Texture<'a> {
    /// 0 for a named file. Tables fill the rest: 1 body, 2 cloak or item, 6 hair, 8 fur, and
    /// 11 to 13 a creature's skins.
    pub kind: u32,
    /// Whether U and V repeat.
    pub wraps: [bool; 2],
    /// For kind 0.
    pub path: Cow<'a, str>,
}

/// An M2 file.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Model<'a> {
    /// 256 to 272.
    pub version: u32,
    /// What skins choose from.
    pub vertices: Array<'a, Vertex>,
    /// The skeleton.
    pub bones: Vec<Bone>,
    /// See [`Model::texture_of`].
    pub textures: Vec<Texture<'a>>,
    /// What batches name.
    pub materials: Array<'a, Material>,
    /// The most detailed skin, in versions before 264. Later ones have it at [`skin_path`].
    pub skin: Option<Skin<'a>>,
    colours: Vec<Tint>,
    opacities: Vec<f32>,
    texture_lookup: Array<'a, u16>,
    coordinate_lookup: Array<'a, i16>,
    opacity_lookup: Array<'a, u16>,
}

impl<'a> Model<'a> {
    /// Reads and checks all that the standing model needs.
    pub fn parse(bytes: &'a [u8]) -> Result<Self> {
        let file = Region::file(bytes);
        let version = version(file)?;
        let list = |before_wrath: u64, since: u64| {
            file.read::<List>(if version < WRATH { before_wrath } else { since })
        };
        let stand = pose::Stand::find(file, version, list(28, 28)?)?;
        let vertices = list(68, 60)?.array(file, "vertices")?;
        Ok(Self {
            version,
            vertices,
            bones: stand.bones(list(52, 44)?)?,
            textures: textures(file, list(92, 80)?)?,
            materials: list(132, 112)?.array(file, "materials")?,
            skin: match version {
                ..WRATH => Skin::embedded(file, version, file.read(76)?)?,
                _ => None,
            },
            colours: stand.colours(list(84, 72)?)?,
            opacities: stand.opacities(list(100, 88)?)?,
            texture_lookup: list(148, 128)?.array(file, "texture lookup")?,
            coordinate_lookup: list(156, 136)?.array(file, "coordinate lookup")?,
            opacity_lookup: list(164, 144)?.array(file, "opacity lookup")?,
        })
    }

    /// Whether it has geometry whose skin is in another file.
    pub fn needs_skin_file(&self) -> bool {
        self.version >= WRATH && !self.vertices.is_empty()
    }

    /// A batch's first texture.
    pub fn texture_of(&self, batch: &Batch) -> Option<&Texture<'a>> {
        let index = self.texture_lookup.get(batch.texture.into())?;
        self.textures.get(usize::from(index))
    }

    /// Whether a batch's first texture is a sphere map, which ignores texture coordinates.
    pub fn is_reflection(&self, batch: &Batch) -> bool {
        self.coordinate_lookup.get(batch.coordinates.into()) == Some(-1)
    }

    /// What a batch's texture is multiplied by. An opacity of 0 hides the batch.
    pub fn tint_of(&self, batch: &Batch) -> Tint {
        let tint = self.colours.get(usize::from(batch.colour));
        let mut tint = tint.copied().unwrap_or_default();
        let opacity = self.opacity_lookup.get(batch.opacity.into());
        let opacity = opacity.and_then(|index| self.opacities.get(usize::from(index)));
        tint.opacity *= opacity.unwrap_or(&1.0);
        tint
    }
}

fn version(file: Region<'_>) -> Result<u32> {
    const READ: &str = "versions 256 to 272 are read";
    match &file.read::<[u8; 4]>(0)? {
        b"MD20" => match file.read(4)? {
            version @ 256..=272 => Ok(version),
            other => Err(file.unsupported(format!("an M2 model of version {other}; {READ}"))),
        },
        b"MD21" => Err(file.unsupported(format!("a chunked M2 model of 7.0 or later; {READ}"))),
        b"MDLX" => Err(file.unsupported(format!("an MDX model of Warcraft III or 0.5; M2 {READ}"))),
        _ => Err(file.error(ErrorKind::WrongFormat("an M2 model"))),
    }
}

fn textures(file: Region<'_>, list: List) -> Result<Vec<Texture<'_>>> {
    let entries = list
        .limited(file, "textures")?
        .array::<TextureEntry>(file, "textures")?;
    let textures = entries.iter().map(|entry| {
        Ok(Texture {
            kind: entry.kind,
            wraps: [entry.flags & 0x1 != 0, entry.flags & 0x2 != 0],
            path: match entry.kind {
                0 => entry.name.region(file, "texture name", 1)?.name(0)?,
                _ => Cow::Borrowed(""),
            },
        })
    });
    textures.collect()
}
