//! Replays MySQL statements into tables that remember where each row came from.
//!
//! A [`Script`] cuts a stream into statements as the `mysql` client does, and a [`Session`] runs
//! them on a [`Database`] as MariaDB does with `sql_mode=''`. A [`Catalog`] says which tables
//! matter; the rows of the others are passed over.
//!
//! ```
//! use phasescope_sql::{Database, EveryTable, Script, Session, Value};
//!
//! let text = "CREATE TABLE t (id INT PRIMARY KEY);\nINSERT INTO t VALUES (7);";
//! let (mut database, mut session) = (Database::default(), Session::new(0));
//! let mut script = Script::new(text.as_bytes());
//! while let Some(statement) = script.next_statement()? {
//!     assert_eq!(session.run(&mut database, &EveryTable, &statement).error, None);
//! }
//! let row = database.table("t").unwrap().rows().next().unwrap();
//! assert_eq!((row.get(0), row.origin().inserted.line), (Value::Int(7), 2));
//! # Ok::<(), phasescope_sql::Error>(())
//! ```
//!
//! Internal to Phasescope: its interface may change in any release.

mod coerce;
mod error;
pub mod limits;
mod number;
mod query;
mod quote;
mod run;
mod schema;
mod script;
mod storage;
mod syntax;
mod value;

pub use error::{Error, ErrorKind};
pub use quote::{quote_name, quote_text};
pub use run::{Catalog, EveryTable, Note, Outcome, Session, Verb};
pub use schema::{Column, Key, Schema, Type};
pub use script::{Script, Statement};
pub use storage::{Database, Place, Row, RowChange, RowOrigin, Table};
pub use value::Value;
