//! A table's rows as the fields that the catalog names, whatever the core calls its columns.

use std::cell::Cell;

use phasescope_core::world::Origin;
use phasescope_core::{Location, MapId, Point, SpawnId, SpawnKind, World};
use phasescope_sql::{Row, Schema, Value};
use rustc_hash::FxHashMap;

use crate::catalog::{Field, spec_of};

/// The names of a run of fields, such as `AreaId1` to `AreaId6`.
macro_rules! numbered {
    ($stem:literal; $($suffix:literal),*) => {
        [$(concat!($stem, $suffix)),*]
    };
}
pub(super) use numbered;

/// Each field of a table, with its column if it has one.
#[derive(Clone)]
pub(super) struct Columns {
    fields: Vec<(&'static Field, Option<usize>)>,
    by_name: FxHashMap<&'static str, usize>,
    /// The table's other columns.
    others: Vec<(usize, String)>,
    /// What was found for each name, by its address. Every row asks for the same names.
    recent: Box<[Cell<(&'static str, Found)>; RECENT]>,
}

const RECENT: usize = 512;

#[derive(Clone, Copy)]
enum Found {
    Column(usize),
    Default(i64),
    Null,
}

pub(super) struct Fields<'t> {
    columns: &'t Columns,
    row: Row<'t>,
    pub origin: Origin,
}

impl Columns {
    pub fn new(schema: &Schema) -> Option<Self> {
        let fields = spec_of(schema)?.fields.iter();
        let names = (0..).zip(schema.columns.iter().map(|column| column.name.clone()));
        Some(Self {
            others: names
                .filter(|(_, name)| !fields.clone().any(|field| field.is_named(name)))
                .collect(),
            recent: Box::new([const { Cell::new(("", Found::Null)) }; RECENT]),
            by_name: fields.clone().map(Field::name).zip(0..).collect(),
            fields: fields.map(|field| (field, field.column(schema))).collect(),
        })
    }

    /// The fields that are needed and have no column.
    pub fn missing(&self) -> Vec<&str> {
        let missing = self
            .fields
            .iter()
            .filter(|(field, column)| field.is_required && column.is_none());
        missing.map(|(field, _)| field.name()).collect()
    }

    pub fn of<'t>(&'t self, row: Row<'t>, origin: Origin) -> Fields<'t> {
        Fields {
            columns: self,
            row,
            origin,
        }
    }

    #[inline]
    fn find(&self, name: &'static str) -> Found {
        let place = &self.recent[name.as_ptr().addr() % RECENT];
        match place.get() {
            (known, found) if std::ptr::eq(known, name) => found,
            _ => {
                place.set((name, self.look_up(name)));
                place.get().1
            }
        }
    }

    #[cold]
    fn look_up(&self, name: &str) -> Found {
        let found = self.by_name.get(name).map(|&at| self.fields[at]);
        debug_assert!(found.is_some(), "{name} is not in tables.txt");
        match found {
            Some((_, Some(column))) => Found::Column(column),
            Some((field, None)) if field.kind.is_numeric() => Found::Default(field.default),
            _ => Found::Null,
        }
    }

    pub fn has(&self, name: &'static str) -> bool {
        matches!(self.find(name), Found::Column(_))
    }
}

impl Fields<'_> {
    pub fn has(&self, name: &'static str) -> bool {
        self.columns.has(name)
    }

    /// NULL where the field's table has no such field, and its default where it has no column.
    #[inline]
    fn value(&self, name: &'static str) -> Value<'_> {
        match self.columns.find(name) {
            Found::Column(column) => self.row.get(column),
            Found::Default(number) => Value::Int(number),
            Found::Null => Value::Null,
        }
    }

    pub fn i64(&self, name: &'static str) -> i64 {
        match self.columns.find(name) {
            Found::Column(column) => self.row.integer(column),
            Found::Default(number) => number,
            Found::Null => 0,
        }
    }

    /// Wraps around, as the servers' casts do.
    pub fn u32(&self, name: &'static str) -> u32 {
        self.i64(name) as u32
    }

    pub fn i32(&self, name: &'static str) -> i32 {
        self.i64(name) as i32
    }

    /// Both halves of a mask of 64 bits, the lower first.
    pub fn halves(&self, name: &'static str) -> (u32, u32) {
        let mask = self.i64(name);
        (mask as u32, (mask >> 32) as u32)
    }

    /// The spawn that a column of guids names. A wide guid that no spawn has names none.
    pub fn spawn(&self, world: &World, kind: SpawnKind, name: &'static str) -> SpawnId {
        let guid = self.i64(name);
        let own = u64::try_from(guid).map_or(
            Some(SpawnId {
                kind,
                guid: guid as u32,
            }),
            |guid| world.spawn_id(kind, guid),
        );
        own.unwrap_or(SpawnId {
            kind,
            guid: u32::MAX,
        })
    }

    /// Each column that is no field, with its value as a number.
    pub fn others(&self) -> impl Iterator<Item = (&str, i64)> {
        let others = self.columns.others.iter();
        others.map(|(at, name)| (name.as_str(), self.row.get(*at).to_integer() as i64))
    }

    /// Never infinite, which JSON has no way to write.
    pub fn f32(&self, name: &'static str) -> f32 {
        (self.value(name).to_double() as f32).clamp(f32::MIN, f32::MAX)
    }

    pub fn text(&self, name: &'static str) -> String {
        match self.value(name) {
            Value::Null => String::new(),
            Value::Text(text) => text.into_owned(),
            other => other.to_string(),
        }
    }

    /// The numbers of a list. The servers pass over what is not one.
    pub fn numbers(&self, name: &'static str, separator: char) -> Vec<u32> {
        let list = self.text(name);
        let words = list.split(|letter: char| letter == separator || letter.is_ascii_whitespace());
        words.filter_map(|word| word.parse().ok()).collect()
    }

    pub fn point(&self, names: [&'static str; 3]) -> Point {
        let [x, y, z] = names.map(|name| self.f32(name));
        Point::new(x, y, z)
    }

    /// From the columns that spawns, starts and characters share.
    pub fn location(&self) -> Location {
        Location {
            map: MapId(self.u32("map")),
            point: self.point(["position_x", "position_y", "position_z"]),
            orientation: self.f32("orientation"),
        }
    }
}
