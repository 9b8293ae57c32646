//! The hash and block tables, which every version can have.

use super::Storage;
use super::crypto::{Purpose, hash};
use super::header::{Extent, Header};
use super::member::Block;
use crate::bytes::{u16_at, u32_at};
use crate::error::ReadError;

const ENTRY_SIZE: usize = 16;
const NEVER_USED: u32 = u32::MAX;
const NEUTRAL_LOCALE: u16 = 0;

pub(super) struct HashTable(Vec<u8>);

impl HashTable {
    /// The index of the block that holds `name`: its neutral copy, else any language's.
    pub fn find(&self, name: &[u8], block_count: usize) -> Option<usize> {
        let slots = self.0.as_chunks::<ENTRY_SIZE>().0;
        let first = hash(name, Purpose::Slot) as usize & slots.len().checked_sub(1)?;
        let checks = (hash(name, Purpose::CheckA), hash(name, Purpose::CheckB));
        let probed = slots[first..].iter().chain(&slots[..first]);
        probed
            .take_while(|slot| u32_at(*slot, 12) != NEVER_USED)
            .filter(|slot| (u32_at(*slot, 0), u32_at(*slot, 4)) == checks)
            .map(|slot| (u16_at(slot, 8), u32_at(slot, 12) as usize))
            .filter(|&(_, block)| block < block_count)
            .min_by_key(|&(locale, _)| locale != NEUTRAL_LOCALE)
            .map(|(_, block)| block)
    }

    /// The blocks that some name leads to. Editors leave others behind.
    pub fn used_blocks(&self) -> impl Iterator<Item = usize> {
        let slots = self.0.chunks(ENTRY_SIZE);
        slots.map(|slot| u32_at(slot, 12) as usize)
    }
}

pub(super) fn read(
    storage: &Storage,
    header: &Header,
) -> Result<(HashTable, Vec<Block>), ReadError> {
    let table = |part: &'static str, extent: Extent, count: u32| {
        let size = u64::from(count) * ENTRY_SIZE as u64;
        storage.table(part, extent, size, Some(format!("({part})").as_bytes()))
    };
    let hashes = table("hash table", header.hash_table, header.hash_count)?;
    let entries = table("block table", header.block_table, header.block_count)?;
    let high_size = u64::from(header.block_count) * 2;
    let high_offsets = match header.high_offsets {
        Some(extent) => storage.table("high offset table", extent, high_size, None)?,
        None => Vec::new(),
    };
    let block = |(index, entry): (usize, &[u8])| Block {
        offset: u64::from(u32_at(entry, 0)) | u64::from(u16_at(&high_offsets, index * 2)) << 32,
        stored_size: u32_at(entry, 4),
        size: u32_at(entry, 8),
        flags: u32_at(entry, 12),
    };
    let blocks = entries.chunks(ENTRY_SIZE).enumerate().map(block);
    Ok((HashTable(hashes), blocks.collect()))
}
