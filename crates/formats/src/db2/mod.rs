//! The tables of clients from 8.0 on, and of Classic: `.db2` files of versions WDC2 to WDC5.
//!
//! A file says how each field is packed, and not what it means. [`Db2::columns`] knows that for the
//! tables that bear on phases, by the hash of their layout.
//!
//! ```
//! # fn names(bytes: &[u8]) -> phasescope_formats::Result<()> {
//! use phasescope_formats::db2::Db2;
//!
//! let table = Db2::parse(bytes)?;
//! let columns = table.columns()?;
//! for record in table.records() {
//!     let cells: Vec<_> = columns.iter().map(|column| record.get(column)).collect();
//!     println!("{}: {cells:?}", record.id());
//! }
//! # Ok(())
//! # }
//! ```

mod field;
mod file;
mod layout;

pub use file::{Db2, Record};
pub use layout::{Cell, Column, table_hash};
