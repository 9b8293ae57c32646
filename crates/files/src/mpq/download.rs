//! Which parts of an archive a 4.x client has downloaded. It starts with each archive at its full
//! size, fills it in while it plays, and keeps a bit for each block after the archive's end.

use crate::bytes::{u32_at, u64_at};
use crate::source::ReadAt;

const FOOTER_BYTES: u64 = 24;
/// Enough for 512 GiB in the usual blocks of 16 KiB.
const MAX_BITMAP_BYTES: u64 = 4 << 20;

pub(super) struct Download {
    block_size: u64,
    blocks: u64,
    bitmap: Vec<u8>,
}

impl Download {
    /// `None` for an archive that has no such record.
    pub fn read(data: &dyn ReadAt) -> Option<Self> {
        let end = data.size().checked_sub(FOOTER_BYTES)?;
        let mut footer = [0; FOOTER_BYTES as usize];
        data.read_at(end, &mut footer).ok()?;
        let (start, block_size) = (u64_at(&footer, 12), u64::from(u32_at(&footer, 20)));
        if !footer.starts_with(b"ptv3\x03\0\0\0") || block_size == 0 {
            return None;
        }
        let blocks = start.div_ceil(block_size);
        let length = blocks.div_ceil(8);
        if length > MAX_BITMAP_BYTES || end.checked_sub(start) != Some(length) {
            return None;
        }
        let mut bitmap = vec![0; length as usize];
        data.read_at(start, &mut bitmap).ok()?;
        Some(Self {
            block_size,
            blocks,
            bitmap,
        })
    }

    fn lacks(&self, block: u64) -> bool {
        block < self.blocks && self.bitmap[(block / 8) as usize] >> (block % 8) & 1 == 0
    }

    pub fn missing_percent(&self) -> Option<u64> {
        let missing = (0..self.blocks).filter(|&block| self.lacks(block)).count() as u64;
        (missing > 0).then(|| (100 * missing).div_ceil(self.blocks))
    }

    /// Whether `bytes`, read at `offset`, have a part that is still blank. An editor can fill a
    /// block and leave its bit clear.
    pub fn has_gap(&self, offset: u64, bytes: &[u8]) -> bool {
        let end = offset + bytes.len() as u64;
        let mut blocks = offset / self.block_size..end.div_ceil(self.block_size);
        blocks.any(|block| {
            let edge =
                |block: u64| ((block * self.block_size).clamp(offset, end) - offset) as usize;
            let part = &bytes[edge(block)..edge(block + 1)];
            self.lacks(block) && !part.is_empty() && part.iter().all(|&byte| byte == 0)
        })
    }
}
