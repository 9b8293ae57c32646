//! Writes the rows of one INSERT or REPLACE into its table.

use std::sync::Arc;

use super::Run;
use super::bulk::Bulk;
use super::change::assign;
use super::counter::Counter;
use super::insert::{check_rows, check_width, only};
use crate::coerce::Loss;
use crate::error::{Error, Result};
use crate::query::{Binder, State};
use crate::schema::{Column, Schema};
use crate::storage::{Field, Journal, NewRow, Place, Refusal, RowOrigin, Table};
use crate::syntax::tree::Expr;
use crate::syntax::{Assignment, Insert, Parser};
use crate::value::Value;

pub(super) struct Writer<'a> {
    schema: Arc<Schema>,
    /// The column that each value goes to.
    columns: Vec<(usize, Field)>,
    row: NewRow,
    /// Whether the row is to be numbered whatever it holds: it was given NULL, or nothing.
    lacks_id: bool,
    /// A column of the row that was given NULL and cannot hold it.
    misplaced_null: Option<usize>,
    replaces: bool,
    ignores: bool,
    pub is_single_row: bool,
    on_duplicate: Vec<Assignment<'a>>,
    journal: Journal,
    counter: Counter,
    /// The AUTO_INCREMENT column, and whether the statement gives it values.
    counted: Option<(usize, bool)>,
    /// The rows of `VALUES`, should they need counting.
    pub values: Option<Parser<'a>>,
    written: u64,
}

impl<'a> Writer<'a> {
    pub fn new(
        table: &Table,
        insert: &Insert<'_>,
        columns: Vec<usize>,
        on_duplicate: Vec<Assignment<'a>>,
    ) -> Self {
        let row = table.new_row(&columns);
        Self {
            schema: table.shared_schema(),
            counted: table
                .schema()
                .auto_increment()
                .map(|at| (at, columns.contains(&at))),
            columns: columns
                .into_iter()
                .map(|at| (at, row.field(at).clone()))
                .collect(),
            row,
            lacks_id: false,
            misplaced_null: None,
            replaces: insert.replaces,
            ignores: insert.ignores,
            is_single_row: false,
            on_duplicate,
            journal: table.journal(),
            counter: Counter::default(),
            values: None,
            written: 0,
        }
    }

    pub fn width(&self) -> usize {
        self.columns.len()
    }

    /// Writes one row from as many cells as there are columns.
    pub fn write<'c>(
        &mut self,
        run: &mut Run<'_>,
        cells: impl Iterator<Item = Expr<'c>>,
        origin: RowOrigin,
    ) -> Result<()> {
        for (position, cell) in cells.enumerate() {
            self.set(run, self.columns[position].0, cell, origin)?;
        }
        self.store(run, origin)
    }

    /// Writes all of `VALUES` the quick way if it can, and tells whether it did.
    pub fn write_in_bulk(
        &mut self,
        run: &mut Run<'_>,
        parser: &Parser<'_>,
        origin: RowOrigin,
    ) -> bool {
        let bulk = Bulk {
            columns: &Vec::from_iter(self.columns.iter().map(|column| column.0)),
            keeps_zero_ids: run.session.keeps_zero_ids,
        };
        let table = run.database.table_mut(&self.schema.name);
        let written = table.and_then(|table| bulk.insert(table, parser, origin));
        self.written += written.unwrap_or(0);
        written.is_some()
    }

    /// Fills the row from the cells of `VALUES` that `parser` has just opened.
    // A browser swaps in optimised code only between calls, and the caller runs for a whole statement.
    #[inline(never)]
    pub fn read_row(
        &mut self,
        run: &Run<'_>,
        parser: &mut Parser<'_>,
        is_empty: bool,
        origin: RowOrigin,
    ) -> Result<()> {
        let (mut cells, mut is_over) = (0, is_empty);
        while let (false, Some((at, field))) = (is_over, self.columns.get(cells)) {
            if let Some((number, is_last)) = parser.integer_cell(&field.plain_integers) {
                self.row.set_plain(field, number);
                is_over = is_last;
            } else {
                let (cell, is_last) = parser.cell()?;
                self.set(run, *at, cell, origin)?;
                is_over = is_last;
            }
            cells += 1;
        }
        check_width(cells + usize::from(!is_over), self.columns.len(), 1)
    }

    fn set(&mut self, run: &Run<'_>, at: usize, cell: Expr<'_>, origin: RowOrigin) -> Result<()> {
        let (column, state) = (&self.schema.columns[at], &run.session.state);
        let mut value = match cell {
            Expr::Literal(value) => value,
            Expr::Default => default_of(column, state),
            mut other => run.constant(&mut other)?,
        };
        if column.is_auto_increment && value.is_null() {
            self.lacks_id = true;
            return Ok(());
        }
        if let Some(loss) = column.coerce(&mut value) {
            if loss == Loss::Null {
                self.misplaced_null.get_or_insert(at);
            }
            state
                .complain(|| format!("{} on line {}", loss.describe(column), origin.inserted.line));
        }
        self.row.set(at, &value);
        Ok(())
    }

    /// Puts the row that has been filled into the table.
    pub fn store(&mut self, run: &mut Run<'_>, origin: RowOrigin) -> Result<()> {
        if let Some(at) = self.misplaced_null.take().filter(|_| self.forbids_null()) {
            return Err(Error::rejected(
                Loss::Null.describe(&self.schema.columns[at]),
            ));
        }
        let table = run.database.require_mut(&self.schema.name)?;
        let is_numbered = self.number(table, run.session.keeps_zero_ids)?;
        let mut result = table.insert(&self.row, origin);
        while let (Err(Refusal::Duplicate { slot, .. }), true) = (&result, self.replaces) {
            table.delete(&mut self.journal, *slot);
            result = table.insert(&self.row, origin);
        }
        if let Some((at, _)) = self.counted {
            let id = u64::try_from(self.row.get(at).to_integer()).ok();
            self.counter
                .passed(id.filter(|_| result.is_ok()), is_numbered);
        }
        self.written += u64::from(match result {
            Err(Refusal::Duplicate { slot, .. }) if !self.on_duplicate.is_empty() => {
                self.update_duplicate(run, slot, origin.inserted)?
            }
            Err(Refusal::Duplicate { .. }) if self.ignores => false,
            Err(refusal) => return Err(table.explain(&refusal)),
            Ok(_) => true,
        });
        self.row.start_next();
        Ok(())
    }

    /// Even without strict mode, a lone row may not put NULL where it cannot be.
    fn forbids_null(&self) -> bool {
        self.is_single_row && !self.ignores
    }

    /// Gives the row an id if it needs one, and tells whether it did.
    fn number(&mut self, table: &mut Table, keeps_zero_ids: bool) -> Result<bool> {
        let lacks_id = std::mem::take(&mut self.lacks_id);
        let needs_id = |&(at, is_given): &(usize, bool)| {
            lacks_id || !is_given || !keeps_zero_ids && self.row.get(at).to_integer() == 0
        };
        let Some((at, _)) = self.counted.filter(needs_id) else {
            return Ok(false);
        };
        let count_rows = || {
            let rows = self
                .values
                .clone()
                .and_then(|parser| check_rows(parser, self.columns.len()).ok());
            rows.map_or(0, |(rows, _)| rows)
        };
        let (column, mut id) = (
            &self.schema.columns[at],
            Value::Unsigned(self.counter.take(table, count_rows)),
        );
        if let Some(loss) = column.coerce(&mut id) {
            return Err(Error::rejected(loss.describe(column)));
        }
        self.row.set(at, &id);
        Ok(true)
    }

    fn update_duplicate(&mut self, run: &mut Run<'_>, slot: u32, place: Place) -> Result<bool> {
        let mut query = run.query();
        Binder::new(&mut query, true).enter(&mut only(&self.schema.name))?;
        query.sources[0].slot.set(Some(slot));
        query.inserted = (0..self.schema.columns.len())
            .map(|at| self.row.get(at).into_owned())
            .collect();
        let changes = assign(
            &query,
            &run.session.state,
            &self.on_duplicate,
            0,
            self.forbids_null(),
        )?;
        let table = run.database.require_mut(&self.schema.name)?;
        match table.update(&mut self.journal, slot, &changes, place) {
            Err(Refusal::Duplicate { .. }) if self.ignores => Ok(false),
            other => other.map_err(|refusal| table.explain(&refusal)),
        }
    }

    /// Keeps the rows or, after an error, takes them all back.
    pub fn finish(self, run: &mut Run<'_>, result: Result<()>) -> Result<()> {
        let is_given = |at: usize| self.columns.iter().any(|column| column.0 == at);
        let mut columns = self.schema.columns.iter().enumerate();
        if let Some((_, left_out)) =
            columns.find(|(at, column)| column.is_required() && !is_given(*at))
        {
            default_of(left_out, &run.session.state);
        }
        let Err(error) = result.and_then(|()| run.check_strictness(self.ignores)) else {
            run.outcome.changed += self.written;
            let last_id = &mut run.session.state.last_insert_id;
            *last_id = self.counter.first_given.unwrap_or(*last_id);
            return Ok(());
        };
        run.database
            .require_mut(&self.schema.name)?
            .undo(self.journal);
        let is_duplicate = error.to_string().starts_with("Duplicate");
        Err(match self.written {
            rows @ 1.. if self.schema.is_myisam && is_duplicate => error.adding(format_args!(
                "The table is MyISAM, so a server would keep the {rows} earlier row(s)"
            )),
            _ => error,
        })
    }
}

fn default_of<'c>(column: &'c Column, state: &State) -> Value<'c> {
    if column.is_required() {
        state.complain(|| format!("Field '{}' doesn't have a default value", column.name));
    }
    if column.is_auto_increment {
        Value::Null
    } else {
        column.fallback()
    }
}
