//! Numbers as SQL writes them. `1.5` is exact, and only `1.5e0` is a double.

use std::fmt;

use crate::value::Value;

/// An exact number of up to 18 digits.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Decimal {
    pub(crate) units: i64,
    /// Digits after the point, at most [`MAX_SCALE`].
    pub(crate) scale: u8,
}

pub(crate) const MAX_SCALE: u8 = 18;

const POWERS_OF_TEN: [f64; MAX_SCALE as usize + 1] = [
    1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16,
    1e17, 1e18,
];

impl Decimal {
    /// `units` divided by ten `scale` times. Digits that do not fit are rounded away.
    pub(crate) fn value(mut units: i128, mut scale: u8) -> Value<'static> {
        while scale > 0 && (scale > MAX_SCALE || i64::try_from(units).is_err()) {
            units = divide_rounding(units, 10);
            scale -= 1;
        }
        match i64::try_from(units) {
            Ok(units) => Value::Decimal(Self { units, scale }),
            Err(_) => Value::Double(units as f64),
        }
    }

    /// The value as a decimal, if it is exact and fits.
    pub(crate) fn of(value: &Value<'_>) -> Option<Self> {
        match value {
            Value::Decimal(decimal) => Some(*decimal),
            other => {
                let units = other.integer()?.try_into().ok()?;
                Some(Self { units, scale: 0 })
            }
        }
    }

    /// Its units at another scale, with halves rounded away from zero.
    pub(crate) fn rescaled(self, scale: u8) -> i128 {
        let factor = 10i128.pow(scale.abs_diff(self.scale).into());
        if scale >= self.scale {
            i128::from(self.units) * factor
        } else {
            divide_rounding(self.units.into(), factor)
        }
    }

    pub(crate) fn to_double(self) -> f64 {
        // One division of two exact doubles is correctly rounded.
        if self.units.unsigned_abs() < 1 << f64::MANTISSA_DIGITS {
            return self.units as f64 / POWERS_OF_TEN[usize::from(self.scale)];
        }
        self.to_string().parse().unwrap_or_default()
    }
}

impl fmt::Display for Decimal {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (units, one) = (self.units.unsigned_abs(), 10u64.pow(self.scale.into()));
        let sign = if self.units < 0 { "-" } else { "" };
        write!(formatter, "{sign}{}", units / one)?;
        match usize::from(self.scale) {
            0 => Ok(()),
            width => write!(formatter, ".{:0width$}", units % one),
        }
    }
}

pub(crate) fn divide_rounding(dividend: i128, divisor: i128) -> i128 {
    let rounds_up = (dividend % divisor).unsigned_abs() * 2 >= divisor.unsigned_abs();
    dividend / divisor + i128::from(rounds_up) * dividend.signum() * divisor.signum()
}

/// The number at the start of `bytes`, which may have a minus sign, and its length.
#[inline]
pub(crate) fn scan(bytes: &[u8]) -> Option<(Value<'static>, usize)> {
    let is_negative = bytes.first() == Some(&b'-');
    let start = usize::from(is_negative);
    let mut units = 0i64;
    let mut digits_from = |mut at: usize| {
        while let Some(digit @ b'0'..=b'9') = bytes.get(at) {
            units = units.wrapping_mul(10).wrapping_add((digit - b'0').into());
            at += 1;
        }
        at
    };
    let point = digits_from(start);
    let has_point = bytes.get(point) == Some(&b'.');
    let end = if has_point {
        digits_from(point + 1)
    } else {
        point
    };
    let digits = end - start - usize::from(has_point);
    if digits == 0 {
        return None;
    }
    if digits > MAX_SCALE.into() || matches!(bytes.get(end), Some(b'e' | b'E')) {
        return scan_long(bytes, end);
    }
    let units = if is_negative { -units } else { units };
    let value = match has_point {
        true => Value::Decimal(Decimal {
            units,
            scale: (end - point - 1) as u8,
        }),
        false => Value::Int(units),
    };
    Some((value, end))
}

/// A number with an exponent or with many digits, which end at `end`.
#[cold]
fn scan_long(bytes: &[u8], mut end: usize) -> Option<(Value<'static>, usize)> {
    if let [b'e' | b'E', rest @ ..] = &bytes[end..] {
        let sign = usize::from(matches!(rest.first(), Some(b'+' | b'-')));
        let digits = rest[sign..].iter().take_while(|byte| byte.is_ascii_digit());
        end += match digits.count() {
            0 => 0,
            count => 1 + sign + count,
        };
    }
    let text = str::from_utf8(&bytes[..end]).ok()?;
    let double = |number: f64| Value::Double(number.clamp(f64::MIN, f64::MAX));
    let value = (text.parse().map(Value::Int).ok())
        .or_else(|| text.parse().map(Value::Unsigned).ok())
        .or_else(|| text.parse().map(double).ok())?;
    Some((value, end))
}

/// How much of a string is a number.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Numeric {
    Wholly,
    Partly,
    No,
}

/// The number that `text` starts with, or 0.
pub(crate) fn leading(text: &str) -> (Value<'static>, Numeric) {
    let bytes = match text.as_bytes().trim_ascii() {
        [b'+', b'-', ..] => &[][..],
        [b'+', rest @ ..] => rest,
        all => all,
    };
    match scan(bytes) {
        Some((value, length)) if length == bytes.len() => (value, Numeric::Wholly),
        Some((value, _)) => (value, Numeric::Partly),
        None => (Value::Int(0), Numeric::No),
    }
}
