//! Finds the rows that a statement acts on: nested loops, each narrowed by an index if it can be.

use std::ops::RangeInclusive;

use super::Query;
use crate::error::{Error, Result};
use crate::limits;
use crate::schema::Type;
use crate::storage::text_rank;
use crate::syntax::tree::{Comparison, Expr, Operator, Selection};
use crate::value::Value;

/// Up to this many rows are tested without looking for a better index.
const FEW: usize = 16;

/// Combinations of rows, one from each joined table.
pub(crate) struct Matches {
    first_source: usize,
    width: usize,
    len: usize,
    slots: Vec<Option<u32>>,
}

impl Matches {
    pub fn len(&self) -> usize {
        self.len
    }

    /// The matches at `positions`, in that order.
    pub fn picked(&self, positions: impl ExactSizeIterator<Item = usize>) -> Self {
        let len = positions.len();
        let slots = positions.flat_map(|at| &self.slots[at * self.width..][..self.width]);
        Self {
            len,
            slots: slots.copied().collect(),
            ..*self
        }
    }
}

/// The conditions that can be tested once one more table has a row.
#[derive(Default)]
struct Level<'e, 'a> {
    /// Those that decide whether a row joins.
    joining: Vec<&'e Expr<'a>>,
    /// For a LEFT JOIN, those that are tested afterwards, on its empty row too.
    afterwards: Option<Vec<&'e Expr<'a>>>,
}

type Slots<'q> = Box<dyn Iterator<Item = u32> + 'q>;

impl Query<'_> {
    /// Makes the rows of one match current. Past the last, no rows are.
    pub fn focus(&self, matches: &Matches, at: usize) {
        let sources = &self.sources[matches.first_source..][..matches.width];
        for (offset, source) in sources.iter().enumerate() {
            source.slot.set(
                matches
                    .slots
                    .get(at * matches.width + offset)
                    .copied()
                    .flatten(),
            );
        }
    }

    /// Up to `enough` matches of the joins and the WHERE clause, in key order.
    pub(super) fn find(&self, selection: &Selection<'_>, enough: usize) -> Result<Matches> {
        let mut found = Matches {
            first_source: selection.first_source,
            width: selection.joins.len(),
            len: 0,
            slots: Vec::new(),
        };
        if selection.joins.is_empty() {
            found.len = selection
                .filter
                .as_ref()
                .map_or(Ok(true), |filter| self.holds(filter))?
                .into();
        } else if enough > 0 {
            self.descend(&plan(selection), &mut found, enough)?;
        }
        Ok(found)
    }

    fn descend(&self, levels: &[Level<'_, '_>], found: &mut Matches, enough: usize) -> Result<()> {
        let [level, deeper @ ..] = levels else {
            if found.slots.len() > limits::RESULT_VALUES {
                return Err(Error::limit(limits::RESULT_VALUES, "rows in one result"));
            }
            let sources = &self.sources[found.first_source..][..found.width];
            found
                .slots
                .extend(sources.iter().map(|source| source.slot.get()));
            found.len += 1;
            return Ok(());
        };
        let source = found.first_source + found.width - levels.len();
        let afterwards = level.afterwards.as_deref().unwrap_or_default();
        let mut has_joined = false;
        for slot in self.candidates(source, &level.joining)? {
            self.sources[source].slot.set(Some(slot));
            if self.all_hold(&level.joining)? {
                has_joined = true;
                if self.all_hold(afterwards)? {
                    self.descend(deeper, found, enough)?;
                }
                if found.len >= enough {
                    return Ok(());
                }
            }
        }
        self.sources[source].slot.set(None);
        if !has_joined && level.afterwards.is_some() && self.all_hold(afterwards)? {
            self.descend(deeper, found, enough)?;
        }
        Ok(())
    }

    fn all_hold(&self, conditions: &[&Expr<'_>]) -> Result<bool> {
        for condition in conditions {
            if !self.holds(condition)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// In key order, a superset of the rows of `source` for which all `conditions` hold.
    fn candidates(&self, source: usize, conditions: &[&Expr<'_>]) -> Result<Vec<u32>> {
        let table = &self.sources[source].table;
        let narrowed = (table.len() > FEW).then(|| self.narrow(source, conditions.iter().copied()));
        let mut slots = match narrowed.transpose()?.flatten() {
            Some(mut slots) => {
                slots.sort_unstable();
                slots.dedup();
                slots
            }
            None => table.live_slots().collect(),
        };
        self.state.spend(slots.len())?;
        table.sort(&mut slots);
        Ok(slots)
    }

    /// The rows that the most selective of `conditions` leaves, if any can use an index.
    fn narrow<'q>(
        &'q self,
        source: usize,
        conditions: impl Iterator<Item = &'q Expr<'q>>,
    ) -> Result<Option<Vec<u32>>> {
        let mut searches = Vec::new();
        for condition in conditions {
            if let Some(mut search) = self.search(source, condition)? {
                let first: Vec<u32> = search.by_ref().take(FEW).collect();
                if first.len() < FEW {
                    return Ok(Some(first));
                }
                searches.push((first, search));
            }
        }
        // In step, so that a search with few rows ends before one with many has cost much.
        while !searches.is_empty() {
            self.state.spend(searches.len())?;
            for (found, search) in &mut searches {
                match search.next() {
                    Some(slot) => found.push(slot),
                    None => return Ok(Some(std::mem::take(found))),
                }
            }
        }
        Ok(None)
    }

    fn search<'q>(&'q self, source: usize, condition: &'q Expr<'q>) -> Result<Option<Slots<'q>>> {
        if let Expr::Operation(Operator::Or, branches) = condition {
            let mut slots = Vec::new();
            for branch in branches {
                match self.narrow(source, branch.conjuncts().iter())? {
                    Some(more) => slots.extend(more),
                    None => return Ok(None),
                }
            }
            return Ok(Some(Box::new(slots.into_iter())));
        }
        let table = &*self.sources[source].table;
        Ok(self.ranges(source, condition)?.map(|(column, ranges)| {
            Box::new(
                ranges
                    .into_iter()
                    .flat_map(move |ranks| table.search(column, ranks)),
            ) as Slots<'q>
        }))
    }

    /// A column of `source`, and the ranks in it outside which `condition` cannot hold.
    fn ranges(
        &self,
        source: usize,
        condition: &Expr<'_>,
    ) -> Result<Option<(usize, Vec<RangeInclusive<i64>>)>> {
        let own_column = |expr: &Expr<'_>| match *expr {
            Expr::Cell {
                source: table,
                column,
            } if table == source => Some(column),
            _ => None,
        };
        let is_known = |expr: &Expr<'_>| expr.sources() >> source == 0;
        let kind = |column: usize| &self.sources[source].table.schema().columns[column].kind;
        let bounds = |column, expr| Ok::<_, Error>(ranks(kind(column), &self.evaluate(expr)?));
        let is_ordered = |column| matches!(kind(column), Type::Integer { .. });
        match condition {
            Expr::Operation(Operator::Compare(comparison), sides) => {
                let (column, other, is_swapped) =
                    match (own_column(&sides[0]), own_column(&sides[1])) {
                        (Some(column), _) if is_known(&sides[1]) => (column, &sides[1], false),
                        (_, Some(column)) if is_known(&sides[0]) => (column, &sides[0], true),
                        _ => return Ok(None),
                    };
                let is_below =
                    matches!(comparison, Comparison::Less | Comparison::LessOrEqual) != is_swapped;
                let range = bounds(column, other)?.and_then(|equal| match comparison {
                    Comparison::Equal => Some(equal),
                    Comparison::NotEqual => None,
                    _ if !is_ordered(column) => None,
                    _ if is_below => Some(i64::MIN..=*equal.end()),
                    _ => Some(*equal.start()..=i64::MAX),
                });
                Ok(range.map(|range| (column, vec![range])))
            }
            Expr::Operation(Operator::Between, operands) if operands[1..].iter().all(is_known) => {
                let Some(column) = own_column(&operands[0]).filter(|&column| is_ordered(column))
                else {
                    return Ok(None);
                };
                let ends = bounds(column, &operands[1])?.zip(bounds(column, &operands[2])?);
                Ok(ends.map(|(low, high)| (column, vec![*low.start()..=*high.end()])))
            }
            Expr::In(membership) if membership.cache.is_some() => {
                let mut parts = membership.needle.iter().enumerate();
                let Some((at, column)) = parts.find_map(|(at, part)| Some((at, own_column(part)?)))
                else {
                    return Ok(None);
                };
                let members = self.members(membership)?;
                self.state
                    .spend(members.numbered.len() + members.others.len())?;
                let rows = members.numbered.iter().chain(&members.others);
                let ranges: Option<Vec<_>> =
                    rows.map(|row| ranks(kind(column), &row[at])).collect();
                Ok(ranges.map(|mut ranges| {
                    ranges.dedup();
                    (column, ranges)
                }))
            }
            _ => Ok(None),
        }
    }
}

/// The ranks that a value equal to `value` can have in a column of type `kind`.
fn ranks(kind: &Type, value: &Value<'_>) -> Option<RangeInclusive<i64>> {
    match (kind, value) {
        (Type::Integer { .. } | Type::Text { .. }, Value::Null) => {
            Some(RangeInclusive::new(i64::MAX, i64::MIN))
        }
        (Type::Text { .. }, Value::Text(_)) => Some(text_rank(value)..=text_rank(value)),
        (Type::Integer { .. }, _) if value.to_double().abs() < 1e15 => {
            Some(value.to_double().floor() as i64..=value.to_double().ceil() as i64)
        }
        _ => None,
    }
}

/// Gives each condition to the first table at which it can be tested.
fn plan<'e, 'a>(selection: &'e Selection<'a>) -> Vec<Level<'e, 'a>> {
    let conjuncts = |condition: &'e Option<Expr<'a>>| condition.iter().flat_map(Expr::conjuncts);
    let mut levels = Vec::new();
    let mut free: Vec<&Expr<'a>> = conjuncts(&selection.filter).collect();
    for join in &selection.joins {
        let mut level = Level::default();
        if join.is_left {
            level.joining.extend(conjuncts(&join.on));
            level.afterwards = Some(Vec::new());
        } else {
            free.extend(conjuncts(&join.on));
        }
        levels.push(level);
    }
    for condition in free {
        let own_sources = condition.sources() >> selection.first_source;
        let last = (own_sources.checked_ilog2().unwrap_or(0) as usize).min(levels.len() - 1);
        let level = &mut levels[last];
        level
            .afterwards
            .as_mut()
            .unwrap_or(&mut level.joining)
            .push(condition);
    }
    levels
}
