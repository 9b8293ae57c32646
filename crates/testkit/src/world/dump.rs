//! Writes tables as mysqldump does: a CREATE TABLE, then INSERTs of about a megabyte on one line.

use std::fmt::{Arguments, Write as _};
use std::io::{self, Write};

const STATEMENT_BYTES: usize = 1 << 20;

pub(super) struct Dump<W> {
    out: W,
    pub bytes: u64,
    table: &'static str,
    /// Values for the columns that only make a row as wide as a real one, to be used in turn.
    paddings: Vec<String>,
    rows: usize,
    statement: String,
}

impl<W: Write> Dump<W> {
    pub fn new(out: W) -> io::Result<Self> {
        let mut dump = Self {
            out,
            bytes: 0,
            table: "",
            paddings: Vec::new(),
            rows: 0,
            statement: String::new(),
        };
        dump.statement += "-- MySQL dump 10.13, of a generated world\n\n/*!40101 SET NAMES utf8mb4 */;\n\
            /*!40014 SET UNIQUE_CHECKS=0 */;\n/*!40101 SET SQL_MODE='NO_AUTO_VALUE_ON_ZERO' */";
        dump.flush().map(|()| dump)
    }

    /// Starts a table. Each of `columns` is a name, with `:i`, `:f`, `:s` or `:t` after it unless
    /// it is unsigned. The first `key` of them are the primary key, and more follow up to `width`.
    pub fn table(
        &mut self,
        name: &'static str,
        columns: &str,
        key: usize,
        width: usize,
    ) -> io::Result<()> {
        self.flush()?;
        let named: Vec<(&str, &str)> = columns
            .split_whitespace()
            .map(|column| column.split_once(':').unwrap_or((column, "")))
            .collect();
        let spare: Vec<String> = (named.len()..width)
            .map(|number| spare_column(name, number))
            .collect();
        self.statement += &format!("\nDROP TABLE IF EXISTS `{name}`;\nCREATE TABLE `{name}` (\n");
        for (column, kind) in named
            .iter()
            .copied()
            .chain(spare.iter().map(|name| (&**name, "")))
        {
            let kind = match kind {
                "i" => "int NOT NULL DEFAULT '0'",
                "f" => "float NOT NULL DEFAULT '0'",
                "s" => "varchar(255) NOT NULL DEFAULT ''",
                "t" => "text",
                _ => "int unsigned NOT NULL DEFAULT '0'",
            };
            self.statement += &format!("  `{column}` {kind},\n");
        }
        let key: Vec<String> = named[..key]
            .iter()
            .map(|(column, _)| format!("`{column}`"))
            .collect();
        self.statement += &format!(
            "  PRIMARY KEY ({})\n) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4",
            key.join(",")
        );
        // As in real tables, about a third of them vary and the rest are zero.
        let cell = |turn: usize, column: usize| {
            format!(
                ",{}",
                if column.is_multiple_of(3) {
                    turn.pow(column as u32 % 7)
                } else {
                    0
                }
            )
        };
        self.paddings = (0..7)
            .map(|turn| (1..=spare.len()).map(|column| cell(turn, column)).collect())
            .collect();
        self.table = name;
        self.flush()
    }

    pub fn row(&mut self, values: Arguments<'_>) -> io::Result<()> {
        match self.statement.is_empty() {
            true => self.statement += &format!("INSERT INTO `{}` VALUES ", self.table),
            false => self.statement.push(','),
        }
        self.rows += 1;
        let padding = &self.paddings[self.rows % self.paddings.len()];
        write!(self.statement, "({values}{padding})").map_err(io::Error::other)?;
        if self.statement.len() < STATEMENT_BYTES {
            Ok(())
        } else {
            self.flush()
        }
    }

    pub fn flush(&mut self) -> io::Result<()> {
        if !self.statement.is_empty() {
            self.statement += ";\n";
            self.out.write_all(self.statement.as_bytes())?;
            self.bytes += self.statement.len() as u64;
            self.statement.clear();
        }
        Ok(())
    }
}

/// A name that the load knows. A value in an unknown column would make its row undetermined.
fn spare_column(table: &str, number: usize) -> String {
    const OF_OBJECTS: [&str; 7] = [
        "rotation0",
        "rotation1",
        "animprogress",
        "rotation2",
        "rotation3",
        "visibilityDistanceType",
        "state",
    ];
    let stem = match table {
        "gameobject" => return OF_OBJECTS[(number - 18) % OF_OBJECTS.len()].to_owned(),
        "gameobject_template" => "unk",
        "smart_scripts" => "event_param",
        "quest_template" => "Unknown",
        "quest_template_addon" => "RewardMail",
        "spelleffect_dbc" => "Totem",
        _ => "bytes",
    };
    format!("{stem}{number}")
}
