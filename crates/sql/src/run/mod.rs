//! Runs statements, each as a whole or not at all.

mod alter;
mod bulk;
mod catalog;
mod change;
mod counter;
mod define;
mod insert;
mod outcome;
mod position;
mod procedure;
mod program;
mod writer;

use std::collections::HashMap;
use std::sync::Arc;

pub use catalog::{Catalog, EveryTable};
use encoding_rs::{Encoding, UTF_8};
pub use outcome::{Note, Outcome, Verb};

use crate::error::{Error, ErrorKind, Result};
use crate::limits;
use crate::query::{Query, State};
use crate::script::Statement;
use crate::storage::{Database, Place, Table};
use crate::syntax::tree::Expr;
use crate::syntax::{Command, Dialect, Parser, names, skipped_code};
use crate::value::Value;

/// One connection, as the client opens for each file. Variables last as long as it does.
pub struct Session {
    file: u32,
    state: State,
    encoding: &'static Encoding,
    dialect: Dialect,
    /// Whether the file has set a strict `sql_mode` itself.
    is_strict: bool,
    /// `NO_AUTO_VALUE_ON_ZERO`, which dumps set.
    keeps_zero_ids: bool,
    prepared: HashMap<String, Arc<str>>,
    temporary_tables: Vec<String>,
    /// The tables as they were when the open transaction began.
    before_transaction: Option<Database>,
}

/// One statement being run.
struct Run<'r> {
    session: &'r mut Session,
    database: &'r mut Database,
    catalog: &'r dyn Catalog,
    statement: &'r Statement<'r>,
    outcome: Outcome,
    /// How deep in CALL and EXECUTE it is, and how many statements those have run.
    depth: usize,
    called: usize,
}

impl Session {
    /// `file` goes into the origin of each row that it writes.
    pub fn new(file: u32) -> Self {
        let mut state = State::default();
        state.database = "world".to_owned();
        Self {
            file,
            state,
            encoding: UTF_8,
            dialect: Dialect::default(),
            is_strict: false,
            keeps_zero_ids: false,
            prepared: HashMap::new(),
            temporary_tables: Vec::new(),
            before_transaction: None,
        }
    }

    pub fn run(
        &mut self,
        database: &mut Database,
        catalog: &dyn Catalog,
        statement: &Statement<'_>,
    ) -> Outcome {
        let (text, _) = self.encoding.decode_without_bom_handling(statement.text);
        self.state.work.set(0);
        let mut run = Run {
            session: self,
            database,
            catalog,
            statement,
            outcome: Outcome::default(),
            depth: 0,
            called: 0,
        };
        let error = run.text(&text).err();
        let outcome = run.outcome;
        let strict = self.state.complaint.take();
        let is_change = error.is_none() && outcome.verb != Verb::Other;
        Outcome {
            strict: strict.filter(|_| is_change),
            error,
            ..outcome
        }
    }

    /// Ends the connection. An open transaction is kept, as the servers' updaters commit it.
    pub fn close(self, database: &mut Database) {
        for table in &self.temporary_tables {
            database.remove(table);
        }
    }

    /// How many rows were visited and terms evaluated by the last statement.
    pub fn work(&self) -> u64 {
        self.state.work.get()
    }
}

impl Run<'_> {
    /// Runs one statement, making up the tables and columns that the catalog allows.
    fn text(&mut self, text: &str) -> Result<()> {
        let (dialect, called) = (self.session.dialect.clone(), self.called);
        let uses_table = |code| names(code, &dialect).any(|name| self.catalog.uses(&name));
        if skipped_code(text).is_some_and(uses_table) {
            let reason = "Only some versions of MySQL run this, and it was not run here".to_owned();
            self.outcome.notes.push(Note::Withheld { reason });
        }
        loop {
            let first_table = self.outcome.tables.len();
            let mut parser = Parser::new(text, &dialect);
            parser.first_line = (self.depth == 0).then_some(self.statement.line);
            let result = parser
                .command()
                .and_then(|command| self.command(command, parser.assigns));
            let Err(error) = result else {
                return Ok(());
            };
            match error.kind() {
                // What stops a procedure also keeps its later statements from running.
                _ if self.called > called && self.outcome.matters => return Err(error),
                ErrorKind::MissingTable(table) if self.assume(table, None) => {}
                ErrorKind::MissingColumn {
                    table: Some(table),
                    column,
                } if self.assume(table, Some(column)) => {}
                _ => return self.failed(error, text, first_table),
            }
            self.outcome.tables.truncate(first_table);
        }
    }

    /// What cannot be worked out is no loss if it writes only to tables that are not in use.
    fn failed(&mut self, error: Error, text: &str, first_table: usize) -> Result<()> {
        let mut tables = self.outcome.tables[first_table..].to_vec();
        if tables.is_empty() {
            let is_table =
                |name: &String| self.catalog.uses(name) || self.database.table(name).is_some();
            tables = names(text, &self.session.dialect)
                .map(String::from)
                .filter(is_table)
                .take(limits::JOINED_TABLES)
                .collect();
        }
        let names_used_table = tables.iter().any(|table| self.catalog.uses(table));
        let (matters, is_loss) = match error.kind() {
            // Broken syntax may hide a whole statement inside a string.
            ErrorKind::Syntax | ErrorKind::Unfinished => (true, true),
            ErrorKind::MissingTable(table)
                if !names_used_table && self.catalog.may_exist(self.database, table) =>
            {
                let reason = format!("`{table}` is not loaded, so the statement was not run");
                self.outcome.notes.push(Note::PassedOver { reason });
                return Ok(());
            }
            kind => (
                names_used_table || tables.is_empty(),
                !matches!(kind, ErrorKind::NeedsRows(_) | ErrorKind::Unsupported),
            ),
        };
        self.outcome.matters |= matters;
        if matters || is_loss {
            return Err(error);
        }
        for table in &tables {
            self.database.table_mut(table).map(Table::skip);
        }
        let reason = error.to_string();
        self.outcome.notes.push(Note::PassedOver { reason });
        Ok(())
    }

    /// Makes up `table`, or adds `column` to it, and tells whether that was done.
    fn assume(&mut self, table: &str, column: Option<&str>) -> bool {
        let old = self.database.table(table);
        let old_columns = old.map_or(&[][..], |old| &old.schema().columns);
        let mut names: Vec<&str> = old_columns.iter().map(|column| &*column.name).collect();
        let is_known = column.map_or(old.is_some(), |new| {
            names.iter().any(|name| name.eq_ignore_ascii_case(new))
        });
        if is_known || self.database.was_dropped(table) || names.len() >= limits::COLUMNS {
            return false;
        }
        names.extend(column);
        let Some(mut schema) = self.catalog.assume(self.database, table, &names) else {
            return false;
        };
        schema.is_assumed = true;
        for old in old_columns {
            if let Some(at) = schema.column(&old.name) {
                schema.columns[at] = old.clone();
            }
        }
        let new = match old {
            Some(old) => old.reshaped(schema),
            None => {
                self.outcome.notes.push(Note::Assumed {
                    table: schema.name.clone(),
                });
                Ok(Table::new(schema))
            }
        };
        new.map(|new| self.database.put(new)).is_ok()
    }

    fn command(&mut self, command: Command<'_>, assigns: bool) -> Result<()> {
        match command {
            Command::Insert(insert) => self.insert(insert, assigns),
            Command::Update(update) => self.update(update, assigns),
            Command::Delete(delete) => self.delete(delete, assigns),
            Command::CreateTable(create) => self.create_table(create, assigns),
            Command::AlterTable(alter) => self.alter_table(alter),
            Command::RenameTables(pairs) => self.rename_tables(&pairs),
            Command::DropTables { names, if_present } => self.drop_tables(&names, if_present),
            Command::Truncate(table) => self.truncate(&table),
            Command::DropDatabase(name) => self.drop_database(&name),
            Command::Set(assignments) => self.set(assignments),
            Command::Select(select, into) => self.select_into(*select, &into, assigns),
            Command::Prepare(name, text) => self.prepare(&name, text),
            Command::Execute(name) => self.execute(&name),
            Command::ExecuteImmediate(mut text) => {
                let text = self.constant(&mut text)?.into_text();
                self.inner(&text)
            }
            Command::Deallocate(name) => self.deallocate(&name),
            Command::Call(name) => self.call(&name),
            other => {
                self.housekeeping(other);
                Ok(())
            }
        }
    }

    /// The commands that cannot fail.
    fn housekeeping(&mut self, command: Command<'_>) {
        let session = &mut *self.session;
        match command {
            Command::Use(name) => session.state.database = name.into_owned(),
            Command::CreateProcedure(name, text) => {
                Arc::make_mut(&mut self.database.procedures)
                    .insert(name.to_lowercase(), text.into());
            }
            Command::DropProcedure(name) => {
                Arc::make_mut(&mut self.database.procedures).remove(&name.to_lowercase());
            }
            Command::Begin => session.before_transaction = Some(self.database.clone()),
            Command::Commit => session.before_transaction = None,
            Command::Rollback => {
                if let Some(earlier) = session.before_transaction.take() {
                    self.database.roll_back(earlier);
                }
            }
            _ => {}
        }
    }

    /// Records that the statement writes to `table`.
    fn target(&mut self, verb: Verb, table: &str) {
        if verb == Verb::Define {
            self.session.before_transaction = None;
        }
        self.outcome.verb = verb;
        self.outcome.matters |= self.catalog.uses(table);
        let declared = self
            .database
            .table(table)
            .map(|table| &*table.schema().name);
        self.outcome
            .tables
            .push(declared.unwrap_or(table).to_owned());
    }

    fn query(&self) -> Query<'_> {
        Query::new(self.database, &self.session.state)
    }

    fn constant(&self, expr: &mut Expr<'_>) -> Result<Value<'static>> {
        self.query().constant(expr)
    }

    fn place(&self) -> Place {
        Place {
            file: self.session.file,
            line: self.statement.line,
        }
    }

    /// Fails on this statement's complaint if the file asked for strict mode.
    fn check_strictness(&self, ignores: bool) -> Result<()> {
        let complaint = &self.session.state.complaint;
        if ignores {
            complaint.take();
        }
        match &*complaint.borrow() {
            Some(complaint) if self.session.is_strict => Err(Error::rejected(complaint)),
            _ => Ok(()),
        }
    }
}
