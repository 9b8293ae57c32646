//! What is refused as too large. Each limit is far above what real databases need.

/// Bytes in one statement, with the comments before it. MariaDB's own default is 16 MiB.
pub const STATEMENT_BYTES: usize = 128 << 20;
/// Levels of brackets, subqueries and `IF` blocks.
pub const NESTING: usize = 48;
/// Operators in a row, other than `AND` and `OR`.
pub const OPERATOR_CHAIN: usize = 128;
/// Terms in one statement, or in one row of `VALUES`.
pub const TERMS: usize = 1 << 20;
/// Tables that one statement reads, with its subqueries.
pub const JOINED_TABLES: usize = 64;
/// Rows visited and terms evaluated by one statement.
pub const WORK: u64 = 100_000_000;
/// Values in the result of one query.
pub const RESULT_VALUES: usize = 12_000_000;
/// Bytes in a computed string.
pub const TEXT_BYTES: usize = 1 << 20;
/// Bytes in all the variables of one file.
pub const VARIABLE_BYTES: usize = 64 << 20;
/// Statements that one `CALL` or `EXECUTE` runs.
pub const CALLED_STATEMENTS: usize = 10_000;
pub const TABLES: usize = 5_000;
pub const COLUMNS: usize = 1_024;
pub const KEYS: usize = 64;
/// Memory for the rows of one table.
pub const TABLE_BYTES: usize = 1 << 30;

/// Variables that a procedure has declared at once.
pub const LOCALS: usize = 64;
