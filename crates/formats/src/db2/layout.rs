//! The names and types of a table's columns, from `layouts.txt`.

use alloc::borrow::Cow;
use alloc::format;
use alloc::vec::Vec;

use super::field::extend_sign;
use super::{Db2, Record};
use crate::Result;

/// One column of a table, or one item of a column that is an array.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Column {
    name: &'static str,
    item: Option<usize>,
    field: usize,
    kind: Kind,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Kind {
    Id,
    Parent,
    Signed(usize),
    Unsigned(usize),
    Float,
    Text,
}

impl Column {
    /// As WoWDBDefs has it, without `_lang`.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// Its place in its array, from 0.
    pub fn item(&self) -> Option<usize> {
        self.item
    }
}

/// What a record holds in a column.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub enum Cell<'a> {
    /// A mask of 64 bits can be negative.
    Integer(i64),
    /// It need not be finite.
    Float(f32),
    /// See [`Record::text`].
    Text(Cow<'a, str>),
}

fn lines() -> impl Iterator<Item = &'static str> {
    include_str!("layouts.txt")
        .lines()
        .filter(|line| !line.is_empty() && !line.starts_with('#'))
}

fn heading(line: &'static str) -> Option<(&'static str, u32)> {
    let (name, hash) = line.split_once(' ')?;
    Some((name, u32::from_str_radix(hash, 16).ok()?))
}

/// The [`Db2::table_hash`] of a table whose layouts are known, such as `AreaTable`.
pub fn table_hash(name: &str) -> Option<u32> {
    let mut tables = lines().filter_map(heading);
    Some(tables.find(|(own, _)| own.eq_ignore_ascii_case(name))?.1)
}

impl Db2<'_> {
    /// The table's columns. A table or a layout that is not known is an error that names its hash.
    pub fn columns(&self) -> Result<Vec<Column>> {
        let (table, layout) = (self.table_hash(), format!("{:08X}", self.layout_hash()));
        let mut lines =
            lines().skip_while(|line| heading(line).is_none_or(|(_, hash)| hash != table));
        let (name, _) = (lines.next().and_then(heading)).ok_or_else(|| {
            self.file
                .unsupported(format!("table {table:08X} is not known"))
        })?;
        let layouts = lines.map_while(|line| line.split_once(" = "));
        let (_, words) = { layouts }.find(|(hashes, _)| hashes.contains(&layout)).ok_or_else(|| {
            self.file.unsupported(format!("layout {layout} of {name} is not known; export the table as CSV with named columns"))
        })?;
        let (mut columns, mut lengths) = (Vec::new(), Vec::new());
        for word in words.split(' ') {
            let (word, count) = word
                .split_once('*')
                .map_or((word, None), |(word, count)| (word, count.parse().ok()));
            let (name, kind) = word.split_once(':').unwrap_or((word, "i32"));
            let bits = kind[1..].parse().unwrap_or(32);
            let kind = match kind {
                "id" => Kind::Id,
                "parent" => Kind::Parent,
                "f" => Kind::Float,
                "t" => Kind::Text,
                _ if kind.starts_with('u') => Kind::Unsigned(bits),
                _ => Kind::Signed(bits),
            };
            let field = lengths.len();
            lengths
                .extend((!matches!(kind, Kind::Id | Kind::Parent)).then_some(count.unwrap_or(1)));
            // A copy has the id of its original in that field.
            let kind = if name == "ID" { Kind::Id } else { kind };
            columns.extend((0..count.unwrap_or(1)).map(|item| Column {
                name,
                item: count.and(Some(item)),
                field,
                kind,
            }));
        }
        if self.records().next().is_some() && !self.fields.iter().map(|field| field.len).eq(lengths)
        {
            return Err(self.file.invalid(format!(
                "its fields are not those of layout {layout} of {name}"
            )));
        }
        Ok(columns)
    }
}

impl<'a> Record<'a> {
    /// `column` is one of its own table's.
    pub fn get(&self, column: &Column) -> Cell<'a> {
        let (field, item) = (column.field, column.item.unwrap_or(0));
        let bits = || self.bits(field, item);
        match column.kind {
            Kind::Id => Cell::Integer(self.id().into()),
            Kind::Parent => Cell::Integer(self.parent().into()),
            Kind::Signed(width) => Cell::Integer(extend_sign(bits(), width)),
            Kind::Unsigned(width) => {
                Cell::Integer((bits() & u64::MAX >> (64 - width)).cast_signed())
            }
            Kind::Float => Cell::Float(f32::from_bits(bits() as u32)),
            Kind::Text => Cell::Text(self.text(field, item)),
        }
    }
}
