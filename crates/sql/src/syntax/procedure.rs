//! The grammar of the stored procedures that migrations use: blocks, variables and `IF`, but no loops.

use super::definition::ColumnDefinition;
use super::lexer::Token;
use super::parser::{Dialect, Parser};
use super::tree::Name;
use crate::error::{Error, Result};
use crate::schema::Column;

/// Expressions stay text, since what a name means depends on the variables declared by then.
pub(crate) enum Step<'a> {
    /// The text of one statement.
    Run(&'a str),
    /// The first branch whose condition holds is run.
    If(Vec<(&'a str, Vec<Step<'a>>)>),
    /// With its label, if it has one.
    Block(Option<Name<'a>>, Vec<Step<'a>>),
    /// Variables, and their first value.
    Declare(Vec<Column>, &'a str),
    Leave(Name<'a>),
}

const LOOPS: [&str; 5] = ["WHILE", "REPEAT", "LOOP", "FOR", "ITERATE"];

/// The steps of a procedure, from the text that follows its name.
pub(crate) fn procedure<'a>(text: &'a str, dialect: &'a Dialect) -> Result<Vec<Step<'a>>> {
    let mut parser = Parser::new(text, dialect);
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
            let label = (self.peek() == Token::Symbol(":")).then(|| self.word());
            let label = label.transpose()?;
            self.eat(":");
            if self.is_any(&LOOPS) || self.is_any(&["CASE", "SIGNAL"]) {
                return Err(Error::unsupported(
                    "A procedure with a loop, CASE or SIGNAL",
                ));
            } else if self.eat("BEGIN") {
                let inner = self.nested(Self::steps)?;
                self.expect("END")?;
                label.iter().for_each(|label| _ = self.eat(label));
                steps.push(Step::Block(label, inner));
            } else if self.eat("DECLARE") {
                steps.push(self.declaration()?);
            } else if self.eat("LEAVE") {
                steps.push(Step::Leave(self.word()?));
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

    fn expression_text(&mut self) -> Result<&'a str> {
        let start = self.start;
        self.expression()?;
        Ok(&self.lexer.text[start..self.start])
    }

    fn declaration(&mut self) -> Result<Step<'a>> {
        let names = self.list(Self::word)?;
        if self.is_any(&["HANDLER", "CURSOR", "CONDITION"]) {
            return Err(Error::unsupported("A procedure with a handler or a cursor"));
        }
        let mut definition = ColumnDefinition {
            column: Column::new("", self.column_type()?),
            default: None,
            after: None,
        };
        while !self.is_at_end() && !self.is_any(&["DEFAULT", ";"]) {
            self.attribute(&mut definition)?;
        }
        let value = self.eat("DEFAULT").then(|| self.expression_text());
        let local = |name: &Name<'_>| Column::new(name, definition.column.kind.clone());
        let locals = names.iter().map(local).collect();
        Ok(Step::Declare(locals, value.unwrap_or(Ok("NULL"))?))
    }

    fn branches(&mut self) -> Result<Step<'a>> {
        let mut branches = Vec::new();
        while branches.is_empty() || self.eat("ELSEIF") {
            let condition = self.expression_text()?;
            self.expect("THEN")?;
            branches.push((condition, self.steps()?));
        }
        if self.eat("ELSE") {
            branches.push(("TRUE", self.steps()?));
        }
        self.expect("END")?;
        self.expect("IF")?;
        Ok(Step::If(branches))
    }
}
