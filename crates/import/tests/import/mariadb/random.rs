//! Seeded statements on three small tables. Each has one result whatever plan a server picks.

use testkit::Rng;

const SCHEMA: &str = "
CREATE TABLE a (id INT UNSIGNED NOT NULL AUTO_INCREMENT, n TINYINT UNSIGNED NOT NULL DEFAULT 1,
  m INT, f FLOAT NOT NULL DEFAULT 0, s VARCHAR(6) NOT NULL DEFAULT '', PRIMARY KEY (id));
CREATE TABLE b (id SMALLINT NOT NULL, n MEDIUMINT NOT NULL DEFAULT 0, m BIGINT DEFAULT 7,
  f FLOAT, s CHAR(4), PRIMARY KEY (id, n));
CREATE TABLE c (id INT NOT NULL, n INT UNSIGNED NOT NULL DEFAULT 0, m SMALLINT,
  f DECIMAL(6,2) NOT NULL DEFAULT 1.5, s TEXT, PRIMARY KEY (id));
SET @v := 3, @w = 20;
";

pub fn script(seed: u64) -> String {
    let mut writer = Writer(Rng::with_seed(seed));
    let mut sql = SCHEMA.to_owned();
    for table in ["a", "b", "c"] {
        sql += &format!(
            "INSERT IGNORE INTO {table} VALUES {};\n",
            writer.rows(&COLUMNS, 40)
        );
    }
    sql.extend((0..80).map(|_| writer.statement() + ";\n"));
    sql
}

const COLUMNS: [&str; 5] = ["id", "n", "m", "f", "s"];

struct Writer(Rng);

impl Writer {
    fn pick<'a>(&mut self, choices: &[&'a str]) -> &'a str {
        choices[self.0.usize(..choices.len())]
    }

    fn table(&mut self) -> &'static str {
        self.pick(&["a", "b", "c"])
    }

    fn literal(&mut self, column: &str) -> String {
        match (column, self.0.u8(..16)) {
            ("s", _) => self
                .pick(&[
                    "'ab'",
                    "'AB '",
                    "\"it's\"",
                    "'a\\%b'",
                    "''",
                    "'longer text'",
                    "12",
                    "-1.50",
                    "N'é'",
                    "NULL",
                ])
                .into(),
            (_, 0) => self
                .pick(&[
                    "NULL",
                    "''",
                    "'17 - 18'",
                    "' 4'",
                    "'2.5'",
                    "'x'",
                    "0x1F",
                    "TRUE",
                    "DEFAULT",
                    "'1e1'",
                ])
                .into(),
            (_, 1) => self
                .pick(&[
                    "2.5", "-2.5", "3.5e0", "2.5e0", "1E-05", "-4850.44", "300", "-1", "@v + 1",
                    "@w - @v", "1 | 4",
                ])
                .into(),
            ("id", _) => self.0.u32(..70).to_string(),
            _ => self.0.u32(..9).to_string(),
        }
    }

    fn rows(&mut self, columns: &[&str], count: usize) -> String {
        let mut row = || {
            columns
                .iter()
                .map(|column| self.literal(column))
                .collect::<Vec<_>>()
                .join(", ")
        };
        (0..count)
            .map(|_| format!("({})", row()))
            .collect::<Vec<_>>()
            .join(",\n")
    }

    /// Signed, so that no subtraction fails on a row that only some plans would look at.
    fn number(&mut self, of: &str, depth: u8) -> String {
        if depth == 0 {
            return match self.0.u8(..6) {
                0 | 1 => self.0.i32(-3..12).to_string(),
                2 => self.pick(&["@v", "@w", "@unset", "1.5"]).into(),
                3 => format!("{of}.m"),
                _ => format!("CAST({of}.{} AS SIGNED)", self.pick(&["id", "n"])),
            };
        }
        let (left, right) = (self.number(of, depth - 1), self.number(of, 0));
        match self.0.u8(..8) {
            0 => format!("IF({}, {left}, {right})", self.condition(of, 0)),
            1 => format!("CASE {right} WHEN 1 THEN {left} WHEN 2 THEN 20 ELSE -1 END"),
            2 => format!(
                "{}({left}, {right})",
                self.pick(&["IFNULL", "LEAST", "GREATEST"])
            ),
            3 => format!(
                "CAST(({left}) {} {right} & 1023 AS SIGNED)",
                self.pick(&["|", "&", "^", "& ~"])
            ),
            _ => format!(
                "({left} {} {right})",
                self.pick(&["+", "-", "*", "DIV", "%"])
            ),
        }
    }

    fn condition(&mut self, of: &str, depth: u8) -> String {
        if depth > 0 {
            let (left, right) = (self.condition(of, depth - 1), self.condition(of, 0));
            return format!(
                "{}({left} {} {right})",
                self.pick(&["", "", "", "NOT "]),
                self.pick(&["AND", "AND", "OR", "XOR"])
            );
        }
        let column = format!("{of}.{}", self.pick(&["id", "id", "n", "m"]));
        let (not, low) = (self.pick(&["", "", "NOT "]), self.0.i32(-1..40));
        match self.0.u8(..10) {
            0 => format!("{column} {not}BETWEEN {low} AND @w + {}", self.0.u8(..9)),
            1 => format!(
                "{column} {not}IN ({low}, 2, '5', @v, {})",
                self.pick(&["7", "8.0", "NULL"])
            ),
            2 => format!(
                "{of}.s {not}LIKE {}",
                self.pick(&["'a%'", "'_b'", "'%\\%%'", "'%E%'"])
            ),
            3 => format!("{column} IS {not}NULL"),
            4 => format!(
                "{of}.s {} {}",
                self.pick(&["=", "<>", "<"]),
                self.pick(&["'ab'", "'12'", "''"])
            ),
            5 => format!(
                "{column} {not}IN (SELECT q.m FROM {} q WHERE q.n < {})",
                self.table(),
                self.0.u8(..5)
            ),
            6 if of != "q" => format!(
                "{not}EXISTS (SELECT 1 FROM {} q WHERE q.id = {column} AND q.n > 2)",
                self.table()
            ),
            7 => format!("({of}.n, {of}.m) {not}IN ((1, 2), (3, 3), (5, {low}))"),
            _ => format!(
                "{column} {} {}",
                self.pick(&["=", "=", "<", ">=", "!=", "<=>"]),
                self.number(of, 1)
            ),
        }
    }

    fn statement(&mut self) -> String {
        let (table, other) = (self.table(), self.table());
        let verb = self.pick(&["INSERT", "INSERT IGNORE", "REPLACE"]);
        let (depth, count) = (self.0.u8(..3), self.0.usize(1..5));
        let filter = self.condition(table, depth);
        let columns = &COLUMNS[self.0.usize(..2)..self.0.usize(2..6)];
        let names = columns.join(", ");
        match self.0.u8(..14) {
            0..=2 => format!(
                "{verb} INTO {table} ({names}) VALUES {}",
                self.rows(columns, count)
            ),
            3 => format!(
                "INSERT INTO {table} VALUES {} ON DUPLICATE KEY UPDATE m = VALUES(m) + {}, f = m",
                self.rows(&COLUMNS, count),
                self.number(table, 0)
            ),
            4 => format!(
                "{verb} INTO {table} (id, n, m) SELECT o.id + {}, {}, o.m FROM {other} o WHERE {} ORDER BY o.id, o.n LIMIT 9",
                self.0.u8(..60),
                self.number("o", 1),
                self.condition("o", 0)
            ),
            5..=7 => {
                let (first, second) = (
                    self.number(table, 2),
                    self.pick(&["s = CONCAT(s, m)", "f = m / 3", "f = f + 0.1", "s = n"]),
                );
                format!("UPDATE {table} SET m = {first}, {second} WHERE {filter}")
            }
            8 => format!(
                "UPDATE {}{table} SET {} = {} WHERE {filter} ORDER BY id {}, n LIMIT 6",
                self.pick(&["", "IGNORE "]),
                self.pick(&["id", "n"]),
                self.number(table, 1),
                self.pick(&["ASC", "DESC"])
            ),
            9 if table != "c" => format!(
                "UPDATE {table} {} JOIN c ON c.id = {table}.n SET {table}.m = {} WHERE {table}.id < 30 AND {}",
                self.pick(&["INNER", "LEFT"]),
                self.number("c", 0),
                self.pick(&["c.n > 2", "c.id IS NULL", "TRUE"])
            ),
            10 if table != other => format!(
                "DELETE t FROM {table} t JOIN {other} o ON o.id = t.id + 1 WHERE o.n = {count} AND t.m > 3"
            ),
            11 => format!("DELETE FROM {table} WHERE {filter} ORDER BY id, n LIMIT {count}"),
            12 => format!(
                "UPDATE {table} SET m = (SELECT {} FROM {other} q WHERE q.n = {table}.n) WHERE id % 3 = 0",
                self.pick(&[
                    "COUNT(*)",
                    "MAX(q.id)",
                    "SUM(q.n)",
                    "COUNT(DISTINCT q.m)",
                    "AVG(q.id)"
                ])
            ),
            _ => format!("SET @v := (SELECT COUNT(*) % 9 FROM {table} WHERE {filter})"),
        }
    }
}
