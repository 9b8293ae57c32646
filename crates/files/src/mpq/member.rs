//! Turns one stored file into its bytes: sector table, decryption, checksums and decompression.

use std::io;

use super::Storage;
use super::compression::{unpack, unpack_imploded};
use super::crypto::{Purpose, decrypt, hash, keys_giving};
use crate::bytes::u32_at;
use crate::error::{ReadError, checked_size};

const IMPLODED: u32 = 0x100;
const COMPRESSED: u32 = 0x200;
const ENCRYPTED: u32 = 0x1_0000;
const KEY_USES_OFFSET: u32 = 0x2_0000;
const PATCH: u32 = 0x10_0000;
const SINGLE_UNIT: u32 = 0x100_0000;
const DELETE_MARKER: u32 = 0x200_0000;
const SECTOR_CHECKSUMS: u32 = 0x400_0000;
const EXISTS: u32 = 0x8000_0000;

/// Where and how one file is stored.
#[derive(Clone, Copy)]
pub(crate) struct Block {
    pub(super) offset: u64,
    pub(super) stored_size: u32,
    pub(super) size: u32,
    pub(super) flags: u32,
}

impl Block {
    fn has(self, flags: u32) -> bool {
        self.flags & flags != 0
    }

    /// The size of the file, after patching if this is a patch.
    pub fn size(self) -> u64 {
        self.size.into()
    }

    pub fn exists(self) -> bool {
        self.has(EXISTS)
    }

    /// Whether it hides the file of the same name in earlier archives.
    pub fn is_delete_marker(self) -> bool {
        self.has(DELETE_MARKER)
    }

    /// Whether its bytes are a PTCH patch to an earlier archive's file.
    pub fn is_patch(self) -> bool {
        self.has(PATCH)
    }

    fn key(self, name: &[u8]) -> u32 {
        let mut parts = name.rsplit(|byte| matches!(byte, b'/' | b'\\'));
        let key = hash(parts.next().unwrap_or(name), Purpose::Key);
        if self.has(KEY_USES_OFFSET) {
            key.wrapping_add(self.offset as u32) ^ self.size
        } else {
            key
        }
    }
}

/// Reads the file in `block` with one read. Without `name`, its key is recovered if it can be.
pub(super) fn read(
    storage: &Storage,
    block: Block,
    name: Option<&[u8]>,
) -> Result<Vec<u8>, ReadError> {
    checked_size(block.stored_size.into())?;
    let mut stored = storage.read("file", block.offset, block.stored_size.into())?;
    // No packed file is all zeros, even where the record of the download has been lost.
    let is_packed = block.has(IMPLODED | COMPRESSED) && block.stored_size < block.size;
    if is_packed && !stored.is_empty() && stored.iter().all(|&byte| byte == 0) {
        return Err(ReadError::NotDownloaded);
    }
    // A patch starts with a clear header that gives its own length and the patch's.
    let (skipped, size) = if block.is_patch() {
        (u32_at(&stored, 0) as usize, u32_at(&stored, 8))
    } else {
        (0, block.size)
    };
    let size = checked_size(size.into())?;
    let damaged = |error| storage.damaged("file", block.offset, error);
    let stored = stored
        .get_mut(skipped..)
        .ok_or_else(|| damaged("is shorter than its patch header".to_owned()))?;
    if size == 0 {
        return Ok(Vec::new());
    }
    let mut member = Member {
        block,
        size,
        sector_size: if block.has(SINGLE_UNIT) {
            size
        } else {
            storage.sector_size as usize
        },
        key: None,
    };
    if block.has(ENCRYPTED) {
        let key = name.map(|name| block.key(name));
        let key = key.or_else(|| member.recover_key(stored));
        member.key = Some(key.ok_or(ReadError::UnknownKey)?);
    }
    member.decode(stored).map_err(damaged)
}

struct Member {
    block: Block,
    size: usize,
    sector_size: usize,
    key: Option<u32>,
}

impl Member {
    fn sector_count(&self) -> usize {
        self.size.div_ceil(self.sector_size)
    }

    fn is_packed(&self) -> bool {
        self.block.has(IMPLODED | COMPRESSED)
    }

    /// The table of sector offsets ends with the end of the last sector, and of the checksums.
    fn table_size(&self) -> Option<usize> {
        let entries = self.sector_count() + 1 + usize::from(self.block.has(SECTOR_CHECKSUMS));
        (self.is_packed() && !self.block.has(SINGLE_UNIT)).then_some(entries * 4)
    }

    /// The sector table starts with its own size, which leaves few keys to try on its second entry.
    fn recover_key(&self, stored: &[u8]) -> Option<u32> {
        let table_size = self.table_size()?;
        let start: [u8; 8] = *stored.first_chunk()?;
        let key = keys_giving(u32_at(&start, 0), table_size as u32).find(|&key| {
            let mut plain = start;
            decrypt(&mut plain, key);
            (table_size..=table_size + self.sector_size).contains(&(u32_at(&plain, 4) as usize))
        })?;
        Some(key.wrapping_add(1))
    }

    /// Where each sector starts in `stored`, and where the last one ends.
    fn offsets(&self, stored: &mut [u8]) -> Result<Vec<usize>, String> {
        let Some(table_size) = self.table_size() else {
            let end = if self.is_packed() {
                stored.len()
            } else {
                self.size
            };
            let starts = (0..self.size).step_by(self.sector_size);
            return Ok(starts.chain([end]).collect());
        };
        let table = stored
            .get_mut(..table_size)
            .ok_or("is shorter than its sector table")?;
        if let Some(key) = self.key {
            decrypt(table, key.wrapping_sub(1));
        }
        Ok(table
            .chunks(4)
            .map(|word| u32_at(word, 0) as usize)
            .collect())
    }

    fn decode(&self, stored: &mut [u8]) -> Result<Vec<u8>, String> {
        let offsets = self.offsets(stored)?;
        let sectors = &offsets[..=self.sector_count()];
        if !sectors.is_sorted_by(|a, b| a < b) || sectors[self.sector_count()] > stored.len() {
            return Err("has sectors that lie outside it".to_owned());
        }
        let checksums = self.checksums(stored, &offsets[self.sector_count()..]);
        let mut bytes = vec![0; self.size];
        for (index, output) in bytes.chunks_mut(self.sector_size).enumerate() {
            let sector = &mut stored[sectors[index]..sectors[index + 1]];
            if let Some(key) = self.key {
                decrypt(sector, key.wrapping_add(index as u32));
            }
            let checksum = u32_at(&checksums, index * 4);
            if !matches!(checksum, 0 | u32::MAX) && checksum != zlib_rs::adler32::adler32(0, sector)
            {
                return Err(format!("fails the checksum of sector {index}"));
            }
            self.unpack(sector, output)
                .map_err(|error| format!("has a bad sector {index}: {error}"))?;
        }
        Ok(bytes)
    }

    /// One word a sector, or nothing: many archives set the flag and store no usable checksums.
    fn checksums(&self, stored: &[u8], bounds: &[usize]) -> Vec<u8> {
        let &[start, end] = bounds else {
            return Vec::new();
        };
        let mut words = vec![0; self.sector_count() * 4];
        match stored.get(start..end) {
            Some(plain) if plain.len() == words.len() => plain.to_vec(),
            Some(packed) if unpack(packed, &mut words).is_ok() => words,
            _ => Vec::new(),
        }
    }

    /// A sector that compression would not have shortened is stored as it is.
    fn unpack(&self, sector: &[u8], output: &mut [u8]) -> io::Result<()> {
        if let Some(plain) = sector.get(..output.len()) {
            output.copy_from_slice(plain);
            Ok(())
        } else if self.block.has(COMPRESSED) {
            unpack(sector, output)
        } else {
            unpack_imploded(sector, output)
        }
    }
}
