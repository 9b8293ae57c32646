//! Variables, settings and prepared statements.

use encoding_rs::{UTF_8, WINDOWS_1250, WINDOWS_1251, WINDOWS_1252};

use super::Run;
use crate::error::{Error, ErrorKind, Result};
use crate::limits;
use crate::query::Binder;
use crate::syntax::tree::{Expr, Name, Select};
use crate::value::Value;

/// Those in which double quotes enclose a name.
const ANSI_MODES: [&str; 7] = [
    "ANSI_QUOTES",
    "ANSI",
    "DB2",
    "MAXDB",
    "MSSQL",
    "ORACLE",
    "POSTGRESQL",
];

/// Keeps for later the errors that a server would not have had.
pub(super) fn deferred<T>(result: Result<T>) -> Result<Result<T>> {
    match result {
        Err(error)
            if !matches!(
                error.kind(),
                ErrorKind::NeedsRows(_) | ErrorKind::Unsupported
            ) =>
        {
            Err(error)
        }
        other => Ok(other),
    }
}

impl Run<'_> {
    /// All the values are worked out before any is assigned.
    pub(super) fn set(&mut self, mut assignments: Vec<(Name<'_>, Expr<'_>)>) -> Result<()> {
        let values = assignments
            .iter_mut()
            .map(|(_, expr)| deferred(self.constant(expr)));
        let values = values.collect::<Result<Vec<_>>>()?;
        for ((name, _), value) in assignments.iter().zip(values) {
            self.assign(name, value)?;
        }
        if assignments.iter().any(|(name, _)| name.starts_with('@')) {
            self.apply_settings();
        }
        Ok(())
    }

    fn apply_settings(&mut self) {
        let session = &mut *self.session;
        let setting = |name| {
            session
                .state
                .variable(name)
                .unwrap_or_default()
                .to_string()
                .to_ascii_uppercase()
        };
        let mode = setting("@sql_mode");
        session.is_strict = mode.contains("STRICT_") || mode.contains("TRADITIONAL");
        session.dialect.has_ansi_quotes = (mode.split(',')).any(|part| ANSI_MODES.contains(&part));
        session.keeps_zero_ids = mode.contains("NO_AUTO_VALUE_ON_ZERO");
        session.encoding = match setting("@character_set_client").as_str() {
            "LATIN1" => WINDOWS_1252,
            "CP1250" => WINDOWS_1250,
            "CP1251" => WINDOWS_1251,
            _ => UTF_8,
        };
    }

    pub(super) fn select_into(
        &mut self,
        mut select: Select<'_>,
        into: &[Name<'_>],
        assigns: bool,
    ) -> Result<()> {
        if into.is_empty() && !assigns {
            return Ok(());
        }
        let mut query = self.query();
        Binder::new(&mut query, assigns).select(&mut select)?;
        let rows = query
            .require_rows()
            .and_then(|()| query.rows(&select, None));
        if into.is_empty() {
            return rows.map(drop);
        }
        if into.len() != select.items.len() {
            return Err(Error::rejected(
                "The used SELECT statements have a different number of columns",
            ));
        }
        let values: Vec<Result<Value<'_>>> = match deferred(rows)?.as_deref() {
            Ok([]) => Vec::new(),
            Ok([row]) => row.iter().cloned().map(Ok).collect(),
            Ok(_) => return Err(Error::rejected("Result consisted of more than one row")),
            Err(error) => vec![Err(error.clone()); into.len()],
        };
        into.iter()
            .zip(values)
            .try_for_each(|(name, value)| self.assign(name, value))
    }

    pub(super) fn prepare(&mut self, name: &str, mut text: Expr<'_>) -> Result<()> {
        let text = self.constant(&mut text)?.into_text();
        let prepared = &mut self.session.prepared;
        if prepared.values().map(|text| 64 + text.len()).sum::<usize>() > limits::TEXT_BYTES {
            return Err(Error::limit(
                limits::TEXT_BYTES,
                "bytes of prepared statements",
            ));
        }
        prepared.insert(name.to_lowercase(), text.into());
        Ok(())
    }

    pub(super) fn execute(&mut self, name: &str) -> Result<()> {
        let text = self.session.prepared.get(&name.to_lowercase()).cloned();
        self.inner(&text.ok_or_else(|| unknown_handler(name))?)
    }

    pub(super) fn deallocate(&mut self, name: &str) -> Result<()> {
        let removed = self.session.prepared.remove(&name.to_lowercase());
        removed.map(drop).ok_or_else(|| unknown_handler(name))
    }

    /// Runs a statement on behalf of the current one, at whose line its rows are cited.
    pub(super) fn inner(&mut self, text: &str) -> Result<()> {
        const DEPTH: usize = 4;
        self.called += 1;
        if self.depth >= DEPTH {
            return Err(Error::limit(DEPTH, "levels of CALL and EXECUTE"));
        }
        if self.called > limits::CALLED_STATEMENTS {
            return Err(Error::limit(
                limits::CALLED_STATEMENTS,
                "statements in one CALL",
            ));
        }
        self.session.state.spend(text.len())?;
        self.depth += 1;
        let result = self.text(text);
        self.depth -= 1;
        result
    }
}

fn unknown_handler(name: &str) -> Error {
    Error::rejected(format!("Unknown prepared statement handler ({name})"))
}
