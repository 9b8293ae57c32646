//! The built-in functions that update files use.

use std::cmp::Ordering;

use super::Query;
use super::arithmetic::{bits, double, integer, negate};
use crate::error::{Error, Result};
use crate::limits;
use crate::number::{Decimal, MAX_SCALE, divide_rounding};
use crate::syntax::tree::Expr;
use crate::value::{Value, fold};

/// The time is fixed, so that the same files always give the same rows.
const NOW: &str = "2000-01-01 00:00:00";

impl Query<'_> {
    pub(super) fn function(&self, name: &str, arguments: &[Expr<'_>]) -> Result<Value<'static>> {
        let (name, arguments) = (name.to_ascii_uppercase(), self.values(arguments)?);
        let has_null = arguments.iter().any(Value::is_null);
        let value = match (name.as_str(), &arguments[..]) {
            ("COALESCE", [_, ..]) | ("IFNULL", [_, _]) => arguments
                .into_iter()
                .find(|value| !value.is_null())
                .unwrap_or_default(),
            ("NULLIF", [left, right]) if left.compare(right, false) == Some(Ordering::Equal) => {
                Value::Null
            }
            ("NULLIF", [left, _]) => left.clone(),
            ("ISNULL", [_]) => has_null.into(),
            ("CONCAT_WS", [separator, parts @ ..]) if !separator.is_null() => {
                let parts: Vec<_> = parts
                    .iter()
                    .filter(|part| !part.is_null())
                    .map(text)
                    .collect();
                check_length(text(separator).len().saturating_mul(parts.len()))?;
                Value::text(parts.join(&text(separator)))
            }
            ("DATABASE" | "SCHEMA", []) => Value::text(self.state.database.clone()),
            ("LAST_INSERT_ID", []) => Value::Unsigned(self.state.last_insert_id),
            ("NOW" | "CURRENT_TIMESTAMP", _) => Value::text(NOW),
            _ => match on_numbers(&name, &arguments).or_else(|| on_text(&name, &arguments)) {
                Some(_) if has_null => Value::Null,
                Some(result) => result?,
                None => {
                    return Err(Error::unsupported(format!(
                        "{name}() with {} arguments",
                        arguments.len()
                    )));
                }
            },
        };
        if let Value::Text(text) = &value {
            check_length(text.len())?;
        }
        Ok(value)
    }
}

fn check_length(bytes: usize) -> Result<()> {
    match bytes <= limits::TEXT_BYTES {
        true => Ok(()),
        false => Err(Error::limit(
            limits::TEXT_BYTES,
            "bytes in a computed string",
        )),
    }
}

fn text(value: &Value<'_>) -> String {
    value.borrowed().into_text().into_owned()
}

fn on_numbers(name: &str, arguments: &[Value<'static>]) -> Option<Result<Value<'static>>> {
    let order = |left: &&Value<'_>, right: &&Value<'_>| {
        left.compare(right, false).unwrap_or(Ordering::Equal)
    };
    Some(match (name, arguments) {
        ("AS SIGNED", [value]) => Ok(Value::Int(bits(value).cast_signed())),
        ("AS UNSIGNED", [value]) => Ok(Value::Unsigned(bits(value))),
        ("ABS", [value]) if value.to_double() < 0.0 => negate(value),
        ("ABS", [value @ Value::Text(_)]) => double(value.to_double()),
        ("ABS", [value]) => Ok(value.clone()),
        ("SIGN", [value]) => Ok(Value::Int(value.to_double().partial_cmp(&0.0)? as i64)),
        ("LEAST", [_, _, ..]) => Ok(arguments.iter().min_by(order)?.clone()),
        ("GREATEST", [_, _, ..]) => Ok(arguments.iter().max_by(order)?.clone()),
        ("FLOOR", [value]) => round(value, 0, f64::floor, i128::div_euclid),
        ("CEIL" | "CEILING", [value]) => round(value, 0, f64::ceil, |units, step| {
            -(-units).div_euclid(step)
        }),
        ("ROUND", [value]) => round(value, 0, f64::round_ties_even, divide_rounding),
        ("ROUND", [value, digits]) => round(
            value,
            digits.to_integer(),
            f64::round_ties_even,
            divide_rounding,
        ),
        ("TRUNCATE", [value, digits]) => {
            round(value, digits.to_integer(), f64::trunc, |units, step| {
                units / step
            })
        }
        ("PI", []) => double(std::f64::consts::PI),
        ("POW" | "POWER", [base, exponent]) => double(base.to_double().powf(exponent.to_double())),
        ("ATAN2", [y, x]) => double(y.to_double().atan2(x.to_double())),
        ("SQRT", [value]) => double(value.to_double().sqrt()),
        ("SIN", [value]) => double(value.to_double().sin()),
        ("COS", [value]) => double(value.to_double().cos()),
        ("RADIANS", [value]) => double(value.to_double().to_radians()),
        ("DEGREES", [value]) => double(value.to_double().to_degrees()),
        _ => return None,
    })
}

/// Cuts `value` to `digits` after the point, by one rule for doubles and one for exact numbers.
fn round(
    value: &Value<'_>,
    digits: i128,
    inexact: fn(f64) -> f64,
    divide: fn(i128, i128) -> i128,
) -> Result<Value<'static>> {
    let digits = digits.clamp(-i128::from(MAX_SCALE), MAX_SCALE.into()) as i32;
    let Some(number) = Decimal::of(value) else {
        let steps = 10f64.powi(digits.abs());
        return double(match digits {
            0.. => inexact(value.to_double() * steps) / steps,
            _ => inexact(value.to_double() / steps) * steps,
        });
    };
    let dropped = (i32::from(number.scale) - digits).max(0).unsigned_abs();
    let units = divide(number.units.into(), 10i128.pow(dropped));
    match digits.min(number.scale.into()) {
        scale @ 1.. => Ok(Decimal::value(units, scale as u8)),
        scale => integer(
            units * 10i128.pow(scale.unsigned_abs()),
            matches!(value, Value::Unsigned(_)),
        ),
    }
}

fn on_text(name: &str, arguments: &[Value<'static>]) -> Option<Result<Value<'static>>> {
    let subject = text(arguments.first()?);
    let count = |value: &Value<'_>| value.to_integer().clamp(0, i32::MAX.into()) as usize;
    let number = |number: usize| Some(Ok(Value::Int(number as i64)));
    let result: String = match (name, &arguments[1..]) {
        ("LENGTH", []) => return number(subject.len()),
        ("CHAR_LENGTH" | "CHARACTER_LENGTH", []) => return number(subject.chars().count()),
        ("INSTR", [needle]) => return number(locate(&text(needle), &subject)),
        ("LOCATE", [haystack]) => return number(locate(&subject, &text(haystack))),
        ("FIND_IN_SET", [set]) => {
            let set = text(set);
            let found = set
                .split(',')
                .position(|member| member.eq_ignore_ascii_case(&subject));
            return number(found.filter(|_| !set.is_empty()).map_or(0, |at| at + 1));
        }
        ("CONCAT", rest) => subject + &rest.iter().map(text).collect::<String>(),
        ("CONCAT_WS", _) => subject,
        ("LOWER" | "LCASE", []) => subject.to_lowercase(),
        ("UPPER" | "UCASE", []) => subject.to_uppercase(),
        ("TRIM", []) => subject.trim_matches(' ').into(),
        ("LTRIM", []) => subject.trim_start_matches(' ').into(),
        ("RTRIM", []) => subject.trim_end_matches(' ').into(),
        ("LEFT", [length]) => subject.chars().take(count(length)).collect(),
        ("RIGHT", [length]) => subject
            .chars()
            .skip(subject.chars().count().saturating_sub(count(length)))
            .collect(),
        ("SUBSTRING" | "SUBSTR" | "MID", [start, length @ ..]) if length.len() < 2 => {
            let start = match start.to_integer() {
                start @ 1.. => start - 1,
                start => subject.chars().count() as i128 + start,
            };
            let rest = subject.chars().skip(start.try_into().unwrap_or(usize::MAX));
            rest.take(length.first().map_or(usize::MAX, count))
                .collect()
        }
        ("SUBSTRING_INDEX", [separator, fields]) => {
            substring_index(&subject, &text(separator), fields.to_integer())
        }
        ("REPLACE", [old, new]) => match (text(old), text(new)) {
            (old, _) if old.is_empty() => subject,
            (old, new) => {
                let grown = subject.matches(&old).count().saturating_mul(new.len());
                return Some(
                    check_length(grown).map(|()| Value::text(subject.replace(&old, &new))),
                );
            }
        },
        _ => return None,
    };
    Some(Ok(Value::text(result)))
}

/// The position of `needle`, from 1, or 0.
fn locate(needle: &str, haystack: &str) -> usize {
    let [needle, haystack]: [String; 2] =
        [needle, haystack].map(|text| text.chars().map(fold).collect());
    haystack
        .find(&needle)
        .map_or(0, |at| haystack[..at].chars().count() + 1)
}

fn substring_index(text: &str, separator: &str, fields: i128) -> String {
    if separator.is_empty() {
        return String::new();
    }
    let parts: Vec<&str> = text.split(separator).collect();
    let kept = fields.unsigned_abs().min(parts.len() as u128) as usize;
    let start = if fields < 0 { parts.len() - kept } else { 0 };
    parts[start..][..kept].join(separator)
}
