//! What the caller knows about tables that statements do not tell.

use crate::schema::Schema;
use crate::storage::Database;

pub trait Catalog {
    /// Whether the rows of `table` are needed. Other tables keep rows only while they have few.
    fn uses(&self, table: &str) -> bool;

    /// Whether the server may have `table`, which is not in use, although `database` lacks it.
    fn may_exist(&self, _database: &Database, _table: &str) -> bool {
        false
    }

    /// A schema with at least `columns`, for a table that no CREATE TABLE declared.
    fn assume(&self, _database: &Database, _table: &str, _columns: &[&str]) -> Option<Schema> {
        None
    }

    /// The columns that `count` values stand for, in an INSERT into such a table that names none.
    fn layout(&self, _table: &str, _count: usize) -> Option<Vec<String>> {
        None
    }
}

/// Uses all tables and assumes none, as a server does.
pub struct EveryTable;

impl Catalog for EveryTable {
    fn uses(&self, _table: &str) -> bool {
        true
    }
}
