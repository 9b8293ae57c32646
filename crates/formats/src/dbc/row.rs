//! Typed rows, each declared once together with its schema.

use alloc::string::String;
use core::marker::PhantomData;

use super::schema::localized;
use super::{Client, Dbc, Kind, Record, Schema};
use crate::Result;

/// A row of a known table. A field that the file's client lacks is zero, empty or `None`.
pub trait Row: FromRecord {
    /// The table's name and layouts.
    const SCHEMA: &'static Schema;
}

/// Other crates cannot name this trait, which keeps them from implementing [`Row`].
pub trait FromRecord: Sized {
    fn from_record(record: &Record<'_>, client: Client) -> Self;
}

/// A DBC file whose layout has been recognised as that of `R`.
#[derive(Debug, Clone, Copy)]
pub struct Table<'a, R> {
    dbc: Dbc<'a>,
    client: Client,
    row: PhantomData<fn() -> R>,
}

impl<'a, R: Row> Table<'a, R> {
    /// Reads a table and detects its layout with [`Schema::detect`].
    pub fn parse(bytes: &'a [u8]) -> Result<Self> {
        Self::parse_as(bytes, R::SCHEMA.detect(&Dbc::parse(bytes)?)?.client())
    }

    /// Reads a table of a known client.
    pub fn parse_as(bytes: &'a [u8], client: Client) -> Result<Self> {
        let dbc = Dbc::parse(bytes)?;
        R::SCHEMA.layout(&dbc, client)?;
        Ok(Self {
            dbc,
            client,
            row: PhantomData,
        })
    }

    /// The newest client with this layout, or the one given to [`Table::parse_as`].
    pub fn client(&self) -> Client {
        self.client
    }

    /// The same file as numbered fields.
    pub fn raw(&self) -> Dbc<'a> {
        self.dbc
    }

    /// The rows in file order.
    pub fn rows(&self) -> impl ExactSizeIterator<Item = R> + use<'a, R> {
        let client = self.client;
        let records = self.dbc.records();
        records.map(move |record| R::from_record(&record, client))
    }
}

pub(super) trait Field: Default {
    const KIND: Kind;
    const WIDTH: usize = 1;

    fn read(record: &Record<'_>, field: usize) -> Self;
}

macro_rules! fields {
    ($($type:ty: $kind:ident = $read:expr;)*) => {$(
        impl Field for $type {
            const KIND: Kind = Kind::$kind;

            fn read(record: &Record<'_>, field: usize) -> Self {
                let read: fn(&Record<'_>, usize) -> Self = $read;
                read(record, field)
            }
        }
    )*};
}

fields! {
    u32: Unsigned = |record, field| record.u32(field);
    i32: Signed = |record, field| record.i32(field);
    f32: Float = |record, field| record.f32(field);
    String: Text = |record, field| record.name(field).into_owned();
    // An id for which -1 means none, since 0 is a real map.
    Option<u32>: Signed = |record, field| u32::try_from(record.i32(field)).ok();
}

impl<T: Field, const N: usize> Field for [T; N]
where
    Self: Default,
{
    const KIND: Kind = T::KIND;
    const WIDTH: usize = N;

    fn read(record: &Record<'_>, field: usize) -> Self {
        core::array::from_fn(|part| T::read(record, field + part))
    }
}

/// A string with a slot for each language.
pub(super) fn read_localized(record: &Record<'_>, field: usize, client: Client) -> String {
    localized(record, field, client).into_owned()
}

/// Declares a row type and its schema. Each list of four is for 1.12, 2.4.3, 3.3.5a and 4.3.4.
macro_rules! table {
    (
        $(#[$meta:meta])*
        $name:ident = $file:literal, fields $counts:tt {
            $(
                $(#[$field_meta:meta])*
                $field:ident: $type:ty = $column:literal $first:tt $($localized:ident)?,
            )*
        }
    ) => {
        $(#[$meta])*
        #[derive(Debug, Clone, Default, PartialEq)]
        #[non_exhaustive]
        pub struct $name {
            $(
                $(#[$field_meta])*
                #[doc = concat!("Column `", $column, "`.")]
                pub $field: $type,
            )*
        }

        impl super::Row for $name {
            const SCHEMA: &'static super::Schema = &super::Schema {
                name: $file,
                field_counts: $counts,
                columns: &[$(super::schema::ColumnSpec {
                    name: $column,
                    kind: table!(@kind $type $(, $localized)?),
                    width: <$type as super::row::Field>::WIDTH,
                    first: table!(@first $first),
                }),*],
            };
        }

        impl super::row::FromRecord for $name {
            fn from_record(record: &super::Record<'_>, client: super::Client) -> Self {
                Self {$(
                    $field: super::schema::pick(table!(@first $first), client)
                        .map(|field| table!(@read record field client $($localized)?))
                        .unwrap_or_default(),
                )*}
            }
        }
    };
    (@first $same:literal) => { [$same; 4] };
    (@first $each:tt) => { $each };
    (@kind $type:ty) => { <$type as super::row::Field>::KIND };
    (@kind $type:ty, localized) => { super::Kind::LocalizedText };
    (@read $record:ident $field:ident $client:ident) => {
        super::row::Field::read($record, $field)
    };
    (@read $record:ident $field:ident $client:ident localized) => {
        super::row::read_localized($record, $field, $client)
    };
}

pub(super) use table;
