//! Operators on numbers, with MariaDB's result types and overflow errors.

use crate::error::{Error, Result};
use crate::number::{Decimal, MAX_SCALE};
use crate::syntax::tree::{Arithmetic, Bits};
use crate::value::Value;

/// MariaDB divides in words of nine digits, to at least four more than its operands have.
fn quotient_scale(left: u8, right: u8) -> u8 {
    let words = (left.div_ceil(9) + right.div_ceil(9)).max((left + right + 4).div_ceil(9));
    (words * 9).min(MAX_SCALE)
}

/// Neither operand may be NULL, and a divisor may not be 0.
pub(super) fn calculate(
    operator: Arithmetic,
    left: &Value<'_>,
    right: &Value<'_>,
) -> Result<Value<'static>> {
    use Arithmetic::{Add, Divide, Multiply, Remainder, Subtract, WholeDivide};
    let is_unsigned = |value: &Value<'_>| matches!(value, Value::Unsigned(_) | Value::Hex(_));
    let unsigned = is_unsigned(left) || operator != Remainder && is_unsigned(right);
    if let (Some(left), Some(right), false) = (left.integer(), right.integer(), operator == Divide)
    {
        let result = match operator {
            Add => left + right,
            Subtract => left - right,
            Multiply => left.saturating_mul(right),
            Divide | WholeDivide => left / right,
            Remainder => left % right,
        };
        return integer(result, unsigned);
    }
    if let (Some(left), Some(right)) = (Decimal::of(left), Decimal::of(right)) {
        let scale = left.scale.max(right.scale);
        let (a, b) = (left.rescaled(scale), right.rescaled(scale));
        return Ok(match operator {
            Add => Decimal::value(a + b, scale),
            Subtract => Decimal::value(a - b, scale),
            Multiply => Decimal::value(
                i128::from(left.units) * i128::from(right.units),
                left.scale + right.scale,
            ),
            Divide => {
                let scale = quotient_scale(left.scale, right.scale);
                match a.checked_mul(10i128.pow(scale.into())) {
                    Some(scaled) => Decimal::value(scaled / b, scale),
                    None => Value::Double(a as f64 / b as f64),
                }
            }
            WholeDivide => integer(a / b, unsigned)?,
            Remainder => Decimal::value(a % b, scale),
        });
    }
    let (left, right) = (left.to_double(), right.to_double());
    double(match operator {
        Add => left + right,
        Subtract => left - right,
        Multiply => left * right,
        Divide => left / right,
        WholeDivide => return integer((left / right) as i128, unsigned),
        Remainder => left % right,
    })
}

pub(super) fn integer(number: i128, is_unsigned: bool) -> Result<Value<'static>> {
    let (value, name) = match is_unsigned {
        true => (number.try_into().map(Value::Unsigned), "BIGINT UNSIGNED"),
        false => (number.try_into().map(Value::Int), "BIGINT"),
    };
    value.map_err(|_| Error::rejected(format!("{name} value is out of range")))
}

pub(super) fn double(number: f64) -> Result<Value<'static>> {
    match number {
        _ if number.is_nan() => Ok(Value::Null),
        _ if number.is_infinite() => Err(Error::rejected("DOUBLE value is out of range")),
        _ => Ok(Value::Double(number)),
    }
}

pub(super) fn negate(value: &Value<'_>) -> Result<Value<'static>> {
    match (value, value.integer()) {
        (Value::Null, _) => Ok(Value::Null),
        (_, Some(number)) => integer(-number, false).or(Ok(Value::Double(-number as f64))),
        (Value::Decimal(number), _) => Ok(Decimal::value(-i128::from(number.units), number.scale)),
        _ => double(-value.to_double()),
    }
}

/// A value as the 64 bits that bit operators work on.
pub(super) fn bits(value: &Value<'_>) -> u64 {
    value.to_integer().clamp(i64::MIN.into(), u64::MAX.into()) as u64
}

pub(super) fn combine_bits(operator: Bits, left: u64, right: u64) -> u64 {
    let distance = right.min(64) as u32;
    match operator {
        Bits::And => left & right,
        Bits::Or => left | right,
        Bits::Xor => left ^ right,
        Bits::Left => left.unbounded_shl(distance),
        Bits::Right => left.unbounded_shr(distance),
    }
}
