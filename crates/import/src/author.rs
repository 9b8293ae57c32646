//! SQL for the user to run, in the loaded schema's own spelling.
//!
//! Fields are named as in `catalog/tables.txt`, which follows TrinityCore 4.3.4.

use phasescope_core::world::Citation;
use phasescope_sql::{Row, Schema, Value, quote_name};

use crate::catalog::{is_same_name, spec_of};
use crate::loaded::Loaded;

fn position(schema: &Schema, field: &str) -> Option<usize> {
    let known = spec_of(schema).and_then(|spec| spec.field(field));
    match known {
        Some(field) => field.column(schema),
        None => schema
            .columns
            .iter()
            .position(|column| is_same_name(&column.name, field)),
    }
}

impl Loaded {
    /// The column that holds `field`, unless the table was declared without one.
    pub fn column_name<'a>(&'a self, table: &str, field: &'a str) -> Option<&'a str> {
        let Some(schema) = self.database().table(table).map(|table| table.schema()) else {
            return Some(field);
        };
        let column = position(schema, field).map(|at| &*schema.columns[at].name);
        column.or(schema.is_assumed.then_some(field))
    }

    /// One more than the highest value of `field`.
    pub fn next_id(&self, table: &str, field: &str) -> u32 {
        let highest = self.database().table(table).and_then(|table| {
            let column = position(table.schema(), field)?;
            table.rows().map(|row| row.get(column).to_integer()).max()
        });
        highest.unwrap_or(0).clamp(0, i128::from(u32::MAX - 1)) as u32 + 1
    }

    /// A DELETE by the first `key` fields and, on the next line, an INSERT: the form that can be run
    /// twice, and that the cores' reviewers ask for.
    pub fn put_sql(&self, table: &str, fields: &[(&str, Value<'_>)], key: usize) -> String {
        let test = |(field, value): &(&str, Value<'_>)| {
            Some(equals(self.column_name(table, field)?, value))
        };
        let tests = Vec::from_iter(fields[..key].iter().filter_map(test));
        let name = self
            .database()
            .table(table)
            .map_or(table, |rows| &rows.schema().name);
        format!(
            "DELETE FROM {} WHERE {};\n{}",
            quote_name(name),
            tests.join(" AND "),
            self.insert_sql(table, fields)
        )
    }

    /// An INSERT of one row. Fields that the table lacks are left out, and columns that strict
    /// mode would miss are filled in.
    fn insert_sql(&self, table: &str, fields: &[(&str, Value<'_>)]) -> String {
        let named = fields
            .iter()
            .filter_map(|(field, value)| Some((self.column_name(table, field)?, value.to_sql())));
        let mut cells: Vec<(&str, String)> = named.collect();
        let schema = self.database().table(table).map(|table| table.schema());
        for column in schema.iter().flat_map(|schema| &schema.columns) {
            if column.is_required() && cells.iter().all(|cell| cell.0 != column.name) {
                cells.push((&column.name, column.fallback().to_sql()));
            }
        }
        let (names, values): (Vec<_>, Vec<_>) = cells
            .into_iter()
            .map(|(name, value)| (quote_name(name), value))
            .unzip();
        let table = quote_name(schema.map_or(table, |schema| &schema.name));
        format!(
            "INSERT INTO {table} ({}) VALUES ({});",
            names.join(", "),
            values.join(", ")
        )
    }

    /// An UPDATE of the cited row alone. `None` for a client table, or a field that it lacks.
    pub fn update_sql(&self, citation: &Citation, fields: &[(&str, Value<'_>)]) -> Option<String> {
        let (schema, row) = self.cited(citation)?;
        let assignments = fields.iter().map(|(field, value)| {
            Some(format!(
                "{} = {}",
                quote_name(self.column_name(&schema.name, field)?),
                value.to_sql()
            ))
        });
        let assignments = assignments.collect::<Option<Vec<_>>>()?.join(", ");
        Some(format!(
            "UPDATE {} SET {assignments} WHERE {};",
            quote_name(&schema.name),
            selector(schema, row)
        ))
    }

    /// A DELETE and an INSERT of the cited row with `fields` changed, and without its comment, which
    /// would lie.
    pub fn copy_sql(&self, citation: &Citation, fields: &[(&str, Value<'_>)]) -> Option<String> {
        let (schema, row) = self.cited(citation)?;
        let columns = schema.columns.iter().map(|column| &*column.name);
        let mut cells: Vec<_> = columns.zip((0..).map(|at| row.get(at))).collect();
        for (field, value) in fields {
            cells[position(schema, field)?].1 = value.clone();
        }
        let is_told = |&at: &usize| !is_same_name(cells[at].0, "Comment");
        let key = key_columns(schema, row).into_iter().filter(is_told);
        let tests = Vec::from_iter(key.map(|at| equals(cells[at].0, &cells[at].1)));
        cells.retain(|(name, _)| !is_same_name(name, "Comment"));
        Some(format!(
            "DELETE FROM {} WHERE {};\n{}",
            quote_name(&schema.name),
            tests.join(" AND "),
            self.insert_sql(&schema.name, &cells)
        ))
    }

    /// A DELETE of the cited row alone. `None` for a client table.
    pub fn delete_sql(&self, citation: &Citation) -> Option<String> {
        let (schema, row) = self.cited(citation)?;
        Some(format!(
            "DELETE FROM {} WHERE {};",
            quote_name(&schema.name),
            selector(schema, row)
        ))
    }
}

/// Without a key, every column but the floating-point ones, which no literal equals.
fn key_columns(schema: &Schema, row: Row<'_>) -> Vec<usize> {
    let is_exact = |&at: &usize| !matches!(row.get(at), Value::Float(_) | Value::Double(_));
    match schema.identity() {
        [] => (0..schema.columns.len()).filter(is_exact).collect(),
        key => key.to_vec(),
    }
}

fn selector(schema: &Schema, row: Row<'_>) -> String {
    let columns = key_columns(schema, row).into_iter();
    let tests = columns.map(|at| equals(&schema.columns[at].name, &row.get(at)));
    tests.collect::<Vec<_>>().join(" AND ")
}

fn equals(column: &str, value: &Value<'_>) -> String {
    match value {
        Value::Null => format!("{} IS NULL", quote_name(column)),
        value => format!("{} = {}", quote_name(column), value.to_sql()),
    }
}
