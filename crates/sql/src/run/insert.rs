//! INSERT and REPLACE. Rows of `VALUES` go from the text into the table one at a time.

use super::change::bind_assignments;
use super::position::Position;
use super::writer::Writer;
use super::{Run, Verb};
use crate::error::{Error, ErrorKind, Result};
use crate::query::Binder;
use crate::schema::Schema;
use crate::storage::RowOrigin;
use crate::syntax::tree::{Expr, Join, Name, Relation, Rows, Select, Selection};
use crate::syntax::{Assignment, Insert, InsertSource, Parser};

/// A table that is not in use keeps its rows while it has fewer than this, and while they come in
/// statements shorter than this. Update files make such tables to join with.
const FEW_ROWS: usize = 500;
const SHORT_STATEMENT: usize = 16 << 10;

impl Run<'_> {
    pub(super) fn insert(&mut self, mut insert: Insert<'_>, assigns: bool) -> Result<()> {
        self.target(Verb::Insert, &insert.table);
        let schema = self.database.require(&insert.table)?.shared_schema();
        let columns = self.given_columns(&insert, &schema)?;
        if self.passes_over(&insert, columns.len())? {
            return Ok(());
        }
        let on_duplicate = self.on_duplicate(&mut insert, columns.len())?;
        let mut writer = Writer::new(
            self.database.require(&insert.table)?,
            &insert,
            columns,
            on_duplicate,
        );
        let origin = RowOrigin::at(self.place(), self.statement.offset);
        let result = match insert.source {
            InsertSource::Values(parser) => self.insert_values(&mut writer, parser, origin),
            InsertSource::Row(cells) => {
                writer.is_single_row = true;
                writer.write(self, cells.into_iter(), origin)
            }
            InsertSource::Select(mut select) => self
                .selected_rows(&mut select, writer.width(), assigns)
                .and_then(|rows| {
                    rows.into_iter().try_for_each(|row| {
                        writer.write(self, row.into_iter().map(Expr::Literal), origin)
                    })
                }),
        };
        writer.finish(self, result)
    }

    fn given_columns(&self, insert: &Insert<'_>, schema: &Schema) -> Result<Vec<usize>> {
        let mut first_row = 0;
        if let InsertSource::Values(parser) = &insert.source
            && (schema.is_assumed || parser.is_at_empty_row())
            && insert.columns.is_none()
        {
            first_row = parser.clone().skip_row()?.0;
            if first_row == 0 {
                return Ok(Vec::new());
            }
        }
        let assumed: Vec<Name<'_>>;
        let names = match &insert.columns {
            Some(names) => names,
            None if !schema.is_assumed => {
                let columns = 0..schema.columns.len();
                return Ok(columns
                    .filter(|&at| !schema.columns[at].is_invisible)
                    .collect());
            }
            None => {
                let layout = self
                    .catalog
                    .layout(&schema.name, first_row)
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

    fn insert_values<'a>(
        &mut self,
        writer: &mut Writer<'a>,
        mut parser: Parser<'a>,
        origin: RowOrigin,
    ) -> Result<()> {
        if self.depth == 0 && writer.write_in_bulk(self, &parser, origin) {
            return Ok(());
        }
        let (first_row, width) = (parser.clone(), writer.width());
        writer.values = Some(parser.clone());
        let mut position = Position::new(origin);
        for number in 1u64.. {
            let (start, is_empty) = parser.open_row()?;
            if self.depth == 0 {
                position.advance(parser.text(), start);
            }
            let origin = position.origin();
            let written = writer
                .read_row(self, &mut parser, is_empty, origin)
                .and_then(|()| {
                    let has_next = parser.close_row();
                    writer.is_single_row = number == 1 && !has_next;
                    writer.store(self, origin).map(|()| has_next)
                });
            match written {
                Ok(true) => {}
                Ok(false) => break,
                Err(error) => {
                    // A server parses all the rows before it writes any.
                    check_rows(first_row, width)?;
                    return Err(match position.place == self.place() {
                        true => error,
                        false => {
                            error.adding(format_args!("The row is on line {}", position.place.line))
                        }
                    });
                }
            }
        }
        parser.on_duplicate()?;
        parser.expect_end()
    }

    fn selected_rows(
        &mut self,
        select: &mut Select<'_>,
        width: usize,
        assigns: bool,
    ) -> Result<Rows> {
        let mut query = self.query();
        Binder::new(&mut query, assigns).select(select)?;
        check_width(select.items.len(), width, 1)?;
        query.require_rows()?;
        query.order_by_covering_index(select);
        let rows = query.rows(select, None)?;
        self.outcome.matched = Some(rows.len() as u64);
        Ok(rows)
    }
}

pub(super) fn only(table: &str) -> Selection<'static> {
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

pub(super) fn check_width(values: usize, columns: usize, row: u64) -> Result<()> {
    match values == columns {
        true => Ok(()),
        false => Err(Error::rejected(format!(
            "Column count doesn't match value count at row {row}"
        ))),
    }
}

/// Parses all of `VALUES` and what follows. Gives the number of rows, and the `ON DUPLICATE` clause.
pub(super) fn check_rows(
    mut parser: Parser<'_>,
    width: usize,
) -> Result<(u64, Vec<Assignment<'_>>)> {
    let (mut rows, mut widths) = (0, Ok(()));
    loop {
        let (cells, has_next) = parser.skip_row()?;
        rows += 1;
        widths = widths.and_then(|()| check_width(cells, width, rows));
        if !has_next {
            break;
        }
    }
    let on_duplicate = parser.on_duplicate()?;
    parser.expect_end()?;
    widths.map(|()| (rows, on_duplicate))
}
