//! A cursor over tokens, with the small steps that every rule of the grammar takes.

use super::lexer::{Lexer, Token};
use super::tree::Name;
use crate::error::{Error, ErrorKind, Result, snippet};
use crate::limits;
use crate::schema::Column;
use crate::value::Value;

/// Words that cannot be a bare name. MariaDB has more, but these end a clause or start one.
const RESERVED: [&str; 44] = [
    "AND",
    "AS",
    "ASC",
    "BETWEEN",
    "BY",
    "CASE",
    "CROSS",
    "DELETE",
    "DESC",
    "DIV",
    "ELSE",
    "FOR",
    "FORCE",
    "FROM",
    "GROUP",
    "HAVING",
    "IGNORE",
    "IN",
    "INNER",
    "INSERT",
    "INTO",
    "IS",
    "JOIN",
    "LEFT",
    "LIKE",
    "LIMIT",
    "NATURAL",
    "NOT",
    "ON",
    "OR",
    "ORDER",
    "RIGHT",
    "SELECT",
    "SET",
    "STRAIGHT_JOIN",
    "THEN",
    "UNION",
    "UPDATE",
    "USE",
    "USING",
    "VALUES",
    "WHEN",
    "WHERE",
    "XOR",
];

/// What the connection's state makes of a statement's words.
#[derive(Clone, Default)]
pub(crate) struct Dialect {
    pub has_ansi_quotes: bool,
    /// The running procedure's variables, innermost last.
    pub locals: Vec<Local>,
}

#[derive(Clone)]
pub(crate) struct Local {
    /// Its name and type.
    pub column: Column,
    /// The name under which the session keeps its value.
    pub variable: String,
}

#[derive(Clone)]
pub(crate) struct Parser<'a> {
    pub(super) lexer: Lexer<'a>,
    pub(super) token: Token<'a>,
    /// Where `token` starts.
    pub(super) start: usize,
    pub(super) depth: usize,
    pub(super) terms: usize,
    locals: &'a [Local],
    /// Whether `:=` has been met, so that a variable can differ from row to row.
    pub assigns: bool,
    /// The line of its file that the text starts on, if it comes straight from one.
    pub first_line: Option<u32>,
}

impl<'a> Parser<'a> {
    pub fn new(text: &'a str, dialect: &'a Dialect) -> Self {
        let mut lexer = Lexer::new(text, dialect.has_ansi_quotes);
        let (token, start) = lexer.next();
        Self {
            lexer,
            token,
            start,
            depth: 0,
            terms: 0,
            locals: &dialect.locals,
            assigns: false,
            first_line: None,
        }
    }

    pub(super) fn empty() -> Self {
        static PLAIN: Dialect = Dialect {
            has_ansi_quotes: false,
            locals: Vec::new(),
        };
        Self::new("", &PLAIN)
    }

    /// The variable that the current token names, if it is one of a procedure's own.
    pub(super) fn local(&self) -> Option<Name<'a>> {
        let name = match &self.token {
            Token::Word(word) => *word,
            Token::Name(name) => &**name,
            _ => return None,
        };
        let mut locals = self.locals.iter();
        let local = locals.rfind(|local| local.column.name.eq_ignore_ascii_case(name))?;
        (!matches!(self.peek(), Token::Symbol("." | "("))).then_some(local.variable.as_str().into())
    }

    /// Moves on, and gives the token that was current.
    pub(super) fn advance(&mut self) -> Token<'a> {
        let (token, start) = self.lexer.next();
        self.start = start;
        std::mem::replace(&mut self.token, token)
    }

    pub(super) fn peek(&self) -> Token<'a> {
        self.lexer.clone().next().0
    }

    pub fn text(&self) -> &'a str {
        self.lexer.text
    }

    /// The text from the current token on.
    pub(super) fn rest(&self) -> &'a str {
        &self.lexer.text[self.start..]
    }

    pub(super) fn is_at_end(&self) -> bool {
        self.token == Token::End
    }

    /// Whether the current token is this keyword or symbol.
    pub(super) fn is(&self, wanted: &str) -> bool {
        matches!(self.token, Token::Word(text) | Token::Symbol(text) if text.eq_ignore_ascii_case(wanted))
    }

    pub(super) fn is_any(&self, wanted: &[&str]) -> bool {
        wanted.iter().any(|wanted| self.is(wanted))
    }

    pub(super) fn eat(&mut self, wanted: &str) -> bool {
        let is_there = self.is(wanted);
        if is_there {
            self.advance();
        }
        is_there
    }

    pub(super) fn eat_any(&mut self, wanted: &[&str]) -> bool {
        wanted.iter().any(|wanted| self.eat(wanted))
    }

    /// Takes all of `words`, or none.
    pub(super) fn eat_all(&mut self, words: &[&str]) -> bool {
        if !self.is(words[0]) {
            return false;
        }
        let mut ahead = self.clone();
        let is_there = words.iter().all(|word| ahead.eat(word));
        if is_there {
            *self = ahead;
        }
        is_there
    }

    pub(super) fn expect(&mut self, wanted: &str) -> Result<()> {
        if self.eat(wanted) {
            Ok(())
        } else {
            Err(self.unexpected())
        }
    }

    pub fn expect_end(&mut self) -> Result<()> {
        // Under another delimiter, and in PREPARE, a statement may keep its semicolon.
        self.eat(";");
        if self.is_at_end() {
            Ok(())
        } else {
            Err(self.unexpected())
        }
    }

    pub(super) fn unexpected(&self) -> Error {
        let near = snippet(self.rest());
        let mut message = match self.token {
            Token::End => "Syntax error: the statement ends too soon".to_owned(),
            Token::Unclosed => format!("Syntax error: a quote or comment never ends: {near}"),
            _ => format!("Syntax error near '{near}'"),
        };
        let lines = self.lexer.text[..self.start].matches('\n').count() as u32;
        if let (Some(first), 1.., false) = (self.first_line, lines, self.is_at_end()) {
            message += &format!(", on line {}", first.saturating_add(lines));
        }
        match self.token {
            Token::End | Token::Unclosed => Error::new(ErrorKind::Unfinished, message),
            _ => Error::new(ErrorKind::Syntax, message),
        }
    }

    pub(super) fn is_at_name(&self) -> bool {
        matches!(self.token, Token::Name(_) | Token::Word(_)) && !self.is_any(&RESERVED)
    }

    pub(super) fn name(&mut self) -> Result<Name<'a>> {
        if self.is_at_name() {
            self.word()
        } else {
            Err(self.unexpected())
        }
    }

    /// A name, reserved or not, or a string in its place.
    pub(super) fn word(&mut self) -> Result<Name<'a>> {
        let word = match &mut self.token {
            Token::Word(word) => Name::from(*word),
            Token::Name(name) | Token::Literal(Value::Text(name)) => std::mem::take(name),
            _ => return Err(self.unexpected()),
        };
        self.advance();
        Ok(word)
    }

    /// A table's name, without its database.
    pub(super) fn table_name(&mut self) -> Result<Name<'a>> {
        let name = self.name()?;
        if self.eat(".") { self.word() } else { Ok(name) }
    }

    pub(super) fn count(&mut self) -> Result<u64> {
        let count = match self.token {
            Token::Literal(Value::Int(count)) => count.unsigned_abs(),
            Token::Literal(Value::Unsigned(count)) => count,
            _ => return Err(self.unexpected()),
        };
        self.advance();
        Ok(count)
    }

    /// One or more items with commas between.
    pub(super) fn list<T>(
        &mut self,
        mut item: impl FnMut(&mut Self) -> Result<T>,
    ) -> Result<Vec<T>> {
        let mut items = vec![item(self)?];
        while self.eat(",") {
            self.count_term()?;
            items.push(item(self)?);
        }
        Ok(items)
    }

    pub(super) fn bracketed<T>(&mut self, inner: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.expect("(")?;
        let result = inner(self)?;
        self.expect(")")?;
        Ok(result)
    }

    /// Runs a rule that can come back to itself.
    pub(super) fn nested<T>(&mut self, inner: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.depth >= limits::NESTING {
            return Err(Error::limit(limits::NESTING, "levels of nesting"));
        }
        self.depth += 1;
        let result = inner(self);
        self.depth -= 1;
        result
    }

    pub(super) fn count_term(&mut self) -> Result<()> {
        self.terms += 1;
        match self.terms <= limits::TERMS {
            true => Ok(()),
            false => Err(Error::limit(limits::TERMS, "terms in one statement")),
        }
    }

    /// Passes over tokens, and whole brackets, up to a comma, a closing bracket or the end.
    pub(super) fn skip_item(&mut self) -> Result<()> {
        let mut depth = 0usize;
        loop {
            match self.token {
                Token::Unclosed => return Err(self.unexpected()),
                Token::End | Token::Symbol(";") => return Ok(()),
                Token::Symbol("," | ")") if depth == 0 => return Ok(()),
                Token::Symbol("(") => depth += 1,
                Token::Symbol(")") => depth -= 1,
                _ => {}
            }
            self.advance();
        }
    }
}

/// Every name in `text`, bare or quoted.
pub(crate) fn names<'a>(
    text: &'a str,
    dialect: &Dialect,
) -> impl Iterator<Item = Name<'a>> + use<'a> {
    let mut lexer = Lexer::new(text, dialect.has_ansi_quotes);
    let tokens = std::iter::repeat_with(move || lexer.next().0);
    tokens
        .take_while(|token| *token != Token::End)
        .filter_map(|token| match token {
            Token::Word(word) => Some(word.into()),
            Token::Name(name) => Some(name),
            _ => None,
        })
}
