//! DBC tables.

use super::bytes::{Names, bytes};

/// A table of four-byte fields.
///
/// ```
/// let mut phases = phasescope_demo::build::Dbc::new(3);
/// phases.row(169).set(1, "Normal").set(2, 8);
/// assert!(phases.to_bytes().ends_with(b"\0Normal\0"));
/// ```
pub struct Dbc {
    field_count: usize,
    fields: Vec<u32>,
    strings: Names,
}

impl Dbc {
    pub fn new(field_count: usize) -> Self {
        let mut strings = Names::default();
        strings.index("");
        Self {
            field_count,
            fields: Vec::new(),
            strings,
        }
    }

    /// Starts a row whose other fields are zero.
    pub fn row(&mut self, id: u32) -> &mut Self {
        self.fields.resize(self.fields.len() + self.field_count, 0);
        self.set(0, id)
    }

    /// Sets a field of the last row or, with an array, several from that one on.
    pub fn set(&mut self, field: usize, value: impl Field) -> &mut Self {
        value.store(self, field);
        self
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let (width, strings) = (self.field_count, &self.strings.block);
        let header = [self.fields.len() / width, width, 4 * width, strings.len()];
        bytes![b"WDBC", header, self.fields, strings]
    }
}

/// What a [`Dbc`] can hold.
pub trait Field {
    fn store(self, table: &mut Dbc, field: usize);
}

impl Field for u32 {
    fn store(self, table: &mut Dbc, field: usize) {
        let row = table.fields.len() - table.field_count;
        table.fields[row + field] = self;
    }
}

impl Field for i32 {
    fn store(self, table: &mut Dbc, field: usize) {
        self.cast_unsigned().store(table, field);
    }
}

impl Field for f32 {
    fn store(self, table: &mut Dbc, field: usize) {
        self.to_bits().store(table, field);
    }
}

impl Field for &str {
    fn store(self, table: &mut Dbc, field: usize) {
        (table.strings.offset(self) as u32).store(table, field);
    }
}

impl<T: Field, const N: usize> Field for [T; N] {
    fn store(self, table: &mut Dbc, first: usize) {
        for (field, value) in (first..).zip(self) {
            value.store(table, field);
        }
    }
}
