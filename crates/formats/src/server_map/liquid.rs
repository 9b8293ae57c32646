//! The liquid section of a server's tile.

use super::CHUNKS;
use crate::decode::record;
use crate::region::Region;
use crate::{Array, Decode, Liquid, Result};

const ONE_KIND: u8 = 0x1;
const FLAT: u8 = 0x2;
/// Extractors give dry cells the lowest height that they store: -500, or -2000 in newer ones.
const DRY_HEIGHT: f32 = -500.0;

record! {
    struct Header: 16 {
        flags: u8 = 4,
        /// Zero in older tiles, which have the flags in the next field.
        kind_flags: u8 = 5,
        liquid_type: u16 = 6,
        first_column: u8 = 8,
        first_row: u8 = 9,
        columns: u8 = 10,
        rows: u8 = 11,
        level: f32 = 12,
    }
}

/// The liquid on a server's tile.
#[derive(Debug, Clone, Copy)]
pub struct Liquids<'a> {
    header: Header,
    types: Array<'a, u16>,
    kind_flags: Array<'a, u8>,
    heights: Array<'a, f32>,
}

impl<'a> Liquids<'a> {
    pub(super) fn parse(section: Region<'a>) -> Result<Self> {
        let header: Header = section.read(0)?;
        let body = section.rest(Header::SIZE as u64)?;
        let height_count = match header.flags & FLAT {
            0 => u64::from(header.rows) * u64::from(header.columns),
            _ => 0,
        };
        let flag_count = if header.flags & ONE_KIND == 0 {
            CHUNKS
        } else {
            0
        };
        // Newer tiles put LiquidType ids before the flags, and only their size says so.
        let has_types = body.len() >= 3 * flag_count + 4 * height_count;
        let type_count = if has_types { flag_count } else { 0 };
        Ok(Self {
            header,
            types: body.array(0, type_count)?,
            kind_flags: body.array(2 * type_count, flag_count)?,
            heights: body.array(2 * type_count + flag_count, height_count)?,
        })
    }

    /// The liquid in a cell and the height of its surface, which may be under the ground.
    pub fn at(&self, row: usize, column: usize) -> Option<(Liquid, f32)> {
        let header = &self.header;
        let inner_row = row.checked_sub(header.first_row.into())?;
        let inner_column = column.checked_sub(header.first_column.into())?;
        if inner_row >= header.rows.into() || inner_column >= header.columns.into() {
            return None;
        }
        let index = inner_row * usize::from(header.columns) + inner_column;
        let height = self.heights.get(index).unwrap_or(header.level);
        let liquid = self.of_chunk(row / 8 * 16 + column / 8)?;
        (row < 128 && column < 128 && height > DRY_HEIGHT).then_some((liquid, height))
    }

    fn of_chunk(&self, chunk: usize) -> Option<Liquid> {
        let header = &self.header;
        let (id, flags) = match (header.flags & ONE_KIND, header.kind_flags) {
            (0, _) => (self.types.get(chunk), self.kind_flags.get(chunk)?.into()),
            (_, 0) => (None, header.liquid_type),
            (_, flags) => (Some(header.liquid_type), flags.into()),
        };
        let flagged = Liquid::flagged(flags.into()).next()?;
        // Cores disagree on the order of the flags, so an id is the better witness.
        Some(
            id.filter(|&id| id != 0)
                .map_or(flagged, |id| Liquid::Type(id.into())),
        )
    }
}
