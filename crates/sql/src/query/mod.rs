//! Reads tables: binds names, finds matching rows and evaluates expressions.

mod arithmetic;
mod bind;
mod evaluate;
mod functions;
mod information;
mod join;
mod select;
mod state;

use std::borrow::Cow;
use std::cell::{Cell, RefCell};
use std::rc::Rc;

pub(crate) use bind::Binder;
pub(crate) use join::Matches;
pub(crate) use state::State;

use crate::error::{Error, Result};
use crate::storage::{Database, Table};
use crate::syntax::tree::Expr;
use crate::value::Value;

/// The tables that one statement reads, and the row of each that is being looked at.
pub(crate) struct Query<'d> {
    database: &'d Database,
    state: &'d State,
    pub sources: Vec<Source<'d>>,
    /// Columns of the first table that the statement has already set in the current row.
    pub assigned: RefCell<Vec<(usize, Value<'static>)>>,
    /// The row that `VALUES(column)` reads.
    pub inserted: Vec<Value<'static>>,
    /// The rows that `COUNT` and its kin summarise.
    group: RefCell<Option<Rc<Matches>>>,
}

pub(crate) struct Source<'d> {
    /// Owned when it is the result of a subquery.
    pub table: Cow<'d, Table>,
    pub alias: String,
    /// `None` on the empty side of a LEFT JOIN.
    pub slot: Cell<Option<u32>>,
}

impl<'d> Query<'d> {
    pub fn new(database: &'d Database, state: &'d State) -> Self {
        Self {
            database,
            state,
            sources: Vec::new(),
            assigned: RefCell::default(),
            inserted: Vec::new(),
            group: RefCell::default(),
        }
    }

    /// Fails if any table that was bound lacks its rows.
    pub fn require_rows(&self) -> Result<()> {
        match self.sources.iter().find(|source| source.table.is_skipped()) {
            Some(source) => Err(Error::needs_rows(&source.table.schema().name)),
            None => Ok(()),
        }
    }

    /// The value of an expression that stands alone.
    pub fn constant(mut self, expr: &mut Expr<'_>) -> Result<Value<'static>> {
        Binder::new(&mut self, true).expression(expr, "VALUES")?;
        self.require_rows()?;
        self.evaluate(expr).map(Value::into_owned)
    }
}
