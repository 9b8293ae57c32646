//! Why a statement changed nothing.

use std::fmt;

pub(crate) type Result<T> = std::result::Result<T, Error>;

/// Where MariaDB refuses the same statement, the message is MariaDB's.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Error(Box<(ErrorKind, String)>);

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum ErrorKind {
    Syntax,
    /// The text ends before the statement, a quote or a comment does.
    Unfinished,
    /// Well formed, but it breaks a rule of the tables, such as a key.
    Rejected,
    MissingTable(String),
    /// `table` is the assumed table that could be given the column, if there is one.
    MissingColumn {
        table: Option<String>,
        column: String,
    },
    /// MariaDB would run it.
    Unsupported,
    Limit,
    /// It reads this table, whose rows were passed over. Replay again with that one in use.
    NeedsRows(String),
    /// The stream of statements failed.
    Unreadable,
}

impl Error {
    pub(crate) fn new(kind: ErrorKind, message: impl ToString) -> Self {
        Self(Box::new((kind, message.to_string())))
    }

    pub(crate) fn rejected(message: impl ToString) -> Self {
        Self::new(ErrorKind::Rejected, message)
    }

    pub(crate) fn unsupported(what: impl fmt::Display) -> Self {
        let message = format!("{what} is not supported, so the statement was not run");
        Self::new(ErrorKind::Unsupported, message)
    }

    pub(crate) fn limit(limit: impl fmt::Display, what: &str) -> Self {
        Self::new(
            ErrorKind::Limit,
            format!("Over the limit of {limit} {what}"),
        )
    }

    pub(crate) fn missing_table(table: &str) -> Self {
        let message = format!("Table '{table}' doesn't exist");
        Self::new(ErrorKind::MissingTable(table.to_owned()), message)
    }

    pub(crate) fn missing_column(table: Option<&str>, column: &str, clause: &str) -> Self {
        let kind = ErrorKind::MissingColumn {
            table: table.map(str::to_owned),
            column: column.rsplit('.').next().unwrap_or(column).to_owned(),
        };
        Self::new(kind, format!("Unknown column '{column}' in '{clause}'"))
    }

    pub(crate) fn needs_rows(table: &str) -> Self {
        let message = format!("It reads `{table}`, whose rows were not loaded");
        Self::new(ErrorKind::NeedsRows(table.to_owned()), message)
    }

    pub(crate) fn adding(mut self, remark: impl fmt::Display) -> Self {
        self.0.1 = format!("{}. {remark}", self.0.1);
        self
    }

    pub fn kind(&self) -> &ErrorKind {
        &self.0.0
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0.1)
    }
}

impl std::error::Error for Error {}

/// The start of `text`, short enough for a message and on one line.
pub(crate) fn snippet(text: &str) -> String {
    let line = text.lines().next().unwrap_or_default();
    line.chars().take(60).collect()
}
