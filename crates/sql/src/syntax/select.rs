//! The grammar of SELECT, and of the clauses that UPDATE and DELETE share with it.

use std::rc::Rc;

use super::lexer::Token;
use super::parser::Parser;
use super::tree::{Expr, Item, Join, Name, Relation, Select, Selection};
use crate::error::{Error, Result, snippet};
use crate::value::Value;

impl<'a> Parser<'a> {
    /// Whether `SELECT` comes next, perhaps after opening brackets.
    pub(super) fn is_at_select(&self) -> bool {
        if !self.is("(") {
            return self.is("SELECT");
        }
        let mut ahead = self.clone();
        for _ in 0..crate::limits::NESTING {
            ahead.eat("(");
        }
        ahead.is("SELECT")
    }

    pub(super) fn select(&mut self) -> Result<Select<'a>> {
        self.select_into(None)
    }

    /// With `into`, the variables of an `INTO` clause are put there.
    pub(super) fn select_into(&mut self, into: Option<&mut Vec<Name<'a>>>) -> Result<Select<'a>> {
        self.nested(|parser| {
            let mut select = parser.union_member(into)?;
            let mut unions = Vec::new();
            while parser.eat("UNION") {
                let keeps_repeats = !parser.eat("DISTINCT") && parser.eat("ALL");
                unions.push((keeps_repeats, parser.union_member(None)?));
            }
            if !unions.is_empty() {
                if select.is_arranged() {
                    select = select.wrapped();
                }
                select.unions = unions;
            }
            if parser.is_any(&["ORDER", "LIMIT"]) {
                if select.is_arranged() {
                    select = select.wrapped();
                }
                parser.order_and_limit(&mut select.selection)?;
            }
            parser.eat_all(&["FOR", "UPDATE"]);
            Ok(select)
        })
    }

    fn union_member(&mut self, mut into: Option<&mut Vec<Name<'a>>>) -> Result<Select<'a>> {
        if self.is("(") {
            return self.bracketed(Self::select);
        }
        self.expect("SELECT")?;
        let is_distinct = !self.eat("ALL") && self.eat_any(&["DISTINCT", "DISTINCTROW"]);
        while self.eat_any(&["SQL_NO_CACHE", "SQL_CALC_FOUND_ROWS", "STRAIGHT_JOIN"]) {}
        let mut select = Select {
            is_distinct,
            items: self.list(Self::item)?,
            ..Select::default()
        };
        if let Some(into) = &mut into {
            into.extend(self.variables_into()?);
        }
        if self.eat("FROM") && !self.eat("DUAL") {
            select.selection.joins = self.joins()?;
        }
        select.selection.filter = self.clause("WHERE")?;
        if self.eat_all(&["GROUP", "BY"]) {
            select.group = self.list(Self::expression)?;
        }
        select.having = self.clause("HAVING")?;
        Ok(select)
    }

    pub(super) fn variables_into(&mut self) -> Result<Vec<Name<'a>>> {
        if !self.eat("INTO") {
            return Ok(Vec::new());
        }
        self.list(|parser| match (parser.local(), parser.advance()) {
            (Some(name), _) | (_, Token::Variable(name)) => Ok(name),
            _ => Err(Error::unsupported("SELECT INTO anything but variables")),
        })
    }

    pub(super) fn clause(&mut self, keyword: &str) -> Result<Option<Expr<'a>>> {
        self.eat(keyword).then(|| self.expression()).transpose()
    }

    pub(super) fn order_and_limit(&mut self, selection: &mut Selection<'a>) -> Result<()> {
        if self.eat_all(&["ORDER", "BY"]) {
            selection.order = self.list(|parser| {
                let key = parser.expression()?;
                Ok((key, !parser.eat("ASC") && parser.eat("DESC")))
            })?;
        }
        if self.eat("LIMIT") {
            let count = |parser: &mut Self| Ok(parser.count()?.try_into().unwrap_or(usize::MAX));
            let mut limit = count(self)?;
            if self.eat(",") {
                selection.skip = std::mem::replace(&mut limit, count(self)?);
            } else if self.eat("OFFSET") {
                selection.skip = count(self)?;
            }
            selection.limit = Some(limit);
        }
        Ok(())
    }

    fn item(&mut self) -> Result<Item<'a>> {
        if self.eat("*") {
            return Ok(Item::All(None));
        }
        let mut ahead = self.clone();
        if ahead.is_at_name() {
            let table = ahead.word()?;
            if ahead.eat_all(&[".", "*"]) {
                *self = ahead;
                return Ok(Item::All(Some(table)));
            }
        }
        let start = self.start;
        let expr = self.expression()?;
        let is_quoted_alias = matches!(self.token, Token::Literal(Value::Text(_)));
        let name = match &expr {
            _ if self.eat("AS") || self.is_at_name() || is_quoted_alias => self.word()?,
            Expr::Column(column) => column.name.clone(),
            _ => snippet(self.lexer.text[start..self.start].trim_end()).into(),
        };
        Ok(Item::Named(name, Rc::new(expr)))
    }

    pub(super) fn joins(&mut self) -> Result<Vec<Join<'a>>> {
        let mut joins = self.joined_table()?;
        loop {
            self.count_term()?;
            if self.is("NATURAL") {
                return Err(Error::unsupported("NATURAL JOIN"));
            }
            let (is_left, is_right) = (self.eat("LEFT"), self.eat("RIGHT"));
            if is_left || is_right || self.eat_any(&["INNER", "CROSS"]) {
                self.eat("OUTER");
                self.expect("JOIN")?;
            } else if !self.eat_any(&[",", "JOIN", "STRAIGHT_JOIN"]) {
                return Ok(joins);
            }
            let Ok([mut next]) = <[_; 1]>::try_from(self.joined_table()?) else {
                return Err(Error::unsupported("A join in brackets"));
            };
            if is_right {
                let [first] = &mut joins[..] else {
                    return Err(Error::unsupported("RIGHT JOIN after another join"));
                };
                std::mem::swap(first, &mut next);
            }
            next.is_left = is_left || is_right;
            next.on = self.clause("ON")?;
            if self.eat("USING") {
                next.using = self.bracketed(|parser| parser.list(Self::name))?;
            }
            joins.push(next);
        }
    }

    /// One table, or several in brackets.
    fn joined_table(&mut self) -> Result<Vec<Join<'a>>> {
        let (relation, mut alias) = if self.is("(") && self.is_at_select() {
            (
                Relation::Derived(Box::new(self.bracketed(Self::select)?)),
                None,
            )
        } else if self.is("(") {
            return self.nested(|parser| parser.bracketed(Self::joins));
        } else {
            let first = self.name()?;
            let second = self.eat(".").then(|| self.word()).transpose()?;
            let is_information =
                second.is_some() && first.eq_ignore_ascii_case("information_schema");
            let name = second.unwrap_or(first);
            let relation = if is_information {
                Relation::Information
            } else {
                Relation::Table
            };
            (relation(name.clone()), Some(name))
        };
        if self.eat("AS") || self.is_at_name() {
            alias = Some(self.name()?);
        }
        while self.eat_any(&["USE", "FORCE", "IGNORE"]) {
            self.skip_index_hint()?;
        }
        let alias = alias.ok_or_else(|| self.unexpected())?;
        Ok(vec![Join {
            relation,
            alias,
            is_left: false,
            on: None,
            using: Vec::new(),
        }])
    }

    fn skip_index_hint(&mut self) -> Result<()> {
        self.eat_any(&["INDEX", "KEY"]);
        self.bracketed(|parser| parser.list(Self::word)).map(drop)
    }
}

impl Select<'_> {
    /// Whether a further ORDER BY, LIMIT or UNION would have to apply to its finished rows.
    fn is_arranged(&self) -> bool {
        !self.unions.is_empty()
            || !self.selection.order.is_empty()
            || self.selection.limit.is_some()
    }
}
