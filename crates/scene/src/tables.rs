//! The DBC tables that maps and models need, each read when it is first asked for.

use std::collections::BTreeMap;
use std::sync::OnceLock;

use phasescope_formats::dbc::{self, Client, Row, Table};

use crate::reader::Reader;

/// The rows of a table by key. A table that is absent or unreadable has none.
pub(crate) struct Rows<K, R> {
    pub client: Option<Client>,
    pub by_key: BTreeMap<K, R>,
}

pub(crate) fn table_path<R: Row>() -> String {
    format!("DBFilesClient/{}.dbc", R::SCHEMA.name())
}

impl<K: Ord, R: Row> Rows<K, R> {
    fn read(reader: &Reader, client: Option<Client>, key: fn(&R) -> K) -> Self {
        let file = reader.optional(&table_path::<R>());
        let table = file.as_ref().and_then(|file| match client {
            Some(client) => reader.parse(file, |bytes| Table::<R>::parse_as(bytes, client)),
            None => reader.parse(file, Table::<R>::parse),
        });
        let rows = table.iter().flat_map(Table::rows);
        Self {
            client: table.as_ref().map(Table::client),
            by_key: rows.map(|row| (key(&row), row)).collect(),
        }
    }

    pub fn get(&self, key: K) -> Option<&R> {
        self.by_key.get(&key)
    }
}

/// Declares `name: Row by Key = |row| key`. A table whose layout cannot be told from its size
/// follows that of the table named after `like`.
macro_rules! tables {
    ($($name:ident $(like $witness:ident)?: $row:ident by $key:ty = $key_of:expr;)*) => {
        #[derive(Default)]
        pub(crate) struct Tables {
            $($name: OnceLock<Rows<$key, dbc::$row>>,)*
        }

        impl<'a> Reader<'a> {$(
            pub fn $name(&self) -> &'a Rows<$key, dbc::$row> {
                self.tables.$name.get_or_init(|| {
                    Rows::read(self, None $(.or(self.$witness().client))?, $key_of)
                })
            }
        )*}
    };
}

tables! {
    maps: Map by u32 = |row| row.id;
    areas_by_bit: AreaTable by (u32, u32) = |row| (row.area_bit, row.map);
    rooms: WmoAreaTable by (u32, u32, i32) = |row| (row.wmo, row.name_set, row.group);
}
