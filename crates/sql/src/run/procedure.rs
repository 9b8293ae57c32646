//! Stored procedures.

use super::program::deferred;
use super::{Note, Run};
use crate::error::{Error, Result};
use crate::limits;
use crate::syntax::tree::Name;
use crate::syntax::{Local, Parser, Step, names, procedure};
use crate::value::Value;

/// The label of the block that is being left, if one is.
type Flow<'a> = Result<Option<Name<'a>>>;

impl Run<'_> {
    /// As on a server, a procedure that fails halfway keeps what it has done.
    pub(super) fn call(&mut self, name: &str) -> Result<()> {
        let text = self.database.procedures.get(&name.to_lowercase()).cloned();
        let text =
            text.ok_or_else(|| Error::rejected(format!("PROCEDURE {name} does not exist")))?;
        let dialect = self.session.dialect.clone();
        self.session.state.spend(text.len())?;
        self.outcome.matters |= names(&text, &dialect).any(|name| self.catalog.uses(&name));
        let steps = procedure(&text, &dialect)?;
        let outer = std::mem::take(&mut self.session.dialect.locals);
        let flow = self.steps(steps);
        self.session.dialect.locals = outer;
        match flow? {
            Some(label) => Err(Error::rejected(format!(
                "LEAVE with no matching label: {label}"
            ))),
            None => Ok(()),
        }
    }

    fn steps<'a>(&mut self, steps: Vec<Step<'a>>) -> Flow<'a> {
        for step in steps {
            if let Some(label) = self.step(step)? {
                return Ok(Some(label));
            }
        }
        Ok(None)
    }

    fn step<'a>(&mut self, step: Step<'a>) -> Flow<'a> {
        match step {
            Step::Run(text) => self.inner(text)?,
            Step::If(branches) => {
                for (condition, steps) in branches {
                    if self.value_of(condition)?.truth() == Some(true) {
                        return self.steps(steps);
                    }
                }
            }
            Step::Block(label, steps) => {
                let outer = self.session.dialect.locals.len();
                let left = self.steps(steps)?;
                self.session.dialect.locals.truncate(outer);
                let is_own =
                    |left: &Name<'_>| label.is_some_and(|own| own.eq_ignore_ascii_case(left));
                return Ok(left.filter(|left| !is_own(left)));
            }
            Step::Declare(columns, value) => {
                let value = deferred(self.value_of(value))?;
                for column in columns {
                    let locals = &mut self.session.dialect.locals;
                    if locals.len() >= limits::LOCALS {
                        return Err(Error::limit(limits::LOCALS, "variables in a procedure"));
                    }
                    let variable = format!(" local {} {}", self.depth, locals.len());
                    let local = Local {
                        column,
                        variable: variable.clone(),
                    };
                    locals.push(local);
                    self.assign(&variable, value.clone())?;
                }
            }
            Step::Leave(label) => {
                // Updates guard themselves so, and would otherwise do nothing in silence.
                if self.outcome.matters && self.outcome.changed == 0 {
                    let reason = format!(
                        "The procedure reaches `LEAVE {label}` before it changes a row, so the rest of it was not run"
                    );

                    self.outcome.notes.push(Note::Withheld { reason });
                }
                return Ok(Some(label));
            }
        }
        Ok(None)
    }

    fn value_of(&self, expression: &str) -> Result<Value<'static>> {
        self.constant(&mut Parser::new(expression, &self.session.dialect).expression()?)
    }

    /// Sets a variable. One of a procedure's own takes the value as its type does.
    pub(super) fn assign(&self, name: &str, mut value: Result<Value<'static>>) -> Result<()> {
        let mut locals = self.session.dialect.locals.iter();
        if let (Some(local), Ok(value)) = (locals.find(|local| local.variable == name), &mut value)
        {
            local.column.coerce(value);
        }
        self.session.state.set_variable(name, value)
    }
}
