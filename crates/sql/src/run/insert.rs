//! INSERT and REPLACE. Rows of `VALUES` go from the text into the table one at a time.

use memchr::{memchr_iter, memrchr};

use super::change::{assign, bind_assignments};
use super::counter::Counter;
use super::{Run, Verb};
use crate::error::{Error, ErrorKind, Result};
use crate::query::Binder;
use crate::schema::{Column, Schema};
use crate::storage::{Journal, Place, Refusal, RowOrigin};
use crate::syntax::tree::{Expr, Join, Name, Relation, Select, Selection};
use crate::syntax::{Assignment, Insert, InsertSource, Parser};
use crate::value::Value;

/// A table that is not in use keeps its rows while it has fewer than this, and while they come in
/// statements shorter than this. Update files make such tables to join with.
const FEW_ROWS: usize = 500;
const SHORT_STATEMENT: usize = 16 << 10;

/// Writes the rows of one statement into one table.
struct Writer<'s, 'a> {
    schema: &'s Schema,
    /// The column that each value goes to.
    columns: Vec<usize>,
    /// The row being made. Columns that are not given keep their defaults throughout.
    row: Vec<Value<'s>>,
    replaces: bool,
    ignores: bool,
    is_single_row: bool,
    on_duplicate: Vec<Assignment<'a>>,
    journal: Journal,
    counter: Counter,
    counted_column: Option<usize>,
    /// The rows of `VALUES`, should they need counting.
    values: Option<Parser<'a>>,
    written: u64,
}

impl Run<'_> {
    pub(super) fn insert(&mut self, mut insert: Insert<'_>, assigns: bool) -> Result<()> {
        self.target(Verb::Insert, &insert.table);
        let schema = self.database.require(&insert.table)?.shared_schema();
        let columns = self.given_columns(&insert, &schema)?;
        if self.passes_over(&insert, columns.len())? {
            return Ok(());
        }
        let mut writer = Writer {
            schema: &schema,
            row: schema.columns.iter().map(Column::fallback).collect(),
            replaces: insert.replaces,
            ignores: insert.ignores,
            is_single_row: false,
            on_duplicate: self.on_duplicate(&mut insert, columns.len())?,
            journal: self.database.require(&insert.table)?.journal(),
            counter: Counter::default(),
            counted_column: schema.auto_increment(),
            values: None,
            written: 0,
            columns,
        };
        let result = match insert.source {
            InsertSource::Values(parser) => self.insert_values(&mut writer, parser),
            InsertSource::Row(mut cells) => {
                writer.is_single_row = true;
                self.write(
                    &mut writer,
                    &mut cells,
                    RowOrigin::at(self.place(), self.statement.offset),
                )
            }
            InsertSource::Select(mut select) => {
                self.insert_selected(&mut writer, &mut select, assigns)
            }
        };
        self.finish_insert(writer, result)
    }

    fn given_columns(&self, insert: &Insert<'_>, schema: &Schema) -> Result<Vec<usize>> {
        let mut first_row = Vec::new();
        if let InsertSource::Values(parser) = &insert.source
            && (schema.is_assumed || parser.is_at_empty_row())
            && insert.columns.is_none()
        {
            parser.clone().row(&mut first_row)?;
            if first_row.is_empty() {
                return Ok(Vec::new());
            }
        }
        let assumed: Vec<Name<'_>>;
        let names = match &insert.columns {
            Some(names) => names,
            None if !schema.is_assumed => return Ok((0..schema.columns.len()).collect()),
            None => {
                let layout = self
                    .catalog
                    .layout(&schema.name, first_row.len())
                    .ok_or_else(|| {
                        Error::missing_table(&schema.name).adding(
                            "Load its CREATE TABLE first, or name the columns in the INSERT",
                        )
                    })?;
                assumed = layout.into_iter().map(Name::from).collect();
                &assumed
            }
        };
        let mut columns = Vec::with_capacity(names.len());
        for name in names {
            let open_table = schema.is_assumed.then_some(&*schema.name);
            let column = schema
                .column(name)
                .ok_or_else(|| Error::missing_column(open_table, name, "INSERT INTO"))?;
            if columns.contains(&column) {
                return Err(Error::rejected(format!("Column '{name}' specified twice")));
            }
            columns.push(column);
        }
        Ok(columns)
    }

    /// Whether the rows are not needed. They are still checked where that costs little.
    fn passes_over(&mut self, insert: &Insert<'_>, width: usize) -> Result<bool> {
        let table = self.database.require(&insert.table)?;
        let is_short = self.statement.text.len() < SHORT_STATEMENT;
        let is_worth_keeping = match insert.source {
            InsertSource::Select(_) => true,
            _ => is_short && table.len() < FEW_ROWS,
        };
        if self.catalog.uses(&insert.table) || is_worth_keeping && !table.is_skipped() {
            return Ok(false);
        }
        if let InsertSource::Values(parser) = &insert.source
            && (is_short || !self.statement.is_terminated)
        {
            check_rows(parser.clone(), width)?;
        }
        if !table.is_skipped() {
            self.database.require_mut(&insert.table)?.skip();
        }
        Ok(true)
    }

    fn on_duplicate<'a>(
        &self,
        insert: &mut Insert<'a>,
        width: usize,
    ) -> Result<Vec<Assignment<'a>>> {
        let mut assignments = match &insert.source {
            InsertSource::Values(parser) if parser.may_update_duplicates() => {
                check_rows(parser.clone(), width)?.1
            }
            _ => std::mem::take(&mut insert.on_duplicate),
        };
        if assignments.is_empty() {
            return Ok(assignments);
        }
        let mut query = self.query();
        let mut binder = Binder::new(&mut query, true);
        binder.enter(&mut only(&insert.table))?;
        let bound = bind_assignments(&mut binder, &mut assignments);
        let reads_select = matches!(insert.source, InsertSource::Select(_))
            && bound.as_ref().is_err_and(|error| {
                matches!(error.kind(), ErrorKind::MissingColumn { table: None, .. })
            });
        if reads_select || query.sources.len() > 1 {
            return Err(Error::unsupported(
                "Reading another table in ON DUPLICATE KEY UPDATE",
            ));
        }
        bound.map(|()| assignments)
    }

    fn insert_values<'s, 'a: 's>(
        &mut self,
        writer: &mut Writer<'s, 'a>,
        mut parser: Parser<'a>,
    ) -> Result<()> {
        let first_row = parser.clone();
        writer.values = Some(parser.clone());
        let mut position = Position {
            at: 0,
            place: self.place(),
            offset: self.statement.offset,
        };
        let mut cells = Vec::new();
        for number in 1.. {
            let (start, has_next) = parser.row(&mut cells)?;
            if cells.len() != writer.columns.len() {
                return check_rows(first_row, writer.columns.len()).map(drop);
            }
            if self.depth == 0 {
                position.advance(parser.text(), start);
            }
            writer.is_single_row = number == 1 && !has_next;
            if let Err(error) = self.write(
                writer,
                &mut cells,
                RowOrigin::at(position.place, position.offset),
            ) {
                // A server parses all the rows before it writes any.
                check_rows(first_row, writer.columns.len())?;
                return Err(match position.place == self.place() {
                    true => error,
                    false => {
                        error.adding(format_args!("The row is on line {}", position.place.line))
                    }
                });
            }
            if !has_next {
                break;
            }
        }
        parser.on_duplicate()?;
        parser.expect_end()
    }

    fn insert_selected(
        &mut self,
        writer: &mut Writer<'_, '_>,
        select: &mut Select<'_>,
        assigns: bool,
    ) -> Result<()> {
        let mut query = self.query();
        Binder::new(&mut query, assigns).select(select)?;
        check_width(select.items.len(), writer.columns.len(), 1)?;
        query.require_rows()?;
        query.order_by_covering_index(select);
        let rows = query.rows(select, None)?;
        self.outcome.matched = Some(rows.len() as u64);
        let origin = RowOrigin::at(self.place(), self.statement.offset);
        rows.into_iter().try_for_each(|row| {
            self.write(
                writer,
                &mut row.into_iter().map(Expr::Literal).collect(),
                origin,
            )
        })
    }

    fn write<'s, 'c: 's>(
        &mut self,
        writer: &mut Writer<'s, '_>,
        cells: &mut Vec<Expr<'c>>,
        origin: RowOrigin,
    ) -> Result<()> {
        let mut lacks_id = writer.counted_column.is_some();
        for (cell, &at) in cells.drain(..).zip(&writer.columns) {
            let (column, value) = (&writer.schema.columns[at], &mut writer.row[at]);
            *value = match cell {
                Expr::Literal(value) => value,
                Expr::Default => self.default_of(column),
                mut other => self.constant(&mut other)?,
            };
            if column.is_auto_increment && value.is_null() {
                continue;
            }
            if value.is_null() && !column.is_nullable && writer.is_single_row && !writer.ignores {
                return Err(Error::rejected(format!(
                    "Column '{}' cannot be null",
                    column.name
                )));
            }
            if let Some(loss) = column.coerce(value) {
                self.session.state.complain(|| {
                    format!("{} on line {}", loss.describe(column), origin.inserted.line)
                });
            }
            if column.is_auto_increment {
                lacks_id = value.to_integer() == 0 && !self.session.keeps_zero_ids;
            }
        }
        self.store(writer, lacks_id, origin)
    }

    fn default_of<'s>(&self, column: &'s Column) -> Value<'s> {
        if column.is_required() {
            self.session
                .state
                .complain(|| format!("Field '{}' doesn't have a default value", column.name));
        }
        if column.is_auto_increment {
            Value::Null
        } else {
            column.fallback()
        }
    }

    fn store(
        &mut self,
        writer: &mut Writer<'_, '_>,
        lacks_id: bool,
        origin: RowOrigin,
    ) -> Result<()> {
        let table = self.database.require_mut(&writer.schema.name)?;
        if let (true, Some(at)) = (lacks_id, writer.counted_column) {
            let count_rows = || match writer.values.clone() {
                Some(parser) => {
                    check_rows(parser, writer.columns.len()).map_or(0, |(rows, _)| rows)
                }
                None => 0,
            };
            writer.row[at] = Value::Unsigned(writer.counter.take(table, count_rows));
            let column = &writer.schema.columns[at];
            if let Some(loss) = column.coerce(&mut writer.row[at]) {
                return Err(Error::rejected(loss.describe(column)));
            }
        }
        let mut result = table.insert(&writer.row, origin);
        while let (Err(Refusal::Duplicate { slot, .. }), true) = (&result, writer.replaces) {
            table.delete(&mut writer.journal, *slot);
            result = table.insert(&writer.row, origin);
        }
        if let Some(at) = writer.counted_column {
            let id = u64::try_from(writer.row[at].to_integer()).ok();
            writer
                .counter
                .passed(id.filter(|_| result.is_ok()), lacks_id);
        }
        let is_written = match result {
            Err(Refusal::Duplicate { slot, .. }) if !writer.on_duplicate.is_empty() => {
                self.update_duplicate(writer, slot, origin.inserted)?
            }
            Err(Refusal::Duplicate { .. }) if writer.ignores => false,
            Err(refusal) => return Err(table.explain(&refusal)),
            Ok(_) => true,
        };
        writer.written += u64::from(is_written);
        Ok(())
    }

    fn update_duplicate(
        &mut self,
        writer: &mut Writer<'_, '_>,
        slot: u32,
        place: Place,
    ) -> Result<bool> {
        let mut query = self.query();
        Binder::new(&mut query, true).enter(&mut only(&writer.schema.name))?;
        query.sources[0].slot.set(Some(slot));
        query.inserted = writer.row.iter().cloned().map(Value::into_owned).collect();
        let forbids_null = writer.is_single_row && !writer.ignores;
        let changes = assign(
            &query,
            &self.session.state,
            &writer.on_duplicate,
            0,
            forbids_null,
        )?;
        let table = self.database.require_mut(&writer.schema.name)?;
        match table.update(&mut writer.journal, slot, &changes, place) {
            Err(Refusal::Duplicate { .. }) if writer.ignores => Ok(false),
            other => other.map_err(|refusal| table.explain(&refusal)),
        }
    }

    fn finish_insert(&mut self, writer: Writer<'_, '_>, result: Result<()>) -> Result<()> {
        let columns = writer.schema.columns.iter().enumerate();
        let mut left_out =
            columns.filter(|(at, column)| column.is_required() && !writer.columns.contains(at));
        if let Some((_, column)) = left_out.next() {
            self.default_of(column);
        }
        let Err(error) = result.and_then(|()| self.check_strictness(writer.ignores)) else {
            self.outcome.changed += writer.written;
            let last_id = &mut self.session.state.last_insert_id;
            *last_id = writer.counter.first_given.unwrap_or(*last_id);
            return Ok(());
        };
        self.database
            .require_mut(&writer.schema.name)?
            .undo(writer.journal);
        let is_duplicate = error.to_string().starts_with("Duplicate");
        Err(match writer.written {
            rows @ 1.. if writer.schema.is_myisam && is_duplicate => error.adding(format_args!(
                "The table is MyISAM, so a server would keep the {rows} earlier row(s)"
            )),
            _ => error,
        })
    }
}

/// A spot in a statement's text, with its line in the file.
struct Position {
    at: usize,
    place: Place,
    offset: u32,
}

impl Position {
    fn advance(&mut self, text: &str, to: usize) {
        let passed = &text.as_bytes()[self.at..to];
        self.offset = match memrchr(b'\n', passed) {
            Some(newline) => {
                let lines = memchr_iter(b'\n', &passed[..=newline]).count();
                self.place.line = self.place.line.saturating_add(lines as u32);
                (passed.len() - newline - 1) as u32
            }
            None => self.offset.saturating_add(passed.len() as u32),
        };
        self.at = to;
    }
}

fn only(table: &str) -> Selection<'static> {
    let relation = Relation::Table(table.to_owned().into());
    let join = Join {
        relation,
        alias: table.to_owned().into(),
        is_left: false,
        on: None,
        using: Vec::new(),
    };
    Selection {
        joins: vec![join],
        ..Selection::default()
    }
}

fn check_width(values: usize, columns: usize, row: u64) -> Result<()> {
    match values == columns {
        true => Ok(()),
        false => Err(Error::rejected(format!(
            "Column count doesn't match value count at row {row}"
        ))),
    }
}

/// Parses all of `VALUES` and what follows. Gives the number of rows, and the `ON DUPLICATE` clause.
fn check_rows(mut parser: Parser<'_>, width: usize) -> Result<(u64, Vec<Assignment<'_>>)> {
    let (mut cells, mut rows, mut widths) = (Vec::new(), 0, Ok(()));
    loop {
        let (_, has_next) = parser.row(&mut cells)?;
        rows += 1;
        widths = widths.and_then(|()| check_width(cells.len(), width, rows));
        if !has_next {
            break;
        }
    }
    let on_duplicate = parser.on_duplicate()?;
    parser.expect_end()?;
    widths.map(|()| (rows, on_duplicate))
}
