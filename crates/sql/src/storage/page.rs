//! Rows packed into 32-bit words, a few hundred to a page. A page is the unit of copying.

use crate::number::Decimal;
use crate::schema::{Column, Type};
use crate::value::Value;

pub(super) const PAGE_ROWS: usize = 256;

/// A line of one file. What the numbers mean is up to whoever runs the statements.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Place {
    pub file: u32,
    pub line: u32,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct RowOrigin {
    pub inserted: Place,
    /// How many bytes of that line come before the row.
    pub offset: u32,
    /// The same as `inserted` if it never was.
    pub changed: Place,
}

impl RowOrigin {
    pub fn at(place: Place, offset: u32) -> Self {
        Self {
            inserted: place,
            offset,
            changed: place,
        }
    }
}

/// Where and how a column is stored in its row.
#[derive(Debug, Clone, Copy)]
pub(super) struct Field {
    word: usize,
    packing: Packing,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Packing {
    Int,
    Unsigned,
    Float,
    /// Three words: one of the tags below, and 64 bits.
    Tagged,
}

const NULL: u32 = 0;
const INT: u32 = 1;
const UNSIGNED: u32 = 2;
const FLOAT: u32 = 3;
const DOUBLE: u32 = 4;
const TEXT: u32 = 5;
/// The scale is added to this.
const DECIMAL: u32 = 6;

#[derive(Debug)]
pub(super) struct Layout {
    fields: Vec<Field>,
    width: usize,
}

impl Layout {
    pub fn new(columns: &[Column]) -> Self {
        let mut width = 0;
        let fields = columns.iter().map(|column| {
            let packing = match column.kind {
                _ if column.is_nullable => Packing::Tagged,
                Type::Integer {
                    bits: ..=32,
                    is_unsigned: true,
                } => Packing::Unsigned,
                Type::Integer { bits: ..=32, .. } => Packing::Int,
                Type::Real {
                    is_double: false, ..
                } => Packing::Float,
                _ => Packing::Tagged,
            };
            let word = width;
            width += if packing == Packing::Tagged { 3 } else { 1 };
            Field { word, packing }
        });
        Self {
            fields: fields.collect(),
            width,
        }
    }

    pub fn row_bytes(&self) -> usize {
        self.width * size_of::<u32>() + size_of::<Option<RowOrigin>>()
    }
}

#[derive(Clone, Default)]
pub(super) struct Page {
    words: Vec<u32>,
    /// The strings of all rows. A changed one is appended.
    text: String,
    /// `None` for a deleted row, whose words stay so that the deletion can be undone.
    pub origins: Vec<Option<RowOrigin>>,
}

impl Page {
    /// `values` must have been coerced to the columns of `layout`.
    pub fn push(&mut self, layout: &Layout, values: &[Value<'_>], origin: RowOrigin) {
        let row = self.origins.len();
        self.origins.push(Some(origin));
        self.words.resize((row + 1) * layout.width, 0);
        for (column, value) in values.iter().enumerate() {
            self.set(layout, row, column, value);
        }
        if row + 1 == PAGE_ROWS {
            self.words.shrink_to_fit();
            self.text.shrink_to_fit();
        }
    }

    pub fn truncate(&mut self, layout: &Layout, rows: usize) {
        self.origins.truncate(rows);
        self.words.truncate(rows * layout.width);
    }

    pub fn text_bytes(&self) -> usize {
        self.text.len()
    }

    #[inline]
    pub fn set(&mut self, layout: &Layout, row: usize, column: usize, value: &Value<'_>) {
        let field = layout.fields[column];
        let at = row * layout.width + field.word;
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
            Value::Text(text) => {
                let start = self.text.len() as u64;
                self.text.push_str(text);
                (TEXT, start | (text.len() as u64) << 32)
            }
        };
        match field.packing {
            Packing::Tagged => {
                self.words[at..at + 3].copy_from_slice(&[tag, bits as u32, (bits >> 32) as u32]);
            }
            _ => self.words[at] = bits as u32,
        }
    }

    #[inline]
    pub fn get(&self, layout: &Layout, row: usize, column: usize) -> Value<'_> {
        let field = layout.fields[column];
        let words = &self.words[row * layout.width + field.word..];
        match field.packing {
            Packing::Int => Value::Int(words[0].cast_signed().into()),
            Packing::Unsigned => Value::Unsigned(words[0].into()),
            Packing::Float => Value::Float(f32::from_bits(words[0])),
            Packing::Tagged => self.untag(words[0], words[1], words[2]),
        }
    }

    fn untag(&self, tag: u32, low: u32, high: u32) -> Value<'_> {
        let bits = u64::from(low) | u64::from(high) << 32;
        match tag {
            NULL => Value::Null,
            INT => Value::Int(bits.cast_signed()),
            UNSIGNED => Value::Unsigned(bits),
            FLOAT => Value::Float(f32::from_bits(low)),
            DOUBLE => Value::Double(f64::from_bits(bits)),
            TEXT => Value::text(&self.text[low as usize..][..high as usize]),
            _ => Value::Decimal(Decimal {
                units: bits.cast_signed(),
                scale: (tag - DECIMAL) as u8,
            }),
        }
    }
}
