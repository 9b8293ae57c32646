//! The DBC container: records of numbered fields, and a block of strings.

use alloc::borrow::Cow;
use alloc::format;

use crate::decode::record;
use crate::region::Region;
use crate::{Array, ErrorKind, Result};

const HEADER_SIZE: u64 = 20;
/// The widest real table, Spell.dbc, has 234.
const MAX_FIELDS: u32 = 4096;

record! {
    struct Header: 20 {
        record_count: u32 = 4,
        field_count: u32 = 8,
        record_size: u32 = 12,
        strings_size: u32 = 16,
    }
}

/// Any DBC table, with no knowledge of its columns.
#[derive(Debug, Clone, Copy)]
pub struct Dbc<'a> {
    pub(super) file: Region<'a>,
    header: Header,
    records: Region<'a>,
    strings: Region<'a>,
}

impl<'a> Dbc<'a> {
    /// Checks the header against the size of the file.
    pub fn parse(bytes: &'a [u8]) -> Result<Self> {
        let file = Region::file(bytes);
        match bytes {
            [b'W', b'D', b'B', b'C', ..] => {}
            [b'W', b'D', kind @ (b'B' | b'C'), version @ b'1'..=b'9', ..] => {
                let (kind, version) = (char::from(*kind), char::from(*version));
                let found = format!("a WD{kind}{version} table; only WDBC tables are read");
                return Err(file.unsupported(found));
            }
            _ => return Err(file.error(ErrorKind::WrongFormat("a DBC table"))),
        }
        let header: Header = file.read(0)?;
        let (fields, size) = (header.field_count, header.record_size);
        if fields > MAX_FIELDS {
            return Err(file.invalid(format!("{fields} fields; the limit is {MAX_FIELDS}")));
        }
        if header.record_count > 0 && (size == 0 || fields > size) {
            return Err(file.invalid(format!("{fields} fields in records of {size} bytes")));
        }
        let body = file.rest(HEADER_SIZE)?.named("records");
        let records = body.part(0, u64::from(header.record_count) * u64::from(size))?;
        let strings = body.rest(records.len())?.named("strings");
        Ok(Self {
            file,
            header,
            records,
            strings: strings.part(0, header.strings_size.into())?,
        })
    }

    /// Fields in each record, as the header gives it.
    pub fn field_count(&self) -> usize {
        self.header.field_count as usize
    }

    /// Bytes in each record: four for each field, in all but a few tables.
    pub fn record_size(&self) -> usize {
        self.header.record_size as usize
    }

    /// The records in file order, which is not always the order of their ids.
    pub fn records(&self) -> impl ExactSizeIterator<Item = Record<'a>> + Clone + use<'a> {
        let strings = self.strings;
        let records = self.records.bytes.chunks_exact(self.record_size().max(1));
        records.map(move |bytes| Record {
            fields: Array::new(bytes),
            strings,
        })
    }
}

/// One record of a [`Dbc`]. A field past its end reads as zero.
#[derive(Debug, Clone, Copy)]
pub struct Record<'a> {
    fields: Array<'a, u32>,
    strings: Region<'a>,
}

impl<'a> Record<'a> {
    /// A field as an unsigned number.
    pub fn u32(&self, field: usize) -> u32 {
        self.fields.get(field).unwrap_or(0)
    }

    /// A field as a signed number.
    pub fn i32(&self, field: usize) -> i32 {
        self.u32(field).cast_signed()
    }

    /// A field as a floating-point number.
    pub fn f32(&self, field: usize) -> f32 {
        f32::from_bits(self.u32(field))
    }

    /// The string that a field points to. Empty if it points outside the string block, as the
    /// unused fields of edited tables do.
    pub fn text(&self, field: usize) -> Cow<'a, str> {
        let text = self.strings.text(self.u32(field).into());
        text.unwrap_or_default()
    }

    /// The same for the names and paths of known tables, which have a limit.
    pub(super) fn name(&self, field: usize) -> Cow<'a, str> {
        let name = self.strings.name(self.u32(field).into());
        name.unwrap_or_default()
    }
}
