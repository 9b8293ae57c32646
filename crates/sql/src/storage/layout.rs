//! How a row is laid out in 32-bit words, with its strings kept beside them.

use std::ops::RangeInclusive;
use std::sync::Arc;

use crate::number::Decimal;
use crate::schema::{Column, Type};
use crate::value::Value;

/// A row starts with its origin.
pub(super) const ORIGIN_WORDS: usize = 5;

const NULL: u32 = 0;
const INT: u32 = 1;
const UNSIGNED: u32 = 2;
const FLOAT: u32 = 3;
const DOUBLE: u32 = 4;
pub(super) const TEXT: u32 = 5;
/// The scale is added to this.
const DECIMAL: u32 = 6;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Packing {
    Int,
    Unsigned,
    Float,
    /// Three words: one of the tags above, and 64 bits. For text those are its start and length.
    Tagged,
}

#[derive(Debug, Clone)]
pub(crate) struct Field {
    word: usize,
    packing: Packing,
    /// The whole numbers that go into its one word as they are. It may be empty.
    pub plain_integers: RangeInclusive<i64>,
}

#[derive(Debug)]
pub(super) struct Layout {
    pub fields: Vec<Field>,
    pub width: usize,
    /// Where each tag is.
    pub tags: Vec<usize>,
}

impl Layout {
    pub fn new(columns: &[Column]) -> Self {
        let mut layout = Self {
            fields: Vec::new(),
            width: ORIGIN_WORDS,
            tags: Vec::new(),
        };
        for column in columns {
            let none = RangeInclusive::new(1, 0);
            let (packing, plain_integers) = match column.kind {
                _ if column.is_nullable => (Packing::Tagged, none),
                Type::Integer {
                    bits: bits @ ..=32,
                    is_unsigned: true,
                } => (Packing::Unsigned, 0..=(1 << bits) - 1),
                Type::Integer {
                    bits: bits @ ..=32, ..
                } => (Packing::Int, -1 << (bits - 1)..=(1 << (bits - 1)) - 1),
                // Zero has the same bits as a float.
                Type::Real {
                    is_double: false, ..
                } => (Packing::Float, 0..=0),
                _ => (Packing::Tagged, none),
            };
            let word = layout.width;
            layout.fields.push(Field {
                word,
                packing,
                plain_integers,
            });
            layout
                .tags
                .extend((packing == Packing::Tagged).then_some(word));
            layout.width += if packing == Packing::Tagged { 3 } else { 1 };
        }
        layout
    }
}

impl Field {
    /// Its word, if that holds all of it.
    pub(super) fn sole_word(&self) -> Option<usize> {
        (self.packing != Packing::Tagged).then_some(self.word)
    }

    /// `value` must have been coerced to the column. Its string, if any, is added to `text`.
    #[inline]
    pub(super) fn write(&self, row: &mut [u32], text: &mut String, value: &Value<'_>) {
        let (tag, bits) = match value {
            Value::Null => (NULL, 0),
            Value::Int(number) => (INT, number.cast_unsigned()),
            Value::Unsigned(number) | Value::Hex(number) => (UNSIGNED, *number),
            Value::Float(number) => (FLOAT, number.to_bits().into()),
            Value::Double(number) => (DOUBLE, number.to_bits()),
            Value::Decimal(number) => (
                DECIMAL + u32::from(number.scale),
                number.units.cast_unsigned(),
            ),
            Value::Text(string) if string.is_empty() => (TEXT, 0),
            Value::Text(string) => {
                let start = text.len() as u64;
                text.push_str(string);
                (TEXT, start | (string.len() as u64) << 32)
            }
        };
        match self.packing {
            Packing::Tagged => {
                row[self.word..][..3].copy_from_slice(&[tag, bits as u32, (bits >> 32) as u32])
            }
            _ => row[self.word] = bits as u32,
        }
    }

    /// The value if it is a whole number, and 0 for NULL.
    #[inline]
    pub(super) fn integer(&self, word: impl Fn(usize) -> u32) -> Option<i64> {
        match (self.packing, word(self.word)) {
            (Packing::Int, number) => Some(number.cast_signed().into()),
            (Packing::Unsigned, number) => Some(number.into()),
            (Packing::Tagged, NULL) => Some(0),
            (Packing::Tagged, INT | UNSIGNED) => {
                Some(i64::from(word(self.word + 1)) | i64::from(word(self.word + 2)) << 32)
            }
            _ => None,
        }
    }

    #[inline]
    pub(super) fn read<'t>(&self, word: impl Fn(usize) -> u32, text: &'t str) -> Value<'t> {
        let first = word(self.word);
        match self.packing {
            Packing::Int => Value::Int(first.cast_signed().into()),
            Packing::Unsigned => Value::Unsigned(first.into()),
            Packing::Float => Value::Float(f32::from_bits(first)),
            Packing::Tagged => untag(first, word(self.word + 1), word(self.word + 2), text),
        }
    }
}

fn untag(tag: u32, low: u32, high: u32, text: &str) -> Value<'_> {
    let bits = u64::from(low) | u64::from(high) << 32;
    match tag {
        NULL => Value::Null,
        INT => Value::Int(bits.cast_signed()),
        UNSIGNED => Value::Unsigned(bits),
        FLOAT => Value::Float(f32::from_bits(low)),
        DOUBLE => Value::Double(f64::from_bits(bits)),
        TEXT => Value::text(&text[low as usize..][..high as usize]),
        _ => Value::Decimal(Decimal {
            units: bits.cast_signed(),
            scale: (tag - DECIMAL) as u8,
        }),
    }
}

/// A row that is not in its table yet.
pub(crate) struct NewRow {
    layout: Arc<Layout>,
    pub(super) words: Vec<u32>,
    pub(super) text: String,
    /// How much of `text` belongs to columns that are the same in every row.
    shared_text: usize,
}

impl NewRow {
    /// `shared` gives the columns that are not set anew for each row.
    pub(super) fn new<'v>(
        layout: Arc<Layout>,
        shared: impl Iterator<Item = (usize, Value<'v>)>,
    ) -> Self {
        let mut row = Self {
            words: vec![0; layout.width],
            text: String::new(),
            shared_text: 0,
            layout,
        };
        shared.for_each(|(column, value)| row.set(column, &value));
        row.shared_text = row.text.len();
        row
    }

    pub fn start_next(&mut self) {
        self.text.truncate(self.shared_text);
    }

    pub(super) fn layout(&self) -> &Layout {
        &self.layout
    }

    pub fn field(&self, column: usize) -> &Field {
        &self.layout.fields[column]
    }

    #[inline]
    pub fn set(&mut self, column: usize, value: &Value<'_>) {
        self.layout.fields[column].write(&mut self.words, &mut self.text, value);
    }

    /// `number` must be among the field's plain integers.
    #[inline]
    pub fn set_plain(&mut self, field: &Field, number: i64) {
        self.words[field.word] = number as u32;
    }

    #[inline]
    pub fn get(&self, column: usize) -> Value<'_> {
        self.layout.fields[column].read(|at| self.words[at], &self.text)
    }
}
