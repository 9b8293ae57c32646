//! What expressions read and write beside tables: variables, complaints and the work done.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;

use crate::error::{Error, Result};
use crate::limits;
use crate::value::Value;

#[derive(Default)]
pub(crate) struct State {
    /// A value that could not be worked out holds the reason, which fails whatever reads it.
    variables: RefCell<HashMap<String, Result<Value<'static>>>>,
    variable_bytes: Cell<usize>,
    /// The database that is in use.
    pub database: String,
    pub last_insert_id: u64,
    /// The first thing in this statement that strict mode would refuse.
    pub complaint: RefCell<Option<String>>,
    pub work: Cell<u64>,
}

/// A setting is the same one whether it is written `@@x` or `@@SESSION.x`.
fn key(name: &str) -> String {
    match name
        .strip_prefix('@')
        .and_then(|setting| setting.split_once('.'))
    {
        Some((_, setting)) => format!("@{}", setting.to_ascii_lowercase()),
        None => name.to_ascii_lowercase(),
    }
}

impl State {
    pub fn variable(&self, name: &str) -> Result<Value<'static>> {
        let unset = || {
            Ok(if name.starts_with('@') {
                Value::text("")
            } else {
                Value::Null
            })
        };
        self.variables
            .borrow()
            .get(&key(name))
            .cloned()
            .unwrap_or_else(unset)
    }

    pub fn set_variable(&self, name: &str, value: Result<Value<'static>>) -> Result<()> {
        let size = |value: &Result<Value<'_>>| match value {
            Ok(Value::Text(text)) => 64 + name.len() + text.len(),
            _ => 64 + name.len(),
        };
        let (key, mut variables) = (key(name), self.variables.borrow_mut());
        let bytes = self.variable_bytes.get() + size(&value)
            - variables
                .get(&key)
                .map_or(0, size)
                .min(self.variable_bytes.get());
        if bytes > limits::VARIABLE_BYTES {
            return Err(Error::limit(
                limits::VARIABLE_BYTES >> 20,
                "MiB of variables",
            ));
        }
        self.variable_bytes.set(bytes);
        // A variable holds a FLOAT as the double that it is.
        let widen = |value| match value {
            Value::Float(number) => Value::Double(number.into()),
            other => other,
        };
        variables.insert(key, value.map(widen));
        Ok(())
    }

    pub fn complain(&self, message: impl FnOnce() -> String) {
        self.complaint.borrow_mut().get_or_insert_with(message);
    }

    #[inline]
    pub fn spend(&self, work: usize) -> Result<()> {
        self.work.set(self.work.get() + work as u64);
        match self.work.get() <= limits::WORK {
            true => Ok(()),
            false => Err(Error::limit(limits::WORK, "steps in one statement")),
        }
    }
}
