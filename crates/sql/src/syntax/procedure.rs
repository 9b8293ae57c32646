//! The grammar of the stored procedures that migrations use: statements under `IF`, and no more.

use super::lexer::Token;
use super::parser::Parser;
use super::tree::Expr;
use crate::error::{Error, Result};

pub(crate) enum Step<'a> {
    /// The text of one statement.
    Run(&'a str),
    /// The first branch whose condition holds is run.
    If(Vec<(Expr<'a>, Vec<Step<'a>>)>),
}

const UNSUPPORTED: [&str; 8] = [
    "DECLARE", "WHILE", "REPEAT", "LOOP", "FOR", "CASE", "LEAVE", "SIGNAL",
];

/// The steps of a procedure, from the text that follows its name.
pub(crate) fn procedure(text: &str) -> Result<Vec<Step<'_>>> {
    let mut parser = Parser::new(text);
    if !parser.eat_all(&["(", ")"]) {
        return Err(Error::unsupported("A procedure with parameters"));
    }
    let traits = [
        "NOT",
        "DETERMINISTIC",
        "MODIFIES",
        "READS",
        "CONTAINS",
        "SQL",
        "DATA",
        "SECURITY",
        "INVOKER",
        "DEFINER",
    ];
    while parser.eat_any(&traits) || parser.eat("COMMENT") && parser.word().is_ok() {}
    let steps = parser.steps()?;
    parser.expect_end().map(|()| steps)
}

impl<'a> Parser<'a> {
    fn steps(&mut self) -> Result<Vec<Step<'a>>> {
        let mut steps = Vec::new();
        while !self.is_at_end() && !self.is_any(&["END", "ELSE", "ELSEIF"]) {
            if self.is_any(&UNSUPPORTED) || self.peek() == Token::Symbol(":") {
                return Err(Error::unsupported(
                    "A procedure with loops or local variables",
                ));
            } else if self.eat("BEGIN") {
                steps.extend(self.nested(Self::steps)?);
                self.expect("END")?;
            } else if self.eat("IF") {
                steps.push(self.nested(Self::branches)?);
            } else {
                let start = self.start;
                while !self.is_at_end() && !self.is(";") {
                    self.advance();
                }
                steps.push(Step::Run(&self.lexer.text[start..self.start]));
            }
            self.eat(";");
        }
        Ok(steps)
    }

    fn branches(&mut self) -> Result<Step<'a>> {
        let mut branches = Vec::new();
        while branches.is_empty() || self.eat("ELSEIF") {
            let condition = self.expression()?;
            self.expect("THEN")?;
            branches.push((condition, self.steps()?));
        }
        if self.eat("ELSE") {
            branches.push((Expr::Literal(true.into()), self.steps()?));
        }
        self.expect("END")?;
        self.expect("IF")?;
        Ok(Step::If(branches))
    }
}
