//! The tokens of one statement, on demand.

use std::borrow::Cow;
use std::ops::RangeInclusive;

use memchr::{memchr, memchr3};

use crate::number;
use crate::script::block_comment_length;
use crate::value::Value;

/// Code in a comment runs if it asks for no newer a server than this.
const SERVER_VERSION: u32 = 10_11_99;

const SYMBOLS: [&str; 10] = ["<=>", "<=", ">=", "<>", "!=", "<<", ">>", ":=", "&&", "||"];

#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) enum Token<'a> {
    #[default]
    End,
    /// A keyword or a bare name.
    Word(&'a str),
    /// A name between backticks.
    Name(Cow<'a, str>),
    Literal(Value<'a>),
    /// Without its first `@`.
    Variable(Cow<'a, str>),
    Symbol(&'a str),
    /// A quote or a comment that never ends.
    Unclosed,
}

#[derive(Clone)]
pub(crate) struct Lexer<'a> {
    pub text: &'a str,
    pub at: usize,
    /// Whether the next `*/` ends a comment that holds code.
    in_comment: bool,
    /// Whether double quotes enclose a name, and not a string.
    has_ansi_quotes: bool,
}

fn is_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$' | 0x80..)
}

impl<'a> Lexer<'a> {
    pub fn new(text: &'a str, has_ansi_quotes: bool) -> Self {
        Self {
            text,
            at: 0,
            in_comment: false,
            has_ansi_quotes,
        }
    }

    fn rest(&self) -> &'a [u8] {
        &self.text.as_bytes()[self.at..]
    }

    /// The next token and where it starts.
    pub fn next(&mut self) -> (Token<'a>, usize) {
        let is_closed = self.skip_comments().is_some();
        let start = self.at;
        let token = is_closed.then(|| self.token()).flatten();
        if token.is_none() {
            self.at = self.text.len();
        }
        (token.unwrap_or(Token::Unclosed), start)
    }

    /// A number, string or NULL that fills a whole cell of a row, as in a dump, and whether the
    /// row ends with it. Moves past the comma or bracket.
    #[inline]
    pub fn plain_cell(&mut self) -> Option<(Value<'a>, bool)> {
        let rest = self.rest();
        let blanks = usize::from(rest.first() == Some(&b' '));
        let (value, length) = match &rest[blanks..] {
            [b'\'', ..] => {
                let (text, length) = quoted(&self.text[self.at + blanks..])?;
                (Value::Text(text), length)
            }
            [b'N', b'U', b'L', b'L', ..] => (Value::Null, 4),
            other => number::scan(other)?,
        };
        let is_last = match rest.get(blanks + length)? {
            b',' => false,
            b')' => true,
            _ => return None,
        };
        self.at += blanks + length + 1;
        Some((value, is_last))
    }

    /// The same for a whole number within `range`, which is what most cells are.
    #[inline]
    pub fn plain_integer(&mut self, range: &RangeInclusive<i64>) -> Option<(i64, bool)> {
        const DIGITS: usize = 10;
        let bytes = self.text.as_bytes();
        let mut at = self.at + usize::from(*bytes.get(self.at)? == b' ');
        let is_negative = *bytes.get(at)? == b'-';
        at += usize::from(is_negative);
        let (start, mut number) = (at, 0i64);
        let end = loop {
            match *bytes.get(at)? {
                digit @ b'0'..=b'9' if at - start < DIGITS => {
                    number = number * 10 + i64::from(digit - b'0')
                }
                other => break other,
            }
            at += 1;
        };
        let number = if is_negative { -number } else { number };
        if at == start || !matches!(end, b',' | b')') || !range.contains(&number) {
            return None;
        }
        self.at = at + 1;
        Some((number, end == b')'))
    }

    /// After a row of `VALUES`: where the next starts, or that the statement ends. `None` if neither.
    #[inline]
    pub fn next_row(&mut self) -> Option<Option<usize>> {
        let gap = match self.rest() {
            [b',', b'(', ..] => 1,
            [b',', b'\n', b'(', ..] => 2,
            _ => {
                return match (self.next().0, self.next()) {
                    (Token::End, _) => Some(None),
                    (Token::Symbol(","), (Token::Symbol("("), start)) if !self.in_comment => {
                        Some(Some(start))
                    }
                    _ => None,
                };
            }
        };
        Some(Some(self.at + gap))
    }

    pub(super) fn is_in_comment(&self) -> bool {
        self.in_comment
    }

    fn skip_comments(&mut self) -> Option<()> {
        loop {
            let rest = self.rest();
            self.at += match rest {
                [b' ' | b'\t'..=b'\r', ..] => 1,
                [b'#', ..] | [b'-', b'-'] | [b'-', b'-', ..=b' ', ..] => {
                    memchr(b'\n', rest).unwrap_or(rest.len())
                }
                [b'*', b'/', ..] if self.in_comment => {
                    self.in_comment = false;
                    2
                }
                [b'/', b'*', ..] => match code_in_comment(rest) {
                    Some(start) => {
                        self.in_comment = true;
                        start
                    }
                    None => block_comment_length(rest)?,
                },
                _ => return Some(()),
            };
        }
    }

    fn token(&mut self) -> Option<Token<'a>> {
        let (text, rest) = (&self.text[self.at..], self.rest());
        let follows_name = self.text.as_bytes()[..self.at]
            .last()
            .is_some_and(|&byte| is_word(byte) || byte == b'`');
        let (token, length) = match rest {
            [] => (Token::End, 0),
            [b'"', ..] if self.has_ansi_quotes => {
                quoted(text).map(|(name, length)| (Token::Name(name), length))?
            }
            [b'\'' | b'"', ..] => {
                quoted(text).map(|(text, length)| (Token::Literal(Value::Text(text)), length))?
            }
            [b'`', ..] => quoted(text).map(|(name, length)| (Token::Name(name), length))?,
            [b'N' | b'n', b'\'', ..] => {
                let (text, length) = quoted(&text[1..])?;
                (Token::Literal(Value::Text(text)), length + 1)
            }
            [b'X' | b'x' | b'B' | b'b', b'\'', ..] => {
                let (digits, length) = quoted(&text[1..])?;
                let value = from_digits(rest[0].to_ascii_lowercase(), &digits);
                (
                    value.map_or(Token::Symbol(&text[..1]), Token::Literal),
                    length + 1,
                )
            }
            [b'@', b'\'' | b'"' | b'`', ..] => {
                let (name, length) = quoted(&text[1..])?;
                (Token::Variable(name), length + 1)
            }
            [b'@', tail @ ..] => {
                let system = usize::from(tail.first() == Some(&b'@'));
                let name = tail[system..]
                    .iter()
                    .take_while(|&&byte| is_word(byte) || byte == b'.');
                let length = 1 + system + name.count();
                (Token::Variable(text[1..length].into()), length)
            }
            [b'.', b'0'..=b'9', ..] if !follows_name => number_or_word(text),
            [first, ..] if is_word(*first) => number_or_word(text),
            _ => {
                let may_be_long = matches!(rest, [_, b'<' | b'=' | b'>' | b'&' | b'|', ..]);
                let long = SYMBOLS
                    .iter()
                    .find(|symbol| may_be_long && text.starts_with(**symbol));
                let length = long.map_or(1, |symbol| symbol.len());
                (Token::Symbol(&text[..length]), length)
            }
        };
        self.at += length;
        Some(token)
    }
}

/// Where the code starts in a comment such as `/*!40101 SET NAMES utf8 */`, if it is to be run.
fn code_in_comment(comment: &[u8]) -> Option<usize> {
    let (start, is_for_mariadb) = match comment {
        [_, _, b'!', ..] => (3, false),
        [_, _, b'M', b'!', ..] => (4, true),
        _ => return None,
    };
    let digits = comment[start..]
        .iter()
        .take(6)
        .take_while(|byte| byte.is_ascii_digit());
    let (count, version) = digits.fold((0, 0), |(count, version), digit| {
        (count + 1, version * 10 + u32::from(digit - b'0'))
    });
    if count < 5 {
        return Some(start);
    }
    // MariaDB has invisible columns too, and only spells them without the comment.
    let is_shared = comment[start + count..].starts_with(b" INVISIBLE ");
    let is_newer_mysql = !is_for_mariadb && !is_shared && (50_700..100_000).contains(&version);
    (version <= SERVER_VERSION && !is_newer_mysql).then_some(start + count)
}

/// The code of a statement that is all one comment, which only some servers run.
pub(crate) fn skipped_code(text: &str) -> Option<&str> {
    let code = text.strip_prefix("/*!")?.trim_end().strip_suffix("*/")?;
    let code = code.trim_start_matches(|letter: char| letter.is_ascii_digit());
    code_in_comment(text.as_bytes()).is_none().then_some(code)
}

/// A name may start with digits.
fn number_or_word(text: &str) -> (Token<'_>, usize) {
    let bytes = text.as_bytes();
    let word = &text[..bytes.iter().take_while(|&&byte| is_word(byte)).count()];
    if let [b'0', base @ (b'x' | b'b'), _, ..] = word.as_bytes()
        && let Some(value) = from_digits(*base, &word[2..])
    {
        return (Token::Literal(value), word.len());
    }
    match number::scan(bytes) {
        Some((value, length)) if length >= word.len() => (Token::Literal(value), length),
        _ => (Token::Word(word), word.len()),
    }
}

/// A literal in base `b'x'` or `b'b'`.
fn from_digits(base: u8, digits: &str) -> Option<Value<'static>> {
    let radix = if base == b'x' { 16 } else { 2 };
    if !digits.chars().all(|digit| digit.is_digit(radix)) {
        return None;
    }
    if let Ok(number) = u64::from_str_radix(digits, radix) {
        return Some(Value::Hex(number));
    }
    let pairs = digits
        .as_bytes()
        .rchunks(if base == b'x' { 2 } else { 8 })
        .rev();
    let bytes = pairs.map(|pair| u8::from_str_radix(str::from_utf8(pair).ok()?, radix).ok());
    let bytes: Vec<u8> = bytes.collect::<Option<_>>()?;
    Some(Value::text(String::from_utf8_lossy(&bytes).into_owned()))
}

/// The content of the string or name that starts `text`, and the length of all of it.
fn quoted(text: &str) -> Option<(Cow<'_, str>, usize)> {
    let bytes = text.as_bytes();
    let quote = bytes[0];
    let escape = if quote == b'`' { quote } else { b'\\' };
    let mut content = String::new();
    let mut from = 1;
    loop {
        let at = from + memchr3(quote, escape, b'\r', &bytes[from..])?;
        let next = bytes.get(at + 1).copied();
        let is_end = bytes[at] == quote && next != Some(quote);
        if is_end && from == 1 {
            return Some((text[1..at].into(), at + 1));
        }
        content.push_str(&text[from..at]);
        if is_end {
            return Some((content.into(), at + 1));
        }
        from = at + 2;
        match (bytes[at], next?) {
            // The client drops the carriage return of each line.
            (b'\r', b'\n') => content.push('\n'),
            (b'\r', _) => {
                content.push('\r');
                from -= 1;
            }
            (b'\\', 0x80..) => from -= 1,
            (b'\\', wildcard @ (b'%' | b'_')) => content.extend(['\\', wildcard.into()]),
            (b'\\', b'0') => content.push('\0'),
            (b'\\', b'b') => content.push('\x08'),
            (b'\\', b'n') => content.push('\n'),
            (b'\\', b'r') => content.push('\r'),
            (b'\\', b't') => content.push('\t'),
            (b'\\', b'Z') => content.push('\x1A'),
            (_, itself) => content.push(itself.into()),
        }
    }
}
