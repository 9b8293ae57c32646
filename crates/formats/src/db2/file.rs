//! The DB2 container: sections of packed records, with their ids, copies and parents beside them.

use alloc::borrow::Cow;
use alloc::collections::BTreeMap;
use alloc::format;
use alloc::vec::Vec;

use super::field::{Blocks, Field, Packing};
use crate::decode::record;
use crate::region::Region;
use crate::{Decode, ErrorKind, Result};

/// The widest real table has about a hundred.
const MAX_FIELDS: u32 = 256;
/// Real tables have one, and one more for each key that a part is encrypted with.
const MAX_SECTIONS: u32 = 4096;
/// The longest real table has under two million.
const MAX_RECORDS: u32 = 4 << 20;
/// WDC5 has a number and the name of its build before the header.
const BUILD_NAME_BYTES: u64 = 132;
// Flags of the header.
const VARIABLE_RECORDS: u16 = 1;
const PARENTS_BY_ID: u16 = 2;

record! {
    struct Header: 68 {
        record_count: u32 = 0,
        record_size: u32 = 8,
        table_hash: u32 = 16,
        layout_hash: u32 = 20,
        flags: u16 = 36,
        id_field: u16 = 38,
        field_count: u32 = 40,
        packings_size: u32 = 52,
        exceptions_size: u32 = 56,
        palettes_size: u32 = 60,
        section_count: u32 = 64,
    }
}

record! {
    struct Section: 40 {
        key: u64 = 0,
        offset: u32 = 8,
        record_count: u32 = 12,
        strings_size: u32 = 16,
        ids_size: u32 = 24,
        parents_size: u32 = 28,
        copy_count: u32 = 36,
    }
}

record! {
    struct Wdc2Section: 36 {
        key: u64 = 0,
        offset: u32 = 8,
        record_count: u32 = 12,
        strings_size: u32 = 16,
        copies_size: u32 = 20,
        ids_size: u32 = 28,
        parents_size: u32 = 32,
    }
}

impl From<Wdc2Section> for Section {
    fn from(old: Wdc2Section) -> Self {
        Self {
            key: old.key,
            offset: old.offset,
            record_count: old.record_count,
            strings_size: old.strings_size,
            ids_size: old.ids_size,
            parents_size: old.parents_size,
            copy_count: old.copies_size / 8,
        }
    }
}

/// One record as it is stored.
#[derive(Debug, Clone, Copy)]
struct Stored<'a> {
    bytes: &'a [u8],
    id: u32,
    parent: u32,
    /// Among those of all sections, locked ones included.
    number: u32,
}

/// Any DB2 table whose records have one size.
#[derive(Debug, Clone)]
pub struct Db2<'a> {
    pub(super) file: Region<'a>,
    header: Header,
    pub(super) fields: Vec<Field<'a>>,
    /// Each section's, by where it starts when they are laid end to end.
    strings: BTreeMap<u64, Region<'a>>,
    stored: Vec<Stored<'a>>,
    /// A new id, and the place in `stored` of what it copies.
    copies: Vec<(u32, usize)>,
    locked: u32,
}

impl<'a> Db2<'a> {
    /// Checks all of the file but its strings.
    pub fn parse(bytes: &'a [u8]) -> Result<Self> {
        let file = Region::file(bytes);
        let (version, mut rest) = match bytes {
            [b'W', b'D', b'C', b'2', ..] | [b'1', b'S', b'L', b'C', ..] => (2, file.rest(4)?),
            [b'W', b'D', b'C', version @ (b'3' | b'4'), ..] => (version - b'0', file.rest(4)?),
            [b'W', b'D', b'C', b'5', ..] => (5, file.rest(4 + BUILD_NAME_BYTES)?),
            [
                b'W',
                b'D',
                kind @ (b'B' | b'C'),
                version @ (b'1'..=b'9' | b'C'),
                ..,
            ] => {
                let (kind, version) = (char::from(*kind), char::from(*version));
                return Err(
                    file.unsupported(format!("a WD{kind}{version} table; WDC2 to WDC5 are read"))
                );
            }
            _ => return Err(file.error(ErrorKind::WrongFormat("a DB2 table"))),
        };
        let mut header: Header = take(&mut rest, "header", 1, Header::SIZE)?.read(0)?;
        if header.flags & VARIABLE_RECORDS != 0 {
            return Err(file.unsupported(
                "its records differ in size, which no table that bears on phases does",
            ));
        }
        if version < 4 {
            header.flags &= !PARENTS_BY_ID;
        }
        for (count, limit, what) in [
            (header.field_count, MAX_FIELDS, "fields"),
            (header.section_count, MAX_SECTIONS, "sections"),
            (header.record_count, MAX_RECORDS, "records"),
        ] {
            if count > limit {
                return Err(file.invalid(format!("{count} {what}; the limit is {limit}")));
            }
        }
        let sections: Vec<Section> = match version {
            2 => take(
                &mut rest,
                "sections",
                header.section_count,
                Wdc2Section::SIZE,
            )?
            .values::<Wdc2Section>()
            .iter()
            .map(Section::from)
            .collect(),
            _ => take(&mut rest, "sections", header.section_count, Section::SIZE)?
                .values()
                .iter()
                .collect(),
        };
        let in_sections: u64 = sections
            .iter()
            .map(|section| u64::from(section.record_count))
            .sum();
        if in_sections != u64::from(header.record_count) {
            return Err(file.invalid(format!(
                "{} records, and {in_sections} in its sections",
                header.record_count
            )));
        }
        let mut table = Self {
            file,
            header,
            // An empty table need not say how it would be packed.
            fields: if in_sections == 0 {
                Vec::new()
            } else {
                fields(header, rest)?
            },
            strings: BTreeMap::new(),
            stored: Vec::new(),
            copies: Vec::new(),
            locked: 0,
        };
        if in_sections > 0 {
            table.read_sections(&sections)?;
        }
        Ok(table)
    }

    fn read_sections(&mut self, sections: &[Section]) -> Result<()> {
        let (mut copies, mut strings_start, mut end) = (Vec::new(), 0, 0);
        for section in sections {
            let mut rest = self.file.rest(section.offset.into())?;
            if u64::from(section.offset) < end {
                return Err(rest.named("records").invalid("its sections overlap"));
            }
            let records = take(
                &mut rest,
                "records",
                section.record_count,
                self.header.record_size as usize,
            )?;
            let strings = take(&mut rest, "strings", section.strings_size, 1)?;
            let ids = take(&mut rest, "ids", section.ids_size, 1)?;
            let copied = take(&mut rest, "copies", section.copy_count, 8)?;
            let parents = take(&mut rest, "parents", section.parents_size, 1)?;
            end = self.file.len() - rest.len();
            self.strings.insert(strings_start, strings);
            strings_start += strings.len();
            // An extractor that lacks a section's key fills it with zeros.
            let mut content = records.bytes.iter().chain(ids.bytes).chain(copied.bytes);
            if section.key != 0 && content.all(|&byte| byte == 0) {
                self.locked += section.record_count;
                continue;
            }
            self.read_records(section.record_count, records, ids, parents)?;
            copies.extend(
                copied
                    .values::<[u32; 2]>()
                    .iter()
                    .filter(|[new, old]| new != old),
            );
        }
        if !copies.is_empty() {
            let places: BTreeMap<u32, usize> = self
                .stored
                .iter()
                .map(|stored| stored.id)
                .zip(0..)
                .collect();
            // What it copies can lie in a locked section.
            let found = copies
                .iter()
                .filter_map(|[new, old]| Some((*new, *places.get(old)?)));
            self.copies = found.collect();
        }
        Ok(())
    }

    fn read_records(
        &mut self,
        count: u32,
        records: Region<'a>,
        ids: Region<'a>,
        parents: Region<'a>,
    ) -> Result<()> {
        let size = u64::from(self.header.record_size);
        let id_field = self.fields.get(usize::from(self.header.id_field));
        let id_field = id_field.filter(|_| ids.is_empty() && size > 0);
        let ids = ids.array::<u32>(0, if id_field.is_some() { 0 } else { count.into() })?;
        let parents: BTreeMap<u32, u32> = match parents.is_empty() {
            true => BTreeMap::new(),
            false => {
                let pairs = parents.array::<[u32; 2]>(12, parents.read::<u32>(0)?.into())?;
                pairs
                    .iter()
                    .map(|[parent, child]| (child, parent))
                    .collect()
            }
        };
        for at in 0..count {
            let record = records.part(u64::from(at) * size, size)?;
            if !self.fields.iter().all(|field| field.is_sound(record.bytes)) {
                return Err(record.invalid("a record names a value past the end of its palette"));
            }
            let inline = id_field.map(|field| field.get(record.bytes, 0, 0) as u32);
            let id = inline.or(ids.get(at as usize)).unwrap_or(0);
            let child = if self.header.flags & PARENTS_BY_ID != 0 {
                id
            } else {
                at
            };
            self.stored.push(Stored {
                bytes: record.bytes,
                id,
                parent: parents.get(&child).copied().unwrap_or(0),
                number: self.stored.len() as u32 + self.locked,
            });
        }
        Ok(())
    }

    /// The hash of the table's name, by which hotfixes name it too.
    pub fn table_hash(&self) -> u32 {
        self.header.table_hash
    }

    /// The hash that stands for the order and the types of its columns.
    pub fn layout_hash(&self) -> u32 {
        self.header.layout_hash
    }

    /// How many records are left out, since they were encrypted and the extractor had no key.
    pub fn locked_records(&self) -> usize {
        self.locked as usize
    }

    /// The records in file order, and then those that are copies of another under a new id.
    pub fn records(&self) -> impl Iterator<Item = Record<'_>> + Clone {
        let own = self.stored.iter().map(|stored| (stored.id, stored));
        let copies = self.copies.iter().map(|&(id, at)| (id, &self.stored[at]));
        own.chain(copies).map(|(id, stored)| Record {
            table: self,
            stored,
            id,
        })
    }
}

/// Cuts `count` items of `size` bytes off the front.
fn take<'a>(
    rest: &mut Region<'a>,
    name: &'static str,
    count: u32,
    size: usize,
) -> Result<Region<'a>> {
    let part = rest.named(name).part(0, u64::from(count) * size as u64)?;
    *rest = rest.rest(part.len())?;
    Ok(part)
}

fn fields(header: Header, mut rest: Region<'_>) -> Result<Vec<Field<'_>>> {
    let shapes = take(&mut rest, "fields", header.field_count, 4)?.values::<[i16; 2]>();
    let packings = take(&mut rest, "fields", header.packings_size, 1)?;
    let mut blocks = Blocks {
        palettes: take(&mut rest, "palettes", header.palettes_size, 1)?,
        exceptions: take(&mut rest, "common values", header.exceptions_size, 1)?,
    };
    let field = |(at, [spare_bits, _]): (u64, [i16; 2])| {
        let place = packings.part(at * Packing::SIZE as u64, Packing::SIZE as u64)?;
        Field::new(
            place.read(0)?,
            32 - i32::from(spare_bits),
            header.record_size,
            &mut blocks,
            place,
        )
    };
    (0..).zip(shapes.iter()).map(field).collect()
}

/// One record of a [`Db2`]. A field or an item that it does not have reads as zero.
#[derive(Debug, Clone, Copy)]
pub struct Record<'a> {
    table: &'a Db2<'a>,
    stored: &'a Stored<'a>,
    id: u32,
}

impl<'a> Record<'a> {
    /// Its id, whether that is stored in a field or beside the record.
    pub fn id(&self) -> u32 {
        self.id
    }

    /// The id of the record in another table that it belongs to, where that is stored beside it.
    pub fn parent(&self) -> u32 {
        self.stored.parent
    }

    /// The bits of one item of a field. Only its layout tells how many of them count.
    pub fn bits(&self, field: usize, item: usize) -> u64 {
        let field = self.table.fields.get(field);
        field.map_or(0, |field| {
            field.get(self.stored.bytes, self.stored.id, item)
        })
    }

    /// The string that an item points to, up to 260 bytes of it. Empty if it points to none.
    pub fn text(&self, field: usize, item: usize) -> Cow<'a, str> {
        let Db2 {
            header,
            fields,
            strings,
            ..
        } = self.table;
        let find = || {
            // It counts from the item itself, as if all sections' records lay before all their strings.
            let distance = u32::try_from(self.bits(field, item))
                .ok()
                .filter(|&distance| distance != 0)?;
            let records_after = u64::from(header.record_count - self.stored.number);
            let offset = (fields[field].byte(item) as u64 + u64::from(distance))
                .checked_sub(records_after * u64::from(header.record_size))?;
            let (start, block) = strings.range(..=offset).next_back()?;
            block.name(offset - start).ok()
        };
        find().unwrap_or_default()
    }
}
