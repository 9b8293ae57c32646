//! A later client's table, from DB2 or CSV, under the names that the hotfix database has for it.

use std::io;

use phasescope_formats::db2::{self, Cell, Db2};
use phasescope_formats::{Error, ErrorKind};
use phasescope_sql::{Column, Place, Table, Type, Value};

use crate::catalog::{Spec, is_same_name, plain};
use crate::delimited::Sheet;

/// Each table's name in the client, and in the hotfix database.
pub(crate) const TABLES: [(&str, &str); 18] = [
    ("Map", "map"),
    ("AreaTable", "area_table"),
    ("AreaGroupMember", "area_group_member"),
    ("AreaTrigger", "area_trigger"),
    ("Difficulty", "difficulty"),
    ("GameObjectDisplayInfo", "gameobject_display_info"),
    ("MapDifficulty", "map_difficulty"),
    ("MapDifficultyXCondition", "map_difficulty_x_condition"),
    ("Phase", "phase"),
    ("PhaseXPhaseGroup", "phase_x_phase_group"),
    ("PlayerCondition", "player_condition"),
    ("SpellAuraRestrictions", "spell_aura_restrictions"),
    ("SpellCastingRequirements", "spell_casting_requirements"),
    ("SpellDuration", "spell_duration"),
    ("SpellEffect", "spell_effect"),
    ("SpellInterrupts", "spell_interrupts"),
    ("SpellMisc", "spell_misc"),
    ("SpellName", "spell_name"),
];

/// A row's file is this plus its number among the client's files, to tell it from a load's inputs.
pub(crate) const CLIENT_FILES: u32 = 1 << 30;

/// `file` is the number of the file among the client's.
pub(super) fn read(
    name: &str,
    spec: &Spec,
    bytes: &[u8],
    is_csv: bool,
    file: u32,
) -> io::Result<Table> {
    if is_csv {
        return from_csv(spec, Sheet::new(bytes)?, file);
    }
    let refusal = |error: Error| match error.kind {
        ErrorKind::Unsupported(_) => io::Error::new(io::ErrorKind::Unsupported, error),
        _ => io::Error::other(error),
    };
    let table = Db2::parse(bytes).map_err(refusal)?;
    if db2::table_hash(name) != Some(table.table_hash()) {
        return Err(io::Error::other(format!(
            "it holds another table than {name}"
        )));
    }
    let columns = table.columns().map_err(refusal)?;
    let mut rows = Rows::new(
        spec,
        columns.iter().map(|column| (column.name(), column.item())),
        file,
    )?;
    let used = Vec::from_iter(rows.used.iter().map(|used| columns[used.source]));
    for record in table.records() {
        let values = used.iter().map(|column| match record.get(column) {
            Cell::Integer(number) => Value::Int(number),
            Cell::Float(number) if number.is_finite() => Value::Float(number),
            Cell::Text(text) => Value::Text(text),
            _ => Value::Int(0),
        });
        let refusal = |reason| io::Error::other(format!("id {}: {reason}", record.id()));
        rows.add(values.collect()).map_err(refusal)?;
    }
    Ok(rows.table)
}

fn from_csv(spec: &Spec, sheet: Sheet, file: u32) -> io::Result<Table> {
    // An array's items are `Pos_0` or `Pos[0]`.
    let names = sheet.names.iter().map(|name| {
        let name = (name
            .rsplit_once('_')
            .filter(|(_, end)| is_same_name(end, "lang")))
        .map_or(&**name, |(stem, _)| stem);
        let item = name.trim_end_matches(']').rsplit_once(['_', '[']);
        item.and_then(|(stem, item)| Some((stem, Some(item.parse().ok()?))))
            .unwrap_or((name, None))
    });
    let mut rows = Rows::new(spec, names, file)?;
    let columns = Vec::from_iter(rows.used.iter().map(|used| {
        let mut column = rows.table.schema().columns[used.column].clone();
        column.name.clone_from(&sheet.names[used.source]);
        (column, used.source)
    }));
    sheet.rows(&columns, |values| rows.add(values))?;
    Ok(rows.table)
}

/// A table that is being filled.
struct Rows {
    table: Table,
    used: Vec<Used>,
    file: u32,
}

/// A column of the file that is read, or that nobody knows, so that a value in it counts as unread.
struct Used {
    source: usize,
    column: usize,
    /// It is the upper half of the column before it.
    is_upper: bool,
}

impl Rows {
    fn new<'n>(
        spec: &Spec,
        columns: impl Iterator<Item = (&'n str, Option<usize>)>,
        file: u32,
    ) -> io::Result<Self> {
        let (mut names, mut used) = (Vec::<String>::new(), Vec::new());
        for (source, (name, item)) in columns.enumerate() {
            let lower = String::from_iter(plain(name));
            let is_upper = (&*lower, item) == ("racemasks", Some(1));
            let name = match (&*lower, item) {
                ("pos", Some(axis @ 0..3)) => format!("Pos{}", ["X", "Y", "Z"][axis]),
                ("racemasks", _) => "RaceMask".to_owned(),
                ("effectbasepointsf", _) => "EffectBasePoints".to_owned(),
                (_, Some(item)) => format!("{name}{}", item.saturating_add(1)),
                _ => name.to_owned(),
            };
            let earlier = names.iter().position(|other| is_same_name(other, &name));
            if earlier.is_some() == is_upper && is_wanted(spec, &name) {
                used.push(Used {
                    source,
                    column: earlier.unwrap_or(names.len()),
                    is_upper,
                });
                names.extend((!is_upper).then_some(name));
            }
        }
        let names = Vec::from_iter(names.iter().map(String::as_str));
        let required = spec
            .fields
            .iter()
            .filter(|field| field.is_required || field.name() == "ID");
        let missing = required.filter(|field| field.find(names.iter().copied()).is_none());
        let missing = Vec::from_iter(missing.map(|field| field.name())).join(", ");
        if !missing.is_empty() {
            return Err(io::Error::other(format!(
                "it lacks these columns: {missing}"
            )));
        }
        Ok(Self {
            table: Table::new(spec.schema(&names)),
            used,
            file: CLIENT_FILES + file,
        })
    }

    fn add(&mut self, values: Vec<Value<'_>>) -> Result<(), String> {
        let mut cells: Vec<(usize, Value<'_>)> = Vec::with_capacity(values.len());
        let columns: &[Column] = &self.table.schema().columns;
        for (used, value) in self.used.iter().zip(values) {
            match cells.get_mut(used.column).filter(|_| used.is_upper) {
                Some((_, lower)) => {
                    *lower = Value::Int(
                        (value.to_integer() as i64) << 32 | i64::from(lower.to_integer() as u32),
                    )
                }
                None => cells.push((used.column, fitted(&columns[used.column], value))),
            }
        }
        let id = self
            .table
            .schema()
            .column("ID")
            .map_or(0, |at| cells[at].1.to_integer());
        let place = Place {
            file: self.file,
            line: id as u32,
        };
        self.table
            .put(&mut cells, place)
            .map(drop)
            .map_err(|error| error.to_string())
    }
}

pub(super) fn is_wanted(spec: &Spec, column: &str) -> bool {
    !is_same_name(column, "VerifiedBuild") && (spec.field(column).is_some() || !spec.knows(column))
}

/// A value as its column takes it. Builds differ in whether a number is whole, or has a sign.
pub(super) fn fitted<'v>(column: &Column, value: Value<'v>) -> Value<'v> {
    match (&column.kind, &value) {
        (Type::Integer { .. }, Value::Unsigned(mask)) => Value::Int(mask.cast_signed()),
        (Type::Integer { .. }, Value::Float(_) | Value::Double(_)) => {
            Value::Int(value.to_double() as i64)
        }
        _ => value,
    }
}
