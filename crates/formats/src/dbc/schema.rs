//! Where each client keeps each named column of a table.

use alloc::borrow::Cow;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::fmt;

use super::{Dbc, Record};
use crate::{Error, Result};

/// A client version whose tables are read.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Client {
    /// 1.12.
    Vanilla,
    /// 2.4.3.
    BurningCrusade,
    /// 3.3.5a.
    Wrath,
    /// 4.3.4, and 4.3.0, whose layouts are the same.
    Cataclysm,
}

const CLIENTS: [Client; 4] = [
    Client::Vanilla,
    Client::BurningCrusade,
    Client::Wrath,
    Client::Cataclysm,
];

impl Client {
    /// How many languages a localised string has room for.
    fn locale_slots(self) -> usize {
        match self {
            Self::Vanilla => 8,
            Self::BurningCrusade | Self::Wrath => 16,
            Self::Cataclysm => 1,
        }
    }
}

impl fmt::Display for Client {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::Vanilla => "1.12",
            Self::BurningCrusade => "2.4.3",
            Self::Wrath => "3.3.5a",
            Self::Cataclysm => "4.3.4",
        })
    }
}

/// A field number or count for each of [`CLIENTS`], with [`NO`] where a client lacks the thing.
pub(super) type PerClient = [u8; 4];
pub(super) const NO: u8 = u8::MAX;

pub(super) fn pick(values: PerClient, client: Client) -> Option<usize> {
    let value = values[client as usize];
    (value != NO).then_some(value.into())
}

/// What a [`Column`] holds.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Kind {
    /// An id, a count or a mask.
    Unsigned,
    /// A number that can be negative.
    Signed,
    /// A floating-point number.
    Float,
    /// A string.
    Text,
    /// A string in whichever language the client has.
    LocalizedText,
}

/// One cell of a table.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub enum Value<'a> {
    /// A whole number, signed or not.
    Integer(i64),
    /// A floating-point number.
    Float(f32),
    /// A string.
    Text(Cow<'a, str>),
}

impl fmt::Display for Value<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Integer(value) => value.fmt(formatter),
            Self::Float(value) => value.fmt(formatter),
            Self::Text(value) => value.fmt(formatter),
        }
    }
}

/// One named field of a table in one client's layout.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Column {
    /// The name that WoWDBDefs uses. The parts of an array are `Pos_0`, `Pos_1` and so on.
    pub name: String,
    /// What it holds.
    pub kind: Kind,
    /// Its field, counted from 0.
    pub field: usize,
    client: Client,
}

impl Column {
    /// This column's cell in `record`.
    pub fn value<'a>(&self, record: &Record<'a>) -> Value<'a> {
        match self.kind {
            Kind::Unsigned => Value::Integer(record.u32(self.field).into()),
            Kind::Signed => Value::Integer(record.i32(self.field).into()),
            Kind::Float => Value::Float(record.f32(self.field)),
            Kind::Text => Value::Text(record.name(self.field)),
            Kind::LocalizedText => Value::Text(localized(record, self.field, self.client)),
        }
    }
}

pub(super) fn localized<'a>(record: &Record<'a>, first: usize, client: Client) -> Cow<'a, str> {
    let mut slots = (first..first + client.locale_slots()).map(|field| record.name(field));
    slots.find(|text| !text.is_empty()).unwrap_or_default()
}

/// A column, or an array of columns, across all clients.
#[derive(Debug)]
pub(super) struct ColumnSpec {
    pub name: &'static str,
    pub kind: Kind,
    pub width: usize,
    pub first: PerClient,
}

/// The layouts of one table.
#[derive(Debug)]
pub struct Schema {
    pub(super) name: &'static str,
    pub(super) field_counts: PerClient,
    pub(super) columns: &'static [ColumnSpec],
}

impl Schema {
    /// The file's name without `.dbc`.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// Tells the layout from the number of fields. Where several clients share it, the newest is
    /// named. Fails for an unknown layout, and where the number alone cannot tell.
    pub fn detect(&'static self, dbc: &Dbc<'_>) -> Result<Layout> {
        let client = self.newest_fitting(dbc)?;
        let differs = |other: &Client| {
            let mut firsts = self.columns.iter().map(|column| column.first);
            firsts.any(|first| pick(first, client) != pick(first, *other))
        };
        match self.fitting(dbc).find(differs) {
            None => self.layout(dbc, client),
            Some(other) => Err(dbc.file.unsupported(format!(
                "{}.dbc of {other} and of {client} cannot be told apart by their size",
                self.name
            ))),
        }
    }

    /// The layout of a client that is known by other means. Fails if the file does not fit it.
    pub fn layout(&'static self, dbc: &Dbc<'_>, client: Client) -> Result<Layout> {
        if !self.fits(dbc, client) {
            return Err(self.unknown_layout(dbc));
        }
        Ok(Layout {
            schema: self,
            client,
        })
    }

    /// Its layout in each client that has it, oldest first.
    pub fn layouts(&'static self) -> impl Iterator<Item = Layout> {
        let clients = CLIENTS.into_iter();
        let clients = clients.filter(|&client| pick(self.field_counts, client).is_some());
        clients.map(move |client| Layout {
            schema: self,
            client,
        })
    }

    pub(crate) fn newest_fitting(&self, dbc: &Dbc<'_>) -> Result<Client> {
        self.fitting(dbc)
            .last()
            .ok_or_else(|| self.unknown_layout(dbc))
    }

    fn fitting(&self, dbc: &Dbc<'_>) -> impl Iterator<Item = Client> {
        CLIENTS.into_iter().filter(|&client| self.fits(dbc, client))
    }

    fn fits(&self, dbc: &Dbc<'_>, client: Client) -> bool {
        pick(self.field_counts, client) == Some(dbc.field_count())
            && dbc.record_size() == 4 * dbc.field_count()
    }

    fn unknown_layout(&self, dbc: &Dbc<'_>) -> Error {
        let (name, fields, size) = (self.name, dbc.field_count(), dbc.record_size());
        let guess = match (name, fields) {
            ("Map", 21..=41) | ("AreaTable", 14..=24) => ", as in a client before 1.12",
            _ => "",
        };
        let known = CLIENTS.into_iter().filter_map(|client| {
            pick(self.field_counts, client).map(|count| format!("{count} in {client}"))
        });
        let known = known.collect::<Vec<_>>().join(", ");
        dbc.file.unsupported(format!(
            "{name}.dbc has {fields} fields in {size} bytes{guess}; the layouts read have {known}"
        ))
    }
}

/// A table as one client lays it out.
#[derive(Debug, Clone, Copy)]
pub struct Layout {
    schema: &'static Schema,
    client: Client,
}

impl Layout {
    /// The client that has this layout.
    pub fn client(&self) -> Client {
        self.client
    }

    /// How many fields a record has, named or not.
    pub fn field_count(&self) -> usize {
        pick(self.schema.field_counts, self.client).unwrap_or(0)
    }

    /// The columns that have names, in field order. Other fields are left out.
    pub fn columns(&self) -> Vec<Column> {
        let mut columns = Vec::new();
        for spec in self.schema.columns {
            let Some(first) = pick(spec.first, self.client) else {
                continue;
            };
            columns.extend((0..spec.width).map(|part| Column {
                name: match spec.width {
                    1 => spec.name.into(),
                    _ => format!("{}_{part}", spec.name),
                },
                kind: spec.kind,
                field: first + part,
                client: self.client,
            }));
        }
        columns.sort_by_key(|column| column.field);
        columns
    }
}
