//! The bit-packed HET and BET tables, which can stand in for the classic ones from version 3.

use super::Storage;
use super::crypto::jenkins;
use super::header::Extent;
use super::member::Block;
use crate::bytes::u32_at;
use crate::error::ReadError;

/// The signature, version and size, which are neither encrypted nor compressed.
const PREAMBLE: u64 = 12;
const HET_HEADER: usize = 32;
const BET_HEADER: usize = 76;
/// As many as the largest classic table that is accepted.
const MAX_ENTRIES: u32 = (super::MAX_TABLE_BYTES / 16) as u32;

/// Records of equal width, packed lowest bit first.
struct PackedArray {
    bytes: Vec<u8>,
    stride: u32,
}

impl PackedArray {
    /// Takes `count` records from the front of `bytes`.
    fn take(bytes: &mut &[u8], count: u32, stride: u32) -> Option<Self> {
        let size = usize::try_from((u64::from(count) * u64::from(stride)).div_ceil(8)).ok()?;
        let bytes = bytes.split_off(..size)?.to_vec();
        Some(Self { bytes, stride })
    }

    fn field(&self, record: usize, first_bit: u32, width: u32) -> u64 {
        let bit = record as u64 * u64::from(self.stride) + u64::from(first_bit);
        let start = usize::try_from(bit / 8).unwrap_or(usize::MAX);
        let window = self.bytes.iter().skip(start).take(9).rev();
        let window = window.fold(0, |high, &byte| high << 8 | u128::from(byte));
        (window >> (bit % 8)) as u64 & low_bits(width)
    }
}

fn low_bits(count: u32) -> u64 {
    !u64::MAX.unbounded_shl(count)
}

/// A name's hash is split: its top byte is in a HET slot, and the rest beside its block in BET.
pub(super) struct HetTable {
    hash_bits: u32,
    top_bytes: Vec<u8>,
    block_indices: PackedArray,
    index_bits: u32,
    hash_remainders: PackedArray,
}

impl HetTable {
    pub fn find(&self, name: &[u8]) -> Option<usize> {
        let hash = jenkins(name) & low_bits(self.hash_bits) | 1 << (self.hash_bits - 1);
        let remainder_bits = self.hash_bits - 8;
        let first = hash.checked_rem(self.top_bytes.len() as u64)? as usize;
        (first..self.top_bytes.len())
            .chain(0..first)
            .take_while(|&slot| self.top_bytes[slot] != 0)
            .filter(|&slot| u64::from(self.top_bytes[slot]) == hash >> remainder_bits)
            .map(|slot| self.block_indices.field(slot, 0, self.index_bits) as usize)
            .find(|&block| {
                self.hash_remainders.field(block, 0, remainder_bits)
                    == hash & low_bits(remainder_bits)
            })
    }
}

pub(super) fn read(
    storage: &Storage,
    het: Extent,
    bet: Extent,
) -> Result<(HetTable, Vec<Block>), ReadError> {
    let inconsistent =
        |part, extent: Extent| storage.damaged(part, extent.offset, "has sizes that do not add up");
    let het_body = body(storage, "HET table", het, b"HET\x1A", b"(hash table)")?;
    let bet_body = body(storage, "BET table", bet, b"BET\x1A", b"(block table)")?;
    let (blocks, remainders) =
        parse_bet(&bet_body).ok_or_else(|| inconsistent("BET table", bet))?;
    let names = parse_het(&het_body, remainders).ok_or_else(|| inconsistent("HET table", het))?;
    Ok((names, blocks))
}

fn body(
    storage: &Storage,
    part: &'static str,
    extent: Extent,
    signature: &[u8],
    key_name: &[u8],
) -> Result<Vec<u8>, ReadError> {
    let preamble = storage.read(part, extent.offset, PREAMBLE)?;
    if !preamble.starts_with(signature) {
        return Err(storage.damaged(part, extent.offset, "lacks its signature"));
    }
    let body = Extent {
        offset: extent.offset + PREAMBLE,
        stored_size: extent.stored_size.saturating_sub(PREAMBLE),
    };
    storage.table(part, body, u32_at(&preamble, 8).into(), Some(key_name))
}

fn parse_het(table: &[u8], hash_remainders: PackedArray) -> Option<HetTable> {
    let word = |index: usize| u32_at(table, index * 4);
    let (slots, hash_bits, index_stride, index_bits) = (word(2), word(3), word(4), word(6));
    let mut rest = table.get(HET_HEADER..)?;
    let table = HetTable {
        hash_bits,
        top_bytes: rest.split_off(..slots as usize)?.to_vec(),
        block_indices: PackedArray::take(&mut rest, slots, index_stride)?,
        index_bits,
        hash_remainders,
    };
    (8..=64).contains(&hash_bits).then_some(table)
}

fn parse_bet(table: &[u8]) -> Option<(Vec<Block>, PackedArray)> {
    let word = |index: usize| u32_at(table, index * 4);
    let count = Some(word(1)).filter(|&count| count <= MAX_ENTRIES)?;
    let mut rest = table.get(BET_HEADER..)?;
    let flag_sets = rest.split_off(..(word(18) as usize).checked_mul(4)?)?;
    let flag_sets = flag_sets.as_chunks::<4>().0;
    let records = PackedArray::take(&mut rest, count, word(3))?;
    let hash_remainders = PackedArray::take(&mut rest, count, word(14))?;
    let block = |record: usize| {
        let field = |column: usize| records.field(record, word(4 + column), word(9 + column));
        let flags = flag_sets.get(field(3) as usize);
        Block {
            offset: field(0),
            size: field(1) as u32,
            stored_size: field(2) as u32,
            flags: flags.map_or(0, |flags| u32::from_le_bytes(*flags)),
        }
    };
    Some(((0..count as usize).map(block).collect(), hash_remainders))
}
