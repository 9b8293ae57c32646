//! From matching rows to a result: groups, order, repeats and limits.

use std::cmp::Ordering;
use std::rc::Rc;

use super::arithmetic::calculate;
use super::{Matches, Query};
use crate::error::{Error, Result};
use crate::limits;
use crate::schema::Key;
use crate::syntax::tree::{Aggregate, Arithmetic, Expr, Rows, Select, Selection, Summary};
use crate::value::Value;

impl Query<'_> {
    /// The rows that an UPDATE or a DELETE acts on, in order.
    pub fn matches(&self, selection: &Selection<'_>) -> Result<Matches> {
        let limit = selection.limit.unwrap_or(usize::MAX);
        if selection.order.is_empty() {
            return self.find(selection, limit);
        }
        let found = self.find(selection, usize::MAX)?;
        let mut positions: Vec<usize> = (0..found.len()).collect();
        self.sort(&mut positions, selection, |&at| self.focus(&found, at))?;
        Ok(found.picked(positions.into_iter().take(limit)))
    }

    /// Orders a bound query as a server reads it when one index has every column that it needs.
    /// In `INSERT … SELECT` that decides which row gets which id.
    pub fn order_by_covering_index(&self, select: &mut Select<'_>) {
        let selection = &select.selection;
        if selection.joins.len() != 1 || !selection.order.is_empty() || select.is_grouped {
            return;
        }
        let (source, mut read, mut filtered) = (selection.first_source, Vec::new(), Vec::new());
        select.each_expression(&mut |expr| expr.add_columns(source, &mut read));
        selection
            .filter
            .iter()
            .for_each(|filter| filter.add_columns(source, &mut filtered));
        let schema = self.sources[source].table.schema();
        // InnoDB's indexes hold the primary key too.
        let carried = if schema.is_myisam {
            &[]
        } else {
            schema.identity()
        };
        let covers = |key: &&Key| {
            key.columns != schema.identity()
                && read
                    .iter()
                    .all(|column| key.columns.contains(column) || carried.contains(column))
        };
        let searches_primary = schema
            .identity()
            .first()
            .is_some_and(|first| filtered.contains(first));
        let shortest = schema
            .keys
            .iter()
            .filter(covers)
            .min_by_key(|key| key.columns.len());
        if let Some(key) = shortest.filter(|_| !searches_primary) {
            let keys = key
                .columns
                .iter()
                .map(|&column| (Expr::Cell { source, column }, false));
            select.selection.order = keys.collect();
        }
    }

    /// The result of a query. Rows after the first `enough` may be left out.
    pub fn rows(&self, select: &Select<'_>, enough: Option<usize>) -> Result<Rows> {
        let outer_group = self.group.take();
        let rows = self.own_rows(select, enough.filter(|_| select.unions.is_empty()));
        self.group.replace(outer_group);
        let mut rows = rows?;
        let last_distinct = select
            .unions
            .iter()
            .rposition(|(keeps_repeats, _)| !keeps_repeats);
        for (at, (_, next)) in select.unions.iter().enumerate() {
            rows.extend(self.rows(next, None)?);
            check_size(rows.len(), select)?;
            if last_distinct == Some(at) {
                rows = distinct(rows);
            }
        }
        Ok(rows)
    }

    fn own_rows(&self, select: &Select<'_>, enough: Option<usize>) -> Result<Rows> {
        let selection = &select.selection;
        let wanted = selection
            .limit
            .into_iter()
            .chain(enough)
            .min()
            .unwrap_or(usize::MAX);
        let end = wanted.saturating_add(selection.skip);
        let is_plain = !select.is_grouped
            && !select.is_distinct
            && select.having.is_none()
            && selection.order.is_empty();
        let found = self.find(selection, if is_plain { end } else { usize::MAX })?;

        let groups = select
            .is_grouped
            .then(|| self.groups(&found, &select.group))
            .transpose()?;
        let focus = |&at: &usize| match &groups {
            Some(groups) => {
                self.focus(&groups[at], 0);
                self.group.replace(Some(groups[at].clone()));
            }
            None => self.focus(&found, at),
        };
        let mut positions = Vec::new();
        for at in 0..groups.as_ref().map_or(found.len(), Vec::len) {
            focus(&at);
            if select
                .having
                .as_ref()
                .map_or(Ok(true), |having| self.holds(having))?
            {
                positions.push(at);
            }
        }
        self.sort(&mut positions, selection, focus)?;
        if !select.is_distinct {
            positions.truncate(end);
            positions.drain(..selection.skip.min(positions.len()));
        }
        check_size(positions.len(), select)?;
        let rows = positions.iter().map(|at| {
            focus(at);
            self.values(select.columns().map(|(_, expr)| &**expr))
        });
        let rows = rows.collect::<Result<Rows>>()?;
        Ok(match select.is_distinct {
            true => distinct(rows)
                .into_iter()
                .take(end)
                .skip(selection.skip)
                .collect(),
            false => rows,
        })
    }

    /// Orders `positions` by the keys that are found after `focus` on each.
    fn sort(
        &self,
        positions: &mut Vec<usize>,
        selection: &Selection<'_>,
        focus: impl Fn(&usize),
    ) -> Result<()> {
        if selection.order.is_empty() {
            return Ok(());
        }
        let mut keyed = self.keyed(
            positions.drain(..),
            selection.order.iter().map(|(key, _)| key),
            focus,
        )?;
        keyed.sort_by(|(left, _), (right, _)| {
            let mut orders =
                left.iter()
                    .zip(right)
                    .zip(&selection.order)
                    .map(|((left, right), key)| {
                        if key.1 {
                            right.order(left)
                        } else {
                            left.order(right)
                        }
                    });
            orders
                .find(|order| order.is_ne())
                .unwrap_or(Ordering::Equal)
        });
        positions.extend(keyed.into_iter().map(|(_, at)| at));
        Ok(())
    }

    fn keyed<'e, 'a: 'e>(
        &self,
        positions: impl ExactSizeIterator<Item = usize>,
        keys: impl ExactSizeIterator<Item = &'e Expr<'a>> + Clone,
        focus: impl Fn(&usize),
    ) -> Result<Vec<(Vec<Value<'static>>, usize)>> {
        if positions.len().saturating_mul(keys.len() + 1) > limits::RESULT_VALUES {
            return Err(too_many_values());
        }
        let keyed = positions.map(|at| {
            focus(&at);
            Ok((self.values(keys.clone())?, at))
        });
        keyed.collect()
    }

    /// With no keys there is one group, even of no rows.
    fn groups(&self, found: &Matches, keys: &[Expr<'_>]) -> Result<Vec<Rc<Matches>>> {
        if keys.is_empty() {
            return Ok(vec![Rc::new(found.picked(0..found.len()))]);
        }
        let mut keyed = self.keyed(0..found.len(), keys.iter(), |&at| self.focus(found, at))?;
        keyed.sort_by(|left, right| row_order(&left.0, &right.0));
        let groups = keyed.chunk_by(|left, right| row_order(&left.0, &right.0).is_eq());
        Ok(groups
            .map(|group| Rc::new(found.picked(group.iter().map(|row| row.1))))
            .collect())
    }

    pub(super) fn summarise(&self, aggregate: &Aggregate<'_>) -> Result<Value<'static>> {
        let group = self
            .group
            .take()
            .ok_or_else(|| Error::rejected("Invalid use of group function"))?;
        let values = (0..group.len()).map(|at| {
            self.focus(&group, at);
            self.evaluate(&aggregate.argument).map(Value::into_owned)
        });
        let mut values = values.collect::<Result<Vec<_>>>()?;
        self.focus(&group, 0);
        self.group.replace(Some(group));
        values.retain(|value| !value.is_null());
        if aggregate.is_distinct {
            values.sort_by(Value::order);
            values.dedup_by(|left, right| left.order(right).is_eq());
        }
        let count = Value::Int(values.len() as i64);
        let sum = || {
            let zero = crate::number::Decimal::value(0, 0);
            values
                .iter()
                .try_fold(zero, |sum, value| calculate(Arithmetic::Add, &sum, value))
        };
        match aggregate.kind {
            Summary::Count => Ok(count),
            _ if values.is_empty() => Ok(Value::Null),
            Summary::Min => Ok(values.into_iter().min_by(Value::order).unwrap_or_default()),
            Summary::Max => Ok(values
                .into_iter()
                .rev()
                .max_by(Value::order)
                .unwrap_or_default()),
            Summary::Sum => sum(),
            Summary::Average => calculate(Arithmetic::Divide, &sum()?, &count),
        }
    }
}

fn too_many_values() -> Error {
    Error::limit(limits::RESULT_VALUES, "values in one result")
}

fn check_size(rows: usize, select: &Select<'_>) -> Result<()> {
    // A row costs about as much as one more value.
    match rows.saturating_mul(select.items.len() + 1) <= limits::RESULT_VALUES {
        true => Ok(()),
        false => Err(too_many_values()),
    }
}

fn row_order(left: &[Value<'_>], right: &[Value<'_>]) -> Ordering {
    let mut orders = left
        .iter()
        .zip(right)
        .map(|(left, right)| left.order(right));
    orders
        .find(|order| order.is_ne())
        .unwrap_or(Ordering::Equal)
}

/// The first of each set of equal rows, in the order they came.
fn distinct(rows: Rows) -> Rows {
    let mut numbered: Vec<_> = rows.into_iter().enumerate().collect();
    numbered.sort_by(|left, right| row_order(&left.1, &right.1));
    numbered.dedup_by(|left, right| row_order(&left.1, &right.1).is_eq());
    numbered.sort_unstable_by_key(|row| row.0);
    numbered.into_iter().map(|row| row.1).collect()
}
