//! A cell as spreadsheets and database tools write it, as the value that it stands for.

use std::borrow::Cow;

use phasescope_sql::{Column, Type, Value};

use crate::export::FORMULA_STARTS;

/// Marks between groups of digits that cannot be taken for a decimal mark.
const SPACERS: [char; 6] = [' ', '\u{A0}', '\u{202F}', '\u{2009}', '\'', '’'];

/// The decimal mark that a cell proves its file to use. `1,234` proves nothing.
fn decimal_mark(cell: &str) -> Option<char> {
    let digits = cell.trim().trim_start_matches(['-', '−', '+']);
    if !digits
        .chars()
        .all(|letter| matches!(letter, '0'..='9' | '.' | ','))
    {
        return None;
    }
    let (whole, fraction) = digits.rsplit_once(['.', ','])?;
    let mark = digits[whole.len()..].chars().next()?;
    let other = if mark == '.' { ',' } else { '.' };
    match () {
        () if whole.contains(mark) => (fraction.len() == 3).then_some(other),
        () if whole.contains(other) || fraction.len() != 3 => Some(mark),
        () => (!(1..=3).contains(&whole.len()) || whole.starts_with('0')).then_some(mark),
    }
}

/// The decimal mark that most of these numbers prove.
pub(super) fn usual_mark(cells: impl Iterator<Item = impl AsRef<[u8]>>) -> Option<char> {
    let marks = cells.filter_map(|cell| decimal_mark(str::from_utf8(cell.as_ref()).ok()?));
    let balance: i64 = marks.map(|mark| if mark == '.' { 1 } else { -1 }).sum();
    (balance != 0).then_some(if balance > 0 { '.' } else { ',' })
}

/// `None` leaves the column its default. `mark` is the file's decimal mark, if that is known.
pub(super) fn value<'c>(
    cell: &'c str,
    column: &Column,
    mark: Option<char>,
) -> Result<Option<Value<'c>>, String> {
    let mut cell = cell.trim();
    // What a spreadsheet is given to keep a cell as it is, and quotes that follow a space.
    for opening in ["=\"", "\""]
        .into_iter()
        .filter(|_| column.kind.is_numeric())
    {
        cell = cell
            .strip_prefix(opening)
            .and_then(|rest| rest.strip_suffix('"'))
            .unwrap_or(cell);
    }
    if cell == "\\N"
        || cell == "NULL"
        || cell == "(NULL)"
        || column.kind.is_numeric() && cell.eq_ignore_ascii_case("null")
    {
        return Ok(column.is_nullable.then_some(Value::Null));
    }
    if !column.kind.is_numeric() {
        let is_absent = cell.is_empty() && !matches!(column.kind, Type::Text { .. });
        return Ok((!is_absent).then(|| Value::Text(text(cell))));
    }
    if cell.is_empty() {
        return Ok(None);
    }
    let is_whole = matches!(column.kind, Type::Integer { .. });
    let wanted = if is_whole {
        "a whole number"
    } else {
        "a number"
    };
    let shown: String = cell.chars().take(40).collect();
    let number = number(cell, is_whole, mark);
    number.map(Some).ok_or_else(|| {
        format!(
            "'{shown}' in column '{}' is not plainly {wanted}",
            column.name
        )
    })
}

fn text(cell: &str) -> Cow<'_, str> {
    let is_guarded = cell.trim_start_matches('\'').starts_with(FORMULA_STARTS);
    let cell = cell
        .strip_prefix('\'')
        .filter(|_| is_guarded)
        .unwrap_or(cell);
    // Files that were cut out of a dump keep its escapes.
    if cell.contains("\\'") {
        cell.replace("\\'", "'").into()
    } else {
        cell.into()
    }
}

fn number(cell: &str, is_whole: bool, mark: Option<char>) -> Option<Value<'static>> {
    if let Ok(number) = cell.parse() {
        return Some(Value::Int(number));
    }
    if let Some(truth) = ["false", "true"]
        .iter()
        .position(|word| word.eq_ignore_ascii_case(cell))
    {
        return Some(Value::Int(truth as i64));
    }
    if let Some(digits) = cell.strip_prefix("0x") {
        return i64::from_str_radix(digits, 16).ok().map(Value::Int);
    }
    let mut text = cell.replace(SPACERS, "").replace(['−', '–'], "-");
    if let Some(positive) = text
        .strip_prefix('(')
        .and_then(|rest| rest.strip_suffix(')'))
        .or(text.strip_suffix('-'))
    {
        text = format!("-{positive}");
    }
    let last_mark = text.chars().rfind(|letter| matches!(letter, '.' | ','));
    let decimal = match decimal_mark(&text).or(mark.filter(|_| !text.contains(['e', 'E']))) {
        Some(mark) => Some(mark),
        // `169.000` is either 169 or 169000.
        None if is_whole && text.ends_with("000") && last_mark.is_some() => return None,
        None if is_whole && !text.contains(['e', 'E']) => None,
        None => last_mark,
    };
    let (whole, fraction) = decimal
        .and_then(|mark| text.split_once(mark))
        .unwrap_or((&text, ""));
    let mut groups = whole.split(['.', ',']);
    let mut digits = groups.next()?.to_owned();
    for group in groups {
        digits += Some(group).filter(|group| group.len() == 3)?;
    }
    let number: f64 = if fraction.is_empty() {
        digits.parse()
    } else {
        format!("{digits}.{fraction}").parse()
    }
    .ok()?;
    (number.is_finite() && (!is_whole || number.fract() == 0.0)).then_some(Value::Double(number))
}
