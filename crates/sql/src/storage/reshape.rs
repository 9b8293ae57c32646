//! Rows that come from elsewhere than a statement: another shape of the table, or a caller.

use super::{Batch, Place, Refusal, Row, RowOrigin, Table};
use crate::error::{Error, Result};
use crate::schema::{Column, Schema, Type};
use crate::value::Value;

/// How many rows one thread converts at a time.
const BATCH_ROWS: usize = 2048;

impl Table {
    /// The same rows under `schema`, whose columns are matched by name. Of rows that come to share
    /// a key, the first is kept.
    pub fn reshaped(&self, schema: Schema) -> Result<Self> {
        let columns = schema.columns.iter();
        let sources: Vec<_> = columns
            .map(|column| self.schema().column(&column.name))
            .collect();
        self.converted(schema, &sources, true, |_| {})
    }

    /// The same rows under `schema`, each column taken from the one in `sources` or else new.
    pub(crate) fn converted(
        &self,
        schema: Schema,
        sources: &[Option<usize>],
        drops_duplicates: bool,
        mut complain: impl FnMut(String),
    ) -> Result<Self> {
        let mut table = self.emptied(schema);
        if let Some(whole) = self.converted_without_loss(table.clone(), sources) {
            return Ok(whole);
        }
        let schema = table.shared_schema();
        let mut values = Vec::with_capacity(sources.len());
        for row in self.rows() {
            values.clear();
            for (column, source) in schema.columns.iter().zip(sources) {
                let mut value = source.map_or_else(|| column.fallback(), |source| row.get(source));
                if column.is_auto_increment && source.is_none() {
                    value = Value::Unsigned(table.next_id);
                }
                if let Some(loss) = column.coerce(&mut value) {
                    complain(loss.describe(column));
                }
                values.push(value);
            }
            match table.insert_values(&values, row.origin()) {
                Err(Refusal::Duplicate { .. }) if drops_duplicates => {}
                Err(refusal) => return Err(table.explain(&refusal)),
                Ok(_) => {}
            }
        }
        Ok(table)
    }

    /// The quick way, for rows that all fit the empty `table` and need no numbers.
    fn converted_without_loss(&self, mut table: Self, sources: &[Option<usize>]) -> Option<Self> {
        let (schema, counted) = (table.shared_schema(), table.counted_column);
        let (mut given, mut copied, mut coerced) = (Vec::new(), Vec::new(), Vec::new());
        for (at, (column, &source)) in schema.columns.iter().zip(sources).enumerate() {
            let Some(source) = source else {
                let is_plain =
                    counted != Some(at) && column.coerce(&mut column.fallback()).is_none();
                is_plain.then_some(())?;
                continue;
            };
            given.push(at);
            let words =
                (self.layout.fields[source].sole_word()).zip(table.layout.fields[at].sole_word());
            match words.filter(|_| self.schema().columns[source].kind == column.kind) {
                Some(words) => copied.push(words),
                None => coerced.push((source, at, column)),
            }
        }
        let rows = Vec::from_iter(self.rows());
        for round in rows.chunks(BATCH_ROWS * 4 * phasescope_parallel::cores()) {
            let convert = |rows: &[Row<'_>]| {
                let (mut batch, mut new) = (Batch::default(), table.new_row(&given));
                for row in rows {
                    copied
                        .iter()
                        .for_each(|&(from, to)| new.words[to] = row.word(from));
                    for &(source, at, column) in &coerced {
                        let mut value = row.get(source);
                        column.coerce(&mut value).is_none().then_some(())?;
                        new.set(at, &value);
                    }
                    batch.push(&schema, counted, &new, row.origin());
                    new.start_next();
                }
                Some(batch)
            };
            let batches = phasescope_parallel::map(round.chunks(BATCH_ROWS), convert);
            table.append(&batches.into_iter().collect::<Option<Vec<_>>>()?)?;
        }
        Some(table)
    }

    /// A query's result as a table. A column of whole numbers is typed, so that it can be indexed.
    pub(crate) fn from_rows(
        names: &[&str],
        rows: Vec<Vec<Value<'_>>>,
        origin: RowOrigin,
    ) -> Result<Self> {
        let column = |(at, name): (usize, &&str)| {
            let fits = |value: &Value<'_>| {
                value.is_null()
                    || value
                        .integer()
                        .is_some_and(|number| i64::try_from(number).is_ok())
            };
            let is_whole = !rows.is_empty() && rows.iter().all(|row| fits(&row[at]));
            Column::new(
                name,
                if is_whole {
                    Type::integer(64, false)
                } else {
                    Type::Any
                },
            )
        };
        let columns = names.iter().enumerate().map(column).collect();
        let mut table = Self::new(Schema {
            columns,
            ..Schema::default()
        });
        for row in rows {
            table
                .insert_values(&row, origin)
                .map_err(|refusal| table.explain(&refusal))?;
        }
        Ok(table)
    }

    /// Adds a row with `cells` by column, or writes them into the row that has the same key, and
    /// then gives that row's earlier origin. A value that does not fit its column is an error.
    pub fn put(
        &mut self,
        cells: &mut [(usize, Value<'_>)],
        place: Place,
    ) -> Result<Option<RowOrigin>> {
        let schema = self.shared_schema();
        let mut values: Vec<_> = schema.columns.iter().map(Column::fallback).collect();
        if let Some(counted) = schema.auto_increment() {
            values[counted] = Value::Unsigned(self.next_id);
            schema.columns[counted].coerce(&mut values[counted]);
        }
        for (at, value) in cells.iter_mut() {
            let column = &schema.columns[*at];
            if let Some(loss) = column.coerce(value) {
                return Err(Error::rejected(loss.describe(column)));
            }
        }
        for (at, value) in cells.iter() {
            values[*at] = value.borrowed();
        }
        let written = match self.insert_values(&values, RowOrigin::at(place, 0)) {
            Err(Refusal::Duplicate { slot, .. }) => {
                let earlier = self.at(slot).origin();
                self.update(&mut self.journal(), slot, cells, place)
                    .map(|_| Some(earlier))
            }
            other => other.map(|_| None),
        };
        written.map_err(|refusal| self.explain(&refusal))
    }
}
