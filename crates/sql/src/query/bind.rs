//! Turns the names in a statement into the numbers of tables and columns.

use std::borrow::Cow;
use std::cell::{Cell, OnceCell};
use std::ops::Range;
use std::rc::Rc;

use super::{Query, Source, information};
use crate::error::{Error, Result};
use crate::limits;
use crate::storage::Table;
use crate::syntax::tree::{
    Among, ColumnName, Comparison, Expr, Item, Join, Name, Operator, Relation, Select, Selection,
};
use crate::syntax::wrong_width;
use crate::value::Value;

pub(crate) struct Binder<'q, 'd, 'a> {
    query: &'q mut Query<'d>,
    /// Innermost last.
    scopes: Vec<Scope<'a>>,
    /// Whether the statement changes variables as it goes.
    assigns: bool,
    /// The lowest table that has been read. Something that differs each time counts as below all.
    lowest_read: isize,
}

#[derive(Default)]
struct Scope<'a> {
    sources: Range<usize>,
    /// Columns of `USING`, which are not ambiguous.
    shared: Vec<Name<'a>>,
    aliases: Vec<(Name<'a>, Rc<Expr<'a>>)>,
    has_aggregate: bool,
}

impl<'q, 'd, 'a> Binder<'q, 'd, 'a> {
    pub fn new(query: &'q mut Query<'d>, assigns: bool) -> Self {
        Self {
            query,
            scopes: Vec::new(),
            assigns,
            lowest_read: isize::MAX,
        }
    }

    /// Binds the tables of `selection` and their conditions, and leaves them in scope.
    pub fn enter(&mut self, selection: &mut Selection<'a>) -> Result<()> {
        let tables = selection
            .joins
            .iter_mut()
            .map(|join| self.table(&mut join.relation));
        let tables = tables.collect::<Result<Vec<_>>>()?;
        let first = self.query.sources.len();
        if first + tables.len() > limits::JOINED_TABLES {
            return Err(Error::limit(
                limits::JOINED_TABLES,
                "tables in one statement",
            ));
        }
        for (join, table) in selection.joins.iter().zip(tables) {
            if self.query.sources[first..]
                .iter()
                .any(|other| other.alias == join.alias)
            {
                return Err(Error::rejected(format!(
                    "Not unique table/alias: '{}'",
                    join.alias
                )));
            }
            let alias = join.alias.to_string();
            self.query.sources.push(Source {
                table,
                alias,
                slot: Cell::new(None),
            });
        }
        selection.first_source = first;
        self.scopes.push(Scope {
            sources: first..self.query.sources.len(),
            shared: selection
                .joins
                .iter()
                .flat_map(|join| join.using.clone())
                .collect(),
            ..Scope::default()
        });
        for (source, join) in (first..).zip(&mut selection.joins) {
            self.join_condition(first, source, join)?;
        }
        selection
            .filter
            .iter_mut()
            .try_for_each(|filter| self.expression(filter, "WHERE"))
    }

    fn table(&mut self, relation: &mut Relation<'a>) -> Result<Cow<'d, Table>> {
        let Query {
            database, state, ..
        } = *self.query;
        match relation {
            Relation::Table(name) => database.require(name).map(Cow::Borrowed),
            Relation::Information(name) => {
                information::table(database, state, name).map(Cow::Owned)
            }
            Relation::Derived(select) => {
                let mut inner = Query::new(database, state);
                Binder::new(&mut inner, self.assigns).select(select)?;
                inner.require_rows()?;
                let names: Vec<&str> = select.columns().map(|(name, _)| &**name).collect();
                Table::from_rows(&names, inner.rows(select, None)?, Default::default())
                    .map(Cow::Owned)
            }
        }
    }

    fn join_condition(&mut self, first: usize, source: usize, join: &mut Join<'a>) -> Result<()> {
        if let Some(on) = &mut join.on {
            return self.expression(on, "ON");
        }
        let cell = |sources: Range<usize>, name: &str| {
            let found = self.query.cells_named(sources, None, name).next();
            let cell = found.map(|(source, column)| Expr::Cell { source, column });
            cell.ok_or_else(|| Error::missing_column(None, name, "FROM"))
        };
        let equalities = join.using.iter().map(|name| {
            let sides = vec![cell(first..source, name)?, cell(source..source + 1, name)?];
            Ok(Expr::Operation(Operator::Compare(Comparison::Equal), sides))
        });
        join.on = Some(Expr::Operation(
            Operator::And,
            equalities.collect::<Result<_>>()?,
        ));
        Ok(())
    }

    /// Binds a whole query. Its tables are out of scope afterwards.
    pub fn select(&mut self, select: &mut Select<'a>) -> Result<()> {
        self.enter(&mut select.selection)?;
        for item in std::mem::take(&mut select.items) {
            match item {
                Item::All(table) => self.expand(table.as_deref(), &mut select.items)?,
                Item::Named(name, mut expr) => {
                    Rc::get_mut(&mut expr)
                        .map_or(Ok(()), |expr| self.expression(expr, "SELECT"))?;
                    select.items.push(Item::Named(name, expr));
                }
            }
            if select.items.len() > limits::COLUMNS {
                return Err(Error::limit(limits::COLUMNS, "columns"));
            }
        }
        self.scope().aliases = select
            .columns()
            .map(|(name, expr)| (name.clone(), expr.clone()))
            .collect();
        select
            .group
            .iter_mut()
            .try_for_each(|key| self.key(key, "GROUP BY"))?;
        select
            .having
            .iter_mut()
            .try_for_each(|having| self.expression(having, "HAVING"))?;
        self.order(&mut select.selection)?;
        select.is_grouped = self.scope().has_aggregate || !select.group.is_empty();
        self.scopes.pop();
        for (_, next) in &mut select.unions {
            self.select(next)?;
            if next.items.len() != select.items.len() {
                return Err(Error::rejected(
                    "The used SELECT statements have a different number of columns",
                ));
            }
        }
        Ok(())
    }

    pub fn order(&mut self, selection: &mut Selection<'a>) -> Result<()> {
        selection
            .order
            .iter_mut()
            .try_for_each(|(key, _)| self.key(key, "ORDER BY"))
    }

    fn scope(&mut self) -> &mut Scope<'a> {
        if self.scopes.is_empty() {
            self.scopes.push(Scope::default());
        }
        let last = self.scopes.len() - 1;
        &mut self.scopes[last]
    }

    fn expand(&mut self, table: Option<&str>, items: &mut Vec<Item<'a>>) -> Result<()> {
        let Scope {
            sources, shared, ..
        } = self.scope();
        let (sources, shared, before) = (sources.clone(), shared.clone(), items.len());
        for source in sources.clone() {
            let Source {
                table: rows, alias, ..
            } = &self.query.sources[source];
            if table.is_some_and(|table| !table.eq_ignore_ascii_case(alias)) {
                continue;
            }
            let columns = rows.schema().columns.iter().enumerate();
            for (column, definition) in columns.filter(|(_, column)| !column.is_invisible) {
                let is_shared = || {
                    shared
                        .iter()
                        .any(|name| name.eq_ignore_ascii_case(&definition.name))
                };
                if table.is_some() || source == sources.start || !is_shared() {
                    let cell = Rc::new(Expr::Cell { source, column });
                    items.push(Item::Named(definition.name.clone().into(), cell));
                }
            }
        }
        match items.len() > before {
            true => Ok(()),
            false => Err(Error::rejected(format!(
                "Unknown table '{}'",
                table.unwrap_or("*")
            ))),
        }
    }

    /// A key of ORDER BY or GROUP BY, which can name an item of the select list or its position.
    fn key(&mut self, key: &mut Expr<'a>, clause: &str) -> Result<()> {
        let aliases = &self.scope().aliases;
        let item = match key {
            Expr::Literal(Value::Int(position)) => {
                let at = usize::try_from(*position)
                    .ok()
                    .and_then(|at| at.checked_sub(1));
                let missing = || Error::missing_column(None, &position.to_string(), clause);
                Some(at.and_then(|at| aliases.get(at)).ok_or_else(missing)?)
            }
            Expr::Column(column) if column.table.is_none() => aliases
                .iter()
                .find(|(name, _)| name.eq_ignore_ascii_case(&column.name)),
            _ => None,
        };
        match item {
            Some((_, item)) => *key = Expr::Alias(item.clone()),
            None => self.expression(key, clause)?,
        }
        Ok(())
    }

    pub fn expression(&mut self, expr: &mut Expr<'a>, clause: &str) -> Result<()> {
        match expr {
            Expr::Literal(_) | Expr::Cell { .. } | Expr::Alias(_) | Expr::Default => {}
            Expr::Column(column) => *expr = self.column(column, clause)?,
            Expr::Variable(_) if self.assigns => self.lowest_read = -1,
            Expr::Variable(_) => {}
            Expr::Assign(assignment) => {
                self.lowest_read = -1;
                self.expression(&mut assignment.1, clause)?;
            }
            Expr::Operation(Operator::Row, _) => return Err(wrong_width(1)),
            Expr::Operation(_, operands) => self.each(operands, clause)?,
            Expr::Function(call) => self.each(&mut call.1, clause)?,
            Expr::Aggregate(aggregate) => {
                let own = self.scope().sources.start as isize;
                self.scope().has_aggregate = true;
                self.lowest_read = self.lowest_read.min(own);
                self.expression(&mut aggregate.argument, clause)?;
            }
            Expr::Subquery(subquery) => {
                let is_fixed = self.is_fixed(|binder| binder.select(&mut subquery.select))?;
                subquery.cache = is_fixed.then(OnceCell::new);
                if !subquery.tests_existence && subquery.select.items.len() != 1 {
                    return Err(wrong_width(1));
                }
            }
            Expr::In(membership) => {
                self.each(&mut membership.needle, clause)?;
                let width = membership.needle.len();
                let is_fixed = self.is_fixed(|binder| match &mut membership.among {
                    Among::List(items) => binder.each(items, clause),
                    Among::Select(select) => {
                        binder.select(select)?;
                        if select.items.len() == width {
                            Ok(())
                        } else {
                            Err(wrong_width(width))
                        }
                    }
                })?;
                membership.cache = is_fixed.then(OnceCell::new);
            }
        }
        Ok(())
    }

    fn each(&mut self, exprs: &mut [Expr<'a>], clause: &str) -> Result<()> {
        exprs
            .iter_mut()
            .try_for_each(|expr| self.expression(expr, clause))
    }

    /// Whether what `bind` binds has one value for the whole statement.
    fn is_fixed(&mut self, bind: impl FnOnce(&mut Self) -> Result<()>) -> Result<bool> {
        let own = self.query.sources.len() as isize;
        let outer = std::mem::replace(&mut self.lowest_read, isize::MAX);
        bind(self)?;
        let is_fixed = self.lowest_read >= own;
        self.lowest_read = self.lowest_read.min(outer);
        Ok(is_fixed)
    }

    fn column(&mut self, column: &ColumnName<'a>, clause: &str) -> Result<Expr<'a>> {
        let (table, name) = (column.table.as_deref(), &*column.name);
        let is_named = |other: &Name<'_>| other.eq_ignore_ascii_case(name);
        for scope in self.scopes.iter().rev() {
            let mut cells = self.query.cells_named(scope.sources.clone(), table, name);
            if let Some((source, column)) = cells.next() {
                if cells.next().is_some() && !scope.shared.iter().any(is_named) {
                    return Err(Error::rejected(format!(
                        "Column '{name}' in {clause} is ambiguous"
                    )));
                }
                self.lowest_read = self.lowest_read.min(source as isize);
                return Ok(Expr::Cell { source, column });
            }
            if let Some((_, item)) = scope
                .aliases
                .iter()
                .find(|(alias, _)| table.is_none() && is_named(alias))
            {
                self.lowest_read = -1;
                return Ok(Expr::Alias(item.clone()));
            }
        }
        let in_scope = self
            .scopes
            .iter()
            .rev()
            .flat_map(|scope| &self.query.sources[scope.sources.clone()]);
        let named = in_scope
            .filter(|source| table.is_none_or(|table| table.eq_ignore_ascii_case(&source.alias)));
        let assumed = named
            .map(|source| source.table.schema())
            .find(|schema| schema.is_assumed);
        let spelled = table.map_or_else(|| name.to_owned(), |table| format!("{table}.{name}"));
        Err(Error::missing_column(
            assumed.map(|schema| &*schema.name),
            &spelled,
            clause,
        ))
    }
}

impl Query<'_> {
    fn cells_named(
        &self,
        sources: Range<usize>,
        table: Option<&str>,
        name: &str,
    ) -> impl Iterator<Item = (usize, usize)> {
        sources.filter_map(move |at| {
            let source = &self.sources[at];
            let is_meant = table.is_none_or(|table| table.eq_ignore_ascii_case(&source.alias));
            Some((at, is_meant.then(|| source.table.schema().column(name))??))
        })
    }
}
