//! The grammar of CREATE TABLE and ALTER TABLE.

use super::lexer::Token;
use super::parser::Parser;
use super::tree::{Expr, Name, Select};
use crate::error::{Error, Result};
use crate::schema::{Column, Key, Type};
use crate::value::Value;

pub(crate) struct CreateTable<'a> {
    pub name: Name<'a>,
    pub replaces: bool,
    pub if_absent: bool,
    pub is_temporary: bool,
    /// The table whose columns and keys it copies.
    pub like: Option<Name<'a>>,
    pub edits: Vec<Edit<'a>>,
    pub select: Option<Box<Select<'a>>>,
}

pub(crate) struct AlterTable<'a> {
    pub name: Name<'a>,
    pub if_present: bool,
    pub ignores: bool,
    pub edits: Vec<Edit<'a>>,
}

/// One change to a table's definition. Creating a table is a series of them.
pub(crate) struct Edit<'a> {
    pub action: Action<'a>,
    /// `IF EXISTS` or `IF NOT EXISTS`.
    pub is_optional: bool,
}

pub(crate) enum Action<'a> {
    AddColumn(ColumnDefinition<'a>),
    ChangeColumn(Name<'a>, ColumnDefinition<'a>),
    RenameColumn(Name<'a>, Name<'a>),
    SetDefault(Name<'a>, Option<Expr<'a>>),
    DropColumn(Name<'a>),
    AddKey {
        name: Option<Name<'a>>,
        columns: Vec<Name<'a>>,
        is_unique: bool,
    },
    DropKey(Name<'a>),
    RenameTable(Name<'a>),
    AutoIncrement(u64),
    Engine(Name<'a>),
}

pub(crate) struct ColumnDefinition<'a> {
    /// Without its default, which is still to be evaluated.
    pub column: Column,
    pub default: Option<Expr<'a>>,
    /// `FIRST` is `Some(None)`.
    pub after: Option<Option<Name<'a>>>,
}

type Edits<'a> = Vec<Edit<'a>>;

const KEY_WORDS: [&str; 9] = [
    "CONSTRAINT",
    "PRIMARY",
    "UNIQUE",
    "KEY",
    "INDEX",
    "FULLTEXT",
    "SPATIAL",
    "FOREIGN",
    "CHECK",
];

/// Table options that take a value and do not change the rows.
const OPTIONS: [&str; 18] = [
    "CHARSET",
    "COLLATE",
    "COMMENT",
    "ROW_FORMAT",
    "PACK_KEYS",
    "CHECKSUM",
    "DELAY_KEY_WRITE",
    "AVG_ROW_LENGTH",
    "MAX_ROWS",
    "MIN_ROWS",
    "KEY_BLOCK_SIZE",
    "PAGE_CHECKSUM",
    "TRANSACTIONAL",
    "STATS_PERSISTENT",
    "STATS_AUTO_RECALC",
    "STATS_SAMPLE_PAGES",
    "ALGORITHM",
    "LOCK",
];

impl<'a> Action<'a> {
    fn required(self) -> Edit<'a> {
        Edit {
            action: self,
            is_optional: false,
        }
    }
}

impl<'a> Parser<'a> {
    pub(super) fn if_exists(&mut self) -> bool {
        self.eat_all(&["IF", "EXISTS"])
    }

    pub(super) fn if_not_exists(&mut self) -> bool {
        self.eat_all(&["IF", "NOT", "EXISTS"])
    }

    pub(super) fn create_table(
        &mut self,
        replaces: bool,
        is_temporary: bool,
    ) -> Result<CreateTable<'a>> {
        let if_absent = self.if_not_exists();
        let name = self.table_name()?;
        let (mut like, mut edits, mut select) = (None, Vec::new(), None);
        if self.eat("LIKE") {
            like = Some(self.table_name()?);
        } else if self.eat_all(&["(", "LIKE"]) {
            like = Some(self.table_name()?);
            self.expect(")")?;
        } else {
            if self.is("(") && !self.is_at_select() {
                self.bracketed(|parser| parser.list(|parser| parser.addition(&mut edits)))?;
            }
            while self.option(&mut edits)? || self.eat(",") {}
            if self.eat("PARTITION") {
                self.skip_item()?;
            }
            if self.eat("AS") || self.is_at_select() {
                select = Some(Box::new(self.select()?));
            }
        }
        Ok(CreateTable {
            name,
            replaces,
            if_absent,
            is_temporary,
            like,
            edits,
            select,
        })
    }

    pub(super) fn alter_table(&mut self, ignores: bool) -> Result<AlterTable<'a>> {
        let if_present = self.if_exists();
        let name = self.table_name()?;
        let mut edits = Vec::new();
        if !self.is_at_end() {
            self.list(|parser| parser.alteration(&mut edits))?;
        }
        Ok(AlterTable {
            name,
            if_present,
            ignores,
            edits,
        })
    }

    /// What follows `CREATE [UNIQUE] INDEX` or `DROP INDEX`.
    pub(super) fn index_statement(&mut self, is_unique: Option<bool>) -> Result<AlterTable<'a>> {
        let is_optional = self.if_not_exists() || self.if_exists();
        let key = self.word()?;
        self.index_type();
        self.expect("ON")?;
        let name = self.table_name()?;
        let action = match is_unique {
            Some(is_unique) => self.key_parts(Some(key), is_unique)?,
            None => Action::DropKey(key),
        };
        let edits = vec![Edit {
            action,
            is_optional,
        }];
        Ok(AlterTable {
            name,
            if_present: false,
            ignores: false,
            edits,
        })
    }

    fn alteration(&mut self, edits: &mut Edits<'a>) -> Result<()> {
        if self.eat("ADD") {
            self.eat("COLUMN");
            return match self.is("(") {
                true => self
                    .bracketed(|parser| parser.list(|parser| parser.addition(edits)))
                    .map(drop),
                false => self.addition(edits),
            };
        }
        if self.eat("DROP") {
            return self.removal(edits);
        }
        if self.is_any(&["CHANGE", "MODIFY"]) {
            let renames = !self.eat("MODIFY") && self.eat("CHANGE");
            self.eat("COLUMN");
            let is_optional = self.if_exists();
            let old = if renames {
                self.name()?
            } else {
                self.clone().name()?
            };
            let action = Action::ChangeColumn(old, self.column_definition(edits)?);
            edits.push(Edit {
                action,
                is_optional,
            });
        } else if self.eat_all(&["ALTER", "INDEX"]) || self.eat_all(&["ALTER", "CHECK"]) {
            self.skip_item()?;
        } else if self.eat("ALTER") {
            self.eat("COLUMN");
            let column = self.name()?;
            let sets = !self.eat("DROP") && self.eat("SET");
            if self.is_any(&["VISIBLE", "INVISIBLE"]) {
                return Err(Error::unsupported("Changing whether a column is visible"));
            }
            self.expect("DEFAULT")?;
            let default = sets.then(|| self.term()).transpose()?;
            edits.push(Action::SetDefault(column, default).required());
        } else if self.eat_all(&["RENAME", "COLUMN"]) {
            let is_optional = self.if_exists();
            let old = self.name()?;
            self.expect("TO")?;
            edits.push(Edit {
                action: Action::RenameColumn(old, self.name()?),
                is_optional,
            });
        } else if self.eat("RENAME") {
            if self.is_any(&["INDEX", "KEY"]) {
                return self.skip_item();
            }
            self.eat_any(&["TO", "AS"]);
            edits.push(Action::RenameTable(self.table_name()?).required());
        } else if self.eat("ORDER") {
            self.list(Self::skip_item)?;
        } else if self.eat_any(&["ENABLE", "DISABLE", "CONVERT", "FORCE"]) {
            self.skip_item()?;
        } else if self.option(edits)? {
            while self.option(edits)? {}
        } else {
            return Err(self.unexpected());
        }
        Ok(())
    }

    fn removal(&mut self, edits: &mut Edits<'a>) -> Result<()> {
        if self.eat_all(&["PRIMARY", "KEY"]) {
            edits.push(Action::DropKey(Key::PRIMARY.into()).required());
            return Ok(());
        }
        if self.is_any(&["FOREIGN", "CONSTRAINT", "CHECK"]) {
            return self.skip_item();
        }
        let is_key = !self.eat("COLUMN") && self.eat_any(&["INDEX", "KEY"]);
        let is_optional = self.if_exists();
        let action = if is_key {
            Action::DropKey
        } else {
            Action::DropColumn
        };
        edits.push(Edit {
            action: action(self.name()?),
            is_optional,
        });
        Ok(())
    }

    /// A column or a key.
    fn addition(&mut self, edits: &mut Edits<'a>) -> Result<()> {
        if self.is_any(&KEY_WORDS) {
            return self.key_definition(edits);
        }
        let is_optional = self.if_not_exists();
        let action = Action::AddColumn(self.column_definition(edits)?);
        edits.push(Edit {
            action,
            is_optional,
        });
        Ok(())
    }

    fn key_definition(&mut self, edits: &mut Edits<'a>) -> Result<()> {
        let mut name = None;
        if self.eat("CONSTRAINT") && !self.is_any(&KEY_WORDS) {
            name = Some(self.name()?);
        }
        if self.is_any(&["FOREIGN", "CHECK"]) {
            return self.skip_item();
        }
        let is_primary = self.eat("PRIMARY");
        let is_unique = is_primary || self.eat("UNIQUE");
        self.eat_any(&["FULLTEXT", "SPATIAL"]);
        self.eat_any(&["KEY", "INDEX"]);
        let is_optional = self.if_not_exists();
        if self.is_at_name() {
            name = Some(self.name()?);
        }
        if is_primary {
            name = Some(Key::PRIMARY.into());
        }
        let action = self.key_parts(name, is_unique)?;
        edits.push(Edit {
            action,
            is_optional,
        });
        Ok(())
    }

    fn index_type(&mut self) {
        if self.eat("USING") {
            self.advance();
        }
    }

    /// A key on an expression keeps its name and its plain columns, and is not enforced.
    fn key_parts(&mut self, name: Option<Name<'a>>, is_unique: bool) -> Result<Action<'a>> {
        self.index_type();
        let parts = self.bracketed(|parser| {
            parser.list(|parser| {
                let column = (!parser.is("(")).then(|| parser.name()).transpose()?;
                parser.skip_item().map(|()| column)
            })
        })?;
        self.skip_item()?;
        let is_functional = parts.contains(&None);
        Ok(Action::AddKey {
            name,
            columns: parts.into_iter().flatten().collect(),
            is_unique: is_unique && !is_functional,
        })
    }

    /// A key that is declared with the column is added to `edits`.
    fn column_definition(&mut self, edits: &mut Edits<'a>) -> Result<ColumnDefinition<'a>> {
        let name = self.name()?;
        let mut definition = ColumnDefinition {
            column: Column::new(&name, self.column_type()?),
            default: None,
            after: None,
        };
        while !self.is_at_end() && !self.is_any(&[",", ")", ";"]) {
            if self.is_any(&["PRIMARY", "UNIQUE", "KEY"]) {
                let is_primary = !self.eat("UNIQUE");
                self.eat("PRIMARY");
                self.eat("KEY");
                let key = Action::AddKey {
                    name: is_primary.then(|| Key::PRIMARY.into()),
                    columns: vec![name.clone()],
                    is_unique: true,
                };
                edits.push(key.required());
            } else {
                self.attribute(&mut definition)?;
            }
        }
        Ok(definition)
    }

    pub(super) fn attribute(&mut self, definition: &mut ColumnDefinition<'a>) -> Result<()> {
        let column = &mut definition.column;
        if self.eat_all(&["NOT", "NULL"]) {
            column.is_nullable = false;
        } else if self.eat("DEFAULT") {
            definition.default = Some(self.term()?);
        } else if self.eat("AUTO_INCREMENT") {
            (column.is_auto_increment, column.is_nullable) = (true, false);
        } else if self.eat_any(&["UNSIGNED", "ZEROFILL"]) {
            if let Type::Integer { is_unsigned, .. } | Type::Real { is_unsigned, .. } =
                &mut column.kind
            {
                *is_unsigned = true;
            }
        } else if self.is_any(&["BINARY", "COLLATE"]) {
            let heeds_case = self.eat("BINARY")
                || self.eat("COLLATE") && self.word()?.to_ascii_lowercase().ends_with("bin");
            if let Type::Text { is_binary, .. } = &mut column.kind {
                *is_binary = heeds_case;
            }
        } else if self.eat_any(&["COMMENT", "CHARSET"]) || self.eat_all(&["CHARACTER", "SET"]) {
            self.word()?;
        } else if self.eat_all(&["ON", "UPDATE"]) {
            self.term()?;
        } else if self.eat("INVISIBLE") {
            column.is_invisible = true;
        } else if self.eat("FIRST") {
            definition.after = Some(None);
        } else if self.eat("AFTER") {
            definition.after = Some(Some(self.name()?));
        } else if self.is_any(&["REFERENCES", "CHECK"]) {
            self.skip_item()?;
        } else if self.is_any(&["GENERATED", "AS"]) {
            return Err(Error::unsupported("A generated column"));
        } else if !self.eat_any(&["NULL", "SIGNED", "VISIBLE"]) {
            return Err(self.unexpected());
        }
        Ok(())
    }

    pub(super) fn column_type(&mut self) -> Result<Type> {
        let Token::Word(word) = self.token else {
            return Err(self.unexpected());
        };
        let unknown = self.clone();
        self.advance();
        let word = word.to_ascii_uppercase();
        if word == "ENUM" || word == "SET" {
            let members =
                self.bracketed(|parser| parser.list(|parser| Ok(parser.word()?.into_owned())))?;
            return Ok(if word == "ENUM" {
                Type::Enum(members)
            } else {
                Type::TEXT
            });
        }
        self.eat("PRECISION");
        let sizes = match self.is("(") {
            true => self.bracketed(|parser| parser.list(Self::count))?,
            false => Vec::new(),
        };
        let size =
            |at: usize, default: u8| sizes.get(at).map_or(default, |&size| size.min(255) as u8);
        let length = |default: u32| {
            sizes
                .first()
                .map_or(default, |&size| size.min(65_535) as u32)
        };
        let real = |is_double| Type::Real {
            is_double,
            is_unsigned: false,
            digits: (sizes.len() == 2).then(|| (size(0, 0), size(1, 0).min(30))),
        };
        let text = |max_chars| Type::Text {
            max_chars,
            is_padded: word == "CHAR",
            is_binary: word.ends_with("BLOB") || word.ends_with("BINARY"),
        };
        Ok(match word.as_str() {
            "TINYINT" | "BOOL" | "BOOLEAN" => Type::integer(8, false),
            "SMALLINT" => Type::integer(16, false),
            "MEDIUMINT" => Type::integer(24, false),
            "INT" | "INTEGER" => Type::INT,
            "BIGINT" => Type::integer(64, false),
            "BIT" => Type::integer(size(0, 1).clamp(1, 64), true),
            "FLOAT" => real(sizes.len() == 1 && size(0, 0) > 24),
            "DOUBLE" | "REAL" => real(true),
            "DECIMAL" | "DEC" | "NUMERIC" | "FIXED" => Type::Decimal {
                precision: size(0, 10),
                scale: size(1, 0),
            },
            "CHAR" | "BINARY" => text(length(1)),
            "VARCHAR" | "NVARCHAR" | "VARBINARY" => text(length(255)),
            "TINYTEXT" | "TINYBLOB" => text(255),
            "TEXT" | "BLOB" => text(65_535),
            "MEDIUMTEXT" | "MEDIUMBLOB" | "LONGTEXT" | "LONGBLOB" | "JSON" => text(u32::MAX),
            "DATETIME" | "TIMESTAMP" => Type::Moment,
            "DATE" | "TIME" | "YEAR" | "UUID" | "INET6" | "GEOMETRY" | "POINT" => Type::Any,
            _ => return Err(unknown.unexpected()),
        })
    }

    /// Takes one table option, if one is next.
    fn option(&mut self, edits: &mut Edits<'a>) -> Result<bool> {
        self.eat("DEFAULT");
        if self.eat_any(&["ENGINE", "TYPE"]) {
            self.eat("=");
            edits.push(Action::Engine(self.word()?).required());
        } else if self.eat("AUTO_INCREMENT") {
            self.eat("=");
            edits.push(Action::AutoIncrement(self.count()?).required());
        } else if self.eat_any(&OPTIONS) || self.eat_all(&["CHARACTER", "SET"]) {
            self.eat("=");
            if !matches!(self.token, Token::Literal(Value::Int(_))) {
                return self.word().map(|_| true);
            }
            self.advance();
        } else {
            return Ok(false);
        }
        Ok(true)
    }
}
