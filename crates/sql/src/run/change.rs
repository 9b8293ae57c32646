//! UPDATE and DELETE. All rows are found and all values worked out before any row is written.

use std::borrow::Cow;
use std::collections::HashSet;

use super::{Run, Verb};
use crate::coerce::Loss;
use crate::error::{Error, Result};
use crate::query::{Binder, Matches, Query, Source, State};
use crate::storage::{Journal, Refusal};
use crate::syntax::tree::{Expr, Relation, Selection};
use crate::syntax::{Assignment, Delete, Update};
use crate::value::Value;

type Changes = Vec<(usize, Value<'static>)>;

/// What is to be done to one table.
struct Plan {
    table: String,
    /// No changes stands for a deletion.
    rows: Vec<(u32, Option<Changes>)>,
}

impl Run<'_> {
    pub(super) fn update(&mut self, mut update: Update<'_>, assigns: bool) -> Result<()> {
        self.sole_target(Verb::Update, &update.selection);
        let mut query = self.query();
        let mut binder = Binder::new(&mut query, assigns);
        binder.enter(&mut update.selection)?;
        bind_assignments(&mut binder, &mut update.assignments)?;
        binder.order(&mut update.selection)?;
        let mut targets: Vec<usize> = update
            .assignments
            .iter()
            .map(|assignment| target(assignment).0)
            .collect();
        targets.sort_unstable();
        targets.dedup();
        let state = &self.session.state;
        let change = |source| assign(&query, state, &update.assignments, source, false).map(Some);
        let (tables, plans) = (
            names(&query, &targets)?,
            plan(&query, &update.selection, &targets, change),
        );
        self.joined_targets(Verb::Update, &update.selection, &tables);
        self.carry_out(plans?, update.ignores)
    }

    pub(super) fn delete(&mut self, mut delete: Delete<'_>, assigns: bool) -> Result<()> {
        self.sole_target(Verb::Delete, &delete.selection);
        let mut query = self.query();
        let mut binder = Binder::new(&mut query, assigns);
        binder.enter(&mut delete.selection)?;
        binder.order(&mut delete.selection)?;
        let targets = delete.targets.iter().map(|alias| {
            let found = delete
                .selection
                .joins
                .iter()
                .position(|join| join.alias.eq_ignore_ascii_case(alias));
            found.ok_or_else(|| Error::rejected(format!("Unknown table '{alias}' in MULTI DELETE")))
        });
        let targets = targets.collect::<Result<Vec<_>>>()?;
        let (tables, plans) = (
            names(&query, &targets)?,
            plan(&query, &delete.selection, &targets, |_| Ok(None)),
        );
        self.joined_targets(Verb::Delete, &delete.selection, &tables);
        // Strict mode lets a DELETE compare text with numbers.
        self.carry_out(plans?, true)
    }

    /// Without a join the target is known even if the rest does not bind.
    fn sole_target(&mut self, verb: Verb, selection: &Selection<'_>) {
        if let [only] = &selection.joins[..]
            && let Relation::Table(table) = &only.relation
        {
            self.target(verb, table);
        }
    }

    fn joined_targets(&mut self, verb: Verb, selection: &Selection<'_>, tables: &[String]) {
        if selection.joins.len() > 1 {
            tables.iter().for_each(|table| self.target(verb, table));
        }
    }

    fn carry_out(&mut self, plans: Vec<Plan>, ignores: bool) -> Result<()> {
        self.check_strictness(ignores)?;
        let mut journals = Vec::new();
        let mut changed = 0;
        let result = plans
            .iter()
            .filter(|plan| !plan.rows.is_empty())
            .try_for_each(|plan| {
                let mut journal = self.database.require(&plan.table)?.journal();
                let result = self.write_plan(plan, &mut journal, ignores);
                journals.push((&plan.table, journal));
                result.map(|rows| changed += rows)
            });
        if result.is_err() {
            for (table, journal) in journals.into_iter().rev() {
                self.database.require_mut(table)?.undo(journal);
            }
            return result;
        }
        self.outcome.matched = Some(plans.iter().map(|plan| plan.rows.len() as u64).sum());
        self.outcome.changed += changed;
        Ok(())
    }

    fn write_plan(&mut self, plan: &Plan, journal: &mut Journal, ignores: bool) -> Result<u64> {
        let place = self.place();
        let table = self.database.require_mut(&plan.table)?;
        let mut changed = 0;
        for (slot, changes) in &plan.rows {
            let result = match changes {
                Some(changes) => table.update(journal, *slot, changes, place),
                None => {
                    table.delete_at(journal, *slot, place);
                    Ok(true)
                }
            };
            match result {
                Ok(is_changed) => changed += u64::from(is_changed),
                Err(Refusal::Duplicate { .. }) if ignores => {}
                Err(refusal) => return Err(table.explain(&refusal)),
            }
        }
        Ok(changed)
    }
}

fn names(query: &Query<'_>, targets: &[usize]) -> Result<Vec<String>> {
    let name = |&target: &usize| match &query.sources[target] {
        source if matches!(source.table, Cow::Borrowed(_)) => {
            Ok(source.table.schema().name.clone())
        }
        source => Err(Error::rejected(format!(
            "The target table {} is not updatable",
            source.alias
        ))),
    };
    targets.iter().map(name).collect()
}

/// Each matching row of each target, once, with what `change` gives while that row is current.
fn plan(
    query: &Query<'_>,
    selection: &Selection<'_>,
    targets: &[usize],
    change: impl Fn(usize) -> Result<Option<Changes>>,
) -> Result<Vec<Plan>> {
    query.require_rows()?;
    let matches: Matches = query.matches(selection)?;
    let plan = |&target: &usize| {
        let source = &query.sources[target];
        let (mut rows, mut seen) = (Vec::with_capacity(matches.len()), HashSet::new());
        for at in 0..matches.len() {
            query.focus(&matches, at);
            let is_new = |&slot: &u32| selection.joins.len() == 1 || seen.insert(slot);
            if let Some(slot) = source.slot.get().filter(is_new) {
                rows.push((slot, change(target)?));
            }
        }
        Ok(Plan {
            table: source.table.schema().name.clone(),
            rows,
        })
    };
    targets.iter().map(plan).collect()
}

pub(super) fn bind_assignments<'a>(
    binder: &mut Binder<'_, '_, 'a>,
    assignments: &mut [Assignment<'a>],
) -> Result<()> {
    assignments
        .iter_mut()
        .try_for_each(|assignment| binder.expression(&mut assignment.target, "SET"))?;
    assignments
        .iter_mut()
        .try_for_each(|assignment| binder.expression(&mut assignment.value, "SET"))
}

/// The table and column that a bound assignment writes.
fn target(assignment: &Assignment<'_>) -> (usize, usize) {
    match assignment.target {
        Expr::Cell { source, column } => (source, column),
        _ => (0, 0),
    }
}

/// The new values for the current row of `source`. In the first table each assignment sees those
/// before it, unless the statement reads that table twice.
pub(super) fn assign(
    query: &Query<'_>,
    state: &State,
    assignments: &[Assignment<'_>],
    source: usize,
    forbids_null: bool,
) -> Result<Changes> {
    let columns = &query.sources[source].table.schema().columns;
    let is_first = |other: &Source<'_>| std::ptr::eq(&*other.table, &*query.sources[0].table);
    let chains = source == 0 && !query.sources[1..].iter().any(is_first);
    let mut changes = Vec::new();
    for assignment in assignments
        .iter()
        .filter(|assignment| target(assignment).0 == source)
    {
        let at = target(assignment).1;
        let column = &columns[at];
        let mut value = match &assignment.value {
            Expr::Default if column.is_required() => {
                state.complain(|| format!("Field '{}' doesn't have a default value", column.name));
                column.fallback()
            }
            Expr::Default => column.fallback(),
            other => query.evaluate(other)?,
        };
        match column.coerce(&mut value) {
            Some(Loss::Null) if forbids_null => {
                return Err(Error::rejected(Loss::Null.describe(column)));
            }
            Some(loss) => state.complain(|| loss.describe(column)),
            None => {}
        }
        // A change is held until the end of the statement, so it counts for more than a step.
        state.spend(8)?;
        match chains {
            true => query.assigned.borrow_mut().push((at, value.into_owned())),
            false => changes.push((at, value.into_owned())),
        }
    }
    Ok(if chains {
        query.assigned.take()
    } else {
        changes
    })
}
