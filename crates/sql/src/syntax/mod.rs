//! The text of one statement as a [`Command`].

mod change;
mod definition;
mod expression;
mod lexer;
mod parser;
mod procedure;
mod select;
pub(crate) mod tree;

pub(crate) use change::{Assignment, Delete, Insert, InsertSource, Update};
pub(crate) use definition::{Action, AlterTable, ColumnDefinition, CreateTable, Edit};
pub(crate) use expression::wrong_width;
pub(crate) use lexer::Lexer;
pub(crate) use lexer::skipped_code;
pub(crate) use parser::{Dialect, Local, Parser, names};
pub(crate) use procedure::{Step, procedure};

use self::lexer::Token;
use self::tree::{Expr, Name, Select};
use crate::error::{Error, Result};
use crate::value::Value;

pub(crate) enum Command<'a> {
    Insert(Insert<'a>),
    Update(Update<'a>),
    Delete(Delete<'a>),
    CreateTable(CreateTable<'a>),
    AlterTable(AlterTable<'a>),
    RenameTables(Vec<(Name<'a>, Name<'a>)>),
    DropTables {
        names: Vec<Name<'a>>,
        if_present: bool,
    },
    Truncate(Name<'a>),
    /// A setting is a variable whose name starts with `@`.
    Set(Vec<(Name<'a>, Expr<'a>)>),
    /// With the variables that receive its row, if any.
    Select(Box<Select<'a>>, Vec<Name<'a>>),
    Use(Name<'a>),
    DropDatabase(Name<'a>),
    Prepare(Name<'a>, Expr<'a>),
    Execute(Name<'a>),
    ExecuteImmediate(Expr<'a>),
    Deallocate(Name<'a>),
    /// The name, and the text from the parameters on.
    CreateProcedure(Name<'a>, &'a str),
    DropProcedure(Name<'a>),
    Call(Name<'a>),
    Begin,
    Commit,
    Rollback,
    /// Anything that cannot change a row.
    Nothing,
}

const HARMLESS: [&str; 18] = [
    "LOCK",
    "UNLOCK",
    "FLUSH",
    "OPTIMIZE",
    "ANALYZE",
    "REPAIR",
    "CHECK",
    "CHECKSUM",
    "SHOW",
    "DESCRIBE",
    "DESC",
    "EXPLAIN",
    "GRANT",
    "REVOKE",
    "SAVEPOINT",
    "RELEASE",
    "RESET",
    "CHANGE",
];

const HARMLESS_OBJECTS: [&str; 8] = [
    "DATABASE", "SCHEMA", "VIEW", "USER", "ROLE", "FUNCTION", "EVENT", "SEQUENCE",
];

impl<'a> Parser<'a> {
    pub fn command(&mut self) -> Result<Command<'a>> {
        let Token::Word(verb) = self.token else {
            return match self.is_at_select() {
                true => self.query(),
                false => self.expect_end().map(|()| Command::Nothing),
            };
        };
        let unknown = self.clone();
        if !self.is("SELECT") {
            self.advance();
        }
        let command = match verb.to_ascii_uppercase().as_str() {
            "INSERT" => Command::Insert(self.insert(false)?),
            "REPLACE" => Command::Insert(self.insert(true)?),
            "UPDATE" => Command::Update(self.update()?),
            "DELETE" => Command::Delete(self.delete()?),
            "SELECT" => self.query()?,
            "SET" => self.set()?,
            "CREATE" => self.create()?,
            "ALTER" => self.alter()?,
            "DROP" => self.drop()?,
            "RENAME" => self.rename()?,
            "TRUNCATE" => {
                self.eat("TABLE");
                Command::Truncate(self.table_name()?)
            }
            "USE" => {
                let name = self.word()?;
                return self.ignoring_rest(Command::Use(name));
            }
            "PREPARE" => {
                let name = self.name()?;
                self.expect("FROM")?;
                Command::Prepare(name, self.expression()?)
            }
            "EXECUTE" if self.eat("IMMEDIATE") => Command::ExecuteImmediate(self.expression()?),
            "EXECUTE" => Command::Execute(self.name()?),
            "DEALLOCATE" if self.eat("PREPARE") => Command::Deallocate(self.name()?),
            "CALL" => {
                let name = self.table_name()?;
                return self.ignoring_rest(Command::Call(name));
            }
            "BEGIN" if self.is("NOT") => return Err(Error::unsupported("BEGIN NOT ATOMIC")),
            "BEGIN" => {
                self.eat("WORK");
                Command::Begin
            }
            "START" if self.eat("TRANSACTION") => Command::Begin,
            "ROLLBACK" if self.is("TO") => {
                return Err(Error::unsupported("ROLLBACK TO a savepoint"));
            }
            verb @ ("COMMIT" | "ROLLBACK") => {
                self.eat("WORK");
                if verb == "COMMIT" {
                    Command::Commit
                } else {
                    Command::Rollback
                }
            }
            "DELIMITER" => return Ok(Command::Nothing),
            verb if HARMLESS.contains(&verb) => return Ok(Command::Nothing),
            verb @ ("LOAD" | "SOURCE" | "WITH" | "DO" | "IF") => {
                return Err(Error::unsupported(verb));
            }
            _ => return Err(unknown.unexpected()),
        };
        if matches!(command, Command::Execute(_)) && self.is("USING") {
            return Err(Error::unsupported("EXECUTE with parameters"));
        }
        self.expect_end().map(|()| command)
    }

    fn ignoring_rest(&mut self, command: Command<'a>) -> Result<Command<'a>> {
        *self = Self::empty();
        Ok(command)
    }

    fn query(&mut self) -> Result<Command<'a>> {
        let mut into = Vec::new();
        let select = self.select_into(Some(&mut into))?;
        into.extend(self.variables_into()?);
        Ok(Command::Select(Box::new(select), into))
    }

    fn set(&mut self) -> Result<Command<'a>> {
        if self.is("STATEMENT") {
            return Err(Error::unsupported("SET STATEMENT"));
        }
        if self.is_any(&["TRANSACTION", "PASSWORD"]) {
            return self.ignoring_rest(Command::Nothing);
        }
        let assignments = self.list(|parser| {
            parser.eat_any(&["SESSION", "GLOBAL", "LOCAL"]);
            if parser.eat_any(&["NAMES", "CHARSET"]) || parser.eat_all(&["CHARACTER", "SET"]) {
                let name = Expr::Literal(Value::Text(parser.word()?));
                return parser
                    .skip_item()
                    .map(|()| ("@character_set_client".into(), name));
            }
            let name = match &parser.token {
                Token::Variable(name) => name.clone(),
                _ if let Some(local) = parser.local() => local,
                _ => format!("@{}", parser.clone().name()?).into(),
            };
            parser.advance();
            if !parser.eat(":=") {
                parser.expect("=")?;
            }
            let value = if name.starts_with('@') {
                parser.setting_value()
            } else {
                parser.expression()
            };
            Ok((name, value?))
        })?;
        Ok(Command::Set(assignments))
    }

    fn create(&mut self) -> Result<Command<'a>> {
        let replaces = self.eat_all(&["OR", "REPLACE"]);
        let is_temporary = self.eat("TEMPORARY");
        if self.eat("TABLE") {
            return self
                .create_table(replaces, is_temporary)
                .map(Command::CreateTable);
        }
        let is_unique = self.eat("UNIQUE");
        self.eat_any(&["FULLTEXT", "SPATIAL"]);
        if self.eat("INDEX") {
            return self
                .index_statement(Some(is_unique))
                .map(Command::AlterTable);
        }
        if self.is_any(&["ALGORITHM", "DEFINER", "SQL"]) {
            while !self.is_at_end()
                && !self.is_any(&["PROCEDURE", "TRIGGER"])
                && !self.is_any(&HARMLESS_OBJECTS)
            {
                self.advance();
            }
        }
        if self.eat("PROCEDURE") {
            self.if_not_exists();
            let name = self.table_name()?;
            self.ignoring_rest(Command::CreateProcedure(name, self.rest()))
        } else if self.is("TRIGGER") {
            Err(Error::unsupported("A trigger"))
        } else {
            self.harmless_object()
        }
    }

    fn harmless_object(&mut self) -> Result<Command<'a>> {
        match self.is_any(&HARMLESS_OBJECTS) {
            true => self.ignoring_rest(Command::Nothing),
            false => Err(self.unexpected()),
        }
    }

    fn alter(&mut self) -> Result<Command<'a>> {
        self.eat("ONLINE");
        let ignores = self.eat("IGNORE");
        match self.eat("TABLE") {
            true => self.alter_table(ignores).map(Command::AlterTable),
            false => self.harmless_object(),
        }
    }

    fn drop(&mut self) -> Result<Command<'a>> {
        self.eat("TEMPORARY");
        if self.eat_any(&["TABLE", "TABLES"]) {
            let if_present = self.if_exists();
            let names = self.list(Self::table_name)?;
            self.eat_any(&["CASCADE", "RESTRICT"]);
            Ok(Command::DropTables { names, if_present })
        } else if self.eat("INDEX") {
            self.index_statement(None).map(Command::AlterTable)
        } else if self.eat_any(&["DATABASE", "SCHEMA"]) {
            self.if_exists();
            self.name().map(Command::DropDatabase)
        } else if self.eat("PROCEDURE") {
            self.if_exists();
            self.table_name().map(Command::DropProcedure)
        } else if self.eat("PREPARE") {
            self.name().map(Command::Deallocate)
        } else if self.eat("TRIGGER") {
            self.ignoring_rest(Command::Nothing)
        } else {
            self.harmless_object()
        }
    }

    fn rename(&mut self) -> Result<Command<'a>> {
        if !self.eat_any(&["TABLE", "TABLES"]) {
            return self.harmless_object();
        }
        let pairs = self.list(|parser| {
            let old = parser.table_name()?;
            parser.expect("TO")?;
            Ok((old, parser.table_name()?))
        })?;
        Ok(Command::RenameTables(pairs))
    }
}
