//! What a column makes of a value when `sql_mode` is empty: the nearest thing that fits.

use std::borrow::Cow;

use crate::error::snippet;
use crate::number::{self, Decimal, MAX_SCALE, Numeric};
use crate::schema::{Column, Type};
use crate::value::Value;

const ZERO_MOMENT: &str = "0000-00-00 00:00:00";

/// What was lost, for which strict mode would refuse the statement.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Loss {
    Null,
    OutOfRange,
    Truncated,
    TooLong,
    /// The kind of value that was wanted, and the text that was given.
    Incorrect(&'static str, Box<str>),
}

impl Loss {
    pub fn describe(&self, column: &Column) -> String {
        let name = &column.name;
        match self {
            Self::Null => format!("Column '{name}' cannot be null"),
            Self::OutOfRange => format!("Out of range value for column '{name}'"),
            Self::Truncated => format!("Data truncated for column '{name}'"),
            Self::TooLong => format!("Data too long for column '{name}'"),
            Self::Incorrect(wanted, text) => {
                format!("Incorrect {wanted} value: '{text}' for column '{name}'")
            }
        }
    }
}

impl Column {
    /// What a row gets when an INSERT leaves this column out.
    pub fn fallback(&self) -> Value<'_> {
        match (&self.default, &self.kind) {
            (Some(default), _) => default.borrowed(),
            (None, _) if self.is_nullable => Value::Null,
            (None, Type::Enum(members)) => Value::text(members.first().map_or("", String::as_str)),
            (None, _) => self.zero(),
        }
    }

    fn zero(&self) -> Value<'static> {
        let mut zero = match self.kind {
            Type::Moment => return Value::text(ZERO_MOMENT),
            Type::Text { .. } | Type::Enum(_) | Type::Any => return Value::text(""),
            _ => Value::Int(0),
        };
        self.coerce(&mut zero);
        zero
    }

    /// Turns `value` into what this column stores.
    #[inline]
    pub(crate) fn coerce(&self, value: &mut Value<'_>) -> Option<Loss> {
        // Nearly every value of a dump takes one of the first two arms.
        match (&self.kind, &*value) {
            (
                &Type::Integer {
                    bits: bits @ ..=32,
                    is_unsigned,
                },
                &Value::Int(number),
            ) => {
                let unused = 64 - u32::from(bits);
                if is_unsigned && number >> bits == 0 {
                    *value = Value::Unsigned(number.cast_unsigned());
                    return None;
                } else if !is_unsigned && number << unused >> unused == number {
                    return None;
                }
            }
            (
                &Type::Real {
                    is_double: false,
                    is_unsigned: false,
                    digits: None,
                },
                Value::Decimal(number),
            ) => {
                *value = Value::Float(number.to_double() as f32);
                return None;
            }
            _ => {}
        }
        self.convert(value)
    }

    fn convert(&self, value: &mut Value<'_>) -> Option<Loss> {
        if value.is_null() {
            if !self.is_nullable {
                *value = self.zero();
            }
            return (!self.is_nullable).then_some(Loss::Null);
        }
        let given = std::mem::take(value);
        let (stored, loss) = match self.kind {
            Type::Integer { bits, is_unsigned } => {
                let (stored, loss) = integer(given.to_integer(), bits, is_unsigned);
                (stored, loss.or_else(|| not_a_number(&given, "integer")))
            }
            Type::Real {
                is_double,
                is_unsigned,
                digits,
            } => {
                let (stored, loss) = real(given.to_double(), is_double, is_unsigned, digits);
                (stored, loss.or_else(|| not_a_number(&given, "double")))
            }
            Type::Decimal { precision, scale } => {
                let (stored, loss) = decimal(&given, precision, scale);
                (stored, loss.or_else(|| not_a_number(&given, "decimal")))
            }
            Type::Text {
                max_chars,
                is_padded,
                ..
            } => text(given.into_text(), max_chars, is_padded),
            Type::Enum(ref members) => member(&given, members),
            Type::Moment => moment(given.into_text()),
            Type::Any => (given, None),
        };
        *value = stored;
        loss
    }
}

type Stored<'a> = (Value<'a>, Option<Loss>);

fn not_a_number(given: &Value<'_>, wanted: &'static str) -> Option<Loss> {
    let Value::Text(text) = given else {
        return None;
    };
    match number::leading(text).1 {
        Numeric::Wholly => None,
        Numeric::Partly => Some(Loss::Truncated),
        Numeric::No => Some(Loss::Incorrect(wanted, snippet(text).into())),
    }
}

fn integer(number: i128, bits: u8, is_unsigned: bool) -> Stored<'static> {
    let low = if is_unsigned { 0 } else { -(1 << (bits - 1)) };
    let nearest = number.clamp(low, low + (1 << bits) - 1);
    let stored = match is_unsigned {
        true => Value::Unsigned(nearest as u64),
        false => Value::Int(nearest as i64),
    };
    (stored, (nearest != number).then_some(Loss::OutOfRange))
}

fn real(
    mut number: f64,
    is_double: bool,
    is_unsigned: bool,
    digits: Option<(u8, u8)>,
) -> Stored<'static> {
    let mut high = if is_double { f64::MAX } else { f32::MAX.into() };
    if let Some((precision, scale)) = digits {
        let steps = 10f64.powi(scale.into());
        let whole = number.floor();
        number = whole + ((number - whole) * steps).round_ties_even() / steps;
        high = high.min(10f64.powi(precision.saturating_sub(scale).into()) - 1.0 / steps);
    }
    let nearest = number.clamp(if is_unsigned { 0.0 } else { -high }, high);
    let stored = match is_double {
        true => Value::Double(nearest),
        false => Value::Float(nearest as f32),
    };
    (stored, (nearest != number).then_some(Loss::OutOfRange))
}

fn decimal(given: &Value<'_>, precision: u8, scale: u8) -> Stored<'static> {
    let kept_scale = scale.min(MAX_SCALE);
    let exact = match given {
        Value::Text(text) => Decimal::of(&number::leading(text).0),
        Value::Float(_) | Value::Double(_) => {
            Decimal::of(&number::leading(&given.to_double().to_string()).0)
        }
        other => Decimal::of(other),
    };
    let approximate = || (given.to_double() * 10f64.powi(kept_scale.into())).round() as i128;
    let units = exact.map_or_else(approximate, |number| number.rescaled(kept_scale));
    let digits = (precision.saturating_sub(scale) + kept_scale).min(36);
    let high = 10i128.pow(digits.into()) - 1;
    let nearest = units.clamp(-high, high);
    let loss = (nearest != units).then_some(Loss::OutOfRange);
    (Decimal::value(nearest, kept_scale), loss)
}

fn text(mut text: Cow<'_, str>, max_chars: u32, is_padded: bool) -> Stored<'_> {
    let max_chars = max_chars as usize;
    let excess = (text.len() > max_chars).then(|| text.char_indices().nth(max_chars));
    let mut end = excess.flatten().map_or(text.len(), |(at, _)| at);
    let loss = text[end..]
        .contains(|letter| letter != ' ')
        .then_some(Loss::TooLong);
    if is_padded {
        end = text[..end].trim_end_matches(' ').len();
    }
    if end < text.len() {
        text.to_mut().truncate(end);
    }
    (Value::Text(text), loss)
}

fn member(given: &Value<'_>, members: &[String]) -> Stored<'static> {
    let is_named = |member: &&String| {
        matches!(given, Value::Text(_)) && given.order(&Value::text(*member)).is_eq()
    };
    let numbered = || members.get(usize::try_from(given.to_integer().checked_sub(1)?).ok()?);
    match members.iter().find(is_named).or_else(numbered) {
        Some(member) => (Value::text(member.clone()), None),
        None => (Value::text(""), Some(Loss::Truncated)),
    }
}

fn moment(text: Cow<'_, str>) -> Stored<'static> {
    let parts = text.split(|letter: char| !letter.is_ascii_digit()).take(6);
    let parts: Vec<u32> = parts.map_while(|part| part.parse().ok()).collect();
    match parts[..] {
        [0] => (Value::text(ZERO_MOMENT), None),
        [year @ ..=9999, month @ ..=12, day @ ..=31, ref time @ ..] => {
            let [hour, minute, second] = [0, 1, 2].map(|at| time.get(at).copied().unwrap_or(0));
            let text = format!("{year:04}-{month:02}-{day:02} {hour:02}:{minute:02}:{second:02}");
            (Value::text(text), None)
        }
        _ => {
            let loss = Loss::Incorrect("datetime", snippet(&text).into());
            (Value::text(ZERO_MOMENT), Some(loss))
        }
    }
}
