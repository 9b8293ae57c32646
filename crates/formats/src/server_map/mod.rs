//! The `.map` tiles that the extractors of TrinityCore, AzerothCore and MaNGOS write.
//!
//! A tile is 128 rows of 128 cells, in 16 rows of 16 chunks. Rows run south and columns east.

mod liquid;

pub use liquid::Liquids;

use alloc::format;
use alloc::vec::Vec;

use crate::decode::record;
use crate::grid::widen_holes;
use crate::region::Region;
use crate::{Array, Decode, ErrorKind, Result};

const CHUNKS: u64 = 256;
const HEIGHTS: u64 = 129 * 129 + 128 * 128;

/// How a tile names the area of a chunk.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Area {
    /// An AreaTable id: TrinityCore from version `v1.7`, and AzerothCore.
    Id(u16),
    /// A value of [`AreaTable::area_bit`](crate::dbc::AreaTable::area_bit): older tiles, and MaNGOS.
    Bit(u16),
}

/// One tile of a server's map.
#[derive(Debug, Clone)]
pub struct ServerMap<'a> {
    names_areas_by_id: bool,
    tile_area: u16,
    areas: Array<'a, u16>,
    heights: Heights<'a>,
    holes: Region<'a>,
    liquids: Option<Liquids<'a>>,
}

#[derive(Debug, Clone, Copy)]
enum Heights<'a> {
    Flat(f32),
    Float(Array<'a, f32>),
    /// With the lowest and the highest height.
    Word(Array<'a, u16>, [f32; 2]),
    Byte(Array<'a, u8>, [f32; 2]),
}

record! {
    struct AreaHeader: 8 {
        flags: u16 = 4,
        area: u16 = 6,
    }
}

record! {
    struct HeightHeader: 16 {
        flags: u32 = 4,
        range: [f32; 2] = 8,
    }
}

impl<'a> ServerMap<'a> {
    /// Reads and checks the whole file.
    pub fn parse(bytes: &'a [u8]) -> Result<Self> {
        const ONE_AREA: u16 = 0x1;
        let file = Region::file(bytes);
        if !bytes.starts_with(b"MAPS") {
            return Err(file.error(ErrorKind::WrongFormat("a server's map tile")));
        }
        let [areas, heights, liquids, holes] = sections(file)?;
        let area_header: AreaHeader = areas.read(0)?;
        if !holes.is_empty() && holes.len() != 2 * CHUNKS && holes.len() != 8 * CHUNKS {
            return Err(holes.invalid(format!("{} bytes of holes", holes.len())));
        }
        Ok(Self {
            names_areas_by_id: names_areas_by_id(file.read(4)?),
            tile_area: area_header.area,
            areas: match area_header.flags & ONE_AREA {
                0 => areas.array(AreaHeader::SIZE as u64, CHUNKS)?,
                _ => Array::default(),
            },
            heights: Heights::parse(heights)?,
            holes,
            liquids: (!liquids.is_empty())
                .then(|| Liquids::parse(liquids))
                .transpose()?,
        })
    }

    /// The area of chunk `row * 16 + column`, unless the tile names none.
    pub fn area(&self, chunk: usize) -> Option<Area> {
        match self.areas.get(chunk).unwrap_or(self.tile_area) {
            0 | u16::MAX => None,
            id if self.names_areas_by_id => Some(Area::Id(id)),
            bit => Some(Area::Bit(bit)),
        }
    }

    /// For chunk `row * 16 + column`, a bit `row * 8 + column` for each cell that is a hole.
    /// The oldest tiles record none.
    pub fn holes(&self, chunk: usize) -> u64 {
        let holes = match self.holes.len() / CHUNKS {
            2 => self.holes.values().get(chunk).map(widen_holes),
            _ => self.holes.values().get(chunk),
        };
        holes.unwrap_or(0)
    }

    /// The heights of the 129 rows of 129 cell corners, then of the 128 rows of 128 cell centres.
    pub fn heights(&self) -> Vec<f32> {
        fn scaled<T: Decode + Into<f32>>(steps: Array<'_, T>, range: [f32; 2], top: T) -> Vec<f32> {
            let step = (range[1] - range[0]) / top.into();
            steps
                .iter()
                .map(|steps| steps.into() * step + range[0])
                .collect()
        }
        match self.heights {
            Heights::Flat(height) => alloc::vec![height; HEIGHTS as usize],
            Heights::Float(heights) => heights.iter().collect(),
            Heights::Word(steps, range) => scaled(steps, range, u16::MAX),
            Heights::Byte(steps, range) => scaled(steps, range, u8::MAX),
        }
    }

    /// Its water, lava and slime, if it has any.
    pub fn liquids(&self) -> Option<&Liquids<'a>> {
        self.liquids.as_ref()
    }
}

/// A version is a letter and a number, such as `v1.8` or `z1.4`, or since `v1.9` a bare number.
fn names_areas_by_id(version: [u8; 4]) -> bool {
    matches!(
        version,
        [b'v', b'1', b'.', b'7'..=b'9'] | [b'v', b'2', b'.', b'0'] | [_, 0, 0, 0]
    )
}

/// The areas, heights, liquids and holes. Headers of one version differ between cores: a client
/// build may come before the list of sections, and the holes may be missing from its end. The
/// areas always follow the header, which settles both.
fn sections(file: Region<'_>) -> Result<[Region<'_>; 4]> {
    let lists_areas = |list: u64| {
        let offset: u32 = file.read(list).ok()?;
        let tag = file.part(offset.into(), 4).ok()?;
        let count = u64::from(offset).checked_sub(list)? / 8;
        (tag.bytes == b"AREA" && (3..=4).contains(&count)).then_some((list, count))
    };
    let list = lists_areas(12).or_else(|| lists_areas(8));
    let (list, count) = list.ok_or_else(|| file.error(ErrorKind::MissingChunk("AREA")))?;
    let entries = file.array::<[u32; 2]>(list, count)?;
    let mut sections = [file.part(0, 0)?; 4];
    for (place, [offset, size]) in entries.iter().enumerate() {
        if offset == 0 || size == 0 {
            continue;
        }
        let name = ["AREA", "MHGT", "MLIQ", "holes"][place];
        let section = file.rest(offset.into())?.named(name).part(0, size.into())?;
        if name != "holes" && !section.bytes.starts_with(name.as_bytes()) {
            return Err(section.error(ErrorKind::MissingChunk(name)));
        }
        sections[place] = section;
    }
    Ok(sections)
}

impl<'a> Heights<'a> {
    fn parse(section: Region<'a>) -> Result<Self> {
        const FLAT: u32 = 0x1;
        const WORDS: u32 = 0x2;
        const BYTES: u32 = 0x4;
        let HeightHeader { flags, range } = section.named("MHGT").read(0)?;
        let start = HeightHeader::SIZE as u64;
        Ok(if flags & FLAT != 0 {
            Self::Flat(range[0])
        } else if flags & WORDS != 0 {
            Self::Word(section.array(start, HEIGHTS)?, range)
        } else if flags & BYTES != 0 {
            Self::Byte(section.array(start, HEIGHTS)?, range)
        } else {
            Self::Float(section.array(start, HEIGHTS)?)
        })
    }
}
