//! Writes version 2 archives whose bulk is holes in a sparse file.

use std::fs::File;
use std::io::{self, Seek, SeekFrom, Write};
use std::path::Path;
use std::sync::LazyLock;

pub enum Content {
    Bytes(Vec<u8>),
    /// A PTCH file.
    Patch(Vec<u8>),
    /// So many zeros, which take no room on most Unix file systems.
    Hole(u32),
}

/// Stores `files` in order and uncompressed, followed by a listfile. Names may be anything.
pub fn write_sparse(path: &Path, mut files: Vec<(String, Content)>) -> io::Result<()> {
    const HEADER_SIZE: u32 = 44;
    const EXISTS: u32 = 0x8000_0000;
    const PATCH: u32 = 0x10_0000;
    let names: Vec<&str> = files.iter().map(|(name, _)| name.as_str()).collect();
    let listfile = Content::Bytes(names.join("\r\n").into());
    files.push(("(listfile)".to_owned(), listfile));

    let mut file = File::create(path)?;
    let mut write_at = |offset: u64, bytes: &[u8]| {
        file.seek(SeekFrom::Start(offset))?;
        file.write_all(bytes)
    };
    let mut slots = vec![[u32::MAX; 4]; (files.len() + 8).next_power_of_two() * 2];
    let (mut blocks, mut high_offsets) = (Vec::new(), Vec::new());
    let mut offset = u64::from(HEADER_SIZE);
    for (index, (name, content)) in (0..).zip(&files) {
        let mut store = |bytes: &[u8]| write_at(offset, bytes).map(|()| bytes.len() as u32);
        let (size, flags) = match content {
            Content::Bytes(bytes) => (store(bytes)?, EXISTS),
            Content::Patch(patch) => {
                let header = [28, 0, patch.len() as u32, 0, 0, 0, 0].map(u32::to_le_bytes);
                (
                    store(&[header.as_flattened(), patch].concat())?,
                    EXISTS | PATCH,
                )
            }
            Content::Hole(size) => (*size, EXISTS),
        };
        blocks.push([offset as u32, size, size, flags]);
        high_offsets.extend(((offset >> 32) as u16).to_le_bytes());
        offset += u64::from(size);
        let mut slot = hash(name, 0) as usize % slots.len();
        while slots[slot][3] != u32::MAX {
            slot = (slot + 1) % slots.len();
        }
        slots[slot] = [hash(name, 1), hash(name, 2), 0, index];
    }

    let tables = [
        encrypted(&slots, "(hash table)"),
        encrypted(&blocks, "(block table)"),
        high_offsets,
    ];
    let blocks_at = offset + tables[0].len() as u64;
    let high_at = blocks_at + tables[1].len() as u64;
    let end = high_at + tables[2].len() as u64;
    let (version_and_sector_size, high) = (0x0003_0001, |at: u64| (at >> 32) as u32);
    let header = [
        u32::from_le_bytes(*b"MPQ\x1A"),
        HEADER_SIZE,
        end as u32,
        version_and_sector_size,
        offset as u32,
        blocks_at as u32,
        slots.len() as u32,
        blocks.len() as u32,
        high_at as u32,
        high(high_at),
        high(offset) | high(blocks_at) << 16,
    ];
    write_at(0, &header.map(u32::to_le_bytes).concat())?;
    write_at(offset, &tables.concat())
}

static KEYS: LazyLock<[[u32; 5]; 256]> = LazyLock::new(|| {
    let mut seed = 0x0010_0001_u32;
    let mut half = || {
        seed = (seed * 125 + 3) % 0x002A_AAAB;
        seed & 0xFFFF
    };
    std::array::from_fn(|_| std::array::from_fn(|_| half() << 16 | half()))
});

fn hash(name: &str, kind: usize) -> u32 {
    let name = name.to_ascii_uppercase().replace('/', "\\");
    let step = |(hash, seed): (u32, u32), byte: u8| {
        let hash = KEYS[usize::from(byte)][kind] ^ hash.wrapping_add(seed);
        let added = hash.wrapping_add(u32::from(byte) + 3);
        (hash, seed.wrapping_mul(33).wrapping_add(added))
    };
    name.bytes().fold((0x7FED_7FED, 0xEEEE_EEEE), step).0
}

fn encrypted(entries: &[[u32; 4]], table: &str) -> Vec<u8> {
    let (mut key, mut seed) = (hash(table, 3), 0xEEEE_EEEE_u32);
    let encrypt = |&word: &u32| {
        seed = seed.wrapping_add(KEYS[key as usize & 0xFF][4]);
        let cipher = word ^ key.wrapping_add(seed);
        key = (!key << 21).wrapping_add(0x1111_1111) | key >> 11;
        seed = seed.wrapping_mul(33).wrapping_add(word).wrapping_add(3);
        cipher.to_le_bytes()
    };
    entries.as_flattened().iter().flat_map(encrypt).collect()
}
