//! Finds an archive's header, and in it where the tables lie.

use crate::bytes::{u16_at, u32_at, u64_at};
use crate::error::ReadError;
use crate::source::ReadAt;

const LONGEST_HEADER: usize = 208;
/// An installer's program or other data may come first. Headers are aligned to 512 bytes.
const SEARCHED_BYTES: u64 = 1 << 20;

/// Where a table is stored, counted from the header.
#[derive(Clone, Copy)]
pub(super) struct Extent {
    pub offset: u64,
    /// Less than the table's own size when it is compressed.
    pub stored_size: u64,
}

pub(super) struct Header {
    /// Where the header is in its file.
    pub start: u64,
    /// From 1 to 4.
    pub version: u8,
    pub sector_size: u32,
    pub hash_count: u32,
    pub block_count: u32,
    pub hash_table: Extent,
    pub block_table: Extent,
    /// The bits above 32 of each block's offset.
    pub high_offsets: Option<Extent>,
    pub het_and_bet: Option<(Extent, Extent)>,
}

impl Header {
    pub fn read(data: &dyn ReadAt) -> Result<Self, ReadError> {
        let read = |offset: u64, size: u64| {
            let mut bytes = vec![0; size.min(data.size().saturating_sub(offset)) as usize];
            data.read_at(offset, &mut bytes).map(|()| bytes)
        };
        let is_header = |bytes: &[u8]| bytes.len() >= 32 && bytes.starts_with(b"MPQ\x1A");
        let first = read(0, LONGEST_HEADER as u64)?;
        if is_header(&first) {
            return Self::parse(&first, 0, data.size());
        }
        let searched = read(0, SEARCHED_BYTES)?;
        let mut candidates = (0..).step_by(512).zip(searched.chunks(512));
        let (start, bytes) = candidates
            .find(|(_, bytes)| is_header(bytes))
            .ok_or(ReadError::NotAnArchive)?;
        Self::parse(bytes, start, data.size())
    }

    fn parse(bytes: &[u8], start: u64, file_size: u64) -> Result<Self, ReadError> {
        let damaged = |problem: String| ReadError::damaged("header", start, problem);
        let format = u16_at(bytes, 12);
        let size = *[32, 44, 68, LONGEST_HEADER]
            .get(usize::from(format))
            .ok_or_else(|| damaged(format!("has the unknown format {format}")))?;
        // Fields of later versions then read as zero.
        let bytes = &bytes[..size.min(bytes.len())];
        let sector_shift = bytes[14];
        if sector_shift > 20 {
            return Err(damaged(format!("has sectors of 2^{sector_shift} blocks")));
        }

        let split =
            |low, high| u64::from(u32_at(bytes, low)) | u64::from(u16_at(bytes, high)) << 32;
        let offsets = [
            split(16, 40),
            split(20, 42),
            u64_at(bytes, 32),
            u64_at(bytes, 60),
            u64_at(bytes, 52),
        ];
        let extent = |table: usize| {
            let offset = offsets[table];
            let stored_size = match format {
                0 => u64::MAX,
                // No sizes are recorded yet: a table runs up to the next one.
                1 | 2 => {
                    let later = offsets.into_iter().filter(|&other| other > offset);
                    let end = later.min().unwrap_or(file_size - start);
                    end.saturating_sub(offset)
                }
                _ => u64_at(bytes, 68 + 8 * table),
            };
            Extent {
                offset,
                stored_size,
            }
        };
        let optional = |table: usize| (offsets[table] != 0).then(|| extent(table));
        Ok(Self {
            start,
            version: format as u8 + 1,
            sector_size: 512 << sector_shift,
            hash_count: u32_at(bytes, 24),
            block_count: u32_at(bytes, 28),
            hash_table: extent(0),
            block_table: extent(1),
            high_offsets: optional(2),
            het_and_bet: optional(3).zip(optional(4)),
        })
    }
}
