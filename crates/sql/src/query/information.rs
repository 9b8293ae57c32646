//! The parts of `information_schema` that migrations ask before they change a table.

use super::State;
use crate::error::{Error, Result};
use crate::schema::{Column, Key, Schema};
use crate::storage::{Database, Table};
use crate::value::Value;

type Details<'a> = Vec<Vec<Value<'a>>>;

pub(super) fn table(database: &Database, state: &State, name: &str) -> Result<Table> {
    let (own_names, details): (&[&str], fn(&Schema) -> Details<'_>) =
        match name.to_ascii_uppercase().as_str() {
            "TABLES" => (&["TABLE_TYPE", "ENGINE"], tables),
            "COLUMNS" => (
                &[
                    "COLUMN_NAME",
                    "ORDINAL_POSITION",
                    "DATA_TYPE",
                    "COLUMN_TYPE",
                    "IS_NULLABLE",
                    "COLUMN_DEFAULT",
                ],
                columns,
            ),
            "STATISTICS" => (
                &["INDEX_NAME", "NON_UNIQUE", "SEQ_IN_INDEX", "COLUMN_NAME"],
                statistics,
            ),
            _ => return Err(Error::unsupported(format!("information_schema.{name}"))),
        };
    let mut rows = Vec::new();
    for schema in database.tables().map(Table::schema) {
        let place = [Value::text(&state.database), Value::text(&schema.name)];
        let details = details(schema);
        state.spend(details.len() * 16)?;
        rows.extend(details.into_iter().map(|own| [&place[..], &own].concat()));
    }
    Table::from_rows(
        &[&["TABLE_SCHEMA", "TABLE_NAME"], own_names].concat(),
        rows,
        Default::default(),
    )
}

fn tables(schema: &Schema) -> Details<'_> {
    let engine = if schema.is_myisam { "MyISAM" } else { "InnoDB" };
    vec![vec![Value::text("BASE TABLE"), Value::text(engine)]]
}

fn columns(schema: &Schema) -> Details<'_> {
    let describe = |(position, column): (i64, &Column)| {
        let kind = column.kind.to_string();
        vec![
            Value::text(column.name.clone()),
            Value::Int(position),
            Value::text(kind.split(['(', ' ']).next().unwrap_or_default().to_owned()),
            Value::text(kind),
            Value::text(if column.is_nullable { "YES" } else { "NO" }),
            column
                .default
                .as_ref()
                .map_or(Value::Null, |default| Value::text(default.to_sql())),
        ]
    };
    (1..).zip(&schema.columns).map(describe).collect()
}

fn statistics(schema: &Schema) -> Details<'_> {
    let mut rows = Vec::new();
    for Key {
        name,
        columns,
        is_unique,
    } in &schema.keys
    {
        rows.extend((1..).zip(columns).map(|(position, &column)| {
            let column = Value::text(&schema.columns[column].name);
            vec![
                Value::text(name),
                (!is_unique).into(),
                Value::Int(position),
                column,
            ]
        }));
    }
    rows
}
