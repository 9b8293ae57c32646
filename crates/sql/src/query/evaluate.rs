//! The value of a bound expression at the current rows.

use std::cmp::Ordering;
use std::rc::Rc;

use super::Query;
use super::arithmetic::{bits, calculate, combine_bits, negate};
use crate::error::{Error, Result, snippet};
use crate::number::{self, Numeric};
use crate::syntax::tree::{
    Among, Arithmetic, Comparison, Expr, Members, Membership, Operator, Subquery,
};
use crate::value::{Value, fold};

impl Query<'_> {
    pub fn evaluate<'v>(&'v self, expr: &'v Expr<'_>) -> Result<Value<'v>> {
        self.state.spend(1)?;
        let value = match expr {
            Expr::Literal(value) => value.borrowed(),
            Expr::Cell { source, column } => self.cell(*source, *column),
            Expr::Operation(operator, operands) => return self.operation(*operator, operands),
            Expr::Alias(item) => return self.evaluate(item),
            Expr::Variable(name) => self.state.variable(name)?,
            Expr::Assign(assignment) => {
                let value = self.evaluate(&assignment.1)?;
                self.state
                    .set_variable(&assignment.0, Ok(value.clone().into_owned()))?;
                value
            }
            Expr::Function(call) => self.function(call.0, &call.1)?,
            Expr::Aggregate(aggregate) => self.summarise(aggregate)?,
            Expr::Subquery(subquery) => self.subquery(subquery)?,
            Expr::In(membership) => self.is_member(membership)?.into(),
            Expr::Column(_) | Expr::Default => {
                return Err(Error::unsupported("DEFAULT in an expression"));
            }
        };
        if let Value::Text(text) = &value {
            self.state.spend(text.len() / 8)?;
        }
        Ok(value)
    }

    /// Whether a condition holds. NULL does not.
    pub fn holds(&self, condition: &Expr<'_>) -> Result<bool> {
        Ok(self.truth(condition)? == Some(true))
    }

    fn truth(&self, condition: &Expr<'_>) -> Result<Option<bool>> {
        Ok(self.number(condition)?.truth())
    }

    /// Evaluates something that is about to be used as a number.
    fn number<'v>(&'v self, expr: &'v Expr<'_>) -> Result<Value<'v>> {
        let value = self.evaluate(expr)?;
        self.check_number(&value);
        Ok(value)
    }

    fn check_number(&self, value: &Value<'_>) {
        if let Value::Text(text) = value
            && number::leading(text).1 != Numeric::Wholly
        {
            self.state
                .complain(|| format!("Truncated incorrect DOUBLE value: '{}'", snippet(text)));
        }
    }

    fn cell(&self, source: usize, column: usize) -> Value<'_> {
        if source == 0
            && let Some((_, value)) = self.assigned.borrow().iter().rfind(|set| set.0 == column)
        {
            return value.clone();
        }
        let source = &self.sources[source];
        source
            .slot
            .get()
            .map_or(Value::Null, |slot| source.table.at(slot).get(column))
    }

    fn heeds_case(&self, expr: &Expr<'_>) -> bool {
        match *expr {
            Expr::Cell { source, column } => self.sources[source].table.schema().columns[column]
                .kind
                .is_binary(),
            Expr::Operation(operator, _) => operator == Operator::Binary,
            _ => false,
        }
    }

    /// Compares two values, which `exprs` gave.
    fn compare(&self, left: &Value<'_>, right: &Value<'_>, exprs: &[Expr<'_>]) -> Option<Ordering> {
        match (left, right) {
            (Value::Null, _) | (_, Value::Null) => return None,
            (Value::Text(_), Value::Text(_)) => {
                return left.compare(
                    right,
                    exprs.iter().take(3).any(|expr| self.heeds_case(expr)),
                );
            }
            (text @ Value::Text(_), _) | (_, text @ Value::Text(_)) => self.check_number(text),
            _ => {}
        }
        left.compare(right, false)
    }

    fn operation<'v>(&'v self, operator: Operator, operands: &'v [Expr<'_>]) -> Result<Value<'v>> {
        let value = |at: usize| self.evaluate(&operands[at]);
        Ok(match operator {
            Operator::And => self.any_is(false, operands)?.map(|found| !found).into(),
            Operator::Or => self.any_is(true, operands)?.into(),
            Operator::Xor => {
                let both = self.truth(&operands[0])?.zip(self.truth(&operands[1])?);
                both.map(|(left, right)| left != right).into()
            }
            Operator::Not => self.truth(&operands[0])?.map(|truth| !truth).into(),
            Operator::Is(None) => value(0)?.is_null().into(),
            Operator::Is(wanted) => (self.truth(&operands[0])? == wanted).into(),
            Operator::Compare(comparison) => {
                let order = self.compare(&value(0)?, &value(1)?, operands);
                order.map(|order| comparison.accepts(order)).into()
            }
            Operator::Same => match (value(0)?, value(1)?) {
                (Value::Null, Value::Null) => true.into(),
                (left, right) => {
                    (self.compare(&left, &right, operands) == Some(Ordering::Equal)).into()
                }
            },
            Operator::Between => self.is_between(operands)?.into(),
            Operator::Like => self.is_like(operands)?.into(),
            Operator::Arithmetic(operator) => self.arithmetic(operator, operands)?,
            Operator::Bits(operator) => {
                match (self.number(&operands[0])?, self.number(&operands[1])?) {
                    (Value::Null, _) | (_, Value::Null) => Value::Null,
                    (left, right) => {
                        Value::Unsigned(combine_bits(operator, bits(&left), bits(&right)))
                    }
                }
            }
            Operator::Negate => negate(&self.number(&operands[0])?)?,
            Operator::Invert => match self.number(&operands[0])? {
                Value::Null => Value::Null,
                other => Value::Unsigned(!bits(&other)),
            },
            Operator::Case => self.case(None, operands)?,
            Operator::CaseOf => self.case(Some(value(0)?), &operands[1..])?,
            Operator::Binary | Operator::Row => value(0)?,
            Operator::Inserted => match operands[0] {
                Expr::Cell { source: 0, column } => self
                    .inserted
                    .get(column)
                    .map_or(Value::Null, Value::borrowed),
                _ => Value::Null,
            },
        })
    }

    /// Whether any operand's truth is `wanted`; `None` if a NULL leaves that open.
    fn any_is(&self, wanted: bool, operands: &[Expr<'_>]) -> Result<Option<bool>> {
        let mut found = Some(false);
        for operand in operands {
            match self.truth(operand)? {
                Some(truth) if truth == wanted => return Ok(Some(true)),
                Some(_) => {}
                None => found = None,
            }
        }
        Ok(found)
    }

    fn is_between(&self, operands: &[Expr<'_>]) -> Result<Option<bool>> {
        let subject = self.evaluate(&operands[0])?;
        let above = self
            .compare(&subject, &self.evaluate(&operands[1])?, operands)
            .map(Ordering::is_ge);
        let below = self
            .compare(&subject, &self.evaluate(&operands[2])?, operands)
            .map(Ordering::is_le);
        Ok(if above == Some(false) || below == Some(false) {
            Some(false)
        } else {
            above.and(below)
        })
    }

    fn arithmetic(&self, operator: Arithmetic, operands: &[Expr<'_>]) -> Result<Value<'static>> {
        let (left, right) = (self.number(&operands[0])?, self.number(&operands[1])?);
        if left.is_null() || right.is_null() {
            return Ok(Value::Null);
        }
        let divides = matches!(
            operator,
            Arithmetic::Divide | Arithmetic::WholeDivide | Arithmetic::Remainder
        );
        if divides && right.to_double() == 0.0 {
            self.state.complain(|| "Division by 0".to_owned());
            return Ok(Value::Null);
        }
        calculate(operator, &left, &right)
    }

    fn case<'v>(
        &'v self,
        subject: Option<Value<'_>>,
        operands: &'v [Expr<'_>],
    ) -> Result<Value<'v>> {
        let (branches, otherwise) = operands.as_chunks::<2>();
        for [condition, result] in branches {
            let is_chosen = match &subject {
                Some(subject) => {
                    self.compare(subject, &self.evaluate(condition)?, &[]) == Some(Ordering::Equal)
                }
                None => self.holds(condition)?,
            };
            if is_chosen {
                return self.evaluate(result);
            }
        }
        self.evaluate(&otherwise[0])
    }

    fn is_like(&self, operands: &[Expr<'_>]) -> Result<Option<bool>> {
        let heeds_case = operands.iter().any(|operand| self.heeds_case(operand));
        let mut parts = [const { Vec::new() }; 3];
        for (letters, operand) in parts.iter_mut().zip(operands) {
            let value = self.evaluate(operand)?;
            if value.is_null() {
                return Ok(None);
            }
            let weigh = |letter| if heeds_case { letter } else { fold(letter) };
            letters.extend(value.into_text().chars().map(weigh));
        }
        let [text, pattern, escape] = parts;
        self.state
            .spend(text.len().saturating_mul(pattern.len()) / 64)?;
        Ok(Some(like(&text, &pattern, escape.first().copied())))
    }

    fn subquery(&self, subquery: &Subquery<'_>) -> Result<Value<'static>> {
        if let Some(value) = subquery.cache.as_ref().and_then(|cache| cache.get()) {
            return Ok(value.clone());
        }
        let enough = if subquery.tests_existence { 1 } else { 2 };
        let value = match &mut self.rows(&subquery.select, Some(enough))?[..] {
            rows if subquery.tests_existence => (!rows.is_empty()).into(),
            [] => Value::Null,
            [row] => row.swap_remove(0),
            _ => return Err(Error::rejected("Subquery returns more than 1 row")),
        };
        if let Some(cache) = &subquery.cache {
            cache.get_or_init(|| value.clone());
        }
        Ok(value)
    }

    pub(super) fn members(&self, membership: &Membership<'_>) -> Result<Rc<Members>> {
        if let Some(members) = membership.cache.as_ref().and_then(|cache| cache.get()) {
            return Ok(members.clone());
        }
        let rows = match &membership.among {
            Among::Select(select) => self.rows(select, None)?,
            Among::List(items) => {
                let rows = items.chunks(membership.needle.len());
                rows.map(|row| self.values(row)).collect::<Result<_>>()?
            }
        };
        let (mut numbered, others): (Vec<_>, _) =
            rows.into_iter().partition(|row| row[0].integer().is_some());
        numbered.sort_by_key(|row| row[0].integer());
        let members = Rc::new(Members { numbered, others });
        if let Some(cache) = &membership.cache {
            cache.get_or_init(|| members.clone());
        }
        Ok(members)
    }

    pub(super) fn values<'e, 'a: 'e>(
        &self,
        exprs: impl IntoIterator<Item = &'e Expr<'a>>,
    ) -> Result<Vec<Value<'static>>> {
        exprs
            .into_iter()
            .map(|expr| self.evaluate(expr).map(Value::into_owned))
            .collect()
    }

    fn is_member(&self, membership: &Membership<'_>) -> Result<Option<bool>> {
        let needle = self.values(&membership.needle)?;
        let members = self.members(membership)?;
        let mut numbered = &members.numbered[..];
        if let wanted @ Some(_) = needle[0].integer() {
            numbered = &numbered[numbered.partition_point(|row| row[0].integer() < wanted)..];
            numbered = &numbered[..numbered.partition_point(|row| row[0].integer() == wanted)];
        }
        let mut found = Some(false);
        for row in numbered.iter().chain(&members.others) {
            self.state.spend(row.len())?;
            let order =
                |at: usize| self.compare(&needle[at], &row[at], &membership.needle[at..=at]);
            if (0..row.len()).all(|at| order(at).is_none_or(Ordering::is_eq)) {
                if (0..row.len()).all(|at| order(at).is_some()) {
                    return Ok(Some(true));
                }
                found = None;
            }
        }
        Ok(found)
    }
}

impl Comparison {
    fn accepts(self, order: Ordering) -> bool {
        match self {
            Self::Equal => order.is_eq(),
            Self::NotEqual => order.is_ne(),
            Self::Less => order.is_lt(),
            Self::LessOrEqual => order.is_le(),
            Self::Greater => order.is_gt(),
            Self::GreaterOrEqual => order.is_ge(),
        }
    }
}

/// On a mismatch only the latest `%` takes another letter, which keeps this quadratic at worst.
fn like(mut text: &[char], mut pattern: &[char], escape: Option<char>) -> bool {
    let mut retry = None;
    loop {
        let (wanted, rest) = match pattern {
            ['%', rest @ ..] => {
                (pattern, retry) = (rest, Some((text, rest)));
                continue;
            }
            [] if text.is_empty() => return true,
            [] => (Some(None), pattern),
            [first, second, rest @ ..] if Some(*first) == escape => (Some(Some(second)), rest),
            ['_', rest @ ..] => (None, rest),
            [first, rest @ ..] => (Some(Some(first)), rest),
        };
        (text, pattern) = match (text, retry) {
            ([letter, tail @ ..], _) if wanted.is_none_or(|wanted| wanted == Some(letter)) => {
                (tail, rest)
            }
            (_, Some(([_, tail @ ..], rest))) => {
                retry = Some((tail, rest));
                (tail, rest)
            }
            _ => return false,
        };
    }
}
