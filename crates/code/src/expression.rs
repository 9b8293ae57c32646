//! Integer expressions, kept until the names in them can be resolved.

use std::sync::Arc;

use crate::read::{Kind, Token};

/// Longer ones count as not constant, which also bounds their nesting.
const MAX_TOKENS: usize = 64;

/// Loosest first.
const OPERATORS: [&[&str]; 5] = [&["|"], &["&"], &["<<", ">>"], &["+", "-"], &["*", "/"]];

enum Term {
    Number(i64),
    Name(String),
    Operator(&'static str),
}

/// Its terms in postfix order.
#[derive(Clone)]
pub(crate) struct Expression {
    terms: Arc<[Term]>,
    /// It is written as bits, as no id is.
    pub is_mask: bool,
}

impl Expression {
    pub fn zero() -> Self {
        Self {
            terms: Arc::new([Term::Number(0)]),
            is_mask: false,
        }
    }

    pub fn parse(tokens: &[Token<'_>]) -> Option<Self> {
        if tokens.len() > MAX_TOKENS {
            return None;
        }
        let mut parser = Parser {
            rest: tokens,
            terms: Vec::new(),
        };
        parser.level(0)?;
        let is_bits = |token: &Token<'_>| {
            token.text.starts_with("0x") || matches!(token.text, "|" | "<<" | "~")
        };
        parser.rest.is_empty().then(|| Self {
            terms: parser.terms.into(),
            is_mask: tokens.iter().any(is_bits),
        })
    }

    pub fn value(&self, mut resolve: impl FnMut(&str) -> Option<i64>) -> Option<i64> {
        let mut stack = Vec::new();
        for term in self.terms.iter() {
            let value = match term {
                Term::Number(number) => *number,
                Term::Name(name) => resolve(name)?,
                Term::Operator(operator) => {
                    let (right, left): (i64, i64) = (stack.pop()?, stack.pop()?);
                    match *operator {
                        "|" => left | right,
                        "&" => left & right,
                        "<<" => left.checked_shl(right.try_into().ok()?)?,
                        ">>" => left.checked_shr(right.try_into().ok()?)?,
                        "+" => left.checked_add(right)?,
                        "-" => left.checked_sub(right)?,
                        "*" => left.checked_mul(right)?,
                        _ => left.checked_div(right)?,
                    }
                }
            };
            stack.push(value);
        }
        stack.pop()
    }
}

/// An integer literal. A fraction, or a duration such as `5s`, is none.
pub(crate) fn integer(text: &str) -> Option<i64> {
    let digits = text
        .trim_end_matches(['u', 'U', 'l', 'L'])
        .replace('\'', "");
    match digits.split_at_checked(2) {
        Some(("0x" | "0X", rest)) => i64::from_str_radix(rest, 16).ok(),
        Some(("0b", rest)) => i64::from_str_radix(rest, 2).ok(),
        _ => digits.parse().ok(),
    }
}

pub(crate) fn is_integer_type(name: &str) -> bool {
    let stem = name.strip_prefix('u').unwrap_or(name);
    stem.strip_prefix("int")
        .is_some_and(|size| size.is_empty() || size.starts_with(['1', '3', '6', '8']))
}

struct Parser<'a> {
    rest: &'a [Token<'a>],
    terms: Vec<Term>,
}

impl Parser<'_> {
    fn take(&mut self, text: &str) -> bool {
        let is_next = self.rest.first().is_some_and(|token| token.text == text);
        if is_next {
            self.rest = &self.rest[1..];
        }
        is_next
    }

    fn level(&mut self, level: usize) -> Option<()> {
        let Some(operators) = OPERATORS.get(level) else {
            return self.operand();
        };
        self.level(level + 1)?;
        while let Some(operator) = operators.iter().find(|operator| self.take(operator)) {
            self.level(level + 1)?;
            self.terms.push(Term::Operator(operator));
        }
        Some(())
    }

    fn operand(&mut self) -> Option<()> {
        let mut token = self.rest.split_off_first()?;
        match (token.kind, token.text) {
            (Kind::Number, text) => self.terms.push(Term::Number(integer(text)?)),
            (_, "true") => self.terms.push(Term::Number(1)),
            (_, "false") => self.terms.push(Term::Number(0)),
            (_, "-" | "~") => {
                self.terms.push(Term::Number(-i64::from(token.text == "~")));
                self.operand()?;
                self.terms.push(Term::Operator("-"));
            }
            (_, "(") => {
                self.level(0)?;
                return self.take(")").then_some(());
            }
            (Kind::Word, name) if is_integer_type(name) => return self.operand(),
            (Kind::Word, _) => {
                while self.take("::") || self.take(".") {
                    token = self.rest.split_off_first()?;
                }
                self.terms.push(Term::Name(token.text.to_owned()));
            }
            _ => return None,
        }
        Some(())
    }
}
