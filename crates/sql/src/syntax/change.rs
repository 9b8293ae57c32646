//! The grammar of INSERT, REPLACE, UPDATE and DELETE.

use std::ops::RangeInclusive;

use super::lexer::{Lexer, Token};
use super::parser::Parser;
use super::tree::{ColumnName, Expr, Name, Select, Selection};
use crate::error::{Error, Result};
use crate::value::Value;

pub(crate) struct Insert<'a> {
    pub table: Name<'a>,
    pub replaces: bool,
    pub ignores: bool,
    pub columns: Option<Vec<Name<'a>>>,
    pub source: InsertSource<'a>,
    /// `ON DUPLICATE KEY UPDATE`, unless it follows `VALUES` and so has not been reached.
    pub on_duplicate: Vec<Assignment<'a>>,
}

pub(crate) enum InsertSource<'a> {
    /// A parser that stands at the first row. Rows are read one at a time.
    Values(Parser<'a>),
    /// `SET a = 1, b = 2`.
    Row(Vec<Expr<'a>>),
    Select(Box<Select<'a>>),
}

pub(crate) struct Assignment<'a> {
    /// An [`Expr::Column`], and a cell once bound.
    pub target: Expr<'a>,
    pub value: Expr<'a>,
}

pub(crate) struct Update<'a> {
    pub ignores: bool,
    pub assignments: Vec<Assignment<'a>>,
    pub selection: Selection<'a>,
}

pub(crate) struct Delete<'a> {
    /// The aliases of the tables that lose rows.
    pub targets: Vec<Name<'a>>,
    pub selection: Selection<'a>,
}

impl<'a> Parser<'a> {
    /// The words between the verb and the table, and whether `IGNORE` is one.
    fn modifiers(&mut self) -> bool {
        while self.eat_any(&["LOW_PRIORITY", "HIGH_PRIORITY", "DELAYED", "QUICK"]) {}
        self.eat("IGNORE")
    }

    pub(super) fn insert(&mut self, replaces: bool) -> Result<Insert<'a>> {
        let ignores = self.modifiers();
        self.eat("INTO");
        let table = self.table_name()?;
        let mut columns = None;
        if self.is("(") && !self.is_at_select() {
            columns = Some(self.bracketed(|parser| match parser.is(")") {
                true => Ok(Vec::new()),
                false => parser.list(|parser| Ok(parser.column_name()?.name)),
            })?);
        }
        let source = if self.eat_any(&["VALUES", "VALUE"]) {
            InsertSource::Values(std::mem::replace(self, Self::empty()))
        } else if columns.is_none() && self.eat("SET") {
            let pairs = self.list(Self::pair)?.into_iter();
            let (names, values) = pairs.map(|(column, value)| (column.name, value)).unzip();
            columns = Some(names);
            InsertSource::Row(values)
        } else {
            InsertSource::Select(Box::new(self.select()?))
        };
        let on_duplicate = self.on_duplicate()?;
        Ok(Insert {
            table,
            replaces,
            ignores,
            columns,
            source,
            on_duplicate,
        })
    }

    /// Starts a row of `VALUES`, and gives where it is and whether it is empty. Until `close_row`,
    /// the lexer stands just past a bracket or a comma, and `token` lags behind.
    pub fn open_row(&mut self) -> Result<(usize, bool)> {
        self.terms = 0;
        if !matches!(self.token, Token::Symbol("(")) {
            return Err(self.unexpected());
        }
        let start = self.start;
        let starts_with_digit = self
            .rest()
            .as_bytes()
            .get(1)
            .is_some_and(u8::is_ascii_digit);
        let is_empty = !starts_with_digit && self.is_at_empty_row();
        if is_empty {
            self.advance();
        }
        Ok((start, is_empty))
    }

    /// The lexer, and where the row starts that the parser stands at.
    pub fn at_first_row(&self) -> Option<(Lexer<'a>, usize)> {
        let is_plain = self.token == Token::Symbol("(") && !self.lexer.is_in_comment();
        is_plain.then(|| (self.lexer.clone(), self.start))
    }

    /// The next cell if it is a whole number within `range`, and whether it ends its row.
    #[inline]
    pub fn integer_cell(&mut self, range: &RangeInclusive<i64>) -> Option<(i64, bool)> {
        self.lexer.plain_integer(range)
    }

    /// The next cell, and whether it ends its row.
    #[inline]
    pub fn cell(&mut self) -> Result<(Expr<'a>, bool)> {
        if let Some((value, is_last)) = self.lexer.plain_cell() {
            return Ok((Expr::Literal(value), is_last));
        }
        self.advance();
        let value = self.value()?;
        match self.is_any(&[",", ")"]) {
            true => Ok((value, self.is(")"))),
            false => Err(self.unexpected()),
        }
    }

    /// Tells whether another row follows.
    pub fn close_row(&mut self) -> bool {
        self.advance();
        self.eat(",")
    }

    /// Passes over a row. Gives how many cells it has, and whether another follows.
    pub fn skip_row(&mut self) -> Result<(usize, bool)> {
        let (mut cells, (_, mut is_over)) = (0, self.open_row()?);
        while !is_over {
            is_over = match self.integer_cell(&(i64::MIN..=i64::MAX)) {
                Some((_, is_last)) => is_last,
                None => self.cell()?.1,
            };
            cells += 1;
        }
        Ok((cells, self.close_row()))
    }

    pub fn is_at_empty_row(&self) -> bool {
        self.is("(") && self.peek() == Token::Symbol(")")
    }

    /// Whether the rows that start here may be followed by `ON DUPLICATE KEY UPDATE`.
    pub fn may_update_duplicates(&self) -> bool {
        // Searching for the K of KEY is far cheaper than reading the rows twice.
        let text = self.rest().as_bytes();
        memchr::memchr2_iter(b'K', b'k', text).any(|at| {
            let before = text[..at].trim_ascii_end();
            before.len() < at
                && (before.ends_with(b"*/")
                    || before
                        .last_chunk::<9>()
                        .is_some_and(|word| word.eq_ignore_ascii_case(b"DUPLICATE")))
        })
    }

    pub fn on_duplicate(&mut self) -> Result<Vec<Assignment<'a>>> {
        if self.is("AS") {
            return Err(Error::unsupported("An alias for the inserted row"));
        }
        match self.eat_all(&["ON", "DUPLICATE", "KEY", "UPDATE"]) {
            true => self.assignments(),
            false => Ok(Vec::new()),
        }
    }

    fn pair(&mut self) -> Result<(ColumnName<'a>, Expr<'a>)> {
        let column = self.column_name()?;
        if !self.eat(":=") {
            self.expect("=")?;
        }
        Ok((column, self.value()?))
    }

    fn assignments(&mut self) -> Result<Vec<Assignment<'a>>> {
        self.list(|parser| {
            let (column, value) = parser.pair()?;
            Ok(Assignment {
                target: Expr::Column(Box::new(column)),
                value,
            })
        })
    }

    pub(super) fn update(&mut self) -> Result<Update<'a>> {
        let ignores = self.modifiers();
        let mut selection = Selection {
            joins: self.joins()?,
            ..Selection::default()
        };
        self.expect("SET")?;
        let assignments = self.assignments()?;
        selection.filter = self.clause("WHERE")?;
        self.order_and_limit(&mut selection)?;
        Ok(Update {
            ignores,
            assignments,
            selection,
        })
    }

    pub(super) fn delete(&mut self) -> Result<Delete<'a>> {
        self.modifiers();
        let starts_with_from = self.eat("FROM");
        let first_table = self.clone();
        let mut targets = self.list(Self::delete_target)?;
        let is_joined = self.eat(if starts_with_from { "USING" } else { "FROM" });
        if !is_joined && starts_with_from {
            *self = first_table.clone();
        } else if !is_joined {
            return Err(self.unexpected());
        }
        let mut selection = Selection {
            joins: self.joins()?,
            ..Selection::default()
        };
        if !is_joined {
            let [only] = &selection.joins[..] else {
                return Err(first_table.unexpected());
            };
            targets = vec![only.alias.clone()];
        }
        selection.filter = self.clause("WHERE")?;
        self.order_and_limit(&mut selection)?;
        Ok(Delete { targets, selection })
    }

    fn delete_target(&mut self) -> Result<Name<'a>> {
        let mut name = self.name()?;
        while self.eat(".") && !self.eat("*") {
            name = self.word()?;
        }
        Ok(name)
    }

    /// `SET name = value` for a setting, whose value can be a bare word.
    pub(super) fn setting_value(&mut self) -> Result<Expr<'a>> {
        let is_bare = matches!(self.token, Token::Word(_) | Token::Name(_))
            && self.peek() != Token::Symbol("(");
        if is_bare {
            Ok(Expr::Literal(Value::Text(self.word()?)))
        } else {
            self.expression()
        }
    }
}
