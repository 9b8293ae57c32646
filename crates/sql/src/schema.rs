//! The columns and keys of a table.

use std::fmt;

use crate::quote::{quote_name, quote_text};
use crate::value::Value;

#[derive(Debug, Clone, PartialEq)]
pub enum Type {
    Integer {
        bits: u8,
        is_unsigned: bool,
    },
    /// FLOAT or DOUBLE. `digits` is the `(M,D)` that may follow.
    Real {
        is_double: bool,
        is_unsigned: bool,
        digits: Option<(u8, u8)>,
    },
    Decimal {
        precision: u8,
        scale: u8,
    },
    Text {
        max_chars: u32,
        /// CHAR, which drops trailing spaces.
        is_padded: bool,
        is_binary: bool,
    },
    Enum(Vec<String>),
    /// DATETIME or TIMESTAMP.
    Moment,
    /// Values are kept as they come: for rare types, and where no type was declared.
    Any,
}

impl Type {
    pub const INT: Self = Self::integer(32, false);
    pub const UNSIGNED: Self = Self::integer(32, true);
    pub const FLOAT: Self = Self::Real {
        is_double: false,
        is_unsigned: false,
        digits: None,
    };
    pub const TEXT: Self = Self::Text {
        max_chars: u16::MAX as u32,
        is_padded: false,
        is_binary: false,
    };

    pub const fn integer(bits: u8, is_unsigned: bool) -> Self {
        Self::Integer { bits, is_unsigned }
    }

    pub fn is_numeric(&self) -> bool {
        matches!(
            self,
            Self::Integer { .. } | Self::Real { .. } | Self::Decimal { .. }
        )
    }

    pub(crate) fn is_binary(&self) -> bool {
        matches!(
            self,
            Self::Text {
                is_binary: true,
                ..
            }
        )
    }
}

impl fmt::Display for Type {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let sign = |is_unsigned: bool| if is_unsigned { " unsigned" } else { "" };
        match *self {
            Self::Integer { bits, is_unsigned } => {
                let size = match bits {
                    0..=8 => "tiny",
                    9..=16 => "small",
                    17..=24 => "medium",
                    25..=32 => "",
                    _ => "big",
                };
                write!(formatter, "{size}int{}", sign(is_unsigned))
            }
            Self::Real {
                is_double,
                is_unsigned,
                digits,
            } => {
                formatter.write_str(if is_double { "double" } else { "float" })?;
                if let Some((precision, scale)) = digits {
                    write!(formatter, "({precision},{scale})")?;
                }
                formatter.write_str(sign(is_unsigned))
            }
            Self::Decimal { precision, scale } => write!(formatter, "decimal({precision},{scale})"),
            Self::Text {
                max_chars,
                is_padded,
                is_binary,
            } => {
                match max_chars {
                    _ if is_padded => write!(formatter, "char({max_chars})")?,
                    0..65_535 => write!(formatter, "varchar({max_chars})")?,
                    65_535 => formatter.write_str("text")?,
                    _ => formatter.write_str("longtext")?,
                }
                formatter.write_str(if is_binary { " binary" } else { "" })
            }
            Self::Enum(ref members) => {
                let members: Vec<_> = members.iter().map(|member| quote_text(member)).collect();
                write!(formatter, "enum({})", members.join(","))
            }
            Self::Moment => formatter.write_str("datetime"),
            Self::Any => formatter.write_str("text"),
        }
    }
}

#[derive(Debug, Clone, PartialEq)]
pub struct Column {
    pub name: String,
    pub kind: Type,
    pub is_nullable: bool,
    /// `None` when none was declared.
    pub default: Option<Value<'static>>,
    pub is_auto_increment: bool,
    /// Left out of `SELECT *`, and of an INSERT that names no columns.
    pub is_invisible: bool,
}

impl Column {
    /// A column that may be NULL, and is unless told otherwise.
    pub fn new(name: &str, kind: Type) -> Self {
        Self {
            name: name.to_owned(),
            kind,
            is_nullable: true,
            default: None,
            is_auto_increment: false,
            is_invisible: false,
        }
    }

    /// Whether strict mode refuses an INSERT that leaves it out.
    pub fn is_required(&self) -> bool {
        let has_own_default = self.is_auto_increment || matches!(self.kind, Type::Enum(_));
        self.default.is_none() && !self.is_nullable && !has_own_default
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Key {
    pub name: String,
    pub columns: Vec<usize>,
    pub is_unique: bool,
}

impl Key {
    pub(crate) const PRIMARY: &str = "PRIMARY";

    pub fn primary(columns: Vec<usize>) -> Self {
        Self {
            name: Self::PRIMARY.to_owned(),
            columns,
            is_unique: true,
        }
    }
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Schema {
    pub name: String,
    pub columns: Vec<Column>,
    /// The primary key, if any, comes first.
    pub keys: Vec<Key>,
    /// Whether it is MyISAM or the like, which has no transactions.
    pub is_myisam: bool,
    /// Whether no CREATE TABLE declared it, so that it gains columns as statements name them.
    pub is_assumed: bool,
}

impl Schema {
    /// The position of a column. Letter case does not matter.
    pub fn column(&self, name: &str) -> Option<usize> {
        let mut columns = self.columns.iter();
        columns.position(|column| column.name.eq_ignore_ascii_case(name))
    }

    /// The columns that identify a row: the primary key, else the first unique one, else none.
    pub fn identity(&self) -> &[usize] {
        let key = self.keys.iter().find(|key| key.is_unique);
        key.map_or(&[], |key| &key.columns)
    }

    pub(crate) fn auto_increment(&self) -> Option<usize> {
        self.columns
            .iter()
            .position(|column| column.is_auto_increment)
    }

    /// A `CREATE TABLE IF NOT EXISTS` statement with its columns and unique keys.
    pub fn to_sql(&self) -> String {
        let columns = self.columns.iter().map(|column| {
            let mut line = format!("  {} {}", quote_name(&column.name), column.kind);
            if !column.is_nullable {
                line += " NOT NULL";
            }
            if let Some(default) = &column.default {
                line += &format!(" DEFAULT {}", default.to_sql());
            }
            if column.is_auto_increment {
                line += " AUTO_INCREMENT";
            }
            line
        });
        let keys = self.keys.iter().filter(|key| key.is_unique).map(|key| {
            let names = key
                .columns
                .iter()
                .map(|&at| quote_name(&self.columns[at].name));
            let names = names.collect::<Vec<_>>().join(", ");
            match key.name.as_str() {
                Key::PRIMARY => format!("  PRIMARY KEY ({names})"),
                name => format!("  UNIQUE KEY {} ({names})", quote_name(name)),
            }
        });
        let body = columns.chain(keys).collect::<Vec<_>>().join(",\n");
        let name = quote_name(&self.name);
        format!("CREATE TABLE IF NOT EXISTS {name} (\n{body}\n) DEFAULT CHARSET=utf8mb4;")
    }
}
