//! SQL values, and how they compare.

use std::borrow::Cow;
use std::cmp::Ordering;
use std::fmt;
use std::hash::Hasher;

use crate::number::{self, Decimal};
use crate::quote::quote_text;

/// `==` tells whether two values are stored alike. SQL's `=` is [`Value::compare`].
#[derive(Debug, Clone, Default, PartialEq)]
pub enum Value<'a> {
    #[default]
    Null,
    Int(i64),
    Unsigned(u64),
    Decimal(Decimal),
    Float(f32),
    Double(f64),
    Text(Cow<'a, str>),
    /// A literal such as `0x41`: a number among numbers, and its bytes in a text column.
    Hex(u64),
}

impl<'a> Value<'a> {
    pub fn text(text: impl Into<Cow<'a, str>>) -> Self {
        Self::Text(text.into())
    }

    pub fn is_null(&self) -> bool {
        matches!(self, Self::Null)
    }

    pub fn into_owned(self) -> Value<'static> {
        match self {
            Self::Null => Value::Null,
            Self::Int(number) => Value::Int(number),
            Self::Unsigned(number) => Value::Unsigned(number),
            Self::Decimal(number) => Value::Decimal(number),
            Self::Float(number) => Value::Float(number),
            Self::Double(number) => Value::Double(number),
            Self::Text(text) => Value::text(text.into_owned()),
            Self::Hex(number) => Value::Hex(number),
        }
    }

    pub(crate) fn borrowed(&self) -> Value<'_> {
        match self {
            Self::Text(text) => Value::text(&**text),
            other => other.clone(),
        }
    }

    /// The number, if it is of an integer type.
    pub(crate) fn integer(&self) -> Option<i128> {
        match *self {
            Self::Int(number) => Some(number.into()),
            Self::Unsigned(number) | Self::Hex(number) => Some(number.into()),
            _ => None,
        }
    }

    /// Rounded to a whole number. Text counts for its leading number, and NULL for 0.
    pub fn to_integer(&self) -> i128 {
        match self {
            Self::Null => 0,
            Self::Int(number) => (*number).into(),
            Self::Unsigned(number) | Self::Hex(number) => (*number).into(),
            Self::Decimal(number) => number.rescaled(0),
            Self::Float(_) | Self::Double(_) => self.to_double().round_ties_even() as i128,
            Self::Text(text) => match number::leading(text).0 {
                Value::Double(number) => number.round() as i128,
                exact => exact.to_integer(),
            },
        }
    }

    /// Text counts for its leading number, and NULL for 0.
    pub fn to_double(&self) -> f64 {
        match self {
            Self::Null => 0.0,
            Self::Int(number) => *number as f64,
            Self::Unsigned(number) | Self::Hex(number) => *number as f64,
            Self::Decimal(number) => number.to_double(),
            Self::Float(number) => (*number).into(),
            Self::Double(number) => *number,
            Self::Text(text) => number::leading(text).0.to_double(),
        }
    }

    /// As MariaDB turns it into a string, which leaves a FLOAT six digits.
    pub(crate) fn into_text(self) -> Cow<'a, str> {
        match self {
            Self::Text(text) => text,
            Self::Float(number) => {
                let rounded = format!("{number:.5e}").parse().unwrap_or(number.into());
                Self::Double(rounded).to_string().into()
            }
            Self::Hex(number) => {
                let bytes = number.to_be_bytes();
                let padding = (number.leading_zeros() as usize / 8).min(7);
                String::from_utf8_lossy(&bytes[padding..])
                    .into_owned()
                    .into()
            }
            other => other.to_string().into(),
        }
    }

    /// As a SQL literal that loads back to the same value.
    pub fn to_sql(&self) -> String {
        match self {
            Self::Text(text) => quote_text(text),
            other => other.to_string(),
        }
    }

    /// `None` for NULL.
    pub(crate) fn truth(&self) -> Option<bool> {
        match self {
            Self::Null => None,
            Self::Int(number) => Some(*number != 0),
            other => Some(other.to_double() != 0.0),
        }
    }

    /// `None` if either is NULL. Unless `is_binary`, text ignores case and trailing spaces.
    pub(crate) fn compare(&self, other: &Value<'_>, is_binary: bool) -> Option<Ordering> {
        if let (Some(left), Some(right)) = (self.integer(), other.integer()) {
            return Some(left.cmp(&right));
        }
        match (self, other) {
            (Self::Null, _) | (_, Value::Null) => None,
            (Self::Text(left), Value::Text(right)) if is_binary => Some(left.cmp(right)),
            (Self::Text(left), Value::Text(right)) => Some(folded(left).cmp(folded(right))),
            _ => self.to_double().partial_cmp(&other.to_double()),
        }
    }

    /// The order of `ORDER BY`, in which NULL comes first.
    pub(crate) fn order(&self, other: &Value<'_>) -> Ordering {
        // Text sorts after numbers, so that a column of both still has one consistent order.
        let class = |value: &Value<'_>| (!value.is_null(), matches!(value, Value::Text(_)));
        class(self).cmp(&class(other)).then_with(|| match self {
            Self::Text(_) => self.compare(other, false).unwrap_or(Ordering::Equal),
            _ => (self.to_double() + 0.0)
                .total_cmp(&(other.to_double() + 0.0))
                .then_with(|| self.to_integer().cmp(&other.to_integer())),
        })
    }

    /// Values of one type that compare equal hash alike.
    pub(crate) fn hash(&self, hasher: &mut impl Hasher) {
        match self {
            Self::Text(text) => folded(text).for_each(|letter| hasher.write_u32(letter.into())),
            other => hasher.write_u64((other.to_double() + 0.0).to_bits()),
        }
    }
}

impl From<i64> for Value<'_> {
    fn from(number: i64) -> Self {
        Self::Int(number)
    }
}

impl From<i32> for Value<'_> {
    fn from(number: i32) -> Self {
        Self::Int(number.into())
    }
}

impl From<u32> for Value<'_> {
    fn from(number: u32) -> Self {
        Self::Int(number.into())
    }
}

impl From<f32> for Value<'_> {
    fn from(number: f32) -> Self {
        Self::Float(number)
    }
}

impl<'a> From<&'a str> for Value<'a> {
    fn from(text: &'a str) -> Self {
        Self::text(text)
    }
}

impl From<bool> for Value<'_> {
    fn from(truth: bool) -> Self {
        Self::Int(truth.into())
    }
}

impl From<Option<bool>> for Value<'_> {
    fn from(truth: Option<bool>) -> Self {
        truth.map_or(Self::Null, Self::from)
    }
}

/// Floating-point numbers are written with the fewest digits that read back the same.
impl fmt::Display for Value<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let is_extreme = |number: f64| number != 0.0 && !(1e-15..1e15).contains(&number.abs());
        match self {
            Self::Null => formatter.write_str("NULL"),
            Self::Int(number) => number.fmt(formatter),
            Self::Unsigned(number) | Self::Hex(number) => number.fmt(formatter),
            Self::Decimal(number) => number.fmt(formatter),
            Self::Float(number) if is_extreme((*number).into()) => write!(formatter, "{number:e}"),
            Self::Double(number) if is_extreme(*number) => write!(formatter, "{number:e}"),
            Self::Float(number) => (number + 0.0).fmt(formatter),
            Self::Double(number) => (number + 0.0).fmt(formatter),
            Self::Text(text) => text.fmt(formatter),
        }
    }
}

fn folded(text: &str) -> impl Iterator<Item = char> {
    text.trim_end_matches(' ').chars().map(fold)
}

/// A letter as the `_general_ci` collations weigh it: in upper case, and without a Latin-1 accent.
pub(crate) fn fold(letter: char) -> char {
    if letter.is_ascii() {
        return letter.to_ascii_uppercase();
    }
    match letter.to_uppercase().next().unwrap_or(letter) {
        'À'..='Å' => 'A',
        'Ç' => 'C',
        'È'..='Ë' => 'E',
        'Ì'..='Ï' => 'I',
        'Ñ' => 'N',
        'Ò'..='Ö' => 'O',
        'Ù'..='Ü' => 'U',
        'Ý' | 'Ÿ' => 'Y',
        other => other,
    }
}
