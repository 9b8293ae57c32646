//! The DBC tables that maps and models need, each read when it is first asked for.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::OnceLock;

use phasescope_formats::dbc::{self, Client, Row, Table};
use phasescope_mesh::Note;

use crate::reader::Reader;

/// The rows of a table by key. A table that is absent or unreadable has none.
pub(crate) struct Rows<K, R> {
    pub client: Option<Client>,
    pub by_key: BTreeMap<K, R>,
    /// Why it is unreadable, to tell everyone who asks for it later.
    faults: BTreeSet<Note>,
}

fn table_path<R: Row>() -> String {
    format!("DBFilesClient/{}.dbc", R::SCHEMA.name())
}

impl<K: Ord, R: Row> Rows<K, R> {
    fn read(reader: Reader, client: Option<Client>, key: fn(&R) -> K) -> Self {
        let file = reader.optional(&table_path::<R>());
        let table = file.as_ref().and_then(|file| match client {
            Some(client) => reader.parse(file, |bytes| Table::<R>::parse_as(bytes, client)),
            None => reader.parse(file, Table::<R>::parse),
        });
        let rows = table.iter().flat_map(Table::rows);
        Self {
            client: table.as_ref().map(Table::client),
            by_key: rows.map(|row| (key(&row), row)).collect(),
            faults: reader.into_notes(),
        }
    }

    pub fn get(&self, key: K) -> Option<&R> {
        self.by_key.get(&key)
    }
}

impl<R: Row> Rows<u32, R> {
    /// A row that something else names, so that its absence is worth a note.
    pub fn named(&self, reader: &Reader, id: u32) -> Option<&R> {
        let (row, path) = (self.get(id), table_path::<R>());
        match (row, self.client) {
            (None, Some(_)) => reader.note(&path, format!("has no row {id}")),
            (None, None) if !reader.files.contains(&path) => reader.note(&path, "not found"),
            _ => {}
        }
        row
    }
}

/// Declares `name: Row by Key = |row| key`. A table whose layout cannot be told from its size
/// follows that of the table named after `like`.
macro_rules! tables {
    ($($name:ident $(like $witness:ident)?: $row:ident by $key:ty = $key_of:expr;)*) => {
        #[derive(Default)]
        pub(crate) struct Tables {
            $($name: OnceLock<Rows<$key, dbc::$row>>,)*
            room_areas: OnceLock<BTreeSet<(u32, u32)>>,
        }

        impl<'a> Reader<'a> {$(
            pub fn $name(&self) -> &'a Rows<$key, dbc::$row> {
                let rows = self.game_data.tables.$name.get_or_init(|| {
                    let client = None $(.or(self.$witness().client))?;
                    Rows::read(self.game_data.reader(), client, $key_of)
                });
                rows.faults.iter().for_each(|fault| self.note(&fault.path, &fault.problem));
                rows
            }
        )*}
    };
}

tables! {
    maps: Map by u32 = |row| row.id;
    areas_by_bit: AreaTable by (u32, u32) = |row| (row.area_bit, row.map);
    areas: AreaTable by u32 = |row| row.id;
    // Servers cut the first two parts of the key to these sizes.
    rooms: WmoAreaTable by (u16, u8, i32) = |row| (row.wmo as u16, row.name_set as u8, row.group);
    ambiences: SoundAmbience by u32 = |row| row.id;
    music: ZoneMusic by u32 = |row| row.id;
    intro_music: ZoneIntroMusicTable by u32 = |row| row.id;
    sound_entries: SoundEntries by u32 = |row| row.id;
    liquids: LiquidType by u32 = |row| row.id;
    lights: Light by u32 = |row| row.id;
    colour_bands: LightIntBand by u32 = |row| row.id;
    number_bands: LightFloatBand by u32 = |row| row.id;
    object_displays: GameObjectDisplayInfo by u32 = |row| row.id;
    creature_displays: CreatureDisplayInfo by u32 = |row| row.id;
    creature_models: CreatureModelData by u32 = |row| row.id;
    people: CreatureDisplayInfoExtra by u32 = |row| row.id;
    items: ItemDisplayInfo by u32 = |row| row.id;
    hair_styles: CharHairGeosets by [u32; 3] = |row| [row.race, row.sex, row.variation];
    facial_hair like creature_displays: CharacterFacialHairStyles by [u32; 3] =
        |row| [row.race, row.sex, row.variation];
    sections like creature_displays: CharSections by [u32; 5] =
        |row| [row.race, row.sex, row.section, row.color, row.variation];
}

impl<'a> Reader<'a> {
    /// Each area that a room has, after the map that it lies on.
    pub fn room_areas(&self) -> &'a BTreeSet<(u32, u32)> {
        self.game_data.tables.room_areas.get_or_init(|| {
            let (rooms, areas) = (self.rooms(), self.areas());
            let named = rooms
                .by_key
                .values()
                .filter_map(|room| areas.get(room.area));
            named.map(|area| (area.map, area.id)).collect()
        })
    }
}
