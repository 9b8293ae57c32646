//! How one field of a record is stored.

use alloc::collections::BTreeMap;
use alloc::format;

use crate::decode::record;
use crate::region::Region;
use crate::{Array, Result};

record! {
    pub(super) struct Packing: 24 {
        first_bit: u16 = 0,
        bits: u16 = 2,
        extra_bytes: u32 = 4,
        kind: u32 = 8,
        default: u32 = 12,
        // Flags for a packed number, and the length of an array for a palette of them.
        last: u32 = 20,
    }
}

#[derive(Debug, Clone)]
enum Storage<'a> {
    Plain,
    Packed {
        is_signed: bool,
    },
    /// By id, for the records that differ from the default.
    Exceptions(BTreeMap<u32, u32>, u32),
    Palette(Array<'a, u32>),
}

#[derive(Debug, Clone)]
pub(super) struct Field<'a> {
    storage: Storage<'a>,
    first_bit: usize,
    /// Of one item, or of the index into the palette.
    bits: usize,
    /// How many items it has.
    pub len: usize,
}

/// The blocks that fields take their extra bytes from, in turn.
pub(super) struct Blocks<'a> {
    pub palettes: Region<'a>,
    pub exceptions: Region<'a>,
}

impl<'a> Field<'a> {
    /// `item_bits` holds for a field that is not packed. `place` is where its description lies.
    pub fn new(
        packing: Packing,
        item_bits: i32,
        record_size: u32,
        blocks: &mut Blocks<'a>,
        place: Region<'_>,
    ) -> Result<Self> {
        let take = |block: &mut Region<'a>| {
            let own = block.part(0, packing.extra_bytes.into())?;
            *block = block.rest(own.len())?;
            Ok(own)
        };
        let all_bits = usize::from(packing.bits);
        let (storage, bits, len) = match packing.kind {
            0 => {
                let bits = usize::try_from(item_bits).unwrap_or(0);
                (
                    Storage::Plain,
                    bits,
                    all_bits.checked_div(bits).unwrap_or(0),
                )
            }
            1 | 5 => {
                let is_signed = packing.kind == 5 || packing.last & 1 != 0;
                (Storage::Packed { is_signed }, all_bits, 1)
            }
            2 => {
                let pairs = take(&mut blocks.exceptions)?.values::<[u32; 2]>();
                let values = pairs.iter().map(|[id, value]| (id, value)).collect();
                (Storage::Exceptions(values, packing.default), 0, 1)
            }
            3 | 4 => {
                let len = if packing.kind == 4 {
                    packing.last as usize
                } else {
                    1
                };
                (
                    Storage::Palette(take(&mut blocks.palettes)?.values()),
                    all_bits,
                    len,
                )
            }
            other => {
                return Err(place.unsupported(format!(
                    "a field is packed in way {other}; ways 0 to 5 are read"
                )));
            }
        };
        let first_bit = usize::from(packing.first_bit);
        let is_outside = bits > 0 && (first_bit + all_bits) as u64 > 8 * u64::from(record_size);
        if bits > 64 || is_outside || !(1..=usize::from(u16::MAX)).contains(&len) {
            return Err(place.invalid(format!("a field of {len} times {bits} bits at bit {first_bit}, in records of {record_size} bytes")));
        }
        Ok(Self {
            storage,
            first_bit,
            bits,
            len,
        })
    }

    /// Where an item starts in its record.
    pub fn byte(&self, item: usize) -> usize {
        (self.first_bit + item * self.bits) / 8
    }

    /// Whether a record names a place in the palette that is there.
    pub fn is_sound(&self, record: &[u8]) -> bool {
        match &self.storage {
            Storage::Palette(values) => self.bits_at(record, 0) < (values.len() / self.len) as u64,
            _ => true,
        }
    }

    pub fn get(&self, record: &[u8], id: u32, item: usize) -> u64 {
        match &self.storage {
            _ if item >= self.len => 0,
            Storage::Packed { is_signed: true } => {
                extend_sign(self.bits_at(record, 0), self.bits).cast_unsigned()
            }
            Storage::Plain | Storage::Packed { .. } => self.bits_at(record, item),
            Storage::Exceptions(values, default) => (*values.get(&id).unwrap_or(default)).into(),
            Storage::Palette(values) => {
                let first = (self.bits_at(record, 0) as usize).saturating_mul(self.len);
                values.get(first.saturating_add(item)).unwrap_or(0).into()
            }
        }
    }

    fn bits_at(&self, record: &[u8], item: usize) -> u64 {
        let bytes = record.iter().skip(self.byte(item)).take(9).rev();
        let word = bytes.fold(0, |word, &byte| word << 8 | u128::from(byte));
        (word >> ((self.first_bit + item * self.bits) % 8) & ((1 << self.bits) - 1)) as u64
    }
}

/// The lowest `bits` of a word, as a signed number.
pub(super) fn extend_sign(word: u64, bits: usize) -> i64 {
    let spare = 64 - bits as u32;
    word.checked_shl(spare)
        .map_or(0, |high| high.cast_signed() >> spare)
}
