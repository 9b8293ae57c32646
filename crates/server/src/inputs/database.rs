//! A live MariaDB or MySQL database, read as one small dump for each table.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use mysql::prelude::Queryable;
use mysql::{Conn, Row, Value};
use phasescope_files::{Source, SourceFile};
use phasescope_import::{quote_name, quote_text, uses_table};

use super::connection::{connect, describe};
use super::{Address, InputError};

const ROWS_PER_INSERT: usize = 1000;

/// These move when anything on the server is written, and cost nothing to ask for.
const WRITE_COUNTERS: &str = "SHOW GLOBAL STATUS WHERE Variable_name REGEXP \
    '^(Com_(insert|update|delete|replace|load|truncate|commit|(alter|create|drop|rename)_table)\
    |Handler_(update|delete))'";
/// A statement is counted when it starts, and shows when it ends.
const WRITE_TIME: Duration = Duration::from_secs(2);
/// How often tables are compared even so, for longer statements and for replicas.
const COMPARE_INTERVAL: Duration = Duration::from_secs(10);

/// What the server notes of each table's last change, or NULL where that does not tell: within the
/// same second, on old servers, and for other engines than InnoDB and, off Windows, MyISAM.
const STAMPS: &str = "SELECT table_name, IF(\
    (engine = 'InnoDB' AND @@version NOT REGEXP '^(5[.][0-6]|10[.][01])[.]' \
    OR engine = 'MyISAM' AND @@version_compile_os NOT LIKE 'Win%') \
    AND GREATEST(create_time, IFNULL(update_time, create_time)) < NOW() - INTERVAL 1 SECOND, \
    CONCAT_WS(' ', create_time, update_time, table_rows), NULL) \
    FROM information_schema.tables WHERE table_schema = DATABASE() AND table_type <> 'VIEW'";
/// MySQL 8 would keep those for a day.
const FRESH_STAMPS: &str =
    "SET @fresh = 1 /*!80003 , SESSION information_schema_stats_expiry = 0 */";

#[derive(Clone)]
struct Table {
    stamp: Option<String>,
    checksum: Option<u64>,
    dump: Arc<Vec<u8>>,
}

pub struct Database {
    address: Address,
    connection: Option<Conn>,
    tables: BTreeMap<String, Table>,
    write_counts: Vec<(String, String)>,
    written_at: Instant,
    /// When the stamps were last read, and when all the checksums.
    looked_at: Instant,
    compared_at: Instant,
}

impl Database {
    pub(super) fn new(address: Address) -> Self {
        Self {
            address,
            connection: None,
            tables: BTreeMap::new(),
            write_counts: Vec::new(),
            written_at: Instant::now(),
            looked_at: Instant::now(),
            compared_at: Instant::now(),
        }
    }

    /// The tables as they were last read. One that has not changed has the same data as before.
    pub fn source(&self) -> Source {
        let name = self.address.to_string();
        let file = |(table, read): (&String, &Table)| SourceFile {
            path: format!("{name}/{table}.sql"),
            data: read.dump.clone(),
        };
        let files = self.tables.iter().map(file).collect();
        Source { name, files }
    }

    /// Reads the tables that have changed, and returns whether there were any.
    pub fn refresh(&mut self) -> Result<bool, InputError> {
        let tables = self
            .read_changed()
            .map_err(|error| self.refusal(describe(&error)))?;
        let Some(tables) = tables else {
            return Ok(false);
        };
        if tables.is_empty() {
            self.connection = None;
            let reason = "this account sees no table of a world or characters database in it";
            return Err(self.refusal(reason.to_owned()));
        }
        let checksums = |tables: &BTreeMap<String, Table>| {
            Vec::from_iter(
                tables
                    .iter()
                    .map(|(name, table)| (name.clone(), table.checksum)),
            )
        };
        let has_changed = checksums(&tables) != checksums(&self.tables);
        self.tables = tables;
        Ok(has_changed)
    }

    /// `None` when nothing has been written. After an error, the next call connects anew.
    fn read_changed(&mut self) -> mysql::Result<Option<BTreeMap<String, Table>>> {
        let was_connected = self.connection.is_some();
        let mut connection = self
            .connection
            .take()
            .map_or_else(|| connect(&self.address), Ok)?;
        if !was_connected {
            connection.query_drop(FRESH_STAMPS)?;
        }
        let write_counts = connection.query(WRITE_COUNTERS)?;
        if !was_connected || write_counts != self.write_counts {
            (self.write_counts, self.written_at) = (write_counts, Instant::now());
        }
        let mut tables = None;
        let is_due = !was_connected || self.compared_at.elapsed() > COMPARE_INTERVAL;
        if is_due || self.looked_at < self.written_at + WRITE_TIME {
            self.looked_at = Instant::now();
            if is_due {
                self.compared_at = self.looked_at;
            }
            tables = Some(read_tables(&mut connection, &self.tables, !is_due)?);
        }
        self.connection = Some(connection);
        Ok(tables)
    }

    fn refusal(&self, reason: String) -> InputError {
        let name = self.address.to_string();
        InputError::Database { name, reason }
    }
}

/// A checksum reads its whole table, so with `trusts_stamps` only those that may have changed get one.
fn read_tables(
    connection: &mut Conn,
    before: &BTreeMap<String, Table>,
    trusts_stamps: bool,
) -> mysql::Result<BTreeMap<String, Table>> {
    let listed: Vec<(String, Option<String>)> = connection.query(STAMPS)?;
    let mut tables = BTreeMap::new();
    for (name, stamp) in listed.into_iter().filter(|(name, _)| uses_table(name)) {
        let is_untouched =
            |table: &&Table| trusts_stamps && stamp.is_some() && table.stamp == stamp;
        if let Some(table) = before.get(&name).filter(is_untouched) {
            tables.insert(name, table.clone());
            continue;
        }
        let sum = connection.query_first(format!("CHECKSUM TABLE {}", quote_name(&name)))?;
        let checksum = sum.and_then(|(_, sum): (String, Option<u64>)| sum);
        let dump = match before.get(&name) {
            Some(table) if table.checksum == checksum => table.dump.clone(),
            _ => Arc::new(dump(connection, &name)?.into_bytes()),
        };
        tables.insert(
            name,
            Table {
                stamp,
                checksum,
                dump,
            },
        );
    }
    Ok(tables)
}

/// Values come as text, so a FLOAT has the six digits that the emulator reads too.
fn dump(connection: &mut Conn, table: &str) -> mysql::Result<String> {
    let name = quote_name(table);
    let created = connection.query_first(format!("SHOW CREATE TABLE {name}"))?;
    let (_, definition): (String, String) = created.unwrap_or_default();
    let mut sql = format!("DROP TABLE IF EXISTS {name};\n{definition}");
    // `*` would leave out invisible columns.
    let columns = connection.query_map(format!("SHOW COLUMNS FROM {name}"), |column: Row| {
        quote_name(&column.get::<String, _>(0).unwrap_or_default())
    })?;
    let columns = columns.join(", ");
    for (index, row) in connection
        .query_iter(format!("SELECT {columns} FROM {name}"))?
        .enumerate()
    {
        match index % ROWS_PER_INSERT {
            0 => sql += &format!(";\nINSERT INTO {name} ({columns}) VALUES\n"),
            _ => sql += ",\n",
        }
        write_row(&mut sql, &row?);
    }
    Ok(sql + ";\n")
}

fn write_row(sql: &mut String, row: &Row) {
    for (index, column) in row.columns_ref().iter().enumerate() {
        sql.push(if index == 0 { '(' } else { ',' });
        match &row[index] {
            Value::Bytes(bytes) if column.column_type().is_numeric_type() => {
                *sql += &String::from_utf8_lossy(bytes);
            }
            Value::Bytes(bytes) => *sql += &quote_text(&String::from_utf8_lossy(bytes)),
            _ => *sql += "NULL",
        }
    }
    sql.push(')');
}
